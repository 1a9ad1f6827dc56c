//! Successors that wait in the queue without having been looked up.
//!
//! Where nearly every successor is new, most never leave the queue, so looking each up as it is
//! generated wastes both time and slots.

use crate::run::{Halt, Lease};
use crate::store::SegmentedVec;

#[derive(Clone)]
pub(super) struct Waiting<S, C> {
    pub(super) state: S,
    pub(super) cost: C,
    /// In a free place, the next free place.
    pub(super) parent: u32,
}

/// A slab. A place keeps its old state until it is used again, so this suits only plain data.
pub(super) struct Deferred<S, C> {
    places: SegmentedVec<Waiting<S, C>>,
    first_free: u32,
}

const NONE: u32 = u32::MAX;

impl<S: Clone, C: Copy> Deferred<S, C> {
    pub(super) fn new() -> Self {
        Self { places: SegmentedVec::default(), first_free: NONE }
    }

    #[inline]
    pub(super) fn put(&mut self, waiting: Waiting<S, C>, lease: &mut Lease) -> Result<usize, Halt> {
        if self.first_free == NONE {
            self.places.push(waiting, lease)?;
            return Ok(self.places.len() - 1);
        }
        let at = self.first_free as usize;
        self.first_free = std::mem::replace(&mut self.places[at], waiting).parent;
        Ok(at)
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> &Waiting<S, C> {
        &self.places[at]
    }

    #[inline]
    pub(super) fn take(&mut self, at: usize) -> Waiting<S, C> {
        let place = &mut self.places[at];
        let waiting = place.clone();
        place.parent = std::mem::replace(&mut self.first_free, at as u32);
        waiting
    }
}
