//! The cells on one line of text.

use super::grid::{SHAPES, Shape};

pub(super) const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// What stands between cells: the bars of a drawing, and the brackets and quotes of a list.
fn is_filler(c: char) -> bool {
    c.is_whitespace() || "|!/[](){}\"'“”‘’│┃║".contains(c)
}

/// Whether a line of this many cells is a row or a whole grid.
pub(super) fn is_width(count: usize) -> bool {
    SHAPES.iter().any(|&(side, _)| count == side || count == side * side)
}

pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cell, "0" | "00" | "null" | "None") || cell.chars().all(|c| "._-*?·".contains(c))
}

/// Whether a line is a rule between boxes, such as `---+---`. Dashes alone are a row of empty cells
/// if other rows use dashes for those.
pub(super) fn is_rule(line: &str, dashes_are_cells: bool) -> bool {
    let is_stroke = |c| "+=─━═".contains(c) || c == '-' && !dashes_are_cells;
    !line.contains(char::is_alphanumeric) && line.contains(is_stroke)
}

/// The grid that a line opens with, if that is one unbroken word. In a collection, a puzzle may be
/// followed by its rating or its solution.
pub(super) fn whole_grid(line: &str) -> Option<&str> {
    let line = line.trim_start_matches([' ', '\t', '"']);
    let length = line.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b == b'.').count();
    (length > 25 && Shape::of_cells(length).is_some()).then(|| &line[..length])
}

/// Replaces `cells` by the text of each cell on a line.
pub(super) fn split<'a>(line: &'a str, cells: &mut Vec<&'a str>) {
    let characters = |word: &'a str| word.split_inclusive(|_| true);
    cells.clear();

    if let Some(grid) = whole_grid(line) {
        return cells.extend((0..grid.len()).map(|at| &grid[at..=at]));
    }

    // In a program, a name may be assigned the list.
    let line = line
        .split_once('=')
        .map(|(_, list)| list)
        .filter(|list| list.contains('['))
        .unwrap_or(line);
    let mut words = Vec::new();
    for field in line.split(SEPARATORS) {
        let before = words.len();
        words.extend(field.split(is_filler).filter(|word| !word.is_empty()));
        if words.len() == before && line.contains(SEPARATORS) && !field.contains(['[', ']']) {
            words.push(&field[..0]);
        }
    }
    // A table with gaps may have been saved as decimals.
    if line.matches(SEPARATORS).nth(2).is_some() {
        for word in &mut words {
            *word =
                word.strip_suffix(".0").filter(|whole| whole.parse::<u8>().is_ok()).unwrap_or(word);
        }
    }
    // Only the large grids have numbers of two digits.
    let are_numbers = words.len() >= 16 && words.iter().all(|word| word.len() <= 2);
    for word in words {
        if are_numbers || matches!(word, "" | "null" | "None") {
            cells.push(word);
        } else {
            cells.extend(characters(word));
        }
    }
    // An empty field is an empty cell, unless it comes of a separator at the end, or of indentation.
    let written = cells.iter().filter(|cell| !cell.is_empty()).count();
    if cells.last() == Some(&"") && is_width(cells.len() - 1) {
        cells.pop();
    } else if !is_width(cells.len()) && (written == 0 || is_width(written)) {
        cells.retain(|cell| !cell.is_empty());
    }
}
