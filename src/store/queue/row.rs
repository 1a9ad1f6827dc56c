//! The entries of one priority: a list that is sorted when its turn comes or, where they are many,
//! a bucket for each tie.

use crate::run::{Halt, Lease};
use crate::store::segmented::SegmentedVec;

/// An item below its inverted tie, so that the greatest entry comes out first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry(pub(super) u64);

impl Entry {
    #[inline]
    pub(crate) fn new(tie: u32, item: u32) -> Self {
        Self(u64::from(!tie) << 32 | u64::from(item))
    }

    #[inline]
    pub(crate) fn tie(self) -> u32 {
        !(self.0 >> 32) as u32
    }

    #[inline]
    pub(crate) fn item(self) -> u32 {
        self.0 as u32
    }
}

/// The empty lists of rows that the search has passed, for new rows to use.
pub(super) type Spares = Vec<Vec<Entry>>;
type Bucket = SegmentedVec<u32, 10>;

#[derive(Default)]
pub(super) struct Row {
    /// It has no capacity while there are buckets.
    list: Vec<Entry>,
    /// Whether the list is being kept in order of ties, the least last.
    is_sorted: bool,
    buckets: Option<Box<Buckets>>,
}

struct Buckets {
    /// Those before `first` are empty.
    by_tie: Vec<Bucket>,
    first: usize,
}

const SHORTEST_LIST: usize = 32;
const LONGEST_LIST: usize = 4096;
const MOST_BUCKETS: usize = 256;

impl Row {
    /// Adds an entry if that takes no memory and no search for its place.
    #[inline]
    pub(super) fn append(&mut self, entry: Entry) -> bool {
        let is_in_order = || self.list.last().is_none_or(|last| last.tie() >= entry.tie());
        let fits = self.list.len() < self.list.capacity() && (!self.is_sorted || is_in_order());
        if fits {
            self.list.push(entry);
        }
        fits || self.buckets.as_mut().is_some_and(|buckets| buckets.append(entry))
    }

    /// Fails, with `false`, where the entries are too many for a list and their ties too great for
    /// buckets.
    #[inline]
    pub(super) fn insert(
        &mut self,
        entry: Entry,
        spares: &mut Spares,
        lease: &mut Lease,
    ) -> Result<bool, Halt> {
        if self.buckets.is_none() && self.list.len() == self.list.capacity() {
            if self.list.len() >= LONGEST_LIST {
                if !self.spread(lease)? {
                    return Ok(false);
                }
            } else if let Some(spare) = spares.pop_if(|_| self.list.is_empty()) {
                self.list = spare;
            } else {
                lease.reserve(&mut self.list, SHORTEST_LIST)?;
            }
        }
        if let Some(buckets) = &mut self.buckets {
            return buckets.insert(entry, lease);
        }
        let goes_before = |other: &Entry| !self.is_sorted || other.tie() >= entry.tie();
        let at = self.list.iter().rposition(goes_before).map_or(0, |at| at + 1);
        self.list.insert(at, entry);
        Ok(true)
    }

    #[cold]
    fn spread(&mut self, lease: &mut Lease) -> Result<bool, Halt> {
        if self.list.iter().any(|entry| entry.tie() as usize >= MOST_BUCKETS) {
            return Ok(false);
        }
        let buckets = self.buckets.insert(Box::new(Buckets { by_tie: Vec::new(), first: 0 }));
        let list = std::mem::take(&mut self.list);
        for &entry in &list {
            buckets.insert(entry, lease)?;
        }
        lease.shrink(list.capacity() * size_of::<Entry>());
        Ok(true)
    }

    /// Moves the first entries to `out`, and gives their number.
    #[inline]
    pub(super) fn take(&mut self, out: &mut [Entry], lease: &mut Lease) -> usize {
        if let Some(buckets) = &mut self.buckets {
            return buckets.take(out, lease);
        }
        if !self.is_sorted {
            sort(&mut self.list);
            self.is_sorted = true;
        }
        let count = out.len().min(self.list.len());
        for place in &mut out[..count] {
            *place = self.list.pop().unwrap_or_default();
        }
        count
    }

    /// Gives up the memory of an empty row.
    pub(super) fn release(&mut self, spares: &mut Spares, lease: &mut Lease) {
        let Self { list, buckets, .. } = std::mem::take(self);
        if let Some(buckets) = buckets {
            let own = buckets.by_tie.capacity() * size_of::<Bucket>();
            lease.shrink(own + buckets.by_tie.iter().map(Bucket::bytes).sum::<usize>());
        } else if list.capacity() > 0 {
            spares.push(list);
        }
    }
}

/// Puts entries in order of ties, the least last.
pub(super) fn sort(entries: &mut [Entry]) {
    if !entries.is_sorted_by(|a, b| a.tie() >= b.tie()) {
        entries.sort_unstable();
    }
}

impl Buckets {
    #[inline]
    fn append(&mut self, entry: Entry) -> bool {
        let tie = entry.tie() as usize;
        self.first = self.first.min(tie);
        self.by_tie.get_mut(tie).is_some_and(|bucket| bucket.push_within_capacity(entry.item()))
    }

    #[inline]
    fn insert(&mut self, entry: Entry, lease: &mut Lease) -> Result<bool, Halt> {
        let (tie, count) = (entry.tie() as usize, self.by_tie.len());
        if tie >= count {
            if tie >= MOST_BUCKETS {
                return Ok(false);
            }
            lease.reserve(&mut self.by_tie, tie + 1 - count)?;
            self.by_tie.resize_with(tie + 1, Bucket::default);
        }
        self.by_tie[tie].push(entry.item(), lease)?;
        self.first = self.first.min(tie);
        Ok(true)
    }

    fn take(&mut self, out: &mut [Entry], lease: &mut Lease) -> usize {
        let mut count = 0;
        while count < out.len()
            && let Some(bucket) = self.by_tie.get_mut(self.first)
        {
            if let Some(item) = bucket.pop(lease) {
                out[count] = Entry::new(self.first as u32, item);
                count += 1;
            } else {
                self.first += 1;
            }
        }
        count
    }
}
