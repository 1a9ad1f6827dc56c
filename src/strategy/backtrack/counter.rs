//! The count that the threads add to.

use std::collections::BTreeMap;

use num_bigint::BigUint;

#[derive(Default)]
pub(super) struct Counter {
    solutions: BigUint,
    /// When classes are counted: for each size of class, the solutions in classes of that size.
    by_class_size: BTreeMap<u64, u128>,
}

impl Counter {
    pub(super) fn add(&mut self, solutions: BigUint, weight: u64) {
        self.solutions += solutions * weight;
    }

    /// Adds one solution for each of these sizes of class.
    pub(super) fn add_members(&mut self, class_sizes: &mut Vec<u64>, weight: u64) {
        for size in class_sizes.drain(..) {
            *self.by_class_size.entry(size.max(1)).or_default() += u128::from(weight);
        }
    }

    /// The number of solutions or of classes. Before the end, there are at least so many.
    pub(super) fn value(&self) -> BigUint {
        let classes =
            self.by_class_size.iter().map(|(&size, members)| members.div_ceil(size.into()));
        &self.solutions + classes.sum::<u128>()
    }

    /// How far the value is below a limit, or `None` if it has reached it.
    pub(super) fn short_of(&self, limit: u64) -> Option<u64> {
        limit.checked_sub(self.value().try_into().ok()?).filter(|&missing| missing > 0)
    }
}
