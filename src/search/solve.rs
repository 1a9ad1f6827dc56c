//! Solving: from the options to an engine, and from its record to an outcome.

use super::Search;
use crate::problem::{Objective, SearchProblem};
use crate::run::{Error, Halt, OutcomeOf, Record, RecordOf, Run, Strategy};
use crate::strategy::{backtrack, direct, longest};

impl Search {
    /// Searches for the best solution.
    ///
    /// # Errors
    ///
    /// If an option is out of range, the strategy does not apply, a cost overflows, or the problem
    /// is caught breaking a law. Reaching a limit is not an error.
    pub fn solve<P: SearchProblem>(&self, problem: &P) -> Result<OutcomeOf<P>, Error> {
        let run = self.begin()?;
        let record = Record::new(&run);
        let ending = dispatch(problem, &run, &record);
        record.into_outcome(&run, ending)
    }
}

fn dispatch<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> Result<(), Halt> {
    match (run.settings().objective, run.settings().strategy) {
        (Objective::Longest, Strategy::Dfs) => backtrack::exhaust(problem, run, record),
        (Objective::Longest, Strategy::Auto | Strategy::LongestPath) => {
            run.show_strategy(Strategy::LongestPath);
            direct::search(problem, run, record)?;
            if record.is_proved() { Ok(()) } else { longest::search(problem, run, record) }
        }
        (_, Strategy::Direct | Strategy::Auto) => {
            run.show_strategy(Strategy::Direct);
            direct::search(problem, run, record)
        }
        (_, strategy) => Err(Error::unsupported(strategy, "is not available").into()),
    }
}
