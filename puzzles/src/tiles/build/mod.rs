//! Chains built without search.
//!
//! Where tiles may overlap, any quota can be laid in full as a [`trail`]. Where they may not, a
//! chain is two [`spiral`]s back to back, arranged by a [`layout`], and then filled out with
//! [`detours`]. The methods work on a chain's steps, from which its tiles follow.

mod choice;
mod detours;
mod layout;
mod spiral;
mod trail;

use super::chain::{extent, steps_of, tiles_of};
use super::grid::Point;
use super::{Bag, Tile, Tiles};

/// The longest chain that is given detours where there is no board, where they gain only a few
/// tiles.
const MOST_FOR_DETOURS: usize = 20_000;

/// A long chain, of the bound's length if the methods can manage it.
pub(super) fn chain(tiles: &Tiles, bound: usize, stop: &dyn Fn() -> bool) -> Option<Vec<Tile>> {
    let fits = |chain: &Vec<Tile>| tiles.board.is_none_or(|board| extent(chain).fits(board));
    if tiles.overlap
        && let Some(chain) = trail::longest(&tiles.bag).map(|steps| tiles_of(&steps)).filter(fits)
    {
        return Some(chain);
    }
    let lay = |bag: &Bag| choice::spirals(bag, stop).map(|steps| tiles_of(&steps));
    let chain = match tiles.board {
        None => lay(&tiles.bag)?,
        Some(board) => {
            let seeds = parts(&tiles.bag, board).filter_map(|bag| lay(&bag));
            let short_chains = trail::short_chains(&tiles.bag).map(|steps| tiles_of(&steps));
            seeds.chain(short_chains).find(fits)?
        }
    };
    if chain.len() == bound || tiles.board.is_none() && chain.len() > MOST_FOR_DETOURS {
        return Some(chain);
    }
    Some(tiles_of(&detours::add(tiles, &chain, steps_of(&chain), stop)))
}

/// Ever smaller parts of a bag, of which one may make a chain that fits the board.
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
