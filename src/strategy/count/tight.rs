//! The shortest solutions of a problem, as all the solutions of another.
//!
//! A move is *tight* if it reaches its state at that state's least cost. The shortest solutions
//! are the paths of tight moves to the nearest goals. Only states that the heuristic cannot rule
//! out are ever held, so this reaches as far as A\* does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::semirings::{reaches, ties};
use crate::graph::interner::Interner;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem, moves};
use crate::run::{Error, Halt, Lease, Run, valid};

pub(super) struct Tight<'p, P: SearchProblem> {
    problem: &'p P,
    states: Interner<'p, P>,
    labels: Vec<Label<P::Cost>>,
    optimum: Option<P::Cost>,
    lease: Lease,
}

#[derive(Clone, Copy)]
struct Label<C> {
    cost: C,
    /// Whether the state was expanded at this cost. No other is on a shortest solution.
    is_expanded: bool,
}

/// States by the key of their cost and estimate together.
type Frontier = BinaryHeap<Reverse<(u64, usize)>>;

impl<'p, P: SearchProblem> Tight<'p, P> {
    /// A\* with reopening, which goes on past the first goal until no state can tie with it.
    pub(super) fn new(problem: &'p P, run: &Run) -> Result<Self, Halt> {
        let states = Interner::new(problem, run)?;
        let mut tight =
            Self { problem, states, labels: Vec::new(), optimum: None, lease: run.lease() };
        let (mut frontier, mut lease, mut meter) = (Frontier::new(), run.lease(), run.meter());
        let mut reached: Vec<_> =
            problem.starts().into_iter().map(|start| (P::Cost::ZERO, start)).collect();
        let (mut cost, mut has_overflowed) = (P::Cost::ZERO, false);
        loop {
            if frontier.len() + reached.len() > frontier.capacity() {
                let mut entries = frontier.into_vec();
                lease.reserve(&mut entries, reached.len())?;
                frontier = entries.into();
            }
            for (step, state) in reached.drain(..) {
                has_overflowed |=
                    !tight.reach(state, cost.checked_add(valid(step)?), &mut frontier)?;
            }
            let Some(Reverse((key, number))) = frontier.pop() else { break };
            if tight.optimum.is_some_and(|optimum| !reaches(optimum, P::Cost::from_key(key))) {
                break;
            }
            if std::mem::replace(&mut tight.labels[number].is_expanded, true) {
                continue;
            }
            meter.expand()?;
            let state = tight.states.state(number);
            cost = tight.labels[number].cost;
            if problem.is_goal(state) && tight.optimum.is_none_or(|optimum| cost < optimum) {
                tight.optimum = Some(cost);
            }
            problem.successors(state, |action, next| {
                reached.push((moves::cost(problem, state, &action), next));
            });
            meter.generate(reached.len());
        }
        if has_overflowed && tight.optimum.is_none() {
            return Err(Error::CostOverflow.into());
        }
        Ok(tight)
    }

    /// Notes a way to a state, and says whether its cost was within range.
    fn reach(
        &mut self,
        state: P::State,
        cost: Option<P::Cost>,
        frontier: &mut Frontier,
    ) -> Result<bool, Halt> {
        let estimate =
            self.problem.heuristic().map_or(P::Cost::ZERO, |heuristic| heuristic(&state));
        let estimate = valid(estimate)?;
        let Some((cost, total)) = cost.and_then(|cost| Some((cost, cost.checked_add(estimate)?)))
        else {
            return Ok(self.states.find(&state).is_some());
        };
        let (number, label) = (self.states.intern(state)?, Label { cost, is_expanded: false });
        match self.labels.get_mut(number) {
            Some(old) if old.cost <= cost => return Ok(true),
            Some(old) => *old = label,
            None => {
                self.lease.reserve(&mut self.labels, 1)?;
                self.labels.push(label);
            }
        }
        frontier.push(Reverse((total.key(), number)));
        Ok(true)
    }

    fn least_cost(&self, state: &P::State) -> Option<P::Cost> {
        let label = self.labels[self.states.find(state)?];
        label.is_expanded.then_some(label.cost)
    }
}

impl<P: SearchProblem> SearchProblem for Tight<'_, P> {
    type State = P::State;
    type Action = P::Action;
    type Cost = P::Cost;

    fn starts(&self) -> impl IntoIterator<Item = P::State> {
        self.optimum.map(|_| self.problem.starts()).into_iter().flatten()
    }

    fn successors(&self, state: &P::State, mut emit: impl FnMut(P::Action, P::State)) {
        let Some(here) = self.least_cost(state) else { return };
        self.problem.successors(state, |action, next| {
            let through_here = here.checked_add(moves::cost(self.problem, state, &action));
            if through_here.zip(self.least_cost(&next)).is_some_and(|(a, b)| ties(a, b)) {
                emit(action, next);
            }
        });
    }

    fn is_goal(&self, state: &P::State) -> bool {
        self.problem.is_goal(state)
            && self.least_cost(state).zip(self.optimum).is_some_and(|(a, b)| ties(a, b))
    }

    fn step_cost(&self) -> Option<impl Fn(&P::State, &P::Action) -> P::Cost + Sync> {
        self.problem.step_cost()
    }

    fn ranking(&self) -> Option<impl crate::Ranking<P::State>> {
        self.problem.ranking()
    }

    fn heap_bytes(&self, state: &P::State) -> usize {
        self.problem.heap_bytes(state)
    }
}
