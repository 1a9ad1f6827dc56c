//! The n queens puzzle, as a [`Model`]: a variable for each row holds its queen's column.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::{
    Fields, Ink, InputError, Picture, Piece, Presenter, Puzzle, Visited, Visitor,
};
use statewalk::constraint::{Choice, Model, ModelState, Variable};

use crate::named::Names;

/// The largest board whose symmetries are declared. No larger one could be counted.
const MOST_WITH_SYMMETRY: i64 = 128;

/// The largest board that is drawn square by square.
const MOST_DRAWN: usize = 40;

/// Place queens on a chessboard so that none attacks another
#[derive(clap::Args, Clone, Debug)]
pub struct QueensArgs {
    /// The number of queens, and of squares along each side; up to 2000
    #[arg(long, value_name = "N", default_value_t = 8)]
    #[arg(value_parser = clap::value_parser!(i64).range(1..=2000))]
    size: i64,
}

impl Puzzle for QueensArgs {
    const NAME: &str = "queens";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["--size 6", "--size 100"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let queens = Queens::new(self.size).map_err(|error| InputError::new(error.to_string()))?;
        Ok(visitor.visit_with(&queens.model, &queens))
    }
}

struct Queens {
    model: Model,
    rows: Vec<Variable>,
    names: Names,
}

impl Queens {
    fn new(size: i64) -> Result<Self, statewalk::Error> {
        let (mut model, mut names) = (Model::builder(), Names::default());
        let rows = (1..=size).map(|row| names.add(model.variable(1..=size), format!("row{row}")));
        let rows = rows.collect_vec();
        model.all_different(&rows);
        model.all_different(rows.iter().zip(1..).map(|(column, row)| column + row));
        model.all_different(rows.iter().zip(1..).map(|(column, row)| column - row));

        // The reflections in the middle column and in the diagonal make all eight symmetries.
        if size <= MOST_WITH_SYMMETRY {
            model.symmetry(move |row, column| (row, size + 1 - column));
            let rows = rows.clone();
            model.symmetry(move |row, column| {
                (rows[column.unsigned_abs() as usize - 1], (row.index() as u64).cast_signed() + 1)
            });
        }
        Ok(Self { model: model.build()?, rows, names })
    }

    /// The column of each row's queen, from 1, where it is known.
    fn columns(&self, state: &ModelState) -> Vec<Option<i64>> {
        self.rows.iter().map(|&row| self.model.value(state, row)).collect()
    }
}

impl Presenter<Model> for Queens {
    fn describe(&self) -> Option<String> {
        Some(format!("Queens, {0}x{0}", self.rows.len()))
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
            let squares =
                (1..).take(self.rows.len()).map(|x| if queen == Some(x) { 'Q' } else { '.' });
            writeln!(out, "{}", squares.format(" "))
        })
    }

    fn write_action(&self, out: &mut impl Write, choice: &Choice) -> fmt::Result {
        self.names.write(out, choice)
    }

    fn read_action(&self, _: &Model, _: &ModelState, text: &str) -> Result<Choice, String> {
        self.names.read(text)
    }

    fn picture(&self, state: &ModelState) -> Option<Picture> {
        let size = self.rows.len();
        let square = (720.0 / size as f64).min(48.0);
        let extent = [square * size as f64; 2];
        let mut board = Piece::new().rect([0.0; 2], extent, 0.0, Ink::Surface);
        let drawn = 0..if size <= MOST_DRAWN { size } else { 0 };
        for (x, y) in drawn.clone().cartesian_product(drawn).filter(|(x, y)| (x + y) % 2 == 1) {
            board = board.rect([x, y].map(|at| at as f64 * square), [square; 2], 0.0, Ink::Faint);
        }
        let mut queen = Piece::new().circle([0.0; 2], (0.4 * square).max(1.5), Ink::Accent);
        if size <= MOST_DRAWN {
            queen = queen.text([0.0; 2], 0.5 * square, Ink::Paper, "Q");
        }
        let queens = (1..).zip(self.columns(state)).filter_map(|(row, column)| {
            Some(queen.clone().at([column? as f64, f64::from(row)].map(|at| (at - 0.5) * square)))
        });
        Some(Picture::new(extent, std::iter::once(board).chain(queens)))
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&ModelState>) {
        fields.add("columns", &goal.map(|goal| self.columns(goal)));
    }
}
