//! From the author's sums and literals to the statement's operands, atoms, clauses and sums.

use itertools::Itertools;

use super::ModelBuilder;
use super::sum::{Literal, Relation, Sum, Sums};
use crate::constraint::propagator::{
    Atom, Domain, LIMIT, Linear, NotEqual, Operand, Propagator, Test, UNBOUNDED, View, as_value,
};
use crate::constraint::statement::TableRows;

/// A longer sum is split into partial sums, so that one change does not cost a pass over it all.
const LONGEST_SUM: usize = 1 << 10;
/// The terms of a partial sum, which are split again until no more are left. So a change costs this
/// many steps at each level of a tree.
const PARTIAL_TERMS: usize = 1 << 5;
/// Where there are no more values than this, membership of a set is said value by value.
const MOST_LISTED: i64 = 1 << 8;

type Ranges = [(i64, i64)];

/// A sum that cannot pass the limit, in which each variable occurs once and with a positive
/// coefficient.
#[derive(Clone, Default)]
pub(super) struct FlatSum {
    terms: Vec<(View, i64)>,
    constant: i64,
}

impl FlatSum {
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

    pub(super) fn atoms<L: Into<Literal>>(&mut self, of: impl IntoIterator<Item = L>) -> Vec<Atom> {
        of.into_iter().map(|literal| self.atom(literal)).collect()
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

    /// Those of the atoms that the ranges leave open; `None` if one surely holds.
    fn open(&self, atoms: &mut dyn Iterator<Item = Atom>) -> Option<Box<[Atom]>> {
        let atoms = atoms.map(|atom| self.simplify(atom));
        let open: Box<[Atom]> = atoms.filter(|&atom| atom != Atom::FALSE).collect();
        (!open.contains(&Atom::TRUE)).then_some(open)
    }

    pub(super) fn clause(&mut self, atoms: impl IntoIterator<Item = Atom>) {
        self.statement.clauses.extend(self.open(&mut atoms.into_iter()));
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
        let Some(open) = self.open(&mut atoms.iter().copied()) else { return Atom::TRUE };
        if open.len() < 2 {
            return open.first().copied().unwrap_or(Atom::FALSE);
        }
        let some = self.fresh_atom();
        open.iter().for_each(|&atom| self.clause([!atom, some]));
        self.clause(open.into_iter().chain([!some]));
        some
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

    pub(super) fn terms(&mut self, sum: Sum) -> FlatSum {
        let mut parts = Vec::with_capacity(sum.terms.len() + sum.literals.len());
        parts.extend(sum.terms.iter().map(|&(variable, by)| (self.view(variable) + 0, by)));
        for (literal, by) in sum.literals {
            let atom = self.atom(literal);
            parts.push((self.indicator(atom), by));
        }
        self.checked(self.combine(&parts, sum.constant).filter(|_| !sum.has_overflowed))
    }

    fn checked(&mut self, sum: Option<FlatSum>) -> FlatSum {
        if sum.is_none() {
            self.refuse("has a sum that can pass ±10^18".to_owned());
        }
        sum.unwrap_or_default()
    }

    /// Collects like terms; `None` if any part of the sum can pass the limit.
    pub(super) fn combine(&self, parts: &[(Operand, i64)], mut constant: i64) -> Option<FlatSum> {
        let mut terms: Vec<(View, i64)> = Vec::with_capacity(parts.len());
        for &(Operand { view, offset }, by) in parts {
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
        (size <= LIMIT).then_some(FlatSum { terms, constant })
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

    pub(super) fn operands(&mut self, sums: impl Sums) -> Vec<Operand> {
        sums.into_iter().map(|sum| self.operand(sum)).collect()
    }

    /// A new variable that equals the sum.
    pub(super) fn define(&mut self, mut sum: FlatSum) -> Operand {
        let ends = sum.terms.iter().map(|&(view, by)| (self.range(view + 0), by));
        let add = |(min, max), ((low, high), by)| (min + low * by, max + high * by);
        let (min, max) = ends.fold((sum.constant, sum.constant), add);
        let variable = self.fresh(min, max);
        sum.terms.push((-variable.view, 1));
        self.linear(sum, Relation::Equal, Atom::TRUE);
        variable
    }

    /// If the condition holds, the sum compares so with zero.
    pub(super) fn linear(&mut self, sum: FlatSum, relation: Relation, condition: Atom) {
        if let Some(atom) = sum.as_atom(relation) {
            return self.clause([!condition, atom]);
        }
        let mut condition = self.simplify(condition);
        if condition.test != Test::AtLeast {
            condition = self.indicator(condition).at_least(1);
        }
        // Dividing by the coefficients' common divisor refutes `2x + 2y = 1` at once.
        let FlatSum { mut terms, constant } = sum;
        let divisor = terms.iter().fold(0, |divisor, term| gcd(divisor, term.1));
        let max = (-constant).div_euclid(divisor);
        match relation {
            _ if condition == Atom::FALSE => return,
            Relation::Equal if constant % divisor != 0 => return self.clause([!condition]),
            Relation::NotEqual if constant % divisor != 0 => return,
            _ if divisor > 1 => terms.iter_mut().for_each(|term| term.1 /= divisor),
            _ => {}
        }
        let longest = if terms.len() > LONGEST_SUM { PARTIAL_TERMS } else { LONGEST_SUM };
        while terms.len() > longest {
            let partial = |terms: &[_]| match *terms {
                [term] => term,
                _ => (self.define(FlatSum { terms: terms.into(), constant: 0 }).view, 1),
            };
            terms = terms.chunks(PARTIAL_TERMS).map(partial).collect();
        }
        let min = if relation == Relation::Equal { max } else { -UNBOUNDED };
        self.post(if relation == Relation::NotEqual {
            Propagator::NotEqual(NotEqual { terms: terms.into(), excluded: max, condition })
        } else {
            Propagator::Linear(Linear { terms: terms.into(), min, max, condition })
        });
    }

    /// If `holds` does, the sum compares so with zero, and if `fails` does, it does not.
    pub(super) fn reify(&mut self, sum: FlatSum, relation: Relation, holds: Atom, fails: Atom) {
        match relation {
            _ if fails == Atom::FALSE => {}
            Relation::Equal => self.linear(sum.clone(), Relation::NotEqual, fails),
            Relation::NotEqual => self.linear(sum.clone(), Relation::Equal, fails),
            Relation::AtMost => {
                let terms = sum.terms.iter().map(|&(view, by)| (-view, by)).collect();
                self.linear(FlatSum { terms, constant: 1 - sum.constant }, relation, fails);
            }
        }
        self.linear(sum, relation, holds);
    }

    pub(super) fn total(&mut self, parts: &[Operand]) -> FlatSum {
        self.checked(self.combine(&parts.iter().map(|&part| (part, 1)).collect_vec(), 0))
    }

    /// If the condition holds, the operands' total compares so with zero.
    pub(super) fn compare(&mut self, parts: &[Operand], relation: Relation, condition: Atom) {
        let sum = self.total(parts);
        self.linear(sum, relation, condition);
    }

    /// An atom that holds exactly if the operands' total compares so with zero.
    pub(super) fn comparison(&mut self, parts: &[Operand], relation: Relation) -> Atom {
        let (min, max) =
            parts.iter().map(|&it| self.range(it)).fold((0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        if relation == Relation::AtMost && (min > 0 || max <= 0) {
            return if min > 0 { Atom::FALSE } else { Atom::TRUE };
        }
        let sum = self.total(parts);
        sum.as_atom(relation).unwrap_or_else(|| {
            let holds = self.fresh_atom();
            self.reify(sum, relation, holds, !holds);
            holds
        })
    }

    /// Keeps an operand among the places of a list that is this long.
    pub(super) fn index_into(&mut self, operand: Operand, length: usize) {
        self.clause([operand.at_least(0)]);
        self.clause([operand.at_most(as_value(length) - 1)]);
    }

    /// If `when` holds, an operand is in the first ranges and not in the second, which together are
    /// all its values.
    pub(super) fn confine(&mut self, x: Operand, inside: &Ranges, outside: &Ranges, when: Atom) {
        let count: i64 = inside.iter().map(|it| it.1 - it.0 + 1).sum();
        let values = inside.iter().flat_map(|it| it.0..=it.1);
        let ((min, max), has_gaps) = (self.range(x), inside.len() > 1);
        if when == Atom::TRUE && has_gaps && count <= MOST_LISTED * MOST_LISTED {
            return self.allow(&[x], &values.collect_vec());
        }
        let is_listed = has_gaps && max - min < MOST_LISTED;
        for &(from, to) in outside {
            if (is_listed || from == to) && from > min && to < max {
                (from..=to).for_each(|value| self.clause([!when, x.is_not(value)]));
            } else {
                self.clause([!when, x.at_most(from - 1), x.at_least(to + 1)]);
            }
        }
        if is_listed {
            self.clause(values.map(|value| x.is(value)).chain([!when]));
        }
    }

    /// The values of one or more operands are one of the rows, which are given one after another.
    pub(super) fn allow(&mut self, columns: &[Operand], rows: &[i64]) {
        let ranges = columns.iter().map(|&it| self.range(it)).map(|it| it.0..=it.1).collect_vec();
        let is_possible = |row: &&[i64]| ranges.iter().zip(*row).all(|it| it.0.contains(it.1));
        let rows = rows.chunks(columns.len()).filter(is_possible).sorted_unstable().dedup();
        let cells = rows.flatten().zip(columns.iter().cycle());
        let rows: Box<[i64]> = cells.map(|(&value, column)| column.is(value).value).collect();
        if rows.is_empty() {
            return self.clause([]);
        }
        let variables = columns.iter().map(|column| View::of(column.view.variable())).collect();
        self.statement.tables.push(TableRows { variables, rows });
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
