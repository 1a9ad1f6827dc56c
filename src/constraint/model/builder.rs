//! A model as its author states it.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use super::compile::{Constraint, Relation, Statement};
use super::problem::Model;
use super::sum::{Sum, Variable};
use crate::Error;

/// The variables and constraints of a [`Model`], from [`Model::builder`].
///
/// Every value, and every sum whatever values its variables take, must lie within ±10¹⁸.
/// [`build`](Self::build) checks that.
#[derive(Default)]
pub struct ModelBuilder(Statement);

impl ModelBuilder {
    /// Adds a variable that takes one of the values in a range, such as `1..=9`. An empty range
    /// leaves the model without solutions.
    pub fn variable(&mut self, values: impl RangeBounds<i64>) -> Variable {
        let min = match values.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => i64::MIN,
        };
        let max = match values.end_bound() {
            Bound::Included(&max) => max,
            Bound::Excluded(&above) => above.saturating_sub(1),
            Bound::Unbounded => i64::MAX,
        };
        self.0.bounds.push((min, max));
        Variable(self.0.bounds.len() as u32 - 1)
    }

    /// Adds `count` variables with the same range.
    pub fn variables(&mut self, count: usize, values: impl RangeBounds<i64>) -> Vec<Variable> {
        (0..count).map(|_| self.variable((values.start_bound(), values.end_bound()))).collect()
    }

    /// No two of these are equal. Each is a variable, a variable with an offset such as `x + 3`, or
    /// any other sum.
    pub fn all_different(&mut self, members: impl IntoIterator<Item = impl Into<Sum>>) {
        self.add(Constraint::AllDifferent(members.into_iter().map(Into::into).collect()));
    }

    /// `left = right`.
    pub fn equal(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.add(Constraint::Linear(left.into() - right, Relation::Equal));
    }

    /// `left ≠ right`.
    pub fn not_equal(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.add(Constraint::Linear(left.into() - right, Relation::NotEqual));
    }

    /// `left ≤ right`.
    pub fn at_most(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.add(Constraint::Linear(left.into() - right, Relation::AtMost));
    }

    /// `left ≥ right`.
    pub fn at_least(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.at_most(right, left);
    }

    /// The variables' values, in order, are one of these rows.
    pub fn table(
        &mut self,
        variables: &[Variable],
        rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    ) {
        let (mut entries, mut lengths) = (Vec::new(), Vec::new());
        for row in rows {
            entries.extend_from_slice(row.as_ref());
            lengths.push(row.as_ref().len());
        }
        self.add(Constraint::Table { variables: variables.to_vec(), entries, lengths });
    }

    /// `test` accepts the variables' values, which it is given in order. It is asked once all but
    /// one of them are known, so several tests of a few variables each prune sooner than one of many.
    pub fn predicate(
        &mut self,
        variables: &[Variable],
        test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
    ) {
        self.add(Constraint::Predicate(variables.to_vec(), Box::new(test)));
    }

    /// Makes the best solution the one with the least value of this sum. It replaces an earlier
    /// objective.
    pub fn minimize(&mut self, sum: impl Into<Sum>) {
        self.0.objective = Some((sum.into(), 1));
    }

    /// Makes the best solution the one with the greatest value of this sum. It replaces an earlier
    /// objective.
    pub fn maximize(&mut self, sum: impl Into<Sum>) {
        self.0.objective = Some((sum.into(), -1));
    }

    /// Declares a symmetry, by where it takes each variable with each value of its range. Products
    /// need not be declared: a turn and a reflection give all eight symmetries of a square.
    ///
    /// It must map solutions to solutions with the same objective, which [`check`](crate::check)
    /// tests. Counting uses symmetries to save work, and [`distinct`](crate::Search::distinct)
    /// counts the classes of solutions under them.
    pub fn symmetry(
        &mut self,
        image: impl Fn(Variable, i64) -> (Variable, i64) + Send + Sync + 'static,
    ) {
        self.0.symmetries.push(Box::new(image));
    }

    /// The model, ready to be searched. Constraints that contradict one another are no error: the
    /// search reports that there is no solution.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidProblem`] if a value or a sum can pass ±10¹⁸, a table's row has the wrong
    /// length, a variable is not one of this builder's, or a symmetry is no permutation or makes a
    /// group that is too large to list.
    pub fn build(self) -> Result<Model, Error> {
        self.0.compile().map_err(Error::InvalidProblem)
    }

    fn add(&mut self, constraint: Constraint) {
        self.0.constraints.push(constraint);
    }
}

impl fmt::Debug for ModelBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelBuilder")
            .field("variables", &self.0.bounds.len())
            .field("constraints", &self.0.constraints.len())
            .finish_non_exhaustive()
    }
}

impl Model {
    /// A model with no variables yet.
    #[must_use]
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }
}
