//! The longest path in a network: which method runs when.
//!
//! The stages of a network are independent. Each gets a first path and a bound at once. Then all
//! go through one schedule of methods in order of cost, so that a hard stage delays no easy one.

use super::incumbent::rough_path;
use super::stage_search::{StageSearch, schedule};
use crate::graph::space::Weighted;
use crate::longest::exact::{self, Arithmetic, Costs, Scope, attempt};
use crate::longest::structure::stages::stages;
use crate::run::{Error, Halt, Run};

/// What is proved of the path that comes with it.
#[derive(Clone, Copy)]
pub(crate) enum Bound {
    /// No path is longer.
    Met,
    /// No path costs more than the cost with this key.
    Key(u64),
}

/// Is given the best path so far, as its arcs, and says whether to go on.
pub(crate) type PathReport<'a> = &'a mut dyn FnMut(&[u32], Bound) -> Result<bool, Halt>;

/// Reports ever better paths and bounds. If it returns `Ok`, it has reported a longest path, or
/// there is no path, or it was told to stop.
///
/// This is not generic, so everything below it is compiled once, and not for each problem.
pub(crate) fn solve(graph: &Weighted, run: &Run, report: PathReport<'_>) -> Result<(), Halt> {
    let (meter, mut lease, arithmetic) = (&mut run.meter(), run.lease(), Arithmetic::of(graph));
    let (network, costs) =
        (&graph.network, Costs { arithmetic, of: &|arc| graph.keys[arc as usize] });
    // Sums stop at the greatest cost, so a path that reaches it may hide one that overflows.
    let report = &mut |path: &[u32], bound| {
        if costs.total(path) == arithmetic.greatest() {
            return Err(Error::CostOverflow.into());
        }
        report(path, bound)
    };
    if let Some(path) = attempt(exact::longest(network, costs, Scope::Acyclic, run, meter))? {
        return path.map_or(Ok(()), |path| report(&path, Bound::Met).map(drop));
    }
    let Some(rough) = rough_path(network, costs, run, meter)? else { return Ok(()) };
    if !report(&rough.arcs, Bound::Key(rough.bound))? {
        return Ok(());
    }
    drop(rough);
    let stages = stages(network, meter, &mut lease)?;
    lease.grow(stages.len() * (size_of::<StageSearch<'_>>() + 32) + 8 * network.node_count())?;
    let mut searches = Vec::with_capacity(stages.len());
    for stage in &stages {
        searches.push(StageSearch::new(stage, costs, run, meter)?);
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
    Ok(report(&arcs, if is_open { Bound::Key(bound) } else { Bound::Met })? && is_open)
}
