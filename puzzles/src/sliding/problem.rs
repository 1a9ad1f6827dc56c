//! The puzzle as a search problem, on packed states.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use statewalk::{Ranking, SearchProblem};

use super::board::{Board, BoardError, Direction};
use super::rank::Permutations;

/// A word that a board is packed into: `u64` for up to 16 cells, and `u128` for any board.
pub trait Word: sealed::Cells + Copy + Debug + Default + Eq + Hash + Send + Sync + 'static {}

mod sealed {
    pub trait Cells {
        const CELLS: usize;

        fn get(self, cell: u8) -> u8;
        /// Puts `tile` in the cell if that is blank, and takes it out if it is there.
        fn toggled(self, cell: u8, tile: u8) -> Self;
    }
}

macro_rules! word {
    ($integer:ty, $bits:literal) => {
        impl Word for $integer {}

        impl sealed::Cells for $integer {
            const CELLS: usize = Self::BITS as usize / $bits;

            #[inline]
            fn get(self, cell: u8) -> u8 {
                (self >> (cell * $bits)) as u8 & ((1 << $bits) - 1)
            }
            #[inline]
            fn toggled(self, cell: u8, tile: u8) -> Self {
                self ^ (Self::from(tile) << (cell * $bits))
            }
        }
    };
}

word!(u64, 4);
word!(u128, 5);

/// A packed board. [`Sliding::board`] unpacks it.
#[derive(Clone, Copy, Debug, Eq)]
pub struct State<W = u64> {
    tiles: W,
    // These two follow from `tiles`, and are carried along so that a move costs O(1).
    blank: u8,
    /// The Manhattan distance to the goal.
    distance: u8,
}

impl<W: Word> State<W> {
    #[inline]
    pub(super) fn tile(&self, cell: u8) -> u8 {
        self.tiles.get(cell)
    }

    #[inline]
    pub(super) fn blank(&self) -> u8 {
        self.blank
    }
}

impl<W: PartialEq> PartialEq for State<W> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.tiles == other.tiles
    }
}

impl<W: Hash> Hash for State<W> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.tiles.hash(hasher);
    }
}

/// Tables have this many rows, a power of two, so that a masked index needs no bounds check.
const ROWS: usize = 32;

/// The cells next to one cell.
#[derive(Clone, Copy, Debug)]
struct Neighbours {
    count: u8,
    moves: [(Direction, u8); 4],
}

/// The problem of sliding one board into another, with the Manhattan distance as its heuristic.
#[derive(Clone, Debug)]
pub struct Sliding<W = u64> {
    start: Board,
    goal: Board,
    neighbours: [Neighbours; ROWS],
    /// How far each cell is from each tile's place in the goal.
    distances: [[u8; ROWS]; ROWS],
    word: std::marker::PhantomData<W>,
}

impl<W: Word> Sliding<W> {
    /// The puzzle of reaching `goal` from `start`.
    ///
    /// # Errors
    ///
    /// If the boards differ in shape, or have too many cells for the word.
    pub fn new(start: &Board, goal: &Board) -> Result<Self, BoardError> {
        let (width, cells) = (goal.width, goal.tiles.len());
        if (start.width, start.tiles.len()) != (width, cells) {
            return Err(BoardError::Mismatch);
        }
        if cells > W::CELLS {
            return Err(BoardError::NarrowWord);
        }
        let mut neighbours = [Neighbours { count: 0, moves: [(Direction::Up, 0); 4] }; ROWS];
        let mut distances = [[0; ROWS]; ROWS];
        for (cell, around) in neighbours.iter_mut().enumerate().take(cells) {
            let (row, column) = (cell / width, cell % width);
            let moves = [
                (row > 0).then(|| (Direction::Up, cell - width)),
                (column > 0).then(|| (Direction::Left, cell - 1)),
                (column + 1 < width).then_some((Direction::Right, cell + 1)),
                (cell + width < cells).then_some((Direction::Down, cell + width)),
            ];
            for (direction, next) in moves.into_iter().flatten() {
                around.moves[usize::from(around.count)] = (direction, next as u8);
                around.count += 1;
            }
            for (home, &tile) in goal.tiles.iter().enumerate().filter(|&(_, &tile)| tile != 0) {
                let apart = row.abs_diff(home / width) + column.abs_diff(home % width);
                distances[cell][usize::from(tile)] = apart as u8;
            }
        }
        let (start, goal) = (start.clone(), goal.clone());
        Ok(Self { start, goal, neighbours, distances, word: std::marker::PhantomData })
    }

    /// The board at the start.
    #[must_use]
    pub fn start(&self) -> &Board {
        &self.start
    }

    /// The board to reach.
    #[must_use]
    pub fn goal(&self) -> &Board {
        &self.goal
    }

    /// Unpacks a state.
    #[must_use]
    pub fn board(&self, state: &State<W>) -> Board {
        let tiles = (0..self.goal.tiles.len() as u8).map(|cell| state.tile(cell)).collect();
        Board { width: self.goal.width, tiles }
    }

    pub(super) fn pack(&self, board: &Board) -> State<W> {
        let mut state = State { tiles: W::default(), blank: board.blank() as u8, distance: 0 };
        for (cell, &tile) in (0..).zip(&board.tiles) {
            state.tiles = state.tiles.toggled(cell, tile);
            state.distance += self.distance(cell, tile);
        }
        state
    }

    #[inline]
    fn distance(&self, cell: u8, tile: u8) -> u8 {
        self.distances[usize::from(cell) % ROWS][usize::from(tile) % ROWS]
    }
}

impl<W: Word> SearchProblem for Sliding<W> {
    type State = State<W>;
    type Action = Direction;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = State<W>> {
        [self.pack(&self.start)]
    }

    #[inline]
    fn successors(&self, state: &State<W>, mut emit: impl FnMut(Direction, State<W>)) {
        let State { tiles, blank, distance } = *state;
        let Neighbours { count, moves } = &self.neighbours[usize::from(blank) % ROWS];
        for &(direction, cell) in moves.iter().take((*count).into()) {
            let tile = tiles.get(cell);
            let next = State {
                tiles: tiles.toggled(cell, tile).toggled(blank, tile),
                blank: cell,
                distance: distance - self.distance(cell, tile) + self.distance(blank, tile),
            };
            emit(direction, next);
        }
    }

    #[inline]
    fn is_goal(&self, state: &State<W>) -> bool {
        state.distance == 0
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&State<W>) -> u32 + Sync> {
        Some(|state: &State<W>| state.distance.into())
    }

    fn ranking(&self) -> Option<impl Ranking<State<W>>> {
        Permutations::new(self)
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = State<W>>> {
        Some([self.pack(&self.goal)])
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        true
    }

    fn is_unsolvable(&self) -> bool {
        !self.start.can_reach(&self.goal)
    }
}
