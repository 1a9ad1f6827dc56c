//! Branch and bound over the prefixes of a path, under the [`UpperBound`].

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::incumbent::Incumbent;
use super::lagrangian::Shares;
use super::tree::{Children, EFFORT_ALONE, Subproblem, Tree};
use crate::graph::network::{SINK, SOURCE, id};
use crate::run::{Halt, Lease, Meter, Run, lock};

/// The steps of the shortest probe.
const PROBE_STEPS: usize = 128;

/// What the threads have in common.
pub(super) struct Branching<'a> {
    graph: &'a BlockGraph,
    shares: Option<&'a Shares>,
    to_beat: AtomicU64,
    bound: u64,
    best: Mutex<&'a mut Incumbent>,
}

impl<'a> Branching<'a> {
    pub(super) fn new(
        graph: &'a BlockGraph,
        shares: Option<&'a Shares>,
        best: &'a mut Incumbent,
    ) -> Self {
        let (to_beat, bound) = (AtomicU64::new(best.cost_to_beat()), best.bound);
        Self { graph, shares, to_beat, bound, best: Mutex::new(best) }
    }

    /// Goes on with `tree` for about `effort`, or until the path is proved longest.
    pub(super) fn search(&self, tree: &mut Tree, effort: u64, run: &Run) -> Result<(), Halt> {
        let factory =
            || -> Result<Box<dyn Subproblem>, Halt> { Ok(Box::new(Prefix::new(self, run)?)) };
        tree.search(&factory, effort, run)?;
        if tree.is_exhausted() {
            lock(&self.best).prove_bound(0);
        }
        Ok(())
    }

    /// Keeps a random prefix of the best path and searches on from there for a few steps, over
    /// and over. The tree changes its first arcs last, and so is slow to undo a poor one.
    pub(super) fn probe(&self, effort: u64, seed: u64, run: &Run) -> Result<(), Halt> {
        run.workers(if effort > EFFORT_ALONE { run.threads() } else { 1 }, &|thread| {
            let mut random = fastrand::Rng::with_seed(seed << 32 | thread as u64);
            let mut prefix = Prefix::new(self, run)?;
            while prefix.work < effort && self.is_open() {
                prefix.truncate(0);
                let arcs = lock(&self.best).arcs.clone();
                arcs[..random.usize(..arcs.len())].iter().for_each(|&arc| prefix.push(arc));
                // Half of the probes are short, a quarter twice as long, and so on.
                let steps = PROBE_STEPS << random.u32(..).trailing_zeros().min(6);
                prefix.probe(steps, effort, &mut random)?;
            }
            Ok(())
        })
    }

    fn is_open(&self) -> bool {
        self.to_beat.load(Relaxed) < self.bound
    }
}

struct Prefix<'s, 'a> {
    shared: &'s Branching<'a>,
    /// Each arc of the path, with the cost up to its head.
    steps: Vec<(u32, u64)>,
    visited: Vec<bool>,
    upper_bound: UpperBound,
    meter: Meter,
    work: u64,
    _lease: Lease,
}

impl<'s, 'a> Prefix<'s, 'a> {
    fn new(shared: &'s Branching<'a>, run: &Run) -> Result<Self, Halt> {
        let (network, mut lease) = (&shared.graph.network, run.lease());
        lease.grow(48 * network.node_count())?;
        let visited = network.nodes().map(|node| node == SOURCE).collect();
        let (steps, upper_bound, meter) = (Vec::new(), UpperBound::default(), run.meter());
        Ok(Self { shared, steps, visited, upper_bound, meter, work: 0, _lease: lease })
    }

    /// The last node, and the cost up to it.
    fn end(&self) -> (u32, u64) {
        let network = &self.shared.graph.network;
        self.steps.last().map_or((SOURCE, 0), |&(arc, cost)| (network.head(arc), cost))
    }

    fn push(&mut self, arc: u32) {
        let graph = self.shared.graph;
        self.steps.push((arc, graph.arithmetic.add(self.end().1, graph.cost(arc))));
        self.visited[graph.network.head(arc) as usize] = true;
    }

    fn truncate(&mut self, arcs: usize) {
        for (arc, _) in self.steps.drain(arcs..) {
            self.visited[self.shared.graph.network.head(arc) as usize] = false;
        }
    }

    /// Offers the path that ends with the next arc. Of the other arcs, it gives those that may
    /// lead to a better path, the best bound last. Ties are broken by `random` if there is one.
    fn rate(&mut self, random: Option<&mut fastrand::Rng>) -> Result<Vec<u32>, Halt> {
        let Branching { graph, shares, to_beat, best, .. } = self.shared;
        self.meter.expand()?;
        let (mut arcs, mut rated) = (graph.moves(self.end().0, &self.visited), Vec::new());
        self.meter.generate(arcs.len());
        self.work += 8;
        if let Some(random) = random {
            random.shuffle(&mut arcs);
        }
        for (rank, arc) in (0_u32..).zip(arcs.into_iter().rev()) {
            // A bound looks at a link in about a quarter of a unit of effort.
            self.work += graph.edges.arc_count() as u64 / 4;
            self.meter.ticks(graph.edges.arc_count())?;
            self.push(arc);
            let (head, cost) = self.end();
            let rest = self.upper_bound.bound(graph, *shares, head, &self.visited);
            let bound = rest.map_or(0, |rest| graph.arithmetic.add(cost, rest));
            if bound > to_beat.load(Relaxed) && head == SINK {
                let mut best = lock(best);
                best.offer(graph, self.steps.iter().map(|&(arc, _)| arc).collect());
                to_beat.store(best.cost_to_beat(), Relaxed);
            } else if bound > to_beat.load(Relaxed) {
                rated.push((bound, rank, arc));
            }
            self.truncate(self.steps.len() - 1);
        }
        rated.sort_unstable();
        Ok(rated.into_iter().map(|(.., arc)| arc).collect())
    }

    /// Searches on from here for this many steps, or until the work reaches `until`.
    fn probe(&mut self, steps: usize, until: u64, random: &mut fastrand::Rng) -> Result<(), Halt> {
        let mut untried = Vec::new();
        for _ in 0..steps {
            let depth = self.steps.len();
            untried.extend(self.rate(Some(random))?.into_iter().map(|arc| (depth, arc)));
            let Some((depth, arc)) = untried.pop().filter(|_| self.work < until) else { break };
            self.truncate(depth);
            self.push(arc);
        }
        Ok(())
    }
}

impl Subproblem for Prefix<'_, '_> {
    fn enter(&mut self, depth: usize, arcs: &[u32], index: usize) -> Result<bool, Halt> {
        self.truncate(depth.saturating_sub(1));
        if let Some(&arc) = arcs.get(index) {
            self.push(arc);
        }
        Ok(self.shared.is_open())
    }

    fn branch(&mut self) -> Result<Children, Halt> {
        let choices = self.rate(None)?;
        Ok(Children { untried: (0..id(choices.len())).collect(), choices })
    }

    fn work(&self) -> u64 {
        self.work
    }
}
