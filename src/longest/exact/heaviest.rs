//! The semiring that keeps one longest path.

use super::{PathSum, Semiring, attempt};
use crate::graph::network::{NONE, Network, SINK, SOURCE, Weighted, id};
use crate::run::{Halt, Lease, MayHalt, Meter, Run};

/// The arcs of a path, if one was found.
pub(crate) type MaybePath = Result<Option<Vec<u32>>, Halt>;

/// Which networks [`longest`] accepts.
#[derive(Clone, Copy)]
pub(crate) enum Scope {
    /// Any, but it is too hard unless acyclic.
    Acyclic,
    /// A stage, within this effort.
    Stage(f64),
    /// Any whose blocks are each within this effort.
    Blocks(f64),
}

/// A longest path from source to sink, unless there is none or it is too hard to find.
pub(crate) fn longest(graph: &Weighted, scope: Scope, meter: &mut Meter) -> MaybePath {
    let (network, run) = (&graph.network, &meter.run().clone());
    let values = &|arc| Heaviest::arc(graph.cost(arc), arc);
    let mut sum = PathSum { semiring: &mut Heaviest::new(graph, run), run, meter, effort: 0.0 };
    let best = attempt(match scope {
        Scope::Acyclic => sum.acyclic(network, values),
        Scope::Stage(effort) => sum.within(effort).stage(network, values),
        Scope::Blocks(effort) => sum.within(effort).by_stages(network, values, false),
    })?;
    Ok(best.flatten().map(|best| sum.semiring.path(&best)))
}

/// A path has an id: the number of an arc, or past those, that of a pair of shorter paths. So a
/// value is small, and joining two copies neither.
pub(crate) struct Heaviest<'a> {
    graph: &'a Weighted,
    pairs: Vec<[u32; 2]>,
    lease: Lease,
}

#[derive(Clone, Copy)]
pub(crate) struct HeaviestPath {
    cost: u64,
    /// Once interned, the second is `NONE`. Only a path that is kept is given a place.
    ids: [u32; 2],
}

impl<'a> Heaviest<'a> {
    pub(crate) fn new(graph: &'a Weighted, run: &Run) -> Self {
        Self { graph, pairs: Vec::new(), lease: run.lease() }
    }

    #[inline]
    pub(crate) fn arc(cost: u64, arc: u32) -> HeaviestPath {
        HeaviestPath { cost, ids: [arc, NONE] }
    }

    /// The arcs of a path from source to sink, in order.
    pub(crate) fn path(&self, best: &HeaviestPath) -> Vec<u32> {
        let (mut arcs, mut stack) = (Vec::new(), best.ids.to_vec());
        while let Some(path_id) = stack.pop() {
            match (path_id as usize).checked_sub(self.graph.network.arc_count()) {
                None => arcs.push(path_id),
                Some(pair) => stack.extend(self.pairs.get(pair).into_iter().flatten()),
            }
        }
        orient(self.graph, arcs)
    }
}

impl Semiring for Heaviest<'_> {
    type Value = HeaviestPath;

    fn one(&self) -> HeaviestPath {
        HeaviestPath { cost: 0, ids: [NONE; 2] }
    }

    #[inline]
    fn times(&self, a: &HeaviestPath, b: &HeaviestPath) -> HeaviestPath {
        HeaviestPath { cost: self.graph.arithmetic.add(a.cost, b.cost), ids: [a.ids[0], b.ids[0]] }
    }

    #[inline]
    fn add(&self, sum: &mut HeaviestPath, other: HeaviestPath) {
        if other.cost > sum.cost {
            *sum = other;
        }
    }

    fn are_alike(&self, a: &HeaviestPath, b: &HeaviestPath) -> bool {
        a.cost == b.cost
    }

    #[inline]
    fn intern(&mut self, best: &mut HeaviestPath) -> MayHalt {
        let [a, b] = best.ids;
        let mut path_id = a.min(b);
        if a.max(b) != NONE {
            path_id = next_path_id(&self.graph.network, self.pairs.len())?;
            self.lease.reserve(&mut self.pairs, 1)?;
            self.pairs.push(best.ids);
        }
        best.ids = [path_id, NONE];
        Ok(())
    }
}

/// The id that follows the network's arcs and `made` others.
#[inline]
pub(crate) fn next_path_id(network: &Network, made: usize) -> Result<u32, Halt> {
    let path_id = network.arc_count() + made;
    if path_id < NONE as usize { Ok(id(path_id)) } else { Err(Halt::MEMORY) }
}

/// Puts the arcs of a longest path in order.
///
/// Where a method took two opposite arcs for one undirected edge, an arc may point against the
/// path. It is replaced by its twin: the n-th of the heaviest arcs one way stands for the n-th of
/// those the other way, so different sets of arcs stay different paths.
pub(crate) fn orient(graph: &Weighted, mut arcs: Vec<u32>) -> Vec<u32> {
    // Each node holds the exclusive or of its two arcs, so the arc that arrives gives the next.
    let (network, mut links) = (&graph.network, foldhash::HashMap::<u32, u32>::default());
    arcs.reverse();
    let tails = [SOURCE].into_iter().chain(arcs.iter().map(|&arc| network.head(arc)));
    if arcs.iter().zip(tails).all(|(arc, tail)| network.arcs_from(tail).contains(arc)) {
        return arcs;
    }
    for arc in arcs.drain(..) {
        *links.entry(network.tail(arc)).or_default() ^= arc;
        *links.entry(network.head(arc)).or_default() ^= arc;
    }
    let (mut here, mut arc) = (SOURCE, 0);
    while here != SINK {
        arc ^= links[&here];
        let forward = if network.head(arc) == here { twin(graph, arc) } else { arc };
        arcs.push(forward);
        here = network.head(forward);
    }
    arcs
}

fn twin(graph: &Weighted, arc: u32) -> u32 {
    let (network, cost) = (&graph.network, |arc| graph.cost(arc));
    let (tail, head) = (network.tail(arc), network.head(arc));
    let alike = |from, to| {
        network.arcs_from(from).filter(move |&it| network.head(it) == to && cost(it) == cost(arc))
    };
    let place = alike(tail, head).take_while(|&other| other != arc).count();
    alike(head, tail).nth(place).expect("only edges that are alike both ways lose their direction")
}
