//! The bounds put together, for the rest of a partial chain.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::region::Region;
use super::{board, diagonal, ends, winding};
use crate::tiles::grid::{HEADINGS, Heading, Point, nearest, slot};
use crate::tiles::quota::Quota;
use crate::tiles::{Chain, Tile, Tiles};

/// An upper bound on the tiles that can complete a chain, or `None` if nothing can.
pub(in crate::tiles) fn most_to_add(tiles: &Tiles, chain: &Chain) -> Option<i32> {
    if chain.is_complete() {
        Some(0)
    } else if chain.tiles().is_empty() {
        first_tiles(tiles, chain)
            .filter_map(|chain| most_to_add(tiles, &chain))
            .max()
            .map(|n| n + 1)
    } else {
        Completions::new(tiles, chain)?.most()
    }
}

/// The quota of each first and last heading, after the most of its tiles that can be laid. The
/// greatest come first, and of those the ones that turn least.
pub(in crate::tiles) fn ranked_quotas(tiles: &Tiles) -> Vec<(i32, Quota)> {
    let mut quotas = Vec::new();
    for chain in first_tiles(tiles, &tiles.empty_chain()) {
        let Some(completions) = Completions::new(tiles, &chain) else { continue };
        for to in completions.endings().filter(|&to| tiles.bag.has(Tile::end(to))) {
            let quota = Quota::new(&tiles.bag, chain.pose.heading, to).connected();
            quotas.extend(completions.most_for(&quota, 0).map(|most| (most, quota)));
        }
    }
    quotas.sort_by_key(|(most, quota)| (Reverse(*most), quota.turning()));
    quotas
}

/// The empty chain with each start tile laid.
fn first_tiles(tiles: &Tiles, empty: &Chain) -> impl Iterator<Item = Chain> {
    let starts = HEADINGS.into_iter().map(Tile::start);
    starts.filter(|&tile| empty.left_over().has(tile) && tiles.is_open(empty)).map(|tile| {
        let mut chain = empty.clone();
        chain.push(tile);
        chain
    })
}

/// What is known of the ways to complete a chain that has begun.
pub(super) struct Completions<'a> {
    tiles: &'a Tiles,
    chain: &'a Chain,
    /// The headings that the turns left in the bag can reach.
    reach: RangeInclusive<Heading>,
    region: Option<Region>,
}

impl<'a> Completions<'a> {
    /// `None` if the chain cannot take another tile.
    #[inline]
    pub(super) fn new(tiles: &'a Tiles, chain: &'a Chain) -> Option<Self> {
        tiles.is_open(chain).then(|| Self {
            tiles,
            chain,
            reach: Quota::reach(chain.left_over(), chain.pose.heading),
            region: if tiles.overlap { None } else { Region::around(chain, tiles.board) },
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
        let to_beat = to_beat.max(quota.turning());
        let after = |lost: i32| Some(length - lost).filter(|&most| most > to_beat);
        let last = pose.head + quota.shift();
        let mut most = after(0)?;
        if let Some(board) = self.tiles.board {
            let mut within = pose.extent.reach(board);
            if !self.tiles.overlap {
                let first = self.chain.tiles()[0].turn();
                within = board::clear_of_edges(within, board, first, quota.to);
                most = after(length - self.most_by_colouring(quota, board))?;
            }
            let loss = board::loss_for_last_cell(quota, last, within)?;
            most = most.min(after(loss.max(board::loss_for_runs(quota, board)))?);
        }
        if let Some(region) = &self.region {
            // Each tile left out moves the last cell by one step.
            most = most.min(after(region.distance_to(last).max(length - region.capacity))?);
        }
        if !self.tiles.overlap {
            if !diagonal::allows(self.chain, quota) {
                return None;
            }
            for (cell, heading) in self.chain.reference_cells() {
                most = most.min(after(ends::loss_for_distance(quota, heading, last - cell)?)?);
            }
        }
        Some(most)
    }

    /// The colouring bounds the whole chain, whose straights are those laid and those of the quota.
    #[inline]
    fn most_by_colouring(&self, quota: &Quota, board: Point) -> i32 {
        let laid = |tile| self.tiles.bag.stock(tile) - self.chain.left_over().stock(tile);
        let straights = HEADINGS.map(|h| laid(Tile::straight(h)) + quota.straights[slot(h)]);
        let tiles = (self.chain.tiles().len() as u32).cast_signed();
        board::most_by_colouring(straights.iter().sum(), board) - tiles
    }

    #[inline]
    fn capacity(&self) -> i32 {
        self.region.as_ref().map_or(i32::MAX, |region| region.capacity)
    }
}
