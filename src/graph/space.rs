//! A problem's reachable space as a [`Network`], and paths in that network as solutions.
//!
//! This is the only part of the graph methods that is generic over the problem. It keeps no state
//! but the starts and no action at all, since the n-th arc of a node is its n-th successor.

use super::interner::{Choice, Interner, MOST_IDS, NumberedSpace, follow};
use super::network::{Arithmetic, Network, SINK, SOURCE, Weighted, id};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{SearchProblem, SolutionOf};
use crate::run::{Halt, Lease, Run};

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

    /// Lists the arcs of each state in turn, and says whether it got to the end.
    fn fill(
        &mut self,
        space: &mut dyn NumberedSpace,
        go_on: &dyn Fn(Extent) -> bool,
        lease: &mut Lease,
    ) -> Result<bool, Halt> {
        let (mut arcs, mut arrivals, mut number) = (Vec::new(), space.len(), 0);
        self.reserve(lease, 0, arrivals)?;
        self.advance_to(SOURCE as usize);
        (0..arrivals).for_each(|start| self.push(FIRST_STATE + start, 0));
        while number < space.len() {
            self.advance_to(FIRST_STATE + number);
            if number % ASK_EVERY == 0 && !go_on(Extent { states: space.len(), arrivals }) {
                return Ok(false);
            }
            if !space.is_dead_end(number) {
                let states = space.len();
                space.arcs(number, &mut arcs)?;
                arrivals += arcs.len();
                self.reserve(lease, states, arcs.len() + 1)?;
                arcs.drain(..).for_each(|(head, key)| self.push(FIRST_STATE + head, key));
                if space.is_goal(number) {
                    self.push(SINK as usize, 0);
                }
            }
            number += 1;
        }
        Ok(true)
    }

    fn into_graph(mut self, states: usize, arithmetic: Arithmetic, lease: Lease) -> Weighted {
        self.offsets.extend(self.offsets.is_empty().then_some(0));
        self.advance_to(FIRST_STATE + states);
        let network = Network::from_rows(self.offsets, self.heads);
        Weighted { network, keys: self.keys, arithmetic, _lease: lease }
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

impl<S: Clone + Eq + std::hash::Hash> Space<S> {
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
            lease.reserve(&mut starts, interner.len())?;
            for number in 0..interner.len() {
                starts.push(interner.visited.state(number).clone());
            }
            let ending = rows.fill(&mut interner, go_on, &mut lease);
            states = interner.len();
            ending
        });
        let arithmetic = if P::Cost::INTEGRAL { Arithmetic::Integer } else { Arithmetic::Decimal };
        (Self { graph: rows.into_graph(states, arithmetic, lease), starts }, ending)
    }

    /// Replays the arcs of a path from source to sink.
    pub(crate) fn solution<P: SearchProblem<State = S>>(
        &self,
        problem: &P,
        path: &[u32],
    ) -> Result<SolutionOf<P>, Halt> {
        follow(problem, &self.starts[path[0] as usize], &self.graph.choices(path))
    }
}

impl Weighted {
    /// The moves of a path from source to sink.
    fn choices(&self, path: &[u32]) -> Vec<Choice> {
        let Self { network, keys, .. } = self;
        let choice = |pair: &[u32]| {
            (pair[1] - network.arcs_from(network.head(pair[0])).start, keys[pair[1] as usize])
        };
        path[..path.len() - 1].windows(2).map(choice).collect()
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
