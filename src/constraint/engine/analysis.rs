//! From a conflict to a *nogood*: bounds that cannot all hold, whose negations make a clause.
//!
//! The conflict's bounds are replaced by their reasons, latest first, until only one is of the last
//! level: the first unique implication point (Marques-Silva and Sakallah, 1999). Then each bound
//! that the others imply is dropped (Sörensson and Biere, 2009).

use std::mem::replace;

use super::brancher::Activity;
use super::solver::Solver;
use super::trail::{Bound, Reason, Trail};
use crate::constraint::lists::bytes;

const UNSEEN: i64 = i64::MIN;

/// How many reasons deep, and through sums of how many terms, a bound is traced to the others.
const DEEPEST: usize = 32;
const MOST_EFFORT: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Analysis {
    /// The result, each bound with its level, from the latest to the earliest.
    pub(super) nogood: Vec<(Bound, u32)>,
    /// A bit for each of those levels, modulo 64.
    levels: u64,
    /// For each event, how much of it the conflict needs.
    needed: Vec<i64>,
    /// The events that are needed and have not been replaced.
    events: Vec<usize>,
    /// For each view, the greatest bound that is known to follow from the nogood so far.
    implied: Vec<i64>,
    implied_views: Vec<usize>,
    /// For each event, whether it was found not to follow.
    is_independent: Vec<bool>,
    independent: Vec<usize>,
    premises: Vec<Bound>,
}

impl Analysis {
    /// Finds the nogood of the trail's conflict. It is empty if no decision is to blame.
    pub(super) fn analyse(&mut self, solver: &mut Solver, activity: &mut Activity) {
        self.nogood.clear();
        let Some((bound, reason)) = solver.trail.conflict.filter(|_| solver.trail.level() > 0)
        else {
            return;
        };
        let count = solver.trail.events.len();
        self.needed.resize(self.needed.len().max(count), UNSEEN);
        self.is_independent.resize(self.needed.len(), false);
        self.implied.resize(2 * solver.trail.variables(), UNSEEN);
        self.premises.push(!bound);
        self.expand(solver, bound, count, reason);

        // An explanation may be weak enough to have held since an earlier level.
        let trail = &solver.trail;
        let open = self.premises.iter().filter(|&&it| !trail.is_met_at_root(it));
        let Some(mut at) = open.map(|&it| trail.cause(it)).max() else {
            return self.premises.clear();
        };
        let (level, mut pending) = (trail.events[at].level, 0);
        loop {
            pending += self.mark(solver, level) - 1;
            while self.needed[at] == UNSEEN {
                at -= 1;
            }
            if pending == 0 {
                break;
            }
            let (bound, reason) = (self.take(&solver.trail, at), solver.trail.events[at].reason);
            activity.bump(&solver.trail, bound);
            self.expand(solver, bound, at, reason);
        }
        self.events.sort_unstable();
        self.events.push(at);
        self.minimise(solver, activity);
    }

    /// The bound that the conflict needs of an event, which is then no longer marked.
    fn take(&mut self, trail: &Trail, at: usize) -> Bound {
        Bound { view: trail.events[at].view, value: replace(&mut self.needed[at], UNSEEN) }
    }

    fn expand(&mut self, solver: &mut Solver, bound: Bound, event: usize, reason: Reason) {
        if let Reason::Clause(clause) = reason {
            solver.clauses.reward(clause);
        }
        solver.explain(bound, event, reason, &mut self.premises);
    }

    /// Marks the events behind the premises, and counts the new ones of this level.
    #[inline]
    fn mark(&mut self, solver: &Solver, level: u32) -> i64 {
        let (trail, mut count) = (&solver.trail, 0);
        for bound in self.premises.drain(..).filter(|&it| !trail.is_met_at_root(it)) {
            let event = trail.cause(bound);
            if self.needed[event] == UNSEEN {
                if trail.events[event].level == level {
                    count += 1;
                } else {
                    self.events.push(event);
                }
            }
            self.needed[event] = self.needed[event].max(bound.value);
        }
        count
    }

    /// Keeps the events that do not follow from earlier ones. Since only earlier ones count, no two
    /// are each dropped on account of the other.
    fn minimise(&mut self, solver: &mut Solver, activity: &mut Activity) {
        self.levels = 0;
        for place in 0..self.events.len() {
            let at = self.events[place];
            let (bound, level) = (self.take(&solver.trail, at), solver.trail.events[at].level);
            let is_last = place + 1 == self.events.len();
            if is_last || !self.follows(solver, bound, at, 0) {
                self.nogood.push((bound, level));
                self.levels |= 1 << (level % 64);
            } else {
                activity.bump(&solver.trail, bound);
            }
            self.imply(bound);
        }
        self.events.clear();
        self.independent.drain(..).for_each(|event| self.is_independent[event] = false);
        self.implied_views.drain(..).for_each(|view| self.implied[view] = UNSEEN);

        // Of several bounds of one view, the latest implies the rest.
        self.nogood.reverse();
        self.nogood.retain(|it| replace(&mut self.implied[it.0.view.index()], 0) == UNSEEN);
        self.nogood.iter().for_each(|it| self.implied[it.0.view.index()] = UNSEEN);
    }

    fn imply(&mut self, Bound { view, value }: Bound) {
        self.implied[view.index()] = self.implied[view.index()].max(value);
        self.implied_views.push(view.index());
    }

    /// Whether the reasons for a bound lead back to the nogood.
    fn follows(&mut self, solver: &mut Solver, bound: Bound, at: usize, depth: usize) -> bool {
        let event = solver.trail.events[at];
        if self.levels >> (event.level % 64) & 1 == 0
            || matches!(event.reason, Reason::Given)
            || self.is_independent[at]
            || depth > DEEPEST
            || solver.effort(event.reason) > MOST_EFFORT
        {
            return false;
        }
        let begin = self.premises.len();
        solver.explain(bound, at, event.reason, &mut self.premises);
        let follows = (begin..self.premises.len()).all(|place| {
            let premise = self.premises[place];
            self.implied[premise.view.index()] >= premise.value
                || solver.trail.is_met_at_root(premise)
                || self.follows(solver, premise, solver.trail.cause(premise), depth + 1)
        });
        self.premises.truncate(begin);
        if follows {
            self.imply(bound);
        } else {
            self.is_independent[at] = true;
            self.independent.push(at);
        }
        follows
    }

    pub(super) fn heap_bytes(&self) -> usize {
        bytes(&self.needed) + bytes(&self.implied) + bytes(&self.is_independent)
    }
}
