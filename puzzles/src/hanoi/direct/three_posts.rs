//! Shortest solutions on three posts: from any position to any other, under any move rule.
//!
//! The largest disk blocks no other, so a solution stays legal if the moves by which that disk
//! comes back to a post are dropped. In a shortest solution it therefore stays where it is, goes
//! straight to its goal post, or goes by way of the third. Whenever it moves, the smaller disks
//! stand in one tower on the post that it does not touch. What they do before, between and after
//! its moves is the same problem with a disk fewer, from the start or a tower to a tower or the
//! goal. That is 16 problems for each number of disks, and the best of two ways solves each.

use crate::hanoi::rules::{Move, MoveRule};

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
pub(in crate::hanoi) struct Route {
    start: Vec<u8>,
    goal: Vec<u8>,
    /// By the number of disks, the shape before and the shape after.
    transfers: Vec<[[Transfer; 4]; 4]>,
}

impl Route {
    /// The route between two lists of each disk's post, smallest disk first.
    pub(in crate::hanoi) fn new(start: Vec<u8>, goal: Vec<u8>, rule: MoveRule) -> Self {
        let mut route = Self { start, goal, transfers: vec![Default::default()] };
        for disk in 0..route.start.len() {
            let shapes = [0, 1, 2, GIVEN];
            let transfers = shapes.map(|a| shapes.map(|b| route.best_transfer(disk, a, b, rule)));
            route.transfers.push(transfers);
        }
        route
    }

    pub(in crate::hanoi) fn length(&self) -> u128 {
        self.transfer(self.start.len(), GIVEN, GIVEN).length
    }

    /// Some of the moves that follow the first `steps`: at least one, unless the route has ended.
    pub(in crate::hanoi) fn moves_from(&self, steps: u64) -> &[Move] {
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
    pub(in crate::hanoi) fn posts_after(&self, steps: u64) -> Vec<u8> {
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
            .filter(|largest_moves| {
                largest_moves
                    .iter()
                    .all(|largest_move| rule.distance(largest_move.from, largest_move.to, 3) == 1)
            })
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
