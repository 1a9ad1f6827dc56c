//! One thread's part in a search.

use std::sync::Arc;

use super::context::Local;
use super::counter::Total;
use super::cursor::Cursor;
use super::pool::Pool;
use super::probe::Prober;
use super::restarts::Restarts;
use super::rules::{Purpose, Score};
use super::team::Team;
use super::trail::Trail;
use crate::problem::{InPlace, Objective, SearchProblem};
use crate::run::{Halt, StopReason, lock};

pub(super) enum Task<'a, P: SearchProblem> {
    /// A start and its first moves, with the weight of the solutions that begin so.
    Root(Arc<P::State>, Vec<P::Action>, u64),
    Split(Box<Cursor<'a, P>>),
}

/// Searches tasks from the pool. It can be paused, and resumed on another thread.
pub(super) struct Backtracker<'a, P: SearchProblem> {
    team: &'a Team<'a, P>,
    pool: &'a Pool<Task<'a, P>>,
    id: usize,
    local: Local,
    cursor: Option<Box<Cursor<'a, P>>>,
    prober: Prober<P>,
    /// The problem's only start, until restarts are made from it.
    start: Option<Arc<P::State>>,
    restarts: Option<Box<Restarts<'a, P>>>,
    steps: u64,
    /// The depth at which to give up.
    pub(super) deepest: usize,
}

/// The fewest steps between two reports.
const BATCH: u64 = 1 << 10;

/// Restarts get as many steps as the systematic search at first, and a quarter after this many.
const STEPS_WITH_EQUAL_RESTARTS: u64 = 1 << 17;

impl<'a, P: SearchProblem> Backtracker<'a, P> {
    pub(super) fn new(
        team: &'a Team<'a, P>,
        pool: &'a Pool<Task<'a, P>>,
        id: usize,
        start: Option<Arc<P::State>>,
    ) -> Self {
        let (local, prober) = (Local::new(&team.context.run, id), Prober::new(id));
        let (cursor, restarts) = (None, None);
        Self {
            team,
            pool,
            id,
            local,
            cursor,
            prober,
            start,
            restarts,
            steps: 0,
            deepest: usize::MAX,
        }
    }

    /// Works until it has taken about `until` steps in all, and says whether the search is over.
    pub(super) fn work(&mut self, until: u64) -> Result<bool, Halt> {
        let (team, rules) = (self.team, self.team.context.rules);
        while self.steps < until {
            let mut cursor = if let Some(cursor) = self.cursor.take() {
                cursor
            } else {
                self.local.meter.flush();
                let Some((bound, task)) = self.pool.take(self.id, &team.context.run)? else {
                    return Ok(true);
                };
                if bound < team.least() {
                    continue;
                }
                self.begin(task, bound)?
            };
            // A report and a split take time linear in the depth, so a batch is no shorter.
            let batch = BATCH.max(cursor.trail.depth() as u64);
            let (before, counted) = (cursor.memo.steps, cursor.memo.total.clone());
            self.limit_count(&mut cursor)?;
            let ending = team.advance(&mut cursor, &mut self.local, batch);
            self.steps += cursor.memo.steps - before;
            if rules.is_counting() {
                self.report_count(&mut cursor, &counted);
            } else if rules.optimises() {
                self.pool.lower_claim(self.id, cursor.bound());
            }
            if ending? {
                if cursor.trail.depth() > self.deepest {
                    return Err(Halt::Found);
                }
                self.pool.share(|| {
                    let other = cursor.split(&team.context)?;
                    Some((other.bound(), Task::Split(Box::new(other))))
                });
                let has_failed = self.steps > 2 * cursor.trail.depth() as u64;
                self.cursor = Some(cursor);
                if rules.purpose == Purpose::Solve {
                    team.prove_bound(self.pool.bound());
                    self.look_elsewhere(batch, has_failed)?;
                }
            }
            if rules.purpose == Purpose::Solve && team.record.is_proved() {
                return Err(Halt::Found);
            }
        }
        Ok(false)
    }

    /// The steps of several descents to the present depth, unless it has taken that many.
    pub(super) fn alone_until(&self) -> Option<u64> {
        Some(8 * self.cursor.as_ref()?.trail.depth() as u64).filter(|&steps| steps > self.steps)
    }

    fn begin(&self, task: Task<'a, P>, bound: Score) -> Result<Box<Cursor<'a, P>>, Halt> {
        let (start, prefix, weight) = match task {
            Task::Split(cursor) => return Ok(cursor),
            Task::Root(start, prefix, weight) => (start, prefix, weight),
        };
        let mut trail = Trail::new(self.team.context.problem, start);
        for action in prefix {
            trail.replay(action)?;
        }
        if let Some(moves) =
            trail.problem.in_place().filter(|_| self.team.context.rules.is_counting())
        {
            moves.begin_counting(&mut trail.end);
        }
        let mut cursor = Box::new(Cursor::new(trail, bound, &self.team.context));
        cursor.weight = weight;
        Ok(cursor)
    }

    /// Stops at the limit on a count, or else has the cursor pause where it could reach it.
    fn limit_count(&self, cursor: &mut Cursor<'a, P>) -> Result<(), Halt> {
        if let Some(limit) = self.team.context.run.settings().count_limit
            && self.team.context.rules.is_counting()
        {
            let missing = lock(&self.team.counter).short_of(limit);
            let missing = missing.ok_or(Halt::Stopped(StopReason::Count))?;
            cursor.pause_at =
                cursor.memo.total.small.saturating_add(missing.div_ceil(cursor.weight));
        }
        Ok(())
    }

    fn report_count(&self, cursor: &mut Cursor<'a, P>, before: &Total) {
        let mut counter = lock(&self.team.counter);
        if self.team.context.rules.purpose == Purpose::Count {
            counter.add(cursor.memo.total.big_since(before), cursor.weight);
        } else {
            counter.add_members(&mut cursor.class_sizes, cursor.weight);
        }
    }

    /// Spends a share of a batch on restarts for a first solution, or on probes for a better one.
    fn look_elsewhere(&mut self, batch: u64, has_failed: bool) -> Result<(), Halt> {
        let (team, rules) = (self.team, self.team.context.rules);
        if team.record.incumbent().is_some() {
            (self.start, self.restarts) = (None, None);
            if rules.has_estimate(team.context.problem) {
                let share = if rules.objective == Objective::Longest { 4 } else { 8 };
                self.prober.spend(batch / share, team, &mut self.local)?;
            }
        } else if has_failed && rules.prunes && team.context.problem.in_place().is_some() {
            if let Some(start) = self.start.take() {
                self.restarts = Restarts::new(team, &start, self.id).map(Box::new);
            }
            if let Some(restarts) = &mut self.restarts {
                let share = if self.steps < STEPS_WITH_EQUAL_RESTARTS { 1 } else { 4 };
                restarts.spend(batch / share, team, &mut self.local)?;
            }
        }
        Ok(())
    }
}
