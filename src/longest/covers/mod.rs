//! The longest path in a wide block, by way of cycle covers.
//!
//! A path with any number of stray cycles beside it is a [`relaxation`] that a matching solves. In
//! a graph with few short cycles it has few strays, and bounds the longest path very closely.
//! [`patch`]ing turns covers into paths, and branching on stray cycles ([`subproblem`]) closes the gap.

mod patch;
mod relaxation;
mod subproblem;

use std::sync::Mutex;

use self::relaxation::{Cover, Relaxation, Scale};
use self::subproblem::{CommonRoot, OpenForks, WeighedPath};
use super::block_graph::BlockGraph;
use super::incumbent::Incumbent;
use super::structure::matching::{Matching, Weight};
use crate::run::{Halt, Meter, Run, lock};

/// A search that can be taken up again. After a halt it is of no more use.
pub(super) struct CoverSearch {
    relaxation: Relaxation,
    root: Matching,
    /// No path that improves on the incumbent weighs more than this.
    bound: Weight,
    /// Nor less than this.
    least: Weight,
    tree: OpenForks,
    /// The effort after which it next tries to leave out arcs.
    turn_effort: u64,
    /// The stray cycles of the heaviest cover, once that is known.
    strays: Option<usize>,
}

/// The least effort for each connection that the first matching gets at a time.
const ROOT_PASSES: u64 = 200;

/// The effort for each connection of the first turn of branching. Each turn doubles it.
const FIRST_TURN: u64 = 60;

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
        let (bound, turn_effort) = (Relaxation::bound(&root), FIRST_TURN * arcs.len() as u64);
        Ok(Self {
            relaxation,
            root,
            bound,
            least: 0,
            tree: OpenForks::new(),
            turn_effort,
            strays: None,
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
                self.branch(graph, best, effort - spent, run, meter)?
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

    /// Branches for one turn, and returns the effort spent. If the incumbent has ruled out most of
    /// the arcs, it begins again without them instead.
    fn branch(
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
        let mut lease = run.lease();
        lease.grow(8 * self.relaxation.len())?;
        let arcs = self.relaxation.arcs_within(&self.root, self.least);
        if 2 * arcs.len() < self.relaxation.len() {
            let scale = self.relaxation.scale;
            (self.relaxation, self.root) =
                Relaxation::new(graph, (&arcs, graph.is_undirected), scale, run, meter)?;
            (self.tree, self.turn_effort) = (OpenForks::new(), FIRST_TURN * arcs.len() as u64 + 1);
            return Ok(arcs.len() as u64);
        }
        let best = Mutex::new(WeighedPath { incumbent: best, least: self.least });
        let shared = CommonRoot { graph, relaxation: &self.relaxation, root: &self.root, best };
        let spent = self.tree.search(&shared, self.turn_effort.min(most), run)?;
        (self.least, self.turn_effort) =
            (lock(&shared.best).least, self.turn_effort.saturating_mul(2));
        if self.tree.is_over() {
            self.bound = self.bound.min(self.least - 1);
        }
        Ok(spent)
    }
}
