//! A number for each board that has the start's parity.

use statewalk::Ranking;

use super::board::Board;
use super::problem::{Sliding, State, Word};

/// Ranks a board by the place of its tiles' order in the dictionary, halved, and then by its blank.
/// The two orders that halve to one number differ by a swap, so only one has the right parity.
pub(super) struct Permutations<'a, W> {
    puzzle: &'a Sliding<W>,
    cells: u8,
    size: u64,
}

impl<'a, W: Word> Permutations<'a, W> {
    /// `None` where the boards are too many for a `u64`.
    pub(super) fn new(puzzle: &'a Sliding<W>) -> Option<Self> {
        let cells = puzzle.goal().tiles.len() as u64;
        let orders = (1..cells).try_fold(1, u64::checked_mul)?;
        Some(Self { puzzle, cells: cells as u8, size: orders.div_ceil(2).checked_mul(cells)? })
    }
}

impl<W: Word> Ranking<State<W>> for Permutations<'_, W> {
    fn size(&self) -> u64 {
        self.size
    }

    #[inline]
    fn rank(&self, state: &State<W>) -> u64 {
        let (mut order, mut unseen) = (0, !1_u32);
        for place in 0..self.cells - 1 {
            let tile = state.tile(place + u8::from(place >= state.blank()));
            let smaller = (unseen & ((1 << tile) - 1)).count_ones();
            order = order * u64::from(self.cells - 1 - place) + u64::from(smaller);
            unseen &= !(1 << tile);
        }
        order / 2 * u64::from(self.cells) + u64::from(state.blank())
    }

    fn unrank(&self, rank: u64) -> State<W> {
        let cells = u64::from(self.cells);
        let (mut order, blank) = (rank / cells * 2, rank % cells);
        // From the back: each new first tile pushes up those that are not smaller than it.
        let mut tiles: Vec<u8> = Vec::new();
        for count in 1..cells {
            let first = (order % count) as u8 + 1;
            order /= count;
            for tile in &mut tiles {
                *tile += u8::from(*tile >= first);
            }
            tiles.insert(0, first);
        }
        tiles.insert(blank as usize, 0);
        let mut board = Board { width: self.puzzle.goal().width, tiles };
        if board.parity() != self.puzzle.start().parity() {
            board.change_parity();
        }
        self.puzzle.pack(&board)
    }
}
