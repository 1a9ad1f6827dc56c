//! Where a table's edges begin, and which columns hold the two nodes, the weight and the direction.
//! The user's options decide, or else known names, or else position where nothing contradicts it.

use itertools::Itertools;
use serde_json::Value;
use statewalk::cli::input::{Source, TableRow};

use super::builder::ReadOptions;
use super::text::{is_among, is_digits, is_like_a_number, is_numeric};
use crate::Parsed;
use crate::graph::model::column_in_words;

/// Titles and a header may take up this many lines.
const MOST_HEADINGS: usize = 8;

const CHOOSE_ENDS: &str = "give --source-column and --target-column";

/// Names for the two ends of an edge, with spaces between them.
const ENDS: [&str; 2] = [
    "from source src origin start tail parent node1 nodea vertex1 id1 von",
    "to target tgt dst dest destination end head child sink node2 nodeb vertex2 id2 nach",
];
/// Words that make `start_time` and `end_time` no ends of an edge.
const NOT_NODES: &str = "time date year lat lon lng x y port";
const WEIGHTS: &str = "weight cost length distance dist w";
/// Columns that number the rows.
const INDICES: &str = "unnamed0 index idx row no nr edge link key fid";
/// Columns that are never taken for the weight just because no other is left.
const LABELS: &str = "label name type note notes comment osmid";

/// The columns of the nodes that edges leave and enter.
type Ends = [usize; 2];

pub(super) struct Heading<'a> {
    text: &'a str,
    /// In lower case, split at punctuation and capitals, and without a unit in brackets.
    words: Vec<String>,
    /// The words joined, without a `node` or `id` after them.
    stem: String,
}

impl<'a> Heading<'a> {
    fn new(text: &'a str) -> Self {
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

    fn is(&self, names: &str) -> bool {
        is_among(names, &self.stem)
    }

    fn is_index(&self) -> bool {
        (self.stem.is_empty() || self.is(INDICES)) && !self.words.iter().any(|word| word == "node")
    }

    fn is_label(&self) -> bool {
        self.is_index() || self.is(LABELS) || self.words.last().is_some_and(|word| word == "id")
    }

    /// Which end of an edge the heading names: 0 or 1.
    fn end(&self) -> Option<usize> {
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
fn pair(headings: &[Heading<'_>], picks: &dyn Fn(&Heading<'_>, usize) -> bool) -> Option<Ends> {
    let only = |end| headings.iter().positions(|heading| picks(heading, end)).exactly_one().ok();
    Some([only(0)?, only(1)?]).filter(|[from, to]| from != to)
}

/// The columns of the two ends, by names that mean nothing else.
pub(super) fn sure_ends(headings: &[Heading<'_>]) -> Option<Ends> {
    let by = |names: [&str; 2]| pair(headings, &|heading, end| heading.is(names[end]));
    by(["from source", "to target"]).or_else(|| by(ENDS))
}

/// The columns of the two ends, also by names such as `u` and `v`, `from_stop` and `to_stop`, or `V1`
/// and `V2`, which nodes may have too.
fn likely_ends(headings: &[Heading<'_>]) -> Option<Ends> {
    let is_pair = |&[from, to]: &Ends| {
        // In `a,b,cost1,cost2` the numbered columns are no nodes.
        let is_late =
            headings[from].stem.ends_with('1') && !headings[..from].iter().all(Heading::is_label);
        !is_late && headings[from].qualifier(0) == headings[to].qualifier(1)
    };
    sure_ends(headings)
        .or_else(|| pair(headings, &|heading, end| heading.is(["u", "v"][end])))
        .or_else(|| pair(headings, &|it, end| it.qualifier(end).is_some()).filter(is_pair))
}

#[derive(Default)]
pub(super) struct EdgeColumns<'a> {
    /// The rows above the header or, without one, above the first edge.
    pub(super) titles: usize,
    /// The header, unless it is a comment.
    pub(super) header: Option<&'a str>,
    pub(super) ends: Ends,
    pub(super) weight: Option<usize>,
    /// Gephi's `Type`.
    pub(super) direction: Option<usize>,
    /// How many a row may have.
    pub(super) count: usize,
    pub(super) weight_name: Option<Value>,
    pub(super) notes: Vec<String>,
}

/// Whether a value in a column of directions means both ways.
pub(super) fn is_two_way(value: &str) -> Option<bool> {
    let is_two_way = is_among("undirected mutual false", value);
    (is_two_way || is_among("directed true", value)).then_some(is_two_way)
}

/// The values of a column that are not empty.
fn values<'a>(rows: &[TableRow<'a>], column: usize) -> Vec<&'a str> {
    rows.iter().map(|row| row.get(column)).filter(|text| !text.is_empty()).collect()
}

/// Whether a column counts its rows, from zero or from one.
pub(super) fn is_serial(rows: &[TableRow<'_>], column: usize) -> bool {
    let values = values(rows, column);
    let counts_from = |first: usize| (first..).zip(&values).all(|(n, it)| it.parse() == Ok(n));
    !values.is_empty() && (counts_from(0) || counts_from(1))
}

/// The first rows of a table, from which its columns are chosen.
pub(super) struct TableTop<'t, 'a> {
    pub(super) source: &'t Source,
    pub(super) options: &'t ReadOptions,
    pub(super) rows: &'t [TableRow<'a>],
}

impl<'a> TableTop<'_, 'a> {
    /// `comment` is the last comment above the rows, in which some programs write their header.
    pub(super) fn columns(&self, comment: Option<&TableRow<'a>>) -> Parsed<EdgeColumns<'a>> {
        let Self { options, rows, .. } = *self;
        if rows.is_empty() {
            return Ok(EdgeColumns { ends: [0, 1], count: 2, ..EdgeColumns::default() });
        }
        let indent = self.indent();
        // The first line may be a long title, or the `ROWS COLUMNS ENTRIES` of a matrix.
        let is_title = |row: &TableRow<'_>| {
            row.fields.len() > indent + 3 || row.get(0) == row.get(1) && is_digits(row.get(0))
        };
        let skipped = usize::from(rows.len() > 1 && is_title(&rows[0]));
        let is_weighted = rows[skipped..].iter().any(|row| is_like_a_number(row.get(indent + 2)));
        let count = indent + 2 + usize::from(is_weighted);
        let is_edge = |row: &TableRow<'_>| {
            row.fields.len() == count && (!is_weighted || is_like_a_number(row.get(count - 1)))
        };

        // Below an edge, `from to` is an edge too, unless that edge was a title of two words.
        let top = (0..rows.len().min(MOST_HEADINGS))
            .take_while(|&at| at < 2 || !rows[at - 2..at].iter().all(is_edge));
        let found = (top.clone().find(|&at| self.has_chosen_names(&rows[at])))
            .or_else(|| top.clone().find(|&at| self.has_known_names(&rows[at], &rows[at + 1..])))
            .or_else(|| top.clone().find(|&at| is_above_its_columns(&rows[at], &rows[at + 1..])));
        let header = match options.header {
            Some(true) => found.or(rows.iter().position(|row| row.fields.len() >= count)),
            Some(false) => None,
            None => found,
        };
        if let Some(titles) = header {
            let (row, edges) = (&rows[titles], &rows[titles + 1..]);
            let mut headings = Heading::of(row);
            // R writes no heading for the quoted names of its rows.
            let is_named =
                |it: &TableRow<'_>| it.fields.len() == headings.len() + 1 && it.fields[0].is_quoted;
            if row.fields[0].is_quoted && !edges.is_empty() && edges.iter().all(is_named) {
                headings.insert(0, Heading::new(&row.text[..0]));
            }
            let columns = Self { rows: edges, ..*self }.named(&headings, row.text)?;
            return Ok(EdgeColumns { titles, header: Some(row.text), ..columns });
        }
        // A comment such as `# FromNodeId ToNodeId`, and not a sentence that has `from` and `to` in it.
        let is_header = |row: &&TableRow<'a>| {
            let headings = Heading::of(row);
            let are_first = |[from, to]: Ends| {
                from.abs_diff(to) == 1 && (from.min(to) == 0 || headings[0].is_index())
            };
            rows[0].fields.len() == headings.len()
                && (self.has_chosen_names(row) || likely_ends(&headings).is_some_and(are_first))
        };
        if let Some(comment) = comment.filter(is_header).filter(|_| options.header.is_none()) {
            return self.named(&Heading::of(comment), comment.text);
        }
        let titles = |is_edge: &dyn Fn(&TableRow<'_>) -> bool| {
            rows.iter().take(MOST_HEADINGS).position(is_edge).unwrap_or(0)
        };
        if options.has_end_columns() || options.weight_column.is_some() {
            let widths = rows.iter().map(|row| row.fields.len()).counts().into_iter();
            let usual = widths.max_by_key(|&(width, rows)| (rows, width)).map(|(width, _)| width);
            let titles = titles(&|row| Some(row.fields.len()) == usual);
            let below = Self { rows: &rows[titles..], ..*self };
            return Ok(EdgeColumns { titles, ..below.named(&[], rows[titles].text)? });
        }
        let (weight, ends) = (is_weighted.then_some(indent + 2), [indent, indent + 1]);
        let (titles, weight_name) = (titles(&is_edge), Some(count.into()));
        Ok(EdgeColumns { titles, ends, weight, count, weight_name, ..EdgeColumns::default() })
    }

    /// The number of empty columns on the left.
    fn indent(&self) -> usize {
        let first_two =
            |row: &TableRow<'_>| row.fields.iter().positions(|it| !it.text.is_empty()).next_tuple();
        self.rows.iter().filter_map(first_two).map(|(first, _)| first).min().unwrap_or(0)
    }

    /// Whether the options name columns, and the row has them all.
    fn has_chosen_names(&self, row: &TableRow<'a>) -> bool {
        let ReadOptions { source_column: from, target_column: to, .. } = self.options;
        let given = [from.as_deref(), to.as_deref(), self.options.chosen_weight()];
        let names = given.into_iter().flatten().filter(|name| !is_digits(name)).collect_vec();
        let has =
            |name: &&str| row.fields.iter().any(|it| it.text.to_lowercase() == name.to_lowercase());
        !names.is_empty() && row.fields.len() > 1 && names.iter().all(has)
    }

    /// Whether a row names both ends of an edge, and is not itself an edge among such names.
    fn has_known_names(&self, row: &TableRow<'a>, below: &[TableRow<'a>]) -> bool {
        let (headings, width) = (Heading::of(row), row.fields.len());
        let other_rows = self.rows.iter().filter(|it| it.text != row.text);
        let others = || other_rows.clone().flat_map(|it| &it.fields).map(|it| it.text);
        // `start end 5` is an edge, and so is `start end` above `start x`.
        let is_edge = |it: &Heading<'a>| {
            is_numeric(it.text) || width == 2 && others().any(|other| other == it.text)
        };
        let ends = likely_ends(&headings).filter(|_| !headings.iter().any(is_edge));
        let Some([from, _]) = ends else { return false };
        // So is `V1 V2` above `V3 V4`, and `u v` above `x y`.
        let name = row.get(from);
        let letters = |text| str::trim_end_matches(text, |c: char| c.is_ascii_digit());
        let is_alike = |other| match name {
            "u" => str::len(other) == 1 && !is_digits(other),
            _ => letters(other) == letters(name),
        };
        let is_usual = (["u", "V1", "X1", "Var1"].contains(&name) || name.contains('_'))
            && !others().any(is_alike);
        sure_ends(&headings).is_some()
            || below.last().is_some_and(|it| it.fields.len() >= width) && (width > 2 || is_usual)
    }

    /// The columns under these headings, of which there may be none. Faults are reported `at`.
    fn named(&self, headings: &[Heading<'a>], at: &str) -> Parsed<EdgeColumns<'a>> {
        let widest = self.rows.iter().map(|row| row.fields.len()).max().unwrap_or(0);
        let count = if headings.is_empty() { widest } else { headings.len() };
        // The column that an option gives, by its number or its heading.
        let chosen = |option: &str, given: Option<&str>| {
            let Some(given) = given else { return Ok(None) };
            let fault = |why: String| self.source.error(at, format!("{option}: {why}"));
            let (texts, lower) = (headings.iter().map(|it| it.text), given.to_lowercase());
            let exact = texts.clone().positions(|text| text == given).collect_vec();
            let loose = texts.clone().positions(|text| text.to_lowercase() == lower).collect_vec();
            let unknown = format!("no column is called `{given}`");
            match (given.parse::<usize>(), &exact[..], &loose[..]) {
                (Ok(number), ..) if (1..=count).contains(&number) => Ok(Some(number - 1)),
                (Ok(_), ..) => Err(fault(format!("the columns are numbered from 1 to {count}"))),
                (_, &[only], _) | (_, _, &[only]) => Ok(Some(only)),
                (.., []) => Err(fault(unknown).suggest(given, texts)),
                _ => Err(fault(format!("several columns are called `{given}`; give its number"))),
            }
        };
        let from = chosen("--source-column", self.options.source_column.as_deref())?;
        let to = chosen("--target-column", self.options.target_column.as_deref())?;
        let ends = match (from, to, likely_ends(headings)) {
            (_, _, Some(named)) => [from.unwrap_or(named[0]), to.unwrap_or(named[1])],
            (Some(from), _, None) => [from, to.unwrap_or(from + 1)],
            (None, Some(to), None) => [to.saturating_sub(1), to],
            (None, None, None) => self.ends_by_position(headings)?,
        };
        let weight = match self.options.weight_column {
            Some(_) => chosen("--weight-column", self.options.chosen_weight())?,
            None => self.weight(headings, count, ends)?,
        };
        if ends[0] == ends[1] || ends[1] >= count || weight.is_some_and(|it| ends.contains(&it)) {
            let fault = "an edge needs two columns of nodes, apart from its weight";
            refuse!(self.source, at, "{fault}; {CHOOSE_ENDS}");
        }
        let direction = (0..headings.len()).find(|&column| {
            let (heading, values) = (&headings[column], values(self.rows, column));
            let is_named = heading.is("directed")
                || heading.is("type") && values.iter().all(|it| it.len() > "false".len());
            is_named && !values.is_empty() && values.iter().all(|it| is_two_way(it).is_some())
        });
        let name = |column: usize| match headings.get(column).filter(|it| !it.text.is_empty()) {
            Some(heading) => Value::from(heading.text),
            None => Value::from(column + 1),
        };
        let mut notes = Vec::new();
        if !headings.is_empty() && (ends != [0, 1] || count > 3) {
            let [from, to] = ends.map(|column| column_in_words(&name(column)));
            notes.push(format!("edges lead from {from} to {to}"));
        }
        let is_time = |it: &&Heading<'_>| it.is("timestamp year date unixtime ts");
        let guessed = weight.filter(|_| self.options.weight_column.is_none());
        if let Some(time) = guessed.and_then(|column| headings.get(column)).filter(is_time) {
            let remedy = "--weight-column none ignores it";
            notes.push(format!("`{}` is the only column of numbers; {remedy}", time.text));
        }
        let (weight_name, rest) = (weight.map(name), EdgeColumns::default());
        Ok(EdgeColumns { ends, weight, direction, count, weight_name, notes, ..rest })
    }

    fn ends_by_position(&self, headings: &[Heading<'_>]) -> Parsed<Ends> {
        // A program that numbers the rows gives that column no name.
        let is_unnamed = |it: &Heading<'_>| it.text.is_empty() || it.is("unnamed0");
        let indent = self.indent();
        let first = indent + usize::from(headings.get(indent).is_some_and(is_unnamed));
        let Some([from, to, others @ ..]) = headings.get(first..) else {
            return Ok([first, first + 1]);
        };
        let is_free = self.options.weight_column.is_none();
        let weights = if others.is_empty() { WEIGHTS } else { "weight cost" };
        let may_hold_nodes = |third: &&Heading<'_>| {
            let has_names = !values(self.rows, first + 2).iter().all(|it| is_like_a_number(it));
            third.end().is_some() || is_free && has_names && !third.is_label() && !third.is(WEIGHTS)
        };
        let misplaced = [(from, 1), (to, 0)].into_iter().find(|&(it, end)| it.end() == Some(end));
        let (heading, why) = if from.is_index() && !others.is_empty() {
            (from, "the first column may number the rows")
        } else if let Some(weights) = [from, to].into_iter().find(|it| it.is(weights)) {
            (weights, "the weights stand where a node would, and an edge needs two")
        } else if let Some((end, _)) = misplaced {
            (end, "this column stands where the other end of an edge would")
        } else if let Some(fourth) = others.get(1).filter(|_| is_free) {
            (fourth, "no heading says which columns hold the nodes")
        } else if let Some(third) = others.first().filter(may_hold_nodes) {
            (third, "this column may hold nodes")
        } else {
            return Ok([first, first + 1]);
        };
        refuse!(self.source, heading.text, "{why}; {CHOOSE_ENDS}")
    }

    /// The column called `weight`, or else the one with a like name, or else the one of numbers.
    fn weight(&self, headings: &[Heading<'_>], count: usize, ends: Ends) -> Parsed<Option<usize>> {
        // Even `$5` is meant as a weight, and must be refused as one.
        let is_amount =
            |text: &&str| is_like_a_number(text.trim_start_matches(|c: char| !c.is_alphanumeric()));
        let rank = |column: usize| match headings.get(column) {
            _ if ends.contains(&column) => None,
            Some(heading) if heading.is(WEIGHTS) => Some(u8::from(!heading.is("weight"))),
            Some(heading) if heading.is_label() => None,
            _ if column < ends[0].min(ends[1]) && is_serial(self.rows, column) => None,
            _ => values(self.rows, column).iter().any(is_amount).then_some(2),
        };
        let best = (0..count).filter_map(|at| Some((rank(at)?, at))).min_set_by_key(|it| it.0);
        let Some(&(_, second)) = best.get(1) else { return Ok(best.first().map(|it| it.1)) };
        let at = headings.get(second).map_or(self.rows[0].get(second), |it| it.text);
        let remedy = "give --weight-column, or call the right one `weight`";
        refuse!(self.source, at, "more than one column could be the weight; {remedy}")
    }
}

/// Whether a row is a header in any words: they stand above a column of numbers, and name no node.
/// Or it is the header of pandas, which is empty above the numbers of the rows.
fn is_above_its_columns(row: &TableRow<'_>, below: &[TableRow<'_>]) -> bool {
    let width = below.iter().map(|it| it.fields.len()).max().unwrap_or(usize::MAX);
    let has_numbers = |column: usize| {
        let values = values(below, column);
        values.len() > usize::from(width == 2) && values.iter().all(|it| is_like_a_number(it))
    };
    let is_used = |name: &str| {
        !name.is_empty() && below.iter().flat_map(|it| &it.fields).any(|it| it.text == name)
    };
    let is_in_words = || {
        // A title has more words than the table has columns. A header's last may be empty.
        (row.fields.len() == width || Heading::new(row.get(0)).is_index())
            && (if width == 2 { (0..2).all(has_numbers) } else { (0..width).any(has_numbers) }
                || width == 2
                    && Heading::new(row.get(1)).is(WEIGHTS)
                    && is_numeric(below[0].get(1)))
            && !(0..2).any(|column| is_used(row.get(column)))
            && !row.fields.iter().any(|it| is_like_a_number(it.text))
    };
    row.fields.len() >= width.max(2)
        && (row.get(0).is_empty() && is_serial(below, 0) || is_in_words())
}
