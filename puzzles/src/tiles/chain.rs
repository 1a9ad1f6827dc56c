//! An instance of the puzzle, and its state: the tiles laid, and those left.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::mem::replace;

use super::bridge::Bridges;
use super::grid::{CellSet, Heading, Point, Rect, step};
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
        let (tiles, head, heading, extents, bridges) = Default::default();
        let (left, cells, overlap) = (self.bag, CellSet::new(), self.overlap);
        let is_placed = !overlap || self.board.is_some();
        Chain { tiles, left, head, heading, extents, bridges, cells, overlap, is_placed }
    }

    /// Whether a complete chain fits the board.
    pub(super) fn fits(&self, chain: &[Tile]) -> bool {
        self.board.is_none_or(|board| extent(chain).fits(board))
    }

    /// Whether a tile on the chain's head would make it too large for the board.
    #[inline]
    pub(super) fn is_off_board(&self, chain: &Chain) -> bool {
        self.board.is_some_and(|board| !chain.extent().fits(board))
    }

    /// Whether the cell at the chain's head can take a tile.
    #[inline]
    pub(super) fn is_open(&self, chain: &Chain) -> bool {
        !(chain.is_complete() || chain.cells.contains(chain.head) || self.is_off_board(chain))
    }
}

/// The tiles laid so far, and the bag that is left.
///
/// Two chains are equal if their tiles are. Where tiles may overlap and there is no board, the
/// order of the tiles has no bearing on what can follow, and so it does not count.
#[derive(Clone)]
pub struct Chain {
    tiles: Vec<Tile>,
    left: Bag,
    /// The cell of the next tile, or of the last if the chain has ended. The first is on the origin.
    pub(super) head: Point,
    pub(super) heading: Heading,
    /// The [extent](Self::extent) after each step.
    extents: Vec<Rect>,
    pub(super) bridges: Bridges,
    pub(super) cells: CellSet,
    /// Whether tiles may overlap, in which case the bridges and the cells stay empty.
    overlap: bool,
    /// Whether it matters where the tiles lie. If not, the head stays on the origin.
    is_placed: bool,
}

impl Chain {
    /// The tiles, in the order they were laid.
    #[must_use]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// Each tile with its column and row. The first lies at `[0, 0]`, and rows count downwards.
    pub fn layout(&self) -> impl Iterator<Item = (Tile, [i32; 2])> + '_ {
        self.tiles.iter().zip(cells(&self.tiles)).map(|(&tile, cell)| (tile, [cell.x, -cell.y]))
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

    /// The smallest rectangle around the tiles and the head.
    #[inline]
    pub(super) fn extent(&self) -> Rect {
        self.extents.last().copied().unwrap_or_default()
    }

    /// Lays a tile, unchecked.
    #[inline]
    pub(super) fn push(&mut self, tile: Tile) {
        self.tiles.push(tile);
        self.left.adjust(tile, -1);
        self.heading += tile.turn();
        if !self.is_placed || tile.exit() == Side::Inner {
            return;
        }
        if !self.overlap {
            self.cells.toggle(self.head);
            self.bridges.push(self.head, self.heading);
        }
        self.head = self.head + step(self.heading);
        self.extents.push(self.extent().including(self.head));
    }

    /// Takes the last tile back.
    #[inline]
    pub(super) fn pop(&mut self) {
        let Some(tile) = self.tiles.pop() else { return };
        if self.is_placed && tile.exit() != Side::Inner {
            self.extents.pop();
            self.head = self.head - step(self.heading);
            if !self.overlap {
                self.cells.toggle(self.head);
                self.bridges.pop();
            }
        }
        self.heading -= tile.turn();
        self.left.adjust(tile, 1);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.tiles.capacity()
            + self.extents.capacity() * size_of::<Rect>()
            + self.bridges.heap_bytes()
            + self.cells.heap_bytes()
    }

    /// What tells one chain from another. The tiles used fix the heading, so it needs no mention.
    fn identity(&self) -> (&Bag, &[Tile]) {
        (&self.left, if self.is_placed { &self.tiles } else { &[] })
    }
}

/// The heading after each tile.
fn headings(tiles: &[Tile]) -> impl Iterator<Item = Heading> {
    tiles.iter().scan(0, |heading, tile| {
        *heading += tile.turn();
        Some(*heading)
    })
}

/// The cell of each tile.
pub(super) fn cells(tiles: &[Tile]) -> impl Iterator<Item = Point> {
    headings(tiles).scan(Point::default(), |cell, it| Some(replace(cell, *cell + step(it))))
}

/// The rectangle that a chain covers.
pub(super) fn extent(tiles: &[Tile]) -> Rect {
    cells(tiles).fold(Rect::default(), Rect::including)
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
    headings(&tiles[..tiles.len() - 1]).collect()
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
