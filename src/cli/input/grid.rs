//! Rows of cells, from a grid that is typed, drawn, saved by a spreadsheet or printed by a program.

use itertools::Itertools;

use super::tokens::{Token, TokenKind, Tokens};

/// No puzzle has a longer row, so the cells past this many are not kept.
const MOST_CELLS: usize = 1 << 17;

/// The lines that show whether a mark is a cell.
const SAMPLE: usize = 100;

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
            let texts = word
                .text
                .split_inclusive(move |_| !word.text.ends_with([')', ']', '}']))
                .zip(befores);
            texts.map(|(text, before)| GridCell { text, before })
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
    if line.contains(['=', '═', '━', '║', '┃']) {
        Boundary::HeavyLine
    } else {
        Boundary::Line
    }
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
