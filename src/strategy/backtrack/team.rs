//! What the workers of one search report to.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::context::{Backtracking, Local};
use super::counter::Counter;
use super::cursor::{Cursor, Event};
use super::rules::{Score, UNBOUNDED};
use crate::problem::SearchProblem;
use crate::run::{Halt, RecordOf};

pub(super) struct Team<'a, P: SearchProblem> {
    pub(super) context: Backtracking<'a, P>,
    /// Unused in a count.
    pub(super) record: &'a RecordOf<'a, P>,
    pub(super) counter: Mutex<Counter>,
    /// Whether a path was dropped because its cost overflowed.
    pub(super) has_overflowed: AtomicBool,
}

impl<'a, P: SearchProblem> Team<'a, P> {
    pub(super) fn new(context: Backtracking<'a, P>, record: &'a RecordOf<'a, P>) -> Self {
        Self { context, record, counter: Mutex::default(), has_overflowed: AtomicBool::new(false) }
    }

    /// The least score of a solution that is still wanted.
    pub(super) fn least(&self) -> Score {
        let rules = self.context.rules;
        self.record.incumbent().map_or(rules.least, |cost| rules.score(cost).saturating_add(1))
    }

    /// Runs a cursor for about this many steps, records its solutions, and says whether anything
    /// is left of it.
    pub(super) fn advance(
        &self,
        cursor: &mut Cursor<'a, P>,
        local: &mut Local,
        steps: u64,
    ) -> Result<bool, Halt> {
        let until = cursor.memo.steps + steps;
        loop {
            cursor.least = cursor.least.max(self.least());
            let event = cursor.search(&self.context, local, until);
            if let Some(solution) = cursor.take_solution() {
                self.record.offer(solution);
                if !self.context.rules.optimises() || self.record.is_proved() {
                    return Err(Halt::Found);
                }
            }
            if cursor.overflow.is_some() {
                self.has_overflowed.store(true, Relaxed);
            }
            match event? {
                Event::Solution => {}
                Event::Paused => return cursor.pay().map(|()| true),
                Event::Exhausted => return Ok(false),
                Event::Cycle => return Err(Halt::Found),
            }
        }
    }

    /// Records that no solution left to find has a better score.
    pub(super) fn prove_bound(&self, bound: Option<Score>) {
        let rules = self.context.rules;
        if let Some(bound) = bound.filter(|&bound| bound != UNBOUNDED && rules.optimises()) {
            self.record.prove_bound(rules.cost(bound));
        }
    }
}
