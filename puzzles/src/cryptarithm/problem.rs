//! An equation as a model: a variable for each letter and each carry, and a constraint for each
//! column. So no number grows large, however long the words are.

use itertools::Itertools;
use statewalk::constraint::{Model, ModelState, Sum, Variable};

use super::equation::Equation;
use crate::named::Names;

pub(super) struct Cryptarithm {
    pub(super) equation: Equation,
    pub(super) model: Model,
    pub(super) names: Names,
    /// The variable of each of the equation's letters.
    digits: Vec<Variable>,
}

impl Cryptarithm {
    pub(super) fn new(equation: Equation) -> Result<Self, statewalk::Error> {
        let Equation { words, letters } = &equation;
        let (mut model, mut names) = (Model::builder(), Names::default());
        let digits =
            letters.iter().map(|letter| names.add(model.variable(0..=9), letter.to_string()));
        let digits = digits.collect_vec();
        let value = |symbol: &char| match letters.iter().position(|letter| letter == symbol) {
            Some(at) => Sum::from(digits[at]),
            None => Sum::from(symbol.to_digit(10).map_or(0, i64::from)),
        };
        model.all_different(&digits);
        for word in words.iter().filter(|word| word.symbols.len() > 1) {
            model.at_least(value(&word.symbols[0]), 1);
        }

        let mut columns = Vec::new();
        for word in words {
            columns.resize_with(columns.len().max(word.symbols.len()), Vec::new);
            for (column, symbol) in columns.iter_mut().zip(word.symbols.iter().rev()) {
                column.push(value(symbol) * word.sign);
            }
        }
        // A column's sum is less than ten for each word, so its carry is less than one for each.
        let (most, width) = ((words.len() as u64).cast_signed(), columns.len());
        let mut carry = Sum::from(0);
        for (place, column) in (1..).zip(columns) {
            let total = column.into_iter().sum::<Sum>() + carry;
            carry = Sum::from(0);
            if place < width {
                carry = names.add(model.variable(-most..=most), format!("carry{place}")).into();
            }
            model.equal(total, 10 * carry.clone());
        }
        Ok(Self { model: model.build()?, equation, names, digits })
    }

    /// Each letter whose digit is known, with that digit.
    pub(super) fn known(&self, state: &ModelState) -> Vec<(char, i64)> {
        let pairs = self.equation.letters.iter().zip(&self.digits);
        pairs
            .filter_map(|(&letter, &digit)| Some((letter, self.model.value(state, digit)?)))
            .collect()
    }
}
