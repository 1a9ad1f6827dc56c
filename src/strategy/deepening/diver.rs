//! One thread's depth-first pass.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Measure;
use super::trail::Trail;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem, moves};
use crate::run::{Halt, Lease, Meter, Run, footprint};
use crate::strategy::path::Adder;

/// Which of the subtrees at one depth a diver enters.
pub(super) struct Share<'t> {
    depth: u32,
    /// The number of subtrees met, and that of the next to enter.
    met: u64,
    ticket: Option<u64>,
    tickets: Option<&'t AtomicU64>,
}

impl<'t> Share<'t> {
    pub(super) fn new(depth: u32, tickets: &'t AtomicU64) -> Self {
        Self { tickets: Some(tickets), ..Self::nothing(depth) }
    }

    pub(super) fn nothing(depth: u32) -> Self {
        Self { depth, met: 0, ticket: None, tickets: None }
    }

    pub(super) fn whole() -> Self {
        Self::nothing(u32::MAX)
    }

    #[cold]
    fn enters_next(&mut self) -> bool {
        let number = self.met;
        self.met += 1;
        self.ticket =
            self.ticket.or_else(|| self.tickets.map(|tickets| tickets.fetch_add(1, Relaxed)));
        self.ticket.take_if(|&mut ticket| ticket == number).is_some()
    }
}

struct Entry<S, C> {
    state: S,
    cost: C,
    depth: u32,
}

#[repr(align(128))]
pub(super) struct Diver<'p, P: SearchProblem> {
    problem: &'p P,
    roots: &'p [P::State],
    measure: Measure,
    trail: Trail<P::State>,
    /// The depth of the goal that the trail leads to.
    goal: Option<usize>,
    least_excess: Option<P::Cost>,
    adder: Adder,
    meter: Meter,
    lease: Lease,
}

impl<'p, P: SearchProblem> Diver<'p, P> {
    pub(super) fn new(problem: &'p P, roots: &'p [P::State], measure: Measure, run: &Run) -> Self {
        Self {
            problem,
            roots,
            measure,
            trail: Trail::default(),
            goal: None,
            least_excess: None,
            adder: Adder::default(),
            meter: run.meter(),
            lease: run.lease(),
        }
    }

    /// The path to a goal, if the last pass reached one.
    pub(super) fn found(&self) -> Option<impl Iterator<Item = &P::State>> {
        self.goal.map(|depth| self.trail.states().take(depth + 1))
    }

    /// The least value past the threshold that the last pass met.
    pub(super) fn least_excess(&self) -> Option<P::Cost> {
        self.least_excess
    }

    pub(super) fn adder(&self) -> &Adder {
        &self.adder
    }

    /// Searches the paths that stay within the threshold and repeat no state. Returns the number
    /// of subtrees at the share's depth, or [`Halt::Found`] at a goal.
    pub(super) fn dive(&mut self, threshold: P::Cost, mut share: Share<'_>) -> Result<u64, Halt> {
        let ending = match self.measure {
            Measure::Moves => self.pass::<false>(threshold, &mut share),
            Measure::Estimate => self.pass::<true>(threshold, &mut share),
        };
        self.meter.flush();
        ending.map(|()| share.met)
    }

    fn pass<const INFORMED: bool>(
        &mut self,
        threshold: P::Cost,
        share: &mut Share<'_>,
    ) -> Result<(), Halt> {
        let Self { problem, trail, adder, meter, lease, .. } = self;
        let (problem, split) = (*problem, share.depth);
        let heuristic = problem.heuristic().filter(|_| INFORMED);
        // A value past the threshold has a key of at least 1. One less leaves room to mean "none".
        let mut least = u64::MAX;
        // The cost of reaching `state`, if it is within the threshold.
        let mut admit = |paid: P::Cost, step: P::Cost, state: &P::State| {
            let cost = adder.add(paid, step)?;
            let total = adder
                .add(cost, heuristic.as_ref().map_or(P::Cost::ZERO, |estimate| estimate(state)))?;
            if total > threshold {
                least = least.min(total.key() - 1);
                return None;
            }
            Some(cost)
        };

        let mut stack = Vec::new();
        for state in self.roots.iter().rev() {
            if let Some(cost) = admit(P::Cost::ZERO, P::Cost::ZERO, state) {
                stack.push(Entry { state: state.clone(), cost, depth: 0 });
            }
        }
        // A first child bypasses the stack, and so stays in registers.
        let mut first_child = None;
        while let Some(Entry { state, cost, depth }) = first_child.take().or_else(|| stack.pop()) {
            let at = depth as usize;
            if depth == split && !share.enters_next() {
                continue;
            }
            if at == trail.len() {
                let each =
                    footprint(problem.heap_bytes(&state)) + size_of::<Entry<P::State, P::Cost>>();
                lease.resize(2 * (stack.len() + at) * each + trail.filter_bytes())?;
            }
            let hash = (!problem.is_acyclic()).then(|| Trail::hash(&state));
            if hash.is_some_and(|hash| trail.holds(at, &state, hash)) {
                continue;
            }
            if problem.is_goal(&state) {
                trail.put(at, state, hash);
                self.goal = Some(at);
                return Err(Halt::Found);
            }
            meter.expand()?;
            let (before, older, mut count) = (trail.before(at), stack.len(), 0);
            problem.successors(&state, |action, next| {
                count += 1;
                if before == Some(&next) {
                    return;
                }
                let step =
                    if INFORMED { moves::cost(problem, &state, &action) } else { P::Cost::ONE };
                let Some(cost) = admit(cost, step, &next) else { return };
                let child = Entry { state: next, cost, depth: depth + 1 };
                if first_child.is_none() {
                    first_child = Some(child);
                } else {
                    stack.push(child);
                }
            });
            if stack.len() > older + 1 {
                stack[older..].reverse();
            }
            meter.generate(count);
            trail.put(at, state, hash);
        }
        self.least_excess = least.checked_add(1).map(P::Cost::from_key);
        adder.check()
    }
}
