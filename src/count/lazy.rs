//! Counts and lists on the problem itself, without first holding all of its space.

use itertools::Itertools;
use num_bigint::BigUint;

use super::listing::Listing;
use crate::cluster;
use crate::graph::interner::{Interner, follow};
use crate::graph::space::Space;
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties;
use crate::problem::{Objective, SearchProblem, SolutionOf, moves};
use crate::run::{Error, Halt, Record, Run, unless_memory};
use crate::strategy::backtrack::{self, Counter, Effort, OnCycle, Share, Walk};
use crate::strategy::cheapest::Cheapest;
use crate::strategy::direct;

/// Raises `count` to the number of solutions, or of the best, which hosts share by subtree. At a
/// halt, or if it gives up at a cycle and returns `false`, there are at least so many.
pub(super) fn count<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    on_cycle: OnCycle,
    run: &Run,
    count: &mut BigUint,
) -> Result<bool, Halt> {
    sum_shares(best, run, count, &mut |share| {
        if run.settings().hosts.is_some() && problem.is_unsolvable() {
            return Ok(true);
        }
        let optimum = optimum(problem, best, run)?;
        Ok(optimum.is_some() != best.is_some()
            || backtrack::count(problem, optimum, on_cycle, run, share)?)
    })
}

/// The solutions that [`count`] counts.
pub(super) fn list<'p, P: SearchProblem>(
    problem: &'p P,
    best: Option<Objective>,
    run: &Run,
) -> Result<impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'p, P>, Halt> {
    let optimum = optimum(problem, best, run)?;
    let is_solvable = optimum.is_some() == best.is_some();
    let mut walk = is_solvable.then(|| Walk::new(problem, optimum, OnCycle::Skip, run));
    Ok(std::iter::from_fn(move || walk.as_mut()?.next().transpose()))
}

/// The solutions in order of cost, by Yen's method.
pub(crate) fn by_yen<P: SearchProblem>(
    problem: &P,
    run: Run,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> {
    let (mut paths, mut space) = (Cheapest::new::<P::Cost>(&run), None);
    let mut next = move || {
        let space = match &mut space {
            Some(space) => space,
            None => space.insert(Interner::new(problem, &run)?),
        };
        let Some((start, choices)) = paths.next(space)? else { return Ok(None) };
        space.meter.flush();
        follow(problem, space.visited.state(start), &choices).map(Some)
    };
    std::iter::from_fn(move || next().transpose())
}

/// The solutions of a finite tree in order of cost, storing none. For each cost, one walk lists
/// those that have it, and another finds the next cost. If all `have_one_cost`, one walk does.
pub(crate) fn cheapest_first<P: SearchProblem>(
    problem: &P,
    have_one_cost: bool,
    run: Run,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'_, P> {
    let walk = move |most: Option<P::Cost>, run: &Run| {
        Walk::new(problem, most.map(|cost| (Objective::Shortest, cost)), OnCycle::Skip, run)
    };
    let mut listing = have_one_cost.then(|| walk(None, &run));
    // The costs that are listed already, and those that are being listed.
    let (mut listed, mut level) = (None::<P::Cost>, None);
    let mut advance = move || loop {
        let is_new = |cost| listed.is_none_or(|listed| cost > listed && !ties(cost, listed));
        if let Some(walk) = &mut listing {
            match walk.next()? {
                Some(solution) if is_new(solution.cost()) => return Ok(Some(solution)),
                Some(_) => {}
                None if have_one_cost => return Ok(None),
                None => (listing, listed) = (None, level.take()),
            }
            continue;
        } else if listed.is_none() {
            level = optimum(problem, Some(Objective::Shortest), &run)?.map(|(_, cost)| cost);
        } else {
            let mut scan = walk(Some(P::Cost::GREATEST), &run);
            while let Some(solution) = scan.next()? {
                if is_new(solution.cost()) {
                    scan.want_cheaper_than(*level.insert(solution.cost()));
                }
            }
        }
        if level.is_none() {
            return Ok(None);
        }
        listing = Some(walk(level, &run));
    };
    std::iter::from_fn(move || advance().transpose())
}

/// The objective with its best cost; `None` without an objective, or without a solution.
fn optimum<P: SearchProblem>(
    problem: &P,
    best: Option<Objective>,
    run: &Run,
) -> Result<Option<(Objective, P::Cost)>, Halt> {
    let Some(objective) = best else { return Ok(None) };
    let record = Record::detached(objective);
    direct::search(problem, run, &record)?;
    if !record.is_proved() {
        backtrack::solve(problem, objective, Effort::FULL, run, &record)?;
    }
    Ok(record.incumbent().map(|cost| (objective, cost)))
}

/// Adds what `count_own` counts to what the other processes do, if there are any.
fn sum_shares(
    best: Option<Objective>,
    run: &Run,
    count: &mut BigUint,
    count_own: &mut dyn FnMut(&mut Share) -> Result<bool, Halt>,
) -> Result<bool, Halt> {
    let (settings, mut share) = (run.settings(), Share::default());
    let options = [settings.is_distinct, settings.ignores_symmetry].map(u64::from);
    let join = |_| cluster::join(run, 0, cluster::digest(&format!("count {best:?}"), &options));
    let peers = settings.hosts.as_ref().map_or(Ok(None), join)?;
    let ending = count_own(&mut share);
    *count = share.counter.value().max(std::mem::take(count));
    let Some(peers) = peers else { return ending };

    let (mut own, mut all) = (vec![share.division], None);
    share.counter.write_words(&mut own);
    let ending = ending.and_then(|_| peers.gather(own.clone(), None)).map(|it| all = Some(it));
    let (ending, last) = peers.leave(ending, own);
    // A process that stopped before it had divided the tree has counted nothing.
    let mut reports = all.unwrap_or(last);
    reports.retain(|report| ending.is_ok() || report[0] != 0);
    if !reports.iter().map(|report| report[0]).all_equal() {
        return Err(Error::Cluster("the processes' problems have different moves".into()).into());
    }
    let mut total = Counter::default();
    for report in &reports {
        total.add_words(&report[1..]);
    }
    *count = total.value();
    ending.map(|()| true)
}

/// Lists the solutions of a problem that may have cycles.
///
/// Backtracking gives the first solutions soonest, but among cycles it can spend exponential time
/// in a region that holds none. So at the first cycle the listing moves to a graph, if one fits.
pub(super) fn list_until_cycle<'p, P: SearchProblem>(
    problem: &'p P,
    most_states: usize,
    run: &Run,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> + use<'p, P> {
    let (mut walk, run) = (Some(Walk::new(problem, None, OnCycle::GiveUp, run)), run.clone());
    let (mut last, mut graph) = (None::<SolutionOf<P>>, None);
    let mut advance = move || {
        while let Some(found) = walk.as_mut().map(Walk::next) {
            if !matches!(found, Err(Halt::Found)) {
                return found.inspect(|solution| last.clone_from(solution));
            }
            let (space, explored) = Space::explore(problem, &run, &|it| it.states <= most_states);
            if unless_memory(explored)? {
                let listed = last.take().map_or(Vec::new(), |last| arcs(problem, &space, &last));
                (graph, walk) =
                    (Some((Listing::all(&space.graph.network, &run)?, space, listed)), None);
            }
        }
        let Some((listing, space, listed)) = &mut graph else { return Ok(None) };
        while let Some(path) = listing.next(&space.graph.network)? {
            // The walk went in the order of the arcs, with a path before its extensions.
            if path[..path.len() - 1] > listed[..] {
                return space.solution(problem, path).map(Some);
            }
        }
        Ok(None)
    };
    std::iter::from_fn(move || advance().transpose())
}

/// A solution's arcs, from the source to its goal.
fn arcs<P: SearchProblem>(problem: &P, space: &Space<P::State>, path: &SolutionOf<P>) -> Vec<u32> {
    let (network, mut state) = (&space.graph.network, path.start().clone());
    let mut arcs = vec![space.starts.iter().take_while(|&start| *start != state).count() as u32];
    for action in path.actions() {
        let here = network.head(arcs[arcs.len() - 1]);
        let (mut arc, mut is_found) = (network.arcs_from(here).start, false);
        moves::actions(problem, &state, |other| {
            is_found |= other == action;
            arc += u32::from(!is_found);
        });
        arcs.push(arc);
        moves::advance(problem, &mut state, &action);
    }
    arcs
}
