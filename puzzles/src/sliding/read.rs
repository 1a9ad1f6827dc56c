//! A board as people type and paste it.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Size, Source};

use super::board::{Board, BoardError, MAX_SIDE};

const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// The most lines of title above a board.
const MAX_TITLES: usize = 8;

/// What may end a row, where the board is on one line. The first kind that occurs is taken.
const ROW_ENDS: [&[char]; 4] = [&[']', ')', '}'], &['/'], &[';'], &['|']];

/// The cells of each row, as slices of the source.
type Rows<'a> = Vec<Vec<&'a str>>;

impl Board {
    /// Reads the numbers row by row, with `0`, `_` or `.` for the blank.
    ///
    /// Spaces, commas, semicolons, brackets, quotes and the lines of a drawn grid all separate
    /// numbers, and a board of single digits needs no separators. The shape is `size`, or else that
    /// of the rows (on lines of their own, in brackets, or ended by `/`, `;` or `|`), or else
    /// square. A title or a line with the board's size may stand above it.
    ///
    /// # Errors
    ///
    /// If the text is not a board, or its rows contradict `size`.
    pub fn read(source: &Source, size: Option<Size>) -> Result<Self, InputError> {
        let lines = source.lines().filter(|line| !is_rule(line) && cells(line).next().is_some());
        let lines = lines.take(MAX_TITLES + MAX_CELLS + 2).collect_vec();
        let titles = lines.iter().take(MAX_TITLES).take_while(|line| is_title(line)).count();
        let lines = &lines[if titles < lines.len() { titles } else { 0 }..];
        Self::read_lines(source, lines, size).or_else(|fault| {
            // Only what is no board as it stands is read as a board below its size.
            let Some((sides, below)) = size_line(lines) else { return Err(fault) };
            let rows = below.len() > 1;
            let given = size.or_else(|| sides.iter().join("x").parse().ok().filter(|_| !rows));
            let board = Self::read_lines(source, below, given)?;
            let (width, height) = (board.width(), board.height());
            if sides == [width, height] || sides == [height, width] {
                return Ok(board);
            }
            Err(source.error(lines[0], format!("the board below this size is {width}x{height}")))
        })
    }

    fn read_lines(source: &Source, lines: &[&str], size: Option<Size>) -> Result<Self, InputError> {
        let rows = rows(source, lines)?;
        let cells = rows.concat();
        let number = |&cell: &&str| tile(source, cell);
        let tiles: Vec<u8> = cells.iter().map(number).try_collect()?;
        let (width, height) = shape(source, &rows, size)?;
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

fn cells(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| {
        c.is_whitespace()
            || ",;|/[](){}\"'“”‘’".contains(c)
            || ('\u{2500}'..='\u{257F}').contains(&c)
    };
    text.split(is_separator).filter(|cell| !cell.is_empty())
}

/// Whether a line is a rule of a drawn grid, such as `+---+---+`, or a spreadsheet's `sep=;`.
fn is_rule(line: &str) -> bool {
    matches!(line, "sep=," | "sep=;") || line.chars().all(|c| "+-=|: ".contains(c))
}

/// Whether a line begins with a word and has no more numbers than words, which no row does, not even
/// one with a blank written `x`.
fn is_title(line: &str) -> bool {
    let is_word = |cell: &str| cell.starts_with(char::is_alphabetic) && cell.chars().count() > 1;
    let words = cells(line).filter(|cell| is_word(cell)).count();
    cells(line).next().is_some_and(is_word) && 2 * words >= cells(line).count()
}

/// The sides in a first line such as `3`, `4 3` or `4x3`, and the lines below it, if those have
/// as many cells as the sides call for, or make a square of another size.
fn size_line<'l, 'a>(lines: &'l [&'a str]) -> Option<([usize; 2], &'l [&'a str])> {
    let (first, below) = lines.split_first()?;
    let words =
        cells(first).flat_map(|cell| cell.split(['x', 'X', '×'])).filter(|it| !it.is_empty());
    let sides: Vec<usize> = words.take(3).map(str::parse).try_collect().ok()?;
    let sides = match sides[..] {
        [side] => [side; 2],
        [one, other] => [one, other],
        _ => return None,
    };
    let fits =
        sides[0].checked_mul(sides[1]) == Some(below.iter().flat_map(|it| cells(it)).count());
    let is_square = sides[0] == sides[1] && below.iter().all(|it| cells(it).count() == below.len());
    (!below.is_empty() && (fits || is_square && below.len() > 1)).then_some((sides, below))
}

fn rows<'a>(source: &Source, lines: &[&'a str]) -> Result<Rows<'a>, InputError> {
    let lines = || lines.iter().copied();
    if let Some(extra) = lines().flat_map(cells).nth(MAX_CELLS) {
        let message = format!("a board has at most {MAX_CELLS} numbers, {MAX_SIDE} by {MAX_SIDE}");
        return Err(source.error(extra, message));
    }
    let rows: Rows<'_> = match lines().at_most_one() {
        Ok(None) => return Err(source.error("", "there are no numbers")),
        Ok(Some(line)) => {
            let split = |ends: &[char]| -> Rows<'_> {
                let rows = line.split(ends).map(|row| cells(row).collect_vec());
                rows.filter(|row| !row.is_empty()).collect()
            };
            ROW_ENDS
                .into_iter()
                .map(split)
                .find(|rows| rows.len() > 1)
                .unwrap_or_else(|| split(&[]))
        }
        Err(lines) => lines.map(|line| cells(line).collect()).collect(),
    };
    Ok(run_together(&rows.concat()).unwrap_or(rows))
}

/// Reads `867 254 3_1` as three rows. As numbers these words could not be a board: it would have
/// fewer than ten cells, and yet a tile of two digits.
fn run_together<'a>(words: &[&'a str]) -> Option<Rows<'a>> {
    let count: usize = words.iter().map(|word| word.len()).sum();
    if count > 10 || count == words.len() {
        return None;
    }
    let digits = words.concat().replace(['_', '.'], "0");
    let is_board = digits.bytes().sorted().eq((b'0'..).take(count));
    let split = |word: &&'a str| (0..word.len()).map(|at| &word[at..=at]).collect();
    is_board.then(|| words.iter().map(split).collect())
}

fn tile(source: &Source, cell: &str) -> Result<u8, InputError> {
    if cell.chars().all(|c| "_.·".contains(c)) {
        return Ok(0);
    }
    // Spreadsheets and data frames write whole numbers with a point.
    let digits = cell.strip_suffix(".0").unwrap_or(cell);
    digits.parse().map_err(|_| {
        let most = MAX_CELLS - 1;
        let message =
            format!("`{cell}` is not a tile: write 1 to {most}, and 0, _ or . for the blank");
        source.error(cell, message)
    })
}

fn shape(
    source: &Source,
    rows: &Rows<'_>,
    size: Option<Size>,
) -> Result<(usize, usize), InputError> {
    let (across, count) = (rows[0].len(), rows.iter().map(Vec::len).sum::<usize>());
    let ragged = rows.iter().find(|row| row.len() != across);
    // One row, one column, or rows too long for a board, are only a list of numbers.
    let has_rows = rows.len() > 1 && (2..=MAX_SIDE).contains(&across);
    let drawn = (has_rows && ragged.is_none()).then_some((across, rows.len()));
    let given = size.map(|size| (size.width() as usize, size.height() as usize));
    match (given, drawn, ragged) {
        (Some(given), Some((width, height)), _) if given != (width, height) => {
            let message =
                format!("these rows make a {width}x{height} board, not {}x{}", given.0, given.1);
            Err(source.error(rows[0][0], message))
        }
        (Some(shape), _, _) | (_, Some(shape), _) => Ok(shape),
        (None, None, Some(row)) if has_rows => {
            let message = format!(
                "this row has {} cells, but the first has {across}; write the blank as 0, _ or .",
                row.len()
            );
            Err(source.error(row[0], message))
        }
        _ if count.isqrt().pow(2) == count => Ok((count.isqrt(), count.isqrt())),
        _ => {
            let message =
                format!("{count} numbers do not make a square; give the blank as 0, or --size WxH");
            Err(source.error(rows[0][0], message))
        }
    }
}
