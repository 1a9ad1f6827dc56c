//! `compare --each`. The instances run one at a time, since runs that share the cores would
//! disturb one another's times.

use std::fmt::{self, Write};

use anstyle::Style;
use itertools::Itertools;
use serde::Serialize;

use super::report;
use crate::cli::batch::Batch;
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::instance::Instance;
use crate::cli::monitor::Monitor;
use crate::cli::options::Format;
use crate::cli::output::{self, FAINT, Output};
use crate::cli::puzzle::Place;
use crate::cli::row::{self, Record};
use crate::cli::table::{Align, Table, write_records};
use crate::cli::{Visitor, context, page, words};
use crate::compare::{self, Amount, SetComparison};
use crate::{Objective, Search};

pub(super) struct Results {
    puzzle: &'static str,
    objective: Objective,
    set: SetComparison<String, Amount>,
    /// The place of each comparison's instance.
    places: Vec<Place>,
    faults: Vec<String>,
    /// The instances that could not be read.
    errors: Vec<(Place, String)>,
    /// How many instances Ctrl-C left out.
    skipped: usize,
}

/// A record with its instance's place.
#[derive(Serialize)]
struct Placed<T> {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    record: T,
}

#[derive(Serialize)]
struct Unread<'a> {
    error: &'a str,
}

impl Results {
    pub(super) fn measure(batch: &Batch<'_>, search: &Search) -> Result<Self, Failure> {
        let Batch { puzzle, options, instances } = *batch;
        let strategies = &options.strategies();
        search.split_options(strategies)?;
        let (search, monitor) = Monitor::begin(search.clone(), true);
        let objective = search.settings.objective;
        let (mut comparisons, mut places) = (Vec::new(), Vec::new());
        let (mut faults, mut errors) = (Vec::new(), Vec::new());
        for index in 0..instances.count {
            monitor.show_instances(index, instances.count);
            let (place, mut found) = ((instances.place)(index), None);
            let mut receiver = |instance: &dyn Instance| {
                let solve = &mut |search: &Search, is_first| instance.trial(search, is_first);
                found = Some(compare::run(&search, strategies, solve)?);
                Ok(Exit::Done)
            };
            let ending = (instances.build)(index, Visitor::new(options.purpose, &mut receiver));
            if search.is_cancelled() {
                break;
            }
            errors.extend(ending.err().map(|failure| (place, failure.to_string())));
            if let Some(comparison) = found {
                faults.extend(comparison.faults().iter().map(|fault| format!("{place}: {fault}")));
                comparisons.push(comparison);
                places.push(place);
            }
        }
        let skipped = instances.count - places.len() - errors.len();
        let set = SetComparison::new(comparisons);
        Ok(Self { puzzle, objective, set, places, faults, errors, skipped })
    }

    pub(super) fn page(&self) -> String {
        let subject = page::Subject::new(self.puzzle, &self.title());
        page::compare_set::page(&subject, &self.set, &self.faults, self.conclusion())
    }

    pub(super) fn print(&self, format: Format, out: &mut Output) -> Ending {
        out.print(|out| match format {
            Format::Text | Format::Line => {
                context::write_heading(out, None, Some(self.title()))?;
                report::write_text(out, &self.table(), &self.faults, &self.conclusion())
            }
            Format::Json => self.write_json(out),
            Format::Csv => {
                let (place, _) = self.places.first().copied().unwrap_or(Place::Line(0)).field();
                write_records(out, &format!("{place} {}", row::COLUMNS), &self.runs())
            }
            Format::Markdown => {
                report::write_markdown(out, &self.table(), &self.faults)?;
                writeln!(out, "\n{}", self.conclusion())
            }
        })?;
        for (place, message) in &self.errors {
            output::complain("error", &format!("{place}: {message}"));
        }
        if self.skipped > 0 {
            let skipped = words::counted(self.skipped, ["instance was", "instances were"]);
            output::note(&format!("Interrupted: {skipped} left out."));
        }
        let mut trials = self.set.comparisons().iter().flat_map(compare::Comparison::trials);
        let has_run = self.places.is_empty() || trials.any(|trial| trial.summary().is_some());
        let exit = report::end(format, &self.faults, has_run)?;
        let exit = if self.errors.is_empty() { exit } else { Exit::Refused };
        Ok(exit.max(Exit::incomplete_unless(self.skipped == 0)))
    }

    fn title(&self) -> String {
        format!(
            "{} of {}",
            words::counted(self.places.len(), ["instance", "instances"]),
            self.puzzle
        )
    }

    fn conclusion(&self) -> String {
        match self.set.common() {
            0 => "There are no means, since no instance was solved by all that solved any.".into(),
            common => format!(
                "Means are geometric, over the {} solved by every strategy that solved any.",
                words::counted(common, ["instance", "instances"])
            ),
        }
    }

    fn runs(&self) -> Vec<Placed<Record<'_>>> {
        let mut runs = Vec::new();
        for (&place, comparison) in self.places.iter().zip(self.set.comparisons()) {
            runs.extend(comparison.trials().iter().map(|it| Placed { place, record: it.record() }));
        }
        runs
    }

    fn write_json(&self, out: &mut Output) -> fmt::Result {
        let errors = self.errors.iter();
        let errors =
            errors.map(|(place, error)| Placed { place: *place, record: Unread { error } });
        let mut object = context::begin_json(out, self.puzzle, None)?;
        object.field("objective", &self.objective)?;
        object.field("instances", &self.places.len())?;
        object.field("common", &self.set.common())?;
        object.field("complete", &(self.skipped == 0))?;
        object.list("results", self.set.aggregates())?;
        object.list("runs", &self.runs())?;
        object.list("errors", &errors.collect_vec())?;
        object.field("faults", &self.faults)?;
        object.end()
    }

    fn table(&self) -> Table {
        let figures = ["solved", "proved", "expanded", "memory", "time", "ratio"];
        let columns =
            [("strategy", Align::Left)].into_iter().chain(figures.map(|it| (it, Align::Right)));
        let mut table = Table::new(columns.chain([("note", Align::Left)]));
        for (at, aggregate) in self.set.aggregates().iter().enumerate() {
            let figures = page::compare_set::figures(&self.set, at);
            let cells = figures.map(|figure| figure.map(|(_, text)| text).unwrap_or_default());
            let cells = [aggregate.strategy().to_string()].into_iter().chain(cells);
            let style = if aggregate.solved() == 0 { FAINT } else { Style::new() };
            table.push(cells.chain([page::compare_set::note(&self.set, at)]), style);
        }
        table
    }
}
