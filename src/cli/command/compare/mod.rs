//! `compare`.

mod each;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use anstyle::Style;
use clap::ValueHint;
use itertools::Itertools;
use report::Format;

use crate::cli::context::Context;
use crate::cli::exit::Ending;
use crate::cli::monitor::Monitor;
use crate::cli::options::{self, EachOption, Limits, ObjectiveOption, Tuning};
use crate::cli::output::{FAINT, GOOD, Output};
use crate::cli::page::compare::Findings;
use crate::cli::row::{self, Row};
use crate::cli::table::{Align, Table};
use crate::cli::visitor::Instances;
use crate::cli::{csv, file, page, words};
use crate::compare::{self, Amount, Comparison};
use crate::{Objective, Search, Strategy};

/// Run every strategy, and compare their answers, time and memory
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Compare {
    #[command(flatten)]
    pub(super) objective: ObjectiveOption,
    #[command(flatten)]
    pub(super) each: EachOption,
    /// The strategies to run [default: all but auto]
    #[arg(long = "strategies", id = ".strategies", value_name = "A,B,C", value_delimiter = ',')]
    #[arg(value_parser = options::strategies())]
    strategies: Vec<Strategy>,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    limits: Limits,
    /// The form of the output
    #[arg(long = "format", id = ".format", value_name = "FORMAT", default_value = "text")]
    format: Format,
    /// Write a page that shows the comparison
    #[arg(long = "html", id = ".html", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) html: Option<PathBuf>,
}

impl Compare {
    pub(super) fn search(&self) -> Search {
        self.tuning.apply(self.limits.search())
    }

    fn strategies(&self) -> &[Strategy] {
        if self.strategies.is_empty() { &Strategy::ALL[1..] } else { &self.strategies }
    }

    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        let instance = context.instance;
        let comparison = &Monitor::over(context.search, |search| {
            compare::run(search, self.strategies(), &mut |it, is_first| {
                instance.trial(it, is_first)
            })
        })?;
        // A file that cannot be written does not cost the result.
        let drawn = self.html.iter().try_for_each(|path| {
            let html = Monitor::over(context.search, |search| {
                page::compare::page(instance, &context.subject(), Findings { search, comparison })
            });
            file::write(path, &html)
        });

        let (rows, faults) = (comparison.trials(), comparison.faults());
        let records = rows.iter().map(Row::record).collect_vec();
        let table = table(comparison, context.objective());
        out.print(|out| match self.format {
            Format::Text => {
                let conclusion = match comparison.fastest() {
                    Some(row) => format!("{} was the fastest to prove its answer.", row.strategy()),
                    None => "No strategy proved its answer.".to_owned(),
                };
                context.write_heading(out)?;
                report::write_text(out, &table, faults, &conclusion)
            }
            Format::Json => {
                let mut object = context.begin_json(out)?;
                object.field("objective", &context.objective())?;
                object.list("results", &records)?;
                object.field("faults", faults)?;
                object.end()
            }
            Format::Csv => csv::write_records(out, row::COLUMNS, &records),
            Format::Markdown => report::write_markdown(out, &table, faults),
        })?;
        drawn?;
        report::end(self.format, faults, rows.iter().any(|row| row.summary().is_some()))
    }

    pub(super) fn run_each(
        &self,
        puzzle: &'static str,
        instances: &Instances<'_>,
        search: &Search,
    ) -> Ending {
        let results = each::Results::measure(puzzle, instances, search, self.strategies())?;
        let drawn = self.html.iter().try_for_each(|path| file::write(path, &results.page()));
        let exit = results.print(self.format, &mut Output::stdout())?;
        drawn.map(|()| exit)
    }
}

fn table(comparison: &Comparison<String, Amount>, objective: Objective) -> Table {
    let figures = ["length", "cost", "expanded", "memory", "time", "spread", "ratio"];
    let names = ["strategy", "status"].map(|name| (name, Align::Left));
    let columns = names.into_iter().chain(figures.map(|name| (name, Align::Right)));
    let mut table = Table::new(columns.chain([("note", Align::Left)]));
    let fastest = comparison.fastest().map(Row::strategy);
    for row in comparison.trials() {
        let verdict = row.summary();
        let share =
            |(spread, median): (Duration, Duration)| spread.div_duration_f64(median) * 100.0;
        let cells = [
            Some(row.strategy().to_string()),
            Some(row.status()),
            verdict.and_then(|verdict| verdict.length).map(words::number),
            verdict.and_then(|verdict| verdict.cost).map(words::amount),
            verdict.map(|verdict| words::number(verdict.stats.expanded())),
            verdict.map(|verdict| words::bytes(verdict.stats.peak_bytes())),
            row.median_time().map(words::time),
            row.spread().zip(row.median_time()).map(|times| format!("±{:.0}%", share(times))),
            row.ratio().map(words::ratio),
            Some(row.note(objective)),
        ];
        let style = match (fastest == Some(row.strategy()), row.is_supported()) {
            (true, _) => GOOD,
            (false, true) => Style::new(),
            (false, false) => FAINT,
        };
        table.push(cells.map(Option::unwrap_or_default), style);
    }
    table
}
