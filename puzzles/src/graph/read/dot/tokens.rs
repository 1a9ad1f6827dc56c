//! The tokens of the DOT language.

use std::borrow::Cow;

use statewalk::cli::input::{InputError, Source};

use crate::graph::read::text::end_of;

/// A slice of the source: a word, a number, a string with its quotes or its angle brackets, an edge
/// operator or a mark. It is empty at the end.
#[derive(Clone, Copy)]
pub(super) struct Token<'a>(pub(super) &'a str);

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];

impl<'a> Token<'a> {
    /// Keywords may be in any letter case.
    pub(super) fn is(self, text: &str) -> bool {
        self.0.eq_ignore_ascii_case(text)
    }

    pub(super) fn is_id(self) -> bool {
        let is_operator = self.is("->") || self.is("--");
        self.0.starts_with(|c| is_in_word(c) || matches!(c, '"' | '<' | '-' | '.'))
            && !is_operator
            && !KEYWORDS.iter().any(|keyword| self.is(keyword))
    }

    /// An id without its quotes, and with its escapes as written.
    pub(super) fn raw(self) -> &'a str {
        if self.0.starts_with(['"', '<']) { &self.0[1..self.0.len() - 1] } else { self.0 }
    }

    /// An id's text. The only escapes of the language are those of a quote and of a line break.
    pub(super) fn text(self) -> Cow<'a, str> {
        if !self.0.starts_with('"') || !self.0.contains('\\') {
            return self.raw().into();
        }
        self.raw().replace("\\\"", "\"").replace("\\\n", "").into()
    }
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

pub(super) struct Tokens<'a> {
    source: &'a Source,
    pub(super) next: Token<'a>,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source) -> Result<Self, InputError> {
        let mut tokens = Self { source, next: Token(""), rest: source.text() };
        tokens.take()?;
        Ok(tokens)
    }

    pub(super) fn take(&mut self) -> Result<Token<'a>, InputError> {
        self.skip_comments()?;
        let rest = self.rest;
        let unclosed = || self.source.error(&rest[..1], "this is not closed");
        let until = |from: usize, is_inside: fn(char) -> bool| {
            rest[from..].find(|c| !is_inside(c)).map_or(rest.len(), |length| from + length)
        };
        let length = match rest.as_bytes() {
            [] => 0,
            [b'-', b'>' | b'-', ..] => 2,
            [b'"', inside @ ..] => {
                let mut is_escaped = false;
                let closes = |&byte: &u8| {
                    let was_escaped = is_escaped;
                    is_escaped = !was_escaped && byte == b'\\';
                    !was_escaped && byte == b'"'
                };
                inside.iter().position(closes).ok_or_else(unclosed)? + 2
            }
            [b'<', ..] => {
                let mut depth = 0;
                let closes = |byte: u8| {
                    depth += i64::from(byte == b'<') - i64::from(byte == b'>');
                    depth == 0
                };
                rest.bytes().position(closes).ok_or_else(unclosed)? + 1
            }
            // Graphviz would split `1e5` or `2nd` in two, with a warning. Nobody means that.
            [b'-' | b'.' | b'0'..=b'9', ..] => until(1, |c| is_in_word(c) || c == '.'),
            _ => until(0, is_in_word).max(1),
        };
        self.rest = &rest[length..];
        Ok(std::mem::replace(&mut self.next, Token(&rest[..length])))
    }

    /// Takes the next token if it is this one.
    pub(super) fn skip(&mut self, text: &str) -> Result<bool, InputError> {
        Ok(self.next.is(text) && self.take().map(|_| true)?)
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<(), InputError> {
        if self.skip(text)? { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    /// An id's first token, and its text, which `+` may join from several strings.
    pub(super) fn id(&mut self) -> Result<(Token<'a>, Cow<'a, str>), InputError> {
        let part = |tokens: &mut Self| {
            if tokens.next.is_id() { tokens.take() } else { Err(tokens.unexpected("a name")) }
        };
        let first = part(self)?;
        let mut text = first.text();
        while self.skip("+")? {
            text.to_mut().push_str(&part(self)?.text());
        }
        Ok((first, text))
    }

    pub(super) fn unexpected(&self, wanted: &str) -> InputError {
        self.source.error(self.next.0, format!("expected {wanted} in DOT"))
    }

    fn skip_comments(&mut self) -> Result<(), InputError> {
        loop {
            let rest = self.rest.trim_start();
            self.rest = if rest.starts_with("//") || rest.starts_with('#') {
                rest.split_once('\n').map_or(end_of(rest), |(_, below)| below)
            } else if let Some(inside) = rest.strip_prefix("/*") {
                let unclosed = || self.source.error(&rest[..2], "this comment is not closed");
                inside.split_once("*/").ok_or_else(unclosed)?.1
            } else {
                self.rest = rest;
                return Ok(());
            };
        }
    }
}
