//! Counts the paths of a network. Nothing here is compiled again for each problem.

use num_bigint::BigUint;

use super::listing::Listing;
use crate::graph::network::{Arithmetic, Weighted};
use crate::longest::exact::{FULL_EFFORT, PathSum, Semiring, attempt};
use crate::longest::structure::stages::{Stage, stages};
use crate::run::{Error, Halt, MayHalt, Run};

/// A cost, and the number of paths that have it.
type Longest = (u64, BigUint);

/// Under a limit up to this, the paths are counted one by one.
const MOST_LISTED: u64 = 1 << 20;

/// Raises `count` to the number of paths, or to the limit on it. At a halt there are at least so many.
pub(super) fn all(graph: &Weighted, run: &Run, count: &mut BigUint) -> MayHalt {
    let (mut product, mut listed) = (None, 0);
    let ending = match run.settings().count_limit {
        Some(limit @ ..=MOST_LISTED) => Listing::all(&graph.network, run)
            .and_then(|listing| listing.count(&graph.network, limit, &mut listed)),
        _ => sum(graph, &|_| 0, run, &mut product, &mut |Stage { network, .. }| {
            Listing::all(network, run)?.count(network, u64::MAX, &mut listed)?;
            Ok((0, std::mem::take(&mut listed).into()))
        }),
    };
    // Any paths through the first stages join up, and go on through the rest in at least one way.
    if graph.some_path().is_some() {
        let paths = product.map_or(1_u8.into(), |(_, paths)| paths) * listed.max(1);
        *count = paths.max(std::mem::take(count));
    }
    ending
}

/// The number of longest paths, whose cost must have a key no greater than `greatest`.
pub(super) fn longest(graph: &Weighted, greatest: u64, run: &Run) -> Result<BigUint, Halt> {
    let mut best = None;
    sum(graph, &|arc| graph.cost(arc), run, &mut best, &mut |stage| {
        let ((listing, optimum), mut paths) =
            (Listing::by_bounds(stage.weighted(graph, run)?, run)?, 0);
        listing.count(&stage.network, u64::MAX, &mut paths)?;
        Ok((optimum, paths.into()))
    })?;
    let (key, paths) = best.unwrap_or_default();
    // A sum that stopped at the greatest cost has overflowed.
    if key > greatest || key == graph.arithmetic.greatest() {
        return Err(Error::CostOverflow.into());
    }
    Ok(paths)
}

/// Leaves the sum over all paths in `product`, or at a halt, that of the stages that were finished.
/// It has `enumerate` sum a stage that is too hard for the exact methods.
fn sum(
    graph: &Weighted,
    cost: &dyn Fn(u32) -> u64,
    run: &Run,
    product: &mut Option<Longest>,
    enumerate: &mut dyn FnMut(&Stage) -> Result<Longest, Halt>,
) -> MayHalt {
    let (semiring, values) =
        (&mut NumberOfLongest(graph.arithmetic), &|arc| (cost(arc), 1_u8.into()));
    let mut path_sum = PathSum { semiring, run, meter: &mut run.meter(), effort: FULL_EFFORT };
    if let Some(sum) = attempt(path_sum.acyclic(&graph.network, values))? {
        *product = sum;
        return Ok(());
    }
    let mut lease = run.lease();
    for stage in stages(&graph.network, path_sum.meter, &mut lease)? {
        let values = |arc: u32| values(stage.origins[arc as usize]);
        let sum = attempt(path_sum.stage(&stage.network, &values))?.flatten();
        path_sum.extend(product, sum.map_or_else(|| enumerate(&stage), Ok)?)?;
    }
    Ok(())
}

/// Counts the paths of the greatest cost. Where no arc costs anything, those are all the paths.
pub(crate) struct NumberOfLongest(pub(crate) Arithmetic);

impl Semiring for NumberOfLongest {
    type Value = Longest;

    fn one(&self) -> Longest {
        (0, 1_u8.into())
    }

    fn times(&self, a: &Longest, b: &Longest) -> Longest {
        (self.0.add(a.0, b.0), &a.1 * &b.1)
    }

    fn add(&self, sum: &mut Longest, other: Longest) {
        if self.0.ties(sum.0, other.0) {
            sum.1 += other.1;
        } else if other.0 > sum.0 {
            *sum = other;
        }
    }

    fn are_alike(&self, a: &Longest, b: &Longest) -> bool {
        a == b
    }

    fn heap_bytes((_, number): &Longest) -> usize {
        number.bits().div_ceil(8) as usize
    }
}
