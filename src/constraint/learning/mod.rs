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

use activity::Activity;
use brancher::Brancher;
use load::Loader;
use search::{Ending, Inbox, Policy, Searcher, Surroundings};
use trail::{Bound, Kind};

use super::propagator::{Atom, Domain, View};
use super::statement::{Phase, Statement, ValueOrder, VariableOrder};
use crate::run::{Halt, Lease, Run};

/// The conflicts that the first search meets before others are started: a small model is over by
/// then. After a solution, the search that found it goes on alone for a tenth as many.
const CONFLICTS_ALONE: u64 = 1000;

/// Among more variables than this, finding the one with the fewest values takes too long.
const MOST_COMPARED: usize = 5000;

/// How fast each thread's activities fade.
const DECAYS: [f64; 4] = [0.95, 0.9, 0.98, 0.85];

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
        let (mut lease, mut shared) = (run.lease(), run.lease());
        let mut loader = Loader::new(statement, bounds, &mut run.meter(), &mut lease)?;
        if let Some(goal) = goal {
            loader.add_knapsacks(goal);
        }
        let hints = [std::mem::take(&mut loader.hints), statement.hints.clone()].concat();
        let mut members = Vec::new();
        if let Some(solver) = loader.finish() {
            shared.grow(solver.rules.heap_bytes())?;
            members.push((first_searcher(statement, solver, goal, &hints), lease));
        }
        Ok(Self {
            run: run.clone(),
            members,
            inboxes: Vec::new(),
            finder: 0,
            is_alone: false,
            _lease: shared,
        })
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
            searcher.search(
                until,
                &mut Surroundings { meter: run.meter(), lease, inboxes, own, on_bound },
            )
        };
        let first = &mut self.members[self.finder];
        let until = if self.is_alone || run.threads() == 1 {
            u64::MAX
        } else {
            CONFLICTS_ALONE.max(first.0.conflicts + CONFLICTS_ALONE / 10)
        };
        let mut ending = search(self.finder, first, &self.inboxes, until)?;
        if ending == Ending::Paused {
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
        Ok((ending == Ending::Solution).then(|| values.collect()))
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
            searcher.vary(number, DECAYS[number % DECAYS.len()]);
            self.members.push((searcher, lease));
        }
        self.inboxes.resize_with(self.members.len(), Inbox::default);
    }

    /// Rules out the last solution, and all that agree with it on the variables of `projection`.
    pub(super) fn exclude(&mut self, projection: Option<&[View]>) {
        let nogood = self.members[self.finder].0.exclude(projection);
        for (_, (searcher, _)) in
            self.members.iter_mut().enumerate().filter(|it| it.0 != self.finder)
        {
            searcher.forbid_at_root(&nogood, 0);
        }
    }

    /// Rules out the solutions whose goal is `best` or more. The searches stay near `solution`.
    pub(super) fn improve_on(&mut self, best: i64, solution: Option<&Arc<[i64]>>) {
        for (number, (searcher, _)) in self.members.iter_mut().enumerate() {
            // Every third search keeps to its own values, and not the best solution's.
            searcher.brancher.guide = solution.filter(|_| number % 3 != 2).cloned();
            searcher.improve_on(best, number == self.finder && solution.is_some());
        }
    }

    /// Rules out the solutions that break a bound.
    pub(super) fn require(&mut self, Atom { view, value, .. }: Atom) {
        for (searcher, _) in &mut self.members {
            searcher.forbid_at_root(&[!Bound { view, value }], 0);
        }
    }
}

fn first_searcher(
    statement: &Statement,
    solver: solver::Solver,
    goal: Option<View>,
    hints: &[(View, i64)],
) -> Searcher {
    let trail = &solver.trail;
    let (mut random, is_seeded) = (fastrand::Rng::with_seed(statement.seed), statement.seed != 0);
    let ranges = (0..trail.variables()).map(|variable| trail.bounds(View::of(variable)));
    let mut values: Vec<i64> =
        ranges.map(|(min, max)| if is_seeded { random.i64(min..=max) } else { min }).collect();
    for view in goal.map(|goal| statement.costly_views(goal)).unwrap_or_default() {
        values[view.variable()] = view.orient(trail.lower(view));
    }
    let mut activity = Activity::new(DECAYS[0]);
    activity.extend(values.len());
    for &(view, value) in hints {
        values[view.variable()] = view.orient(value);
        activity.reward(view.variable(), Activity::UNTRIED / 4.0);
    }
    // Until there are conflicts: hinted variables, then the others in order, and the goal last.
    for (variable, &value) in values.iter().enumerate() {
        if let Kind::Integer(_) | Kind::Boolean = trail.kind(variable) {
            let is_goal = goal.is_some_and(|goal| goal.variable() == variable);
            let rank = if is_goal { 2 * values.len() } else { variable };
            activity.reward(variable, Activity::UNTRIED / (16 + rank) as f64);
        }
        activity.release(variable, value);
    }

    let (mut phases, mut policy) = (statement.phases.clone(), Policy::InTurn);
    let is_wide = |view: &View| trail.size(*view) > 2;
    if statement.is_strict && !phases.is_empty() {
        policy = Policy::Phases;
    } else if phases.is_empty() {
        // Variables with a literal for each value are the choices of a puzzle.
        let has_values =
            |view: &View| trail.value_literal(view.variable(), trail.lower(*view)).is_some();
        let variables: Box<[View]> =
            statement.stated.iter().copied().filter(is_wide).filter(has_values).collect();
        let is_useful =
            goal.is_none() && hints.is_empty() && (1..MOST_COMPARED).contains(&variables.len());
        policy = if is_useful { Policy::ShuffledInTurn } else { Policy::Activity };
        phases.push(Phase {
            variables,
            order: VariableOrder::FewestValues,
            values: ValueOrder::Least,
        });
    }
    let mut brancher = Brancher::new(activity, phases.into(), statement.seed);
    brancher.shuffles = is_seeded;
    let mut searcher = Searcher::new(solver, brancher, policy, goal);
    searcher.choose_order();
    searcher.brancher.follows_phases &= statement.hints.is_empty() || policy == Policy::Phases;
    searcher
}
