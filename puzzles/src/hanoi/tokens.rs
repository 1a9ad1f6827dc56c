//! The words and marks of a written position.

use statewalk::cli::input::{InputError, Source};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name or a size, as it stands.
    Word,
    /// A name, with its quotes and escapes removed.
    Quoted(String),
    /// `=`, `=>` or `:`.
    Assign,
    /// An opening bracket, and the one that closes it.
    Open(char),
    Close,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    /// A slice of the source.
    pub(super) text: &'a str,
    /// What was skipped to get here: spaces, separators and comments.
    pub(super) gap: &'a str,
}

/// Reads tokens on demand, so that a huge input is refused at its first fault. Clone it to look
/// ahead.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    source: &'a Source,
    rest: &'a str,
}

const SEPARATORS: &str = ",;|";
const MARKS: &str = "=:[]{}()#";
const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, rest: source.text() }
    }

    pub(super) fn peek(&self) -> Result<Token<'a>, InputError> {
        self.clone().take()
    }

    pub(super) fn take(&mut self) -> Result<Token<'a>, InputError> {
        let gap = self.skip_gap();
        let (kind, length) = match self.rest.chars().next() {
            None => (Kind::End, 0),
            Some('=') => (Kind::Assign, if self.rest.starts_with("=>") { 2 } else { 1 }),
            Some(':') => (Kind::Assign, 1),
            Some('[') => (Kind::Open(']'), 1),
            Some('{') => (Kind::Open('}'), 1),
            Some('(') => (Kind::Open(')'), 1),
            Some(']' | '}' | ')') => (Kind::Close, 1),
            Some('"') => self.json_string()?,
            Some(quote) if DOUBLE_QUOTES.contains(&quote) => self.quoted(quote, &DOUBLE_QUOTES)?,
            Some(quote) if SINGLE_QUOTES.contains(&quote) => self.quoted(quote, &SINGLE_QUOTES)?,
            Some(_) => {
                let end = self.rest.find(|c| separates(c) || MARKS.contains(c));
                (Kind::Word, end.unwrap_or(self.rest.len()))
            }
        };
        let text;
        (text, self.rest) = self.rest.split_at(length);
        Ok(Token { kind, text, gap })
    }

    fn skip_gap(&mut self) -> &'a str {
        let before = self.rest;
        self.rest = before.trim_start_matches(separates);
        while self.rest.starts_with('#') || self.rest.starts_with("//") {
            self.rest = self.rest.trim_start_matches(|c| c != '\n').trim_start_matches(separates);
        }
        &before[..before.len() - self.rest.len()]
    }

    fn json_string(&self) -> Result<(Kind, usize), InputError> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        match strings.next() {
            Some(Ok(name)) => Ok((Kind::Quoted(name), strings.byte_offset())),
            _ => self.quoted('"', &DOUBLE_QUOTES),
        }
    }

    fn quoted(&self, opening: char, closing: &[char]) -> Result<(Kind, usize), InputError> {
        let (quote, inside) = self.rest.split_at(opening.len_utf8());
        match inside.match_indices(closing).next() {
            Some((end, last)) => {
                Ok((Kind::Quoted(inside[..end].to_owned()), quote.len() + end + last.len()))
            }
            None => Err(self.source.error(quote, "this quote is not closed")),
        }
    }
}

fn separates(c: char) -> bool {
    c.is_whitespace() || SEPARATORS.contains(c)
}
