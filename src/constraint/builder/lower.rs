//! From the author's sums and literals to the statement's operands, atoms, clauses and sums.

use itertools::Itertools;

use super::ModelBuilder;
use super::sum::{Literal, Sum};
use crate::constraint::propagator::{
    Atom, Domain, LIMIT, Linear, NotEqual, Operand, Propagator, Test, UNBOUNDED, View,
};
use crate::constraint::statement::Table;

/// A longer sum is split into partial sums, so that one change does not cost a pass over it all.
const LONGEST_SUM: usize = 1 << 10;

/// How a sum compares with zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    NotEqual,
    AtMost,
}

/// A sum that cannot pass the limit, in which each variable occurs once and with a positive
/// coefficient.
#[derive(Clone, Default)]
pub(super) struct Terms {
    terms: Vec<(View, i64)>,
    constant: i64,
}

impl Terms {
    /// One more than its negative, which is at most zero exactly if it is not.
    pub(super) fn complement(&self) -> Self {
        let terms = self.terms.iter().map(|&(view, coefficient)| (-view, coefficient)).collect();
        Self { terms, constant: 1 - self.constant }
    }

    /// The atom that says the same as a comparison with zero, if the sum has one variable at most.
    pub(super) fn as_atom(&self, relation: Relation) -> Option<Atom> {
        let ((view, coefficient), most) = match self.terms[..] {
            [] => ((View::ZERO, 1), -self.constant),
            [term] => (term, -self.constant),
            _ => return None,
        };
        let equal =
            if most % coefficient == 0 { (view + 0).is(most / coefficient) } else { Atom::FALSE };
        Some(match relation {
            Relation::Equal => equal,
            Relation::NotEqual => !equal,
            Relation::AtMost => (view + 0).at_most(most.div_euclid(coefficient)),
        })
    }
}

impl ModelBuilder {
    /// Adds a variable that the author does not see.
    pub(super) fn fresh(&mut self, min: i64, max: i64) -> Operand {
        if min > max {
            self.clause([]);
        }
        self.statement.bounds.push(if min > max { (0, 0) } else { (min, max) });
        View::of(self.statement.bounds.len() - 1) + 0
    }

    pub(super) fn fresh_atom(&mut self) -> Atom {
        self.fresh(0, 1).at_least(1)
    }

    pub(super) fn range(&self, operand: Operand) -> (i64, i64) {
        self.statement.bounds.range(operand)
    }

    pub(super) fn post(&mut self, propagator: Propagator) {
        self.statement.propagators.push(propagator);
    }

    pub(super) fn atom(&mut self, literal: impl Into<Literal>) -> Atom {
        let Literal { variable, atom } = literal.into();
        let view = variable.map_or(View::ZERO, |variable| self.view(variable));
        self.simplify(Atom { view: view.negated_if(atom.view.is_negated()), ..atom })
    }

    pub(super) fn atoms(
        &mut self,
        literals: impl IntoIterator<Item = impl Into<Literal>>,
    ) -> Vec<Atom> {
        literals.into_iter().map(|literal| self.atom(literal)).collect()
    }

    /// A constant if the ranges decide the atom, and a bound if its variable has two values.
    pub(super) fn simplify(&self, atom: Atom) -> Atom {
        let bounds = self.statement.bounds.as_slice();
        if bounds.holds(atom) || bounds.holds(!atom) {
            return if bounds.holds(atom) { Atom::TRUE } else { Atom::FALSE };
        }
        let (min, max) = bounds.bounds(atom.view);
        if atom.test == Test::AtLeast || max - min > 1 {
            return atom;
        }
        let greater = atom.view.at_least(max);
        if (atom.value == max) == (atom.test == Test::Is) { greater } else { !greater }
    }

    pub(super) fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        let atoms = atoms.into_iter().map(|atom| self.simplify(atom));
        let atoms: Box<[Atom]> = atoms.filter(|&atom| atom != Atom::FALSE).collect();
        if !atoms.contains(&Atom::TRUE) {
            self.statement.clauses.push(atoms);
        }
    }

    /// Makes two atoms hold together or not at all.
    pub(super) fn equate(&mut self, a: Atom, b: Atom) {
        let (a, b) = (self.simplify(a), self.simplify(b));
        self.clause([!a, b]);
        self.clause([a, !b]);
        let (flag, atom) = if is_canonical(b) { (a, b) } else { (!a, !b) };
        let bounds = self.statement.bounds.as_slice();
        if is_canonical(flag) && bounds.bounds(flag.view) == (0, 1) && bounds.size(atom.view) > 2 {
            self.statement.indicators.entry(atom).or_insert(flag.view);
        }
    }

    /// An atom that holds exactly if one of these does.
    pub(super) fn either(&mut self, atoms: &[Atom]) -> Atom {
        let open = atoms
            .iter()
            .map(|&atom| self.simplify(atom))
            .filter(|&it| it != Atom::FALSE)
            .collect_vec();
        match open[..] {
            [] => Atom::FALSE,
            [atom] => atom,
            _ if open.contains(&Atom::TRUE) => Atom::TRUE,
            _ => {
                let some = self.fresh_atom();
                for &atom in &open {
                    self.clause([!atom, some]);
                }
                self.clause(open.into_iter().chain([!some]));
                some
            }
        }
    }

    /// 1 if the atom holds, else 0.
    pub(super) fn indicator(&mut self, atom: Atom) -> Operand {
        let atom = self.simplify(atom);
        if atom.view.variable() == 0 {
            return Operand::constant(i64::from(atom == Atom::TRUE));
        } else if self.statement.bounds.size(atom.view) == 2 {
            return atom.view + (1 - atom.value);
        } else if !is_canonical(atom) {
            return -self.indicator(!atom) + 1;
        }
        if !self.statement.indicators.contains_key(&atom) {
            let flag = self.fresh_atom();
            self.equate(flag, atom);
        }
        self.statement.indicators[&atom] + 0
    }

    /// A bound that says the same as the atom.
    fn condition(&mut self, atom: Atom) -> Atom {
        let atom = self.simplify(atom);
        if atom.test == Test::AtLeast { atom } else { self.indicator(atom).at_least(1) }
    }

    pub(super) fn terms(&mut self, sum: Sum) -> Terms {
        if sum.has_overflowed {
            return self.too_large();
        }
        let mut parts = Vec::with_capacity(sum.terms.len() + sum.literals.len());
        parts.extend(sum.terms.iter().map(|&(variable, by)| (self.view(variable) + 0, by)));
        for (literal, by) in sum.literals {
            let atom = self.atom(literal);
            parts.push((self.indicator(atom), by));
        }
        self.combine(parts, sum.constant)
    }

    fn too_large(&mut self) -> Terms {
        self.refuse("has a sum that can pass ±10^18");
        Terms::default()
    }

    /// Collects like terms, and checks that no part of the sum can pass the limit.
    pub(super) fn combine(
        &mut self,
        parts: impl IntoIterator<Item = (Operand, i64)>,
        constant: i64,
    ) -> Terms {
        self.try_combine(parts, constant).unwrap_or_else(|| self.too_large())
    }

    pub(super) fn try_combine(
        &self,
        parts: impl IntoIterator<Item = (Operand, i64)>,
        mut constant: i64,
    ) -> Option<Terms> {
        let parts = parts.into_iter();
        let mut terms: Vec<(View, i64)> = Vec::with_capacity(parts.size_hint().0);
        for (Operand { view, offset }, by) in parts {
            constant = constant.checked_add(offset.checked_mul(by)?)?;
            terms.push((View::of(view.variable()), by.checked_mul(view.orient(1))?));
        }
        terms.sort_unstable();
        let (mut size, mut kept) = (constant.checked_abs()?, 0);
        for at in 0..terms.len() {
            let (view, by) = terms[at];
            if let Some(next) = terms.get_mut(at + 1).filter(|next| next.0 == view) {
                next.1 = next.1.checked_add(by)?;
                continue;
            }
            let (min, max) = self.statement.bounds[view.variable()];
            size = size.checked_add(by.checked_abs()?.checked_mul(max.max(-min).max(1))?)?;
            if min == max {
                constant += by * min;
            } else if by != 0 {
                (terms[kept], kept) = ((view.negated_if(by < 0), by.abs()), kept + 1);
            }
        }
        terms.truncate(kept);
        (size <= LIMIT).then_some(Terms { terms, constant })
    }

    /// The sum as an operand, by a new variable if need be.
    pub(super) fn operand(&mut self, sum: impl Into<Sum>) -> Operand {
        let terms = self.terms(sum.into());
        match terms.terms[..] {
            [] => Operand::constant(terms.constant),
            [(view, 1)] => view + terms.constant,
            _ => self.define(terms),
        }
    }

    pub(super) fn operands(
        &mut self,
        sums: impl IntoIterator<Item = impl Into<Sum>>,
    ) -> Vec<Operand> {
        sums.into_iter().map(|sum| self.operand(sum)).collect()
    }

    /// A new variable that equals the sum.
    pub(super) fn define(&mut self, mut sum: Terms) -> Operand {
        let ends = sum.terms.iter().map(|&(view, by)| (self.range(view + 0), by));
        let add = |(min, max), ((low, high), by)| (min + low * by, max + high * by);
        let (min, max) = ends.fold((sum.constant, sum.constant), add);
        let variable = self.fresh(min, max);
        sum.terms.push((-variable.view, 1));
        self.linear(sum, Relation::Equal, Atom::TRUE);
        variable
    }

    /// If the condition holds, the sum compares so with zero.
    pub(super) fn linear(&mut self, sum: Terms, relation: Relation, condition: Atom) {
        if let Some(atom) = sum.as_atom(relation) {
            return self.clause([!condition, atom]);
        }
        let condition = self.condition(condition);
        // Dividing by the coefficients' common divisor refutes `2x + 2y = 1` at once.
        let Terms { mut terms, constant } = sum;
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1));
        let max = (-constant).div_euclid(divisor);
        match relation {
            _ if condition == Atom::FALSE => return,
            Relation::Equal if constant % divisor != 0 => return self.clause([!condition]),
            Relation::NotEqual if constant % divisor != 0 => return,
            _ if divisor > 1 => terms.iter_mut().for_each(|term| term.1 /= divisor),
            _ => {}
        }
        if terms.len() > LONGEST_SUM {
            let partial =
                |terms: &[_]| (self.define(Terms { terms: terms.into(), constant: 0 }).view, 1);
            terms = terms.chunks(terms.len().isqrt()).map(partial).collect();
        }
        let terms = terms.into();
        self.post(match relation {
            Relation::Equal => Propagator::Linear(Linear { terms, min: max, max, condition }),
            Relation::AtMost => {
                Propagator::Linear(Linear { terms, min: -UNBOUNDED, max, condition })
            }
            Relation::NotEqual => {
                Propagator::NotEqual(NotEqual { terms, excluded: max, condition })
            }
        });
    }

    /// If the condition holds, the operands' total compares so with zero.
    pub(super) fn compare<const N: usize>(
        &mut self,
        parts: [Operand; N],
        relation: Relation,
        condition: Atom,
    ) {
        let sum = self.combine(parts.map(|part| (part, 1)), 0);
        self.linear(sum, relation, condition);
    }

    /// An atom that holds exactly if the operands' total is at most zero.
    pub(super) fn is_at_most_zero<const N: usize>(&mut self, parts: [Operand; N]) -> Atom {
        let (min, max) =
            parts.iter().map(|&it| self.range(it)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        if min > 0 || max <= 0 {
            return if min > 0 { Atom::FALSE } else { Atom::TRUE };
        }
        let sum = self.combine(parts.map(|part| (part, 1)), 0);
        sum.as_atom(Relation::AtMost).unwrap_or_else(|| {
            let holds = self.fresh_atom();
            self.linear(sum.complement(), Relation::AtMost, !holds);
            self.linear(sum, Relation::AtMost, holds);
            holds
        })
    }

    pub(super) fn restrict(&mut self, operand: Operand, min: i64, max: i64) {
        self.clause([operand.at_least(min)]);
        self.clause([operand.at_most(max)]);
    }

    /// The operands' values are one of these rows, which must be as long.
    pub(super) fn allow(
        &mut self,
        columns: &[Operand],
        rows: impl IntoIterator<Item = impl AsRef<[i64]>>,
    ) {
        let mut entries = Vec::new();
        let mut is_possible = false;
        for row in rows {
            let cells = columns.iter().zip(row.as_ref());
            let fits = |(&column, value)| {
                let (min, max) = self.range(column);
                (min..=max).contains(value)
            };
            if cells.clone().all(fits) {
                entries.extend(cells.map(|(column, &value)| column.is(value).value));
                is_possible = true;
            }
        }
        if !is_possible {
            self.clause([]);
        } else if !columns.is_empty() {
            let rows = entries
                .chunks(columns.len())
                .sorted_unstable()
                .dedup()
                .flatten()
                .copied()
                .collect();
            let variables = columns.iter().map(|column| View::of(column.view.variable())).collect();
            self.statement.tables.push(Table { variables, rows });
        }
    }
}

/// Of an atom and its negation, whether this is the one that an indicator is kept for.
fn is_canonical(atom: Atom) -> bool {
    atom.test != Test::IsNot && !atom.view.is_negated()
}

fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}

/// A length or a place, as a value.
pub(super) fn number(count: usize) -> i64 {
    (count as u64).cast_signed()
}
