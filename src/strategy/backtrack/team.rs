//! The threads of one search. Nothing here is compiled for each problem.
//!
//! Each takes subtrees from a pool, and splits its own when another thread is idle. Between batches
//! of steps it makes restarts for a first solution, or probes for a better one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::counter::Counter;
use super::memo::{Local, Memo};
use super::pool::Pool;
use super::rules::{Effort, Purpose, Rules, Score, UNBOUNDED};
use crate::problem::Objective;
use crate::run::{Halt, MayHalt, Run, Standing, StopReason, lock, luby};

/// The steps taken on one thread before others are started: a small search is over by then.
const STEPS_ALONE: u64 = 1 << 12;
/// The fewest steps between two reports, and between two chances for the table to grow.
pub(super) const BATCH: u64 = 1 << 10;
/// Restarts get as many steps as the systematic search at first, and a quarter after this many.
const STEPS_WITH_EQUAL_RESTARTS: u64 = 1 << 17;
/// The steps of the shortest probe, and of the shortest restart beyond a descent without failures.
const UNIT: u64 = 128;

/// A start and its first moves, without the problem's type.
pub(super) trait Root<'a>: Send {
    fn begin(self: Box<Self>, bound: Score) -> Result<BoxedSubtree<'a>, Halt>;

    /// Lists the roots that are a move longer. A path may end at a goal or go on, so there it lists
    /// none and returns `false`.
    fn divide(&self, emit: &mut dyn FnMut(Box<dyn Root<'a> + 'a>)) -> Result<bool, Halt>;
}

/// A cursor, without the problem's type.
pub(super) trait Subtree<'a>: Send {
    /// Goes on for about this many steps, records its solutions, and says whether anything is left.
    fn advance(&mut self, steps: u64, team: &Team<'_>, local: &mut Local) -> Result<bool, Halt>;

    fn memo(&self) -> &Memo;

    fn depth(&self) -> usize;

    /// The best score of all that is left to search.
    fn bound(&self) -> Score;

    /// Hands over a part of what is left.
    fn split(&mut self) -> Option<BoxedSubtree<'a>>;

    /// Another search from the same start, which shares nothing, if the problem moves in place.
    fn fork(&self) -> Option<BoxedSubtree<'a>>;

    /// Goes back to the start for an attempt, and says whether the problem's attempts differ.
    fn restart(&mut self, attempt: u64) -> bool;

    /// Keeps a random prefix of a solution that scores `tie`, and searches on from there for this
    /// many steps, with ties broken at random. Gives the steps that it all cost.
    fn probe(&mut self, tie: Score, steps: u64, local: &mut Local) -> Result<u64, Halt>;
}

pub(super) type BoxedSubtree<'a> = Box<dyn Subtree<'a> + 'a>;
type Lent<'s, 'a> = &'s mut BoxedSubtree<'a>;

/// Some paths to search, with the number of times that each of their solutions counts.
pub(super) enum Task<'a> {
    Root(Box<dyn Root<'a> + 'a>, u64),
    Split(BoxedSubtree<'a>, u64),
}

/// Each task after its bound.
pub(super) type Tasks<'a> = Vec<(Score, Task<'a>)>;

/// What the workers of one search report to.
pub(super) struct Team<'t> {
    run: &'t Run,
    rules: Rules,
    /// Unless it counts: what is known of the best cost, and the key of the greatest cost there is.
    standing: Option<(&'t Standing, u64)>,
    pub(super) counter: Mutex<Counter>,
    /// Whether a path was dropped because its cost overflowed.
    pub(super) has_overflowed: AtomicBool,
}

impl<'t> Team<'t> {
    pub(super) fn new(rules: Rules, run: &'t Run, standing: Option<(&'t Standing, u64)>) -> Self {
        Self { run, rules, standing, counter: Mutex::default(), has_overflowed: false.into() }
    }

    /// Takes the task with the best bound first, and the last of equals. Returns `Ok` only if
    /// everything has been searched.
    pub(super) fn search(&self, mut tasks: Tasks<'_>, effort: Effort) -> MayHalt {
        tasks.sort_by_cached_key(|&(bound, _)| bound);
        let may_restart = tasks.len() == 1 && self.rules.prunes;
        let pool = Pool::new(tasks, self.run.threads());
        self.prove_bound(&pool);
        let worker = |id| Worker {
            team: self,
            pool: &pool,
            local: Local::new(self.run, id),
            held: None,
            steps: 0,
            deepest: effort.depth,
            may_restart,
            restarts: None,
            probes: 0,
            credit: 0,
        };
        let mut first = worker(0);
        let mut ending = first.work(effort.steps.unwrap_or(STEPS_ALONE));
        // Each new thread makes a whole descent of its own, which a search that seldom fails never repays.
        while let (Ok(false), None, Some(until)) = (&ending, effort.steps, first.alone_until()) {
            ending = first.work(until);
        }
        let ending = match ending {
            Ok(false) if effort.steps.is_some() => Err(Halt::Found),
            Ok(false) => {
                let mut workers = vec![first];
                workers.extend((1..self.run.threads()).map(worker));
                self.run.each(&mut workers, |worker| worker.work(u64::MAX).map(drop))
            }
            ending => ending.map(drop),
        };
        if let Err(Halt::Stopped(_)) = ending {
            self.prove_bound(&pool);
        }
        ending
    }

    fn incumbent(&self) -> Option<Score> {
        Some(self.rules.score(self.standing?.0.incumbent_key()?))
    }

    /// The least score of a solution that is still wanted.
    pub(super) fn least(&self) -> Score {
        self.incumbent().map_or(self.rules.least, |score| score.saturating_add(1))
    }

    /// Whether finding nothing more would prove nothing, since overflow may be why there is no solution.
    pub(super) fn is_in_doubt(&self) -> bool {
        self.incumbent().is_none() && self.has_overflowed.load(Relaxed)
    }

    /// Records that no solution left to find beats the pool's bound.
    fn prove_bound(&self, pool: &Pool<Task<'_>>) {
        if let Some((standing, greatest)) = self.standing.filter(|_| self.rules.optimises())
            && let Some(bound) = pool.bound().filter(|&bound| bound != UNBOUNDED)
        {
            standing.prove_key(self.rules.score(bound).min(greatest));
        }
    }
}

/// One thread's part in a search. It can be paused, and resumed on another thread.
struct Worker<'t, 'a> {
    team: &'t Team<'t>,
    pool: &'t Pool<Task<'a>>,
    local: Local,
    /// The subtree that it is searching, and its weight.
    held: Option<(BoxedSubtree<'a>, u64)>,
    steps: u64,
    /// The depth at which to give up.
    deepest: usize,
    /// Whether the search has only one start, from which no restarts have been tried yet.
    may_restart: bool,
    restarts: Option<Restarts<'a>>,
    probes: usize,
    /// The steps that may be spent on probes; negative after one that cost more than there was.
    credit: i64,
}

impl<'a> Worker<'_, 'a> {
    /// Works until it has taken about `until` steps in all, and says whether the search is over.
    fn work(&mut self, until: u64) -> Result<bool, Halt> {
        let (team, pool) = (self.team, self.pool);
        while self.steps < until {
            let Some((mut subtree, weight)) = self.take()? else { return Ok(true) };
            // A report and a split take time linear in the depth, so a batch is no shorter.
            let batch = BATCH.max(subtree.depth() as u64);
            if self.advance(&mut subtree, weight, batch)? {
                if subtree.depth() > self.deepest {
                    return Err(Halt::Found);
                }
                pool.share(|| subtree.split().map(|it| (it.bound(), Task::Split(it, weight))));
                if team.rules.purpose == Purpose::Solve {
                    team.prove_bound(pool);
                    self.look_elsewhere(&mut subtree, batch)?;
                }
                self.held = Some((subtree, weight));
            }
            if team.standing.is_some_and(|(standing, _)| standing.is_proved()) {
                return Err(Halt::Found);
            }
        }
        Ok(false)
    }

    /// The steps of several descents to the present depth, unless it has taken that many.
    fn alone_until(&self) -> Option<u64> {
        Some(8 * self.held.as_ref()?.0.depth() as u64).filter(|&steps| steps > self.steps)
    }

    /// What it holds, or else the next task that may have a wanted solution.
    fn take(&mut self) -> Result<Option<(BoxedSubtree<'a>, u64)>, Halt> {
        while self.held.is_none() {
            self.local.meter.flush();
            self.held = match self.pool.take(self.local.worker, self.team.run)? {
                None => break,
                Some((bound, _)) if bound < self.team.least() => None,
                Some((bound, Task::Root(root, weight))) => Some((root.begin(bound)?, weight)),
                Some((_, Task::Split(subtree, weight))) => Some((subtree, weight)),
            };
        }
        Ok(self.held.take())
    }

    /// Searches for a batch of steps, and reports what it has counted or ruled out, even at a halt.
    fn advance(&mut self, subtree: Lent<'_, 'a>, weight: u64, batch: u64) -> Result<bool, Halt> {
        let (team, rules, local) = (self.team, self.team.rules, &mut self.local);
        let (before, total) = (subtree.memo().steps, subtree.memo().total.clone());
        if let Some(limit) = team.run.settings().count_limit.filter(|_| rules.is_counting()) {
            let missing = lock(&team.counter).short_of(limit);
            let missing = missing.ok_or(Halt::Stopped(StopReason::Count))?;
            local.pause_at = total.small.saturating_add(missing.div_ceil(weight));
        }
        let ending = subtree.advance(batch, team, local);
        self.steps += subtree.memo().steps - before;
        if rules.purpose == Purpose::Count {
            *lock(&team.counter).members(1) += subtree.memo().total.since(&total) * weight;
        } else if rules.purpose == Purpose::CountClasses {
            let mut counter = lock(&team.counter);
            local.class_sizes.drain(..).for_each(|size| *counter.members(size) += weight);
        } else if rules.optimises() {
            self.pool.lower_claim(local.worker, subtree.bound());
        }
        ending
    }

    /// Spends a share of a batch on restarts for a first solution, or on probes for a better one.
    fn look_elsewhere(&mut self, subtree: Lent<'_, 'a>, batch: u64) -> MayHalt {
        if self.team.incumbent().is_some() {
            (self.may_restart, self.restarts) = (false, None);
            return self.probe(subtree, batch);
        }
        let has_failed = self.steps > 2 * subtree.depth() as u64;
        if has_failed && std::mem::take(&mut self.may_restart) {
            let attempt = (self.local.worker as u64) << 32;
            self.restarts = subtree.fork().and_then(|mut subtree| {
                subtree.restart(attempt).then_some(Restarts { subtree, attempt, deepest: 0 })
            });
        }
        let Some(restarts) = self.restarts.as_mut().filter(|_| has_failed) else { return Ok(()) };
        let share = if self.steps < STEPS_WITH_EQUAL_RESTARTS { 1 } else { 4 };
        restarts.spend(batch / share, self.team, &mut self.local)
    }

    /// Backtracking changes its first moves last, so it may never undo a bad early move. A probe is a
    /// short search near the incumbent. It proves nothing, but what it finds prunes the search that does.
    fn probe(&mut self, subtree: Lent<'_, 'a>, batch: u64) -> MayHalt {
        let share = if self.team.rules.objective == Objective::Longest { 4 } else { 8 };
        self.credit += (batch / share).cast_signed();
        while self.credit > 0 {
            // Half of the probes are short, a quarter twice as long, and so on.
            self.probes += 1;
            let (tie, steps) = (self.team.least() - 1, UNIT << self.probes.trailing_zeros().min(6));
            self.credit -= subtree.probe(tie, steps, &mut self.local)?.cast_signed();
        }
        Ok(())
    }
}

/// Short searches from the start, each in another order, until some solution is known.
///
/// They run beside the systematic search, so completeness does not depend on them. They share one
/// copy of the start, which may learn from their failures.
struct Restarts<'a> {
    subtree: BoxedSubtree<'a>,
    /// The number of the attempt under way, with the worker's in its upper half. So the first worker
    /// makes the attempts that it would make alone, and other threads can only help.
    attempt: u64,
    deepest: u64,
}

impl Restarts<'_> {
    /// Goes on for about this many steps.
    fn spend(&mut self, steps: u64, team: &Team<'_>, local: &mut Local) -> MayHalt {
        for _ in 0..steps / UNIT {
            if !self.subtree.advance(UNIT, team, local)? {
                // An attempt that ends has searched everything.
                let Some((standing, _)) = team.standing.filter(|_| !team.is_in_doubt()) else {
                    break;
                };
                standing.prove_complete();
                return Err(Halt::Found);
            }
            self.deepest = self.deepest.max(self.subtree.depth() as u64);
            let budget = luby(u64::from(self.attempt as u32) + 1) * UNIT.max(self.deepest / 2);
            if self.subtree.memo().steps >= self.deepest + budget {
                self.attempt += 1;
                self.subtree.restart(self.attempt);
            }
        }
        Ok(())
    }
}
