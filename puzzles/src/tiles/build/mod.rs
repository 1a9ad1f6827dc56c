//! Chains built without search.
//!
//! Where tiles may overlap, any quota can be laid in full as a [`trail`]. Where they may not, a
//! chain is two [`scroll`]s back to back, arranged by a [`layout`], and then filled out with
//! [`detours`]. The methods work on a chain's steps, from which its tiles follow.

mod choice;
mod detours;
mod layout;
mod scroll;
mod trail;

use itertools::Itertools;

use super::grid::{Heading, Point};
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
    let lay = |bag: &Bag| choice::scrolls(bag, stop).map(|steps| (tiles_of(&steps), steps));
    let (chain, steps) = match tiles.board {
        None => lay(&tiles.bag)?,
        Some(board) => {
            let seeds = parts(&tiles.bag, board).filter_map(|bag| lay(&bag));
            let stubs = trail::stubs(&tiles.bag).map(|steps| (tiles_of(&steps), steps));
            seeds.chain(stubs).find(|(chain, _)| fits(chain))?
        }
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

/// Ever smaller parts of a bag, in the hope that one makes a chain that fits the board.
fn parts(bag: &Bag, board: Point) -> impl Iterator<Item = Bag> {
    let middles = &Tile::ALL[8..];
    let most = middles.iter().map(|&tile| bag.stock(tile)).fold(0, i32::max);
    let fewer = |&most: &i32| (most > 0).then_some(most * 2 / 3);
    std::iter::successors(Some(most.min(board.x.saturating_mul(board.y) / 2)), fewer).map(
        move |most| {
            let mut part = *bag;
            for &tile in middles {
                part.adjust(tile, (most - bag.stock(tile)).min(0));
            }
            part
        },
    )
}
