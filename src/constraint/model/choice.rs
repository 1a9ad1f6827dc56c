//! A move of a model, and its text.

use std::fmt;
use std::ops::RangeInclusive;

use crate::constraint::builder::Variable;
use crate::constraint::propagator::LIMIT;

/// What the objective's sum is called in a choice's text.
const OBJECTIVE: &str = "$objective";

/// A move of a [`Model`](super::Model): a variable is given a value, or narrowed to a range.
///
/// In a model with an objective, a choice may be about its sum. The last of a solution always is,
/// and has the solution's whole cost. As text, variables are called `x0`, `x1` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub(super) variable: Option<Variable>,
    pub(super) min: i64,
    pub(super) max: i64,
}

impl Choice {
    /// The choice of one of these values, for a solution to be replayed.
    #[inline]
    #[must_use]
    pub fn new(variable: Variable, values: RangeInclusive<i64>) -> Self {
        Self { variable: Some(variable), min: *values.start(), max: *values.end() }
    }

    /// As [`new`](Self::new), for the objective's sum.
    #[must_use]
    pub fn objective(values: RangeInclusive<i64>) -> Self {
        let [min, max] =
            [values.start(), values.end()].map(|it| *it.clamp(&(-2 * LIMIT), &(2 * LIMIT)));
        Self { variable: None, min, max }
    }

    /// The variable that is narrowed, or `None` for the objective's sum.
    #[must_use]
    pub fn variable(&self) -> Option<Variable> {
        self.variable
    }

    /// The values that are kept.
    #[must_use]
    pub fn values(&self) -> RangeInclusive<i64> {
        self.min..=self.max
    }

    /// Its text, with your name for its variable: `row=3`, `row=0..4` or `$objective=12`.
    pub fn named<N: fmt::Display>(&self, name: impl FnOnce(Variable) -> N) -> String {
        let (min, max) = (self.min, self.max);
        let name = self.variable.map_or_else(|| OBJECTIVE.to_owned(), |it| name(it).to_string());
        if min == max { format!("{name}={min}") } else { format!("{name}={min}..{max}") }
    }

    /// Reads what [`named`](Self::named) writes. `find` gives the variable that has a name. A
    /// plugin needs this to verify a solution of learning, whose choices backtracking may not offer.
    ///
    /// # Errors
    ///
    /// What is wrong with the text.
    pub fn read(text: &str, find: impl FnOnce(&str) -> Option<Variable>) -> Result<Self, String> {
        let form = || "a choice is a name and a number, such as x=1".to_owned();
        let (name, values) = text.split_once('=').ok_or_else(form)?;
        let (min, max) = values.split_once("..").unwrap_or((values, values));
        let [min, max] = [min, max].map(|end| end.trim().parse().map_err(|_| form()));
        let (name, values) = (name.trim(), min?..=max?);
        if name == OBJECTIVE {
            return Ok(Self::objective(values));
        }
        Ok(Self::new(find(name).ok_or_else(|| format!("nothing is called {name}"))?, values))
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.named(|variable| format!("x{}", variable.index())))
    }
}
