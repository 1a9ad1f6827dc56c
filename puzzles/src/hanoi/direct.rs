//! Solutions that need no search: the Frame-Stewart method for a tower on four posts or more, and
//! a shortest route between any two positions on three posts, under any move rule.
//!
//! There, the largest disk blocks no other, so a solution stays legal if the moves by which that disk
//! comes back to a post are dropped. In a shortest solution it therefore stays where it is, goes
//! straight to its goal post, or goes by way of the third. Whenever it moves, the smaller disks
//! stand in one tower on the post that it does not touch. What they do before, between and after
//! its moves is the same problem with a disk fewer, from the start or a tower to a tower or the
//! goal. That is 16 problems for each number of disks, and the best of two ways solves each.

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
        let length = route.length().try_into().ok()?;
        let plan = PackedRoute { route, packing: packing.clone() };
        return Some(Direct::optimal(Solution::planned(start, plan, length)));
    }
    if packing.posts < 4 || packing.rule != MoveRule::Any {
        return None;
    }
    // The largest disks that are already in place never move.
    let ends = packing.unpack(start).zip(packing.unpack(goal));
    let ends = ends.rev().skip_while(|(from, to)| from == to).collect_vec();
    let &(from, to) = ends.iter().all_equal_value().ok()?;
    let moves = frame_stewart(ends.len(), packing.posts, from, to);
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
pub(super) fn route<W: Word>(packing: &DiskPacking<W>, start: W, goal: W) -> Option<Route> {
    let posts_of = |state| packing.unpack(state).collect_vec();
    (packing.posts == 3).then(|| Route::new(posts_of(start), posts_of(goal), packing.rule))
}

/// A route whose length fits a `u64`, with its positions packed.
struct PackedRoute<W> {
    route: Route,
    packing: DiskPacking<W>,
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

/// Where some of the smallest disks are: in a tower on the post of this number, or [`GIVEN`].
type Shape = u8;
/// As in the start, at the beginning of a transfer; as in the goal, at its end.
const GIVEN: Shape = 3;

/// The longest transfer whose moves are listed. Its list stays in the processor's first cache.
const BLOCK: u128 = 4096;

/// A shortest way to take some of the smallest disks from one shape to another.
#[derive(Default)]
struct Transfer {
    /// At most 3^64, which needs 102 bits.
    length: u128,
    /// The moves of the transfer's largest disk: none, one or two.
    largest_moves: Vec<Move>,
    /// All the moves, unless there are more than [`BLOCK`].
    block: Vec<Move>,
}

/// A shortest solution, any stretch of which is found in time linear in the disks.
pub(super) struct Route {
    start: Vec<u8>,
    goal: Vec<u8>,
    /// By the number of disks, the shape before and the shape after.
    transfers: Vec<[[Transfer; 4]; 4]>,
}

impl Route {
    /// The route between two lists of each disk's post, smallest disk first.
    pub(super) fn new(start: Vec<u8>, goal: Vec<u8>, rule: MoveRule) -> Self {
        let mut route = Self { start, goal, transfers: vec![Default::default()] };
        for disk in 0..route.start.len() {
            let shapes = [0, 1, 2, GIVEN];
            let transfers = shapes.map(|a| shapes.map(|b| route.best_transfer(disk, a, b, rule)));
            route.transfers.push(transfers);
        }
        route
    }

    pub(super) fn length(&self) -> u128 {
        self.transfer(self.start.len(), GIVEN, GIVEN).length
    }

    /// Some of the moves that follow the first `steps`: at least one, unless the route has ended.
    pub(super) fn moves_from(&self, steps: u64) -> &[Move] {
        let (mut at, mut before, mut after) = (u128::from(steps), GIVEN, GIVEN);
        for disks in (1..=self.start.len()).rev() {
            let transfer = self.transfer(disks, before, after);
            if transfer.length <= BLOCK {
                return transfer.block.get(at as usize..).unwrap_or_default();
            }
            let made;
            (made, before, after) = self.descend(disks, before, after, &mut at);
            if at == self.transfer(disks - 1, before, after).length {
                return transfer.largest_moves.get(made..=made).unwrap_or_default();
            }
        }
        &[]
    }

    /// The post of each disk, smallest first, after this many moves.
    pub(super) fn posts_after(&self, steps: u64) -> Vec<u8> {
        let (mut at, mut before, mut after) = (u128::from(steps), GIVEN, GIVEN);
        let mut posts = self.start.clone();
        for disk in (0..posts.len()).rev() {
            let (largest_moves, first) =
                (&self.transfer(disk + 1, before, after).largest_moves, post(before, posts[disk]));
            let made;
            (made, before, after) = self.descend(disk + 1, before, after, &mut at);
            posts[disk] =
                largest_moves[..made].last().map_or(first, |largest_move| largest_move.to);
        }
        posts
    }

    fn transfer(&self, disks: usize, before: Shape, after: Shape) -> &Transfer {
        &self.transfers[disks][usize::from(before)][usize::from(after)]
    }

    /// Finds the part of a transfer where move number `at` falls, and makes `at` count from there.
    /// Returns how many moves of its largest disk precede that part, and its shapes.
    fn descend(
        &self,
        disks: usize,
        before: Shape,
        after: Shape,
        at: &mut u128,
    ) -> (usize, Shape, Shape) {
        let largest_moves = &self.transfer(disks, before, after).largest_moves;
        let mut shape = before;
        for (made, &largest_move) in largest_moves.iter().enumerate() {
            let length = self.transfer(disks - 1, shape, aside(largest_move)).length;
            if *at <= length {
                return (made, shape, aside(largest_move));
            }
            *at -= length + 1;
            shape = aside(largest_move);
        }
        (largest_moves.len(), shape, after)
    }

    /// The best transfer whose largest disk is number `disk`, given those of the smaller disks.
    fn best_transfer(&self, disk: usize, before: Shape, after: Shape, rule: MoveRule) -> Transfer {
        let (from, to) = (post(before, self.start[disk]), post(after, self.goal[disk]));
        if from == to {
            return self.transfer_by(Vec::new(), disk, before, after);
        }
        let via = aside(Move { from, to });
        [vec![Move { from, to }], vec![Move { from, to: via }, Move { from: via, to }]]
            .into_iter()
            .filter(|moves| moves.iter().all(|step| rule.distance(step.from, step.to, 3) == 1))
            .map(|largest_moves| self.transfer_by(largest_moves, disk, before, after))
            .min_by_key(|transfer| transfer.length)
            .expect("every rule joins two of three posts, if need be through the third")
    }

    fn transfer_by(
        &self,
        largest_moves: Vec<Move>,
        smaller: usize,
        before: Shape,
        after: Shape,
    ) -> Transfer {
        let towers = largest_moves.iter().map(|&largest_move| aside(largest_move));
        let shapes: Vec<Shape> = [before].into_iter().chain(towers).chain([after]).collect();
        let parts = shapes.windows(2).map(|ends| self.transfer(smaller, ends[0], ends[1]));
        let length =
            parts.clone().map(|part| part.length).sum::<u128>() + largest_moves.len() as u128;
        let mut block = Vec::new();
        if length <= BLOCK {
            for (at, part) in parts.enumerate() {
                block.extend_from_slice(&part.block);
                block.extend(largest_moves.get(at));
            }
        }
        Transfer { length, largest_moves, block }
    }
}

/// The post of a disk in a shape.
fn post(shape: Shape, given: u8) -> u8 {
    if shape == GIVEN { given } else { shape }
}

/// The post that a move does not touch.
fn aside(largest_move: Move) -> u8 {
    3 - largest_move.from - largest_move.to
}

/// The moves that take a tower from one post to another: at most 18,433 on four posts or more.
///
/// Park some of the smallest disks on a spare post, using every post; move the rest without that
/// post; bring the parked disks back on top. The number to park is the one that costs least.
fn frame_stewart(disks: usize, posts: u8, from: u8, to: u8) -> Vec<Move> {
    let spares: Vec<u8> = (0..posts).filter(|&post| post != from && post != to).collect();
    let mut moves = Vec::new();
    move_tower(disks, Move { from, to }, &spares, &best_splits(disks, spares.len()), &mut moves);
    moves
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

/// Each call has fewer disks or fewer posts, so the recursion is at most 80 deep.
fn move_tower(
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
    move_tower(parked, Move { to: spare, ..way }, &[others, &[way.to]].concat(), splits, moves);
    move_tower(disks - parked, way, others, splits, moves);
    move_tower(parked, Move { from: spare, ..way }, &[others, &[way.from]].concat(), splits, moves);
}
