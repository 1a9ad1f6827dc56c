//! A spiral that winds outwards from one end of a chain, as tightly as its tiles allow.
//!
//! Its rings are octagons. Their sides along the axes are made of straights, and their diagonal
//! sides are staircases of pairs, so a spiral can do without either.
//!
//! It never meets itself. Each side goes on until the next will lie wholly outside the hull of what
//! came before; and two sides in a row use three headings at most, which cannot close a loop.

use std::iter::repeat_n;

use itertools::Itertools;

use crate::tiles::grid::{Heading, Octant, Point, kind, slot, step, stride};

/// The straights or the pairs that are left for each side.
pub(super) type Stock = [i32; 8];

/// For each direction, the greatest product of it with any cell.
pub(super) type Hull = [i32; 8];

/// The growing end of a spiral.
#[derive(Clone, Copy)]
pub(super) struct SpiralHead {
    pub(super) cell: Point,
    /// The hull of every cell before that one.
    pub(super) hull: Hull,
    pub(super) side: Octant,
    /// The heading of the last step.
    heading: Heading,
    /// A side to go to first, and turn back from.
    reversal: Option<Octant>,
    /// The side that the spiral ends on.
    junction: Octant,
    /// Whether this is the first side, which has nothing before it to keep clear of.
    is_first: bool,
}

impl SpiralHead {
    fn new(heading: Heading, reversal: Octant, junction: Octant) -> Self {
        let side = 2 * heading;
        let reversal = Some(reversal).filter(|&reversal| reversal != side && reversal != junction);
        Self {
            cell: step(heading),
            hull: [0; 8],
            side,
            heading,
            reversal,
            junction,
            is_first: true,
        }
    }

    /// The sides between here and the junction, once the reversal is past.
    pub(super) fn sides_left(&self) -> i32 {
        if self.reversal.is_some() { i32::MAX } else { (self.junction - self.side).abs() }
    }

    /// The steps of one straight or one pair.
    #[inline]
    fn period(&self) -> impl Iterator<Item = Heading> + Clone + use<> {
        (self.side % 2 != 0).then_some(self.side - self.heading).into_iter().chain([self.heading])
    }

    /// The steps of the turns that lead to another side.
    #[inline]
    fn turns(&self, next: Octant) -> impl Iterator<Item = Heading> + use<> {
        let (heading, hand) = (self.heading, (next - self.side).signum());
        (0..hand * (next - 2 * heading) / 2).map(move |turn| heading + hand * (turn + 1))
    }

    /// The sides that can follow this one, each with the least that this one must then take.
    #[inline]
    fn exits(&self) -> impl Iterator<Item = (Octant, i32)> {
        let way = self.reversal.unwrap_or(self.junction) - self.side;
        (0..way.abs().min(3)).map(move |skipped| {
            let next = self.side + (skipped + 1) * way.signum();
            let outward = next - 2 * way.signum();
            let heading = self.turns(next).last().unwrap_or(self.heading);
            let steps = self.turns(next).chain(Self { side: next, heading, ..*self }.period());
            let (_, innermost) = steps.fold((self.cell, i32::MAX), |(cell, least), heading| {
                let cell = cell + step(heading);
                (cell, least.min(cell.dot(stride(outward))))
            });
            let gain = stride(self.side).dot(stride(outward));
            let overlap = if self.is_first { -1 } else { self.hull[kind(outward)] - innermost };
            (next, (overlap.max(-1) + gain) / gain)
        })
    }

    /// The head after this side has taken `count` straights or pairs, and turned into the next.
    #[inline]
    fn advanced(mut self, count: i32, next: Octant) -> Self {
        // Only the first and the last of them can change the hull.
        for skipped in [count - 2, 0].into_iter().take(count.cast_unsigned() as usize) {
            self.period().for_each(|heading| self.step(heading));
            self.cell = self.cell + stride(self.side) * skipped.max(0);
        }
        self.turns(next).for_each(|heading| self.step(heading));
        Self {
            side: next,
            reversal: self.reversal.filter(|&reversal| reversal != next),
            is_first: false,
            ..self
        }
    }

    #[inline]
    fn step(&mut self, heading: Heading) {
        for (reach, side) in self.hull.iter_mut().zip(0..8) {
            *reach = self.cell.dot(stride(side)).max(*reach);
        }
        (self.cell, self.heading) = (self.cell + step(heading), heading);
    }
}

/// A spiral, as far as it has been wound.
#[derive(Clone)]
pub(super) struct Spiral {
    origin: SpiralHead,
    pub(super) head: SpiralHead,
    /// What each finished side took, and the side after it.
    sides: Vec<(i32, Octant)>,
    /// How many halves of its stock the side that faces the junction takes. The sides after that one
    /// take all of theirs, since no later side has to go round them.
    share: i32,
}

impl Spiral {
    /// A start tile, whose spiral is to turn to side `reversal` and from there to side `junction`.
    pub(super) fn new(heading: Heading, reversal: Octant, junction: Octant, share: i32) -> Self {
        let head = SpiralHead::new(heading, reversal, junction);
        Self { origin: head, head, sides: Vec::new(), share }
    }

    /// Whether the sides that take only what they must are done.
    pub(super) fn has_core(&self) -> bool {
        self.halves_for(&self.head) > 0
    }

    fn halves_for(&self, head: &SpiralHead) -> i32 {
        match head.sides_left() {
            ..4 => 2,
            4 => self.share,
            _ => 0,
        }
    }

    /// Finishes a side, and says how much more it took than it had to. `None` if the stock is too
    /// little for it, or for the side after it.
    pub(super) fn wind(&mut self, stock: &mut Stock) -> Option<i32> {
        let own = kind(self.head.side);
        let options = self.head.exits().filter(|&(_, least)| least <= stock[own]);
        let options = options.filter_map(|(next, least)| {
            let count = least.max(stock[own] * self.halves_for(&self.head) / 2);
            let (head, left) = (self.head.advanced(count, next), stock[kind(next)]);
            let goes_on = head.sides_left() == 0 || head.exits().any(|(_, least)| least <= left);
            goes_on.then_some((head, count, least))
        });
        // An outer side that has stock must not be skipped. A side that has none is a last resort,
        // since it adds to the hull that the next must clear. Otherwise the tightest turn is best.
        let is_empty = |head: &SpiralHead| stock[kind(head.side)] == 0;
        let options =
            options.take_while_inclusive(|(head, ..)| is_empty(head) || self.halves_for(head) == 0);
        let (head, count, least) =
            options.min_by_key(|(head, count, _)| (*count, is_empty(head)))?;
        stock[own] -= count;
        self.sides.push((count, head.side));
        self.head = head;
        Some(count - least)
    }

    /// The steps, with `last` straights or pairs on the side where the spiral has got to.
    pub(super) fn add_steps(&self, last: i32, steps: &mut Vec<u8>) {
        let (mut head, byte) = (self.origin, |heading| slot(heading) as u8);
        steps.push(byte(head.heading));
        for &(count, next) in self.sides.iter().chain(&[(last, self.head.side)]) {
            steps.extend(
                repeat_n(head.period(), count.cast_unsigned() as usize).flatten().map(byte),
            );
            steps.extend(head.turns(next).map(byte));
            head = head.advanced(count, next);
        }
    }
}
