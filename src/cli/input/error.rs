//! Bad input, where it is, and what may have been meant.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::cli::output;
use crate::cli::words::clipped;

/// Input that cannot be read. The command prints it and exits with code 2.
///
/// [`Source::error`](super::Source::error) makes one that gives the line and column and shows the
/// text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct InputError {
    message: String,
    place: Option<Box<TextPlace>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct TextPlace {
    name: String,
    line: usize,
    column: usize,
    /// The text before the fault, at it, and after it.
    excerpt: [String; 3],
}

/// The characters shown of each part of an excerpt, since a line may hold a million tiles.
const CONTEXT: usize = 40;

impl InputError {
    /// An error with no place. Write the message in lower case, with no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), place: None }
    }

    /// An error about these bytes of a text, which must lie on character boundaries.
    pub(super) fn within(name: &str, text: &str, span: Range<usize>, message: String) -> Self {
        let (before, rest) = text.split_at(span.start);
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let (at, after) = rest.split_at(span.len().min(rest.len()));
        let excerpt = [tail(before.trim_start()), clipped(at, CONTEXT), clipped(after, CONTEXT)];
        let excerpt = excerpt.map(|part| printable(&part));
        let column = before.chars().count() + 1;
        let place = TextPlace { name: name.to_owned(), line, column, excerpt };
        Self { message, place: Some(Box::new(place)) }
    }

    /// Adds "did you mean ...?" if one of the names to choose `from` is [near](nearest) to `name`.
    pub fn suggest<S: AsRef<str>>(mut self, name: &str, from: impl IntoIterator<Item = S>) -> Self {
        if let Some(near) = nearest(name, from) {
            self.message = format!("{}; did you mean `{}`?", self.message, near.as_ref());
        }
        self
    }

    /// What is wrong, without the place.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of the fault, from 1.
    #[must_use]
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The column of the fault, in characters from 1.
    #[must_use]
    pub fn column(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.column)
    }
}

fn tail(text: &str) -> String {
    match text.char_indices().nth_back(CONTEXT - 1) {
        Some((start, _)) if start > 0 => format!("...{}", &text[start..]),
        _ => text.to_owned(),
    }
}

/// A user's text on one line, with no control sequence for the terminal.
fn printable(text: &str) -> String {
    output::printable(&text.replace(['\t', '\n'], " "))
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A message may quote a word, and a word may be the whole of a large file.
        let message = printable(&clipped(&self.message, 600));
        let Some(place) = &self.place else { return f.write_str(&message) };
        let TextPlace { name, line, column, excerpt: [before, at, after] } = &**place;
        writeln!(f, "{name}, line {line}, column {column}: {message}")?;
        writeln!(f, "    {before}{at}{after}")?;
        write!(f, "    {}{}", " ".repeat(before.width()), "^".repeat(at.width().max(1)))
    }
}

impl std::error::Error for InputError {}

/// The candidate that `name` is most likely a misspelling of, if any is close. Letter case and
/// punctuation count for nothing.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // Distance takes quadratic time, and nobody misspells a name of this many bytes.
    const LONGEST: usize = 256;
    let name = Some(fold(name)).filter(|name| (1..=LONGEST).contains(&name.len()))?;
    let length = name.chars().count();
    let allowed = (length + 1) / 3;
    let scored = candidates.into_iter().filter_map(|candidate| {
        let other = fold(candidate.as_ref());
        let is_near = other.chars().count().abs_diff(length) <= allowed;
        let edits = is_near.then(|| strsim::osa_distance(&name, &other));
        let is_cut_short = length >= 3 && other.starts_with(&name);
        let score = edits.filter(|&edits| edits <= allowed).or(is_cut_short.then_some(allowed + 1));
        score.map(|score| (score, candidate))
    });
    scored.min_by_key(|&(score, _)| score).map(|(_, candidate)| candidate)
}

fn fold(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
