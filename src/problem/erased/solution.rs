//! Solutions into boxes and out again.

use std::hash::Hash;
use std::sync::Arc;

use super::value::{Codec, DynAction, DynState, Reflect};
use crate::problem::cost::convert;
use crate::problem::{Cost, Plan, Solution};

/// Boxes a solution's actions only as they are read, since there may be any number.
struct BoxingPlan<S, A, R> {
    solution: Solution<S, A, ()>,
    codec: Codec<S, A, R>,
}

impl<'a, S, A, R> Plan<DynState<'a>, DynAction<'a>> for BoxingPlan<S, A, R>
where
    S: Clone + Eq + Hash + Send + Sync + 'a,
    A: Clone + PartialEq + Send + Sync + 'a,
    R: Reflect<S> + Reflect<A>,
{
    fn length(&self) -> u64 {
        self.solution.length()
    }

    fn fill(&self, from: u64, out: &mut Vec<DynAction<'a>>) {
        for action in self.solution.actions_from(from).take(1024) {
            out.push(self.codec.box_action(action));
        }
    }

    fn state_after(&self, steps: u64) -> Option<DynState<'a>> {
        Some(self.codec.box_state(self.solution.planned_state(steps)?))
    }
}

impl<S, A, R> Codec<S, A, R>
where
    S: Clone + Eq + Hash + Send + Sync,
    A: Clone + PartialEq + Send + Sync,
    R: Reflect<S> + Reflect<A>,
{
    /// The same solution over boxes, in constant time and memory.
    pub(crate) fn box_solution<'a, C: Cost, D: Cost>(
        self,
        solution: Solution<S, A, C>,
    ) -> Solution<DynState<'a>, DynAction<'a>, D>
    where
        S: 'a,
        A: 'a,
    {
        type Shared<'a, 'p> = Arc<dyn Plan<DynState<'a>, DynAction<'a>> + 'p>;
        let (start, cost) = (self.box_state(solution.start().clone()), convert(solution.cost()));
        let plan: Shared<'a, 'a> =
            Arc::new(BoxingPlan { solution: solution.with_cost(()), codec: self });
        #[expect(unsafe_code, reason = "a solution has no lifetime of its own to give its plan")]
        // SAFETY: the type still names `'a`, invariantly, so it is neither used nor dropped later.
        let plan = unsafe { std::mem::transmute::<Shared<'a, 'a>, Shared<'a, 'static>>(plan) };
        Solution::shared(start, plan, cost)
    }

    /// The same solution in the problem's own types, at this cost.
    pub(crate) fn solution<C: Copy, D: Copy>(
        self,
        solution: &Solution<DynState<'_>, DynAction<'_>, D>,
        cost: C,
    ) -> Solution<S, A, C> {
        let mut actions = Vec::new();
        for action in solution.actions() {
            actions.push(self.action(&action).clone());
        }
        Solution::new(self.state(solution.start()).clone(), actions, cost)
    }
}
