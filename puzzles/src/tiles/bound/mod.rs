//! The most tiles that can still be added to a chain.
//!
//! The rest of a chain ends on some heading, and then uses at most that heading's
//! [`Quota`]. The greatest quota is the *count bound*, which is exact where
//! tiles may overlap. Geometry lowers it:
//!
//! - [`winding`] rules out headings that take more turning than there are tiles for;
//! - [`ends`] counts the tiles lost in moving a last cell that lies too near the first, and those
//!   lost to the board's size, edges and colouring;
//! - [`region`] counts the free cells within reach.
//!
//! [`Completions`] takes the least of these, and [`joint_bound`] makes one choice of tiles meet them
//! all. Taken one at a time, the conditions can each be met by leaving out different tiles: the
//! straights that must go to part the ends may be the very ones that the winding needs. Every chain
//! uses some quota less some straights and pairs, so those parts are listed, from the greatest bound
//! down, until one passes every test with nothing more left out.

mod ends;
mod region;
mod winding;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::RangeInclusive;

use self::region::FreeRegion;
use super::grid::{HEADINGS, Heading, nearest, step};
use super::quota::Quota;
use super::{Chain, Tile, Tiles};

/// An upper bound on the tiles that can complete a chain, or `None` if nothing can.
pub(super) fn most_to_add(tiles: &Tiles, chain: &Chain) -> Option<i32> {
    if chain.is_complete() {
        Some(0)
    } else if chain.tiles().is_empty() {
        first_tiles(tiles, chain).filter_map(|chain| Some(1 + most_to_add(tiles, &chain)?)).max()
    } else {
        Completions::new(tiles, chain)?.most()
    }
}

/// The quota of each first and last heading, after the most of its tiles that can be laid. The
/// greatest come first, and of those the ones that turn least.
pub(super) fn ranked_quotas(tiles: &Tiles) -> Vec<(i32, Quota)> {
    let mut quotas = Vec::new();
    for chain in first_tiles(tiles, &tiles.empty_chain()) {
        let Some(completions) = Completions::new(tiles, &chain) else { continue };
        for to in completions.endings().filter(|&to| tiles.bag.has(Tile::end(to))) {
            let quota = Quota::new(&tiles.bag, chain.heading, to).connected();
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
struct Completions<'a> {
    tiles: &'a Tiles,
    chain: &'a Chain,
    /// The headings that the turns left in the bag can reach.
    reach: RangeInclusive<Heading>,
    region: Option<FreeRegion>,
}

impl<'a> Completions<'a> {
    /// `None` if the chain cannot take another tile.
    #[inline]
    fn new(tiles: &'a Tiles, chain: &'a Chain) -> Option<Self> {
        tiles.is_open(chain).then(|| Self {
            tiles,
            chain,
            reach: Quota::reach(chain.left_over(), chain.heading),
            region: if tiles.overlap { None } else { FreeRegion::around(chain, tiles.board) },
        })
    }

    /// The headings that the chain may end on.
    fn endings(&self) -> RangeInclusive<Heading> {
        self.farthest(*self.reach.start())..=self.farthest(*self.reach.end())
    }

    fn farthest(&self, limit: Heading) -> Heading {
        if self.tiles.overlap { limit } else { winding::farthest(self.tiles, self.chain, limit) }
    }

    /// The greatest of [`most_for`](Self::most_for) over every ending.
    fn most(&self) -> Option<i32> {
        let (bag, from) = (self.chain.left_over(), self.chain.heading);
        let bests = HEADINGS.map(|last| {
            bag.has(Tile::end(last)).then(|| Quota::best_ending(bag, from, last, &self.reach))?
        });
        // It seldom pays to narrow the endings on a hand that the counts do not favour anyway.
        let [low, high] = [*self.reach.start(), *self.reach.end()].map(|limit| {
            let is_favoured = |best: &Heading| (best - from) * (limit - from).signum() > 1;
            if bests.iter().flatten().any(is_favoured) { self.farthest(limit) } else { limit }
        });
        let capacity = self.region.as_ref().map_or(i32::MAX, |region| region.capacity);
        let mut most = 0;
        for best in bests.into_iter().flatten() {
            let best = nearest(best, &(low..=high));
            // Quotas only shrink from there, in both directions.
            for (mut to, stride) in [(best, 4), (best - 4, -4)] {
                while (low..=high).contains(&to) {
                    let quota = Quota::new(bag, from, to);
                    if quota.length().min(capacity) <= most {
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
    fn most_for(&self, quota: &Quota, to_beat: i32) -> Option<i32> {
        let (chain, length) = (self.chain, quota.length());
        let to_beat = to_beat.max(quota.turning());
        let after = |lost: i32| Some(length - lost).filter(|&most| most > to_beat);
        let (first, last) = (chain.tiles()[0].turn(), chain.head + quota.shift());
        let mut most = after(0)?;
        if let Some(board) = self.tiles.board {
            let mut within = chain.extent().reach(board);
            if !self.tiles.overlap {
                within = ends::clear_of_edges(within, board, first, quota.to);
                // The colouring bounds the whole chain: the tiles laid, and those of the quota.
                let laid = |tile| self.tiles.bag.stock(tile) - chain.left_over().stock(tile);
                let straights = HEADINGS.map(Tile::straight).map(laid).into_iter();
                let whole = ends::most_by_colouring(straights.chain(quota.straights).sum(), board);
                most = after(length + (chain.tiles().len() as u32).cast_signed() - whole)?;
            }
            let loss = ends::loss_for_last_cell(quota, last, within)?;
            most = most.min(after(loss.max(ends::loss_for_runs(quota, board)))?);
        }
        if let Some(region) = &self.region {
            // Each tile left out moves the last cell by one step.
            most = most.min(after(region.distance_to(last).max(length - region.capacity))?);
        }
        if !self.tiles.overlap {
            let allows = |corner| winding::diagonal_allows(chain, quota, corner);
            if !(allows(0) && allows(1)) {
                return None;
            }
            most = most.min(after(ends::loss_for_distance(quota, first, last)?)?);
        }
        Some(most)
    }
}

/// The most parts that are listed. The bound is then the greatest of those still open.
const MOST_PARTS: usize = 20_000;

/// A part that must lose more tiles than this has too many ways to lose them.
const MOST_TO_LEAVE_OUT: i32 = 40;

/// An upper bound on the tiles of a chain that does not meet itself, given that one of `known`
/// tiles exists.
pub(super) fn joint_bound(tiles: &Tiles, known: i32) -> i32 {
    let quotas = ranked_quotas(tiles).into_iter().take_while(|&(most, _)| most >= known);
    // A part comes with the most tiles that it can give, and with the first of the eight kinds of
    // straight and pair that it may still leave out, so that no part is listed twice.
    let mut new: Vec<_> = quotas.map(|(most, quota)| (quota, most + 1, 0)).collect();
    let (mut parts, mut untested) = (Vec::new(), BinaryHeap::new());
    loop {
        for (part, at_most, first_kind) in new.drain(..) {
            if let Some(most) = most_of_part(tiles, &part, known) {
                untested.push((most.min(at_most), parts.len()));
                parts.push((part, first_kind));
            }
        }
        let Some((most, index)) = untested.pop() else { return known };
        let (quota, first_kind) = parts[index];
        let to_leave_out = quota.length() + 1 - most;
        if to_leave_out == 0 && ends::are_far_enough(&quota, step(quota.from) + quota.shift())
            || to_leave_out > MOST_TO_LEAVE_OUT
            || parts.len() >= MOST_PARTS
        {
            return most;
        }
        for kind in first_kind..8 {
            let mut part = quota;
            let count = &mut if kind < 4 { &mut part.straights } else { &mut part.pairs }[kind % 4];
            if *count > 0 {
                *count -= 1;
                new.push((part, most, kind));
            }
        }
    }
}

/// The bound of a part that has no other tiles to draw on, unless it cannot beat the known chain.
fn most_of_part(tiles: &Tiles, part: &Quota, known: i32) -> Option<i32> {
    let tiles = Tiles { bag: part.bag(), ..*tiles };
    let mut chain = tiles.empty_chain();
    chain.push(Tile::start(part.from));
    let completions =
        Completions::new(&tiles, &chain).filter(|it| it.endings().contains(&part.to))?;
    Some(1 + completions.most_for(&part.connected(), known - 1)?)
}
