//! The numbers that a path can be measured in.

use std::fmt::{Debug, Display};

/// What a move or a path costs: `u32`, `u64` or `f64`.
///
/// A cost is never negative, infinite or NaN, and costs add with a check. Decimal costs add as
/// `f64` does, so paths that tie on paper may differ in their last digits.
#[diagnostic::on_unimplemented(note = "a cost is `u32`, `u64` or `f64`")]
pub trait Cost:
    sealed::Sealed + Copy + PartialOrd + Debug + Display + Send + Sync + 'static
{
    /// The cost of no moves.
    const ZERO: Self;
    /// The cost of a move in a problem that has no step cost.
    const ONE: Self;

    /// The sum, or `None` if the type cannot hold it.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}

pub(crate) mod sealed {
    /// What the engines need of a cost, and users do not.
    pub trait Sealed: Sized {
        #[doc(hidden)]
        const INTEGRAL: bool;
        #[doc(hidden)]
        const GREATEST: Self;

        /// An integer that orders as the cost does. For an integer cost it is the cost.
        #[doc(hidden)]
        fn key(self) -> u64;
        #[doc(hidden)]
        fn from_key(key: u64) -> Self;
        /// The cost of `moves` moves of cost one.
        #[doc(hidden)]
        fn of_moves(moves: u64) -> Option<Self>;
        /// Whether this is finite and not negative.
        #[doc(hidden)]
        fn is_valid(&self) -> bool;
    }
}

macro_rules! integer_cost {
    ($($integer:ty),*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                <$integer>::checked_add(self, other)
            }
            #[inline]
            fn to_f64(self) -> f64 {
                u64::from(self) as f64
            }
        }

        impl sealed::Sealed for $integer {
            const INTEGRAL: bool = true;
            const GREATEST: Self = Self::MAX;

            #[inline]
            fn key(self) -> u64 {
                self.into()
            }
            #[inline]
            fn from_key(key: u64) -> Self {
                Self::try_from(key).unwrap_or(Self::MAX)
            }
            #[inline]
            fn of_moves(moves: u64) -> Option<Self> {
                moves.try_into().ok()
            }
            #[inline]
            fn is_valid(&self) -> bool {
                true
            }
        }
    )*};
}

integer_cost!(u32, u64);

impl Cost for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        Some(self + other).filter(|sum| sum.is_finite())
    }
    #[inline]
    fn to_f64(self) -> f64 {
        self
    }
}

impl sealed::Sealed for f64 {
    const INTEGRAL: bool = false;
    const GREATEST: Self = Self::MAX;

    #[inline]
    fn key(self) -> u64 {
        // Floats that are not negative order as their bits do; the sum turns -0 into 0.
        (self + 0.0).to_bits()
    }
    #[inline]
    fn from_key(key: u64) -> Self {
        Self::from_bits(key)
    }
    #[inline]
    fn of_moves(moves: u64) -> Option<Self> {
        Some(moves as f64)
    }
    #[inline]
    fn is_valid(&self) -> bool {
        (0.0..=Self::MAX).contains(self)
    }
}
