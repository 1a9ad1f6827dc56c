//! A model as a problem for backtracking.
//!
//! A statement becomes a [`network`] of propagators over [`domains`]. The problem moves a state
//! by the choices that [`branching`] offers.

mod branching;
mod choice;
mod domains;
mod filters;
mod network;
mod symmetry;

use std::ops::Index;
use std::sync::Arc;

pub use choice::Choice;
use domains::{Located, Slot};
pub use network::ModelState;
use network::{ModelNetwork, ModelStage};
use symmetry::ModelSymmetries;

use super::builder::{ModelBuilder, Variable};
use super::engine::{self, Formulate, OnStatement};
use super::propagator::{Domain, LIMIT, Operand};
use super::statement::Statement;
use crate::run::{MayHalt, Run};
use crate::{Engines, Error, Formulation, InPlace, SearchProblem, Solution, SolutionSymmetry};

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
/// That is how it is counted. A search that is not over quickly goes on with
/// [`Strategy::Learning`](crate::Strategy::Learning). A clone is cheap.
///
/// A solution costs the amount by which its sum falls short of an ideal, so the default objective,
/// `Shortest`, finds the best one whether the sum is minimised or maximised, and `Longest` finds the
/// worst. Without a sum every solution costs 0.
#[derive(Clone, Debug)]
pub struct Model(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    network: ModelNetwork,
    /// The least value of the statement's objective at the start, which costs nothing.
    ideal: i64,
    /// The statement's size.
    size: u64,
    symmetries: Option<ModelSymmetries>,
    start: ModelState,
}

impl ModelBuilder {
    /// The model, ready to be searched. Constraints that contradict one another are no error: the
    /// search reports that there is no solution.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidProblem`] for what [`check`](Self::check) finds, or if a symmetry is no
    /// permutation or makes a group that is too large to list.
    pub fn build(self) -> Result<Model, Error> {
        self.check()?;
        let (network, start) = ModelNetwork::new(self);
        let ModelBuilder { statement, symmetries, .. } = &network.source;
        let symmetries = (!symmetries.is_empty()).then(|| ModelSymmetries::generate(&network));
        let symmetries = symmetries.transpose().map_err(Error::InvalidProblem)?;
        let known = Located { slots: &network.slots, domains: &start.domains };
        let ideal = statement.objective.map_or(0, |objective| known.min(objective));
        let size = statement.size();
        Ok(Model(Arc::new(Compiled { network, ideal, size, symmetries, start })))
    }
}

impl Model {
    /// The greatest size of a value or a sum: 10¹⁸.
    pub const LIMIT: i64 = LIMIT;

    /// A model with no variables yet.
    #[must_use]
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }

    /// A builder that holds all of this model, to add to. The same variables serve both.
    #[must_use]
    pub fn to_builder(&self) -> ModelBuilder {
        self.0.network.source.clone()
    }

    /// The values that a solution gives the variables.
    ///
    /// # Panics
    ///
    /// If it is not a solution of this model.
    #[must_use]
    pub fn values(&self, solution: &Solution<ModelState, Choice, u64>) -> Assignment {
        let mut end = self.0.start.clone();
        // To propagate once is far quicker. It can leave a variable open that the moves in turn
        // would fix, since a wide domain loses a value only while that is at one of its ends.
        let ranges: Vec<_> = solution.actions().filter_map(|it| self.resolve(&it)).collect();
        self.0.network.narrow(&mut end, &ranges);
        if end.node.open > 0 {
            end = solution.state_after(self, solution.length()).unwrap_or(end);
        }
        let is_solved = end.node.open == 0 && end.node.stage != ModelStage::Failed;
        assert!(is_solved, "the solution is not one of this model's");
        Assignment(self.0.network.stated.iter().map(|&slot| end.domains.bounds(slot).0).collect())
    }

    /// A variable's value in a state, if it has only one left.
    #[must_use]
    pub fn value(&self, state: &ModelState, variable: Variable) -> Option<i64> {
        state.domains.value(*self.0.network.stated.get(variable.index())?)
    }

    /// The value of the minimised or maximised sum that a cost stands for: a solution's cost, or
    /// the [bound](crate::Outcome::bound) of a search that stopped early. It is 0 without a sum.
    #[must_use]
    pub fn objective_value(&self, cost: u64) -> i64 {
        let sum = self.0.ideal.saturating_add_unsigned(cost);
        self.objective().map_or(0, |_| self.0.network.source.sign * sum)
    }

    #[inline]
    fn statement(&self) -> &Statement {
        &self.0.network.source.statement
    }

    #[inline]
    fn objective(&self) -> Option<Operand> {
        self.statement().objective
    }

    /// What a choice narrows, and to which values; `None` if the model has no such variable.
    #[inline]
    fn resolve(&self, &Choice { variable, min, max }: &Choice) -> Option<(Slot, i64, i64)> {
        if let Some(variable) = variable {
            return Some((*self.0.network.stated.get(variable.index())?, min, max));
        }
        let Operand { view, offset } = self.objective().filter(|_| min <= max)?;
        let [a, b] = [min, max].map(|sum| view.orient(self.0.network.source.sign * sum - offset));
        Some((self.0.network.slots[view.variable()], a.min(b), a.max(b)))
    }

    /// The least and the greatest cost that is still to be paid.
    #[inline]
    fn remaining_cost(&self, state: &ModelState) -> (u64, u64) {
        let unpaid = self.objective().filter(|_| state.node.stage != ModelStage::Paid);
        let Some(objective) = unpaid else { return (0, 0) };
        let known = Located { slots: &self.0.network.slots, domains: &state.domains };
        let (min, max) = known.range(objective);
        (min.abs_diff(self.0.ideal), max.abs_diff(self.0.ideal))
    }

    /// The move that pays a solution's cost.
    fn payment(&self, cost: u64) -> Option<Choice> {
        let sum = self.objective_value(cost);
        self.objective().map(|_| Choice { variable: None, min: sum, max: sum })
    }
}

/// Whether this is the last choice in a model with an objective. The sum is known only when every
/// variable is, and that may come about by propagation, so its cost needs a move of its own.
#[inline]
fn pays(state: &ModelState, choice: &Choice) -> bool {
    choice.variable.is_none() && state.node.open == 0 && state.node.stage == ModelStage::Consistent
}

impl SearchProblem for Model {
    type State = ModelState;
    type Action = Choice;
    type Cost = u64;
    const ENGINES: Engines = Engines::BACKTRACKING;

    fn starts(&self) -> impl IntoIterator<Item = ModelState> {
        [self.0.start.clone()]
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
        let last =
            if self.objective().is_some() { ModelStage::Paid } else { ModelStage::Consistent };
        state.node.open == 0 && state.node.stage == last
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&ModelState, &Choice) -> u64 + Sync> {
        Some(|state: &_, it: &_| if pays(state, it) { self.remaining_cost(state).0 } else { 0 })
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&ModelState) -> u64 + Sync> {
        self.objective().map(|_| |state: &_| self.remaining_cost(state).0)
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&ModelState) -> Option<u64> + Sync> {
        Some(|state: &ModelState| {
            (state.node.stage != ModelStage::Failed).then(|| self.remaining_cost(state).1)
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
        self.0.symmetries.as_ref()
    }

    fn is_unsolvable(&self) -> bool {
        self.0.start.node.stage == ModelStage::Failed
    }

    fn heap_bytes(&self, state: &ModelState) -> usize {
        state.heap_bytes()
    }
}

impl InPlace<ModelState, Choice> for Model {
    #[inline]
    fn actions(&self, state: &ModelState, mut emit: impl FnMut(Choice)) {
        if state.node.stage != ModelStage::Consistent {
            return;
        }
        if state.node.open > 0 {
            self.0.network.split(state, emit);
        } else if let Some(payment) = self.payment(self.remaining_cost(state).0) {
            emit(payment);
        }
    }

    fn apply(&self, state: &mut ModelState, choice: &Choice) {
        let range = self.resolve(choice).expect("a legal choice is about this model");
        let pays = pays(state, choice);
        self.0.network.narrow(state, &[range]);
        if pays && state.node.stage == ModelStage::Consistent {
            state.node.stage = ModelStage::Paid;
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
            state.node.stage != ModelStage::Failed && self.resolve(choice).is_some_and(keeps_one);
        if is_legal {
            self.apply(state, choice);
        }
        is_legal
    }

    fn restart(&self, start: &mut ModelState, attempt: u64) -> bool {
        start.seed = attempt + 1;
        true
    }

    fn formulation(&self) -> Option<Formulation> {
        let (source, size) = (engine::source(self.clone()), self.0.size);
        // An all-different constraint gets a literal for each value of each of its members.
        let members: usize = self.statement().groups.iter().map(|group| group.len()).sum();
        let moves_to_load = 8 * (members as u64).saturating_sub(size);
        let is_projected = self.statement().projection.is_some();
        Some(Formulation { source, size, moves_to_load, moves_per_decision: None, is_projected })
    }

    fn actions_of(&self, values: &[i64], mut emit: impl FnMut(Choice)) {
        let Compiled { network, start, .. } = &*self.0;
        for (&variable, &slot) in network.source.variables.iter().zip(&network.stated) {
            let value = values[slot.variable as usize];
            if start.domains.value(slot).is_none() {
                emit(Choice::new(variable, value..=value));
            }
        }
        self.payment(self.cost(values)).into_iter().for_each(emit);
    }
}

impl Formulate for Model {
    fn state(&self, _: bool, _: &Run, then: OnStatement<'_>) -> MayHalt {
        let bounds: Vec<_> =
            self.0.network.slots.iter().map(|&it| self.0.start.domains.bounds(it)).collect();
        then(self.statement(), &bounds, self.objective().map(|objective| objective + -self.0.ideal))
    }

    fn cost(&self, values: &[i64]) -> u64 {
        let sum = |Operand { view, offset }| view.orient(values[view.variable()]) + offset;
        self.objective().map_or(0, |objective| sum(objective).abs_diff(self.0.ideal))
    }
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
