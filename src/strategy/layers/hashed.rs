//! Layers in hash tables, for any problem.
//!
//! States are shared out among shards by their hash, one shard for each thread. A round has two
//! steps: each thread expands some of its shard's states into a parcel for every shard, and then
//! each inserts the parcels addressed to it. Nothing is locked, and insertions come in long runs
//! whose slots can be prefetched.

use std::ops::Range;

use super::{AHEAD, Layers, WIDE, Wanted};
use crate::problem::SearchProblem;
use crate::run::{Halt, Lease, Meter, Run, footprint};
use crate::store::{SegmentedVec, Table, hash, push_if};
use crate::strategy::heading::Heading;
use crate::strategy::path::broken_path;

/// A state's index in its shard, shifted up, and the shard's number.
type Id = u32;
const NO_PARENT: Id = Id::MAX;

const MOST_SHARDS: usize = 64;
/// What a thread's parcels may hold in a round: enough to outweigh the meeting of the threads, and
/// little enough to stay in the cache.
const ROUND_BYTES: usize = 256 << 10;

struct Candidate<S> {
    state: S,
    hash: u32,
    parent: Id,
}

#[repr(align(128))]
struct Shard<S> {
    table: Table<S>,
    parents: SegmentedVec<Id>,
    /// Where the newest layer begins, and the one before it.
    newest: usize,
    previous: usize,
    /// Parcels, each with the number of its sender.
    inbox: Vec<(usize, Vec<Candidate<S>>)>,
    found: Option<S>,
    lease: Lease,
}

#[repr(align(128))]
struct Sender<S> {
    shard: usize,
    /// The states of the shard that are still to be expanded in this layer.
    pending: Range<usize>,
    parcels: Vec<Vec<Candidate<S>>>,
    meter: Meter,
    lease: Lease,
}

pub(super) struct Hashed<'p, P: SearchProblem> {
    heading: Heading<'p, P>,
    run: Run,
    shards: Vec<Shard<P::State>>,
    senders: Vec<Sender<P::State>>,
    trails: bool,
    begun: bool,
}

/// How hashes and ids are split among a number of shards.
#[derive(Clone, Copy)]
struct Split {
    shards: u64,
    bits: u32,
}

impl Split {
    fn new(shards: usize) -> Self {
        Self { shards: shards as u64, bits: shards.next_power_of_two().ilog2() }
    }

    /// A state's shard, and its hash there.
    #[inline]
    fn address<S: std::hash::Hash>(self, state: &S) -> (usize, u32) {
        let hash = hash(state);
        ((((hash >> 32) * self.shards) >> 32) as usize, hash as u32)
    }

    #[inline]
    fn id(self, shard: usize, index: usize) -> Id {
        (index << self.bits | shard) as Id
    }

    #[inline]
    fn place(self, id: Id) -> (usize, usize) {
        (id as usize & ((1 << self.bits) - 1), id as usize >> self.bits)
    }
}

impl<'p, P: SearchProblem> Hashed<'p, P> {
    pub(super) fn new(
        heading: Heading<'p, P>,
        run: &Run,
        threads: usize,
        trails: bool,
    ) -> Result<Self, Halt> {
        let count = threads.min(MOST_SHARDS);
        let shard = |_| {
            let (table, parents) = (Table::new(run)?, SegmentedVec::default());
            Ok(Shard {
                table,
                parents,
                newest: 0,
                previous: 0,
                inbox: Vec::new(),
                found: None,
                lease: run.lease(),
            })
        };
        let sender = |shard| {
            let parcels = (0..count).map(|_| Vec::new()).collect();
            Sender { shard, pending: 0..0, parcels, meter: run.meter(), lease: run.lease() }
        };
        let shards = (0..count).map(shard).collect::<Result<_, Halt>>()?;
        let senders = (0..count).map(sender).collect();
        Ok(Self { heading, run: run.clone(), shards, senders, trails, begun: false })
    }

    fn rounds(
        &mut self,
        wanted: Wanted<'_, P::State>,
        parallel: bool,
    ) -> Result<Option<P::State>, Halt> {
        let Self { heading, run, shards, senders, trails, .. } = self;
        loop {
            run.each_if(parallel, senders, |sender| sender.expand(heading, shards, *trails))?;
            for (from, sender) in senders.iter_mut().enumerate() {
                for (shard, parcel) in shards.iter_mut().zip(&mut sender.parcels) {
                    if !parcel.is_empty() {
                        shard.inbox.push((from, std::mem::take(parcel)));
                    }
                }
            }
            let split = Split::new(shards.len());
            run.each_if(parallel, shards, |shard| {
                shard.receive(heading.problem, wanted, split, *trails)
            })?;
            for (to, shard) in shards.iter_mut().enumerate() {
                for (from, emptied) in shard.inbox.drain(..) {
                    senders[from].parcels[to] = emptied;
                }
                if let Some(found) = shard.found.take() {
                    return Ok(Some(found));
                }
            }
            if senders.iter().all(|sender| sender.pending.is_empty()) {
                return Ok(None);
            }
        }
    }
}

impl<S: Eq + std::hash::Hash> Sender<S> {
    /// Fills the parcels from the next of the pending states.
    fn expand<P>(
        &mut self,
        heading: &Heading<'_, P>,
        shards: &[Shard<S>],
        trails: bool,
    ) -> Result<(), Halt>
    where
        P: SearchProblem<State = S>,
    {
        let (own, split) = (&shards[self.shard], Split::new(shards.len()));
        let parcels = self.parcels.as_mut_slice();
        let mut bytes = 0;
        while bytes < ROUND_BYTES
            && let Some(index) = self.pending.next()
        {
            self.meter.expand()?;
            let (state, parent) = (own.table.state(index), split.id(self.shard, index));
            // The move back needs no look-up.
            let before = match if trails { own.parents[index] } else { NO_PARENT } {
                NO_PARENT => state,
                id => {
                    let (shard, index) = split.place(id);
                    shards[shard].table.state(index)
                }
            };
            let mut count = 0;
            heading.neighbours(state, |_, state| {
                let ((shard, hash), onward) = (split.address(&state), state != *before);
                bytes += footprint(heading.problem.heap_bytes(&state));
                count += 1;
                push_if(&mut parcels[shard], Candidate { state, hash, parent }, onward);
            });
            bytes += count * size_of::<Candidate<S>>();
            self.meter.generate(count);
        }
        self.lease.resize(2 * bytes)
    }
}

impl<S: Clone + Eq + std::hash::Hash> Shard<S> {
    /// Inserts the parcels' states, and looks among the new ones for one that is wanted.
    fn receive<P>(
        &mut self,
        problem: &P,
        wanted: Wanted<'_, S>,
        split: Split,
        trails: bool,
    ) -> Result<(), Halt>
    where
        P: SearchProblem<State = S>,
    {
        let mut unread = self.table.len();
        for (_, parcel) in &mut self.inbox {
            let mut candidates = parcel.drain(..);
            while let Some(Candidate { state, hash, parent }) = candidates.next() {
                if let Some(later) = candidates.as_slice().get(AHEAD) {
                    self.table.prefetch(later.hash);
                }
                let known = self.table.insert(hash, state, |state| problem.heap_bytes(state))?;
                if known.is_none() && trails {
                    self.parents.push(parent, &mut self.lease)?;
                }
            }
        }
        if trails && self.table.len() >= (NO_PARENT >> split.bits) as usize {
            return Err(Halt::MEMORY);
        }
        while unread < self.table.len() && self.found.is_none() {
            let states = self.table.slice(unread..self.table.len());
            self.found = wanted(states).map(|at| states[at].clone());
            unread += states.len();
        }
        Ok(())
    }
}

impl<P: SearchProblem> Layers<P::State> for Hashed<'_, P> {
    fn advance(&mut self, wanted: Wanted<'_, P::State>) -> Result<Option<P::State>, Halt> {
        let parallel = self.width() >= WIDE && self.shards.len() > 1;
        for (shard, sender) in self.shards.iter_mut().zip(&mut self.senders) {
            // Where moves can be undone, a neighbour is at most one layer back.
            if self.heading.problem.is_reversible() {
                shard.table.forget_before(shard.previous);
            }
            if !self.trails {
                shard.table.discard_forgotten(|state| self.heading.problem.heap_bytes(state));
            }
            sender.pending = shard.newest..shard.table.len();
            (shard.previous, shard.newest) = (shard.newest, shard.table.len());
        }
        if !std::mem::replace(&mut self.begun, true) {
            let split = Split::new(self.shards.len());
            for state in self.heading.roots() {
                let (shard, hash) = split.address(&state);
                self.senders[0].parcels[shard].push(Candidate { state, hash, parent: NO_PARENT });
            }
        }
        if parallel {
            self.run.clone().install(|| self.rounds(wanted, true))
        } else {
            self.rounds(wanted, false)
        }
    }

    fn width(&self) -> u64 {
        self.shards.iter().map(|shard| (shard.table.len() - shard.newest) as u64).sum()
    }

    fn first_known(&self, states: &[P::State]) -> Option<usize> {
        let split = Split::new(self.shards.len());
        states.iter().enumerate().position(|(at, state)| {
            if let Some((shard, hash)) = states.get(at + AHEAD).map(|later| split.address(later)) {
                self.shards[shard].table.prefetch(hash);
            }
            let (shard, hash) = split.address(state);
            self.shards[shard].table.find(hash, state).is_some()
        })
    }

    fn trail(&self, state: P::State) -> Result<Vec<P::State>, Halt> {
        let split = Split::new(self.shards.len());
        let (shard, hash) = split.address(&state);
        let last = (shard, self.shards[shard].table.find(hash, &state).ok_or_else(broken_path)?);
        let places = std::iter::successors(Some(last), |&(shard, index)| {
            Some(self.shards[shard].parents[index])
                .filter(|&id| id != NO_PARENT)
                .map(|id| split.place(id))
        });
        Ok(places.map(|(shard, index)| self.shards[shard].table.state(index).clone()).collect())
    }
}
