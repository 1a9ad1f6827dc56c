//! Positions as people write them: `A=3,2,1 B= C=`, JSON, or a Ruby or Python literal.

use std::str::FromStr;

use statewalk::cli::input::{InputError, Source};

use super::position::letter;
use super::tokens::{Kind, Token, Tokens};
use super::{Error, Position};

impl Position {
    /// Reads a position in any of its written forms.
    ///
    /// # Errors
    ///
    /// If the text is no legal position. The error points at the fault.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let mut reader =
            Reader { source, tokens: Tokens::new(source), position: Self::without_posts() };
        reader.bracketed(Reader::posts)?;
        let next = reader.tokens.take()?;
        if next.kind != Kind::End {
            Err(source.error(next.text, format!("`{}` follows the end of the position", next.text)))
        } else if reader.position.posts.is_empty() {
            Err(source.error(next.text, format!("there are no posts; {FORM}")))
        } else {
            Ok(reader.position)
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

struct Reader<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    position: Position,
}

impl<'a> Reader<'a> {
    /// Reads something that may stand in one pair of brackets.
    fn bracketed(
        &mut self,
        contents: fn(&mut Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let opening = self.tokens.peek()?;
        let Kind::Open(closing) = opening.kind else { return contents(self) };
        self.tokens.take()?;
        contents(self)?;
        match self.tokens.take()? {
            next if next.text.starts_with(closing) => Ok(()),
            Token { kind: Kind::End, .. } => {
                Err(self.source.error(opening.text, "this bracket is not closed"))
            }
            next => Err(self.source.error(next.text, format!("expected `{closing}`"))),
        }
    }

    /// Reads named posts or, as in `[[3,2,1],[],[]]`, bare lists.
    fn posts(&mut self) -> Result<(), InputError> {
        let is_named = !matches!(self.tokens.peek()?.kind, Kind::Open(_));
        loop {
            let next = self.tokens.peek()?;
            let (name, at) = match next.kind {
                Kind::End | Kind::Close => return Ok(()),
                Kind::Open(_) if !is_named => (letter(self.position.posts.len()), next.text),
                _ => self.name()?,
            };
            self.position.add_post(name).map_err(|fault| self.illegal(at, &fault))?;
            self.bracketed(Self::disks)?;
        }
    }

    fn name(&mut self) -> Result<(String, &'a str), InputError> {
        let Some((name, after)) = self.name_ahead()? else {
            let at = self.tokens.peek()?.text;
            return Err(self.source.error(at, format!("expected a post's name and `=`; {FORM}")));
        };
        self.tokens = after;
        Ok(match name.kind {
            Kind::Quoted(text) => (text, name.text),
            _ => (name.text.to_owned(), name.text),
        })
    }

    /// The name that comes next, if one does, and the tokens after its `=`. Ruby writes `:A =>`.
    fn name_ahead(&self) -> Result<Option<(Token<'a>, Tokens<'a>)>, InputError> {
        let mut ahead = self.tokens.clone();
        let mut name = ahead.take()?;
        if name.text == ":" {
            name = ahead.take()?;
        }
        let is_name =
            matches!(name.kind, Kind::Word | Kind::Quoted(_)) && ahead.take()?.kind == Kind::Assign;
        Ok(is_name.then_some((name, ahead)))
    }

    fn disks(&mut self) -> Result<(), InputError> {
        loop {
            let next = self.tokens.peek()?;
            if self.name_ahead()?.is_some() {
                // In `A=3,2,1B=` the digits could be a disk, or the beginning of a name.
                let is_run_together = !next.gap.contains(|c| c != ',')
                    && next.text.starts_with(|c: char| c.is_ascii_digit());
                let fault = "this could be a disk or a post; put a space before each post's name";
                return if is_run_together {
                    Err(self.source.error(next.text, fault))
                } else {
                    Ok(())
                };
            }
            if !matches!(next.kind, Kind::Word | Kind::Quoted(_)) {
                return Ok(());
            }
            self.tokens.take()?;
            // Programs that export JSON write a size as `"3"` or `3.0`.
            let digits = if let Kind::Quoted(text) = &next.kind { text } else { next.text };
            let digits = digits.strip_suffix(".0").unwrap_or(digits);
            let disk = digits.parse().map_err(|_| self.not_a_disk(next.text))?;
            self.position.add_disk(disk).map_err(|fault| self.illegal(next.text, &fault))?;
        }
    }

    fn not_a_disk(&self, text: &str) -> InputError {
        let post = self.position.posts.last().map_or("", |post| &post.name);
        let advice = if text.starts_with(char::is_alphabetic) {
            "a post's name ends with `=`, and needs quotes if it has a space".to_owned()
        } else {
            format!("a size is a whole number from 1 to {}", u64::MAX)
        };
        self.source.error(text, format!("`{text}` on post {post} is not a disk's size; {advice}"))
    }

    fn illegal(&self, at: &str, fault: &Error) -> InputError {
        let advice = match fault {
            Error::OnSmallerDisk { .. } => "; list each post's disks from the bottom up",
            _ => "",
        };
        self.source.error(at, format!("{fault}{advice}"))
    }
}
