//! Problems that pass on the methods of another: pointers to it, and [`Adapted`].

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::{
    Direct, Dominance, Encoding, Engines, Formulation, InPlace, Keep, MergeKey, Objective,
    Predecessors, Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
};

/// Writes methods that each call the method of the same name on the value that the closure gives.
macro_rules! forward {
    (|$this:ident| $inner:expr; $(
        fn $method:ident(&self $(, $argument:ident: $type:ty)*) $(-> $output:ty)?
        $(where $bounded:ident: $bound:ident)?;
    )*) => {$(
        #[inline]
        fn $method(&self $(, $argument: $type)*) $(-> $output)? $(where $bounded: $bound)? {
            let $this = self;
            $inner.$method($($argument),*)
        }
    )*};
}
pub(super) use forward;

/// Makes a wrapper of a problem `P` that same problem, with all its abilities.
macro_rules! same_problem {
    ($wrapper:ty, |$this:ident| $inner:expr, $engines:expr $(, $bound:ident)?) => {
        #[deny(clippy::missing_trait_methods)]
        impl<P: SearchProblem $(+ $bound)?> SearchProblem for $wrapper {
            type State = P::State;
            type Action = P::Action;
            type Cost = P::Cost;
            const ENGINES: Engines = $engines;

            forward! { |$this| $inner;
                fn starts(&self) -> impl IntoIterator<Item = P::State>;
                fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State));
                fn is_goal(&self, state: &P::State) -> bool;
                fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync>;
                fn heuristic(&self) -> Option<impl Fn(&P::State) -> P::Cost + Sync>;
                fn optimistic_bound(&self) -> Option<impl Fn(&P::State) -> Option<P::Cost> + Sync>;
                fn ranking(&self) -> Option<impl Ranking<P::State>>;
                fn encoding(&self) -> Option<impl Encoding<P::State>>;
                fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>>;
                fn goals(&self) -> Option<impl IntoIterator<Item = P::State>>;
                fn is_reversible(&self) -> bool;
                fn predecessors(&self) -> Option<impl Predecessors<P::State, P::Action>>;
                fn is_acyclic(&self) -> bool;
                fn in_place(&self) -> Option<impl InPlace<P::State, P::Action>>;
                fn is_tree(&self) -> bool;
                fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<P::State>>;
                fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<P::State, P::Action>>;
                fn merge_key(&self) -> Option<impl MergeKey<P::State>>;
                fn dominance(&self, objective: Objective) -> Option<impl Dominance<P::State>>;
                fn direct(&self, request: &Request<'_>) -> Option<Direct<P::State, P::Action, P::Cost>>;
                fn is_unsolvable(&self) -> bool;
                fn heap_bytes(&self, state: &P::State) -> usize;
            }
        }
    };
}

same_problem!(&P, |this| **this, P::ENGINES);
same_problem!(Box<P>, |this| **this, P::ENGINES);
same_problem!(Arc<P>, |this| **this, P::ENGINES, Send);
#[cfg(feature = "cli")]
same_problem!(Cold<P>, |this| this.0, Engines::NONE);

/// A problem for which no engine is compiled.
#[cfg(feature = "cli")]
pub(crate) struct Cold<P>(pub(crate) P);

/// Changes a problem's starts, goals or heuristic, and keeps each ability that still holds.
///
/// | New | Drops |
/// |---|---|
/// | starts | `direct`, `is_unsolvable`, `is_acyclic`, `is_tree`, the formulation, symmetries that keep the starts |
/// | goals | `direct`, `is_unsolvable`, both heuristics, `optimistic_bound`, `dominance`, `merge_key`, the formulation, symmetries that keep the goals |
/// | heuristic | `stronger_heuristic` |
///
/// New starts and goals must be among the states that the problem's ranking numbers.
///
/// ```
/// use statewalk::{Adapted, Search, from_fn};
///
/// let line = from_fn(0_i64, |&n| [('<', n - 1), ('>', n + 1)], |&n| n == 5);
/// let back = Adapted::new(&line).starting_at([9]).ending_at([2]).with_heuristic(|n| n.abs_diff(2));
/// assert_eq!(Search::new().solve(&back)?.cost(), Some(7));
/// # Ok::<(), statewalk::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Adapted<
    P: SearchProblem,
    Goal = fn(&<P as SearchProblem>::State) -> bool,
    Estimate = fn(&<P as SearchProblem>::State) -> <P as SearchProblem>::Cost,
> {
    problem: P,
    starts: Option<Vec<P::State>>,
    goals: Option<IndexSet<P::State, foldhash::fast::RandomState>>,
    is_goal: Option<Goal>,
    heuristic: Option<Estimate>,
}

impl<P: SearchProblem> Adapted<P> {
    /// The problem, or a reference to it, with nothing changed yet.
    pub fn new(problem: P) -> Self {
        Self { problem, starts: None, goals: None, is_goal: None, heuristic: None }
    }
}

impl<P: SearchProblem, Goal, Estimate> Adapted<P, Goal, Estimate> {
    /// Lets paths start only at these states.
    pub fn starting_at(self, starts: impl IntoIterator<Item = P::State>) -> Self {
        Self { starts: Some(starts.into_iter().collect()), ..self }
    }

    /// Lets paths end only at these states, which bidirectional search can then start from.
    pub fn ending_at(self, goals: impl IntoIterator<Item = P::State>) -> Self {
        Self { goals: Some(goals.into_iter().collect()), is_goal: None, ..self }
    }

    /// Lets paths end only at the states that pass a test.
    pub fn ending_where<G: Fn(&P::State) -> bool>(self, is_goal: G) -> Adapted<P, G, Estimate> {
        let Self { problem, starts, heuristic, .. } = self;
        Adapted { problem, starts, goals: None, is_goal: Some(is_goal), heuristic }
    }

    /// Gives an estimate that is never more than the least cost to one of the final goals.
    pub fn with_heuristic<H: Fn(&P::State) -> P::Cost>(self, heuristic: H) -> Adapted<P, Goal, H> {
        let Self { problem, starts, goals, is_goal, .. } = self;
        Adapted { problem, starts, goals, is_goal, heuristic: Some(heuristic) }
    }

    #[inline]
    fn has_own_starts(&self) -> bool {
        self.starts.is_none()
    }

    #[inline]
    fn has_own_goals(&self) -> bool {
        self.goals.is_none() && self.is_goal.is_none()
    }

    #[inline]
    fn has_own_ends(&self) -> bool {
        self.has_own_starts() && self.has_own_goals()
    }
}

impl<P: SearchProblem + fmt::Debug, Goal, Estimate> fmt::Debug for Adapted<P, Goal, Estimate> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adapted").field("problem", &self.problem).finish_non_exhaustive()
    }
}

#[deny(clippy::missing_trait_methods)]
impl<P, Goal, Estimate> SearchProblem for Adapted<P, Goal, Estimate>
where
    P: SearchProblem,
    Goal: Fn(&P::State) -> bool + Sync,
    Estimate: Fn(&P::State) -> P::Cost + Sync,
{
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;
    const ENGINES: Engines = P::ENGINES;

    forward! { |this| this.problem;
        fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State));
        fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync>;
        fn ranking(&self) -> Option<impl Ranking<P::State>>;
        fn encoding(&self) -> Option<impl Encoding<P::State>>;
        fn is_reversible(&self) -> bool;
        fn predecessors(&self) -> Option<impl Predecessors<P::State, P::Action>>;
        fn heap_bytes(&self, state: &P::State) -> usize;
    }

    fn starts(&self) -> impl IntoIterator<Item = P::State> {
        let own = self.has_own_starts().then(|| self.problem.starts());
        own.into_iter().flatten().chain(self.starts.iter().flatten().cloned())
    }

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        match (&self.is_goal, &self.goals) {
            (Some(is_goal), _) => is_goal(state),
            (_, Some(goals)) => goals.contains(state),
            _ => self.problem.is_goal(state),
        }
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&P::State) -> P::Cost + Sync> {
        let own = self.problem.heuristic().filter(|_| self.has_own_goals());
        (own.is_some() || self.heuristic.is_some()).then_some(move |state: &P::State| {
            match (&self.heuristic, &own) {
                (Some(heuristic), _) => heuristic(state),
                (None, Some(own)) => own(state),
                (None, None) => super::Cost::ZERO,
            }
        })
    }

    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        let holds = self.has_own_goals() && self.heuristic.is_none();
        self.problem.stronger_heuristic().filter(|_| holds)
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&P::State) -> Option<P::Cost> + Sync> {
        self.problem.optimistic_bound().filter(|_| self.has_own_goals())
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = P::State>> {
        let own = self.problem.goals().filter(|_| self.has_own_goals());
        let are_known = own.is_some() || self.goals.is_some();
        are_known.then(|| own.into_iter().flatten().chain(self.goals.iter().flatten().cloned()))
    }

    /// A problem's claims cover only what its own starts reach.
    #[inline]
    fn is_acyclic(&self) -> bool {
        self.has_own_starts() && self.problem.is_acyclic()
    }

    #[inline]
    fn is_tree(&self) -> bool {
        self.has_own_starts() && self.problem.is_tree()
    }

    #[inline]
    fn in_place(&self) -> Option<impl InPlace<P::State, P::Action>> {
        Some(Moves { own: self.problem.in_place()?, has_own_ends: self.has_own_ends() })
    }

    #[inline]
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<P::State>> {
        let holds = (keep == Keep::Goals || self.has_own_starts())
            && (keep == Keep::Starts || self.has_own_goals());
        self.problem.symmetry(keep).filter(|_| holds)
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<P::State, P::Action>> {
        self.problem.solution_symmetry().filter(|_| self.has_own_ends())
    }

    #[inline]
    fn merge_key(&self) -> Option<impl MergeKey<P::State>> {
        self.problem.merge_key().filter(|_| self.has_own_goals())
    }

    #[inline]
    fn dominance(&self, objective: Objective) -> Option<impl Dominance<P::State>> {
        self.problem.dominance(objective).filter(|_| self.has_own_goals())
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<P::State, P::Action, P::Cost>> {
        self.has_own_ends().then(|| self.problem.direct(request))?
    }

    fn is_unsolvable(&self) -> bool {
        self.has_own_ends() && self.problem.is_unsolvable()
    }
}

/// A problem's moves in place, with or without its formulation.
struct Moves<I> {
    own: I,
    has_own_ends: bool,
}

#[deny(clippy::missing_trait_methods)]
impl<S, A, I: InPlace<S, A>> InPlace<S, A> for Moves<I> {
    forward! { |this| this.own;
        fn actions(&self, state: &S, emit: impl FnMut(A));
        fn apply(&self, state: &mut S, action: &A);
        fn undo(&self, state: &mut S, action: &A);
        fn replay(&self, state: &mut S, action: &A) -> bool where A: PartialEq;
        fn restart(&self, start: &mut S, attempt: u64) -> bool;
        fn begin_counting(&self, state: &mut S);
        fn actions_of(&self, values: &[i64], emit: impl FnMut(A));
    }

    #[inline]
    fn formulation(&self) -> Option<Formulation> {
        self.has_own_ends.then(|| self.own.formulation())?
    }
}
