//! Small pieces of syntax that several formats share.

/// The form of a file is judged from this many of its lines.
pub(super) const SAMPLE: usize = 200;

/// The deepest that lists and subgraphs may nest.
pub(super) const MAX_NESTING: usize = 64;

/// The trimmed lines that are not empty, and do not begin with one of the marks of a comment.
pub(super) fn records<'a>(text: &'a str, marks: &[char]) -> impl Iterator<Item = &'a str> + Clone {
    let lines = text.lines().map(str::trim_ascii);
    lines.filter(move |line| !line.is_empty() && !line.starts_with(marks))
}

/// The empty slice after a text, which is where something is missing.
pub(super) fn end_of(text: &str) -> &str {
    &text[text.len()..]
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word is one of several, which spaces part, in any letter case.
pub(super) fn is_among(words: &str, word: &str) -> bool {
    // Each cell of a large matrix comes here, and none of the words begins with a digit.
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    !word.starts_with(|c: char| c.is_ascii_digit())
        && words.any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// The text without one pair of quotes round it.
pub(super) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// The number that has a point or a comma for its decimal mark.
pub(super) fn number(text: &str) -> Option<f64> {
    text.parse().or_else(|_| text.replace(',', ".").parse()).ok()
}

/// Whether the text is meant as a number, be it a good weight or not.
pub(super) fn is_numeric(text: &str) -> bool {
    number(text).is_some()
}

/// A weight such as `3km` is a fault to report, and no sign of a title.
pub(super) fn is_like_a_number(text: &str) -> bool {
    is_numeric(text)
        || text.trim_start_matches(['-', '−']).starts_with(|c: char| c.is_ascii_digit())
}
