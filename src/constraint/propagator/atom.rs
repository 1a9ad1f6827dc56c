//! How constraints refer to variables, and the simplest claims about them.

use std::ops::{Add, Neg, Not};

/// The greatest size of a value or a sum. An `i64` holds nine times as much, which covers the
/// differences that propagation takes.
pub(crate) const LIMIT: i64 = 1_000_000_000_000_000_000;

/// A length or a place, as a value.
pub(crate) fn as_value(count: usize) -> i64 {
    (count as u64).cast_signed()
}

/// A variable or its negative. An upper bound is a lower bound of the other view, so a rule that
/// is written for one direction serves both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct View(pub(crate) u32);

impl View {
    /// The first variable of every model, whose only value is 0.
    pub(crate) const ZERO: Self = Self(0);

    #[inline]
    pub(crate) fn of(variable: usize) -> Self {
        Self(2 * variable as u32)
    }

    #[inline]
    pub(crate) fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub(crate) fn negated_if(self, negates: bool) -> Self {
        Self(self.0 ^ u32::from(negates))
    }

    /// Turns a value of the view into one of its variable, or back.
    #[inline]
    pub(crate) fn orient(self, value: i64) -> i64 {
        if self.is_negated() { -value } else { value }
    }

    #[inline]
    pub(crate) const fn at_least(self, value: i64) -> Atom {
        Atom { view: self, test: Test::AtLeast, value }
    }
}

impl Neg for View {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A view plus a number. A constant is an offset from [`View::ZERO`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub(crate) view: View,
    pub(crate) offset: i64,
}

impl Operand {
    pub(crate) fn constant(value: i64) -> Self {
        View::ZERO + value
    }

    #[inline]
    pub(crate) fn at_least(self, value: i64) -> Atom {
        self.view.at_least(value - self.offset)
    }

    #[inline]
    pub(crate) fn at_most(self, value: i64) -> Atom {
        (-self).at_least(-value)
    }

    #[inline]
    pub(crate) fn is(self, value: i64) -> Atom {
        let value = self.view.orient(value - self.offset);
        Atom { view: View::of(self.view.variable()), test: Test::Is, value }
    }

    #[inline]
    pub(crate) fn is_not(self, value: i64) -> Atom {
        !self.is(value)
    }
}

impl Add<i64> for View {
    type Output = Operand;

    #[inline]
    fn add(self, offset: i64) -> Operand {
        Operand { view: self, offset }
    }
}

impl Add<i64> for Operand {
    type Output = Self;

    #[inline]
    fn add(self, more: i64) -> Self {
        self.view + (self.offset + more)
    }
}

impl Neg for Operand {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        -self.view + -self.offset
    }
}

/// A comparison of a view with a number. The view of `Is` and `IsNot` is never negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Atom {
    pub(crate) view: View,
    pub(crate) test: Test,
    pub(crate) value: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    AtLeast,
    Is,
    IsNot,
}

impl Atom {
    pub(crate) const TRUE: Self = View::ZERO.at_least(0);
    pub(crate) const FALSE: Self = View(1).at_least(1);
}

impl Not for Atom {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self.test {
            Test::AtLeast => (-self.view).at_least(1 - self.value),
            Test::Is => Self { test: Test::IsNot, ..self },
            Test::IsNot => Self { test: Test::Is, ..self },
        }
    }
}
