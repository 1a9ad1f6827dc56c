//! Random bags on which the count bound is loose.

use fastrand::Rng;
use statewalk_puzzles::tiles::{Bag, Tile};

pub(crate) struct Family {
    pub(crate) name: &'static str,
    /// The odds of a straight, a left turn and a right turn.
    odds: [u32; 3],
    has_board: bool,
}

pub(crate) const FAMILIES: [Family; 4] = [
    Family { name: "Mostly left turns", odds: [10, 30, 3], has_board: false },
    Family { name: "No right turns", odds: [1, 1, 0], has_board: false },
    Family { name: "No straights", odds: [0, 1, 1], has_board: false },
    Family { name: "A tight board", odds: [1, 1, 1], has_board: true },
];

impl Family {
    /// A bag with two kinds of start and two of end, and perhaps a square board with cells for at
    /// most nine tenths of it.
    pub(crate) fn draw(&self, rng: &mut Rng, tiles: u32) -> (Bag, Option<(u32, u32)>) {
        let mut kinds = rng.choose_multiple(0..4, 2);
        kinds.extend(rng.choose_multiple(4..8, 2));
        let [straight, left, right] = self.odds;
        for _ in 4..tiles {
            let drawn = rng.u32(..straight + left + right);
            let group = usize::from(drawn >= straight) + usize::from(drawn >= straight + left);
            kinds.push(8 + 4 * group + usize::from(rng.u8(..4)));
        }
        let side = (tiles * 9 / 10).isqrt();
        let bag = Bag::of(kinds.into_iter().map(|kind| Tile::ALL[kind])).expect("the bag is small");
        (bag, self.has_board.then_some((side, side)))
    }
}

/// Whether a chain is within 2% or two tiles of its bound.
pub(crate) fn is_close(length: u32, bound: u32) -> bool {
    bound <= length + (length / 50).max(2)
}
