//! The rules, as a search problem.

use statewalk::{Direct, InPlace, Objective, Request, SearchProblem, Solution};

use super::chain::Rule;
use super::grid::{HEADINGS, Point};
use super::{Bag, Chain, Tile, bound, build};

/// The problem of laying a chain from a bag. An action is a tile, and a chain's cost is its number
/// of tiles: solve it for [`Objective::Longest`].
///
/// By default the board is unbounded and no two tiles share a cell.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tiles {
    pub(super) bag: Bag,
    pub(super) overlap: bool,
    /// The width and the height.
    pub(super) board: Option<Point>,
}

impl Tiles {
    /// The problem for this bag, under the default rules.
    pub fn new(bag: Bag) -> Self {
        Self { bag, overlap: false, board: None }
    }

    /// Says whether tiles may lie on top of one another.
    pub fn allow_overlap(self, overlap: bool) -> Self {
        Self { overlap, ..self }
    }

    /// Requires the chain to fit a board of this many cells, placed anywhere but not rotated.
    pub fn on_board(self, width: u32, height: u32) -> Self {
        // No chain can tell a longer side from this one.
        let [x, y] = [width, height].map(|side| side.min(Bag::MAX_TILES).cast_signed());
        Self { board: Some(Point::new(x, y)), ..self }
    }

    /// The tiles to be laid.
    #[must_use]
    pub fn bag(&self) -> &Bag {
        &self.bag
    }

    pub(super) fn empty_chain(&self) -> Chain {
        let rule = match (self.overlap, self.board) {
            (true, None) => Rule::Loose,
            (true, Some(_)) => Rule::Boxed,
            (false, _) => Rule::Apart,
        };
        Chain::new(self.bag, rule)
    }

    /// Whether a tile on the chain's head would make it too large for the board.
    #[inline]
    pub(super) fn is_off_board(&self, chain: &Chain) -> bool {
        self.board.is_some_and(|board| !chain.pose.extent.fits(board))
    }

    /// Whether the cell at the chain's head can take a tile.
    #[inline]
    pub(super) fn is_open(&self, chain: &Chain) -> bool {
        !(chain.is_complete() || chain.cells.contains(chain.pose.head) || self.is_off_board(chain))
    }
}

impl SearchProblem for Tiles {
    type State = Chain;
    type Action = Tile;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Chain> {
        [self.empty_chain()]
    }

    fn successors(&self, chain: &Chain, mut emit: impl FnMut(Tile, Chain)) {
        Laying(self).actions(chain, |tile| {
            let mut longer = chain.clone();
            longer.push(tile);
            emit(tile, longer);
        });
    }

    #[inline]
    fn is_goal(&self, chain: &Chain) -> bool {
        chain.is_complete()
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&Chain) -> Option<u32> + Sync> {
        Some(|chain: &Chain| bound::most_to_add(self, chain).map(i32::cast_unsigned))
    }

    #[inline]
    fn is_acyclic(&self) -> bool {
        true
    }

    #[inline]
    fn in_place(&self) -> Option<impl InPlace<Chain, Tile>> {
        Some(Laying(self))
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<Chain, Tile, u32>> {
        if request.objective() != Objective::Longest {
            return None;
        }
        let start = self.empty_chain();
        let bound = bound::most_to_add(self, &start)?.cast_unsigned();
        let chain = build::chain(self, bound as usize, &|| request.should_stop())?;
        let length = chain.len() as u32;
        Some(Direct::bounded(Solution::new(start, chain, length), bound))
    }

    fn is_unsolvable(&self) -> bool {
        bound::most_to_add(self, &self.empty_chain()).is_none()
    }

    #[inline]
    fn heap_bytes(&self, chain: &Chain) -> usize {
        chain.heap_bytes()
    }
}

struct Laying<'a>(&'a Tiles);

impl InPlace<Chain, Tile> for Laying<'_> {
    #[inline]
    fn actions(&self, chain: &Chain, emit: impl FnMut(Tile)) {
        if !self.0.is_open(chain) {
            return;
        }
        let heading = chain.pose.heading;
        let fitting = if chain.tiles().is_empty() {
            HEADINGS.map(Tile::start)
        } else {
            [
                Tile::left(heading),
                Tile::right(heading - 1),
                Tile::straight(heading),
                Tile::end(heading),
            ]
        };
        fitting.into_iter().filter(|&tile| chain.left_over().has(tile)).for_each(emit);
    }

    #[inline]
    fn apply(&self, chain: &mut Chain, tile: &Tile) {
        chain.push(*tile);
    }

    #[inline]
    fn undo(&self, chain: &mut Chain, _: &Tile) {
        chain.pop();
    }
}
