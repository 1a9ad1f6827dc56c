//! As `statewalk::from_fn`, but on the library's boxed engines. Each problem type that is solved on
//! its own would add seconds to the build of the tests.
#![allow(dead_code, reason = "each test program uses a part")]

use std::hash::Hash;

use statewalk::{Cost, Engines, SearchProblem};

type Moves<'a, S, A> = Box<dyn Fn(&S, &mut dyn FnMut(A, S)) + Sync + 'a>;
type OfState<'a, S, T> = Box<dyn Fn(&S) -> T + Sync + 'a>;
type OfMove<'a, S, A, C> = Box<dyn Fn(&S, &A) -> C + Sync + 'a>;

pub(crate) struct Closures<'a, S, A, C> {
    start: S,
    moves: Moves<'a, S, A>,
    is_goal: OfState<'a, S, bool>,
    step_cost: Option<OfMove<'a, S, A, C>>,
    heuristic: Option<OfState<'a, S, C>>,
}

pub(crate) fn from_fn<'a, S, A, I: IntoIterator<Item = (A, S)>>(
    start: S,
    successors: impl Fn(&S) -> I + Sync + 'a,
    is_goal: impl Fn(&S) -> bool + Sync + 'a,
) -> Closures<'a, S, A, u64> {
    let moves: Moves<'a, S, A> = Box::new(move |state, emit| {
        successors(state).into_iter().for_each(|(action, next)| emit(action, next));
    });
    Closures { start, moves, is_goal: Box::new(is_goal), step_cost: None, heuristic: None }
}

impl<'a, S, A, C> Closures<'a, S, A, C> {
    pub(crate) fn with_step_cost<D>(
        self,
        step_cost: impl Fn(&S, &A) -> D + Sync + 'a,
    ) -> Closures<'a, S, A, D> {
        let Self { start, moves, is_goal, .. } = self;
        Closures { start, moves, is_goal, step_cost: Some(Box::new(step_cost)), heuristic: None }
    }

    pub(crate) fn with_heuristic(self, heuristic: impl Fn(&S) -> C + Sync + 'a) -> Self {
        Self { heuristic: Some(Box::new(heuristic)), ..self }
    }
}

impl<S, A, C> SearchProblem for Closures<'_, S, A, C>
where
    S: Clone + Eq + Hash + Send + Sync,
    A: Clone + PartialEq + Send + Sync,
    C: Cost,
{
    type State = S;
    type Action = A;
    type Cost = C;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = S> {
        [self.start.clone()]
    }
    fn successors(&self, state: &S, mut emit: impl FnMut(A, S)) {
        (self.moves)(state, &mut emit);
    }
    fn is_goal(&self, state: &S) -> bool {
        (self.is_goal)(state)
    }
    fn step_cost(&self) -> Option<impl Fn(&S, &A) -> C + Sync> {
        self.step_cost.as_ref()
    }
    fn heuristic(&self) -> Option<impl Fn(&S) -> C + Sync> {
        self.heuristic.as_ref()
    }
}
