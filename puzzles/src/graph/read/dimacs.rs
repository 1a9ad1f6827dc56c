//! DIMACS: `p sp NODES ARCS` with `a FROM TO WEIGHT`, or `p edge NODES EDGES` with `e A B`.

use std::num::IntErrorKind;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::weight::{Commas, Weights};
use super::{Draft, Weight, within_limits};
use crate::graph::file::Names;

/// The lines that are not comments.
fn records(source: &Source) -> impl Iterator<Item = &str> {
    source.lines().filter(|line| line.split_whitespace().next() != Some("c"))
}

/// An edge list may have a node `p`, but no edge has four fields.
pub(super) fn is_dimacs(source: &Source) -> bool {
    let mut words = records(source).next().unwrap_or_default().split_whitespace();
    words.next() == Some("p") && words.count() >= 3
}

pub(super) fn read(source: &Source) -> Result<Draft, InputError> {
    let mut lines = records(source);
    let header = lines.next().unwrap_or_default();
    let Some((_, kind, nodes_text, edges_text)) = header.split_whitespace().collect_tuple() else {
        return Err(source.error(header, "expected `p sp NODES ARCS` or `p edge NODES EDGES`"));
    };
    let (letter, form) = match kind {
        "sp" => ("a", "a FROM TO WEIGHT"),
        "edge" | "edges" | "col" => ("e", "e NODE NODE"),
        _ => {
            return Err(
                source.error(kind, "the DIMACS problems that can be read are `sp` and `edge`")
            );
        }
    };
    let (nodes, edges) = (whole(source, nodes_text)?, whole(source, edges_text)?);
    within_limits(source, nodes_text, nodes, 0)?;
    within_limits(source, edges_text, 0, edges)?;

    let node = |text| match whole(source, text)? {
        number if (1..=nodes).contains(&number) => Ok(number as u32 - 1),
        _ => Err(source.error(
            text,
            format!("unknown node `{text}`: the nodes are numbered from 1 to {nodes}"),
        )),
    };
    let (mut arcs, mut weights) = (Vec::new(), Weights::new(source, Commas::Doubtful));
    let mut is_weighted = (letter == "a").then_some(true);
    for line in lines {
        let mut words = line.split_whitespace();
        let (start, weight, extra) = (words.next_tuple::<(_, _, _)>(), words.next(), words.next());
        let Some((_, from, to)) = start.filter(|&(first, ..)| first == letter && extra.is_none())
        else {
            return Err(source.error(line, format!("expected `{form}`")));
        };
        let weight = match (*is_weighted.get_or_insert(weight.is_some()), weight) {
            (true, weight) => weights.read(weight.unwrap_or(&line[line.len()..]))?,
            (false, None) => Weight::ONE,
            (false, Some(weight)) => {
                return Err(source.error(weight, "the edges above have no weights"));
            }
        };
        if arcs.len() == edges {
            return Err(source.error(
                line,
                format!("there are more edges than the {edges} that the `p` line declares"),
            ));
        }
        arcs.push((node(from)?, node(to)?, weight));
    }
    if arcs.len() < edges {
        return Err(source.error(
            edges_text,
            format!("the `p` line declares {edges} edges, but there are {}", arcs.len()),
        ));
    }
    weights.finish()?;
    let (names, is_weighted) = (Names::Numbered(nodes), is_weighted == Some(true));
    Ok(Draft { arcs, names, is_weighted, is_undirected: letter == "e", headings: 0 })
}

/// A whole number. One too large to hold is still too large for every limit.
fn whole(source: &Source, text: &str) -> Result<usize, InputError> {
    text.parse::<usize>().or_else(|error| match error.kind() {
        IntErrorKind::PosOverflow => Ok(usize::MAX),
        _ => Err(source.error(text, "expected a whole number")),
    })
}
