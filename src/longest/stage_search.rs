//! The search of one stage: which method runs when.

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::branch::Branching;
use super::covers::CoverSearch;
use super::incumbent::Incumbent;
use super::lagrangian::Shares;
use super::tree::Tree;
use super::windows::WindowSearch;
use super::{first, rotations};
use crate::longest::exact::{self, Costs, FULL_EFFORT, Scope, attempt};
use crate::longest::structure::stages::Stage;
use crate::run::{Halt, Meter, Run};

/// Efforts are in the units of [`exact::PathSum`].
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// The exact methods, where they are expected to finish within this effort.
    Exact(f64),
    /// Cycle covers, for about this effort or, if they have few stray cycles, many times more.
    Covers(u64),
    /// Chains of rotations, if the stage is undirected.
    Rotations(u64),
    Windows(u64),
    /// Tunes the bound to the stage, if [`Open::needs_branching_on_paths`].
    Tighten(u64),
    /// Branch and bound over the prefixes of a path, on the same condition.
    Branch(u64),
}

/// The steps in order. They never end, so a search improves for as long as it is allowed to.
pub(super) fn schedule() -> impl Iterator<Item = Step> {
    const EXACT: [Option<f64>; 5] = [Some(1e7), None, Some(2e8), None, Some(FULL_EFFORT / 5.0)];
    (0_usize..).flat_map(|round| {
        let effort = 500_000 << (2 * round.min(3));
        let steps = [
            EXACT.get(round).copied().flatten().map(Step::Exact),
            Some(Step::Rotations(2 * effort)),
            Some(Step::Windows(6 * effort)),
            Some(Step::Covers(effort / 2)),
            (round < 4).then_some(Step::Tighten(4 * effort)),
            Some(Step::Branch(effort)),
        ];
        steps.into_iter().flatten()
    })
}

/// Cycle covers with few stray cycles get this many times the effort.
const FEW_STRAYS_FACTOR: u64 = 64;

/// The most effort that rotations get for each arc, times the steps so far.
const ROTATIONS_PER_ARC: u64 = 50;

/// A narrow stage takes work in proportion to its size, so at least this much is allowed per arc.
const LEAST_EFFORT: f64 = 500.0;

/// The rounds of tuning that a bound gets, whatever the effort.
const TUNING: [u64; 2] = [40, 3000];

/// A stage with no more arcs than this is solved outright, which is quicker than bounding it.
const FEW_ARCS: usize = 32;

pub(super) struct StageSearch<'a> {
    pub(super) stage: &'a Stage,
    pub(super) best: Incumbent,
    /// `None` once the path is proved longest.
    open: Option<Box<Open>>,
}

/// What the methods keep from one step to the next.
struct Open {
    graph: BlockGraph,
    covers: Option<CoverSearch>,
    has_room_for_covers: bool,
    windows: WindowSearch,
    shares: Option<Shares>,
    tree: Option<Tree>,
}

impl<'a> StageSearch<'a> {
    /// `costs` are those of the network that the stage is a part of.
    pub(super) fn new(
        stage: &'a Stage,
        costs: Costs<'_>,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let network = &stage.network;
        let costs = Costs { of: &|arc| (costs.of)(stage.origins[arc as usize]), ..costs };
        let is_small = network.arc_count() <= FEW_ARCS;
        let scope = if is_small { Scope::Stage(FULL_EFFORT) } else { Scope::Acyclic };
        if let Some(Some(arcs)) = attempt(exact::longest(network, costs, scope, run, meter))? {
            return Ok(Self { stage, best: Incumbent::new(arcs, costs, None), open: None });
        }
        let graph = BlockGraph::new(network, costs, run, meter)?;
        let bound = UpperBound::of_whole(&graph, None);
        let best = Incumbent::new(first::path(&graph, meter)?, costs, bound);
        let open = Open {
            windows: WindowSearch::new(&graph),
            graph,
            covers: None,
            has_room_for_covers: true,
            shares: None,
            tree: None,
        };
        Ok(Self { stage, open: (!best.is_proved()).then(|| Box::new(open)), best })
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Takes the step with this number in the schedule.
    pub(super) fn take(
        &mut self,
        step: Step,
        number: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Some(open) = &mut self.open else { return Ok(()) };
        let ending = open.take(&mut self.best, step, number, run, meter);
        if self.best.is_proved() {
            self.open = None;
        }
        ending
    }
}

impl Open {
    /// Cycle covers prove far more, unless there is no memory for them, or the stage is directed
    /// and they are full of short cycles, as where most arcs have an opposite of the same cost.
    fn needs_branching_on_paths(&self) -> bool {
        let Self { graph, covers, .. } = self;
        let has_few_strays = covers.as_ref().and_then(|covers| covers.has_few_strays(graph));
        !self.has_room_for_covers || !graph.is_undirected && has_few_strays == Some(false)
    }

    fn take(
        &mut self,
        best: &mut Incumbent,
        step: Step,
        number: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (graph, arcs) = (&self.graph, self.graph.network.arc_count());
        let ending = match step {
            Step::Exact(effort) => {
                let costs = Costs { arithmetic: graph.arithmetic, of: &|arc| graph.cost(arc) };
                let scope = Scope::Stage(effort.max(LEAST_EFFORT * arcs as f64));
                let longest = exact::longest(&graph.network, costs, scope, run, meter);
                if let Some(Some(arcs)) = attempt(longest)? {
                    *best = Incumbent::new(arcs, costs, None);
                }
                Ok(())
            }
            Step::Covers(effort) if self.has_room_for_covers => {
                let ending = self.search_covers(best, effort, run, meter);
                self.has_room_for_covers = ending.is_ok();
                ending
            }
            Step::Rotations(effort) if graph.is_undirected => {
                // In a small stage the same chains soon come round again.
                let effort = effort.min(ROTATIONS_PER_ARC * arcs as u64 * (number + 1));
                rotations::improve(graph, best, effort, number, run)
            }
            Step::Windows(effort) => self.windows.improve(graph, best, effort as f64, run, meter),
            Step::Tighten(effort) if self.needs_branching_on_paths() => {
                let rounds = (effort / arcs as u64).clamp(TUNING[0], TUNING[1]) as usize;
                let reached = graph.arithmetic.to_f64(best.cost);
                Shares::tune(graph, reached, rounds, run, meter).map(|shares| {
                    let shares = Some(&*self.shares.insert(shares));
                    best.prove_bound(UpperBound::of_whole(graph, shares).unwrap_or(best.bound));
                })
            }
            // No method needs less memory than this one, so a lack of it ends the search.
            Step::Branch(effort) if self.needs_branching_on_paths() => {
                let tree = self.tree.get_or_insert_with(|| Tree::new(run));
                let branching = Branching::new(graph, self.shares.as_ref(), best);
                branching.search(tree, effort, run)?;
                return if tree.is_exhausted() {
                    Ok(())
                } else {
                    branching.probe(effort, number, run)
                };
            }
            _ => Ok(()),
        };
        attempt(ending.map_err(Into::into)).map(drop)
    }

    fn search_covers(
        &mut self,
        best: &mut Incumbent,
        effort: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let graph = &self.graph;
        let mut covers = match self.covers.take() {
            Some(covers) => covers,
            None => CoverSearch::new(graph, best, run, meter)?,
        };
        covers.improve(graph, best, effort, run, meter)?;
        if covers.has_few_strays(graph) == Some(true) {
            covers.improve(graph, best, (FEW_STRAYS_FACTOR - 1) * effort, run, meter)?;
        }
        self.covers = Some(covers);
        Ok(())
    }
}
