//! The words and marks of typed or pasted text, and the numbers and sizes that words stand for.

use std::fmt;
use std::str::FromStr;

use super::error::InputError;

/// What a [`Token`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A name, a number, or any other run of characters that are none of the marks below.
    Word,
    /// One quotation mark, straight or curly. An apostrophe inside a word is part of the word.
    Quote,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
    /// `=`, `==`, `=>`, `:` or `://`.
    Assign,
    /// A comma or a semicolon.
    Separator,
    /// `|`, `!`, `/`, or a character that draws boxes.
    Bar,
    /// The end of a line.
    LineEnd,
}

/// A word or a mark. Both strings are slices of the text, so an error can point at them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// What it is.
    pub kind: TokenKind,
    /// How it is written.
    pub text: &'a str,
    /// The spaces, tabs and comment before it.
    pub gap: &'a str,
}

/// The tokens of a text, without its comments, which run from `#` or `//` to the end of the line.
/// They are read on demand, so a huge input can be refused at its first fault. Clone it to look
/// ahead.
///
/// ```
/// use statewalk::cli::input::{TokenKind, Tokens};
///
/// let tokens = Tokens::new("[“red”, 'green'] # two").filter(|it| it.kind == TokenKind::Word);
/// assert!(tokens.map(|it| it.text).eq(["red", "green"]));
/// ```
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    rest: &'a str,
    pub(super) hash_is_word: bool,
    /// Whether a list with none inside it is one word, brackets and all.
    pub(super) list_is_word: bool,
}

/// The quotation marks that may close the one given, if it is one.
#[inline]
pub(super) fn closing_quotes(opening: char) -> Option<&'static [char]> {
    match opening {
        '"' | '“' | '”' | '„' => Some(&['"', '“', '”']),
        '\'' | '‘' | '’' | '‚' => Some(&['\'', '‘', '’']),
        '«' | '»' => Some(&['«', '»']),
        '`' => Some(&['`']),
        _ => None,
    }
}

#[inline]
fn kind_of(character: char) -> TokenKind {
    match character {
        '(' | '[' | '{' => TokenKind::Open,
        ')' | ']' | '}' => TokenKind::Close,
        '=' | ':' => TokenKind::Assign,
        ',' | ';' => TokenKind::Separator,
        '|' | '!' | '/' | '¦' | '\u{2500}'..='\u{257F}' => TokenKind::Bar,
        '\n' => TokenKind::LineEnd,
        _ if closing_quotes(character).is_some() => TokenKind::Quote,
        _ => TokenKind::Word,
    }
}

impl<'a> Tokens<'a> {
    /// The tokens of a [`Source`](super::Source)'s text, or of a slice of it.
    #[must_use]
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, hash_is_word: false, list_is_word: false }
    }

    /// The text after the last token.
    #[must_use]
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Reads to the end of the string that the last token, `quote`, opens, and gives what is in it,
    /// with JSON's escapes replaced. It gives nothing if the string is not closed.
    pub fn string(&mut self, quote: Token<'a>) -> Option<String> {
        let json = string_length(self.rest).filter(|_| quote.text == "\"").and_then(|end| {
            Some((serde_json::from_str(&format!("\"{}", &self.rest[..=end])).ok()?, end + 1))
        });
        let (string, length) = json.or_else(|| {
            let closing = closing_quotes(quote.text.chars().next()?)?;
            let (end, last) = self.rest.match_indices(closing).next()?;
            Some((self.rest[..end].to_owned(), end + last.len()))
        })?;
        self.rest = &self.rest[length..];
        Some(string)
    }

    fn starts_comment(&self, text: &str) -> bool {
        // Where `#` is also a cell, a comment is known by its words.
        let has_words = || {
            let mut letters = text.chars().take_while(|&c| c != '\n').take(200);
            letters.any(|c| c.is_lowercase() && !matches!(c, 'q' | 'x'))
        };
        text.starts_with("//") || text.starts_with('#') && (!self.hash_is_word || has_words())
    }

    fn word_length(&self, text: &str) -> usize {
        let ends_word = |&(at, c): &(usize, char)| match kind_of(c) {
            TokenKind::Word => c == ' ' || c == '\t' || c == '#' && !self.hash_is_word,
            TokenKind::Quote if matches!(c, '\'' | '’') => {
                !text[at + c.len_utf8()..].starts_with(char::is_alphabetic)
            }
            _ => true,
        };
        text.char_indices().find(ends_word).map_or(text.len(), |(at, _)| at)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let mut rest = self.rest.trim_start_matches([' ', '\t']);
        if self.starts_comment(rest) {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
        let gap = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        let first = rest.chars().next()?;
        let mut kind = kind_of(first);
        let next_bracket = || rest.match_indices(['(', '[', '{', ')', ']', '}']).nth(1);
        let list = (self.list_is_word && kind == TokenKind::Open).then(next_bracket);
        let length = match (kind, list.flatten()) {
            (_, Some((end, ")" | "]" | "}"))) => {
                kind = TokenKind::Word;
                end + 1
            }
            (TokenKind::Word, _) => self.word_length(rest),
            // The slashes of a link open no comment.
            _ if rest.starts_with("://") => 3,
            _ if rest.starts_with("=>") || rest.starts_with("==") => 2,
            _ => first.len_utf8(),
        };
        self.rest = &rest[length..];
        Some(Token { kind, text: &rest[..length], gap })
    }
}

/// The bytes of a text before `part`, which is a slice of it.
#[must_use]
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr().wrapping_sub(text.as_ptr().addr())
}

/// The bytes before the first double quote that no backslash escapes.
#[must_use]
pub fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    text.bytes().position(|byte| {
        let was_escaped = is_escaped;
        is_escaped = byte == b'\\' && !was_escaped;
        byte == b'"' && !was_escaped
    })
}

/// The whole number that a word is, also as a spreadsheet or a program writes it: `3`, `3.0` or
/// `3E+00`. `3.000` is none, since it may mean three thousand.
#[must_use]
pub fn whole_number(word: &str) -> Option<u64> {
    let digits = word.strip_suffix(".0").or(word.strip_suffix(".00")).unwrap_or(word);
    let float = || word.parse::<f64>().ok().filter(|it| it.fract() == 0.0 && *it < 1e15);
    let has_exponent = word.contains("E+") || word.contains("e+");
    let whole = if has_exponent { float()?.to_string().parse() } else { digits.parse() };
    whole.ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// A width and a height, each at least 1, read from text such as `4x3`, `4 X 3` or `4×3`. It can
/// be the type of a clap argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u32,
    height: u32,
}

impl Size {
    /// The number of columns.
    #[must_use]
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number of rows.
    #[must_use]
    pub fn height(self) -> u32 {
        self.height
    }
}

impl FromStr for Size {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let side = |side: &str| {
            side.trim().parse().ok().filter(|&cells| cells > 0).ok_or_else(|| {
                InputError::new(format!("each side must be a whole number from 1 to {}", u32::MAX))
            })
        };
        let (width, height) = text
            .split_once(['x', 'X', '×', '*'])
            .ok_or_else(|| InputError::new("a size is a width and a height, such as 4x3"))?;
        Ok(Self { width: side(width)?, height: side(height)? })
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
