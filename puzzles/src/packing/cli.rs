//! Packing on the command line.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use statewalk::Objective;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};

use super::problem::{Filling, Packing};
use super::read::{MOST_CELLS, Pieces};
use super::shape::Shape;

/// The named sets, as files of pieces with `,` between drawings and a space between rows.
const SETS: [(&str, &str); 4] = [
    (
        "pentominoes",
        ".FF FF. .F.,IIIII,LLLL L...,NN.. .NNN,PPP PP.,TTT .T. .T.,U.U UUU,V.. V.. VVV,W.. WW. .WW,\
         .X. XXX .X.,YYYY .Y..,ZZ. .Z. .ZZ",
    ),
    ("tetrominoes", "IIII,LLL L..,OO OO,.SS SS.,TTT .T."),
    ("domino", "DD"),
    ("soma", "VV V.,LLL L..,TTT .T.,ZZ. .ZZ,AA|.. .A|.A,BB|.. B.|B.,PP|P. P.|.."),
];

/// Fill a board with pieces: pentominoes, dominoes, the Soma cube, or your own
#[derive(clap::Args, Clone, Debug)]
pub struct PackingArgs {
    /// A rectangle or a box
    #[arg(long, value_name = "WxH[xD]", value_parser = cuboid, conflicts_with = "board_file")]
    board: Option<[i32; 3]>,
    /// A drawing of the board, with # for a cell and . for a gap; - for standard input
    #[arg(long, value_name = "FILE")]
    board_file: Option<PathBuf>,
    /// pentominoes, tetrominoes, domino, soma, or a file of drawings with empty lines between them
    #[arg(long, value_name = "SET", default_value = "pentominoes")]
    pieces: PathBuf,
    /// Do not turn pieces over
    #[arg(long)]
    one_sided: bool,
    #[command(flatten)]
    filling: Filling,
}

impl Puzzle for PackingArgs {
    const NAME: &str = "packing";
    const OBJECTIVE: Objective = Objective::Any;
    const EXAMPLES: &[&str] = &[
        "--board 4x3 --pieces domino --repeat",
        "--board 20x3 --pieces pentominoes",
        "--board 3x3x3 --pieces soma",
    ];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let board = match (self.board, &self.board_file) {
            (Some(extent), _) => Shape::cuboid(extent),
            (None, Some(path)) => Shape::read(&Source::read(path)?)?,
            (None, None) => return Err(InputError::new("give --board or --board-file")),
        };
        let pieces = Pieces::read(&pieces(&self.pieces)?, self.one_sided)?;
        let packing = Packing::new(board, pieces, self.filling)?;
        let problem = packing
            .problem(visitor.counts())
            .map_err(|error| InputError::new(error.to_string()))?;
        Ok(visitor.visit_with(&problem, &packing))
    }
}

fn cuboid(text: &str) -> Result<[i32; 3], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|&cells: &i32| cells > 0);
    let extent = match text.split(['x', 'X', '×', '*']).map(side).collect_vec()[..] {
        [Some(width), Some(height)] => [width, height, 1],
        [Some(width), Some(height), Some(depth)] => [width, height, depth],
        _ => return Err("give two or three whole numbers from 1, such as 10x6 or 3x3x3".into()),
    };
    let cells: u128 = extent.iter().map(|side| u128::from(side.unsigned_abs())).product();
    (cells <= MOST_CELLS as u128)
        .then_some(extent)
        .ok_or(format!("a board has {MOST_CELLS} cells at most"))
}

fn pieces(name: &Path) -> Result<Source, InputError> {
    let text = name.to_string_lossy().to_lowercase();
    let singular = |name: &str| name.trim_end_matches(['e', 's']).to_owned();
    Ok(match SETS.iter().find(|set| singular(set.0) == singular(&text)) {
        Some((name, set)) => Source::new(*name, set.replace(',', "\n\n").replace(' ', "\n")),
        None if text != "-" && !name.exists() => {
            let names = SETS.map(|set| set.0);
            let message =
                format!("`{}` is no file, and none of {}", name.display(), names.join(", "));
            return Err(InputError::new(message).suggest(&text, names));
        }
        None => Source::read(name)?,
    })
}
