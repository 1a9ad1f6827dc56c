//! Closes the gap between a built chain and its bound: from above by the joint bound, and from below
//! by local search over [`octagons`] and by [`rewiring`].

mod octagons;
mod rewiring;

use statewalk::local_search::{Annealing, Neighbourhood};

use octagons::Octagons;
use rewiring::Rewiring;

use super::bound::{joint_bound, ranked_quotas};
use super::chain::{extent, steps_of, tiles_of};
use super::grid::Point;
use super::{Tile, Tiles};

/// The longest chain that is worked on. The moves allowed would gain next to nothing on a longer.
const LONGEST: usize = 1 << 16;

/// A chain at least as long as this one, which does not meet itself unless it meets the bound, and a
/// bound at least as low. It makes no more than so many `moves`.
pub(super) fn close_gap(
    tiles: &Tiles,
    chain: Vec<Tile>,
    bound: i32,
    moves: u64,
    stop: &dyn Fn() -> bool,
) -> (Vec<Tile>, i32) {
    let mut gap = Gap { tiles, chain, bound, moves, stop };
    for method in [Gap::lower_bound, Gap::resize_octagons, Gap::rewire] {
        if gap.length() < gap.bound && gap.chain.len() <= LONGEST && !stop() {
            method(&mut gap);
        }
    }
    (gap.chain, gap.bound)
}

struct Gap<'a> {
    tiles: &'a Tiles,
    chain: Vec<Tile>,
    bound: i32,
    /// The moves that may still be made.
    moves: u64,
    stop: &'a dyn Fn() -> bool,
}

impl Gap<'_> {
    fn length(&self) -> i32 {
        (self.chain.len() as u32).cast_signed()
    }

    /// A search of so many moves, or as many as are left. Callers ask for few on a short chain,
    /// which branch and bound soon proves.
    fn annealing(&mut self, moves: u64) -> Annealing {
        let moves = moves.min(self.moves);
        self.moves -= moves;
        Annealing::new(moves)
    }

    fn lower_bound(&mut self) {
        if !self.tiles.overlap {
            self.bound = self.bound.min(joint_bound(self.tiles, self.length()));
        }
    }

    fn resize_octagons(&mut self) {
        const MOST_QUOTAS: usize = 12;
        /// A move takes time in proportion to the turning, and all of them at most this much.
        const MOST_WORK: u64 = 20_000_000;

        let is_tight = |board: Point| board.x.saturating_mul(board.y) < 2 * self.bound;
        if self.tiles.board.is_some_and(is_tight) {
            return;
        }
        let (mut spirals, mut turning) = (Vec::new(), 1);
        for (most, quota) in ranked_quotas(self.tiles).into_iter().take(MOST_QUOTAS) {
            if most >= self.length() {
                let bound = self.bound.min(most + 1);
                spirals.extend((-6..=6).filter_map(|offset| Octagons::new(quota, bound, offset)));
                turning = turning.max(u64::from(quota.turning().cast_unsigned()));
            }
        }
        if spirals.is_empty() {
            return;
        }
        let mut candidates: Vec<&mut dyn Neighbourhood> =
            spirals.iter_mut().map(|it| it as _).collect();
        let annealing = self.annealing((200 * turning * turning).min(MOST_WORK / turning));
        let annealing = annealing.first_round(4 * turning).temperature(0.6, 0.2).penalty(1.5, 2.0);
        if let Some((best, _)) = annealing.run_all(&mut candidates, self.stop) {
            self.offer(tiles_of(&spirals[best].best_steps()));
        }
    }

    fn rewire(&mut self) {
        const MOST_MOVES: u64 = 6_000_000;
        const MOST_CELLS: i32 = 1 << 17;

        let Some(board) = self.tiles.board else { return };
        // Of a large board, only the part that the chain could grow into is used.
        let (extent, margin) = (extent(&self.chain), 6 + self.bound - self.length());
        let Point { x, y } = extent.size() + Point::new(margin, margin);
        let board = Point::new(board.x.min(x), board.y.min(y));
        if board.x.saturating_mul(board.y) > MOST_CELLS {
            return;
        }
        let (board, steps) = (extent.centred_on(board), steps_of(&self.chain));
        let mut rewiring = Rewiring::new(&self.tiles.bag, board, &steps, self.bound);

        let bound = u64::from(self.bound.cast_unsigned());
        let annealing = self.annealing((bound.saturating_pow(4) / 8).min(MOST_MOVES));
        // A low penalty fills the board, and a high one then trades or drops the tiles in excess.
        let annealing = annealing.first_round(200 * bound).temperature(0.3, 0.2).penalty(0.4, 3.0);
        if annealing.run(&mut rewiring, self.stop).is_some() {
            self.offer(tiles_of(&rewiring.best));
        }
    }

    /// Takes a chain that is longer, and fits.
    fn offer(&mut self, chain: Vec<Tile>) {
        if self.tiles.fits(&chain) && chain.len() > self.chain.len() {
            self.chain = chain;
        }
    }
}
