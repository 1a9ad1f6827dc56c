//! The semirings that count: all paths, or the longest ones.

use num_bigint::BigUint;

use crate::longest::exact::{Arithmetic, Semiring};

fn digit_bytes(number: &BigUint) -> usize {
    number.bits().div_ceil(8) as usize
}

/// The number of paths.
pub(crate) struct Number;

impl Semiring for Number {
    type Value = BigUint;

    fn one(&self) -> BigUint {
        1_u8.into()
    }

    fn times(&self, a: &BigUint, b: &BigUint) -> BigUint {
        a * b
    }

    fn add(&self, sum: &mut BigUint, other: BigUint) {
        *sum += other;
    }

    fn are_alike(&self, a: &BigUint, b: &BigUint) -> bool {
        a == b
    }

    fn heap_bytes(number: &BigUint) -> usize {
        digit_bytes(number)
    }
}

/// The greatest cost, and the number of paths that have it.
pub(super) struct NumberOfLongest(pub(super) Arithmetic);

impl Semiring for NumberOfLongest {
    type Value = (u64, BigUint);

    fn one(&self) -> Self::Value {
        (0, 1_u8.into())
    }

    fn times(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        (self.0.add(a.0, b.0), &a.1 * &b.1)
    }

    fn add(&self, sum: &mut Self::Value, other: Self::Value) {
        if self.0.ties(sum.0, other.0) {
            sum.1 += other.1;
        } else if other.0 > sum.0 {
            *sum = other;
        }
    }

    fn are_alike(&self, a: &Self::Value, b: &Self::Value) -> bool {
        a == b
    }

    fn heap_bytes((_, number): &Self::Value) -> usize {
        digit_bytes(number)
    }
}
