//! Backtracking over the paths that repeat no state, in memory linear in their length.
//!
//! One loop, the [`cursor`], finds, optimises, counts and lists, as its [`rules`] say. Its [`trail`]
//! holds the current path and the moves yet to be tried. Where states repeat, its [`memo`] shares
//! results through a [`table`]. A [`team`] of threads takes cursors as [`tasks`] from a [`pool`].

mod buckets;
mod counter;
mod cursor;
mod memo;
mod pool;
mod rules;
mod small;
mod table;
mod tasks;
mod team;
mod trail;

use std::sync::Arc;

pub(crate) use counter::Counter;
use cursor::{Backtracking, Cursor, Event};
use memo::Local;
pub(crate) use pool::Pool;
pub(crate) use rules::{Effort, OnCycle};
use rules::{Purpose, Rules};
use tasks::{distinct_starts, roots};
use team::{BATCH, Task, Tasks, Team};
use trail::Trail;

use crate::cluster::digest;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, Objective, SearchProblem, SolutionOf};
use crate::run::{Error, Halt, Lease, MayHalt, RecordOf, Run, lock};

/// Finds any solution, or the best by branch and bound. If it gives up, the record stays unproved.
pub(crate) fn solve<P: SearchProblem>(
    problem: &P,
    objective: Objective,
    effort: Effort,
    run: &Run,
    record: &RecordOf<P>,
) -> MayHalt {
    let Effort { prunes, on_cycle, .. } = effort;
    let rules = Rules { purpose: Purpose::Solve, objective, least: 0, prunes, on_cycle };
    if objective == Objective::Shortest {
        record.prove_bound(Cost::ZERO);
    }
    let mut context = Backtracking::new(problem, rules, run);
    context.record = Some(record);
    let team = Team::new(rules, run, Some((record, P::Cost::GREATEST.key())));
    match roots(&context, &mut run.batched_lease()).and_then(|it| team.search(it, effort)) {
        Ok(()) if team.is_in_doubt() => return Err(Error::CostOverflow.into()),
        Ok(()) => record.prove_complete(),
        Err(Halt::Found) => {}
        Err(Halt::Stopped(_)) if record.is_proved() => {}
        Err(halt) => return Err(halt),
    }
    Ok(())
}

/// What one process has counted.
#[derive(Default)]
pub(crate) struct Share {
    /// A hash of how the tree was divided among hosts, which all must agree on; zero until it is.
    pub(crate) division: u64,
    pub(crate) counter: Counter,
}

/// Counts the solutions, or those that tie with an objective's optimum, in the subtrees that fall to
/// this process. At a halt, or if it gives up and returns `false`, there are at least so many.
pub(crate) fn count<P: SearchProblem>(
    problem: &P,
    optimum: Option<(Objective, P::Cost)>,
    on_cycle: OnCycle,
    run: &Run,
    share: &mut Share,
) -> Result<bool, Halt> {
    let purpose = if run.settings().is_distinct { Purpose::CountClasses } else { Purpose::Count };
    let rules = Rules::for_all(purpose, optimum, on_cycle);
    let (context, team) = (Backtracking::new(problem, rules, run), Team::new(rules, run, None));
    let (mut starts, mut lease) = (run.batched_lease(), run.lease());
    let mut tasks = roots(&context, &mut starts)?;
    share.division = keep_own(&mut tasks, size_of::<P::Action>(), &mut lease)?;
    let ending = team.search(tasks, Effort::FULL);
    share.counter = std::mem::take(&mut lock(&team.counter));
    if let Err(Halt::Found) = ending { Ok(false) } else { ending.map(|()| true) }
}

/// With so many subtrees for each process, their differences in size mostly cancel.
const SUBTREES_EACH: usize = 1024;
const DEEPEST_DIVISION: usize = 64;

/// Among hosts, replaces the roots with this process's subtrees, and gives a hash of the whole
/// division. Every process divides the tree in the same way, into many subtrees for each.
fn keep_own(tasks: &mut Tasks<'_>, action_bytes: usize, lease: &mut Lease) -> Result<u64, Halt> {
    let Some(hosts) = &lease.run().settings().hosts else { return Ok(0) };
    let ((process, processes), mut meter, mut hash) = (hosts.place(), lease.run().meter(), 1);
    for depth in 0..DEEPEST_DIVISION {
        // Tasks are replaced by their children until there are enough.
        for _ in 0..tasks.len() {
            if tasks.len() >= SUBTREES_EACH * processes {
                break;
            }
            meter.ticks(16 * depth)?;
            let (bound, Task::Root(root, weight)) = tasks.remove(0) else { continue };
            let before = tasks.len();
            if root.divide(&mut |child| tasks.push((bound, Task::Root(child, weight))))? {
                hash = digest("", &[hash, weight, (tasks.len() - before) as u64]);
            } else {
                tasks.push((bound, Task::Root(root, weight)));
            }
        }
        // A task in a list with room to spare, its root, and the root's moves.
        lease.resize(tasks.len() * (160 + 2 * (depth + 2) * action_bytes))?;
    }
    let mut numbers = 0..;
    tasks.retain(|_| numbers.next().is_some_and(|number| owner(number, processes) == process));
    Ok(hash)
}

/// Neighbours are of similar size, so each process gets one of every few, in an order that varies.
fn owner(number: usize, processes: usize) -> usize {
    let turn = digest("", &[(number / processes) as u64]) % processes as u64;
    (number + turn as usize) % processes
}

/// Follows every path that repeats no state, depth first and in the problem's own order.
pub(crate) struct Walk<'p, P: SearchProblem> {
    context: Backtracking<'p, P>,
    local: Local,
    /// Listed at the first call of [`next`](Self::next).
    starts: Option<std::vec::IntoIter<Arc<P::State>>>,
    lease: Lease,
    cursor: Option<Cursor<'p, P>>,
}

impl<'p, P: SearchProblem> Walk<'p, P> {
    /// A walk to every solution, or to those that tie with an objective's optimum.
    pub(crate) fn new(
        problem: &'p P,
        optimum: Option<(Objective, P::Cost)>,
        on_cycle: OnCycle,
        run: &Run,
    ) -> Self {
        let rules = Rules::for_all(Purpose::List, optimum, on_cycle);
        let (context, local) = (Backtracking::new(problem, rules, run), Local::new(run, 0));
        Self { context, local, starts: None, lease: run.batched_lease(), cursor: None }
    }

    /// From now on, lists only the solutions that cost less than this, of those that it would.
    pub(crate) fn want_cheaper_than(&mut self, cost: P::Cost) {
        let least = self.context.rules.score(cost.key()).saturating_add(1);
        self.context.rules.least = least;
        self.cursor.iter_mut().for_each(|cursor| cursor.least = least);
    }

    /// Under [`OnCycle::GiveUp`] it halts with [`Halt::Found`] at the first cycle, and if called again
    /// skips cycles. After any other halt it must not be called again.
    pub(crate) fn next(&mut self) -> Result<Option<SolutionOf<P>>, Halt> {
        let Self { context, local, starts, lease, .. } = self;
        let (problem, rules) = (context.problem, context.rules);
        if starts.is_none() {
            *starts = Some(distinct_starts(problem, lease)?.into_iter());
        }
        let found = loop {
            let Some(cursor) = &mut self.cursor else {
                let Some(start) = starts.as_mut().and_then(Iterator::next) else {
                    break Ok(None);
                };
                if let Some(bound) = rules.bound(problem, &start, P::Cost::ZERO)? {
                    let trail = Trail::new(problem, rules, start, Vec::new())?;
                    self.cursor = Some(Cursor::new(trail, bound, context));
                }
                continue;
            };
            let event = cursor.search(context, local, cursor.memo.steps + BATCH)?;
            if let Some(solution) = cursor.take_solution() {
                break Ok(Some(solution));
            } else if event == Event::Cycle {
                context.rules.on_cycle = OnCycle::Skip;
                break Err(Halt::Found);
            } else if event == Event::Exhausted {
                self.cursor = None;
            } else {
                cursor.pay()?;
            }
        };
        local.meter.flush();
        found
    }
}
