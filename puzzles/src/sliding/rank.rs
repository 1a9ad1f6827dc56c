//! A number for each board that has the start's parity.

use statewalk::Ranking;
use statewalk::pattern::Permutations;

use super::board::Board;
use super::state::{State, Word};

/// Ranks a board by the place of its tiles' order in the dictionary, halved, and then by its blank.
/// The two orders that halve to one number differ by a swap, so only one has the right parity.
#[derive(Clone, Debug)]
pub(super) struct Numbering {
    orders: Permutations,
    cells: u8,
    size: u64,
    parity: usize,
    goal: Board,
}

impl Numbering {
    /// `None` where the boards are too many for a `u64`.
    pub(super) fn new(start: &Board, goal: &Board) -> Option<Self> {
        let cells = goal.tiles.len();
        let orders = Permutations::new(cells - 1, cells - 1)?;
        let size = orders.size().div_ceil(2).checked_mul(cells as u64)?;
        Some(Self { orders, cells: cells as u8, size, parity: start.parity(), goal: goal.clone() })
    }
}

impl<W: Word> Ranking<State<W>> for Numbering {
    fn size(&self) -> u64 {
        self.size
    }

    #[inline]
    fn rank(&self, state: &State<W>) -> u64 {
        let tile = |place| state.tile(place + u8::from(place >= state.blank())) - 1;
        let order = self.orders.rank((0..self.cells - 1).map(tile));
        order / 2 * u64::from(self.cells) + u64::from(state.blank())
    }

    fn unrank(&self, rank: u64) -> State<W> {
        let cells = u64::from(self.cells);
        let mut tiles = vec![0; usize::from(self.cells) - 1];
        self.orders.unrank(rank / cells * 2, &mut tiles);
        for tile in &mut tiles {
            *tile += 1;
        }
        tiles.insert((rank % cells) as usize, 0);
        let mut board = Board { width: self.goal.width, tiles };
        if board.parity() != self.parity {
            board.change_parity();
        }
        State::pack(&board, &self.goal)
    }
}
