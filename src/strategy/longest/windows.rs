//! Lengthens a path by solving small windows of a stage exactly (large neighbourhood search).
//!
//! Inside a window the path may take any arc. Outside, it may keep or drop each stretch that it
//! has now, and take them in any order. That is a small network, which the exact methods solve.

use std::ops::Range;

use super::block_graph::BlockGraph;
use super::incumbent::Incumbent;
use crate::graph::network::{NONE, Network, SINK, SOURCE, id};
use crate::problem::Cost;
use crate::run::{Halt, Meter, Run};
use crate::strategy::exact::{self, Scope, attempt, plus};

/// Gives up once windows that cover the stage this many times over have gained nothing.
const PATIENCE: usize = 3;
const SMALLEST: usize = 6;

/// Every window costs a pass over the whole path. So a stage of many times this many nodes is
/// taken a region of this size at a time: a window that is itself improved by windows.
const REGION: usize = 3000;

/// Improves the path by windows as large as `effort` can solve, until they stop helping.
pub(super) fn improve<C: Cost>(
    graph: &BlockGraph<C>,
    best: &mut Incumbent<C>,
    effort: f64,
    run: &Run,
    meter: &mut Meter,
) -> Result<(), Halt> {
    let region = (graph.network.node_count() > 8 * REGION).then_some(REGION);
    let random = fastrand::Rng::with_seed(effort.to_bits());
    Improver { effort, run, meter, random }.improve(graph, best, region)
}

pub(super) struct Improver<'a> {
    pub(super) effort: f64,
    pub(super) run: &'a Run,
    pub(super) meter: &'a mut Meter,
    pub(super) random: fastrand::Rng,
}

impl Improver<'_> {
    pub(super) fn improve<C: Cost>(
        &mut self,
        graph: &BlockGraph<C>,
        best: &mut Incumbent<C>,
        region: Option<usize>,
    ) -> Result<(), Halt> {
        let nodes = graph.network.node_count();
        let mut window = Window { graph, names: vec![NONE; nodes], nodes: Vec::new() };
        let (mut size, mut fruitless) = (2 * SMALLEST, 0);
        while fruitless < PATIENCE * nodes && !best.is_proved() {
            self.run.check()?;
            size = region.unwrap_or(size);
            window.open(self.random.u32(SINK..id(nodes)), size, &mut self.random);
            fruitless += size;
            let Some(arcs) = self.solve(&window, &best.arcs, region.is_some())? else {
                size = (size - size / 4).max(SMALLEST);
                continue;
            };
            let found = Incumbent::new(arcs, |arc| graph.cost(arc), Some(best.bound));
            if found.cost > best.cost {
                fruitless = 0;
            }
            // A path of the same cost is taken too, since it opens other ways to gain.
            if found.cost >= best.cost {
                *best = found;
            }
            size = (size + size.div_ceil(8)).min(nodes);
        }
        Ok(())
    }

    /// A good path that differs from `path` only as the window allows, unless it is too hard.
    fn solve<C: Cost>(
        &mut self,
        window: &Window<'_, C>,
        path: &[u32],
        is_region: bool,
    ) -> Result<Option<Vec<u32>>, Halt> {
        let (pieces, stops) = window.pieces(path);
        let arcs = pieces.iter().zip(0..).map(|(piece, label)| (piece.tail, piece.head, label));
        let (network, labels) = Network::from_arcs(window.nodes.len(), arcs, self.meter)?;
        let piece = |arc: u32| &pieces[labels[arc as usize] as usize];
        let cost = |arc: u32| piece(arc).cost;
        let chosen = if is_region {
            let inner = BlockGraph::new(&network, &cost, self.run, self.meter)?;
            let arcs = stops.windows(2).map(|pair| inner.arc_between(pair[0], pair[1])).collect();
            let mut best = Incumbent::new(arcs, cost, Some(C::GREATEST));
            // What the region has gained is kept, and the caller meets the same limit at once.
            Halt::split(self.improve(&inner, &mut best, None))?;
            Some(best.arcs)
        } else {
            let scope = Scope::Blocks(self.effort);
            attempt(exact::longest(&network, &cost, scope, self.run, self.meter))?.flatten()
        };
        Ok(chosen.map(|arcs| window.expand(arcs.into_iter().map(piece), path)))
    }
}

struct Window<'a, C> {
    graph: &'a BlockGraph<C>,
    /// Each node's number within the window, or `NONE`.
    names: Vec<u32>,
    nodes: Vec<u32>,
}

/// An arc of the window's network.
struct Piece<C> {
    tail: u32,
    head: u32,
    cost: C,
    meaning: Meaning,
}

enum Meaning {
    Arc(u32),
    /// A stretch of the present path, by places in its list of arcs.
    Forwards(Range<usize>),
    Backwards(Range<usize>),
}

impl<C: Cost> Window<'_, C> {
    /// Takes the terminals, and about `size` nodes nearest to `centre`.
    fn open(&mut self, centre: u32, size: usize, random: &mut fastrand::Rng) {
        self.nodes.drain(..).for_each(|node| self.names[node as usize] = NONE);
        for node in [SOURCE, SINK, centre] {
            self.admit(node);
        }
        let mut done = self.nodes.len() - 1;
        while let Some(&node) = self.nodes.get(done) {
            let around = self.graph.edges.successors(node);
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

    /// The arcs of the window's network, and the nodes of it that `path` visits.
    fn pieces(&self, path: &[u32]) -> (Vec<Piece<C>>, Vec<u32>) {
        let Self { graph, names, nodes } = self;
        let mut pieces = Vec::new();
        for (&node, tail) in nodes.iter().zip(0..) {
            for link in graph.links(node).iter().filter(|link| link.outward != NONE) {
                let (head, meaning) = (names[link.neighbour as usize], Meaning::Arc(link.outward));
                if head != NONE {
                    pieces.push(Piece { tail, head, cost: graph.cost(link.outward), meaning });
                }
            }
        }
        let (mut stops, mut first, mut cost) = (vec![SOURCE], 0, C::ZERO);
        for (end, &arc) in (1..).zip(path) {
            let (tail, head) = (stops[stops.len() - 1], names[graph.network.head(arc) as usize]);
            cost = plus(cost, graph.cost(arc));
            if head == NONE {
                continue;
            }
            if end - first > 1 {
                pieces.push(Piece { tail, head, cost, meaning: Meaning::Forwards(first..end) });
                if graph.is_undirected && tail.min(head) > SINK {
                    let meaning = Meaning::Backwards(first..end);
                    pieces.push(Piece { tail: head, head: tail, cost, meaning });
                }
            }
            stops.push(head);
            (first, cost) = (end, C::ZERO);
        }
        (pieces, stops)
    }

    /// The arcs of the stage that these pieces of `path` stand for.
    fn expand<'p>(&self, pieces: impl Iterator<Item = &'p Piece<C>>, path: &[u32]) -> Vec<u32> {
        let reached = |place: usize| self.graph.network.head(path[place]);
        let reversed = |place| self.graph.arc_between(reached(place), reached(place - 1));
        let mut arcs = Vec::with_capacity(path.len());
        for piece in pieces {
            match &piece.meaning {
                Meaning::Arc(arc) => arcs.push(*arc),
                Meaning::Forwards(places) => arcs.extend(&path[places.clone()]),
                Meaning::Backwards(places) => arcs.extend(places.clone().rev().map(reversed)),
            }
        }
        arcs
    }
}
