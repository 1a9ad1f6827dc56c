//! The constraints that may depend on a literal.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::ModelBuilder;
use super::lower::Relation;
use super::sum::{Literal, Sum, Variable};
use crate::constraint::propagator::{Atom, Operand};

/// Where there are no more values than this, membership of a set is said value by value.
const MOST_LISTED: i64 = 1 << 8;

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

impl<'a> Conditional<'a> {
    pub(super) fn new(model: &'a mut ModelBuilder, condition: Literal, is_exact: bool) -> Self {
        let holds = model.begin().atom(condition);
        Self { model, holds, fails: if is_exact { !holds } else { Atom::FALSE } }
    }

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
        if fails != Atom::FALSE {
            for &atom in atoms {
                model.clause([!fails, !atom]);
            }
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
        let inside =
            clipped.filter(|it| it.0 <= it.1).sorted_unstable().coalesce(join).collect_vec();
        let ends =
            [(min, min - 1)].into_iter().chain(inside.iter().copied()).chain([(max + 1, max)]);
        let gaps = ends.tuple_windows().map(|(a, b)| (a.1 + 1, b.0 - 1));
        let outside = gaps.filter(|it| it.0 <= it.1).collect_vec();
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
        if self.holds == Atom::TRUE {
            return self.model.allow(&columns, rows);
        }
        let matches = rows.iter().map(|row| {
            let cells = variables.iter().zip(row.as_ref());
            let differences =
                self.model.atoms(cells.map(|(variable, &value)| variable.is_not(value)));
            !self.model.either(&differences)
        });
        let matches = matches.collect_vec();
        self.some_atom(&matches);
    }
}

type Ranges = [(i64, i64)];

impl ModelBuilder {
    /// If the condition holds, an operand is in the first ranges and not in the second, which
    /// together are all its values.
    fn confine(&mut self, operand: Operand, inside: &Ranges, outside: &Ranges, condition: Atom) {
        let count: i64 = inside.iter().map(|it| it.1 - it.0 + 1).sum();
        let values = inside.iter().flat_map(|it| it.0..=it.1);
        let ((min, max), has_gaps) = (self.range(operand), inside.len() > 1);
        if condition == Atom::TRUE && has_gaps && count <= MOST_LISTED * MOST_LISTED {
            return self.allow(&[operand], values.map(|value| [value]));
        }
        let is_listed = has_gaps && max - min < MOST_LISTED;
        for &(from, to) in outside {
            if (is_listed || from == to) && from > min && to < max {
                (from..=to).for_each(|value| self.clause([!condition, operand.is_not(value)]));
            } else {
                self.clause([!condition, operand.at_most(from - 1), operand.at_least(to + 1)]);
            }
        }
        if is_listed {
            self.clause(values.map(|value| operand.is(value)).chain([!condition]));
        }
    }
}
