//! Positions as people write them: `A=3,2,1 B= C=`, JSON, or a Ruby or Python literal.

use std::str::FromStr;

use statewalk::cli::input::{InputError, Source, Token, TokenKind, Tokens, offset, whole_number};

use super::position::letter;
use super::{Error, Position};
use crate::Parsed;

impl Position {
    /// Reads a position in any of its written forms.
    ///
    /// # Errors
    ///
    /// If the text is no legal position. The error points at the fault.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let (tokens, position) = (Tokens::new(source.text()), Self::EMPTY);
        let mut reader = PositionReader { source, tokens, position };
        reader.bracketed(PositionReader::posts)?;
        if let Some(Token { text, .. }) = reader.peek() {
            refuse!(source, text, "`{text}` follows the end of the position");
        } else if reader.position.posts.is_empty() {
            refuse!(source, reader.tokens.rest(), "there are no posts; {FORM}");
        }
        Ok(reader.position)
    }
}

impl FromStr for Position {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        Self::read(&Source::new("the position", text))
    }
}

const FORM: &str = "write a position as `A=3,2,1 B= C=`";

/// The next token that does more than part two others.
fn token<'a>(tokens: &mut Tokens<'a>) -> Option<Token<'a>> {
    tokens.find(|it| !matches!(it.kind, TokenKind::Separator | TokenKind::Bar | TokenKind::LineEnd))
}

/// A word or a quoted string, where it is, and the tokens after it.
type TextAhead<'a> = Option<(String, &'a str, Tokens<'a>)>;

struct PositionReader<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    position: Position,
}

impl<'a> PositionReader<'a> {
    fn peek(&self) -> Option<Token<'a>> {
        token(&mut self.tokens.clone())
    }

    fn text(&self, mut tokens: Tokens<'a>) -> Parsed<TextAhead<'a>> {
        let Some(first) = token(&mut tokens) else { return Ok(None) };
        let unclosed = || self.source.error(first.text, "this quote is not closed");
        let text = match first.kind {
            TokenKind::Word => first.text.to_owned(),
            TokenKind::Quote => tokens.string(first).ok_or_else(unclosed)?,
            _ => return Ok(None),
        };
        Ok(Some((text, first.text, tokens)))
    }

    /// A post's name with its `=`, if they come next. Ruby writes `:A =>`.
    fn name(&self) -> Parsed<TextAhead<'a>> {
        let mut tokens = self.tokens.clone();
        self.peek().filter(|it| it.text == ":").and_then(|_| token(&mut tokens));
        Ok(self.text(tokens)?.and_then(|(name, at, mut after)| {
            (token(&mut after)?.kind == TokenKind::Assign).then_some((name, at, after))
        }))
    }

    /// Reads something that may stand in one pair of brackets.
    fn bracketed(&mut self, contents: fn(&mut Self) -> Parsed) -> Parsed {
        let (opening, closing) = match self.peek().map(|token| token.text) {
            Some(opening @ "[") => (opening, "]"),
            Some(opening @ "{") => (opening, "}"),
            Some(opening @ "(") => (opening, ")"),
            _ => return contents(self),
        };
        token(&mut self.tokens);
        contents(self)?;
        match token(&mut self.tokens) {
            Some(next) if next.text == closing => Ok(()),
            Some(next) => refuse!(self.source, next.text, "expected `{closing}`"),
            None => refuse!(self.source, opening, "this bracket is not closed"),
        }
    }

    /// Reads named posts or, as in `[[3,2,1],[],[]]`, bare lists.
    fn posts(&mut self) -> Parsed {
        let are_bare = self.peek().is_some_and(|it| it.kind == TokenKind::Open);
        while let Some(next) = self.peek().filter(|it| it.kind != TokenKind::Close) {
            let bare = (are_bare && next.kind == TokenKind::Open)
                .then(|| (letter(self.position.posts.len()), next.text, self.tokens.clone()));
            let Some((name, at, after)) = self.name()?.or(bare) else {
                refuse!(self.source, next.text, "expected a post's name and `=`; {FORM}");
            };
            self.tokens = after;
            self.position.add_post(name).map_err(|fault| self.illegal(at, &fault))?;
            self.bracketed(Self::disks)?;
        }
        Ok(())
    }

    fn disks(&mut self) -> Parsed {
        loop {
            if let Some((_, at, _)) = self.name()? {
                // In `A=3,2,1B=` the digits could be a disk, or the beginning of a name.
                let is_joined = offset(self.tokens.rest().trim_start_matches(','), at) == 0;
                if is_joined && at.starts_with(|c: char| c.is_ascii_digit()) {
                    let remedy = "put a space before each post's name";
                    refuse!(self.source, at, "this could be a disk or a post; {remedy}");
                }
                return Ok(());
            }
            let Some((text, at, after)) = self.text(self.tokens.clone())? else { return Ok(()) };
            self.tokens = after;
            // Programs that export JSON write a size as `"3"` or `3.0`.
            let Some(disk) = whole_number(&text) else {
                let post = self.position.posts.last().map_or("", |post| &post.name);
                let advice = if text.starts_with(char::is_alphabetic) {
                    "a post's name ends with `=`, and needs quotes if it has a space".to_owned()
                } else {
                    format!("a size is a whole number from 1 to {}", u64::MAX)
                };
                refuse!(self.source, at, "`{text}` on post {post} is not a disk's size; {advice}");
            };
            self.position.add_disk(disk).map_err(|fault| self.illegal(at, &fault))?;
        }
    }

    fn illegal(&self, at: &str, fault: &Error) -> InputError {
        let advice = match fault {
            Error::OnSmallerDisk { .. } => "; list each post's disks from the bottom up",
            _ => "",
        };
        self.source.error(at, format!("{fault}{advice}"))
    }
}
