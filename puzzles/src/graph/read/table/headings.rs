//! What the headings of a table's columns mean.

use itertools::Itertools;

use super::fields::Field;

/// Names for the two ends of an edge, from the surest pair of lists to the least sure.
const ENDS: [[&[&str]; 2]; 2] = [
    [&["from", "source"], &["to", "target"]],
    [
        &[
            "from", "source", "src", "origin", "start", "tail", "parent", "node1", "nodea",
            "vertex1", "id1", "von",
        ],
        &[
            "to",
            "target",
            "tgt",
            "dst",
            "dest",
            "destination",
            "end",
            "head",
            "child",
            "sink",
            "node2",
            "nodeb",
            "vertex2",
            "id2",
            "nach",
        ],
    ],
];
/// Words that make `start_time` and `end_time` no ends of an edge.
const NOT_NODES: [&str; 9] = ["time", "date", "year", "lat", "lon", "lng", "x", "y", "port"];
const WEIGHTS: [&str; 6] = ["weight", "cost", "length", "distance", "dist", "w"];
/// Columns that number the rows.
const INDICES: [&str; 11] =
    ["", "unnamed0", "index", "idx", "row", "no", "nr", "edge", "link", "key", "fid"];
/// Columns that are never taken for the weight just because no other is left.
const LABELS: [&str; 7] = ["label", "name", "type", "note", "notes", "comment", "osmid"];

pub(super) struct Heading<'a> {
    pub(super) text: &'a str,
    /// In lower case, split at punctuation and capitals, and without a unit in brackets.
    words: Vec<String>,
    /// The words joined, without a `node` or `id` after them.
    stem: String,
}

impl<'a> Heading<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let (mut spaced, mut last) = (String::new(), ' ');
        for character in text.split(['(', '[']).next().unwrap_or_default().chars() {
            if character.is_uppercase() && last.is_lowercase() {
                spaced.push(' ');
            }
            spaced.extend(character.to_lowercase());
            last = character;
        }
        let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.map(String::from).collect_vec();
        let joined = words.concat();
        let stem = ["nodeid", "node", "id"].iter().find_map(|suffix| joined.strip_suffix(suffix));
        Self { text, stem: stem.unwrap_or(&joined).to_owned(), words }
    }

    pub(super) fn of(row: &[Field<'a>]) -> Vec<Self> {
        row.iter().map(|field| Self::new(field.text)).collect()
    }

    pub(super) fn is(&self, names: &[&str]) -> bool {
        names.contains(&self.stem.as_str())
    }

    pub(super) fn is_weight(&self) -> bool {
        self.is(&WEIGHTS)
    }

    pub(super) fn is_index(&self) -> bool {
        self.is(&INDICES) && !self.words.iter().any(|word| word == "node")
    }

    /// Whether the column was written by a program to number the rows, and so is surely no node.
    pub(super) fn is_unnamed(&self) -> bool {
        self.text.is_empty() || self.is(&["unnamed0"])
    }

    pub(super) fn is_label(&self) -> bool {
        self.is_index() || self.is(&LABELS) || self.words.last().is_some_and(|word| word == "id")
    }

    /// Which end of an edge the heading names: 0 or 1.
    pub(super) fn end(&self) -> Option<usize> {
        ENDS[1].iter().position(|names| self.is(names))
    }

    /// The other words of a heading such as `from_stop_id`, which holds a name for this end.
    fn qualifier(&self, end: usize) -> Option<String> {
        let (at, _) =
            self.words.iter().find_position(|word| ENDS[1][end].contains(&word.as_str()))?;
        let is_node = !self.words.iter().any(|word| NOT_NODES.contains(&word.as_str()));
        is_node.then(|| self.words[..at].concat() + &self.words[at + 1..].concat())
    }
}

/// The columns that the two tests pick, if each picks exactly one.
fn pair(
    headings: &[Heading<'_>],
    picks: &dyn Fn(&Heading<'_>, usize) -> bool,
) -> Option<[usize; 2]> {
    let only = |end| headings.iter().positions(|heading| picks(heading, end)).exactly_one().ok();
    Some([only(0)?, only(1)?]).filter(|[from, to]| from != to)
}

/// The columns of the two ends, by names that mean nothing else.
pub(super) fn sure_ends(headings: &[Heading<'_>]) -> Option<[usize; 2]> {
    ENDS.iter().find_map(|names| pair(headings, &|heading, end| heading.is(names[end])))
}

/// The columns of the two ends, by names such as `u` and `v`, `from_stop` and `to_stop`, or `V1` and
/// `V2`. Nodes may have such names too.
pub(super) fn likely_ends(headings: &[Heading<'_>]) -> Option<[usize; 2]> {
    let qualified = || {
        let [from, to] = pair(headings, &|heading, end| heading.qualifier(end).is_some())?;
        (headings[from].qualifier(0) == headings[to].qualifier(1)).then_some([from, to])
    };
    let numbered = || {
        let stem = |heading: &Heading<'_>, end: usize| {
            let stem = heading.stem.strip_suffix(['1', '2'][end])?;
            stem.ends_with(char::is_alphabetic).then(|| stem.to_owned())
        };
        let [from, to] = pair(headings, &|heading, end| stem(heading, end).is_some())?;
        // In R's `V1,V2,V3` they are only the first columns, and in `a,b,cost1,cost2` no nodes.
        let is_first = headings[..from].iter().all(Heading::is_label);
        (is_first && stem(&headings[from], 0) == stem(&headings[to], 1)).then_some([from, to])
    };
    pair(headings, &|heading, end| heading.is(&[["u", "v"][end]]))
        .or_else(qualified)
        .or_else(numbered)
}
