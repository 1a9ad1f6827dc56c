//! Solutions that need no search: the Frame-Stewart method for a tower on four posts or more, and
//! a shortest route between any two positions on three posts, under any move rule.
//!
//! There, the largest disk blocks no other, so a solution stays legal if the moves by which that disk
//! comes back to a post are dropped. In a shortest solution it therefore stays where it is, goes
//! straight to its goal post, or goes by way of the third. Whenever it moves, the smaller disks
//! stand in one tower on the post that it does not touch. What they do before, between and after
//! its moves is the same problem with a disk fewer, from the start or a tower to a tower or the
//! goal. That is 16 problems for each number of disks, and the best of two ways solves each.

use std::sync::Arc;

use itertools::Itertools;
use statewalk::{Direct, Plan, Solution};

use super::packed::{DiskPacking, Word};
use super::rules::{Move, MoveRule};

/// `None` where no method applies.
pub(super) fn solve<W: Word>(
    packing: &DiskPacking<W>,
    start: W,
    goal: W,
) -> Option<Direct<W, Move, u64>> {
    if let Some(route) = route(packing, start, goal) {
        let length = route.length.try_into().ok()?;
        let plan = PackedRoute { route, packing: packing.clone() };
        return Some(Direct::optimal(Solution::planned(start, plan, length)));
    }
    if packing.posts < 4 || packing.rule != MoveRule::Any {
        return None;
    }
    // The largest disks that are already in place never move.
    let mut ends = ends(packing, start, goal);
    while ends.pop_if(|(from, to)| from == to).is_some() {}
    let &(from, to) = ends.iter().all_equal_value().ok()?;
    let spares = (0..packing.posts).filter(|&post| post != from && post != to).collect_vec();
    let (splits, mut moves) = (best_splits(ends.len(), spares.len()), Vec::new());
    frame_stewart(ends.len(), Move { from, to }, &spares, &splits, &mut moves);
    let length = moves.len() as u64;
    let solution = Solution::new(start, moves, length);
    Some(if packing.posts == 4 {
        // T. Bousch, "La quatrième tour de Hanoï", 2014.
        Direct::optimal(solution)
    } else {
        // Every disk but the largest must get out of its way, and then come back onto it.
        Direct::bounded(solution, 2 * ends.len() as u64 - 1)
    })
}

/// A shortest solution of an instance that has three posts.
pub(super) fn route<W: Word>(packing: &DiskPacking<W>, start: W, goal: W) -> Option<Arc<Route>> {
    (packing.posts == 3).then(|| Route::new(&ends(packing, start, goal), packing.rule))
}

/// The post where each disk begins and the one where it ends, smallest disk first.
fn ends<W: Word>(packing: &DiskPacking<W>, start: W, goal: W) -> Vec<(u8, u8)> {
    packing.unpack(start).zip(packing.unpack(goal)).collect()
}

/// A route whose length fits a `u64`, with its positions packed.
struct PackedRoute<W> {
    route: Arc<Route>,
    packing: DiskPacking<W>,
}

impl<W: Word> Plan<W, Move> for PackedRoute<W> {
    fn length(&self) -> u64 {
        self.route.length as u64
    }

    fn fill(&self, from: u64, out: &mut Vec<Move>) {
        out.extend_from_slice(self.route.moves_from(from.into()));
    }

    fn state_after(&self, steps: u64) -> Option<W> {
        Some(self.packing.pack(self.route.posts_after(steps.into())))
    }
}

/// Where some of the smallest disks are: in a tower on the post of this number, or [`GIVEN`].
type Shape = usize;
/// As in the start, at the beginning of a route; as in the goal, at its end.
const GIVEN: Shape = 3;

/// The routes of some of the smallest disks, by the shape before and the shape after.
type Routes = [[Arc<Route>; 4]; 4];

/// The longest route whose moves are listed. Its list stays in the processor's first cache.
const BLOCK: u128 = 4096;

/// A shortest way to take some of the smallest disks from one shape to another. Any stretch of it is
/// found in time linear in the disks.
#[derive(Default)]
pub(super) struct Route {
    /// At most 3^64, which needs 102 bits.
    pub(super) length: u128,
    /// Where its largest disk begins, and that disk's moves: none, one or two.
    from: u8,
    largest_moves: Vec<Move>,
    /// The routes of the smaller disks before, between and after those moves.
    parts: Vec<Arc<Self>>,
    /// All the moves, unless there are more than [`BLOCK`].
    block: Vec<Move>,
}

impl Route {
    /// The route of disks that begin and end on these posts, smallest disk first.
    pub(super) fn new(ends: &[(u8, u8)], rule: MoveRule) -> Arc<Self> {
        let routes = ends.iter().fold(Routes::default(), |smaller, &(start, goal)| {
            let best = |before: Shape, after: Shape| {
                let (from, to) = ([0, 1, 2, start][before], [0, 1, 2, goal][after]);
                let by = |moves| Self::around(from, moves, [before, after], &smaller);
                if from == to {
                    return by(Vec::new());
                }
                let (via, step) = (aside(from, to), |from, to| Move { from, to });
                let is_allowed = |it: &Move| rule.distance(it.from, it.to, 3) == 1;
                let ways = [vec![step(from, to)], vec![step(from, via), step(via, to)]];
                (ways.into_iter().filter(|way| way.iter().all(is_allowed)).map(by))
                    .min_by_key(|route| route.length)
                    .expect("every rule joins two of three posts, if need be through the third")
            };
            std::array::from_fn(|before| std::array::from_fn(|after| best(before, after).into()))
        });
        routes[GIVEN][GIVEN].clone()
    }

    /// The route between two shapes whose largest disk makes these moves.
    fn around(from: u8, largest_moves: Vec<Move>, ends: [Shape; 2], smaller: &Routes) -> Self {
        let towers = largest_moves.iter().map(|it| aside(it.from, it.to).into());
        let shapes = [ends[0]].into_iter().chain(towers).chain([ends[1]]);
        let parts = shapes.tuple_windows().map(|(a, b)| smaller[a][b].clone()).collect_vec();
        let length = parts.iter().map(|it| it.length).sum::<u128>() + largest_moves.len() as u128;
        let mut block = Vec::new();
        if length <= BLOCK {
            for (at, part) in parts.iter().enumerate() {
                block.extend_from_slice(&part.block);
                block.extend(largest_moves.get(at));
            }
        }
        Self { length, from, largest_moves, parts, block }
    }

    /// Some of the moves that follow the first `steps`: at least one, unless the route has ended.
    pub(super) fn moves_from(&self, steps: u128) -> &[Move] {
        if self.length <= BLOCK {
            return self.block.get(steps as usize..).unwrap_or_default();
        }
        let (made, steps) = self.progress(steps);
        if steps < self.parts[made].length {
            return self.parts[made].moves_from(steps);
        }
        self.largest_moves.get(made..=made).unwrap_or_default()
    }

    /// The post of each disk, smallest first, after this many moves.
    fn posts_after(&self, steps: u128) -> Vec<u8> {
        let (made, steps) = self.progress(steps);
        let Some(part) = self.parts.get(made) else { return Vec::new() };
        let mut posts = part.posts_after(steps);
        posts.push(self.largest_moves[..made].last().map_or(self.from, |last| last.to));
        posts
    }

    /// Of so many moves, how many are the largest disk's, and how many follow the last of those.
    fn progress(&self, mut steps: u128) -> (usize, u128) {
        let mut made = 0;
        while made < self.largest_moves.len() && steps > self.parts[made].length {
            steps -= self.parts[made].length + 1;
            made += 1;
        }
        (made, steps)
    }
}

/// The third of three posts.
fn aside(one: u8, other: u8) -> u8 {
    3 - one - other
}

/// How many disks to park, by the number of spare posts and then of disks.
fn best_splits(disks: usize, spares: usize) -> Vec<Vec<usize>> {
    // With no spare post only one disk can move.
    let mut narrower: Vec<u64> =
        (0..=disks).map(|n| if n < 2 { n as u64 } else { u64::MAX }).collect();
    let mut splits = vec![vec![0; disks + 1]];
    for _ in 0..spares {
        let (mut lengths, mut parked) = (vec![0_u64], vec![0]);
        for n in 1..=disks {
            let length = |k: usize| lengths[k].saturating_mul(2).saturating_add(narrower[n - k]);
            let best = (0..n).rev().min_by_key(|&k| length(k)).unwrap_or(0);
            lengths.push(length(best));
            parked.push(best);
        }
        splits.push(parked);
        narrower = lengths;
    }
    splits
}

/// Adds the moves that take a tower from one post to another: at most 18,433 on four posts or more.
///
/// Park some of the smallest disks on a spare post, using every post; move the rest without that
/// post; bring the parked disks back on top. The number to park is the one that costs least. Each
/// call has fewer disks or fewer posts, so the recursion is at most 80 deep.
fn frame_stewart(
    disks: usize,
    way: Move,
    spares: &[u8],
    splits: &[Vec<usize>],
    moves: &mut Vec<Move>,
) {
    let (2.., &[spare, ref others @ ..]) = (disks, spares) else {
        moves.extend((disks == 1).then_some(way));
        return;
    };
    let parked = splits[spares.len()][disks];
    let [with_target, with_source] = [way.to, way.from].map(|post| [others, &[post]].concat());
    frame_stewart(parked, Move { to: spare, ..way }, &with_target, splits, moves);
    frame_stewart(disks - parked, way, others, splits, moves);
    frame_stewart(parked, Move { from: spare, ..way }, &with_source, splits, moves);
}
