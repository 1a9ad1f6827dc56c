//! A model as a problem to search.

use std::ops::Index;

use super::branching::{Branching, Learning};
use super::choice::Choice;
use super::domains::Slot;
use super::network::Network;
use super::state::{ModelState, Phase};
use super::sum::Variable;
use super::symmetry::Group;
use crate::{InPlace, SearchProblem, Solution, SolutionSymmetry};

/// Variables with finite integer domains, and constraints on them. Each path to a goal is a
/// different assignment, so a [`Search`](crate::Search) finds, counts or lists those.
///
/// ```
/// use statewalk::Search;
/// use statewalk::constraint::Model;
///
/// // Pay 99 with the fewest coins of 1, 7 and 16.
/// let mut model = Model::builder();
/// let [ones, sevens, sixteens] = [(); 3].map(|()| model.variable(0..=99));
/// model.equal(ones + 7 * sevens + 16 * sixteens, 99);
/// model.minimize(ones + sevens + sixteens);
/// let model = model.build()?;
///
/// let best = Search::new().solve(&model)?.into_solution().expect("99 ones would do");
/// let values = model.values(&best);
/// assert_eq!([values[ones], values[sevens], values[sixteens]], [0, 5, 4]);
/// assert_eq!(model.objective_value(best.cost()), 9);
/// # Ok::<(), statewalk::Error>(())
/// ```
///
/// A move is a [`Choice`] with all that it forces, on the variable that has the fewest values left.
/// Under [`Objective::Any`](crate::Objective::Any) the search also learns which variables fail, and
/// restarts in other orders.
///
/// A solution costs the amount by which its sum falls short of an ideal, so the default objective,
/// `Shortest`, finds the best one whether the sum is minimised or maximised, and `Longest` finds the
/// worst. Without a sum every solution costs 0.
#[derive(Debug)]
pub struct Model {
    pub(super) network: Network,
    pub(super) branching: Branching,
    pub(super) target: Option<Target>,
    pub(super) group: Option<Group>,
    pub(super) start: ModelState,
}

/// The objective, as a variable to minimise.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub(super) slot: Slot,
    /// The variable is the author's sum times this, which is 1 or -1.
    pub(super) sign: i64,
    /// The variable's least value at the start, which costs nothing.
    pub(super) ideal: i64,
}

/// The value of every variable in one solution. Index it by a [`Variable`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Assignment(Vec<i64>);

impl Assignment {
    /// The values, in the order in which the variables were made.
    #[must_use]
    pub fn as_slice(&self) -> &[i64] {
        &self.0
    }
}

impl Index<Variable> for Assignment {
    type Output = i64;

    fn index(&self, variable: Variable) -> &i64 {
        &self.0[variable.index()]
    }
}

impl Model {
    /// The values that a solution gives the variables.
    ///
    /// # Panics
    ///
    /// If it is not a solution of this model.
    #[must_use]
    pub fn values(&self, solution: &Solution<ModelState, Choice, u64>) -> Assignment {
        let mut end = self.start.clone();
        let is_legal = solution.actions().all(|choice| self.replay(&mut end, &choice));
        assert!(is_legal && self.is_goal(&end), "the solution is not one of this model's");
        Assignment(self.stated_slots().iter().map(|&slot| end.domains.bounds(slot).0).collect())
    }

    /// A variable's value in a state, if it has only one left.
    #[must_use]
    pub fn value(&self, state: &ModelState, variable: Variable) -> Option<i64> {
        state.domains.value(*self.stated_slots().get(variable.index())?)
    }

    /// The value of the minimised or maximised sum that a cost stands for: a solution's cost, or
    /// the [bound](crate::Outcome::bound) of a search that stopped early. It is 0 without a sum.
    #[must_use]
    pub fn objective_value(&self, cost: u64) -> i64 {
        self.target.map_or(0, |target| target.sign * target.ideal.saturating_add_unsigned(cost))
    }

    fn stated_slots(&self) -> &[Slot] {
        &self.network.slots[..self.branching.hints.len()]
    }

    /// What a choice narrows, and to which values; `None` if the model has no such variable.
    #[inline]
    fn resolve(&self, choice: &Choice) -> Option<(Slot, i64, i64)> {
        let Choice { variable, min, max } = *choice;
        match (variable, self.target) {
            (Some(variable), _) => Some((*self.stated_slots().get(variable.index())?, min, max)),
            (None, Some(Target { slot, sign: 1, .. })) => Some((slot, min, max)),
            (None, target) => Some((target?.slot, max.saturating_neg(), min.saturating_neg())),
        }
    }

    /// The least and the greatest cost that is still to be paid.
    #[inline]
    fn remaining_cost(&self, state: &ModelState) -> (u64, u64) {
        self.target.filter(|_| state.node.phase != Phase::Paid).map_or((0, 0), |target| {
            let (min, max) = state.domains.bounds(target.slot);
            (min.abs_diff(target.ideal), max.abs_diff(target.ideal))
        })
    }
}

/// Whether this is the last choice in a model with an objective. The sum is known only when every
/// variable is, and that may come about by propagation, so its cost needs a move of its own.
#[inline]
fn pays(state: &ModelState, choice: &Choice) -> bool {
    choice.variable.is_none() && state.node.open == 0 && state.node.phase == Phase::Consistent
}

impl SearchProblem for Model {
    type State = ModelState;
    type Action = Choice;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = ModelState> {
        [self.start.clone()]
    }

    fn successors(&self, state: &ModelState, mut emit: impl FnMut(Choice, ModelState)) {
        self.actions(state, |choice| {
            let mut next = state.clone();
            self.apply(&mut next, &choice);
            next.forget_history();
            emit(choice, next);
        });
    }

    #[inline]
    fn is_goal(&self, state: &ModelState) -> bool {
        let last = if self.target.is_some() { Phase::Paid } else { Phase::Consistent };
        state.node.open == 0 && state.node.phase == last
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&ModelState, &Choice) -> u64 + Sync> {
        Some(
            |state: &_, choice: &_| {
                if pays(state, choice) { self.remaining_cost(state).0 } else { 0 }
            },
        )
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&ModelState) -> u64 + Sync> {
        self.target.map(|_| |state: &_| self.remaining_cost(state).0)
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&ModelState) -> Option<u64> + Sync> {
        Some(|state: &ModelState| {
            (state.node.phase != Phase::Failed).then(|| self.remaining_cost(state).1)
        })
    }

    fn is_tree(&self) -> bool {
        true
    }

    #[inline]
    fn in_place(&self) -> Option<impl InPlace<ModelState, Choice>> {
        Some(self)
    }

    fn solution_symmetry(&self) -> Option<impl SolutionSymmetry<ModelState, Choice>> {
        self.group.as_ref().map(|group| Symmetries { group, slots: self.stated_slots() })
    }

    fn is_unsolvable(&self) -> bool {
        self.start.node.phase == Phase::Failed
    }

    fn heap_bytes(&self, state: &ModelState) -> usize {
        state.heap_bytes()
    }
}

impl InPlace<ModelState, Choice> for Model {
    #[inline]
    fn actions(&self, state: &ModelState, mut emit: impl FnMut(Choice)) {
        let ModelState { domains, node, learning, .. } = state;
        if node.phase != Phase::Consistent {
            return;
        }
        if node.open > 0 {
            let (first, learning) = (node.first_open as usize, learning.as_ref());
            let slot = self.branching.select(&self.network.slots, domains, first, learning);
            let variable = Some(Variable(slot.variable));
            self.branching.split(slot, domains, learning, |min, max| {
                emit(Choice { variable, min, max });
            });
        } else if let Some(Target { slot, sign, .. }) = self.target {
            let sum = sign * domains.bounds(slot).0;
            emit(Choice { variable: None, min: sum, max: sum });
        }
    }

    fn apply(&self, state: &mut ModelState, choice: &Choice) {
        let (slot, min, max) = self.resolve(choice).expect("a legal choice is about this model");
        let pays = pays(state, choice);
        state.narrow(&self.network, slot, min, max);
        if pays && state.node.phase == Phase::Consistent {
            state.node.phase = Phase::Paid;
        }
    }

    #[inline]
    fn undo(&self, state: &mut ModelState, _: &Choice) {
        state.undo();
    }

    /// Accepts a choice on any variable, so long as it keeps one of the values that are left.
    fn replay(&self, state: &mut ModelState, choice: &Choice) -> bool {
        let keeps_one = |(slot, min, max)| state.domains.next(slot, min).is_some_and(|v| v <= max);
        let is_legal =
            state.node.phase != Phase::Failed && self.resolve(choice).is_some_and(keeps_one);
        if is_legal {
            self.apply(state, choice);
        }
        is_legal
    }

    fn restart(&self, start: &mut ModelState, attempt: u64) -> bool {
        let new = || Learning::new(self.network.slots.len());
        start.learning.get_or_insert_with(new).restart(attempt);
        true
    }

    /// Narrows the objective's sum, which propagates to its variables.
    #[inline]
    fn cut(&self, state: &ModelState, budget: u64) -> Option<Choice> {
        let (least, greatest) = self.remaining_cost(state);
        let is_open = state.node.phase == Phase::Consistent && state.node.open > 0;
        (is_open && (least..greatest).contains(&budget)).then(|| {
            let [a, b] = [least, budget].map(|cost| self.objective_value(cost));
            Choice { variable: None, min: a.min(b), max: a.max(b) }
        })
    }
}

struct Symmetries<'a> {
    group: &'a Group,
    slots: &'a [Slot],
}

impl SolutionSymmetry<ModelState, Choice> for Symmetries<'_> {
    fn class_size(&self, goal: &ModelState) -> u64 {
        self.group.class_size(self.slots, &goal.domains)
    }

    fn first_moves(&self, start: &ModelState, mut emit: impl FnMut(Choice, u64)) -> bool {
        let orbits = self.group.orbits().filter(|_| start.node.phase == Phase::Consistent);
        let Some((variable, orbits)) = orbits else { return false };
        for (value, weight) in orbits {
            if start.domains.contains(self.slots[variable.index()], value) {
                emit(Choice::new(variable, value..=value), weight);
            }
        }
        true
    }
}
