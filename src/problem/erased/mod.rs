//! A problem whose type is erased.

mod methods;
mod solution;
mod value;

use std::any::Any;
use std::fmt::{self, Debug};

use methods::{Erased, Methods, Property};
pub(crate) use value::{Codec, hash};
pub use value::{DynAction, DynState};
use value::{Inspectable, Opaque};

use super::{
    Cost, Direct, Dominance, Encoding, Formulation, InPlace, Keep, MergeKey, Objective,
    Predecessors, Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
};

/// Any problem with costs of type `C`, as one type. [`SearchProblem`] itself cannot be `dyn`.
///
/// It keeps every ability and gives the same results. The engines are compiled once for all such
/// problems, and in return each state and action is boxed, which makes a search several times
/// slower. Use it for a list of different problems, or for those that are seldom searched far.
///
/// ```
/// use statewalk::{DynProblem, Search, from_fn};
///
/// let numbers = from_fn(1_u32, |&n| [('+', n + 1), ('*', n * 2)], |&n| n == 10);
/// let words = from_fn(String::new(), |word| [((), format!("{word}a"))], |word| word == "aa");
/// let problems = [DynProblem::new(numbers), DynProblem::new(words)];
///
/// let outcomes = problems.iter().map(|problem| Search::new().solve(problem));
/// let outcomes = outcomes.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!((outcomes[0].cost(), outcomes[1].cost()), (Some(4), Some(2)));
/// assert_eq!(outcomes[0].solution().unwrap().start().downcast_ref(), Some(&1_u32));
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// # Panics
///
/// Its methods panic if they are given a state or action of another `DynProblem`.
pub struct DynProblem<'a, C = u64>(Box<dyn Methods<'a, C> + 'a>);

impl<'a, C: Cost> DynProblem<'a, C> {
    /// Erases a problem, or a reference to one.
    pub fn new<P>(problem: P) -> Self
    where
        P: SearchProblem<State: Any + Debug, Action: Any + Debug, Cost = C> + 'a,
    {
        Self(Box::new(Erased { problem, codec: Codec::<_, _, Inspectable>::new() }))
    }

    /// Erases any problem, and gives the means to unbox its states. `C` is its own cost, or else
    /// `i128` for an integer and `f64` for a decimal. The library compiles the engines for those two.
    pub(crate) fn opaque<P: SearchProblem + 'a>(
        problem: P,
    ) -> (Self, Codec<P::State, P::Action, Opaque>) {
        let codec = Codec::new();
        (Self::with_codec(problem, codec), codec)
    }

    /// As [`opaque`](Self::opaque), with boxes that this codec opens.
    pub(crate) fn with_codec<P: SearchProblem + 'a>(
        problem: P,
        codec: Codec<P::State, P::Action>,
    ) -> Self {
        Self(Box::new(Erased { problem, codec }))
    }

    fn ability<T>(&self, property: Property, with: T) -> Option<Ability<'_, 'a, C, T>> {
        self.0.has(property).then_some(Ability(&*self.0, with))
    }
}

impl<C> Debug for DynProblem<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynProblem").finish_non_exhaustive()
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C: Cost> SearchProblem for DynProblem<'a, C> {
    type State = DynState<'a>;
    type Action = DynAction<'a>;
    type Cost = C;

    fn starts(&self) -> impl IntoIterator<Item = DynState<'a>> {
        self.0.starts()
    }

    fn successors(&self, state: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>, DynState<'a>)) {
        self.0.successors(state, &mut emit);
    }

    fn is_goal(&self, state: &DynState<'a>) -> bool {
        self.0.is_goal(state)
    }

    fn step_cost(&self) -> Option<impl Fn(&DynState<'a>, &DynAction<'a>) -> C + Sync> {
        let cost = |state: &DynState<'a>, action: &DynAction<'a>| self.0.step_cost(state, action);
        self.0.has(Property::StepCost).then_some(cost)
    }

    fn heuristic(&self) -> Option<impl Fn(&DynState<'a>) -> C + Sync> {
        self.0.has(Property::Heuristic).then_some(|state: &DynState<'a>| self.0.heuristic(state))
    }

    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        self.0.stronger_heuristic()
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&DynState<'a>) -> Option<C> + Sync> {
        let bound = |state: &DynState<'a>| self.0.optimistic_bound(state);
        self.0.has(Property::OptimisticBound).then_some(bound)
    }

    fn ranking(&self) -> Option<impl Ranking<DynState<'a>>> {
        Some(Ability(&*self.0, self.0.ranks()?))
    }

    fn encoding(&self) -> Option<impl Encoding<DynState<'a>>> {
        Some(Ability(&*self.0, self.0.encoding_bits()?))
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = DynState<'a>>> {
        self.0.has(Property::Goals).then(|| self.0.goals())
    }

    fn is_reversible(&self) -> bool {
        self.0.has(Property::Reversible)
    }

    fn predecessors(&self) -> Option<impl Predecessors<DynState<'a>, DynAction<'a>>> {
        self.ability(Property::Predecessors, ())
    }

    fn is_acyclic(&self) -> bool {
        self.0.has(Property::Acyclic)
    }

    fn is_tree(&self) -> bool {
        self.0.has(Property::Tree)
    }

    fn in_place(&self) -> Option<impl InPlace<DynState<'a>, DynAction<'a>>> {
        self.ability(Property::InPlace, ())
    }

    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<DynState<'a>>> {
        self.ability(Property::Symmetry(keep), keep)
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<DynState<'a>, DynAction<'a>>> {
        self.ability(Property::SolutionSymmetry, ())
    }

    fn merge_key(&self) -> Option<impl MergeKey<DynState<'a>>> {
        Some(Ability(&*self.0, self.0.key_words()?))
    }

    fn dominance(&self, objective: Objective) -> Option<impl Dominance<DynState<'a>>> {
        self.ability(Property::Dominance(objective), objective)
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<DynState<'a>, DynAction<'a>, C>> {
        self.0.direct(request)
    }

    fn is_unsolvable(&self) -> bool {
        self.0.has(Property::Unsolvable)
    }

    fn heap_bytes(&self, state: &DynState<'a>) -> usize {
        self.0.heap_bytes(state)
    }
}

/// An ability that the problem has, with what was asked of it.
struct Ability<'p, 'a, C, T>(&'p (dyn Methods<'a, C> + 'a), T);

const STEADY: &str = "a problem keeps its abilities";

impl<'a, C> Ranking<DynState<'a>> for Ability<'_, 'a, C, u64> {
    fn size(&self) -> u64 {
        self.1
    }

    fn rank(&self, state: &DynState<'a>) -> u64 {
        self.0.rank(state).expect(STEADY)
    }

    fn unrank(&self, rank: u64) -> DynState<'a> {
        self.0.unrank(rank).expect(STEADY)
    }
}

impl<'a, C> Encoding<DynState<'a>> for Ability<'_, 'a, C, u32> {
    fn bits(&self) -> u32 {
        self.1
    }

    fn encode(&self, state: &DynState<'a>, key: &mut [u64]) {
        self.0.encode(state, key);
    }

    fn decode(&self, key: &[u64]) -> DynState<'a> {
        self.0.decode(key).expect(STEADY)
    }
}

impl<'a, C> Predecessors<DynState<'a>, DynAction<'a>> for Ability<'_, 'a, C, ()> {
    fn for_each(&self, state: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>, DynState<'a>)) {
        self.0.predecessors(state, &mut emit);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C> InPlace<DynState<'a>, DynAction<'a>> for Ability<'_, 'a, C, ()> {
    fn actions(&self, state: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>)) {
        self.0.actions(state, &mut emit);
    }

    fn apply(&self, state: &mut DynState<'a>, action: &DynAction<'a>) {
        self.0.apply(state, action);
    }

    fn undo(&self, state: &mut DynState<'a>, action: &DynAction<'a>) {
        self.0.undo(state, action);
    }

    fn replay(&self, state: &mut DynState<'a>, action: &DynAction<'a>) -> bool {
        self.0.replay(state, action)
    }

    fn restart(&self, start: &mut DynState<'a>, attempt: u64) -> bool {
        self.0.restart(start, attempt)
    }

    fn begin_counting(&self, state: &mut DynState<'a>) {
        self.0.begin_counting(state);
    }

    fn formulation(&self) -> Option<Formulation> {
        self.0.formulation()
    }

    fn actions_of(&self, values: &[i64], mut emit: impl FnMut(DynAction<'a>)) {
        self.0.actions_of(values, &mut emit);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C> Symmetry<DynState<'a>> for Ability<'_, 'a, C, Keep> {
    fn representative(&self, state: &DynState<'a>) -> DynState<'a> {
        self.0.representative(self.1, state).expect(STEADY)
    }

    fn class_size(&self, state: &DynState<'a>) -> u64 {
        self.0.class_size(self.1, state).expect(STEADY)
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C> SolutionSymmetry<DynState<'a>, DynAction<'a>> for Ability<'_, 'a, C, ()> {
    fn class_size(&self, goal: &DynState<'a>) -> u64 {
        self.0.solution_class_size(goal).expect(STEADY)
    }

    fn first_moves(&self, start: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>, u64)) -> bool {
        self.0.first_moves(start, &mut emit)
    }
}

impl<'a, C> MergeKey<DynState<'a>> for Ability<'_, 'a, C, usize> {
    fn words(&self) -> usize {
        self.1
    }

    fn write(&self, state: &DynState<'a>, key: &mut [u64]) -> bool {
        self.0.write_key(state, key)
    }
}

impl<'a, C> Dominance<DynState<'a>> for Ability<'_, 'a, C, Objective> {
    fn key(&self, state: &DynState<'a>) -> u64 {
        self.0.dominance_key(self.1, state).expect(STEADY)
    }

    fn dominates(&self, state: &DynState<'a>, other: &DynState<'a>) -> bool {
        self.0.dominates(self.1, state, other)
    }
}
