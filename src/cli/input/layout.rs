//! What only the rows of a grid together show: its width, its margins, and cells that are spaces.

use itertools::Itertools;

use super::grid::{Boundary, GridCell, GridRow};
use super::tokens::{offset, whole_number};

/// The most rows and columns that are removed as margins.
const MOST_MARGINS: usize = 12;

/// The number of cells in a row that accounts for the most cells.
#[must_use]
pub fn usual_width(rows: &[GridRow<'_>]) -> usize {
    let counts = rows.iter().map(|row| row.cells.len()).counts().into_iter();
    counts.max_by_key(|&(width, rows)| (width * rows, width)).map_or(0, |(width, _)| width)
}

/// Whether these are labels in order, up or down: `1 2 3`, `0 1 2`, `a b c` or `r1 r2 r3`. They may
/// start again, as they do beside each of several grids.
fn are_labels(texts: &[&str]) -> bool {
    let place = |text: &&str| match *text.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => Some(u64::from(letter & 31)),
        _ => whole_number(text.trim_start_matches(char::is_alphabetic).trim_end_matches('.')),
    };
    let Some(places): Option<Vec<u64>> = texts.iter().map(place).collect() else { return false };
    let (least, most) = places.iter().copied().minmax().into_option().unwrap_or_default();
    let follows = |order: &mut dyn Iterator<Item = u64>| order.zip(&places).all(|(a, &b)| a == b);
    least <= 1
        && most > least + 1
        && (follows(&mut (least..=most).cycle()) || follows(&mut (least..=most).rev().cycle()))
}

/// Whether one run of labels counts up and the other down. A Sudoku's clues can do that.
fn are_opposed(one: &[&str], other: &[&str]) -> bool {
    let rises = |run: &[&str]| Some(whole_number(run.first()?)? < whole_number(run.get(1)?)?);
    rises(one).zip(rises(other)).is_some_and(|(one, other)| one != other)
}

fn is_empty(row: &GridRow<'_>) -> bool {
    row.texts().all(str::is_empty)
}

/// Whether a row labels the columns, perhaps after a corner.
fn is_heading(row: &GridRow<'_>) -> bool {
    let texts = row.texts().collect_vec();
    let labels = texts.strip_suffix(&[""]).unwrap_or(&texts);
    are_labels(labels) || labels.get(1..).is_some_and(are_labels)
}

/// The first or the last cell of each row that holds something.
fn edge<'a>(rows: &[GridRow<'a>], is_last: bool) -> Vec<&'a str> {
    let end = |row: &GridRow<'a>| if is_last { row.texts().last() } else { row.texts().next() };
    rows.iter().filter(|row| !is_empty(row)).filter_map(end).collect()
}

fn remove_column(rows: &mut [GridRow<'_>], is_last: bool) {
    for row in rows.iter_mut().filter(|row| !row.cells.is_empty()) {
        row.cells.remove(if is_last { row.cells.len() - 1 } else { 0 });
    }
}

/// Removes the labels of the rows and columns, and a spreadsheet's empty margins, if the rows do not
/// `fit` with them and do without. Labels that meet at a corner are always removed.
pub fn remove_margins(rows: &mut Vec<GridRow<'_>>, fit: impl Fn(&[GridRow<'_>]) -> bool) {
    let mut inner = rows.clone();
    for _ in 0..MOST_MARGINS {
        let Some((top, below)) = inner.split_first() else { return };
        let has_corner = is_heading(top)
            && !are_labels(&top.texts().collect_vec())
            && are_labels(&edge(below, false))
            && !are_opposed(&top.texts().collect_vec()[1..], &edge(below, false));
        if fit(&inner) && !has_corner {
            *rows = inner;
            return;
        }
        let (width, height) = (usual_width(&inner), inner.len());
        let filled = inner.iter().filter(|row| !is_empty(row)).cloned().collect_vec();
        let labelled = [false, true].into_iter().find(|&end| are_labels(&edge(&inner, end)));
        let blank = [true, false].into_iter().find(|&end| edge(&inner, end).concat().is_empty());
        if has_corner {
            inner.remove(0);
            remove_column(&mut inner, false);
        } else if is_heading(top) || is_empty(top) && height >= width {
            inner.remove(0);
        } else if below.last().is_some_and(|it| is_heading(it) || is_empty(it) && height > width) {
            inner.pop();
        } else if filled.len() < height && height > width {
            inner = filled;
        } else if let Some(is_last) = labelled.or(blank) {
            remove_column(&mut inner, is_last);
        } else {
            return;
        }
    }
}

/// Gives each row `width` cells by where its words stand, for a drawing whose empty cells are spaces.
/// The space between two bars is shared evenly among its cells. Without bars, a cell takes one or two
/// characters.
///
/// It gives nothing if the bars do not line up, or two words fall in one cell.
#[must_use]
pub fn place_by_column<'a>(rows: &[GridRow<'a>], width: usize) -> Option<Vec<GridRow<'a>>> {
    let bars =
        |row: &GridRow<'_>| row.text.chars().positions(|c| "|!│┃║".contains(c)).collect_vec();
    let bars = rows.iter().map(bars).all_equal_value().ok()?;
    let length = rows.iter().map(|row| row.text.trim_end().chars().count()).max()?;
    // Each part is known by the column after it. Where no frame closes the last, it is as wide as
    // the others.
    let inner = bars.iter().tuple_windows().filter(|&(a, b)| b - a > 1).collect_vec();
    let mut ends = inner.iter().map(|&(_, &end)| end).collect_vec();
    let size = match (inner.first(), bars.first()) {
        (Some(&(start, end)), _) => end - start - 1,
        (None, Some(&end)) => end,
        (None, None) => {
            [width, (2 * width).saturating_sub(1)].into_iter().find(|&it| it == length)?
        }
    };
    if bars.last().is_none_or(|&last| last + 1 < length) {
        ends.splice(0..0, bars.first().copied());
        ends.push(bars.last().map_or(0, |last| last + 1) + size);
    }
    let each =
        width.checked_div(ends.len()).filter(|each| each * ends.len() == width && size > 0)?;

    let place = |row: &GridRow<'a>| {
        let before = |at| if at % each == 0 { Boundary::Line } else { Boundary::None };
        let empty = (0..width).map(|at| GridCell { text: &row.text[..0], before: before(at) });
        let mut cells = empty.collect_vec();
        for word in row.texts().filter(|word| !word.is_empty()) {
            let column = row.text[..offset(row.text, word)].chars().count();
            let part = ends.iter().position(|&end| column < end)?;
            // Twice the distance of the word's middle from the part's beginning.
            let middle =
                (2 * (column + size) + word.chars().count()).checked_sub(2 * ends[part])?;
            let cell = cells[part * each..][..each].get_mut(middle * each / (2 * size))?;
            std::mem::replace(&mut cell.text, word).is_empty().then_some(())?;
        }
        Some(GridRow { cells, ..row.clone() })
    };
    rows.iter().map(place).collect()
}
