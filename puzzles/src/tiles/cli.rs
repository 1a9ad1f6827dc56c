//! The `tiles` puzzle on the command line.

use std::path::PathBuf;

use statewalk::Objective;
use statewalk::cli::input::{InputError, Size, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};

use super::{Bag, Tiles};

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
        let tiles = Tiles::new(self.bag()?).allow_overlap(self.allow_overlap);
        Ok(visitor.visit(&match self.board {
            Some(board) => tiles.on_board(board.width(), board.height()),
            None => tiles,
        }))
    }
}

impl TilesArgs {
    fn bag(&self) -> Result<Bag, InputError> {
        match (self.random, &self.file) {
            (Some(tiles), _) => {
                Bag::random(tiles.try_into().unwrap_or(u32::MAX), self.seed.unwrap_or(0))
                    .map_err(|fault| InputError::new(format!("--random: {fault}")))
            }
            (None, Some(path)) => Bag::read(&Source::read(path)?),
            (None, None) => self.tiles.join(" ").parse(),
        }
    }
}
