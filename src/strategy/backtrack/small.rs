//! Counts a small subtree with nothing but a stack of states.

use crate::problem::SearchProblem;
use crate::run::{Halt, Meter};

/// The most states to expand, and the most to hold.
const MOST_STATES: usize = 4096;

/// A state that owns more heap memory is not searched in this way, since the stack has no lease.
pub(super) const MOST_HEAP_BYTES: usize = 256;

/// The number of solutions that go on from `root`, and the steps taken; `None` if there are too many
/// states. It needs no test for cycles, since with one in reach it would never finish.
#[inline(never)]
pub(super) fn count<P: SearchProblem>(
    problem: &P,
    root: &P::State,
    kept: &mut Vec<P::State>,
    meter: &mut Meter,
) -> Result<Option<(u64, u64)>, Halt> {
    // As a local, the stack's length can stay in a register.
    let mut stack = std::mem::take(kept);
    let (mut state, mut goals) = (root.clone(), 0);
    for steps in 0..MOST_STATES {
        if problem.optimistic_bound().is_none_or(|bound| bound(&state).is_some()) {
            meter.expand()?;
            goals += u64::from(problem.is_goal(&state));
            problem.successors(&state, |_, next| stack.push(next));
        }
        let Some(next) = stack.pop() else {
            meter.generate(steps);
            *kept = stack;
            return Ok(Some((goals, steps as u64)));
        };
        if stack.len() > MOST_STATES {
            break;
        }
        state = next;
    }
    meter.generate(MOST_STATES);
    Ok(None)
}
