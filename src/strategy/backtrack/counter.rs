//! Counts of solutions: a cursor's own, and the one that the threads add to.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

/// A running count that is a machine word for as long as it can be. A clone is cheap, so the count
/// below a state is the difference between the running count after it and a clone from before.
#[derive(Clone, Default)]
pub(super) struct Total {
    pub(super) small: u64,
    big: Option<Arc<BigUint>>,
}

impl Total {
    #[inline]
    pub(super) fn add(&mut self, amount: u64) {
        match self.small.checked_add(amount) {
            Some(sum) => self.small = sum,
            None => self.add_big(&amount.into()),
        }
    }

    #[cold]
    pub(super) fn add_big(&mut self, amount: &BigUint) {
        *self = Self { small: 0, big: Some(Arc::new(self.to_big() + amount)) };
    }

    /// What has been added since `earlier` was cloned from this, unless the word has overflowed.
    #[inline]
    pub(super) fn small_since(&self, earlier: &Self) -> Option<u64> {
        let is_small = self.big.as_ref().map(Arc::as_ptr) == earlier.big.as_ref().map(Arc::as_ptr);
        is_small.then(|| self.small - earlier.small)
    }

    #[cold]
    pub(super) fn since(&self, earlier: &Self) -> BigUint {
        self.to_big() - earlier.to_big()
    }

    fn to_big(&self) -> BigUint {
        self.big.as_deref().map_or_else(|| self.small.into(), |big| big + self.small)
    }
}

#[derive(Default)]
pub(crate) struct Counter {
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
    pub(crate) fn value(&self) -> BigUint {
        let classes =
            self.by_class_size.iter().map(|(&size, members)| members.div_ceil(size.into()));
        &self.solutions + classes.sum::<u128>()
    }

    /// The count as words, for [`add_words`](Self::add_words) in another process.
    pub(crate) fn to_words(&self) -> Vec<u64> {
        let mut words = vec![self.by_class_size.len() as u64];
        for (&size, &members) in &self.by_class_size {
            words.extend([size, members as u64, (members >> 64) as u64]);
        }
        words.extend(self.solutions.iter_u64_digits());
        words
    }

    pub(crate) fn add_words(&mut self, words: &[u64]) {
        let (classes, digits) = words[1..].split_at(3 * words[0] as usize);
        for &[size, low, high] in classes.as_chunks().0 {
            *self.by_class_size.entry(size).or_default() +=
                u128::from(high) << 64 | u128::from(low);
        }
        self.solutions +=
            digits.iter().rev().fold(BigUint::ZERO, |high, &digit| (high << 64) + digit);
    }

    /// How far the value is below a limit, or `None` if it has reached it.
    pub(super) fn short_of(&self, limit: u64) -> Option<u64> {
        limit.checked_sub(self.value().try_into().ok()?).filter(|&missing| missing > 0)
    }
}
