//! Chains built without search.
//!
//! Where tiles may overlap, any quota can be laid in full as an Euler trail. Where they may not, a
//! chain is two [`spiral`]s back to back, which are then filled out with [`detours`]. The methods work
//! on a chain's steps, from which its tiles follow.

mod detours;
mod spiral;

use std::iter::repeat_n;

use itertools::iproduct;

use super::chain::tiles_of;
use super::grid::{HEADINGS, Heading, Point, slot};
use super::quota::Quota;
use super::{Bag, Tile, Tiles};

/// The longest chain that is given detours where there is no board, where they gain only a few
/// tiles.
const MOST_FOR_DETOURS: usize = 20_000;

/// A long chain, of the bound's length if the methods can manage it.
pub(super) fn chain(tiles: &Tiles, bound: usize, stop: &dyn Fn() -> bool) -> Option<Vec<Tile>> {
    let fits = |chain: &Vec<Tile>| tiles.fits(chain);
    if tiles.overlap
        && let Some(chain) = euler_trail(&tiles.bag).filter(fits)
    {
        return Some(chain);
    }
    let chain = match tiles.board {
        None => spiral::chain(&tiles.bag, stop)?,
        Some(board) => {
            let seeds = parts(&tiles.bag, board).filter_map(|bag| spiral::chain(&bag, stop));
            seeds.chain(short_chains(&tiles.bag)).find(fits)?
        }
    };
    if chain.len() == bound || tiles.board.is_none() && chain.len() > MOST_FOR_DETOURS {
        return Some(chain);
    }
    Some(detours::add(tiles, &chain, stop))
}

/// Ever smaller parts of a bag, of which one may make a chain that fits the board.
fn parts(bag: &Bag, board: Point) -> impl Iterator<Item = Bag> {
    let middles = &Tile::ALL[8..];
    let most = middles.iter().map(|&tile| bag.stock(tile)).fold(0, i32::max);
    let fewer = |&most: &i32| (most > 0).then_some(most * 2 / 3);
    let first = most.min(board.x.saturating_mul(board.y) / 2);
    std::iter::successors(Some(first), fewer).map(move |most| {
        let mut part = *bag;
        for &tile in middles {
            part.adjust(tile, (most - bag.stock(tile)).min(0));
        }
        part
    })
}

/// A chain that uses the whole of the greatest quota: an Euler trail over the four headings.
fn euler_trail(bag: &Bag) -> Option<Vec<Tile>> {
    let quotas = ends(bag).flat_map(|(from, last)| {
        let reach = Quota::reach(bag, from);
        let best = Quota::best_ending(bag, from, last, &reach);
        // Only a chain that turns by less than three can miss a heading, so if the best is not
        // connected, the true best is within two full turns of it.
        let near = best.into_iter().flat_map(|best| [0, -4, 4, -8, 8].map(|turn| best + turn));
        near.filter(move |to| reach.contains(to)).map(move |to| Quota::new(bag, from, to))
    });
    let mut quota = quotas.map(Quota::connected).max_by_key(Quota::length)?;

    let mut steps = Vec::with_capacity(quota.length().cast_unsigned() as usize);
    for heading in turning(quota.from, quota.to) {
        steps.push(heading);
        lay_padding(&mut quota, heading, &mut steps);
    }
    Some(tiles_of(&steps))
}

/// The chains of turns alone that are too short to meet themselves.
fn short_chains(bag: &Bag) -> impl Iterator<Item = Vec<Tile>> {
    let lasts = ends(bag).flat_map(|(from, last)| [-4, 0, 4].map(|turn| (from, last + turn)));
    lasts
        .filter(|&(from, to)| (to - from).abs() < 3 && Quota::reach(bag, from).contains(&to))
        .map(|(from, to)| tiles_of(&turning(from, to).collect::<Vec<_>>()))
}

/// The first and last headings that the bag has tiles for.
fn ends(bag: &Bag) -> impl Iterator<Item = (Heading, Heading)> {
    iproduct!(HEADINGS, HEADINGS)
        .filter(|&(first, last)| bag.has(Tile::start(first)) && bag.has(Tile::end(last)))
}

/// Every heading from one to another.
fn turning(from: Heading, to: Heading) -> impl Iterator<Item = Heading> {
    (0..=(to - from).abs()).map(move |turns| from + turns * (to - from).signum())
}

/// Lays every straight and pair that can be reached from a heading, and comes back to it. Each call
/// within it has emptied a corner, so they nest four deep at most.
fn lay_padding(quota: &mut Quota, heading: Heading, steps: &mut Vec<Heading>) {
    let take = |count: &mut i32| std::mem::take(count).cast_unsigned() as usize;
    steps.extend(repeat_n(heading, take(&mut quota.straights[slot(heading)])));
    for other in [heading + 1, heading - 1] {
        let pairs = take(&mut quota.pairs[slot(heading.min(other))]);
        if pairs > 0 {
            steps.extend(repeat_n([other, heading], pairs - 1).flatten());
            steps.push(other);
            lay_padding(quota, other, steps);
            steps.push(heading);
        }
    }
}
