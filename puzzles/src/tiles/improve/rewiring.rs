//! The moves of a chain on a tight board. Each changes a few links and leaves the rest of the
//! chain where it lies. The chain never meets itself, but may use tiles that the bag lacks.

use itertools::iproduct;
use statewalk::local_search::Neighbourhood;

use crate::tiles::grid::{HEADINGS, Heading, Rect, slot};
use crate::tiles::{Bag, Tile};

/// The most cells that a move splits off as a cycle, and the most that it reverses.
const LONGEST_CYCLE: usize = 40;
const LONGEST_TAIL: usize = 200;

pub(super) struct Rewiring {
    links: Links,
    /// No legal chain is longer, so length beyond this has no value.
    bound: i32,
    /// The cells of the cycle that a move has split off.
    cycle: Vec<CellIndex>,
    is_in_cycle: Vec<bool>,
    /// The steps of the best chain.
    pub(super) best: Vec<Heading>,
}

impl Neighbourhood for Rewiring {
    fn value(&self) -> f64 {
        self.links.totals.length.min(self.bound).into()
    }

    fn violation(&self) -> f64 {
        self.links.totals.excess.into()
    }

    fn bound(&self) -> f64 {
        self.bound.into()
    }

    fn propose(&mut self, random: u64) -> bool {
        let (way, step) = ((random & 1) as Way, (random >> 1 & 3) as HeadingSlot);
        let (choice, place) = ((random >> 8) as u16, (random >> 32) as u32);
        let share = random >> 3 & 31;
        if share < 8 {
            self.move_end(way, step, choice)
        } else if share < 14 {
            // On a board that is nearly full, a move beside a free cell would otherwise be rare.
            self.links.free_cell(place).is_some_and(|free| {
                self.move_link(self.links.beside(free, step), way, opposite(step), choice)
            })
        } else {
            let cell = ((u64::from(place) * self.links.steps.len() as u64) >> 32) as CellIndex;
            let side = (self.links.step(cell, way) + 1 + (step & 2)) % 4;
            self.move_link(cell, way, side, choice)
        }
    }

    fn undo(&mut self) {
        self.links.undo();
    }

    fn save(&mut self) {
        let (links, [last, mut cell]) = (&self.links, self.links.totals.ends);
        self.best.clear();
        while cell != last {
            self.best.push(links.step(cell, FORWARD).into());
            cell = links.next(cell, FORWARD);
        }
    }
}

impl Rewiring {
    /// The chain that takes these steps from the origin, on a board that covers it.
    pub(super) fn new(bag: &Bag, board: Rect, steps: &[Heading], bound: i32) -> Self {
        let links = Links::new(bag, board, steps);
        let is_in_cycle = vec![false; links.steps.len()];
        Self { links, bound, cycle: Vec::new(), is_in_cycle, best: Vec::new() }
    }

    /// Sends the chain from a cell to one `side` of the step that it takes now, and repairs the rest
    /// within the square of four cells that those two steps span.
    fn move_link(&mut self, cell: CellIndex, way: Way, side: HeadingSlot, choice: u16) -> bool {
        let links = &mut self.links;
        let step = links.step(cell, way);
        if step >= NONE || (step ^ side) & 1 == 0 {
            return false;
        }
        let (next, near) = (links.beside(cell, step), links.beside(cell, side));
        let far = links.beside(next, side);
        if links.step(far, way) == opposite(step) {
            // Two links run opposite ways, and exchanging them splits off a cycle.
            if self.find_cycle([(next, far), (near, cell)], way).is_none() {
                return false;
            }
            self.links.begin();
            self.exchange(cell, way, side);
            let split = if self.cycle[0] == next { (far, opposite(step)) } else { (cell, step) };
            return self.absorb_cycle(way, split, choice);
        }
        let is_corner = links.step(next, way) == side;
        if !links.is_free(near) || !(is_corner || links.is_free(far)) {
            return false;
        }
        links.begin();
        links.join(cell, side, way);
        links.join(near, step, way);
        if is_corner {
            links.set(next, FREE);
        } else {
            links.join(far, opposite(side), way);
        }
        true
    }

    /// Moves an end of the chain: back a step, on to a free cell, or by linking it to an earlier
    /// cell and cutting one of that cell's links.
    fn move_end(&mut self, way: Way, step: HeadingSlot, choice: u16) -> bool {
        let (links, back) = (&mut self.links, way ^ 1);
        let end = links.totals.ends[way];
        let other = links.beside(end, step);
        links.begin();
        if links.is_free(other) {
            links.totals.ends[way] = links.join(end, step, way);
            return true;
        }
        if links.step(end, back) == step {
            if links.totals.length == 2 {
                return false;
            }
            links.set(end, FREE);
            links.set_step(other, way, NONE);
            links.totals.ends[way] = other;
            return true;
        }
        if links.step(other, way) >= NONE {
            return false;
        }
        if choice & 1 == 0 {
            return self.reverse_tail(way, step);
        }
        if links.step(other, back) == NONE || self.find_cycle([(other, end); 2], way).is_none() {
            return false;
        }
        let before = self.links.next(other, back);
        self.links.set_step(before, way, NONE);
        self.links.totals.ends[way] = before;
        self.links.join(end, step, way);
        self.absorb_cycle(way, (end, NONE), choice >> 1)
    }

    /// The backbite move: the chain goes from the cell beside its end to that end, and from there
    /// backwards along what was its tail.
    fn reverse_tail(&mut self, way: Way, step: HeadingSlot) -> bool {
        let links = &mut self.links;
        let end = links.totals.ends[way];
        let other = links.beside(end, step);
        self.cycle.clear();
        let mut cell = other;
        while cell != end {
            if self.cycle.len() == LONGEST_TAIL {
                return false;
            }
            cell = links.next(cell, way);
            self.cycle.push(cell);
        }
        for &cell in &self.cycle {
            let [forward, backward] = links.steps[cell];
            links.set(cell, [backward, forward]);
        }
        links.set_step(self.cycle[0], way, NONE);
        links.totals.ends[way] = self.cycle[0];
        links.join(other, opposite(step), way);
        true
    }

    /// Of two stretches, each given by its first and last cell, finds the one that the chain
    /// follows, if it is short.
    fn find_cycle(&mut self, stretches: [(CellIndex, CellIndex); 2], way: Way) -> Option<()> {
        let mut cells = stretches.map(|(first, _)| first);
        let (mut cell, last) = (0..2 * LONGEST_CYCLE).find_map(|turn| {
            let cell = &mut cells[turn % 2];
            if self.links.step(*cell, way) < NONE {
                *cell = self.links.next(*cell, way);
            }
            (*cell == stretches[turn % 2].1).then_some(stretches[turn % 2])
        })?;
        self.cycle.clear();
        self.cycle.push(cell);
        while cell != last {
            cell = self.links.next(cell, way);
            self.cycle.push(cell);
        }
        Some(())
    }

    /// Replaces the link from a cell, and the opposite link to one `side` of it, by the other two
    /// sides of their square. That splits a cycle from the chain, or joins one to it.
    fn exchange(&mut self, cell: CellIndex, way: Way, side: HeadingSlot) {
        let far = self.links.beside(self.links.next(cell, way), side);
        self.links.join(cell, side, way);
        self.links.join(far, opposite(side), way);
    }

    /// Joins the cycle to the chain at a random place other than that of the `split`, or frees its
    /// cells if they are few. Failing both, it undoes the move.
    fn absorb_cycle(&mut self, way: Way, split: (CellIndex, HeadingSlot), choice: u16) -> bool {
        let (length, choice) = (self.cycle.len(), usize::from(choice));
        if length <= 4 && choice % 4 == 0 {
            for &cell in &self.cycle {
                self.links.set(cell, FREE);
            }
            return true;
        }
        for &cell in &self.cycle {
            self.is_in_cycle[cell] = true;
        }
        let (links, first) = (&self.links, (choice >> 3) % length);
        let place = self.cycle[first..].iter().chain(&self.cycle[..first]).find_map(|&cell| {
            let step = links.step(cell, way);
            let sides = [1, 3].map(|turn| (step + turn + (choice >> 1 & 2) as HeadingSlot) % 4);
            sides.into_iter().map(|side| (cell, side)).find(|&place| {
                let near = links.beside(cell, place.1);
                links.step(near, way ^ 1) == step && !self.is_in_cycle[near] && place != split
            })
        });
        for &cell in &self.cycle {
            self.is_in_cycle[cell] = false;
        }
        match place {
            Some((cell, side)) => self.exchange(cell, way, side),
            None => self.links.undo(),
        }
        place.is_some()
    }
}

/// A place in the board's rows, which have a border of one cell all round.
type CellIndex = usize;

/// Along the chain, which is [`FORWARD`], or back along it.
type Way = usize;
const FORWARD: Way = 0;

/// The heading of a step, without full turns, or [`NONE`] beyond an end of the chain.
type HeadingSlot = u8;
const NONE: HeadingSlot = 4;

fn opposite(step: HeadingSlot) -> HeadingSlot {
    step ^ 2
}

/// The step from a cell to the next, each way.
type CellSteps = [HeadingSlot; 2];
const FREE: CellSteps = [NONE; 2];
const BORDER: CellSteps = [NONE + 1; 2];

/// A chain held as links between the cells of a board, so that an edit takes time only for the cells
/// that it changes, and can be undone.
struct Links {
    steps: Vec<CellSteps>,
    offsets: [isize; 4],
    totals: Totals,
    /// The totals, and the former steps of each cell changed, since [`Self::begin`].
    before: Totals,
    log: Vec<(CellIndex, CellSteps)>,
    /// Every free cell, and some that have been taken since they were listed.
    free: Vec<CellIndex>,
    is_listed: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Totals {
    /// The tiles to spare, by the [`index`] of a cell's steps. Steps that no tile joins have no limit.
    spare: [i32; 32],
    /// The tiles used beyond the bag's, of which each is one violation.
    excess: i32,
    length: i32,
    /// The cell where the chain ends, each way.
    ends: [CellIndex; 2],
}

fn index([forward, backward]: CellSteps) -> usize {
    usize::from(5 * backward + forward) % 32
}

impl Links {
    fn new(bag: &Bag, board: Rect, chain: &[Heading]) -> Self {
        let (Rect { low, high }, row) = (board, board.size().x + 2);
        let at = |x: i32, y: i32| ((y - low.y + 1) * row + x - low.x + 1).cast_unsigned() as usize;
        let free: Vec<_> =
            iproduct!(low.y..=high.y, low.x..=high.x).map(|(y, x)| at(x, y)).collect();
        let mut steps = vec![BORDER; at(high.x + 1, high.y + 1) + 1];
        for &cell in &free {
            steps[cell] = FREE;
        }
        let spare = std::array::from_fn(|index| {
            let [out, back] = [index % 5, index / 5].map(|step| HEADINGS.get(step).copied());
            Tile::joining(back.map(|it| it + 2), out).map_or(i32::MAX / 2, |tile| bag.stock(tile))
        });
        let totals = Totals { spare, excess: 0, length: 0, ends: [at(0, 0); 2] };
        let offsets = [1, row, -1, -row].map(|it| it as isize);
        let (log, is_listed) = (Vec::new(), vec![true; steps.len()]);
        let mut links = Self { steps, offsets, totals, before: totals, log, free, is_listed };
        for &heading in chain {
            let last = links.totals.ends[FORWARD];
            links.totals.ends[FORWARD] = links.join(last, slot(heading) as HeadingSlot, FORWARD);
        }
        links
    }

    /// The step from a cell. It is no heading at an end, on a free cell or on the border.
    fn step(&self, cell: CellIndex, way: Way) -> HeadingSlot {
        self.steps[cell][way & 1]
    }

    fn beside(&self, cell: CellIndex, step: HeadingSlot) -> CellIndex {
        cell.wrapping_add_signed(self.offsets[usize::from(step % 4)])
    }

    fn next(&self, cell: CellIndex, way: Way) -> CellIndex {
        self.beside(cell, self.step(cell, way))
    }

    fn is_free(&self, cell: CellIndex) -> bool {
        self.steps[cell] == FREE
    }

    /// The free cell that these bits choose, unless it has been taken.
    fn free_cell(&mut self, random: u32) -> Option<CellIndex> {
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
    fn join(&mut self, cell: CellIndex, step: HeadingSlot, way: Way) -> CellIndex {
        let next = self.beside(cell, step);
        self.set_step(cell, way, step);
        self.set_step(next, way ^ 1, opposite(step));
        next
    }

    #[inline]
    fn set_step(&mut self, cell: CellIndex, way: Way, step: HeadingSlot) {
        let mut steps = self.steps[cell];
        steps[way & 1] = step;
        self.set(cell, steps);
    }

    #[inline]
    fn set(&mut self, cell: CellIndex, new: CellSteps) {
        let old = std::mem::replace(&mut self.steps[cell], new);
        self.log.push((cell, old));
        let Totals { spare, excess, length, .. } = &mut self.totals;
        *excess -= i32::from(spare[index(old)] < 0);
        spare[index(old)] += 1;
        spare[index(new)] -= 1;
        *excess += i32::from(spare[index(new)] < 0);
        *length += i32::from(old == FREE) - i32::from(new == FREE);
        if new == FREE && !std::mem::replace(&mut self.is_listed[cell], true) {
            self.free.push(cell);
        }
    }

    /// Marks the point that [`Self::undo`] goes back to.
    fn begin(&mut self) {
        self.before = self.totals;
        self.log.clear();
    }

    #[inline]
    fn undo(&mut self) {
        self.totals = self.before;
        while let Some((cell, steps)) = self.log.pop() {
            self.steps[cell] = steps;
        }
    }
}
