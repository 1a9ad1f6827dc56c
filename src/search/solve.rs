//! Solving: from the options to an engine, and from its record to an outcome.

use std::cell::RefCell;
use std::fmt;

use super::{Search, auto, backtracking, needs};
use crate::pattern::{Schedule, SearchKind, Tables};
use crate::problem::abilities::either_by_type;
use crate::problem::{Cost, Objective, SearchProblem};
use crate::run::{Error, Halt, Outcome, Record, RecordOf, Run, Store, Strategy, valid};
use crate::strategy::backtrack::Effort;
use crate::strategy::best_first::{Order, SpareTree};
use crate::strategy::boxed::engine;
use crate::strategy::deepening::Measure;
use crate::strategy::layers::SpareSweep;
use crate::strategy::{backtrack, beam, best_first, bfs, bidirectional, deepening, dfs, direct};
use crate::{disk, longest};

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
        let (run, record) = self.begin_solving(problem)?;
        let ending = dispatch(problem, self.tables.as_ref(), &run, &record, workspace);
        record.into_outcome(&run, ending)
    }

    #[inline]
    pub(super) fn begin_solving<P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<(Run, RecordOf<P>), Error> {
        let run = self.begin_large(self.solves_by_layers(problem.step_cost().is_some()), false)?;
        needs::require(&self.settings, problem)?;
        let ceiling = self.settings.ceiling::<P::Cost>(problem.step_cost().is_none());
        let record = Record::new(&run).within(ceiling);
        Ok((run, record))
    }
}

pub(super) fn dispatch<P: SearchProblem>(
    problem: &P,
    tables: Option<&Tables>,
    run: &Run,
    record: &RecordOf<P>,
    workspace: &mut Workspace<P::State, P::Cost>,
) -> Result<(), Halt> {
    let workspace = RefCell::new(workspace);
    let attempt = |strategy| attempt(problem, strategy, run, record, &mut workspace.borrow_mut());
    let schedule = || Schedule::new(problem.stronger_heuristic(), tables, run);
    match run.settings().strategy {
        strategy if problem.is_unsolvable() => {
            run.show_strategy(if strategy == Strategy::Auto { Strategy::Direct } else { strategy });
            record.prove_complete();
            Ok(())
        }
        _ if run.settings().is_external() => {
            run.show_strategy(Strategy::Bfs);
            disk::search(problem, run, record)
        }
        Strategy::Auto => {
            let otherwise = &mut || auto::search(problem, run, record, schedule(), &attempt);
            backtracking::search(problem, run, record, &attempt, otherwise)
        }
        Strategy::IdaStar => {
            schedule().run(SearchKind::DepthFirst, &mut || attempt(Strategy::IdaStar))
        }
        strategy @ (Strategy::AStar | Strategy::WeightedAStar) => {
            schedule().run(SearchKind::BestFirst, &mut || attempt(strategy))
        }
        strategy => attempt(strategy),
    }
}

/// Runs one strategy, whose needs the problem meets.
fn attempt<P: SearchProblem>(
    problem: &P,
    strategy: Strategy,
    run: &Run,
    record: &RecordOf<P>,
    workspace: &mut Workspace<P::State, P::Cost>,
) -> Result<(), Halt> {
    run.show_strategy(strategy);
    if strategy == Strategy::Direct {
        direct::search(problem, run, record)?;
        if !record.was_offered() {
            run.check()?;
            return Err(Error::unsupported(
                strategy,
                "needs a direct method for this instance and objective",
            )
            .into());
        }
        return if record.is_proved() { Ok(()) } else { run.check() };
    }
    match run.settings().objective {
        Objective::Shortest | Objective::Any => {
            shortest_as_suits(problem, problem.in_place().as_ref(), run, record, workspace)
        }
        Objective::Longest => match strategy {
            Strategy::Bfs => engine!(longest::by_layers::search).search(problem, run, record),
            Strategy::Dfs => backtrack::exhaust(problem, run, record),
            _ => {
                // The direct method gives the first incumbent, unless `auto` has asked it already.
                if run.settings().strategy != Strategy::Auto {
                    direct::search(problem, run, record)?;
                }
                if record.is_proved() { Ok(()) } else { longest::search(problem, run, record) }
            }
        },
    }
}

/// A state that owns memory and moves in place takes far longer to copy than to box. So for such a
/// problem the engines that keep copies run on boxes, and are not compiled again.
fn shortest_as_suits<P: SearchProblem, InPlace>(
    problem: &P,
    _: Option<&InPlace>,
    run: &Run,
    record: &RecordOf<P>,
    workspace: &mut Workspace<P::State, P::Cost>,
) -> Result<(), Halt> {
    if const { std::mem::needs_drop::<P::State>() && size_of::<Option<InPlace>>() > 0 } {
        engine!(shortest_with_new_workspace).search(problem, run, record)
    } else {
        shortest(problem, run, record, workspace)
    }
}

fn shortest_with_new_workspace<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    shortest(problem, run, record, &mut Workspace::new())
}

/// Runs the strategy that the run shows.
fn shortest<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
    workspace: &mut Workspace<P::State, P::Cost>,
) -> Result<(), Halt> {
    let strategy = run.strategy();
    if let Some(heuristic) = problem.heuristic() {
        let mut least = None;
        for start in problem.starts() {
            let estimate = valid(heuristic(&start))?;
            least = least.filter(|&least| least < estimate).or(Some(estimate));
        }
        if let Some(least) = least {
            record.prove_bound(least);
        }
    }
    match (strategy, Order::of(strategy, run.settings())) {
        (_, Some(order)) => best_first::search_in(problem, order, run, record, &mut workspace.tree),
        (Strategy::Bfs, _) => bfs::search(problem, run, record, &mut workspace.sweep),
        (Strategy::Dfs, _) if problem.is_tree() && run.settings().store == Store::Auto => {
            backtrack::solve(problem, Objective::Any, Effort::FULL, run, record).map(drop)
        }
        (Strategy::Dfs, _) => dfs::search(problem, run, record),
        (Strategy::Iddfs, _) => deepening::search(problem, Measure::Moves, run, record),
        (Strategy::IdaStar, _) => deepening::search(problem, Measure::Estimate, run, record),
        (Strategy::Bidirectional, _) => either_by_type(
            || problem.goals(),
            || bidirectional::search(problem, run, record),
            || unreachable!("it is refused without goals"),
        ),
        (Strategy::Beam, _) => engine!(beam::search).search(problem, run, record),
        _ => unreachable!("{strategy} is handled by the caller"),
    }?;
    if record.incumbent() == Some(P::Cost::ZERO) {
        record.prove_complete();
    }
    Ok(())
}
