//! The paths that repeat no state, cheapest first: Yen's method with Lawler's partition.
//!
//! Each path that is found splits what is left of its subproblem into one subproblem for each place
//! where another path could leave it. A subproblem is searched, by A\*, only once its lower bound is
//! the least. After the first search the distances to a goal within all that it saw become the
//! heuristic, so later ones go nearly straight there. Nothing here is compiled for each problem.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::graph::interner::{Choice, MOST_IDS, NumberedSpace};
use crate::graph::network::{NONE, Network, SINK, SOURCE, id};
use crate::problem::Cost;
use crate::run::{Error, Halt, Lease, MayHalt, Meter, Run};

/// The source and the sink come before the states.
const FIRST_STATE: usize = 2;
/// The estimate of a node from which the sink cannot be reached.
const NEVER: u64 = u64::MAX;

struct Node {
    /// `None` until it is expanded.
    arcs: Option<Range<u32>>,
    estimate: u64,
    /// The search that last reached it, at what cost, and by which arc; `NONE` for a node of the
    /// prefix, which may not be entered.
    search: u32,
    cost: u64,
    arrival: u32,
}

#[derive(Clone, Copy)]
struct Arc {
    tail: u32,
    head: u32,
    cost: u64,
}

/// The paths that begin with the first `kept` of `arcs`, and go on by none of `banned`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subproblem {
    bound: u64,
    /// Otherwise `arcs` is its best path, and `bound` that path's cost.
    is_unsearched: bool,
    arcs: std::sync::Arc<[u32]>,
    kept: usize,
    banned: Vec<u32>,
    /// The steps after which its search yields to a subproblem with a lower bound, since it may have
    /// no path and no end. They double each time.
    steps: u64,
}

const FIRST_STEPS: u64 = 1 << 10;

impl Subproblem {
    fn new(bound: u64, arcs: std::sync::Arc<[u32]>, kept: usize, banned: Vec<u32>) -> Self {
        Self { bound, is_unsearched: true, arcs, kept, banned, steps: FIRST_STEPS }
    }
}

pub(crate) struct Cheapest {
    nodes: Vec<Node>,
    arcs: Vec<Arc>,
    subproblems: BinaryHeap<Reverse<Subproblem>>,
    /// The subproblem whose path was given last, which is split when another is asked for.
    given: Option<Subproblem>,
    searches: u32,
    /// The sum of two keys.
    add: fn(u64, u64) -> Option<u64>,
    is_integral: bool,
    has_overflowed: bool,
    meter: Meter,
    lease: Lease,
}

impl Cheapest {
    pub(crate) fn new<C: Cost>(run: &Run) -> Self {
        Self {
            nodes: Vec::new(),
            arcs: Vec::new(),
            subproblems: [Reverse(Subproblem::new(0, [].into(), 0, Vec::new()))].into(),
            given: None,
            searches: 0,
            add: |a, b| Some(C::from_key(a).checked_add(C::from_key(b))?.key()),
            is_integral: C::INTEGRAL,
            has_overflowed: false,
            meter: run.meter(),
            lease: run.batched_lease(),
        }
    }

    /// The next path, as the number of its start and the choice made at each state.
    pub(crate) fn next(
        &mut self,
        space: &mut dyn NumberedSpace,
    ) -> Result<Option<(usize, Vec<Choice>)>, Halt> {
        if let Some(given) = self.given.take() {
            if self.searches == 1 {
                self.improve_estimates(given.bound)?;
            }
            self.split(&given)?;
        }
        while let Some(Reverse(mut subproblem)) = self.subproblems.pop() {
            if subproblem.is_unsearched {
                if self.search(&mut subproblem, space)? {
                    self.subproblems.push(Reverse(subproblem));
                }
                continue;
            }
            let arcs = &self.given.insert(subproblem).arcs;
            let choice = |&arc: &u32| {
                let Arc { tail, cost, .. } = self.arcs[arc as usize];
                (arc - self.nodes[tail as usize].arcs.as_ref().map_or(0, |arcs| arcs.start), cost)
            };
            let start = self.arcs[arcs[0] as usize].head as usize - FIRST_STATE;
            return Ok(Some((start, arcs[1..arcs.len() - 1].iter().map(choice).collect())));
        }
        if self.has_overflowed { Err(Error::CostOverflow.into()) } else { Ok(None) }
    }

    fn split(&mut self, given: &Subproblem) -> MayHalt {
        self.lease.grow(given.arcs.len() * (2 * size_of::<Subproblem>() + 40))?;
        let mut paid = 0;
        for (place, &taken) in given.arcs.iter().enumerate() {
            self.meter.tick()?;
            let Arc { tail, cost, .. } = self.arcs[taken as usize];
            if place >= given.kept {
                let inherited = if place == given.kept { &given.banned[..] } else { &[] };
                let banned = [inherited, &[taken]].concat();
                let others = self.nodes[tail as usize].arcs.clone().into_iter().flatten();
                let bounds = others.filter(|arc| !banned.contains(arc)).filter_map(|arc| {
                    let Arc { head, cost, .. } = self.arcs[arc as usize];
                    let rest = self.nodes[head as usize].estimate;
                    let total = || (self.add)((self.add)(paid, cost)?, rest);
                    (rest != NEVER).then(|| total().unwrap_or(u64::MAX))
                });
                if let Some(bound) = bounds.min() {
                    let (bound, arcs) = (bound.max(given.bound), given.arcs.clone());
                    self.subproblems.push(Reverse(Subproblem::new(bound, arcs, place, banned)));
                }
            }
            paid = (self.add)(paid, cost).ok_or(Error::CostOverflow)?;
        }
        Ok(())
    }

    /// Finds the subproblem's best path or raises its bound, and says whether it may have a path.
    fn search(
        &mut self,
        subproblem: &mut Subproblem,
        space: &mut dyn NumberedSpace,
    ) -> Result<bool, Halt> {
        if self.nodes.is_empty() {
            self.add_nodes(space)?;
        }
        self.searches += 1;
        let (search, prefix) = (self.searches, &subproblem.arcs[..subproblem.kept]);
        let (mut spur, mut paid) = (SOURCE, 0);
        for &arc in prefix {
            let Arc { head, cost, .. } = self.arcs[arc as usize];
            (spur, paid) = (head, (self.add)(paid, cost).ok_or(Error::CostOverflow)?);
            let node = &mut self.nodes[head as usize];
            (node.search, node.cost, node.arrival) = (search, 0, NONE);
        }

        let mut queue = BinaryHeap::from([(Reverse(0), paid, spur)]);
        let next_bound = self.subproblems.peek().map_or(u64::MAX, |Reverse(other)| other.bound);
        let mut steps = 0;
        while let Some((Reverse(total), paid, tail)) = queue.pop() {
            self.meter.tick()?;
            steps += 1;
            if steps > subproblem.steps && total > next_bound {
                (subproblem.bound, subproblem.steps) = (total, 2 * steps);
                return Ok(true);
            }
            if tail != spur && paid > self.nodes[tail as usize].cost {
                continue;
            }
            if tail == SINK {
                let arrival = |node: u32| (node != spur).then(|| self.nodes[node as usize].arrival);
                let before = |&arc: &u32| arrival(self.arcs[arc as usize].tail);
                let mut arcs: Vec<u32> = std::iter::successors(arrival(SINK), before).collect();
                arcs.extend(prefix.iter().rev());
                arcs.reverse();
                self.lease.grow(size_of_val(&*arcs))?;
                (subproblem.bound, subproblem.arcs) = (paid, arcs.into());
                subproblem.is_unsearched = false;
                return Ok(true);
            }
            for arc in self.expand(tail, space)? {
                let Arc { head, cost, .. } = self.arcs[arc as usize];
                let (node, cost) = (&mut self.nodes[head as usize], (self.add)(paid, cost));
                let is_worse = node.search == search && cost.is_none_or(|cost| cost >= node.cost);
                let is_banned = tail == spur && subproblem.banned.contains(&arc);
                if is_worse || is_banned || node.estimate == NEVER {
                    continue;
                }
                match cost.and_then(|cost| Some((cost, (self.add)(cost, node.estimate)?))) {
                    Some((cost, total)) => {
                        (node.search, node.cost, node.arrival) = (search, cost, arc);
                        queue.push((Reverse(total), cost, head));
                    }
                    None => self.has_overflowed = true,
                }
            }
        }
        Ok(false)
    }

    fn expand(&mut self, tail: u32, space: &mut dyn NumberedSpace) -> Result<Range<u32>, Halt> {
        if let Some(arcs) = &self.nodes[tail as usize].arcs {
            return Ok(arcs.clone());
        }
        let (mut moves, state) = (Vec::new(), (tail as usize).checked_sub(FIRST_STATE));
        match state {
            Some(state) => space.arcs(state, &mut moves)?,
            None => moves.extend((0..space.len()).map(|start| (start, 0))),
        }
        self.add_nodes(space)?;
        let first = self.arcs.len();
        if first + moves.len() >= MOST_IDS {
            return Err(Halt::MEMORY);
        }
        self.lease.reserve(&mut self.arcs, moves.len() + 1)?;
        let arc = |(head, cost)| Arc { tail, head: id(FIRST_STATE + head), cost };
        self.arcs.extend(moves.into_iter().map(arc));
        if state.is_some_and(|state| space.is_goal(state)) {
            self.arcs.push(Arc { tail, head: SINK, cost: 0 });
        }
        Ok(self.nodes[tail as usize].arcs.insert(id(first)..id(self.arcs.len())).clone())
    }

    fn add_nodes(&mut self, space: &dyn NumberedSpace) -> MayHalt {
        for number in self.nodes.len()..FIRST_STATE + space.len() {
            let estimate =
                number.checked_sub(FIRST_STATE).map_or(Ok(0), |it| space.estimate(it))?;
            // The second share is for the queue of a search.
            self.lease.reserve(&mut self.nodes, 1)?;
            self.lease.grow(24)?;
            self.nodes.push(Node { arcs: None, estimate, search: 0, cost: 0, arrival: NONE });
        }
        Ok(())
    }

    /// Dijkstra's algorithm backwards, from the sink and from each node that was not expanded. No
    /// path beats the optimum, so what is left from such a node is at least that less its cost.
    fn improve_estimates(&mut self, optimum: u64) -> MayHalt {
        let mut lease = self.lease.run().lease();
        lease.grow(24 * self.arcs.len() + 4 * self.nodes.len())?;
        let turned = self.arcs.iter().zip(0..).map(|(arc, label)| (arc.head, arc.tail, label));
        let (into, labels) = Network::from_arcs(self.nodes.len(), turned, &mut self.meter)?;
        let mut queue = BinaryHeap::new();
        for (node, number) in self.nodes.iter_mut().zip(0..) {
            if node.arcs.is_some() {
                node.estimate = NEVER;
                continue;
            }
            if node.search == 1 {
                let left = if self.is_integral {
                    optimum.saturating_sub(node.cost)
                } else {
                    (f64::from_bits(optimum) - f64::from_bits(node.cost)).max(0.0).to_bits()
                };
                node.estimate = node.estimate.max(left).min(NEVER - 1);
            }
            queue.push(Reverse((node.estimate, number)));
        }
        while let Some(Reverse((rest, head))) = queue.pop() {
            self.meter.tick()?;
            if rest > self.nodes[head as usize].estimate {
                continue;
            }
            for arc in into.arcs_from(head) {
                let Arc { tail, cost, .. } = self.arcs[labels[arc as usize] as usize];
                // Any estimate that is too low will do for a sum that overflows.
                let through = (self.add)(rest, cost).unwrap_or(rest).min(NEVER - 1);
                if through < self.nodes[tail as usize].estimate {
                    self.nodes[tail as usize].estimate = through;
                    queue.push(Reverse((through, tail)));
                }
            }
        }
        Ok(())
    }
}
