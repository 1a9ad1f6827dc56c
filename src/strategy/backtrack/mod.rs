//! Backtracking over the paths that repeat no state, in memory linear in their length.
//!
//! A [`trail`] is the current path, and a [`subtree`] adds the branches still to be tried. On those
//! stand the [`Walk`], which visits every solution, and the branch and bound, whose [`worker`]s
//! share subtrees through a [`pool`] and now and then [`probe`] for a better incumbent.

mod pool;
mod probe;
mod subtree;
mod trail;
mod walk;
mod worker;

use itertools::Itertools;
use pool::Pool;
use subtree::Task;
pub(crate) use walk::Walk;
use worker::{Team, Worker};

use crate::problem::{Cost, SearchProblem, Solution};
use crate::run::{Halt, RecordOf, Run};

/// The steps taken on one thread before others are started: a small search is over by then.
const STEPS_ALONE: usize = 1 << 11;

/// Finds the first solution in the problem's own order.
pub(crate) fn first<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let mut walk = Walk::new(problem, run);
    match walk.next(|_, _| true)?.and_then(|_| walk.solution()) {
        Some(solution) => record.offer(solution),
        None => record.prove_complete(),
    }
    Ok(())
}

/// Tries every path, for the longest.
pub(crate) fn exhaust<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    search(&Team { problem, run, record, prunes: false })
}

/// Finds the longest path by branch and bound, from whatever the record already holds.
pub(crate) fn branch_and_bound<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    search(&Team { problem, run, record, prunes: true })
}

fn search<P: SearchProblem>(team: &Team<'_, P>) -> Result<(), Halt> {
    let mut tasks = Vec::new();
    for start in distinct_starts(team.problem) {
        if let Some(promise) = team.rate(&start, P::Cost::ZERO)? {
            tasks.push(Task { path: Solution::new(start, Vec::new(), P::Cost::ZERO), promise });
        }
    }
    let pool = Pool::new(tasks, team.run.threads());
    team.publish(&pool);
    let mut workers = (0..team.run.threads()).map(|id| Worker::new(team, &pool, id)).collect_vec();
    let ending = workers[0].work(STEPS_ALONE).and_then(|is_over| {
        let finish = |worker: &mut Worker<'_, P>| worker.work(usize::MAX).map(drop);
        if is_over { Ok(()) } else { team.run.each(&mut workers, finish) }
    });
    match ending {
        Ok(()) => team.record.prove_complete(),
        Err(Halt::Stopped(_) | Halt::Found) => team.publish(&pool),
        Err(Halt::Failed(_)) => return ending,
    }
    if team.record.is_proved() { Ok(()) } else { ending }
}

/// The starts, of which a problem may list one twice.
fn distinct_starts<P: SearchProblem>(problem: &P) -> Vec<P::State> {
    problem.starts().into_iter().unique().collect()
}
