//! A problem's direct method, and the replay that its solution must pass.

use foldhash::HashSet;

use crate::problem::cost::ties_after;
use crate::problem::{Cost, Direct, Objective, Request, SearchProblem, SolutionOf, moves};
use crate::run::{Error, Halt, MayHalt, RecordOf, Run, Strategy, add, footprint};

const STEPS_A_PAYMENT: u64 = 1024;

/// Records the direct method's solution and bound, if the problem has one for the objective.
pub(crate) fn search<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> MayHalt {
    let objective = run.settings().objective;
    let should_stop = || run.check().is_err();
    let request = Request::new(objective, &should_stop).with_node_limit(run.settings().node_limit);
    let Some(Direct { solution, bound }) = problem.direct(&request) else {
        if run.settings().strategy != Strategy::Direct {
            return Ok(());
        } else if request.has_given_up() {
            return run.check();
        }
        let reason = "needs a direct method for this instance and objective";
        return run.check().and(Err(Error::unsupported(Strategy::Direct, reason).into()));
    };
    if solution.length() <= Direct::REPLAY_LIMIT {
        replay(problem, &solution, run, "the direct method's solution")?;
    }
    if bound.is_some_and(|bound| objective.prefers(solution.cost(), bound)) {
        return Err(Halt::invalid("the direct method's solution beats its own bound"));
    }
    record.offer(solution);
    if let Some(bound) = bound {
        record.prove_bound(bound);
    }
    if record.is_settled() { Ok(()) } else { run.check() }
}

/// Checks that a solution is all that it says, and names it as `what` if it is not.
///
/// It runs on past a time limit, since a method that was asked to stop still returns its best.
pub(crate) fn replay<P: SearchProblem>(
    problem: &P,
    solution: &SolutionOf<P>,
    run: &Run,
    what: &str,
) -> MayHalt {
    let fault = |how: String| Halt::invalid(format!("{what} {how}"));
    if !problem.starts().into_iter().any(|start| start == *solution.start()) {
        return Err(fault("does not begin at a start".into()));
    }
    let may_repeat = run.settings().objective == Objective::Longest && !problem.is_acyclic();
    let (mut seen, mut lease, mut state_lease) = (HashSet::default(), run.lease(), run.lease());
    if may_repeat {
        lease.grow((solution.length() as usize + 1) * 2 * (size_of::<P::State>() + 1))?;
        seen.reserve(solution.length() as usize);
    }
    let (mut state, mut cost, mut steps) = (solution.start().clone(), P::Cost::ZERO, 0);
    for action in solution.actions() {
        steps += 1;
        // A state may grow with each move.
        if steps % STEPS_A_PAYMENT == 0 {
            state_lease.resize(problem.heap_bytes(&state))?;
        }
        if may_repeat {
            lease.grow(footprint(problem.heap_bytes(&state)))?;
            seen.insert(state.clone());
        }
        let Some(step) = moves::play(problem, &mut state, &action) else {
            return Err(fault(format!("makes an illegal move at step {steps}")));
        };
        if may_repeat && seen.contains(&state) {
            return Err(fault(format!("returns to an earlier state at step {steps}")));
        }
        cost = add(cost, step)?;
    }
    if steps != solution.length() {
        Err(fault(format!("has {steps} moves, not the {} that it states", solution.length())))
    } else if !problem.is_goal(&state) {
        Err(fault("does not end at a goal".into()))
    } else if !ties_after(cost, solution.cost(), steps) {
        Err(fault(format!("costs {cost}, not the {} that it states", solution.cost())))
    } else {
        Ok(())
    }
}
