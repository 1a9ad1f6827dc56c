//! Rows of text: set in columns, as Markdown, and as CSV.

use std::fmt::{self, Write};

use anstyle::Style;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::json::Bytes;
use super::output::{Output, STRONG, printable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
    /// To the right, and on a page with a bar.
    Bar,
}

pub(super) struct Table {
    pub(super) columns: Vec<(&'static str, Align)>,
    pub(super) rows: Vec<(Vec<TableCell>, Style)>,
}

#[derive(Default)]
pub(super) struct TableCell {
    pub(super) text: String,
    /// The number that it sorts by on a page.
    pub(super) key: Option<f64>,
}

impl From<String> for TableCell {
    fn from(text: String) -> Self {
        Self { text, key: None }
    }
}

impl Table {
    pub(super) fn new(columns: impl IntoIterator<Item = (&'static str, Align)>) -> Self {
        Self { columns: columns.into_iter().collect(), rows: Vec::new() }
    }

    /// Adds a row, which has a cell for each column.
    pub(super) fn push(
        &mut self,
        cells: impl IntoIterator<Item = impl Into<TableCell>>,
        style: Style,
    ) {
        self.rows.push((cells.into_iter().map(Into::into).collect(), style));
    }

    /// The columns in which some cell holds text.
    pub(super) fn filled_columns(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(|&at| self.rows.iter().any(|row| !row.0[at].text.is_empty()))
    }

    /// The heading and the rows, padded.
    fn padded(&self) -> (Vec<Align>, Vec<Vec<String>>) {
        let (mut aligns, mut lines) = (Vec::new(), vec![Vec::new(); self.rows.len() + 1]);
        for at in self.filled_columns() {
            let (heading, align) = self.columns[at];
            let cells = self.rows.iter().map(|(cells, _)| cells[at].text.as_str());
            let widest = cells.clone().map(str::width).max().unwrap_or(0);
            aligns.push(align);
            for (line, cell) in lines.iter_mut().zip(std::iter::once(heading).chain(cells)) {
                let gap = " ".repeat(widest.max(heading.width()) - cell.width());
                line.push(if align == Align::Left { cell.to_owned() + &gap } else { gap + cell });
            }
        }
        (aligns, lines)
    }

    pub(super) fn write_text(&self, out: &mut Output) -> fmt::Result {
        let styles = std::iter::once(STRONG).chain(self.rows.iter().map(|&(_, style)| style));
        self.padded().1.iter().zip(styles).try_for_each(|(cells, style)| {
            out.styled(style, cells.join("  ").trim_end())?;
            out.write_char('\n')
        })
    }

    pub(super) fn write_markdown(&self, out: &mut Output) -> fmt::Result {
        let (aligns, mut lines) = self.padded();
        let rule = aligns.iter().zip(&lines[0]).map(|(&align, heading)| {
            "-".repeat(heading.width() - 1) + if align == Align::Left { "-" } else { ":" }
        });
        lines.insert(1, rule.collect());
        lines.iter().try_for_each(|cells| {
            let cells: Vec<String> = cells.iter().map(|cell| markdown(cell)).collect();
            writeln!(out.printable(), "| {} |", cells.join(" | "))
        })
    }
}

/// Text that stays text in Markdown.
pub(super) fn markdown(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&".contains(c).then_some('\\').into_iter().chain([c]);
    text.replace('\n', " ").chars().flat_map(escape).collect()
}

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
        self.0.flush().map_err(|_| fmt::Error)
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
    records: impl Iterator<Item = Value>,
) -> fmt::Result {
    let mut csv = Csv::new(out, columns)?;
    for record in records {
        let cell = |name: &str| match record.get(name).unwrap_or(&record["stats"][name]) {
            Value::Null => String::new(),
            Value::String(text) => text_cell(text),
            number => number.to_string(),
        };
        csv.line(&columns.split(' ').map(cell).collect::<Vec<_>>())?;
    }
    csv.end()
}
