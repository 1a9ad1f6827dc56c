//! Tiles and bags, as people write them.

use std::str::FromStr;

use itertools::Itertools;
use statewalk::cli::input::{
    InputError, Separator, Source, TableRow, TableRows, TokenKind, Tokens, offset, whole_number,
};

use super::{Bag, Tile};
use crate::Parsed;

/// The deepest that brackets may nest.
const MAX_NESTING: usize = 16;

/// The words that may stand before an opening bracket.
const LISTS: [&str; 8] = ["List", "Seq", "Vector", "Array", "list", "listOf", "List.of", "vec"];

/// The headings of the two columns, of which the earlier wins: `name` may head a further column.
const HEADINGS: [&[&str]; 2] = [
    &["tile", "tiles", "name", "kind", "type", "movement", "piece"],
    &["count", "counts", "number", "n", "quantity", "qty", "amount", "times"],
];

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
        let (text, separator) = (source.text(), Separator::of(source.text()));
        let (bag, waiting, uncounted, is_table, brackets) = Default::default();
        let mut reader = BagReader { source, bag, waiting, uncounted, is_table, brackets };
        // What stands above a header is a title, as long as it names no tile.
        let names_no_tile = |line: &&str| words(line).all(|word| Tile::named(word).is_none());
        let header = text.split_inclusive('\n').take_while(names_no_tile).filter_map(|line| {
            let record = TableRows::new(line, separator).next().filter(|it| !it.is_comment)?;
            Some((&text[offset(text, line) + line.len()..], columns(&record)?))
        });
        match header.last() {
            Some((below, (tile, Some(count)))) => {
                for row in TableRows::new(below, separator).filter(|row| !row.is_comment) {
                    if let Some(quote) = row.open_quote {
                        refuse!(source, quote, "this quote is not closed");
                    }
                    reader.name(words(row.get(tile)).exactly_one().unwrap_or(row.get(tile)))?;
                    reader.count(row.get(count))?;
                }
            }
            Some((below, _)) => reader.read_list(below)?,
            None => reader.read_list(without_declaration(text))?,
        }
        reader.finish()
    }
}

/// The column of the tiles and that of their counts, if a row is a header. It may be `Tiles:` alone.
fn columns(header: &TableRow<'_>) -> Option<(usize, Option<usize>)> {
    let column = |names: &[&str]| {
        let is = |name, text: &str| text.trim_end_matches(':').eq_ignore_ascii_case(name);
        names.iter().find_map(|name| header.fields.iter().position(|field| is(name, field.text)))
    };
    let (tile, count) = (column(HEADINGS[0])?, column(HEADINGS[1]));
    (count.is_some() || header.fields.len() == 1).then_some((tile, count))
}

/// The names, counts, brackets, line ends and signs of repetition in a text.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let kinds = [TokenKind::Word, TokenKind::Open, TokenKind::Close, TokenKind::LineEnd];
    let words = Tokens::new(text).filter(move |token| kinds.contains(&token.kind));
    let parts = words
        .flat_map(|token| token.text.split_inclusive(['*', '×']))
        .flat_map(|part| <[_; 2]>::from(part.split_at(part.trim_end_matches(['*', '×']).len())));
    // Dashes alone are a bullet, or the rule under a table's header.
    parts.filter(|part| !part.chars().all(|c| c == '-'))
}

/// A text without the `val name =` or `name: List[Tile] =` that begins a pasted declaration.
fn without_declaration(text: &str) -> &str {
    const KEYWORDS: [&str; 8] = ["val", "var", "let", "const", "lazy", "final", "mut", "def"];
    let mut tokens = Tokens::new(text);
    let line = tokens.by_ref().skip_while(|token| token.kind == TokenKind::LineEnd);
    let before = line
        .take_while(|token| token.kind != TokenKind::LineEnd)
        .take_while_inclusive(|it| it.text != "=");
    let before = before.take(16).map(|token| token.text).collect_vec();
    let keywords = before.iter().take_while(|word| KEYWORDS.contains(word)).count();
    let ([name, "="] | [name, ":", .., "="]) = before[keywords..] else { return text };
    // `LeftRight = 3` is a count, so without a keyword a list must follow a name that is no tile.
    let is_list = words(tokens.rest()).take(2).any(|word| "([{".contains(word));
    if keywords > 0 || is_list && Tile::named(name).is_none() { tokens.rest() } else { text }
}

struct BagReader<'a> {
    source: &'a Source,
    /// It is there once a tile has been named.
    bag: Option<Bag>,
    /// The last name, while a count may still follow it.
    waiting: Option<(Tile, &'a str)>,
    /// The first name that had no count.
    uncounted: Option<&'a str>,
    /// Whether a count has followed a name with no `*` between, so that every name needs one.
    is_table: bool,
    brackets: Vec<&'a str>,
}

impl<'a> BagReader<'a> {
    fn read_list(&mut self, text: &'a str) -> Parsed {
        let is_number =
            |word: &str| word.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric);
        let mut words = words(text).peekable();
        while let Some(word) = words.next() {
            match word {
                "\n" if self.brackets.is_empty() => self.add_uncounted()?,
                "\n" => {}
                "(" | "[" | "{" | ")" | "]" | "}" => self.bracket(word)?,
                "*" | "×" => match words.next() {
                    Some(count) if is_number(count) && self.waiting.is_some() => {
                        self.count(count)?;
                    }
                    _ => refuse!(self.source, word, "write repeats as `LeftRight*40`"),
                },
                _ if is_number(word) => {
                    self.is_table = true;
                    self.count(word)?;
                }
                _ if LISTS.contains(&word) && words.peek().is_some_and(|it| "([{".contains(it)) => {
                }
                _ => self.name(word)?,
            }
        }
        self.add_uncounted()
    }

    fn name(&mut self, name: &'a str) -> Parsed {
        self.add_uncounted()?;
        let error = |message| self.source.error(name, message);
        self.waiting = Some((Tile::named(name).ok_or_else(|| unknown(name, error))?, name));
        Ok(())
    }

    fn count(&mut self, text: &'a str) -> Parsed {
        let error = |message: String| self.source.error(text, message);
        let Some((tile, _)) = self.waiting.take() else {
            let rule = "a count comes after its tile, with nothing between its digits";
            return Err(error(format!("`{text}` follows no tile; {rule}")));
        };
        let fault = || error(format!("`{text}` is not a count; write a whole number in digits"));
        let count = whole_number(text).ok_or_else(fault)?.try_into().unwrap_or(u32::MAX);
        self.bag.get_or_insert_default().add(tile, count).map_err(|it| error(it.to_string()))
    }

    /// Adds the last name once, now that no count can follow it.
    fn add_uncounted(&mut self) -> Parsed {
        let Some((tile, name)) = self.waiting.take() else { return Ok(()) };
        self.uncounted.get_or_insert(name);
        let bag = self.bag.get_or_insert_default();
        bag.add(tile, 1).map_err(|fault| self.source.error(name, fault.to_string()))
    }

    fn bracket(&mut self, bracket: &'a str) -> Parsed {
        self.add_uncounted()?;
        match (self.brackets.last().copied(), bracket) {
            (Some("("), ")") | (Some("["), "]") | (Some("{"), "}") => _ = self.brackets.pop(),
            (Some(open), ")" | "]" | "}") => {
                refuse!(self.source, bracket, "`{bracket}` does not close `{open}`")
            }
            (None, ")" | "]" | "}") => refuse!(self.source, bracket, "`{bracket}` closes nothing"),
            _ if self.brackets.len() < MAX_NESTING => self.brackets.push(bracket),
            _ => refuse!(self.source, bracket, "brackets nest more than {MAX_NESTING} deep"),
        }
        Ok(())
    }

    fn finish(self) -> Parsed<Bag> {
        if let Some(open) = self.brackets.last() {
            refuse!(self.source, open, "`{open}` is never closed");
        } else if let Some(name) = self.uncounted.filter(|_| self.is_table) {
            refuse!(self.source, name, "`{name}` has no count, in a table of counts");
        }
        self.bag.ok_or_else(|| InputError::new(format!("{} names no tiles", self.source.name())))
    }
}
