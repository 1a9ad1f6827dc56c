//! `distances`.

use std::fmt::{self, Write};

use crate::Search;
use crate::cli::context::Context;
use crate::cli::csv::{Csv, text_cell};
use crate::cli::exit::{Ending, Exit};
use crate::cli::json::write_value;
use crate::cli::options::{CostLimitOption, Limits};
use crate::cli::output::{GOOD, Output, STRONG, UNSURE};
use crate::cli::results::AnyDistances;
use crate::cli::words;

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

    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        let found =
            context.run(|it| context.instance.distances(it, self.best), |it| it.stopped_by())?;
        out.print(|out| match self.format {
            Format::Text => self.write_text(out, context, &*found),
            Format::Json => write_json(out, context, &*found),
            Format::Csv => write_csv(out, &*found),
        })?;
        if let (Format::Csv, Some(reason)) = (self.format, found.stopped_by()) {
            anstream::eprintln!("The list is incomplete. {}", words::stop(reason));
        }
        Ok(Exit::incomplete_unless(found.stopped_by().is_none()))
    }

    fn write_text(
        &self,
        out: &mut Output,
        context: &Context<'_>,
        found: &dyn AnyDistances,
    ) -> fmt::Result {
        context.write_heading(out)?;
        let states = words::counted(found.len(), ["state", "states"]);
        let states = if self.best { states + " on a cheapest solution" } else { states };
        match found.stopped_by() {
            None => out.finding(GOOD, "complete", &format!("{states}.")),
            Some(reason) => {
                out.finding(UNSURE, "incomplete", &format!("{states}.\n{}", words::stop(reason)))
            }
        }?;
        out.aside(&words::work(found.stats()))?;
        if found.len() == 0 {
            return Ok(());
        }
        out.styled(STRONG, "\ndistance  state")?;
        out.write_char('\n')?;
        // Many states in a row have one distance, which is put into words once.
        let mut last = (None, String::new());
        found.try_for_each(&mut |state, cost| {
            if last.0 != Some(cost) {
                last = (Some(cost), format!("{:>8}", words::amount(cost)));
            }
            writeln!(out.printable(), "{}  {state}", last.1)
        })
    }
}

fn write_json(out: &mut Output, context: &Context<'_>, found: &dyn AnyDistances) -> fmt::Result {
    let mut object = context.begin_json(out)?;
    object.field("states", &found.len())?;
    object.field("complete", &found.stopped_by().is_none())?;
    object.field("stopped_by", &found.stopped_by())?;
    object.field("stats", &found.stats())?;
    object.open("distances", "{")?;
    found.try_for_each(&mut |state, cost| {
        let out = object.item()?;
        write_value(out, state)?;
        out.write_str(": ")?;
        write_value(out, &cost)
    })?;
    object.close("}")?;
    object.end()
}

fn write_csv(out: &mut Output, found: &dyn AnyDistances) -> fmt::Result {
    let mut csv = Csv::new(out, "state distance")?;
    found.try_for_each(&mut |state, cost| csv.line(&[text_cell(state), cost.to_string()]))?;
    csv.end()
}
