//! `distances`. It goes through boxes, since most of its time goes to writing text.

use std::fmt::{self, Write};

use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Object, text_cell, write_csv, write_value};
use crate::cli::instance::with_problem;
use crate::cli::options::{Format, Options};
use crate::cli::output::{self, Output, STRONG};
use crate::cli::words;
use crate::compare::Amount;
use crate::{Stats, StopReason};

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let (instance, is_best) = (context.instance, context.options.has("best"));
    with_problem!(instance.erased(), problem => {
        let found = Monitor::over(context.search, |search| {
            if is_best { search.best_states(problem) } else { search.distances(problem) }
        })?;
        let rows = &mut found.iter().map(|(it, cost)| (instance.state_text(it), Amount::of(cost)));
        print(context, out, (found.len(), found.stopped_by(), found.stats()), rows)
    })
}

pub(super) fn unanswered(object: &mut Object<'_>, _: &Options<'_>) -> fmt::Result {
    write_json(object, (0, Some(StopReason::Memory), Stats::default()), &mut std::iter::empty())
}

/// The number of states, why the search stopped, and its work.
type Extent = (usize, Option<StopReason>, Stats);
/// Each state's text and distance, nearest first.
type Rows<'a> = &'a mut dyn Iterator<Item = (String, Amount)>;

fn print(context: &Context<'_>, out: &mut Output, extent: Extent, rows: Rows<'_>) -> Ending {
    if context.options.format == Format::Csv {
        let rows = rows.map(|(state, cost)| [text_cell(&state), cost.to_string()]);
        out.print(|out| write_csv(out, "state distance", rows))?;
        if let Some(reason) = extent.1 {
            output::note(&format!("The list is incomplete. {}", words::stop(reason)));
        }
    } else {
        context.print(out, None, &mut |body| match body {
            Body::Text(out) => write_text(out, context.options.has("best"), extent, rows),
            Body::Json(object) => write_json(object, extent, rows),
        })?;
    }
    Ok(Exit::incomplete_unless(extent.1.is_none()))
}

fn write_text(out: &mut Output, is_best: bool, extent: Extent, rows: Rows<'_>) -> fmt::Result {
    let (count, stopped_by, stats) = extent;
    let which = if is_best { " on a cheapest solution" } else { "" };
    out.extent(&(words::counted(count, ["state", "states"]) + which), stopped_by)?;
    out.aside(&words::work(stats))?;
    if count > 0 {
        out.styled(STRONG, "\ndistance  state")?;
        out.write_char('\n')?;
    }
    // Many states in a row have one distance, which is put into words once.
    let mut last = (None, String::new());
    for (state, cost) in rows {
        if last.0 != Some(cost) {
            last = (Some(cost), format!("{:>8}", words::amount(cost)));
        }
        writeln!(out.printable(), "{}  {state}", last.1)?;
    }
    Ok(())
}

fn write_json(object: &mut Object<'_>, extent: Extent, rows: Rows<'_>) -> fmt::Result {
    object.field("states", &extent.0)?;
    object.extent(extent.1, extent.2)?;
    object.open("distances", "{")?;
    for (state, cost) in rows {
        let out = object.item()?;
        write_value(out, &state)?;
        out.write_str(": ")?;
        write_value(out, &cost)?;
    }
    object.close("}")
}
