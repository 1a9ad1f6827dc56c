//! The methods that sum over every path of a network without visiting each.
//!
//! | Method | For | Work |
//! |---|---|---|
//! | [`sweep`] | an acyclic network, or one of many components | linear, plus the components |
//! | [`sweep`] by subsets | a small component, however dense | exponential in its nodes |
//! | [`tables`] | a narrow block, however large | exponential in its width |

mod heaviest;
mod sweep;
mod tables;

pub(crate) use heaviest::{Heaviest, next_path_id, orient};

use super::structure::components::{components, topological_order};
use super::structure::stages::stages;
use crate::graph::network::{Network, Weighted};
use crate::run::{Halt, Meter, Run};

/// Why a method gave no sum.
pub(crate) enum Refusal {
    /// It would take more effort or memory than there is. Another method may still succeed.
    TooHard,
    Halted(Halt),
}

impl From<Halt> for Refusal {
    fn from(halt: Halt) -> Self {
        if halt.is_memory() { Self::TooHard } else { Self::Halted(halt) }
    }
}

/// An attempt's result, or `None` if it was too hard.
pub(crate) fn attempt<T>(result: Result<T, Refusal>) -> Result<Option<T>, Halt> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Refusal::TooHard) => Ok(None),
        Err(Refusal::Halted(halt)) => Err(halt),
    }
}

/// What each arc of a network adds to a path.
pub(crate) type ArcValues<'a, R> = &'a dyn Fn(u32) -> <R as Semiring>::Value;

/// The sum over all paths, or `None` if there are no paths.
pub(crate) type Summed<R> = Result<Option<<R as Semiring>::Value>, Refusal>;

/// Sums paths in a semiring, as long as that is expected to take no more work than `effort`. A unit
/// of work is one pair of table rows, some tens of nanoseconds.
pub(crate) struct PathSum<'a, R> {
    pub(crate) semiring: &'a mut R,
    pub(crate) run: &'a Run,
    pub(crate) meter: &'a mut Meter,
    pub(crate) effort: f64,
}

/// A way to summarise sets of paths, in which `times` joins two parts of a path and `add` joins
/// alternatives. Each method is written once against this, and so both maximises and counts.
pub(crate) trait Semiring {
    /// The summary of a set of paths that is not empty.
    type Value: Clone;

    /// The path of no arcs.
    fn one(&self) -> Self::Value;

    /// Every path of `a` joined to every path of `b`. Both must be interned.
    fn times(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// Adds alternatives.
    fn add(&self, sum: &mut Self::Value, other: Self::Value);

    /// Whether two sums of parallel arcs may stand for each other, as the two directions of an
    /// undirected edge. Neither is interned.
    fn are_alike(&self, a: &Self::Value, b: &Self::Value) -> bool;

    /// Stores what a finished sum refers to, so that it can be a factor. The value of a single arc
    /// is interned already.
    #[inline]
    fn intern(&mut self, _value: &mut Self::Value) -> Result<(), Halt> {
        Ok(())
    }

    /// The heap memory that a value owns.
    #[inline]
    fn heap_bytes(_value: &Self::Value) -> usize {
        0
    }

    /// Adds to a sum that may be empty so far.
    #[inline]
    fn include(&self, sum: &mut Option<Self::Value>, other: Self::Value) {
        match sum {
            Some(sum) => self.add(sum, other),
            None => *sum = Some(other),
        }
    }
}

/// The most work that is ever attempted: it takes some minutes.
pub(crate) const FULL_EFFORT: f64 = 2e10;

/// A component of this many nodes is quicker to sum by subsets than to decompose.
const TINY: usize = 5;

/// The ways to sum a block that has cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SumMethod {
    Tables,
    /// A sweep that crosses every component by subsets.
    Subsets,
    /// A sweep that poses a new network for each exit of a component, unless that is tiny.
    ByExits,
}

impl<R: Semiring> PathSum<'_, R> {
    /// The sum for any network, if it is acyclic.
    pub(crate) fn acyclic(&mut self, network: &Network, values: ArcValues<'_, R>) -> Summed<R> {
        let mut lease = self.run.lease();
        lease.grow(2 * size_of::<u32>() * network.node_count())?;
        let order = topological_order(network, self.meter)?.ok_or(Refusal::TooHard)?;
        self.sweep(network, values, &mut order.chunks(1), SumMethod::Subsets)
    }

    /// The sum for one of the [`stages`] of a network.
    pub(crate) fn stage(&mut self, network: &Network, values: ArcValues<'_, R>) -> Summed<R> {
        self.block(network, values, true)
    }

    /// Picks the method. Only an outermost block may split into large components, each of which
    /// is a new problem for each of its exits; so the nesting is never deeper than two.
    fn block(
        &mut self,
        network: &Network,
        values: ArcValues<'_, R>,
        is_outermost: bool,
    ) -> Summed<R> {
        if let Some(sum) = attempt(self.acyclic(network, values))? {
            return Ok(sum);
        }
        let mut lease = self.run.lease();
        lease.grow(16 * network.arc_count() + 96 * network.node_count())?;
        let components = components(network, self.meter)?;
        let largest = components.iter().map(Vec::len).max().unwrap_or(0);
        let by_subsets: f64 =
            components.iter().map(|nodes| sweep::work_by_subsets(network, nodes)).sum();
        let mut method = SumMethod::Subsets;
        if largest > TINY {
            let effort = self.effort.min(by_subsets);
            let mut path_sum =
                PathSum { semiring: self.semiring, run: self.run, meter: self.meter, effort };
            if let Some(sum) =
                attempt(path_sum.by(SumMethod::Tables, network, values, &components))?
            {
                return Ok(sum);
            }
            if by_subsets > self.effort {
                // The terminals are components of their own, so three means that nothing splits.
                let splits = is_outermost && components.len() > 3;
                method = splits.then_some(SumMethod::ByExits).ok_or(Refusal::TooHard)?;
            }
        }
        self.by(method, network, values, &components)
    }

    pub(crate) fn by(
        &mut self,
        method: SumMethod,
        network: &Network,
        values: ArcValues<'_, R>,
        components: &[Vec<u32>],
    ) -> Summed<R> {
        if method == SumMethod::Tables {
            return self.tables(network, values);
        }
        self.sweep(network, values, &mut components.iter().map(Vec::as_slice), method)
    }

    /// The interned sum for any network, if all its stages are within the effort.
    pub(crate) fn any(&mut self, network: &Network, values: ArcValues<'_, R>) -> Summed<R> {
        let Some(mut sum) = attempt(self.acyclic(network, values))? else {
            return self.by_stages(network, values, true);
        };
        sum.iter_mut().try_for_each(|sum| self.semiring.intern(sum))?;
        Ok(sum)
    }

    fn by_stages(
        &mut self,
        network: &Network,
        values: ArcValues<'_, R>,
        is_outermost: bool,
    ) -> Summed<R> {
        let (mut lease, mut product) = (self.run.lease(), None);
        for stage in stages(network, self.meter, &mut lease)? {
            let values = |arc: u32| values(stage.origins[arc as usize]);
            let Some(sum) = self.block(&stage.network, &values, is_outermost)? else {
                return Ok(None);
            };
            self.extend(&mut product, sum)?;
        }
        Ok(product)
    }

    /// Appends a stage's sum to the product of those before it, if there were any.
    pub(crate) fn extend(
        &mut self,
        product: &mut Option<R::Value>,
        mut sum: R::Value,
    ) -> Result<(), Halt> {
        self.semiring.intern(&mut sum)?;
        if let Some(before) = product {
            sum = self.semiring.times(before, &sum);
            self.semiring.intern(&mut sum)?;
        }
        *product = Some(sum);
        Ok(())
    }
}

/// Which networks [`longest`] accepts.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// Any, but it is too hard unless acyclic.
    Acyclic,
    /// One of the [`stages`], within this effort.
    Stage(f64),
    /// Any whose blocks are each within this effort.
    Blocks(f64),
}

/// The arcs of a longest path from source to sink, unless there is none or it is too hard to find.
pub(crate) fn longest(
    graph: &Weighted,
    scope: Scope,
    run: &Run,
    meter: &mut Meter,
) -> Result<Option<Vec<u32>>, Halt> {
    let (network, semiring) = (&graph.network, &mut Heaviest::new(graph, run));
    let values = &|arc| Heaviest::arc(graph.cost(arc), arc);
    let best = attempt(match scope {
        Scope::Acyclic => PathSum { semiring, run, meter, effort: 0.0 }.acyclic(network, values),
        Scope::Stage(effort) => PathSum { semiring, run, meter, effort }.stage(network, values),
        Scope::Blocks(effort) => {
            PathSum { semiring, run, meter, effort }.by_stages(network, values, false)
        }
    })?;
    Ok(best.flatten().map(|best| semiring.path(&best)))
}
