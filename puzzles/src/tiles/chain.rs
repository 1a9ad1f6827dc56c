//! The state of the puzzle: the tiles laid, and those left.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::cells::Cells;
use super::grid::{Heading, Point, Rect, slot, step};
use super::swing::Swing;
use super::{Bag, Side, Tile};

/// The tiles laid so far, and the bag that is left.
///
/// Two chains are equal if their tiles are. Where tiles may overlap and there is no board, the
/// order of the tiles has no bearing on what can follow, and so it does not count.
#[derive(Clone)]
pub struct Chain {
    tiles: Vec<Tile>,
    left: Bag,
    pub(super) pose: Pose,
    /// The pose before each tile, unless the chain is [loose](Rule::Loose).
    history: Vec<Pose>,
    /// The cells under the tiles, if they must lie [apart](Rule::Apart).
    pub(super) cells: Cells,
    rule: Rule,
}

/// How much the places of the tiles matter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// Not at all.
    Loose,
    /// They may overlap, but must fit a board.
    Boxed,
    /// No two share a cell.
    Apart,
}

/// Where a chain has got to. Its first tile lies on the origin.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    /// The cell of the next tile, or of the last if the chain has ended.
    pub(super) head: Point,
    pub(super) heading: Heading,
    /// The smallest rectangle around the tiles and the head.
    pub(super) extent: Rect,
    /// The top swing of each axis.
    swings: [Option<Swing>; 2],
}

impl Chain {
    pub(super) fn new(left: Bag, rule: Rule) -> Self {
        let (tiles, history) = (Vec::new(), Vec::new());
        Self { tiles, left, pose: Pose::default(), history, cells: Cells::new(), rule }
    }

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

    /// The top swing on the axis of `heading`, at this length or a shorter one.
    #[inline]
    pub(super) fn swing_at(&self, length: usize, heading: Heading) -> Option<Swing> {
        self.history.get(length).unwrap_or(&self.pose).swings[slot(heading) % 2]
    }

    /// The cells of some of the tiles, each with the heading on which the chain left it: the first
    /// tile, and a bounded number of the latest.
    #[inline]
    pub(super) fn landmarks(&self) -> impl Iterator<Item = (Point, Heading)> {
        const LATEST: usize = 64;
        let latest =
            self.history[1..].iter().rev().take(LATEST).scan(self.pose.heading, |out, pose| {
                Some((pose.head, std::mem::replace(out, pose.heading)))
            });
        latest.chain([(Point::default(), self.tiles[0].turn())])
    }

    /// Lays a tile, unchecked.
    #[inline]
    pub(super) fn push(&mut self, tile: Tile) {
        let Pose { head, heading, extent, .. } = self.pose;
        let (heading, length) = (heading + tile.turn(), self.tiles.len());
        if self.rule != Rule::Loose {
            self.history.push(self.pose);
        }
        if self.rule == Rule::Apart {
            self.cells.toggle(head);
        }
        self.tiles.push(tile);
        self.left.adjust(tile, -1);
        self.pose.heading = heading;
        if tile.exit() == Side::Inner || self.rule == Rule::Loose {
            return;
        }
        self.pose.head = head + step(heading);
        self.pose.extent = extent.including(self.pose.head);
        if self.rule == Rule::Apart {
            let top_at = |length| self.swing_at(length, heading);
            let top = Swing::after_step(top_at(length), (head, heading), length, top_at);
            self.pose.swings[slot(heading) % 2] = Some(top);
        }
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
        if self.rule == Rule::Apart {
            self.cells.toggle(self.pose.head);
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.tiles.capacity()
            + self.history.capacity() * size_of::<Pose>()
            + self.cells.heap_bytes()
    }

    /// What tells one chain from another. The tiles used fix the heading, so it needs no mention.
    fn identity(&self) -> (&Bag, &[Tile]) {
        (&self.left, if self.rule == Rule::Loose { &[] } else { &self.tiles })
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
