//! Propagation: clauses first, then differences, then the other propagators by priority.

use std::sync::Arc;

use super::clauses::Clauses;
use super::trail::{Bound, Kind, Lit, Reason, Trail};
use crate::constraint::lists::{Lists, RunQueue, bytes};
use crate::constraint::propagator::{
    Atom, Conflict, Domain, Inference, Linear, Propagator, Scratch, Trigger, View,
};

/// What no search changes, and so threads share.
#[derive(Debug)]
pub(super) struct FixedRules {
    propagators: Vec<Propagator>,
    priorities: Vec<u8>,
    /// For each variable, [`KEYS`] lists of the propagators to run: when its lower bound rises,
    /// when its upper bound falls, when it is fixed, and when it loses an inner value.
    subscribers: Lists<u32>,
    /// For each view, the differences that its lower bound pushes on.
    edges: Lists<Edge>,
}

const KEYS: usize = 4;
const FIXED: usize = 2;
const REMOVED: usize = 3;

/// If the condition holds, `to` is at least the view that the edge leaves, plus `offset`. This is
/// a linear propagator of two terms, which schedules run so often that it bypasses the queue.
#[derive(Clone, Copy, Debug)]
struct Edge {
    offset: i64,
    to: View,
    condition: Lit,
    propagator: u32,
    detail: u32,
}

impl FixedRules {
    fn new(propagators: Vec<Propagator>, trail: &mut Trail) -> Self {
        let (mut subscribers, mut edges) = (Vec::new(), Vec::new());
        for (number, propagator) in (0..).zip(&propagators) {
            let mut subscribe = |view: View, trigger| {
                let keys: &[usize] = match trigger {
                    _ if trail.size(view) == 1 => &[],
                    Trigger::Raised => &[view.index() % 2],
                    Trigger::Bounds => &[0, 1],
                    Trigger::Changed => &[0, 1, REMOVED],
                    Trigger::Fixed => &[FIXED],
                };
                let first = KEYS * view.variable();
                subscribers.extend(keys.iter().map(|key| ((first + key) as u32, number)));
            };
            if let Propagator::Linear(linear) = propagator
                && let [(a, 1), (b, 1)] = linear.terms[..]
            {
                let Atom { view, value, .. } = linear.condition;
                subscribe(view, Trigger::Raised);
                let condition = trail.literal(Bound { view, value });
                for (is_negated, most) in linear.sides() {
                    for (place, from, to) in [(0, b, a), (1, a, b)] {
                        let (offset, to) = (-most, to.negated_if(!is_negated));
                        let detail = Linear::detail(place, is_negated);
                        let edge = Edge { offset, to, condition, propagator: number, detail };
                        edges.push((from.negated_if(is_negated).0, edge));
                    }
                }
            } else {
                propagator.subscribe(&mut subscribe);
            }
        }
        let priorities = propagators.iter().map(Propagator::priority).collect();
        let (subscribers, edges) = (Lists::new(&subscribers), Lists::new(&edges));
        Self { propagators, priorities, subscribers, edges }
    }

    /// The linear propagator that a reason names.
    fn linear(&self, number: u32) -> &Linear {
        let Propagator::Linear(it) = &self.propagators[number as usize] else { unreachable!() };
        it
    }

    /// Queues the subscribers to a rise of a view's bound.
    #[inline]
    fn wake(&self, queue: &mut SolverQueue, trail: &Trail, view: View) {
        let mut wake = |key| queue.wake(self.subscribers.get(key), |it| self.priorities[it]);
        wake(KEYS * view.variable() + view.index() % 2);
        if trail.lower(view) == -trail.lower(-view) {
            wake(KEYS * view.variable() + FIXED);
        }
        if let Kind::Value(integer, _) = trail.kind(view.variable()) {
            wake(KEYS * trail.integer_view(integer).variable() + REMOVED);
        }
    }

    /// Raises the bounds that a view's edges lead to.
    fn follow_edges(&self, trail: &mut Trail, view: View) -> Inference {
        let lower = trail.lower(view);
        for edge in self.edges.get(view.index()) {
            let bound = Bound { view: edge.to, value: lower + edge.offset };
            let truth = trail.truth[edge.condition.index()];
            if truth > 0 {
                trail.raise(bound, Reason::Linear(edge.propagator, edge.detail))?;
            } else if truth == 0 && trail.is_met(!bound) {
                let detail = Linear::detail(2, edge.detail % 2 == 1);
                trail.assign(!edge.condition, Reason::Linear(edge.propagator, detail));
            }
        }
        Ok(())
    }

    /// Counts a term of a propagator for each of its subscriptions.
    pub(super) fn heap_bytes(&self) -> usize {
        bytes(&self.propagators) + 4 * self.subscribers.heap_bytes() + 2 * self.edges.heap_bytes()
    }
}

type SolverQueue = RunQueue<{ Propagator::PRIORITIES }>;

/// The domains and the constraints, stated and learnt, of one search.
#[derive(Clone, Debug)]
pub(super) struct Solver {
    pub(super) trail: Trail,
    pub(super) clauses: Clauses,
    pub(super) rules: Arc<FixedRules>,
    queue: SolverQueue,
    /// How many events have woken their subscribers.
    announced: usize,
    scratch: Scratch,
    terms: Vec<(View, i64, i64, i64)>,
}

/// The steps after which propagation lets the limits be checked.
const STEPS: usize = 1 << 10;

impl Solver {
    pub(super) fn new(mut trail: Trail, mut clauses: Clauses, all: Vec<Propagator>) -> Self {
        let rules = Arc::new(FixedRules::new(all, &mut trail));
        let queue = SolverQueue::full(rules.priorities.len(), |number| rules.priorities[number]);
        let (scratch, terms) = Default::default();
        clauses.seal();
        Self { trail, clauses, rules, queue, announced: 0, scratch, terms }
    }

    /// Propagates for a while, and says whether nothing is left to infer.
    pub(super) fn propagate(&mut self) -> Result<bool, Conflict> {
        let Self { trail, clauses, rules, queue, announced, scratch, .. } = self;
        let rules = &**rules;
        for _ in 0..STEPS {
            if !trail.fresh.is_empty() {
                clauses.propagate(trail)?;
            }
            if *announced < trail.events.len() {
                for event in *announced..trail.events.len() {
                    // A later event of the same view does all that this one would.
                    if trail.is_latest(event) {
                        let view = trail.events[event].view;
                        rules.wake(queue, trail, view);
                        rules.follow_edges(trail, view)?;
                    }
                    *announced += 1;
                }
            } else if let Some(number) = queue.pop() {
                trail.running = number as u32;
                rules.propagators[number].propagate(trail, scratch)?;
            } else {
                self.commit();
                return Ok(true);
            }
        }
        self.commit();
        Ok(false)
    }

    /// At the root, where nothing is undone or explained, frees the events.
    fn commit(&mut self) {
        if self.trail.level() == 0 {
            for event in &self.trail.events[self.announced..] {
                self.rules.wake(&mut self.queue, &self.trail, event.view);
                for edge in self.rules.edges.get(event.view.index()) {
                    self.queue.wake(&[edge.propagator], |_| 0);
                }
            }
            self.trail.commit();
            self.announced = 0;
        }
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize, release: impl FnMut(usize, i64)) {
        if level < self.trail.level() {
            self.trail.backtrack(level, release);
            self.announced = self.trail.events.len();
            while self.queue.pop().is_some() {}
        }
    }

    /// Gives bounds that implied this one, by the reason of an event. For a conflict, the event is
    /// the one that would have come next.
    #[inline]
    pub(super) fn explain(&mut self, bound: Bound, at: usize, why: Reason, out: &mut Vec<Bound>) {
        let Self { trail, clauses, rules, terms, .. } = self;
        match why {
            Reason::Clause(clause) => {
                out.extend(clauses.literals(clause)[1..].iter().map(|&lit| trail.meaning(!lit)));
            }
            Reason::Linear(number, detail) => {
                let history = |view| trail.history(view, at);
                let premise = |view, value| out.push(Bound { view, value });
                rules.linear(number).explain((detail, bound.value), history, terms, premise);
            }
            _ => trail.explain(bound, trail.events.get(at).map_or(0, |it| it.old), why, out),
        }
    }

    /// About how many steps an explanation takes.
    #[inline]
    pub(super) fn effort(&self, reason: Reason) -> usize {
        if let Reason::Linear(it, _) = reason { self.rules.linear(it).terms.len() } else { 0 }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.trail.heap_bytes() + self.clauses.heap_bytes() + self.queue.heap_bytes()
    }
}
