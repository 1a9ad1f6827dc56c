//! A problem's reachable space as a [`Network`], and paths in that network as solutions.
//!
//! This is the only part of the graph methods that is generic over the problem. It keeps no state
//! but the starts and no action at all, since the n-th arc of a node is its n-th successor.

use super::interner::{Interner, MOST_IDS};
use super::network::{Network, SINK, SOURCE, id};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Halt, Lease, Run, add, valid};

/// A network with a cost on each arc, whatever the problem's type of cost.
pub(crate) struct Weighted {
    pub(crate) network: Network,
    /// Each arc's cost, as its key.
    pub(crate) keys: Vec<u64>,
    pub(crate) is_integral: bool,
    _lease: Lease,
}

/// The source leads to each start, and each goal to the sink, at no cost. The states follow in
/// breadth-first order.
pub(crate) struct Space<S> {
    pub(crate) graph: Weighted,
    pub(crate) starts: Vec<S>,
}

/// How far an exploration has got.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) states: usize,
    /// How often a state was reached. In a tree, that is once each.
    pub(crate) arrivals: usize,
}

/// An exploration asks whether to go on each time that it has expanded this many more states.
const ASK_EVERY: usize = 256;
const FIRST_STATE: usize = 2;

#[derive(Default)]
struct Rows {
    offsets: Vec<u32>,
    heads: Vec<u32>,
    keys: Vec<u64>,
}

impl Rows {
    /// Pays for `arcs` more arcs, and for the rows of all the states that they may discover.
    #[inline]
    fn reserve(&mut self, lease: &mut Lease, states: usize, arcs: usize) -> Result<(), Halt> {
        if self.heads.len() + arcs > MOST_IDS {
            return Err(Halt::MEMORY);
        }
        let rows = FIRST_STATE + states + arcs + 1 - self.offsets.len();
        lease.reserve(&mut self.offsets, rows)?;
        lease.reserve(&mut self.heads, arcs)?;
        lease.reserve(&mut self.keys, arcs)
    }

    #[inline]
    fn push(&mut self, head: usize, key: u64) {
        self.heads.push(id(head));
        self.keys.push(key);
    }

    /// Ends the row under way, and leaves any others before `node` empty.
    #[inline]
    fn advance_to(&mut self, node: usize) {
        self.offsets.resize(node + 1, id(self.heads.len()));
    }
}

impl<S: Clone> Space<S> {
    /// Explores for as long as `go_on` agrees, and says whether it finished. If it did not, the
    /// space is the part that was seen.
    pub(crate) fn explore<P: SearchProblem<State = S>>(
        problem: &P,
        run: &Run,
        go_on: &dyn Fn(Extent) -> bool,
    ) -> (Self, Result<bool, Halt>) {
        let (mut rows, mut starts, mut lease) = (Rows::default(), Vec::new(), run.lease());
        let mut states = 0;
        let ending = Interner::new(problem, run).and_then(|mut interner| {
            let ending =
                sweep(problem, run, go_on, &mut interner, (&mut rows, &mut starts, &mut lease));
            states = interner.len();
            ending
        });
        rows.offsets.extend(rows.offsets.is_empty().then_some(0));
        rows.advance_to(FIRST_STATE + states);
        let network = Network::from_rows(rows.offsets, rows.heads);
        let graph =
            Weighted { network, keys: rows.keys, is_integral: P::Cost::INTEGRAL, _lease: lease };
        (Self { graph, starts }, ending)
    }

    /// Replays the arcs of a path from source to sink.
    pub(crate) fn solution<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        path: &[u32],
    ) -> Result<SolutionOf<P>, Halt> {
        let Weighted { network, keys, .. } = &self.graph;
        let start = &self.starts[path[0] as usize];
        let (mut state, mut cost) = (start.clone(), P::Cost::ZERO);
        let mut actions = Vec::with_capacity(path.len() - 2);
        for pair in path[..path.len() - 1].windows(2) {
            let mut to_skip = pair[1] - network.arcs_from(network.head(pair[0])).start;
            let mut chosen = None;
            problem.successors(&state, |action, next| {
                if to_skip == 0 {
                    chosen = Some((action, next));
                }
                to_skip = to_skip.wrapping_sub(1);
            });
            let (action, next) = chosen
                .ok_or_else(|| Halt::invalid("a state's successors changed between calls"))?;
            cost = add(cost, P::Cost::from_key(keys[pair[1] as usize]))?;
            actions.push(action);
            state = next;
        }
        Ok(Solution::new(start.clone(), actions, cost))
    }
}

fn sweep<P: SearchProblem>(
    problem: &P,
    run: &Run,
    go_on: &dyn Fn(Extent) -> bool,
    interner: &mut Interner<'_, P>,
    (rows, starts, lease): (&mut Rows, &mut Vec<P::State>, &mut Lease),
) -> Result<bool, Halt> {
    let mut meter = run.meter();
    rows.reserve(lease, 0, 0)?;
    rows.advance_to(SOURCE as usize);
    for start in problem.starts() {
        meter.tick()?;
        rows.reserve(lease, starts.len(), 1)?;
        lease.reserve(starts, 1)?;
        if interner.intern(start.clone())? == starts.len() {
            rows.push(FIRST_STATE + starts.len(), 0);
            starts.push(start);
        }
    }
    let (mut successors, mut reached, mut number) = (Vec::new(), starts.len(), 0);
    let bound = problem.optimistic_bound();
    while number < interner.len() {
        rows.advance_to(FIRST_STATE + number);
        let extent = Extent { states: interner.len(), arrivals: reached };
        if number % ASK_EVERY == 0 && !go_on(extent) {
            return Ok(false);
        }
        let state = interner.state(number);
        number += 1;
        if bound.as_ref().is_some_and(|bound| bound(state).is_none()) {
            continue;
        }
        meter.expand()?;
        problem.successors(state, |action, next| {
            successors.push((moves::cost(problem, state, &action), next));
        });
        meter.generate(successors.len());
        reached += successors.len();
        let is_goal = problem.is_goal(state);
        rows.reserve(lease, interner.len(), successors.len() + 1)?;
        for (cost, next) in successors.drain(..) {
            rows.push(FIRST_STATE + interner.intern(next)?, valid(cost)?.key());
        }
        if is_goal {
            rows.push(SINK as usize, 0);
        }
    }
    Ok(true)
}

impl Weighted {
    /// A copy of a network, with these keys for its arcs.
    pub(crate) fn new(
        network: &Network,
        keys: impl Iterator<Item = u64>,
        is_integral: bool,
        run: &Run,
    ) -> Result<Self, Halt> {
        let mut lease = run.lease();
        lease.grow(network.bytes() + size_of::<u64>() * network.arc_count())?;
        Ok(Self { network: network.clone(), keys: keys.collect(), is_integral, _lease: lease })
    }

    /// The arcs of a path to the last goal seen, in one pass backwards. Every state was discovered
    /// from an earlier one, so the pass always finds its way on, and never repeats a node.
    pub(crate) fn some_path(&self) -> Option<Vec<u32>> {
        let (mut wanted, mut path) = (SINK, Vec::new());
        for tail in self.network.nodes().rev() {
            if let Some(place) =
                self.network.successors(tail).iter().position(|&head| head == wanted)
            {
                path.push(self.network.arcs_from(tail).start + id(place));
                wanted = tail;
            }
        }
        path.reverse();
        (wanted == SOURCE).then_some(path)
    }
}
