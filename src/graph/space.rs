//! A problem's reachable space as a [`Network`], and paths in that network as solutions.
//!
//! This is the only part of the graph methods that is generic over the problem. It keeps no state
//! but the starts and no action at all, since the n-th arc of a node is its n-th successor.

use super::interner::{Choice, Interner, MOST_IDS, NumberedSpace, follow};
use super::network::{Arithmetic, Network, SINK, SOURCE, Weighted, id};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{SearchProblem, SolutionOf};
use crate::run::{Halt, MayHalt, Run};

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

type GoOn<'a> = &'a dyn Fn(Extent) -> bool;

/// An exploration asks whether to go on each time that it has expanded this many more states.
const ASK_EVERY: usize = 256;
const FIRST_STATE: usize = 2;

impl Weighted {
    /// Pays for `arcs` more arcs, and for the rows of all the states that they may discover.
    #[inline]
    fn reserve(&mut self, states: usize, arcs: usize) -> MayHalt {
        let Self { network: Network { offsets, heads }, keys, lease, .. } = self;
        if heads.len() + arcs > MOST_IDS {
            return Err(Halt::MEMORY);
        }
        lease.reserve(offsets, FIRST_STATE + states + arcs + 1 - offsets.len())?;
        lease.reserve(heads, arcs)?;
        lease.reserve(keys, arcs)
    }

    /// Lists the arcs of each state in turn, and says whether it got to the end.
    fn fill(&mut self, space: &mut dyn NumberedSpace, go_on: GoOn<'_>) -> Result<bool, Halt> {
        let (mut arcs, mut arrivals, mut number) = (Vec::new(), space.len(), 0);
        self.reserve(0, arrivals)?;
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
                self.reserve(states, arcs.len() + 1)?;
                arcs.drain(..).for_each(|(head, key)| self.push(FIRST_STATE + head, key));
                if space.is_goal(number) {
                    self.push(SINK as usize, 0);
                }
            }
            number += 1;
        }
        Ok(true)
    }

    #[inline]
    fn push(&mut self, head: usize, key: u64) {
        self.network.heads.push(id(head));
        self.keys.push(key);
    }

    /// Ends the row under way, and leaves any others before `node` empty.
    #[inline]
    fn advance_to(&mut self, node: usize) {
        self.network.offsets.resize(node + 1, id(self.network.heads.len()));
    }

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
        let (network, mut wanted, mut path) = (&self.network, SINK, Vec::new());
        for tail in network.nodes().rev() {
            if let Some(arc) = network.arcs_from(tail).find(|&arc| network.head(arc) == wanted) {
                path.push(arc);
                wanted = tail;
            }
        }
        path.reverse();
        (wanted == SOURCE).then_some(path)
    }
}

impl<S: Clone + Eq + std::hash::Hash> Space<S> {
    /// Explores for as long as `go_on` agrees, and says whether it finished. If it did not, the
    /// space is the part that was seen.
    pub(crate) fn explore<P: SearchProblem<State = S>>(
        problem: &P,
        run: &Run,
        go_on: GoOn<'_>,
    ) -> (Self, Result<bool, Halt>) {
        let arithmetic = if P::Cost::INTEGRAL { Arithmetic::Integer } else { Arithmetic::Decimal };
        let network = Network::from_rows(Vec::new(), Vec::new());
        let mut graph = Weighted { network, keys: Vec::new(), arithmetic, lease: run.lease() };
        let (mut starts, mut states) = (Vec::new(), 0);
        let ending = Interner::new(problem, run).and_then(|mut interner| {
            graph.lease.reserve(&mut starts, interner.len())?;
            starts.extend((0..interner.len()).map(|number| interner.visited.state(number).clone()));
            let ending = graph.fill(&mut interner, go_on);
            states = interner.len();
            ending
        });
        graph.advance_to(FIRST_STATE + states);
        (Self { graph, starts }, ending)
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
