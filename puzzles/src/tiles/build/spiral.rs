//! Two spirals, joined back to back into one chain.
//!
//! The chain winds out from its first tile, goes once round a wide octagon that takes up all the
//! straights and pairs that are left, and winds in to its last tile. The second half is built from
//! the end backwards, as a spiral like the first: to take steps in reverse order only turns their
//! shape upside down. The halves meet on one side, the *junction*, and cannot touch if a line
//! separates their hulls.
//!
//! A spiral winds as tightly as its tiles allow. Its rings are octagons, with sides of straights along
//! the axes and staircases of pairs along the diagonals, so it can do without either. It never meets
//! itself: each side goes on until the next will lie wholly outside the hull of what came before, and
//! two sides in a row use three headings at most, which cannot close a loop.

use std::iter::repeat_n;

use itertools::{Itertools, iproduct};

use crate::tiles::bound::ranked_quotas;
use crate::tiles::chain::tiles_of;
use crate::tiles::grid::{HEADINGS, Heading, Octant, Point, kind, passes, slot, step, stride};
use crate::tiles::quota::Quota;
use crate::tiles::{Bag, Tile, Tiles};

/// The longest pair of spirals that a bag is found to make.
pub(super) fn chain(bag: &Bag, stop: &dyn Fn() -> bool) -> Option<Vec<Tile>> {
    let (mut untried, mut best) = (ranked_quotas(&Tiles::new(*bag)), None);
    // The quota with the greatest bound may turn more than the spirals can. So close in, by ever
    // smaller strides, on the amount of turning that works best.
    let mut stride = untried.first()?.1.turning().max(8);
    let mut allowed = if improves(&mut best, &mut untried, stride) { stride } else { 0 };
    improves(&mut best, &mut untried, 0);
    while stride > 0 && (best.is_none() || !stop()) {
        stride = stride * 2 / 3;
        let mut others = [allowed + stride, allowed - stride].into_iter();
        allowed = others.find(|&it| improves(&mut best, &mut untried, it)).unwrap_or(allowed);
    }
    Some(tiles_of(&best?.steps()))
}

/// Tries the best few quotas that turn no more than is `allowed`; fewer, the more that is.
fn improves(best: &mut Option<DoubleSpiral>, quotas: &mut Vec<(i32, Quota)>, allowed: i32) -> bool {
    let before = best.as_ref().map_or(0, |laid| laid.length);
    let mut length = before;
    for _ in 0..(2000 / allowed.max(1)).clamp(2, 24) {
        let mut worthwhile = quotas.iter().take_while(|&&(most, _)| most > length);
        let Some(next) = worthwhile.position(|(_, it)| it.turning() <= allowed) else { break };
        let (most, quota) = quotas.remove(next);
        for layout in SpiralLayout::all(&quota) {
            if let Some(laid) = layout.lay(&quota, length) {
                length = best.insert(laid).length;
            }
            if length >= most {
                break;
            }
        }
    }
    length > before
}

/// The way that a chain turns: from its first heading back to one reversal, on through the junction
/// to the other reversal, and back to its last heading. A chain that turns enough anyway has no use
/// for reversals, and then they are its first and last sides.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SpiralLayout {
    reversals: [Octant; 2],
    junction: Octant,
    /// Both spirals have a side that faces the junction. Each in turn takes this many halves of its
    /// stock.
    shares: [i32; 2],
}

/// A chain that a layout has made.
struct DoubleSpiral {
    halves: [Spiral; 2],
    /// The straights or pairs on the junction.
    middle: i32,
    /// The number of steps.
    length: i32,
}

impl SpiralLayout {
    /// The layouts worth trying for a quota, the likeliest first.
    fn all(quota: &Quota) -> impl Iterator<Item = Self> {
        let (first, last) = (2 * quota.from, 2 * quota.to);
        let hand = if last < first { -1 } else { 1 };
        let hands = [hand, -hand].into_iter().take(if (last - first).abs() <= 8 { 2 } else { 1 });
        let offsets = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6];
        let (margins, shares) = match (last - first).abs() {
            ..48 => (0..=4, &[[1, 2], [2, 0], [0, 2]][..]),
            _ => (4..=4, &[[1, 2]][..]),
        };
        let layouts = iproduct!(margins.clone().rev(), margins.rev(), shares, hands, offsets);
        let layouts = layouts.filter_map(move |(before, after, &shares, hand, offset)| {
            let junction = quota.from + quota.to + offset;
            let reversals = [
                hand * (hand * first).min(hand * junction - before),
                hand * (hand * last).max(hand * junction + after),
            ];
            // A staircase can join the halves only if they come to it from its two ends.
            let can_join = junction % 2 == 0 || !reversals.contains(&junction);
            can_join.then_some(Self { reversals, junction, shares })
        });
        layouts.unique()
    }

    /// Lays as much of a quota as this layout can, if that makes more steps than `to_beat`.
    fn lay(self, quota: &Quota, to_beat: i32) -> Option<DoubleSpiral> {
        let mut stock = self.stock(quota)?;
        let sides = [2 * quota.from, 2 * quota.to, self.reversals[0], self.reversals[1]];
        let (low, high) = sides.into_iter().minmax().into_option()?;
        let unreached: i32 = (high + 1..low + 8).map(|side| tiles_on(side, &stock)).sum();
        if quota.length() - unreached <= to_beat {
            return None;
        }

        let mut cores = [(0, quota.from), (1, quota.to)].map(|(half, heading)| {
            Spiral::new(heading, self.reversals[half], self.junction, self.shares[half])
        });
        while !cores.iter().all(Spiral::has_core) {
            for core in cores.iter_mut().filter(|core| !core.has_core()) {
                core.wind(&mut stock)?;
            }
        }

        // The sides that run against the junction bring the cores closer: shorten them until the
        // hulls are disjoint.
        let (mut length, mut against) = (quota.length(), [4, 3, -3].into_iter());
        loop {
            let (mut laid, surplus, left) = DoubleSpiral::finish(cores.clone(), stock)?;
            laid.length = length - (0..8).map(|side| tiles_on(side, &left)).sum::<i32>();
            if laid.length <= to_beat {
                return None;
            }
            if (0..8).any(|direction| laid.gap(direction) > 0) {
                return Some(laid);
            }
            let side = self.junction + against.next()?;
            let gain = -stride(side).dot(stride(self.junction));
            let cut = ((gain - laid.gap(self.junction)) / gain).min(surplus[kind(side)]);
            stock[kind(side)] -= cut;
            length -= cut * (1 + (side & 1));
        }
    }

    /// The quota's straights and pairs, less the pairs that it takes to go out to a reversal and
    /// back.
    fn stock(self, quota: &Quota) -> Option<Stock> {
        let Quota { from, to, .. } = *quota;
        let out = from + (self.reversals[0] - 2 * from) / 2;
        let back = to + (self.reversals[1] - 2 * to) / 2;
        let mut stock = [0; 8];
        for (index, corner) in HEADINGS.into_iter().enumerate() {
            let crossings = |from: Heading, to: Heading| passes(from, to, corner).abs();
            let made = crossings(from, out) + crossings(out, back) + crossings(back, to);
            stock[2 * index] = quota.straights[index];
            stock[2 * index + 1] = quota.pairs[index] - (made - crossings(from, to)) / 2;
        }
        stock.iter().all(|&count| count >= 0).then_some(stock)
    }
}

fn tiles_on(side: Octant, stock: &Stock) -> i32 {
    stock[kind(side)] * (1 + (side & 1))
}

impl DoubleSpiral {
    /// Winds the outer sides. Gives also what each took beyond its need, and the stock left.
    fn finish(mut halves: [Spiral; 2], mut stock: Stock) -> Option<(Self, Stock, Stock)> {
        let mut surplus = [0; 8];
        for half in &mut halves {
            while half.head.sides_left() > 0 {
                let side = kind(half.head.side);
                surplus[side] += half.wind(&mut stock)?;
            }
        }
        let middle = std::mem::take(&mut stock[kind(halves[0].head.side)]);
        Some((Self { halves, middle, length: 0 }, surplus, stock))
    }

    /// How far the second half's hull lies beyond the first's, in one direction.
    fn gap(&self, direction: Octant) -> i32 {
        let [first, second] = [&self.halves[0].head, &self.halves[1].head];
        let shared = if first.side % 2 == 0 { step(first.side / 2) } else { Point::default() };
        let last = first.cell + stride(first.side) * self.middle + second.cell - shared;
        last.dot(stride(direction)) - first.hull[kind(direction)] - second.hull[kind(direction)]
    }

    /// A byte for each heading, since there may be ten million.
    fn steps(&self) -> Vec<u8> {
        let mut steps = Vec::with_capacity(self.length.cast_unsigned() as usize);
        self.halves[0].add_steps(self.middle, &mut steps);
        let half = steps.len();
        self.halves[1].add_steps(0, &mut steps);
        // On a straight junction, the last step of each half is the same step.
        if self.halves[0].head.side % 2 == 0 {
            steps.pop();
        }
        steps[half..].reverse();
        steps
    }
}

/// The straights or the pairs that are left for each side.
type Stock = [i32; 8];

/// The growing end of a spiral.
#[derive(Clone, Copy)]
struct SpiralHead {
    cell: Point,
    /// For each direction, its greatest product with any cell before that one.
    hull: [i32; 8],
    side: Octant,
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
    /// The sides between here and the junction, once the reversal is past.
    fn sides_left(&self) -> i32 {
        if self.reversal.is_some() { i32::MAX } else { (self.junction - self.side).abs() }
    }

    /// The steps of one straight or one pair.
    fn period(&self) -> impl Iterator<Item = Heading> + Clone + use<> {
        (self.side % 2 != 0).then_some(self.side - self.heading).into_iter().chain([self.heading])
    }

    /// The steps of the turns that lead to another side.
    fn turns(&self, next: Octant) -> impl Iterator<Item = Heading> + use<> {
        let (heading, hand) = (self.heading, (next - self.side).signum());
        (0..hand * (next - 2 * heading) / 2).map(move |turn| heading + hand * (turn + 1))
    }

    /// The sides that can follow this one, each with the least that this one must then take.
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
        let reversal = self.reversal.filter(|&reversal| reversal != next);
        Self { side: next, reversal, is_first: false, ..self }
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
struct Spiral {
    origin: SpiralHead,
    head: SpiralHead,
    /// What each finished side took, and the side after it.
    sides: Vec<(i32, Octant)>,
    /// How many halves of its stock the side that faces the junction takes. The sides after that one
    /// take all of theirs, since no later side has to go round them.
    share: i32,
}

impl Spiral {
    /// A start tile, whose spiral is to turn to side `reversal` and from there to side `junction`.
    fn new(heading: Heading, reversal: Octant, junction: Octant, share: i32) -> Self {
        let (cell, hull, side) = (step(heading), [0; 8], 2 * heading);
        let reversal = Some(reversal).filter(|&reversal| reversal != side && reversal != junction);
        let head = SpiralHead { cell, hull, side, heading, reversal, junction, is_first: true };
        Self { origin: head, head, sides: Vec::new(), share }
    }

    /// Whether the sides that take only what they must are done.
    fn has_core(&self) -> bool {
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
    fn wind(&mut self, stock: &mut Stock) -> Option<i32> {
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
    fn add_steps(&self, last: i32, steps: &mut Vec<u8>) {
        let (mut head, byte) = (self.origin, |heading| slot(heading) as u8);
        steps.push(byte(head.heading));
        for &(count, next) in self.sides.iter().chain(&[(last, self.head.side)]) {
            let padding = repeat_n(head.period(), count.cast_unsigned() as usize).flatten();
            steps.extend(padding.map(byte));
            steps.extend(head.turns(next).map(byte));
            head = head.advanced(count, next);
        }
    }
}
