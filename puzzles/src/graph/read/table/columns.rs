//! Which columns of a table hold the two nodes, the weight and the direction: by the user's options,
//! by known names, or by position where nothing contradicts that.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::headings::{Heading, likely_ends, sure_ends};
use super::rows::Row;
use crate::graph::read::options::Options;
use crate::graph::read::weight::is_like_a_number;
use crate::graph::report::Column;

const CHOOSE_ENDS: &str = "give --source-column and --target-column";

#[derive(Clone, Default)]
pub(super) struct Columns {
    pub(super) ends: [usize; 2],
    pub(super) weight: Option<usize>,
    /// Gephi's `Type`.
    pub(super) direction: Option<usize>,
    /// How many a row may have.
    pub(super) count: usize,
    pub(super) weight_name: Option<Column>,
    pub(super) notes: Vec<String>,
}

/// Whether a value in a column of directions means both ways.
pub(super) fn is_two_way(value: &str) -> Option<bool> {
    let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(value));
    let is_two_way = is(&["undirected", "mutual", "false"]);
    (is_two_way || is(&["directed", "true"])).then_some(is_two_way)
}

/// The values of a column that are not empty.
pub(super) fn values<'a>(rows: &[Row<'a>], column: usize) -> Vec<&'a str> {
    let texts = rows.iter().filter_map(|(_, fields)| Some(fields.get(column)?.text));
    texts.filter(|text| !text.is_empty()).collect()
}

/// Whether a column counts its rows, from zero or from one.
pub(super) fn is_serial(rows: &[Row<'_>], column: usize) -> bool {
    let values = values(rows, column);
    let counts_from =
        |first: usize| values.iter().zip(first..).all(|(text, n)| text.parse() == Ok(n));
    !values.is_empty() && (counts_from(0) || counts_from(1))
}

impl Columns {
    /// `FROM TO [WEIGHT]`, after `indent` empty columns.
    pub(super) fn plain(indent: usize, is_weighted: bool) -> Self {
        let weight = is_weighted.then_some(indent + 2);
        Self {
            ends: [indent, indent + 1],
            weight,
            count: indent + 2 + usize::from(is_weighted),
            weight_name: weight.map(|column| Column::Number(column + 1)),
            ..Self::default()
        }
    }
}

/// What is known of a table, from which its columns are chosen.
pub(super) struct Table<'t, 'a> {
    pub(super) source: &'t Source,
    pub(super) options: &'t Options,
    /// Empty if there is no header.
    pub(super) headings: Vec<Heading<'a>>,
    /// The first rows of edges, and the number of empty columns to their left.
    pub(super) rows: &'t [Row<'a>],
    pub(super) indent: usize,
    pub(super) count: usize,
    /// The header, or else the first row.
    pub(super) at: &'a str,
}

impl Table<'_, '_> {
    pub(super) fn columns(&self) -> Result<Columns, InputError> {
        let ends = self.ends()?;
        let is_direction = |column: usize| {
            let values = values(self.rows, column);
            let heading = &self.headings[column];
            let is_named = heading.is(&["directed"])
                || heading.is(&["type"]) && values.iter().all(|value| value.len() > "false".len());
            is_named && !values.is_empty() && values.iter().all(|it| is_two_way(it).is_some())
        };
        let direction = (0..self.headings.len()).find(|&column| is_direction(column));
        let mut notes = Vec::new();
        if !self.headings.is_empty() && (ends != [0, 1] || self.count > 3) {
            notes.push(format!("edges lead from {} to {}", self.name(ends[0]), self.name(ends[1])));
        }
        let weight = self.weight(ends, &mut notes)?;
        let weight_name = weight.map(|column| self.name(column));
        Ok(Columns { ends, weight, direction, count: self.count, weight_name, notes })
    }

    fn name(&self, column: usize) -> Column {
        match self.headings.get(column).filter(|heading| !heading.text.is_empty()) {
            Some(heading) => Column::Name(heading.text.into()),
            None => Column::Number(column + 1),
        }
    }

    /// The column that an option gives, by its number or its heading.
    fn chosen(&self, option: &str, given: Option<&str>) -> Result<Option<usize>, InputError> {
        let Some(given) = given else { return Ok(None) };
        let fault = |why: String| self.source.error(self.at, format!("{option}: {why}"));
        if let Ok(number) = given.parse::<usize>() {
            let range = format!("the columns are numbered from 1 to {}", self.count);
            return if (1..=self.count).contains(&number) {
                Ok(Some(number - 1))
            } else {
                Err(fault(range))
            };
        }
        let texts = self.headings.iter().map(|heading| heading.text);
        let exact = texts.clone().positions(|text| text == given).collect_vec();
        let loose = texts.clone().positions(|text| text.to_lowercase() == given.to_lowercase());
        match (&exact[..], &loose.collect_vec()[..]) {
            (&[only], _) | (_, &[only]) => Ok(Some(only)),
            (_, []) => Err(fault(format!("no column is called `{given}`")).suggest(given, texts)),
            _ => Err(fault(format!("several columns are called `{given}`; give its number"))),
        }
    }

    fn ends(&self) -> Result<[usize; 2], InputError> {
        let from = self.chosen("--source-column", self.options.source_column.as_deref())?;
        let to = self.chosen("--target-column", self.options.target_column.as_deref())?;
        let named = sure_ends(&self.headings).or_else(|| likely_ends(&self.headings));
        let ends = match (from, to, named) {
            (Some(from), Some(to), _) => [from, to],
            (_, _, Some(named)) => [from.unwrap_or(named[0]), to.unwrap_or(named[1])],
            (Some(from), None, None) => [from, from + 1],
            (None, Some(to), None) => [to.saturating_sub(1), to],
            (None, None, None) => self.by_position()?,
        };
        if ends[0] == ends[1] || ends[1] >= self.count {
            return Err(self
                .source
                .error(self.at, format!("an edge needs two columns of nodes; {CHOOSE_ENDS}")));
        }
        Ok(ends)
    }

    fn by_position(&self) -> Result<[usize; 2], InputError> {
        let Self { headings, rows, .. } = self;
        let first =
            self.indent + usize::from(headings.get(self.indent).is_some_and(Heading::is_unnamed));
        let Some(rest @ [from, to, others @ ..]) = headings.get(first..) else {
            return Ok([first, first + 1]);
        };
        let has_weights = self.options.weight_column.is_some();
        let against = if from.is_index() && !others.is_empty() {
            Some((from, "the first column may number the rows"))
        } else if let Some(weight) =
            [from, to].into_iter().find(|it| it.is_weight() && others.is_empty())
        {
            Some((weight, "the header names one column of nodes, and an edge needs two"))
        } else if let Some(misplaced) =
            [(from, 1), (to, 0)].iter().find(|(it, end)| it.end() == Some(*end))
        {
            Some((misplaced.0, "this column stands where the other end of an edge would"))
        } else if let Some(weight) = [from, to].into_iter().find(|it| it.is(&["weight", "cost"])) {
            Some((weight, "the weights stand where a node would"))
        } else if others.len() > 1 && !has_weights {
            Some((&rest[3], "no heading says which columns hold the nodes"))
        } else {
            let is_third_a_node = !values(rows, first + 2).iter().all(|it| is_like_a_number(it));
            others
                .first()
                .filter(|it| {
                    it.end().is_some()
                        || is_third_a_node && !it.is_label() && !it.is_weight() && !has_weights
                })
                .map(|third| (third, "this column may hold nodes"))
        };
        match against {
            Some((heading, why)) => {
                Err(self.source.error(heading.text, format!("{why}; {CHOOSE_ENDS}")))
            }
            None => Ok([first, first + 1]),
        }
    }

    fn weight(
        &self,
        ends: [usize; 2],
        notes: &mut Vec<String>,
    ) -> Result<Option<usize>, InputError> {
        if self.options.weight_column.is_some() {
            let chosen = self.chosen("--weight-column", self.options.chosen_weight())?;
            if chosen.is_some_and(|column| ends.contains(&column)) {
                return Err(self.source.error(
                    self.at,
                    format!("--weight-column: that column holds nodes; {CHOOSE_ENDS}"),
                ));
            }
            return Ok(chosen);
        }
        let others = || (0..self.count).filter(|column| !ends.contains(column));
        let named = |test: &dyn Fn(&Heading<'_>) -> bool| {
            others().filter(|&column| self.headings.get(column).is_some_and(test)).collect_vec()
        };
        // Even `$5` is meant as a weight, and must be refused as one.
        let is_amount =
            |text: &&str| is_like_a_number(text.trim_start_matches(|c: char| !c.is_alphanumeric()));
        let may_be_weights = |&column: &usize| {
            let is_index = column < ends[0].min(ends[1]) && is_serial(self.rows, column);
            !self.headings.get(column).is_some_and(Heading::is_label)
                && !is_index
                && values(self.rows, column).iter().any(is_amount)
        };
        let kinds = [
            named(&|it| it.is(&["weight"])),
            named(&|it| it.is_weight()),
            others().filter(may_be_weights).collect(),
        ];
        match kinds.iter().enumerate().find(|(_, columns)| !columns.is_empty()).map(|(kind, it)| (kind, &it[..])) {
            Some((_, &[_, second, ..])) => Err(self.source.error(
                self.headings.get(second).map_or(self.at, |heading| heading.text),
                "more than one column could be the weight; give --weight-column, or call the right one `weight`",
            )),
            Some((kind, &[only])) => {
                let is_time = |it: &Heading<'_>| it.is(&["timestamp", "year", "date", "unixtime", "ts"]);
                if kind == 2 && self.headings.get(only).is_some_and(is_time) {
                    notes.push(format!("{} is the only column of numbers; --weight-column none ignores it", self.name(only)));
                }
                Ok(Some(only))
            }
            _ => Ok(None),
        }
    }
}
