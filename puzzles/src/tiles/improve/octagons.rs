//! The moves of a chain that turns a lot: two spirals of octagons, one winding out and one in.
//!
//! Such a chain is the number of straights or pairs on each of its sides. A side takes the fewest
//! that put the next side outside the ring before it, and an *extra* that the moves change. One
//! extra near an end widens every later ring, which trades straights for pairs. The eight outermost
//! sides take what is left.
//!
//! Twelve sides lie from the last one of the first spiral that faces the second, to the first one
//! of the second that faces back. The chain cannot meet itself if each side clears the ring inside
//! it, and those two facing sides lie apart.

use statewalk::local_search::Neighbourhood;

use crate::tiles::grid::{Heading, Octant, Point, kind, stride};
use crate::tiles::quota::Quota;

/// The least net turning that has the thirteen outer sides.
const LEAST_TURNING: i32 = 6;

pub(super) struct Octagons {
    quota: Quota,
    /// No chain of this quota is longer.
    bound: i32,
    /// The first spiral's facing side, counted from the start of the chain.
    facing: usize,
    /// Each side's extra or, for one that takes what is left, the tiles that it leaves out.
    extras: Vec<i32>,
    /// The straights or pairs on each side, as last worked out.
    counts: Vec<i32>,
    score: OctagonScore,
    /// The score before the last move, and the extras that it changed.
    before: (OctagonScore, [(usize, i32); 2]),
    best: Vec<i32>,
}

#[derive(Clone, Copy, Default)]
struct OctagonScore {
    length: i32,
    /// The tiles that are lacking, and the lines by which sides fail to clear one another.
    shortfall: i32,
}

impl Neighbourhood for Octagons {
    fn value(&self) -> f64 {
        self.score.length.into()
    }

    fn violation(&self) -> f64 {
        self.score.shortfall.into()
    }

    fn bound(&self) -> f64 {
        self.bound.into()
    }

    fn propose(&mut self, random: u64) -> bool {
        let sides = self.extras.len();
        let pick = |bits: u64| {
            let place = (bits >> 1) as usize & 0xffff;
            if bits & 1 == 0 { place % sides } else { self.facing + place % 13 }
        };
        let (one, mut other) = (pick(random >> 8), pick(random >> 32));
        let changes = match random & 7 {
            0 | 1 => [1, 0],
            2 | 3 => [-1, 0],
            4 => [-1, 1],
            _ => {
                other = (one + [1, 2, 7, 8, 9][(random >> 56) as usize % 5]) % sides;
                [[-1, 1], [1, -1], [1, 1], [-1, -1]][(random >> 3 & 3) as usize]
            }
        };
        let (first, second) = (self.extras[one], self.extras[other]);
        if first + changes[0] < 0 || second + changes[1] < 0 || one == other {
            return false;
        }
        self.before = (self.score, [(one, first), (other, second)]);
        self.extras[one] += changes[0];
        self.extras[other] += changes[1];
        self.lay();
        true
    }

    fn undo(&mut self) {
        self.score = self.before.0;
        for (side, extra) in self.before.1 {
            self.extras[side] = extra;
        }
    }

    fn save(&mut self) {
        self.best.clone_from(&self.counts);
    }
}

impl Octagons {
    /// The tightest spirals whose facing sides lie `offset` sides from the middle of the chain, if
    /// it has such sides.
    pub(super) fn new(quota: Quota, bound: i32, offset: i32) -> Option<Self> {
        let turning = quota.turning();
        let facing = usize::try_from(turning - LEAST_TURNING + offset).ok()?;
        let extras = vec![0; 2 * turning.cast_unsigned() as usize + 1];
        if facing + 12 >= extras.len() {
            return None;
        }
        let (counts, (score, before, best)) = (extras.clone(), Default::default());
        let mut octagons = Self { quota, bound, facing, extras, counts, score, before, best };
        octagons.lay();
        Some(octagons)
    }

    /// The steps of the chain that was last saved.
    pub(super) fn best_steps(&self) -> Vec<Heading> {
        let (mut heading, hand) = (self.quota.from, (self.quota.to - self.quota.from).signum());
        let mut steps = Vec::new();
        for sides in self.best.chunks(2) {
            let pairs = sides.get(1).copied().unwrap_or(0);
            steps.extend((0..=sides[0]).map(|_| heading));
            steps.extend((0..pairs).flat_map(|_| [heading + hand, heading]));
            heading += hand;
        }
        steps
    }

    /// Works out the counts and the score from the extras.
    fn lay(&mut self) {
        let Quota { from, to, straights, pairs } = self.quota;
        let (hand, facing) = ((to - from).signum(), self.facing);
        let mut stock: [i32; 8] =
            std::array::from_fn(|side| [straights, pairs][side % 2][side / 2]);
        let (mut first, mut second) = (OctagonHead::new(from, hand), OctagonHead::new(to, -hand));
        let mut wind = |head: &mut OctagonHead, side: usize| {
            self.counts[side] = head.need() + self.extras[side];
            stock[kind(head.side)] -= self.counts[side];
            head.advance(self.counts[side]);
        };
        (0..facing).for_each(|side| wind(&mut first, side));
        let (normal, first_reach) = (first.normal(), first.cell);
        (facing..facing + 5).for_each(|side| wind(&mut first, side));
        (facing + 13..self.extras.len()).rev().for_each(|side| wind(&mut second, side));
        let second_reach = second.cell;

        let mut score = OctagonScore { length: self.quota.length() + 1, shortfall: 0 };
        for side in (facing + 5..facing + 13).rev() {
            let count = stock[kind(second.side)] - self.extras[side];
            let need = if side > facing + 5 { second.need() } else { 0 };
            score.length -= self.extras[side] * (1 + (second.side & 1));
            score.shortfall += (need - count).max(0);
            self.counts[side] = count;
            second.advance(count);
        }
        // The second spiral was wound backwards from the last cell, and has now reached the first.
        let last = first.cell + second.cell;
        for side in facing + 5..facing + 7 {
            score.shortfall += (first.need() - self.counts[side].max(0)).max(0);
            first.advance(self.counts[side]);
        }
        score.shortfall += (1 - (last - second_reach - first_reach).dot(normal)).max(0);
        self.score = score;
    }
}

/// The growing end of a spiral, where a side is about to begin.
struct OctagonHead {
    cell: Point,
    side: Octant,
    hand: i32,
    /// How far out the latest side of each kind lies, or at first the spiral's own end.
    reach: [i32; 8],
}

impl OctagonHead {
    fn new(heading: Heading, hand: i32) -> Self {
        let mut reach = [0; 8];
        // The second side has nothing inside it.
        reach[kind(2 * heading + hand)] = -1;
        Self { cell: Point::default(), side: 2 * heading, hand, reach }
    }

    /// The outward direction across this side.
    fn normal(&self) -> Point {
        stride(self.side - 2 * self.hand)
    }

    /// The fewest straights or pairs on this side that put the next outside the ring before it: by
    /// one line if it is level or upright, and by two if it is a staircase.
    fn need(&self) -> i32 {
        let reach = self.cell.dot(stride(self.side - self.hand));
        // A level or upright side makes up the second line by the step that turns into it.
        (self.reach[kind(self.side + self.hand)] + 1 - reach).max(0)
    }

    fn advance(&mut self, count: i32) {
        self.reach[kind(self.side)] = self.cell.dot(self.normal());
        self.cell = self.cell + stride(self.side) * (count + 1 - (self.side & 1));
        self.side += self.hand;
    }
}
