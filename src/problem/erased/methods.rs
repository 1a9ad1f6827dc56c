//! A problem's methods behind a vtable. This is all that is compiled for each erased problem.

use super::value::{Codec, DynAction, DynState, Reflect};
use crate::problem::cost::convert;
use crate::problem::{
    Cost, Direct, Dominance, Encoding, Formulation, InPlace, Keep, MergeKey, Objective,
    Predecessors, Ranking, Request, SearchProblem, SolutionSymmetry, StrongerHeuristic, Symmetry,
    moves,
};

type Emit<'e, 'a> = &'e mut dyn FnMut(DynAction<'a>, DynState<'a>);

/// A question about a problem as a whole, which it answers with yes or no.
#[derive(Clone, Copy)]
pub(super) enum Property {
    StepCost,
    Heuristic,
    OptimisticBound,
    Goals,
    Reversible,
    Predecessors,
    Acyclic,
    Tree,
    InPlace,
    Unsolvable,
    Symmetry(Keep),
    SolutionSymmetry,
    Dominance(Objective),
}

/// The methods of an ability may be called only if the problem has it.
pub(super) trait Methods<'a, C>: Sync {
    fn has(&self, property: Property) -> bool;
    fn starts(&self) -> Box<dyn Iterator<Item = DynState<'a>> + '_>;
    fn goals(&self) -> Box<dyn Iterator<Item = DynState<'a>> + '_>;
    fn successors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>);
    fn predecessors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>);
    fn is_goal(&self, state: &DynState<'a>) -> bool;
    fn step_cost(&self, state: &DynState<'a>, action: &DynAction<'a>) -> C;
    fn heuristic(&self, state: &DynState<'a>) -> C;
    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>>;
    fn optimistic_bound(&self, state: &DynState<'a>) -> Option<C>;
    fn ranks(&self) -> Option<u64>;
    fn rank(&self, state: &DynState<'a>) -> Option<u64>;
    fn unrank(&self, rank: u64) -> Option<DynState<'a>>;
    fn encoding_bits(&self) -> Option<u32>;
    fn encode(&self, state: &DynState<'a>, key: &mut [u64]);
    fn decode(&self, key: &[u64]) -> Option<DynState<'a>>;
    fn actions(&self, state: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>));
    fn apply(&self, state: &mut DynState<'a>, action: &DynAction<'a>);
    fn undo(&self, state: &mut DynState<'a>, action: &DynAction<'a>);
    fn replay(&self, state: &mut DynState<'a>, action: &DynAction<'a>) -> bool;
    fn restart(&self, start: &mut DynState<'a>, attempt: u64) -> bool;
    fn begin_counting(&self, state: &mut DynState<'a>);
    fn formulation(&self) -> Option<Formulation>;
    fn actions_of(&self, values: &[i64], emit: &mut dyn FnMut(DynAction<'a>));
    fn representative(&self, keep: Keep, state: &DynState<'a>) -> Option<DynState<'a>>;
    fn class_size(&self, keep: Keep, state: &DynState<'a>) -> Option<u64>;
    fn solution_class_size(&self, goal: &DynState<'a>) -> Option<u64>;
    fn first_moves(&self, start: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>, u64)) -> bool;
    fn key_words(&self) -> Option<usize>;
    fn write_key(&self, state: &DynState<'a>, key: &mut [u64]) -> bool;
    fn dominance_key(&self, objective: Objective, state: &DynState<'a>) -> Option<u64>;
    fn dominates(&self, objective: Objective, state: &DynState<'a>, other: &DynState<'a>) -> bool;
    fn direct(&self, request: &Request<'_>) -> Option<Direct<DynState<'a>, DynAction<'a>, C>>;
    fn heap_bytes(&self, state: &DynState<'a>) -> usize;
}

pub(super) struct Erased<P: SearchProblem, R> {
    pub(super) problem: P,
    pub(super) codec: Codec<P::State, P::Action, R>,
}

impl<'a, P, R, C> Methods<'a, C> for Erased<P, R>
where
    P: SearchProblem + 'a,
    R: Reflect<P::State> + Reflect<P::Action>,
    C: Cost,
{
    fn has(&self, property: Property) -> bool {
        let problem = &self.problem;
        match property {
            Property::StepCost => problem.step_cost().is_some(),
            Property::Heuristic => problem.heuristic().is_some(),
            Property::OptimisticBound => problem.optimistic_bound().is_some(),
            Property::Goals => problem.goals().is_some(),
            Property::Reversible => problem.is_reversible(),
            Property::Predecessors => problem.predecessors().is_some(),
            Property::Acyclic => problem.is_acyclic(),
            Property::Tree => problem.is_tree(),
            Property::InPlace => problem.in_place().is_some(),
            Property::Unsolvable => problem.is_unsolvable(),
            Property::Symmetry(keep) => problem.symmetry(keep).is_some(),
            Property::SolutionSymmetry => problem.solution_symmetry().is_some(),
            Property::Dominance(objective) => problem.dominance(objective).is_some(),
        }
    }

    fn starts(&self) -> Box<dyn Iterator<Item = DynState<'a>> + '_> {
        let mut starts = self.problem.starts().into_iter();
        Box::new(std::iter::from_fn(move || Some(self.codec.box_state(starts.next()?))))
    }

    fn goals(&self) -> Box<dyn Iterator<Item = DynState<'a>> + '_> {
        let mut goals = self.problem.goals().map(IntoIterator::into_iter);
        Box::new(std::iter::from_fn(move || Some(self.codec.box_state(goals.as_mut()?.next()?))))
    }

    fn successors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>) {
        let Self { problem, codec } = self;
        problem.successors(codec.state(state), |action, next| {
            emit(codec.box_action(action), codec.box_state(next));
        });
    }

    fn predecessors(&self, state: &DynState<'a>, emit: Emit<'_, 'a>) {
        let Self { problem, codec } = self;
        let Some(predecessors) = problem.predecessors() else { return };
        predecessors.for_each(codec.state(state), |action, before| {
            emit(codec.box_action(action), codec.box_state(before));
        });
    }

    fn is_goal(&self, state: &DynState<'a>) -> bool {
        self.problem.is_goal(self.codec.state(state))
    }

    fn step_cost(&self, state: &DynState<'a>, action: &DynAction<'a>) -> C {
        widen(moves::cost(&self.problem, self.codec.state(state), self.codec.action(action)))
    }

    fn heuristic(&self, state: &DynState<'a>) -> C {
        let Some(heuristic) = self.problem.heuristic() else { return C::ZERO };
        let estimate = heuristic(self.codec.state(state));
        if estimate == Cost::DEAD_END { C::DEAD_END } else { widen(estimate) }
    }

    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        self.problem.stronger_heuristic()
    }

    fn optimistic_bound(&self, state: &DynState<'a>) -> Option<C> {
        Some(widen(self.problem.optimistic_bound()?(self.codec.state(state))?))
    }

    fn ranks(&self) -> Option<u64> {
        Some(self.problem.ranking()?.size())
    }

    fn rank(&self, state: &DynState<'a>) -> Option<u64> {
        Some(self.problem.ranking()?.rank(self.codec.state(state)))
    }

    fn unrank(&self, rank: u64) -> Option<DynState<'a>> {
        Some(self.codec.box_state(self.problem.ranking()?.unrank(rank)))
    }

    fn encoding_bits(&self) -> Option<u32> {
        Some(self.problem.encoding()?.bits())
    }

    fn encode(&self, state: &DynState<'a>, key: &mut [u64]) {
        let Some(encoding) = self.problem.encoding() else { return };
        encoding.encode(self.codec.state(state), key);
    }

    fn decode(&self, key: &[u64]) -> Option<DynState<'a>> {
        Some(self.codec.box_state(self.problem.encoding()?.decode(key)))
    }

    fn actions(&self, state: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>)) {
        let Some(moves) = self.problem.in_place() else { return };
        moves.actions(self.codec.state(state), |action| emit(self.codec.box_action(action)));
    }

    fn apply(&self, state: &mut DynState<'a>, action: &DynAction<'a>) {
        let Some(moves) = self.problem.in_place() else { return };
        moves.apply(self.codec.state_mut(state), self.codec.action(action));
    }

    fn undo(&self, state: &mut DynState<'a>, action: &DynAction<'a>) {
        let Some(moves) = self.problem.in_place() else { return };
        moves.undo(self.codec.state_mut(state), self.codec.action(action));
    }

    fn replay(&self, state: &mut DynState<'a>, action: &DynAction<'a>) -> bool {
        let Some(moves) = self.problem.in_place() else { return false };
        moves.replay(self.codec.state_mut(state), self.codec.action(action))
    }

    fn restart(&self, start: &mut DynState<'a>, attempt: u64) -> bool {
        let Some(moves) = self.problem.in_place() else { return false };
        moves.restart(self.codec.state_mut(start), attempt)
    }

    fn begin_counting(&self, state: &mut DynState<'a>) {
        let Some(moves) = self.problem.in_place() else { return };
        moves.begin_counting(self.codec.state_mut(state));
    }

    fn formulation(&self) -> Option<Formulation> {
        self.problem.in_place()?.formulation()
    }

    fn actions_of(&self, values: &[i64], emit: &mut dyn FnMut(DynAction<'a>)) {
        let Some(moves) = self.problem.in_place() else { return };
        moves.actions_of(values, |action| emit(self.codec.box_action(action)));
    }

    fn representative(&self, keep: Keep, state: &DynState<'a>) -> Option<DynState<'a>> {
        let representative = self.problem.symmetry(keep)?.representative(self.codec.state(state));
        Some(self.codec.box_state(representative))
    }

    fn class_size(&self, keep: Keep, state: &DynState<'a>) -> Option<u64> {
        Some(self.problem.symmetry(keep)?.class_size(self.codec.state(state)))
    }

    fn solution_class_size(&self, goal: &DynState<'a>) -> Option<u64> {
        Some(self.problem.solution_symmetry()?.class_size(self.codec.state(goal)))
    }

    fn first_moves(&self, start: &DynState<'a>, emit: &mut dyn FnMut(DynAction<'a>, u64)) -> bool {
        let Self { problem, codec } = self;
        let Some(symmetry) = problem.solution_symmetry() else { return false };
        symmetry.first_moves(codec.state(start), |action, weight| {
            emit(codec.box_action(action), weight);
        })
    }

    fn key_words(&self) -> Option<usize> {
        Some(self.problem.merge_key()?.words())
    }

    fn write_key(&self, state: &DynState<'a>, key: &mut [u64]) -> bool {
        let Some(merge_key) = self.problem.merge_key() else { return false };
        merge_key.write(self.codec.state(state), key)
    }

    fn dominance_key(&self, objective: Objective, state: &DynState<'a>) -> Option<u64> {
        Some(self.problem.dominance(objective)?.key(self.codec.state(state)))
    }

    fn dominates(&self, objective: Objective, state: &DynState<'a>, other: &DynState<'a>) -> bool {
        let Some(dominance) = self.problem.dominance(objective) else { return false };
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

/// The cost as its own type, or as `i128` or `f64`. One that is invalid stays so.
#[inline]
fn widen<C: Cost, D: Cost>(cost: C) -> D {
    let as_wide = |value: &dyn std::any::Any| value.downcast_ref().copied();
    match as_wide(&cost) {
        Some(same) => same,
        None if cost.is_valid() || !C::INTEGRAL => convert(cost),
        None => as_wide(&(cost.to_f64() as i128)).unwrap_or(D::GREATEST),
    }
}
