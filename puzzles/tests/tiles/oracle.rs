//! The rules again, as plainly as they can be put, and random instances to try them on.

use std::collections::HashSet;

use fastrand::Rng;
use itertools::Itertools;
use statewalk_puzzles::tiles::{Bag, Side, Tile, Tiles};

const EDGES: [Side; 4] = [Side::Right, Side::Top, Side::Left, Side::Bottom];
const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    pub(crate) bag: Bag,
    pub(crate) overlap: bool,
    pub(crate) board: Option<(u32, u32)>,
}

impl Instance {
    pub(crate) fn new(bag: Bag) -> Self {
        Self { bag, overlap: false, board: None }
    }

    /// A start, an end, and other tiles that may lean to one hand, under any of the rules.
    pub(crate) fn random(rng: &mut Rng, tiles: usize) -> Self {
        let pools = [0..20, 8..20, 8..16, 12..20, 10..18];
        let pool = rng.choice(pools).unwrap();
        let ends = [rng.usize(0..4), rng.usize(4..8)];
        let kinds = (2..tiles).map(|_| rng.usize(pool.clone())).chain(ends).collect_vec();
        let bag = Bag::of(kinds.into_iter().map(|kind| Tile::ALL[kind])).unwrap();
        let board = (rng.u8(..3) == 0).then(|| (rng.u32(1..6), rng.u32(1..6)));
        Self { bag, overlap: rng.u8(..5) == 0, board }
    }

    pub(crate) fn problem(&self) -> Tiles {
        let tiles = Tiles::new(self.bag).allow_overlap(self.overlap);
        self.board.into_iter().fold(tiles, |tiles, (width, height)| tiles.on_board(width, height))
    }

    /// Whether these tiles can be laid in this order.
    pub(crate) fn allows(&self, chain: &[Tile]) -> bool {
        let entries = chain.iter().map(|tile| edge(tile.exit()).map(|exit| EDGES[(exit + 2) % 4]));
        let mut entries = [Some(Side::Inner)].into_iter().chain(entries);
        let used = Bag::of(chain.iter().copied()).unwrap();
        let (width, height) = size(chain);
        chain.iter().all(|tile| entries.next() == Some(Some(tile.entry())))
            && used.counts().all(|(tile, count)| count <= self.bag.count(tile))
            && (self.overlap || cells(chain).all_unique())
            && self.board.is_none_or(|board| width <= board.0 && height <= board.1)
    }

    /// The length of the longest complete chain that begins with `chain`. It shows `visit` the same
    /// for every chain on the way.
    pub(crate) fn longest(
        &self,
        chain: &mut Vec<Tile>,
        visit: &mut impl FnMut(&[Tile], Option<usize>),
    ) -> Option<usize> {
        let mut best = is_complete(chain).then_some(chain.len());
        for tile in Tile::ALL {
            chain.push(tile);
            if self.bag.count(tile) > 0 && self.allows(chain) {
                best = best.max(self.longest(chain, visit));
            }
            chain.pop();
        }
        visit(chain, best);
        best
    }
}

pub(crate) fn is_complete(chain: &[Tile]) -> bool {
    chain.last().is_some_and(|tile| tile.exit() == Side::Inner)
}

fn edge(side: Side) -> Option<usize> {
    EDGES.iter().position(|&edge| edge == side)
}

fn cells(chain: &[Tile]) -> impl Iterator<Item = (i32, i32)> {
    chain.iter().scan((0, 0), |cell, tile| {
        let (dx, dy) = edge(tile.exit()).map_or((0, 0), |exit| STEPS[exit]);
        Some(std::mem::replace(cell, (cell.0 + dx, cell.1 + dy)))
    })
}

/// The width and the height.
pub(crate) fn size(chain: &[Tile]) -> (u32, u32) {
    let side = |axis: fn((i32, i32)) -> i32| {
        cells(chain).map(axis).minmax().into_option().map_or(0, |(a, b)| a.abs_diff(b) + 1)
    };
    (side(|cell| cell.0), side(|cell| cell.1))
}

/// The chain that takes these steps, each a number of quarter turns from rightwards.
pub(crate) fn chain_of(steps: &[usize]) -> Vec<Tile> {
    let entries = [Side::Inner].into_iter().chain(steps.iter().map(|step| EDGES[(step + 2) % 4]));
    let exits = steps.iter().map(|step| EDGES[step % 4]).chain([Side::Inner]);
    let tile = |sides| Tile::ALL.into_iter().find(|tile| (tile.entry(), tile.exit()) == sides);
    entries.zip(exits).map(|sides| tile(sides).unwrap()).collect()
}

/// A chain that curls up tightly at both ends, where the geometric bounds have no slack: random
/// edits are made to it, and kept unless they cost it net turning.
pub(crate) fn curled_chain(rng: &mut Rng, length: usize) -> Vec<Tile> {
    let hand = rng.choice([1, 3]).unwrap();
    let scarcity = rng.choice([2, 4, 8, 40]).unwrap();
    let most_straights = [(); 4].map(|()| rng.usize(..scarcity));
    let turning = |steps: &[usize]| -> Option<i32> {
        let mut cell = (0, 0);
        let mut seen = HashSet::from([cell]);
        let is_simple = steps.iter().all(|&step| {
            cell = (cell.0 + STEPS[step].0, cell.1 + STEPS[step].1);
            seen.insert(cell)
        });
        let turn = |(a, b): (&usize, &usize)| [0, 1, 0, -1][(4 + b - a) * hand % 4];
        let straights =
            |step| steps.iter().tuple_windows().filter(|&(a, b)| (*a, *b) == (step, step)).count();
        let is_curvy = (0..4).all(|step| straights(step) <= most_straights[step]);
        (is_simple && is_curvy).then(|| steps.iter().tuple_windows().map(turn).sum())
    };
    let (mut steps, mut best) = (vec![rng.usize(..4)], 0);
    for _ in 0..rng.usize(..60 * length) {
        let mut edited = steps.clone();
        let inserted = [(); 2].map(|()| rng.usize(..4));
        let inserted = &inserted[..rng.usize(1..=2)];
        for turn in [0, 2].into_iter().take(rng.usize(..3)) {
            let at = rng.usize(..=edited.len());
            edited.splice(at..at, inserted.iter().map(|step| (step + turn) % 4));
        }
        while edited.len() > length || edited.len() > 1 && rng.u8(..3) == 0 {
            edited.remove(rng.usize(..edited.len()));
        }
        if let Some(turning) = turning(&edited).filter(|&turning| turning >= best) {
            (steps, best) = (edited, turning);
        }
    }
    chain_of(&steps)
}
