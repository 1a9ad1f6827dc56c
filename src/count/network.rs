//! Counts the paths of a network. Nothing here is compiled again for each problem.

use num_bigint::BigUint;

use super::listing::Listing;
use super::semirings::{Number, NumberOfLongest};
use crate::graph::network::Network;
use crate::graph::space::Weighted;
use crate::longest::exact::{Arithmetic, FULL_EFFORT, PathSum, Semiring, Values, attempt};
use crate::longest::structure::stages::stages;
use crate::run::{Error, Halt, Run};

/// Adds the number of paths to `count`. At a halt it has added no more than there are.
pub(super) fn all(graph: &Weighted, run: &Run, count: &mut BigUint) -> Result<(), Halt> {
    let one = &|_| Number.one();
    let (mut product, mut partial) = (None, 0);
    let ending = sum(&graph.network, &mut Number, one, run, &mut product, &mut |stage, _| {
        let mut listing = Listing::all(stage, run)?;
        while listing.next(stage)?.is_some() {
            partial += 1_u64;
        }
        Ok(std::mem::take(&mut partial).into())
    });
    // Any paths through the first stages join up, and go on through the rest in at least one way.
    if graph.some_path().is_some() {
        *count += product.unwrap_or_else(|| Number.one()) * partial.max(1);
    }
    ending
}

/// The number of longest paths, whose cost must have a key no greater than `greatest`.
pub(super) fn longest(graph: &Weighted, greatest: u64, run: &Run) -> Result<BigUint, Halt> {
    let arithmetic = Arithmetic::of(graph);
    let values = &|arc: u32| (graph.keys[arc as usize], Number.one());
    let semiring = &mut NumberOfLongest(arithmetic);
    let mut best = None;
    sum(&graph.network, semiring, values, run, &mut best, &mut |stage, origins| {
        let keys = origins.iter().map(|&arc| graph.keys[arc as usize]);
        let stage = Weighted::new(stage, keys, graph.is_integral, run)?;
        let (mut listing, optimum) = Listing::by_bounds(&stage, run)?;
        let mut number = 0_u64;
        while listing.next(&stage.network)?.is_some() {
            number += 1;
        }
        Ok((optimum, number.into()))
    })?;
    match best.unwrap_or_default() {
        // A sum that stopped at the greatest cost has overflowed.
        (key, _) if key > greatest || key == arithmetic.greatest() => {
            Err(Error::CostOverflow.into())
        }
        (_, number) => Ok(number),
    }
}

/// Sums a stage that is too hard for the exact methods, given the origins of its arcs.
type Enumerate<'a, V> = &'a mut dyn FnMut(&Network, &[u32]) -> Result<V, Halt>;

/// Leaves the sum over all paths in `product`, or at a halt, that of the stages that were finished.
fn sum<R: Semiring>(
    network: &Network,
    semiring: &mut R,
    values: Values<'_, R>,
    run: &Run,
    product: &mut Option<R::Value>,
    enumerate: Enumerate<'_, R::Value>,
) -> Result<(), Halt> {
    let mut path_sum = PathSum { semiring, run, meter: &mut run.meter(), effort: FULL_EFFORT };
    if let Some(sum) = attempt(path_sum.acyclic(network, values))? {
        *product = sum;
        return Ok(());
    }
    let mut lease = run.lease();
    for stage in stages(network, path_sum.meter, &mut lease)? {
        let values = |arc: u32| values(stage.origins[arc as usize]);
        let sum = match attempt(path_sum.stage(&stage.network, &values))?.flatten() {
            Some(sum) => sum,
            None => enumerate(&stage.network, &stage.origins)?,
        };
        path_sum.extend(product, sum)?;
    }
    Ok(())
}
