//! The words of a written bag.

use super::Tile;

/// What a piece of text is. Quotes, spaces and the marks that separate items make no token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// `*` or `×`.
    Times,
    Open,
    Close,
    /// Any other character.
    Stray,
}

/// The tokens of a line, each a slice of it.
pub(super) fn tokens(line: &str) -> impl Iterator<Item = (Kind, &str)> + Clone {
    let mut rest = line.split("//").next().unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(is_separator);
        let first = rest.chars().next()?;
        let (kind, length) = match first {
            '*' | '×' => (Kind::Times, first.len_utf8()),
            '(' | '[' | '{' => (Kind::Open, 1),
            ')' | ']' | '}' => (Kind::Close, 1),
            _ if is_in_word(first) => {
                let length = rest.find(|c| !is_in_word(c)).unwrap_or(rest.len());
                let is_number =
                    rest.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric);
                (if is_number { Kind::Number } else { Kind::Word }, length)
            }
            _ => (Kind::Stray, first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some((kind, token))
    })
    // A bullet, or the rule under a table's header.
    .filter(|(_, text)| !text.chars().all(|c| c == '-'))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;:=|\"'`“”‘’„‚«»".contains(c)
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "-_.+!".contains(c)
}

/// A line without the `val name =` or `name: List[Tile] =` that begins a pasted declaration.
pub(super) fn without_declaration(line: &str) -> &str {
    const KEYWORDS: [&str; 8] = ["val", "var", "let", "const", "lazy", "final", "mut", "def"];
    let Some((declaration, value)) = line.split_once('=') else { return line };
    let untyped = declaration.split(':').next().unwrap_or_default();
    let mut names = untyped.split_whitespace().skip_while(|word| KEYWORDS.contains(word));
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let has_keyword = untyped.split_whitespace().nth(1).is_some();
    // `LeftRight = 3` is a count, so without a keyword a list must follow a name that is no tile.
    let is_list = tokens(value).take(2).any(|(kind, _)| kind == Kind::Open);
    let is_one_name = names.next().is_some_and(is_name) && names.next().is_none();
    if is_one_name && (has_keyword || is_list && Tile::named(untyped.trim()).is_none()) {
        value
    } else {
        line
    }
}
