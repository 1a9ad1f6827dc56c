//! The methods that sum over every path of a network without visiting each.
//!
//! | Method | For | Work |
//! |---|---|---|
//! | a sweep | an acyclic network, or one of many components | linear, plus the components |
//! | a sweep by subsets | a small component, however dense | exponential in its nodes |
//! | [`tables`] | a narrow block, however large | exponential in its width |

pub(super) mod heaviest;
mod tables;

pub(crate) use heaviest::{MaybePath, Scope, longest, next_path_id, orient};

use super::structure::components::{components, topological_order};
use super::structure::stages::stages;
use crate::graph::network::{NONE, Network, SINK, SOURCE};
use crate::run::{Halt, MayHalt, Meter, Run, footprint, unless_memory};

/// How a method gives up. Too much effort is like too much memory: another method may still succeed.
const TOO_HARD: Halt = Halt::MEMORY;

/// An attempt's result, or `None` if it was too hard.
pub(crate) fn attempt<T>(result: Result<T, Halt>) -> Result<Option<T>, Halt> {
    unless_memory(result.map(Some))
}

/// What each arc of a network adds to a path.
pub(crate) type Values<'a, R> = &'a dyn Fn(u32) -> <R as Semiring>::Value;

/// The sum over all paths, or `None` if there are no paths.
pub(crate) type Summed<R> = Result<Option<<R as Semiring>::Value>, Halt>;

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
    fn intern(&mut self, _value: &mut Self::Value) -> MayHalt {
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

/// The sets of one size are all that is held at once, and past this they outgrow memory.
const MOST_NODES: usize = 24;

/// The arcs inside one component, between its nodes numbered from zero.
struct Inside<V> {
    arcs: Vec<(u32, u32, V)>,
    /// The paths that enter at each node.
    entries: Vec<Option<V>>,
    exits: Vec<u32>,
}

type ByNode<R> = Vec<Option<<R as Semiring>::Value>>;

/// An estimate of the work for these components: an arc applies to a quarter of the sets.
fn work_by_subsets(network: &Network, components: &[Vec<u32>]) -> f64 {
    let work = |nodes: &Vec<u32>| {
        let arcs: usize = nodes.iter().map(|&node| network.arcs_from(node).len()).sum();
        if nodes.len() > MOST_NODES { f64::INFINITY } else { (arcs << nodes.len()) as f64 / 4.0 }
    };
    components.iter().map(work).sum()
}

impl<R: Semiring> PathSum<'_, R> {
    /// The sum for any network, if it is acyclic.
    pub(crate) fn acyclic(&mut self, network: &Network, values: Values<'_, R>) -> Summed<R> {
        let mut lease = self.run.lease();
        lease.grow(2 * size_of::<u32>() * network.node_count())?;
        let order = topological_order(network, self.meter)?.ok_or(TOO_HARD)?;
        self.sweep(network, values, &mut order.chunks(1), false)
    }

    /// The sum for one of the [`stages`] of a network.
    pub(crate) fn stage(&mut self, network: &Network, values: Values<'_, R>) -> Summed<R> {
        self.block(network, values, true)
    }

    /// Picks the method. Only an outermost block `splits` into large components, each of which is a
    /// new problem for each of its exits; so the nesting is never deeper than two.
    fn block(&mut self, network: &Network, values: Values<'_, R>, splits: bool) -> Summed<R> {
        if let Some(sum) = attempt(self.acyclic(network, values))? {
            return Ok(sum);
        }
        let mut lease = self.run.lease();
        lease.grow(16 * network.arc_count() + 96 * network.node_count())?;
        let components = components(network, self.meter)?;
        let mut by_exits = false;
        if components.iter().any(|nodes| nodes.len() > TINY) {
            let by_subsets = work_by_subsets(network, &components);
            let effort = self.effort.min(by_subsets);
            if let Some(sum) = attempt(self.within(effort).tables(network, values))? {
                return Ok(sum);
            }
            by_exits = by_subsets > self.effort;
        }
        // The terminals are components of their own, so three means that nothing splits.
        if by_exits && !(splits && components.len() > 3) {
            return Err(TOO_HARD);
        }
        self.sweep(network, values, &mut components.iter().map(Vec::as_slice), by_exits)
    }

    fn within(&mut self, effort: f64) -> PathSum<'_, R> {
        PathSum { semiring: self.semiring, run: self.run, meter: self.meter, effort }
    }

    /// The interned sum for any network, if all its stages are within the effort.
    pub(crate) fn any(&mut self, network: &Network, values: Values<'_, R>) -> Summed<R> {
        let Some(mut sum) = attempt(self.acyclic(network, values))? else {
            return self.by_stages(network, values, true);
        };
        sum.iter_mut().try_for_each(|sum| self.semiring.intern(sum))?;
        Ok(sum)
    }

    fn by_stages(&mut self, network: &Network, values: Values<'_, R>, splits: bool) -> Summed<R> {
        let (mut lease, mut product) = (self.run.lease(), None);
        for stage in stages(network, self.meter, &mut lease)? {
            let values = |arc: u32| values(stage.origins[arc as usize]);
            let Some(sum) = self.block(&stage.network, &values, splits)? else { return Ok(None) };
            self.extend(&mut product, sum)?;
        }
        Ok(product)
    }

    /// Appends a stage's sum to the product of those before it, if there were any.
    pub(crate) fn extend(&mut self, product: &mut Option<R::Value>, mut sum: R::Value) -> MayHalt {
        self.semiring.intern(&mut sum)?;
        if let Some(before) = product {
            sum = self.semiring.times(before, &sum);
            self.semiring.intern(&mut sum)?;
        }
        *product = Some(sum);
        Ok(())
    }

    /// Sums paths across strongly connected components in topological order. It crosses each by
    /// subsets, or else `by_exits` unless it is tiny.
    ///
    /// A path that leaves a component never returns, so all that matters afterwards is the node where
    /// it enters the next. On an acyclic network every component is one node, and this is linear.
    pub(super) fn sweep(
        &mut self,
        network: &Network,
        values: Values<'_, R>,
        components: &mut dyn Iterator<Item = &[u32]>,
        by_exits: bool,
    ) -> Summed<R> {
        let mut lease = self.run.batched_lease();
        lease.grow(network.node_count() * (size_of::<Option<R::Value>>() + size_of::<u32>()))?;
        let mut sums = vec![None; network.node_count()];
        sums[SOURCE as usize] = Some(self.semiring.one());
        // Each node's place in the component under way.
        let mut places = vec![NONE; network.node_count()];
        let bytes = |sum: &Option<R::Value>| footprint(sum.as_ref().map_or(0, R::heap_bytes));
        for nodes in components {
            if nodes == [SINK] {
                continue;
            }
            for (&node, place) in nodes.iter().zip(0..) {
                places[node as usize] = place;
                lease.shrink(bytes(&sums[node as usize]));
            }
            if nodes.len() > 1 {
                let (mut arcs, mut exits, mut paid) = (Vec::new(), Vec::new(), self.run.lease());
                for (&node, place) in nodes.iter().zip(0..) {
                    paid.reserve(&mut arcs, network.arcs_from(node).len())?;
                    for arc in network.arcs_from(node) {
                        match places[network.head(arc) as usize] {
                            NONE if exits.last() == Some(&place) => {}
                            NONE => exits.push(place),
                            next => arcs.push((place, next, values(arc))),
                        }
                    }
                }
                let entries = nodes.iter().map(|&node| sums[node as usize].take()).collect();
                let ends = self.cross(Inside { arcs, entries, exits }, by_exits)?;
                nodes.iter().zip(ends).for_each(|(&node, sum)| sums[node as usize] = sum);
            }
            for &node in nodes {
                let Some(mut sum) = sums[node as usize].take() else { continue };
                self.semiring.intern(&mut sum)?;
                for arc in network.arcs_from(node) {
                    self.meter.tick()?;
                    let next = network.head(arc);
                    if next != node && (nodes.len() == 1 || places[next as usize] == NONE) {
                        let onward = &mut sums[next as usize];
                        lease.shrink(bytes(onward));
                        self.semiring.include(onward, self.semiring.times(&sum, &values(arc)));
                        lease.grow(bytes(onward))?;
                    }
                }
            }
            for &node in nodes {
                places[node as usize] = NONE;
            }
        }
        Ok(sums[SINK as usize].take())
    }

    /// Turns the sums of the paths that enter a component into those of the paths that may leave.
    fn cross(&mut self, mut inside: Inside<R::Value>, by_exits: bool) -> Result<ByNode<R>, Halt> {
        inside.entries.iter_mut().flatten().try_for_each(|entry| self.semiring.intern(entry))?;
        if !by_exits || inside.entries.len() <= TINY {
            return self.subsets(&inside);
        }
        let mut ends = vec![None; inside.entries.len()];
        let effort = self.effort / inside.exits.len() as f64;
        for &exit in &inside.exits {
            ends[exit as usize] = self.within(effort).leave_by(&inside, exit)?;
        }
        Ok(ends)
    }

    /// Poses the paths that end at one node of a component as a network of their own, in which the
    /// arc from the source to an entry is worth all the paths that lead there.
    fn leave_by(&mut self, inside: &Inside<R::Value>, exit: u32) -> Summed<R> {
        let Inside { arcs, entries, .. } = inside;
        let name = |place: u32| if place == exit { SINK } else { place + 2 };
        let inner = arcs.iter().filter(|(tail, ..)| *tail != exit);
        let inner = inner.map(|(tail, head, value)| (name(*tail), name(*head), value));
        let entering = entries.iter().zip(0..);
        let entering = entering.filter_map(|(sum, at)| Some((SOURCE, name(at), sum.as_ref()?)));
        let (mut ends, mut values, mut lease) = (Vec::new(), Vec::new(), self.run.lease());
        lease.reserve(&mut ends, arcs.len() + entries.len())?;
        lease.reserve(&mut values, arcs.len() + entries.len())?;
        for ((tail, head, value), label) in inner.chain(entering).zip(0..) {
            ends.push((tail, head, label));
            values.push(value);
        }
        let nodes = entries.len() + 2;
        let (network, labels) = Network::from_arcs(nodes, ends.iter().copied(), self.meter)?;
        self.by_stages(&network, &|arc| values[labels[arc as usize] as usize].clone(), false)
    }

    /// For each node, the paths that enter a small component anywhere and end at that node (Held and
    /// Karp). Two that use the same nodes and end at the same one can go on in the same ways, so they
    /// need only one entry: 2ⁿ entries for each node, where there may be n! paths.
    fn subsets(&mut self, inside: &Inside<R::Value>) -> Result<ByNode<R>, Halt> {
        let nodes = inside.entries.len();
        let mut totals = vec![None; nodes];
        // A layer holds the sets of one size that some path uses, each with a sum for each end.
        let (mut sets, mut sums) = (Vec::<u32>::new(), ByNode::<R>::new());
        for node in (0..nodes).filter(|&node| inside.entries[node].is_some()) {
            sets.push(1 << node);
            sums.extend((0..nodes).map(|end| inside.entries[node].clone().filter(|_| end == node)));
        }
        let mut fixed = self.run.lease();
        fixed.grow(size_of::<u32>() << nodes)?;
        // One more than each set's place in its layer.
        let mut places = vec![0_u32; 1 << nodes];
        let mut _paid = self.run.lease();
        while !sets.is_empty() {
            let mut lease = self.run.batched_lease();
            let (mut next_sets, mut next_sums) = (Vec::new(), Vec::new());
            for (&set, ends) in sets.iter().zip(sums.chunks_mut(nodes)) {
                for (total, end) in totals.iter_mut().zip(&mut *ends) {
                    if let Some(sum) = end {
                        self.semiring.intern(sum)?;
                        self.semiring.include(total, sum.clone());
                    }
                }
                for (tail, head, value) in &inside.arcs {
                    self.meter.tick()?;
                    let sum = ends[*tail as usize].as_ref().filter(|_| set >> head & 1 == 0);
                    let Some(sum) = sum else { continue };
                    let place = &mut places[(set | 1 << head) as usize];
                    if *place == 0 {
                        lease.reserve(&mut next_sets, 1)?;
                        lease.reserve(&mut next_sums, nodes)?;
                        next_sets.push(set | 1 << head);
                        next_sums.resize(next_sums.len() + nodes, None);
                        *place = next_sets.len() as u32;
                    }
                    let longer = self.semiring.times(sum, value);
                    let slot = &mut next_sums[(*place as usize - 1) * nodes + *head as usize];
                    if slot.is_none() && R::heap_bytes(&longer) > 0 {
                        lease.grow(footprint(R::heap_bytes(&longer)))?;
                    }
                    self.semiring.include(slot, longer);
                }
            }
            (sets, sums, _paid) = (next_sets, next_sums, lease);
        }
        Ok(totals)
    }
}
