//! Splits a line of an edge list into fields, and works out what parts them.
//!
//! A CSV crate would do half of this. It would not part fields by runs of spaces, take curly
//! quotes or trailing comments, or say at which column a field stands.

use std::borrow::Cow;

use statewalk::cli::input::{InputError, Source};

use super::names::composed;
use super::weight::is_numeric;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Mark(char),
    /// Any run of spaces and tabs.
    Spaces,
}

/// A slice of the source, without its quotes or the spaces around it.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub(super) text: &'a str,
    is_quoted: bool,
}

impl<'a> Field<'a> {
    /// The text, with each doubled quote as one and its accents composed.
    pub(super) fn name(self) -> Cow<'a, str> {
        composed(if self.is_quoted && self.text.contains("\"\"") {
            self.text.replace("\"\"", "\"").into()
        } else {
            self.text.into()
        })
    }
}

/// A slice of a line, and what is wrong there.
pub(super) type Fault<'a> = (&'a str, &'static str);

const BLANKS: [char; 2] = [' ', '\t'];

impl Separator {
    fn parts(self, character: char) -> bool {
        match self {
            Self::Mark(mark) => character == mark,
            Self::Spaces => BLANKS.contains(&character),
        }
    }

    /// Skips the blanks that are no separator of their own.
    fn skip(self, text: &str) -> &str {
        text.trim_start_matches(|c| BLANKS.contains(&c) && self != Self::Mark(c))
    }

    /// Replaces `fields` with those of the line, less any comment and any empty ones at its end.
    pub(super) fn split<'a>(
        self,
        line: &'a str,
        fields: &mut Vec<Field<'a>>,
    ) -> Result<(), Fault<'a>> {
        fields.clear();
        let mut rest = self.skip(line);
        while !rest.is_empty() && !is_comment(line, rest) {
            let (field, after) = match self.quoted(rest)? {
                Some(quoted) => quoted,
                None => self.bare(line, rest),
            };
            fields.push(field);
            rest = self.skip(after.strip_prefix(|c| self.parts(c)).unwrap_or(after));
        }
        fields.truncate(
            fields.iter().rposition(|field| !field.text.is_empty()).map_or(0, |last| last + 1),
        );
        Ok(())
    }

    fn bare<'a>(self, line: &str, rest: &'a str) -> (Field<'a>, &'a str) {
        // Where a name may hold spaces, it may be `Gate #2`.
        let is_numbering = |at: usize| {
            self != Self::Spaces && rest[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let is_end = |&(at, c): &(usize, char)| {
            self.parts(c) || c == '#' && is_comment(line, &rest[at..]) && !is_numbering(at)
        };
        let (text, after) =
            rest.split_at(rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at));
        (Field { text: text.trim_end_matches(BLANKS), is_quoted: false }, after)
    }

    fn quoted(self, rest: &str) -> Result<Option<(Field<'_>, &str)>, Fault<'_>> {
        let mut characters = rest.chars();
        let (closers, is_double): (&[char], _) = match characters.next() {
            Some('"') => (&['"'], true),
            Some('“' | '„') => (&['”', '“'], true),
            Some('\'' | '‘') => (&['\'', '’'], false),
            _ => return Ok(None),
        };
        let inside = characters.as_str();
        let mut quotes = inside.match_indices(closers);
        while let Some((at, quote)) = quotes.next() {
            let after = &inside[at + quote.len()..];
            if quote == "\"" && after.starts_with('"') {
                quotes.next();
                continue;
            }
            let next = if self == Self::Spaces { after } else { self.skip(after) };
            if next.chars().next().is_none_or(|c| self.parts(c)) || is_comment(rest, next) {
                let text = inside[..at].trim_matches(BLANKS);
                return Ok(Some((Field { text, is_quoted: true }, next)));
            }
        }
        // A lone single quote is an apostrophe, as in 's-Hertogenbosch.
        if is_double {
            Err((rest, "this quote is not closed at the end of its field"))
        } else {
            Ok(None)
        }
    }

    /// The line's fields that hold something, if there are enough for an edge.
    fn edge(self, line: &str) -> Option<Vec<&str>> {
        let mut fields = Vec::new();
        self.split(line, &mut fields).ok()?;
        // A mark that leaves half a pair of quotes on each side stood inside a name.
        let is_torn = |field: &Field<'_>| {
            !field.is_quoted && field.text.matches(['"', '“', '”']).count() % 2 == 1
        };
        if fields.iter().filter(|field| is_torn(field)).count() >= 2 {
            return None;
        }
        let texts: Vec<_> =
            fields.iter().map(|field| field.text).filter(|text| !text.is_empty()).collect();
        (texts.len() >= 2).then_some(texts)
    }

    /// The mark that splits the most of the sample's lines, or spaces if none splits a fair share.
    /// Titles and the odd faulty line must not tip a file over to spaces, which split almost anything.
    pub(super) fn detect(source: &Source, sample: &[&str]) -> Result<Self, InputError> {
        let edges = |by: Self| sample.iter().filter_map(move |&line| Some((line, by.edge(line)?)));
        // Of marks that tie the last wins, so that decimal commas do not hide semicolons.
        let marks = [',', '\t', ';'].map(Self::Mark);
        let mark = marks.into_iter().max_by_key(|&by| edges(by).count()).unwrap_or(Self::Spaces);
        let is_fair = 2 * edges(mark).count() >= edges(Self::Spaces).count().max(1);
        let chosen = if is_fair { mark } else { Self::Spaces };

        // A mark may only seem to part two fields, as in `A B 1,5` or `A B<tab>3`.
        let is_spaced = |(line, fields): (&str, Vec<&str>)| match Self::Spaces.edge(line).as_deref()
        {
            Some(&[from, to, weight]) => {
                fields.len() == 2 && is_numeric(weight) && !from.contains(',') && !to.contains(',')
            }
            _ => false,
        };
        match (chosen, edges(chosen).next()) {
            (Self::Mark(','), _) if edges(chosen).all(is_spaced) => Ok(Self::Spaces),
            (Self::Mark('\t'), Some((line, _))) if edges(chosen).all(is_spaced) => Err(source.error(
                line,
                "this may or may not end in a weight; part all fields by tabs, or quote the names",
            )),
            _ => Ok(chosen),
        }
    }
}

/// Whether `rest`, a tail of `line`, is a comment: a `#` first on the line or after a blank.
fn is_comment(line: &str, rest: &str) -> bool {
    let before = &line[..line.len() - rest.len()];
    rest.starts_with('#') && (before.is_empty() || before.ends_with(BLANKS))
}
