//! Chains built without search.
//!
//! Where tiles may overlap, any quota can be laid in full as a [`trail`]. Where they may not, a
//! chain is two [`scroll`]s back to back, arranged by a [`layout`], and then filled out with
//! [`detours`]. The methods work on a chain's steps, from which its tiles follow.

mod detours;
mod layout;
mod scroll;
mod trail;

use std::cmp::Reverse;

use itertools::Itertools;
use layout::{Design, Layout};

use super::bound::{Outlook, openings};
use super::grid::{Heading, Point};
use super::quota::Quota;
use super::text::extent;
use super::{Bag, Tile, Tiles};

/// The longest chain that is combed for detours off a board, where they gain only a few tiles.
const MOST_TO_COMB: usize = 20_000;

/// A long chain, of the bound's length if the methods can manage it.
pub(super) fn chain(tiles: &Tiles, bound: usize, stop: &dyn Fn() -> bool) -> Option<Vec<Tile>> {
    let fits = |chain: &Vec<Tile>| tiles.board.is_none_or(|board| extent(chain).fits(board));
    if tiles.overlap
        && let Some(chain) = trail::longest(&tiles.bag).map(|steps| tiles_of(&steps)).filter(fits)
    {
        return Some(chain);
    }
    let lay = |bag: &Bag| scrolls(bag, stop).map(|steps| (tiles_of(&steps), steps));
    let (chain, steps) = match tiles.board {
        None => lay(&tiles.bag)?,
        Some(_) => parts(tiles.bag).filter_map(|bag| lay(&bag)).find(|(chain, _)| fits(chain))?,
    };
    if chain.len() == bound || tiles.board.is_none() && chain.len() > MOST_TO_COMB {
        return Some(chain);
    }
    Some(tiles_of(&detours::add(tiles, &chain, steps, stop)))
}

/// The tiles of the chain that takes these steps.
fn tiles_of(steps: &[Heading]) -> Vec<Tile> {
    let padded = [None].into_iter().chain(steps.iter().copied().map(Some)).chain([None]);
    padded.tuple_windows().filter_map(|(into, out)| Tile::joining(into, out)).collect()
}

/// A bag, and then ever smaller parts of it, in the hope that one makes a chain that fits a board.
fn parts(bag: Bag) -> impl Iterator<Item = Bag> {
    std::iter::successors(Some(bag), |bag| {
        let (mut part, middles) = (*bag, &Tile::ALL[8..]);
        let most = middles.iter().map(|&tile| bag.stock(tile)).max().filter(|&most| most > 0)?;
        for &tile in middles {
            part.adjust(tile, (most / 2 - bag.stock(tile)).min(0));
        }
        Some(part)
    })
}

/// The steps of the longest pair of scrolls that a bag is found to make.
fn scrolls(bag: &Bag, stop: &dyn Fn() -> bool) -> Option<Vec<Heading>> {
    /// The quotas tried together. Those of about the same worth differ in their first and last
    /// headings, and so in how well they suit the bag.
    const BATCH: usize = 24;

    let quotas = ranked_quotas(bag);
    let mut best: Option<Design> = None;
    // The quotas that promise the most turn the most, and may be out of reach. So after the first
    // batch, bisect for the point where they begin to work.
    let (mut untried, mut first) = (0..quotas.len(), 0);
    while !untried.is_empty() && (best.is_none() || !stop()) {
        let before = length(best.as_ref());
        let batch = first..untried.end.min(first + BATCH);
        for (most, quota) in &quotas[batch.clone()] {
            for layout in Layout::all(quota) {
                if length(best.as_ref()) >= *most {
                    break;
                }
                best = layout.design(quota, length(best.as_ref())).or(best);
            }
        }
        let after = length(best.as_ref());
        let worthwhile = quotas.partition_point(|&(most, _)| most > after);
        untried = if after > before && first > untried.start {
            untried.start..first.min(worthwhile)
        } else {
            batch.end..untried.end.min(worthwhile)
        };
        first = untried.start + untried.len().saturating_sub(4 * BATCH) / 2;
    }
    best.as_ref().map(Design::steps)
}

fn length(design: Option<&Design>) -> i32 {
    design.map_or(0, |design| design.length)
}

/// Each quota that can follow a start tile, after the most of it that can be laid; the best first.
fn ranked_quotas(bag: &Bag) -> Vec<(i32, Quota)> {
    let tiles = Tiles::new(*bag);
    let mut quotas = Vec::new();
    for chain in openings(&tiles, &tiles.empty_chain()) {
        let Some(outlook) = Outlook::new(&tiles, &chain) else { continue };
        for to in outlook.endings.clone().filter(|&to| bag.has(Tile::end(to))) {
            let quota = Quota::new(bag, chain.pose.heading, to).connected();
            quotas.extend(outlook.most_for(&quota).map(|most| (most, quota)));
        }
    }
    quotas.sort_by_key(|(most, quota)| (Reverse(*most), (quota.to - quota.from).abs()));
    quotas
}
