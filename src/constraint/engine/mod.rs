//! The learning engine, by lazy clause generation (Ohrimenko, Stuckey and Codish, 2009).
//!
//! [`load`] turns a statement into a [`solver`], whose [`trail`] records why each bound moved. A
//! [`search`] takes the decisions of its [`brancher`], and after each conflict adds the clause that
//! [`analysis`] finds to the [`clauses`]. A [`Learner`] runs a different search on each thread.
//! None of it is generic over the problem.

mod analysis;
mod brancher;
mod clauses;
mod load;
mod search;
mod solver;
#[cfg(test)]
mod tests;
mod trail;

use std::any::Any;
use std::sync::{Arc, OnceLock};

use search::{Inbox, OnBound, Outside, Searcher};

use super::propagator::{Operand, View};
use super::statement::Statement;
use crate::problem::{Formulation, Objective};
use crate::run::{Claims, Error, Halt, Lease, MayHalt, Run, Standing};

/// The conflicts that the first search meets before others are started: a small model is over by
/// then. After a solution, the search that found it goes on alone for a tenth as many.
const CONFLICTS_ALONE: u64 = 1000;

/// Takes a statement, bounds that its variables are known to lie within, and its cost.
pub(super) type OnStatement<'a> =
    &'a mut dyn FnMut(&Statement, &[(i64, i64)], Option<Operand>) -> MayHalt;

/// A problem that can be stated to the learning engine.
pub(super) trait Formulate: Send + Sync + 'static {
    /// States the problem. Unless it `needs_costs`, it may leave them out.
    fn state(&self, needs_costs: bool, run: &Run, then: OnStatement<'_>) -> MayHalt;

    /// What a solution costs, given the value of each of the statement's variables.
    fn cost(&self, values: &[i64]) -> u64;
}

/// What a [`Formulation`] holds.
pub(super) fn source(problem: impl Formulate) -> Arc<dyn Any + Send + Sync> {
    Arc::new(Arc::new(problem) as Arc<dyn Formulate>)
}

/// The value of each of the statement's variables, and their cost.
pub(crate) type Valuation = (Arc<[i64]>, u64);

/// Answers a search's questions, in the problem's own costs.
pub(crate) struct Learner {
    problem: Arc<dyn Formulate>,
    run: Run,
    threads: usize,
    /// Empty if loading showed that there is no solution.
    members: Vec<(Searcher, Lease)>,
    inboxes: Vec<Inbox>,
    /// The member that found the last solution.
    finder: usize,
    /// Pays for what the members share.
    shared: Lease,
    projection: Option<Vec<View>>,
    /// The cost, or for the longest objective its negative; `None` if any solution will do.
    goal: Option<Operand>,
    is_longest: bool,
    /// The goal of the last solution that was improved on, be it another engine's.
    best: i64,
    /// Whether a solution was passed over because its cost does not fit the problem's type.
    has_overflowed: bool,
}

type Loaded = Result<Learner, Halt>;

impl Learner {
    /// An engine for the best solution by an objective.
    pub(crate) fn new(of: &Formulation, by: Objective, run: &Run) -> Loaded {
        Self::load(of, by, None, run)
    }

    /// An engine for [all solutions](Self::next), or for all that are `best` by an objective.
    pub(crate) fn for_all(of: &Formulation, best: Option<Objective>, run: &Run) -> Loaded {
        let Some(by) = best else { return Self::new(of, Objective::Any, run) };
        let claims = Claims::<u64>::new(by, None, None);
        Self::new(of, by, run)?.solve(&claims, u64::MAX, &mut |values| {
            claims.accept(values.1);
            Ok(())
        })?;
        Self::load(of, by, Some(claims.incumbent().unwrap_or(0)), run)
    }

    /// With an `optimum`, it seeks every solution of that cost and no better one.
    fn load(of: &Formulation, objective: Objective, optimum: Option<u64>, run: &Run) -> Loaded {
        let problem: &Arc<dyn Formulate> = of.source.downcast_ref().expect("`source` made it");
        let mut learner = Self {
            problem: Arc::clone(problem),
            run: run.clone(),
            threads: run.threads(),
            members: Vec::new(),
            inboxes: Vec::new(),
            finder: 0,
            shared: run.lease(),
            projection: None,
            goal: None,
            is_longest: objective == Objective::Longest,
            best: i64::MAX,
            has_overflowed: false,
        };
        problem.state(objective != Objective::Any, run, &mut |statement, bounds, cost| {
            let goal = cost.filter(|_| objective != Objective::Any && optimum.is_none());
            learner.goal = goal.map(|cost| if learner.is_longest { -cost } else { cost });
            learner.projection.clone_from(&statement.projection);
            learner.projection.iter_mut().for_each(|views| views.extend(cost.map(|it| it.view)));
            let mut bounds = bounds.to_vec();
            if let Some(is_best) = cost.zip(optimum).map(|(cost, it)| cost.is(it.cast_signed())) {
                bounds[is_best.view.variable()] = (is_best.value, is_best.value);
            }
            let goal = learner.goal.map(|goal| goal.view);
            if let Some(first) = load::load(statement, &bounds, goal, run)? {
                learner.shared.grow(first.0.solver.rules.heap_bytes())?;
                learner.members.push(first);
            }
            Ok(())
        })?;
        Ok(learner)
    }

    /// Makes the solutions come in the same order on every run.
    pub(crate) fn on_one_thread(self) -> Self {
        Self { threads: 1, ..self }
    }

    /// Offers better and better solutions that cost `most` at most, until the standing is settled.
    /// After a halt it can go on.
    pub(crate) fn solve(
        &mut self,
        standing: &Standing,
        most: u64,
        offer: &mut dyn FnMut(&Valuation) -> MayHalt,
    ) -> MayHalt {
        let (goal, sign) = (self.goal, if self.is_longest { -1 } else { 1 });
        let on_bound = |bound: i64| {
            let cost = goal.map_or(0, |goal| sign * (bound + goal.offset));
            standing.prove_key(cost.max(0).cast_unsigned().min(most));
            if standing.is_settled() { Err(Halt::Found) } else { Ok(()) }
        };
        let (mut solution, mut cost) = (None, standing.incumbent_key());
        while !standing.is_settled() {
            if let (Some(goal), Some(cost)) = (goal, cost.map(|it| sign * it.cast_signed()))
                && cost < self.best
            {
                self.best = cost;
                self.improve_on(cost - goal.offset, solution.as_ref());
            }
            solution = match self.search(&on_bound) {
                Err(Halt::Found) => break,
                next => next?,
            };
            cost = solution.as_ref().map(|it| it.1);
            match &solution {
                Some(solution) if solution.1 <= most => offer(solution)?,
                Some(_) if goal.is_some() && !self.is_longest => self.has_overflowed = true,
                None if !self.has_overflowed || standing.was_offered() => {}
                _ => return Err(Error::CostOverflow.into()),
            }
            if solution.is_none() || goal.is_none() && standing.objective() != Objective::Any {
                standing.prove_complete();
                break;
            }
        }
        Ok(())
    }

    /// A solution that it has not given before. After a halt it can go on.
    pub(crate) fn next(&mut self) -> Result<Option<Valuation>, Halt> {
        let Some(solution) = self.search(&|_| Ok(()))? else { return Ok(None) };
        let nogood = self.members[self.finder].0.exclude(self.projection.as_deref());
        let others = self.members.iter_mut().enumerate().filter(|it| it.0 != self.finder);
        others.for_each(|(_, (searcher, _))| searcher.forbid_at_root(&nogood, 0));
        Ok(Some(solution))
    }

    /// A solution that has not been ruled out. `on_bound` is given lower bounds of the goal among
    /// those solutions, and may halt the search.
    fn search(&mut self, on_bound: OnBound<'_>) -> Result<Option<Valuation>, Halt> {
        let Some(first) = self.members.get_mut(self.finder) else { return Ok(None) };
        let run = self.run.clone();
        let search = |own, (searcher, lease): &mut (Searcher, Lease), inboxes: &[Inbox], until| {
            let meter = run.meter();
            searcher.search(until, &mut Outside { meter, lease, inboxes, own, on_bound })
        };
        let until = match self.threads {
            1 => u64::MAX,
            _ => CONFLICTS_ALONE.max(first.0.conflicts + CONFLICTS_ALONE / 10),
        };
        if !search(self.finder, first, &self.inboxes, until)? {
            self.add_threads();
            let (finder, inboxes) = (OnceLock::new(), &self.inboxes);
            let mut members: Vec<_> = self.members.iter_mut().enumerate().collect();
            let halt = run.each(&mut members, |(own, member)| {
                search(*own, member, inboxes, u64::MAX)?;
                finder.get_or_init(|| *own);
                Err(Halt::Found)
            });
            self.finder =
                finder.into_inner().ok_or_else(|| halt.expect_err("a search ends by halting"))?;
        }
        let values = self.members[self.finder].0.solution();
        Ok(values.map(|all| (Arc::clone(&all), self.problem.cost(&all))))
    }

    /// Copies the first search for each other thread, as far as memory allows, and varies it.
    fn add_threads(&mut self) {
        if !self.inboxes.is_empty() {
            return;
        }
        for number in 1..self.threads {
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

    /// Rules out the solutions whose goal is `best` or more. The searches stay near `solution`.
    fn improve_on(&mut self, best: i64, solution: Option<&Valuation>) {
        for (number, (searcher, _)) in self.members.iter_mut().enumerate() {
            // Every third search keeps to its own values, and not the best solution's.
            searcher.brancher.guide =
                solution.filter(|_| number % 3 != 2).map(|it| Arc::clone(&it.0));
            searcher.improve_on(best, number == self.finder && solution.is_some());
        }
    }
}
