//! Variables, claims about them, and linear sums of both.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::{Add, Mul, Neg, Not, Sub};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::constraint::propagator::{Atom, LIMIT, Operand, View};

/// An unknown integer of a [`Model`](crate::constraint::Model). Add and subtract variables, and multiply them
/// by numbers, to make a [`Sum`]. Compare one with a number to make a [`Literal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable {
    index: u32,
    stamp: Stamp,
}

/// Tells a variable from those of other builders that have its index. All stamps compare equal, so
/// that two models that were stated alike have equal solutions.
#[derive(Clone, Copy, Eq)]
struct Stamp(NonZeroU32);

impl PartialEq for Stamp {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Stamp {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Stamp {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Stamp {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Variable {
    pub(super) fn new(index: usize) -> Self {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let stamp = NonZeroU32::new(MADE.fetch_add(1, Relaxed)).unwrap_or(NonZeroU32::MAX);
        Self { index: index as u32, stamp: Stamp(stamp) }
    }

    /// Whether it is one of a builder's variables.
    pub(crate) fn is_among(self, all: &[Self]) -> bool {
        all.get(self.index()).is_some_and(|own| own.stamp.0 == self.stamp.0)
    }

    /// The number of variables that were made before this one.
    #[must_use]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// It has this value.
    pub fn is(self, value: i64) -> Literal {
        self.compare(Operand::is, value)
    }

    /// It has another value.
    pub fn is_not(self, value: i64) -> Literal {
        !self.is(value)
    }

    /// It has this value or a greater one.
    pub fn at_least(self, value: i64) -> Literal {
        self.compare(Operand::at_least, value)
    }

    /// It has this value or a lesser one.
    pub fn at_most(self, value: i64) -> Literal {
        self.compare(Operand::at_most, value)
    }

    fn compare(self, test: fn(Operand, i64) -> Atom, value: i64) -> Literal {
        let atom = test(View::ZERO + 0, value.clamp(-LIMIT - 1, LIMIT + 1));
        Literal { variable: Some(self), atom }
    }
}

/// A claim about one variable, such as `x.is(3)`, which `!` negates.
///
/// A variable converts into the claim that it is not 0, so a [boolean](super::ModelBuilder::boolean)
/// serves as a literal. So do `true` and `false`. In a [`Sum`], a literal is 1 if it holds, else 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Literal {
    pub(super) variable: Option<Variable>,
    /// The claim, with [`View::ZERO`] in the variable's place.
    pub(super) atom: Atom,
}

impl From<bool> for Literal {
    fn from(holds: bool) -> Self {
        Self { variable: None, atom: if holds { Atom::TRUE } else { Atom::FALSE } }
    }
}

impl From<Variable> for Literal {
    fn from(variable: Variable) -> Self {
        variable.is_not(0)
    }
}

impl<T: Copy + Into<Self>> From<&T> for Literal {
    fn from(claim: &T) -> Self {
        (*claim).into()
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { atom: !self.atom, ..self }
    }
}

impl Not for Variable {
    type Output = Literal;

    fn not(self) -> Literal {
        self.is(0)
    }
}

/// A linear sum, such as `3 * x - y + 1`. A variable, a literal or a number converts into one, and
/// so does an iterator of them, by [`Iterator::sum`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sum {
    pub(super) terms: Vec<(Variable, i64)>,
    pub(super) literals: Vec<(Literal, i64)>,
    pub(super) constant: i64,
    /// The operators cannot fail, so an overflow is reported when the model is built.
    pub(super) has_overflowed: bool,
}

/// Anything that lists sums, variables or numbers, such as `&variables` or `[x + 1, 2 * y]`.
pub trait Sums: IntoIterator<Item: Into<Sum>> {}

impl<T: IntoIterator<Item: Into<Sum>>> Sums for T {}

impl Sum {
    fn plus(mut self, mut other: Self) -> Self {
        self.terms.append(&mut other.terms);
        self.literals.append(&mut other.literals);
        let (constant, overflows) = self.constant.overflowing_add(other.constant);
        self.has_overflowed |= other.has_overflowed | overflows;
        Self { constant, ..self }
    }

    fn times(mut self, factor: i64) -> Self {
        let weights = self.literals.iter_mut().map(|term| &mut term.1).chain([&mut self.constant]);
        for number in self.terms.iter_mut().map(|term| &mut term.1).chain(weights) {
            self.has_overflowed |= number.checked_mul(factor).is_none();
            *number = number.wrapping_mul(factor);
        }
        self
    }
}

impl From<Literal> for Sum {
    fn from(literal: Literal) -> Self {
        Self { literals: vec![(literal, 1)], ..Self::default() }
    }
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

operators!(Sum, Variable, &Variable, Literal);

/// How a sum compares with zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    NotEqual,
    AtMost,
}
