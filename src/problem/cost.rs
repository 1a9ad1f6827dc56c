//! The numbers that a path can be measured in.

use std::fmt::{Debug, Display};

/// What a move or a path costs: any primitive integer, `f64` or `f32`.
///
/// A cost is never negative, infinite or NaN, and costs add with a check. The 128-bit integers
/// overflow where `u64` does. Decimal costs add as their type does, so paths that tie on paper may
/// differ in their last digits.
#[diagnostic::on_unimplemented(note = "a cost is a primitive integer, `f64` or `f32`")]
pub trait Cost:
    sealed::Sealed + Copy + PartialOrd + Debug + Display + Send + Sync + 'static
{
    /// The cost of no moves.
    const ZERO: Self;
    /// The cost of a move in a problem that has no step cost.
    const ONE: Self;
    /// What a heuristic gives for a state from which no goal can be reached: the greatest value of
    /// an integer type, or infinity.
    const DEAD_END: Self;

    /// The sum, or `None` if the type cannot hold it.
    fn checked_add(self, other: Self) -> Option<Self>;

    /// The nearest `f64`.
    fn to_f64(self) -> f64;
}

pub(crate) mod sealed {
    use std::fmt::{Debug, Display};
    use std::ops::Add;

    /// What the engines need of a cost, and users do not.
    #[doc(hidden)]
    pub trait Sealed: Sized {
        const INTEGRAL: bool;
        const GREATEST: Self;
        /// The share by which one addition can round a sum.
        const ROUNDING: f64;

        /// An integer that orders as a valid cost does: the cost itself, or its bits as an `f64`.
        fn key(self) -> u64;
        /// The cost that has this key, or the nearest that the type holds.
        fn from_key(key: u64) -> Self;
        /// The cost of `moves` moves of cost one.
        fn of_moves(moves: u64) -> Option<Self>;
        /// Whether this is from zero to the greatest cost.
        fn is_valid(&self) -> bool;
    }

    /// `f32` or `f64`.
    pub trait Float:
        Copy + PartialOrd + Into<f64> + Add<Output = Self> + Debug + Display + Send + Sync + 'static
    {
        /// Zero, one, the greatest finite value and infinity.
        const VALUES: [Self; 4];
        /// The gap between one and the next value.
        const GAP: f64;
        /// The nearest value.
        fn nearest(value: f64) -> Self;
    }

    /// Holds for any `T`. As a bound on `dyn DefaultsTo<f64>`, it makes the compiler infer `f64`
    /// for a cost written as a bare literal such as `0.5`, early enough to call methods on it:
    /// the compiler finds an associated type from a trait object before it tries an `impl`.
    pub trait DefaultsTo<T> {
        /// Always `()`.
        type Unit;
    }

    impl<T, U: ?Sized> DefaultsTo<T> for U {
        type Unit = ();
    }
}

macro_rules! integer_cost {
    ($($integer:ty),*) => {$(
        impl Cost for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const DEAD_END: Self = Self::MAX;

            #[inline]
            fn checked_add(self, other: Self) -> Option<Self> {
                let sum = <$integer>::checked_add(self, other)?;
                (Self::BITS <= 64 || sum <= <Self as sealed::Sealed>::GREATEST).then_some(sum)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                match u64::try_from(self) {
                    Ok(cost) => cost as f64,
                    Err(_) => i128::try_from(self).unwrap_or(i128::MAX) as f64,
                }
            }
        }

        impl sealed::Sealed for $integer {
            const INTEGRAL: bool = true;
            const GREATEST: Self = Self::MAX >> (Self::MAX.count_ones().saturating_sub(64));
            const ROUNDING: f64 = 0.0;

            #[inline]
            fn key(self) -> u64 {
                u64::try_from(self).unwrap_or(0)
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
                u64::try_from(*self).is_ok()
            }
        }
    )*};
}

integer_cost!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

macro_rules! float {
    ($($float:ty),*) => {$(
        impl sealed::Float for $float {
            const VALUES: [Self; 4] = [0.0, 1.0, Self::MAX, Self::INFINITY];
            const GAP: f64 = Self::EPSILON as f64;

            #[inline]
            fn nearest(value: f64) -> Self {
                value as Self
            }
        }
    )*};
}

float!(f32, f64);

/// `f32` and `f64`.
#[diagnostic::do_not_recommend]
impl<F: sealed::Float> Cost for F
where
    dyn sealed::DefaultsTo<f64, Unit = ()>: sealed::DefaultsTo<F, Unit = ()>,
{
    const ZERO: Self = F::VALUES[0];
    const ONE: Self = F::VALUES[1];
    const DEAD_END: Self = F::VALUES[3];

    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        let sum = self + other;
        sum.into().is_finite().then_some(sum)
    }

    #[inline]
    fn to_f64(self) -> f64 {
        self.into()
    }
}

impl<F: sealed::Float> sealed::Sealed for F {
    const INTEGRAL: bool = false;
    const GREATEST: Self = F::VALUES[2];
    const ROUNDING: f64 = F::GAP;

    #[inline]
    fn key(self) -> u64 {
        // Floats that are not negative order as their bits do; the sum turns -0 into 0.
        (self.into() + 0.0).to_bits()
    }

    #[inline]
    fn from_key(key: u64) -> Self {
        F::nearest(f64::from_bits(key))
    }

    #[inline]
    fn of_moves(moves: u64) -> Option<Self> {
        Some(F::nearest(moves as f64))
    }

    #[inline]
    fn is_valid(&self) -> bool {
        (F::VALUES[0]..=F::VALUES[2]).contains(self)
    }
}

/// Decimal costs tie if they differ by no more than this share.
pub(crate) const TOLERANCE: f64 = 1e-12;

/// Whether two costs count as one. The order of adding changes a decimal's last digits.
#[inline]
pub(crate) fn ties<C: Cost>(a: C, b: C) -> bool {
    ties_after(a, b, 8)
}

/// As [`ties`], for sums of so many terms that their rounding may pass the tolerance.
#[inline]
pub(crate) fn ties_after<C: Cost>(a: C, b: C, terms: u64) -> bool {
    let share = TOLERANCE.max(terms as f64 * C::ROUNDING);
    a == b || !C::INTEGRAL && (a.to_f64() - b.to_f64()).abs() <= share * a.to_f64().max(b.to_f64())
}

/// Whether a cost is less than another by more than the rounding of any likely sum. Such a
/// difference refutes a claim.
#[inline]
pub(crate) fn is_clearly_less<C: Cost>(a: C, b: C) -> bool {
    a < b && (b == C::DEAD_END || !ties_after(a, b, 1 << 12))
}

/// The cost as another type that is integral if this one is. An invalid cost stays invalid only
/// among decimals, so check integers first.
#[inline]
pub(crate) fn convert<C: Cost, D: Cost>(cost: C) -> D {
    D::from_key(cost.key())
}
