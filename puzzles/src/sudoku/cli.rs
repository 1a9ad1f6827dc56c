//! Sudoku on the command line.

use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Picture, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{ExactCover, Selection};

use super::grid::Grid;
use super::read::Layout;

/// Fill a grid so that each row, column and box has every digit once
#[derive(clap::Args, Clone, Debug)]
pub struct SudokuArgs {
    /// The cells row by row, with . or 0 for an empty one; the side is 4, 6, 9, 16 or 25
    #[arg(conflicts_with = "file")]
    cells: Vec<String>,
    /// Read one grid or many from a file, or from standard input for -
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Puzzle for SudokuArgs {
    const NAME: &str = "sudoku";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["1... ..2. .3.. ...4", "....3. 1....4 .5.... ....2. 6....1 .2...."];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let Some(path) = self.file else {
            if self.cells.is_empty() {
                return Err(InputError::new("give the grid's cells, or --file"));
            }
            return visit(&Grid::read(&Source::new("the grid", self.cells.join(" ")))?, visitor);
        };
        let source = Source::read(path)?;
        let layout = Layout::of(&source)?;
        match layout.grids().collect_vec()[..] {
            [] | [_] => visit(&Grid::read(&source)?, visitor),
            ref grids => Ok(visitor.visit_each(grids, |rows, visitor| {
                visit(&Grid::from_rows(&source, rows)?, visitor)
            })),
        }
    }

    fn from_line(line: &str) -> Option<Self> {
        (!line.contains("--file")).then(|| Self { cells: vec![line.to_owned()], file: None })
    }
}

fn visit(grid: &Grid, visitor: Visitor<'_>) -> Result<Visited, InputError> {
    let problem = grid.problem().map_err(|error| InputError::new(error.to_string()))?;
    Ok(visitor.visit_with(&problem, grid))
}

impl Presenter<ExactCover> for Grid {
    fn describe(&self) -> Option<String> {
        let clues = self.cells.iter().filter(|&&digit| digit > 0).count();
        Some(format!(
            "Sudoku, {0}x{0}: {clues} of {1} cells given",
            self.shape.side,
            self.cells.len()
        ))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("no row, column or box repeats a digit".into())
    }

    fn write_state(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        write!(out, "{}", self.filled(chosen))
    }

    fn write_diagram(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        let (shape, filled) = (self.shape, self.filled(chosen));
        let dashes = vec!["─".repeat(2 * shape.box_width() + 1); shape.box_height];
        for (y, row) in filled.cells.chunks(shape.side).enumerate() {
            match y {
                0 => writeln!(out, "┌{}┐", dashes.join("┬"))?,
                _ if y % shape.box_height == 0 => writeln!(out, "├{}┤", dashes.join("┼"))?,
                _ => {}
            }
            let boxes = row.chunks(shape.box_width());
            let boxes = boxes.map(|part| part.iter().map(|&digit| self.symbol(digit)).format(" "));
            writeln!(out, "│ {} │", boxes.format(" │ "))?;
        }
        writeln!(out, "└{}┘", dashes.join("┴"))
    }

    fn write_action(&self, out: &mut impl Write, &option: &usize) -> fmt::Result {
        let (cell, digit) = self.shape.placement(option);
        write!(out, "{}={}", self.shape.name(cell), self.symbol(digit))
    }

    fn read_action(&self, _: &ExactCover, chosen: &Selection, text: &str) -> Result<usize, String> {
        let text = text.split_whitespace().collect::<String>().to_lowercase();
        let place = text.split_once('=').and_then(|(name, symbol)| {
            let cell = (0..self.cells.len()).find(|&cell| self.shape.name(cell) == name)?;
            let at = self.symbols.to_lowercase().find(symbol.chars().exactly_one().ok()?)?;
            Some((cell, at as u8 + 1))
        });
        let (cell, digit) =
            place.ok_or("a choice is a cell and a digit of this grid, such as r1c2=3")?;
        let mut filled = self.filled(chosen);
        if std::mem::replace(&mut filled.cells[cell], digit) > 0 {
            return Err("that cell is already filled".to_owned());
        }
        let Some((first, second, unit)) = filled.clash() else {
            return Ok(self.shape.option(cell, digit));
        };
        let other = self.shape.name(if first == cell { second } else { first });
        Err(format!("{other}, in the same {unit}, holds that digit"))
    }

    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        Some(self.draw(chosen))
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&Selection>) {
        fields.add("grid", &goal.map(|goal| self.filled(goal).to_string()));
    }
}
