//! Solutions that are printed as they are found.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use crate::cli::context::Context;
use crate::cli::exit::{Ending, Exit};
use crate::cli::instance::{AnySolution, BoxedSolution, Erased, with_problem};
use crate::cli::monitor::Monitor;
use crate::cli::output::Output;
use crate::{Cost, DynProblem, Error, Explanation, Solutions, Stats, StopReason};

/// Which solutions are listed.
#[derive(Clone, Copy)]
pub(super) enum Listed {
    All,
    Best,
    /// This many, in order of cost.
    Cheapest(u64),
}

/// [`Solutions`], whatever their type of cost.
trait AnySolutions<'a> {
    fn next(&mut self) -> Result<Option<BoxedSolution<'a>>, Error>;
    fn progress(&self) -> (Option<StopReason>, Stats, &Explanation);
}

impl<'a, C: Cost> AnySolutions<'a> for Solutions<'_, DynProblem<'a, C>> {
    fn next(&mut self) -> Result<Option<BoxedSolution<'a>>, Error> {
        let found = Iterator::next(self).transpose()?;
        Ok(found.map(|found| (found.cost().key(), found)).map(|(key, it)| it.with_cost(key)))
    }

    fn progress(&self) -> (Option<StopReason>, Stats, &Explanation) {
        (self.stopped_by(), self.stats(), self.explanation())
    }
}

/// A listing that counts what it yields, and ends at an error. It goes through boxes, since most
/// of its time goes to writing text.
pub(super) struct SolutionStream<'s, 'a> {
    erased: &'s Erased<'a>,
    listing: Box<dyn AnySolutions<'a> + 's>,
    /// The solutions yielded so far.
    pub(super) count: u64,
    most: u64,
    pub(super) error: Option<Error>,
    pub(super) has_many_starts: bool,
    /// On a terminal the solutions are their own progress, and each is shown when it is found.
    is_live: bool,
    _monitor: Option<Monitor>,
}

impl<'s, 'a> SolutionStream<'s, 'a> {
    pub(super) fn begin(
        context: &Context<'_>,
        erased: &'s Erased<'a>,
        kind: Listed,
    ) -> Result<Self, Error> {
        let is_alone = context.batch.is_none();
        let is_live = is_alone && io::stdout().is_terminal();
        let (search, monitor) =
            is_alone.then(|| Monitor::begin(context.search.clone(), !is_live)).unzip();
        let search = search.as_ref().unwrap_or(context.search);
        let listing: Box<dyn AnySolutions<'a>> = with_problem!(erased, problem => Box::new(match kind {
            Listed::All => search.solutions(problem),
            Listed::Best => search.best_solutions(problem),
            Listed::Cheapest(_) => search.cheapest_solutions(problem),
        }?));
        Ok(Self {
            erased,
            listing,
            count: 0,
            most: if let Listed::Cheapest(most) = kind { most } else { u64::MAX },
            error: None,
            has_many_starts: erased.start(1).is_some(),
            is_live,
            _monitor: monitor,
        })
    }

    pub(super) fn next(&mut self) -> Option<Box<dyn AnySolution + 's>> {
        let boxed = (self.count < self.most).then(|| self.listing.next())?.transpose()?;
        let solution = boxed.and_then(|boxed| self.erased.presenter.unbox(&boxed));
        let solution = solution.map_err(|error| self.error = Some(error)).ok()?;
        self.count += 1;
        Some(solution)
    }

    /// Ends a solution's line.
    pub(super) fn end_line(&self, out: &mut Output) -> fmt::Result {
        out.write_char('\n')?;
        if self.is_live { out.flush() } else { Ok(()) }
    }

    pub(super) fn stopped_by(&self) -> Option<StopReason> {
        self.listing.progress().0.or(self.error.is_some().then_some(StopReason::Incomplete))
    }

    pub(super) fn stats(&self) -> Stats {
        self.listing.progress().1
    }

    pub(super) fn plan(&self) -> Explanation {
        self.listing.progress().2.clone()
    }

    /// The exit code, unless an error ended the listing.
    pub(super) fn end(self, exit: Exit) -> Ending {
        self.error.map_or(Ok(exit), |error| Err(error.into()))
    }

    /// Writes the actions in a row, after the start if there are several.
    pub(super) fn write_actions(&self, out: &mut Output, it: &dyn AnySolution) -> fmt::Result {
        let (mut out, mut gap) = (out.printable(), "");
        for word in self.has_many_starts.then(|| it.start()).into_iter().chain(it.actions_from(0)) {
            out.write_str(std::mem::replace(&mut gap, " "))?;
            if word.contains(' ') { write!(out, "\"{word}\"") } else { out.write_str(&word) }?;
        }
        out.write_str(if gap.is_empty() { "(no moves)" } else { "" })
    }
}
