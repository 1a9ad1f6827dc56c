//! The learning engine's answers to a search's questions, in the problem's own costs.

use std::any::Any;
use std::sync::Arc;

use super::learning::Portfolio;
use super::propagator::{Operand, View};
use super::statement::Statement;
use crate::problem::{Formulation, Objective};
use crate::run::{Claims, Error, Halt, Run, Standing};

/// Takes a statement, bounds that its variables are known to lie within, and its cost.
pub(super) type OnStatement<'a> =
    &'a mut dyn FnMut(&Statement, &[(i64, i64)], Option<Operand>) -> Result<(), Halt>;

/// A problem that can be stated to the learning engine.
pub(super) trait Formulate: Send + Sync + 'static {
    /// States the problem. Unless it `needs_costs`, it may leave them out.
    fn state(&self, needs_costs: bool, run: &Run, then: OnStatement<'_>) -> Result<(), Halt>;

    /// What a solution costs, given the value of each of the statement's variables.
    fn cost(&self, values: &[i64]) -> u64;
}

/// What a [`Formulation`] holds.
pub(super) fn source(problem: impl Formulate) -> Arc<dyn Any + Send + Sync> {
    Arc::new(Arc::new(problem) as Arc<dyn Formulate>)
}

/// The value of each of the statement's variables, and their cost.
pub(crate) type Valuation = (Arc<[i64]>, u64);

pub(crate) struct Learner {
    problem: Arc<dyn Formulate>,
    portfolio: Portfolio,
    projection: Option<Vec<View>>,
    /// The cost, or for the longest objective its negative; `None` if any solution will do.
    goal: Option<Operand>,
    is_longest: bool,
    /// The goal of the last solution that was improved on, be it another engine's.
    best: i64,
    /// Whether a solution was passed over because its cost does not fit the problem's type.
    has_overflowed: bool,
}

impl Learner {
    /// An engine for the best solution by an objective.
    pub(crate) fn new(problem: &Formulation, by: Objective, run: &Run) -> Result<Self, Halt> {
        Self::load(problem, by, None, run)
    }

    /// An engine for [all solutions](Self::next), or for all that are `best` by an objective.
    pub(crate) fn for_all(
        formulation: &Formulation,
        best: Option<Objective>,
        run: &Run,
    ) -> Result<Self, Halt> {
        let Some(objective) = best else { return Self::new(formulation, Objective::Any, run) };
        let claims = Claims::<u64>::new(objective, None, None);
        Self::new(formulation, objective, run)?.solve(&claims, u64::MAX, &mut |values| {
            claims.accept(values.1);
            Ok(())
        })?;
        Self::load(formulation, objective, Some(claims.incumbent().unwrap_or(0)), run)
    }

    /// With an `optimum`, it seeks every solution of that cost and no better one.
    fn load(
        formulation: &Formulation,
        objective: Objective,
        optimum: Option<u64>,
        run: &Run,
    ) -> Result<Self, Halt> {
        let problem: &Arc<dyn Formulate> =
            formulation.source.downcast_ref().expect("only `source` makes one");
        let (is_longest, mut learner) = (objective == Objective::Longest, None);
        problem.state(objective != Objective::Any, run, &mut |statement, bounds, cost| {
            let goal = cost.filter(|_| objective != Objective::Any && optimum.is_none());
            let goal = goal.map(|cost| if is_longest { -cost } else { cost });
            let mut bounds = bounds.to_vec();
            if let Some(is_best) = cost.zip(optimum).map(|(cost, it)| cost.is(it.cast_signed())) {
                bounds[is_best.view.variable()] = (is_best.value, is_best.value);
            }
            let portfolio = Portfolio::new(statement, &bounds, goal.map(|goal| goal.view), run)?;
            let with_cost =
                |views: &Vec<View>| views.iter().copied().chain(cost.map(|it| it.view)).collect();
            learner = Some(Self {
                problem: Arc::clone(problem),
                portfolio,
                projection: statement.projection.as_ref().map(with_cost),
                goal,
                is_longest,
                best: i64::MAX,
                has_overflowed: false,
            });
            Ok(())
        })?;
        Ok(learner.expect("a problem that does not halt is stated"))
    }

    /// Makes the solutions come in the same order on every run.
    pub(crate) fn on_one_thread(mut self) -> Self {
        self.portfolio.is_alone = true;
        self
    }

    /// Offers better and better solutions that cost `most` at most, until the standing is settled.
    /// After a halt it can go on.
    pub(crate) fn solve(
        &mut self,
        standing: &Standing,
        most: u64,
        offer: &mut dyn FnMut(&Valuation) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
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
                self.portfolio.improve_on(cost - goal.offset, solution.as_ref());
            }
            solution = match self.portfolio.next(&on_bound) {
                Err(Halt::Found) => break,
                next => next?,
            };
            let values = solution.as_ref().map(|all| (Arc::clone(all), self.problem.cost(all)));
            cost = values.as_ref().map(|values| values.1);
            match values {
                Some(values) if values.1 <= most => offer(&values)?,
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
        let Some(all) = self.portfolio.next(&|_| Ok(()))? else { return Ok(None) };
        self.portfolio.exclude(self.projection.as_deref());
        Ok(Some((Arc::clone(&all), self.problem.cost(&all))))
    }
}
