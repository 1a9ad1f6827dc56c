//! A problem with another start, goal or heuristic.

use std::fmt;

use super::{
    Direct, Dominance, Encoding, Engines, InPlace, Keep, MergeKey, Objective, Predecessors,
    Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
};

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
    goals: Option<foldhash::HashSet<P::State>>,
    /// The same goals, in the order given.
    listed: Vec<P::State>,
    is_goal: Option<Goal>,
    heuristic: Option<Estimate>,
}

impl<P: SearchProblem> Adapted<P> {
    /// The problem, or a reference to it, with nothing changed yet.
    pub fn new(problem: P) -> Self {
        Self {
            problem,
            starts: None,
            goals: None,
            listed: Vec::new(),
            is_goal: None,
            heuristic: None,
        }
    }
}

impl<P: SearchProblem, Goal, Estimate> Adapted<P, Goal, Estimate> {
    /// Lets paths start only at these states.
    pub fn starting_at(self, starts: impl IntoIterator<Item = P::State>) -> Self {
        Self { starts: Some(starts.into_iter().collect()), ..self }
    }

    /// Lets paths end only at these states, which bidirectional search can then start from.
    pub fn ending_at(self, goals: impl IntoIterator<Item = P::State>) -> Self {
        let listed: Vec<_> = goals.into_iter().collect();
        Self { goals: Some(listed.iter().cloned().collect()), listed, is_goal: None, ..self }
    }

    /// Lets paths end only at the states that pass a test.
    pub fn ending_where<G: Fn(&P::State) -> bool>(self, is_goal: G) -> Adapted<P, G, Estimate> {
        let Self { problem, starts, heuristic, .. } = self;
        Adapted {
            problem,
            starts,
            goals: None,
            listed: Vec::new(),
            is_goal: Some(is_goal),
            heuristic,
        }
    }

    /// Gives an estimate that is never more than the least cost to one of the final goals.
    pub fn with_heuristic<H: Fn(&P::State) -> P::Cost>(self, heuristic: H) -> Adapted<P, Goal, H> {
        let Self { problem, starts, goals, listed, is_goal, .. } = self;
        Adapted { problem, starts, goals, listed, is_goal, heuristic: Some(heuristic) }
    }

    #[inline]
    fn has_own_starts(&self) -> bool {
        self.starts.is_none()
    }

    #[inline]
    fn has_own_goals(&self) -> bool {
        self.goals.is_none() && self.is_goal.is_none()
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

    fn starts(&self) -> impl IntoIterator<Item = P::State> {
        let own = self.has_own_starts().then(|| self.problem.starts());
        own.into_iter().flatten().chain(self.starts.iter().flatten().cloned())
    }

    #[inline]
    fn successors(&self, state: &P::State, emit: impl FnMut(P::Action, P::State)) {
        self.problem.successors(state, emit);
    }

    #[inline]
    fn is_goal(&self, state: &P::State) -> bool {
        match (&self.is_goal, &self.goals, &self.listed[..]) {
            (Some(is_goal), ..) => is_goal(state),
            (_, _, [only]) => only == state,
            (_, Some(goals), _) => goals.contains(state),
            _ => self.problem.is_goal(state),
        }
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync> {
        self.problem.step_cost()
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
        self.problem
            .stronger_heuristic()
            .filter(|_| self.has_own_goals() && self.heuristic.is_none())
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&P::State) -> Option<P::Cost> + Sync> {
        self.problem.optimistic_bound().filter(|_| self.has_own_goals())
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<P::State>> {
        self.problem.ranking()
    }

    #[inline]
    fn encoding(&self) -> Option<impl Encoding<P::State>> {
        self.problem.encoding()
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = P::State>> {
        let own = self.problem.goals().filter(|_| self.has_own_goals());
        let are_known = own.is_some() || self.goals.is_some();
        are_known.then(|| own.into_iter().flatten().chain(self.listed.iter().cloned()))
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        self.problem.is_reversible()
    }

    #[inline]
    fn predecessors(&self) -> Option<impl Predecessors<P::State, P::Action>> {
        self.problem.predecessors()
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
        Some(Moves {
            own: self.problem.in_place()?,
            is_unchanged: self.has_own_starts() && self.has_own_goals(),
        })
    }

    #[inline]
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<P::State>> {
        let holds = (keep == Keep::Goals || self.has_own_starts())
            && (keep == Keep::Starts || self.has_own_goals());
        self.problem.symmetry(keep).filter(|_| holds)
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<P::State, P::Action>> {
        self.problem.solution_symmetry().filter(|_| self.has_own_starts() && self.has_own_goals())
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
        (self.has_own_starts() && self.has_own_goals()).then(|| self.problem.direct(request))?
    }

    fn is_unsolvable(&self) -> bool {
        self.has_own_starts() && self.has_own_goals() && self.problem.is_unsolvable()
    }

    #[inline]
    fn heap_bytes(&self, state: &P::State) -> usize {
        self.problem.heap_bytes(state)
    }
}

/// A problem's moves in place, with or without its formulation.
struct Moves<I> {
    own: I,
    is_unchanged: bool,
}

#[deny(clippy::missing_trait_methods)]
impl<S, A, I: InPlace<S, A>> InPlace<S, A> for Moves<I> {
    #[inline]
    fn actions(&self, state: &S, emit: impl FnMut(A)) {
        self.own.actions(state, emit);
    }

    #[inline]
    fn apply(&self, state: &mut S, action: &A) {
        self.own.apply(state, action);
    }

    #[inline]
    fn undo(&self, state: &mut S, action: &A) {
        self.own.undo(state, action);
    }

    fn replay(&self, state: &mut S, action: &A) -> bool
    where
        A: PartialEq,
    {
        self.own.replay(state, action)
    }

    fn restart(&self, start: &mut S, attempt: u64) -> bool {
        self.own.restart(start, attempt)
    }

    fn begin_counting(&self, state: &mut S) {
        self.own.begin_counting(state);
    }

    #[inline]
    fn formulation(&self) -> Option<super::Formulation> {
        self.is_unchanged.then(|| self.own.formulation())?
    }

    fn actions_of(&self, values: &[i64], emit: impl FnMut(A)) {
        self.own.actions_of(values, emit);
    }
}
