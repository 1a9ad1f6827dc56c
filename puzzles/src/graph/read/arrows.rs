//! Edge lists with arrows: `FROM -> TO`, `A -- B: WEIGHT`.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Builder, Repeats};
use super::options::{Label, Options};
use super::text::{SAMPLE, end_of, records, unquoted};
use super::weight::{is_like_a_number, is_numeric};
use crate::graph::model::Draft;
use crate::graph::report::Column;

const LABEL: Label = Label("edges", "an edge list with arrows");

/// Each arrow stands before those that it contains. A dash is an arrow only between spaces.
const ARROWS: [&str; 15] = [
    "<-->", "<->", "<=>", "-->", "<--", "->", "<-", "=>", "--", "→", "←", "↔", " - ", " – ", " — ",
];

/// What stands before the first arrow, the arrow, and what follows it, less a comment.
fn split(line: &str) -> Option<(&str, &str, &str)> {
    let line = line.split(" #").next()?.trim_end_matches([';', ' ']);
    let found = ARROWS.iter().filter_map(|arrow| Some((line.find(arrow)?, arrow)));
    let (at, arrow) = found.min_by_key(|&(at, _)| at)?;
    let (before, after) = (line[..at].trim(), line[at + arrow.len()..].trim());
    (!before.is_empty() && !after.is_empty()).then_some((
        before,
        &line[at..at + arrow.len()],
        after,
    ))
}

fn has_arrow(text: &str) -> bool {
    ARROWS.iter().any(|arrow| text.contains(arrow))
}

/// Whether most lines have an arrow that is not just part of a name in a table, as in `A->B,C,3`.
pub(super) fn has_arrows(source: &Source) -> bool {
    let is_edge = |line: &str| {
        split(line).is_some_and(|(before, arrow, after)| {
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
    match bare.rsplit_once([' ', '\t', ':', '=', '(', '[']) {
        Some((name, weight))
            if is_like_a_number(weight) && !name.is_empty() && !after.ends_with(['"', '\'']) =>
        {
            (name.trim_end_matches([' ', '\t', ':', '=']), Some(weight))
        }
        _ => (after, None),
    }
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    options.refuse_columns(LABEL)?;
    let (mut builder, mut is_weighted) = (Builder::new(source, options), None);
    let form = "expected FROM -> TO or FROM -> TO: WEIGHT, one edge a line; quote a name with a \
                comma or an arrow, and put `#` before a title";
    for line in records(source.text(), &['#', '%']) {
        let (before, arrow, after) = split(line).ok_or_else(|| source.error(line, form))?;
        let (after, weight) = target(after);
        let is_bare = |name: &str| unquoted(name).len() == name.len();
        if is_bare(after) && (after.contains([',', ';', '[', '{']) || has_arrow(after)) {
            return Err(source.error(after, form));
        }
        // In `Room 1 -> Room 2` the last number is no weight, and in `1 -> 2 3 4` none is.
        let ends_in_a_number =
            |name: &str| name.rsplit_once(' ').is_some_and(|(_, last)| is_numeric(last));
        let is_marked = line.contains([':', '=', '(', '[']);
        if let Some(weight) =
            weight.filter(|_| !is_marked && [before, after].into_iter().any(ends_in_a_number))
        {
            return Err(source.error(weight, "this may be a weight or part of a name; quote the name, or put `:` before a weight"));
        }
        let mut ends = [before, after].map(|name| builder.names.intern(unquoted(name)));
        let (points_back, points_on) = (arrow.contains(['<', '←']), arrow.contains(['>', '→']));
        if points_back && !points_on {
            ends.reverse();
        }
        builder.edge(line, ends, points_back == points_on)?;
        match (*is_weighted.get_or_insert(weight.is_some()), weight) {
            (true, weight) => builder.weigh(weight.unwrap_or(end_of(line)))?,
            (false, None) => {}
            (false, Some(weight)) => {
                return Err(source.error(weight, "the edges above have no weights"));
            }
        }
    }
    builder.merge(Repeats::Parallel);
    builder.finish(LABEL, Some(Column::Number(3)))
}
