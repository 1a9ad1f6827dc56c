//! The `tiles` puzzle on the command line: its arguments, its text, and how its moves are typed.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Size, Source};
use statewalk::cli::{Picture, Present, Puzzle, View, Visited, Visitor};
use statewalk::{Objective, Solution};

use super::chain::{cells, extent};
use super::grid::Point;
use super::{Bag, Chain, Side, Tile, Tiles, picture};
use crate::counted;

/// Tiles: the longest chain that can be laid from a bag of up to ten million tiles
#[derive(Clone, Debug, clap::Args)]
pub struct TilesArgs {
    /// The bag: names such as `InnerLeft`, with `LeftRight*40` for repeats
    #[arg(value_name = "TILE", required_unless_present_any = ["file", "random"])]
    tiles: Vec<String>,

    /// Read the bag from a file, or from standard input for -
    #[arg(long, value_name = "FILE", conflicts_with = "tiles")]
    file: Option<PathBuf>,

    /// Draw a bag of N tiles at random
    #[arg(long, value_name = "N", conflicts_with_all = ["tiles", "file"])]
    random: Option<u64>,

    /// The seed for --random; it gives the same bag everywhere [default: 0]
    #[arg(long, value_name = "S", requires = "random", conflicts_with_all = ["tiles", "file"])]
    seed: Option<u64>,

    /// Let tiles lie on top of one another
    #[arg(long)]
    allow_overlap: bool,

    /// Fit the chain in a rectangle of W by H cells
    #[arg(long, value_name = "WxH")]
    board: Option<Size>,
}

impl Puzzle for TilesArgs {
    const NAME: &'static str = "tiles";
    const OBJECTIVE: Objective = Objective::Longest;
    const EXAMPLES: &'static [&'static str] = &[
        "InnerLeft RightBottom TopBottom RightInner TopLeft",
        "InnerRight 'LeftRight*40' LeftTop BottomInner",
        "--random 50 --seed 1 --board 5x5",
        "--random 1000000 --allow-overlap",
    ];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let bag = match (self.random, &self.file) {
            (Some(tiles), _) => {
                Bag::random(tiles.try_into().unwrap_or(u32::MAX), self.seed.unwrap_or(0))
                    .map_err(|fault| InputError::new(format!("--random: {fault}")))
            }
            (None, Some(path)) => Bag::read(&Source::read(path)?),
            (None, None) => self.tiles.join(" ").parse(),
        };
        let tiles = Tiles::new(bag?).allow_overlap(self.allow_overlap);
        Ok(visitor.visit(&match self.board {
            Some(board) => tiles.on_board(board.width(), board.height()),
            None => tiles,
        }))
    }
}

/// The most tiles that are named without `--full`, and how many are named at each end of more.
const MOST_NAMED: usize = 200;
const NAMED_AT_ENDS: usize = 12;

/// The largest boards that are drawn, without `--full` and with it.
const DEFAULT_SIZE: Point = Point::new(60, 60);
const FULL_SIZE: Point = Point::new(2000, 2000);

impl Present for Tiles {
    const ACTION_NOUNS: [&'static str; 2] = ["tile", "tiles"];

    fn write_state(&self, out: &mut impl Write, chain: &Chain) -> fmt::Result {
        match chain.tiles() {
            [] => out.write_str("empty"),
            tiles => write!(out, "{}", tiles.iter().format(" ")),
        }
    }

    fn write_action(&self, out: &mut impl Write, tile: &Tile) -> fmt::Result {
        out.write_str(tile.name())
    }

    fn describe(&self) -> Option<String> {
        let tiles = counted(self.bag.len() as usize, "tile");
        let board = self.board.map(|Point { x, y }| format!(", on a {x}x{y} board"));
        let overlap = if self.overlap { ", overlap allowed" } else { "" };
        Some(format!("a bag of {tiles}{}{overlap}", board.unwrap_or_default()))
    }

    fn write_diagram(&self, out: &mut impl Write, chain: &Chain) -> fmt::Result {
        write_board(out, chain.tiles(), DEFAULT_SIZE)
    }

    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Solution<Chain, Tile, u32>,
        view: &View,
    ) -> fmt::Result {
        let steps = view.steps();
        let laid = solution.actions().take(steps.end as usize).collect_vec();
        let shown = &laid[steps.start as usize..];
        let names = |places: Range<usize>| shown[places].iter().map(|tile| tile.name());
        if view.is_stretch() {
            writeln!(out, "Tiles {} to {}:", steps.start + 1, steps.end)?;
            write_wrapped(out, names(0..shown.len()))?;
        } else if view.is_full() || shown.len() <= MOST_NAMED {
            writeln!(out, "Chain:")?;
            write_wrapped(out, names(0..shown.len()))?;
        } else {
            writeln!(out, "Chain (--full names every tile, and --steps a stretch):")?;
            write_wrapped(out, names(0..NAMED_AT_ENDS))?;
            writeln!(out, "  ... {} more ...", shown.len() - 2 * NAMED_AT_ENDS)?;
            write_wrapped(out, names(shown.len() - NAMED_AT_ENDS..shown.len()))?;
        }
        writeln!(out)?;
        write_board(out, &laid, if view.is_full() { FULL_SIZE } else { DEFAULT_SIZE })?;

        let mut left = self.bag;
        for &tile in &laid {
            left.adjust(tile, -1);
        }
        if left.is_empty() {
            return writeln!(out, "\nNo tiles are left over.");
        }
        writeln!(out, "\nLeft over ({}):", left.len())?;
        write_wrapped(out, left.to_string().split(' '))
    }

    fn read_action(&self, chain: &Chain, text: &str) -> Result<Tile, String> {
        let tile: Tile = text.parse().map_err(|fault: InputError| fault.message().to_owned())?;
        let entry = chain.tiles().last().map(|_| Tile::end(chain.heading).entry());
        Err(match entry {
            _ if chain.is_complete() => "the chain has already ended".to_owned(),
            None if tile.entry() != Side::Inner => {
                format!("a chain starts in the middle of a tile, and {tile} does not")
            }
            Some(side) if tile.entry() != side => {
                format!("the next tile must come in by {side:?}, and {tile} does not")
            }
            _ if !chain.left_over().has(tile) => format!("the bag has no {tile} left"),
            _ if self.is_off_board(chain) => format!("{tile} would not fit on the board"),
            _ if !self.is_open(chain) => format!("{tile} would lie on an earlier tile"),
            _ => return Ok(tile),
        })
    }

    fn picture(&self, chain: &Chain) -> Option<Picture> {
        Some(picture::state(chain))
    }

    fn solution_picture(&self, solution: &Solution<Chain, Tile, u32>) -> Option<Picture> {
        self.stretch_picture(solution, 0..solution.length())
    }

    fn stretch_picture(
        &self,
        solution: &Solution<Chain, Tile, u32>,
        steps: Range<u64>,
    ) -> Option<Picture> {
        let steps = steps.start as usize..steps.end as usize;
        Some(picture::solution(&solution.actions().collect_vec(), &self.bag, steps))
    }
}

const LINE: usize = 78;

/// Writes words in indented lines.
fn write_wrapped<'a>(out: &mut impl Write, words: impl Iterator<Item = &'a str>) -> fmt::Result {
    let mut column = 0;
    for word in words {
        if column + 1 + word.len() > LINE {
            out.write_char('\n')?;
            column = 0;
        }
        let gap = if column == 0 { "  " } else { " " };
        out.write_str(gap)?;
        out.write_str(word)?;
        column += gap.len() + word.len();
    }
    out.write_char('\n')
}

// A cell's marks are a bit for each `Side`, and one more to tell the start from the end.
const START: u8 = 1 << 5;
const END: u8 = 1 << Side::Inner as u8;
const RIGHT: u8 = 1 << Side::Right as u8;
const TRACKS: [char; 16] =
    [' ', '╶', '╵', '└', '╴', '─', '┘', '┴', '╷', '┌', '│', '├', '┐', '┬', '┤', '┼'];

/// Draws a chain if it fits in `largest`, and otherwise gives its size. A cell takes two characters,
/// and tiles that overlap show all their tracks.
fn write_board(out: &mut dyn Write, tiles: &[Tile], largest: Point) -> fmt::Result {
    let extent = extent(tiles);
    let Point { x: width, y: height } = extent.size();
    if !extent.fits(largest) {
        let remedy = "--svg FILE draws it";
        return writeln!(out, "It spans {width}x{height} cells, too many to draw here; {remedy}.");
    }
    let index = |distance: i32| distance.cast_unsigned() as usize;
    let mut rows = vec![vec![0; index(width)]; index(height)];
    for (tile, cell) in tiles.iter().zip(cells(tiles)) {
        let entry = if tile.entry() == Side::Inner { START } else { 1 << tile.entry() as u8 };
        rows[index(extent.high.y - cell.y)][index(cell.x - extent.low.x)] |=
            entry | 1 << tile.exit() as u8;
    }
    for row in rows {
        let line: String = row.iter().flat_map(|&marks| glyphs(marks)).collect();
        writeln!(out, "  {}", line.trim_end())?;
    }
    Ok(())
}

fn glyphs(marks: u8) -> [char; 2] {
    let middle = match (marks & START != 0, marks & END != 0) {
        (true, true) => '◉',
        (true, false) => '○',
        (false, true) => '●',
        (false, false) => TRACKS[usize::from(marks)],
    };
    [middle, if marks & RIGHT == 0 { ' ' } else { '─' }]
}
