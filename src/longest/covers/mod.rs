//! The longest path in a wide block, by way of cycle covers.
//!
//! A path with any number of stray cycles beside it is a [`relaxation`] that a matching solves. In
//! a graph with few short cycles it has few strays, and bounds the longest path very closely.
//! [`patch`]ing and greedy descents turn covers into paths, and branching on stray cycles
//! ([`subproblem`]) closes the gap.
//!
//! The branching goes in passes, each depth first, for paths that reach a target below the bound.
//! A pass that finds none lowers the bound to its target, and the next takes a longer step.

mod pass;
mod patch;
mod relaxation;
mod subproblem;

use std::sync::Mutex;

use self::pass::TargetPass;
use self::relaxation::{Cover, Relaxation, Scale};
use self::subproblem::{CommonRoot, Restricted, WeighedPath};
use super::block_graph::{BlockGraph, threads_for};
use super::incumbent::Incumbent;
use crate::longest::structure::matching::{Matching, Weight};
use crate::run::{Halt, Meter, Run, lock};

/// A search that can be taken up again. After a halt it is of no more use.
pub(super) struct CoverSearch {
    relaxation: Relaxation,
    root: Matching,
    /// No path that improves on the incumbent weighs more than this.
    bound: Weight,
    /// Nor less than this.
    least: Weight,
    /// The pass under way, with its target.
    pass: Option<(TargetPass, Weight)>,
    /// How far the last pass lowered the bound.
    step: Weight,
    /// The turns of descents and branching so far, and the effort of the next.
    turns: u64,
    turn_effort: u64,
    /// The stray cycles of the heaviest cover, once that is known.
    strays: Option<usize>,
}

/// The first step is this part of the gap.
const FIRST_STEP: Weight = 64;

/// The least effort for each connection that the first matching gets at a time.
const ROOT_PASSES: u64 = 200;

/// Branching gets this many times the effort of the descents.
const BRANCHING_SHARE: u64 = 3;

impl CoverSearch {
    pub(super) fn new(
        graph: &BlockGraph,
        is_undirected: bool,
        best: &Incumbent,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let mut lease = run.lease();
        lease.grow(8 * graph.network.arc_count())?;
        let arcs = Relaxation::usable_arcs(graph, best.bound.max(best.cost), is_undirected);
        let heaviest = arcs.iter().map(|&arc| graph.cost(arc)).max().unwrap_or(0);
        let scale = Scale::new(graph.arithmetic, heaviest, graph.network.node_count());
        let (relaxation, root) = Relaxation::new(graph, (&arcs, is_undirected), scale, run, meter)?;
        let (bound, turn_effort) = (Relaxation::bound(&root), 20 * arcs.len() as u64);
        Ok(Self {
            relaxation,
            root,
            bound,
            least: 0,
            pass: None,
            step: 0,
            turns: 0,
            strays: None,
            turn_effort,
        })
    }

    /// Where most arcs have an opposite, directed covers fill with cycles of two. Every path is also
    /// one of the graph without directions, whose covers have none, so those give a bound. Says
    /// whether `effort` sufficed to find the heaviest.
    pub(super) fn bound_without_directions(
        graph: &BlockGraph,
        best: &mut Incumbent,
        effort: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<bool, Halt> {
        let mut search = Self::new(graph, true, best, run, meter)?;
        search.solve_root(effort, meter)?;
        best.prove_bound(search.relaxation.scale.bound(search.bound));
        Ok(search.root.is_perfect())
    }

    /// Whether the heaviest cover has so few stray cycles that branching is likely to end. A random
    /// permutation has about ln n cycles, and a cover of a grid a fixed share of n.
    pub(super) fn has_few_strays(&self, graph: &BlockGraph) -> bool {
        self.strays.is_some_and(|strays| strays <= 4 + graph.network.node_count().ilog2() as usize)
    }

    /// Improves the path and the bound for about `effort`, or until they meet.
    pub(super) fn improve(
        &mut self,
        graph: &BlockGraph,
        best: &mut Incumbent,
        effort: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let mut spent = 0;
        while spent < effort && !best.is_proved() {
            let weight = self.relaxation.scale.path_weight(graph, &best.arcs);
            let mut weighed = WeighedPath { incumbent: best, least: self.least };
            weighed.reach(weight);
            self.least = weighed.least;
            spent += 1 + if self.root.is_perfect() {
                self.take_turn(graph, best, effort - spent, run, meter)?
            } else {
                self.solve_root(effort - spent, meter)?
            };
            let scale = self.relaxation.scale;
            best.prove_bound(scale.bound(self.bound.max(self.least - 1)));
            if self.bound >= self.least {
                continue;
            }
            if scale.is_fine_enough_for(self.least) {
                best.prove_bound(0);
            } else if !best.is_proved() {
                // The bound now rules out the arcs that made the scale so coarse.
                *self = Self::new(graph, graph.is_undirected, best, run, meter)?;
            }
        }
        Ok(())
    }

    fn solve_root(&mut self, effort: u64, meter: &mut Meter) -> Result<u64, Halt> {
        let before = self.root.work();
        // To take the matching up again costs a pass over it.
        let until = before + effort.max(ROOT_PASSES * self.relaxation.len() as u64);
        let has_cover = Relaxation::complete(&mut self.root, self.least, until, meter)?;
        let bound = if has_cover { Relaxation::bound(&self.root) } else { self.least - 1 };
        self.bound = self.bound.min(bound);
        if has_cover && self.root.is_perfect() {
            let mut cover = Cover::default();
            self.relaxation.read(&self.root, &mut cover);
            self.strays = Some(cover.strays.len());
        }
        Ok(self.root.work() - before)
    }

    /// Descends or branches, by turns, and returns the effort spent.
    fn take_turn(
        &mut self,
        graph: &BlockGraph,
        best: &mut Incumbent,
        most: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<u64, Halt> {
        if self.bound < self.least {
            return Ok(0);
        }
        self.turns += 1;
        if self.turns % 2 == 1 {
            return self.descend(graph, best, self.turn_effort.min(most), run);
        }
        let effort = BRANCHING_SHARE.saturating_mul(self.turn_effort).min(most);
        self.turn_effort = (2 * self.turn_effort).min(1 << 40);
        let mut lease = run.lease();
        lease.grow(8 * self.relaxation.len())?;
        let arcs = self.relaxation.arcs_within(&self.root, self.least);
        if 2 * arcs.len() < self.relaxation.len() {
            let scale = self.relaxation.scale;
            (self.relaxation, self.root) =
                Relaxation::new(graph, (&arcs, graph.is_undirected), scale, run, meter)?;
            (self.pass, self.turn_effort) = (None, 20 * arcs.len() as u64 + 1);
            return Ok(arcs.len() as u64);
        }
        let mut spent = 0;
        while spent < effort && self.bound >= self.least {
            spent += self.branch(graph, best, effort - spent, run)?;
        }
        Ok(spent)
    }

    fn share<'a>(
        &'a self,
        graph: &'a BlockGraph,
        best: &'a mut Incumbent,
        target: Weight,
    ) -> CommonRoot<'a> {
        let best = Mutex::new(WeighedPath { incumbent: best, least: self.least });
        CommonRoot { graph, relaxation: &self.relaxation, root: &self.root, target, best }
    }

    fn descend(
        &mut self,
        graph: &BlockGraph,
        best: &mut Incumbent,
        effort: u64,
        run: &Run,
    ) -> Result<u64, Halt> {
        let shared = self.share(graph, best, 0);
        run.workers(threads_for(effort, run), &|thread| {
            let mut random = fastrand::Rng::with_seed(self.turns << 32 | thread as u64);
            let mut subproblem = Restricted::new(&shared, run)?;
            let until = subproblem.work() + effort;
            while subproblem.work() < until && self.bound >= { lock(&shared.best).least } {
                subproblem.descend(&mut random, until)?;
            }
            Ok(())
        })?;
        let least = lock(&shared.best).least;
        self.least = least;
        Ok(effort)
    }

    /// Goes on with the pass under way, or begins one.
    fn branch(
        &mut self,
        graph: &BlockGraph,
        best: &mut Incumbent,
        effort: u64,
        run: &Run,
    ) -> Result<u64, Halt> {
        let (mut pass, target) = self.pass.take().unwrap_or_else(|| {
            let first = 1 + (self.bound - self.least) / FIRST_STEP;
            self.step = first.max(self.step + self.step / 2 + 1);
            (TargetPass::new(), self.bound + 1 - self.step)
        });
        let shared = self.share(graph, best, target);
        let spent = pass.search(&shared, effort, run)?;
        let least = lock(&shared.best).least;
        self.least = least;
        if pass.is_over() {
            self.bound = self.bound.min(target.max(least) - 1);
        } else {
            self.pass = Some((pass, target));
        }
        Ok(spent)
    }
}
