//! Variables, and linear sums of them.

use std::ops::{Add, Mul, Neg, Sub};

/// An unknown integer of a [`Model`](super::Model). Add and subtract variables, and multiply them
/// by numbers, to make a [`Sum`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable(pub(super) u32);

impl Variable {
    /// The number of variables that were made before this one.
    #[must_use]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A linear sum, such as `3 * x - y + 1`. A variable or a number converts into one, and so does an
/// iterator of them, by [`Iterator::sum`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sum {
    terms: Vec<(Variable, i64)>,
    constant: i64,
    /// The operators cannot fail, so an overflow is reported when the model is built.
    has_overflowed: bool,
}

/// A sum in which each variable occurs once, with a coefficient that is not zero.
pub(super) struct Terms {
    pub(super) terms: Vec<(Variable, i64)>,
    pub(super) constant: i64,
}

impl Sum {
    /// Collects like terms; `None` after an overflow.
    pub(super) fn simplify(mut self) -> Option<Terms> {
        self.terms.sort_unstable();
        self.terms.dedup_by(|next, kept| {
            let is_alike = next.0 == kept.0;
            if is_alike {
                kept.1 = noting(kept.1.overflowing_add(next.1), &mut self.has_overflowed);
            }
            is_alike
        });
        self.terms.retain(|&(_, coefficient)| coefficient != 0);
        (!self.has_overflowed).then_some(Terms { terms: self.terms, constant: self.constant })
    }

    fn plus(mut self, mut other: Self) -> Self {
        self.terms.append(&mut other.terms);
        self.has_overflowed |= other.has_overflowed;
        let constant = self.constant.overflowing_add(other.constant);
        self.constant = noting(constant, &mut self.has_overflowed);
        self
    }

    fn times(mut self, factor: i64) -> Self {
        for number in self.terms.iter_mut().map(|term| &mut term.1).chain([&mut self.constant]) {
            *number = noting(number.overflowing_mul(factor), &mut self.has_overflowed);
        }
        self
    }
}

fn noting((result, overflows): (i64, bool), has_overflowed: &mut bool) -> i64 {
    *has_overflowed |= overflows;
    result
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }
}

impl From<Variable> for Sum {
    fn from(variable: Variable) -> Self {
        Self { terms: vec![(variable, 1)], ..Self::default() }
    }
}

impl From<&Variable> for Sum {
    fn from(variable: &Variable) -> Self {
        Self::from(*variable)
    }
}

impl<T: Into<Self>> std::iter::Sum<T> for Sum {
    fn sum<I: Iterator<Item = T>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| sum.plus(part.into()))
    }
}

macro_rules! operators {
    ($($operand:ty),*) => {$(
        impl<T: Into<Sum>> Add<T> for $operand {
            type Output = Sum;
            fn add(self, other: T) -> Sum {
                Sum::from(self).plus(other.into())
            }
        }
        impl<T: Into<Sum>> Sub<T> for $operand {
            type Output = Sum;
            fn sub(self, other: T) -> Sum {
                Sum::from(self).plus(other.into().times(-1))
            }
        }
        impl Mul<i64> for $operand {
            type Output = Sum;
            fn mul(self, factor: i64) -> Sum {
                Sum::from(self).times(factor)
            }
        }
        impl Neg for $operand {
            type Output = Sum;
            fn neg(self) -> Sum {
                Sum::from(self).times(-1)
            }
        }
        impl Add<$operand> for i64 {
            type Output = Sum;
            fn add(self, other: $operand) -> Sum {
                other + self
            }
        }
        impl Sub<$operand> for i64 {
            type Output = Sum;
            fn sub(self, other: $operand) -> Sum {
                Sum::from(self) - other
            }
        }
        impl Mul<$operand> for i64 {
            type Output = Sum;
            fn mul(self, other: $operand) -> Sum {
                other * self
            }
        }
    )*};
}

operators!(Sum, Variable, &Variable);
