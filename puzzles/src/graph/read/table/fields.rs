//! Splits a line into fields as people type them: between runs of spaces or marks, in any kind of
//! quotes, and before a comment. None of that is CSV, which `rows` hands to a library.

use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::graph::read) enum Separator {
    Mark(char),
    /// Any run of spaces and tabs.
    Spaces,
}

/// A slice of the source, without its quotes or the spaces around it.
#[derive(Clone, Copy)]
pub(in crate::graph::read) struct Field<'a> {
    pub(in crate::graph::read) text: &'a str,
    pub(super) is_quoted: bool,
}

impl<'a> Field<'a> {
    /// The text, with each doubled quote as one.
    #[inline]
    pub(in crate::graph::read) fn name(self) -> Cow<'a, str> {
        if self.is_quoted && self.text.contains("\"\"") {
            self.text.replace("\"\"", "\"").into()
        } else {
            self.text.into()
        }
    }
}

/// A slice of a line, and what is wrong there.
pub(in crate::graph::read) type Fault<'a> = (&'a str, &'static str);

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

    /// Replaces `fields` with those of the line, less any comment after the first and any empty
    /// ones at its end.
    pub(in crate::graph::read) fn split<'a>(
        self,
        line: &'a str,
        fields: &mut Vec<Field<'a>>,
    ) -> Result<(), Fault<'a>> {
        fields.clear();
        let mut rest = self.skip(line);
        while !rest.is_empty() {
            // Between tabs, the second node may be `#oak`.
            let is_name = fields.is_empty()
                || self == Self::Mark('\t') && fields.len() == 1 && !rest.starts_with("# ");
            if is_comment(line, rest) && !is_name {
                break;
            }
            let (field, after) = match self.quoted(rest)? {
                Some(quoted) => quoted,
                None => self.bare(line, rest),
            };
            fields.push(field);
            rest = self.skip(after.strip_prefix(|c| self.parts(c)).unwrap_or(after));
        }
        drop_empty_end(fields);
        Ok(())
    }

    fn bare<'a>(self, line: &str, rest: &'a str) -> (Field<'a>, &'a str) {
        // Where a name may hold spaces, it may be `Gate #2`.
        let is_numbering = |at: usize| {
            self != Self::Spaces && rest[at + 1..].starts_with(|c: char| c.is_ascii_digit())
        };
        let is_end = |&(at, c): &(usize, char)| {
            self.parts(c)
                || c == '#' && at > 0 && is_comment(line, &rest[at..]) && !is_numbering(at)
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
}

/// Whether `rest`, a tail of `line`, is a comment: a `#` first on the line or after a blank.
fn is_comment(line: &str, rest: &str) -> bool {
    let before = &line[..line.len() - rest.len()];
    rest.starts_with('#') && (before.is_empty() || before.ends_with(BLANKS))
}

#[inline]
pub(super) fn drop_empty_end(fields: &mut Vec<Field<'_>>) {
    while fields.pop_if(|field| field.text.is_empty()).is_some() {}
}
