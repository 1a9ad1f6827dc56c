//! The longest path in a network: which method runs when.
//!
//! The stages of a network are independent. Each gets a first path and a bound at once. Then all
//! go through one schedule of methods in order of cost, so that a hard stage delays no easy one.

use std::sync::Arc;

use itertools::Itertools;

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::covers::CoverSearch;
use super::exact::{self, FULL_EFFORT, Scope};
use super::incumbent::{Incumbent, first_path, rough_path};
use super::rotations;
use super::structure::stages::{Stage, stages};
use super::windows::WindowSearch;
use crate::graph::network::{SOURCE, Weighted, id};
use crate::run::{Error, Halt, MayHalt, Meter, Run, unless_memory};

/// Is given the arcs of the best path so far and, unless that is proved longest, the key of a cost
/// that no path exceeds. It says whether to go on.
pub(crate) type PathReport<'a> = &'a mut dyn FnMut(&[u32], Option<u64>) -> Result<bool, Halt>;

/// Reports ever better paths and bounds. If it returns `Ok`, it has reported a longest path, or
/// there is no path, or it was told to stop.
///
/// This is not generic, so everything below it is compiled once, and not for each problem.
pub(crate) fn solve(graph: &Weighted, run: &Run, report: PathReport<'_>) -> MayHalt {
    let (network, arithmetic) = (&graph.network, graph.arithmetic);
    let (meter, mut lease) = (&mut run.meter(), run.lease());
    // Sums stop at the greatest cost, so a path that reaches it may hide one that overflows.
    let report = &mut |path: &[u32], bound| {
        if graph.total(path) == arithmetic.greatest() {
            return Err(Error::CostOverflow.into());
        }
        report(path, bound)
    };
    if let Some(path) = exact::longest(graph, Scope::Acyclic, meter)? {
        return report(&path, None).map(drop);
    }
    let Some(rough) = rough_path(graph, meter)? else { return Ok(()) };
    if !report(&rough.arcs, Some(rough.bound))? {
        return Ok(());
    }
    drop(rough);
    let stages = stages(network, meter, &mut lease)?;
    lease.grow(stages.len() * (size_of::<StageSearch<'_>>() + 32) + 8 * network.node_count())?;
    let mut searches = Vec::with_capacity(stages.len());
    for stage in &stages {
        searches.push(StageSearch::new(stage, graph, run, meter)?);
    }
    // Reports the stages' paths as one, and says whether there is more to do.
    let mut publish = |searches: &[StageSearch<'_>]| {
        let (mut arcs, mut bound) = (Vec::new(), 0);
        for StageSearch { stage, best, .. } in searches {
            arcs.extend(best.arcs.iter().map(|&arc| stage.origins[arc as usize]));
            bound = arithmetic.add(bound, best.bound.max(best.cost));
        }
        let is_open = searches.iter().any(|search| search.open.is_some());
        report(&arcs, is_open.then_some(bound)).map(|goes_on| goes_on && is_open)
    };
    if !publish(&searches)? {
        return Ok(());
    }
    let sizes = stages.iter().map(|stage| id(stage.network.arc_count())).zip(0_u32..);
    let mut open = sizes.sorted_unstable().map(|(_, index)| index as usize).collect_vec();
    for (number, step) in (0..).zip(schedule()) {
        open.retain(|&index| searches[index].open.is_some());
        for (place, &index) in open.iter().enumerate() {
            let before = searches[index].progress();
            let ending = searches[index].take(step, number, meter);
            let has_changed = before != searches[index].progress();
            // A report replays the whole path, so only the few largest stages get one each.
            let left = open.len() - place;
            if ending.is_err() || left <= 8 && (has_changed || open.len() > 8) {
                if !publish(&searches)? {
                    return Ok(());
                }
                ending?;
            }
        }
    }
    Ok(())
}

/// Efforts are in the units of [`exact::PathSum`].
#[derive(Clone, Copy)]
enum StageStep {
    /// The exact methods, where they are expected to finish within this effort.
    Exact(f64),
    /// Cycle covers, for about this effort or, if they have few stray cycles, many times more.
    /// As the last resort, a lack of memory for them ends the search.
    Covers { effort: u64, is_last_resort: bool },
    /// Chains of rotations, if the stage is undirected.
    Rotations(u64),
    /// Windows, for about this effort.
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
    graph: Arc<BlockGraph>,
    covers: Option<CoverSearch>,
    has_undirected_bound: bool,
    windows: WindowSearch,
}

impl<'a> StageSearch<'a> {
    fn new(stage: &'a Stage, whole: &Weighted, run: &Run, meter: &mut Meter) -> Result<Self, Halt> {
        let graph = stage.weighted(whole, run)?;
        let is_small = graph.network.arc_count() <= FEW_ARCS;
        let scope = if is_small { Scope::Stage(FULL_EFFORT) } else { Scope::Acyclic };
        if let Some(arcs) = exact::longest(&graph, scope, meter)? {
            return Ok(Self { stage, best: Incumbent::new(arcs, &graph, None), open: None });
        }
        let graph = Arc::new(BlockGraph::new(graph, run, meter)?);
        let visited = vec![false; graph.network.node_count()];
        let bound = UpperBound::default().bound(&graph, SOURCE, &visited);
        let best = Incumbent::new(first_path(&graph, meter)?, &graph, bound);
        let (windows, is_bounded) = (WindowSearch::new(graph.clone(), run), graph.is_undirected);
        let open = OpenStage { graph, covers: None, has_undirected_bound: is_bounded, windows };
        Ok(Self { stage, open: (!best.is_proved()).then(|| Box::new(open)), best })
    }

    /// A path of the same cost in more arcs has more rounding, so that alone may close a stage.
    fn progress(&self) -> (u64, u64, bool) {
        (self.best.cost, self.best.bound, self.open.is_none())
    }

    /// Takes the step with this number in the schedule.
    fn take(&mut self, step: StageStep, number: u64, meter: &mut Meter) -> MayHalt {
        let Self { open: Some(open), best, .. } = self else { return Ok(()) };
        let (graph, arcs) = (&open.graph, open.graph.network.arc_count());
        let ending = match step {
            StageStep::Exact(effort) => {
                let scope = Scope::Stage(effort.max(LEAST_EFFORT * arcs as f64));
                if let Some(arcs) = exact::longest(graph, scope, meter)? {
                    *best = Incumbent::new(arcs, graph, None);
                }
                Ok(())
            }
            StageStep::Covers { effort, .. } => open.cover(best, effort, meter.run()),
            StageStep::Rotations(effort) if graph.is_undirected => {
                // In a small stage the same chains soon come round again.
                let effort = effort.min(ROTATIONS_PER_ARC * arcs as u64 * (number + 1));
                rotations::improve(graph, best, effort, number, meter.run())
            }
            StageStep::Rotations(_) => Ok(()),
            StageStep::Windows(effort) => open.windows.improve(best, effort as f64),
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
    fn cover(&mut self, best: &mut Incumbent, effort: u64, run: &Run) -> MayHalt {
        // A small stage's own meters may not look at the limits for a long time.
        run.check()?;
        let begin = || CoverSearch::new(&self.graph, self.graph.is_undirected, best, run);
        let mut covers = self.covers.take().map_or_else(begin, Ok)?;
        covers.improve(best, effort)?;
        if covers.has_few_strays {
            covers.improve(best, (FEW_STRAYS_FACTOR - 1) * effort)?;
        }
        if !(self.has_undirected_bound || best.is_proved() || covers.has_few_strays) {
            // Where most arcs have an opposite, directed covers fill with cycles of two. Every path
            // is also one of the graph without directions, whose covers have none.
            let undirected = CoverSearch::new(&self.graph, true, best, run);
            let ending = undirected.and_then(|it| it.bound_only(best, effort));
            self.has_undirected_bound = unless_memory(ending)?;
        }
        self.covers = Some(covers);
        Ok(())
    }
}
