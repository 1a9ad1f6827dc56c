//! The longest path in a network: which method runs when.
//!
//! The stages of a network are independent. Each gets a first path and a bound at once. Then all
//! go through one schedule of methods in order of cost, so that a hard stage delays no easy one.

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::covers::CoverSearch;
use super::exact::{self, FULL_EFFORT, Scope};
use super::incumbent::{Incumbent, first_path, rough_path};
use super::rotations;
use super::structure::stages::{Stage, stages};
use super::windows::WindowSearch;
use crate::graph::network::{Arithmetic, Weighted};
use crate::run::{Error, Halt, Meter, Run, unless_memory};

/// What is proved of the path that comes with it.
#[derive(Clone, Copy)]
pub(crate) enum Proved {
    /// No path is longer.
    Met,
    /// No path costs more than the cost with this key.
    Key(u64),
}

/// Is given the best path so far, as its arcs, and says whether to go on.
pub(crate) type PathReport<'a> = &'a mut dyn FnMut(&[u32], Proved) -> Result<bool, Halt>;

/// Reports ever better paths and bounds. If it returns `Ok`, it has reported a longest path, or
/// there is no path, or it was told to stop.
///
/// This is not generic, so everything below it is compiled once, and not for each problem.
pub(crate) fn solve(graph: &Weighted, run: &Run, report: PathReport<'_>) -> Result<(), Halt> {
    let Weighted { ref network, arithmetic, .. } = *graph;
    let (meter, mut lease) = (&mut run.meter(), run.lease());
    // Sums stop at the greatest cost, so a path that reaches it may hide one that overflows.
    let report = &mut |path: &[u32], bound| {
        if graph.total(path) == arithmetic.greatest() {
            return Err(Error::CostOverflow.into());
        }
        report(path, bound)
    };
    if let Some(path) = exact::longest(graph, Scope::Acyclic, run, meter)? {
        return report(&path, Proved::Met).map(drop);
    }
    let Some(rough) = rough_path(graph, run, meter)? else { return Ok(()) };
    if !report(&rough.arcs, Proved::Key(rough.bound))? {
        return Ok(());
    }
    drop(rough);
    let stages = stages(network, meter, &mut lease)?;
    lease.grow(stages.len() * (size_of::<StageSearch<'_>>() + 32) + 8 * network.node_count())?;
    let mut searches = Vec::with_capacity(stages.len());
    for stage in &stages {
        searches.push(StageSearch::new(stage, graph, run, meter)?);
    }
    if !publish(&searches, arithmetic, report)? {
        return Ok(());
    }
    let mut open: Vec<usize> = (0..stages.len()).filter(|&i| searches[i].is_open()).collect();
    open.sort_unstable_by_key(|&index| (stages[index].network.arc_count(), index));
    for (number, step) in (0..).zip(schedule()) {
        for (place, &index) in open.iter().enumerate() {
            let before = (searches[index].best.cost, searches[index].best.bound);
            let ending = searches[index].take(step, number, run, meter);
            let has_changed = before != (searches[index].best.cost, searches[index].best.bound);
            // A report replays the whole path, so only the few largest stages get one each.
            let left = open.len() - place;
            if ending.is_err() || left <= 8 && (has_changed || open.len() > 8) {
                if !publish(&searches, arithmetic, report)? {
                    return Ok(());
                }
                ending?;
            }
        }
        open.retain(|&index| searches[index].is_open());
    }
    Ok(())
}

/// Reports the stages' paths as one, and says whether there is more to do.
fn publish(
    searches: &[StageSearch<'_>],
    arithmetic: Arithmetic,
    report: PathReport<'_>,
) -> Result<bool, Halt> {
    let (mut arcs, mut bound) = (Vec::new(), 0);
    for StageSearch { stage, best, .. } in searches {
        arcs.extend(best.arcs.iter().map(|&arc| stage.origins[arc as usize]));
        bound = arithmetic.add(bound, best.bound.max(best.cost));
    }
    let is_open = searches.iter().any(StageSearch::is_open);
    Ok(report(&arcs, if is_open { Proved::Key(bound) } else { Proved::Met })? && is_open)
}

/// Efforts are in the units of [`exact::PathSum`].
#[derive(Clone, Copy)]
enum StageStep {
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
fn schedule() -> impl Iterator<Item = StageStep> {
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

struct StageSearch<'a> {
    stage: &'a Stage,
    best: Incumbent,
    /// `None` once the path is proved longest.
    open: Option<Box<OpenStage>>,
}

/// What the methods keep from one step to the next.
struct OpenStage {
    graph: BlockGraph,
    covers: Option<CoverSearch>,
    has_undirected_bound: bool,
    windows: WindowSearch,
}

impl<'a> StageSearch<'a> {
    fn new(stage: &'a Stage, whole: &Weighted, run: &Run, meter: &mut Meter) -> Result<Self, Halt> {
        let graph = stage.weighted(whole, run)?;
        let is_small = graph.network.arc_count() <= FEW_ARCS;
        let scope = if is_small { Scope::Stage(FULL_EFFORT) } else { Scope::Acyclic };
        if let Some(arcs) = exact::longest(&graph, scope, run, meter)? {
            return Ok(Self { stage, best: Incumbent::new(arcs, &graph, None), open: None });
        }
        let graph = BlockGraph::new(graph, run, meter)?;
        let best = Incumbent::new(first_path(&graph, meter)?, &graph, UpperBound::of_whole(&graph));
        let (windows, has_undirected_bound) = (WindowSearch::new(&graph), graph.is_undirected);
        let open = OpenStage { graph, covers: None, has_undirected_bound, windows };
        Ok(Self { stage, open: (!best.is_proved()).then(|| Box::new(open)), best })
    }

    fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Takes the step with this number in the schedule.
    fn take(
        &mut self,
        step: StageStep,
        number: u64,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let Self { open: Some(open), best, .. } = self else { return Ok(()) };
        let (graph, arcs) = (&open.graph, open.graph.network.arc_count());
        let ending = match step {
            StageStep::Exact(effort) => {
                let scope = Scope::Stage(effort.max(LEAST_EFFORT * arcs as f64));
                if let Some(arcs) = exact::longest(graph, scope, run, meter)? {
                    *best = Incumbent::new(arcs, graph, None);
                }
                Ok(())
            }
            StageStep::Covers { effort, .. } => open.search_covers(best, effort, run, meter),
            StageStep::Rotations(effort) if graph.is_undirected => {
                // In a small stage the same chains soon come round again.
                let effort = effort.min(ROTATIONS_PER_ARC * arcs as u64 * (number + 1));
                rotations::improve(graph, best, effort, number, run)
            }
            StageStep::Rotations(_) => Ok(()),
            StageStep::Windows(effort) => {
                open.windows.improve(graph, best, effort as f64, run, meter)
            }
        };
        if best.is_proved() {
            self.open = None;
        }
        match step {
            StageStep::Covers { is_last_resort: true, .. } => ending,
            _ => unless_memory(ending),
        }
    }
}

impl OpenStage {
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
