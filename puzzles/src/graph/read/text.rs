//! Small pieces of syntax that several formats share.

use std::borrow::Cow;
use std::num::IntErrorKind;

use statewalk::cli::input::{InputError, Source};

/// The form of a file is judged from this many of its lines.
pub(super) const SAMPLE: usize = 200;

/// The deepest that lists and subgraphs may nest.
pub(super) const MAX_NESTING: usize = 64;

/// The trimmed lines that are not empty, and do not begin with one of the marks of a comment.
pub(super) fn records<'a>(
    text: &'a str,
    marks: &'a [char],
) -> impl Iterator<Item = &'a str> + Clone {
    text.lines()
        .map(str::trim_ascii)
        .filter(move |line| !line.is_empty() && !line.starts_with(marks))
}

/// The empty slice after a text, which is where something is missing.
pub(super) fn end_of(text: &str) -> &str {
    &text[text.len()..]
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A whole number. One too large to hold is still too large for every limit.
pub(super) fn whole(source: &Source, text: &str) -> Result<usize, InputError> {
    text.parse::<usize>().or_else(|error| match error.kind() {
        IntErrorKind::PosOverflow => Ok(usize::MAX),
        _ => Err(source.error(text, "expected a whole number")),
    })
}

/// The text without one pair of quotes round it.
pub(super) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// Replaces `&amp;`, `&#233;` and their like, as GML and the labels of DOT write them.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    let character = |name: &str| match name {
        "amp" => Some('&'),
        "lt" => Some('<'),
        "gt" => Some('>'),
        "quot" => Some('"'),
        "apos" => Some('\''),
        _ => char::from_u32(match name.strip_prefix("#x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name.strip_prefix('#')?.parse().ok()?,
        }),
    };
    let Some((first, rest)) = text.split_once('&') else { return text.into() };
    let mut plain = first.to_owned();
    for part in rest.split('&') {
        let entity = part.split_once(';').and_then(|(name, after)| Some((character(name)?, after)));
        let (character, after) = entity.unwrap_or(('&', part));
        plain.push(character);
        plain.push_str(after);
    }
    plain.into()
}

/// The slice at a line and a column in characters, both from 1, as a library reports them.
pub(super) fn at(text: &str, line: usize, column: usize) -> &str {
    let line = text.split('\n').nth(line.saturating_sub(1)).unwrap_or(end_of(text));
    let start = line.char_indices().nth(column.saturating_sub(1));
    start.map_or(end_of(line), |(start, _)| &line[start..start])
}
