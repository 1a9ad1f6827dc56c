//! Solving: from the options to a plan, and from its record to an outcome.

use std::cell::Cell;
use std::fmt;

use super::Search;
use super::options::{self, SOLVING};
use crate::pattern::{Schedule, Tables};
use crate::plan::{Abilities, Plan, Question};
use crate::problem::{Keep, Objective, SearchProblem, Solution};
use crate::run::{Error, Explanation, Halt, Outcome, Record, RecordOf, Run, Strategy};
use crate::strategy::best_first::SpareTree;
use crate::strategy::direct;
use crate::strategy::layers::SpareSweep;

/// Memory that one search leaves for the next, for states `S` and costs `C`. It saves very many
/// small searches their allocations, and never changes a result. See [`Search::solve_in`].
pub struct Workspace<S, C> {
    tree: SpareTree<S, C>,
    sweep: SpareSweep<S>,
}

impl<S, C> Workspace<S, C> {
    /// A workspace that holds no memory yet.
    #[must_use]
    pub fn new() -> Self {
        Self { tree: SpareTree::default(), sweep: SpareSweep::default() }
    }
}

impl<S, C> Default for Workspace<S, C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S, C> fmt::Debug for Workspace<S, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}

#[expect(clippy::type_complexity, reason = "an alias would hide the type from readers")]
impl Search {
    /// Searches for the best solution.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the strategy does not apply, a cost overflows, or the problem
    /// is found to break a law. Reaching a limit is not an error.
    #[inline]
    pub fn solve<P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        self.solve_in(problem, &mut Workspace::new())
    }

    /// As [`solve`](Self::solve), where breadth-first and best-first search keep their tables in
    /// `workspace`. It holds on to those for up to 16,384 states.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_in<P: SearchProblem>(
        &self,
        problem: &P,
        workspace: &mut Workspace<P::State, P::Cost>,
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        let (run, plan, record) = self.begin_solving(problem)?;
        let (ending, steps) = solve(problem, &plan, self.tables.as_ref(), &run, &record, workspace);
        record.into_outcome(&run, ending, steps)
    }

    /// As [`solve`](Self::solve), from a solution that is known already. It is replayed, prunes the
    /// search, and is the outcome's unless a better one is found.
    ///
    /// ```
    /// use statewalk::{Search, Solution, from_fn};
    ///
    /// let problem = from_fn(1_u64, |&n| [('+', n + 1), ('*', n * 3)], |&n| n == 10);
    /// let by_ones = Solution::new(1, vec!['+'; 9], 9);
    /// assert_eq!(Search::new().node_limit(1).improve(&problem, by_ones.clone())?.cost(), Some(9));
    /// assert_eq!(Search::new().improve(&problem, by_ones)?.cost(), Some(3));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve), and if it is no solution of this problem at the cost that it
    /// states.
    pub fn improve<P: SearchProblem>(
        &self,
        problem: &P,
        solution: Solution<P::State, P::Action, P::Cost>,
    ) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        let (run, plan, record) = self.begin_solving(problem)?;
        let replayed = direct::replay(problem, &solution, &run, "the solution to improve");
        let (ending, steps) = match replayed {
            Ok(()) => {
                record.offer(solution);
                solve(problem, &plan, self.tables.as_ref(), &run, &record, &mut Workspace::new())
            }
            Err(halt) => (Err(halt), Explanation::default()),
        };
        record.into_outcome(&run, ending, steps)
    }

    #[inline]
    pub(super) fn begin_solving<'r, P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<(Run, Plan, RecordOf<'r, P>), Error> {
        let (settings, run) = (&self.settings, self.begin_for(&SOLVING)?);
        let cycles_matter =
            settings.objective != Objective::Shortest || settings.strategy == Strategy::Anytime;
        let has = Abilities::of(problem, settings.objective, Keep::Goals, cycles_matter);
        options::require(settings, &has)?;
        let record = Record::new(&run, settings.ceiling::<P::Cost>(!has.step_cost));
        let plan = Plan::new(Question::Solve, &has, &run);
        Ok((run, plan, record))
    }
}

/// Runs a plan, and leaves what it finds in the record.
pub(super) fn solve<P: SearchProblem>(
    problem: &P,
    plan: &Plan,
    tables: Option<&Tables>,
    run: &Run,
    record: &RecordOf<'_, P>,
    workspace: &mut Workspace<P::State, P::Cost>,
) -> (Result<(), Halt>, Explanation) {
    let spares = (Cell::from_mut(&mut workspace.tree), Cell::from_mut(&mut workspace.sweep));
    let was_given = record.was_offered();
    let schedule =
        problem.stronger_heuristic().map(|offer| Schedule::new(Some(offer), tables, run));
    let (mut ending, steps) =
        super::engines::run_plan(problem, plan, schedule, run, record, spares);
    if !matches!(ending, Err(Halt::Failed(_))) {
        ending = super::audit::solved(problem, run, record, (&steps, was_given)).and(ending);
    }
    (ending, steps)
}
