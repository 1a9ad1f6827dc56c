//! The states that a best-first search has reached, each with its cost and its parent.

use std::hash::Hash;

use crate::problem::Cost;
use crate::problem::implicit::ImplicitGraph;
use crate::run::{Halt, Lease, Run};
use crate::store::visited::Spare;
use crate::store::{Promotion, SegmentedVec, Visited, prefetch};

/// Numbers of states stay below this, which leaves one bit for a flag.
pub(super) const NO_PARENT: u32 = u32::MAX >> 1;
const CLOSED: u32 = !NO_PARENT;

#[derive(Clone, Copy)]
pub(crate) struct Link<C> {
    cost: C,
    /// With `CLOSED` set once the state has left the queue at this cost.
    parent: u32,
}

pub(crate) struct Tree<S, C> {
    pub(crate) visited: Visited<S>,
    links: SegmentedVec<Link<C>>,
}

/// The memory of a small tree, for another to use.
pub(crate) type SpareTree<S, C> = (Spare<S>, Vec<Link<C>>);

impl<S: Eq + Hash, C: Cost> Tree<S, C> {
    #[inline]
    pub(super) fn new(run: &Run, ranks: Promotion, spare: SpareTree<S, C>) -> Result<Self, Halt> {
        let mut visited = Visited::new(run, ranks, spare.0)?;
        let links = SegmentedVec::reusing(spare.1, &mut visited.lease)?;
        Ok(Self { visited, links })
    }

    pub(crate) fn take_spare(&mut self) -> SpareTree<S, C> {
        (self.visited.take_spare(), self.links.take_spare())
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub(crate) fn state(&self, number: u32) -> &S {
        self.visited.state(number as usize)
    }

    #[inline]
    pub(crate) fn cost(&self, number: u32) -> C {
        self.links[number as usize].cost
    }

    #[inline]
    pub(crate) fn parent(&self, number: u32) -> Option<u32> {
        Some(self.links[number as usize].parent & NO_PARENT).filter(|&parent| parent != NO_PARENT)
    }

    #[inline]
    pub(crate) fn is_closed(&self, number: u32) -> bool {
        self.links[number as usize].parent >= CLOSED
    }

    /// Starts loading what it takes to expand a state.
    #[inline]
    pub(super) fn prefetch(&self, number: u32) {
        prefetch(self.state(number));
        prefetch(&self.links[number as usize]);
    }

    /// Starts loading a state's link. The tree must not be empty.
    #[inline]
    pub(super) fn prefetch_link(&self, graph: &impl ImplicitGraph<State = S>, state: &S) {
        let number = self.visited.find(graph, state).unwrap_or(0);
        prefetch(&self.links[number.min(self.len() - 1)]);
    }

    /// Says whether the state was open.
    #[inline]
    pub(super) fn close(&mut self, number: u32) -> bool {
        let link = &mut self.links[number as usize];
        let was_open = link.parent < CLOSED;
        link.parent |= CLOSED;
        was_open
    }

    /// Notes a way to a state, and gives its number if the way is the first or the cheapest. A
    /// closed state is opened again only if the search `reopens`.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    pub(super) fn reach(
        &mut self,
        graph: &impl ImplicitGraph<State = S>,
        (hash, state): (u32, S),
        (cost, parent): (C, u32),
        reopens: bool,
    ) -> Result<Option<u32>, Halt> {
        let Some(number) = self.visited.insert(graph, hash, state)? else {
            let number = self.links.len() as u32;
            if number == NO_PARENT {
                return Err(Halt::MEMORY);
            }
            self.links.push(Link { cost, parent }, &mut self.visited.lease)?;
            return Ok(Some(number));
        };
        let link = &mut self.links[number];
        if cost < link.cost && (reopens || link.parent < CLOSED) {
            *link = Link { cost, parent };
            return Ok(Some(number as u32));
        }
        Ok(None)
    }

    /// The states from a root to this one.
    pub(crate) fn path(&self, mut number: u32) -> Vec<&S> {
        let mut path = Vec::with_capacity(32);
        path.push(self.state(number));
        while let Some(parent) = self.parent(number) {
            path.push(self.state(parent));
            number = parent;
        }
        path.reverse();
        path
    }
}

#[derive(Clone)]
pub(super) struct Waiting<S, C> {
    pub(super) state: S,
    pub(super) cost: C,
    /// In a free place, the next free place.
    pub(super) parent: u32,
}

/// Successors that wait in the queue without having been looked up. Where nearly every successor is
/// new, most never leave the queue, so looking each up as it is generated wastes time and slots.
///
/// It is a slab. A place keeps its old state until it is used again, so this suits only plain data.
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
