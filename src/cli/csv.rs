//! CSV on standard output.

use std::{fmt, io};

use serde::Serialize;
use serde_json::Value;

use super::json::Bytes;
use super::output::{Output, printable};

pub(super) struct Csv<'a>(csv::Writer<Bytes<'a>>);

impl<'a> Csv<'a> {
    /// Writes the line of names. `columns` has a space between each two.
    pub(super) fn new(out: &'a mut Output, columns: &str) -> Result<Self, fmt::Error> {
        let mut csv = Self(csv::Writer::from_writer(Bytes(out)));
        csv.line(&columns.split(' ').map(str::to_owned).collect::<Vec<_>>())?;
        Ok(csv)
    }

    pub(super) fn line(&mut self, cells: &[String]) -> fmt::Result {
        self.0.write_record(cells).map_err(|_| fmt::Error)
    }

    pub(super) fn end(mut self) -> fmt::Result {
        self.0.flush().map_err(|_: io::Error| fmt::Error)
    }
}

/// A cell of text. A spreadsheet would take some for a formula; a quote mark keeps it text.
pub(super) fn text_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{}", printable(text)) } else { printable(text) }
}

/// Writes these fields of each record, or of its `stats`, under a line of their names.
pub(super) fn write_records(
    out: &mut Output,
    columns: &str,
    records: &[impl Serialize],
) -> fmt::Result {
    let mut csv = Csv::new(out, columns)?;
    for record in records {
        let record = serde_json::to_value(record).map_err(|_| fmt::Error)?;
        let cell = |name: &str| match record.get(name).unwrap_or(&record["stats"][name]) {
            Value::Null => String::new(),
            Value::String(text) => text_cell(text),
            number => number.to_string(),
        };
        csv.line(&columns.split(' ').map(cell).collect::<Vec<_>>())?;
    }
    csv.end()
}
