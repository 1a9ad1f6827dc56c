//! The moves of a chain on a tight board. Each changes a few links and leaves the rest of the
//! chain where it lies. The chain never meets itself, but may use tiles that the bag lacks.

use statewalk::local_search::Neighbourhood;

use super::links::{CellIndex, HeadingSlot, Links, NONE, Way, opposite};
use crate::tiles::grid::Heading;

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
        self.links.totals.usage.excess.into()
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
            let cell = ((u64::from(place) * self.links.cells() as u64) >> 32) as CellIndex;
            let side = (self.links.step(cell, way) + 1 + (step & 2)) % 4;
            self.move_link(cell, way, side, choice)
        }
    }

    fn undo(&mut self) {
        self.links.undo();
    }

    fn save(&mut self) {
        self.best = self.links.chain();
    }
}

impl Rewiring {
    pub(super) fn new(links: Links, bound: i32) -> Self {
        let is_in_cycle = vec![false; links.cells()];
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
            links.clear(next);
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
            links.clear(end);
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
            links.reverse(cell);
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
                self.links.clear(cell);
            }
            return true;
        }
        for &cell in &self.cycle {
            self.is_in_cycle[cell] = true;
        }
        let (links, first) = (&self.links, (choice >> 3) % length);
        let mut place = None;
        'cells: for &cell in self.cycle[first..].iter().chain(&self.cycle[..first]) {
            let step = links.step(cell, way);
            for turn in [1, 3] {
                let side = (step + turn + (choice >> 1 & 2) as HeadingSlot) % 4;
                let near = links.beside(cell, side);
                if links.step(near, way ^ 1) == step
                    && !self.is_in_cycle[near]
                    && (cell, side) != split
                {
                    place = Some((cell, side));
                    break 'cells;
                }
            }
        }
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
