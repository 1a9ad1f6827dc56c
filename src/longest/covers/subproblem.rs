//! The covers in which some connections are forbidden and some required.
//!
//! A path leaves out at least one connection of a stray cycle. So the n-th child forbids the n-th
//! connection and requires those before it, and is solved by one augmenting path.

use std::cmp::Reverse;
use std::sync::Mutex;

use super::patch::{self, patch};
use super::relaxation::{Cover, Relaxation};
use crate::graph::network::id;
use crate::longest::block_graph::BlockGraph;
use crate::longest::incumbent::Incumbent;
use crate::longest::structure::matching::{Matching, MatchingMark, Weight};
use crate::run::{Halt, Lease, Meter, Run, lock};

/// The incumbent, with the least weight that improves on it.
pub(super) struct WeighedPath<'a> {
    pub(super) incumbent: &'a mut Incumbent,
    pub(super) least: Weight,
}

impl WeighedPath<'_> {
    /// Notes that the incumbent weighs this much, or is as good as a path that does.
    pub(super) fn reach(&mut self, weight: Weight) {
        let rounding = (weight as f64 * self.incumbent.rounding()) as Weight;
        self.least = self.least.max(weight + rounding + 1);
    }
}

/// What the threads have in common.
pub(super) struct CommonRoot<'a> {
    pub(super) graph: &'a BlockGraph,
    pub(super) relaxation: &'a Relaxation,
    pub(super) root: &'a Matching,
    /// Covers lighter than this are pruned, however light the incumbent is.
    pub(super) target: Weight,
    pub(super) best: Mutex<WeighedPath<'a>>,
}

#[derive(Default)]
pub(super) struct Children {
    /// The connections of a stray cycle.
    pub(super) choices: Vec<u32>,
    /// The indices of those that are to be tried, the best last.
    pub(super) untried: Vec<u32>,
}

pub(super) struct Restricted<'s, 'a> {
    shared: &'s CommonRoot<'a>,
    matching: Matching,
    /// The state before each step from the root.
    checkpoints: Vec<MatchingMark>,
    cover: Cover,
    meter: Meter,
    /// The effort spent outside the matching.
    work: u64,
    /// The effort at which it is time to patch a cover again.
    patch_at: u64,
    _lease: Lease,
}

/// The search takes this many times the effort of its patching.
const WORK_PER_PATCH: u64 = 8;

impl<'s, 'a> Restricted<'s, 'a> {
    pub(super) fn new(shared: &'s CommonRoot<'a>, run: &Run) -> Result<Self, Halt> {
        let (nodes, mut lease) = (shared.graph.network.node_count(), run.lease());
        lease.grow((24 + patch::BYTES_PER_NODE) * nodes)?;
        let matching = shared.root.fork(run)?;
        let (checkpoints, cover, meter) =
            (vec![matching.checkpoint()], Cover::default(), run.meter());
        let work = shared.relaxation.len() as u64 / 4;
        Ok(Self { shared, matching, checkpoints, cover, meter, work, patch_at: 0, _lease: lease })
    }

    fn least(&self) -> Weight {
        self.shared.target.max(lock(&self.shared.best).least)
    }

    fn bound(&self) -> Weight {
        Relaxation::bound(&self.matching)
    }

    fn fix(&mut self, connection: u32, is_used: bool, least: Weight) -> Result<bool, Halt> {
        self.work += 4;
        self.shared.relaxation.fix(&mut self.matching, connection, is_used, least, &mut self.meter)
    }

    /// Reads the cover and offers its path, now and then with the stray cycles patched in.
    fn evaluate(&mut self) -> Result<(), Halt> {
        let CommonRoot { graph, relaxation, best, .. } = self.shared;
        relaxation.read(&self.matching, &mut self.cover);
        self.work += graph.network.node_count() as u64 / 2;
        self.meter.ticks(graph.network.node_count())?;
        let offer = |arcs: Vec<u32>, weight: Weight| {
            let mut best = lock(best);
            best.incumbent.offer(graph, arcs);
            best.reach(weight);
        };
        if self.cover.path_weight >= { lock(best).least } {
            offer(
                graph.arcs_along(&self.cover.nodes[self.cover.path.clone()]),
                self.cover.path_weight,
            );
        }
        if !self.cover.strays.is_empty() && self.work() >= self.patch_at {
            let (nodes, work) = patch(graph, &self.cover, &mut self.meter)?;
            let arcs = graph.arcs_along(&nodes);
            let weight = relaxation.scale.path_weight(graph, &arcs);
            offer(arcs, weight);
            self.work += work;
            self.patch_at = self.work() + WORK_PER_PATCH * work;
        }
        Ok(())
    }

    /// Forbids a connection for a moment, and gives the bound and the number of stray cycles.
    fn try_without(
        &mut self,
        connection: u32,
        least: Weight,
    ) -> Result<Option<(Weight, usize)>, Halt> {
        let (checkpoint, mut result) = (self.matching.checkpoint(), None);
        self.meter.expand()?;
        if self.fix(connection, false, least)? {
            self.meter.generate(1);
            self.evaluate()?;
            result = Some((self.bound(), self.cover.strays.len()));
        }
        self.matching.restore(checkpoint);
        Ok(result)
    }

    /// The connections that are not yet required, of the stray cycle that has the fewest.
    fn shortest_stray(&self) -> Vec<u32> {
        let Self { shared, matching, cover, .. } = self;
        let is_free = |connection: &u32| !shared.relaxation.is_required(matching, *connection);
        let strays = cover.strays.iter().map(|stray| &cover.connections[stray.clone()]);
        let stray = strays.min_by_key(|stray| stray.iter().copied().filter(is_free).count());
        stray.unwrap_or_default().iter().copied().filter(is_free).collect()
    }

    /// Looks for a long path: from the root, it forbids one connection of a stray cycle after
    /// another, each the best of a sample, and never goes back. It ends by the effort `until`.
    pub(super) fn descend(&mut self, random: &mut fastrand::Rng, until: u64) -> Result<(), Halt> {
        self.matching.restore(self.checkpoints[0]);
        let (sample, share) = (2 << random.u8(..6), random.f64());
        loop {
            self.evaluate()?;
            let (bound, strays) = (self.bound(), self.cover.strays.len());
            if bound < self.least() || self.work() >= until {
                return Ok(());
            }
            // What each stray cycle takes from a score.
            let penalty = 1 + ((bound - self.least()) as f64 * share / strays as f64) as Weight;
            let (mut connections, mut chosen) = (self.shortest_stray(), None);
            random.shuffle(&mut connections);
            for (tried, connection) in connections.into_iter().enumerate() {
                if tried >= sample && chosen.is_some() || self.work() >= until {
                    break;
                }
                let best_score = chosen.map_or(Weight::MIN, |(score, _)| score);
                let least = self.least().max(best_score.saturating_sub(penalty));
                let Some((child, left)) = self.try_without(connection, least)? else { continue };
                let score = child - penalty * (left as Weight - strays as Weight).max(-1);
                chosen = chosen.max(Some((score, connection)));
                if child == bound && left < strays {
                    break;
                }
            }
            match chosen {
                Some((_, connection)) if self.fix(connection, false, self.least())? => {}
                _ => return Ok(()),
            }
        }
    }

    /// Goes back to its ancestor at `depth`, and from there to the child with this index. Returns
    /// `false` if that is pruned.
    pub(super) fn enter(
        &mut self,
        depth: usize,
        connections: &[u32],
        index: usize,
    ) -> Result<bool, Halt> {
        self.matching.restore(self.checkpoints[depth]);
        self.checkpoints.truncate(depth + 1);
        let least = self.least();
        for (place, &connection) in connections.iter().enumerate().take(index + 1) {
            if !self.fix(connection, place < index, least)? {
                return Ok(false);
            }
        }
        self.checkpoints.push(self.matching.checkpoint());
        Ok(self.bound() >= least)
    }

    pub(super) fn branch(&mut self) -> Result<Children, Halt> {
        self.meter.expand()?;
        self.evaluate()?;
        let (bound, strays) = (self.bound(), self.cover.strays.len());
        let (choices, mut rated, mut tried) = (self.shortest_stray(), Vec::new(), 0);
        while tried < choices.len() && bound >= self.least() {
            let child = self.try_without(choices[tried], self.least())?;
            rated.extend(child.map(|(bound, strays)| (bound, Reverse(strays), id(tried))));
            // The cover uses the connection, so to require it changes no bound.
            self.fix(choices[tried], true, 0)?;
            tried += 1;
            // No later child can be much better than this one, so they need not be rated.
            if child.is_some_and(|child| child.0 == bound && child.1 < strays) {
                break;
            }
        }
        if bound < self.least() {
            return Ok(Children::default());
        }
        rated.sort_unstable();
        let unrated = (id(tried)..id(choices.len())).rev();
        let untried = unrated.chain(rated.into_iter().map(|(.., index)| index)).collect();
        Ok(Children { choices, untried })
    }

    /// The effort spent so far.
    pub(super) fn work(&self) -> u64 {
        self.work + self.matching.work()
    }
}
