//! Solutions that are printed as they are found.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use crate::cli::context::Context;
use crate::cli::exit::Failure;
use crate::cli::instance::{AnySolution, Listing};
use crate::cli::monitor::Monitor;
use crate::cli::output::Output;
use crate::cli::results::Listed;
use crate::{Error, Stats, StopReason};

/// A listing that counts what it yields, and ends at an error.
pub(super) struct Stream<'a> {
    listing: Box<dyn Listing + 'a>,
    count: u64,
    most: u64,
    error: Option<Error>,
    /// On a terminal the solutions are their own progress, and each is shown when it is found.
    is_live: bool,
    _monitor: Option<Monitor>,
}

impl<'a> Stream<'a> {
    /// It yields at most `most` solutions.
    pub(super) fn begin(context: &Context<'a>, kind: Listed, most: u64) -> Result<Self, Error> {
        let is_alone = context.batch.is_none();
        let is_live = is_alone && io::stdout().is_terminal();
        let (search, monitor) =
            is_alone.then(|| Monitor::begin(context.search.clone(), !is_live)).unzip();
        let listing = context.instance.list(search.as_ref().unwrap_or(context.search), kind)?;
        Ok(Self { listing, count: 0, most, error: None, is_live, _monitor: monitor })
    }

    pub(super) fn next(&mut self) -> Option<Box<dyn AnySolution + '_>> {
        if self.count == self.most {
            return None;
        }
        let solution = self.listing.next().map_err(|error| self.error = Some(error)).ok()??;
        self.count += 1;
        Some(solution)
    }

    pub(super) fn write_each(
        &mut self,
        out: &mut Output,
        write: &mut dyn FnMut(&mut Output, &dyn AnySolution) -> fmt::Result,
    ) -> fmt::Result {
        let is_live = self.is_live;
        while let Some(solution) = self.next() {
            write(out, &*solution)?;
            if is_live {
                out.flush()?;
            }
        }
        Ok(())
    }

    /// The solutions yielded so far.
    pub(super) fn count(&self) -> u64 {
        self.count
    }

    pub(super) fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    pub(super) fn stopped_by(&self) -> Option<StopReason> {
        self.listing.stopped_by().or(self.has_failed().then_some(StopReason::Incomplete))
    }

    pub(super) fn stats(&self) -> Stats {
        self.listing.stats()
    }

    /// The error that ended it, if one did.
    pub(super) fn end(self) -> Result<(), Failure> {
        self.error.map_or(Ok(()), |error| Err(error.into()))
    }
}

/// Writes the actions on one line.
pub(super) fn write_line(
    out: &mut Output,
    solution: &dyn AnySolution,
    with_start: bool,
) -> fmt::Result {
    let (mut out, mut gap) = (out.printable(), "");
    for word in with_start.then(|| solution.start()).into_iter().chain(solution.actions_from(0)) {
        out.write_str(std::mem::replace(&mut gap, " "))?;
        if word.contains(' ') { write!(out, "\"{word}\"") } else { out.write_str(&word) }?;
    }
    out.write_str(if gap.is_empty() { "(no moves)\n" } else { "\n" })
}
