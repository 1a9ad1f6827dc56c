//! Backtracking over the paths that repeat no state, in memory linear in their length.
//!
//! One loop, the [`cursor`], finds, optimises, counts and lists, as its [`rules`] say. It holds the
//! current path, a [`trail`], and the [`branches`] yet to be tried. Where states repeat it shares
//! results through a [`table`], at the [`levels`] where that pays.
//!
//! Each thread's [`worker`] takes cursors from a [`pool`], and splits its own when another is idle.
//! Between batches of steps it runs [`restarts`] for a first solution, or a [`probe`] for a better one.

mod ancestors;
mod branches;
mod context;
mod counter;
mod cursor;
mod levels;
mod memo;
mod pool;
mod probe;
mod restarts;
mod roots;
mod rules;
mod small;
mod table;
mod team;
mod trail;
mod walk;
mod worker;

use context::Backtracking;
pub(crate) use counter::Counter;
use num_bigint::BigUint;
pub(crate) use pool::Pool;
pub(crate) use rules::OnCycle;
use rules::{Purpose, Rules};
use team::Team;
pub(crate) use walk::{Found, Walk};
use worker::Backtracker;

use crate::problem::{Objective, SearchProblem};
use crate::run::{Error, Halt, Record, RecordOf, Run, lock};
use crate::strategy::starts::StartsLease;

/// The steps taken on one thread before others are started: a small search is over by then.
const STEPS_ALONE: u64 = 1 << 12;

/// When a search gives up, so that another method can take over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Effort {
    /// A search that has this limit runs on one thread.
    pub(crate) steps: Option<u64>,
    pub(crate) depth: usize,
    pub(crate) on_cycle: OnCycle,
    /// Whether to use the problem's bounds, dominance and repeated states.
    pub(crate) prunes: bool,
}

impl Effort {
    pub(crate) const FULL: Self =
        Self { steps: None, depth: usize::MAX, on_cycle: OnCycle::Skip, prunes: true };
}

/// Finds any solution, or the best by branch and bound. If it gives up, the record stays unproved.
pub(crate) fn solve<P: SearchProblem>(
    problem: &P,
    objective: Objective,
    effort: Effort,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let rules = Rules::new(Purpose::Solve, objective, effort.on_cycle);
    let rules = Rules { prunes: effort.prunes, ..rules };
    if rules.objective == Objective::Shortest {
        record.prove_bound(crate::Cost::ZERO);
    }
    let team = Team::new(Backtracking::new(problem, rules, run), record);
    let ending = search(&team, effort, &mut |_| Ok(()));
    match ending {
        Ok(()) if record.incumbent().is_none() && team.has_overflowed.into_inner() => {
            return Err(Error::CostOverflow.into());
        }
        Ok(()) => record.prove_complete(),
        Err(Halt::Found) => {}
        Err(Halt::Stopped(_)) if record.is_proved() => {}
        Err(halt) => return Err(halt),
    }
    Ok(())
}

/// Sets `count` to the number of solutions, or of those that tie with an objective's optimum. At a
/// halt, or if it gives up and returns `false`, there are at least so many.
pub(crate) fn count<P: SearchProblem>(
    problem: &P,
    optimum: Option<(Objective, P::Cost)>,
    on_cycle: OnCycle,
    run: &Run,
    count: &mut BigUint,
) -> Result<bool, Halt> {
    let (rules, record) =
        (Rules::for_all(count_purpose(run), optimum, on_cycle), Record::detached(Objective::Any));
    let team = Team::new(Backtracking::new(problem, rules, run), &record);
    let ending = search(&team, Effort::FULL, &mut |_| Ok(()));
    *count = lock(&team.counter).value().max(std::mem::take(count));
    match ending {
        Err(Halt::Found) => Ok(false),
        ending => ending.map(|()| true),
    }
}

/// What one of several processes has counted.
#[derive(Default)]
pub(crate) struct Share {
    /// A hash of how the tree was divided, which all must agree on; zero until it is.
    pub(crate) division: u64,
    pub(crate) counter: Counter,
}

/// As [`count`], in the subtrees of an acyclic problem that fall to this process.
pub(crate) fn count_share<P: SearchProblem>(
    problem: &P,
    optimum: Option<(Objective, P::Cost)>,
    run: &Run,
    share: &mut Share,
) -> Result<(), Halt> {
    let rules = Rules::for_all(count_purpose(run), optimum, OnCycle::Skip);
    let (record, mut lease) = (Record::detached(Objective::Any), run.lease());
    let team = Team::new(Backtracking::new(problem, rules, run), &record);
    let ending = search(&team, Effort::FULL, &mut |tasks| {
        share.division = roots::keep_own(&team.context, tasks, &mut lease)?;
        Ok(())
    });
    share.counter = std::mem::take(&mut lock(&team.counter));
    ending
}

fn count_purpose(run: &Run) -> Purpose {
    if run.settings().is_distinct { Purpose::CountClasses } else { Purpose::Count }
}

/// Chooses what to search, given a task for each root.
type Choose<'c, 'a, P> = &'c mut dyn FnMut(&mut roots::Tasks<'a, P>) -> Result<(), Halt>;

/// Returns `Ok` only if everything has been searched.
fn search<'a, P: SearchProblem>(
    team: &Team<'a, P>,
    effort: Effort,
    choose: Choose<'_, 'a, P>,
) -> Result<(), Halt> {
    let (run, mut lease) = (&team.context.run, StartsLease::default());
    let starts = roots::distinct_starts(team.context.problem, run, &mut lease)?;
    let mut tasks = roots::tasks(&team.context, &starts)?;
    choose(&mut tasks)?;
    let pool = Pool::new(tasks, run.threads());
    team.prove_bound(pool.bound());
    let worker = |id| {
        let mut worker = Backtracker::new(
            team,
            &pool,
            id,
            starts.first().filter(|_| starts.len() == 1).cloned(),
        );
        worker.deepest = effort.depth;
        worker
    };
    let mut workers = vec![worker(0)];
    let mut ending = workers[0].work(effort.steps.unwrap_or(STEPS_ALONE));
    // Each new thread makes a whole descent of its own, which a search that seldom fails never repays.
    while let (Ok(false), None, Some(until)) = (&ending, effort.steps, workers[0].alone_until()) {
        ending = workers[0].work(until);
    }
    let ending = match ending {
        Ok(false) if effort.steps.is_some() => Err(Halt::Found),
        Ok(false) => {
            workers.extend((1..run.threads()).map(worker));
            run.each(&mut workers, |worker| worker.work(u64::MAX).map(drop))
        }
        ending => ending.map(drop),
    };
    if let Err(Halt::Stopped(_)) = ending {
        team.prove_bound(pool.bound());
    }
    ending
}
