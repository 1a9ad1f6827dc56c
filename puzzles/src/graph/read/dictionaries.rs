//! The edge lists of networkx: `FROM TO {'weight': 2, 'colour': 'red'}`.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::attributes::Attributed;
use super::options::{Label, Options};
use super::text::{records, unquoted};
use crate::graph::model::Draft;

const LABEL: Label = Label("edges", "a networkx edge list");

/// What stands before a line's dictionary, and what stands inside it.
fn split(line: &str) -> Option<(&str, &str)> {
    let (names, rest) = line.split_once('{')?;
    let inside = rest.strip_suffix('}')?;
    let is_python = inside.is_empty() || inside.contains(':') && inside.contains(['\'', '"']);
    (is_python && names.ends_with([' ', '\t', ',', ';'])).then_some((names, inside))
}

pub(super) fn has_dictionaries(source: &Source) -> bool {
    records(source.text(), &['#']).next().and_then(split).is_some()
}

/// Splits Python's text at each `mark` that is outside quotes and brackets.
fn parts(text: &str, mark: char) -> impl Iterator<Item = &str> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    let is_mark = move |c: char| {
        match (quote, c) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) if c == open => quote = None,
            (None, '\'' | '"') if mark != ' ' => quote = Some(c),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return c == mark && depth == 0,
            (Some(_), _) => {}
        }
        false
    };
    text.split(is_mark).map(str::trim).filter(|part| !part.is_empty())
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let mut graph = Attributed::new(source, options, LABEL)?;
    for line in records(source.text(), &['#']) {
        let fault =
            || source.error(line, "expected FROM TO {ATTRIBUTES}, with no separator in a name");
        let (names, inside) = split(line).ok_or_else(fault)?;
        let last = names.trim_end_matches(' ').chars().next_back();
        let separator = last.filter(|c| matches!(c, '\t' | ',' | ';')).unwrap_or(' ');
        let (from, to) = parts(names, separator).collect_tuple().ok_or_else(fault)?;
        let ends = [from, to].map(|name| graph.builder.names.intern(name));
        let edge = graph.edge(line, ends, false)?;
        for entry in parts(inside, ',') {
            let Some((name, value)) = parts(entry, ':').collect_tuple() else {
                return Err(source.error(entry, "expected 'NAME': VALUE"));
            };
            // numpy writes a number as `np.float64(2.5)`.
            let wrapped =
                value.strip_prefix("np.").and_then(|it| it.strip_suffix(')')?.split_once('('));
            graph.attribute(edge, unquoted(name), unquoted(wrapped.map_or(value, |(_, it)| it)));
        }
    }
    if !options.undirected && !options.directed {
        graph
            .builder
            .note("networkx does not record the direction; give --undirected for a `Graph`");
    }
    graph.finish()
}
