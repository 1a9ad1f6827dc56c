//! `compare`.

mod each;
mod report;

use std::time::Duration;

use anstyle::Style;
use itertools::Itertools;

use crate::cli::batch::Batch;
use crate::cli::context::{Body, Context};
use crate::cli::exit::Ending;
use crate::cli::monitor::Monitor;
use crate::cli::options::Format;
use crate::cli::output::{FAINT, GOOD, Output};
use crate::cli::page::compare::Findings;
use crate::cli::row::{self, Row};
use crate::cli::table::{Align, Table, write_records};
use crate::cli::{file, page, words};
use crate::compare::{self, Amount, Comparison};
use crate::{Objective, Search};

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { instance, options, .. } = *context;
    let comparison = &Monitor::over(context.search, |search| {
        compare::run(search, &options.strategies(), &mut |it, is_first| {
            instance.trial(it, is_first)
        })
    })?;
    // A file that cannot be written does not cost the result.
    let drawn = options.path("html").map_or(Ok(()), |path| {
        let html = Monitor::over(context.search, |search| {
            page::compare::page(instance, &context.subject(), Findings { search, comparison })
        });
        file::write_text(&path, &html)
    });

    let (rows, faults) = (comparison.trials(), comparison.faults());
    let records = rows.iter().map(Row::record).collect_vec();
    let table = table(comparison, context.objective());
    match options.format {
        Format::Csv => out.print(|out| write_records(out, row::COLUMNS, &records)),
        Format::Markdown => out.print(|out| report::write_markdown(out, &table, faults)),
        _ => context.print(out, &mut |body| match body {
            Body::Text(out) => {
                let conclusion = match comparison.fastest() {
                    Some(row) => format!("{} was the fastest to prove its answer.", row.strategy()),
                    None => "No strategy proved its answer.".to_owned(),
                };
                report::write_text(out, &table, faults, &conclusion)
            }
            Body::Json(object) => {
                object.field("objective", &context.objective())?;
                object.list("results", &records)?;
                object.field("faults", faults)
            }
        }),
    }?;
    drawn?;
    report::end(options.format, faults, rows.iter().any(|row| row.summary().is_some()))
}

pub(super) fn run_each(batch: &Batch<'_>, search: &Search) -> Ending {
    let results = each::Results::measure(batch, search)?;
    let html = batch.options.path("html");
    let drawn = html.map_or(Ok(()), |path| file::write_text(&path, &results.page()));
    let exit = results.print(batch.options.format, &mut Output::stdout())?;
    drawn.map(|()| exit)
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
