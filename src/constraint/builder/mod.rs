//! A model as its author states it.
//!
//! Each method of [`ModelBuilder`] resolves its arguments and adds to a [`Statement`]. Most
//! constraints are a few of the engines' own, over new variables that the author does not see.
//! Those must follow from the author's by propagation, so that they never multiply the solutions.

mod arithmetic;
mod lower;
mod schedule;
mod structure;
mod sum;

use std::fmt;
use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::sync::Arc;

use itertools::Itertools;
pub use schedule::Task;
use sum::Relation;
pub use sum::{Literal, Sum, Sums, Variable};

use super::propagator::{Atom, LIMIT, Predicate, Propagator, View};
use super::statement::{Phase, Statement, ValueOrder, VariableOrder};
use crate::Error;

type Image = Arc<dyn Fn(Variable, i64) -> (Variable, i64) + Send + Sync>;

/// The variables and constraints of a [`Model`](super::Model), from
/// [`Model::builder`](super::Model::builder).
///
/// Every value, and every sum whatever values its variables take, must lie within ±10¹⁸.
/// [`build`](Self::build) checks that. Places in a list count from 0. A clone shares the variables
/// that have been made so far.
#[derive(Clone)]
pub struct ModelBuilder {
    pub(super) statement: Statement,
    pub(super) variables: Vec<Variable>,
    /// 1 if the author's sum is minimised, and -1 if it is maximised.
    pub(super) sign: i64,
    pub(super) symmetries: Vec<Image>,
    /// How many constraints have been stated, and what is being stated now.
    constraints: usize,
    subject: Option<&'static str>,
    /// What the first mistake is in, and what is wrong with it.
    mistake: Option<(String, String)>,
}

impl Default for ModelBuilder {
    fn default() -> Self {
        let statement = Statement { bounds: vec![(0, 0)], ..Statement::default() };
        let (variables, symmetries, subject, mistake) = Default::default();
        Self { statement, variables, sign: 1, symmetries, constraints: 0, subject, mistake }
    }
}

impl ModelBuilder {
    /// Adds a variable that takes one of the values in a range, such as `1..=9`. An empty range
    /// leaves the model without solutions.
    pub fn variable(&mut self, values: impl RangeBounds<i64>) -> Variable {
        let mut min = match values.start_bound() {
            Bound::Included(&min) => min,
            Bound::Excluded(&below) => below.saturating_add(1),
            Bound::Unbounded => i64::MIN,
        };
        let mut max = match values.end_bound() {
            Bound::Included(&max) => max,
            Bound::Excluded(&above) => above.saturating_sub(1),
            Bound::Unbounded => i64::MAX,
        };
        let index = self.variables.len();
        if min <= max && (min < -LIMIT || max > LIMIT) {
            let subject = format!("the variable of index {index}");
            self.mistake.get_or_insert((subject, "has values beyond ±10^18".to_owned()));
            (min, max) = (0, 0);
        }
        let view = self.fresh(min, max).view;
        self.statement.stated.push(view);
        self.variables.push(Variable::new(index));
        self.variables[index]
    }

    /// Adds `count` variables with the same range.
    pub fn variables(&mut self, count: usize, values: impl RangeBounds<i64>) -> Vec<Variable> {
        (0..count).map(|_| self.variable((values.start_bound(), values.end_bound()))).collect()
    }

    /// Adds a variable that is 0 or 1, and so serves as a [`Literal`].
    pub fn boolean(&mut self) -> Variable {
        self.variable(0..=1)
    }

    /// Adds `count` booleans.
    pub fn booleans(&mut self, count: usize) -> Vec<Variable> {
        self.variables(count, 0..=1)
    }

    /// The constraint that follows need hold only if this literal does, as in
    /// `model.only_if(late).at_least(fee, 10)`.
    pub fn only_if(&mut self, condition: impl Into<Literal>) -> Conditional<'_> {
        Conditional { holds: self.begin().atom(condition), fails: Atom::FALSE, model: self }
    }

    /// The constraint that follows holds exactly if this literal does.
    pub fn iff(&mut self, condition: impl Into<Literal>) -> Conditional<'_> {
        let holds = self.begin().atom(condition);
        Conditional { model: self, holds, fails: !holds }
    }

    /// `left = right`.
    pub fn equal(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.only_if(true).equal(left, right);
    }

    /// `left ≠ right`.
    pub fn not_equal(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.only_if(true).not_equal(left, right);
    }

    /// `left ≤ right`.
    pub fn at_most(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.only_if(true).at_most(left, right);
    }

    /// `left ≥ right`.
    pub fn at_least(&mut self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.at_most(right, left);
    }

    /// A sum lies in one of these ranges.
    pub fn within(
        &mut self,
        sum: impl Into<Sum>,
        ranges: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) {
        self.only_if(true).within(sum, ranges);
    }

    /// At least one of the literals holds: a clause.
    pub fn any_of(&mut self, literals: impl IntoIterator<Item = impl Into<Literal>>) {
        self.only_if(true).any_of(literals);
    }

    /// Each of the literals holds.
    pub fn all_of(&mut self, literals: impl IntoIterator<Item = impl Into<Literal>>) {
        self.only_if(true).all_of(literals);
    }

    /// If the first literal holds, so does the second.
    pub fn implies(&mut self, condition: impl Into<Literal>, consequence: impl Into<Literal>) {
        self.only_if(condition).any_of([consequence]);
    }

    /// The variables' values, in order, are one of these rows.
    pub fn table(
        &mut self,
        variables: &[Variable],
        rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    ) {
        self.only_if(true).table(variables, rows);
    }

    /// `test` accepts the variables' values, which it is given in order. It is asked once all but
    /// one of them are known, so several tests of a few variables each prune sooner than one of many.
    pub fn predicate(
        &mut self,
        variables: &[Variable],
        test: impl Fn(&[i64]) -> bool + Send + Sync + 'static,
    ) {
        let variables = self.begin().views(variables).into();
        self.post(Propagator::Predicate(Predicate { variables, accepts: Arc::new(test) }));
    }

    /// Makes the best solution the one with the least value of this sum. It replaces an earlier
    /// objective.
    pub fn minimize(&mut self, sum: impl Into<Sum>) {
        self.optimize(sum.into(), 1);
    }

    /// Makes the best solution the one with the greatest value of this sum. It replaces an earlier
    /// objective.
    pub fn maximize(&mut self, sum: impl Into<Sum>) {
        self.optimize(sum.into(), -1);
    }

    fn optimize(&mut self, sum: Sum, sign: i64) {
        (self.subject, self.sign) = (Some("the objective"), sign);
        self.statement.objective = Some(self.operand(sum * sign));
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
        self.symmetries.push(Arc::new(image));
    }

    /// Counts and lists as one all the solutions that agree on these variables and on the
    /// objective. Only [`Strategy::Learning`](crate::Strategy::Learning) can.
    pub fn distinguish(&mut self, variables: &[Variable]) {
        self.subject = Some("`distinguish`");
        self.statement.projection = Some(self.views(variables));
    }

    /// Has a search branch on these variables, after those of earlier calls and before any other.
    /// The learning engine takes turns between this order and its own.
    pub fn branch_on(&mut self, variables: &[Variable], order: VariableOrder, values: ValueOrder) {
        self.subject = Some("`branch_on`");
        let variables = self.views(variables).into();
        self.statement.phases.push(Phase { variables, order, values });
    }

    /// Has the learning engine's first thread keep to the order of [`branch_on`](Self::branch_on).
    pub fn branch_strictly(&mut self) {
        self.statement.is_strict = true;
    }

    /// Has the learning engine try this value first, such as that of a known good solution. It
    /// need not be possible.
    pub fn hint(&mut self, variable: Variable, value: i64) {
        self.subject = Some("`hint`");
        let view = self.view(variable);
        self.statement.hints.push((view, value.clamp(-LIMIT, LIMIT)));
    }

    /// Seeds the learning engine's random choices. On one thread, a seed always gives the same
    /// solution. Any but 0, the default, also has it try random values first.
    pub fn seed(&mut self, seed: u64) {
        self.statement.seed = seed;
    }

    /// Looks for a mistake in what has been stated so far.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidProblem`] if a value or a sum can pass ±10¹⁸, a variable is not one of this
    /// builder's, or a constraint's lists do not fit together.
    pub fn check(&self) -> Result<(), Error> {
        let Some((subject, fault)) = &self.mistake else { return Ok(()) };
        Err(Error::InvalidProblem(format!("{subject} {fault}")))
    }

    /// What [`check`](Self::check) finds, without the words that say where, for a caller that has
    /// its own names for the constraints: "has a variable of another model".
    #[must_use]
    pub fn fault(&self) -> Option<&str> {
        self.mistake.as_ref().map(|(_, fault)| fault.as_str())
    }

    /// Begins the next constraint.
    fn begin(&mut self) -> &mut Self {
        (self.constraints, self.subject) = (self.constraints + 1, None);
        self
    }

    /// Notes a mistake in what is being stated.
    fn refuse(&mut self, fault: String) {
        let subject =
            self.subject.map_or_else(|| format!("constraint {}", self.constraints), str::to_owned);
        self.mistake.get_or_insert((subject, fault));
    }

    fn view(&mut self, variable: Variable) -> View {
        if variable.is_among(&self.variables) {
            return self.statement.stated[variable.index()];
        }
        self.refuse("has a variable of another model".to_owned());
        View::ZERO
    }

    fn views(&mut self, variables: &[Variable]) -> Vec<View> {
        variables.iter().map(|&variable| self.view(variable)).collect()
    }
}

impl fmt::Debug for ModelBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelBuilder")
            .field("variables", &self.variables.len())
            .field("constraints", &self.constraints)
            .finish_non_exhaustive()
    }
}

/// A condition from [`ModelBuilder::only_if`] or [`ModelBuilder::iff`], which awaits its
/// constraint. Each method means what the builder's method of that name does.
#[derive(Debug)]
#[must_use = "a condition does nothing without its constraint"]
pub struct Conditional<'a> {
    model: &'a mut ModelBuilder,
    /// When the constraint must hold, and when it must not.
    holds: Atom,
    fails: Atom,
}

impl Conditional<'_> {
    fn negated(self) -> Self {
        Self { holds: self.fails, fails: self.holds, model: self.model }
    }

    /// `left = right`.
    pub fn equal(self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.compare(left.into() - right, Relation::Equal);
    }

    /// `left ≠ right`.
    pub fn not_equal(self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.negated().equal(left, right);
    }

    /// `left ≤ right`.
    pub fn at_most(self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.compare(left.into() - right, Relation::AtMost);
    }

    /// `left ≥ right`.
    pub fn at_least(self, left: impl Into<Sum>, right: impl Into<Sum>) {
        self.at_most(right, left);
    }

    fn compare(self, sum: Sum, relation: Relation) {
        let sum = self.model.terms(sum);
        match sum.as_atom(relation) {
            Some(atom) => self.some_atom(&[atom]),
            None => self.model.reify(sum, relation, self.holds, self.fails),
        }
    }

    /// At least one of the literals holds.
    pub fn any_of(self, literals: impl IntoIterator<Item = impl Into<Literal>>) {
        let atoms = self.model.atoms(literals);
        self.some_atom(&atoms);
    }

    /// Each of the literals holds.
    pub fn all_of(self, literals: impl IntoIterator<Item = impl Into<Literal>>) {
        self.negated().any_of(literals.into_iter().map(|literal| !literal.into()));
    }

    fn some_atom(self, atoms: &[Atom]) {
        let Self { model, holds, fails } = self;
        if let &[atom] = atoms
            && fails == !holds
        {
            return model.equate(holds, atom);
        }
        model.clause(atoms.iter().copied().chain([!holds]));
        for &atom in atoms.iter().filter(|_| fails != Atom::FALSE) {
            model.clause([!fails, !atom]);
        }
    }

    /// A sum lies in one of these ranges.
    pub fn within(
        self,
        sum: impl Into<Sum>,
        ranges: impl IntoIterator<Item = RangeInclusive<i64>>,
    ) {
        let operand = self.model.operand(sum);
        let (min, max) = self.model.range(operand);
        let clipped = ranges.into_iter().map(|it| (min.max(*it.start()), max.min(*it.end())));
        let join = |a: (i64, i64), b: (i64, i64)| {
            if b.0 <= a.1 + 1 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) }
        };
        let has_values = |it: &(i64, i64)| it.0 <= it.1;
        let inside = clipped.filter(has_values).sorted_unstable().coalesce(join).collect_vec();
        let ends = itertools::chain!([(min, min - 1)], inside.clone(), [(max + 1, max)]);
        let gaps = ends.tuple_windows().map(|(a, b)| (a.1 + 1, b.0 - 1));
        let outside = gaps.filter(has_values).collect_vec();
        self.model.confine(operand, &inside, &outside, self.holds);
        self.model.confine(operand, &outside, &inside, self.fails);
    }

    /// The variables' values, in order, are one of these rows.
    pub fn table(self, variables: &[Variable], rows: impl IntoIterator<Item = impl AsRef<[i64]>>) {
        let columns = self.model.views(variables).into_iter().map(|view| view + 0).collect_vec();
        let (rows, arity) = (rows.into_iter().collect_vec(), columns.len());
        if let Some((place, row)) = rows.iter().find_position(|row| row.as_ref().len() != arity) {
            let (number, length) = (place + 1, row.as_ref().len());
            let fault = format!("needs rows of length {arity}, but row {number} has {length}");
            return self.model.refuse(fault);
        }
        if self.holds == Atom::TRUE && arity > 0 {
            let cells = rows.into_iter().flat_map(|row| (0..arity).map(move |at| row.as_ref()[at]));
            return self.model.allow(&columns, &cells.collect_vec());
        }
        let matches = rows.iter().map(|row| {
            let differs = variables.iter().zip(row.as_ref()).map(|(it, &value)| it.is_not(value));
            let differs = self.model.atoms(differs);
            !self.model.either(&differs)
        });
        let matches = matches.collect_vec();
        self.some_atom(&matches);
    }
}
