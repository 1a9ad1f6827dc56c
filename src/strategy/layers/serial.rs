//! Layers on one thread, in one hash table. Every sweep begins so, and a small one ends so.
//! The larger forms take over from it.

use std::hash::Hash;
use std::ops::Range;

use crate::problem::implicit::ImplicitGraph;
use crate::run::{Halt, MayHalt, Meter, Run, Unstored};
use crate::store::dominance::Fronts;
use crate::store::visited::{CACHED_STATES, Spare};
use crate::store::{Promotion, SegmentedVec, Visited, hash, push_if};

pub(super) const NO_PARENT: u32 = u32::MAX;
/// How many states ahead of its use memory is prefetched.
pub(super) const AHEAD: usize = 24;

/// Successors are looked up once they take a bit for each visited state, within these limits. A
/// small search then stops soon after its goal, and a large one prefetches without a break.
const BATCH_BYTES: (usize, usize) = (2 << 10, 32 << 10);

/// Without batches, goals are looked for among so many new states at a time.
const FEW: usize = 32;

/// The memory of a small sweep, for another to use.
pub(crate) type SpareSweep<S> = (Spare<S>, Vec<u32>);

pub(crate) struct Serial<G: ImplicitGraph> {
    pub(super) graph: G,
    pub(super) shard: Shard<G::State>,
    /// The number of layers begun.
    pub(super) layers: u64,
    successors: Vec<Candidate<G::State>>,
    fronts: Option<Fronts<G::State>>,
    pub(super) meter: Meter,
}

impl<G: ImplicitGraph> Serial<G> {
    /// Without `paths`, it keeps no parents, and where moves can be undone, only the last layers.
    #[inline]
    pub(crate) fn new(
        graph: G,
        run: &Run,
        paths: bool,
        spare: SpareSweep<G::State>,
    ) -> Result<Self, Halt> {
        let fronts = graph.dominance().map(|_| Fronts::new(run));
        let (shard, successors) = (Shard::new(run, paths, spare)?, Vec::new());
        Ok(Self { graph, shard, layers: 0, successors, fronts, meter: run.meter() })
    }

    pub(super) fn prunes(&self) -> bool {
        self.fronts.is_some()
    }

    pub(crate) fn width(&self) -> u64 {
        self.shard.newest_layer().len() as u64
    }

    /// See [`Layers::advance`].
    pub(crate) fn advance(&mut self, wanted: Pick<'_, G::State>) -> Found<G::State> {
        let mut pending = self.shard.begin_layer(&self.graph);
        self.layers += 1;
        if self.layers == 1 {
            let (Self { graph, shard, fronts, meter, .. }, mut ending) = (&mut *self, Ok(()));
            graph.roots(&mut |state| {
                ending = meter.tick();
                if ending.is_ok() && admits(graph, fronts, &state) {
                    let root = Candidate { hash: hash(&state) as u32, state, parent: NO_PARENT };
                    ending = shard.insert(graph, root);
                }
                ending.is_ok()
            });
            return ending.and_then(|()| self.shard.first_wanted(0, wanted));
        }
        while const { !std::mem::needs_drop::<G::State>() }
            && self.fronts.is_none()
            && self.shard.visited.len() < CACHED_STATES
        {
            let found = self.expand_directly(&mut pending, wanted)?;
            if found.is_some() || pending.is_empty() {
                return Ok(found);
            }
        }
        loop {
            self.expand(&mut pending)?;
            let Self { graph, shard, successors, fronts, .. } = self;
            if graph.dominance().is_some() {
                successors.retain(|candidate| admits(graph, fronts, &candidate.state));
            }
            let found = shard.receive(graph, successors, wanted)?;
            if found.is_some() || pending.is_empty() {
                return Ok(found);
            }
        }
    }

    /// Expands a few states, and looks each successor up as it comes. That takes a copy of each
    /// state, so it is for plain data.
    #[inline]
    fn expand_directly(
        &mut self,
        pending: &mut Range<usize>,
        wanted: Pick<'_, G::State>,
    ) -> Found<G::State> {
        let Self { graph, shard, meter, .. } = self;
        let (unread, mut count, mut fault) = (shard.visited.len(), 0, None);
        while shard.visited.len() < unread + FEW
            && let Some(number) = pending.next()
        {
            meter.expand()?;
            let (state, parent) = (shard.visited.state(number).clone(), number as u32);
            let before = shard.state_before(number).clone();
            graph.neighbours(
                &state,
                #[inline(always)]
                |_, state| {
                    count += 1;
                    let candidate = Candidate { hash: hash(&state) as u32, state, parent };
                    if candidate.state != before
                        && fault.is_none()
                        && let Err(halt) = shard.insert(graph, candidate)
                    {
                        fault = Some(halt);
                    }
                },
            );
            if let Some(halt) = fault {
                return Err(halt);
            }
        }
        meter.generate(count);
        shard.first_wanted(unread, wanted)
    }

    #[inline]
    fn expand(&mut self, pending: &mut Range<usize>) -> MayHalt {
        let Self { graph, shard, successors, meter, .. } = self;
        let (mut unstored, mut count) = (Unstored::default(), 0);
        let batch_bytes = (shard.visited.len() / 8).clamp(BATCH_BYTES.0, BATCH_BYTES.1);
        while unstored.bytes() + size_of_val(&**successors) < batch_bytes
            && let Some(number) = pending.next()
        {
            meter.expand()?;
            let (state, parent) = (shard.visited.state(number), number as u32);
            let before = shard.state_before(number);
            graph.neighbours(state, |_, state| {
                let (hash, is_onward) = (hash(&state) as u32, state != *before);
                count += 1;
                if unstored.admits(graph.heap_bytes(&state), meter.run()) {
                    push_if(successors, Candidate { state, hash, parent }, is_onward);
                }
            });
        }
        meter.generate(count);
        unstored.is_large().map(drop)
    }

    /// The states from a visited one back to a root.
    pub(crate) fn ancestors(&self, state: &G::State) -> Vec<&G::State> {
        let mut path = Vec::with_capacity(self.layers as usize);
        let mut number = self.shard.visited.find(&self.graph, state);
        while let Some(at) = number {
            path.push(self.shard.visited.state(at));
            number = self.shard.parent(at).map(|id| id as usize);
        }
        path
    }
}

/// Whether no state that was admitted before dominates this one.
fn admits<G: ImplicitGraph>(
    graph: &G,
    fronts: &mut Option<Fronts<G::State>>,
    state: &G::State,
) -> bool {
    let (Some(dominance), Some(fronts)) = (graph.dominance(), fronts) else { return true };
    fronts.admit(&dominance, state, 0, graph.heap_bytes(state))
}

pub(super) struct Candidate<S> {
    pub(super) state: S,
    pub(super) hash: u32,
    pub(super) parent: u32,
}

/// Visited states in order of depth, each with its parent: all of a sweep's, or one thread's share.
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
    pub(super) fn new(run: &Run, paths: bool, spare: SpareSweep<S>) -> Result<Self, Halt> {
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

    /// A state's parent, or else itself. A move to it needs no look-up.
    #[inline]
    fn state_before(&self, number: usize) -> &S {
        self.visited.state(self.parent(number).map_or(number, |id| id as usize))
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
        wanted: Pick<'_, S>,
    ) -> Found<S> {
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
    ) -> MayHalt {
        if self.visited.insert(graph, hash, state)?.is_none() && self.paths {
            self.parents.push(parent, &mut self.visited.lease)?;
        }
        Ok(())
    }

    /// The first state that is wanted, from a number on.
    #[inline]
    pub(super) fn first_wanted(&self, mut unread: usize, wanted: Pick<'_, S>) -> Found<S> {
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

/// Picks a state out of a batch of new ones. It is called once for many states.
type Pick<'a, S> = &'a dyn Fn(&[S]) -> Option<usize>;
pub(crate) type Wanted<'a, S> = &'a (dyn Fn(&[S]) -> Option<usize> + Sync);
pub(crate) type Found<S> = Result<Option<S>, Halt>;

/// A layer narrower than this is not worth waking other threads for.
pub(super) const WIDE: u64 = 4096;

/// A form of a large sweep. It hands in the counts of its work after each layer.
pub(super) trait Layers<S>: Sync {
    /// Makes the next layer. It breaks off, for good, with the first state that is wanted.
    fn advance(&mut self, wanted: Wanted<'_, S>) -> Found<S>;

    /// The number of states in the newest layer.
    fn width(&self) -> u64;

    /// The place of a state that is in the newest layer, given that none is in an older one.
    fn first_known(&self, states: &[S]) -> Option<usize>;

    /// The states from one in the newest layer back to a root.
    fn ancestors(&self, state: S) -> Result<Vec<S>, Halt>;
}
