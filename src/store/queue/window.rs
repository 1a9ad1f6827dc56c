//! The first form of a queue: a few entries whose priorities lie close together. It takes two
//! allocations, where a [ring](super::ring) takes one for each priority.

use std::mem::replace;

use super::row::{Entry, sort};
use crate::run::{Halt, Lease};

pub(super) struct Window {
    /// The priority of the entries in `front`. The others are less than `WIDTH` above it.
    least: u64,
    /// In order of ties, the least last. It has room for all the entries of `links`.
    front: Vec<Entry>,
    /// Entries, each with the place of the next in its list: that of one priority, or the free one.
    links: Vec<(Entry, u16)>,
    first_free: u16,
    /// The first place of each priority's list, modulo the width, and a bit if it has any entry.
    heads: [u16; WIDTH as usize],
    in_use: u64,
}

const WIDTH: u64 = 64;
const END: u16 = u16::MAX;
const FEWEST_LINKS: usize = 32;
const MOST_LINKS: usize = 2048;

impl Default for Window {
    fn default() -> Self {
        let (front, links, heads) = (Vec::new(), Vec::new(), [END; WIDTH as usize]);
        Self { least: 0, front, links, first_free: END, heads, in_use: 0 }
    }
}

impl Window {
    /// Adds an entry if it is within the width and there is room for it.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    pub(super) fn append(&mut self, priority: u64, entry: Entry) -> bool {
        if priority == self.least && self.front.len() < self.front.capacity() {
            // A new entry is most often the next to leave.
            let mut at = self.front.len();
            self.front.push(entry);
            while at > 0 && self.front[at - 1].tie() < entry.tie() {
                self.front.swap(at - 1, at);
                at -= 1;
            }
        } else if self.least < priority
            && priority - self.least < WIDTH
            && let Some(link) = self.links.get_mut(usize::from(self.first_free))
        {
            let next = replace(&mut self.heads[(priority % WIDTH) as usize], self.first_free);
            self.first_free = replace(link, (entry, next)).1;
            self.in_use |= 1 << (priority % WIDTH);
        } else {
            return false;
        }
        true
    }

    /// As [`append`](Self::append), but it makes room, up to a limit.
    pub(super) fn insert(
        &mut self,
        priority: u64,
        entry: Entry,
        lease: &mut Lease,
    ) -> Result<bool, Halt> {
        let old = self.links.len();
        if old == 0 {
            self.least = priority;
        } else if old == MOST_LINKS || priority < self.least || priority - self.least >= WIDTH {
            return Ok(false);
        }
        let new = (4 * old).max(FEWEST_LINKS);
        lease.grow((new - old) * Self::BYTES_FOR_A_LINK)?;
        self.front.reserve_exact(new - self.front.len());
        self.links.extend((old..new).map(|at| (entry, at as u16 + 1)));
        self.links[new - 1].1 = replace(&mut self.first_free, old as u16);
        Ok(self.append(priority, entry))
    }

    const BYTES_FOR_A_LINK: usize = size_of::<Entry>() + size_of::<(Entry, u16)>();

    /// What it has taken from its lease.
    pub(super) fn bytes(&self) -> usize {
        self.links.len() * Self::BYTES_FOR_A_LINK
    }

    /// The next entry that has the priority of those that were last taken.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<Entry> {
        self.front.pop()
    }

    /// See [`Queue::take`](super::Queue::take).
    #[inline]
    pub(super) fn take(&mut self, out: &mut [Entry]) -> Option<(u64, usize)> {
        if self.front.is_empty() && self.in_use != 0 {
            self.advance();
        }
        let count = out.len().min(self.front.len());
        for place in &mut out[..count] {
            *place = self.front.pop()?;
        }
        (count > 0).then_some((self.least, count))
    }

    /// Moves the list of the next priority to the front.
    fn advance(&mut self) {
        self.least += u64::from(self.in_use.rotate_right(self.least as u32).trailing_zeros());
        self.in_use &= !(1 << (self.least % WIDTH));
        let mut at = replace(&mut self.heads[(self.least % WIDTH) as usize], END);
        while let Some((entry, next)) = self.links.get_mut(usize::from(at)) {
            self.front.push(*entry);
            at = replace(next, replace(&mut self.first_free, at));
        }
        self.front.reverse();
        sort(&mut self.front);
    }
}
