//! What the forms of a large sweep have in common.

use crate::run::Halt;

/// Picks a state out of a batch of new ones. It is called once for many states.
pub(crate) type Wanted<'a, S> = &'a (dyn Fn(&[S]) -> Option<usize> + Sync);

/// A layer narrower than this is not worth waking other threads for.
pub(super) const WIDE: u64 = 4096;

pub(super) trait Layers<S>: Sync {
    /// Makes the next layer. It breaks off, for good, with the first state that is wanted.
    fn advance(&mut self, wanted: Wanted<'_, S>) -> Result<Option<S>, Halt>;

    /// Hands in the counts of its meters.
    fn flush(&mut self);

    /// The number of states in the newest layer.
    fn width(&self) -> u64;

    /// The place of a state that is in the newest layer, given that none is in an older one.
    fn first_known(&self, states: &[S]) -> Option<usize>;

    /// The states from one in the newest layer back to a root.
    fn ancestors(&self, state: S) -> Result<Vec<S>, Halt>;
}
