//! A packing in text and as a picture. The layers of a solid stand side by side.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::cli::{Fields, Ink, Picture, Piece};
use statewalk::constraint::{ExactCover, Selection};

use super::problem::Packing;
use crate::shown::Presenter;

/// What is at a place of the flat drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Square {
    Outside,
    Empty,
    Placement(usize),
}

impl Packing {
    /// The column and the row of a board's cell, with a free column after each layer.
    fn place(&self, cell: usize, width: usize) -> [usize; 2] {
        let [x, y, z] = self.board.cells[cell].map(|at| at.unsigned_abs() as usize);
        [z * (width + 1) + x, y]
    }

    fn squares(&self, chosen: &Selection) -> Vec<Vec<Square>> {
        let [width, height, depth] = self.board.extent();
        let mut rows = vec![vec![Square::Outside; depth * (width + 1) - 1]; height];
        let empty = (0..self.board.cells.len()).map(|cell| (cell, Square::Empty));
        let covered = chosen.options().iter().flat_map(|&option| {
            self.placements[option].cells.iter().map(move |&cell| (cell, Square::Placement(option)))
        });
        for (cell, square) in empty.chain(covered) {
            let [x, y] = self.place(cell, width);
            rows[y][x] = square;
        }
        rows
    }

    fn letter(&self, square: Square) -> char {
        match square {
            Square::Outside => '.',
            Square::Empty => '#',
            Square::Placement(option) => self.kinds[self.placements[option].kind].letter,
        }
    }

    /// The rows of each layer, as letters.
    fn layers(&self, chosen: &Selection) -> Vec<Vec<String>> {
        let ([width, _, depth], rows) = (self.board.extent(), self.squares(chosen));
        let letters = |part: &[Square]| part.iter().map(|&square| self.letter(square)).collect();
        let layer = |z| rows.iter().map(|row| letters(&row[z * (width + 1)..][..width])).collect();
        (0..depth).map(layer).collect()
    }

    /// A placement's letter, and then its cells, such as `r1c2` or, in layer 3, `r1c2l3`.
    fn words(&self, option: usize) -> Vec<String> {
        let name = |&cell: &usize| match self.board.cells[cell].map(|at| at + 1) {
            [x, y, 1] => format!("r{y}c{x}"),
            [x, y, z] => format!("r{y}c{x}l{z}"),
        };
        let letter = self.letter(Square::Placement(option)).to_string();
        std::iter::once(letter).chain(self.placements[option].cells.iter().map(name)).collect()
    }
}

impl Presenter<ExactCover> for Packing {
    fn describe(&self) -> String {
        let [width, height, depth] = self.board.extent();
        let size = if depth == 1 {
            format!("{width}x{height}")
        } else {
            format!("{width}x{height}x{depth}")
        };
        let count: u32 =
            self.kinds.iter().map(|kind| if self.repeats { 1 } else { kind.copies }).sum();
        let noun = ["piece", "pieces", "shape", "shapes"]
            [usize::from(count > 1) + 2 * usize::from(self.repeats)];
        let obstacle =
            self.obstacle().map_or(String::new(), |obstacle| format!("\nNote: {obstacle}"));
        format!("Packing, {size}: {count} {noun} on {} cells{obstacle}", self.board.cells.len())
    }

    fn write_state(&self, out: &mut dyn Write, chosen: &Selection) -> fmt::Result {
        write!(out, "{}", self.layers(chosen).iter().map(|rows| rows.join("/")).format(" | "))
    }

    /// A wall stands between any two squares that differ.
    fn write_diagram(&self, out: &mut dyn Write, chosen: &Selection) -> fmt::Result {
        // By whether a wall goes up, down, left and right from the corner, as bits 0 to 3.
        const CORNERS: [char; 16] =
            [' ', '│', '│', '│', '─', '┘', '┐', '┤', '─', '└', '┌', '├', '─', '┴', '┬', '┼'];
        let rows = self.squares(chosen);
        let at = |x: usize, y: usize| {
            *rows.get(y).and_then(|row| row.get(x)).unwrap_or(&Square::Outside)
        };
        for y in 0..=rows.len() {
            let (mut walls, mut letters) = (String::new(), String::new());
            for x in 0..=rows[0].len() {
                let (left, up) = (x.wrapping_sub(1), y.wrapping_sub(1));
                let [a, b, c, here] = [at(left, up), at(x, up), at(left, y), at(x, y)];
                let bits = [a != b, c != here, a != c, b != here].map(usize::from);
                walls.push(CORNERS[bits[0] | bits[1] << 1 | bits[2] << 2 | bits[3] << 3]);
                walls.push_str(if b == here { "   " } else { "───" });
                let letter = if here == Square::Outside { ' ' } else { self.letter(here) };
                letters.extend([if c == here { ' ' } else { '│' }, ' ', letter, ' ']);
            }
            writeln!(out, "{}", walls.trim_end())?;
            if y < rows.len() {
                writeln!(out, "{}", letters.trim_end())?;
            }
        }
        Ok(())
    }

    fn write_action(&self, out: &mut dyn Write, &option: &usize) -> fmt::Result {
        out.write_str(&self.words(option).join(" "))
    }

    fn read_action(&self, _: &Selection, text: &str) -> Result<usize, String> {
        let form = "a choice is a piece's letter and the cells that it covers, such as D r1c1 r1c2";
        let (letter, cells) = text.split_once([' ', '\t']).ok_or(form)?;
        let index = |name: &str| {
            let (y, rest) = name.strip_prefix('r')?.split_once('c')?;
            let (x, z) = rest.split_once('l').unwrap_or((rest, "1"));
            let [x, y, z] = [x, y, z].map(|at| at.parse::<i32>().ok()?.checked_sub(1));
            self.board.index_of([x?, y?, z?])
        };
        let cells: Option<Vec<_>> = cells.to_lowercase().split_whitespace().map(index).collect();
        let mut cells = cells.ok_or(form)?;
        cells.sort_unstable();
        let found = self.placements.iter().position(|placement| {
            placement.cells == cells && letter.chars().eq([self.kinds[placement.kind].letter])
        });
        found.ok_or_else(|| format!("no piece {letter} has the shape of those cells"))
    }

    fn picture(&self, chosen: &Selection) -> Picture {
        const CELL: f64 = 36.0;
        const GAP: f64 = 2.0;
        let [width, height, depth] = self.board.extent();
        let corner = |cell| self.place(cell, width).map(|at| at as f64 * CELL + GAP);
        let inner = CELL - 2.0 * GAP;
        // On a large board, the cells that adjoin in a row are one rectangle.
        let (mut board, is_large) = (Piece::new(), self.board.cells.len() > 2500);
        let places = (0..self.board.cells.len()).map(|cell| (self.place(cell, width), cell));
        let places = places.sorted_by_key(|&([x, y], _)| [y, x]).collect_vec();
        for run in places.chunk_by(|([x, y], _), (next, _)| is_large && [x + 1, *y] == *next) {
            let length = run.len() as f64 * CELL - 2.0 * GAP;
            board = board.rect(corner(run[0].1), [length, inner], 4.0, Ink::Surface);
        }
        let pieces = chosen.options().iter().enumerate().map(|(step, &option)| {
            let (cells, mut piece) = (&self.placements[option].cells, Piece::new());
            let ink = Ink::Swatch(if self.repeats { step } else { self.placements[option].kind });
            // Drawn round its first cell, so that a page stores each shape once.
            let origin = corner(cells[0]);
            let corner = |cell| [0, 1].map(|axis| corner(cell)[axis] - origin[axis]);
            // Each cell reaches over the gap to the cells of its piece on its right and below it.
            for &cell in cells {
                let [x, y, z] = self.board.cells[cell];
                let has = |x, y| {
                    self.board
                        .index_of([x, y, z])
                        .is_some_and(|at| cells.binary_search(&at).is_ok())
                };
                let [across, down] = [has(x + 1, y), has(x, y + 1)]
                    .map(|has| if has { inner + CELL } else { inner });
                if across > inner && down > inner && has(x + 1, y + 1) {
                    piece = piece.rect(corner(cell), [across, down], 4.0, ink);
                }
                piece = piece.rect(corner(cell), [across, inner], 4.0, ink).rect(
                    corner(cell),
                    [inner, down],
                    4.0,
                    ink,
                );
            }
            let letter = self.letter(Square::Placement(option)).to_string();
            // A solid piece may lie in several layers, so each of its cells is labelled.
            cells.iter().take(if depth == 1 { 1 } else { usize::MAX }).fold(
                piece.at(origin),
                |piece, &cell| {
                    piece.text(
                        corner(cell).map(|at| at + inner / 2.0),
                        16.0,
                        Ink::OnSwatch,
                        &letter,
                    )
                },
            )
        });
        let size = [depth * (width + 1) - 1, height].map(|cells| cells as f64 * CELL);
        Picture::new(size, std::iter::once(board).chain(pieces))
    }

    fn goal_fields(&self, fields: &mut Fields, goal: Option<&Selection>) {
        let layers = goal.map(|goal| self.layers(goal));
        fields.add(
            "grid",
            &layers.as_ref().filter(|layers| layers.len() == 1).map(|layers| &layers[0]),
        );
        if self.board.extent()[2] > 1 {
            fields.add("layers", &layers);
        }
    }
}
