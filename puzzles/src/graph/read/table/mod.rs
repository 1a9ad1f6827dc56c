//! Edge lists: a table with an edge in each row, perhaps below a title, a line of counts or a header.
//!
//! A line is passed over only if it cannot be an edge of this file, and the report then says so.

mod columns;
mod edges;
pub(super) mod fields;
mod headings;
mod layout;
pub(super) mod rows;
mod separator;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use self::columns::is_serial;
use self::edges::Reader;
use self::fields::Separator;
use self::layout::{Layout, layout};
use self::rows::{Row, Rows};
use super::builder::{Builder, Repeats};
use super::options::{Label, Options};
use super::text::{SAMPLE, end_of};
use crate::graph::model::Draft;
use crate::graph::names::number;
use crate::graph::report::counted;

const LABEL: Label = Label("edges", "an edge list");

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let separator = Separator::detect(source)?;
    let (rows, comments) = Rows::new(source.text(), separator).sample(SAMPLE);
    let last_comment = comments.last().and_then(|comment| {
        let (text, mut fields) = (comment.trim_start_matches(['#', '%', ' ']), Vec::new());
        separator.split(text, &mut fields).ok().map(|()| (text, fields))
    });
    let mut layout = layout(source, options, &rows, last_comment.as_ref())?;
    let is_undirected = comments.iter().any(|comment| declares_undirected(comment));
    let mut reader = Reader::read((source, options), separator, &layout, is_undirected)?;

    let titles = &rows[..layout.titles];
    let mut has_counts = are_counts(titles, &reader.builder);
    if titles.is_empty()
        && layout.header.is_none()
        && !options.has_end_columns()
        && may_count(&rows, &reader.builder)
    {
        let below = Layout { titles: 1, ..layout.clone() };
        let without = Reader::read((source, options), separator, &below, is_undirected)?;
        if are_counts(&rows[..1], &without.builder) {
            refuse_counts_or_edge(&rows[0], &without.builder)?;
            (layout, reader, has_counts) = (below, without, true);
        }
    }
    if !has_counts {
        rows[..layout.titles]
            .iter()
            .try_for_each(|row| reader.check_title(row, layout.header.is_some()))?;
    }
    let mut builder = reader.builder;
    if builder.edges.len() == 0 {
        let fault = "there are no edges; write one a line, as FROM TO [WEIGHT]";
        return Err(source.error(end_of(source.text()), fault));
    }
    let headings = layout.titles + usize::from(layout.header.is_some());
    if has_counts {
        builder.note("the numbers at the top count the nodes and edges, and are no edge");
    } else if layout.titles > 0 {
        builder.note(format!("the edges stand below {}", counted(headings, "heading line")));
    }
    refuse_arrows(source, &rows[headings.min(rows.len())..])?;
    note_ambiguities(&mut builder, &rows[headings.min(rows.len())..], &layout);
    let is_declared = is_undirected || layout.columns.direction.is_some();
    builder.merge(if is_declared { Repeats::UnlessMirrored } else { Repeats::Parallel });
    builder.finish(LABEL, layout.columns.weight_name)
}

/// SNAP's `# Undirected graph: NAME`.
fn declares_undirected(comment: &str) -> bool {
    let words = comment.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words = words.take(2).map(str::to_lowercase).collect_vec();
    matches!(&words[..], [first, rest @ ..] if first == "undirected" && rest.iter().all(|it| it == "graph" || it == "network"))
}

fn numbers(rows: &[Row<'_>]) -> Option<Vec<u64>> {
    rows.iter().flat_map(|(_, fields)| fields).map(|field| number(field.text)).collect()
}

/// Whether these rows are `NODES`, `EDGES`, `NODES EDGES` or `NODES NODES EDGES` of the graph.
fn are_counts(rows: &[Row<'_>], graph: &Builder<'_>) -> bool {
    // Some nodes may be on no edge, and their numbers may begin at zero or at one.
    let has_nodes = |nodes: u64| match graph.names.words().next() {
        Some(_) => nodes == graph.names.len() as u64,
        None => {
            nodes >= graph.names.len() as u64
                && graph.names.greatest_number().is_some_and(|it| it <= nodes)
        }
    };
    let has_edges = |edges: u64| edges == graph.edges.len() as u64;
    match numbers(rows).as_deref() {
        Some(&[either]) => has_edges(either) || has_nodes(either),
        Some(&[nodes, edges]) => has_edges(edges) && has_nodes(nodes),
        Some(&[rows, columns, edges]) => rows == columns && has_edges(edges) && has_nodes(rows),
        _ => false,
    }
}

/// Whether the first row, which was read as an edge, ends in the number of the others.
fn may_count(rows: &[Row<'_>], graph: &Builder<'_>) -> bool {
    let others = graph.edges.len().saturating_sub(1) as u64;
    rows.len() > 1
        && numbers(&rows[..1]).is_some_and(|it| {
            it.last() == Some(&others) && (it.len() == 2 || it.first() == it.get(1))
        })
}

/// `3 2` may count the graph below it, or lead to its node 2.
fn refuse_counts_or_edge((line, fields): &Row<'_>, graph: &Builder<'_>) -> Result<(), InputError> {
    if fields.len() == 2 && graph.names.find(fields[1].text).is_some() {
        let fault = "this may count the nodes and edges, or be an edge; put `#` before counts, or \
                     give --source-column 1 to read an edge";
        return Err(graph.source.error(line, fault));
    }
    Ok(())
}

/// `1,->,2` and `a | b`, whose second field is no node.
fn refuse_arrows(source: &Source, rows: &[Row<'_>]) -> Result<(), InputError> {
    let is_mark = |text: &str| !text.is_empty() && text.chars().all(|c| "-<>=:|→←↔".contains(c));
    let second =
        |(_, fields): &Row<'_>| fields.len() > 2 && is_mark(fields[1].text) && !fields[1].is_quoted;
    match rows.first().filter(|_| rows.iter().all(second)) {
        Some((_, fields)) => Err(source
            .error(fields[1].text, "this is no node; write an edge as FROM TO, or FROM -> TO")),
        None => Ok(()),
    }
}

/// Points out what is read as it stands, and may have been meant otherwise.
fn note_ambiguities(builder: &mut Builder<'_>, rows: &[Row<'_>], layout: &Layout<'_>) {
    let Some((first, fields)) = rows.first().filter(|_| !builder.options.has_end_columns()) else {
        return;
    };
    let is_apart = || builder.edges.iter().skip(1).all(|edge| edge.from > 1 && edge.to > 1);
    let is_named = headings::sure_ends(&headings::Heading::of(fields)).is_some();
    if layout.header.is_none() && fields.len() == 2 && (is_named || rows.len() > 2 && is_apart()) {
        builder.note(format!(
            "the first line, `{}`, is read as an edge; put `#` before a header",
            first.trim()
        ));
    }
    let is_next = |(_, fields): &Row<'_>| {
        fields.get(1).and_then(|it| number(it.text))
            == fields.first().and_then(|it| number(it.text)).map(|it| it + 1)
    };
    let is_by_position =
        layout.columns.ends == [0, 1] && layout.header.is_none() && fields.len() > 2;
    if is_by_position && rows.len() > 2 && is_serial(rows, 0) && !rows.iter().all(is_next) {
        builder.note(
            "column 1 counts up like an index, and is read as nodes; --source-column 2 skips it",
        );
    }
}
