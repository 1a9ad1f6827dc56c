//! Polyominoes and polycubes packed into a board, as an [`ExactCover`]. In text and in pictures, the
//! layers of a solid stand side by side.

mod problem;
mod read;

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use itertools::{Itertools, iproduct};
use statewalk::Objective;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Ink, Picture, Piece, Presenter, Puzzle, Visited, Visitor};
use statewalk::constraint::{ExactCover, Selection};

use self::problem::{Cube, Packing, PackingRules, PiecePlacement};
use self::read::MOST_CELLS;
// Only for the tests and the fuzzer, and no part of the API.
#[doc(hidden)]
pub use self::{problem::Shape, read::Pieces};
use crate::counted;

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
    board: Option<Shape>,
    /// A drawing of the board, with # for a cell and . for a gap; - for standard input
    #[arg(long, value_name = "FILE")]
    board_file: Option<PathBuf>,
    /// pentominoes, tetrominoes, domino, soma, or a file of drawings with empty lines between them
    #[arg(long, value_name = "SET", default_value = "pentominoes")]
    pieces: PathBuf,
    #[command(flatten)]
    rules: PackingRules,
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
            (Some(cuboid), _) => cuboid,
            (None, Some(path)) => Shape::read(&Source::read(path)?)?,
            (None, None) => return Err(InputError::new("give --board or --board-file")),
        };
        let Pieces(kinds) = Pieces::read(&pieces(&self.pieces)?, self.rules.one_sided)?;
        let packing = Packing::new(board, kinds, self.rules)?;
        let problem = packing.problem(visitor.counts());
        Ok(visitor.visit_with(&problem.map_err(|it| InputError::new(it.to_string()))?, &packing))
    }
}

fn cuboid(text: &str) -> Result<Shape, String> {
    let side = |side: &str| side.trim().parse().ok().filter(|&cells: &i32| cells > 0);
    let [width, height, depth] = match text.split(['x', 'X', '×', '*']).map(side).collect_vec()[..]
    {
        [Some(width), Some(height)] => [width, height, 1],
        [Some(width), Some(height), Some(depth)] => [width, height, depth],
        _ => return Err("give two or three whole numbers from 1, such as 10x6 or 3x3x3".into()),
    };
    if [width, height, depth].map(i128::from).iter().product::<i128>() > MOST_CELLS as i128 {
        return Err(format!("a board has {MOST_CELLS} cells at most"));
    }
    Ok(Shape::new(iproduct!(0..width, 0..height, 0..depth).map(Into::into).collect()))
}

fn pieces(name: &Path) -> Result<Source, InputError> {
    let text = name.to_string_lossy().to_lowercase();
    let singular = |name: &str| name.trim_end_matches(['e', 's']).to_owned();
    if let Some((name, set)) = SETS.iter().find(|set| singular(set.0) == singular(&text)) {
        return Ok(Source::new(*name, set.replace(',', "\n\n").replace(' ', "\n")));
    } else if text == "-" || name.exists() {
        return Source::read(name);
    }
    let names = SETS.map(|set| set.0);
    let fault = format!("`{}` is no file, and none of {}", name.display(), names.join(", "));
    Err(InputError::new(fault).suggest(&text, names))
}

/// The letter at a place of the flat drawing, and the option that covers it.
type Square = (char, Option<usize>);

const OUTSIDE: Square = ('.', None);

impl Packing {
    /// The column and the row of a board's cell, with a free column after each layer.
    fn place(&self, cell: usize, width: usize) -> [usize; 2] {
        let [x, y, z] = self.board.cells[cell].map(|at| at.unsigned_abs() as usize);
        [z * (width + 1) + x, y]
    }

    fn squares(&self, chosen: &Selection) -> Vec<Vec<Square>> {
        let [width, height, depth] = self.board.extent();
        let mut rows = vec![vec![OUTSIDE; depth * (width + 1) - 1]; height];
        let covered = chosen.options().iter().flat_map(|&option| {
            let PiecePlacement { kind, cells } = &self.placements[option];
            cells.iter().map(move |&cell| (cell, (self.kinds[*kind].letter, Some(option))))
        });
        let empty = (0..self.board.cells.len()).map(|cell| (cell, ('#', None)));
        for (cell, square) in empty.chain(covered) {
            let [x, y] = self.place(cell, width);
            rows[y][x] = square;
        }
        rows
    }

    /// The rows of each layer, as letters.
    fn layers(&self, chosen: &Selection) -> Vec<Vec<String>> {
        let ([width, _, depth], rows) = (self.board.extent(), self.squares(chosen));
        let letters = |part: &[Square]| part.iter().map(|&(letter, _)| letter).collect();
        let layer = |z| rows.iter().map(|row| letters(&row[z * (width + 1)..][..width])).collect();
        (0..depth).map(layer).collect()
    }
}

impl Presenter<ExactCover> for Packing {
    fn describe(&self) -> Option<String> {
        let extent = self.board.extent();
        let size = extent[..if extent[2] == 1 { 2 } else { 3 }].iter().join("x");
        let pieces = counted(self.total(|_| 1), if self.rules.repeat { "shape" } else { "piece" });
        let cells = counted(self.board.cells.len(), "cell");
        let note = self.obstacle().map(|obstacle| format!("\nNote: {obstacle}"));
        Some(format!("Packing, {size}: {pieces} on {cells}{}", note.unwrap_or_default()))
    }

    fn describe_goal(&self) -> Option<String> {
        Some("the pieces fit the board".into())
    }

    fn write_state(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        write!(out, "{}", self.layers(chosen).iter().map(|rows| rows.join("/")).format(" | "))
    }

    /// A wall stands between any two squares that differ.
    fn write_diagram(&self, out: &mut impl Write, chosen: &Selection) -> fmt::Result {
        // By whether a wall goes up, down, left and right from the corner, as bits 0 to 3.
        const CORNERS: [char; 16] =
            [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
        let ([width, _, depth], rows) = (self.board.extent(), self.squares(chosen));
        if depth > 1 {
            // A layer may be wider than a format string can pad.
            let gap = |name: &str| " ".repeat((4 * (width + 1)).saturating_sub(name.len()));
            let names = (1..=depth).map(|layer| format!("layer {layer}"));
            writeln!(out, "{}", names.map(|name| name.clone() + &gap(&name)).join("").trim_end())?;
        }
        let at = |x: usize, y: usize| *rows.get(y).and_then(|row| row.get(x)).unwrap_or(&OUTSIDE);
        for y in 0..=rows.len() {
            let (mut walls, mut letters) = (String::new(), String::new());
            for x in 0..=rows[0].len() {
                let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
                let [a, b, c, here] = [at(left, up), at(x, up), at(left, y), at(x, y)];
                let bits = [a != b, c != here, a != c, b != here].map(usize::from);
                walls.push(CORNERS[bits[0] | bits[1] << 1 | bits[2] << 2 | bits[3] << 3]);
                walls.push_str(if b == here { "   " } else { "───" });
                let letter = if here == OUTSIDE { ' ' } else { here.0 };
                letters.extend([if c == here { ' ' } else { '│' }, ' ', letter, ' ']);
            }
            writeln!(out, "{}", walls.trim_end())?;
            if y < rows.len() {
                writeln!(out, "{}", letters.trim_end())?;
            }
        }
        Ok(())
    }

    /// A placement's letter, and then its cells, such as `r1c2` or, in layer 3, `r1c2l3`.
    fn write_action(&self, out: &mut impl Write, &option: &usize) -> fmt::Result {
        let PiecePlacement { kind, cells } = &self.placements[option];
        out.write_char(self.kinds[*kind].letter)?;
        cells.iter().try_for_each(|&cell| match self.board.cells[cell].map(|at| at + 1) {
            [x, y, 1] => write!(out, " r{y}c{x}"),
            [x, y, z] => write!(out, " r{y}c{x}l{z}"),
        })
    }

    fn read_action(&self, _: &ExactCover, _: &Selection, text: &str) -> Result<usize, String> {
        let form = "a choice is a piece's letter and the cells that it covers, such as D r1c1 r1c2";
        let (letter, cells) = text.split_once([' ', '\t']).ok_or(form)?;
        let index = |name: &str| {
            let (y, rest) = name.strip_prefix('r')?.split_once('c')?;
            let (x, z) = rest.split_once('l').unwrap_or((rest, "1"));
            let [x, y, z] = [x, y, z].map(|at| at.parse::<i32>().ok()?.checked_sub(1));
            self.board.index_of([x?, y?, z?])
        };
        let cells: Option<Vec<_>> = cells.to_lowercase().split_whitespace().map(index).collect();
        let cells = cells.ok_or(form)?.into_iter().sorted_unstable().collect_vec();
        let found = self.placements.iter().position(|placement| {
            placement.cells == cells && letter.chars().eq([self.kinds[placement.kind].letter])
        });
        found.ok_or_else(|| format!("no piece {letter} has the shape of those cells"))
    }

    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        const CELL: f64 = 36.0;
        const GAP: f64 = 2.0;
        let [width, height, depth] = self.board.extent();
        let top = if depth > 1 { 28.0 } else { 0.0 };
        let corner = |cell| {
            let [x, y] = self.place(cell, width).map(|at| at as f64 * CELL + GAP);
            [x, y + top]
        };
        let inner = CELL - 2.0 * GAP;
        // On a large board, the cells that adjoin in a row are one rectangle.
        let (mut board, is_large) = (Piece::new(), self.board.cells.len() > 2500);
        let (cells, in_rows) = (&self.board.cells, self.board.cells_by([1, 2, 0]));
        let adjoin = |[x, y, z]: Cube, next: Cube| is_large && [x + 1, y, z] == next;
        for run in in_rows.chunk_by(|&left, &right| adjoin(cells[left], cells[right])) {
            let length = run.len() as f64 * CELL - 2.0 * GAP;
            board = board.rect(corner(run[0]), [length, inner], 4.0, Ink::Surface);
        }
        for layer in (0..depth).filter(|_| depth > 1) {
            let middle = ((layer * (width + 1)) as f64 + width as f64 / 2.0) * CELL;
            board = board.text([middle, 12.0], 16.0, Ink::Text, &format!("Layer {}", layer + 1));
        }
        let pieces = chosen.options().iter().enumerate().map(|(step, &option)| {
            let PiecePlacement { kind, cells } = &self.placements[option];
            let ink = Ink::Swatch(if self.rules.repeat { step } else { *kind });
            // Drawn round its first cell, so that a page stores each shape once.
            let (origin, mut piece) = (corner(cells[0]), Piece::new());
            let corner = |cell| [0, 1].map(|axis| corner(cell)[axis] - origin[axis]);
            let is_in_piece = |cell| cells.binary_search(&cell).is_ok();
            // Each cell reaches over the gap to the cells of its piece on its right and below it.
            for &cell in cells {
                let [x, y, z] = self.board.cells[cell];
                let has = |x, y| self.board.index_of([x, y, z]).is_some_and(is_in_piece);
                let reach = |has| if has { inner + CELL } else { inner };
                let [across, down] = [has(x + 1, y), has(x, y + 1)].map(reach);
                if across > inner && down > inner && has(x + 1, y + 1) {
                    piece = piece.rect(corner(cell), [across, down], 4.0, ink);
                }
                piece = piece.rect(corner(cell), [across, inner], 4.0, ink);
                piece = piece.rect(corner(cell), [inner, down], 4.0, ink);
            }
            let letter = self.kinds[*kind].letter.to_string();
            // A solid piece may lie in several layers, so each of its cells is labelled.
            for &cell in if depth == 1 { &cells[..1] } else { cells } {
                let centre = corner(cell).map(|at| at + inner / 2.0);
                piece = piece.text(centre, 16.0, Ink::OnSwatch, &letter);
            }
            piece.at(origin)
        });
        let size = [(depth * (width + 1) - 1) as f64 * CELL, height as f64 * CELL + top];
        let picture = Picture::new(size, std::iter::once(board).chain(pieces));
        let note = "Each layer lies on the one before it.";
        Some(if depth > 1 { picture.note(note) } else { picture })
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&Selection>) {
        let layers = goal.map(|goal| self.layers(goal));
        fields.add("grid", &layers.as_ref().and_then(|layers| layers.iter().exactly_one().ok()));
        if self.board.extent()[2] > 1 {
            fields.add("layers", &layers);
        }
    }
}
