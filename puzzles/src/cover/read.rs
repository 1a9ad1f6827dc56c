//! Knuth's format for exact cover, and a matrix of zeros and ones.

use std::ops::RangeInclusive;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use statewalk::cli::input::{GridRow, GridRows, InputError, Source};

/// An exact-cover problem, as a file states it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CoverFile {
    /// How often each item is covered; `None` for a secondary one.
    pub(super) items: IndexMap<String, Option<RangeInclusive<u32>>, RandomState>,
    pub(super) colours: IndexSet<String, RandomState>,
    pub(super) options: Vec<CoverOption>,
    /// The options with no primary item. No search chooses one, so they are left out.
    pub(super) left_out: usize,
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
            Err(fault) => return Self::read_matrix(source).unwrap_or(Err(fault)),
            Ok(file) => file,
        };
        if file.items.len() == 2 && matches!(Self::read_matrix(source), Some(Ok(_))) {
            let message = "`0` and `1` may be items or a row of a matrix; begin with other names";
            return Err(source.error(source.text().trim_start(), message));
        }
        Ok(file)
    }

    fn read_named(source: &Source) -> Result<Self, InputError> {
        // The option that last used each item.
        let (mut file, mut users) = (Self::default(), Vec::new());
        for (number, line) in source.text().lines().enumerate() {
            let line = file.uncommented(line.trim());
            if let Some(at) = line.matches(|c: char| c.is_control() && c != '\t').next() {
                return Err(source.error(at, "a name cannot hold a control character"));
            } else if file.items.is_empty() {
                file.read_items(source, line)?;
                users.resize(file.items.len(), usize::MAX);
            } else if !line.is_empty() {
                file.read_option(source, line, &mut |item| {
                    std::mem::replace(&mut users[item], number) == number
                })?;
            }
        }
        if file.items.is_empty() {
            return Err(source.error("", "it has no line that names the items"));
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
        comment.map_or(line, |(_, word)| {
            line[..word.as_ptr().addr() - line.as_ptr().addr()].trim_end()
        })
    }

    /// Gives nothing unless the text is rows of zeros and ones, perhaps below names or a size.
    fn read_matrix(source: &Source) -> Option<Result<Self, InputError>> {
        let is_binary =
            |row: &GridRow<'_>| row.texts().all(|it| it.bytes().all(|bit| bit | 1 == b'1'));
        let rows = GridRows::new(source.text()).filter(|row| !row.cells.is_empty());
        let mut rows =
            rows.clone().take(2).any(|row| is_binary(&row)).then(|| rows.collect_vec())?;
        let heading = (!is_binary(rows.first()?)).then(|| rows.remove(0));
        rows.iter_mut().filter(|row| row.cells.len() == 1).for_each(GridRow::split_characters);
        let width = rows.first().filter(|_| rows.iter().all(is_binary))?.cells.len();
        let is_size = |row: &GridRow<'_>| {
            row.texts()
                .map(|it| it.parse().ok())
                .sorted()
                .eq([width, rows.len()].map(Some).into_iter().sorted())
        };
        let names = match heading.filter(|row| !is_size(row)) {
            Some(row) => row.texts().map(str::to_owned).collect_vec(),
            None => (1..=width).map(|column| column.to_string()).collect(),
        };
        let items = names.into_iter().map(|name| (name, Some(1..=1))).collect();
        let mut file = Self { items, ..Self::default() };
        for row in rows.iter().filter(|_| file.items.len() == width).collect_vec() {
            if row.cells.len() != width || row.texts().any(|cell| cell.len() > 1) {
                return Some(Err(source.error(
                    row.text,
                    format!("each row of this matrix needs {width} zeros and ones"),
                )));
            }
            let entries =
                row.texts().positions(|cell| cell == "1").map(|item| (item, None)).collect_vec();
            let text = entries
                .iter()
                .filter_map(|&(item, _)| Some(file.items.get_index(item)?.0))
                .join(" ");
            file.add(CoverOption { text, entries, cost: None });
        }
        (file.items.len() == width).then_some(Ok(file))
    }

    fn add(&mut self, option: CoverOption) {
        if option.entries.iter().any(|&(item, _)| self.items[item].is_some()) {
            self.options.push(option);
        } else {
            self.left_out += 1;
        }
    }

    fn read_items(&mut self, source: &Source, line: &str) -> Result<(), InputError> {
        let mut are_primary = true;
        for word in line.split_whitespace() {
            let refuse = |message: &str| Err(source.error(word, message));
            let (name, times) = match (word.split_once('|'), are_primary) {
                (Some(("", "")), true) => {
                    are_primary = false;
                    continue;
                }
                (Some(("", "")), false) => {
                    return refuse("only one `|` parts primary items from secondary");
                }
                (Some(_), false) => return refuse("a secondary item takes no bounds"),
                (Some((bounds, name)), true) => match read_bounds(bounds) {
                    Ok(times) => (name, Some(times)),
                    Err(cause) => return refuse(cause),
                },
                (None, _) => (word, are_primary.then_some(1..=1)),
            };
            if name.is_empty() || name.contains([':', '|']) {
                return refuse("an item needs a name, with no `:` or `|` in it");
            }
            if self.items.insert(name.to_owned(), times).is_some() {
                return refuse(&format!("the item `{name}` is named twice"));
            }
        }
        Ok(())
    }

    fn read_option(
        &mut self,
        source: &Source,
        line: &str,
        is_repeated: &mut dyn FnMut(usize) -> bool,
    ) -> Result<(), InputError> {
        let (names, cost) =
            line.split_once('|').map_or((line, None), |(names, cost)| (names, Some(cost.trim())));
        let fault = "after `|` comes the option's cost, a whole number below 2^32";
        let cost =
            cost.map(|cost| cost.parse().map_err(|_| source.error(cost, fault))).transpose()?;
        let mut entries = Vec::new();
        for word in names.split_whitespace() {
            let refuse = |message: &str| Err(source.error(word, message));
            let (name, colour) = word.split_once(':').map_or((word, None), |(n, c)| (n, Some(c)));
            let Some((item, _, times)) = self.items.get_full(name) else {
                let hint = if name.contains([',', ';']) { ", which spaces must part" } else { "" };
                let message = format!("`{name}` is not among the items of the first line{hint}");
                return Err(source.error(word, message).suggest(name, self.items.keys()));
            };
            if is_repeated(item) {
                return refuse(&format!("this option has `{name}` twice"));
            }
            let colour = match colour {
                Some(_) if times.is_some() => {
                    return refuse("only a secondary item takes a colour");
                }
                Some("") => return refuse("the colour is missing after `:`"),
                colour => colour.map(|colour| self.colours.insert_full(colour.to_owned()).0),
            };
            entries.push((item, colour));
        }
        self.add(CoverOption { text: line.to_owned(), entries, cost });
        Ok(())
    }
}

/// `2:3` or `2`.
fn read_bounds(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        (Ok(_), Ok(_)) => Err("the lower bound is above the upper one"),
        _ => Err(
            "write bounds as in `2|C` or `2:3|C`, and spaces round the `|` before secondary items",
        ),
    }
}
