//! Counts a small subtree with nothing but a stack.
//!
//! It needs no test for cycles, since with one in reach it would never finish.

use crate::problem::{InPlace, SearchProblem};
use crate::run::{Halt, Meter};

/// The most states to enter, and the most to hold.
const MOST_STATES: usize = 4096;

/// A state that owns more heap memory is not copied here, since the stack has no lease.
const MOST_HEAP_BYTES: usize = 256;

/// The number of solutions and the steps taken, or `None` if there were too many states.
type Counted = Result<Option<(u64, u64)>, Halt>;

/// Stacks that are empty between counts. A count moves them to locals, whose lengths can stay in
/// registers.
pub(super) struct SmallCounter<P: SearchProblem> {
    states: Vec<P::State>,
    /// Each move to be tried, after the depth at which it is made.
    pending: Vec<(usize, P::Action)>,
    made: Vec<P::Action>,
}

impl<P: SearchProblem> SmallCounter<P> {
    pub(super) fn new() -> Self {
        Self { states: Vec::new(), pending: Vec::new(), made: Vec::new() }
    }

    /// Counts the solutions that go on from `root`, and leaves that as it was.
    #[inline(never)]
    pub(super) fn count(&mut self, problem: &P, root: &mut P::State, meter: &mut Meter) -> Counted {
        match problem.in_place() {
            Some(moves) => self.count_in_place(problem, &moves, root, meter),
            None if problem.heap_bytes(root) > MOST_HEAP_BYTES => Ok(None),
            None => self.count_copies(problem, root.clone(), meter),
        }
    }

    #[inline]
    fn count_copies(&mut self, problem: &P, mut state: P::State, meter: &mut Meter) -> Counted {
        let (mut stack, mut goals) = (std::mem::take(&mut self.states), 0);
        for steps in 0..MOST_STATES {
            if may_reach_goal(problem, &state) {
                meter.expand()?;
                goals += u64::from(problem.is_goal(&state));
                problem.successors(&state, |_, next| stack.push(next));
            }
            let Some(next) = stack.pop() else {
                meter.generate(steps);
                self.states = stack;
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

    #[inline]
    fn count_in_place(
        &mut self,
        problem: &P,
        moves: &impl InPlace<P::State, P::Action>,
        state: &mut P::State,
        meter: &mut Meter,
    ) -> Counted {
        let (mut pending, mut made) =
            (std::mem::take(&mut self.pending), std::mem::take(&mut self.made));
        let (mut goals, mut steps) = (0, 0);
        let counted = loop {
            if may_reach_goal(problem, state) {
                if let Err(halt) = meter.expand() {
                    break Err(halt);
                }
                goals += u64::from(problem.is_goal(state));
                moves.actions(state, |action| pending.push((made.len(), action)));
            }
            let Some((depth, action)) = pending.pop() else {
                break Ok(Some((goals, steps as u64)));
            };
            if steps + pending.len() > MOST_STATES {
                break Ok(None);
            }
            while made.len() > depth
                && let Some(last) = made.pop()
            {
                moves.undo(state, &last);
            }
            moves.apply(state, &action);
            made.push(action);
            steps += 1;
        };
        while let Some(last) = made.pop() {
            moves.undo(state, &last);
        }
        pending.clear();
        meter.generate(steps);
        (self.pending, self.made) = (pending, made);
        counted
    }
}

#[inline]
pub(super) fn may_reach_goal<P: SearchProblem>(problem: &P, state: &P::State) -> bool {
    problem.optimistic_bound().is_none_or(|bound| bound(state).is_some())
}
