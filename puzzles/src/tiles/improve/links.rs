//! A chain held as links between the cells of a board, so that an edit takes time only for the
//! cells that it changes, and can be undone.

use super::usage::{NONE, Step, Usage, opposite};
use crate::tiles::Bag;
use crate::tiles::grid::{Heading, Point, slot};

/// A place in the board's rows, which have a border of one cell all round.
pub(super) type Cell = usize;

/// Along the chain, or back along it.
pub(super) type Way = usize;
pub(super) const FORWARD: Way = 0;
pub(super) const BACKWARD: Way = 1;

const FREE: [Step; 2] = [NONE; 2];
const BORDER: [Step; 2] = [NONE + 1; 2];

pub(super) struct Links {
    /// The step from each cell to the next, each way.
    steps: Vec<[Step; 2]>,
    offsets: [isize; 4],
    pub(super) totals: Totals,
    /// The totals, and the former steps of each cell changed, since [`Self::begin`].
    before: Totals,
    log: Vec<(Cell, [Step; 2])>,
    /// Every free cell, and some that have been taken since they were listed.
    free: Vec<Cell>,
    is_listed: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Totals {
    pub(super) usage: Usage,
    pub(super) length: i32,
    /// The cell where the chain ends, each way.
    pub(super) ends: [Cell; 2],
}

impl Links {
    /// The chain that takes these steps from the `first` cell, counted from the board's corner.
    pub(super) fn new(bag: &Bag, board: Point, first: Point, chain: &[Heading]) -> Self {
        let size = |count: i32| count.cast_unsigned() as usize;
        let row = size(board.x + 2);
        let mut steps = vec![BORDER; row * size(board.y + 2)];
        let free: Vec<Cell> = (1..=size(board.y))
            .flat_map(|y| (1..=size(board.x)).map(move |x| y * row + x))
            .collect();
        for &cell in &free {
            steps[cell] = FREE;
        }
        let mut cell = size(first.y + 1) * row + size(first.x + 1);
        let totals = Totals { usage: Usage::new(bag), length: 0, ends: [cell; 2] };
        let mut links = Self {
            is_listed: vec![true; steps.len()],
            steps,
            offsets: [1, row.cast_signed(), -1, -row.cast_signed()],
            totals,
            before: totals,
            log: Vec::new(),
            free,
        };
        for &heading in chain {
            cell = links.join(cell, slot(heading) as Step, FORWARD);
        }
        links.totals.ends[FORWARD] = cell;
        links
    }

    /// The steps of the chain.
    pub(super) fn chain(&self) -> Vec<Heading> {
        let (mut cell, mut chain) = (self.totals.ends[BACKWARD], Vec::new());
        while cell != self.totals.ends[FORWARD] {
            chain.push(self.step(cell, FORWARD).into());
            cell = self.next(cell, FORWARD);
        }
        chain
    }

    /// The number of cells, with the border.
    pub(super) fn cells(&self) -> usize {
        self.steps.len()
    }

    /// The step from a cell. It is no heading at an end, on a free cell or on the border.
    #[inline]
    pub(super) fn step(&self, cell: Cell, way: Way) -> Step {
        self.steps[cell][way & 1]
    }

    #[inline]
    pub(super) fn beside(&self, cell: Cell, step: Step) -> Cell {
        cell.wrapping_add_signed(self.offsets[usize::from(step % 4)])
    }

    #[inline]
    pub(super) fn next(&self, cell: Cell, way: Way) -> Cell {
        self.beside(cell, self.step(cell, way))
    }

    #[inline]
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.steps[cell] == FREE
    }

    /// The free cell that these bits choose, unless it has been taken.
    #[inline]
    pub(super) fn free_cell(&mut self, random: u32) -> Option<Cell> {
        let index = ((u64::from(random) * self.free.len() as u64) >> 32) as usize;
        let cell = *self.free.get(index)?;
        if !self.is_free(cell) {
            self.is_listed[self.free.swap_remove(index)] = false;
            return None;
        }
        Some(cell)
    }

    /// Links a cell to the one beside it, in place of the links that they had, and gives that one.
    #[inline]
    pub(super) fn join(&mut self, cell: Cell, step: Step, way: Way) -> Cell {
        let next = self.beside(cell, step);
        self.set_step(cell, way, step);
        self.set_step(next, way ^ 1, opposite(step));
        next
    }

    #[inline]
    pub(super) fn set_step(&mut self, cell: Cell, way: Way, step: Step) {
        let mut steps = self.steps[cell];
        steps[way & 1] = step;
        self.set(cell, steps);
    }

    /// Exchanges a cell's two links.
    #[inline]
    pub(super) fn reverse(&mut self, cell: Cell) {
        let [forward, backward] = self.steps[cell];
        self.set(cell, [backward, forward]);
    }

    #[inline]
    pub(super) fn clear(&mut self, cell: Cell) {
        self.set(cell, FREE);
    }

    #[inline]
    fn set(&mut self, cell: Cell, new: [Step; 2]) {
        let old = std::mem::replace(&mut self.steps[cell], new);
        self.log.push((cell, old));
        self.totals.usage.release(opposite(old[BACKWARD]), old[FORWARD]);
        self.totals.usage.take(opposite(new[BACKWARD]), new[FORWARD]);
        self.totals.length += i32::from(old == FREE) - i32::from(new == FREE);
        if new == FREE && !std::mem::replace(&mut self.is_listed[cell], true) {
            self.free.push(cell);
        }
    }

    /// Marks the point that [`Self::undo`] goes back to.
    #[inline]
    pub(super) fn begin(&mut self) {
        self.before = self.totals;
        self.log.clear();
    }

    #[inline]
    pub(super) fn undo(&mut self) {
        self.totals = self.before;
        while let Some((cell, steps)) = self.log.pop() {
            self.steps[cell] = steps;
        }
    }
}
