//! The sliding puzzle on the command line.

use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::Solution;
use statewalk::cli::input::{InputError, Size, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Present, Puzzle, View, Visited, Visitor};

use super::{Board, BoardError, Direction, Sliding, State, Word, read};

/// Slide numbered tiles into order: the 8-puzzle, the 15-puzzle, and any board up to 5x5
#[derive(clap::Args, Clone, Debug)]
pub struct SlidingArgs {
    /// The numbers row by row, with 0, _ or . for the blank
    #[arg(conflicts_with_all = ["file", "random"])]
    numbers: Vec<String>,
    /// Read one board or many from a file, or from standard input for -
    #[arg(long, conflicts_with = "random")]
    file: Option<PathBuf>,
    /// The board's shape; alone, it starts at the goal [default: that of the rows, or square]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The board to reach [default: 1, 2, ... and the blank last]
    #[arg(long, value_name = "NUMBERS")]
    goal: Option<String>,
    /// Start from a random board that can reach the goal; 3x3 without --size or --goal
    #[arg(long)]
    random: bool,
    /// Which random board [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Puzzle for SlidingArgs {
    const NAME: &str = "sliding";
    const EXAMPLES: &[&str] = &[
        "4 1 3 / 2 0 5",
        "8 6 7 2 5 4 3 0 1",
        "--random --size 4x3 --seed 7",
        "1 2 0 3 4 5 --size 3x2 --goal '0 1 2 3 4 5'",
    ];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        if self.seed.is_some() && !self.random {
            return Err(InputError::new("--seed is for --random"));
        }
        let Some(source) = &self.source()? else { return self.visit(None, visitor) };
        let build = |rows: &Vec<_>, visitor: Visitor<'_>| {
            self.visit(Some(Board::from_rows(source, rows, self.size)?), visitor)
        };
        match &read::boards(source, self.size)?[..] {
            [only] => build(only, visitor),
            several => Ok(visitor.visit_each(several, build)),
        }
    }
}

impl From<BoardError> for InputError {
    fn from(error: BoardError) -> Self {
        Self::new(error.to_string())
    }
}

impl SlidingArgs {
    fn visit(&self, start: Option<Board>, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        if start.is_none() && self.size.is_none() && !self.random {
            return Err(InputError::new("give the board's numbers, or --file, --random or --size"));
        }
        let shape = |board: &Board| format!("{}x{}", board.width(), board.height()).parse();
        let size = start.as_ref().map(shape).transpose()?.or(self.size);
        let goal = match (&self.goal, size) {
            (Some(goal), _) => Board::read(&Source::new("--goal", goal), size)?,
            (None, Some(size)) => Board::ordered(size.width() as usize, size.height() as usize)?,
            (None, None) => Board::ordered(3, 3)?,
        };
        let start = match start {
            Some(start) => start,
            None if self.random => goal.shuffled(self.seed.unwrap_or(1)),
            None => goal.clone(),
        };
        Ok(match Sliding::<u64>::new(&start, &goal) {
            Err(BoardError::NarrowWord) => visitor.visit(&Sliding::<u128>::new(&start, &goal)?),
            narrow => visitor.visit(&narrow?),
        })
    }

    fn source(&self) -> Result<Option<Source>, InputError> {
        if self.numbers.is_empty() {
            return self.file.as_ref().map(Source::read).transpose();
        }
        // Arguments with spaces in them were quoted, one to a row.
        let are_rows = self.numbers.iter().all(|argument| argument.trim().contains(' '));
        Ok(Some(Source::new("the board", self.numbers.join(if are_rows { "\n" } else { " " }))))
    }
}

/// The width that the text keeps within.
const COLUMNS: usize = 80;

impl<W: Word> Present for Sliding<W> {
    const ACTION_CAPTION: &'static str = "the blank goes";

    fn write_state(&self, out: &mut impl Write, state: &State<W>) -> fmt::Result {
        write!(out, "{}", self.board(state))
    }

    fn write_action(&self, out: &mut impl Write, action: &Direction) -> fmt::Result {
        write!(out, "{action}")
    }

    fn describe(&self) -> Option<String> {
        let start = self.start();
        let title = format!("Sliding puzzle, {}x{}: {start}", start.width(), start.height());
        let goal = format!("\nThe goal is {}; --goal NUMBERS sets another", self.goal());
        let is_usual =
            Board::ordered(start.width(), start.height()).is_ok_and(|it| it == *self.goal());
        let is_plain = is_usual && !statewalk::SearchProblem::is_unsolvable(self);
        Some(title + if is_plain { "" } else { &goal })
    }

    fn instance_fields(&self, fields: &mut Fields) {
        fields.add("goal", &self.goal().to_string());
    }

    fn write_diagram(&self, out: &mut impl Write, state: &State<W>) -> fmt::Result {
        drawing(&self.board(state)).iter().try_for_each(|line| writeln!(out, "{line}"))
    }

    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Solution<State<W>, Direction, u32>,
        view: &View,
    ) -> fmt::Result {
        let (skipped, shown) = (view.steps().start as usize, view.steps().count());
        let actions = || solution.actions().skip(skipped).take(shown);
        if shown > 0 {
            writeln!(out, "The blank goes:")?;
        }
        for line in &actions().chunks(COLUMNS / 2) {
            writeln!(out, "{}", line.format(" "))?;
        }
        if !view.is_detailed() {
            return writeln!(out, "\n--full or --steps FROM..TO draws the boards.");
        }

        let opening = if skipped == 0 { "start".to_owned() } else { format!("{skipped}.") };
        let captions =
            (skipped + 1..).zip(actions()).map(|(step, action)| format!("{step}. {action}"));
        let boards = solution.states(self).skip(skipped).map(|state| drawing(&self.board(&state)));
        let width =
            drawing(self.start())[0].chars().count().max(format!("{}. U", skipped + shown).len());
        let panels = std::iter::once(opening).chain(captions).zip(boards);
        for band in &panels.chunks((COLUMNS + 2) / (width + 2)) {
            let (captions, boards): (Vec<_>, Vec<_>) = band.unzip();
            let lines =
                (0..boards[0].len()).map(|at| boards.iter().map(|board| &board[at]).collect());
            out.write_char('\n')?;
            for line in std::iter::once(captions.iter().collect_vec()).chain(lines) {
                let padded = line.iter().map(|part| format!("{part:width$}")).join("  ");
                writeln!(out, "{}", padded.trim_end())?;
            }
        }
        Ok(())
    }

    fn read_action(&self, state: &State<W>, text: &str) -> Result<Direction, String> {
        let board = self.board(state);
        let (row, column) = (board.blank() / board.width(), board.blank() % board.width());
        let (direction, is_blocked, edge) = match text.to_lowercase().as_str() {
            "u" | "up" => (Direction::Up, row == 0, "top row"),
            "d" | "down" => (Direction::Down, row + 1 == board.height(), "bottom row"),
            "l" | "left" => (Direction::Left, column == 0, "left column"),
            "r" | "right" => (Direction::Right, column + 1 == board.width(), "right column"),
            _ => return Err("a move is U, D, L or R, where the blank goes, one to a line".into()),
        };
        if is_blocked { Err(format!("the blank is already in the {edge}")) } else { Ok(direction) }
    }

    fn picture(&self, state: &State<W>) -> Option<Picture> {
        Some(picture(&self.board(state), self.goal()))
    }
}

/// A board in a frame, as lines of equal width. [`Board::read`] reads it back.
fn drawing(board: &Board) -> Vec<String> {
    let digits = (board.tiles().len() - 1).to_string().len();
    let cell = |&tile: &u8| {
        if tile == 0 { format!("{:>digits$}", "_") } else { format!("{tile:digits$}") }
    };
    let rule = "─".repeat(board.width() * (digits + 1) + 1);
    let rows = board.tiles().chunks(board.width());
    let rows = rows.map(|row| format!("│ {} │", row.iter().map(cell).join(" ")));
    std::iter::once(format!("┌{rule}┐")).chain(rows).chain([format!("└{rule}┘")]).collect()
}

const CELL: f64 = 64.0;
const RIM: f64 = 8.0;
/// A colour for each row, far enough apart to tell at a glance.
const ROW_SWATCHES: [usize; 5] = [0, 5, 2, 6, 3];

/// Each tile has the colour of the row where it ends, so a solved board shows stripes.
fn picture(board: &Board, goal: &Board) -> Picture {
    let width = board.width();
    let size = [width, board.height()].map(|cells| cells as f64 * CELL + 2.0 * RIM);
    let corner = |cell: usize| [cell % width, cell / width].map(|it| RIM + it as f64 * CELL);
    let tray = Piece::new().rect([0.0; 2], size, 14.0, Ink::Surface);
    let tiles = board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
    let tiles = tiles.map(|(cell, tile)| {
        let home_row = goal.tiles().iter().position(|other| other == tile).unwrap_or(0) / width;
        Piece::new()
            .rect([2.5; 2], [CELL - 5.0; 2], 8.0, Ink::Swatch(ROW_SWATCHES[home_row]))
            .text([CELL / 2.0; 2], 26.0, Ink::OnSwatch, &tile.to_string())
            .at(corner(cell))
    });
    // The moves are named by where the blank goes, so it is marked.
    let blank = Piece::new().circle([CELL / 2.0; 2], 6.0, Ink::Faint).at(corner(board.blank()));
    Picture::new(size, [tray, blank].into_iter().chain(tiles))
}
