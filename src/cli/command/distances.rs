//! `distances`.

use std::fmt::{self, Write};

use crate::cli::context::Context;
use crate::cli::csv::{Csv, text_cell};
use crate::cli::exit::{Ending, Exit};
use crate::cli::instance::with_problem;
use crate::cli::json::write_value;
use crate::cli::monitor::Monitor;
use crate::cli::options::{CostLimitOption, Limits};
use crate::cli::output::{self, Output, STRONG};
use crate::cli::words;
use crate::compare::Amount;
use crate::{Search, Stats, StopReason};

/// Give the least cost from the start to each state, nearest first, whatever the goal
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Distances {
    /// Only the states that lie on some cheapest solution
    #[arg(long = "best", id = ".best")]
    best: bool,
    #[command(flatten)]
    cost_limit: CostLimitOption,
    #[command(flatten)]
    limits: Limits,
    /// The form of the output
    #[arg(long = "format", id = ".format", value_name = "FORMAT", default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

impl Distances {
    pub(super) fn search(&self) -> Search {
        self.cost_limit.apply(self.limits.search())
    }

    /// It goes through boxes, since most of its time goes to writing text.
    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        let erased = context.instance.erased();
        with_problem!(erased, problem => {
            let found = Monitor::over(context.search, |search| {
                if self.best { search.best_states(problem) } else { search.distances(problem) }
            })?;
            let rows = &mut found.iter().map(|(it, cost)| (erased.state_text(it), Amount::of(cost)));
            let (states, stopped_by, stats) = (found.len(), found.stopped_by(), found.stats());
            self.print(context, out, Reached { states, stopped_by, stats, rows })
        })
    }

    fn print(&self, context: &Context<'_>, out: &mut Output, found: Reached<'_>) -> Ending {
        let stopped_by = found.stopped_by;
        out.print(|out| match self.format {
            Format::Text => self.write_text(out, context, found),
            Format::Json => write_json(out, context, found),
            Format::Csv => write_csv(out, found),
        })?;
        if let (Format::Csv, Some(reason)) = (self.format, stopped_by) {
            output::note(&format!("The list is incomplete. {}", words::stop(reason)));
        }
        Ok(Exit::incomplete_unless(stopped_by.is_none()))
    }

    fn write_text(
        &self,
        out: &mut Output,
        context: &Context<'_>,
        found: Reached<'_>,
    ) -> fmt::Result {
        context.write_heading(out)?;
        let states = words::counted(found.states, ["state", "states"]);
        let states = if self.best { states + " on a cheapest solution" } else { states };
        out.extent(&states, found.stopped_by)?;
        out.aside(&words::work(found.stats))?;
        if found.states > 0 {
            out.styled(STRONG, "\ndistance  state")?;
            out.write_char('\n')?;
        }
        // Many states in a row have one distance, which is put into words once.
        let mut last = (None, String::new());
        for (state, cost) in found.rows {
            if last.0 != Some(cost) {
                last = (Some(cost), format!("{:>8}", words::amount(cost)));
            }
            writeln!(out.printable(), "{}  {state}", last.1)?;
        }
        Ok(())
    }
}

struct Reached<'a> {
    states: usize,
    stopped_by: Option<StopReason>,
    stats: Stats,
    /// Each state's text and distance, nearest first.
    rows: &'a mut dyn Iterator<Item = (String, Amount)>,
}

fn write_json(out: &mut Output, context: &Context<'_>, found: Reached<'_>) -> fmt::Result {
    let mut object = context.begin_json(out)?;
    object.field("states", &found.states)?;
    object.extent(found.stopped_by, found.stats)?;
    object.open("distances", "{")?;
    for (state, cost) in found.rows {
        let out = object.item()?;
        write_value(out, &state)?;
        out.write_str(": ")?;
        write_value(out, &cost)?;
    }
    object.close("}")?;
    object.end()
}

fn write_csv(out: &mut Output, found: Reached<'_>) -> fmt::Result {
    let mut csv = Csv::new(out, "state distance")?;
    for (state, cost) in found.rows {
        csv.line(&[text_cell(&state), cost.to_string()])?;
    }
    csv.end()
}
