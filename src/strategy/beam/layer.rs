//! One thread's share of a layer: its best states so far, of which none dominates another.

use crate::run::{Halt, Lease};

/// What orders a layer, the least first: the loss of the best solution that a state may lead to,
/// and a tie. A loss is a cost's key, inverted for the longest objective.
pub(super) type Rank = (u64, u32);

/// A state that has been reached.
pub(super) struct Node<S, A, C> {
    pub(super) state: S,
    pub(super) cost: C,
    /// Only nodes with the same key are compared.
    pub(super) key: u64,
    /// The number of the link to its parent, and the move from there; for a start, its number.
    pub(super) from: (u32, Option<A>),
}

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

/// How a new node compares with one that has its hash.
pub(super) enum Versus {
    Worse,
    Better,
    Neither,
}

/// The ranks and chains of a list of nodes.
pub(super) struct Index {
    width: usize,
    places: Vec<Ranked>,
    heads: Vec<u32>,
    /// The nodes that were kept at the last trimming, as their ranks and numbers.
    pub(super) order: Vec<(Rank, u32)>,
    /// Once the layer has been too wide, the rank that a new node must beat.
    pub(super) threshold: Option<Rank>,
    /// The least loss of all that was left out.
    pub(super) least_dropped: Option<u64>,
    /// Whether a node was left out for want of width.
    pub(super) has_overflowed: bool,
}

impl Index {
    pub(super) fn new(width: usize) -> Self {
        let (places, heads, order) = Default::default();
        Self {
            width,
            places,
            heads,
            order,
            threshold: None,
            least_dropped: None,
            has_overflowed: false,
        }
    }

    #[inline]
    pub(super) fn drop_loss(&mut self, loss: u64) {
        self.least_dropped = Some(self.least_dropped.map_or(loss, |least| least.min(loss)));
    }

    /// Removes the nodes that a new one beats, and says whether none beats it.
    #[inline]
    pub(super) fn admits(&mut self, hash: u32, compare: impl Fn(usize) -> Versus) -> bool {
        let head = hash as usize & self.heads.len().wrapping_sub(1);
        let (mut before, mut link) = (None::<usize>, self.heads.get(head).copied().unwrap_or(0));
        for _ in 0..LONGEST_CHAIN {
            let Some(at) = (link as usize).checked_sub(1) else { break };
            link = self.places[at].next;
            match if self.places[at].hash == hash { compare(at) } else { Versus::Neither } {
                Versus::Worse => return false,
                Versus::Neither => before = Some(at),
                Versus::Better => {
                    self.places[at].next = REMOVED;
                    *before.map_or(&mut self.heads[head], |at| &mut self.places[at].next) = link;
                }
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
    fn grow(&mut self, lease: &mut Lease) -> Result<(), Halt> {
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

    /// After a trimming, moves the order to `parents` with the best last, and begins the next layer.
    /// Expanding the best first sets a tight threshold early.
    pub(super) fn close(&mut self, parents: &mut Vec<(Rank, u32)>) {
        self.order.sort_unstable_by(|a, b| b.cmp(a));
        std::mem::swap(&mut self.order, parents);
        self.places.clear();
        self.heads.fill(0);
        self.threshold = None;
    }
}
