//! `distances`. It goes through boxes, since most of its time goes to writing text.

use std::fmt::{self, Write};

use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit};
use crate::cli::instance::with_problem;
use crate::cli::json::{Object, write_value};
use crate::cli::monitor::Monitor;
use crate::cli::options::{Format, Options};
use crate::cli::output::{self, Output, STRONG};
use crate::cli::table::{Csv, text_cell};
use crate::cli::words;
use crate::compare::Amount;
use crate::{Stats, StopReason};

struct Reached<'a> {
    states: usize,
    stopped_by: Option<StopReason>,
    stats: Stats,
    /// Each state's text and distance, nearest first.
    rows: &'a mut dyn Iterator<Item = (String, Amount)>,
}

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let (erased, is_best) = (context.instance.erased(), context.options.has("best"));
    with_problem!(erased, problem => {
        let found = Monitor::over(context.search, |search| {
            if is_best { search.best_states(problem) } else { search.distances(problem) }
        })?;
        let rows = &mut found.iter().map(|(it, cost)| (erased.state_text(it), Amount::of(cost)));
        let (stopped_by, stats) = (found.stopped_by(), found.stats());
        Reached { states: found.len(), stopped_by, stats, rows }.print(context, out)
    })
}

pub(super) fn unanswered(object: &mut Object<'_>, _: &Options<'_>) -> fmt::Result {
    let (stopped_by, rows) = (Some(StopReason::Memory), &mut std::iter::empty());
    Reached { states: 0, stopped_by, stats: Stats::default(), rows }.write_json(object)
}

impl Reached<'_> {
    fn print(mut self, context: &Context<'_>, out: &mut Output) -> Ending {
        if context.options.format == Format::Csv {
            out.print(|out| {
                let mut csv = Csv::new(out, "state distance")?;
                for (state, cost) in &mut self.rows {
                    csv.line(&[text_cell(&state), cost.to_string()])?;
                }
                csv.end()
            })?;
            if let Some(reason) = self.stopped_by {
                output::note(&format!("The list is incomplete. {}", words::stop(reason)));
            }
        } else {
            context.print(out, None, &mut |body| match body {
                Body::Text(out) => self.write_text(out, context.options.has("best")),
                Body::Json(object) => self.write_json(object),
            })?;
        }
        Ok(Exit::incomplete_unless(self.stopped_by.is_none()))
    }

    fn write_text(&mut self, out: &mut Output, is_best: bool) -> fmt::Result {
        let states = words::counted(self.states, ["state", "states"]);
        let states = if is_best { states + " on a cheapest solution" } else { states };
        out.extent(&states, self.stopped_by)?;
        out.aside(&words::work(self.stats))?;
        if self.states > 0 {
            out.styled(STRONG, "\ndistance  state")?;
            out.write_char('\n')?;
        }
        // Many states in a row have one distance, which is put into words once.
        let mut last = (None, String::new());
        for (state, cost) in &mut self.rows {
            if last.0 != Some(cost) {
                last = (Some(cost), format!("{:>8}", words::amount(cost)));
            }
            writeln!(out.printable(), "{}  {state}", last.1)?;
        }
        Ok(())
    }

    fn write_json(&mut self, object: &mut Object<'_>) -> fmt::Result {
        object.field("states", &self.states)?;
        object.extent(self.stopped_by, self.stats)?;
        object.open("distances", "{")?;
        for (state, cost) in &mut self.rows {
            let out = object.item()?;
            write_value(out, &state)?;
            out.write_str(": ")?;
            write_value(out, &cost)?;
        }
        object.close("}")
    }
}
