//! A number for each board that has the start's parity.

use statewalk::Ranking;
use statewalk::pattern::Permutations;

use super::board::Board;
use super::encoding::Packer;
use super::state::{State, Word};

/// Ranks a board by the place of its tiles' order in the dictionary, halved, and then by its blank.
/// The two orders that halve to one number differ by a swap, so only one has the right parity.
#[derive(Clone, Debug)]
pub(super) struct Numbering {
    orders: Permutations,
    cells: u8,
    size: u64,
    parity: usize,
    width: usize,
    packer: Packer,
}

impl Numbering {
    /// `None` where the boards are too many for a `u64`.
    pub(super) fn new(start: &Board, goal: &Board) -> Option<Self> {
        let cells = goal.tiles.len();
        let orders = Permutations::new(cells - 1, cells - 1)?;
        let size = orders.size().div_ceil(2).checked_mul(cells as u64)?;
        Some(Self {
            orders,
            cells: cells as u8,
            size,
            parity: start.parity(),
            width: goal.width,
            packer: Packer::new(goal),
        })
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
        let (cells, mut tiles) = (u64::from(self.cells), [0; 32]);
        let (blank, order) = ((rank % cells) as u8, &mut tiles[..usize::from(self.cells) - 1]);
        self.orders.unrank(rank / cells * 2, order);
        // Bit `t` of `odd` says whether an odd number of the tiles so far are greater than `t`.
        let (mut parity, mut odd) = (usize::from(blank) / self.width * (self.width - 1), 0_u32);
        for &tile in &*order {
            parity ^= (odd >> tile) as usize;
            odd ^= (1 << tile) - 1;
        }
        if let [.., a, b] = order {
            (*a, *b) = if parity % 2 == self.parity { (*a, *b) } else { (*b, *a) };
        }
        self.packer.pack(|cell| {
            (tiles[usize::from(cell - u8::from(cell > blank))] + 1) * u8::from(cell != blank)
        })
    }
}
