//! Turns the rows of a table into edges, once its columns are known.

use statewalk::cli::input::{InputError, Source};

use super::columns::{Columns, is_two_way};
use super::fields::{Field, Separator};
use super::headings::{Heading, sure_ends};
use super::layout::Layout;
use super::rows::{Line, Row, Rows};
use crate::graph::read::builder::Builder;
use crate::graph::read::options::Options;
use crate::graph::read::text::{end_of, is_digits};
use crate::graph::read::weight::{Commas, is_numeric};
use crate::graph::report::counted;

pub(super) struct Reader<'a> {
    pub(super) builder: Builder<'a>,
    separator: Separator,
    columns: Columns,
    /// The direction of an edge that has none of its own.
    is_two_way: bool,
}

impl<'a> Reader<'a> {
    /// Reads every row below the layout's headings.
    pub(super) fn read(
        (source, options): (&'a Source, &'a Options),
        separator: Separator,
        layout: &Layout<'a>,
        is_two_way: bool,
    ) -> Result<Self, InputError> {
        let mut builder = Builder::new(source, options);
        builder.notes.clone_from(&layout.columns.notes);
        if separator == Separator::Mark(';') {
            builder.weights.commas = Commas::Decimal;
        }
        let mut reader = Self { builder, separator, columns: layout.columns.clone(), is_two_way };
        let (mut rows, mut fields) = (Rows::new(source.text(), separator), Vec::new());
        let (mut headings, mut comments) =
            (layout.titles + usize::from(layout.header.is_some()), Vec::new());
        while let Some(line) = rows.next(&mut fields) {
            match line {
                Line::Record(..) if headings > 0 => headings -= 1,
                // Files that were joined repeat their header.
                Line::Record(line, _) if Some(line) == layout.header => {}
                Line::Record(line, result) => {
                    result.map_err(|(at, fault)| source.error(at, fault))?;
                    reader.edge(line, &fields)?;
                }
                Line::Comment(line)
                    if headings == 0 && reader.may_be_an_edge(line, &mut fields) =>
                {
                    comments.push(line);
                }
                Line::Comment(_) => {}
            }
        }
        reader.resolve_comments(&comments)?;
        Ok(reader)
    }

    #[inline]
    fn edge(&mut self, line: &'a str, fields: &[Field<'a>]) -> Result<(), InputError> {
        let Self { builder, columns, .. } = self;
        let source = builder.source;
        let Some(last) = fields.last() else { return Ok(()) };
        let text = |column: usize| fields.get(column).map_or(end_of(last.text), |field| field.text);
        if fields.len() > columns.count {
            return Err(too_many(source, columns, fields));
        }
        let mut ends = [0; 2];
        for (node, column) in ends.iter_mut().zip(columns.ends) {
            if text(column).is_empty() {
                return Err(
                    source.error(text(column), "a node is missing; an edge is FROM TO [WEIGHT]")
                );
            }
            *node = builder.names.intern(&fields[column].name());
        }
        let is_two_way = match columns.direction.map(text).filter(|value| !value.is_empty()) {
            Some(value) => is_two_way(value)
                .ok_or_else(|| source.error(value, "expected `Directed` or `Undirected`"))?,
            None => self.is_two_way,
        };
        builder.edge(line, ends, is_two_way)?;
        columns.weight.map_or(Ok(()), |column| builder.weigh(text(column)))
    }

    /// Whether a line such as `#oak,birch,3` has the form of an edge. It splits it into `fields`.
    fn may_be_an_edge(&self, line: &'a str, fields: &mut Vec<Field<'a>>) -> bool {
        let Columns { ends, weight, count, .. } = self.columns;
        let is_name =
            line.strip_prefix('#').is_some_and(|it| it.starts_with(|c| !" \t#".contains(c)));
        let has = |fields: &[Field<'_>], column: usize| {
            fields.get(column).is_some_and(|it| !it.text.is_empty())
        };
        is_name
            && self.separator != Separator::Spaces
            && self.separator.split(line, fields).is_ok()
            && fields.len() <= count
            && ends.iter().all(|&column| has(fields, column))
            && weight.is_none_or(|column| has(fields, column) && is_numeric(fields[column].text))
    }

    /// Such a line is an edge if `#oak` is a node, and is commented out if `oak` is one.
    fn resolve_comments(&mut self, lines: &[&'a str]) -> Result<(), InputError> {
        let (mut fields, mut skipped) = (Vec::new(), 0);
        for &line in lines {
            self.may_be_an_edge(line, &mut fields);
            let (names, first) = (&self.builder.names, fields[0].text);
            let is_node = self.columns.ends.contains(&0);
            let are_tags =
                self.columns.ends.iter().all(|&column| fields[column].text.starts_with('#'));
            let are_numbered = names.len() > 0 && names.words().next().is_none();
            let is_header = sure_ends(&Heading::of(&fields)).is_some();
            if is_node && (are_tags || names.find(first).is_some()) {
                self.edge(line, &fields)?;
            } else if is_digits(&first[1..]) || names.find(&first[1..]).is_some() {
                skipped += 1;
            } else if !are_numbered && !is_header {
                let fault = "this may be a comment or an edge; put a space after the `#`, or quote the name";
                return Err(self.builder.source.error(first, fault));
            }
        }
        if skipped > 0 {
            self.builder.note(format!("`#` comments out {}", counted(skipped, "edge")));
        }
        Ok(())
    }

    /// Refuses a title that may be an edge with a fault, once the true edges have been read.
    pub(super) fn check_title(
        &self,
        (line, fields): &Row<'a>,
        has_header: bool,
    ) -> Result<(), InputError> {
        let (source, names) = (self.builder.source, &self.builder.names);
        if fields.len() > self.columns.count + 2 && !fields.iter().all(|it| is_numeric(it.text)) {
            return Ok(());
        }
        let names_a_node = fields.iter().any(|field| names.find(&field.name()).is_some());
        let is_weighted = self.columns.weight.is_some();
        let ends_in_a_weight = is_weighted && fields.last().is_some_and(|it| is_numeric(it.text));
        if names_a_node || ends_in_a_weight || fields.is_empty() {
            // It is tried on a builder of its own, so that a title leaves no node behind.
            let builder = Builder::new(source, self.builder.options);
            let mut trial = Self { builder, columns: self.columns.clone(), ..*self };
            let mut fields = Vec::new();
            let split =
                self.separator.split(line, &mut fields).map_err(|(at, it)| source.error(at, it));
            return match split.and_then(|()| trial.edge(line, &fields)) {
                Err(fault) if !has_header => Err(fault),
                Ok(()) if names_a_node => {
                    Err(source.error(line, "this edge stands above the header"))
                }
                _ => Ok(()),
            };
        }
        // Whether some node's name is of the same kind: a number, a word, or several words.
        let could_name = |text: &str| {
            let kind = |name: &str| (is_numeric(name), name.contains(' '));
            is_numeric(text) && names.greatest_number().is_some()
                || names.words().any(|it| kind(it) == kind(text))
        };
        let are_names = self
            .columns
            .ends
            .iter()
            .all(|&end| fields.get(end).is_some_and(|it| could_name(it.text)));
        if is_weighted && !has_header && are_names && fields.len() < self.columns.count {
            let fault = "the weight is missing; if this line is a title, put `#` before it";
            return Err(source.error(end_of(line), fault));
        }
        Ok(())
    }
}

#[cold]
fn too_many(source: &Source, columns: &Columns, fields: &[Field<'_>]) -> InputError {
    let extra = fields[columns.count..].iter().find(|field| !field.text.is_empty());
    let form = match (
        columns.ends[1] + 1 + usize::from(columns.weight.is_some()) == columns.count,
        columns.weight,
    ) {
        (true, Some(_)) => "FROM TO WEIGHT",
        (true, None) => "FROM TO",
        (false, _) => "columns",
    };
    let remedy = "quote a name that holds a separator, put `#` before a title, give --source-column, \
                  --target-column and --weight-column for a wider table, or --input-format for a \
                  matrix, a grid or METIS; an adjacency list is not read";
    source.error(
        extra.map_or("", |it| it.text),
        format!("too many fields for this file's {form}; {remedy}"),
    )
}
