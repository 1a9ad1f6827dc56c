//! The search of one stage: which method runs when.

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::covers::CoverSearch;
use super::incumbent::{Incumbent, first_path};
use super::rotations;
use super::windows::WindowSearch;
use crate::longest::exact::{self, Costs, FULL_EFFORT, Scope, attempt};
use crate::longest::structure::stages::Stage;
use crate::run::{Halt, Meter, Run, unless_memory};

/// Efforts are in the units of [`exact::PathSum`].
#[derive(Clone, Copy)]
pub(super) enum StageStep {
    /// The exact methods, where they are expected to finish within this effort.
    Exact(f64),
    /// Cycle covers, for about this effort or, if they have few stray cycles, many times more.
    /// As the last resort, a lack of memory for them ends the search.
    Covers {
        effort: u64,
        is_last_resort: bool,
    },
    /// Chains of rotations, if the stage is undirected.
    Rotations(u64),
    Windows(u64),
}

/// The steps in order. They never end, so a search improves for as long as it is allowed to.
pub(super) fn schedule() -> impl Iterator<Item = StageStep> {
    const EXACT: [Option<f64>; 5] = [Some(1e7), None, Some(2e8), None, Some(FULL_EFFORT / 5.0)];
    (0_usize..).flat_map(|round| {
        let effort = 500_000 << (2 * round.min(3));
        let steps = [
            EXACT.get(round).copied().flatten().map(StageStep::Exact),
            Some(StageStep::Rotations(2 * effort)),
            Some(StageStep::Windows(6 * effort)),
            Some(StageStep::Covers { effort: effort / 2, is_last_resort: round >= EXACT.len() }),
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
    has_undirected_bound: bool,
    windows: WindowSearch,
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
        let bound = UpperBound::of_whole(&graph);
        let best = Incumbent::new(first_path(&graph, meter)?, costs, bound);
        let has_undirected_bound = graph.is_undirected;
        let open =
            Open { windows: WindowSearch::new(&graph), graph, covers: None, has_undirected_bound };
        Ok(Self { stage, open: (!best.is_proved()).then(|| Box::new(open)), best })
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Takes the step with this number in the schedule.
    pub(super) fn take(
        &mut self,
        step: StageStep,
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
    fn take(
        &mut self,
        best: &mut Incumbent,
        step: StageStep,
        number: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (graph, arcs) = (&self.graph, self.graph.network.arc_count());
        let ending = match step {
            StageStep::Exact(effort) => {
                let costs = Costs { arithmetic: graph.arithmetic, of: &|arc| graph.cost(arc) };
                let scope = Scope::Stage(effort.max(LEAST_EFFORT * arcs as f64));
                let longest = exact::longest(&graph.network, costs, scope, run, meter);
                if let Some(Some(arcs)) = attempt(longest)? {
                    *best = Incumbent::new(arcs, costs, None);
                }
                Ok(())
            }
            StageStep::Covers { effort, is_last_resort: true } => {
                return self.search_covers(best, effort, run, meter);
            }
            StageStep::Covers { effort, .. } => self.search_covers(best, effort, run, meter),
            StageStep::Rotations(effort) if graph.is_undirected => {
                // In a small stage the same chains soon come round again.
                let effort = effort.min(ROTATIONS_PER_ARC * arcs as u64 * (number + 1));
                rotations::improve(graph, best, effort, number, run)
            }
            StageStep::Windows(effort) => {
                self.windows.improve(graph, best, effort as f64, run, meter)
            }
            StageStep::Rotations(_) => Ok(()),
        };
        unless_memory(ending)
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
            None => CoverSearch::new(graph, graph.is_undirected, best, run, meter)?,
        };
        covers.improve(graph, best, effort, run, meter)?;
        if covers.has_few_strays(graph) {
            covers.improve(graph, best, (FEW_STRAYS_FACTOR - 1) * effort, run, meter)?;
        }
        if !(self.has_undirected_bound || best.is_proved() || covers.has_few_strays(graph)) {
            let ending = CoverSearch::bound_without_directions(graph, best, effort, run, meter);
            self.has_undirected_bound = unless_memory(ending)?;
        }
        self.covers = Some(covers);
        Ok(())
    }
}
