//! A problem whose type is erased. [`Erased`] puts its methods behind the vtable of [`Methods`], and
//! is all that is compiled for each problem. [`DynProblem`] makes a problem of that vtable again.

mod value;

use std::any::Any;
use std::fmt::{self, Debug};

pub(crate) use value::{Codec, hash};
pub use value::{DynAction, DynState};
use value::{Inspectable, Opaque, Reflect};

use super::cost::convert;
use super::wrappers::forward;
use super::{
    Cost, Direct, Dominance, Encoding, Formulation, InPlace, Keep, MergeKey, Objective,
    Predecessors, Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
    moves,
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

    fn having(&self, ability: Ability) -> Option<&(dyn Methods<'a, C> + 'a)> {
        self.0.has(ability).then_some(&*self.0)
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

    forward! { |this| this.0;
        fn starts(&self) -> impl IntoIterator<Item = DynState<'a>>;
        fn is_goal(&self, state: &DynState<'a>) -> bool;
        fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>>;
        fn goals(&self) -> Option<impl IntoIterator<Item = DynState<'a>>>;
        fn is_reversible(&self) -> bool;
        fn is_acyclic(&self) -> bool;
        fn is_tree(&self) -> bool;
        fn direct(&self, request: &Request<'_>) -> Option<Direct<DynState<'a>, DynAction<'a>, C>>;
        fn is_unsolvable(&self) -> bool;
        fn heap_bytes(&self, state: &DynState<'a>) -> usize;
    }

    fn successors(&self, state: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>, DynState<'a>)) {
        self.0.successors(state, &mut emit);
    }

    fn step_cost(&self) -> Option<impl Fn(&DynState<'a>, &DynAction<'a>) -> C + Sync> {
        let cost = |state: &DynState<'a>, action: &DynAction<'a>| self.0.step_cost(state, action);
        self.0.has(Ability::StepCost).then_some(cost)
    }

    fn heuristic(&self) -> Option<impl Fn(&DynState<'a>) -> C + Sync> {
        self.0.has(Ability::Heuristic).then_some(|state: &DynState<'a>| self.0.heuristic(state))
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&DynState<'a>) -> Option<C> + Sync> {
        let bound = |state: &DynState<'a>| self.0.optimistic_bound(state);
        self.0.has(Ability::OptimisticBound).then_some(bound)
    }

    fn ranking(&self) -> Option<impl Ranking<DynState<'a>>> {
        self.having(Ability::Ranking)
    }

    fn encoding(&self) -> Option<impl Encoding<DynState<'a>>> {
        self.having(Ability::Encoding)
    }

    fn merge_key(&self) -> Option<impl MergeKey<DynState<'a>>> {
        self.having(Ability::MergeKey)
    }

    fn predecessors(&self) -> Option<impl Predecessors<DynState<'a>, DynAction<'a>>> {
        Some(Asked(self.having(Ability::Predecessors)?, ()))
    }

    fn in_place(&self) -> Option<impl InPlace<DynState<'a>, DynAction<'a>>> {
        Some(Asked(self.having(Ability::InPlace)?, ()))
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<DynState<'a>, DynAction<'a>>> {
        Some(Asked(self.having(Ability::SolutionSymmetry)?, ()))
    }

    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<DynState<'a>>> {
        Some(Asked(self.having(Ability::Symmetry(keep))?, keep))
    }

    fn dominance(&self, objective: Objective) -> Option<impl Dominance<DynState<'a>>> {
        Some(Asked(self.having(Ability::Dominance(objective))?, objective))
    }
}

/// An ability whose trait cannot be part of the vtable, with the argument that it was asked with.
struct Asked<'p, 'a, C, T = ()>(&'p (dyn Methods<'a, C> + 'a), T);

impl<'a, C> Predecessors<DynState<'a>, DynAction<'a>> for Asked<'_, 'a, C> {
    fn for_each(&self, state: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>, DynState<'a>)) {
        self.0.predecessors(state, &mut emit);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C> InPlace<DynState<'a>, DynAction<'a>> for Asked<'_, 'a, C> {
    forward! { |this| this.0;
        fn apply(&self, state: &mut DynState<'a>, action: &DynAction<'a>);
        fn undo(&self, state: &mut DynState<'a>, action: &DynAction<'a>);
        fn replay(&self, state: &mut DynState<'a>, action: &DynAction<'a>) -> bool;
        fn restart(&self, start: &mut DynState<'a>, attempt: u64) -> bool;
        fn begin_counting(&self, state: &mut DynState<'a>);
        fn formulation(&self) -> Option<Formulation>;
    }

    fn actions(&self, state: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>)) {
        self.0.actions(state, &mut emit);
    }

    fn actions_of(&self, values: &[i64], mut emit: impl FnMut(DynAction<'a>)) {
        self.0.actions_of(values, &mut emit);
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C> SolutionSymmetry<DynState<'a>, DynAction<'a>> for Asked<'_, 'a, C> {
    fn class_size(&self, goal: &DynState<'a>) -> u64 {
        self.0.solution_class_size(goal)
    }

    fn first_moves(&self, start: &DynState<'a>, mut emit: impl FnMut(DynAction<'a>, u64)) -> bool {
        self.0.first_moves(start, &mut emit)
    }
}

#[deny(clippy::missing_trait_methods)]
impl<'a, C> Symmetry<DynState<'a>> for Asked<'_, 'a, C, Keep> {
    fn representative(&self, state: &DynState<'a>) -> DynState<'a> {
        self.0.representative(self.1, state)
    }

    fn class_size(&self, state: &DynState<'a>) -> u64 {
        self.0.class_size(self.1, state)
    }
}

impl<'a, C> Dominance<DynState<'a>> for Asked<'_, 'a, C, Objective> {
    fn key(&self, state: &DynState<'a>) -> u64 {
        self.0.dominance_key(self.1, state)
    }

    fn dominates(&self, state: &DynState<'a>, other: &DynState<'a>) -> bool {
        self.0.dominates(self.1, state, other)
    }
}

#[derive(Clone, Copy)]
enum Ability {
    StepCost,
    Heuristic,
    OptimisticBound,
    Ranking,
    Encoding,
    MergeKey,
    Predecessors,
    InPlace,
    SolutionSymmetry,
    Symmetry(Keep),
    Dominance(Objective),
}

type Emit<'e, 'a> = &'e mut dyn FnMut(DynAction<'a>, DynState<'a>);
type States<'p, 'a> = Box<dyn Iterator<Item = DynState<'a>> + 'p>;

/// The methods of an [`Ability`] may be called only if the problem has it.
trait Methods<'a, C>: Ranking<DynState<'a>> + Encoding<DynState<'a>> + MergeKey<DynState<'a>> {
    fn has(&self, ability: Ability) -> bool;
    fn is_reversible(&self) -> bool;
    fn is_acyclic(&self) -> bool;
    fn is_tree(&self) -> bool;
    fn is_unsolvable(&self) -> bool;
    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>>;
    fn starts(&self) -> States<'_, 'a>;
    fn goals(&self) -> Option<States<'_, 'a>>;
    fn successors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>);
    fn predecessors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>);
    fn is_goal(&self, state: &DynState<'a>) -> bool;
    fn step_cost(&self, state: &DynState<'a>, action: &DynAction<'a>) -> C;
    fn heuristic(&self, state: &DynState<'a>) -> C;
    fn optimistic_bound(&self, state: &DynState<'a>) -> Option<C>;
    fn actions(&self, state: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>));
    fn apply(&self, state: &mut DynState<'a>, action: &DynAction<'a>);
    fn undo(&self, state: &mut DynState<'a>, action: &DynAction<'a>);
    fn replay(&self, state: &mut DynState<'a>, action: &DynAction<'a>) -> bool;
    fn restart(&self, start: &mut DynState<'a>, attempt: u64) -> bool;
    fn begin_counting(&self, state: &mut DynState<'a>);
    fn formulation(&self) -> Option<Formulation>;
    fn actions_of(&self, values: &[i64], emit: &mut dyn FnMut(DynAction<'a>));
    fn representative(&self, keep: Keep, state: &DynState<'a>) -> DynState<'a>;
    fn class_size(&self, keep: Keep, state: &DynState<'a>) -> u64;
    fn solution_class_size(&self, goal: &DynState<'a>) -> u64;
    fn first_moves(&self, start: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>, u64)) -> bool;
    fn dominance_key(&self, objective: Objective, state: &DynState<'a>) -> u64;
    fn dominates(&self, objective: Objective, state: &DynState<'a>, other: &DynState<'a>) -> bool;
    fn direct(&self, request: &Request<'_>) -> Option<Direct<DynState<'a>, DynAction<'a>, C>>;
    fn heap_bytes(&self, state: &DynState<'a>) -> usize;
}

trait Reflects<P: SearchProblem>: Reflect<P::State> + Reflect<P::Action> {}

impl<P: SearchProblem, R: Reflect<P::State> + Reflect<P::Action>> Reflects<P> for R {}

struct Erased<P: SearchProblem, R> {
    problem: P,
    codec: Codec<P::State, P::Action, R>,
}

/// An ability that the problem has said that it has.
#[inline]
fn had<T>(ability: Option<T>) -> T {
    ability.expect("a problem keeps its abilities")
}

impl<'a, P: SearchProblem + 'a, R: Reflects<P>, C: Cost> Methods<'a, C> for Erased<P, R> {
    fn has(&self, ability: Ability) -> bool {
        match ability {
            Ability::StepCost => self.problem.step_cost().is_some(),
            Ability::Heuristic => self.problem.heuristic().is_some(),
            Ability::OptimisticBound => self.problem.optimistic_bound().is_some(),
            Ability::Ranking => self.problem.ranking().is_some(),
            Ability::Encoding => self.problem.encoding().is_some(),
            Ability::MergeKey => self.problem.merge_key().is_some(),
            Ability::Predecessors => self.problem.predecessors().is_some(),
            Ability::InPlace => self.problem.in_place().is_some(),
            Ability::SolutionSymmetry => self.problem.solution_symmetry().is_some(),
            Ability::Symmetry(keep) => self.problem.symmetry(keep).is_some(),
            Ability::Dominance(objective) => self.problem.dominance(objective).is_some(),
        }
    }

    forward! { |this| this.problem;
        fn is_reversible(&self) -> bool;
        fn is_acyclic(&self) -> bool;
        fn is_tree(&self) -> bool;
        fn is_unsolvable(&self) -> bool;
        fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>>;
    }

    fn starts(&self) -> States<'_, 'a> {
        let mut starts = self.problem.starts().into_iter();
        Box::new(std::iter::from_fn(move || Some(self.codec.box_state(starts.next()?))))
    }

    fn goals(&self) -> Option<States<'_, 'a>> {
        let mut goals = self.problem.goals()?.into_iter();
        Some(Box::new(std::iter::from_fn(move || Some(self.codec.box_state(goals.next()?)))))
    }

    fn successors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>) {
        self.problem.successors(self.codec.state(state), |action, next| {
            emit(self.codec.box_action(action), self.codec.box_state(next));
        });
    }

    fn predecessors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>) {
        had(self.problem.predecessors()).for_each(self.codec.state(state), |action, before| {
            emit(self.codec.box_action(action), self.codec.box_state(before));
        });
    }

    fn is_goal(&self, state: &DynState<'a>) -> bool {
        self.problem.is_goal(self.codec.state(state))
    }

    fn step_cost(&self, state: &DynState<'a>, action: &DynAction<'a>) -> C {
        widen(moves::cost(&self.problem, self.codec.state(state), self.codec.action(action)))
    }

    fn heuristic(&self, state: &DynState<'a>) -> C {
        let estimate = had(self.problem.heuristic())(self.codec.state(state));
        if estimate == Cost::DEAD_END { C::DEAD_END } else { widen(estimate) }
    }

    fn optimistic_bound(&self, state: &DynState<'a>) -> Option<C> {
        Some(widen(self.problem.optimistic_bound()?(self.codec.state(state))?))
    }

    fn actions(&self, state: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>)) {
        let emit = |action| emit(self.codec.box_action(action));
        had(self.problem.in_place()).actions(self.codec.state(state), emit);
    }

    fn apply(&self, state: &mut DynState<'a>, action: &DynAction<'a>) {
        had(self.problem.in_place()).apply(self.codec.state_mut(state), self.codec.action(action));
    }

    fn undo(&self, state: &mut DynState<'a>, action: &DynAction<'a>) {
        had(self.problem.in_place()).undo(self.codec.state_mut(state), self.codec.action(action));
    }

    fn replay(&self, state: &mut DynState<'a>, action: &DynAction<'a>) -> bool {
        had(self.problem.in_place()).replay(self.codec.state_mut(state), self.codec.action(action))
    }

    fn restart(&self, start: &mut DynState<'a>, attempt: u64) -> bool {
        had(self.problem.in_place()).restart(self.codec.state_mut(start), attempt)
    }

    fn begin_counting(&self, state: &mut DynState<'a>) {
        had(self.problem.in_place()).begin_counting(self.codec.state_mut(state));
    }

    fn formulation(&self) -> Option<Formulation> {
        self.problem.in_place()?.formulation()
    }

    fn actions_of(&self, values: &[i64], emit: &mut dyn FnMut(DynAction<'a>)) {
        let emit = |action| emit(self.codec.box_action(action));
        had(self.problem.in_place()).actions_of(values, emit);
    }

    fn representative(&self, keep: Keep, state: &DynState<'a>) -> DynState<'a> {
        let symmetry = had(self.problem.symmetry(keep));
        self.codec.box_state(symmetry.representative(self.codec.state(state)))
    }

    fn class_size(&self, keep: Keep, state: &DynState<'a>) -> u64 {
        had(self.problem.symmetry(keep)).class_size(self.codec.state(state))
    }

    fn solution_class_size(&self, goal: &DynState<'a>) -> u64 {
        had(self.problem.solution_symmetry()).class_size(self.codec.state(goal))
    }

    fn first_moves(&self, start: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>, u64)) -> bool {
        let emit = |action, weight| emit(self.codec.box_action(action), weight);
        had(self.problem.solution_symmetry()).first_moves(self.codec.state(start), emit)
    }

    fn dominance_key(&self, objective: Objective, state: &DynState<'a>) -> u64 {
        had(self.problem.dominance(objective)).key(self.codec.state(state))
    }

    fn dominates(&self, objective: Objective, state: &DynState<'a>, other: &DynState<'a>) -> bool {
        let dominance = had(self.problem.dominance(objective));
        dominance.dominates(self.codec.state(state), self.codec.state(other))
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<DynState<'a>, DynAction<'a>, C>> {
        let Direct { solution, bound } = self.problem.direct(request)?;
        Some(Direct { solution: self.codec.box_solution(solution), bound: bound.map(widen) })
    }

    fn heap_bytes(&self, state: &DynState<'a>) -> usize {
        // The box, with the allocator's header, and what is in it.
        size_of::<P::State>() + 16 + self.problem.heap_bytes(self.codec.state(state))
    }
}

impl<'a, P: SearchProblem + 'a, R: Reflects<P>> Ranking<DynState<'a>> for Erased<P, R> {
    fn size(&self) -> u64 {
        had(self.problem.ranking()).size()
    }

    fn rank(&self, state: &DynState<'a>) -> u64 {
        had(self.problem.ranking()).rank(self.codec.state(state))
    }

    fn unrank(&self, rank: u64) -> DynState<'a> {
        self.codec.box_state(had(self.problem.ranking()).unrank(rank))
    }
}

impl<'a, P: SearchProblem + 'a, R: Reflects<P>> Encoding<DynState<'a>> for Erased<P, R> {
    fn bits(&self) -> u32 {
        had(self.problem.encoding()).bits()
    }

    fn encode(&self, state: &DynState<'a>, key: &mut [u64]) {
        had(self.problem.encoding()).encode(self.codec.state(state), key);
    }

    fn decode(&self, key: &[u64]) -> DynState<'a> {
        self.codec.box_state(had(self.problem.encoding()).decode(key))
    }
}

impl<'a, P: SearchProblem + 'a, R: Reflects<P>> MergeKey<DynState<'a>> for Erased<P, R> {
    fn words(&self) -> usize {
        had(self.problem.merge_key()).words()
    }

    fn write(&self, state: &DynState<'a>, key: &mut [u64]) -> bool {
        had(self.problem.merge_key()).write(self.codec.state(state), key)
    }
}

/// The cost as its own type, or as `i128` or `f64`. One that is invalid stays so.
#[inline]
fn widen<C: Cost, D: Cost>(cost: C) -> D {
    let as_wide = |value: &dyn Any| value.downcast_ref().copied();
    match as_wide(&cost) {
        Some(same) => same,
        None if cost.is_valid() || !C::INTEGRAL => convert(cost),
        None => as_wide(&(cost.to_f64() as i128)).unwrap_or(D::GREATEST),
    }
}
