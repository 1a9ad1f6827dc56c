//! Knuth's format for exact cover, and a matrix of zeros and ones.

use std::ops::RangeInclusive;

use crate::Parsed;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use statewalk::cli::input::{
    GridRow, GridRows, InputError, Source, offset, usual_width, whole_number,
};

/// An exact-cover problem, as a file states it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CoverFile {
    /// How often each item is covered; `None` for a secondary one.
    pub(super) items: IndexMap<String, Option<RangeInclusive<u32>>, RandomState>,
    pub(super) colours: IndexSet<String, RandomState>,
    pub(super) options: Vec<CoverOption>,
    /// The options with no primary item. No search chooses one, so they are left out.
    pub(super) left_out: usize,
    /// The columns of a matrix that hold only words.
    pub(super) unused: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CoverOption {
    pub(super) text: String,
    /// The index of each item, and of its colour if it has one.
    pub(super) entries: Vec<(usize, Option<usize>)>,
    pub(super) cost: Option<u32>,
}

impl CoverOption {
    /// Each item as it is written, with its colour.
    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split('|').take(1).flat_map(str::split_whitespace)
    }
}

impl CoverFile {
    /// Reads a line that names the items, and then an option on each line. What is not that may be
    /// a matrix, with a row for each option.
    ///
    /// # Errors
    ///
    /// With the place of the first name that is malformed, unknown or repeated.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let file = match Self::read_named(source) {
            Err(fault) => return Self::read_matrix(source).transpose().unwrap_or(Err(fault)),
            Ok(file) => file,
        };
        if file.items.len() == 2 && matches!(Self::read_matrix(source), Ok(Some(_))) {
            let message = "`0` and `1` may be items or a row of a matrix; begin with other names";
            return Err(source.error(source.text().trim_start(), message));
        }
        Ok(file)
    }

    fn read_named(source: &Source) -> Parsed<Self> {
        // The option that last used each item.
        let (mut file, mut users) = (Self::default(), Vec::new());
        for line in source.text().lines() {
            let line = file.uncommented(line.trim());
            if let Some(at) = line.matches(|c: char| c.is_control() && c != '\t').next() {
                refuse!(source, at, "a name cannot hold a control character");
            } else if file.items.is_empty() {
                file.read_items(source, line)?;
                users.resize(file.items.len(), usize::MAX);
            } else if !line.is_empty() {
                file.read_option(source, line, &mut users)?;
            }
        }
        if file.items.is_empty() {
            refuse!(source, "", "it has no line that names the items");
        }
        Ok(file)
    }

    /// A name may begin with almost anything, so a mark opens a comment only where it is a word of
    /// its own and no item. `//` and `/*` need no space after them.
    fn uncommented<'a>(&self, line: &'a str) -> &'a str {
        let opens_comment = |&(at, word): &(usize, &str)| {
            let is_mark =
                matches!(word, "#" | "%" | ";" | "--") && (at == 0 || !self.items.is_empty());
            (is_mark || word.starts_with("//") || word.starts_with("/*"))
                && !self.items.contains_key(word)
                || at == 0 && word.starts_with('|')
        };
        let comment = line.split_whitespace().enumerate().find(opens_comment);
        comment.map_or(line, |(_, word)| line[..offset(line, word)].trim_end())
    }

    /// Gives nothing unless the text is mostly zeros and ones. Titles and then names or a size may
    /// stand above them, and columns of words beside them.
    fn read_matrix(source: &Source) -> Parsed<Option<Self>> {
        let bits = |row: &GridRow<'_>| row.texts().filter(|it| bit(it).is_some()).count();
        let rows =
            GridRows::new(source.text()).filter(|it| it.text.contains(char::is_alphanumeric));
        let rows = rows.filter(|row| !row.cells.is_empty()).update(|row| {
            if row.cells.len() == 1 && row.cells[0].text.bytes().all(|it| it | 1 == b'1') {
                row.split_characters();
            }
        });
        let rows = rows.collect_vec();
        let width = usual_width(&rows);
        let is_option = |row: &GridRow<'_>| {
            let numbers = || row.texts().filter(|it| !it.is_empty()).map(whole_number);
            let counts_up =
                numbers().all(|it| it.is_some()) && numbers().is_sorted_by(|a, b| a < b);
            numbers().any(|it| matches!(it, Some(0 | 1)))
                && (bits(row) == row.cells.len() || row.cells.len() == width && !counts_up)
        };
        let Some(titles) = rows.iter().position(is_option) else { return Ok(None) };
        let (above, rows) = rows.split_at(titles);
        if 2 * rows.iter().map(bits).sum::<usize>() <= rows.iter().map(|it| it.cells.len()).sum() {
            return Ok(None);
        }
        let size = [width, rows.len()].map(|it| Some(it as u64)).into_iter().sorted();
        let is_size = |row: &GridRow<'_>| row.texts().map(whole_number).sorted().eq(size.clone());
        let heading = above.last().filter(|row| !is_size(row));
        let is_numbers = |row: &GridRow<'_>| row.texts().all(|it| whole_number(it).is_some());
        for row in above.iter().rev().skip(1).filter(|row| is_numbers(row) && !is_size(row)) {
            match row.cells.len() {
                1 => {}
                2 => refuse!(
                    source,
                    row.text,
                    "this is not the size of the matrix below, which has {} rows of {width}",
                    rows.len()
                ),
                _ => return Ok(None),
            }
        }
        if let Some(row) = heading.into_iter().chain(rows).find(|row| row.cells.len() != width) {
            refuse!(source, row.text, "each row of this matrix needs {width} cells");
        }
        let (mut file, mut columns) = (Self::default(), Vec::new());
        let has_zeros = rows.iter().flat_map(GridRow::texts).any(|it| whole_number(it) == Some(0));
        for column in 0..width {
            let name = heading.map(|row| row.cells[column].text);
            let mut cells = rows.iter().map(|row| row.cells[column].text);
            if cells.clone().all(str::is_empty) && name.map_or(has_zeros, str::is_empty) {
                // A spreadsheet's margin.
            } else if !cells.clone().any(|it| whole_number(it).is_some())
                && cells.any(|it| bit(it).is_none())
            {
                file.unused += 1;
            } else {
                columns.push(column);
                let number = columns.len().to_string();
                file.add_item(source, name.unwrap_or(&number), Some(1..=1))?;
            }
        }
        for row in rows {
            let cells = columns.iter().map(|&column| row.cells[column].text);
            if let Some(cell) = cells.clone().find(|it| bit(it).is_none()) {
                refuse!(source, cell, "`{cell}` is no entry of a matrix, which is 0 or 1");
            }
            let items = cells.positions(|cell| bit(cell) == Some(true)).collect_vec();
            let text = items.iter().filter_map(|&it| Some(file.items.get_index(it)?.0)).join(" ");
            let entries = items.into_iter().map(|item| (item, None)).collect();
            file.add(CoverOption { text, entries, cost: None });
        }
        Ok(Some(file))
    }

    fn add(&mut self, option: CoverOption) {
        if option.entries.iter().any(|&(item, _)| self.items[item].is_some()) {
            self.options.push(option);
        } else {
            self.left_out += 1;
        }
    }

    fn add_item(
        &mut self,
        source: &Source,
        name: &str,
        times: Option<RangeInclusive<u32>>,
    ) -> Parsed {
        if name.is_empty() || name.contains([':', '|']) {
            refuse!(source, name, "an item needs a name, with no `:` or `|` in it");
        } else if self.items.insert(name.to_owned(), times).is_some() {
            refuse!(source, name, "the item `{name}` is named twice");
        }
        Ok(())
    }

    fn read_items(&mut self, source: &Source, line: &str) -> Parsed {
        let mut are_primary = true;
        for word in line.split_whitespace() {
            match (word.split_once('|'), are_primary) {
                (Some(("", "")), true) => are_primary = false,
                (Some(("", "")), _) => {
                    refuse!(source, word, "only one `|` may stand among the items")
                }
                (Some(_), false) => refuse!(source, word, "a secondary item takes no bounds"),
                (Some((bounds, name)), true) => {
                    let times = read_bounds(bounds).map_err(|cause| source.error(word, cause))?;
                    self.add_item(source, name, Some(times))?;
                }
                (None, _) => self.add_item(source, word, are_primary.then_some(1..=1))?,
            }
        }
        Ok(())
    }

    fn read_option(&mut self, source: &Source, line: &str, users: &mut [usize]) -> Parsed {
        let (names, cost) =
            line.split_once('|').map_or((line, None), |(names, cost)| (names, Some(cost.trim())));
        let fault = "after `|` comes the option's cost, a whole number below 2^32";
        let cost =
            cost.map(|cost| cost.parse().map_err(|_| source.error(cost, fault))).transpose()?;
        let (mut entries, number) = (Vec::new(), self.options.len() + self.left_out);
        for word in names.split_whitespace() {
            let (name, colour) = word.split_once(':').map_or((word, None), |(n, c)| (n, Some(c)));
            let Some((item, _, times)) = self.items.get_full(name) else {
                let hint = if name.contains([',', ';']) { ", which spaces must part" } else { "" };
                let message = format!("`{name}` is not among the items of the first line{hint}");
                return Err(source.error(word, message).suggest(name, self.items.keys()));
            };
            if std::mem::replace(&mut users[item], number) == number {
                refuse!(source, word, "this option has `{name}` twice");
            } else if colour.is_some() && times.is_some() {
                refuse!(source, word, "only a secondary item takes a colour");
            } else if colour == Some("") {
                refuse!(source, word, "the colour is missing after `:`");
            }
            let colour = colour.map(|colour| self.colours.insert_full(colour.to_owned()).0);
            entries.push((item, colour));
        }
        self.add(CoverOption { text: line.to_owned(), entries, cost });
        Ok(())
    }
}

/// An entry of a matrix. An empty one is a zero.
fn bit(cell: &str) -> Option<bool> {
    whole_number(cell).or(cell.is_empty().then_some(0)).filter(|&it| it < 2).map(|it| it == 1)
}

/// `2:3` or `2`.
fn read_bounds(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        (Ok(_), Ok(_)) => Err("the lower bound is above the upper one"),
        _ => Err("write bounds as in `2:3|C`, and spaces round the `|` before secondary items"),
    }
}
