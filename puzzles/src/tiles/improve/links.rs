//! A chain held as links between the cells of a board, so that an edit takes time only for the
//! cells that it changes, and can be undone.

use crate::tiles::grid::{Heading, Point, slot};
use crate::tiles::{Bag, Tile};

/// A place in the board's rows, which have a border of one cell all round.
pub(super) type CellIndex = usize;

/// Along the chain, or back along it.
pub(super) type Way = usize;
pub(super) const FORWARD: Way = 0;
pub(super) const BACKWARD: Way = 1;

const FREE: [HeadingSlot; 2] = [NONE; 2];
const BORDER: [HeadingSlot; 2] = [NONE + 1; 2];

pub(super) struct Links {
    /// The step from each cell to the next, each way.
    steps: Vec<[HeadingSlot; 2]>,
    offsets: [isize; 4],
    pub(super) totals: Totals,
    /// The totals, and the former steps of each cell changed, since [`Self::begin`].
    before: Totals,
    log: Vec<(CellIndex, [HeadingSlot; 2])>,
    /// Every free cell, and some that have been taken since they were listed.
    free: Vec<CellIndex>,
    is_listed: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Totals {
    pub(super) usage: TileUsage,
    pub(super) length: i32,
    /// The cell where the chain ends, each way.
    pub(super) ends: [CellIndex; 2],
}

impl Links {
    /// The chain that takes these steps from the `first` cell, counted from the board's corner.
    pub(super) fn new(bag: &Bag, board: Point, first: Point, chain: &[Heading]) -> Self {
        let size = |count: i32| count.cast_unsigned() as usize;
        let row = size(board.x + 2);
        let mut steps = vec![BORDER; row * size(board.y + 2)];
        let free: Vec<CellIndex> = (1..=size(board.y))
            .flat_map(|y| (1..=size(board.x)).map(move |x| y * row + x))
            .collect();
        for &cell in &free {
            steps[cell] = FREE;
        }
        let mut cell = size(first.y + 1) * row + size(first.x + 1);
        let totals = Totals { usage: TileUsage::new(bag), length: 0, ends: [cell; 2] };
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
            cell = links.join(cell, slot(heading) as HeadingSlot, FORWARD);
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
    pub(super) fn step(&self, cell: CellIndex, way: Way) -> HeadingSlot {
        self.steps[cell][way & 1]
    }

    #[inline]
    pub(super) fn beside(&self, cell: CellIndex, step: HeadingSlot) -> CellIndex {
        cell.wrapping_add_signed(self.offsets[usize::from(step % 4)])
    }

    #[inline]
    pub(super) fn next(&self, cell: CellIndex, way: Way) -> CellIndex {
        self.beside(cell, self.step(cell, way))
    }

    #[inline]
    pub(super) fn is_free(&self, cell: CellIndex) -> bool {
        self.steps[cell] == FREE
    }

    /// The free cell that these bits choose, unless it has been taken.
    #[inline]
    pub(super) fn free_cell(&mut self, random: u32) -> Option<CellIndex> {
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
    pub(super) fn join(&mut self, cell: CellIndex, step: HeadingSlot, way: Way) -> CellIndex {
        let next = self.beside(cell, step);
        self.set_step(cell, way, step);
        self.set_step(next, way ^ 1, opposite(step));
        next
    }

    #[inline]
    pub(super) fn set_step(&mut self, cell: CellIndex, way: Way, step: HeadingSlot) {
        let mut steps = self.steps[cell];
        steps[way & 1] = step;
        self.set(cell, steps);
    }

    /// Exchanges a cell's two links.
    #[inline]
    pub(super) fn reverse(&mut self, cell: CellIndex) {
        let [forward, backward] = self.steps[cell];
        self.set(cell, [backward, forward]);
    }

    #[inline]
    pub(super) fn clear(&mut self, cell: CellIndex) {
        self.set(cell, FREE);
    }

    #[inline]
    fn set(&mut self, cell: CellIndex, new: [HeadingSlot; 2]) {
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

/// The heading of a step, without full turns, or [`NONE`] beyond an end of the chain.
pub(super) type HeadingSlot = u8;
pub(super) const NONE: HeadingSlot = 4;

/// The opposite step.
#[inline]
pub(super) fn opposite(step: HeadingSlot) -> HeadingSlot {
    if step == NONE { NONE } else { step ^ 2 }
}

/// A candidate may use more of a kind than the bag has, and each such tile is one violation.
#[derive(Clone, Copy)]
pub(super) struct TileUsage {
    /// The tiles to spare, by the step into them and the step out.
    spare: [i32; 32],
    /// The tiles used beyond the bag's.
    pub(super) excess: i32,
}

impl TileUsage {
    /// No tile is used. Two steps that no tile joins have a stock without limit.
    pub(super) fn new(bag: &Bag) -> Self {
        let mut spare = [i32::MAX / 2; 32];
        let heading = |step: HeadingSlot| (step != NONE).then_some(i32::from(step));
        for into in 0..=NONE {
            for out in 0..=NONE {
                if let Some(tile) = Tile::joining(heading(into), heading(out)) {
                    spare[index(into, out)] = bag.stock(tile);
                }
            }
        }
        Self { spare, excess: 0 }
    }

    /// Uses the tile between two steps.
    #[inline]
    pub(super) fn take(&mut self, into: HeadingSlot, out: HeadingSlot) {
        let spare = &mut self.spare[index(into, out)];
        *spare -= 1;
        self.excess += i32::from(*spare < 0);
    }

    /// Puts that tile back.
    #[inline]
    pub(super) fn release(&mut self, into: HeadingSlot, out: HeadingSlot) {
        let spare = &mut self.spare[index(into, out)];
        self.excess -= i32::from(*spare < 0);
        *spare += 1;
    }
}

#[inline]
fn index(into: HeadingSlot, out: HeadingSlot) -> usize {
    usize::from(5 * into + out) % 32
}
