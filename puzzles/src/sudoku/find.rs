//! Where the grids of a text are. A grid has one of three shapes:
//!
//! | Shape | What else may stand there |
//! |---|---|
//! | one word | anything on its line: an id, a rating, markup, other grids |
//! | one row of all its cells | an id before them |
//! | as many rows as columns | titles between grids; labels and empty margins round one |

use itertools::Itertools;
use statewalk::cli::input::{
    Boundary, GridRow, GridRows, Source, offset, place_by_column, remove_margins, usual_width,
    whole_number,
};

use super::grid::{MAX_SIDE, usual_box_height};
use crate::Parsed;

/// The form of a file is judged from this many of its rows.
const SAMPLE: usize = 200;

/// The most cells in a row of a grid, with a label on each side.
const WIDEST: usize = MAX_SIDE + 2;

/// The text of one grid, which may be faulty.
pub(super) enum Written<'a> {
    Word(&'a str),
    Rows(Vec<GridRow<'a>>),
    /// What is left of a grid, and why it cannot be read.
    Lost(&'a str, &'static str),
}

impl<'a> Written<'a> {
    pub(super) fn cells(&self) -> Vec<&'a str> {
        match self {
            Self::Word(word) | Self::Lost(word, _) => word.split_inclusive(|_| true).collect(),
            Self::Rows(rows) => rows.iter().flat_map(GridRow::texts).collect(),
        }
    }

    pub(super) fn first_line(&self) -> &'a str {
        match self {
            Self::Word(word) | Self::Lost(word, _) => word,
            Self::Rows(rows) => rows[0].text,
        }
    }

    /// Whether this has no empty cell, and every clue of a puzzle that has some.
    fn completes(&self, puzzle: &Self) -> bool {
        let (full, clues) = (self.cells(), puzzle.cells());
        full.len() == clues.len()
            && full != clues
            && full.iter().zip(clues).all(|(&a, b)| !is_blank(a) && (a == b || is_blank(b)))
    }
}

/// The number in a cell. A longer run of digits is several cells, or pencil marks.
pub(super) fn number(cell: &str) -> Option<usize> {
    let is_run = cell.len() > 2 && !cell.contains(['.', '+']);
    whole_number(cell.strip_suffix('.').unwrap_or(cell)).filter(|_| !is_run)?.try_into().ok()
}

pub(super) fn is_blank(cell: &str) -> bool {
    const WORDS: [&str; 9] = ["", "x", "-1", "-1.0", "null", "none", "nil", "nan", "na"];
    number(cell) == Some(0)
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(cell))
        || cell.chars().all(|c| "._-*?·".contains(c))
}

/// Whether the text has only the digits from 1 to 9.
fn is_filled(text: &str) -> bool {
    text.bytes().all(|it| matches!(it, b'1'..=b'9'))
}

fn distinct_letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_alphabetic()).unique().count()
}

fn has_both_cases(text: &str) -> bool {
    text.contains(char::is_uppercase) && text.contains(|c: char| c.is_lowercase() && c != 'x')
}

/// Whether a word is a whole grid or, by its length and its digits, is meant as one. Where the
/// grids of a file `are_large`, a word of 16 or 36 cells is a row.
fn is_whole(word: &str, are_large: bool) -> bool {
    let (side, is_square) = (word.len().isqrt(), word.len().isqrt().pow(2) == word.len());
    let is_small =
        |byte: u8| !byte.is_ascii_alphanumeric() || byte <= b'0' + side as u8 || byte == b'x';
    word.bytes().any(|byte| byte == b'.' || byte.is_ascii_digit())
        && match word.len() {
            16 | 36 => !are_large && word.bytes().all(is_small),
            ..=44 => false,
            100.. if is_square => !has_both_cases(word),
            _ => distinct_letters(word) <= 2,
        }
}

fn whole_words(text: &str, are_large: bool) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._-*?@".contains(c));
    // In a link, `?` may stand before the grid and `_` after it.
    let without_ends = |run| {
        let is_square = str::len(run).isqrt().pow(2) == str::len(run);
        str::split(run, ['?', '_', '-']).find(|it| !is_square && it.len() == 81).unwrap_or(run)
    };
    runs.map(without_ends).filter(move |word| is_whole(word, are_large))
}

/// Such as `r1` or `V9`, which label a row or a column.
fn is_label(word: &str) -> bool {
    let number = word.trim_start_matches(char::is_alphabetic);
    number.len() < word.len() && number.len() == 1 && number.starts_with(char::is_numeric)
}

/// The rows of a text. In XML or HTML that has no grid in one word, they are those of each
/// element's text, and an empty element is an empty cell.
fn rows<'a>(text: &'a str) -> Box<dyn Iterator<Item = GridRow<'a>> + 'a> {
    if !text.trim_start().starts_with('<') || whole_words(text, false).next().is_some() {
        let rows = GridRows::new(text);
        return Box::new(if has_lists_of_marks(text) { rows.with_list_cells() } else { rows });
    }
    let tags = text.split('<').filter_map(|part| part.split_once('>')).tuple_windows();
    Box::new(tags.flat_map(|((tag, inside), (next, _))| {
        let is_cell = ["td", "cell"].contains(&tag.split([' ', '/']).next().unwrap_or_default());
        let is_empty = ["", "&nbsp;"].contains(&inside.trim())
            && (tag.ends_with('/') || next.starts_with('/'));
        GridRows::new(if is_cell && is_empty { "." } else { inside })
    }))
}

/// Whether every innermost list has digits in rising order, as `{1,2}` has. The rows of a grid
/// cannot all be so. Words in brackets do not count.
fn has_lists_of_marks(text: &str) -> bool {
    let lists = text.split(['(', '[', '{']).skip(1).filter_map(|it| it.split_once([')', ']', '}']));
    let is_list = |it: &&str| it.contains(',') || !it.contains(char::is_alphabetic);
    let mut lists = lists.map(|it| it.0).filter(is_list).peekable();
    let are_marks = |list: &str| {
        list.split(',').map(str::trim).all(|it| !it.is_empty() && it.split(' ').all(is_filled))
            && list.bytes().filter(u8::is_ascii_digit).is_sorted_by(|a, b| a < b)
    };
    // Looking for one character at a time is quicker, in a file of a million grids.
    "([{".chars().any(|it| text.contains(it)) && lists.peek().is_some() && lists.all(are_marks)
}

/// Makes a cell of each character, unless the words are cells: digits, numbers or pencil marks. It
/// says whether they are.
fn split_cells(row: &mut GridRow<'_>) -> bool {
    let words = row.texts().collect_vec();
    let are_decimals = words.iter().all(|word| {
        is_blank(word) && word.len() != 2 || word.contains(['.', '+']) && number(word).is_some()
    });
    let is_cell = |word: &&&str| {
        word.chars().count() <= 1
            || number(word).is_some() && (words.len() >= 10 || are_decimals)
            || is_label(word)
            || is_blank(word) && word.contains(char::is_alphanumeric) && !word.starts_with("00")
    };
    let is_set = |word: &&str| (is_filled(word) || is_blank(word)) && word.bytes().all_unique();
    // A full row in groups has no digit twice, and a full grid in groups has them out of order.
    let are_marks = words.iter().all(is_set)
        && !words.iter().flat_map(|word| word.bytes()).all_unique()
        && (words.iter().all(|it| it.bytes().is_sorted())
            || !words.iter().map(|it| it.len()).all_equal());
    let has_lists = words.iter().any(|word| word.ends_with([')', ']', '}']));
    let are_cells = if has_lists {
        words.contains(&"")
    } else {
        words.len() >= 4 && (2 * words.iter().filter(is_cell).count() > words.len() || are_marks)
    };
    if !are_cells {
        row.split_characters();
    }
    are_cells
}

/// What a sample shows of the form of a whole file.
struct FileForm {
    /// The number of cells in most rows.
    width: usize,
    /// Whether the grids are written in rows of ten cells or more, and so may hold letters.
    are_large: bool,
    /// Whether nothing but spaces marks the empty cells.
    is_spaced: bool,
}

impl FileForm {
    fn of(text: &str) -> Self {
        let sample = rows(text).take(SAMPLE);
        let (wholes, mut rows): (Vec<_>, Vec<_>) =
            sample.partition(|row| whole_words(row.text, false).next().is_some());
        rows.retain_mut(|row| {
            (split_cells(row) || !has_both_cases(row.text)) && !row.cells.is_empty()
        });
        let width = usual_width(&rows);
        let usual = rows.iter().filter(|row| row.cells.len() == width).count();
        let is_empty_of_16 = wholes.len() == 16
            && text.trim().len() == 16 * 17 - 1
            && !text.contains(['1', '2', '3', '4']);
        let are_large =
            (10..=WIDEST).contains(&width) && usual >= 4.max(wholes.len() / 2) || is_empty_of_16;
        let is_clue = |it: &str| it.is_empty() || !is_blank(it) && !it.contains(char::is_lowercase);
        let is_spaced = wholes.is_empty()
            && (usual + 2 <= rows.len() || usual != width)
            && rows.iter().all(|it| !it.text.contains([',', ';', '\t']) && it.texts().all(is_clue));
        let word = wholes.first().and_then(|row| whole_words(row.text, are_large).next());
        let width = word.map_or(if is_empty_of_16 { 16 } else { width }, str::len);
        Self { width, are_large, is_spaced }
    }

    fn is_title(&self, row: &GridRow<'_>, are_words: bool) -> bool {
        let count = row.cells.len();
        let is_word =
            |it: &str| it.len() > 1 && it.starts_with(char::is_alphabetic) && !is_blank(it);
        let may_be_row =
            self.are_large && count.abs_diff(self.width) <= 2 && !has_both_cases(row.text);
        // An index, a size or a count, such as `7`, `9x9` or `3 3`.
        let is_short = (2 * count <= self.width || count == 3 && row.text.contains('x'))
            && row.texts().all(|cell| cell.contains(char::is_alphanumeric));
        let written = row.texts().filter(|it| !it.is_empty()).collect_vec();
        let words = written.iter().filter(|it| is_word(it)).count();
        let begins_with_word = row.texts().next().is_some_and(|it| is_word(it) && !is_label(it));
        count == 0
            || is_short && !self.is_spaced
            || !row.label.is_empty() && count != self.width && count <= WIDEST
            || if are_words {
                2 * words >= written.len() && (begins_with_word || words > 1)
            } else {
                distinct_letters(&row.texts().collect::<String>()) >= 2 && !may_be_row
            }
    }

    /// Parts the rows between two titles into grids.
    fn split_block<'a>(&self, mut rows: Vec<GridRow<'a>>, grids: &mut Vec<Written<'a>>) {
        if self.is_spaced {
            for group in rows.chunk_by(|_, below| below.above != Boundary::Space(1)) {
                let mut placed = place_by_column(group, group.len());
                placed = placed.or_else(|| place_by_column(&group[1..], group.len() - 1));
                grids.push(Written::Rows(placed.unwrap_or_else(|| group.to_vec())));
            }
            return;
        }
        let fills_grids = |rows: &[GridRow<'_>]| {
            let width = usual_width(rows);
            let is_margin =
                |at: usize| rows.iter().all(|row| row.texts().nth(at).is_none_or(str::is_empty));
            rows.len().is_multiple_of(width)
                && rows.iter().all(|row| row.cells.len() == width)
                && (width <= 9 || !is_margin(0) && !is_margin(width - 1))
        };
        remove_margins(&mut rows, fills_grids);
        // A date or a long number may stand above the grids.
        let width = usual_width(&rows);
        let has_extra_row = rows.len() % width.max(1) == 1 && rows.len() > 1;
        if has_extra_row && rows[0].cells.len() != width && !rows[0].text.contains('.') {
            rows.remove(0);
        }
        // Empty lines part grids, or the bands of one. Rows too short for a grid are a list.
        let height = if usual_box_height(width).is_some() { width } else { usize::MAX };
        let groups = rows.chunk_by(|_, below| below.above != Boundary::Space(1)).map(<[_]>::to_vec);
        let joined = groups.coalesce(|mut above, below| {
            let rest = above.len() % height;
            if rest == 0 || rest + below.len() > height {
                return Err((above, below));
            }
            above.extend(below);
            Ok(above)
        });
        for group in joined {
            let size = if group.len().is_multiple_of(height) { height } else { group.len() };
            grids.extend(group.chunks(size).map(|rows| Written::Rows(rows.to_vec())));
        }
    }
}

/// Whether a word is a number such as `5.3007E+80`, too large to be anything but a grid.
fn is_exponent(word: &str) -> bool {
    word.rsplit_once('+')
        .is_some_and(|(left, power)| left.ends_with(['E', 'e']) && number(power) > Some(30))
}

/// Every grid of a source, in order, but for those that are given as the solution of another. There
/// is at least one.
pub(super) fn grids(source: &Source) -> Parsed<Vec<Written<'_>>> {
    const AS_NUMBER: &str = "a spreadsheet saved this grid as a number; format its column as text";
    let text = source.text();
    let (form, mut grids, mut block) = (FileForm::of(text), Vec::new(), Vec::new());
    for mut row in rows(text) {
        let mut found = whole_words(row.text, form.are_large).map(Written::Word).collect_vec();
        if let Some(lost) = row.texts().find(|it| is_exponent(it)) {
            // Beside it, only a word with empty cells may still be the puzzle.
            let is_lost = |word| row.texts().any(|it| is_exponent(it) && it.contains(word));
            found.retain(|it| !is_lost(it.first_line()) && it.cells().into_iter().any(is_blank));
            found.extend(found.is_empty().then_some(Written::Lost(lost, AS_NUMBER)));
        } else if found.is_empty() {
            let are_words = split_cells(&mut row);
            let count = row.cells.len();
            let is_square = |count: usize| count >= 16 && count.isqrt().pow(2) == count;
            if form.is_title(&row, are_words) {
                // It only ends the block.
            } else if is_square(count) && (count > WIDEST || !form.are_large) {
                found.push(Written::Rows(vec![row]));
            } else if count > WIDEST && is_square(count - 1) {
                row.cells.remove(if row.cells[count - 1].text.is_empty() { count - 1 } else { 0 });
                found.push(Written::Rows(vec![row]));
            } else {
                block.push(row);
                continue;
            }
        }
        if !block.is_empty() {
            form.split_block(std::mem::take(&mut block), &mut grids);
        }
        grids.append(&mut found);
    }
    form.split_block(block, &mut grids);
    if grids.is_empty() {
        let hint = if text.contains("/>") { "; an attribute must hold a whole one" } else { "" };
        refuse!(source, "", "it holds no grid{hint}");
    }
    Ok(without_solutions(text, grids))
}

/// A full grid is the solution of its neighbour if it completes it, and either shares its line or
/// is called so. In a table of puzzles and solutions, a full grid is never a puzzle.
fn without_solutions<'a>(text: &'a str, grids: Vec<Written<'a>>) -> Vec<Written<'a>> {
    // An empty element's cell is no slice of the text.
    let start = |grid: &Written<'_>| offset(text, grid.first_line()).min(text.len());
    let is_called_solution = |before: &str| {
        let label = before.lines().rev().take(4).collect::<String>().to_lowercase();
        label.contains("sol") || label.contains("answer")
    };
    let is_table = text[..start(&grids[0])].to_lowercase().lines().any(|line| {
        let has_puzzles = line.contains("puzzle") || line.contains("quiz");
        has_puzzles && is_called_solution(line) && line.contains([',', ';', '\t'])
    });
    let alone = |grid| match grid {
        Written::Word(word) if is_table && is_filled(word) => {
            Written::Lost(word, "this is a solution, and its line has no puzzle that it fits")
        }
        grid => grid,
    };
    let mut from = 0;
    let pair = |first: Written<'a>, second: Written<'a>| {
        let before = text.get(std::mem::replace(&mut from, start(&first))..start(&first));
        let before = before.unwrap_or_default();
        let between = text.get(start(&first)..start(&second)).unwrap_or_default();
        let has_words = between.contains(char::is_alphabetic);
        let may_solve = |label| !between.contains('\n') || has_words && is_called_solution(label);
        if may_solve(between) && second.completes(&first) {
            Ok(first)
        } else if may_solve(before) && first.completes(&second) {
            Ok(second)
        } else {
            Err((first, second))
        }
    };
    grids.into_iter().coalesce(pair).map(alone).collect()
}
