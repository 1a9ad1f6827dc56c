//! The tiles that a candidate chain uses, beside those that its bag has.

use crate::tiles::{Bag, Tile};

/// The heading of a step, without full turns, or [`NONE`] beyond an end of the chain.
pub(super) type Step = u8;
pub(super) const NONE: Step = 4;

/// The opposite step.
#[inline]
pub(super) fn opposite(step: Step) -> Step {
    if step == NONE { NONE } else { step ^ 2 }
}

/// A candidate may use more of a kind than the bag has, and each such tile is one violation.
#[derive(Clone, Copy)]
pub(super) struct Usage {
    /// The tiles to spare, by the step into them and the step out.
    spare: [i32; 32],
    /// The tiles used beyond the bag's.
    pub(super) excess: i32,
}

impl Usage {
    /// No tile is used. Two steps that no tile joins have a stock without limit.
    pub(super) fn new(bag: &Bag) -> Self {
        let mut spare = [i32::MAX / 2; 32];
        let heading = |step: Step| (step != NONE).then_some(i32::from(step));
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
    pub(super) fn take(&mut self, into: Step, out: Step) {
        let spare = &mut self.spare[index(into, out)];
        *spare -= 1;
        self.excess += i32::from(*spare < 0);
    }

    /// Puts that tile back.
    #[inline]
    pub(super) fn release(&mut self, into: Step, out: Step) {
        let spare = &mut self.spare[index(into, out)];
        self.excess -= i32::from(*spare < 0);
        *spare += 1;
    }
}

#[inline]
fn index(into: Step, out: Step) -> usize {
    usize::from(5 * into + out) % 32
}
