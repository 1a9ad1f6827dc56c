//! Positions as people write them: `A=3,2,1 B= C=`, JSON, or a Ruby or Python literal.

use std::str::FromStr;

use statewalk::cli::input::{InputError, Source, Token, TokenKind, Tokens, whole_number};

use super::position::letter;
use super::{Error, Position};

impl Position {
    /// Reads a position in any of its written forms.
    ///
    /// # Errors
    ///
    /// If the text is no legal position. The error points at the fault.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let cursor = TokenCursor { source, tokens: Tokens::new(source.text()) };
        let mut reader = PositionReader { cursor, position: Self::without_posts() };
        reader.bracketed(PositionReader::posts)?;
        let rest = reader.cursor.tokens.rest();
        match reader.cursor.token() {
            Some(next) => {
                Err(source
                    .error(next.text, format!("`{}` follows the end of the position", next.text)))
            }
            None if reader.position.posts.is_empty() => {
                Err(source.error(rest, format!("there are no posts; {FORM}")))
            }
            None => Ok(reader.position),
        }
    }
}

impl FromStr for Position {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        Self::read(&Source::new("the position", text))
    }
}

const FORM: &str = "write a position as `A=3,2,1 B= C=`";

/// A place among the tokens. Clone it to look ahead.
#[derive(Clone)]
struct TokenCursor<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
}

impl<'a> TokenCursor<'a> {
    /// The next token that does more than part two others.
    fn token(&mut self) -> Option<Token<'a>> {
        let parts =
            |kind| matches!(kind, TokenKind::Separator | TokenKind::Bar | TokenKind::LineEnd);
        self.tokens.find(|token| !parts(token.kind))
    }

    /// The word or the quoted string that comes next, if one does, and where it is.
    fn text(&mut self) -> Result<Option<(String, &'a str)>, InputError> {
        let Some(token) = self.token() else { return Ok(None) };
        let unclosed = || self.source.error(token.text, "this quote is not closed");
        Ok(match token.kind {
            TokenKind::Word => Some((token.text.to_owned(), token.text)),
            TokenKind::Quote => Some((self.tokens.string(token).ok_or_else(unclosed)?, token.text)),
            _ => None,
        })
    }

    /// Takes a post's name and its `=`, if they come next. Ruby writes `:A =>`.
    fn name(&mut self) -> Result<Option<(String, &'a str)>, InputError> {
        let mut ahead = self.clone();
        if self.clone().token().is_some_and(|token| token.text == ":") {
            ahead.token();
        }
        let name =
            ahead.text()?.filter(|_| ahead.token().is_some_and(|it| it.kind == TokenKind::Assign));
        if name.is_some() {
            *self = ahead;
        }
        Ok(name)
    }
}

struct PositionReader<'a> {
    cursor: TokenCursor<'a>,
    position: Position,
}

impl PositionReader<'_> {
    /// Reads something that may stand in one pair of brackets.
    fn bracketed(
        &mut self,
        contents: fn(&mut Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let opening = self.cursor.clone().token().map_or("", |token| token.text);
        let Some((_, closing)) =
            [("[", "]"), ("{", "}"), ("(", ")")].into_iter().find(|it| it.0 == opening)
        else {
            return contents(self);
        };
        self.cursor.token();
        contents(self)?;
        match self.cursor.token() {
            Some(next) if next.text == closing => Ok(()),
            Some(next) => Err(self.cursor.source.error(next.text, format!("expected `{closing}`"))),
            None => Err(self.cursor.source.error(opening, "this bracket is not closed")),
        }
    }

    /// Reads named posts or, as in `[[3,2,1],[],[]]`, bare lists.
    fn posts(&mut self) -> Result<(), InputError> {
        let are_bare = self.cursor.clone().token().is_some_and(|it| it.kind == TokenKind::Open);
        while let Some(next) = self.cursor.clone().token().filter(|it| it.kind != TokenKind::Close)
        {
            let bare = (are_bare && next.kind == TokenKind::Open)
                .then(|| (letter(self.position.posts.len()), next.text));
            let Some((name, at)) = self.cursor.name()?.or(bare) else {
                return Err(self
                    .cursor
                    .source
                    .error(next.text, format!("expected a post's name and `=`; {FORM}")));
            };
            self.position.add_post(name).map_err(|fault| self.illegal(at, &fault))?;
            self.bracketed(Self::disks)?;
        }
        Ok(())
    }

    fn disks(&mut self) -> Result<(), InputError> {
        loop {
            if let Some((_, at)) = self.cursor.clone().name()? {
                // In `A=3,2,1B=` the digits could be a disk, or the beginning of a name.
                let is_run_together = at.starts_with(|c: char| c.is_ascii_digit())
                    && self.cursor.tokens.rest().trim_start_matches(',').as_ptr() == at.as_ptr();
                let fault = "this could be a disk or a post; put a space before each post's name";
                return if is_run_together {
                    Err(self.cursor.source.error(at, fault))
                } else {
                    Ok(())
                };
            }
            let mut ahead = self.cursor.clone();
            let Some((text, at)) = ahead.text()? else { return Ok(()) };
            self.cursor = ahead;
            // Programs that export JSON write a size as `"3"` or `3.0`.
            let disk = whole_number(&text).ok_or_else(|| self.not_a_disk(&text, at))?;
            self.position.add_disk(disk).map_err(|fault| self.illegal(at, &fault))?;
        }
    }

    fn not_a_disk(&self, text: &str, at: &str) -> InputError {
        let post = self.position.posts.last().map_or("", |post| &post.name);
        let advice = if text.starts_with(char::is_alphabetic) {
            "a post's name ends with `=`, and needs quotes if it has a space".to_owned()
        } else {
            format!("a size is a whole number from 1 to {}", u64::MAX)
        };
        self.cursor
            .source
            .error(at, format!("`{text}` on post {post} is not a disk's size; {advice}"))
    }

    fn illegal(&self, at: &str, fault: &Error) -> InputError {
        let advice = match fault {
            Error::OnSmallerDisk { .. } => "; list each post's disks from the bottom up",
            _ => "",
        };
        self.cursor.source.error(at, format!("{fault}{advice}"))
    }
}
