//! Branch and bound over the beginnings of a path, under the [`UpperBound`].

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::incumbent::Incumbent;
use super::lagrangian::Shares;
use super::tree::{Children, Subproblem, Tree};
use crate::graph::network::{SINK, SOURCE, id};
use crate::run::{Halt, Lease, Meter, Run, lock};

/// Goes on with `tree` for about `effort`, or until the path is proved longest.
pub(super) fn search(
    tree: &mut Tree,
    graph: &BlockGraph,
    shares: Option<&Shares>,
    best: &mut Incumbent,
    effort: u64,
    run: &Run,
) -> Result<(), Halt> {
    let (to_beat, bound) = (AtomicU64::new(best.cost_to_beat()), best.bound);
    let common = Shared { graph, shares, to_beat, bound, best: Mutex::new(best) };
    let factory = || -> Result<Box<dyn Subproblem>, Halt> {
        let (nodes, mut lease) = (graph.network.node_count(), run.lease());
        lease.grow(48 * nodes)?;
        Ok(Box::new(Beginning {
            shared: &common,
            steps: Vec::new(),
            visited: graph.network.nodes().map(|node| node == SOURCE).collect(),
            upper_bound: UpperBound::default(),
            meter: run.meter(),
            work: 0,
            _lease: lease,
        }))
    };
    tree.search(&factory, effort, run)?;
    if tree.is_exhausted() {
        lock(&common.best).prove_bound(0);
    }
    Ok(())
}

struct Shared<'a> {
    graph: &'a BlockGraph,
    shares: Option<&'a Shares>,
    to_beat: AtomicU64,
    bound: u64,
    best: Mutex<&'a mut Incumbent>,
}

struct Beginning<'s, 'a> {
    shared: &'s Shared<'a>,
    /// Each arc of the path, with the cost up to its head.
    steps: Vec<(u32, u64)>,
    visited: Vec<bool>,
    upper_bound: UpperBound,
    meter: Meter,
    work: u64,
    _lease: Lease,
}

impl Beginning<'_, '_> {
    /// The last node, and the cost up to it.
    fn end(&self) -> (u32, u64) {
        let network = &self.shared.graph.network;
        self.steps.last().map_or((SOURCE, 0), |&(arc, cost)| (network.head(arc), cost))
    }
}

impl Subproblem for Beginning<'_, '_> {
    fn enter(&mut self, depth: usize, arcs: &[u32], index: usize) -> Result<bool, Halt> {
        let Shared { graph, to_beat, bound, .. } = self.shared;
        for (arc, _) in self.steps.drain(depth.saturating_sub(1)..) {
            self.visited[graph.network.head(arc) as usize] = false;
        }
        if let Some(&arc) = arcs.get(index) {
            self.steps.push((arc, graph.arithmetic.add(self.end().1, graph.cost(arc))));
            self.visited[graph.network.head(arc) as usize] = true;
        }
        Ok(to_beat.load(Relaxed) < *bound)
    }

    fn branch(&mut self) -> Result<Children, Halt> {
        let (Shared { graph, shares, to_beat, best, .. }, (head, cost)) = (self.shared, self.end());
        // A bound looks at a link in about a quarter of a unit of effort.
        self.work += 8 + graph.edges.arc_count() as u64 / 4;
        self.meter.ticks(graph.edges.arc_count())?;
        let rest = self.upper_bound.bound(graph, *shares, head, &self.visited);
        if rest.is_none_or(|rest| graph.arithmetic.add(cost, rest) <= to_beat.load(Relaxed)) {
            return Ok(Children::default());
        }
        if head == SINK {
            let mut best = lock(best);
            best.offer(graph, self.steps.iter().map(|&(arc, _)| arc).collect());
            to_beat.store(best.cost_to_beat(), Relaxed);
            return Ok(Children::default());
        }
        self.meter.expand()?;
        let choices = graph.moves(head, &self.visited);
        self.meter.generate(choices.len());
        Ok(Children { untried: (0..id(choices.len())).rev().collect(), choices })
    }

    fn work(&self) -> u64 {
        self.work
    }
}
