//! The arithmetic of counts: the most tiles that can lie between two headings.
//!
//! A tile is an arc between headings. To get from one heading to another, full turns included, a
//! chain must cross each corner a fixed number of times more to the left than to the right. Its
//! other turns come in *pairs*, a left and a right at the same corner.

use std::ops::RangeInclusive;

use super::grid::{HEADINGS, Heading, Point, nearest, passes, slot};
use super::{Bag, Tile};

/// The most tiles of a bag that can take a chain from one heading to another, where they lie being
/// left aside. Every such chain uses these, less some straights and pairs.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub(super) from: Heading,
    pub(super) to: Heading,
    pub(super) straights: [i32; 4],
    pub(super) pairs: [i32; 4],
}

impl Quota {
    /// The bag must have the turns: `to` is in [`Self::reach`].
    #[inline]
    pub(super) fn new(bag: &Bag, from: Heading, to: Heading) -> Self {
        let pairs = HEADINGS.map(|corner| {
            let net = passes(from, to, corner);
            let lefts = bag.stock(Tile::left(corner)) - net.max(0);
            lefts.min(bag.stock(Tile::right(corner)) + net.min(0))
        });
        Self { from, to, straights: HEADINGS.map(|h| bag.stock(Tile::straight(h))), pairs }
    }

    /// The headings that the bag's turns can reach.
    #[inline]
    pub(super) fn reach(bag: &Bag, from: Heading) -> RangeInclusive<Heading> {
        let least = |turns: [i32; 4]| turns.into_iter().fold(i32::MAX, i32::min);
        let lefts = HEADINGS.map(|ahead| 4 * bag.stock(Tile::left(from + ahead)) + ahead);
        let rights = HEADINGS.map(|ahead| 4 * bag.stock(Tile::right(from - 1 - ahead)) + ahead);
        from - least(rights)..=from + least(lefts)
    }

    /// Of the `endings` that point as `last` does, one with the longest quota before that is made
    /// [connected](Self::connected). A corner uses all its tiles but `|lefts - rights - crossings|`,
    /// so the length is concave in the number of full turns, and greatest at a median.
    #[inline]
    pub(super) fn best_ending(
        bag: &Bag,
        from: Heading,
        last: Heading,
        endings: &RangeInclusive<Heading>,
    ) -> Option<Heading> {
        let [a, b, c, d] = HEADINGS.map(|corner| {
            let surplus = bag.stock(Tile::left(corner)) - bag.stock(Tile::right(corner));
            surplus - passes(from, last, corner)
        });
        let (one, other) = (a.min(b).max(c.min(d)), a.max(b).min(c.max(d)));
        let full_turns = ((from - last + 2) >> 2).clamp(one.min(other), one.max(other));
        Some(nearest(last + 4 * full_turns, endings)).filter(|best| endings.contains(best))
    }

    /// Leaves out the tiles of headings that no turn leads to.
    #[inline]
    pub(super) fn connected(mut self) -> Self {
        let (mut low, mut high) = (self.from.min(self.to), self.from.max(self.to));
        while high - low < 3 && self.pairs[slot(high)] > 0 {
            high += 1;
        }
        while high - low < 3 && self.pairs[slot(low - 1)] > 0 {
            low -= 1;
        }
        for lost in high + 1..low + 4 {
            (self.straights[slot(lost)], self.pairs[slot(lost)]) = (0, 0);
        }
        self
    }

    /// The number of tiles, with the one that ends the chain.
    #[inline]
    pub(super) fn length(&self) -> i32 {
        let [straights, pairs] = [self.straights, self.pairs].map(|all| all.iter().sum::<i32>());
        straights + 2 * pairs + self.turning() + 1
    }

    /// The net turning, in quarter turns to either hand.
    #[inline]
    pub(super) fn turning(&self) -> i32 {
        (self.to - self.from).abs()
    }

    /// The steps on a heading that straights and pairs supply.
    #[inline]
    pub(super) fn padding(&self, heading: Heading) -> i32 {
        self.straights[slot(heading)] + self.pairs[slot(heading)] + self.pairs[slot(heading - 1)]
    }

    /// All the steps on a heading.
    #[inline]
    pub(super) fn steps(&self, heading: Heading) -> i32 {
        let onward = i32::from(self.to > self.from);
        self.padding(heading) + passes(self.from + onward, self.to + onward, heading).abs()
    }

    /// The way from the first of these tiles to the last, in whatever order they are laid.
    #[inline]
    pub(super) fn shift(&self) -> Point {
        Point::new(self.steps(0) - self.steps(2), self.steps(1) - self.steps(3))
    }

    /// The tiles of the whole chain, with the one that starts it.
    pub(super) fn bag(&self) -> Bag {
        let mut bag = Bag::new();
        bag.adjust(Tile::start(self.from), 1);
        bag.adjust(Tile::end(self.to), 1);
        for heading in HEADINGS {
            let (net, pairs) = (passes(self.from, self.to, heading), self.pairs[slot(heading)]);
            bag.adjust(Tile::straight(heading), self.straights[slot(heading)]);
            bag.adjust(Tile::left(heading), pairs + net.max(0));
            bag.adjust(Tile::right(heading), pairs - net.min(0));
        }
        bag
    }

    /// The fewest tiles to leave out so as to take `steps` fewer on a heading.
    #[inline]
    pub(super) fn loss(&self, heading: Heading, steps: i32) -> Option<i32> {
        let by_pairs = (steps - self.straights[slot(heading)]).max(0);
        (steps <= self.padding(heading)).then_some(steps.max(0) + by_pairs)
    }
}
