//! An equation of words, and how it is read.

use std::fmt;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use unicode_normalization::UnicodeNormalization;

/// The most characters in an equation.
const MOST_CHARACTERS: usize = 100_000;

/// Words added and subtracted on each side of an `=`, such as `SEND + MORE = MONEY`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Equation {
    pub(super) words: Vec<Word>,
    /// The different letters, in the order in which they come.
    pub(super) letters: Vec<char>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Word {
    /// The `+`, `-` or `=` before it, or a space before the first.
    pub(super) operator: char,
    /// Its sign once everything is moved to the left of the `=`.
    pub(super) sign: i64,
    /// Letters, and digits that stand for themselves.
    pub(super) symbols: Vec<char>,
}

impl Equation {
    /// Reads an equation on one line, or set out in a column with a rule above the total.
    ///
    /// # Errors
    ///
    /// If it is not a sum of words on each side, or has more than ten different letters.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        if source.text().len() > MOST_CHARACTERS {
            return Err(
                source.error("", format!("an equation has {MOST_CHARACTERS} characters at most"))
            );
        }
        // An accent may be saved apart from its letter.
        let source = &Source::new(source.name(), source.text().nfc().collect::<String>());
        let mut equation = Self { words: Vec::new(), letters: Vec::new() };
        let (mut operator, mut side, mut end) = (Some(' '), 1, "");
        for line in source.lines() {
            let is_rule = line.chars().count() > 1 && line.chars().all(|c| "-_=─—".contains(c));
            // In a column, the `+` is often written only before the last term.
            let mut implied = Some('+').filter(|_| side == 1);
            for token in if is_rule { vec![line] } else { tokens(line) } {
                let refuse = |message: &str| Err(source.error(token, message));
                let sign = match token {
                    _ if is_rule => '=',
                    "=" | "==" => '=',
                    "+" => '+',
                    "-" | "−" | "–" => '-',
                    "*" | "×" | "/" | "÷" | "^" => {
                        return refuse("words can only be added and subtracted");
                    }
                    _ if token.starts_with(char::is_alphanumeric) => {
                        let Some(operator) = operator.take().or(implied.take()) else {
                            return refuse("a `+`, `-` or `=` is missing before this word");
                        };
                        equation.add_word(source, token, operator, side)?;
                        (implied, end) = (None, token);
                        continue;
                    }
                    _ => return refuse("an equation has only words, `+`, `-` and `=`"),
                };
                match (operator.replace(sign), sign) {
                    // A total below a rule may have its own `=`.
                    (Some('='), '=') if implied.is_none() && line.starts_with('=') => {}
                    (Some(_), _) => return refuse("a word is missing before this"),
                    (None, '=') if side == -1 => return refuse("an equation has only one `=`"),
                    (None, '=') => side = -1,
                    (None, _) => {}
                }
                end = token;
            }
        }
        match (operator, side) {
            (None, -1) => Ok(equation),
            (Some(' '), _) => {
                Err(source.error("", "it is empty; give an equation such as SEND+MORE=MONEY"))
            }
            (Some(_), _) => Err(source.error(end, "a word is missing after this")),
            (None, _) => Err(source.error(end, "the equation has no `=`")),
        }
    }

    fn add_word(
        &mut self,
        source: &Source,
        word: &str,
        operator: char,
        side: i64,
    ) -> Result<(), InputError> {
        let mut symbols = Vec::new();
        for (at, written) in word.char_indices() {
            let refuse =
                |message: String| Err(source.error(&word[at..at + written.len_utf8()], message));
            // Letter case does not count, and the first spelling is kept.
            let known =
                self.letters.iter().find(|known| known.to_lowercase().eq(written.to_lowercase()));
            let symbol = known.copied().unwrap_or(written);
            if known.is_none() && !written.is_ascii_digit() {
                if self.letters.len() == 10 {
                    let others = self.letters.iter().join(" ");
                    return refuse(format!(
                        "there are only ten digits, and {others} need them all"
                    ));
                }
                self.letters.push(written);
            } else if at == 0 && written == '0' && word.len() > 1 {
                return refuse("a number of several digits cannot start with 0".into());
            }
            symbols.push(symbol);
        }
        self.words.push(Word {
            operator,
            sign: if operator == '-' { -side } else { side },
            symbols,
        });
        Ok(())
    }
}

/// The words of a line, and its other characters one by one, without spaces and quotes.
fn tokens(line: &str) -> Vec<&str> {
    let (mut rest, mut tokens) = (line, Vec::new());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if first.is_alphanumeric() => {
                rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len())
            }
            _ if rest.starts_with("==") => 2,
            _ => first.len_utf8(),
        };
        if !first.is_whitespace() && !"\"'“”‘’".contains(first) {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}

impl fmt::Display for Equation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Word { operator, symbols, .. } in &self.words {
            if *operator != ' ' {
                write!(f, " {operator} ")?;
            }
            write!(f, "{}", symbols.iter().format(""))?;
        }
        Ok(())
    }
}
