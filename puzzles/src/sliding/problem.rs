//! The puzzle as a search problem, on packed states.

use statewalk::pattern::Stages;
use statewalk::{Encoding, Engines, Ranking, SearchProblem, StrongerHeuristic};

use super::board::{Board, BoardError, Direction};
use super::heuristic::{self, Heuristic};
use super::state::{Packer, State, Word};

/// Tables have this many entries, a power of two, so that a masked index needs no bounds check.
const ENTRIES: usize = 32;

/// All that a move of the blank from one cell needs, worked out beforehand.
#[derive(Clone, Copy, Debug)]
struct Slide<W> {
    direction: Direction,
    to: u8,
    /// A 1 in each of the two cells, so that its product with the tile changes both.
    cells: W,
    /// How the Manhattan distance changes, by the tile that slides.
    change: [i8; ENTRIES],
}

/// The problem of sliding one board into another.
///
/// Its heuristic is the Manhattan distance, until a search has worked long enough to build pattern
/// databases. [`Search::tables`](statewalk::Search::tables) says where those are kept.
#[derive(Clone, Debug)]
pub struct Sliding<W = u64> {
    start: Board,
    goal: Board,
    /// By the blank's cell.
    slides: [Vec<Slide<W>>; ENTRIES],
    packer: Packer,
    stages: Stages<Heuristic>,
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
        let packer = Packer::new(start, goal);
        let distance = |cell: usize, tile: usize| packer.distances[cell][tile].cast_signed();
        let unit = |cell: usize| W::from(1) << (cell as u8 * W::WIDTH);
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
                cells: unit(from) ^ unit(to),
                change: std::array::from_fn(|tile| distance(from, tile) - distance(to, tile)),
            };
            ways.into_iter().flatten().filter(|_| from < cells).map(slide).collect()
        });
        let stages = heuristic::stages(goal);
        Ok(Self { start: start.clone(), goal: goal.clone(), slides, packer, stages })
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
        let tiles = (0..self.goal.tiles.len() as u8).map(|cell| state.tiles.get(cell)).collect();
        Board { width: self.goal.width, tiles }
    }
}

impl<W: Word> SearchProblem for Sliding<W> {
    type State = State<W>;
    type Action = Direction;
    type Cost = u32;
    const ENGINES: Engines = {
        let informed = Engines::BEST_FIRST.and(Engines::DEEPENING).and(Engines::BEAM);
        // No board of more than 16 cells can be swept far.
        if W::CELLS > 16 {
            informed
        } else {
            informed.and(Engines::BREADTH_FIRST).and(Engines::DISK)
        }
    };

    fn starts(&self) -> impl IntoIterator<Item = State<W>> {
        [self.packer.pack(|cell| self.start.tiles[usize::from(cell)])]
    }

    #[inline]
    fn successors(&self, state: &State<W>, mut emit: impl FnMut(Direction, State<W>)) {
        let State { tiles, blank, distance } = *state;
        for slide in &self.slides[blank as usize % ENTRIES] {
            let tile = tiles.get(slide.to);
            let next = State {
                tiles: tiles ^ (slide.cells * W::from(tile)),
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
        let tables = self.stages.get();
        Some(move |state: &State<W>| {
            tables.map_or(state.distance, |them| them.estimate(state.tiles))
        })
    }

    fn stronger_heuristic(&self) -> Option<StrongerHeuristic<'_>> {
        self.stages.offer()
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<State<W>>> {
        self.packer.ranking()
    }

    fn encoding(&self) -> Option<impl Encoding<State<W>>> {
        Some(&self.packer)
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = State<W>>> {
        Some([self.packer.pack(|cell| self.goal.tiles[usize::from(cell)])])
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        true
    }

    fn is_unsolvable(&self) -> bool {
        !self.start.can_reach(&self.goal)
    }
}
