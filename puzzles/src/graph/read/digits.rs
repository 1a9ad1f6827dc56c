//! Grids of digits: each is the cost of entering its cell, and `#` is a wall.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::cells;
use super::options::{Label, Options};
use super::text::{SAMPLE, end_of, is_digits, records};
use crate::graph::grid::WALL;
use crate::graph::model::Draft;

const LABEL: Label = Label("grid", "a grid of digits");

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// The error for a file that is no edge list, if it could be a grid. It may as well be a list of
/// numbers, or a maze of zeros and ones, so it is read only on request.
pub(super) fn suggestion(source: &Source) -> Option<InputError> {
    let rows = records(source.text(), &[]).take(SAMPLE).collect_vec();
    let is_grid =
        rows.len() > 1 && rows.iter().all(|row| is_digits(row) && row.len() == rows[0].len());
    let fault = "this is no edge list; if each digit is the cost of entering a cell, give --input-format grid";
    is_grid.then(|| source.error(rows[0], fault))
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let rows = records(source.text(), &[]).collect_vec();
    let first = rows.first().copied().unwrap_or(end_of(source.text()));
    let count = |row: &str| row.matches(|c| !SEPARATORS.contains(&c)).count();
    let width = count(first);
    for row in &rows {
        let stray = row
            .matches(|c: char| !c.is_ascii_digit() && c != '#' && !SEPARATORS.contains(&c))
            .next();
        let long = row.split(SEPARATORS).find(|cell| cell.len() > 1 && cell.len() < row.len());
        if let Some(fault) = stray.or(long) {
            return Err(source.error(fault, "a cell of a grid is one digit, or `#` for a wall"));
        } else if count(row) != width {
            return Err(cells::uneven(source, row, count(row), width));
        }
    }
    let mut grid = cells::floor(source, first, [rows.len(), width])?;
    for (row, text) in rows.iter().enumerate() {
        for (column, kind) in
            text.bytes().filter(|&it| it.is_ascii_digit() || it == WALL).enumerate()
        {
            if kind == WALL || !options.ignores_weights() {
                grid.set([row, column], kind);
            }
        }
    }
    cells::finish(source, options, first, grid, LABEL)
}
