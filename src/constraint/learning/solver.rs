//! Propagation: clauses first, then differences, then the other propagators by priority.

use std::collections::VecDeque;
use std::sync::Arc;

use super::clauses::Clauses;
use super::trail::{Bound, Kind, Lit, Reason, Trail};
use crate::constraint::lists::{Lists, bytes};
use crate::constraint::propagator::{
    Conflict, Domain, Inference, Linear, Propagator, Scratch, Trigger, View,
};

/// What no search changes, and so threads share.
#[derive(Debug)]
pub(super) struct Rules {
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

impl Rules {
    pub(super) fn new(propagators: Vec<Propagator>, trail: &mut Trail) -> Self {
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
                subscribers
                    .extend(keys.iter().map(|key| ((KEYS * view.variable() + key) as u32, number)));
            };
            if let Propagator::Linear(linear) = propagator
                && let [(a, 1), (b, 1)] = linear.terms[..]
            {
                let condition =
                    Bound { view: linear.condition.view, value: linear.condition.value };
                subscribe(condition.view, Trigger::Raised);
                let condition = trail.literal(condition);
                for (is_negated, most) in linear.sides() {
                    for (place, from, to) in [(0, b, a), (1, a, b)] {
                        let (to, detail) =
                            (to.negated_if(!is_negated), Linear::detail(place, is_negated));
                        let edge =
                            Edge { offset: -most, to, condition, propagator: number, detail };
                        edges.push((from.negated_if(is_negated).0, edge));
                    }
                }
            } else {
                propagator.subscribe(&mut subscribe);
            }
        }
        let priorities = propagators.iter().map(|it| it.priority() as u8).collect();
        Self {
            propagators,
            priorities,
            subscribers: Lists::new(&subscribers),
            edges: Lists::new(&edges),
        }
    }

    /// Counts a term of a propagator for each of its subscriptions.
    pub(super) fn heap_bytes(&self) -> usize {
        bytes(&self.propagators) + 4 * self.subscribers.heap_bytes() + 2 * self.edges.heap_bytes()
    }
}

#[derive(Clone, Debug)]
struct Queue {
    waiting: [VecDeque<u32>; Propagator::PRIORITIES],
    is_waiting: Vec<bool>,
}

impl Queue {
    #[inline]
    fn wake(&mut self, rules: &Rules, key: usize) {
        for &number in rules.subscribers.get(key) {
            if !std::mem::replace(&mut self.is_waiting[number as usize], true) {
                self.waiting[usize::from(rules.priorities[number as usize])].push_back(number);
            }
        }
    }

    #[inline]
    fn pop(&mut self) -> Option<u32> {
        let number = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
        self.is_waiting[number as usize] = false;
        Some(number)
    }
}

/// The domains and the constraints, stated and learnt, of one search.
#[derive(Clone, Debug)]
pub(super) struct Solver {
    pub(super) trail: Trail,
    pub(super) clauses: Clauses,
    pub(super) rules: Arc<Rules>,
    queue: Queue,
    /// How many events have woken their subscribers.
    announced: usize,
    scratch: Scratch,
    terms: Vec<(View, i64, i64, i64)>,
}

/// The steps after which propagation lets the limits be checked.
const STEPS: usize = 1 << 10;

impl Solver {
    pub(super) fn new(
        mut trail: Trail,
        mut clauses: Clauses,
        propagators: Vec<Propagator>,
    ) -> Self {
        let rules = Arc::new(Rules::new(propagators, &mut trail));
        let mut queue =
            Queue { waiting: Default::default(), is_waiting: vec![true; rules.priorities.len()] };
        for (number, &priority) in (0..).zip(&rules.priorities) {
            queue.waiting[usize::from(priority)].push_back(number);
        }
        clauses.seal();
        Self {
            trail,
            clauses,
            rules,
            queue,
            announced: 0,
            scratch: Scratch::default(),
            terms: Vec::new(),
        }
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
                    announce(rules, queue, trail, event)?;
                    *announced += 1;
                }
            } else if let Some(number) = queue.pop() {
                trail.running = number;
                rules.propagators[number as usize].propagate(trail, scratch)?;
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
            for event in self.announced..self.trail.events.len() {
                wake(&self.rules, &mut self.queue, &self.trail, event);
                for edge in self.rules.edges.get(self.trail.events[event].view.index()) {
                    if !std::mem::replace(
                        &mut self.queue.is_waiting[edge.propagator as usize],
                        true,
                    ) {
                        self.queue.waiting[0].push_back(edge.propagator);
                    }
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
    pub(super) fn explain(
        &mut self,
        bound: Bound,
        event: usize,
        reason: Reason,
        out: &mut Vec<Bound>,
    ) {
        let trail = &self.trail;
        match reason {
            Reason::Clause(clause) => {
                out.extend(
                    self.clauses.literals(clause)[1..].iter().map(|&lit| trail.meaning(!lit)),
                );
            }
            Reason::Linear(number, detail) => {
                if let Propagator::Linear(linear) = &self.rules.propagators[number as usize] {
                    let history = |view| trail.history(view, event);
                    let premise = |view, value| out.push(Bound { view, value });
                    linear.explain((detail, bound.value), history, &mut self.terms, premise);
                }
            }
            _ => trail.explain(bound, trail.events.get(event).map_or(0, |it| it.old), reason, out),
        }
    }

    /// About how many steps an explanation takes.
    #[inline]
    pub(super) fn effort(&self, reason: Reason) -> usize {
        match reason {
            Reason::Linear(number, _) => match &self.rules.propagators[number as usize] {
                Propagator::Linear(linear) => linear.terms.len(),
                _ => 0,
            },
            _ => 0,
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.trail.heap_bytes() + self.clauses.heap_bytes() + 5 * self.queue.is_waiting.len()
    }
}

#[inline]
fn wake(rules: &Rules, queue: &mut Queue, trail: &Trail, event: usize) {
    let view = trail.events[event].view;
    let keys = KEYS * view.variable();
    queue.wake(rules, keys + view.index() % 2);
    if trail.lower(view) == -trail.lower(-view) {
        queue.wake(rules, keys + FIXED);
    }
    if let Kind::Value(integer, _) = trail.kind(view.variable()) {
        queue.wake(rules, KEYS * trail.integer_view(integer).variable() + REMOVED);
    }
}

/// Wakes an event's subscribers and follows its edges, unless a later event will.
#[inline]
fn announce(rules: &Rules, queue: &mut Queue, trail: &mut Trail, event: usize) -> Inference {
    if !trail.is_latest(event) {
        return Ok(());
    }
    wake(rules, queue, trail, event);
    let view = trail.events[event].view;
    let lower = trail.lower(view);
    for edge in rules.edges.get(view.index()) {
        let (bound, truth) = (
            Bound { view: edge.to, value: lower + edge.offset },
            trail.truth[edge.condition.index()],
        );
        if truth > 0 {
            trail.raise(bound, Reason::Linear(edge.propagator, edge.detail))?;
        } else if truth == 0 && trail.is_met(!bound) {
            let detail = Linear::detail(2, edge.detail % 2 == 1);
            trail.assign(!edge.condition, Reason::Linear(edge.propagator, detail));
        }
    }
    Ok(())
}
