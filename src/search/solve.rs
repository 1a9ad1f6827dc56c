//! Solving: from the options to an engine, and from its record to an outcome.

use super::{Search, auto, backtracking, needs};
use crate::pattern::{Pace, Schedule};
use crate::problem::{Cost, Objective, SearchProblem};
use crate::run::{Error, Halt, OutcomeOf, Record, RecordOf, Run, Store, Strategy, valid};
use crate::strategy::backtrack::Effort;
use crate::strategy::best_first::Order;
use crate::strategy::boxed::engine;
use crate::strategy::deepening::Measure;
use crate::strategy::{
    backtrack, beam, best_first, bfs, bidirectional, deepening, dfs, direct, longest,
    longest_by_layers,
};

const DEFAULT_WEIGHT: f64 = 2.0;

impl Search {
    /// Searches for the best solution.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the strategy does not apply, a cost overflows, or the problem
    /// is caught breaking a law. Reaching a limit is not an error.
    pub fn solve<P: SearchProblem>(&self, problem: &P) -> Result<OutcomeOf<P>, Error> {
        let run = self.begin()?;
        needs::require(&self.settings, problem)?;
        let record = Record::new(&run);
        let attempt = |strategy| attempt(problem, strategy, &run, &record);
        let schedule = || Schedule::new(problem.stronger_heuristic(), self.tables.as_ref(), &run);
        let ending = match self.settings.strategy {
            strategy if problem.is_unsolvable() => {
                run.show_strategy(if strategy == Strategy::Auto {
                    Strategy::Direct
                } else {
                    strategy
                });
                record.prove_complete();
                Ok(())
            }
            Strategy::Auto => {
                let otherwise = &mut || auto::search(problem, &run, &record, schedule(), &attempt);
                backtracking::search(problem, &run, &record, &attempt, otherwise)
            }
            Strategy::IdaStar => {
                schedule().run(Pace::DepthFirst, &mut || attempt(Strategy::IdaStar))
            }
            strategy @ (Strategy::AStar | Strategy::WeightedAStar) => {
                schedule().run(Pace::BestFirst, &mut || attempt(strategy))
            }
            strategy => attempt(strategy),
        };
        record.into_outcome(&run, ending)
    }
}

/// Runs one strategy, whose needs the problem meets.
fn attempt<P: SearchProblem>(
    problem: &P,
    strategy: Strategy,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    run.show_strategy(strategy);
    if strategy == Strategy::Direct {
        direct::search(problem, run, record)?;
        if record.incumbent().is_none() {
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
        Objective::Shortest | Objective::Any => shortest(problem, strategy, run, record),
        Objective::Longest => match strategy {
            Strategy::Bfs => engine!(longest_by_layers::search).search(problem, run, record),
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

fn shortest<P: SearchProblem>(
    problem: &P,
    strategy: Strategy,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    if let Some(heuristic) = problem.heuristic() {
        let estimates = problem.starts().into_iter().map(|start| valid(heuristic(&start)));
        let estimates = estimates.collect::<Result<Vec<_>, _>>()?;
        if let Some(least) = estimates.into_iter().reduce(|a, b| if b < a { b } else { a }) {
            record.prove_bound(least);
        }
    }
    let settings = run.settings();
    let best_first = |order| best_first::search(problem, order, run, record);
    match strategy {
        Strategy::Bfs => bfs::search(problem, run, record),
        Strategy::Dfs if problem.is_tree() && settings.store == Store::Auto => {
            backtrack::solve(problem, Objective::Any, Effort::FULL, run, record).map(drop)
        }
        Strategy::Dfs => dfs::search(problem, run, record),
        Strategy::Iddfs => deepening::search(problem, Measure::Moves, run, record),
        Strategy::IdaStar => deepening::search(problem, Measure::Estimate, run, record),
        Strategy::Bidirectional => bidirectional::search(problem, run, record),
        Strategy::Dijkstra => best_first(Order::Cost),
        Strategy::AStar => best_first(Order::Total),
        Strategy::WeightedAStar => {
            best_first(Order::Weighted(settings.weight.unwrap_or(DEFAULT_WEIGHT)))
        }
        Strategy::Greedy => best_first(Order::Estimate),
        Strategy::Beam => engine!(beam::search).search(problem, run, record),
        Strategy::Auto | Strategy::LongestPath | Strategy::Direct => {
            unreachable!("{strategy} is handled by the caller")
        }
    }?;
    if record.incumbent() == Some(P::Cost::ZERO) {
        record.prove_complete();
    }
    Ok(())
}
