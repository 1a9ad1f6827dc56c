//! The longest path in a network: which method runs when.
//!
//! The stages of a network are independent. Each gets a first path and a bound at once, and then
//! all climb one ladder of ever dearer steps, so that a hard stage cannot starve the others.

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::incumbent::Incumbent;
use super::lagrangian::Shares;
use super::{branch, first, windows};
use crate::graph::space::Weighted;
use crate::graph::stages::{Stage, stages};
use crate::problem::Cost;
use crate::run::{Error, Halt, Meter, Run};
use crate::strategy::exact::{self, FULL_EFFORT, Scope, attempt, plus};

/// What is proved of the path that comes with it.
#[derive(Clone, Copy)]
pub(crate) enum Bound {
    /// No path is longer.
    Met,
    /// No path costs more than the cost with this key.
    Key(u64),
}

/// Hears of the best path so far, as its arcs, and says whether to go on.
pub(crate) type Report<'a> = &'a mut dyn FnMut(&[u32], Bound) -> Result<bool, Halt>;

/// Efforts are in the units of [`exact::PathSum`].
#[derive(Clone, Copy)]
enum Step {
    /// The exact methods, where they are expected to finish within this effort.
    Exact(f64),
    /// Lengthens the path by solving windows, each of up to this effort.
    Windows(f64),
    /// Tunes the bound to the stage, for about this effort.
    Tighten(f64),
    /// Branch and bound, for about this effort. It settles many dense stages long before a table
    /// would, as their bounds are tight.
    Probe(f64),
    /// Branch and bound, to its end.
    Branch,
}

const SCHEDULE: [Step; 12] = [
    Step::Exact(1e7),
    Step::Windows(2e4),
    Step::Tighten(3e6),
    Step::Probe(3e6),
    Step::Windows(2e5),
    Step::Tighten(1e8),
    Step::Probe(3e7),
    Step::Exact(2e8),
    Step::Windows(3e6),
    Step::Probe(3e8),
    Step::Exact(FULL_EFFORT / 5.0),
    Step::Branch,
];

/// A narrow stage takes work in proportion to its size, so at least this much is allowed per arc.
const LEAST_EFFORT: f64 = 500.0;

/// The rounds of tuning that a bound gets, whatever the effort.
const TUNING: [f64; 2] = [40.0, 3000.0];

/// A stage with no more arcs than this is solved outright, which is quicker than bounding it.
const FEW_ARCS: usize = 32;

/// Reports ever better paths and bounds. If it returns `Ok`, it has reported a longest path, or
/// there is no path, or it was told to stop.
///
/// This is not generic, so everything below it is compiled once, and not for each problem.
pub(crate) fn solve(graph: &Weighted, run: &Run, report: Report<'_>) -> Result<(), Halt> {
    if graph.is_integral {
        solve_in::<u64>(graph, run, report)
    } else {
        solve_in::<f64>(graph, run, report)
    }
}

fn solve_in<C: Cost>(graph: &Weighted, run: &Run, report: Report<'_>) -> Result<(), Halt> {
    let (meter, mut lease) = (&mut run.meter(), run.lease());
    let cost = |arc: u32| C::from_key(graph.keys[arc as usize]);
    // Sums stop at the greatest cost, so a path that reaches it may hide one that overflows.
    let report = &mut |path: &[u32], bound| {
        if path.iter().map(|&arc| cost(arc)).fold(C::ZERO, plus) == C::GREATEST {
            return Err(Error::CostOverflow.into());
        }
        report(path, bound)
    };
    if let Some(path) = attempt(exact::longest(&graph.network, &cost, Scope::Acyclic, run, meter))?
    {
        return path.map_or(Ok(()), |path| report(&path, Bound::Met).map(drop));
    }
    let Some(rough) = first::rough(&graph.network, &cost, run, meter)? else { return Ok(()) };
    if !report(&rough.arcs, Bound::Key(rough.bound.key()))? {
        return Ok(());
    }
    drop(rough);
    let stages = stages(&graph.network, meter, &mut lease)?;
    lease.grow(
        stages.len() * (size_of::<StageSearch<'_, C>>() + 32) + 8 * graph.network.node_count(),
    )?;
    let mut searches = Vec::with_capacity(stages.len());
    for stage in &stages {
        searches.push(StageSearch::new(stage, &cost, run, meter)?);
    }
    if !publish(&searches, report)? {
        return Ok(());
    }
    let mut open: Vec<usize> =
        (0..searches.len()).filter(|&search| searches[search].open.is_some()).collect();
    open.sort_by_key(|&search| stages[search].network.arc_count());
    for step in SCHEDULE {
        for (place, &search) in open.iter().enumerate() {
            let ending = searches[search].take(step, run, meter);
            // A report replays the whole path, so only the few largest stages get one each.
            if ending.is_err() || open.len() - place <= 8 {
                if !publish(&searches, report)? {
                    return Ok(());
                }
                ending?;
            }
        }
        open.retain(|&search| searches[search].open.is_some());
    }
    Ok(())
}

/// Reports the searches as one path, and says whether there is more to do.
fn publish<C: Cost>(searches: &[StageSearch<'_, C>], report: Report<'_>) -> Result<bool, Halt> {
    let arcs = searches
        .iter()
        .flat_map(|search| search.best.arcs.iter().map(|&arc| search.stage.origins[arc as usize]));
    let bound = if searches.iter().all(|search| search.open.is_none()) {
        Bound::Met
    } else {
        Bound::Key(searches.iter().map(|search| search.best.bound).fold(C::ZERO, plus).key())
    };
    Ok(report(&arcs.collect::<Vec<_>>(), bound)? && matches!(bound, Bound::Key(_)))
}

struct StageSearch<'a, C> {
    stage: &'a Stage,
    best: Incumbent<C>,
    /// What further search needs, until the path is proved longest.
    open: Option<Box<BlockGraph<C>>>,
    shares: Option<Box<Shares>>,
}

impl<'a, C: Cost> StageSearch<'a, C> {
    fn new(
        stage: &'a Stage,
        cost: &dyn Fn(u32) -> C,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (network, cost) = (&stage.network, |arc: u32| cost(stage.origins[arc as usize]));
        let scope = if network.arc_count() <= FEW_ARCS {
            Scope::Stage(FULL_EFFORT)
        } else {
            Scope::Acyclic
        };
        if let Some(Some(arcs)) = attempt(exact::longest(network, &cost, scope, run, meter))? {
            return Ok(Self {
                stage,
                best: Incumbent::new(arcs, cost, None),
                open: None,
                shares: None,
            });
        }
        let graph = BlockGraph::new(network, &cost, run, meter)?;
        let bound = UpperBound::of_whole(&graph, None);
        let best = Incumbent::new(first::path(&graph, meter)?, cost, bound);
        let open = (!best.is_proved()).then(|| Box::new(graph));
        Ok(Self { stage, best, open, shares: None })
    }

    fn take(&mut self, step: Step, run: &Run, meter: &mut Meter) -> Result<(), Halt> {
        let (Some(graph), best) = (&mut self.open, &mut self.best) else { return Ok(()) };
        let size = graph.network.arc_count() as f64;
        let ending = match step {
            Step::Exact(effort) => {
                let (cost, effort) = (|arc| graph.cost(arc), effort.max(LEAST_EFFORT * size));
                let longest =
                    exact::longest(&graph.network, &cost, Scope::Stage(effort), run, meter);
                if let Some(Some(arcs)) = attempt(longest)? {
                    *best = Incumbent::new(arcs, cost, None);
                }
                Ok(())
            }
            Step::Windows(effort) => windows::improve(graph, best, effort, run, meter),
            Step::Tighten(effort) => {
                #[expect(clippy::cast_sign_loss, reason = "it is clamped")]
                let rounds = (effort / size).clamp(TUNING[0], TUNING[1]) as usize;
                let tuned = Shares::tune(graph, best.cost.to_f64(), rounds, run, meter);
                if let Some(shares) = attempt(tuned.map_err(Into::into))? {
                    self.shares = Some(Box::new(shares));
                    best.bound = UpperBound::of_whole(graph, self.shares.as_deref())
                        .filter(|&bound| bound < best.bound)
                        .unwrap_or(best.bound);
                }
                Ok(())
            }
            Step::Probe(effort) => {
                branch::search(graph, self.shares.as_deref(), best, Some(effort), run)
            }
            Step::Branch => branch::search(graph, self.shares.as_deref(), best, None, run),
        };
        if best.is_proved() {
            (self.open, self.shares) = (None, None);
        }
        ending
    }
}
