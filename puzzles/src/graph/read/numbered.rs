//! The formats that declare their sizes, and number their nodes from 1:
//!
//! - DIMACS has `p sp NODES ARCS` with `a FROM TO WEIGHT`, or `p edge NODES EDGES` with `e A B`. The
//!   PACE challenges leave out the `e`.
//! - METIS has `NODES EDGES [FORMAT [WEIGHTS]]`, and then a line with the neighbours of each node.
//! - In Matrix Market, the entry in row `i` and column `j` is an edge from `i` to `j`.

use itertools::Itertools;
use statewalk::cli::input::Source;

use super::builder::{Draft, GraphBuilder, Repeats};
use super::text::{end_of, number, records};
use crate::Parsed;

/// The lines that are not comments.
fn dimacs_lines(source: &Source) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| !line.starts_with(['c', '%']))
}

/// An edge list may have a node `p`, but no edge has four fields.
pub(super) fn is_dimacs(source: &Source) -> bool {
    let mut words = dimacs_lines(source).next().unwrap_or_default().split_whitespace();
    words.next() == Some("p") && words.count() >= 3
}

pub(super) fn read_dimacs(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    let mut lines = dimacs_lines(source);
    let header = lines.next().unwrap_or(end_of(source.text()));
    let (letter, form) = match header.split_whitespace().nth(1).unwrap_or("sp") {
        "sp" => (Some("a"), "a FROM TO WEIGHT"),
        "edge" | "edges" | "col" | "clq" => (Some("e"), "e NODE NODE"),
        "tw" | "tdp" | "td" | "ds" | "cep" => (None, "NODE NODE"),
        kind => refuse!(source, kind, "this is DIMACS `{kind}`; only `sp` and `edge` are read"),
    };
    let Some(("p", _, nodes_text, edges_text)) = header.split_whitespace().collect_tuple() else {
        refuse!(source, header, "expected `p sp NODES ARCS` or `p edge NODES EDGES`");
    };
    builder.declare_size(nodes_text, builder.whole(nodes_text)?, 0)?;
    let (declared, is_directed) = (builder.whole(edges_text)?, letter == Some("a"));
    builder.within_limits(edges_text, 0, declared)?;

    builder.is_weighted = is_directed.then_some(true);
    let (mut has_values, mut first_extra) = (false, None);
    for line in lines {
        let mut words = line.split_ascii_whitespace();
        let first = letter.and_then(|_| words.next());
        // A node's value, and the dimension, vectors and parameters of a geometric graph.
        if let Some("n" | "d" | "v" | "x") = first {
            has_values |= first == Some("n");
            continue;
        }
        let (ends, weight, extra) = (words.next_tuple(), words.next(), words.next());
        let Some((from, to)) = ends.filter(|_| first == letter && extra.is_none()) else {
            refuse!(source, line, "expected `{form}`");
        };
        builder.weigh_like_first(line, weight)?;
        if builder.edges.len() == declared {
            first_extra = Some(line);
        }
        let ends = [builder.node_numbered(from)?, builder.node_numbered(to)?];
        builder.edge(line, ends, !is_directed)?;
    }
    builder.note_if(has_values, "the values of the nodes, on the `n` lines, are not used");
    let listed = builder.edges.len();
    builder.merge(if is_directed { Repeats::UnlessMirrored } else { Repeats::Same });
    // An undirected file may count an edge once or twice, however often it lists it.
    let is_counted_once =
        if options.directed { listed == 2 * declared } else { builder.edges.len() == declared };
    if !is_directed && listed > 0 && 2 * listed == declared {
        builder.note("the `p` line declares twice as many edges as are listed");
    } else if listed != declared && (is_directed || !is_counted_once) {
        let at = first_extra.unwrap_or(edges_text);
        let amount = first_extra.map_or(listed.to_string(), |_| "more edges".into());
        refuse!(source, at, "the `p` line declares {declared} edges, but there are {amount}");
    }
    builder.finish(Some(if letter.is_some() { 4 } else { 3 }.into()))
}

/// The first few numbers of a line of sizes.
fn sizes(builder: &GraphBuilder<'_>, line: &str) -> Parsed<Vec<usize>> {
    line.split_whitespace().take(5).map(|it| builder.whole(it)).collect()
}

pub(super) fn read_metis(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    // Below the header, an empty line is a node with no neighbours.
    let lines = source.text().lines().filter(|line| !line.trim_start().starts_with('%'));
    let mut lines = lines.skip_while(|line| line.trim().is_empty());
    let header = lines.next().unwrap_or(end_of(source.text()));
    let (nodes, declared, format, node_weights) = match sizes(&builder, header)?[..] {
        [nodes, edges] => (nodes, edges, 0, 0),
        [nodes, edges, format] => (nodes, edges, format, 1),
        [nodes, edges, format, weights] => (nodes, edges, format, weights.max(1)),
        _ => (0, 0, usize::MAX, 0),
    };
    // The format's three digits say whether nodes have sizes, nodes weights, and edges weights.
    if ![0, 1, 10, 11, 100, 101, 110, 111].contains(&format) {
        refuse!(source, header, "expected `NODES EDGES`, and perhaps a format such as `011`");
    }
    let skipped = (format / 10 % 10 * node_weights).saturating_add(format / 100);
    builder.declare_size(header, nodes, declared)?;

    let mut read = 0;
    for line in lines.by_ref().take(nodes) {
        let mut words = line.split_ascii_whitespace().skip(skipped);
        while let Some(word) = words.next() {
            if builder.edges.len() == 2 * declared {
                refuse!(source, word, "there are more edges than the {declared} declared");
            }
            builder.edge(word, [read, builder.node_numbered(word)?], true)?;
            if format % 10 == 1 {
                builder.weigh(words.next().unwrap_or(end_of(line)))?;
            }
        }
        read += 1;
    }
    if let Some(extra) = lines.find(|line| !line.trim().is_empty()) {
        refuse!(source, extra, "there are more lines than the {nodes} nodes declared");
    }
    // Editors drop the empty lines of the last nodes, so only the edges are counted.
    let listed = builder.edges.len();
    if listed < 2 * declared || listed == 0 && (read as usize) < nodes {
        let found = format!("{read} lines list {listed} ends of edges");
        refuse!(source, header, "{nodes} nodes and {declared} edges are declared, but {found}");
    }
    if !options.directed {
        builder.merge_silently(Repeats::UnlessMirrored);
        if builder.edges.len() != declared {
            refuse!(source, header, "each edge must be listed at both its ends, with one weight");
        }
    }
    builder.note_if(skipped > 0, "the sizes and weights of the nodes are not used");
    builder.finish(Some("weight".into()))
}

pub(super) fn is_matrix_market(source: &Source) -> bool {
    let line = records(source.text(), &[]).next().unwrap_or_default();
    let word = line.trim_start_matches(['%', ' ']).split_whitespace().next().unwrap_or_default();
    line.starts_with('%') && word.eq_ignore_ascii_case("MatrixMarket")
}

pub(super) fn read_matrix_market(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    let line = records(source.text(), &[]).next().unwrap_or(source.text());
    let lower = line.to_ascii_lowercase();
    let Some((
        "matrixmarket",
        "matrix",
        storage @ ("coordinate" | "array"),
        field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern" | "complex"),
        symmetry @ ("general" | "symmetric" | "skew-symmetric" | "hermitian"),
    )) = lower.trim_start_matches('%').split_whitespace().collect_tuple()
    else {
        refuse!(source, line, "expected `%%MatrixMarket matrix coordinate|array FIELD SYMMETRY`");
    };
    let (is_array, is_skew) = (storage == "array", symmetry == "skew-symmetric");
    if (field == "complex" || is_skew && field != "pattern") && !options.ignores_weights() {
        let remedy = "give --weight-column none";
        refuse!(source, line, "complex or negative entries are no weights; {remedy}");
    }
    // How many numbers an entry's value takes.
    let parts = match field {
        "pattern" if is_array => refuse!(source, line, "an array cannot be a pattern"),
        "pattern" => 0,
        "complex" => 2,
        _ => 1,
    };
    let (is_symmetric, mut lines) = (symmetry != "general", records(source.text(), &['%']));
    let header = lines.next().unwrap_or(end_of(source.text()));
    let (side, declared) = match (&sizes(&builder, header)?[..], is_array) {
        (&[rows, columns, ..], _) if rows != columns => {
            refuse!(source, header, "a graph's matrix is square, and this is {rows} by {columns}");
        }
        (&[side, _, entries], false) => (side, entries),
        (&[side, _], true) if is_symmetric => {
            let other = if is_skew { side.saturating_sub(1) } else { side.saturating_add(1) };
            (side, side.saturating_mul(other) / 2)
        }
        (&[side, _], true) => (side, side.saturating_mul(side)),
        (_, true) => refuse!(source, header, "expected ROWS COLUMNS"),
        (_, false) => refuse!(source, header, "expected ROWS COLUMNS ENTRIES"),
    };
    builder.declare_size(header, side, declared)?;

    // An array goes column by column and, if it is symmetric, lists only the lower triangle.
    let top = |column| if is_symmetric { column + u32::from(is_skew) } else { 0 };
    let side = side as u32;
    let mut cells = (0..side).flat_map(|column| (top(column)..side).map(move |row| [row, column]));
    let (mut listed, mut words, indices) = (0, Vec::new(), if is_array { 0 } else { 2 });
    for line in lines {
        words.clear();
        words.extend(line.split_ascii_whitespace().take(5));
        listed += 1;
        if words.len() != indices + parts {
            refuse!(source, line, "the banner calls for {} numbers in an entry", indices + parts);
        } else if listed > declared {
            refuse!(source, line, "there are more entries than the {declared} declared");
        }
        let ends = match is_array.then(|| cells.next().unwrap_or_default()) {
            Some(_) if words.iter().all(|word| number(word) == Some(0.0)) => continue,
            Some(cell) => cell,
            None => [builder.node_numbered(words[0])?, builder.node_numbered(words[1])?],
        };
        builder.edge(line, ends, is_symmetric)?;
        if let Some(value) = words.get(indices) {
            builder.weigh(value)?;
        }
    }
    if listed < declared {
        refuse!(source, header, "{declared} entries are declared, but there are {listed}");
    }
    builder.merge(Repeats::UnlessMirrored);
    builder.finish(Some((indices + 1).into()))
}
