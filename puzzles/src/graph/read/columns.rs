//! Which columns of an edge list hold the two nodes and the weight.

use itertools::Itertools;

use super::fields::{Fault, Field};
use super::layout::Row;
use super::weight::{is_like_a_number, is_numeric};

const FROM: [&str; 12] = [
    "from", "source", "src", "origin", "start", "tail", "parent", "node1", "nodea", "vertex1",
    "id1", "von",
];
const TO: [&str; 15] = [
    "to",
    "target",
    "dst",
    "dest",
    "destination",
    "end",
    "head",
    "child",
    "node2",
    "nodeb",
    "vertex2",
    "id2",
    "nach",
    "tgt",
    "sink",
];
const WEIGHT: [&str; 6] = ["weight", "cost", "length", "distance", "dist", "w"];
/// Columns that are never taken for the weight just because no other is left.
const LABELS: [&str; 9] = ["", "id", "index", "label", "name", "type", "note", "notes", "comment"];

#[derive(Clone, Copy)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    /// How many a row may have.
    pub(super) count: usize,
}

impl Columns {
    /// `FROM TO [WEIGHT]`, after `indent` empty columns.
    pub(super) fn plain(indent: usize, is_weighted: bool) -> Self {
        let count = indent + 2 + usize::from(is_weighted);
        Self { ends: [indent, indent + 1], weight: is_weighted.then_some(indent + 2), count }
    }

    /// The columns that a header names, if this row is one.
    pub(super) fn named<'a>(
        row: &[Field<'a>],
        below: &[Row<'_>],
    ) -> Result<Option<Self>, Fault<'a>> {
        let words = row.iter().map(|field| word(field.text)).collect_vec();
        let among = |names: &[&str]| {
            words.iter().positions(|word| names.contains(&word.as_str())).collect_vec()
        };
        let (from, to) = match (&among(&FROM)[..], &among(&TO)[..], &among(&["weight"])[..]) {
            (&[from], &[to], _) => (from, to),
            (&[only], [], [_]) | ([], &[only], [_]) if row.len() == 2 => {
                return Err((
                    row[only].text,
                    "the header names one column of nodes, and an edge needs two",
                ));
            }
            _ => return Ok(None),
        };
        // `start end 5` is an edge.
        if row.iter().any(|field| is_numeric(field.text)) {
            return Ok(None);
        }
        let (mut weights, labels) = (among(&WEIGHT), among(&LABELS));
        if let Some(&exact) = weights.iter().find(|&&column| words[column] == "weight") {
            weights = vec![exact];
        } else if weights.is_empty() {
            weights.extend(
                (0..row.len())
                    .filter(|column| ![from, to].contains(column) && !labels.contains(column))
                    .filter(|&column| !holds_only_words(column, below)),
            );
        }
        match weights[..] {
            [_, second, ..] => Err((
                row[second].text,
                "more than one column could be the weight; call the right one `weight`",
            )),
            _ => Ok(Some(Self {
                ends: [from, to],
                weight: weights.first().copied(),
                count: row.len(),
            })),
        }
    }
}

/// Whether a column has values, and none that could be meant as a weight, not even `$5`.
fn holds_only_words(column: usize, rows: &[Row<'_>]) -> bool {
    let texts = rows.iter().filter_map(|(_, fields)| Some(fields.get(column)?.text));
    let mut values = texts.filter(|text| !text.is_empty()).peekable();
    values.peek().is_some()
        && !values
            .any(|text| is_like_a_number(text.trim_start_matches(|c: char| !c.is_alphanumeric())))
}

/// A heading in lower case, without punctuation, a unit in brackets, or a `node` or `id` after it.
fn word(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    let word: String =
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    let stem = ["nodeid", "node", "id"].iter().find_map(|suffix| word.strip_suffix(suffix));
    stem.map_or(word.clone(), str::to_owned)
}
