//! The n queens puzzle, as a [`Model`]: a variable for each row holds its queen's column.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::input::{GridRow, GridRows, InputError, Source, remove_margins, whole_number};
use statewalk::cli::{Fields, Ink, Picture, Piece, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{Choice, Model, ModelState, Variable};

use crate::Parsed;
use crate::named::{Fixing, ModelSolution, VariableNames, fixings};

/// The largest board whose symmetries are declared. No larger one could be counted.
const MOST_WITH_SYMMETRY: i64 = 128;

/// The largest board that is drawn square by square.
const MOST_DRAWN: usize = 40;

const MAX_SIZE: i64 = 2000;

/// Place queens on a chessboard so that none attacks another
#[derive(clap::Args, Clone, Debug)]
pub struct QueensArgs {
    /// The number of queens, and of squares along each side; up to 2000
    #[arg(long, value_name = "N", default_value_t = 8)]
    #[arg(value_parser = clap::value_parser!(i64).range(1..=MAX_SIZE))]
    size: i64,
    /// A drawn board, with Q for each given queen and . for an empty square; - for standard input
    #[arg(long, conflicts_with = "size")]
    file: Option<PathBuf>,
}

impl Puzzle for QueensArgs {
    const NAME: &str = "queens";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["--size 6", "--size 100"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let (size, given) = match self.file {
            Some(path) => read_board(&Source::read(path)?)?,
            None => (self.size, Vec::new()),
        };
        if visitor.counts_distinct() && size > MOST_WITH_SYMMETRY {
            let fault = format!("--distinct takes boards of up to {MOST_WITH_SYMMETRY} rows");
            return Err(InputError::new(fault));
        }
        let queens = Queens::new(size, given).map_err(|it| InputError::new(it.to_string()))?;
        Ok(visitor.visit_with(&queens.model, &queens))
    }
}

/// A row and a column, from 1.
type RowAndColumn = [i64; 2];

/// The marks of a queen. Only the first kind that a board has is one.
const QUEENS: [&str; 3] = ["Qq♛♕", "Xx*", "1"];

/// The mark in a cell, in which a spreadsheet may have written `1.0`.
fn mark(cell: &str) -> &str {
    whole_number(cell).and_then(|it| ["0", "1"].get(it as usize)).map_or(cell, |it| it)
}

fn is_empty(cell: &str) -> bool {
    ".-_·#0□■".contains(mark(cell))
}

/// The size of a drawn board, and its queens.
fn read_board(source: &Source) -> Parsed<(i64, Vec<RowAndColumn>)> {
    let is_title = |row: &GridRow<'_>| {
        let letters = |word: &str| word.chars().filter(|c| c.is_alphabetic()).unique().count();
        let squares = row.texts().filter(|it| !it.is_empty() && is_empty(it)).count();
        row.cells.is_empty() || row.texts().any(|word| letters(word) > 2) && squares < 3
    };
    let rows = GridRows::new(source.text()).filter(|row| !is_title(row));
    let mut rows = rows.take(MAX_SIZE as usize + 3).collect_vec();
    // A board's size may stand above it.
    if rows.len() > 1 && rows[0].text.trim().parse() == Ok(rows.len() - 1) {
        rows.remove(0);
    }
    let is_unspaced =
        |row: &&mut GridRow<'_>| row.cells.len() < 4 && !row.texts().any(str::is_empty);
    rows.iter_mut().filter(is_unspaced).for_each(GridRow::split_characters);
    remove_margins(&mut rows, |rows| rows.iter().all(|row| row.cells.len() == rows.len()));
    let size = rows.len();
    if size == 0 || size > MAX_SIZE as usize {
        refuse!(source, "", "a board has from 1 to {MAX_SIZE} rows");
    }
    let filled = || rows.iter().flat_map(GridRow::texts).filter(|it| !is_empty(it)).map(mark);
    let queens = QUEENS.into_iter().find(|kind| filled().any(|it| kind.contains(it)));
    let mut given = Vec::<RowAndColumn>::new();
    for (y, row) in (1..).zip(&rows) {
        let (text, has) = (row.text, row.cells.len());
        if has != size {
            refuse!(source, text, "each of {size} rows needs {size} squares, but this has {has}");
        }
        for (x, cell) in (1_i64..).zip(row.texts()).filter(|(_, cell)| !is_empty(cell)) {
            let attacks = |&&[r, c]: &&RowAndColumn| r == y || c == x || y - r == (x - c).abs();
            if !queens.unwrap_or_default().contains(mark(cell)) {
                refuse!(source, cell, "draw Q for a queen and . for an empty square");
            } else if let Some([row, column]) = given.iter().find(attacks) {
                refuse!(source, cell, "the queen in row {row}, column {column} attacks this one");
            }
            given.push([y, x]);
        }
    }
    Ok(((size as u64).cast_signed(), given))
}

struct Queens {
    model: Model,
    rows: Vec<Variable>,
    names: VariableNames,
    given: Vec<RowAndColumn>,
}

impl Queens {
    fn new(size: i64, given: Vec<RowAndColumn>) -> Result<Self, statewalk::Error> {
        let (mut model, mut names) = (Model::builder(), VariableNames::default());
        let rows = (1..=size).map(|row| names.add(model.variable(1..=size), format!("row{row}")));
        let rows = rows.collect_vec();
        let variable = |rows: &[Variable], row: i64| rows[row.unsigned_abs() as usize - 1];
        model.all_different(&rows);
        model.all_different(rows.iter().zip(1..).map(|(column, row)| column + row));
        model.all_different(rows.iter().zip(1..).map(|(column, row)| column - row));
        for &[row, column] in &given {
            model.equal(variable(&rows, row), column);
        }

        // The symmetries of the square that keep the given queens. Bits 0 and 1 of a number reflect
        // the rows and the columns, and bit 2 exchanges them.
        for number in (0..8).filter(|_| size <= MOST_WITH_SYMMETRY) {
            let image = move |[row, column]: RowAndColumn| {
                let row = if number & 1 == 0 { row } else { size + 1 - row };
                let column = if number & 2 == 0 { column } else { size + 1 - column };
                if number < 4 { [row, column] } else { [column, row] }
            };
            if given.iter().all(|&queen| given.contains(&image(queen))) {
                let rows = rows.clone();
                model.symmetry(move |row, column| {
                    let [row, column] = image([(row.index() as u64).cast_signed() + 1, column]);
                    (variable(&rows, row), column)
                });
            }
        }
        Ok(Self { model: model.build()?, rows, names, given })
    }

    /// The column of each row's queen, from 1, where it is known.
    fn columns(&self, state: &ModelState) -> Vec<Option<i64>> {
        self.rows.iter().map(|&row| self.model.value(state, row)).collect()
    }

    /// The board, with each row's queen from the step that places it.
    fn draw(&self, rows: &[Option<Fixing>]) -> Picture {
        let size = self.rows.len();
        let square = (720.0 / size as f64).min(48.0);
        let extent = [square * size as f64; 2];
        let mut board = Piece::new().rect([0.0; 2], extent, 0.0, Ink::Surface);
        let drawn = 0..if size <= MOST_DRAWN { size } else { 0 };
        for (x, y) in drawn.clone().cartesian_product(drawn).filter(|(x, y)| (x + y) % 2 == 1) {
            board = board.rect([x, y].map(|at| at as f64 * square), [square; 2], 0.0, Ink::Faint);
        }
        let radius = (0.4 * square).max(1.5);
        let disc = Piece::new().circle([0.0; 2], radius, Ink::Accent);
        let queens = (1..).zip(rows).filter_map(|(row, &fixing)| {
            let Fixing { step, value, is_chosen } = fixing?;
            let (mut queen, ink) = if self.given.contains(&[row, value]) {
                (Piece::new().rect([-radius; 2], [2.0 * radius; 2], 0.0, Ink::Text), Ink::Paper)
            } else if is_chosen {
                (disc.clone(), Ink::Paper)
            } else {
                (disc.clone().circle([0.0; 2], 0.8 * radius, Ink::Paper), Ink::Accent)
            };
            if size <= MOST_DRAWN {
                queen = queen.text([0.0; 2], 0.5 * square, ink, "Q");
            }
            Some(queen.at([value, row].map(|at| (at as f64 - 0.5) * square)).during(step..))
        });
        Picture::new(extent, std::iter::once(board).chain(queens))
    }
}

impl Presenter<Model> for Queens {
    fn describe(&self) -> Option<String> {
        let given = (!self.given.is_empty()).then(|| format!(": {} given", self.given.len()));
        Some(format!("Queens, {0}x{0}{1}", self.rows.len(), given.unwrap_or_default()))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("no queen attacks another".into())
    }

    fn write_state(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        let text = |column: Option<i64>| column.map_or(".".to_owned(), |column| column.to_string());
        write!(out, "{}", self.columns(state).into_iter().map(text).format(" "))
    }

    fn write_diagram(&self, out: &mut impl Write, state: &ModelState) -> fmt::Result {
        if self.rows.len() > MOST_DRAWN {
            writeln!(out, "The queen's column in each row:")?;
            self.write_state(out, state)?;
            return out.write_char('\n');
        }
        self.columns(state).into_iter().try_for_each(|queen| {
            let squares = (1..).map(|column| if queen == Some(column) { 'Q' } else { '.' });
            writeln!(out, "{}", squares.take(self.rows.len()).format(" "))
        })
    }

    fn write_action(&self, out: &mut impl Write, choice: &Choice) -> fmt::Result {
        out.write_str(&self.names.text(choice))
    }

    fn read_action(&self, _: &Model, _: &ModelState, text: &str) -> Result<Choice, String> {
        self.names.read(text)
    }

    fn picture(&self, state: &ModelState) -> Option<Picture> {
        let fixed = |value| Fixing { step: 0, value, is_chosen: true };
        Some(self.draw(&self.columns(state).into_iter().map(|it| it.map(fixed)).collect_vec()))
    }

    fn stretch_picture(&self, solution: &ModelSolution, _: Range<u64>) -> Option<Picture> {
        let given = if self.given.is_empty() { "" } else { "A queen in a dark square is given. " };
        let note =
            format!("{given}A filled queen is chosen by a step, and a hollow one is then forced.");
        Some(self.draw(&fixings(&self.model, solution, &self.rows)).note(note))
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&ModelState>) {
        fields.add("columns", &goal.map(|goal| self.columns(goal)));
    }
}
