//! `distances`. It goes through boxes, since most of its time goes to writing text.

use std::fmt::{self, Write};

use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Extent, Object, text_cell, write_csv, write_value};
use crate::cli::instance::with_problem;
use crate::cli::options::{Format, Options};
use crate::cli::output::{self, FAINT, Output, STRONG};
use crate::cli::words;
use crate::compare::Amount;
use crate::{Search, Stats, StopReason};

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let (instance, is_best) = (context.instance, context.options.has("best"));
    with_problem!(instance.erased(), problem => {
        let question = if is_best { Search::best_states } else { Search::distances };
        let found = question(&Monitor::begin(context.search, true).search, problem)?;
        let rows = &mut found.iter().map(|(it, cost)| (instance.state_text(it), Amount::of(cost)));
        print(context, out, (found.len(), (found.stopped_by(), found.stats())), rows)
    })
}

pub(super) fn unanswered(object: &mut Object<'_>, _: &Options<'_>) -> fmt::Result {
    write_json(object, (0, (Some(StopReason::Memory), Stats::default())), &mut std::iter::empty())
}

/// The number of states, and how far the search got.
type Tally = (usize, Extent);
/// Each state's text and distance, nearest first.
type Rows<'a> = &'a mut dyn Iterator<Item = (String, Amount)>;

fn print(context: &Context<'_>, out: &mut Output, tally: Tally, rows: Rows<'_>) -> Ending {
    let (_, (stopped_by, _)) = tally;
    if context.options.format == Format::Csv {
        let rows = rows.map(|(state, cost)| [text_cell(&state), cost.to_string()]);
        out.print(|out| write_csv(out, "state distance", rows))?;
        if let Some(reason) = stopped_by {
            output::note(&format!("The list is incomplete. {}", words::stop(reason)));
        }
    } else {
        context.print(out, None, &mut |body| match body {
            Body::Text(out) => write_text(out, context.options.has("best"), tally, rows),
            Body::Json(object) => write_json(object, tally, rows),
        })?;
    }
    Ok(Exit::incomplete_unless(stopped_by.is_none()))
}

fn write_text(out: &mut Output, is_best: bool, tally: Tally, rows: Rows<'_>) -> fmt::Result {
    let (count, (stopped_by, stats)) = tally;
    let which = if is_best { " on a cheapest solution" } else { "" };
    out.extent(&(words::counted(count, ["state", "states"]) + which), stopped_by)?;
    out.styled_line(FAINT, &words::work(stats))?;
    if count > 0 {
        out.styled_line(STRONG, "\ndistance  state")?;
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

fn write_json(object: &mut Object<'_>, tally: Tally, rows: Rows<'_>) -> fmt::Result {
    object.field("states", &tally.0)?;
    object.extent(tally.1)?;
    object.open("distances", "{")?;
    for (state, cost) in rows {
        let out = object.item()?;
        write_value(out, &state)?;
        out.write_str(": ")?;
        write_value(out, &cost)?;
    }
    object.close("}")
}
