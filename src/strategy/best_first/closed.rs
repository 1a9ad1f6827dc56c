//! The states that a best-first search has settled, each with its cost and its parent.

use crate::problem::cost::sealed::Sealed;
use crate::problem::{Ranking, SearchProblem};
use crate::run::{Halt, HeapLease, Lease, Run};
use crate::store::{SegmentedVec, Table, Zeroed, chosen_ranking, hash, out_of_range};

pub(super) const NO_PARENT: u32 = u32::MAX;

/// An array pays where there are weights, by keeping most entries out of the queue.
const MOST_RANKS: u64 = 1 << 26;

pub(super) struct Closed<'p, P: SearchProblem> {
    problem: &'p P,
    index: Index<P::State>,
    /// By id.
    links: SegmentedVec<(P::Cost, u32)>,
    /// Whether a state is settled again when it is reached more cheaply.
    reopens: bool,
    lease: Lease,
}

enum Index<S> {
    Hashed(Table<S>),
    Ranked { states: SegmentedVec<S>, places: Zeroed<Place>, heap: HeapLease },
}

/// For a rank, the least cost's key ever queued and its id if settled; both inverted, so that zero
/// means none.
type Place = [u64; 2];

impl<'p, P: SearchProblem> Closed<'p, P> {
    pub(super) fn new(problem: &'p P, reopens: bool, run: &Run) -> Result<Self, Halt> {
        let most = if problem.step_cost().is_some() { MOST_RANKS } else { 0 };
        let index = match chosen_ranking(problem, run, 8 * size_of::<Place>() as u64, most) {
            Some(ranking) => {
                let places = Zeroed::new(run, ranking.size())?;
                Index::Ranked { states: SegmentedVec::default(), places, heap: HeapLease::new(run) }
            }
            None => Index::Hashed(Table::new(run)?),
        };
        Ok(Self { problem, index, links: SegmentedVec::default(), reopens, lease: run.lease() })
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.links.len()
    }

    #[inline]
    pub(super) fn state(&self, id: u32) -> &P::State {
        match &self.index {
            Index::Hashed(table) => table.state(id as usize),
            Index::Ranked { states, .. } => &states[id as usize],
        }
    }

    #[inline]
    pub(super) fn prefetch(&self, hash: u32) {
        if let Index::Hashed(table) = &self.index {
            table.prefetch(hash);
        }
    }

    #[inline]
    pub(super) fn find(&self, state: &P::State) -> Option<(u32, P::Cost)> {
        let id = match &self.index {
            Index::Hashed(table) => table.find(hash(state) as u32, state)?,
            Index::Ranked { places, .. } => {
                let [_, id] = *places.get(rank(self.problem, state) as usize)?;
                (id != 0).then_some(!id as usize)?
            }
        };
        Some((id as u32, self.links[id].0))
    }

    /// Whether a state is worth queueing at this cost. A hash table is asked only if `thorough`.
    #[inline]
    pub(super) fn admits(
        &mut self,
        state: &P::State,
        cost: P::Cost,
        thorough: bool,
    ) -> Result<bool, Halt> {
        let Index::Ranked { places, .. } = &mut self.index else {
            return Ok(!thorough || self.find(state).is_none_or(|(_, old)| cost < old));
        };
        let (rank, size) = (rank(self.problem, state), places.len() as u64);
        let [least, _] = places.get_mut(rank as usize).ok_or_else(|| out_of_range(rank, size))?;
        let better = !cost.key() > *least || *least == 0;
        if better {
            *least = !cost.key();
        }
        Ok(better)
    }

    /// Returns the state's id, unless it is to be skipped.
    #[inline]
    pub(super) fn settle(
        &mut self,
        hash: u32,
        state: P::State,
        cost: P::Cost,
        parent: u32,
    ) -> Result<Option<u32>, Halt> {
        let (problem, next_id) = (self.problem, self.len());
        let known = match &mut self.index {
            Index::Hashed(table) => table.insert(hash, state, |state| problem.heap_bytes(state))?,
            Index::Ranked { states, places, heap } => {
                match &mut places[rank(problem, &state) as usize] {
                    [least, _] if *least != !cost.key() => return Ok(None),
                    [_, id @ 0] => {
                        heap.add(problem.heap_bytes(&state));
                        heap.commit()?;
                        states.push(state, &mut self.lease)?;
                        *id = !(next_id as u64);
                        None
                    }
                    [_, id] => Some(!*id as usize),
                }
            }
        };
        match known {
            None if next_id >= NO_PARENT as usize => return Err(Halt::MEMORY),
            None => self.links.push((cost, parent), &mut self.lease)?,
            Some(id) if self.reopens && cost < self.links[id].0 => self.links[id] = (cost, parent),
            Some(_) => return Ok(None),
        }
        Ok(Some(known.unwrap_or(next_id) as u32))
    }

    pub(super) fn trail(&self, id: u32) -> Vec<&P::State> {
        let parent = |&id: &u32| Some(self.links[id as usize].1).filter(|&id| id != NO_PARENT);
        std::iter::successors(Some(id), parent).map(|id| self.state(id)).collect()
    }
}

#[inline]
fn rank<P: SearchProblem>(problem: &P, state: &P::State) -> u64 {
    problem.ranking().map_or(u64::MAX, |ranking| ranking.rank(state))
}
