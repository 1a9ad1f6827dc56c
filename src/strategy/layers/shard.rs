//! Visited states in order of depth, each with its parent: all of a sweep's, or one thread's share.

use std::hash::Hash;
use std::ops::Range;

use crate::problem::implicit::ImplicitGraph;
use crate::run::{Halt, Run};
use crate::store::visited::Spare;
use crate::store::{Promotion, SegmentedVec, Visited};

pub(super) const NO_PARENT: u32 = u32::MAX;
/// How many states ahead of its use memory is prefetched.
pub(super) const AHEAD: usize = 24;

pub(super) struct Candidate<S> {
    pub(super) state: S,
    pub(super) hash: u32,
    pub(super) parent: u32,
}

pub(super) struct Shard<S> {
    pub(super) visited: Visited<S>,
    /// Empty without `paths`.
    pub(super) parents: SegmentedVec<u32>,
    pub(super) paths: bool,
    /// Where the newest layer begins, and the one before it.
    pub(super) newest: usize,
    pub(super) previous: usize,
    /// The most states whose numbers fit in a parent.
    pub(super) capacity: usize,
}

impl<S: Clone + Eq + Hash> Shard<S> {
    #[inline]
    pub(super) fn new(run: &Run, paths: bool, spare: (Spare<S>, Vec<u32>)) -> Result<Self, Halt> {
        let mut visited = Visited::new(run, Promotion::NEVER, spare.0)?;
        let parents = SegmentedVec::reusing(spare.1, &mut visited.lease)?;
        let capacity = if paths { NO_PARENT as usize } else { usize::MAX };
        Ok(Self { visited, parents, paths, newest: 0, previous: 0, capacity })
    }

    #[inline]
    pub(super) fn newest_layer(&self) -> Range<usize> {
        self.newest..self.visited.len()
    }

    #[inline]
    pub(super) fn parent(&self, number: usize) -> Option<u32> {
        if self.paths { Some(self.parents[number]).filter(|&id| id != NO_PARENT) } else { None }
    }

    /// The first state that the search may still need.
    pub(super) fn first_needed(&self, graph: &impl ImplicitGraph) -> usize {
        if !self.paths && graph.is_reversible() { self.previous } else { 0 }
    }

    /// Opens a new layer, and gives the states to expand for it.
    #[inline]
    pub(super) fn begin_layer(&mut self, graph: &impl ImplicitGraph<State = S>) -> Range<usize> {
        // Where moves can be undone, a neighbour is at most one layer back. But a dominated state
        // is left out of its layer, and may turn up in a later one.
        if graph.is_reversible() && graph.dominance().is_none() {
            self.visited.forget_before(self.previous);
            if !self.paths {
                self.visited.discard_forgotten(graph);
            }
        }
        let pending = self.newest_layer();
        (self.previous, self.newest) = (pending.start, pending.end);
        pending
    }

    /// Inserts the candidates, and gives the first new one that is wanted.
    #[inline(never)]
    pub(super) fn receive(
        &mut self,
        graph: &impl ImplicitGraph<State = S>,
        candidates: &mut Vec<Candidate<S>>,
        wanted: &dyn Fn(&[S]) -> Option<usize>,
    ) -> Result<Option<S>, Halt> {
        let unread = self.visited.len();
        let mut candidates = candidates.drain(..);
        while let Some(candidate) = candidates.next() {
            if let Some(later) = candidates.as_slice().get(AHEAD) {
                self.visited.prefetch(later.hash);
            }
            self.insert(graph, candidate)?;
        }
        self.first_wanted(unread, wanted)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    pub(super) fn insert(
        &mut self,
        graph: &impl ImplicitGraph<State = S>,
        Candidate { state, hash, parent }: Candidate<S>,
    ) -> Result<(), Halt> {
        if self.visited.insert(graph, hash, state)?.is_none() && self.paths {
            self.parents.push(parent, &mut self.visited.lease)?;
        }
        Ok(())
    }

    /// The first state that is wanted, from a number on.
    #[inline]
    pub(super) fn first_wanted(
        &self,
        mut unread: usize,
        wanted: &dyn Fn(&[S]) -> Option<usize>,
    ) -> Result<Option<S>, Halt> {
        if self.visited.len() >= self.capacity {
            return Err(Halt::MEMORY);
        }
        while unread < self.visited.len() {
            let states = self.visited.slice(unread..self.visited.len());
            if let Some(at) = wanted(states) {
                return Ok(Some(states[at].clone()));
            }
            unread += states.len();
        }
        Ok(None)
    }
}
