//! A bag as a table that has more columns than the tile and its count.

use itertools::Itertools;

pub(super) const TILE_HEADERS: [&str; 7] =
    ["tile", "tiles", "name", "kind", "type", "movement", "piece"];
pub(super) const COUNT_HEADERS: [&str; 8] =
    ["count", "counts", "number", "n", "quantity", "qty", "amount", "times"];

/// Whether a word is one of these headings, in any letter case.
pub(super) fn is(headers: &[&str], word: &str) -> bool {
    headers.iter().any(|header| header.eq_ignore_ascii_case(word))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Columns {
    separator: u8,
    tile: usize,
    count: usize,
}

impl Columns {
    /// The columns of a header that names one of tiles and one of counts.
    pub(super) fn named(header: &str) -> Option<Self> {
        let separator =
            b"\t;,| ".iter().copied().find(|&mark| header.contains(char::from(mark)))?;
        let headings = cells(header, separator);
        // `tile` wins over `name`, which may be a further column.
        let column = |names: &[&str]| {
            names.iter().find_map(|name| headings.iter().position(|heading| is(&[name], heading)))
        };
        Some(Self { separator, tile: column(&TILE_HEADERS)?, count: column(&COUNT_HEADERS)? })
    }

    /// The tile and the count of each row that holds something, or the row and its fault.
    pub(super) fn rows(
        self,
        text: &str,
    ) -> impl Iterator<Item = Result<(&str, &str), (&str, &'static str)>> {
        // A quoted remark may hold a line break.
        let mut is_quoted = false;
        let rows = text.split(move |c| {
            is_quoted ^= c == '"';
            c == '\n' && !is_quoted
        });
        let holds_something = |row: &&str| row.contains(char::is_alphanumeric);
        let rows = rows.filter(holds_something).filter(|row| !row.trim_start().starts_with('#'));
        rows.map(move |row| {
            if row.matches('"').count() % 2 == 1 {
                return Err((row, "a quote in this row is not closed"));
            }
            let cells = cells(row, self.separator);
            let [tile, count] = [self.tile, self.count].map(|column| cells.get(column).copied());
            tile.zip(count.filter(|it| !it.is_empty())).ok_or((row, "expected a tile and a count"))
        })
    }
}

/// A row's cells as slices of it, without their quotes.
fn cells(row: &str, separator: u8) -> Vec<&str> {
    let mut is_quoted = false;
    let cells = row.trim_matches(' ').split(|c| {
        is_quoted ^= c == '"';
        c == char::from(separator) && !is_quoted
    });
    let cells = cells.filter(|cell| separator != b' ' || !cell.is_empty());
    cells.map(|cell| cell.trim_matches([' ', '"'])).collect_vec()
}
