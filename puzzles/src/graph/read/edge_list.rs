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
    // What names a node, or ends in a weight, is more likely an edge with a fault than a title.
    for (line, fields) in
        rows[..titles].iter().filter(|(_, fields)| fields.len() <= columns.count + 2)
    {
        let names_a_node = fields.iter().any(|field| reader.names.contains(&*field.name()));
        let ends_in_a_weight =
            columns.weight.is_some() && fields.last().is_some_and(|field| is_numeric(field.text));
        if names_a_node || ends_in_a_weight || fields.is_empty() {
            match reader.edge(line) {
                Err(fault) if !has_header => return Err(fault),
                Ok(Some(_)) if names_a_node => {
                    return Err(source.error(line, "this edge stands above the header"));
                }
                _ => {}
            }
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
    let indent_of = |(_, fields): &Row<'_>| {
        let (first, _) = fields.iter().positions(|field| !field.text.is_empty()).next_tuple()?;
        Some(first)
    };
    let indent = rows.iter().filter_map(indent_of).min().unwrap_or(0);
    // A long first line may be a title whose third word is a number.
    let has_weight = |(place, (_, fields)): (usize, &Row<'_>)| {
        let is_title = place == 0 && rows.len() > 1 && fields.len() > indent + 3;
        !is_title && fields.get(indent + 2).is_some_and(|field| is_like_a_number(field.text))
    };
    let is_weighted = rows.iter().enumerate().any(has_weight);
    let columns = Columns::plain(indent, is_weighted);
    let is_edge = |(_, fields): &Row<'_>| {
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

/// A weight such as `3km` is a fault to report, and no sign of a title.
fn is_like_a_number(text: &str) -> bool {
    is_numeric(text)
        || text.trim_start_matches(['-', '−']).starts_with(|c: char| c.is_ascii_digit())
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
            let form = if columns.weight.is_some() { "FROM TO WEIGHT" } else { "FROM TO" };
            let remedy = "quote a name that holds a separator, and put `#` before a title";
            return Err(source
                .error(extra.text, format!("too many fields for this file's {form}; {remedy}")));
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
