//! The longest path in a wide block, by way of cycle covers.
//!
//! A path with any number of stray cycles beside it is a [`relaxation`] that a matching solves. In
//! a graph with few short cycles it has few strays, and bounds the longest path very closely.
//! Patching and greedy descents turn covers into paths, and branching on stray cycles
//! ([`branching`]) closes the gap.
//!
//! The branching goes in passes, each depth first, for paths that reach a target below the bound.
//! A pass that finds none lowers the bound to its target, and the next takes a longer step.

mod branching;
mod relaxation;

use std::sync::{Arc, Mutex};

use self::branching::{CommonRoot, Fork, least_to_beat};
use self::relaxation::{Cover, FACTOR, Relaxation};
use super::block_graph::BlockGraph;
use super::incumbent::Incumbent;
use super::structure::matching::Weight;
use crate::run::{Halt, MayHalt, Run};

/// A search that can be taken up again. After a halt it is of no more use.
pub(super) struct CoverSearch {
    relaxation: Relaxation,
    /// No path that improves on the incumbent weighs more than this.
    bound: Weight,
    /// Nor less than this.
    least: Weight,
    /// What is left of the pass under way.
    tasks: Vec<Vec<Fork>>,
    /// How far that pass, or else the last, is to lower the bound.
    step: Weight,
    /// The turns of descents and branching so far, and the effort of the next.
    turns: u64,
    quota: u64,
    /// Whether the heaviest cover is known, and has so few stray cycles that branching is likely to end.
    pub(super) has_few_strays: bool,
}

/// The first step is this part of the gap.
const FIRST_STEP: Weight = 64;

/// The least effort for each connection that the first matching gets at a time.
const ROOT_PASSES: u64 = 200;

/// Branching gets this many times the effort of the descents.
const BRANCHING_SHARE: u64 = 3;

impl CoverSearch {
    pub(super) fn new(
        graph: &Arc<BlockGraph>,
        is_undirected: bool,
        best: &Incumbent,
        run: &Run,
    ) -> Result<Self, Halt> {
        let mut lease = run.lease();
        lease.grow(8 * graph.network.arc_count())?;
        let arcs = relaxation::usable_arcs(graph, best.bound.max(best.cost), is_undirected);
        let heaviest = arcs.iter().map(|&arc| graph.cost(arc)).fold(1, u64::max);
        let heaviest = graph.arithmetic.to_f64(heaviest);
        let relaxation = Relaxation::new(graph, &arcs, is_undirected, heaviest, run)?;
        let (bound, quota) = (Relaxation::bound(&relaxation.root), 20 * arcs.len() as u64);
        let (tasks, has_few_strays) = (Vec::new(), false);
        Ok(Self { relaxation, bound, least: 0, tasks, step: 0, turns: 0, quota, has_few_strays })
    }

    /// Lowers the bound towards the weight of the heaviest cover, and says whether it got there.
    pub(super) fn bound_only(mut self, best: &mut Incumbent, effort: u64) -> Result<bool, Halt> {
        self.solve_root(effort)?;
        best.prove_bound(self.relaxation.cost_bound(self.bound));
        Ok(self.relaxation.root.is_perfect)
    }

    /// Improves the path and the bound for about `effort`, or until they meet.
    pub(super) fn improve(&mut self, best: &mut Incumbent, effort: u64) -> MayHalt {
        let mut spent = 0;
        while spent < effort && !best.is_proved() {
            self.least = self.least.max(least_to_beat(self.relaxation.weight(&best.arcs), best));
            spent += 1 + if self.relaxation.root.is_perfect {
                self.take_turn(best, effort - spent)?
            } else {
                self.solve_root(effort - spent)?
            };
            let relaxation @ Relaxation { graph, run, .. } = &self.relaxation;
            best.prove_bound(relaxation.cost_bound(self.bound.max(self.least - 1)));
            if self.bound < self.least && relaxation.is_fine_enough_for(self.least) {
                best.prove_bound(0);
            } else if self.bound < self.least && !best.is_proved() {
                // The bound now rules out the arcs that made the scale so coarse.
                *self = Self::new(graph, graph.is_undirected, best, run)?;
            }
        }
        Ok(())
    }

    fn solve_root(&mut self, effort: u64) -> Result<u64, Halt> {
        // To take the matching up again costs a pass over it.
        let effort = effort.max(ROOT_PASSES * self.relaxation.len() as u64);
        let (before, root) = (self.relaxation.root.work, &mut self.relaxation.root);
        let has_cover = root.complete(FACTOR * self.least, before + effort)?;
        let bound = if has_cover { Relaxation::bound(root) } else { self.least - 1 };
        self.bound = self.bound.min(bound);
        if has_cover && root.is_perfect {
            let mut cover = Cover::default();
            self.relaxation.read(&self.relaxation.root, &mut cover);
            // A random permutation has about ln n cycles, and a cover of a grid a fixed share of n.
            let nodes = self.relaxation.graph.network.node_count();
            self.has_few_strays = cover.strays.len() <= 4 + nodes.ilog2() as usize;
        }
        Ok(self.relaxation.root.work - before)
    }

    /// Descends or branches, by turns, and returns the effort spent.
    fn take_turn(&mut self, best: &mut Incumbent, most: u64) -> Result<u64, Halt> {
        if self.bound < self.least {
            return Ok(0);
        }
        self.turns += 1;
        if self.turns % 2 == 1 {
            let best = Mutex::new((best, &mut self.least));
            let root = CommonRoot { relaxation: &self.relaxation, target: 0, best };
            return root.descents(self.bound, self.turns, self.quota.min(most));
        }
        let effort = BRANCHING_SHARE.saturating_mul(self.quota).min(most);
        self.quota = (2 * self.quota).min(1 << 40);
        let Relaxation { graph, heaviest, run, .. } = &self.relaxation;
        let mut lease = run.lease();
        lease.grow(8 * self.relaxation.len())?;
        let arcs = self.relaxation.arcs_within(self.least);
        if 2 * arcs.len() < self.relaxation.len() {
            self.relaxation = Relaxation::new(graph, &arcs, graph.is_undirected, *heaviest, run)?;
            (self.tasks, self.quota) = (Vec::new(), 20 * arcs.len() as u64 + 1);
            return Ok(arcs.len() as u64);
        }
        let mut spent = 0;
        while spent < effort && self.bound >= self.least {
            if self.tasks.is_empty() {
                let first = 1 + (self.bound - self.least) / FIRST_STEP;
                self.step = first.max(self.step + self.step / 2 + 1);
            }
            let target = self.bound + 1 - self.step;
            let best = Mutex::new((&mut *best, &mut self.least));
            let root = CommonRoot { relaxation: &self.relaxation, target, best };
            spent += root.search(&mut self.tasks, effort - spent)?;
            if self.tasks.is_empty() {
                self.bound = self.bound.min(target.max(self.least) - 1);
            }
        }
        Ok(spent)
    }
}
