//! A chain seen along one axis, split into bridges as Hammersley and Welsh split a self-avoiding
//! walk. The axis is that of the columns, of the rows, or of either diagonal.
//!
//! A *bridge* runs from one line across the axis to another, and stays between them. Every chain
//! splits into bridges whose spans first grow strictly and then shrink strictly, but for one
//! possible tie at the widest: cut it where it last stands on its farthest line, and go on cutting
//! in the same way towards each end.
//!
//! If the chain does not meet itself, a bridge is a simple curve across a strip, and such a curve
//! makes no full turn between entering the strip and leaving it. So the directions of two bridges
//! in a row differ by exactly a half turn, and the chain's last heading is within a quarter turn of
//! its last bridge's direction. Much net turning therefore takes many bridges, and many bridges
//! take many steps.

use super::grid::{Heading, Octant, Point, kind, stride};

/// The direction of a step on `heading` along the diagonal that corner `corner` lies on.
#[inline]
pub(super) fn diagonal_direction(heading: Heading, corner: Heading) -> Octant {
    2 * (heading - ((heading - corner) & 1)) + 1
}

/// The newest of the bridges that later steps can still lengthen. Those form a stack, from the
/// widest bridge so far at the bottom to the one that ends at the chain's head on top.
#[derive(Clone, Copy)]
pub(super) struct Bridge {
    pub(super) direction: Octant,
    /// Where it began, measured in its own direction.
    from: i32,
    /// The length of the chain when the bridge below was last on top, or 0 at the bottom.
    below: u32,
}

impl Bridge {
    /// The top bridge after a step from `cell` in one `direction` of this axis. The chain was
    /// `length` long before it, and `top_at` gives the top bridge at any shorter length.
    #[inline]
    pub(super) fn after_step(
        top: Option<Self>,
        (cell, direction): (Point, Octant),
        length: usize,
        top_at: impl Fn(usize) -> Option<Self> + Copy,
    ) -> Self {
        let begun = |below| Self { below, ..Self::empty(cell, direction) };
        let top = match top {
            Some(top) if kind(top.direction) == kind(direction) => top,
            Some(_) => begun(length as u32),
            None => begun(0),
        };
        let Some(below) = top.below(top_at) else { return top };
        let overshoot = 1 - below.progress(cell);
        match below.below(top_at) {
            // The last two bridges have cancelled, and the one before them goes on.
            Some(outer) if overshoot == 0 => outer,
            None if overshoot > 0 => Self { below: 0, ..top },
            _ => top,
        }
    }

    /// A bridge that has yet to take a step from `cell`.
    #[inline]
    pub(super) fn empty(cell: Point, direction: Octant) -> Self {
        Self { direction, from: cell.dot(stride(direction)), below: 0 }
    }

    /// Its heading or, on a diagonal, the lesser of the two headings that advance it.
    #[inline]
    pub(super) fn heading(self) -> Heading {
        self.direction >> 1
    }

    #[inline]
    pub(super) fn below(self, top_at: impl Fn(usize) -> Option<Self>) -> Option<Self> {
        if self.below == 0 { None } else { top_at(self.below as usize) }
    }

    /// How far along this bridge a cell lies.
    #[inline]
    pub(super) fn progress(self, cell: Point) -> i32 {
        cell.dot(stride(self.direction)) - self.from
    }

    /// The span that this bridge had when the one `above` it began.
    #[inline]
    pub(super) fn span_under(self, above: Self) -> i32 {
        -above.from - self.from
    }

    /// Whether it began in the column of the first tile.
    pub(super) fn may_begin_the_chain(self) -> bool {
        self.from == 0
    }

    pub(super) fn is_bottom(self) -> bool {
        self.below == 0
    }
}
