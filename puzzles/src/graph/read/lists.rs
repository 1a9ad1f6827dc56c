//! Edge lists that are no plain table:
//!
//! - with arrows, as `FROM -> TO` or `A -- B: WEIGHT`;
//! - from networkx, as `FROM TO {'weight': 2, 'colour': 'red'}`;
//! - from KONECT, as `FROM TO [WEIGHT [TIME]]` below `% sym|asym|bip WEIGHTS`.

use itertools::Itertools;
use statewalk::cli::input::Source;

use super::attributes::Attributed;
use super::builder::{Draft, GraphBuilder, Repeats};
use super::text::{SAMPLE, end_of, is_like_a_number, is_numeric, records, unquoted};
use crate::Parsed;

/// Each arrow stands before those that it contains. A dash is an arrow only between spaces.
const ARROWS: [&str; 15] = [
    "<-->", "<->", "<=>", "-->", "<--", "->", "<-", "=>", "--", "→", "←", "↔", " - ", " – ", " — ",
];

/// What stands before the first arrow, the arrow, and what follows it, less a comment.
fn split_at_arrow(line: &str) -> Option<(&str, &str, &str)> {
    let line = line.split(" #").next()?.trim_end_matches([';', ' ']);
    let found = ARROWS.iter().filter_map(|arrow| Some((line.find(arrow)?, arrow)));
    let (at, arrow) = found.min_by_key(|&(at, _)| at)?;
    let (before, after) = (line[..at].trim(), line[at + arrow.len()..].trim());
    let parts = (before, &line[at..at + arrow.len()], after);
    (!before.is_empty() && !after.is_empty()).then_some(parts)
}

fn has_arrow(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.contains(arrow))
}

/// Whether most lines have an arrow that is not just part of a name in a table, as in `A->B,C,3`.
pub(super) fn has_arrows(source: &Source) -> bool {
    let is_edge = |line: &str| {
        split_at_arrow(line).is_some_and(|(before, arrow, after)| {
            let is_a_word = line.split_whitespace().any(|word| word == arrow);
            let is_in_a_table = [before, after].iter().any(|it| it.contains([',', ';', '\t', '"']));
            !before.contains([',', ';', '\t'])
                && (is_a_word || !is_in_a_table && !has_arrow(after))
                && before.matches('"').count() % 2 == 0
        })
    };
    let sample = records(source.text(), &['#', '%']).take(SAMPLE).collect_vec();
    2 * sample.iter().filter(|line| is_edge(line)).count() > sample.len()
}

/// The name after the arrow, and any weight: `b 3`, `b: 3`, `b = 3`, `b (3)` or `b [3]`.
fn target(after: &str) -> (&str, Option<&str>) {
    let bare = after.trim_end_matches([')', ']']);
    let (name, weight) = bare.rsplit_once([' ', '\t', ':', '=', '(', '[']).unwrap_or_default();
    if name.is_empty() || !is_like_a_number(weight) || after.ends_with(['"', '\'']) {
        return (after, None);
    }
    (name.trim_end_matches([' ', '\t', ':', '=']), Some(weight))
}

pub(super) fn read_arrows(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let source = builder.source;
    let form = "expected FROM -> TO or FROM -> TO: WEIGHT, one edge a line; quote a name with a \
                comma or an arrow, and put `#` before a title";
    for line in records(source.text(), &['#', '%']) {
        let (before, arrow, after) =
            split_at_arrow(line).ok_or_else(|| source.error(line, form))?;
        let (after, weight) = target(after);
        let is_bare = |name: &str| unquoted(name).len() == name.len();
        if is_bare(after) && (after.contains([',', ';', '[', '{']) || has_arrow(after)) {
            return Err(source.error(after, form));
        }
        // In `Room 1 -> Room 2` the last number is no weight, and in `1 -> 2 3 4` none is.
        let ends_in_a_number =
            |name: &str| name.rsplit_once(' ').is_some_and(|(_, last)| is_numeric(last));
        let is_marked = line.contains([':', '=', '(', '[']);
        let is_doubtful = !is_marked && [before, after].into_iter().any(ends_in_a_number);
        if let Some(weight) = weight.filter(|_| is_doubtful) {
            let remedy = "quote the name, or put `:` before a weight";
            refuse!(source, weight, "this may be a weight or part of a name; {remedy}");
        }
        let mut ends = [before, after].map(|name| builder.names.intern(unquoted(name)));
        let (points_back, points_on) = (arrow.contains(['<', '←']), arrow.contains(['>', '→']));
        if points_back && !points_on {
            ends.reverse();
        }
        builder.edge(line, ends, points_back == points_on)?;
        builder.weigh_like_first(line, weight)?;
    }
    builder.merge(Repeats::Parallel);
    builder.finish(Some(3.into()))
}

/// What stands before a line's dictionary, and what stands inside it.
fn split_at_dictionary(line: &str) -> Option<(&str, &str)> {
    let (names, rest) = line.split_once('{')?;
    let inside = rest.strip_suffix('}')?;
    let is_python = inside.is_empty() || inside.contains(':') && inside.contains(['\'', '"']);
    (is_python && names.ends_with([' ', '\t', ',', ';'])).then_some((names, inside))
}

pub(super) fn is_networkx(source: &Source) -> bool {
    records(source.text(), &['#']).next().and_then(split_at_dictionary).is_some()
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

pub(super) fn read_networkx(builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let (source, mut graph) = (builder.source, Attributed::new(builder));
    for line in records(source.text(), &['#']) {
        let fault =
            || source.error(line, "expected FROM TO {ATTRIBUTES}, with no separator in a name");
        let (names, inside) = split_at_dictionary(line).ok_or_else(fault)?;
        let last = names.trim_end_matches(' ').chars().next_back();
        let separator = last.filter(|c| matches!(c, '\t' | ',' | ';')).unwrap_or(' ');
        let (from, to) = parts(names, separator).collect_tuple().ok_or_else(fault)?;
        let ends = [from, to].map(|name| graph.builder.names.intern(name));
        let edge = graph.edge(line, ends, false)?;
        for entry in parts(inside, ',') {
            let Some((name, value)) = parts(entry, ':').collect_tuple() else {
                refuse!(source, entry, "expected 'NAME': VALUE");
            };
            // numpy writes a number as `np.float64(2.5)`.
            let call = value.strip_prefix("np.").and_then(|it| it.strip_suffix(')'));
            let value = call.and_then(|it| it.split_once('(')).map_or(value, |(_, it)| it);
            graph.attribute(edge, unquoted(name), unquoted(value).into());
        }
    }
    let note = "networkx does not record the direction; give --undirected for a `Graph`";
    graph.builder.note_if(!graph.builder.options.has_direction(), note);
    graph.finish()
}

/// The structure and the kind of weights that the first line declares.
fn banner(source: &Source) -> Option<(&str, &str)> {
    let mut words = records(source.text(), &[]).next()?.strip_prefix('%')?.split_whitespace();
    let structure = words.next().filter(|word| matches!(*word, "sym" | "asym" | "bip"))?;
    Some((structure, words.next().unwrap_or("weighted")))
}

pub(super) fn is_konect(source: &Source) -> bool {
    banner(source).is_some()
}

pub(super) fn read_konect(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    let (structure, kind) = banner(source).unwrap_or_default();
    if kind == "dynamic" {
        refuse!(source, kind, "a dynamic network adds and removes edges, so it is not one graph");
    }
    let lines = records(source.text(), &['%']);
    let has_third = lines.clone().next().is_some_and(|it| it.split_whitespace().count() > 2);
    // In these two kinds, a third column counts parallel edges or only holds a place for the time.
    let is_weighted = has_third && !matches!(kind, "unweighted" | "positive");
    let weight = match options.chosen_weight() {
        Some(column @ ("3" | "4")) => column.parse::<usize>().ok(),
        Some(_) => refuse!(source, "", "for KONECT, --weight-column is 3, 4 or `none`"),
        None => is_weighted.then_some(3),
    };
    for line in lines {
        let mut words = line.split_ascii_whitespace();
        let Some((from, to)) = words.next_tuple() else {
            refuse!(source, end_of(line), "a node is missing; an edge is FROM TO [WEIGHT]");
        };
        let ends = [("L", from), ("R", to)].map(|(side, name)| match structure {
            "bip" => builder.names.intern(&format!("{side}{name}")),
            _ => builder.names.intern(name),
        });
        builder.edge(line, ends, structure != "asym")?;
        if let Some(column) = weight {
            builder.weigh(words.nth(column - 3).unwrap_or(end_of(line)))?;
        }
    }
    let second = records(source.text(), &[]).nth(1).and_then(|line| line.strip_prefix('%'));
    let declared = second.and_then(|line| line.split_whitespace().next()?.parse::<usize>().ok());
    let listed = builder.edges.len();
    if let Some(declared) = declared.filter(|&declared| declared != listed) {
        builder.note(format!("the file declares {declared} edges, and lists {listed}"));
    }
    let note = "the two sides are numbered apart, as L1, L2, ... and R1, R2, ...";
    builder.note_if(structure == "bip", note);
    let is_unused = has_third && options.weight_column.is_none() && !is_weighted;
    builder.note_if(is_unused, &format!("the file is declared `{kind}`, so column 3 is not used"));
    // These kinds allow several edges between two nodes, so `1 2` and `2 1` are two.
    let has_parallel = kind == "positive" || kind.starts_with("multi");
    builder.merge(if has_parallel { Repeats::Parallel } else { Repeats::UnlessMirrored });
    builder.finish(weight.map(Into::into))
}
