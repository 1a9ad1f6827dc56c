//! DIMACS: `p sp NODES ARCS` with `a FROM TO WEIGHT`, or `p edge NODES EDGES` with `e A B`. The PACE
//! challenges leave out the `e`.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Builder, Repeats, within_limits};
use super::options::{Label, Options};
use super::text::{end_of, whole};
use crate::graph::model::Draft;
use crate::graph::report::Column;

const LABEL: Label = Label("dimacs", "DIMACS");

/// The lines that are not comments.
fn records(source: &Source) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| !line.starts_with(['c', '%']))
}

/// An edge list may have a node `p`, but no edge has four fields.
pub(super) fn is_dimacs(source: &Source) -> bool {
    let mut words = records(source).next().unwrap_or_default().split_whitespace();
    words.next() == Some("p") && words.count() >= 3
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    options.refuse_columns(LABEL)?;
    let mut lines = records(source);
    let header = lines.next().unwrap_or(end_of(source.text()));
    let (letter, form) = match header.split_whitespace().nth(1).unwrap_or("sp") {
        "sp" => (Some("a"), "a FROM TO WEIGHT"),
        "edge" | "edges" | "col" | "clq" => (Some("e"), "e NODE NODE"),
        "tw" | "tdp" | "td" | "ds" | "cep" => (None, "NODE NODE"),
        kind => {
            let fault =
                format!("this is DIMACS `{kind}`; the problems that are read are `sp` and `edge`");
            return Err(source.error(kind, fault));
        }
    };
    let Some(("p", _, nodes_text, edges_text)) = header.split_whitespace().collect_tuple() else {
        return Err(source.error(header, "expected `p sp NODES ARCS` or `p edge NODES EDGES`"));
    };
    let mut builder = Builder::numbered(source, options, whole(source, nodes_text)?, nodes_text)?;
    let (declared, is_directed) = (whole(source, edges_text)?, letter == Some("a"));
    within_limits(source, edges_text, 0, declared)?;

    let (mut is_weighted, mut has_values, mut first_extra) =
        (is_directed.then_some(true), false, None);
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
            return Err(source.error(line, format!("expected `{form}`")));
        };
        match (*is_weighted.get_or_insert(weight.is_some()), weight) {
            (true, weight) => builder.weigh(weight.unwrap_or(end_of(line)))?,
            (false, None) => {}
            (false, Some(weight)) => {
                return Err(source.error(weight, "the edges above have no weights"));
            }
        }
        if builder.edges.len() == declared {
            first_extra = Some(line);
        }
        builder.edge(
            line,
            [builder.node_numbered(from)?, builder.node_numbered(to)?],
            !is_directed,
        )?;
    }
    if has_values {
        builder.note("the values of the nodes, on the `n` lines, are not used");
    }
    let listed = builder.edges.len();
    builder.merge(if is_directed { Repeats::UnlessMirrored } else { Repeats::Same });
    // An undirected file may count an edge once or twice, however often it lists it.
    let is_counted_once =
        if options.directed { listed == 2 * declared } else { builder.edges.len() == declared };
    if !is_directed && listed > 0 && 2 * listed == declared {
        builder.note("the `p` line declares twice as many edges as are listed");
    } else if listed != declared && (is_directed || !is_counted_once) {
        return Err(match first_extra {
            Some(line) => source.error(
                line,
                format!("there are more edges than the {declared} that the `p` line declares"),
            ),
            None => source.error(
                edges_text,
                format!("the `p` line declares {declared} edges, but there are {listed}"),
            ),
        });
    }
    builder.finish(LABEL, Some(Column::Number(if letter.is_some() { 4 } else { 3 })))
}
