//! A row for each priority in a window that moves with the search.

use super::row::{Entry, Row, Spares};
use crate::run::{Halt, Lease, MayHalt};

pub(super) struct Ring {
    /// Indexed by priority, modulo the length, which is a power of two.
    rows: Vec<Row>,
    /// A bit for each row, set if it holds entries or the memory for them.
    in_use: Vec<u64>,
    /// The rows in use lie from the one to the other, and those differ by less than the length.
    least: u64,
    greatest: u64,
    spares: Spares,
    /// A low estimate of the pushes so far.
    pushes: u64,
}

const FEWEST_ROWS: u64 = 64;
const MOST_ROWS: u64 = 4096;

impl Ring {
    pub(super) fn new(pushes: u64) -> Self {
        let (rows, in_use, spares) = (Vec::new(), Vec::new(), Vec::new());
        Self { rows, in_use, least: u64::MAX, greatest: 0, spares, pushes }
    }

    /// The widest window that this many pushes are worth.
    pub(super) fn most_rows(pushes: u64) -> u64 {
        (pushes / 2).clamp(FEWEST_ROWS, MOST_ROWS)
    }

    /// What an empty ring has taken from its lease.
    pub(super) fn bytes(&self) -> usize {
        let entries: usize = self.spares.iter().map(Vec::capacity).sum();
        entries * size_of::<Entry>() + size_of_val(&*self.rows)
    }

    #[inline]
    fn index(&self, priority: u64) -> usize {
        priority as usize & self.rows.len().wrapping_sub(1)
    }

    /// Whether no row is in use, or one is of this priority or a later one.
    #[inline]
    pub(super) fn reaches(&self, priority: u64) -> bool {
        priority <= self.greatest || self.least > self.greatest
    }

    /// Adds an entry if its row is in use and can take it at once.
    #[inline]
    pub(super) fn append(&mut self, priority: u64, entry: Entry) -> bool {
        let at = self.index(priority);
        (self.least..=self.greatest).contains(&priority) && self.rows[at].append(entry)
    }

    /// Fails, with `false`, if the entry lies too far from the others.
    #[inline]
    pub(super) fn insert(
        &mut self,
        priority: u64,
        entry: Entry,
        lease: &mut Lease,
    ) -> Result<bool, Halt> {
        self.pushes += 1;
        let (low, high) = (self.least.min(priority), self.greatest.max(priority));
        let span = high - low;
        if span >= self.rows.len() as u64 {
            if span >= Self::most_rows(self.pushes) {
                return Ok(false);
            }
            self.widen((span + 1).next_power_of_two().max(FEWEST_ROWS) as usize, lease)?;
        }
        (self.least, self.greatest) = (low, high);
        let at = self.index(priority);
        self.in_use[at / 64] |= 1 << (at % 64);
        self.rows[at].insert(entry, &mut self.spares, lease)
    }

    #[cold]
    fn widen(&mut self, length: usize, lease: &mut Lease) -> MayHalt {
        lease.grow(length * size_of::<Row>())?;
        let rows = std::iter::repeat_with(Row::default).take(length).collect();
        let old = std::mem::replace(&mut self.rows, rows);
        let (mask, bytes) = (old.len().wrapping_sub(1), size_of_val(&*old));
        self.in_use = vec![0; length / 64];
        for (was, row) in old.into_iter().enumerate() {
            let ahead = was.wrapping_sub(self.least as usize) & mask;
            let at = self.index(self.least.wrapping_add(ahead as u64));
            self.in_use[at / 64] |= 1 << (at % 64);
            self.rows[at] = row;
        }
        lease.shrink(bytes);
        Ok(())
    }

    /// See [`Queue::take`](super::Queue::take).
    #[inline]
    pub(super) fn take(&mut self, out: &mut [Entry], lease: &mut Lease) -> Option<(u64, usize)> {
        while self.least <= self.greatest {
            let at = self.index(self.least);
            if let count @ 1.. = self.rows[at].take(out, lease) {
                return Some((self.least, count));
            }
            self.pass_empty_row(lease);
        }
        None
    }

    fn pass_empty_row(&mut self, lease: &mut Lease) {
        let at = self.index(self.least);
        self.rows[at].release(&mut self.spares, lease);
        self.in_use[at / 64] &= !(1 << (at % 64));
        let (mut ahead, span) = (0, self.greatest - self.least);
        while ahead <= span {
            let at = self.index(self.least + ahead);
            let later = self.in_use[at / 64] >> (at % 64);
            ahead += if later == 0 { 64 - at as u64 % 64 } else { later.trailing_zeros().into() };
            if later != 0 && ahead <= span {
                self.least += ahead;
                return;
            }
        }
        (self.least, self.greatest) = (u64::MAX, 0);
    }
}
