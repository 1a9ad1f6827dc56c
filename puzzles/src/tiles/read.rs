//! Tiles and bags, as people write them.

use std::str::FromStr;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::columns::{COUNT_HEADERS, Columns, TILE_HEADERS, is};
use super::tokens::{Kind, tokens, without_declaration};
use super::{Bag, Tile, TooManyTiles};

/// The deepest that brackets may nest.
const MAX_NESTING: usize = 16;

/// The words that may stand before an opening bracket.
const LISTS: [&str; 8] = ["List", "Seq", "Vector", "Array", "list", "listOf", "List.of", "vec!"];

impl Tile {
    /// The tile of this name, in any letter case, with or without a `-` or `_` in it.
    pub(super) fn named(name: &str) -> Option<Self> {
        let mut letters = [0; "BottomRight".len()];
        let mut length = 0;
        for letter in name.bytes().filter(|letter| !b"-_".contains(letter)) {
            *letters.get_mut(length)? = letter;
            length += 1;
        }
        let is_named =
            |tile: &Self| tile.name().as_bytes().eq_ignore_ascii_case(&letters[..length]);
        Self::ALL.into_iter().find(is_named)
    }
}

/// Reads a name in any letter case: `InnerLeft`, `inner-left` or `INNER_LEFT`.
impl FromStr for Tile {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let name = text.trim();
        Self::named(name).ok_or_else(|| unknown(name, InputError::new))
    }
}

fn unknown(name: &str, error: impl FnOnce(String) -> InputError) -> InputError {
    error(format!("`{name}` is not a tile")).suggest(name, Tile::ALL.map(Tile::name))
}

/// Reads any of the forms of [`Bag::read`].
impl FromStr for Bag {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        Self::read(&Source::new("the bag", text))
    }
}

impl Bag {
    /// Reads tile names, with `LeftRight*40` for repeats; a list pasted from Scala, Python or JSON;
    /// or a table of tiles and counts, whose other columns are ignored.
    ///
    /// # Errors
    ///
    /// If the text is none of those, names no tile, or holds too many.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let mut lines = source.lines().filter(|line| tokens(line).next().is_some());
        let mut reader = Reader::new(source);
        // What stands above a header is a title, as long as it names no tile.
        let names_no_tile = |line: &&str| tokens(line).all(|(_, word)| Tile::named(word).is_none());
        let above = lines.clone().take_while(names_no_tile).map(|line| header(source, line));
        if let Some((at, layout)) =
            above.enumerate().filter_map(|(at, found)| Some((at, found?))).last()
        {
            reader.layout = layout;
            let header = lines.nth(at).unwrap_or_default();
            if let Layout::Columns(columns) = layout {
                return reader.read_columns(header, columns);
            }
        } else if let Some(first) = lines.next() {
            reader.read_line(without_declaration(first))?;
        }
        lines.try_for_each(|line| reader.read_line(line))?;
        reader.finish()
    }
}

/// How names and counts are arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// Names alone, or with `*` and a count.
    List,
    /// Every name is followed by a count.
    Table,
    /// Every line is a count and a name.
    CountFirst,
    /// A table with further columns, which are ignored.
    Columns(Columns),
}

/// The layout that a line announces, if it is a header.
fn header(source: &Source, line: &str) -> Option<Layout> {
    // An empty first heading, as above a column that numbers the rows, may have been trimmed off.
    let start = offset(source, line);
    let line =
        &source.text()[source.text()[..start].trim_end_matches('\t').len()..start + line.len()];
    let columns = Columns::named(line).map(Layout::Columns);
    if line.starts_with([',', ';']) || line.starts_with('\t') && line.matches('\t').count() > 1 {
        return columns.or_else(|| header_of_words(line));
    }
    header_of_words(line).or(columns)
}

/// Where a slice of the source begins.
fn offset(source: &Source, slice: &str) -> usize {
    slice.as_ptr().addr() - source.text().as_ptr().addr()
}

fn header_of_words(line: &str) -> Option<Layout> {
    match tokens(line).map(|(_, word)| word).take(3).collect_vec()[..] {
        [a] if is(&TILE_HEADERS, a) => Some(Layout::List),
        [a, b] if is(&TILE_HEADERS, a) && is(&COUNT_HEADERS, b) => Some(Layout::Table),
        [a, b] if is(&COUNT_HEADERS, a) && is(&TILE_HEADERS, b) => Some(Layout::CountFirst),
        _ => None,
    }
}

struct Reader<'a> {
    source: &'a Source,
    layout: Layout,
    bag: Bag,
    has_entries: bool,
    /// The last name, while a count may still follow it.
    waiting: Option<(Tile, &'a str)>,
    /// The first name that had no count.
    uncounted: Option<&'a str>,
    brackets: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        let (layout, bag, brackets) = (Layout::List, Bag::new(), Vec::new());
        Self { source, layout, bag, has_entries: false, waiting: None, uncounted: None, brackets }
    }

    /// Reads the rows below a header of more than a tile and a count.
    fn read_columns(mut self, header: &'a str, columns: Columns) -> Result<Bag, InputError> {
        let rest = &self.source.text()[offset(self.source, header)..];
        for row in columns.rows(rest.split_once('\n').map_or("", |(_, below)| below)) {
            let (name, count) = row.map_err(|(at, fault)| self.source.error(at, fault))?;
            self.name(name)?;
            self.count(count)?;
        }
        self.finish()
    }

    fn read_line(&mut self, line: &'a str) -> Result<(), InputError> {
        if self.layout == Layout::CountFirst {
            let Some(((Kind::Number, count), (Kind::Word, name))) = tokens(line).collect_tuple()
            else {
                return Err(self.source.error(line, "expected a count and a tile"));
            };
            self.name(name)?;
            return self.count(count);
        }
        let mut tokens = tokens(line).peekable();
        while let Some((kind, text)) = tokens.next() {
            let opens = tokens.peek().is_some_and(|&(kind, _)| kind == Kind::Open);
            match kind {
                Kind::Word if opens && LISTS.contains(&text) => {}
                Kind::Word => self.name(text)?,
                Kind::Number => {
                    self.layout = Layout::Table;
                    self.count(text)?;
                }
                Kind::Times => match tokens.next() {
                    Some((Kind::Number, count)) if self.waiting.is_some() => self.count(count)?,
                    _ => return Err(self.source.error(text, "write repeats as `LeftRight*40`")),
                },
                Kind::Open | Kind::Close => self.bracket(text)?,
                Kind::Stray => return Err(self.source.error(text, format!("unexpected `{text}`"))),
            }
        }
        if self.brackets.is_empty() { self.add_uncounted() } else { Ok(()) }
    }

    fn name(&mut self, name: &'a str) -> Result<(), InputError> {
        self.add_uncounted()?;
        let error = |message| self.source.error(name, message);
        self.waiting = Some((Tile::named(name).ok_or_else(|| unknown(name, error))?, name));
        self.has_entries = true;
        Ok(())
    }

    fn count(&mut self, text: &'a str) -> Result<(), InputError> {
        let error = |message: String| self.source.error(text, message);
        let Some((tile, _)) = self.waiting.take() else {
            let rule = "a count comes after its tile, with nothing between its digits";
            return Err(error(format!("`{text}` follows no tile; {rule}")));
        };
        // A spreadsheet may write 3 as 3.0, but 3.000 may mean thousands.
        let digits = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
        if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(error(format!("`{text}` is not a count; write a whole number in digits")));
        }
        let added = digits.parse().map_err(|_| TooManyTiles).and_then(|n| self.bag.add(tile, n));
        added.map_err(|fault| error(fault.to_string()))
    }

    /// Adds the last name once, now that no count can follow it.
    fn add_uncounted(&mut self) -> Result<(), InputError> {
        let Some((tile, name)) = self.waiting.take() else { return Ok(()) };
        self.uncounted.get_or_insert(name);
        self.bag.add(tile, 1).map_err(|fault| self.source.error(name, fault.to_string()))
    }

    fn bracket(&mut self, bracket: &'a str) -> Result<(), InputError> {
        self.add_uncounted()?;
        let fault = match (self.brackets.last().copied(), bracket) {
            (Some("("), ")") | (Some("["), "]") | (Some("{"), "}") => {
                self.brackets.pop();
                return Ok(());
            }
            (Some(open), ")" | "]" | "}") => format!("`{bracket}` does not close `{open}`"),
            (None, ")" | "]" | "}") => format!("`{bracket}` closes nothing"),
            _ if self.brackets.len() < MAX_NESTING => {
                self.brackets.push(bracket);
                return Ok(());
            }
            _ => format!("brackets nest more than {MAX_NESTING} deep"),
        };
        Err(self.source.error(bracket, fault))
    }

    fn finish(self) -> Result<Bag, InputError> {
        if let Some(open) = self.brackets.last() {
            Err(self.source.error(open, format!("`{open}` is never closed")))
        } else if let Some(name) = self.uncounted.filter(|_| self.layout != Layout::List) {
            Err(self.source.error(name, format!("`{name}` has no count, in a table of counts")))
        } else if self.has_entries {
            Ok(self.bag)
        } else {
            Err(InputError::new(format!("{} names no tiles", self.source.name())))
        }
    }
}
