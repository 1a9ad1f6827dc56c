//! The longest chain where tiles may overlap: an Euler trail over the four headings.

use std::iter::repeat_n;

use itertools::iproduct;

use crate::tiles::grid::{HEADINGS, Heading, slot};
use crate::tiles::quota::Quota;
use crate::tiles::{Bag, Tile};

/// The steps of a chain that uses the whole of the greatest quota.
pub(super) fn longest(bag: &Bag) -> Option<Vec<Heading>> {
    let quotas = ends(bag).flat_map(|(from, last)| {
        let reach = Quota::reach(bag, from);
        let best = Quota::best_ending(bag, from, last, &reach);
        // Only a chain that turns by less than three can miss a heading, so if the best is not
        // connected, the true best is within two full turns of it.
        let near = best.into_iter().flat_map(|best| [0, -4, 4, -8, 8].map(|turn| best + turn));
        near.filter(move |to| reach.contains(to)).map(move |to| Quota::new(bag, from, to))
    });
    let mut quota = quotas.map(Quota::connected).max_by_key(Quota::length)?;

    let mut steps = Vec::with_capacity(quota.length().cast_unsigned() as usize);
    for heading in turning(quota.from, quota.to) {
        steps.push(heading);
        lay_padding(&mut quota, heading, &mut steps);
    }
    Some(steps)
}

/// The steps of the chains of turns alone that are too short to meet themselves.
pub(super) fn short_chains(bag: &Bag) -> impl Iterator<Item = Vec<Heading>> {
    let lasts = ends(bag).flat_map(|(from, last)| [-4, 0, 4].map(|turn| (from, last + turn)));
    lasts
        .filter(|&(from, to)| (to - from).abs() < 3 && Quota::reach(bag, from).contains(&to))
        .map(|(from, to)| turning(from, to).collect())
}

/// The first and last headings that the bag has tiles for.
fn ends(bag: &Bag) -> impl Iterator<Item = (Heading, Heading)> {
    iproduct!(HEADINGS, HEADINGS)
        .filter(|&(first, last)| bag.has(Tile::start(first)) && bag.has(Tile::end(last)))
}

/// Every heading from one to another.
fn turning(from: Heading, to: Heading) -> impl Iterator<Item = Heading> {
    (0..=(to - from).abs()).map(move |turns| from + turns * (to - from).signum())
}

/// Lays every straight and pair that can be reached from a heading, and comes back to it. Each call
/// within it has emptied a corner, so they nest four deep at most.
fn lay_padding(quota: &mut Quota, heading: Heading, steps: &mut Vec<Heading>) {
    let take = |count: &mut i32| std::mem::take(count).cast_unsigned() as usize;
    steps.extend(repeat_n(heading, take(&mut quota.straights[slot(heading)])));
    for other in [heading + 1, heading - 1] {
        let pairs = take(&mut quota.pairs[slot(heading.min(other))]);
        if pairs > 0 {
            steps.extend(repeat_n([other, heading], pairs - 1).flatten());
            steps.push(other);
            lay_padding(quota, other, steps);
            steps.push(heading);
        }
    }
}
