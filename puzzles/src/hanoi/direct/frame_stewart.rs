//! The Frame-Stewart method, for a tower on any number of posts.
//!
//! Park some of the smallest disks on a spare post, using every post; move the rest without that
//! post; bring the parked disks back on top. The number to park is the one that costs least.

use crate::hanoi::rules::Move;

/// The moves that take a tower from one post to another: at most 18,433 on four posts or more.
pub(super) fn moves(disks: usize, posts: u8, from: u8, to: u8) -> Vec<Move> {
    let spares: Vec<u8> = (0..posts).filter(|&post| post != from && post != to).collect();
    let mut method = Method { parked: best_splits(disks, spares.len()), moves: Vec::new() };
    method.transfer(disks, from, to, &spares);
    method.moves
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

struct Method {
    parked: Vec<Vec<usize>>,
    moves: Vec<Move>,
}

impl Method {
    /// Each call has fewer disks or fewer posts, so the recursion is at most 80 deep.
    fn transfer(&mut self, disks: usize, from: u8, to: u8, spares: &[u8]) {
        let (2.., [spare, others @ ..]) = (disks, spares) else {
            self.moves.extend((disks == 1).then_some(Move { from, to }));
            return;
        };
        let parked = self.parked[spares.len()][disks];
        self.transfer(parked, from, *spare, &[others, &[to]].concat());
        self.transfer(disks - parked, from, to, others);
        self.transfer(parked, *spare, to, &[others, &[from]].concat());
    }
}
