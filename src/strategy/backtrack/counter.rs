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

/// For each size of class, the solutions in classes of that size. Unless classes are counted, each
/// solution is a class of one.
#[derive(Default)]
pub(crate) struct Counter(BTreeMap<u64, BigUint>);

impl Counter {
    pub(super) fn members(&mut self, class_size: u64) -> &mut BigUint {
        self.0.entry(class_size.max(1)).or_default()
    }

    /// The number of classes. Before the end, there are at least so many.
    pub(crate) fn value(&self) -> BigUint {
        self.0.iter().map(|(&size, members)| (members + (size - 1)) / size).sum()
    }

    /// Appends each digit of the count, for [`add_words`](Self::add_words) in another process.
    pub(crate) fn write_words(&self, words: &mut Vec<u64>) {
        for (&size, members) in &self.0 {
            words.extend(members.iter_u64_digits().zip(0..).flat_map(|(it, at)| [size, at, it]));
        }
    }

    pub(crate) fn add_words(&mut self, words: &[u64]) {
        for &[size, place, digit] in words.as_chunks().0 {
            *self.members(size) += BigUint::from(digit) << (64 * place);
        }
    }

    /// How far the value is below a limit, or `None` if it has reached it.
    pub(super) fn short_of(&self, limit: u64) -> Option<u64> {
        limit.checked_sub(self.value().try_into().ok()?).filter(|&missing| missing > 0)
    }
}
