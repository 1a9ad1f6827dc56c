//! Text mazes: `#` is a wall, `.` or a space is floor, `^v<>` are slopes, `S` is a start, and `G` or
//! `E` a goal.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::cells;
use super::options::{Label, Options};
use super::text::{end_of, records};
use crate::graph::grid::{SLOPES, WALL};
use crate::graph::model::Draft;

const LABEL: Label = Label("maze", "a text maze");

const FORM: &str = "a maze holds only `#` for a wall, `.` or a space for floor, `^v<>` for slopes, \
                    `S`, and `G` or `E`";

fn is_cell(character: char) -> bool {
    matches!(character, '#' | '.' | ' ' | 'S' | 'G' | 'E' | '^' | 'v' | '<' | '>')
}

/// Where spaces part the cells of a row, as in the edge `S G`, a maze must show walls or floor.
pub(super) fn is_maze(source: &Source) -> bool {
    let rows = records(source.text(), &[]);
    let is_drawn = || source.text().matches(['#', '.']).nth(rows.clone().count() - 1).is_some();
    rows.clone().next().is_some()
        && rows.clone().all(|row| row.chars().all(is_cell))
        && (!rows.clone().any(|row| row.contains(' ')) || is_drawn())
}

/// The fault in a file that is no edge list, if it looks as though it was meant for a maze.
pub(super) fn stray_character(source: &Source) -> Option<InputError> {
    let rows = records(source.text(), &[]);
    let sample = || rows.clone().flat_map(str::chars).filter(|&c| c != ' ').take(4096);
    let is_mostly_cells = 2 * sample().filter(|&c| is_cell(c)).count() > sample().count();
    if !is_mostly_cells || !sample().any(|c| matches!(c, '#' | '.')) {
        return None;
    }
    Some(source.error(rows.clone().find_map(|row| row.matches(|c| !is_cell(c)).next())?, FORM))
}

/// The rows without the margin round them, and the maze's width. Only where spaces are floor may a
/// row be shorter, since editors drop the spaces at the end of a line.
fn rows(source: &Source) -> Result<(Vec<&str>, usize), InputError> {
    let trimmed = records(source.text(), &[]).collect_vec();
    let Some(first) = trimmed.first() else {
        return Err(source.error(end_of(source.text()), "the maze has no floor"));
    };
    let uneven = trimmed.iter().find(|row| row.len() != first.len());
    let has_spaces = trimmed.iter().any(|row| row.contains(' '));
    if uneven.is_none() && !has_spaces {
        let width = first.len();
        return Ok((trimmed, width));
    }
    let is_blank = |row: &&str| row.trim_ascii().is_empty();
    let lines = source.text().trim_end_matches('\n').lines().skip_while(is_blank);
    let mut rows = lines.filter(|row| !row.is_empty()).collect_vec();
    rows.truncate(rows.iter().rposition(|row| !is_blank(row)).map_or(0, |last| last + 1));
    let drawn = || rows.iter().filter(|row| !is_blank(row));
    let margin = drawn().map(|row| row.len() - row.trim_ascii_start().len()).min().unwrap_or(0);
    let right = drawn().map(|row| row.trim_ascii_end().len()).max().unwrap_or(0);
    if let Some(row) =
        uneven.filter(|_| !has_spaces && !rows.iter().map(|row| row.len()).all_equal())
    {
        return Err(cells::uneven(source, row, row.len(), first.len()));
    }
    let rows = rows.iter().map(|row| &row[margin.min(row.len())..right.min(row.len())]);
    Ok((rows.collect(), right - margin))
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let stray = records(source.text(), &[]).find_map(|row| row.matches(|c| !is_cell(c)).next());
    if let Some(stray) = stray {
        return Err(source.error(stray, FORM));
    }
    let (rows, width) = rows(source)?;
    let mut grid = cells::floor(source, rows[0], [rows.len(), width])?;
    let (mut starts, mut goals) = (Vec::new(), Vec::new());
    for (row, text) in rows.iter().enumerate() {
        for (column, kind) in text.bytes().enumerate() {
            match kind {
                b'S' => starts.push(grid.place([row, column])),
                b'G' | b'E' => goals.push(grid.place([row, column])),
                b'\t' => return Err(source.error(&text[column..=column], FORM)),
                _ if kind == WALL || !options.undirected && SLOPES.contains(&kind) => {
                    grid.set([row, column], kind);
                }
                _ => {}
            }
        }
    }
    let mut draft =
        Draft { starts, goals, ..cells::finish(source, options, rows[0], grid, LABEL)? };
    if let Some(short) = rows.iter().position(|row| row.len() < width) {
        draft
            .report
            .notes
            .push(format!("short rows, such as row {}, are filled with floor", short + 1));
    }
    Ok(draft)
}
