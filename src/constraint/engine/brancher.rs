//! Which decision comes next: by the author's phases, or by which variables have been in recent
//! conflicts and the values that they last had.

use std::sync::Arc;

use fastrand::Rng;

use super::trail::{Bound, Kind, Lit, NONE, Trail};
use crate::constraint::lists::bytes;
use crate::constraint::propagator::{Domain, View};
use crate::constraint::statement::{Phase, Statement, ValueOrder, VariableOrder};

/// Once conflicts have involved it, an integer with more values is halved and not tried at one.
const MOST_TRIED_SINGLY: i64 = 1 << 10;
/// Among more variables than this, finding the one with the fewest values takes too long.
const MOST_COMPARED: usize = 5000;
/// How fast each thread's activities fade.
const DECAYS: [f64; 4] = [0.95, 0.9, 0.98, 0.85];

type Hints = [(View, i64)];

/// When the phases decide, and when activity does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OrderPolicy {
    Phases,
    InTurn,
    /// In turn until there is a solution, with the phases' values at random after the first run.
    ShuffledInTurn,
    Activity,
}

#[derive(Clone, Debug)]
pub(super) struct Brancher {
    pub(super) activity: Activity,
    phases: Arc<[Phase]>,
    pub(super) policy: OrderPolicy,
    /// Whether the phases come before activity.
    follows_phases: bool,
    /// Whether a phase's values are drawn at random, whatever it says.
    shuffles: bool,
    /// For each level, the first phase with an open variable, and the place of that variable.
    positions: Vec<(usize, usize)>,
    /// The values of the best solution, which are tried before those that the variables last had.
    pub(super) guide: Option<Arc<[i64]>>,
    random: Rng,
}

impl Brancher {
    /// That of the first search. `goal` is the view to minimise, and `hints` are values to try first.
    pub(super) fn new(of: &Statement, trail: &Trail, goal: Option<View>, hints: &Hints) -> Self {
        let (mut phases, mut policy) = (of.phases.clone(), OrderPolicy::InTurn);
        if phases.is_empty() {
            // Variables with a literal for each value are the choices of a puzzle.
            let is_choice = |&view: &View| trail.size(view) > 2 && trail.has_values(view);
            let variables: Box<[View]> = of.stated.iter().copied().filter(is_choice).collect();
            let is_useful =
                goal.is_none() && hints.is_empty() && (1..MOST_COMPARED).contains(&variables.len());
            policy = if is_useful { OrderPolicy::ShuffledInTurn } else { OrderPolicy::Activity };
            let (order, values) = (VariableOrder::FewestValues, ValueOrder::Least);
            phases.push(Phase { variables, order, values });
        } else if of.is_strict {
            policy = OrderPolicy::Phases;
        }
        Self {
            activity: first_activity(of, trail, goal, hints),
            phases: phases.into(),
            policy,
            follows_phases: policy == OrderPolicy::Phases
                || policy != OrderPolicy::Activity && of.hints.is_empty(),
            shuffles: policy == OrderPolicy::ShuffledInTurn && of.seed != 0,
            positions: Vec::new(),
            guide: None,
            random: Rng::with_seed(of.seed),
        }
    }

    /// Settles which order the run after this many restarts follows.
    pub(super) fn choose_order(&mut self, restarts: u64) {
        self.shuffles =
            self.policy == OrderPolicy::ShuffledInTurn && (restarts > 0 || self.shuffles);
        self.follows_phases = match self.policy {
            OrderPolicy::Phases => true,
            OrderPolicy::InTurn => restarts.is_multiple_of(2),
            OrderPolicy::ShuffledInTurn => restarts.is_multiple_of(2) && self.guide.is_none(),
            OrderPolicy::Activity => false,
        };
    }

    /// Makes the copy for another thread differ, in this many variables and in its policy.
    pub(super) fn vary(&mut self, thread: usize, variables: usize) {
        self.random = Rng::with_seed(self.random.u64(..) ^ thread as u64);
        self.activity.decay = DECAYS[thread % DECAYS.len()];
        for variable in 0..variables {
            if self.activity.is_tried(variable) {
                self.activity.reward(variable, 16.0 * self.random.f64());
            }
        }
        if thread % 2 == 1 {
            self.policy = OrderPolicy::Activity;
        } else if self.policy == OrderPolicy::Phases {
            self.policy = OrderPolicy::InTurn;
        }
    }

    /// A bound that is open, unless every variable is fixed.
    #[inline]
    pub(super) fn decide(&mut self, trail: &Trail) -> Option<Bound> {
        let asked = if self.follows_phases { self.by_phase(trail) } else { None };
        asked.or_else(|| self.by_activity(trail))
    }

    fn by_phase(&mut self, trail: &Trail) -> Option<Bound> {
        self.positions.truncate(trail.level());
        let (mut number, mut first) = self.positions.last().copied().unwrap_or_default();
        while let Some(phase) = self.phases.get(number) {
            let open = phase.variables[first..].iter().position(|&view| trail.size(view) > 1);
            if let Some(skipped) = open {
                first += skipped;
                break;
            }
            (number, first) = (number + 1, 0);
        }
        self.positions.resize(trail.level() + 1, (number, first));
        let phase = self.phases.get(number)?;
        let view = phase.variables[phase.select(first, trail)?];
        let (min, max) = trail.bounds(view);
        let half = Bound { view, value: min + (max - min) / 2 + 1 };
        let (size, is_left) = (trail.size(view), |&value: &i64| trail.has(view, value));
        let value = match if self.shuffles { ValueOrder::Random } else { phase.values } {
            ValueOrder::Least => min,
            ValueOrder::Greatest => max,
            ValueOrder::LowerHalf => return Some(!half),
            ValueOrder::UpperHalf => return Some(half),
            ValueOrder::Median if size > max.abs_diff(min) => half.value - 1,
            ValueOrder::Median => (min..=max).filter(is_left).nth((size as usize - 1) / 2)?,
            ValueOrder::Random => (self.random.i64(min..=max)..=max).find(is_left)?,
        };
        Some(towards(trail, view, value))
    }

    fn by_activity(&mut self, trail: &Trail) -> Option<Bound> {
        let variable = self.activity.best(|variable| match trail.kind(variable) {
            Kind::Integer(_) => trail.size(View::of(variable)) > 1,
            _ => trail.truth[2 * variable] == 0,
        })?;
        let (view, kind) = (View::of(variable), trail.kind(variable));
        let (phase, guide) = (self.activity.entries[variable].phase, self.guide.as_deref());
        if kind == Kind::Threshold {
            let bound = trail.meaning(Lit(view.0));
            let guided =
                |values: &[i64]| bound.view.orient(values[bound.view.variable()]) >= bound.value;
            return Some(if guide.map_or(phase == 1, guided) { bound } else { !bound });
        }
        let (target, (min, max)) =
            (guide.map_or(phase, |values| values[variable]), trail.bounds(view));
        if max - min > MOST_TRIED_SINGLY && self.activity.is_tried(variable) {
            let half = Bound { view, value: min + (max - min) / 2 + 1 };
            return Some(if target >= half.value { half } else { !half });
        }
        Some(towards(trail, view, target.clamp(min, max)))
    }
}

/// The order and the values of the variables until there are conflicts: hinted variables, then the
/// others in order, and the goal last.
fn first_activity(of: &Statement, trail: &Trail, goal: Option<View>, hints: &Hints) -> Activity {
    let (mut random, count) = (Rng::with_seed(of.seed), trail.variables());
    let draw = |(min, max)| if of.seed == 0 { min } else { random.i64(min..=max) };
    let mut values: Vec<i64> = (0..count).map(|it| trail.bounds(View::of(it))).map(draw).collect();
    for view in goal.into_iter().flat_map(|goal| of.costly_views(goal)) {
        values[view.variable()] = view.orient(trail.lower(view));
    }
    let mut activity =
        Activity { entries: Vec::new(), heap: Vec::new(), bump: 1.0, decay: DECAYS[0] };
    activity.extend(count);
    for &(view, value) in hints {
        values[view.variable()] = view.orient(value);
        activity.reward(view.variable(), Activity::UNTRIED / 4.0);
    }
    for (variable, &value) in values.iter().enumerate() {
        if let Kind::Integer(_) | Kind::Boolean = trail.kind(variable) {
            let rank =
                if goal.map(View::variable) == Some(variable) { 2 * count } else { variable };
            activity.reward(variable, Activity::UNTRIED / (16 + rank) as f64);
        }
        activity.release(variable, value);
    }
    activity
}

/// A decision that gives an open view a value within its bounds, or brings it nearer to that.
fn towards(trail: &Trail, view: View, value: i64) -> Bound {
    match trail.value_literal(view.variable(), view.orient(value)) {
        Some(lit) if trail.truth[lit.index()] == 0 => trail.meaning(lit),
        _ if value > trail.lower(view) => Bound { view, value },
        _ => Bound { view: -view, value: -value },
    }
}

#[derive(Clone, Copy, Debug)]
struct Scored {
    score: f64,
    /// Its value when it was last fixed, or before that the one to try first.
    phase: i64,
    /// Its place in the heap, or [`NONE`].
    place: u32,
}

/// A heap of the variables by activity. It may also hold some that are fixed. One whose score is 0
/// is never in it.
#[derive(Clone, Debug)]
pub(super) struct Activity {
    entries: Vec<Scored>,
    heap: Vec<u32>,
    bump: f64,
    decay: f64,
}

impl Activity {
    /// The most that a variable should score before any conflict.
    const UNTRIED: f64 = 1e-9;

    /// Makes room for this many variables.
    #[inline]
    pub(super) fn extend(&mut self, variables: usize) {
        self.entries.resize(variables, Scored { score: 0.0, phase: 0, place: NONE });
    }

    fn is_tried(&self, variable: usize) -> bool {
        self.entries[variable].score > Self::UNTRIED
    }

    /// Makes a variable a candidate again, which will be given this value first.
    #[inline]
    pub(super) fn release(&mut self, variable: usize, phase: i64) {
        let entry = &mut self.entries[variable];
        entry.phase = phase;
        if entry.place == NONE && entry.score > 0.0 {
            self.heap.push(variable as u32);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    /// Adds to a variable's score, in units of what a conflict adds now.
    #[inline]
    pub(super) fn reward(&mut self, variable: usize, share: f64) {
        let entry = &mut self.entries[variable];
        entry.score += share * self.bump;
        let place = entry.place;
        if place != NONE {
            self.rise(variable, place as usize);
        }
    }

    /// Notes that a bound has taken part in a conflict.
    #[inline]
    pub(super) fn bump(&mut self, trail: &Trail, bound: Bound) {
        if let Some(lit) = trail.find_literal(bound) {
            self.reward(lit.variable(), 1.0);
        }
    }

    /// Makes later conflicts count for more.
    pub(super) fn decay(&mut self) {
        self.bump /= self.decay;
        if self.bump > 1e200 {
            for entry in self.entries.iter_mut().filter(|entry| entry.score > 0.0) {
                entry.score = (entry.score / self.bump).max(f64::MIN_POSITIVE);
            }
            self.bump = 1.0;
        }
    }

    /// The most active variable that is open.
    fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if is_open(top) {
                return Some(top);
            }
            self.entries[top].place = NONE;
            if let Some(last) = self.heap.pop().filter(|_| !self.heap.is_empty()) {
                self.sink(last as usize);
            }
        }
    }

    fn score_at(&self, place: usize) -> f64 {
        self.entries[self.heap[place] as usize].score
    }

    fn put(&mut self, variable: usize, place: usize) {
        (self.heap[place], self.entries[variable].place) = (variable as u32, place as u32);
    }

    #[inline]
    fn rise(&mut self, variable: usize, mut place: usize) {
        let score = self.entries[variable].score;
        while place > 0 && self.score_at((place - 1) / 2) < score {
            self.put(self.heap[(place - 1) / 2] as usize, place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    /// Finds a variable's place from the top down.
    fn sink(&mut self, variable: usize) {
        let (score, mut place) = (self.entries[variable].score, 0);
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.score_at(right) > self.score_at(left) { right } else { left };
            if self.score_at(child) <= score {
                break;
            }
            self.put(self.heap[child] as usize, place);
            place = child;
        }
        self.put(variable, place);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        bytes(&self.entries) + bytes(&self.heap)
    }
}
