//! States as keys of a fixed width.

use super::abilities::Absent;

/// Turns each state into a number of a fixed width, and back, so that a sweep can keep it on disk or
/// send it to another host. Unlike a [`Ranking`](super::Ranking), it may leave most numbers unused.
///
/// A key is `bits().div_ceil(64)` words, the least significant first. A sweep is quickest if what most
/// moves change is in the low bits.
pub trait Encoding<S>: Sync {
    /// The width of a key, from 1 to 256.
    fn bits(&self) -> u32;

    /// Writes the state's key over zeros. Two states have the same key exactly when they are equal.
    fn encode(&self, state: &S, key: &mut [u64]);

    /// The state that has this key.
    fn decode(&self, key: &[u64]) -> S;
}

impl<S, T: Encoding<S>> Encoding<S> for &T {
    #[inline]
    fn bits(&self) -> u32 {
        T::bits(self)
    }

    #[inline]
    fn encode(&self, state: &S, key: &mut [u64]) {
        T::encode(self, state, key);
    }

    #[inline]
    fn decode(&self, key: &[u64]) -> S {
        T::decode(self, key)
    }
}

impl<S> Encoding<S> for Absent {
    fn bits(&self) -> u32 {
        match *self {}
    }

    fn encode(&self, _: &S, _: &mut [u64]) {
        match *self {}
    }

    fn decode(&self, _: &[u64]) -> S {
        match *self {}
    }
}
