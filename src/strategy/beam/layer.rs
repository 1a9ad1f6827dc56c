//! One thread's share of a layer: its best states so far, of which none dominates another.

use crate::run::{Halt, Lease, MayHalt};

/// What orders a layer, the least first: the loss of the best solution that a state may lead to,
/// and a tie. A loss is a cost's key, inverted for the longest objective.
pub(super) type Rank = (u64, u32);

/// A node's place in the order and in its chain, apart from the node so that this is not generic.
#[derive(Clone, Copy)]
struct Ranked {
    rank: Rank,
    hash: u32,
    /// The next place in the chain, plus one; `REMOVED` for one that is in no chain.
    next: u32,
}

const REMOVED: u32 = u32::MAX;
/// A node is compared with no more than this many others.
const LONGEST_CHAIN: usize = 256;

/// The ranks and chains of the layer that is being made, and the order of the one before.
#[derive(Default)]
pub(super) struct Index {
    width: usize,
    places: Vec<Ranked>,
    heads: Vec<u32>,
    /// The nodes that were kept at the last trimming, as their ranks and numbers.
    order: Vec<(Rank, u32)>,
    /// The nodes of the last layer that are still to be expanded, the best last. Expanding the best
    /// first sets a tight threshold early.
    pub(super) pending: Vec<(Rank, u32)>,
    /// Once the layer has been too wide, the rank that a new node must beat.
    pub(super) threshold: Option<Rank>,
    /// The loss that a solution must be under.
    pub(super) cutoff: Option<u64>,
    /// The least loss of all that was left out.
    least_dropped: Option<u64>,
    /// Whether a node was left out for want of width.
    pub(super) has_overflowed: bool,
}

impl Index {
    pub(super) fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    #[inline]
    fn drop_loss(&mut self, loss: u64) {
        self.least_dropped = Some(self.least_dropped.map_or(loss, |least| least.min(loss)));
    }

    /// The least loss of all that is left out or pending.
    pub(super) fn least_loss(&self) -> Option<u64> {
        self.pending.last().map(|((loss, _), _)| *loss).into_iter().chain(self.least_dropped).min()
    }

    /// The number of the next node to expand. Unless a loss `is_bound`, it says nothing of successors.
    #[inline]
    pub(super) fn next_parent(&mut self, is_bound: bool) -> Option<u32> {
        let ((loss, _), number) = self.pending.pop()?;
        // No successor is likely to beat a threshold that its parent does not.
        let is_late = self.threshold.is_some_and(|(threshold, _)| loss > threshold);
        if is_bound && (is_late || self.cutoff.is_some_and(|cutoff| loss >= cutoff)) {
            self.drop_loss(loss);
            self.pending.clear();
            return None;
        }
        Some(number)
    }

    /// The rank, unless it misses the threshold or, if its loss `is_bound`, the cutoff.
    #[inline]
    pub(super) fn unless_dropped(&mut self, rank: Rank, is_bound: bool) -> Option<Rank> {
        let is_late = self.threshold.is_some_and(|threshold| rank >= threshold);
        if is_late || is_bound && self.cutoff.is_some_and(|cutoff| rank.0 >= cutoff) {
            self.drop_loss(rank.0);
            return None;
        }
        Some(rank)
    }

    /// Removes the nodes that a new one beats, and says whether none beats it.
    #[inline]
    pub(super) fn admits(
        &mut self,
        hash: u32,
        loses_to: impl Fn(usize) -> bool,
        beats: impl Fn(usize) -> bool,
    ) -> bool {
        let head = hash as usize & self.heads.len().wrapping_sub(1);
        let (mut before, mut link) = (None::<usize>, self.heads.get(head).copied().unwrap_or(0));
        for _ in 0..LONGEST_CHAIN {
            let Some(at) = (link as usize).checked_sub(1) else { break };
            link = self.places[at].next;
            let is_comparable = self.places[at].hash == hash;
            if is_comparable && loses_to(at) {
                return false;
            } else if is_comparable && beats(at) {
                self.places[at].next = REMOVED;
                *before.map_or(&mut self.heads[head], |at| &mut self.places[at].next) = link;
            } else {
                before = Some(at);
            }
        }
        true
    }

    /// Adds the next node, and says whether it is time to [`trim`](Self::trim).
    #[inline]
    pub(super) fn push(&mut self, hash: u32, rank: Rank, lease: &mut Lease) -> Result<bool, Halt> {
        if self.places.len() >= self.heads.len() / 2 {
            self.grow(lease)?;
        }
        let head = hash as usize & (self.heads.len() - 1);
        let next = std::mem::replace(&mut self.heads[head], self.places.len() as u32 + 1);
        self.places.push(Ranked { rank, hash, next });
        Ok(self.places.len() / 2 >= self.width.max(4))
    }

    #[cold]
    fn grow(&mut self, lease: &mut Lease) -> MayHalt {
        let (length, more) = (self.heads.len(), self.heads.len().max(16));
        if length > u32::MAX as usize / 4 {
            return Err(Halt::MEMORY);
        }
        lease.reserve(&mut self.heads, more)?;
        lease.reserve(&mut self.places, more / 2)?;
        self.heads.resize(length + more, 0);
        self.link();
        Ok(())
    }

    fn link(&mut self) {
        let mask = self.heads.len().wrapping_sub(1);
        self.heads.fill(0);
        for (number, place) in (1..).zip(&mut self.places).filter(|(_, it)| it.next != REMOVED) {
            place.next = std::mem::replace(&mut self.heads[place.hash as usize & mask], number);
        }
    }

    /// Keeps the best nodes that fit in the width, and numbers them anew. `keep` moves a node from
    /// its old number to its new one, which is no greater. Gives how many there are.
    pub(super) fn trim(
        &mut self,
        lease: &mut Lease,
        keep: &mut dyn FnMut(usize, usize),
    ) -> Result<usize, Halt> {
        self.order.clear();
        lease.reserve(&mut self.order, self.places.len())?;
        let live = self.places.iter().zip(0..).filter(|(place, _)| place.next != REMOVED);
        self.order.extend(live.map(|(place, number)| (place.rank, number)));
        let mut first_dropped = None;
        if self.order.len() > self.width {
            let (rank, number) = *self.order.select_nth_unstable(self.width).1;
            (first_dropped, self.threshold) = (Some((rank, number)), Some(rank));
            self.has_overflowed = true;
            self.drop_loss(rank.0);
        }
        self.order.clear();
        for number in 0..self.places.len() {
            let place = self.places[number];
            let fits = first_dropped.is_none_or(|first| (place.rank, number as u32) < first);
            if place.next != REMOVED && fits {
                let kept = self.order.len();
                keep(number, kept);
                self.places[kept] = place;
                self.order.push((place.rank, kept as u32));
            }
        }
        self.places.truncate(self.order.len());
        self.link();
        Ok(self.order.len())
    }

    /// After a trimming, makes its nodes pending and begins the next layer.
    pub(super) fn close(&mut self) {
        self.order.sort_unstable_by(|a, b| b.cmp(a));
        std::mem::swap(&mut self.order, &mut self.pending);
        self.places.clear();
        self.heads.fill(0);
        self.threshold = None;
    }
}
