//! The methods that sum over every path of a network without visiting each.
//!
//! | Method | For | Work |
//! |---|---|---|
//! | [`sweep`] | an acyclic network, or one of many components | linear, plus the components |
//! | [`sweep`] by subsets | a small component, however dense | exponential in its nodes |
//! | [`tables`] | a narrow block, however large | exponential in its width |

mod heaviest;
mod path_sum;
mod rows;
mod sweep;
mod tables;

pub(crate) use heaviest::{Heaviest, next_path_id, orient};
pub(crate) use path_sum::{Arithmetic, Costs, PathSum, Refusal, Semiring, Sum, Values, attempt};

use crate::graph::network::Network;
use crate::longest::structure::components::{components, topological_order};
use crate::longest::structure::stages::stages;
use crate::run::{Halt, Meter, Run};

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
    pub(crate) fn acyclic(&mut self, network: &Network, values: Values<'_, R>) -> Sum<R> {
        let mut lease = self.run.lease();
        lease.grow(2 * size_of::<u32>() * network.node_count())?;
        let order = topological_order(network, self.meter)?.ok_or(Refusal::TooHard)?;
        self.sweep(network, values, &mut order.chunks(1), SumMethod::Subsets)
    }

    /// The sum for one of the [`stages`] of a network.
    pub(crate) fn stage(&mut self, network: &Network, values: Values<'_, R>) -> Sum<R> {
        self.block(network, values, true)
    }

    /// Picks the method. Only an outermost block may split into large components, each of which
    /// is a new problem for each of its exits; so the nesting is never deeper than two.
    fn block(&mut self, network: &Network, values: Values<'_, R>, is_outermost: bool) -> Sum<R> {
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
        values: Values<'_, R>,
        components: &[Vec<u32>],
    ) -> Sum<R> {
        if method == SumMethod::Tables {
            return self.tables(network, values);
        }
        self.sweep(network, values, &mut components.iter().map(Vec::as_slice), method)
    }

    /// The interned sum for any network, if all its stages are within the effort.
    pub(crate) fn any(&mut self, network: &Network, values: Values<'_, R>) -> Sum<R> {
        let Some(mut sum) = attempt(self.acyclic(network, values))? else {
            return self.by_stages(network, values, true);
        };
        sum.iter_mut().try_for_each(|sum| self.semiring.intern(sum))?;
        Ok(sum)
    }

    fn by_stages(
        &mut self,
        network: &Network,
        values: Values<'_, R>,
        is_outermost: bool,
    ) -> Sum<R> {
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

/// The arcs of a longest path from source to sink, if there is a path.
pub(crate) fn longest(
    network: &Network,
    costs: Costs<'_>,
    scope: Scope,
    run: &Run,
    meter: &mut Meter,
) -> Result<Option<Vec<u32>>, Refusal> {
    let semiring = &mut Heaviest::new(network, costs, run);
    let values = &|arc| Heaviest::arc((costs.of)(arc), arc);
    let best = match scope {
        Scope::Acyclic => PathSum { semiring, run, meter, effort: 0.0 }.acyclic(network, values),
        Scope::Stage(effort) => PathSum { semiring, run, meter, effort }.stage(network, values),
        Scope::Blocks(effort) => {
            PathSum { semiring, run, meter, effort }.by_stages(network, values, false)
        }
    }?;
    Ok(best.map(|best| semiring.path(&best)))
}
