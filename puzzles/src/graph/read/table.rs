//! Edge lists: a table with an edge in each row, perhaps below a title, a line of counts or a header.
//!
//! A line is passed over only if it cannot be an edge of this file, and the report then says so.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Separator, Source, TableRow, TableRows};

use super::builder::{Draft, GraphBuilder, Repeats};
use super::columns::{EdgeColumns, Heading, TableTop, is_serial, is_two_way, sure_ends};
use super::text::{SAMPLE, end_of, is_digits, is_numeric};
use crate::graph::names::number;
use crate::{Parsed, counted};

/// The separator of a table of edges, where a mark may only seem to part two fields, as in `A B 1,5`
/// or `A B<tab>3`.
pub(super) fn separator(source: &Source) -> Parsed<Separator> {
    let (text, separator) = (source.text(), Separator::of(source.text()));
    let rows = |by| TableRows::new(text, by).take(SAMPLE).filter(|row| !row.is_comment);
    let is_spaced = |(marked, spaced): (TableRow<'_>, TableRow<'_>)| {
        let has_weight = spaced.fields.len() == 3 && is_numeric(spaced.get(2));
        let is_edge = has_weight && !(0..2).any(|at| spaced.get(at).contains(','));
        marked.fields.len() < 2 || marked.fields.len() == 2 && is_edge
    };
    let are_spaced = || rows(separator).zip(rows(Separator::Spaces)).all(is_spaced);
    match (separator, rows(separator).find(|row| row.fields.len() > 1).filter(|_| are_spaced())) {
        (Separator::Mark(b','), Some(_)) => Ok(Separator::Spaces),
        (Separator::Mark(b'\t'), Some(row)) => {
            let remedy = "part all fields by tabs, or quote the names";
            refuse!(source, row.text, "this may or may not end in a weight; {remedy}");
        }
        _ => Ok(separator),
    }
}

pub(super) fn read(mut blank: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = blank;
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
    let columns = TableTop { source, options, rows: &rows }.columns(comment.as_ref())?;
    blank.report.notes.extend_from_slice(&columns.notes);
    let table = EdgeTable { blank, separator, columns, is_undirected };
    let (mut titles, has_header) = (table.columns.titles, table.columns.header.is_some());
    let mut graph = table.read_below(titles + usize::from(has_header))?;

    // The first row, which was read as an edge, may end in the number of the others.
    let first = numbers(&rows[..rows.len().min(1)]).unwrap_or_default();
    let may_count =
        titles == 0 && !has_header && !options.has_end_columns() && options.header.is_none();
    if may_count && rows.len() > 1 && first.last() == Some(&(graph.edges.len() as u64 - 1)) {
        let below = table.read_below(1)?;
        if are_counts(&rows[..1], &below) {
            if first.len() == 2 && below.names.find(rows[0].get(1)).is_some() {
                let remedy = "put `#` before counts, or give --source-column 1 to read an edge";
                let fault = "this may count nodes and edges, or be an edge";
                refuse!(source, rows[0].text, "{fault}; {remedy}");
            }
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
        let end = end_of(source.text());
        refuse!(source, end, "there are no edges; write one a line, as FROM TO [WEIGHT]");
    }
    table.point_out(&rows[headings..], &mut graph)?;
    let is_declared = is_undirected || table.columns.direction.is_some();
    graph.merge(if is_declared { Repeats::UnlessMirrored } else { Repeats::Parallel });
    graph.finish(table.columns.weight_name)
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
    let has_nodes = |nodes: u64| match (names.words().next(), names.greatest_number()) {
        (None, Some(greatest)) => nodes >= greatest.max(names.len() as u64),
        _ => nodes == names.len() as u64 && nodes > 0,
    };
    match numbers(rows).as_deref() {
        Some(&[either]) => either == edges || has_nodes(either),
        Some(&[nodes, listed]) => listed == edges && has_nodes(nodes),
        Some(&[rows, columns, listed]) => rows == columns && listed == edges && has_nodes(rows),
        _ => false,
    }
}

struct EdgeTable<'a> {
    /// It gets no edges, since the rows may be read more than once.
    blank: GraphBuilder<'a>,
    separator: Separator,
    columns: EdgeColumns<'a>,
    /// The direction of an edge that has none of its own.
    is_undirected: bool,
}

impl<'a> EdgeTable<'a> {
    fn empty_graph(&self) -> GraphBuilder<'a> {
        let GraphBuilder { source, options, ref report, .. } = self.blank;
        GraphBuilder::new(source, options, report.clone())
    }

    /// Reads every row after the first `skipped`.
    fn read_below(&self, mut skipped: usize) -> Parsed<GraphBuilder<'a>> {
        let mut graph = self.empty_graph();
        graph.has_semicolons = self.separator == Separator::Mark(b';');
        let mut records = TableRows::new(graph.source.text(), self.separator);
        let (mut row, mut doubtful) = (TableRow::default(), Vec::new());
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
            } else if !are_numbered && sure_ends(&Heading::of(&row)).is_none() {
                let remedy = "put a space after the `#`, or quote the name";
                refuse!(graph.source, first, "this may be a comment or an edge; {remedy}");
            }
        }
        graph.note_if(commented > 0, &format!("`#` comments out {}", counted(commented, "edge")));
        Ok(graph)
    }

    #[inline]
    fn add_edge(&self, row: &TableRow<'a>, graph: &mut GraphBuilder<'a>) -> Parsed {
        let EdgeColumns { ends, weight, direction, count, .. } = self.columns;
        if row.open_quote.is_some()
            || row.fields.len() > count
            || ends.iter().any(|&it| row.fields.get(it).is_none_or(|field| field.text.is_empty()))
        {
            return Err(self.malformed(row));
        }
        let is_two_way = match direction.map(|column| row.get(column)).filter(|it| !it.is_empty()) {
            Some(value) => is_two_way(value)
                .ok_or_else(|| graph.source.error(value, "expected `Directed` or `Undirected`"))?,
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
        let (at, fault) = match (row.open_quote, extra) {
            (Some(quote), _) => (quote, "this quote is not closed at the end of its field"),
            (None, Some(extra)) => (extra.text, TOO_MANY),
            _ => (missing.unwrap_or_default(), "a node is missing; an edge is FROM TO [WEIGHT]"),
        };
        self.blank.source.error(at, fault)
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
    fn check_title(&self, row: &TableRow<'a>, graph: &GraphBuilder<'_>) -> Parsed {
        const NO_WEIGHT: &str = "the weight is missing; if this line is a title, put `#` before it";
        let EdgeColumns { ends, weight, count, header, .. } = self.columns;
        let GraphBuilder { source, names, .. } = graph;
        let (text, texts) = (row.text, || row.fields.iter().map(|field| field.text));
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
            && row.fields.len() < count
            && ends.iter().all(|&it| could_name(row.get(it)));
        let is_sentence = row.fields.len() > count + 2 && !texts().all(is_numeric);
        let is_edge = names_a_node || ends_in_a_weight || row.open_quote.is_some();
        // It is tried on a graph of its own, so that a title leaves no node behind.
        match self.add_edge(row, &mut self.empty_graph()) {
            Ok(()) if names_a_node => refuse!(source, text, "this edge stands above the header"),
            _ if header.is_some() || is_sentence => Ok(()),
            Err(fault) if is_edge => Err(fault),
            _ if lacks_weight => Err(source.error(end_of(text), NO_WEIGHT)),
            _ => Ok(()),
        }
    }

    /// Points out what is read as it stands in the first edges, and may have been meant otherwise.
    fn point_out(&self, rows: &[TableRow<'_>], graph: &mut GraphBuilder<'_>) -> Parsed {
        let Some(first) = rows.first() else { return Ok(()) };
        let is_arrow = |row: &TableRow<'_>| {
            let is_mark = row.get(1).chars().all(|c| "-<>=:|→←↔".contains(c));
            row.fields.len() > 2 && is_mark && !row.get(1).is_empty() && !row.fields[1].is_quoted
        };
        if rows.iter().all(is_arrow) {
            let remedy = "write an edge as FROM TO, or FROM -> TO";
            refuse!(graph.source, first.get(1), "this is no node; {remedy}");
        }
        // Words that come again are nodes, but `person,friend` above names may be anything.
        let may_be_header = !first.fields.iter().any(|it| is_numeric(it.text))
            && graph.edges.iter().skip(1).all(|edge| edge.from.min(edge.to) > 1);
        let EdgeColumns { ends, header, weight, .. } = self.columns;
        let is_guessed = graph.options.header.is_none() && weight.is_none();
        if let Some(row) = header.filter(|_| is_guessed).map(str::trim) {
            graph.note(format!("`{row}` is read as a header; --header no makes it an edge"));
        } else if is_guessed && may_be_header {
            let (row, remedy) = (first.text.trim(), "--header yes skips it");
            graph.note(format!("the first row, `{row}`, is read as an edge; {remedy}"));
        }
        let is_next = |it: &TableRow<'_>| number(it.get(1)) == number(it.get(0)).map(|it| it + 1);
        let is_by_position = ends == [0, 1] && header.is_none() && !graph.options.has_end_columns();
        let is_index = rows.len() > 2 && is_serial(rows, 0) && !rows.iter().all(is_next);
        if is_by_position && first.fields.len() > 2 && is_index {
            let remedy = "--source-column 2 skips it";
            graph.note(format!("column 1 counts like an index, but is read as nodes; {remedy}"));
        }
        Ok(())
    }
}
