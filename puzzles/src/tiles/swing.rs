//! A chain seen along one axis, as swings to and fro.
//!
//! A *swing* runs from one column to another (or row, on the other axis) and stays between them.
//! Every chain splits into swings whose spans first grow strictly and then shrink strictly, but for
//! one possible tie at the widest: cut it where it last stands in its farthest column, and go on
//! cutting in the same way towards each end.
//!
//! If the chain does not meet itself, a swing is a simple curve across a strip, and such a curve
//! leaves the strip on the heading that it entered on. So the headings on which two swings in a row
//! begin differ by exactly two, and the chain's last heading is within one of its last swing's.
//! Much net turning therefore takes many swings, and many swings take many steps.

use super::grid::{Heading, Point, step};

/// The newest of the swings that later steps can still lengthen. Those form a stack, from the
/// widest swing so far at the bottom to the one that ends at the chain's head on top.
#[derive(Clone, Copy)]
pub(super) struct Swing {
    /// The heading of its first step.
    pub(super) heading: Heading,
    /// Where it began, measured in its own direction.
    from: i32,
    /// The length of the chain when the swing below was last on top, or 0 at the bottom.
    below: u32,
}

impl Swing {
    /// The top swing after a step from `cell` along this axis. The chain was `length` long before
    /// it, and `top_at` gives the top swing at any shorter length.
    #[inline]
    pub(super) fn after_step(
        top: Option<Self>,
        (cell, heading): (Point, Heading),
        length: usize,
        top_at: impl Fn(usize) -> Option<Self> + Copy,
    ) -> Self {
        let begun = |below| Self { heading, from: cell.dot(step(heading)), below };
        let top = match top {
            Some(top) if step(top.heading) == step(heading) => top,
            Some(_) => begun(length as u32),
            None => begun(0),
        };
        let Some(below) = top.below(top_at) else { return top };
        let overshoot = -below.progress(cell + step(heading));
        match below.below(top_at) {
            // The last two swings have cancelled, and the one before them goes on.
            Some(outer) if overshoot == 0 => outer,
            None if overshoot > 0 => Self { below: 0, ..top },
            _ => top,
        }
    }

    /// A swing that has yet to take a step from `cell`.
    pub(super) fn unbegun(cell: Point, heading: Heading) -> Self {
        Self { heading, from: cell.dot(step(heading)), below: 0 }
    }

    #[inline]
    pub(super) fn below(self, top_at: impl Fn(usize) -> Option<Self>) -> Option<Self> {
        if self.below == 0 { None } else { top_at(self.below as usize) }
    }

    /// How far along this swing a cell lies.
    #[inline]
    pub(super) fn progress(self, cell: Point) -> i32 {
        cell.dot(step(self.heading)) - self.from
    }

    /// The span that this swing had when the one `above` it began.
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
