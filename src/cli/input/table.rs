//! Tables whose fields may hold any text: CSV by RFC 4180, and its typed relatives.
//!
//! The `csv` crate copies each field, which loses its place, and knows no runs of spaces, curly
//! quotes or comments. So rows are split here, and a test holds the result to that crate's.

use std::borrow::Cow;

use super::tokens::closing_quotes;

/// A table's separator is judged from this many of its records.
const SAMPLE: usize = 200;

/// What parts the fields of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// One ASCII character, such as `b','`.
    Mark(u8),
    /// Any run of spaces and tabs.
    Spaces,
}

/// A slice of the text, without its quotes or the spaces round it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Field<'a> {
    /// What it holds, in which a quote may still be doubled.
    pub text: &'a str,
    /// Whether it stood in quotes.
    pub is_quoted: bool,
}

impl<'a> Field<'a> {
    /// The text, with each doubled quote as one.
    #[inline]
    #[must_use]
    pub fn unescaped(self) -> Cow<'a, str> {
        if self.is_quoted && self.text.contains("\"\"") {
            self.text.replace("\"\"", "\"").into()
        } else {
            self.text.into()
        }
    }
}

/// A row of a table. It is one line, unless a quoted field holds a line break.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableRow<'a> {
    /// The row as it is written.
    pub text: &'a str,
    /// Its fields, without the empty ones at its end and any comment after them. There is at least
    /// one.
    pub fields: Vec<Field<'a>>,
    /// Whether it begins with `#` or `% `. Its fields are given, since a name may begin so too.
    pub is_comment: bool,
    /// A double quote that opens a field and does not close at its end.
    pub open_quote: Option<&'a str>,
}

impl<'a> TableRow<'a> {
    /// The text in a column, counted from 0. Past the last field it is an empty slice at that place.
    #[inline]
    #[must_use]
    pub fn get(&self, column: usize) -> &'a str {
        let last = || self.fields.last().map_or(self.text, |field| field.text);
        self.fields.get(column).map_or_else(|| &last()[last().len()..], |field| field.text)
    }
}

/// The rows of a table that hold something.
///
/// ```
/// use statewalk::cli::input::{TableRows, Separator};
///
/// let text = "from;to\n;\n“Mo; Rana”;Oslo # by night\n";
/// let last = TableRows::new(text, Separator::of(text)).last().unwrap();
/// assert_eq!([last.get(0), last.get(1), last.get(2)], ["Mo; Rana", "Oslo", ""]);
/// ```
#[derive(Clone, Debug)]
pub struct TableRows<'a> {
    rest: &'a str,
    separator: Separator,
    /// The bytes at which a bare field may end.
    stops: [bool; 256],
}

impl Separator {
    /// The mark that splits the most of a table's first rows, or spaces if none splits a fair share.
    /// Spaces split almost anything, so titles and the odd faulty row must not tip the choice.
    #[must_use]
    pub fn of(text: &str) -> Self {
        // If all rows are comments, they may be names such as `#oak`.
        let has_data = TableRows::new(text, Self::Spaces).any(|record| !record.is_comment);
        let splits = |by: Self| {
            let records = TableRows::new(text, by).filter(|record| record.is_comment != has_data);
            let is_split = |record: &TableRow<'_>| {
                // A mark that leaves half a pair of quotes on each side stood inside a name.
                let is_halved = |it: &&Field<'_>| {
                    !it.is_quoted && it.text.matches(['"', '“', '”']).count() == 1
                };
                record.fields.iter().filter(|field| !field.text.is_empty()).count() >= 2
                    && record.fields.iter().filter(is_halved).count() < 2
                    && record.open_quote.is_none()
                    && (by != Self::Mark(b'|') || record.text.contains("| "))
            };
            records.take(SAMPLE).filter(is_split).count()
        };
        // Of marks that tie the last wins, so that decimal commas do not hide semicolons.
        let marks = b"|,\t;".map(|mark| (splits(Self::Mark(mark)), Self::Mark(mark)));
        let best = marks.into_iter().max_by_key(|&(count, _)| count);
        let fair = best.filter(|&(count, _)| 2 * count >= splits(Self::Spaces).max(1));
        fair.map_or(Self::Spaces, |(_, mark)| mark)
    }

    #[inline]
    fn parts(self, byte: u8) -> bool {
        match self {
            Self::Mark(mark) => byte == mark,
            Self::Spaces => is_blank(byte),
        }
    }
}

#[inline]
fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

impl<'a> TableRows<'a> {
    /// The rows of a [`Source`](super::Source)'s text, or of a slice of it.
    #[must_use]
    pub fn new(text: &'a str, separator: Separator) -> Self {
        let stops = |byte| matches!(byte, b'\n' | b'#') || byte < 0x80 && separator.parts(byte);
        Self { rest: text, separator, stops: std::array::from_fn(|byte| stops(byte as u8)) }
    }

    /// Replaces `record` with the next row, and says whether there was one. Unlike `next`, it
    /// allocates nothing.
    #[inline]
    pub fn read(&mut self, record: &mut TableRow<'a>) -> bool {
        while !self.rest.is_empty() {
            let length = self.split(record);
            record.text = &self.rest[..length];
            self.rest = &self.rest[self.rest.len().min(length + 1)..];
            while record.fields.pop_if(|field| field.text.is_empty()).is_some() {}
            // A spreadsheet's empty row may have another separator, and Markdown has a rule.
            let filler = || if record.text.contains('|') { b" \t|-:" } else { b" \t,;\"" };
            let is_only = |filler: &[u8]| record.text.bytes().all(|byte| filler.contains(&byte));
            let has_text = record.text.bytes().any(|byte| byte.is_ascii_alphanumeric());
            if !record.fields.is_empty() && (has_text || !is_only(filler())) {
                return true;
            }
        }
        false
    }

    /// Splits the first row of the rest, and gives its length.
    #[inline]
    fn split(&self, record: &mut TableRow<'a>) -> usize {
        let (text, bytes) = (self.rest, self.rest.as_bytes());
        let mut at = self.skip_blanks(0);
        record.fields.clear();
        record.open_quote = None;
        record.is_comment =
            matches!(bytes[at..], [b'#', ..] | [b'%'] | [b'%', b' ' | b'\t' | b'\n' | b'%', ..]);
        loop {
            // Between tabs, the second field may be `#oak`.
            let may_be_name = record.fields.is_empty()
                || record.fields.len() == 1 && self.separator == Separator::Mark(b'\t');
            match bytes[at..] {
                [] | [b'\n', ..] => return at,
                [b'#', ref after @ ..]
                    if !record.fields.is_empty()
                        && is_blank(bytes[at - 1])
                        && (!may_be_name || after.starts_with(b" ")) =>
                {
                    return text[at..].find('\n').map_or(text.len(), |length| at + length);
                }
                _ => {}
            }
            let quoted = (!bytes[at].is_ascii_alphanumeric()).then(|| self.quoted(at, record));
            let (field, end) = quoted.flatten().unwrap_or_else(|| self.bare(at));
            record.fields.push(field);
            let is_parted = bytes.get(end).is_some_and(|&byte| self.separator.parts(byte));
            at = self.skip_blanks(end + usize::from(is_parted));
        }
    }

    /// Skips the blanks that are no separator of their own.
    #[inline]
    fn skip_blanks(&self, at: usize) -> usize {
        let is_skipped = |&&byte: &&u8| is_blank(byte) && self.separator != Separator::Mark(byte);
        at + self.rest.as_bytes()[at..].iter().take_while(is_skipped).count()
    }

    #[inline]
    fn bare(&self, start: usize) -> (Field<'a>, usize) {
        let (bytes, mut end) = (self.rest.as_bytes(), start);
        loop {
            end += bytes[end..].iter().take_while(|&&byte| !self.stops[usize::from(byte)]).count();
            // `C#` and `Gate #2` are names, and `Gate # 2` is one with a comment.
            let is_comment = || {
                let is_numbering = bytes.get(end + 1).is_some_and(u8::is_ascii_digit);
                end > start && is_blank(bytes[end - 1]) && !is_numbering
            };
            if bytes.get(end) != Some(&b'#') || is_comment() {
                let text = self.rest[start..end].trim_ascii_end();
                return (Field { text, is_quoted: false }, end);
            }
            end += 1;
        }
    }

    /// The field in quotes that begins here, if one does, and where it ends.
    fn quoted(&self, start: usize, record: &mut TableRow<'a>) -> Option<(Field<'a>, usize)> {
        /// Only this many apostrophes are passed over, so that a long line takes linear time.
        const MOST_APOSTROPHES: usize = 8;
        let opening = self.rest[start..].chars().next()?;
        let closing = if opening == '"' { &['"'] } else { closing_quotes(opening)? };
        let spans_lines = opening == '"' && !record.is_comment;
        let (first, mut passed) = (start + opening.len_utf8(), 0);
        let inside = &self.rest[first..];
        let mut marks = inside.match_indices(|c| closing.contains(&c) || c == '\n' && !spans_lines);
        while let Some((length, quote)) = marks.next().filter(|&(_, mark)| mark != "\n") {
            let after = first + length + quote.len();
            let next = self.skip_blanks(after);
            let end = if self.separator == Separator::Spaces { after } else { next };
            match self.rest.as_bytes().get(end) {
                Some(b'"') if quote == "\"" && end == after => _ = marks.next(),
                Some(&byte) if !self.stops[usize::from(byte)] || byte == b'#' && end == after => {
                    passed += 1;
                    if opening == '"' || passed > MOST_APOSTROPHES {
                        break;
                    }
                }
                _ => return Some((Field { text: inside[..length].trim(), is_quoted: true }, end)),
            }
        }
        // A lone single quote is an apostrophe, as in 's-Hertogenbosch.
        if closing.contains(&'"') {
            record.open_quote.get_or_insert(&self.rest[start..first]);
        }
        None
    }
}

impl<'a> Iterator for TableRows<'a> {
    type Item = TableRow<'a>;

    fn next(&mut self) -> Option<TableRow<'a>> {
        let mut record = TableRow::default();
        self.read(&mut record).then_some(record)
    }
}
