//! What the headings of a table's columns mean.

use itertools::Itertools;
use statewalk::cli::input::TableRow;

use super::text::is_among;

/// Names for the two ends of an edge, with spaces between them.
const ENDS: [&str; 2] = [
    "from source src origin start tail parent node1 nodea vertex1 id1 von",
    "to target tgt dst dest destination end head child sink node2 nodeb vertex2 id2 nach",
];
/// Words that make `start_time` and `end_time` no ends of an edge.
const NOT_NODES: &str = "time date year lat lon lng x y port";
pub(super) const WEIGHTS: &str = "weight cost length distance dist w";
/// Columns that number the rows.
const INDICES: &str = "unnamed0 index idx row no nr edge link key fid";
/// Columns that are never taken for the weight just because no other is left.
const LABELS: &str = "label name type note notes comment osmid";

pub(super) struct ColumnHeading<'a> {
    pub(super) text: &'a str,
    /// In lower case, split at punctuation and capitals, and without a unit in brackets.
    words: Vec<String>,
    /// The words joined, without a `node` or `id` after them.
    stem: String,
}

impl<'a> ColumnHeading<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let name = text.split(['(', '[']).next().unwrap_or_default().chars().collect_vec();
        let is_joined = |a: &char, b: &char| {
            a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_lowercase() && b.is_uppercase())
        };
        let words = name.chunk_by(is_joined).filter(|word| word[0].is_alphanumeric());
        let words = words.map(|word| String::from_iter(word).to_lowercase()).collect_vec();
        let joined = words.concat();
        let stem = ["nodeid", "node", "id"].iter().find_map(|suffix| joined.strip_suffix(suffix));
        Self { text, stem: stem.unwrap_or(&joined).to_owned(), words }
    }

    pub(super) fn of(row: &TableRow<'a>) -> Vec<Self> {
        row.fields.iter().map(|field| Self::new(field.text)).collect()
    }

    pub(super) fn is(&self, names: &str) -> bool {
        is_among(names, &self.stem)
    }

    pub(super) fn is_index(&self) -> bool {
        (self.stem.is_empty() || self.is(INDICES)) && !self.words.iter().any(|word| word == "node")
    }

    pub(super) fn is_label(&self) -> bool {
        self.is_index() || self.is(LABELS) || self.words.last().is_some_and(|word| word == "id")
    }

    /// Which end of an edge the heading names: 0 or 1.
    pub(super) fn end(&self) -> Option<usize> {
        ENDS.iter().position(|names| self.is(names))
    }

    /// What is left of a heading such as `from_stop_id` or `V1` without its sign for this end.
    fn qualifier(&self, end: usize) -> Option<String> {
        let Some(at) = self.words.iter().position(|word| is_among(ENDS[end], word)) else {
            let stem = self.stem.strip_suffix(['1', '2'][end]);
            return stem.filter(|stem| stem.ends_with(char::is_alphabetic)).map(String::from);
        };
        let is_node = !self.words.iter().any(|word| is_among(NOT_NODES, word));
        is_node.then(|| self.words[..at].concat() + &self.words[at + 1..].concat())
    }
}

/// The columns that a test picks for the two ends, if it picks exactly one for each.
fn pair(
    headings: &[ColumnHeading<'_>],
    picks: impl Fn(&ColumnHeading<'_>, usize) -> bool,
) -> Option<[usize; 2]> {
    let only = |end| headings.iter().positions(|heading| picks(heading, end)).exactly_one().ok();
    Some([only(0)?, only(1)?]).filter(|[from, to]| from != to)
}

/// The columns of the two ends, by names that mean nothing else.
pub(super) fn sure_ends(headings: &[ColumnHeading<'_>]) -> Option<[usize; 2]> {
    let by = |names: [&str; 2]| pair(headings, |heading, end| heading.is(names[end]));
    by(["from source", "to target"]).or_else(|| by(ENDS))
}

/// The columns of the two ends, also by names such as `u` and `v`, `from_stop` and `to_stop`, or `V1`
/// and `V2`, which nodes may have too.
pub(super) fn likely_ends(headings: &[ColumnHeading<'_>]) -> Option<[usize; 2]> {
    let is_pair = |&[from, to]: &[usize; 2]| {
        // In `a,b,cost1,cost2` the numbered columns are no nodes.
        let is_late = headings[from].stem.ends_with('1')
            && !headings[..from].iter().all(ColumnHeading::is_label);
        !is_late && headings[from].qualifier(0) == headings[to].qualifier(1)
    };
    let qualified =
        || pair(headings, |heading, end| heading.qualifier(end).is_some()).filter(is_pair);
    sure_ends(headings)
        .or_else(|| pair(headings, |heading, end| heading.is(["u", "v"][end])))
        .or_else(qualified)
}
