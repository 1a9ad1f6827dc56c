//! JSON that is written a field at a time, so that a list of any length streams; and tables, as text,
//! as Markdown and as CSV.

use std::fmt::{self, Write};
use std::io;

use anstyle::Style;
use itertools::Itertools;
use serde::Serialize;
use serde_json::value::RawValue;
use unicode_width::UnicodeWidthStr;

use super::output::{Output, STRONG, printable};
use super::words::Place;
use crate::{Stats, StopReason};

/// The version of the JSON's layout. Fields may be added without a change to it.
pub(super) const FORMAT_VERSION: u64 = 1;

/// How far a count or a sweep got: why it stopped, if it did, and its work.
pub(super) type Extent = (Option<StopReason>, Stats);

type Written<T> = Result<T, fmt::Error>;

/// The object that a command prints for an instance.
pub(super) struct Object<'a> {
    out: &'a mut Output,
    /// Whether no comma goes before the next field, or the next item of a list.
    is_first: bool,
}

impl<'a> Object<'a> {
    pub(super) fn begin(out: &'a mut Output) -> Written<Self> {
        out.write_bytes(b"{")?;
        let mut object = Self { out, is_first: true };
        object.field("format_version", &FORMAT_VERSION)?;
        Ok(object)
    }

    pub(super) fn about(out: &'a mut Output, puzzle: &str, at: Option<Place>) -> Written<Self> {
        let mut object = Self::begin(out)?;
        object.field("puzzle", puzzle)?;
        at.map_or(Ok(()), |Place(name, number)| object.field(name, &number)).map(|()| object)
    }

    /// Opens a field whose value the caller writes. Its name needs no escaping.
    pub(super) fn key(&mut self, name: &str) -> Written<&mut Output> {
        self.key_by(|out| out.write_str(name))
    }

    fn key_by(&mut self, name: impl FnOnce(&mut Output) -> fmt::Result) -> Written<&mut Output> {
        self.begin_entry("\n  ")?.write_bytes(b"\"")?;
        name(self.out)?;
        self.out.write_str(if self.out.has_json_lines { "\":" } else { "\": " })?;
        Ok(self.out)
    }

    /// Begins a field or an item, with a comma unless it is the first.
    fn begin_entry(&mut self, indented: &str) -> Written<&mut Output> {
        if !std::mem::take(&mut self.is_first) {
            self.out.write_bytes(b",")?;
        }
        self.new_line(indented).map(|()| &mut *self.out)
    }

    /// Begins a line, unless the whole object takes one.
    fn new_line(&mut self, indented: &str) -> fmt::Result {
        if self.out.has_json_lines { Ok(()) } else { self.out.write_str(indented) }
    }

    pub(super) fn field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        write_value(self.key(name)?, value)
    }

    pub(super) fn extent(&mut self, (stopped_by, stats): Extent) -> fmt::Result {
        self.field("complete", &stopped_by.is_none())?;
        self.field("stopped_by", &stopped_by)?;
        self.field("stats", &stats)
    }

    pub(super) fn extend(&mut self, fields: &Fields) -> fmt::Result {
        for (name, json) in &fields.0 {
            let out = self.key_by(|out| Escaped(out).write_str(name))?;
            out.write_str(json.as_ref().ok_or(fmt::Error)?.get())?;
        }
        Ok(())
    }

    /// Writes a field whose list has a line for each item.
    pub(super) fn list(&mut self, key: &str, list: impl Iterator<Item: Serialize>) -> fmt::Result {
        self.open(key, "[")?;
        for item in list {
            write_value(self.item()?, &item)?;
        }
        self.close("]")
    }

    /// Opens a field with a bracket. Each [`item`](Self::item) follows, and then
    /// [`close`](Self::close).
    pub(super) fn open(&mut self, name: &str, bracket: &str) -> fmt::Result {
        self.key(name)?.write_str(bracket)?;
        self.is_first = true;
        Ok(())
    }

    /// Opens an item whose value the caller writes.
    pub(super) fn item(&mut self) -> Written<&mut Output> {
        self.begin_entry("\n    ")
    }

    pub(super) fn close(&mut self, bracket: &str) -> fmt::Result {
        if !std::mem::take(&mut self.is_first) {
            self.new_line("\n  ")?;
        }
        self.out.write_str(bracket)
    }

    pub(super) fn end(mut self) -> fmt::Result {
        self.new_line("\n")?;
        self.out.write_bytes(b"}\n")
    }
}

/// The fields that a puzzle adds to a command's JSON. See
/// [`instance_fields`](super::Present::instance_fields) and
/// [`solution_fields`](super::Present::solution_fields).
#[derive(Debug)]
pub struct Fields(
    /// A value is `None` if it has no form in JSON.
    pub(super) Vec<(String, Option<Box<RawValue>>)>,
);

impl Fields {
    /// Adds a field: text, a number, a list, a map, or anything else that `serde` can write as JSON.
    /// A name that `solve` uses itself, such as `cost`, is written as `puzzle_cost`.
    pub fn add(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        const TAKEN: &str = " format_version puzzle line instance objective status strategy length \
                             cost bound stopped_by start stats resumed_at steps actions plan ";
        let is_taken = TAKEN.contains(&[" ", name, " "].concat());
        let name = if is_taken { &format!("puzzle_{name}") } else { name };
        self.put(name, value);
    }

    pub(super) fn put(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        self.0.push((name.to_owned(), serde_json::value::to_raw_value(value).ok()));
    }

    /// The fields that `add` adds.
    pub(super) fn collect(add: impl FnOnce(&mut Self)) -> Self {
        let mut fields = Self(Vec::new());
        add(&mut fields);
        fields
    }
}

impl Serialize for Fields {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, json)| (name, json)))
    }
}

/// [`Fields`] of these names, written as those of a struct are.
macro_rules! fields {
    ($($name:ident $(: $value:expr)?),* $(,)?) => {{
        let mut fields = $crate::cli::Fields(Vec::new());
        $({ $(let $name = &$value;)? fields.put(stringify!($name), &$name) })*
        fields
    }};
}
pub(super) use fields;

pub(super) fn write_value(out: &mut Output, value: &(impl Serialize + ?Sized)) -> fmt::Result {
    serde_json::to_writer(Bytes(out), value).map_err(|_| fmt::Error)
}

/// The output as an [`io::Write`]. The output itself keeps the cause of an error.
struct Bytes<'a>(&'a mut Output);

impl io::Write for Bytes<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_bytes(bytes).map(|()| bytes.len()).map_err(|_| io::ErrorKind::Other.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The inside of a string.
pub(super) struct Escaped<'a>(pub(super) &'a mut Output);

impl Escaped<'_> {
    #[cold]
    fn write_escaping(&mut self, text: &str) -> fmt::Result {
        let quoted = serde_json::to_string(text).map_err(|_| fmt::Error)?;
        self.0.write_str(&quoted[1..quoted.len() - 1])
    }
}

impl Write for Escaped<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
            return self.0.write_str(text);
        }
        self.write_escaping(text)
    }

    #[inline]
    fn write_char(&mut self, letter: char) -> fmt::Result {
        match u8::try_from(letter) {
            Ok(byte @ b' '..=b'~') if byte != b'"' && byte != b'\\' => self.0.write_bytes(&[byte]),
            _ => self.write_escaping(letter.encode_utf8(&mut [0; 4])),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
    /// To the right, and on a page with a bar.
    Bar,
}

pub(super) struct Table {
    pub(super) columns: Vec<(&'static str, Align)>,
    pub(super) rows: Vec<TableRow>,
}

/// A cell for each column, and the style of them all.
pub(super) type TableRow = (Vec<TableCell>, Style);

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
    /// A table of plain text.
    pub(super) fn of<const N: usize>(
        columns: [(&'static str, Align); N],
        rows: impl Iterator<Item = [String; N]>,
    ) -> Self {
        let rows = rows.map(|row| (row.map(TableCell::from).into(), Style::new()));
        Self { columns: columns.into(), rows: rows.collect() }
    }

    /// The columns in which some cell holds text.
    pub(super) fn filled_columns(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.columns.len()).filter(|&at| self.rows.iter().any(|row| !row.0[at].text.is_empty()))
    }

    /// The heading and the rows, padded.
    fn padded(&self) -> Vec<Vec<String>> {
        let mut lines = vec![Vec::new(); self.rows.len() + 1];
        for at in self.filled_columns() {
            let (heading, align) = self.columns[at];
            let cells = self.rows.iter().map(|(cells, _)| cells[at].text.as_str());
            let widest = cells.clone().map(str::width).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(std::iter::once(heading).chain(cells)) {
                let gap = " ".repeat(widest.max(heading.width()) - cell.width());
                line.push(if align == Align::Left { cell.to_owned() + &gap } else { gap + cell });
            }
        }
        lines
    }

    pub(super) fn write_text(&self, out: &mut Output) -> fmt::Result {
        let styles = std::iter::once(STRONG).chain(self.rows.iter().map(|&(_, style)| style));
        let mut lines = self.padded().into_iter().zip(styles);
        lines.try_for_each(|(cells, style)| out.styled_line(style, cells.join("  ").trim_end()))
    }

    pub(super) fn write_markdown(&self, out: &mut Output) -> fmt::Result {
        let mut lines = self.padded();
        let rule = self.filled_columns().zip(&lines[0]).map(|(at, heading)| {
            let end = if self.columns[at].1 == Align::Left { "-" } else { ":" };
            "-".repeat(heading.width() - 1) + end
        });
        lines.insert(1, rule.collect());
        let mut lines = lines.iter().map(|cells| cells.iter().map(|it| markdown(it)).join(" | "));
        lines.try_for_each(|line| writeln!(out.printable(), "| {line} |"))
    }
}

/// Text that stays text in Markdown.
pub(super) fn markdown(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&".contains(c).then_some('\\').into_iter().chain([c]);
    text.replace('\n', " ").chars().flat_map(escape).collect()
}

/// Writes the `columns`, which have a space between each two, and then the rows.
pub(super) fn write_csv(
    out: &mut Output,
    columns: &str,
    mut rows: impl Iterator<Item: IntoIterator<Item = String>>,
) -> fmt::Result {
    let mut csv = csv::Writer::from_writer(Bytes(out));
    csv.write_record(columns.split(' ')).map_err(|_| fmt::Error)?;
    rows.try_for_each(|row| csv.write_record(row)).map_err(|_| fmt::Error)?;
    csv.flush().map_err(|_| fmt::Error)
}

/// A cell of text. A spreadsheet would take some for a formula; a quote mark keeps it text.
pub(super) fn text_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{}", printable(text)) } else { printable(text) }
}

type Records<'a> = &'a mut dyn Iterator<Item = Fields>;

/// Writes these fields of each record as CSV.
pub(super) fn write_records(out: &mut Output, columns: &str, records: Records<'_>) -> fmt::Result {
    let cell = |record: &Fields, name| {
        let json = record.0.iter().find(|field| field.0 == name).and_then(|it| it.1.as_deref());
        let json = json.map_or("null", RawValue::get);
        let text = serde_json::from_str::<Option<String>>(json);
        text.map_or_else(|_| json.to_owned(), |text| text_cell(&text.unwrap_or_default()))
    };
    write_csv(out, columns, records.map(|it| columns.split(' ').map(move |name| cell(&it, name))))
}
