//! Cuts: what they save, and that `check` finds a wrong one.

use statewalk::check::Check;
use statewalk::constraint::{Choice, Model, ModelState, Sum};
use statewalk::{InPlace, Search, SearchProblem};

/// A model whose cuts are made for a budget that is changed by a function.
struct Altered(Model, fn(u64) -> u64);

impl SearchProblem for Altered {
    type State = ModelState;
    type Action = Choice;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = ModelState> {
        self.0.starts()
    }
    fn successors(&self, state: &ModelState, emit: impl FnMut(Choice, ModelState)) {
        self.0.successors(state, emit);
    }
    fn is_goal(&self, state: &ModelState) -> bool {
        self.0.is_goal(state)
    }
    fn step_cost(&self) -> Option<impl Fn(&ModelState, &Choice) -> u64 + Sync> {
        self.0.step_cost()
    }
    fn heuristic(&self) -> Option<impl Fn(&ModelState) -> u64 + Sync> {
        self.0.heuristic()
    }
    fn is_tree(&self) -> bool {
        true
    }
    fn in_place(&self) -> Option<impl InPlace<ModelState, Choice>> {
        Some(self)
    }
}

impl InPlace<ModelState, Choice> for Altered {
    fn actions(&self, state: &ModelState, emit: impl FnMut(Choice)) {
        self.0.actions(state, emit);
    }
    fn apply(&self, state: &mut ModelState, choice: &Choice) {
        self.0.apply(state, choice);
    }
    fn undo(&self, state: &mut ModelState, choice: &Choice) {
        self.0.undo(state, choice);
    }
    fn replay(&self, state: &mut ModelState, choice: &Choice) -> bool {
        self.0.replay(state, choice)
    }
    fn cut(&self, state: &ModelState, budget: u64) -> Option<Choice> {
        self.0.cut(state, self.1(budget)).or_else(|| self.0.cut(state, budget))
    }
}

/// Different numbers, whose sum with weights that fall to 1 is to be least.
fn weighted(count: usize) -> Model {
    let mut model = Model::builder();
    let numbers = model.variables(count, 0..=i64::try_from(2 * count).unwrap());
    model.all_different(&numbers);
    model.minimize(numbers.iter().rev().zip(1..).map(|(x, weight)| x * weight).sum::<Sum>());
    model.build().unwrap()
}

#[test]
fn cuts_spare_a_search_most_moves_that_its_bound_would_refuse() {
    let model = weighted(7);
    let outcome = Search::new().threads(1).solve(&model).unwrap();
    // By the rearrangement inequality: 7 * 0 + 6 * 1 + ... + 1 * 6.
    assert_eq!(model.objective_value(outcome.cost().unwrap()), 56);
    assert!(outcome.stats().generated() < 3 * outcome.stats().expanded(), "{:?}", outcome.stats());
}

#[test]
fn check_finds_a_cut_that_is_too_deep() {
    let report = |budget| Check::new().run(&Altered(weighted(2), budget));
    assert!(report(|budget| budget).is_ok());
    let broken = report(|budget| budget.saturating_sub(1)).to_string();
    assert!(broken.contains("changes the least cost to a goal"), "{broken}");
}
