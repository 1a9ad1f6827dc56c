//! Replaying actions that may be illegal.

use std::fmt;

use foldhash::HashMap;

use crate::problem::moves;
use crate::{Cost, Objective, SearchProblem};

/// Replays `actions` from `start` up to the first that breaks a rule. Under
/// [`Objective::Longest`], no state may come twice.
///
/// ```
/// use statewalk::check::{Misstep, verify};
/// use statewalk::{Objective, from_fn};
///
/// let problem = from_fn(1_u32, |&n| [("add one", n + 1), ("double", n * 2)], |&n| n == 6);
/// let right = verify(&problem, Objective::Shortest, 1, ["double", "add one", "double"]);
/// assert!(right.is_solution());
///
/// let wrong = verify(&problem, Objective::Shortest, 1, ["double", "triple"]);
/// assert_eq!((wrong.misstep(), wrong.length(), *wrong.state()), (Some(Misstep::Illegal), 1, 2));
/// ```
pub fn verify<P: SearchProblem>(
    problem: &P,
    objective: Objective,
    start: P::State,
    actions: impl IntoIterator<Item = P::Action>,
) -> Verification<P::State, P::Cost> {
    let mut walk = Walk::new(problem, objective, start);
    let _ = actions.into_iter().all(|action| walk.step(&action));
    walk.finish()
}

/// Why a path is not allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Misstep {
    /// It does not begin at one of the problem's starts.
    NotAStart,
    /// The action is not among the state's successors.
    Illegal,
    /// The action leads back to the state after this many steps, which a longest path may not.
    Repeats(u64),
    /// The action's cost is negative or not finite, or the sum overflows.
    BadCost,
}

impl fmt::Display for Misstep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const RULE: &str = "and a longest path repeats no state";
        match self {
            Self::NotAStart => f.write_str("the path does not begin at a start"),
            Self::Illegal => f.write_str("the move is not legal there"),
            Self::Repeats(0) => write!(f, "the move returns to the start, {RULE}"),
            Self::Repeats(step) => {
                write!(f, "the move returns to the state after step {step}, {RULE}")
            }
            Self::BadCost => f.write_str("the move's cost is invalid, or makes the sum overflow"),
        }
    }
}

/// How far a path got. See [`verify`].
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[must_use]
pub struct Verification<S, C> {
    length: u64,
    cost: C,
    state: S,
    reaches_goal: bool,
    misstep: Option<Misstep>,
}

impl<S, C: Copy> Verification<S, C> {
    /// Whether every action is allowed and the last ends at a goal.
    pub fn is_solution(&self) -> bool {
        self.misstep.is_none() && self.reaches_goal
    }

    /// What is wrong with the action that follows the first [`length`](Self::length), if anything.
    pub fn misstep(&self) -> Option<Misstep> {
        self.misstep
    }

    /// The number of actions that were allowed.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// What the allowed actions cost.
    pub fn cost(&self) -> C {
        self.cost
    }

    /// Where the allowed actions lead.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Whether that state is a goal.
    pub fn reaches_goal(&self) -> bool {
        self.reaches_goal
    }
}

/// A verification under way, for a caller that needs each state to know the next action.
pub(crate) struct Walk<'a, P: SearchProblem> {
    problem: &'a P,
    so_far: Verification<P::State, P::Cost>,
    /// The step that led to each state, where repeats are both possible and forbidden.
    seen: Option<HashMap<P::State, u64>>,
}

impl<'a, P: SearchProblem> Walk<'a, P> {
    pub(crate) fn new(problem: &'a P, objective: Objective, state: P::State) -> Self {
        let is_start = problem.starts().into_iter().any(|start| start == state);
        let misstep = (!is_start).then_some(Misstep::NotAStart);
        let seen = (objective == Objective::Longest && !problem.is_acyclic())
            .then(|| std::iter::once((state.clone(), 0)).collect());
        let so_far =
            Verification { length: 0, cost: P::Cost::ZERO, state, reaches_goal: false, misstep };
        Self { problem, so_far, seen }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn so_far(&self) -> &Verification<P::State, P::Cost> {
        &self.so_far
    }

    /// Takes the action if it is allowed, and says whether it was. A misstep ends the walk.
    pub(crate) fn step(&mut self, action: &P::Action) -> bool {
        if self.so_far.misstep.is_none() {
            self.so_far.misstep = self.try_step(action).err();
        }
        self.so_far.misstep.is_none()
    }

    fn try_step(&mut self, action: &P::Action) -> Result<(), Misstep> {
        let Verification { length, cost, state, .. } = &mut self.so_far;
        if !moves::is_legal(self.problem, state, action) {
            return Err(Misstep::Illegal);
        }
        let total = crate::run::add(*cost, moves::cost(self.problem, state, action));
        let total = total.map_err(|_| Misstep::BadCost)?;
        if let Some(seen) = &mut self.seen {
            let mut next = state.clone();
            moves::advance(self.problem, &mut next, action);
            if let Some(earlier) = seen.insert(next.clone(), *length + 1) {
                return Err(Misstep::Repeats(earlier));
            }
            *state = next;
        } else {
            moves::advance(self.problem, state, action);
        }
        (*length, *cost) = (*length + 1, total);
        Ok(())
    }

    pub(crate) fn finish(self) -> Verification<P::State, P::Cost> {
        Verification { reaches_goal: self.problem.is_goal(&self.so_far.state), ..self.so_far }
    }
}
