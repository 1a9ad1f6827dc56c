//! Rows of cells, from a grid that is typed, drawn, saved by a spreadsheet or printed by a program;
//! and what only the rows together show: their width, their margins, and cells that are spaces.

use itertools::Itertools;

use super::tokens::{Token, TokenKind, Tokens, offset, whole_number};

/// No puzzle has a longer row, so the cells past this many are not kept.
const MOST_CELLS: usize = 1 << 17;

/// The lines that show whether a mark is a cell.
const SAMPLE: usize = 100;

/// The most rows and columns that are removed as margins.
const MOST_MARGINS: usize = 12;

/// What is drawn before a cell or above a row, from the faintest to the boldest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Boundary {
    /// Nothing.
    #[default]
    None,
    /// So many spaces, or empty lines.
    Space(usize),
    /// A bar, or a rule.
    Line,
    /// A double or heavy bar, or such a rule.
    HeavyLine,
}

/// A word of a grid, or an empty slice for an empty field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GridCell<'a> {
    /// A slice of the text.
    pub text: &'a str,
    /// What parts it from the cell before.
    pub before: Boundary,
}

/// A line of a grid, a list in brackets, or a title.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GridRow<'a> {
    /// The row as it is written, with its label and without its comment.
    pub text: &'a str,
    /// What stands before a `:` or `=`, as in `Level 3: ...`. It is empty if nothing does.
    pub label: &'a str,
    /// Its words. A label on its own, or one whose value is a list or lies inside one, has none.
    pub cells: Vec<GridCell<'a>>,
    /// What parts it from the row before.
    pub above: Boundary,
}

impl<'a> GridRow<'a> {
    /// The text of each cell.
    #[must_use]
    pub fn texts(&self) -> impl ExactSizeIterator<Item = &'a str> + Clone + use<'_, 'a> {
        self.cells.iter().map(|cell| cell.text)
    }

    /// Makes a cell of each character, for a row such as `53. .7. ...`. A list stays whole.
    pub fn split_characters(&mut self) {
        let characters = |word: GridCell<'a>| {
            let befores = std::iter::once(word.before).chain(std::iter::repeat(Boundary::None));
            let is_list = word.text.ends_with([')', ']', '}']);
            let texts = word.text.split_inclusive(move |_| !is_list);
            texts.zip(befores).map(|(text, before)| GridCell { text, before })
        };
        self.cells = self.cells.iter().copied().flat_map(characters).take(MOST_CELLS).collect();
    }
}

/// The rows of a text, without its rules, frames, quotes and comments.
///
/// ```
/// use statewalk::cli::input::GridRows;
///
/// for text in ["1,2\n3,4", "[[1, 2], [3, 4]]", "+---+---+\n| 1 | 2 |\n| 3 | 4 |"] {
///     let rows = GridRows::new(text).map(|row| row.texts().collect::<String>());
///     assert!(rows.eq(["12", "34"]));
/// }
/// ```
#[derive(Clone, Debug)]
pub struct GridRows<'a> {
    tokens: Tokens<'a>,
    /// The strokes that other rows use for cells, so that a line of them is a row and not a rule.
    strokes_as_cells: Vec<char>,
    /// The brackets that are open.
    depth: usize,
    is_at_line_start: bool,
    /// Whether tabs part the fields of the current line, since nothing else does.
    has_tab_fields: bool,
}

fn is_frame(character: char) -> bool {
    " \t+-=_~|!:.*'".contains(character) || ('\u{2500}'..='\u{257F}').contains(&character)
}

fn drawn(line: &str) -> Boundary {
    let is_heavy = line.contains(['=', '═', '━', '║', '┃']);
    if is_heavy { Boundary::HeavyLine } else { Boundary::Line }
}

impl<'a> GridRows<'a> {
    /// The rows of a [`Source`](super::Source)'s text. A character that usually draws a rule or opens
    /// a comment is a cell if two of the first lines have it beside other cells, or if at most one
    /// line is missing from a square of it.
    #[must_use]
    pub fn new(text: &'a str) -> Self {
        let is_cell = |mark: char| {
            let marks = |line: &str| {
                let has_words = line.split(|c: char| !c.is_lowercase()).any(|run| run.len() > 1);
                let others = line.split([' ', '\t', ',', ';']).filter(|&word| word != "-1");
                let count = others.map(|word| word.matches(mark).count()).sum::<usize>();
                let is_mixed = line.contains(|c| !is_frame(c) && c != mark);
                (count > 1 && !has_words).then_some((is_mixed, count))
            };
            let lines = text.lines().take(SAMPLE).filter(|line| !line.trim().is_empty());
            let found =
                lines.clone().filter(|it| it.contains(mark)).filter_map(marks).collect_vec();
            let mixed = found.iter().filter(|it| it.0).count();
            let is_square = found.len() > 2 && found.iter().all(|it| it.1 <= found.len());
            mixed > 1 || is_square && (mixed == 1 || found.len() == lines.count())
        };
        let mut tokens = Tokens::new(text);
        tokens.hash_is_word = is_cell('#');
        let strokes_as_cells = ['-', '_'].into_iter().filter(|&it| is_cell(it)).collect();
        Self { tokens, strokes_as_cells, depth: 0, is_at_line_start: true, has_tab_fields: false }
    }

    /// Takes even a lone `#` for a cell, unless words follow it.
    #[must_use]
    pub fn with_hash_cells(mut self) -> Self {
        self.tokens.hash_is_word = true;
        self
    }

    /// Takes each innermost list, such as `{1,2}`, for one cell.
    #[must_use]
    pub fn with_list_cells(mut self) -> Self {
        self.tokens.list_is_word = true;
        self
    }

    /// Passes over rules and empty lines, and gives the boldest of them.
    fn skip_rules(&mut self) -> Boundary {
        let mut boundary = Boundary::None;
        while !self.tokens.rest().is_empty() {
            let line = self.tokens.rest().split('\n').next().unwrap_or_default();
            let is_stroke = |c| "+=~─━═-_".contains(c) && !self.strokes_as_cells.contains(&c);
            if line.chars().all(is_frame) && line.matches(is_stroke).nth(1).is_some() {
                boundary = boundary.max(drawn(line));
            } else if line.trim_matches(' ').is_empty() || line.starts_with("sep=") {
                boundary = boundary.max(Boundary::Space(1));
            } else {
                self.has_tab_fields = !line.contains([',', ';', '|']);
                break;
            }
            self.tokens.by_ref().find(|token| token.kind == TokenKind::LineEnd);
        }
        boundary
    }

    /// Reads to the end of a line or a list.
    fn read_row(&mut self) -> GridRow<'a> {
        let start = self.tokens.rest();
        let is_filled = !self.is_at_line_start || self.depth > 0;
        let mut partial = PartialRow { is_filled, ..PartialRow::default() };
        loop {
            let rest = self.tokens.rest();
            let end = Token { kind: TokenKind::LineEnd, text: &rest[rest.len()..], gap: rest };
            let Token { kind, text, gap } = self.tokens.next().unwrap_or(end);
            let blanks = &gap[..gap.find(['#', '/']).unwrap_or(gap.len())];
            let so_far = &start[..start.len() - rest.len() + blanks.len()];
            if self.has_tab_fields && self.depth == 0 {
                blanks.matches('\t').for_each(|tab| partial.end_field(tab));
            }
            if !blanks.is_empty() {
                partial.before = partial.before.max(Boundary::Space(blanks.len()));
            }
            self.is_at_line_start = kind == TokenKind::LineEnd;
            let mut ends_row = false;
            match kind {
                TokenKind::Word => partial.push(text),
                TokenKind::Separator => partial.end_field(text),
                TokenKind::Quote => partial.expects_cell = true,
                TokenKind::Open => (self.depth, ends_row) = (self.depth + 1, partial.open()),
                TokenKind::Close => {
                    (self.depth, ends_row) = (self.depth.saturating_sub(1), partial.close(text));
                }
                // With a space before it, a colon outside brackets is drawn as a bar.
                TokenKind::Assign if text != ":" || blanks.is_empty() || self.depth > 0 => {
                    let row = GridRow { label: so_far.trim(), ..GridRow::default() };
                    partial = PartialRow { row, is_value: self.depth > 0, ..PartialRow::default() };
                }
                TokenKind::Bar | TokenKind::Assign => partial.bar(text, blanks),
                TokenKind::LineEnd => ends_row = partial.end_line(text, self.depth),
            }
            if ends_row || text.is_empty() {
                return GridRow { text: so_far, ..partial.row };
            }
        }
    }
}

impl<'a> Iterator for GridRows<'a> {
    type Item = GridRow<'a>;

    fn next(&mut self) -> Option<GridRow<'a>> {
        let mut above = Boundary::None;
        while !self.tokens.rest().is_empty() {
            if self.is_at_line_start {
                above = above.max(self.skip_rules());
            }
            let row = self.read_row();
            if !row.label.is_empty() || !row.cells.is_empty() {
                return Some(GridRow { above, ..row });
            }
        }
        None
    }
}

/// A row as far as it has been read. The methods that return a `bool` say whether the row ends.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
struct PartialRow<'a> {
    row: GridRow<'a>,
    before: Boundary,
    /// Whether the field since the last separator has a word or a list in it.
    is_filled: bool,
    /// Whether the field is a cell even if it is empty and the last of its list, as in `[ ]` or `""]`.
    expects_cell: bool,
    /// Whether a program's word for a list has stood before a bracket.
    has_type: bool,
    cells_on_line: usize,
    cells_in_list: usize,
    /// Whether the words are the value of a key in brackets, such as `"id": 7`, and so no cells.
    is_value: bool,
}

impl<'a> PartialRow<'a> {
    fn push(&mut self, text: &'a str) {
        let before = std::mem::take(&mut self.before);
        if self.row.cells.len() < MOST_CELLS && !self.is_value {
            self.row.cells.push(GridCell { text, before });
        }
        self.cells_on_line += 1;
        self.cells_in_list += 1;
        self.is_filled = true;
    }

    fn end_field(&mut self, separator: &'a str) {
        if !self.is_filled {
            self.push(&separator[..0]);
        }
        (self.is_filled, self.expects_cell) = (false, false);
    }

    fn bar(&mut self, bar: &'a str, blanks: &'a str) {
        let follows_bar = self.before >= Boundary::Line;
        if follows_bar && !blanks.is_empty() {
            self.push(&blanks[..0]);
        }
        self.before =
            if follows_bar && blanks.is_empty() { Boundary::HeavyLine } else { drawn(bar) };
    }

    fn open(&mut self) -> bool {
        // The words of `array([1, 2])` and `new int[][] {` are no cells.
        let is_word =
            |it: &mut GridCell<'_>| it.text.len() > 1 && it.text.starts_with(char::is_alphabetic);
        while self.row.cells.pop_if(is_word).is_some() {
            self.has_type = true;
        }
        self.expects_cell = !self.has_type;
        (self.cells_in_list, self.is_filled) = (0, false);
        self.is_value &= !self.has_type;
        !self.row.label.is_empty() && self.row.cells.is_empty() && !self.has_type
    }

    /// A list of one word is a cell, as in `(3)(1)`, and a comma after the last word adds none.
    fn close(&mut self, bracket: &'a str) -> bool {
        if self.expects_cell {
            self.end_field(bracket);
        }
        (self.is_filled, self.expects_cell) = (true, false);
        self.cells_in_list > 1 || self.is_value
    }

    /// A program may print each cell of a list on a line of its own.
    fn end_line(&mut self, end: &'a str, depth: usize) -> bool {
        if depth == 0 && !self.row.cells.is_empty() {
            self.end_field(end);
        }
        std::mem::take(&mut self.cells_on_line) > 1 || depth == 0
    }
}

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
        let (across, down) = (top.texts().collect_vec(), edge(below, false));
        let has_labels = is_heading(top) && !are_labels(&across) && are_labels(&down);
        let has_corner = has_labels && !are_opposed(&across[1..], &down);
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
        (None, None) if length == width || length + 1 == 2 * width => length,
        (None, None) => return None,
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
