//! Layers in a hash table for each thread.
//!
//! States are shared out among shards by their hash. A round has two steps: each thread expands
//! some of its shard's states into a parcel for every shard, and then each inserts the parcels
//! addressed to it. Nothing is locked for a state, and insertions come in long runs whose slots can
//! be prefetched.

use std::ops::Range;

use super::serial::{AHEAD, Candidate, Found, Layers, NO_PARENT, Shard, WIDE, Wanted};
use crate::problem::SearchProblem;
use crate::problem::implicit::{ImplicitGraph, View};
use crate::run::{Halt, Lease, MayHalt, Meter, Run, footprint};
use crate::store::{hash, push_if};

const MOST_SHARDS: usize = 64;
/// What a thread's parcels may hold in a round: enough to outweigh the meeting of the threads, and
/// little enough to stay in the cache.
const ROUND_BYTES: usize = 256 << 10;

/// A parcel for each shard, or from each.
type Parcels<S> = Vec<Vec<Candidate<S>>>;

#[repr(align(128))]
struct Receiver<S> {
    shard: Shard<S>,
    inbox: Parcels<S>,
    found: Option<S>,
}

#[repr(align(128))]
struct Sender<S> {
    shard: usize,
    /// The states of the shard that are still to be expanded in this layer.
    pending: Range<usize>,
    outbox: Parcels<S>,
    meter: Meter,
    lease: Lease,
}

pub(super) struct Sharded<'p, P: SearchProblem> {
    view: View<'p, P>,
    run: Run,
    split: Split,
    receivers: Vec<Receiver<P::State>>,
    senders: Vec<Sender<P::State>>,
}

/// How hashes are split among shards. An id is a state's number in its shard, shifted up, and the
/// shard's own number.
#[derive(Clone, Copy)]
struct Split {
    shards: u64,
    bits: u32,
}

impl Split {
    /// A state's shard, and its hash there.
    #[inline]
    fn address<S: std::hash::Hash>(self, state: &S) -> (usize, u32) {
        let hash = hash(state);
        ((((hash >> 32) * self.shards) >> 32) as usize, hash as u32)
    }

    #[inline]
    fn id(self, shard: usize, number: usize) -> u32 {
        (number << self.bits | shard) as u32
    }

    #[inline]
    fn place(self, id: u32) -> (usize, usize) {
        (id as usize & ((1 << self.bits) - 1), id as usize >> self.bits)
    }
}

impl<'p, P: SearchProblem> Sharded<'p, P> {
    /// Shares out the states of a sweep that has run on one thread so far.
    #[cold]
    pub(super) fn new(view: View<'p, P>, old: &Shard<P::State>, run: &Run) -> Result<Self, Halt> {
        let count = run.threads().min(MOST_SHARDS);
        let split = Split { shards: count as u64, bits: count.next_power_of_two().ilog2() };
        let (mut receivers, mut senders) = (Vec::new(), Vec::new());
        let parcels = || std::iter::repeat_with(Vec::new).take(count).collect();
        for number in 0..count {
            let mut shard = Shard::new(run, old.paths, Default::default())?;
            shard.capacity >>= split.bits;
            receivers.push(Receiver { shard, inbox: parcels(), found: None });
            let (meter, lease) = (run.meter(), run.lease());
            senders.push(Sender { shard: number, pending: 0..0, outbox: parcels(), meter, lease });
        }

        let (mut ids, mut lease, mut parcel) = (Vec::<u32>::new(), run.lease(), Vec::new());
        lease.reserve(&mut ids, old.parents.len())?;
        for number in old.first_needed(&view)..old.visited.len() {
            senders[0].meter.tick()?;
            let state = old.visited.state(number).clone();
            let (to, hash) = split.address(&state);
            let shard = &mut receivers[to].shard;
            let parent = old.parent(number).map_or(NO_PARENT, |parent| ids[parent as usize]);
            if old.paths {
                ids.push(split.id(to, shard.visited.len()));
            }
            parcel.push(Candidate { state, hash, parent });
            shard.receive(&view, &mut parcel, &|_| None)?;
            shard.previous += usize::from(number < old.previous);
            shard.newest += usize::from(number < old.newest);
        }
        Ok(Self { view, run: run.clone(), split, receivers, senders })
    }

    fn rounds(&mut self, wanted: Wanted<'_, P::State>, is_parallel: bool) -> Found<P::State> {
        let Self { view, run, split, receivers, senders } = self;
        loop {
            run.each_if(is_parallel, senders, |sender| sender.expand(view, receivers, *split))?;
            // The full parcels are swapped for those that were emptied in the last round.
            for sender in &mut *senders {
                for (parcel, receiver) in sender.outbox.iter_mut().zip(&mut *receivers) {
                    std::mem::swap(parcel, &mut receiver.inbox[sender.shard]);
                }
            }
            run.each_if(is_parallel, receivers, |Receiver { shard, inbox, found }| {
                for parcel in inbox {
                    if found.is_none() {
                        *found = shard.receive(view, parcel, wanted)?;
                    }
                }
                Ok(())
            })?;
            let found = receivers.iter_mut().find_map(|receiver| receiver.found.take());
            if found.is_some() || senders.iter().all(|sender| sender.pending.is_empty()) {
                self.senders.iter_mut().for_each(|sender| sender.meter.flush());
                return Ok(found);
            }
        }
    }
}

impl<S: Clone + Eq + std::hash::Hash> Sender<S> {
    /// Fills the parcels from the next of the pending states.
    fn expand(
        &mut self,
        graph: &impl ImplicitGraph<State = S>,
        receivers: &[Receiver<S>],
        split: Split,
    ) -> MayHalt {
        let (own, parcels) = (&receivers[self.shard].shard, self.outbox.as_mut_slice());
        let (mut bytes, mut is_refused) = (0, false);
        while bytes < ROUND_BYTES
            && let Some(number) = self.pending.next()
        {
            self.meter.expand()?;
            let (state, parent) = (own.visited.state(number), split.id(self.shard, number));
            // The move back needs no look-up.
            let before = own.parent(number).map_or(state, |id| {
                let (shard, number) = split.place(id);
                receivers[shard].shard.visited.state(number)
            });
            let mut count = 0;
            graph.neighbours(state, |_, state| {
                let ((shard, hash), is_onward) = (split.address(&state), state != *before);
                let owned = footprint(graph.heap_bytes(&state));
                (bytes, count) = (bytes + owned, count + 1);
                // One expansion may list far more than a round's bytes.
                if owned > 0 && bytes > 2 * ROUND_BYTES && self.lease.resize(bytes).is_err() {
                    return is_refused = true;
                }
                push_if(&mut parcels[shard], Candidate { state, hash, parent }, is_onward);
            });
            bytes += count * size_of::<Candidate<S>>();
            self.meter.generate(count);
        }
        // There are two sets of parcels, and each may be half empty.
        if is_refused { Err(Halt::MEMORY) } else { self.lease.resize(4 * bytes) }
    }
}

impl<P: SearchProblem> Layers<P::State> for Sharded<'_, P> {
    fn advance(&mut self, wanted: Wanted<'_, P::State>) -> Found<P::State> {
        let is_parallel = self.width() >= WIDE;
        for (receiver, sender) in self.receivers.iter_mut().zip(&mut self.senders) {
            sender.pending = receiver.shard.begin_layer(&self.view);
        }
        if !is_parallel {
            return self.rounds(wanted, false);
        }
        let mut ending = Ok(None);
        self.run.clone().install(&mut || ending = self.rounds(wanted, true));
        ending
    }

    fn width(&self) -> u64 {
        self.receivers.iter().map(|receiver| receiver.shard.newest_layer().len() as u64).sum()
    }

    fn first_known(&self, states: &[P::State]) -> Option<usize> {
        let visited = |shard: usize| &self.receivers[shard].shard.visited;
        (0..states.len()).find(|&at| {
            if let Some(later) = states.get(at + AHEAD) {
                let (shard, hash) = self.split.address(later);
                visited(shard).prefetch(hash);
            }
            visited(self.split.address(&states[at]).0).find(&self.view, &states[at]).is_some()
        })
    }

    fn ancestors(&self, state: P::State) -> Result<Vec<P::State>, Halt> {
        let (first, mut path) = (self.split.address(&state).0, Vec::new());
        let number = self.receivers[first].shard.visited.find(&self.view, &state);
        let mut place = number.map(|number| (first, number));
        while let Some((shard, number)) = place {
            let shard = &self.receivers[shard].shard;
            path.push(shard.visited.state(number).clone());
            place = shard.parent(number).map(|id| self.split.place(id));
        }
        Ok(path)
    }
}
