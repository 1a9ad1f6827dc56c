//! A row for each priority in a window that moves with the search.

use super::row::{Row, Spares};
use crate::run::{Halt, Lease};

pub(super) struct Ring<T> {
    /// Indexed by priority, modulo the length, which is a power of two.
    rows: Vec<Row<T>>,
    /// A bit for each row, set if it holds items or the memory for them.
    in_use: Vec<u64>,
    /// All priorities lie from the one to the other, and those differ by less than the length.
    least: u64,
    greatest: u64,
    spares: Spares<T>,
}

const FEWEST_ROWS: u64 = 64;
const MOST_ROWS: u64 = 4096;

impl<T> Default for Ring<T> {
    fn default() -> Self {
        let (least, greatest) = (u64::MAX, 0);
        Self { rows: Vec::new(), in_use: Vec::new(), least, greatest, spares: Vec::new() }
    }
}

impl<T> Ring<T> {
    /// The widest window that this many pushes are worth.
    pub(super) fn most_rows(pushes: u64) -> u64 {
        (pushes / 2).clamp(FEWEST_ROWS, MOST_ROWS)
    }

    #[inline]
    fn index(&self, priority: u64) -> usize {
        priority as usize & (self.rows.len() - 1)
    }

    /// The row of a priority, if the window can be moved to cover it.
    #[inline]
    pub(super) fn row(&mut self, priority: u64) -> Option<&mut Row<T>> {
        let (least, greatest) = (self.least.min(priority), self.greatest.max(priority));
        if greatest - least >= self.rows.len() as u64 {
            return None;
        }
        (self.least, self.greatest) = (least, greatest);
        let at = self.index(priority);
        Some(&mut self.rows[at])
    }

    /// The row of a priority, with a place for this tie; `None` if the keys lie too far apart.
    pub(super) fn make_place(
        &mut self,
        priority: u64,
        tie: u64,
        pushes: u64,
        lease: &mut Lease,
    ) -> Result<Option<&mut Row<T>>, Halt> {
        if self.row(priority).is_none() {
            let span = self.greatest.max(priority) - self.least.min(priority);
            if span >= Self::most_rows(pushes) {
                return Ok(None);
            }
            self.widen((span + 1).next_power_of_two().max(FEWEST_ROWS) as usize, lease)?;
            self.row(priority);
        }
        let at = self.index(priority);
        self.in_use[at / 64] |= 1 << (at % 64);
        let row = &mut self.rows[at];
        Ok(row.make_place(tie, &mut self.spares, lease)?.then_some(row))
    }

    #[cold]
    fn widen(&mut self, length: usize, lease: &mut Lease) -> Result<(), Halt> {
        lease.grow(length * size_of::<Row<T>>())?;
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

    /// Moves the window up to the least priority, and returns that.
    #[inline]
    pub(super) fn peek(&mut self, lease: &mut Lease) -> Option<u64> {
        while self.least <= self.greatest {
            if !self.rows[self.index(self.least)].is_empty() {
                return Some(self.least);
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

    /// The next item of the priority that [`peek`](Self::peek) gave, with its tie.
    #[inline]
    pub(super) fn pop(&mut self, lease: &mut Lease) -> Option<(u64, T)> {
        let at = self.index(self.least);
        self.rows[at].pop(lease)
    }
}
