//! The most tiles that can still be added to a chain.
//!
//! The rest of a chain ends on some heading, and then uses at most that heading's [`Quota`]. The
//! greatest quota is the *count bound*, which is exact where tiles may overlap. Geometry lowers it:
//! [`winding`] rules out headings that take more turning than there are steps for, [`ends`] prices
//! a last cell that lies too near the first or off the board, and [`room`] counts the free cells
//! within reach.

mod ends;
mod room;
mod winding;

use std::ops::RangeInclusive;

use room::Room;

use super::grid::{HEADINGS, Heading, Point};
use super::quota::Quota;
use super::{Chain, Tile, Tiles};

/// An upper bound on the tiles that can complete a chain, or `None` if nothing can.
pub(super) fn most_to_add(tiles: &Tiles, chain: &Chain) -> Option<i32> {
    if chain.is_complete() {
        Some(0)
    } else if chain.tiles().is_empty() {
        openings(tiles, chain).filter_map(|chain| most_to_add(tiles, &chain)).max().map(|n| n + 1)
    } else {
        Outlook::new(tiles, chain)?.most()
    }
}

/// The empty chain with each start tile laid.
pub(super) fn openings(tiles: &Tiles, empty: &Chain) -> impl Iterator<Item = Chain> {
    let starts = HEADINGS.into_iter().map(Tile::start);
    starts.filter(|&tile| empty.left_over().has(tile) && tiles.is_open(empty)).map(|tile| {
        let mut chain = empty.clone();
        chain.push(tile);
        chain
    })
}

/// What is known of the ways to complete a chain that has begun.
pub(super) struct Outlook<'a> {
    tiles: &'a Tiles,
    chain: &'a Chain,
    /// The headings that it may end on.
    pub(super) endings: RangeInclusive<Heading>,
    room: Option<Room>,
}

impl<'a> Outlook<'a> {
    /// `None` if the chain cannot take another tile.
    pub(super) fn new(tiles: &'a Tiles, chain: &'a Chain) -> Option<Self> {
        if !tiles.is_open(chain) {
            return None;
        }
        let endings = Quota::reach(chain.left_over(), chain.pose.heading);
        if tiles.overlap {
            return Some(Self { tiles, chain, endings, room: None });
        }
        let endings = winding::narrow(chain, tiles.board, endings);
        Some(Self { tiles, chain, endings, room: Some(Room::around(chain, tiles.board)) })
    }

    /// The greatest of [`most_for`](Self::most_for) over every ending.
    fn most(&self) -> Option<i32> {
        let (bag, from) = (self.chain.left_over(), self.chain.pose.heading);
        let mut most = 0;
        for last in HEADINGS.into_iter().filter(|&last| bag.has(Tile::end(last))) {
            let Some(best) = Quota::best_ending(bag, from, last, &self.endings) else { continue };
            // Quotas only shrink from there, in both directions.
            for (mut to, stride) in [(best, 4), (best - 4, -4)] {
                while self.endings.contains(&to) {
                    let quota = Quota::new(bag, from, to);
                    if quota.length().min(self.capacity()) <= most {
                        break;
                    }
                    most = most.max(self.most_for(&quota.connected()).unwrap_or(0));
                    to += stride;
                }
            }
        }
        (most > 0).then_some(most)
    }

    /// An upper bound on the tiles of a quota that can be laid, or `None` if no chain ends so.
    #[inline]
    pub(super) fn most_for(&self, quota: &Quota) -> Option<i32> {
        let pose = &self.chain.pose;
        let last: Point = pose.head + quota.shift();
        let mut lost = match self.tiles.board {
            Some(board) => ends::price_of_board(quota, last, pose.extent.reach(board))?,
            None => 0,
        };
        if let Some(room) = &self.room {
            let first_heading = self.chain.tiles()[0].turn();
            lost = lost.max(ends::price_of_distance(quota, first_heading, last)?);
            // Each tile left out moves the last cell by one step.
            lost = lost.max(room.distance_to(last));
        }
        let most = (quota.length() - lost).min(self.capacity());
        (most > (quota.to - quota.from).abs()).then_some(most)
    }

    #[inline]
    fn capacity(&self) -> i32 {
        self.room.as_ref().map_or(i32::MAX, |room| room.capacity)
    }
}
