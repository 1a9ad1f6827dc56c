//! Layers on one thread, in one hash table. Every sweep begins so, and a small one ends so.

use std::ops::Range;

use super::shard::{Candidate, NO_PARENT, Shard};
use crate::problem::implicit::ImplicitGraph;
use crate::run::{Halt, Meter, Run, Unstored};
use crate::store::dominance::Fronts;
use crate::store::visited::{CACHED_STATES, Spare};
use crate::store::{hash, push_if};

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

    /// See [`Layers::advance`](super::Layers::advance).
    pub(crate) fn advance(
        &mut self,
        wanted: &dyn Fn(&[G::State]) -> Option<usize>,
    ) -> Result<Option<G::State>, Halt> {
        let mut pending = self.shard.begin_layer(&self.graph);
        self.layers += 1;
        if self.layers == 1 {
            let (Self { graph, shard, fronts, meter, .. }, mut ending) = (&mut *self, Ok(()));
            graph.roots(&mut |state| {
                let is_admitted =
                    graph.dominance().zip(fronts.as_mut()).is_none_or(|(dominance, fronts)| {
                        fronts.admit(&dominance, &state, 0, graph.heap_bytes(&state))
                    });
                let root = Candidate { hash: hash(&state) as u32, state, parent: NO_PARENT };
                ending = meter
                    .tick()
                    .and_then(|()| if is_admitted { shard.insert(graph, root) } else { Ok(()) });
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
            let Self { graph, shard, successors, .. } = self;
            if let (Some(dominance), Some(fronts)) = (graph.dominance(), &mut self.fronts) {
                successors.retain(|Candidate { state, .. }| {
                    fronts.admit(&dominance, state, 0, graph.heap_bytes(state))
                });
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
        wanted: &dyn Fn(&[G::State]) -> Option<usize>,
    ) -> Result<Option<G::State>, Halt> {
        let Self { graph, shard, meter, .. } = self;
        let (unread, mut count, mut fault) = (shard.visited.len(), 0, None);
        while shard.visited.len() < unread + FEW
            && let Some(number) = pending.next()
        {
            meter.expand()?;
            let (state, parent) = (shard.visited.state(number).clone(), number as u32);
            graph.neighbours(
                &state,
                #[inline(always)]
                |_, state| {
                    count += 1;
                    let candidate = Candidate { hash: hash(&state) as u32, state, parent };
                    if fault.is_none()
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
    fn expand(&mut self, pending: &mut Range<usize>) -> Result<(), Halt> {
        let Self { graph, shard, successors, meter, .. } = self;
        let (mut unstored, mut count) = (Unstored::default(), 0);
        let batch_bytes = (shard.visited.len() / 8).clamp(BATCH_BYTES.0, BATCH_BYTES.1);
        while unstored.bytes() + size_of_val(&**successors) < batch_bytes
            && let Some(number) = pending.next()
        {
            meter.expand()?;
            let (state, parent) = (shard.visited.state(number), number as u32);
            // The move back needs no look-up.
            let before = shard.parent(number).map_or(state, |id| shard.visited.state(id as usize));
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
