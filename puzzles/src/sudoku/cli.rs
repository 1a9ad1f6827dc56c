//! Sudoku on the command line.

use std::fmt::{self, Write};
use std::path::PathBuf;

use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Picture, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{ExactCover, Selection};
use statewalk::{Objective, SearchProblem, Solution};

use super::find;
use super::grid::Grid;
use super::read::Variant;

/// Fill a grid so that each row, column and box has every digit once
#[derive(clap::Args, Clone, Debug)]
pub struct SudokuArgs {
    /// The cells row by row, with . or 0 for an empty one; the side is from 4 to 36
    #[arg(conflicts_with = "file")]
    cells: Vec<String>,
    /// Read one grid or many from a file, or from standard input for -
    #[arg(long)]
    file: Option<PathBuf>,
    #[command(flatten)]
    variant: Variant,
}

impl Puzzle for SudokuArgs {
    const NAME: &str = "sudoku";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &["1... ..2. .3.. ...4", "....3. 1....4 .5.... ....2. 6....1 .2...."];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        if let [word] = &self.cells[..]
            && let Some(grid) = Grid::from_plain_word(word, self.variant)
            && let Ok(problem) = grid.problem()
        {
            return Ok(visitor.visit_with(&problem, &grid));
        }
        let source = match (&self.file, &self.cells[..]) {
            (Some(path), _) => Source::read(path)?,
            (None, []) => return Err(InputError::new("give the grid's cells, or --file")),
            (None, words) => Source::new("the grid", words.join(" ")),
        };
        let build = |written: &_, visitor: Visitor<'_>| {
            let grid = Grid::parse(&source, written, self.variant)?;
            let problem = grid.problem().map_err(|error| InputError::new(error.to_string()))?;
            Ok(visitor.visit_with(&problem, &grid))
        };
        match &find::grids(&source)?[..] {
            [only] => build(only, visitor),
            grids => Ok(visitor.visit_each(grids, build)),
        }
    }

    fn from_line(line: &str) -> Option<Self> {
        let has_option = || ["--file", "--box", "--diagonals"].iter().any(|it| line.contains(it));
        let cells = (!line.contains('-') || !has_option()).then(|| vec![line.to_owned()])?;
        Some(Self { cells, file: None, variant: Variant::default() })
    }
}

impl Presenter<ExactCover> for Grid {
    fn describe(&self) -> Option<String> {
        let clues = self.cells.iter().filter(|&&digit| digit > 0).count();
        Some(format!("Sudoku, {}: {clues} of {} cells given", self.variant(), self.cells.len()))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("no row, column or box repeats a digit".into())
    }

    fn write_state(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        out.write_str(&self.line(chosen.options().iter().copied()))
    }

    fn write_diagram(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        let (shape, line) = (self.shape, self.line(chosen.options().iter().copied()));
        let (width, mut text) = (shape.box_width(), String::with_capacity(8 * line.len()));
        let dashes = "─".repeat(2 * width + 1);
        let rule = |text: &mut String, [left, joint, right]: [&str; 3]| {
            for column in 0..shape.box_height {
                text.extend([if column == 0 { left } else { joint }, &dashes]);
            }
            text.push_str(right);
        };
        for (y, row) in line.as_bytes().chunks(shape.side).enumerate() {
            if y % shape.box_height == 0 {
                rule(&mut text, if y == 0 { ["┌", "┬", "┐\n"] } else { ["├", "┼", "┤\n"] });
            }
            for part in row.chunks(width) {
                text.push_str("│ ");
                for &symbol in part {
                    text.push(symbol.into());
                    text.push(' ');
                }
            }
            text.push_str("│\n");
        }
        rule(&mut text, ["└", "┴", "┘\n"]);
        out.write_str(&text)
    }

    /// Without `write!`, which would take longer over a solution than the search does.
    fn write_action(&self, out: &mut impl Write, &option: &usize) -> fmt::Result {
        let ((cell, digit), side) = (self.placement(option), self.shape.side);
        for (mark, number) in [('r', cell / side + 1), ('c', cell % side + 1)] {
            out.write_char(mark)?;
            if number > 9 {
                out.write_char((b'0' + number as u8 / 10).into())?;
            }
            out.write_char((b'0' + number as u8 % 10).into())?;
        }
        out.write_char('=')?;
        out.write_char(self.symbol(digit))
    }

    fn read_action(&self, _: &ExactCover, chosen: &Selection, text: &str) -> Result<usize, String> {
        let text = text.split_whitespace().collect::<String>().to_lowercase();
        let place = text.split_once('=').and_then(|(name, symbol)| {
            let cell = (0..self.cells.len()).find(|&cell| self.shape.name(cell) == name)?;
            Some((cell, self.digit_named(symbol)?))
        });
        let (cell, digit) =
            place.ok_or("a choice is a cell and a digit of this grid, such as r1c2=3")?;
        let mut filled = self.filled(chosen);
        if std::mem::replace(&mut filled.cells[cell], digit) > 0 {
            return Err("that cell is already filled".to_owned());
        }
        let Some((first, second, unit)) = filled.clash() else {
            return self
                .option(cell, digit)
                .ok_or("that cell's pencil marks lack that digit".into());
        };
        let other = self.shape.name(if first == cell { second } else { first });
        Err(format!("{other}, in the same {unit}, holds that digit"))
    }

    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        Some(self.draw(chosen))
    }

    fn write_goal(
        &self,
        _: &ExactCover,
        out: &mut impl Write,
        solution: &CoverSolution,
    ) -> fmt::Result {
        out.write_str(&self.line(solution.actions()))
    }

    fn solution_fields(
        &self,
        _: &ExactCover,
        fields: &mut Fields,
        solution: Option<&CoverSolution>,
    ) {
        fields.add("grid", &solution.map(|solution| self.line(solution.actions())));
    }
}

type CoverSolution = Solution<Selection, usize, <ExactCover as SearchProblem>::Cost>;

impl Grid {
    /// The clues and these options' digits, on one line.
    fn line(&self, options: impl Iterator<Item = usize>) -> String {
        let mut symbols: Vec<u8> =
            self.cells.iter().map(|&digit| self.symbol(digit) as u8).collect();
        for (cell, digit) in options.map(|option| self.placement(option)) {
            symbols[cell] = self.symbol(digit) as u8;
        }
        String::from_utf8(symbols).expect("the symbols are ASCII")
    }
}
