//! Functions that are not linear. The last argument of each is its result.

use itertools::Itertools;

use super::ModelBuilder;
use super::sum::{Relation, Sum, Sums};
use crate::constraint::propagator::{Atom, Domain, Element, Maximum, Operand, Product, Propagator};

/// Any base but -1, 0 and 1 passes the limit at this power, which is even.
const HIGHEST_POWER: i64 = 62;

impl ModelBuilder {
    /// `result` is the member at the place `index`.
    pub fn element(&mut self, members: impl Sums, index: impl Into<Sum>, result: impl Into<Sum>) {
        let members = self.begin().operands(members);
        let (index, result) = (self.operand(index), self.operand(result));
        let (first, last) = self.range(index);
        let reachable = (0..).zip(&members).filter(|(place, _)| (first..=last).contains(place));
        let row = |(place, &member)| Some([place, self.statement.bounds.value(member)?]);
        if let Some(rows) = reachable.map(row).collect::<Option<Vec<_>>>() {
            return self.allow(&[index, result], rows.as_flattened());
        }
        self.index_into(index, members.len());
        self.post(Propagator::Element(Element { members: members.into(), index, result }));
    }

    /// `result` is the greatest of the members, of which there must be one.
    pub fn maximum(&mut self, members: impl Sums, result: impl Into<Sum>) {
        let (members, result) = (self.begin().operands(members), self.operand(result));
        self.greatest(members, result);
    }

    /// `result` is the least of the members, of which there must be one.
    pub fn minimum(&mut self, members: impl Sums, result: impl Into<Sum>) {
        self.maximum(members.into_iter().map(|member| -member.into()), -result.into());
    }

    /// `result` is the absolute value of the sum.
    pub fn absolute(&mut self, sum: impl Into<Sum>, result: impl Into<Sum>) {
        let (operand, result) = (self.begin().operand(sum), self.operand(result));
        self.clause([result.at_least(0)]);
        self.greatest(vec![operand, -operand], result);
    }

    /// `left × right = result`.
    pub fn product(&mut self, left: impl Into<Sum>, right: impl Into<Sum>, result: impl Into<Sum>) {
        let all = self.begin().operands([left.into(), right.into(), result.into()]);
        self.multiply([all[0], all[1]], all[2]);
    }

    /// `a / b = result`, rounded towards zero as in Rust. `b` is not 0.
    pub fn quotient(&mut self, a: impl Into<Sum>, b: impl Into<Sum>, result: impl Into<Sum>) {
        let all = self.begin().operands([a.into(), b.into(), result.into()]);
        self.divide([all[0], all[1]], [Some(all[2]), None]);
    }

    /// `a % b = result`, which has the sign of `a` as in Rust. `b` is not 0.
    pub fn remainder(&mut self, a: impl Into<Sum>, b: impl Into<Sum>, result: impl Into<Sum>) {
        let all = self.begin().operands([a.into(), b.into(), result.into()]);
        self.divide([all[0], all[1]], [None, Some(all[2])]);
    }

    /// `baseⁿ = result`, where 0⁰ is 1. A negative exponent gives the [quotient](Self::quotient) of
    /// 1 and the positive power.
    pub fn power(&mut self, base: impl Into<Sum>, n: impl Into<Sum>, result: impl Into<Sum>) {
        let (mut base, signed) = (self.begin().operand(base), self.operand(n));
        let (result, one) = (self.operand(result), Operand::constant(1));
        if self.range(signed).0 < 0 {
            let divisor = self.choose(signed.at_most(-1), base, one);
            let inverse = self.fresh(-1, 1);
            self.divide([one, divisor], [Some(inverse), None]);
            base = self.choose(signed.at_most(-1), inverse, base);
        }
        let exponent = self.magnitude(signed);
        let highest = self.range(exponent).1;
        let mut steps =
            (1..=highest.min(HIGHEST_POWER)).map(|step| exponent.at_least(step)).collect_vec();
        if highest > HIGHEST_POWER {
            let parity = self.fresh(0, 1);
            self.divide([exponent, Operand::constant(2)], [None, Some(parity)]);
            steps.push(!self.either(&[exponent.at_most(HIGHEST_POWER), parity.at_most(0)]));
        }
        // No partial product is larger than the result, unless that is 0.
        let (mut partial, most) = (one, self.size(result).max(1));
        for step in steps {
            let factors = [partial, self.choose(step, base, one)];
            let most = most.min(self.size(factors[0]).saturating_mul(self.size(factors[1])));
            partial = self.fresh(-most, most);
            self.multiply(factors, partial);
        }
        self.compare(&[partial, -result], Relation::Equal, Atom::TRUE);
    }

    /// The greatest absolute value.
    fn size(&self, operand: Operand) -> i64 {
        let (min, max) = self.range(operand);
        max.max(-min)
    }

    fn magnitude(&mut self, operand: Operand) -> Operand {
        let (min, max) = self.range(operand);
        if min >= 0 || max <= 0 {
            return if min >= 0 { operand } else { -operand };
        }
        let result = self.fresh(0, max.max(-min));
        self.greatest(vec![operand, -operand], result);
        result
    }

    /// The first operand if the condition holds, and otherwise the second.
    fn choose(&mut self, condition: Atom, first: Operand, second: Operand) -> Operand {
        let (condition, a, b) = (self.simplify(condition), self.range(first), self.range(second));
        if condition.view.variable() == 0 {
            return if condition == Atom::TRUE { first } else { second };
        }
        let result = self.fresh(a.0.min(b.0), a.1.max(b.1));
        self.compare(&[first, -result], Relation::Equal, condition);
        self.compare(&[second, -result], Relation::Equal, !condition);
        result
    }

    fn greatest(&mut self, members: Vec<Operand>, result: Operand) {
        for &member in &members {
            self.compare(&[member, -result], Relation::AtMost, Atom::TRUE);
        }
        self.post(Propagator::Maximum(Maximum { members: members.into(), result }));
    }

    fn multiply(&mut self, [a, b]: [Operand; 2], result: Operand) {
        for [own, other] in [[a, b], [b, a]] {
            let (min, max) = self.range(own);
            if min == max
                && let Some(sum) = self.combine(&[(other, min), (result, -1)], 0)
            {
                return self.linear(sum, Relation::Equal, Atom::TRUE);
            }
        }
        let factors = if a == b { [self.magnitude(a); 2] } else { [a, b] };
        self.post(Propagator::Product(Product { factors, result }));
    }

    /// The dividend is a multiple of the divisor, plus a remainder that has the dividend's sign and
    /// is smaller than the divisor. `given` may hold the quotient and the remainder.
    fn divide(&mut self, [dividend, divisor]: [Operand; 2], given: [Option<Operand>; 2]) {
        let ((min, max), size) = (self.range(dividend), self.magnitude(divisor));
        let (least, most) = self.range(size);
        let times = self.size(dividend) / least.max(1);
        let quotient = given[0].unwrap_or_else(|| self.fresh(-times, times));
        let (below, above) = (min.max(1 - most).min(0), max.min(most - 1).max(0));
        let remainder = given[1].unwrap_or_else(|| self.fresh(below, above));
        self.clause([divisor.is_not(0)]);
        for (dividend, remainder) in [(dividend, remainder), (-dividend, -remainder)] {
            self.clause([dividend.at_most(-1), remainder.at_least(0)]);
            self.compare(&[remainder + 1, -size], Relation::AtMost, Atom::TRUE);
        }
        let (low, high) = self.range(divisor);
        let parts = [(quotient, low), (remainder, 1), (dividend, -1)];
        if let Some(sum) = self.combine(&parts, 0).filter(|_| low == high) {
            return self.linear(sum, Relation::Equal, Atom::TRUE);
        }
        let multiple = self.fresh(min.min(0), max.max(0));
        self.multiply([quotient, divisor], multiple);
        self.compare(&[multiple, remainder, -dividend], Relation::Equal, Atom::TRUE);
    }
}
