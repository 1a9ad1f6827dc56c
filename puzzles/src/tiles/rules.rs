//! An instance: the bag, the board, and whether tiles may overlap.

use super::bag::Bag;
use super::chain::{Chain, Rule};
use super::grid::Point;

/// The problem of laying a chain from a bag. An action is a tile, and a chain's cost is its number
/// of tiles: solve it for [`Objective::Longest`](statewalk::Objective::Longest).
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
            (true, None) => Rule::Overlapping,
            (true, Some(_)) => Rule::OverlappingOnBoard,
            (false, _) => Rule::Disjoint,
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
