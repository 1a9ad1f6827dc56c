//! The learning engine, by lazy clause generation (Ohrimenko, Stuckey and Codish, 2009).
//!
//! [`load`] turns a statement into a [`solver`], whose [`trail`] records why each bound moved. A
//! [`search`] takes the decisions of its [`brancher`], and after each conflict adds the clause that
//! [`analysis`] finds to the [`clauses`]. A [`Portfolio`] runs a different search on each thread.
//! None of it is generic over the problem.

mod activity;
mod analysis;
mod brancher;
mod clauses;
mod load;
mod search;
mod solver;
#[cfg(test)]
mod tests;
mod trail;

use std::sync::{Arc, OnceLock};

use brancher::Brancher;
use load::Loader;
use search::{Inbox, Outside, SearchEnd, Searcher};

use super::propagator::View;
use super::statement::Statement;
use crate::run::{Halt, Lease, Run};

/// The conflicts that the first search meets before others are started: a small model is over by
/// then. After a solution, the search that found it goes on alone for a tenth as many.
const CONFLICTS_ALONE: u64 = 1000;

/// Searches of one model that yield its solutions one by one. After each, the caller rules it out
/// with [`exclude`](Self::exclude) or [`improve_on`](Self::improve_on).
pub(super) struct Portfolio {
    run: Run,
    /// Empty if loading showed that there is no solution.
    members: Vec<(Searcher, Lease)>,
    inboxes: Vec<Inbox>,
    /// The member that found the last solution.
    finder: usize,
    /// Whether it keeps to one thread.
    pub(super) is_alone: bool,
    /// Pays for what the members share.
    _lease: Lease,
}

impl Portfolio {
    /// The variables must be known to lie within `bounds`. `goal` is the view to minimise.
    pub(super) fn new(
        statement: &Statement,
        bounds: &[(i64, i64)],
        goal: Option<View>,
        run: &Run,
    ) -> Result<Self, Halt> {
        let (mut lease, mut shared, mut members) = (run.lease(), run.lease(), Vec::new());
        let mut loader = Loader::new(statement, bounds, &mut run.meter(), &mut lease)?;
        let mut hints = goal.and_then(|goal| loader.add_knapsacks(goal)).unwrap_or_default();
        hints.extend(&statement.hints);
        if let Some(solver) = loader.finish() {
            shared.grow(solver.rules.heap_bytes())?;
            let brancher = Brancher::new(statement, &solver.trail, goal, &hints);
            members.push((Searcher::new(solver, brancher, goal), lease));
        }
        let (run, inboxes) = (run.clone(), Vec::new());
        Ok(Self { run, members, inboxes, finder: 0, is_alone: false, _lease: shared })
    }

    /// The value of each variable in a solution that has not been ruled out. `on_bound` is given
    /// lower bounds of the goal among those solutions, and may halt the search.
    pub(super) fn next(
        &mut self,
        on_bound: &(dyn Fn(i64) -> Result<(), Halt> + Sync),
    ) -> Result<Option<Arc<[i64]>>, Halt> {
        if self.members.is_empty() {
            return Ok(None);
        }
        let run = self.run.clone();
        let search = |own, (searcher, lease): &mut (Searcher, Lease), inboxes: &[Inbox], until| {
            let meter = run.meter();
            searcher.search(until, &mut Outside { meter, lease, inboxes, own, on_bound })
        };
        let first = &mut self.members[self.finder];
        let until = if self.is_alone || run.threads() == 1 {
            u64::MAX
        } else {
            CONFLICTS_ALONE.max(first.0.conflicts + CONFLICTS_ALONE / 10)
        };
        let mut ending = search(self.finder, first, &self.inboxes, until)?;
        if ending == SearchEnd::Paused {
            self.add_threads();
            let (found, inboxes) = (OnceLock::new(), &self.inboxes);
            let mut members: Vec<_> = self.members.iter_mut().enumerate().collect();
            let halt = run.each(&mut members, |(own, member)| {
                let ending = search(*own, member, inboxes, u64::MAX)?;
                found.get_or_init(|| (*own, ending));
                Err(Halt::Found)
            });
            (self.finder, ending) =
                found.into_inner().ok_or_else(|| halt.expect_err("a search ends by halting"))?;
        }
        let Searcher { solver, loaded, .. } = &self.members[self.finder].0;
        let values = (0..*loaded).map(|variable| solver.trail.lower(View::of(variable)));
        Ok((ending == SearchEnd::Solution).then(|| values.collect()))
    }

    /// Copies the first search for each other thread, as far as memory allows, and varies it.
    fn add_threads(&mut self) {
        if !self.inboxes.is_empty() {
            return;
        }
        for number in 1..self.run.threads() {
            let (first, mut lease) = (&self.members[0].0, self.run.lease());
            let bytes = first.heap_bytes();
            if !self.run.has_room(4 * bytes as u64) || lease.grow(bytes).is_err() {
                break;
            }
            let mut searcher = first.clone();
            searcher.vary(number);
            self.members.push((searcher, lease));
        }
        self.inboxes.resize_with(self.members.len(), Inbox::default);
    }

    /// Rules out the last solution, and all that agree with it on the variables of `projection`.
    pub(super) fn exclude(&mut self, projection: Option<&[View]>) {
        let nogood = self.members[self.finder].0.exclude(projection);
        let others = self.members.iter_mut().enumerate().filter(|it| it.0 != self.finder);
        others.for_each(|(_, (searcher, _))| searcher.forbid_at_root(&nogood, 0));
    }

    /// Rules out the solutions whose goal is `best` or more. The searches stay near `solution`.
    pub(super) fn improve_on(&mut self, best: i64, solution: Option<&Arc<[i64]>>) {
        for (number, (searcher, _)) in self.members.iter_mut().enumerate() {
            // Every third search keeps to its own values, and not the best solution's.
            searcher.brancher.guide = solution.filter(|_| number % 3 != 2).cloned();
            searcher.improve_on(best, number == self.finder && solution.is_some());
        }
    }
}
