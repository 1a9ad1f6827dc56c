//! Some path and bound, for a space that may be too large to hold.
//!
//! Backtracking may never meet a goal in such a space. But any solution that repeats no
//! state is a candidate for the longest, so the methods for a shortest one can supply the first.
//! They run on the type-erased problem, so they are compiled once.
//!
//! Running out of memory here is no reason to stop, since backtracking needs next to none.

use crate::graph::interner::{StateSet, reserve};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{
    Cost, Direct, Objective, Ranking, Request, SearchProblem, Solution, SolutionOf, moves,
};
use crate::run::{Halt, HeapLease, Record, RecordOf, Run, add, unless_memory};
use crate::strategy::best_first::{self, Order};
use crate::strategy::boxed::engine;
use crate::strategy::{bidirectional, dfs};

/// Records what the problem can tell without search: a bound from its ranking and, if there is no
/// path yet, its direct method's shortest solution.
pub(super) fn ask<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    // A path repeats no state, so it has fewer moves than there are ranks.
    if let Some(ranking) = problem.ranking().filter(|_| problem.step_cost().is_none())
        && let Some(bound) = P::Cost::of_moves(ranking.size().saturating_sub(1))
    {
        record.prove_bound(bound);
    }
    if record.incumbent().is_none() {
        engine!(replay_direct).search(problem, run, record)?;
    }
    // What is too long to replay will do if it can have no loop, as one of the fewest moves cannot.
    if record.incumbent().is_none()
        && (problem.is_acyclic() || problem.step_cost().is_none())
        && let Some(Direct { solution, bound }) = shortest_direct(problem, run)
        && solution.length() > Direct::REPLAY_LIMIT
        && (problem.is_acyclic() || bound == Some(solution.cost()))
    {
        record.offer(solution);
    }
    Ok(())
}

fn shortest_direct<P: SearchProblem>(
    problem: &P,
    run: &Run,
) -> Option<Direct<P::State, P::Action, P::Cost>> {
    problem.direct(&Request::new(Objective::Shortest, &|| run.check().is_err()))
}

fn replay_direct<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    match shortest_direct(problem, run) {
        Some(Direct { solution, .. }) if solution.length() <= Direct::REPLAY_LIMIT => {
            unless_memory(without_loops(problem, &solution, run).map(|path| record.offer(path)))
        }
        _ => Ok(()),
    }
}

/// Offers the path of the quickest search that the problem allows, and then that of a depth-first
/// search, which is slower to meet a goal but finds a longer path. Either may prove that there
/// is no path.
pub(super) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    engine!(run_searches).search(problem, run, record)
}

fn run_searches<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let offer_from = |search: &dyn Fn(&RecordOf<P>) -> Result<(), Halt>| {
        let found = Record::detached(Objective::Shortest);
        let ending = search(&found);
        let facts = found.into_facts();
        match facts.solution {
            Some(solution) => record.offer(solution),
            None if facts.proved => record.prove_complete(),
            None => {}
        }
        unless_memory(ending)
    };
    if record.incumbent().is_none() {
        if problem.heuristic().is_some() {
            offer_from(&|found| best_first::search(problem, Order::Estimate, run, found))?;
        } else if problem.is_reversible() && problem.goals().is_some() {
            offer_from(&|found| bidirectional::search(problem, run, found))?;
        }
    }
    if record.is_proved() { Ok(()) } else { offer_from(&|found| dfs::search(problem, run, found)) }
}

/// Replays a direct method's solution, and cuts out each stretch that returns to a state.
fn without_loops<P: SearchProblem>(
    problem: &P,
    solution: &SolutionOf<P>,
    run: &Run,
) -> Result<SolutionOf<P>, Halt> {
    let broken = || Halt::invalid("the direct method's solution does not replay to a goal");
    let mut state =
        problem.starts().into_iter().find(|start| start == solution.start()).ok_or_else(broken)?;
    let (mut meter, mut lease, mut heap) = (run.meter(), run.lease(), HeapLease::new(run));
    // The states before the present one, and the move from each with its cost.
    let (mut passed, mut steps) = (StateSet::default(), Vec::new());
    for action in solution.actions() {
        let heap_bytes = problem.heap_bytes(&state);
        meter.ticks(1 + heap_bytes / 64)?;
        heap.add(heap_bytes);
        heap.commit()?;
        reserve(&mut passed, &mut lease)?;
        lease.reserve(&mut steps, 1)?;
        passed.insert(state.clone());
        let cost = moves::play(problem, &mut state, &action).ok_or_else(broken)?;
        steps.push((action, cost));
        if let Some(earlier) = passed.get_index_of(&state) {
            steps.truncate(earlier);
            for _ in earlier..passed.len() {
                heap.remove(passed.pop().map_or(0, |cut| problem.heap_bytes(&cut)));
            }
        }
    }
    if !problem.is_goal(&state) {
        return Err(broken());
    }
    let cost = steps.iter().try_fold(P::Cost::ZERO, |total, &(_, cost)| add(total, cost))?;
    let actions = steps.into_iter().map(|(action, _)| action).collect();
    Ok(Solution::new(solution.start().clone(), actions, cost))
}
