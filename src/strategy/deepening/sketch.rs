//! An estimate of how many different states a pass has expanded, in constant memory.

const BUCKETS: usize = 256;

/// The greatest hash seen in each bucket. With *n* different hashes in a bucket, the greatest falls
/// short of the top by about 1/*n* of the range. The error is about 6%, and the estimate is never
/// below the number of buckets.
#[derive(Clone)]
pub(super) struct Sketch([u32; BUCKETS]);

impl Default for Sketch {
    fn default() -> Self {
        Self([0; BUCKETS])
    }
}

impl Sketch {
    #[inline]
    pub(super) fn add(&mut self, hash: u32) {
        let greatest = &mut self.0[hash as usize % BUCKETS];
        *greatest = hash.max(*greatest);
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (greatest, &other) in self.0.iter_mut().zip(&other.0) {
            *greatest = other.max(*greatest);
        }
    }

    pub(super) fn distinct(&self) -> u64 {
        let shortfall: u64 = self.0.iter().map(|&greatest| u64::from(!greatest)).sum();
        ((BUCKETS as u64).pow(2) << 32) / shortfall.max(1)
    }
}
