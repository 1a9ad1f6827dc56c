//! Lengthens a path by solving small windows of a stage exactly (large neighbourhood search).
//!
//! Inside a window the path may take any arc. Outside, it may keep or drop each stretch that it
//! has now, and take them in any order. That is a small network, which the exact methods solve.

use std::ops::Range;
use std::sync::Arc;

use super::block_graph::BlockGraph;
use super::exact::{self, MaybePath, Scope};
use super::incumbent::Incumbent;
use crate::graph::network::{NONE, Network, SINK, SOURCE, Weighted, id};
use crate::run::{Halt, MayHalt, Meter, Run};

/// Windows that cover the stage this many times over without a gain have done all they can.
const MOST_COVERS: usize = 3;
const SMALLEST: usize = 6;

/// Every window costs a pass over the whole path. So a stage of many times this many nodes is
/// taken a region of this size at a time: a window that is itself improved by windows.
const REGION: usize = 3000;

/// The effort that one window may take, at first and at most.
const EFFORT: [f64; 2] = [2e4, 2e6];

/// A search that can be taken up again.
pub(super) struct WindowSearch {
    graph: Arc<BlockGraph>,
    meter: Meter,
    /// Windows are as large as this effort can solve.
    pub(super) effort: f64,
    pub(super) region: Option<usize>,
    size: usize,
    /// The nodes of all the windows since the last gain.
    without_gain: usize,
    random: fastrand::Rng,
    /// What is left of the effort for all windows together.
    budget: f64,
}

impl WindowSearch {
    pub(super) fn new(graph: Arc<BlockGraph>, run: &Run) -> Self {
        let region = (graph.network.node_count() > 8 * REGION).then_some(REGION);
        let (meter, size, random) = (run.meter(), 2 * SMALLEST, fastrand::Rng::with_seed(0));
        Self { graph, meter, effort: EFFORT[0], region, size, without_gain: 0, random, budget: 0.0 }
    }

    /// Improves the path for about `budget`, by larger windows when the present ones stop helping.
    pub(super) fn improve(&mut self, best: &mut Incumbent, budget: f64) -> MayHalt {
        self.budget += budget;
        self.converge(best)?;
        if self.budget > 0.0 {
            self.effort = (10.0 * self.effort).min(EFFORT[1]);
            (self.without_gain, self.budget) = (0, 0.0);
        }
        Ok(())
    }

    /// Solves windows until they stop helping or the budget is spent.
    fn converge(&mut self, best: &mut Incumbent) -> MayHalt {
        let (graph, nodes) = (&*self.graph.clone(), self.graph.network.node_count());
        let mut window = PathWindow { graph, names: vec![NONE; nodes], nodes: Vec::new() };
        while self.without_gain < MOST_COVERS * nodes && self.budget > 0.0 && !best.is_proved() {
            self.meter.run().check()?;
            let size = self.region.unwrap_or(self.size);
            window.open(self.random.u32(SINK..id(nodes)), size, &mut self.random);
            self.without_gain += size;
            self.budget -= self.effort + best.arcs.len() as f64;
            let Some(arcs) = self.solve(&window, &best.arcs)? else {
                self.size = (size - size / 4).max(SMALLEST);
                continue;
            };
            let cost = graph.total(&arcs);
            if cost > best.cost {
                self.without_gain = 0;
            }
            // A path of the same cost is taken too, since it opens other ways to gain.
            if cost >= best.cost {
                (best.arcs, best.cost) = (arcs, cost);
            }
            self.size = (size + size.div_ceil(8)).min(nodes);
        }
        Ok(())
    }

    /// A good path that differs from `path` only as the window allows, unless it is too hard.
    fn solve(&mut self, window: &PathWindow<'_>, path: &[u32]) -> MaybePath {
        let (run, meter) = (&self.meter.run().clone(), &mut self.meter);
        let (pieces, stops) = window.pieces(path);
        let arcs = pieces.iter().zip(0..).map(|(piece, label)| (piece.tail, piece.head, label));
        let (network, labels) = Network::from_arcs(window.nodes.len(), arcs, meter)?;
        let piece = |arc: u32| &pieces[labels[arc as usize] as usize];
        let graph = Weighted::new(&network, &|arc| piece(arc).cost, window.graph.arithmetic, run)?;
        let chosen = if self.region.is_some() {
            let inner = BlockGraph::new(graph, run, meter)?;
            let mut best = Incumbent::new(inner.arcs_along(&stops), &inner, Some(u64::MAX));
            // What the region has gained is kept, and the caller meets the same limit at once.
            let (effort, random) = (self.effort, self.random.fork());
            let budget = self.budget.max(1e3 * effort);
            let mut search = Self { effort, random, budget, ..Self::new(Arc::new(inner), run) };
            Halt::split(search.converge(&mut best))?;
            self.budget -= budget - search.budget;
            Some(best.arcs)
        } else {
            exact::longest(&graph, Scope::Blocks(self.effort), meter)?
        };
        Ok(chosen.map(|arcs| window.expand(arcs.into_iter().map(piece), path)))
    }
}

struct PathWindow<'a> {
    graph: &'a BlockGraph,
    /// Each node's number within the window, or `NONE`.
    names: Vec<u32>,
    nodes: Vec<u32>,
}

/// An arc of the window's network.
struct WindowArc {
    tail: u32,
    head: u32,
    cost: u64,
    meaning: Meaning,
}

enum Meaning {
    Arc(u32),
    /// A stretch of the present path, by places in its list of arcs.
    Forwards(Range<usize>),
    Backwards(Range<usize>),
}

impl PathWindow<'_> {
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
    fn pieces(&self, path: &[u32]) -> (Vec<WindowArc>, Vec<u32>) {
        let Self { graph, names, nodes } = self;
        let mut pieces = Vec::new();
        for (&node, tail) in nodes.iter().zip(0..) {
            for link in graph.links(node).iter().filter(|link| link.outward != NONE) {
                let (head, meaning) = (names[link.neighbour as usize], Meaning::Arc(link.outward));
                if head != NONE {
                    pieces.push(WindowArc { tail, head, cost: graph.cost(link.outward), meaning });
                }
            }
        }
        let (mut stops, mut first, mut cost) = (vec![SOURCE], 0, 0);
        for (end, &arc) in (1..).zip(path) {
            let (tail, head) = (stops[stops.len() - 1], names[graph.network.head(arc) as usize]);
            cost = graph.arithmetic.add(cost, graph.cost(arc));
            if head == NONE {
                continue;
            }
            if end - first > 1 {
                pieces.push(WindowArc { tail, head, cost, meaning: Meaning::Forwards(first..end) });
                if graph.is_undirected && tail.min(head) > SINK {
                    let meaning = Meaning::Backwards(first..end);
                    pieces.push(WindowArc { tail: head, head: tail, cost, meaning });
                }
            }
            stops.push(head);
            (first, cost) = (end, 0);
        }
        (pieces, stops)
    }

    /// The arcs of the stage that these pieces of `path` stand for.
    fn expand<'p>(&self, pieces: impl Iterator<Item = &'p WindowArc>, path: &[u32]) -> Vec<u32> {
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
