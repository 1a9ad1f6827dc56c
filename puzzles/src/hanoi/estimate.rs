//! An admissible heuristic: the moves that each disk must make, added up.

use super::packed::{Packing, Word};
use super::rules::{MAX_POSTS, MoveRule};

/// Never more than the moves from `state` to `goal`. A move moves one disk, so least numbers of
/// moves for single disks may be added:
///
/// - A disk off its goal post needs the rule's distance between the two.
/// - It needs at least two if a larger disk has the same start and goal: a single move would have to come
///   before that disk leaves, and would then block its arrival.
/// - A disk on its goal post must go away and come back if a larger disk must leave or reach it.
#[inline]
pub(super) fn moves_needed<W: Word>(packing: &Packing<W>, state: W, goal: W) -> u64 {
    let (rule, posts) = (packing.rule(), packing.posts());
    let round_trip = if rule == MoveRule::Cyclic { posts } else { 2 };
    // Sets of posts: those that larger disks leave or reach, and where they go from each.
    let (mut disturbed, mut ends) = (0_u16, [0_u16; MAX_POSTS]);
    let mut moves = 0;
    for (from, to) in packing.unpack(state).zip(packing.unpack(goal)).rev() {
        if from == to {
            moves += u64::from(disturbed >> from & 1) * u64::from(round_trip);
            continue;
        }
        let followed = ends[usize::from(from)] >> to & 1 == 1;
        moves += u64::from(rule.distance(from, to, posts).max(1 + u8::from(followed)));
        ends[usize::from(from)] |= 1 << to;
        disturbed |= 1 << from | 1 << to;
    }
    moves
}
