//! Seen along the columns, the rows or either diagonal, a chain splits into bridges as Hammersley and
//! Welsh split a self-avoiding walk.
//!
//! A *bridge* runs from one line across the axis to another, and stays between them. Every chain
//! splits into bridges whose spans first grow strictly and then shrink strictly, but for one
//! possible tie at the widest: cut it where it last stands on its farthest line, and go on cutting
//! in the same way towards each end.

use super::grid::{Heading, Octant, Point, kind, slot, stride};

/// The steps whose diagonal bridges are kept. They only sharpen a bound, and no search proves a
/// longer chain, so such a chain is laid without that cost.
const MOST_DIAGONALS: usize = 1024;

/// A chain's bridges along the columns and the rows, and along the two diagonals.
#[derive(Clone, Default)]
pub(super) struct Bridges {
    pub(super) axes: Stacks,
    pub(super) diagonals: Stacks,
}

impl Bridges {
    /// Records a step from `cell`.
    #[inline]
    pub(super) fn push(&mut self, cell: Point, heading: Heading) {
        let Self { axes, diagonals } = self;
        let mut tops = axes.0.last().copied().unwrap_or_default();
        tops[slot(heading) % 2] = Some(axes.after_step(cell, 2 * heading));
        axes.0.push(tops);
        if diagonals.0.len() < MOST_DIAGONALS {
            let directions = [0, 1].map(|corner| diagonal_direction(heading, corner));
            diagonals.0.push(directions.map(|it| Some(diagonals.after_step(cell, it))));
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) {
        self.axes.0.pop();
        self.diagonals.0.truncate(self.axes.0.len());
    }

    pub(super) fn heap_bytes(&self) -> usize {
        (self.axes.0.capacity() + self.diagonals.0.capacity()) * size_of::<[Option<Bridge>; 2]>()
    }
}

/// Along one axis, the bridges that later steps can still lengthen form a stack, from the widest so
/// far at the bottom to the one that ends at the chain's head on top. This holds the top of the
/// stacks of two axes after each step.
#[derive(Clone, Default)]
pub(super) struct Stacks(Vec<[Option<Bridge>; 2]>);

impl Stacks {
    /// The top bridge after one more step, from `cell` in a direction of one of the axes.
    #[inline]
    fn after_step(&self, cell: Point, direction: Octant) -> Bridge {
        let begun = Bridge::new(cell, direction);
        let Some(mut top) = self.top(self.0.len(), begun.heading()) else { return begun };
        if kind(top.direction) != kind(direction) {
            top = Bridge { below: self.0.len() as u32, ..begun };
        }
        let Some(below) = self.below(top) else { return top };
        let overshoot = 1 - below.progress(cell);
        match self.below(below) {
            // The last two bridges have cancelled, and the one before them goes on.
            Some(outer) if overshoot == 0 => outer,
            None if overshoot > 0 => Bridge { below: 0, ..top },
            _ => top,
        }
    }

    /// The top bridge on the axis of a heading or a corner after so many steps, if one is kept.
    #[inline]
    pub(super) fn top(&self, steps: usize, along: Heading) -> Option<Bridge> {
        self.0.get(steps.checked_sub(1)?)?[slot(along) % 2]
    }

    #[inline]
    pub(super) fn below(&self, bridge: Bridge) -> Option<Bridge> {
        self.top(bridge.below as usize, bridge.heading())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Bridge {
    pub(super) direction: Octant,
    /// Where it began, measured in its own direction.
    pub(super) from: i32,
    /// The number of steps when the bridge below was last on top, or 0 at the bottom.
    below: u32,
}

impl Bridge {
    /// A bridge that has yet to take a step from `cell`.
    #[inline]
    pub(super) fn new(cell: Point, direction: Octant) -> Self {
        Self { direction, from: cell.dot(stride(direction)), below: 0 }
    }

    /// Its heading or, on a diagonal, the lesser of the two headings that advance it.
    #[inline]
    pub(super) fn heading(self) -> Heading {
        self.direction >> 1
    }

    /// How far along this bridge a cell lies.
    #[inline]
    pub(super) fn progress(self, cell: Point) -> i32 {
        cell.dot(stride(self.direction)) - self.from
    }

    /// The span that this bridge had when the one `above` it began, and whether it is the widest.
    #[inline]
    pub(super) fn span_under(self, above: Self) -> (i32, bool) {
        (-above.from - self.from, self.below == 0)
    }
}

/// The direction of a step on `heading` along the diagonal that corner `corner` lies on.
#[inline]
pub(super) fn diagonal_direction(heading: Heading, corner: Heading) -> Octant {
    2 * (heading - ((heading - corner) & 1)) + 1
}
