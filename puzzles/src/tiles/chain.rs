//! An instance of the puzzle, and its state: the tiles laid, and those left.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::bridge::{Bridge, diagonal_direction};
use super::grid::{CellSet, Heading, Point, Rect, slot, step};
use super::{Bag, Side, Tile};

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
        let (tiles, history, diagonals, pose) = Default::default();
        Chain { tiles, left: self.bag, pose, history, diagonals, cells: CellSet::new(), rule }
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

/// The steps whose diagonal bridges are kept. They only sharpen a bound, and no search proves a
/// longer chain, so such a chain is laid without that cost.
const MOST_DIAGONALS: usize = 1024;

/// The tiles laid so far, and the bag that is left.
///
/// Two chains are equal if their tiles are. Where tiles may overlap and there is no board, the
/// order of the tiles has no bearing on what can follow, and so it does not count.
#[derive(Clone)]
pub struct Chain {
    tiles: Vec<Tile>,
    left: Bag,
    pub(super) pose: Pose,
    /// The pose before each tile, unless the chain is [free to overlap](Rule::Overlapping) with no
    /// board.
    history: Vec<Pose>,
    /// The top bridge of each diagonal after each step, up to [`MOST_DIAGONALS`].
    diagonals: Vec<[Bridge; 2]>,
    /// The cells under the tiles, if they must be [disjoint](Rule::Disjoint).
    pub(super) cells: CellSet,
    rule: Rule,
}

/// How much the places of the tiles matter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rule {
    /// Not at all.
    Overlapping,
    /// They may overlap, but must fit a board.
    OverlappingOnBoard,
    /// No two share a cell.
    Disjoint,
}

/// Where a chain has got to. Its first tile lies on the origin.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    /// The cell of the next tile, or of the last if the chain has ended.
    pub(super) head: Point,
    pub(super) heading: Heading,
    /// The smallest rectangle around the tiles and the head.
    pub(super) extent: Rect,
    /// The top bridge of each axis.
    bridges: [Option<Bridge>; 2],
}

impl Chain {
    /// The tiles, in the order they were laid.
    #[must_use]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// Each tile with its column and row. The first lies at `[0, 0]`, and rows count downwards.
    pub fn layout(&self) -> impl Iterator<Item = (Tile, [i32; 2])> + '_ {
        layout(self.tiles.iter().copied())
    }

    /// The tiles that have not been laid.
    #[must_use]
    pub fn left_over(&self) -> &Bag {
        &self.left
    }

    /// Whether the last tile ends in its middle.
    #[inline]
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.tiles.last().is_some_and(|tile| tile.exit() == Side::Inner)
    }

    /// The top bridge on the axis of `heading`, at this length or a shorter one.
    #[inline]
    pub(super) fn bridge_at(&self, length: usize, heading: Heading) -> Option<Bridge> {
        self.history.get(length).unwrap_or(&self.pose).bridges[slot(heading) % 2]
    }

    /// The top bridge on the diagonal of a corner, at this length or a shorter one, if it is kept.
    #[inline]
    pub(super) fn diagonal_at(&self, length: usize, corner: Heading) -> Option<Bridge> {
        Some(self.diagonals.get(length.checked_sub(1)?)?[slot(corner) % 2])
    }

    /// Lays a tile, unchecked.
    #[inline]
    pub(super) fn push(&mut self, tile: Tile) {
        let Pose { head, heading, extent, .. } = self.pose;
        let (heading, length) = (heading + tile.turn(), self.tiles.len());
        if self.rule != Rule::Overlapping {
            self.history.push(self.pose);
        }
        if self.rule == Rule::Disjoint {
            self.cells.toggle(head);
        }
        self.tiles.push(tile);
        self.left.adjust(tile, -1);
        self.pose.heading = heading;
        if tile.exit() == Side::Inner || self.rule == Rule::Overlapping {
            return;
        }
        self.pose.head = head + step(heading);
        self.pose.extent = extent.including(self.pose.head);
        if self.rule == Rule::Disjoint {
            let top_at = |length| self.bridge_at(length, heading);
            let top = Bridge::after_step(top_at(length), (head, 2 * heading), length, top_at);
            self.pose.bridges[slot(heading) % 2] = Some(top);
            if length < MOST_DIAGONALS {
                self.push_diagonals(head, heading);
            }
        }
    }

    fn push_diagonals(&mut self, cell: Point, heading: Heading) {
        let length = self.diagonals.len();
        let tops = [0, 1].map(|corner| {
            let top_at = |length| self.diagonal_at(length, corner);
            let direction = diagonal_direction(heading, corner);
            Bridge::after_step(top_at(length), (cell, direction), length, top_at)
        });
        self.diagonals.push(tops);
    }

    /// Takes the last tile back.
    #[inline]
    pub(super) fn pop(&mut self) {
        let Some(tile) = self.tiles.pop() else { return };
        self.left.adjust(tile, 1);
        match self.history.pop() {
            Some(pose) => self.pose = pose,
            None => self.pose.heading -= tile.turn(),
        }
        if self.rule == Rule::Disjoint {
            self.cells.toggle(self.pose.head);
            self.diagonals.truncate(self.tiles.len());
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.tiles.capacity()
            + self.history.capacity() * size_of::<Pose>()
            + self.diagonals.capacity() * size_of::<[Bridge; 2]>()
            + self.cells.heap_bytes()
    }

    /// What tells one chain from another. The tiles used fix the heading, so it needs no mention.
    fn identity(&self) -> (&Bag, &[Tile]) {
        (&self.left, if self.rule == Rule::Overlapping { &[] } else { &self.tiles })
    }
}

/// Each tile of a chain with its column and row, as [`Chain::layout`] gives them.
pub(super) fn layout(tiles: impl Iterator<Item = Tile>) -> impl Iterator<Item = (Tile, [i32; 2])> {
    tiles.scan((Point::default(), 0), |(head, heading), tile| {
        let cell = [head.x, -head.y];
        *heading += tile.turn();
        *head = *head + step(*heading);
        Some((tile, cell))
    })
}

/// The rectangle that a chain covers, with rows counted downwards.
pub(super) fn extent(tiles: &[Tile]) -> Rect {
    let cells = layout(tiles.iter().copied()).map(|(_, [x, y])| Point::new(x, y));
    cells.fold(Rect::default(), Rect::including)
}

/// The tiles of the chain that takes these steps.
pub(super) fn tiles_of(steps: &[impl Copy + Into<Heading>]) -> Vec<Tile> {
    let mut tiles = Vec::with_capacity(steps.len() + 1);
    let mut into = None;
    for out in steps.iter().map(|&step| step.into()) {
        tiles.extend(Tile::joining(into.replace(out), Some(out)));
    }
    tiles.extend(Tile::joining(into, None));
    tiles
}

/// The steps that a complete chain takes.
pub(super) fn steps_of(tiles: &[Tile]) -> Vec<Heading> {
    let mut heading = 0;
    let turn = |tile: &Tile| {
        heading += tile.turn();
        heading
    };
    tiles[..tiles.len() - 1].iter().map(turn).collect()
}

impl PartialEq for Chain {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Chain {}

impl Hash for Chain {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl fmt::Debug for Chain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Chain");
        fields.field("tiles", &self.tiles).field("left_over", &self.left).finish_non_exhaustive()
    }
}
