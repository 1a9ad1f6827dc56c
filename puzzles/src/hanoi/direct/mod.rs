//! Shortest solutions that need no search.

mod frame_stewart;
mod three_posts;

use itertools::Itertools;
use statewalk::{Direct, Plan, Solution};
pub(super) use three_posts::Route;

use super::packed::{Packing, Word};
use super::rules::{Move, MoveRule};

/// `None` where no method applies.
pub(super) fn solve<W: Word>(
    packing: &Packing<W>,
    start: W,
    goal: W,
) -> Option<Direct<W, Move, u64>> {
    if let Some(route) = route(packing, start, goal) {
        let length = route.length().try_into().ok()?;
        let plan = PackedRoute { route, packing: packing.clone() };
        return Some(Direct::optimal(Solution::planned(start, plan, length)));
    }
    if packing.posts() < 4 || packing.rule() != MoveRule::Any {
        return None;
    }
    // The largest disks that are already in place never move.
    let ends = packing.unpack(start).zip(packing.unpack(goal));
    let ends = ends.rev().skip_while(|(from, to)| from == to).collect_vec();
    let &(from, to) = ends.iter().all_equal_value().ok()?;
    let moves = frame_stewart::moves(ends.len(), packing.posts(), from, to);
    let length = moves.len() as u64;
    let solution = Solution::new(start, moves, length);
    Some(if packing.posts() == 4 {
        // T. Bousch, "La quatrième tour de Hanoï", 2014.
        Direct::optimal(solution)
    } else {
        // Every disk but the largest must get out of its way, and then come back onto it.
        Direct::bounded(solution, 2 * ends.len() as u64 - 1)
    })
}

/// A shortest solution of an instance that has three posts.
pub(super) fn route<W: Word>(packing: &Packing<W>, start: W, goal: W) -> Option<Route> {
    let posts_of = |state| packing.unpack(state).collect_vec();
    (packing.posts() == 3).then(|| Route::new(posts_of(start), posts_of(goal), packing.rule()))
}

/// A route whose length fits a `u64`, with its positions packed.
struct PackedRoute<W> {
    route: Route,
    packing: Packing<W>,
}

impl<W: Word> Plan<W, Move> for PackedRoute<W> {
    fn length(&self) -> u64 {
        self.route.length() as u64
    }

    fn fill(&self, from: u64, out: &mut Vec<Move>) {
        out.extend_from_slice(self.route.moves_from(from));
    }

    fn state_after(&self, steps: u64) -> Option<W> {
        Some(self.packing.pack(self.route.posts_after(steps)))
    }
}
