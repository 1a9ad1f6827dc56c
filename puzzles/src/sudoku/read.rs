//! Grids as people type and paste them: on one line, in rows, drawn, as CSV, or as a list.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::grid::{Grid, Shape};
use super::line;

/// The ways to write the digits. A grid takes the first that has all its clues; only the first
/// serves a grid of nine rows or fewer, and only the last two have a 0.
const ALPHABETS: [&str; 6] = [
    "123456789ABCDEFGHIJKLMNOP",
    "ABCDEFGHIJKLMNOPQRSTUVWXY",
    "123456789abcdefghijklmnop",
    "abcdefghijklmnopqrstuvwxy",
    "0123456789ABCDEF",
    "0123456789abcdef",
];

/// No way of writing 625 cells needs a longer line than this, in bytes.
const LONGEST_LINE: usize = 1 << 14;

/// A line of a file that holds cells, and their number.
pub(super) type Row<'a> = (&'a str, usize);

/// The rows of a file, and how many make a grid.
pub(super) struct Layout<'a> {
    rows: Vec<Row<'a>>,
    height: usize,
}

impl<'a> Layout<'a> {
    pub(super) fn of(source: &'a Source) -> Result<Self, InputError> {
        let lines = || source.text().lines().filter_map(|line| line.split('#').next());
        let has_dash_cells = |line: &str| {
            line.contains('-') && line.contains(|c: char| c.is_ascii_digit()) && !is_prose(line)
        };
        let dashes_are_cells = lines().any(has_dash_cells);
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        for line in lines().filter(|line| !line::is_rule(line, dashes_are_cells)) {
            if let Some(grid) = line::whole_grid(line) {
                rows.push((grid, grid.len()));
            } else if line.len() > LONGEST_LINE {
                return Err(source.error(line, "this line is too long for one grid"));
            } else {
                line::split(line, &mut cells);
                rows.extend((!cells.is_empty()).then_some((line, cells.len())));
            }
        }

        // The width is the one that accounts for the most cells.
        let mut totals = [0; 626];
        for &(_, count) in rows.iter().filter(|row| line::is_width(row.1)) {
            totals[count] += count;
        }
        let width = totals.iter().position_max().filter(|&at| totals[at] > 0).unwrap_or(0);
        let has_letters = matches!(width, 16 | 25 | 256 | 625) && totals[width] >= 256;
        let is_title = |&(line, count): &Row<'_>| {
            let has_both_cases =
                line.contains(char::is_uppercase) && line.contains(char::is_lowercase);
            let may_be_row = count == width || count > width / 2 && !has_both_cases;
            is_prose(line) && !(has_letters && may_be_row)
        };
        rows.retain(|row| width > 25 && row.1 == width || !is_title(row));

        // A line of 16 cells is a row of a large grid, or the whole of a small one.
        let is_small = |&(line, _): &Row<'a>| {
            line::split(line, &mut cells);
            cells
                .iter()
                .all(|cell| line::is_blank(cell) || "1234".contains(cell) && cell.len() == 1)
        };
        let has_clue = rows.iter().any(|row| row.0.contains(['1', '2', '3', '4']));
        let is_whole = width > 25
            || width == 16 && (has_clue || rows.len() != 16) && rows.iter().all(is_small);
        if is_whole {
            return Ok(Self { rows, height: 1 });
        }
        // A row of separators alone is a row of empty cells, or a spreadsheet's empty line.
        let has_text = |row: &Row<'_>| !row.0.trim_matches(line::SEPARATORS).is_empty();
        let fills_grids = |count: usize| count > 0 && count.is_multiple_of(width);
        if !fills_grids(rows.len()) && fills_grids(rows.iter().filter(|row| has_text(row)).count())
        {
            rows.retain(has_text);
        }
        // Otherwise it is unclear where each grid begins, so all is taken as one.
        let height = if fills_grids(rows.len()) { width } else { rows.len().max(1) };
        Ok(Self { rows, height })
    }

    /// The rows of each grid.
    pub(super) fn grids(&self) -> std::slice::Chunks<'_, Row<'a>> {
        self.rows.chunks(self.height)
    }
}

/// Whether a line has words in it, and is not a whole grid with words after it.
fn is_prose(line: &str) -> bool {
    let line = line.split_once('[').map_or(line, |(_, list)| list);
    let words = line.split(|c: char| !c.is_alphabetic());
    let words = words.filter(|word| !matches!(*word, "null" | "None"));
    let letters = words.flat_map(str::chars).filter(|c| !matches!(c, 'x' | 'X')).count();
    letters >= 3 && line.bytes().filter(|&byte| matches!(byte, b'.' | b'0'..=b'9')).count() < 30
}

impl Grid {
    /// Reads the one grid that a source holds.
    ///
    /// # Errors
    ///
    /// If it holds none or several, a cell is no digit of that size of grid, or two clues clash.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        // This form comes by the million, and needs no look at its layout.
        if let Some(grid) = line::whole_grid(source.text()).filter(|&grid| grid == source.text()) {
            return Self::from_rows(source, &[(grid, grid.len())]);
        }
        let layout = Layout::of(source)?;
        let mut grids = layout.grids();
        let grid = Self::from_rows(source, grids.next().unwrap_or_default())?;
        match grids.next() {
            Some(rows) => Err(source.error(rows[0].0, "the grid is complete, but more follows")),
            None => Ok(grid),
        }
    }

    pub(super) fn from_rows(source: &Source, rows: &[Row<'_>]) -> Result<Self, InputError> {
        let shape = shape_of(source, rows)?;
        let (mut cells, mut row_cells) = (Vec::new(), Vec::with_capacity(rows[0].1));
        for (line, _) in rows {
            line::split(line, &mut row_cells);
            cells.append(&mut row_cells);
        }
        let symbols = &alphabet(&cells, shape.side)[..shape.side];
        let mut grid = Self { shape, cells: Vec::with_capacity(cells.len()), symbols };
        for (at, cell) in cells.iter().enumerate() {
            let Some(digit) = digit(cell, symbols) else {
                let (name, first, last) =
                    (shape.name(at), &symbols[..1], &symbols[shape.side - 1..]);
                let expected = format!("a cell holds {first} to {last}, or `.` if it is empty");
                return Err(source.error(cell, format!("{name} is `{cell}`, but {expected}")));
            };
            grid.cells.push(digit);
        }
        let Some((first, second, unit)) = grid.clash() else { return Ok(grid) };
        let (digit, [a, b]) = (cells[second], [first, second].map(|cell| shape.name(cell)));
        Err(source
            .error(digit, format!("{a} and {b} are both {digit}, and are in the same {unit}")))
    }
}

fn shape_of(source: &Source, rows: &[Row<'_>]) -> Result<Shape, InputError> {
    let Some(&(last, width)) = rows.last() else {
        return Err(source.error("", "it holds no grid"));
    };
    let (height, total) = (rows.len(), rows.iter().map(|row| row.1).sum());
    let odd_row = rows.iter().position(|row| row.1 != height);
    let (at, message) = match (Shape::of_cells(height * height), odd_row, Shape::of_cells(total)) {
        (Some(_), Some(odd), _) => (
            rows[odd].0,
            format!("each of {height} rows needs {height} cells, but this has {}", rows[odd].1),
        ),
        _ if height > 1 && height != width && Shape::of_cells(width * width).is_some() => {
            (last, format!("a grid of {width} columns needs {width} rows, but this has {height}"))
        }
        (_, _, Some(shape)) => return Ok(shape),
        _ => (last, format!("a grid has 16, 36, 81, 256 or 625 cells, but this has {total}")),
    };
    Err(source.error(at, message))
}

fn alphabet(cells: &[&str], side: usize) -> &'static str {
    if side <= 9 {
        return ALPHABETS[0];
    }
    // A 0 is a digit only where empty cells are marked in another way.
    let zeros = cells.iter().filter(|&&cell| cell == "0").count();
    let blanks = cells.iter().filter(|cell| line::is_blank(cell)).count();
    let counts_from_zero =
        side == 16 && (1..=16).contains(&zeros) && (blanks > zeros || zeros == 16);
    let choices = if counts_from_zero { &ALPHABETS[4..] } else { &ALPHABETS[..4] };
    let unknown =
        |symbols: &str| cells.iter().filter(|c| digit(c, &symbols[..side]).is_none()).count();
    choices.iter().min_by_key(|symbols| unknown(symbols)).unwrap_or(&ALPHABETS[0])
}

/// The digit from 1 that a cell holds, or 0 if it is empty.
fn digit(cell: &str, symbols: &str) -> Option<u8> {
    let found = match *cell.as_bytes() {
        [b'.'] => return Some(0),
        [symbol] => symbols.bytes().position(|other| other == symbol).map(|at| at as u8 + 1),
        _ if symbols.starts_with('1') => {
            cell.parse().ok().filter(|&n| usize::from(n) <= symbols.len())
        }
        _ => None,
    };
    found.or_else(|| {
        (line::is_blank(cell) || symbols.len() <= 9 && cell.eq_ignore_ascii_case("x")).then_some(0)
    })
}
