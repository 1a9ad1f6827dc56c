//! Sudoku with any side up to 36, as an [`ExactCover`].

mod find;
mod grid;
mod read;

use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{ExactCover, Selection};
use statewalk::{Objective, SearchProblem, Solution};

use self::grid::Geometry;
// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use self::grid::Grid;
use self::read::Variant;

type Choices = Solution<Selection, usize, <ExactCover as SearchProblem>::Cost>;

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
    /// The size, with whatever about the grid was not bound to be so.
    fn describe(&self) -> Option<String> {
        let Geometry { side, box_height, has_diagonals } = self.shape;
        let (width, symbols) = (self.shape.box_width(), self.symbols);
        let parts = [
            Some(format!("{side}x{side}")),
            (width != box_height).then(|| format!("boxes of {box_height}x{width}")),
            (side > 9).then(|| format!("digits {} to {}", &symbols[..1], &symbols[side - 1..])),
            has_diagonals.then(|| "diagonals".into()),
            (!self.allowed.is_empty()).then(|| "pencil marks".into()),
        ];
        let (kind, clues) = (parts.into_iter().flatten().join(", "), self.clues().count());
        Some(format!("Sudoku, {kind}: {clues} of {} cells given", self.cells.len()))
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
        let mut filled =
            Self { cells: self.filled(chosen.options().iter().copied()), ..self.clone() };
        if std::mem::replace(&mut filled.cells[cell], digit) > 0 {
            return Err("that cell is already filled".to_owned());
        }
        let Some((first, second, unit)) = filled.clash() else {
            let fault = "that cell's pencil marks lack that digit";
            return self.option(cell, digit).ok_or(fault.into());
        };
        let other = self.shape.name(if first == cell { second } else { first });
        Err(format!("{other}, in the same {unit}, holds that digit"))
    }

    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        const CELL: f64 = 40.0;
        const RIM: f64 = 2.0;
        let (shape, length) = (self.shape, self.shape.side as f64 * CELL);
        let lines = |across: usize, down: usize| {
            let at = |step| (0..=shape.side).step_by(step).map(|line| RIM + line as f64 * CELL);
            let upright = at(across).map(|x| format!("M{x} {RIM}v{length}"));
            upright.chain(at(down).map(|y| format!("M{RIM} {y}h{length}"))).join("")
        };
        let centre = |cell: usize| {
            [cell % shape.side, cell / shape.side].map(|at| RIM + (at as f64 + 0.5) * CELL)
        };
        let mut frame = Piece::new();
        for (cell, _) in self.clues() {
            frame = frame.rect(centre(cell).map(|at| at - CELL / 2.0), [CELL; 2], 0.0, Ink::Faint);
        }
        if shape.has_diagonals {
            let diagonals = format!("M{RIM} {RIM}l{length} {length}m0-{length}l-{length} {length}");
            frame = frame.line(&diagonals, 1.0, Ink::Highlight);
        }
        let frame = frame.line(&lines(1, 1), 0.6, Ink::Muted);
        let frame = frame.line(&lines(shape.box_width(), shape.box_height), 2.5, Ink::Text);
        let placed = chosen.options().iter().map(|&option| self.placement(option));
        let newest = placed.clone().next_back().filter(|&(cell, _)| self.cells[cell] == 0);
        let ring =
            Piece::new().circle([0.0; 2], 18.0, Ink::Highlight).circle([0.0; 2], 15.0, Ink::Paper);
        let ring = newest.map(|(cell, _)| ring.at(centre(cell)));
        let digits = placed.map(|(cell, digit)| {
            let ink = if self.cells[cell] > 0 { Ink::Text } else { Ink::Accent };
            Piece::new().text(centre(cell), 24.0, ink, &self.symbol(digit).to_string())
        });
        let pieces = [frame].into_iter().chain(ring).chain(digits);
        let note = "The clues are shaded, and the newest digit has a ring.";
        Some(Picture::new([length + 2.0 * RIM; 2], pieces).note(note))
    }

    fn write_goal(&self, _: &ExactCover, out: &mut impl Write, choices: &Choices) -> fmt::Result {
        out.write_str(&self.line(choices.actions()))
    }

    fn solution_fields(&self, _: &ExactCover, fields: &mut Fields, choices: Option<&Choices>) {
        fields.add("grid", &choices.map(|choices| self.line(choices.actions())));
    }
}
