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

use super::grid::{HEADINGS, Heading, nearest};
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
    /// The headings that the turns left in the bag can reach.
    reach: RangeInclusive<Heading>,
    room: Option<Room>,
}

impl<'a> Outlook<'a> {
    /// `None` if the chain cannot take another tile.
    #[inline]
    pub(super) fn new(tiles: &'a Tiles, chain: &'a Chain) -> Option<Self> {
        tiles.is_open(chain).then(|| Self {
            tiles,
            chain,
            reach: Quota::reach(chain.left_over(), chain.pose.heading),
            room: if tiles.overlap { None } else { Room::around(chain, tiles.board) },
        })
    }

    /// The headings that the chain may end on.
    pub(super) fn endings(&self) -> RangeInclusive<Heading> {
        self.farthest(*self.reach.start())..=self.farthest(*self.reach.end())
    }

    #[inline]
    fn farthest(&self, limit: Heading) -> Heading {
        if self.tiles.overlap { limit } else { winding::farthest(self.tiles, self.chain, limit) }
    }

    /// The greatest of [`most_for`](Self::most_for) over every ending.
    fn most(&self) -> Option<i32> {
        let (bag, from) = (self.chain.left_over(), self.chain.pose.heading);
        let bests = HEADINGS.map(|last| {
            bag.has(Tile::end(last)).then(|| Quota::best_ending(bag, from, last, &self.reach))?
        });
        // It seldom pays to narrow the endings on a hand that the counts do not favour anyway.
        let [low, high] = [*self.reach.start(), *self.reach.end()].map(|limit| {
            let is_favoured = |best: &Heading| (best - from) * (limit - from).signum() > 1;
            if bests.iter().flatten().any(is_favoured) { self.farthest(limit) } else { limit }
        });
        let mut most = 0;
        for best in bests.into_iter().flatten() {
            let best = nearest(best, &(low..=high));
            // Quotas only shrink from there, in both directions.
            for (mut to, stride) in [(best, 4), (best - 4, -4)] {
                while (low..=high).contains(&to) {
                    let quota = Quota::new(bag, from, to);
                    if quota.length().min(self.capacity()) <= most {
                        break;
                    }
                    most = self.most_for(&quota.connected(), most).unwrap_or(most);
                    to += stride;
                }
            }
        }
        (most > 0).then_some(most)
    }

    /// An upper bound on the tiles of a quota that can be laid, or `None` if that is no more than
    /// `to_beat`.
    #[inline]
    pub(super) fn most_for(&self, quota: &Quota, to_beat: i32) -> Option<i32> {
        let (pose, length) = (&self.chain.pose, quota.length());
        let to_beat = to_beat.max((quota.to - quota.from).abs());
        let after = |lost: i32| Some(length - lost).filter(|&most| most > to_beat);
        let last = pose.head + quota.shift();
        let mut most = after(0)?;
        if let Some(board) = self.tiles.board {
            most = after(ends::price_of_board(quota, last, pose.extent.reach(board))?)?;
        }
        if let Some(room) = &self.room {
            // Each tile left out moves the last cell by one step.
            most = most.min(after(room.distance_to(last).max(length - room.capacity))?);
        }
        if !self.tiles.overlap {
            for (cell, heading) in self.chain.landmarks() {
                most = most.min(after(ends::price_of_distance(quota, heading, last - cell)?)?);
            }
        }
        Some(most)
    }

    #[inline]
    fn capacity(&self) -> i32 {
        self.room.as_ref().map_or(i32::MAX, |room| room.capacity)
    }
}
