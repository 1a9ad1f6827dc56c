//! From the text of one grid to its side, its boxes, its digits and its pencil marks.

use itertools::Itertools;
use statewalk::cli::input::{Boundary, GridRow, InputError, Size, Source, usual_width};

use super::find::{self, Written, is_blank, number};
use super::grid::{Geometry, Grid, MAX_SIDE, usual_box_height};
use crate::Parsed;

/// The symbols in order, in upper and in lower case. A grid's digits begin at `0`, `1` or `A`.
const SYMBOLS: [&str; 2] =
    ["0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ@", "0123456789abcdefghijklmnopqrstuvwxyz@"];

/// What a grid's text need not say.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
#[group(skip)]
pub(super) struct Variant {
    /// The rows and columns of a box [default: as drawn, or else nearest to square and lying flat]
    #[arg(long = "box", value_name = "RxC")]
    boxes: Option<Size>,
    /// Each of the two long diagonals holds every digit once too
    #[arg(long)]
    diagonals: bool,
}

impl Grid {
    /// Reads the one grid that a source holds.
    ///
    /// # Errors
    ///
    /// If it holds none or several, a cell is no digit of that size of grid, or two clues clash.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let grids = find::grids(source)?;
        let grid = Self::parse(source, &grids[0], Variant::default())?;
        let fault = "the grid is complete, but more follows";
        grids.get(1).map_or(Ok(grid), |it| Err(source.error(it.first_line(), fault)))
    }

    /// The usual 9 by 9 grid in one word, which comes by the million and needs no look at its form.
    /// Its clues may clash.
    pub(super) fn from_plain_word(word: &str, variant: Variant) -> Option<Self> {
        let is_plain = word.len() == 81 && word.bytes().all(|it| it == b'.' || it.is_ascii_digit());
        let shape = Geometry { side: 9, box_height: 3, has_diagonals: variant.diagonals };
        let cells = (is_plain && variant.boxes.is_none())
            .then(|| word.bytes().map(|byte| byte.saturating_sub(b'0')).collect())?;
        Some(Self { shape, cells, symbols: "123456789", allowed: Vec::new() })
    }

    pub(super) fn parse(source: &Source, written: &Written<'_>, variant: Variant) -> Parsed<Self> {
        let (cells, rows) = match written {
            Written::Word(word) => match Self::from_plain_word(word, variant) {
                Some(grid) if grid.clash().is_none() => return Ok(grid),
                _ => (marks_by_place(word).unwrap_or_else(|| written.cells()), &[][..]),
            },
            Written::Rows(rows) => (written.cells(), &rows[..]),
            Written::Lost(text, cause) => refuse!(source, text, "{cause}"),
        };
        let first = written.first_line();
        let side = side(source, first, rows, cells.len())?;
        let box_height = box_height(side, rows, variant).map_err(|it| source.error(first, it))?;
        let shape = Geometry { side, box_height, has_diagonals: variant.diagonals };
        let alphabet = Alphabet::of(&cells, side);
        let symbols = alphabet.symbols;
        let mut grid = Self { shape, cells: Vec::new(), symbols, allowed: Vec::new() };
        for (at, cell) in cells.iter().enumerate() {
            let digits = alphabet.digits(cell).ok_or_else(|| {
                let (name, first, last) = (shape.name(at), &symbols[..1], &symbols[side - 1..]);
                let expected = format!("a cell holds {first} to {last}, or `.` if it is empty");
                source.error(cell, format!("{name} is `{cell}`, but {expected}"))
            })?;
            grid.cells.push(if let [clue] = digits[..] { clue } else { 0 });
            let digits = if digits.len() > 1 { digits } else { (1..=side as u8).collect() };
            grid.allowed.extend(digits.into_iter().map(|digit| (at, digit)));
        }
        if grid.allowed.len() == side.pow(3) {
            grid.allowed = Vec::new();
        }
        let Some((first, second, unit)) = grid.clash() else { return Ok(grid) };
        let ([a, b], width) = ([first, second].map(|it| shape.name(it)), shape.box_width());
        let clash = format!("{a} and {b} are both {}", grid.symbol(grid.cells[second]));
        let hint = format!(" of {box_height}x{width}; for others, give --box {width}x{box_height}");
        let hint = if unit == "box" && width != box_height { &hint } else { "" };
        refuse!(source, cells[second], "{clash}, and are in the same {unit}{hint}")
    }
}

/// The cells of a word of 729 characters, in which each cell has a place for each pencil mark.
fn marks_by_place(word: &str) -> Option<Vec<&str>> {
    let is_in_place =
        |(at, mark): (usize, u8)| matches!(mark, b'.' | b'0') || mark == b'1' + (at % 9) as u8;
    let is_marks =
        word.len() == 729 && word.bytes().enumerate().all(is_in_place) && word.contains('1');
    is_marks.then(|| (0..81).map(|cell| &word[9 * cell..][..9]).collect())
}

/// The side that so many cells in these rows make.
fn side(source: &Source, first: &str, rows: &[GridRow<'_>], total: usize) -> Parsed<usize> {
    let (side, width, height) = (total.isqrt(), usual_width(rows), rows.len());
    let is_side = |side: usize| usual_box_height(side).is_some();
    let wanted = if is_side(width) { width } else { height };
    let odd = rows.iter().find(|row| row.cells.len() != wanted);
    let is_grid =
        height > 1 && (is_side(width) || is_side(height) && (2..2 * height).contains(&width));
    let is_square = side * side == total && (4..=MAX_SIDE).contains(&side);
    // Each line may hold several rows of the grid, or a part of one.
    let is_list =
        height <= 1 || !is_side(width) || odd.is_none() && width % side == 0 && height < 9;
    if let Some(row) = odd.filter(|_| is_grid) {
        let count = row.cells.len();
        refuse!(source, row.text, "each row needs {wanted} cells, but this has {count}");
    } else if is_square && (height == side || is_list) {
        return Ok(side);
    } else if height > 3 && width > height && width % height == 0 {
        refuse!(source, first, "several grids stand side by side; put each below the one before");
    } else if height > 1 && is_side(width) {
        let rule = format!("a grid of {width} columns needs {width} rows");
        refuse!(source, rows[height - 1].text, "{rule}, but this has {height}");
    }
    let is_number = first.matches(char::is_numeric).count() > 70;
    let hint = if is_number { "; a spreadsheet may have saved it as a number" } else { "" };
    let rule = "a grid has a square number of cells, from 4 by 4 to 36 by 36";
    refuse!(source, first, "{rule}, but this has {total}{hint}")
}

/// The number of cells between the boldest boundaries, if those are evenly spaced and bolder than
/// `faint`. It is an error if lines are drawn in another way.
fn period(boundaries: &[Boundary], faint: Boundary) -> Result<Option<usize>, ()> {
    let inner = &boundaries[1..];
    let boldest = inner.iter().max().filter(|&&it| it > faint && !inner.iter().all_equal());
    let Some(&boldest) = boldest else { return Ok(None) };
    let period = inner.iter().position(|&it| it == boldest).map_or(1, |at| at + 1);
    let is_even = (1..).zip(inner).all(|(at, &it)| (it == boldest) == (at % period == 0));
    match is_even && boundaries.len().is_multiple_of(period) {
        true => Ok(Some(period)),
        false if boldest >= Boundary::Line => Err(()),
        false => Ok(None),
    }
}

fn box_height(side: usize, rows: &[GridRow<'_>], variant: Variant) -> Result<usize, String> {
    if let Some(boxes) = variant.boxes {
        // A size is read as a width and a height, and a box is given as rows and columns.
        let fits = u64::from(boxes.width()) * u64::from(boxes.height()) == side as u64;
        let fault = format!("--box {boxes} does not have the {side} cells of a row");
        return if fits { Ok(boxes.width() as usize) } else { Err(fault) };
    }
    let usual = usual_box_height(side).ok_or(format!("a side of {side} has no rectangular boxes"));
    if rows.len() != side {
        return usual;
    }
    // Where square boxes fit, spaces may only be there to help the eye.
    let faint =
        if side.isqrt().pow(2) == side { Boundary::Space(usize::MAX) } else { Boundary::None };
    let uneven = "the lines do not make equal rectangular boxes; --box RxC gives their shape";
    let across =
        |row: &GridRow<'_>| period(&row.cells.iter().map(|it| it.before).collect_vec(), faint);
    let widths: Vec<_> = rows.iter().map(across).try_collect().map_err(|()| uneven)?;
    let width = widths.into_iter().all_equal_value().ok().flatten();
    // A Markdown table has one rule, below its first row.
    let height = period(&rows.iter().map(|row| row.above).collect_vec(), faint).unwrap_or(None);
    match (height, width) {
        (Some(height), Some(width)) if height * width != side => Err(uneven.into()),
        (Some(height), _) => Ok(height),
        (None, Some(width)) => Ok(side / width),
        (None, None) => usual,
    }
}

/// How a grid writes its digits and its empty cells.
struct Alphabet<'a> {
    symbols: &'static str,
    /// The value of the first digit, where `A` is ten.
    first: usize,
    /// A mark for an empty cell that is none of the usual ones.
    blank: Option<&'a str>,
}

/// What a number or a single symbol stands for, where `A` is ten.
fn value(cell: &str) -> Option<usize> {
    let symbol = || SYMBOLS[0].find(cell.chars().exactly_one().ok()?.to_ascii_uppercase());
    number(cell).or_else(symbol)
}

impl<'a> Alphabet<'a> {
    fn of(cells: &[&'a str], side: usize) -> Self {
        let values = cells.iter().filter_map(|cell| value(cell)).collect_vec();
        let count = |wanted| values.iter().filter(|&&it| it == wanted).count();
        let has =
            |kind: fn(char) -> bool| cells.iter().any(|it| it.starts_with(kind) && !is_blank(it));
        let (has_letters, is_lower) = (has(char::is_alphabetic), has(char::is_lowercase));
        let has_marks = cells.iter().any(|cell| is_blank(cell) && number(cell).is_none());
        // A 0 is a digit only where empty cells are marked in another way. With neither a 0 nor a
        // `G`, a side of 16 is taken to be hexadecimal.
        let is_from_zero = match count(0) {
            0 => side == 16 && has_letters && count(16) == 0,
            zeros => zeros <= side && (has_marks || zeros == side) && count(side) == 0,
        };
        let has_digits = values.iter().any(|value| (1..=9).contains(value));
        let first = match side {
            10..=26 if has_letters && !has_digits => 10,
            10.. if is_from_zero => 0,
            _ => 1,
        };
        let symbols = &SYMBOLS[usize::from(is_lower)][first..first + side];
        let mut alphabet = Self { symbols, first, blank: None };
        if !cells.iter().any(|cell| alphabet.digits(cell).is_some_and(|it| it.is_empty())) {
            let is_unknown = |it: &&str| alphabet.digits(it).is_none() && number(it).is_none();
            alphabet.blank = cells.iter().copied().filter(is_unknown).duplicates().next();
        }
        alphabet
    }

    /// The digits from 1 that a cell holds: none if it is empty, its clue, or its pencil marks.
    fn digits(&self, cell: &str) -> Option<Vec<u8>> {
        let side = self.symbols.len();
        let place = |text: &str| value(text)?.checked_sub(self.first).filter(|&it| it < side);
        let digit = |text: &str| place(text).map(|place| place as u8 + 1);
        if let Some(clue) = digit(cell) {
            return Some(vec![clue]);
        } else if is_blank(cell) || self.blank == Some(cell) {
            return Some(Vec::new());
        }
        let is_mark = |it: &&str| !"([{, }])".contains(it) && (cell.len() < 9 || !is_blank(it));
        let marks = cell.split_inclusive(|_| true).filter(is_mark);
        let marks: Vec<u8> = marks.map(digit).collect::<Option<_>>()?;
        let distinct = (1..=side as u8).filter(|digit| marks.contains(digit)).collect_vec();
        (distinct.len() == marks.len() && (side <= 9 || number(cell).is_none())).then_some(distinct)
    }
}
