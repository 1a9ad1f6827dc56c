//! Lengthens a path by solving small windows of a stage exactly (large neighbourhood search).
//!
//! Inside a window the path may take any arc. Outside, it may keep or drop each stretch that it
//! has now, and take them in any order. That is a small network, which the exact methods solve.

use std::ops::Range;

use super::course::Course;
use super::exact::{self, Scope, attempt, plus};
use super::solver::Incumbent;
use crate::graph::network::{NONE, Network, SINK, SOURCE, id};
use crate::problem::Cost;
use crate::run::{Halt, Meter, Run};

/// Gives up once windows that cover the stage this many times over have gained nothing.
const PATIENCE: usize = 3;
const SMALLEST: usize = 6;

/// Improves the path by windows as large as `effort` can solve, until they stop helping.
pub(super) fn improve<C: Cost>(
    course: &Course<C>,
    best: &mut Incumbent<C>,
    effort: f64,
    run: &Run,
    meter: &mut Meter,
) -> Result<(), Halt> {
    let nodes = course.network.node_count();
    let mut random = fastrand::Rng::with_seed(effort.to_bits());
    let mut window = Window { course, names: vec![NONE; nodes], nodes: Vec::new() };
    let (mut size, mut fruitless) = (2 * SMALLEST, 0);
    while fruitless < PATIENCE * nodes && !best.is_proved() {
        run.check()?;
        window.open(random.u32(SINK..id(nodes)), size, &mut random);
        fruitless += size;
        let Some(arcs) = window.solve(&best.arcs, effort, run, meter)? else {
            size = (size - size / 4).max(SMALLEST);
            continue;
        };
        let cost = arcs.iter().map(|&arc| course.cost(arc)).fold(C::ZERO, plus);
        if cost > best.cost {
            fruitless = 0;
        }
        // A path of the same cost is taken too, since it opens other ways to gain.
        if cost >= best.cost {
            (best.arcs, best.cost) = (arcs, cost);
        }
        size = (size + size.div_ceil(8)).min(nodes);
    }
    Ok(())
}

struct Window<'a, C> {
    course: &'a Course<C>,
    /// Each node's number within the window, or `NONE`.
    names: Vec<u32>,
    nodes: Vec<u32>,
}

/// What an arc of the window's network stands for.
enum Piece {
    Arc(u32),
    /// A stretch of the present path, by places in its list of arcs.
    Forwards(Range<usize>),
    Backwards(Range<usize>),
}

impl<C: Cost> Window<'_, C> {
    /// Takes the terminals, and about `size` nodes nearest to `centre`.
    fn open(&mut self, centre: u32, size: usize, random: &mut fastrand::Rng) {
        self.nodes.drain(..).for_each(|node| self.names[node as usize] = NONE);
        [SOURCE, SINK, centre].into_iter().for_each(|node| self.admit(node));
        let mut done = self.nodes.len() - 1;
        while let Some(&node) = self.nodes.get(done) {
            let around = self.course.edges.successors(node);
            let (early, late) = around.split_at(random.usize(..=around.len()));
            for &next in late.iter().chain(early) {
                if self.nodes.len() >= size + 2 {
                    return;
                }
                self.admit(next);
            }
            done += 1;
        }
    }

    fn admit(&mut self, node: u32) {
        if self.names[node as usize] == NONE {
            self.names[node as usize] = id(self.nodes.len());
            self.nodes.push(node);
        }
    }

    /// The best path that differs from `path` only as the window allows, unless it is too hard.
    fn solve(
        &self,
        path: &[u32],
        effort: f64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Option<Vec<u32>>, Halt> {
        let pieces = self.pieces(path);
        let arcs = pieces.iter().zip(0..).map(|(&(tail, head, ..), label)| (tail, head, label));
        let (network, labels) = Network::from_arcs(self.nodes.len(), arcs, meter)?;
        let piece = |arc: u32| &pieces[labels[arc as usize] as usize];
        let longest =
            exact::longest(&network, &|arc| piece(arc).2, Scope::Blocks(effort), run, meter);
        let Some(Some(chosen)) = attempt(longest)? else { return Ok(None) };
        let mut arcs = Vec::with_capacity(path.len());
        for arc in chosen {
            match &piece(arc).3 {
                Piece::Arc(arc) => arcs.push(*arc),
                Piece::Forwards(places) => arcs.extend(&path[places.clone()]),
                Piece::Backwards(places) => arcs.extend(places.clone().rev().map(|place| {
                    let [to, from] =
                        [place - 1, place].map(|place| self.course.network.head(path[place]));
                    let link = self.course.links(from).iter().find(|link| link.neighbour == to);
                    link.expect("the ends of an arc are neighbours").outward
                })),
            }
        }
        Ok(Some(arcs))
    }

    /// The arcs of the window's network, as tail, head, cost and meaning.
    fn pieces(&self, path: &[u32]) -> Vec<(u32, u32, C, Piece)> {
        let Self { course, names, nodes } = self;
        let mut pieces = Vec::new();
        for (&node, tail) in nodes.iter().zip(0..) {
            for link in course.links(node).iter().filter(|link| link.outward != NONE) {
                let (head, arc) = (names[link.neighbour as usize], link.outward);
                pieces.extend(
                    (head != NONE).then(|| (tail, head, course.cost(arc), Piece::Arc(arc))),
                );
            }
        }
        let (mut tail, mut first, mut cost) = (SOURCE, 0, C::ZERO);
        for (place, &arc) in path.iter().enumerate() {
            let head = names[course.network.head(arc) as usize];
            cost = plus(cost, course.cost(arc));
            if head == NONE {
                continue;
            }
            if place > first {
                pieces.push((tail, head, cost, Piece::Forwards(first..place + 1)));
                if course.is_undirected && tail.min(head) > SINK {
                    pieces.push((head, tail, cost, Piece::Backwards(first..place + 1)));
                }
            }
            (tail, first, cost) = (head, place + 1, C::ZERO);
        }
        pieces
    }
}
