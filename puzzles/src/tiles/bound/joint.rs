//! A bound on a whole chain from one choice of tiles that meets every condition at once.
//!
//! Taken one at a time, the conditions can each be met by leaving out different tiles: the straights
//! that must go to part the ends may be the very ones that the winding needs. Every chain uses some
//! quota less some straights and pairs, so those parts are listed, from the greatest bound down,
//! until one passes every test with nothing more left out.

use std::collections::BinaryHeap;

use super::completions::{Completions, ranked_quotas};
use super::ends;
use crate::tiles::grid::step;
use crate::tiles::quota::Quota;
use crate::tiles::{Tile, Tiles};

/// The most parts that are listed. The bound is then the greatest of those still open.
const MOST_PARTS: usize = 20_000;

/// A part that must lose more tiles than this has too many ways to lose them.
const MOST_TO_LEAVE_OUT: i32 = 40;

/// An upper bound on the tiles of a chain that does not meet itself, given that one of `known`
/// tiles exists.
pub(in crate::tiles) fn joint_bound(tiles: &Tiles, known: i32) -> i32 {
    let mut listing = List { tiles, known, parts: Vec::new(), open: BinaryHeap::new() };
    for (most, quota) in ranked_quotas(tiles).into_iter().take_while(|&(most, _)| most >= known) {
        listing.add(quota, 0, most + 1);
    }
    while let Some((most, index)) = listing.open.pop() {
        let (quota, first_kind) = listing.parts[index];
        let last = step(quota.from) + quota.shift();
        let to_leave_out = quota.length() + 1 - most;
        if to_leave_out == 0 && ends::are_far_enough(&quota, last)
            || to_leave_out > MOST_TO_LEAVE_OUT
            || listing.parts.len() >= MOST_PARTS
        {
            return most;
        }
        for kind in first_kind..8 {
            let mut part = quota;
            let count = &mut if kind < 4 { &mut part.straights } else { &mut part.pairs }[kind % 4];
            if *count > 0 {
                *count -= 1;
                listing.add(part, kind, most);
            }
        }
    }
    known
}

struct List<'a> {
    tiles: &'a Tiles,
    known: i32,
    /// Each with the first of the eight kinds of straight and pair that it may still leave out, so
    /// that no part is listed twice.
    parts: Vec<(Quota, usize)>,
    /// The bound and the index of each part that is yet to be tested.
    open: BinaryHeap<(i32, usize)>,
}

impl List<'_> {
    /// Lists a part, unless it cannot beat the known chain. It has `at_most` tiles to give.
    fn add(&mut self, quota: Quota, first_kind: usize, at_most: i32) {
        let tiles = Tiles { bag: quota.bag(), ..*self.tiles };
        let mut chain = tiles.empty_chain();
        chain.push(Tile::start(quota.from));
        let most = Completions::new(&tiles, &chain)
            .filter(|completions| completions.endings().contains(&quota.to))
            .and_then(|completions| completions.most_for(&quota.connected(), self.known - 1));
        if let Some(most) = most {
            self.open.push((at_most.min(most + 1), self.parts.len()));
            self.parts.push((quota, first_kind));
        }
    }
}
