//! Edge lists: a table with an edge in each row, perhaps below a title, a line of counts or a header.
//!
//! A line is passed over only if it cannot be an edge of this file, and the report then says so.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Separator, Source, TableRow, TableRows};

use super::builder::{GraphBuilder, Repeats};
use super::columns::{EdgeColumns, TableTop, is_serial, is_two_way};
use super::headings::{ColumnHeading, sure_ends};
use super::options::{FormatLabel, ReadOptions};
use super::text::{SAMPLE, end_of, is_digits, is_numeric};
use crate::counted;
use crate::graph::model::Draft;
use crate::graph::names::number;

const LABEL: FormatLabel = FormatLabel("edges", "an edge list");

/// The separator of a table of edges, where a mark may only seem to part two fields, as in `A B 1,5`
/// or `A B<tab>3`.
pub(super) fn separator(source: &Source) -> Result<Separator, InputError> {
    let (text, separator) = (source.text(), Separator::of(source.text()));
    let rows = |by| TableRows::new(text, by).take(SAMPLE).filter(|row| !row.is_comment);
    let is_spaced = |(marked, spaced): (TableRow<'_>, TableRow<'_>)| {
        let has_weight = spaced.fields.len() == 3 && is_numeric(spaced.get(2));
        marked.fields.len() < 2
            || marked.fields.len() == 2
                && has_weight
                && !(0..2).any(|at| spaced.get(at).contains(','))
    };
    let first = rows(separator).find(|row| row.fields.len() > 1);
    match (separator, first.filter(|_| rows(separator).zip(rows(Separator::Spaces)).all(is_spaced)))
    {
        (Separator::Mark(b','), Some(_)) => Ok(Separator::Spaces),
        (Separator::Mark(b'\t'), Some(row)) => Err(source.error(
            row.text,
            "this may or may not end in a weight; part all fields by tabs, or quote the names",
        )),
        _ => Ok(separator),
    }
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Draft, InputError> {
    let separator = separator(source)?;
    let records = || TableRows::new(source.text(), separator);
    let rows = records().filter(|row| !row.is_comment).take(SAMPLE).collect_vec();
    let mut comments = records().take_while(|row| row.is_comment).take(SAMPLE).collect_vec();
    let is_undirected = comments.iter().any(|comment| declares_undirected(comment.text));
    let comment = comments.pop().map(|mut comment| {
        comment.fields[0].text = comment.get(0).trim_start_matches(['#', '%', ' ']);
        comment.fields.drain(..usize::from(comment.get(0).is_empty()));
        comment
    });
    let columns = if rows.is_empty() {
        EdgeColumns { ends: [0, 1], count: 2, ..EdgeColumns::default() }
    } else {
        TableTop { source, options, rows: &rows }.columns(comment.as_ref())?
    };
    let table = EdgeTable { source, options, separator, columns, is_undirected };
    let (mut titles, has_header) = (table.columns.titles, table.columns.header.is_some());
    let mut graph = table.read_below(titles + usize::from(has_header))?;

    // The first row, which was read as an edge, may end in the number of the others.
    let first = numbers(&rows[..rows.len().min(1)]).unwrap_or_default();
    let may_count =
        titles == 0 && !has_header && !options.has_end_columns() && options.header.is_none();
    if may_count && rows.len() > 1 && first.last() == Some(&(graph.edges.len() as u64 - 1)) {
        let below = table.read_below(1)?;
        if are_counts(&rows[..1], &below)
            && first.len() == 2
            && below.names.find(rows[0].get(1)).is_some()
        {
            let fault = "this may count the nodes and edges, or be an edge; put `#` \
                before counts, or give --source-column 1 to read an edge";
            return Err(source.error(rows[0].text, fault));
        } else if are_counts(&rows[..1], &below) {
            (titles, graph) = (1, below);
        }
    }
    let headings = titles + usize::from(has_header);
    if are_counts(&rows[..titles], &graph) {
        graph.note("the numbers at the top count the nodes and edges, and are no edge");
    } else if titles > 0 {
        rows[..titles].iter().try_for_each(|row| table.check_title(row, &graph))?;
        graph.note(format!("the edges stand below {}", counted(headings, "heading line")));
    }
    if graph.edges.len() == 0 {
        return Err(source.error(
            end_of(source.text()),
            "there are no edges; write one a line, as FROM TO [WEIGHT]",
        ));
    }
    table.point_out(&rows[headings..], &mut graph)?;
    let is_declared = is_undirected || table.columns.direction.is_some();
    graph.merge(if is_declared { Repeats::UnlessMirrored } else { Repeats::Parallel });
    graph.finish(LABEL, table.columns.weight_name)
}

/// SNAP's `# Undirected graph: NAME`.
fn declares_undirected(comment: &str) -> bool {
    let words = comment.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words = words.take(2).join(" ").to_lowercase();
    ["undirected", "undirected graph", "undirected network"].contains(&words.as_str())
}

fn numbers(rows: &[TableRow<'_>]) -> Option<Vec<u64>> {
    rows.iter().flat_map(|row| &row.fields).map(|field| number(field.text)).collect()
}

/// Whether these rows are `NODES`, `EDGES`, `NODES EDGES` or `NODES NODES EDGES` of the graph.
fn are_counts(rows: &[TableRow<'_>], graph: &GraphBuilder<'_>) -> bool {
    // Some nodes may be on no edge, and their numbers may begin at zero or at one.
    let (names, edges) = (&graph.names, graph.edges.len() as u64);
    let has_nodes = |nodes: u64| match names.words().next() {
        Some(_) => nodes == names.len() as u64,
        None => {
            nodes >= names.len() as u64 && names.greatest_number().is_some_and(|it| it <= nodes)
        }
    };
    match numbers(rows).as_deref() {
        Some(&[either]) => either == edges || has_nodes(either),
        Some(&[nodes, listed]) => listed == edges && has_nodes(nodes),
        Some(&[rows, columns, listed]) => rows == columns && listed == edges && has_nodes(rows),
        _ => false,
    }
}

struct EdgeTable<'a> {
    source: &'a Source,
    options: &'a ReadOptions,
    separator: Separator,
    columns: EdgeColumns<'a>,
    /// The direction of an edge that has none of its own.
    is_undirected: bool,
}

impl<'a> EdgeTable<'a> {
    /// Reads every row after the first `skipped`.
    fn read_below(&self, mut skipped: usize) -> Result<GraphBuilder<'a>, InputError> {
        let mut graph = GraphBuilder::new(self.source, self.options);
        graph.notes.clone_from(&self.columns.notes);
        graph.weights.has_decimal_commas = self.separator == Separator::Mark(b';');
        let (mut records, mut row) =
            (TableRows::new(self.source.text(), self.separator), TableRow::default());
        let mut doubtful = Vec::new();
        while records.read(&mut row) {
            if row.is_comment {
                doubtful.extend((skipped == 0 && self.may_be_an_edge(&row)).then(|| row.clone()));
            } else if skipped > 0 {
                skipped -= 1;
            // Files that were joined repeat their header.
            } else if Some(row.text) != self.columns.header {
                self.add_edge(&row, &mut graph)?;
            }
        }
        graph.flush(row.text)?;
        // Such a line is an edge if `#oak` is a node, and is commented out if `oak` is one.
        let mut commented = 0;
        for row in doubtful {
            let (names, first, ends) = (&graph.names, row.get(0), self.columns.ends);
            let are_tags = ends.iter().all(|&column| row.get(column).starts_with('#'));
            let are_numbered = names.len() > 0 && names.words().next().is_none();
            if ends.contains(&0) && (are_tags || names.find(first).is_some()) {
                self.add_edge(&row, &mut graph).and_then(|()| graph.flush(row.text))?;
            } else if is_digits(&first[1..]) || names.find(&first[1..]).is_some() {
                commented += 1;
            } else if !are_numbered && sure_ends(&ColumnHeading::of(&row)).is_none() {
                let fault = "this may be a comment or an edge; put a space \
                    after the `#`, or quote the name";
                return Err(self.source.error(first, fault));
            }
        }
        if commented > 0 {
            graph.note(format!("`#` comments out {}", counted(commented, "edge")));
        }
        Ok(graph)
    }

    #[inline]
    fn add_edge(&self, row: &TableRow<'a>, graph: &mut GraphBuilder<'a>) -> Result<(), InputError> {
        let EdgeColumns { ends, weight, direction, count, .. } = self.columns;
        if row.open_quote.is_some()
            || row.fields.len() > count
            || ends.iter().any(|&it| row.fields.get(it).is_none_or(|field| field.text.is_empty()))
        {
            return Err(self.malformed(row));
        }
        let is_two_way = match direction.map(|column| row.get(column)).filter(|it| !it.is_empty()) {
            Some(value) => is_two_way(value)
                .ok_or_else(|| self.source.error(value, "expected `Directed` or `Undirected`"))?,
            None => self.is_undirected,
        };
        graph.named_edge(row.text, [row.fields[ends[0]], row.fields[ends[1]]], is_two_way)?;
        weight.map_or(Ok(()), |column| graph.weigh(row.get(column)))
    }

    #[cold]
    fn malformed(&self, row: &TableRow<'_>) -> InputError {
        const TOO_MANY: &str = "too many fields for an edge of this file; quote a name that holds \
            a separator, put `#` before a title, give --source-column, --target-column and \
            --weight-column for a wider table, or --input-format for a matrix, a grid or METIS; \
            an adjacency list is not read";
        let extra = row.fields.iter().skip(self.columns.count).find(|field| !field.text.is_empty());
        let missing = self.columns.ends.iter().map(|&it| row.get(it)).find(|it| it.is_empty());
        match (row.open_quote, extra) {
            (Some(quote), _) => {
                self.source.error(quote, "this quote is not closed at the end of its field")
            }
            (None, Some(extra)) => self.source.error(extra.text, TOO_MANY),
            (None, None) => self.source.error(
                missing.unwrap_or_default(),
                "a node is missing; an edge is FROM TO [WEIGHT]",
            ),
        }
    }

    /// Whether a comment such as `#oak,birch,3` has the form of an edge.
    fn may_be_an_edge(&self, row: &TableRow<'_>) -> bool {
        let EdgeColumns { ends, weight, count, .. } = self.columns;
        row.get(0).strip_prefix('#').is_some_and(|it| it.starts_with(|c| c != ' ' && c != '#'))
            && self.separator != Separator::Spaces
            && row.fields.len() <= count
            && ends.iter().all(|&column| !row.get(column).is_empty())
            && weight.is_none_or(|column| is_numeric(row.get(column)))
    }

    /// Refuses a title that may be an edge with a fault, once the true edges have been read.
    fn check_title(&self, row: &TableRow<'a>, graph: &GraphBuilder<'_>) -> Result<(), InputError> {
        let (EdgeColumns { ends, weight, count, header, .. }, names) =
            (&self.columns, &graph.names);
        let texts = || row.fields.iter().map(|field| field.text);
        let names_a_node = texts().any(|text| names.find(text).is_some());
        let ends_in_a_weight = weight.is_some() && texts().next_back().is_some_and(is_numeric);
        // Whether some node's name is of the same kind: a number, a word, or several words.
        let could_name = |text: &str| {
            if is_numeric(text) {
                return names.greatest_number().is_some();
            }
            !text.is_empty() && names.words().any(|it| it.contains(' ') == text.contains(' '))
        };
        let lacks_weight = weight.is_some()
            && row.fields.len() < *count
            && ends.iter().all(|&it| could_name(row.get(it)));
        let is_sentence = row.fields.len() > count + 2 && !texts().all(is_numeric);
        // It is tried on a graph of its own, so that a title leaves no node behind.
        match self.add_edge(row, &mut GraphBuilder::new(self.source, self.options)) {
            Ok(()) if names_a_node => {
                Err(self.source.error(row.text, "this edge stands above the header"))
            }
            _ if header.is_some() || is_sentence => Ok(()),
            Err(fault) if names_a_node || ends_in_a_weight || row.open_quote.is_some() => {
                Err(fault)
            }
            _ if lacks_weight => Err(self.source.error(
                end_of(row.text),
                "the weight is missing; if this line is a title, put `#` before it",
            )),
            _ => Ok(()),
        }
    }

    /// Points out what is read as it stands in the first edges, and may have been meant otherwise.
    fn point_out(
        &self,
        rows: &[TableRow<'_>],
        graph: &mut GraphBuilder<'_>,
    ) -> Result<(), InputError> {
        let Some(first) = rows.first() else { return Ok(()) };
        let is_arrow = |row: &TableRow<'_>| {
            let is_mark =
                !row.get(1).is_empty() && row.get(1).chars().all(|c| "-<>=:|→←↔".contains(c));
            row.fields.len() > 2 && is_mark && !row.fields[1].is_quoted
        };
        if rows.iter().all(is_arrow) {
            return Err(self
                .source
                .error(first.get(1), "this is no node; write an edge as FROM TO, or FROM -> TO"));
        }
        // Words that come again are nodes, but `person,friend` above names may be anything.
        let is_once =
            |end| graph.edges.iter().skip(1).all(|edge| edge.from != end && edge.to != end);
        let may_be_header = self.columns.weight.is_none()
            && !first.fields.iter().any(|it| is_numeric(it.text))
            && (0..2).all(is_once);
        match (self.options.header, self.columns.header) {
            (None, None) if may_be_header => graph.note(format!(
                "the first row, `{}`, is read as an edge; --header yes skips it",
                first.text.trim()
            )),
            (None, Some(header)) if self.columns.weight.is_none() => graph.note(format!(
                "`{}` is read as a header; --header no makes it an edge",
                header.trim()
            )),
            _ => {}
        }
        let is_next =
            |row: &TableRow<'_>| number(row.get(1)) == number(row.get(0)).map(|it| it + 1);
        let is_by_position = self.columns.ends == [0, 1]
            && self.columns.header.is_none()
            && !self.options.has_end_columns();
        if is_by_position
            && first.fields.len() > 2
            && rows.len() > 2
            && is_serial(rows, 0)
            && !rows.iter().all(is_next)
        {
            graph.note(
                "column 1 counts up like an index, and is read as \
                nodes; --source-column 2 skips it",
            );
        }
        Ok(())
    }
}
