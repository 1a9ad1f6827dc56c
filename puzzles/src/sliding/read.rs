//! A board as people type and paste it.

use itertools::Itertools;
use statewalk::cli::input::{
    Boundary, GridRow, GridRows, InputError, Size, Source, offset, place_by_column, remove_margins,
    usual_width, whole_number,
};

use super::board::{Board, BoardError, MAX_SIDE};
use crate::Parsed;

const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// The cells of each row, as slices of the source.
type CellRows<'a> = Vec<Vec<&'a str>>;

impl Board {
    /// Reads the numbers row by row. The blank is `0`, an empty cell, the one cell that is no number,
    /// or the number after the last tile.
    ///
    /// Spaces, commas, semicolons, brackets, quotes and the lines of a drawn grid all separate
    /// numbers, and a board of single digits needs no separators. The shape is `size`, or else that
    /// of the rows (on lines of their own, in brackets, or ended by `/`, `;` or `|`), or else
    /// square. A title or a line with the board's size may stand above it, and its number in a set
    /// before it.
    ///
    /// # Errors
    ///
    /// If the text is not one board, or its rows contradict `size`.
    pub fn read(source: &Source, size: Option<Size>) -> Result<Self, InputError> {
        let rows = grid_rows(source.text()).filter(|row| !is_title(row));
        Self::from_rows(source, &rows.take(2 * MAX_CELLS).collect_vec(), size)
    }

    /// The first of these readings that gives a board is taken. The fault is that of the plainest.
    pub(super) fn from_rows(
        source: &Source,
        rows: &[GridRow<'_>],
        size: Option<Size>,
    ) -> Parsed<Self> {
        let read = |rows: &[GridRow<'_>], size| Self::from_cells(source, &cells(rows), size);
        let below_size = || {
            let (sides, below) = rows.split_first()?;
            let sides =
                sides.texts().flat_map(|it| it.split(['x', 'X', '×'])).filter(|it| !it.is_empty());
            let sides: Vec<usize> = sides.map(str::parse).try_collect().ok()?;
            let sides = [*sides.first().filter(|_| sides.len() <= 2)?, *sides.last()?];
            let given = sides.iter().join("x").parse().ok().filter(|_| below.len() == 1);
            let board = read(below, size.or(given)).ok()?;
            let (width, height) = (board.width(), board.height());
            (sides == [width, height] || sides == [height, width]).then_some(board)
        };
        let after_index = || {
            let mut row = rows.iter().exactly_one().ok()?.clone();
            (row.cells.len() > if size.is_some() { 6 } else { 9 }).then(|| row.cells.remove(0))?;
            read(&[row], size).ok()
        };
        let within_margins = || {
            let mut rows = rows.to_vec();
            remove_margins(&mut rows, |rows| read(rows, size).is_ok());
            read(&rows, size).ok()
        };
        let with_a_space = || {
            let is_drawn =
                |row: &GridRow<'_>| row.text.contains(['|', '│']) || row.text.contains("  ");
            let placed = place_by_column(rows, usual_width(rows))?;
            read(&placed, size).ok().filter(|_| rows.iter().any(is_drawn))
        };
        let other =
            || below_size().or_else(after_index).or_else(within_margins).or_else(with_a_space);
        read(rows, size).or_else(|fault| other().ok_or(fault))
    }

    fn from_cells(source: &Source, rows: &CellRows<'_>, size: Option<Size>) -> Parsed<Self> {
        let cells = rows.concat();
        if cells.is_empty() {
            refuse!(source, "", "there are no numbers");
        } else if let Some(extra) = cells.get(MAX_CELLS) {
            let most = format!("{MAX_CELLS} numbers, {MAX_SIDE} by {MAX_SIDE}");
            refuse!(source, extra, "a board has at most {most}");
        }
        let (blank, remedy) = (blank(&cells), "write 1 to 24, and 0, _ or . for the blank");
        let tile = |(at, &cell): (usize, _)| match number(cell) {
            _ if blank == Some(at) => Ok(0),
            Some(tile) => Ok(tile),
            None => refuse!(source, cell, "`{cell}` is not a tile: {remedy}"),
        };
        let tiles: Vec<u8> = cells.iter().enumerate().map(tile).try_collect()?;
        let (width, height) = shape(source, rows, size)?;
        Self::new(width, height, tiles.clone()).map_err(|error| {
            let at = match error {
                BoardError::OutOfRange(tile, _) => tiles.iter().position(|&other| other == tile),
                BoardError::Repeated(tile, _) => tiles.iter().rposition(|&other| other == tile),
                BoardError::Count(room, given) => Some(room.min(given - 1)),
                _ => None,
            };
            source.error(at.map_or("", |at| cells[at]), error.to_string())
        })
    }
}

/// The rows of each board of a file. It holds several if all its rows make none, and the first line
/// does, or the lines above the first title or empty line.
pub(super) fn boards(source: &Source, size: Option<Size>) -> Parsed<Vec<Vec<GridRow<'_>>>> {
    let (mut blocks, mut is_new) = (Vec::<Vec<_>>::new(), true);
    for row in grid_rows(source.text()) {
        let words = if is_title(&row) { row.text } else { row.label };
        if !blocks.is_empty() && words.to_lowercase().contains("goal") {
            refuse!(source, words, "a file holds only starts; give the goal with --goal");
        }
        match blocks.last_mut().filter(|_| !is_new && row.above != Boundary::Space(1)) {
            _ if is_title(&row) => is_new = true,
            Some(block) => block.push(row),
            None => (is_new, ()) = (false, blocks.push(vec![row])),
        }
    }
    let whole = blocks.concat();
    let is_board = |rows: &[GridRow<'_>]| {
        rows.len() <= 2 * MAX_CELLS
            && Board::from_rows(source, rows, size).is_ok_and(|it| it.tiles().len() > 3)
    };
    Ok(match blocks.first().filter(|_| !is_board(&whole)) {
        Some(first) if is_board(first) => blocks,
        Some(first) if is_board(&first[..1]) && first[0].text.len() > 8 => {
            whole.into_iter().map(|row| vec![row]).collect()
        }
        _ => vec![whole],
    })
}

/// A `#` among numbers is the blank where none is written in one of the usual ways.
fn grid_rows(text: &str) -> GridRows<'_> {
    let rows = GridRows::new(text);
    let has_hash = |line: &str| {
        let is_heading =
            line.strip_prefix("# ").is_some_and(|it| it.len() > 1 && !it.contains(' '));
        line.contains('#')
            && line.contains(char::is_numeric)
            && !line.contains(char::is_alphabetic)
            && !is_heading
    };
    let has_blank = |row: GridRow<'_>| row.texts().any(|cell| number(cell) == Some(0));
    if text.lines().any(has_hash) && !rows.clone().any(has_blank) {
        rows.with_hash_cells()
    } else {
        rows
    }
}

/// Whether a row begins with a word and has no more numbers than words, which no row of a board does.
fn is_title(row: &GridRow<'_>) -> bool {
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && !cell.chars().all_equal();
    let written = row.texts().filter(|cell| !cell.is_empty()).collect_vec();
    let words = written.iter().filter(|cell| is_word(cell)).count();
    written.first().is_none_or(|first| is_word(first) && 2 * words >= written.len())
}

fn number(cell: &str) -> Option<u8> {
    let is_blank = !cell.is_empty() && cell.chars().all(|c| "_.·".contains(c));
    whole_number(cell).and_then(|it| it.try_into().ok()).or(is_blank.then_some(0))
}

/// The place of a blank that is not written in one of the usual ways.
fn blank(cells: &[&str]) -> Option<usize> {
    let is_mark = |cell: &&str| {
        number(cell).is_none() && (!cell.contains(|c: char| c.is_ascii_digit()) || *cell == "-1")
    };
    let last = || cells.iter().position(|cell| number(cell) == Some(cells.len() as u8));
    let has_usual = cells.iter().any(|cell| number(cell) == Some(0));
    cells.iter().position(is_mark).or_else(last).filter(|_| !has_usual)
}

fn cells<'a>(rows: &[GridRow<'a>]) -> CellRows<'a> {
    // `867 254 3_1` is three rows. As numbers these words could not be a board: it would have fewer
    // than ten cells, and yet a tile of two digits.
    let words = rows.iter().flat_map(GridRow::texts).take(MAX_CELLS + 1).collect_vec();
    let split = |word: &&'a str| word.split_inclusive(|_| true).take(11).collect_vec();
    let characters = words.iter().map(split).collect_vec();
    let digits = characters.iter().flatten().map(|it| number(it).unwrap_or(0)).collect_vec();
    let is_complete = || (0..digits.len() as u8).all(|tile| digits.contains(&tile));
    if (words.len() + 1..=10).contains(&digits.len()) && is_complete() {
        return characters.into_iter().filter(|row| !row.is_empty()).collect();
    }
    let mut cells: CellRows<'a> = match rows {
        // On one line, the first of these marks that occurs ends each row.
        [row] => {
            let inner = |end: char| row.text.trim_matches([' ', end]).contains(end);
            let end = ['/', ';', '|'].into_iter().find(|&end| inner(end));
            let ends = row.text.match_indices(|c| Some(c) == end).map(|it| it.0).collect_vec();
            let rows =
                row.texts().chunk_by(|it| ends.partition_point(|&end| end < offset(row.text, it)));
            rows.into_iter().map(|(_, row)| row.collect()).collect()
        }
        _ => rows.iter().map(|row| row.texts().collect()).collect(),
    };
    // An empty field is the blank only if nothing else is.
    let has_blank = words.iter().any(|&cell| number(cell) == Some(0));
    cells.retain_mut(|row| {
        row.retain(|cell| !cell.is_empty() || !has_blank);
        !row.is_empty()
    });
    cells
}

fn shape(source: &Source, rows: &CellRows<'_>, size: Option<Size>) -> Parsed<(usize, usize)> {
    let (across, count) = (rows[0].len(), rows.iter().map(Vec::len).sum::<usize>());
    let ragged = rows.iter().find(|row| row.len() != across);
    // One row, one column, or rows too long for a board, are only a list of numbers.
    let has_rows = rows.len() > 1 && (2..=MAX_SIDE).contains(&across);
    let drawn = (has_rows && ragged.is_none()).then_some((across, rows.len()));
    let given = size.map(|size| (size.width() as usize, size.height() as usize));
    let (first, remedy) = (rows[0][0], "write the blank as 0, _ or .");
    match (given, drawn, ragged) {
        (Some((w, h)), Some((width, height)), _) if (w, h) != (width, height) => {
            refuse!(source, first, "these rows make a {width}x{height} board, not {w}x{h}")
        }
        (Some(shape), _, _) | (_, Some(shape), _) => Ok(shape),
        (None, None, Some(row)) if has_rows => {
            let fault = format!("this row has {} cells, but the first has {across}", row.len());
            refuse!(source, row[0], "{fault}; {remedy}")
        }
        _ if count.isqrt().pow(2) == count => Ok((count.isqrt(), count.isqrt())),
        _ => {
            refuse!(source, first, "{count} numbers do not make a square; give --size, or {remedy}")
        }
    }
}
