//! A running count that is a machine word for as long as it can be.

use std::sync::Arc;

use num_bigint::BigUint;

/// The sum of its two parts. A clone is cheap, so that the count below a state can be found as the
/// difference between the running count after it and a clone from before.
#[derive(Clone, Default)]
pub(super) struct Total {
    pub(super) small: u64,
    big: Option<Arc<BigUint>>,
}

pub(super) enum Amount {
    Small(u64),
    Big(BigUint),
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

    /// What has been added since `earlier` was cloned from this.
    #[inline]
    pub(super) fn since(&self, earlier: &Self) -> Amount {
        if self.big.as_ref().map(Arc::as_ptr) == earlier.big.as_ref().map(Arc::as_ptr) {
            Amount::Small(self.small - earlier.small)
        } else {
            Amount::Big(self.big_since(earlier))
        }
    }

    #[cold]
    pub(super) fn big_since(&self, earlier: &Self) -> BigUint {
        self.to_big() - earlier.to_big()
    }

    fn to_big(&self) -> BigUint {
        self.big.as_deref().map_or_else(|| self.small.into(), |big| big + self.small)
    }
}
