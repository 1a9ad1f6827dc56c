//! Edge lists: `FROM TO [WEIGHT]` on each line, perhaps below a title and a header.
//!
//! A line is passed over as a heading only if it cannot be an edge of this file, and the graph's
//! description then says so.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::columns::Columns;
use super::fields::{Fault, Field, Separator};
use super::layout::{Layout, Row, layout};
use super::weight::{Commas, Weights, is_numeric};
use super::{Draft, NameSet, Weight, within_limits};
use crate::graph::file::Names;

/// The form of a file is judged from this many of its lines.
const SAMPLE: usize = 200;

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
    reader.weights.finish()?;
    rows[..titles].iter().try_for_each(|row| reader.check_title(row, has_header))?;
    if arcs.is_empty() {
        return Err(source.error(
            &source.text()[source.text().len()..],
            "there are no edges; write one a line, as FROM TO [WEIGHT]",
        ));
    }
    let (names, is_weighted) = (Names::Listed(reader.names), columns.weight.is_some());
    Ok(Draft { arcs, names, is_weighted, is_undirected: false, headings })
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
    /// Refuses a title that may be an edge with a fault, once the true edges have been read.
    fn check_title(
        &mut self,
        (line, fields): &Row<'a>,
        has_header: bool,
    ) -> Result<(), InputError> {
        if fields.len() > self.columns.count + 2 {
            return Ok(());
        }
        let names_a_node = fields.iter().any(|field| self.names.contains(&*field.name()));
        let is_weighted = self.columns.weight.is_some();
        let ends_in_a_weight =
            is_weighted && fields.last().is_some_and(|last| is_numeric(last.text));
        if names_a_node || ends_in_a_weight || fields.is_empty() {
            return match self.edge(line) {
                Err(fault) if !has_header => Err(fault),
                Ok(Some(_)) if names_a_node => {
                    Err(self.source.error(line, "this edge stands above the header"))
                }
                _ => Ok(()),
            };
        }
        let [from, to] = self.columns.ends.map(|column| fields.get(column));
        let are_names =
            [from, to].iter().all(|end| end.is_some_and(|end| self.could_name(end.text)));
        if is_weighted && !has_header && are_names && fields.len() < self.columns.count {
            let fault = "the weight is missing; if this line is a title, put `#` before it";
            return Err(self.source.error(&line[line.len()..], fault));
        }
        Ok(())
    }

    /// Whether some node's name is of the same kind: a number, a word, or several words.
    fn could_name(&self, text: &str) -> bool {
        let kind = |name: &str| (is_numeric(name), name.contains(' '));
        self.names.iter().any(|name| kind(name) == kind(text))
    }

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
