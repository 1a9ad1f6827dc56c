//! Exact-cover problems from files in Knuth's format, as an [`ExactCover`].

use std::fmt::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::input::{GridRow, GridRows, Source, offset, usual_width, whole_number};
use statewalk::cli::{Ink, Picture, Piece, Presenter, Puzzle, Visited, Visitor, shortened};
use statewalk::constraint::{CoverError, ExactCover, Selection};
use unicode_width::UnicodeWidthStr;

use crate::{Parsed, counted};

/// A wider table of items could not be read.
const WIDEST: f64 = 1200.0;
const ROW: f64 = 26.0;
/// The most options that are drawn, and the most columns of one's text in a list.
const MOST_OPTIONS: usize = 1000;
const MOST_COLUMNS: usize = 100;

/// Choose options that cover each item exactly once, or within its bounds
#[derive(clap::Args, Clone, Debug)]
pub struct CoverArgs {
    /// A line of items, then an option on each line; - for standard input
    file: PathBuf,
}

impl Puzzle for CoverArgs {
    const NAME: &str = "cover";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["shifts.dlx"];

    fn build(self, visitor: Visitor<'_>) -> Parsed<Visited> {
        let source = Source::read(&self.file)?;
        let file = CoverFile::read(&source)?;
        let problem = file.problem().map_err(|error| source.error("", error.to_string()))?;
        Ok(visitor.visit_with(&problem, &file))
    }
}

/// How often an item is covered.
type Times = RangeInclusive<u32>;

/// An exact-cover problem, as a file states it. It is public only for the tests and the fuzzer.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CoverFile {
    /// A secondary item has `None`.
    items: IndexMap<String, Option<Times>, RandomState>,
    colours: IndexSet<String, RandomState>,
    options: Vec<CoverOption>,
    /// The options with no primary item. No search chooses one, so they are left out.
    left_out: usize,
    /// The columns of a matrix that hold only words.
    unused: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct CoverOption {
    text: String,
    /// The index of each item, and of its colour if it has one.
    entries: Vec<(usize, Option<u32>)>,
    cost: Option<u32>,
}

impl CoverOption {
    /// Each item as it is written, with its colour, and its index.
    fn words(&self) -> impl Iterator<Item = (&str, usize)> {
        let words = self.text.split('|').take(1).flat_map(str::split_whitespace);
        words.zip(self.entries.iter().map(|&(item, _)| item))
    }
}

impl CoverFile {
    /// Reads a line that names the items, and then an option on each line. What is not that may be
    /// a matrix, with a row for each option.
    ///
    /// # Errors
    ///
    /// With the place of the first name that is malformed, unknown or repeated.
    pub fn read(source: &Source) -> Parsed<Self> {
        let is_matrix = || matches!(Self::read_matrix(source), Ok(Some(_)));
        match Self::read_named(source) {
            Ok(file) if file.items.len() == 2 && is_matrix() => {
                let fault = "`0` and `1` may be items or a row of a matrix; begin with other names";
                Err(source.error(source.text().trim_start(), fault))
            }
            named => named.or_else(|fault| Self::read_matrix(source)?.ok_or(fault)),
        }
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
            let written = row.texts().filter(|it| !it.is_empty()).map(whole_number).collect_vec();
            let counts_up = !written.contains(&None) && written.is_sorted_by(|a, b| a < b);
            written.iter().any(|it| matches!(it, Some(0 | 1)))
                && (bits(row) == row.cells.len() || row.cells.len() == width && !counts_up)
        };
        let Some(titles) = rows.iter().position(is_option) else { return Ok(None) };
        let (above, rows) = rows.split_at(titles);
        if 2 * rows.iter().map(bits).sum::<usize>() <= rows.iter().map(|it| it.cells.len()).sum() {
            return Ok(None);
        }
        let numbers = |row: &GridRow<'_>| row.texts().map(whole_number).collect_vec();
        let sizes = [[width, rows.len()], [rows.len(), width]].map(|it| it.map(|n| Some(n as u64)));
        let is_size = |row: &GridRow<'_>| sizes.iter().any(|it| numbers(row) == it);
        let heading = above.last().filter(|row| !is_size(row));
        let is_numbers = |row: &GridRow<'_>| !numbers(row).contains(&None);
        for row in above.iter().rev().skip(1).filter(|row| is_numbers(row) && !is_size(row)) {
            if row.cells.len() == 2 {
                let size = format!("which has {} rows of {width}", rows.len());
                refuse!(source, row.text, "this is not the size of the matrix below, {size}");
            } else if row.cells.len() > 2 {
                return Ok(None);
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

    fn add_item(&mut self, source: &Source, name: &str, times: Option<Times>) -> Parsed {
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
            match word.split_once('|') {
                Some(("", "")) if are_primary => are_primary = false,
                Some(("", "")) => refuse!(source, word, "only one `|` may stand among the items"),
                Some((bounds, name)) if are_primary => {
                    let times = read_bounds(bounds).map_err(|cause| source.error(word, cause))?;
                    self.add_item(source, name, Some(times))?;
                }
                Some(_) => refuse!(source, word, "a secondary item takes no bounds"),
                None => self.add_item(source, word, are_primary.then_some(1..=1))?,
            }
        }
        Ok(())
    }

    fn read_option(&mut self, source: &Source, line: &str, users: &mut [usize]) -> Parsed {
        let (names, cost) = line.split_once('|').unzip();
        let fault = "after `|` comes the option's cost, a whole number below 2^32";
        let cost = cost.map(|it| it.trim().parse().map_err(|_| source.error(it.trim(), fault)));
        let (names, cost) = (names.unwrap_or(line), cost.transpose()?);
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
            let colour = colour.map(|colour| self.colours.insert_full(colour.into()).0 as u32);
            entries.push((item, colour));
        }
        self.add(CoverOption { text: line.to_owned(), entries, cost });
        Ok(())
    }

    fn problem(&self) -> Result<ExactCover, CoverError> {
        let mut cover = ExactCover::builder();
        for (item, times) in self.items.values().enumerate() {
            match times {
                Some(times) => cover.primary_times([item], times.clone())?,
                None => cover.secondary([item])?,
            }
        }
        let has_costs = self.options.iter().any(|option| option.cost.is_some());
        for option in &self.options {
            let number = cover.coloured_option(option.entries.iter().copied())?;
            if has_costs {
                cover.cost(number, option.cost.unwrap_or(0))?;
            }
        }
        cover.build()
    }

    /// `None` if the items' names take too much room.
    fn table(&self, chosen: &[usize]) -> Option<Picture> {
        let least = self.colours.iter().map(|it| Piece::name_width(it)).fold(20.0, f64::max);
        let (mut edges, mut heading) = (vec![0.0], Piece::new());
        for (item, (name, times)) in self.items.iter().enumerate() {
            let right = edges[item] + Piece::name_width(name).max(least) + 4.0;
            edges.push(Some(right).filter(|&right| right <= WIDEST)?);
            let ink = if times.is_some() { Ink::Text } else { Ink::Muted };
            heading = heading.name([right.midpoint(edges[item]), ROW / 2.0], ink, Ink::Paper, name);
        }
        let size = [edges[self.items.len()], (chosen.len() + 1) as f64 * ROW];
        let rows = (1..).zip(chosen).map(|(row, &option)| {
            let mut piece = Piece::new().rect([0.0, 2.0], [size[0], 22.0], 5.0, Ink::Surface);
            for &(item, colour) in &self.options[option].entries {
                let ([left, right], ink) = ([edges[item], edges[item + 1]], Ink::Swatch(row));
                piece = piece.rect([left + 2.0, 2.0], [right - left - 4.0, 22.0], 5.0, ink);
                if let Some(colour) = colour {
                    let centre = [left.midpoint(right), ROW / 2.0];
                    piece = piece.name(centre, Ink::OnSwatch, ink, &self.colours[colour as usize]);
                }
            }
            piece.at([0.0, row as f64 * ROW])
        });
        Some(Picture::new(size, std::iter::once(heading).chain(rows)))
    }

    /// The chosen options, each by its text.
    fn list(&self, chosen: &[usize]) -> Picture {
        let texts = chosen.iter().map(|&option| &self.options[option].text).collect_vec();
        let texts = shortened(&texts, MOST_COLUMNS);
        let width = texts.iter().map(|text| Piece::name_width(text)).fold(24.0, f64::max) + 16.0;
        let across = (1..=12).rfind(|&count| count as f64 * width <= 640.0).unwrap_or(1);
        let boxes = texts.iter().enumerate().map(|(step, text)| {
            Piece::new()
                .rect([2.0; 2], [width - 4.0, 22.0], 5.0, Ink::Swatch(step))
                .name([width / 2.0, ROW / 2.0], Ink::OnSwatch, Ink::Swatch(step), text)
                .at([(step % across) as f64 * width, (step / across) as f64 * ROW])
        });
        let down = texts.len().div_ceil(across).max(1);
        Picture::new([across as f64 * width, down as f64 * ROW], boxes)
    }
}

/// An entry of a matrix. An empty one is a zero.
fn bit(cell: &str) -> Option<bool> {
    whole_number(cell).or(cell.is_empty().then_some(0)).filter(|&it| it < 2).map(|it| it == 1)
}

/// `2:3` or `2`.
fn read_bounds(text: &str) -> Result<Times, &'static str> {
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        (Ok(_), Ok(_)) => Err("the lower bound is above the upper one"),
        _ => Err("write bounds as in `2:3|C`, and spaces round the `|` before secondary items"),
    }
}

impl Presenter<ExactCover> for CoverFile {
    fn describe(&self) -> Option<String> {
        let (items, options) = (counted(self.items.len(), "item"), self.options.len());
        let free = self.options.iter().filter(|option| option.cost.is_none()).count();
        let (free, idle) = (if free < options { free } else { 0 }, self.left_out);
        let notes = [
            (free, format!("the cost is 0 for {} with no `|COST`", counted(free, "option"))),
            (idle, counted(idle, "option") + " with no primary item can never be chosen"),
            (self.unused, counted(self.unused, "column") + " of words will not be used"),
        ];
        let notes = notes.iter().filter(|it| it.0 > 0).map(|it| format!("\nNote: {}", it.1));
        Some(format!("Exact cover: {items}, {}{}", counted(options, "option"), notes.format("")))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("the chosen options cover the items".into())
    }

    fn write_state(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        let texts = chosen.options().iter().map(|&at| &self.options[at].text);
        write!(out, "{{{}}}", texts.format("; "))
    }

    /// The chosen options in the file's order, with a column for each item if those fit.
    fn write_diagram(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        let in_order = chosen.options().iter().copied().sorted_unstable();
        let options = in_order.map(|at| &self.options[at]).collect_vec();
        let mut widths = self.items.keys().map(|name| name.width()).collect_vec();
        for (word, item) in options.iter().flat_map(|option| option.words()) {
            widths[item] = widths[item].max(word.width());
        }
        if widths.iter().map(|width| width + 1).sum::<usize>() > 80 {
            return options.iter().try_for_each(|option| writeln!(out, "{}", option.text));
        }
        options.iter().try_for_each(|option| {
            let mut cells = vec!["."; widths.len()];
            option.words().for_each(|(word, item)| cells[item] = word);
            let pad = |(cell, width): (&str, &usize)| {
                cell.to_owned() + &" ".repeat(width.saturating_sub(cell.width()))
            };
            let cost = option.cost.map(|cost| format!("|{cost}"));
            let line = cells.into_iter().zip(&widths).map(pad).chain(cost).join(" ");
            writeln!(out, "{}", line.trim_end())
        })
    }

    fn write_action(&self, out: &mut impl Write, &option: &usize) -> fmt::Result {
        out.write_str(&self.options[option].text)
    }

    fn read_action(&self, _: &ExactCover, chosen: &Selection, text: &str) -> Result<usize, String> {
        let (names, cost) = text.split_once('|').unwrap_or((text, ""));
        let cost = cost.trim().parse().ok();
        let words = names.split_whitespace().sorted_unstable().collect_vec();
        let mut copies = self.options.iter().positions(|option| {
            option.entries.len() == words.len()
                && cost.is_none_or(|cost| option.cost == Some(cost))
                && option.words().all(|(word, _)| words.binary_search(&word).is_ok())
        });
        let first = copies.next().ok_or("no option has just these items")?;
        let unused = std::iter::once(first).chain(copies).find(|at| !chosen.options().contains(at));
        unused.ok_or_else(|| "this option is already chosen".to_owned())
    }

    /// A row for each chosen option, with a column for each item if those fit.
    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        let (all, shown) = (chosen.options().len(), chosen.options().len().min(MOST_OPTIONS));
        let chosen = &chosen.options()[..shown];
        let picture = self.table(chosen).unwrap_or_else(|| self.list(chosen));
        let note = format!("The first {shown} of {all} options.");
        Some(if shown < all { picture.note(note) } else { picture })
    }
}
