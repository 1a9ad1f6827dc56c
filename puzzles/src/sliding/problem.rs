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
        /// A word with a 1 in the cell.
        fn unit(cell: u8) -> Self;
        /// Puts `tile` in those of `cells` that are blank, and takes it out of the others. `cells`
        /// has a 1 in each.
        fn toggled(self, cells: Self, tile: u8) -> Self;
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
            fn unit(cell: u8) -> Self {
                1 << (cell * $bits)
            }
            #[inline]
            fn toggled(self, cells: Self, tile: u8) -> Self {
                self ^ cells.wrapping_mul(tile.into())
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
    // They are as wide as leaves no padding, which copies more slowly.
    blank: u32,
    /// The Manhattan distance to the goal.
    distance: u32,
}

impl<W: Word> State<W> {
    #[inline]
    pub(super) fn tile(&self, cell: u8) -> u8 {
        self.tiles.get(cell)
    }

    #[inline]
    pub(super) fn blank(&self) -> u8 {
        self.blank as u8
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

/// Tables have this many entries, a power of two, so that a masked index needs no bounds check.
const ENTRIES: usize = 32;

/// All that a move of the blank from one cell needs, worked out beforehand.
#[derive(Clone, Copy, Debug)]
struct Slide<W> {
    direction: Direction,
    to: u8,
    /// A 1 in each of the two cells.
    cells: W,
    /// How the Manhattan distance changes, by the tile that slides.
    change: [i8; ENTRIES],
}

/// The problem of sliding one board into another, with the Manhattan distance as its heuristic.
#[derive(Clone, Debug)]
pub struct Sliding<W = u64> {
    start: Board,
    goal: Board,
    /// By the blank's cell.
    slides: [Vec<Slide<W>>; ENTRIES],
}

/// How far a cell is from the tile's place in the goal; 0 for the blank.
fn distance(goal: &Board, cell: usize, tile: u8) -> i8 {
    let home = goal.tiles.iter().position(|&other| other == tile && tile != 0).unwrap_or(cell);
    let (rows, columns) = (
        (cell / goal.width).abs_diff(home / goal.width),
        (cell % goal.width).abs_diff(home % goal.width),
    );
    (rows + columns) as i8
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
        let slides = std::array::from_fn(|from| {
            let ways = [
                (from >= width).then(|| (Direction::Up, from - width)),
                (from % width > 0).then(|| (Direction::Left, from - 1)),
                (from % width + 1 < width).then_some((Direction::Right, from + 1)),
                (from + width < cells).then_some((Direction::Down, from + width)),
            ];
            let slide = |(direction, to): (Direction, usize)| Slide {
                direction,
                to: to as u8,
                cells: W::unit(from as u8).toggled(W::unit(to as u8), 1),
                change: std::array::from_fn(|tile| {
                    distance(goal, from, tile as u8) - distance(goal, to, tile as u8)
                }),
            };
            ways.into_iter().flatten().filter(|_| from < cells).map(slide).collect()
        });
        Ok(Self { start: start.clone(), goal: goal.clone(), slides })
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
        let mut state = State { tiles: W::default(), blank: board.blank() as u32, distance: 0 };
        for (cell, &tile) in (0..).zip(&board.tiles) {
            state.tiles = state.tiles.toggled(W::unit(cell), tile);
            state.distance += u32::from(distance(&self.goal, cell.into(), tile).unsigned_abs());
        }
        state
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
        for slide in &self.slides[blank as usize % ENTRIES] {
            let tile = tiles.get(slide.to);
            let next = State {
                tiles: tiles.toggled(slide.cells, tile),
                blank: slide.to.into(),
                distance: distance
                    .wrapping_add_signed(slide.change[usize::from(tile) % ENTRIES].into()),
            };
            emit(slide.direction, next);
        }
    }

    #[inline]
    fn is_goal(&self, state: &State<W>) -> bool {
        state.distance == 0
    }

    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&State<W>) -> u32 + Sync> {
        Some(|state: &State<W>| state.distance)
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
