//! The words of a file, each a slice of its text.

use statewalk::cli::input::{InputError, Source};
use statewalk::constraint::Model;

pub(super) struct Tokens<'a> {
    source: &'a Source,
    /// The next token, which is empty at the end, and the text after it.
    next: &'a str,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        let mut tokens = Self { source, next: "", rest: source.text() };
        tokens.take();
        tokens
    }

    pub(super) fn peek(&self) -> &'a str {
        self.next
    }

    pub(super) fn take(&mut self) -> &'a str {
        let mut text = self.rest.trim_ascii_start();
        while text.starts_with('%') {
            text = text[text.find('\n').unwrap_or(text.len())..].trim_ascii_start();
        }
        let taken = self.next;
        (self.next, self.rest) = text.split_at(token_length(text));
        taken
    }

    pub(super) fn skip_to(&mut self, token: &str) {
        while self.next != token && !self.take().is_empty() {}
    }

    /// Takes the next token if it is this one.
    pub(super) fn accept(&mut self, token: &str) -> bool {
        let is_next = self.next == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), InputError> {
        if self.accept(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    pub(super) fn is_at_name(&self) -> bool {
        self.next.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub(super) fn is_at_number(&self) -> bool {
        self.next.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
    }

    pub(super) fn is_at_float(&self) -> bool {
        self.is_at_number() && !self.next.contains('x') && self.next.contains(['.', 'e', 'E'])
    }

    pub(super) fn name(&mut self) -> Result<&'a str, InputError> {
        if self.is_at_name() { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    pub(super) fn integer(&mut self) -> Result<i64, InputError> {
        let (sign, digits) = self.next.strip_prefix('-').map_or((1, self.next), |rest| (-1, rest));
        let (radix, digits) = match digits.split_at_checked(2) {
            Some(("0x", rest)) => (16, rest),
            Some(("0o", rest)) => (8, rest),
            _ => (10, digits),
        };
        match i64::from_str_radix(digits, radix) {
            Ok(size @ 0..=Model::LIMIT) => {
                self.take();
                Ok(sign * size)
            }
            _ if self.is_at_float() => Err(self.error(self.next, "floats are not supported")),
            _ if !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix)) => {
                Err(self.error(self.next, "this number is too large; the limit is ±10^18"))
            }
            _ => Err(self.unexpected("an integer")),
        }
    }

    pub(super) fn error(&self, at: &str, message: impl Into<String>) -> InputError {
        self.source.error(at, message)
    }

    pub(super) fn unexpected(&self, wanted: &str) -> InputError {
        let message = match self.next {
            "" => format!("the file is cut short: {wanted} should come next"),
            _ => format!("expected {wanted}"),
        };
        self.error(self.next, message)
    }
}

fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let word_end = |from: usize| from + bytes[from..].iter().take_while(is_in_word).count();
    match bytes {
        [b':', b':', ..] | [b'.', b'.', ..] => 2,
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
            let mut end = word_end(1);
            // A float's fraction, and the sign of its exponent.
            while let [_, b'.', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
                bytes[end - 1..]
            {
                end = word_end(end + 1);
            }
            end
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => word_end(1),
        [b'"', inside @ ..] => {
            let mut is_escaped = false;
            let closes = |&byte: &u8| {
                let closes = byte == b'"' && !is_escaped;
                is_escaped = byte == b'\\' && !is_escaped;
                closes
            };
            inside.iter().position(closes).map_or(text.len(), |at| at + 2)
        }
        _ => text.chars().next().map_or(0, char::len_utf8),
    }
}
