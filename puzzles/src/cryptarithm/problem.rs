//! An equation as a model: a variable for each letter and each carry, and a constraint for each
//! column. So no number grows large, however long the words are. A product is worked out as on paper,
//! with a variable for each of its digits.

use foldhash::HashMap;
use itertools::{Itertools, iproduct};
use statewalk::constraint::{Model, ModelBuilder, Sum, Variable};

use super::equation::Equation;
use crate::named::VariableNames;

pub(super) struct Cryptarithm {
    pub(super) equation: Equation,
    pub(super) model: Model,
    pub(super) names: VariableNames,
    /// The variable of each of the equation's letters.
    pub(super) digits: Vec<Variable>,
}

#[derive(Clone, Copy)]
enum Digit {
    Known(i64),
    Unknown(Variable),
}

impl Digit {
    fn sum(self) -> Sum {
        match self {
            Self::Known(digit) => digit.into(),
            Self::Unknown(variable) => variable.into(),
        }
    }
}

#[derive(Default)]
struct ColumnModel {
    model: ModelBuilder,
    names: VariableNames,
    /// The variable for the product of each two variables.
    products: HashMap<[usize; 2], Variable>,
    /// The number of variables that products have needed.
    parts: usize,
}

impl ColumnModel {
    /// A variable for a step in a product.
    fn part(&mut self, most: i64) -> Variable {
        self.parts += 1;
        self.names.add(self.model.variable(0..=most), format!("part{}", self.parts))
    }

    fn times(&mut self, left: Digit, right: Digit) -> Sum {
        let (a, b) = match (left, right) {
            (Digit::Known(factor), other) | (other, Digit::Known(factor)) => {
                return other.sum() * factor;
            }
            (Digit::Unknown(a), Digit::Unknown(b)) => (a, b),
        };
        let key = [a.index().min(b.index()), a.index().max(b.index())];
        if !self.products.contains_key(&key) {
            let product = self.part(81);
            self.model.table(&[a, b, product], iproduct!(0..10, 0..10).map(|(a, b)| [a, b, a * b]));
            self.products.insert(key, product);
        }
        self.products[&key].into()
    }

    /// The digits of a product. All numbers here go from the units up.
    fn multiply(&mut self, left: &[Digit], right: &[Digit]) -> Vec<Digit> {
        let mut columns = vec![Vec::new(); left.len() + right.len()];
        for ((i, &a), (j, &b)) in iproduct!(left.iter().enumerate(), right.iter().enumerate()) {
            columns[i + j].push(self.times(a, b));
        }
        // A column has at most so many terms of 81, so its carry is at most nine for each.
        let (most, mut carry) = (9 * (right.len() as u64).cast_signed(), Sum::from(0));
        let digits = columns.into_iter().map(|column| {
            let (digit, next) = (self.part(9), self.part(most));
            let total =
                column.into_iter().sum::<Sum>() + std::mem::replace(&mut carry, next.into());
            self.model.equal(total, 10 * next + digit);
            Digit::Unknown(digit)
        });
        digits.collect()
    }

    /// Makes the columns of so many numbers add up to zero. They go from the units up.
    fn balance(&mut self, columns: Vec<Vec<Sum>>, numbers: usize) {
        // A column's sum is less than ten for each number, so its carry is less than one for each.
        let (most, width) = ((numbers as u64).cast_signed(), columns.len());
        let mut carry = Sum::from(0);
        for (place, column) in (1..).zip(columns) {
            let total = column.into_iter().sum::<Sum>() + carry;
            let variable = (place < width).then(|| self.model.variable(-most..=most));
            let named = variable.map(|it| self.names.add(it, format!("carry{place}")));
            carry = named.map_or(Sum::from(0), Sum::from);
            self.model.equal(total, 10 * carry.clone());
        }
    }
}

impl Cryptarithm {
    pub(super) fn new(equation: Equation) -> Result<Self, statewalk::Error> {
        let (Equation { words, letters }, mut arithmetic) = (&equation, ColumnModel::default());
        let ColumnModel { model, names, .. } = &mut arithmetic;
        let digits = letters.iter().map(|it| names.add(model.variable(0..=9), it.to_string()));
        let digits = digits.collect_vec();
        let digit = |symbol: &char| match letters.iter().position(|letter| letter == symbol) {
            Some(at) => Digit::Unknown(digits[at]),
            None => Digit::Known(symbol.to_digit(10).map_or(0, i64::from)),
        };
        model.all_different(&digits);
        for word in words.iter().filter(|word| word.symbols.len() > 1) {
            model.at_least(digit(&word.symbols[0]).sum(), 1);
        }

        // Everything is moved to the left of the `=`.
        let (mut columns, mut side) = (Vec::new(), 1);
        for factors in equation.products() {
            side = if factors[0].operator == '=' { -1 } else { side };
            let sign = if factors[0].operator == '-' { -side } else { side };
            let numbers = factors.iter().map(|it| it.symbols.iter().rev().map(digit).collect_vec());
            let number = numbers.reduce(|a, b| arithmetic.multiply(&a, &b)).unwrap_or_default();
            columns.resize_with(columns.len().max(number.len()), Vec::new);
            for (column, digit) in columns.iter_mut().zip(number) {
                column.push(digit.sum() * sign);
            }
        }
        arithmetic.balance(columns, words.len());
        Ok(Self { model: arithmetic.model.build()?, equation, names: arithmetic.names, digits })
    }
}
