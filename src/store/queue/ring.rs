//! A row for each priority in a window that moves with the search.

use super::heap::Keyed;
use super::row::{Row, Spares};
use crate::run::{Halt, Lease, Run};

pub(super) struct Ring<T> {
    /// Indexed by priority, modulo the length, which is a power of two.
    rows: Vec<Row<T>>,
    /// A bit for each row, set if it holds items or the memory for them.
    in_use: Vec<u64>,
    /// All priorities lie from the one to the other, and those differ by less than the length.
    least: u64,
    greatest: u64,
    spares: Spares<T>,
    lease: Lease,
}

const FEWEST_ROWS: u64 = 64;
const MOST_ROWS: u64 = 4096;

impl<T> Ring<T> {
    pub(super) fn new(run: &Run) -> Self {
        let (rows, in_use, spares) = (Vec::new(), Vec::new(), Vec::new());
        Self { rows, in_use, least: u64::MAX, greatest: 0, spares, lease: run.lease() }
    }

    /// The widest window that this many pushes are worth.
    pub(super) fn most_rows(pushes: u64) -> u64 {
        (pushes / 2).clamp(FEWEST_ROWS, MOST_ROWS)
    }

    #[inline]
    fn index(&self, priority: u64) -> usize {
        priority as usize & (self.rows.len() - 1)
    }

    /// Moves the window to cover a priority, if it is wide enough.
    #[inline]
    fn cover(&mut self, priority: u64) -> bool {
        let (least, greatest) = (self.least.min(priority), self.greatest.max(priority));
        let fits = greatest - least < self.rows.len() as u64;
        if fits {
            (self.least, self.greatest) = (least, greatest);
        }
        fits
    }

    /// Makes a place for these keys; `false` if they lie too far from the others.
    #[inline]
    pub(super) fn admits(&mut self, priority: u64, tie: u64, pushes: u64) -> Result<bool, Halt> {
        if self.cover(priority) && self.rows[self.index(priority)].has_place(tie) {
            return Ok(true);
        }
        self.make_place(priority, tie, pushes)
    }

    fn make_place(&mut self, priority: u64, tie: u64, pushes: u64) -> Result<bool, Halt> {
        while !self.cover(priority) {
            let span = self.greatest.max(priority) - self.least.min(priority);
            if span >= Self::most_rows(pushes) {
                return Ok(false);
            }
            self.widen((span + 1).next_power_of_two().max(FEWEST_ROWS) as usize)?;
        }
        let at = self.index(priority);
        self.in_use[at / 64] |= 1 << (at % 64);
        self.rows[at].make_place(tie, &mut self.spares, &mut self.lease)
    }

    /// The ring must have admitted the keys.
    #[inline]
    pub(super) fn push(&mut self, Keyed { priority, tie, item }: Keyed<T>) -> Result<(), Halt> {
        let at = self.index(priority);
        self.rows[at].push(tie, item, &mut self.lease)
    }

    #[cold]
    fn widen(&mut self, length: usize) -> Result<(), Halt> {
        self.lease.grow(length * size_of::<Row<T>>())?;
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
        self.lease.shrink(bytes);
        Ok(())
    }

    /// Moves the window up to the least priority, and returns that.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u64> {
        while self.least <= self.greatest {
            if !self.rows[self.index(self.least)].is_empty() {
                return Some(self.least);
            }
            self.pass_empty_row();
        }
        None
    }

    fn pass_empty_row(&mut self) {
        let at = self.index(self.least);
        self.rows[at].release(&mut self.spares, &mut self.lease);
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
    pub(super) fn pop(&mut self) -> Option<(u64, T)> {
        let at = self.index(self.least);
        self.rows[at].pop(&mut self.lease)
    }
}
