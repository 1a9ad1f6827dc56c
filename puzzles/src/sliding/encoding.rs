//! A key for each board, where the boards are too many to rank.

use statewalk::Encoding;

use super::board::Board;
use super::state::{State, Word, distance};

const TILE_BITS: u32 = 5;

/// Makes states from their tiles, quickly enough for a sweep to do it for each.
#[derive(Clone, Debug)]
pub(super) struct Packer {
    /// By cell, and then by tile.
    distances: Vec<[u8; 1 << TILE_BITS]>,
}

impl Packer {
    pub(super) fn new(goal: &Board) -> Self {
        let from =
            |cell| std::array::from_fn(|tile| distance(goal, cell, tile as u8).unsigned_abs());
        Self { distances: (0..goal.tiles.len()).map(from).collect() }
    }

    /// `tile` gives the tile in a cell.
    #[inline]
    pub(super) fn pack<W: Word>(&self, tile: impl Fn(u8) -> u8) -> State<W> {
        let mut state = State { tiles: W::default(), blank: 0, distance: 0 };
        for (cell, distances) in (0..).zip(&self.distances) {
            let tile = tile(cell);
            state.tiles = state.tiles.toggled(W::unit(cell), tile);
            state.blank += u32::from(cell) * u32::from(tile == 0);
            state.distance += u32::from(distances[usize::from(tile) % distances.len()]);
        }
        state
    }
}

/// The tiles side by side.
impl<W: Word> Encoding<State<W>> for Packer {
    fn bits(&self) -> u32 {
        self.distances.len() as u32 * TILE_BITS
    }

    fn encode(&self, state: &State<W>, key: &mut [u64]) {
        let cells = (0..self.distances.len() as u8).rev();
        let tiles = cells.fold(0, |tiles, cell| tiles << TILE_BITS | u128::from(state.tile(cell)));
        key.iter_mut().zip([0, 64]).for_each(|(word, shift)| *word = (tiles >> shift) as u64);
    }

    fn decode(&self, key: &[u64]) -> State<W> {
        let tiles = key.iter().rev().fold(0, |tiles, &word| tiles << 64 | u128::from(word));
        self.pack(|cell| (tiles >> (u32::from(cell) * TILE_BITS)) as u8 % (1 << TILE_BITS))
    }
}
