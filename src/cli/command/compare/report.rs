//! What the reports of one instance and of many have in common.

use std::fmt::{self, Write};

use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::options::Format;
use crate::cli::output::{self, BAD, Output};
use crate::cli::table::{Table, markdown};

/// Writes the table, and then the faults or else the conclusion.
pub(super) fn write_text(
    out: &mut Output,
    table: &Table,
    faults: &[String],
    conclusion: &str,
) -> fmt::Result {
    table.write_text(out)?;
    out.write_char('\n')?;
    for fault in faults {
        out.finding(BAD, "fault", &format!("{fault}."))?;
    }
    let advice = "`check` looks for the law that the puzzle breaks.";
    writeln!(out, "{}", if faults.is_empty() { conclusion } else { advice })?;
    out.aside("Times are medians; short runs are repeated. Limits hold for each run apart.")
}

pub(super) fn write_markdown(out: &mut Output, table: &Table, faults: &[String]) -> fmt::Result {
    table.write_markdown(out)?;
    faults
        .iter()
        .try_for_each(|fault| writeln!(out.printable(), "\n**Fault:** {}.", markdown(fault)))
}

/// The exit code. CSV has no place for the faults, so they go to standard error.
pub(super) fn end(format: Format, faults: &[String], has_run: bool) -> Ending {
    for fault in faults.iter().filter(|_| format == Format::Csv) {
        output::complain("fault", fault);
    }
    if faults.is_empty() && !has_run {
        return Err(Failure::new("none of the strategies could run"));
    }
    Ok(Exit::refuted_unless(faults.is_empty()))
}
