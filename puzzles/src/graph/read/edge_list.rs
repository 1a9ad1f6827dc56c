//! Edge lists: `FROM TO [WEIGHT]` on each line, perhaps below a title and a header.
//!
//! A line is passed over as a heading only if it cannot be an edge of this file, and the graph's
//! description then says so.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::columns::Columns;
use super::fields::{Fault, Field, Separator};
use super::weight::{Commas, Weights, is_numeric};
use super::{Draft, NameSet, Weight, within_limits};
use crate::graph::file::Names;

/// The form of a file is judged from this many of its lines.
const SAMPLE: usize = 200;
/// Titles and a header may take up this many.
const MOST_HEADINGS: usize = 8;

type Row<'a> = (&'a str, Vec<Field<'a>>);

pub(super) fn read(source: &Source) -> Result<Draft, InputError> {
    let blame = |(at, fault): Fault<'_>| source.error(at, fault);
    let holds_something = |line: &&str| {
        let text = line.trim_start_matches([' ', '\t']);
        !text.starts_with('#') && text.contains(|c| !matches!(c, ' ' | '\t' | ',' | ';' | '"'))
    };
    let lines = source.text().lines().filter(holds_something);
    let sample = lines.clone().take(SAMPLE).collect_vec();
    let separator = Separator::detect(source, &sample)?;
    let split = |line| {
        let mut fields = Vec::new();
        // A fault in a title does not matter, and one in an edge is met again below.
        let is_sound = separator.split(line, &mut fields).is_ok();
        (line, if is_sound { fields } else { Vec::new() })
    };
    let rows = sample.into_iter().map(split).collect_vec();
    let Layout { columns, titles, has_header } = layout(&rows).map_err(blame)?;

    let commas = if separator == Separator::Mark(';') { Commas::Decimal } else { Commas::Doubtful };
    let mut reader = Reader {
        source,
        separator,
        columns,
        weights: Weights::new(source, commas),
        names: NameSet::default(),
        fields: Vec::new(),
    };
    let (mut arcs, headings) = (Vec::new(), titles + usize::from(has_header));
    for line in lines.skip(headings) {
        arcs.extend(reader.edge(line)?);
        within_limits(source, line, reader.names.len(), arcs.len())?;
    }
    // A title that names a node is more likely an edge with a fault, so that is what to report.
    for (line, fields) in &rows[..titles] {
        let ends = columns.ends.iter().filter_map(|&column| fields.get(column));
        if fields.len() <= columns.count + 1
            && ends.into_iter().any(|field| reader.names.contains(&*field.name()))
        {
            reader.edge(line)?;
            return Err(source.error(line, "this edge stands above the header"));
        }
    }
    if arcs.is_empty() {
        return Err(source.error(
            &source.text()[source.text().len()..],
            "there are no edges; write one a line, as FROM TO [WEIGHT]",
        ));
    }
    let (names, is_weighted) = (Names::Listed(reader.names), columns.weight.is_some());
    Ok(Draft { arcs, names, is_weighted, is_undirected: false, headings })
}

struct Layout {
    columns: Columns,
    /// The lines above the header or, without one, above the first edge.
    titles: usize,
    has_header: bool,
}

fn layout<'a>(rows: &[Row<'a>]) -> Result<Layout, Fault<'a>> {
    let indent_of = |(_, fields): &Row<'_>| fields.iter().position(|field| !field.text.is_empty());
    let indent = rows.iter().skip(rows.len() / 2).filter_map(indent_of).min().unwrap_or(0);
    let has_weight =
        |(_, fields): &Row<'_>| fields.get(indent + 2).is_some_and(|field| is_numeric(field.text));
    // The first row may be a title that ends in a number, so it decides only if it is alone.
    let is_weighted = rows.iter().skip(usize::from(rows.len() > 1)).any(has_weight);
    let columns = Columns::plain(indent, is_weighted);
    // A weight such as `3km` is a fault to report, and no sign of a title.
    let is_edge = |(_, fields): &Row<'_>| {
        let is_like_a_number = |text: &str| {
            is_numeric(text) || text.starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c))
        };
        fields.len() == columns.count
            && columns.weight.is_none_or(|column| is_like_a_number(fields[column].text))
    };
    let mut above = rows.iter().take(MOST_HEADINGS);
    for (titles, row) in above.clone().enumerate() {
        // Below an edge, `from to` is an edge too, unless that edge was a title of two words.
        if titles > 1 && is_edge(&rows[titles - 1]) && is_edge(&rows[titles - 2]) {
            break;
        }
        if let Some(columns) = Columns::named(&row.1)?.filter(|_| !is_path(row, rows)) {
            return Ok(Layout { columns, titles, has_header: true });
        }
    }
    Ok(Layout { columns, titles: above.position(is_edge).unwrap_or(0), has_header: false })
}

/// Whether a row of two names, such as `start end`, shares one with another row and so is an edge.
fn is_path(row: &Row<'_>, rows: &[Row<'_>]) -> bool {
    let uses = |name: &Field<'_>| {
        rows.iter().filter(|(_, fields)| fields.iter().any(|field| field.text == name.text)).count()
    };
    row.1.len() == 2 && row.1.iter().any(|name| uses(name) > 1)
}

struct Reader<'a> {
    source: &'a Source,
    separator: Separator,
    columns: Columns,
    weights: Weights<'a>,
    names: NameSet,
    fields: Vec<Field<'a>>,
}

impl<'a> Reader<'a> {
    /// The line's edge, unless all its fields are empty.
    fn edge(&mut self, line: &'a str) -> Result<Option<(u32, u32, Weight)>, InputError> {
        let Self { source, columns, fields, names, .. } = self;
        self.separator.split(line, fields).map_err(|(at, fault)| source.error(at, fault))?;
        let Some(last) = fields.last() else { return Ok(None) };
        let end = &last.text[last.text.len()..];
        if let Some(extra) = fields.iter().skip(columns.count).find(|field| !field.text.is_empty())
        {
            let fault = if columns.weight.is_none() && is_numeric(extra.text) {
                "the edges above have no weight; give every edge a weight, or none"
            } else {
                "too many fields for FROM TO [WEIGHT]; quote a name that holds a separator"
            };
            return Err(source.error(extra.text, fault));
        }
        let mut node = |column: usize| match fields.get(column) {
            Some(field) if !field.text.is_empty() => {
                let name = field.name();
                Ok(names.get_index_of(&*name).unwrap_or_else(|| names.insert_full(name.into()).0)
                    as u32)
            }
            other => Err(source.error(
                other.map_or(end, |field| field.text),
                "a node is missing; an edge is FROM TO [WEIGHT]",
            )),
        };
        let (from, to) = (node(columns.ends[0])?, node(columns.ends[1])?);
        let weight = match columns.weight {
            Some(column) => {
                self.weights.read(fields.get(column).map_or(end, |field| field.text))?
            }
            None => Weight::ONE,
        };
        Ok(Some((from, to, weight)))
    }
}
