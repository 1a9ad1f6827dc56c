//! `compare`.

use std::fmt::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anstyle::Style;
use clap::{ValueEnum, ValueHint};
use itertools::Itertools;
use serde_json::{Value, json};

use super::{Context, write_aside, write_finding};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::options::{self, Aim, Limits, Tuning};
use crate::cli::output::{BAD, FAINT, GOOD, Output};
use crate::cli::page::compare::{Entry, Findings};
use crate::cli::present::state_text;
use crate::cli::table::{Align, Table, markdown};
use crate::cli::verdict::{Amount, Verdict};
use crate::cli::watch::Watch;
use crate::cli::{Present, file, page, words};
use crate::compare::Trial;
use crate::{Status, Strategy};

/// Run every strategy, and compare their answers, time and memory
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Compare {
    #[command(flatten)]
    pub(super) aim: Aim,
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

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Markdown,
}

impl Compare {
    pub(super) fn run<P: Present>(&self, problem: &P, context: &Context) -> Ending {
        let search = self.tuning.apply(self.limits.search().objective(context.objective));
        let comparison = Watch::over(&search, |search| match self.strategies.as_slice() {
            [] => search.compare(problem),
            chosen => search.compare_among(problem, chosen.iter().copied()),
        })?;
        let fastest = comparison.fastest().map(Trial::strategy);
        let row = |trial: &Trial<P::State, P::Cost>| Row {
            strategy: trial.strategy(),
            verdict: trial.summary().map(|found| Verdict::new(found, |s| state_text(problem, s))),
            is_supported: trial.is_supported(),
            reason: trial.reason().map(str::to_owned),
            runs: trial.times().len(),
            median: trial.median_time(),
            spread: trial.spread(),
            ratio: trial.ratio(),
            is_fastest: fastest == Some(trial.strategy()),
        };
        let (rows, faults) =
            (comparison.trials().iter().map(row).collect_vec(), comparison.faults());
        if let Some(path) = &self.html {
            let entries = &rows.iter().map(Row::entry).collect_vec();
            let html = Watch::over(&search, |search| {
                page::compare::page(
                    problem,
                    &context.subject(),
                    Findings { search, entries, faults },
                )
            });
            file::write(path, &html)?;
        }
        self.print(context, &rows, faults)
    }

    fn print(&self, context: &Context, rows: &[Row], faults: &[String]) -> Ending {
        Output::print(|out| match self.format {
            Format::Text => write_text(out, context, rows, faults),
            Format::Json => {
                let mut object = context.begin_json(out)?;
                let results = rows.iter().map(Row::json).collect_vec();
                let objective = context.objective;
                object.fields(
                    &json!({ "objective": objective, "results": results, "faults": faults }),
                )?;
                object.end()
            }
            Format::Csv => out.write_str(&csv(rows).ok_or(fmt::Error)?),
            Format::Markdown => {
                table(rows).write_markdown(out)?;
                faults
                    .iter()
                    .try_for_each(|fault| writeln!(out, "\n**Fault:** {}.", markdown(fault)))
            }
        })?;
        if matches!(self.format, Format::Csv) {
            for fault in faults {
                anstream::eprintln!("{BAD}fault:{BAD:#} {fault}");
            }
        }
        if faults.is_empty() && rows.iter().all(|row| row.verdict.is_none()) {
            return Err(Failure::new("none of the strategies could run"));
        }
        Ok(Exit::refuted_unless(faults.is_empty()))
    }
}

/// A trial, as plain data.
struct Row {
    strategy: Strategy,
    verdict: Option<Verdict>,
    is_supported: bool,
    reason: Option<String>,
    runs: usize,
    median: Option<Duration>,
    spread: Option<Duration>,
    ratio: Option<f64>,
    is_fastest: bool,
}

impl Row {
    fn status(&self) -> String {
        match &self.verdict {
            Some(verdict) => verdict.status.to_string(),
            None if self.is_supported => "failed".to_owned(),
            None => "unsupported".to_owned(),
        }
    }

    fn note(&self) -> String {
        let Some(verdict) = &self.verdict else { return self.reason.clone().unwrap_or_default() };
        let notes = [
            (verdict.strategy != self.strategy).then(|| format!("chose {}", verdict.strategy)),
            verdict.stopped_by.map(|reason| words::limit(reason).to_owned()),
            verdict
                .bound
                .filter(|_| verdict.status != Status::Optimal)
                .map(|b| format!("bound {b}")),
        ];
        notes.into_iter().flatten().join(", ")
    }

    fn entry(&self) -> Entry<'_> {
        let Self { strategy, median, ratio, .. } = *self;
        let (status, note, verdict) = (self.status(), self.note(), self.verdict.as_ref());
        Entry { strategy, status, note, verdict, median, ratio }
    }

    /// Every row has every field, so that a script need not look before it reads.
    fn json(&self) -> Value {
        let verdict = json!(self.verdict);
        let seconds = |time: Option<Duration>| time.map(|time| time.as_secs_f64());
        let no_work = json!({ "expanded": 0, "generated": 0, "seconds": 0.0, "peak_bytes": 0 });
        let mut stats = verdict.get("stats").cloned().unwrap_or(no_work);
        stats["seconds"] = seconds(self.median).unwrap_or_default().into();
        json!({
            "status": self.status(),
            "strategy": self.strategy,
            "length": verdict["length"],
            "cost": verdict["cost"],
            "bound": verdict["bound"],
            "stopped_by": verdict["stopped_by"],
            "start": verdict["start"],
            "stats": stats,
            "runs": self.runs,
            "spread_seconds": seconds(self.spread),
            "ratio": self.ratio,
            "reason": self.reason,
        })
    }
}

fn table(rows: &[Row]) -> Table {
    let figures = ["length", "cost", "expanded", "memory", "time", "spread", "ratio"];
    let names = ["strategy", "status"].map(|name| (name, Align::Left));
    let columns = names.into_iter().chain(figures.map(|name| (name, Align::Right)));
    let mut table = Table::new(columns.chain([("note", Align::Left)]));
    for row in rows {
        let verdict = row.verdict.as_ref();
        let share =
            |(spread, median): (Duration, Duration)| spread.div_duration_f64(median) * 100.0;
        let cells = [
            Some(row.strategy.to_string()),
            Some(row.status()),
            verdict.and_then(|verdict| verdict.length).map(words::number),
            verdict.and_then(|verdict| verdict.cost.as_ref()).map(Amount::to_string),
            verdict.map(|verdict| words::number(verdict.stats.expanded())),
            verdict.map(|verdict| words::bytes(verdict.stats.peak_bytes())),
            row.median.map(words::time),
            row.spread.zip(row.median).map(|times| format!("±{:.0}%", share(times))),
            row.ratio.map(|ratio| format!("{}×", words::three_digits(ratio))),
            Some(row.note()),
        ];
        let style = match (row.is_fastest, row.is_supported) {
            (true, _) => GOOD,
            (false, true) => Style::new(),
            (false, false) => FAINT,
        };
        table.push(cells.map(Option::unwrap_or_default), style);
    }
    table
}

fn write_text(out: &mut Output, context: &Context, rows: &[Row], faults: &[String]) -> fmt::Result {
    context.write_heading(out)?;
    table(rows).write_text(out)?;
    out.write_char('\n')?;
    for fault in faults {
        write_finding(out, BAD, "fault", &format!("{fault}."))?;
    }
    match rows.iter().find(|row| row.is_fastest) {
        _ if !faults.is_empty() => {
            writeln!(out, "`check` looks for the law that the puzzle breaks.")?;
        }
        Some(row) => writeln!(out, "{} was the fastest to prove its answer.", row.strategy)?,
        None => writeln!(out, "No strategy proved its answer.")?,
    }
    write_aside(out, "Times are medians; short runs are repeated. Limits hold for each run apart.")
}

/// The rows of the JSON, flat.
fn csv(rows: &[Row]) -> Option<String> {
    const COLUMNS: &str = "strategy status length cost bound stopped_by start expanded generated \
                           peak_bytes seconds spread_seconds runs ratio reason";
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(COLUMNS.split(' ')).ok()?;
    for row in rows.iter().map(Row::json) {
        let cell = |name: &str| match row.get(name).unwrap_or(&row["stats"][name]) {
            Value::Null => String::new(),
            // A spreadsheet would take such text for a formula; the quote mark keeps it text.
            Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{text}")
            }
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        writer.write_record(COLUMNS.split(' ').map(cell)).ok()?;
    }
    String::from_utf8(writer.into_inner().ok()?).ok()
}
