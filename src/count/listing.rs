//! Lists the paths of a network lazily: all of them, or the longest.

use std::ops::Range;

use crate::graph::network::{NONE, Network, SINK, SOURCE, Weighted};
use crate::longest::block_graph::BlockGraph;
use crate::longest::bound::UpperBound;
use crate::longest::exact::{FULL_EFFORT, PathSum, Semiring, attempt, next_path_id, orient};
use crate::longest::solver;
use crate::run::{Error, Halt, Lease, MayHalt, Meter, Run};

type Advance = dyn FnMut(&Network, &mut Meter, &mut Vec<u32>) -> Result<bool, Halt> + Send;
/// Says whether to extend a path, given its arcs and the nodes on it before its last.
type Extends = dyn FnMut(&[u32], &[bool], &mut Meter) -> Result<bool, Halt> + Send;
type NextPath<'a> = Result<Option<&'a [u32]>, Halt>;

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
    pub(crate) fn next(&mut self, network: &Network) -> NextPath<'_> {
        Ok((self.advance)(network, &mut self.meter, &mut self.path)?.then_some(&self.path))
    }

    /// Adds one to `listed` for each path `of` the network, until it is `most`.
    pub(super) fn count(mut self, of: &Network, most: u64, listed: &mut u64) -> MayHalt {
        while *listed < most && self.next(of)?.is_some() {
            *listed += 1;
        }
        Ok(())
    }

    pub(super) fn all(network: &Network, run: &Run) -> Result<Self, Halt> {
        Ok(Self::filtered(SimplePaths::new(network, run)?, run, Box::new(|_, _, _| Ok(true))))
    }

    fn filtered(mut paths: SimplePaths, run: &Run, mut keep: Box<Extends>) -> Self {
        let advance = move |network: &Network, meter: &mut Meter, path: &mut Vec<u32>| {
            Ok(paths.next(network, meter, &mut *keep)?.map(|next| next.clone_into(path)).is_some())
        };
        Self::new(run, Box::new(advance))
    }

    pub(super) fn longest(graph: &Weighted, run: &Run) -> Result<Self, Halt> {
        let Weighted { ref network, arithmetic, .. } = *graph;
        let mut forest = Forest { graph, ends: Vec::new(), pairs: Vec::new(), lease: run.lease() };
        let (meter, effort) = (&mut run.meter(), FULL_EFFORT / 100.0);
        let mut path_sum = PathSum { semiring: &mut forest, run, meter, effort };
        let values = &|arc| Alternatives::arc(graph.cost(arc), arc);
        let Some(root) = attempt(path_sum.any(network, values))? else {
            drop(forest);
            return Ok(Self::by_bounds(graph.copy(run)?, run)?.0);
        };
        // Sums stop at the greatest cost, where paths of different costs would seem to tie.
        if root.as_ref().is_some_and(|root| root.cost == arithmetic.greatest()) {
            return Err(Error::CostOverflow.into());
        }
        let mut sets = root.map(|root| forest.into_sets(&root)).into_iter().flatten();
        let graph = graph.copy(run)?;
        let advance = move |_: &Network, meter: &mut Meter, path: &mut Vec<u32>| {
            let Some(arcs) = sets.next() else { return Ok(false) };
            meter.ticks(arcs.len())?;
            *path = orient(&graph, arcs);
            Ok(true)
        };
        Ok(Self::new(run, Box::new(advance)))
    }

    /// Finds the greatest cost, and then follows every prefix whose bound allows it.
    pub(crate) fn by_bounds(graph: Weighted, run: &Run) -> Result<(Self, u64), Halt> {
        let (arithmetic, mut optimum) = (graph.arithmetic, 0);
        solver::solve(&graph, run, &mut |path, _| {
            optimum = graph.total(path);
            Ok(true)
        })?;
        let block = BlockGraph::new(graph, run, &mut run.meter())?;
        let paths = SimplePaths::new(&block.network, run)?;
        let mut upper_bound = UpperBound::default();
        let keep = move |path: &[u32], visited: &[bool], meter: &mut Meter| {
            meter.ticks(block.network.arc_count())?;
            let head = block.network.head(path[path.len() - 1]);
            let rest = upper_bound.bound(&block, head, visited);
            let most = rest.map(|rest| arithmetic.add(block.total(path), rest));
            Ok(most.is_some_and(|most| most > optimum || arithmetic.ties(most, optimum)))
        };
        Ok((Self::filtered(paths, run, Box::new(keep)), optimum))
    }
}

struct PathNode {
    node: u32,
    arcs: Range<u32>,
    /// Whether the sink may be reachable from here.
    may_reach_sink: bool,
}

/// The simple paths one at a time, by Johnson's blocking.
///
/// A node from which the sink could not be reached stays blocked until one of the nodes that stood
/// in its way leaves the path. So such a region is searched once, and the time from one path to
/// the next is linear in the network.
struct SimplePaths {
    frames: Vec<PathNode>,
    /// The arc into each frame but the first, and then the arc being tried.
    path: Vec<u32>,
    on_path: Vec<bool>,
    blocked: Vec<bool>,
    /// For each node, a linked list of the arcs into it whose tails wait for it to be unblocked.
    first_waiting: Vec<u32>,
    /// For each arc in such a list, its tail and the next arc.
    waiting: Vec<Option<(u32, u32)>>,
    unblocking: Vec<u32>,
    _lease: Lease,
}

impl SimplePaths {
    fn new(network: &Network, run: &Run) -> Result<Self, Halt> {
        let (nodes, mut lease) = (network.node_count(), run.lease());
        lease.grow(32 * nodes + 12 * network.arc_count())?;
        let mut paths = Self {
            frames: Vec::with_capacity(nodes),
            path: Vec::with_capacity(nodes),
            on_path: vec![false; nodes],
            blocked: vec![false; nodes],
            first_waiting: vec![NONE; nodes],
            waiting: vec![None; network.arc_count()],
            unblocking: Vec::new(),
            _lease: lease,
        };
        paths.enter(network, SOURCE);
        Ok(paths)
    }

    /// The arcs of the next path of which `keep` accepts every prefix.
    fn next(&mut self, network: &Network, meter: &mut Meter, keep: &mut Extends) -> NextPath<'_> {
        while let depth @ 1.. = self.frames.len() {
            meter.tick()?;
            let frame = &mut self.frames[depth - 1];
            let Some(arc) = frame.arcs.next() else {
                self.leave(network);
                continue;
            };
            let next = network.head(arc);
            if self.blocked[next as usize] || self.on_path[next as usize] {
                continue;
            }
            self.path.truncate(depth - 1);
            self.path.push(arc);
            if !keep(&self.path, &self.on_path, meter)? {
                // What was refused now may be wanted after another prefix.
                frame.may_reach_sink = true;
            } else if next == SINK {
                frame.may_reach_sink = true;
                return Ok(Some(&self.path));
            } else {
                meter.expand()?;
                meter.generate(network.arcs_from(next).len());
                self.enter(network, next);
            }
        }
        Ok(None)
    }

    fn enter(&mut self, network: &Network, node: u32) {
        (self.on_path[node as usize], self.blocked[node as usize]) = (true, true);
        self.frames.push(PathNode { node, arcs: network.arcs_from(node), may_reach_sink: false });
    }

    fn leave(&mut self, network: &Network) {
        let Some(PathNode { node, may_reach_sink, .. }) = self.frames.pop() else { return };
        self.on_path[node as usize] = false;
        if !may_reach_sink {
            for arc in network.arcs_from(node) {
                let first = &mut self.first_waiting[network.head(arc) as usize];
                let waiting = &mut self.waiting[arc as usize];
                waiting.get_or_insert_with(|| (node, std::mem::replace(first, arc)));
            }
            return;
        }
        if let Some(below) = self.frames.last_mut() {
            below.may_reach_sink = true;
        }
        self.unblocking.push(node);
        while let Some(node) = self.unblocking.pop() {
            self.blocked[node as usize] = false;
            let mut arc = std::mem::replace(&mut self.first_waiting[node as usize], NONE);
            while let Some((tail, next)) = self.waiting.get_mut(arc as usize).and_then(Option::take)
            {
                self.unblocking.extend(self.blocked[tail as usize].then_some(tail));
                arc = next;
            }
        }
    }
}

/// The semiring that keeps every longest path, in a shared forest from which they can be listed.
///
/// A node is an arc or, numbered on from the arcs, a choice among pairs of earlier nodes. The
/// forest takes no more room than the tables that made it, however many paths it holds.
struct Forest<'a> {
    graph: &'a Weighted,
    /// The choices of node `i` are `pairs[ends[i - 1]..ends[i]]`.
    ends: Vec<usize>,
    pairs: Vec<[u32; 2]>,
    lease: Lease,
}

/// The choices of a node that is not yet in the forest. Once interned it is one choice, of one node and `NONE`.
#[derive(Clone)]
struct Alternatives {
    cost: u64,
    first: [u32; 2],
    others: Vec<[u32; 2]>,
}

impl Alternatives {
    fn arc(cost: u64, arc: u32) -> Self {
        Self { cost, first: [arc, NONE], others: Vec::new() }
    }

    fn choices(&self) -> impl Iterator<Item = [u32; 2]> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }
}

impl Semiring for Forest<'_> {
    type Value = Alternatives;

    fn one(&self) -> Alternatives {
        Alternatives::arc(0, NONE)
    }

    fn times(&self, a: &Alternatives, b: &Alternatives) -> Alternatives {
        let cost = self.graph.arithmetic.add(a.cost, b.cost);
        Alternatives { cost, first: [a.first[0], b.first[0]], others: Vec::new() }
    }

    fn add(&self, sum: &mut Alternatives, other: Alternatives) {
        if self.graph.arithmetic.ties(sum.cost, other.cost) {
            sum.others.extend(other.choices());
        } else if other.cost > sum.cost {
            *sum = other;
        }
    }

    fn are_alike(&self, a: &Alternatives, b: &Alternatives) -> bool {
        let cost = |[arc, _]: [u32; 2]| self.graph.keys.get(arc as usize);
        a.choices().map(cost).eq(b.choices().map(cost))
    }

    fn intern(&mut self, value: &mut Alternatives) -> MayHalt {
        let (Self { graph, ends, pairs, lease }, [a, b]) = (self, value.first);
        let mut node = a.min(b);
        if a.max(b) != NONE || !value.others.is_empty() {
            node = next_path_id(&graph.network, ends.len())?;
            lease.reserve(ends, 1)?;
            lease.reserve(pairs, 1 + value.others.len())?;
            pairs.extend(value.choices());
            ends.push(pairs.len());
        }
        *value = Alternatives::arc(value.cost, node);
        Ok(())
    }

    fn heap_bytes(value: &Alternatives) -> usize {
        size_of_val(&value.others[..])
    }
}

impl Forest<'_> {
    /// The sets of arcs that an interned node makes, each once.
    fn into_sets(self, value: &Alternatives) -> impl Iterator<Item = Vec<u32>> + use<> {
        let Self { graph, ends, pairs, lease } = self;
        let (root, first_choice) = (value.first[0], graph.network.arc_count());
        // For each choice met on the way, which was taken and how many there are.
        let mut taken = Some(Vec::<(usize, usize)>::new());
        std::iter::from_fn(move || {
            // The iterator owns the lease for as long as it owns the forest.
            let (choices, _lease) = (taken.as_mut()?, &lease);
            let (mut arcs, mut stack, mut met) = (Vec::new(), vec![root], 0);
            while let Some(node) = stack.pop() {
                let Some(number) = (node as usize).checked_sub(first_choice) else {
                    arcs.push(node);
                    continue;
                };
                let Some(&end) = ends.get(number) else { continue };
                let first = number.checked_sub(1).map_or(0, |before| ends[before]);
                choices.extend((met == choices.len()).then_some((0, end - first)));
                stack.extend(pairs[first + choices[met].0]);
                met += 1;
            }
            match choices.iter().rposition(|&(taken, of)| taken + 1 < of) {
                Some(last) => {
                    choices.truncate(last + 1);
                    choices[last].0 += 1;
                }
                None => taken = None,
            }
            Some(arcs)
        })
    }
}
