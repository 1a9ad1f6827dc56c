//! A model's choices as text, such as `S=9` or `carry2=0..4`, and what each one fixes.

use statewalk::Solution;
use statewalk::constraint::{Choice, Model, ModelState, Variable};

pub(crate) type ModelSolution = Solution<ModelState, Choice, u64>;

/// When and how a solution gives a variable its value.
#[derive(Clone, Copy)]
pub(crate) struct Fixing {
    /// The number of choices after which the value is known.
    pub(crate) step: u64,
    pub(crate) value: i64,
    /// Whether that step chose it. Otherwise it follows from the constraints.
    pub(crate) is_chosen: bool,
}

pub(crate) fn fixings(model: &Model, path: &ModelSolution, of: &[Variable]) -> Vec<Option<Fixing>> {
    let chosen = std::iter::once(None).chain(path.actions().map(|choice| choice.variable()));
    let mut fixings = vec![None; of.len()];
    for ((step, state), chosen) in (0..).zip(path.states(model)).zip(chosen) {
        for (fixing, &variable) in fixings.iter_mut().zip(of).filter(|it| it.0.is_none()) {
            let is_chosen = chosen == Some(variable);
            *fixing = model.value(&state, variable).map(|value| Fixing { step, value, is_chosen });
        }
    }
    fixings
}

/// A name for each variable of a model, in the order in which they were made.
#[derive(Default)]
pub(crate) struct VariableNames(Vec<(Variable, String)>);

impl VariableNames {
    pub(crate) fn add(&mut self, variable: Variable, name: String) -> Variable {
        self.0.push((variable, name));
        variable
    }

    pub(crate) fn text(&self, choice: &Choice) -> String {
        choice.named(|variable| &self.0[variable.index()].1).replace("$objective", "sum")
    }

    pub(crate) fn read(&self, text: &str) -> Result<Choice, String> {
        let text = text.replace(char::is_whitespace, "").replace(':', "=");
        let is_same = |one: &str, other: &str| one.to_lowercase() == other.to_lowercase();
        let find = |name: &str| self.0.iter().find(|it| is_same(&it.1, name)).map(|it| it.0);
        let example = self.0.first().map_or("A", |(_, name)| name);
        Choice::read(&text, find).map_err(|fault| fault.replace("x=1", &format!("{example}=1")))
    }
}
