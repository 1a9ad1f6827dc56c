//! Lengthens a chain by sending it on short detours through the free cells beside it.
//!
//! A detour frees some tiles and takes others. By always taking the most plentiful, a chain fills a
//! board with whatever mix of tiles the bag has.

use std::iter::{once, repeat_n};
use std::sync::LazyLock;

use itertools::Itertools;

use crate::tiles::chain::{cells, extent, steps_of, tiles_of};
use crate::tiles::grid::{CellSet, HEADINGS, Heading, Point, Rect, SIDE, bit, slot, step};
use crate::tiles::{Bag, Tile, Tiles};

/// A window holds every detour from this cell of it.
const MIDDLE: Point = Point::new(SIDE / 2, SIDE / 2);

/// Another way to go the one or two steps that it replaces.
struct Detour {
    replaced: Vec<Heading>,
    steps: Vec<Heading>,
    /// The cells between its ends, a bit for each cell of the window.
    cells: u128,
}

/// Every detour that adds two or four steps, by the first two steps of the chain where it begins.
static DETOURS: LazyLock<[[Vec<Detour>; 4]; 4]> = LazyLock::new(|| {
    HEADINGS.map(|first| {
        HEADINGS.map(|second| detours(&[first]).chain(detours(&[first, second])).collect())
    })
});

fn detours(replaced: &[Heading]) -> impl Iterator<Item = Detour> {
    let walks = |extra| repeat_n(HEADINGS, replaced.len() + extra).multi_cartesian_product();
    let end = cells_of(MIDDLE, replaced).last().unwrap_or(MIDDLE);
    let arrives = move |steps: &Vec<Heading>| cells_of(MIDDLE, steps).last() == Some(end);
    walks(2).chain(walks(4)).filter(arrives).filter_map(move |steps| {
        let visited = cells_of(MIDDLE, &steps).fold(bit(MIDDLE), |all, cell| all | bit(cell));
        let is_simple = visited.count_ones() as usize == steps.len() + 1;
        let cells = visited ^ bit(MIDDLE) ^ bit(end);
        is_simple.then(|| Detour { replaced: replaced.to_vec(), steps, cells })
    })
}

/// The cell after each step.
fn cells_of(from: Point, steps: &[Heading]) -> impl Iterator<Item = Point> {
    steps.iter().scan(from, |cell, &heading| {
        *cell = *cell + step(heading);
        Some(*cell)
    })
}

/// Adds detours to a chain until no more fit.
pub(super) fn add(tiles: &Tiles, chain: &[Tile], stop: &dyn Fn() -> bool) -> Vec<Tile> {
    let board = tiles.board.map(|board| extent(chain).centred_on(board));
    let mut unused = Unused { bag: tiles.bag, taken: CellSet::new(), board };
    for (&tile, cell) in chain.iter().zip(cells(chain)) {
        unused.bag.adjust(tile, -1);
        unused.taken.toggle(cell);
    }
    let mut steps = steps_of(chain);
    loop {
        let length = steps.len();
        steps = unused.pass(steps, stop);
        // Each pass takes linear time, so one that gains next to nothing is the last.
        if steps.len() - length <= length / 2000 {
            return tiles_of(&steps);
        }
    }
}

/// The tiles and the cells that are still free.
struct Unused {
    bag: Bag,
    taken: CellSet,
    board: Option<Rect>,
}

impl Unused {
    /// Goes along the chain once, and along each new detour as soon as it is made.
    fn pass(&mut self, mut ahead: Vec<Heading>, stop: &dyn Fn() -> bool) -> Vec<Heading> {
        ahead.reverse();
        let (mut behind, mut cell) = (Vec::with_capacity(ahead.len()), Point::default());
        for turn in 1_u64.. {
            let Some(&first) = ahead.last().filter(|_| turn % 4096 != 0 || !stop()) else { break };
            if let Some((detour, bag)) = self.best_detour(cell, behind.last().copied(), &ahead) {
                for steps in [&detour.replaced, &detour.steps] {
                    cells_of(cell, steps).for_each(|cell| self.taken.toggle(cell));
                }
                self.bag = bag;
                ahead.truncate(ahead.len() - detour.replaced.len());
                ahead.extend(detour.steps.iter().rev());
            } else {
                behind.extend(ahead.pop());
                cell = cell + step(first);
            }
        }
        behind.extend(ahead.into_iter().rev());
        behind
    }

    /// The detour from a cell whose scarcest tile is the least scarce, and the bag that it leaves.
    /// The step `into` the cell lies behind, and the steps from it lie `ahead`, in reverse.
    fn best_detour(
        &self,
        cell: Point,
        into: Option<Heading>,
        ahead: &[Heading],
    ) -> Option<(&'static Detour, Bag)> {
        let coming = |steps| ahead.iter().rev().nth(steps).copied();
        let window = Rect { low: cell - MIDDLE, high: cell + MIDDLE };
        let blocked = !self.taken.free(window.low, self.board.unwrap_or(window));
        let detours = &DETOURS[slot(coming(0)?)][slot(coming(1).unwrap_or(0))];
        let is_open = |way: &&Detour| way.cells & blocked == 0 && way.replaced.len() <= ahead.len();
        let affordable = detours.iter().filter(is_open).filter_map(|detour| {
            let tiles = |steps: &'static [Heading]| {
                let steps = steps.iter().copied().map(Some);
                let all = once(into).chain(steps).chain([coming(detour.replaced.len())]);
                all.tuple_windows().filter_map(|(into, out)| Tile::joining(into, out))
            };
            let mut bag = self.bag;
            tiles(&detour.replaced).for_each(|tile| bag.adjust(tile, 1));
            tiles(&detour.steps).for_each(|tile| bag.adjust(tile, -1));
            let taken = tiles(&detour.steps).filter(|&tile| bag.stock(tile) < self.bag.stock(tile));
            let scarcest = taken.map(|tile| bag.stock(tile)).min()?;
            (scarcest >= 0).then_some((scarcest, detour, bag))
        });
        affordable.min_by_key(|&(scarcest, ..)| -scarcest).map(|(_, detour, bag)| (detour, bag))
    }
}
