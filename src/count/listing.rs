//! Lists the paths of a network lazily: all of them, or the longest.

use super::forest::{AllLongest, Alternatives, Forest};
use super::paths::Paths;

use crate::graph::network::Network;
use crate::graph::space::Weighted;

use crate::longest::block_graph::BlockGraph;
use crate::longest::bound::UpperBound;
use crate::longest::exact::{Arithmetic, Costs, FULL_EFFORT, PathSum, attempt, orient};
use crate::longest::solver;
use crate::run::{Error, Halt, Meter, Run};

type Advance = dyn FnMut(&Network, &mut Meter, &mut Vec<u32>) -> Result<bool, Halt> + Send;

/// A lazy list of paths. It borrows nothing, so it can be stored beside its network.
pub(crate) struct Listing {
    /// Writes the next path, and says whether there was one.
    advance: Box<Advance>,
    meter: Meter,
    path: Vec<u32>,
}

impl Listing {
    fn new(run: &Run, advance: Box<Advance>) -> Self {
        Self { advance, meter: run.meter(), path: Vec::new() }
    }

    /// The arcs of the next path through the network that this was made for.
    pub(crate) fn next(&mut self, network: &Network) -> Result<Option<&[u32]>, Halt> {
        Ok((self.advance)(network, &mut self.meter, &mut self.path)?.then_some(&self.path))
    }

    pub(super) fn all(network: &Network, run: &Run) -> Result<Self, Halt> {
        Self::filtered(network, run, |_, _, _| Ok(true))
    }

    fn filtered(
        network: &Network,
        run: &Run,
        mut keep: impl FnMut(&[u32], &[bool], &mut Meter) -> Result<bool, Halt> + Send + 'static,
    ) -> Result<Self, Halt> {
        let mut paths = Paths::new(network, run)?;
        let advance = move |network: &Network, meter: &mut Meter, path: &mut Vec<u32>| {
            Ok(paths.next(network, meter, &mut keep)?.map(|next| next.clone_into(path)).is_some())
        };
        Ok(Self::new(run, Box::new(advance)))
    }

    pub(super) fn longest(graph: &Weighted, run: &Run) -> Result<Self, Halt> {
        let (network, arithmetic) = (&graph.network, Arithmetic::of(graph));
        let costs = Costs { arithmetic, of: &|arc| graph.keys[arc as usize] };
        let mut semiring = AllLongest { network, costs, forest: Forest::new(network, run) };
        let (meter, effort) = (&mut run.meter(), FULL_EFFORT / 100.0);
        let mut path_sum = PathSum { semiring: &mut semiring, run, meter, effort };
        let values = &|arc| Alternatives::arc((costs.of)(arc), arc);
        let Some(root) = attempt(path_sum.any(network, values))? else {
            drop(semiring);
            return Ok(Self::by_bounds(graph, run)?.0);
        };
        // Sums stop at the greatest cost, where paths of different costs would seem to tie.
        if root.as_ref().is_some_and(|root| root.cost == arithmetic.greatest()) {
            return Err(Error::CostOverflow.into());
        }
        let mut sets = root.map(|root| semiring.forest.into_sets(&root)).into_iter().flatten();
        let mut lease = run.lease();
        lease.grow(size_of_val(&graph.keys[..]))?;
        let keys = (graph.keys.clone(), lease);
        let advance = move |network: &Network, meter: &mut Meter, path: &mut Vec<u32>| {
            let Some(arcs) = sets.next() else { return Ok(false) };
            arcs.iter().try_for_each(|_| meter.tick())?;
            let (keys, _lease) = &keys;
            *path = orient(network, &|arc| keys[arc as usize], arcs);
            Ok(true)
        };
        Ok(Self::new(run, Box::new(advance)))
    }

    /// Finds the greatest cost, and then follows every prefix whose bound allows it.
    pub(crate) fn by_bounds(graph: &Weighted, run: &Run) -> Result<(Self, u64), Halt> {
        let arithmetic = Arithmetic::of(graph);
        let costs = Costs { arithmetic, of: &|arc| graph.keys[arc as usize] };
        let mut optimum = 0;
        solver::solve(graph, run, &mut |path, _| {
            optimum = costs.total(path);
            Ok(true)
        })?;
        let block = BlockGraph::new(&graph.network, costs, run, &mut run.meter())?;
        let mut upper_bound = UpperBound::default();
        let keep = move |path: &[u32], visited: &[bool], meter: &mut Meter| {
            meter.ticks(block.network.arc_count())?;
            let head = block.network.head(path[path.len() - 1]);
            let rest = upper_bound.bound(&block, None, head, visited);
            let most = rest.map(|rest| arithmetic.add(block.total(path), rest));
            Ok(most.is_some_and(|most| most > optimum || arithmetic.ties(most, optimum)))
        };
        Ok((Self::filtered(&graph.network, run, keep)?, optimum))
    }
}
