//! A packing in text. The layers of a solid stand side by side.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::cli::{Fields, Picture, Presenter};
use statewalk::constraint::{ExactCover, Selection};

use super::problem::Packing;

/// What is at a place of the flat drawing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Square {
    Outside,
    Empty,
    Placement(usize),
}

impl Packing {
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
    fn describe(&self) -> Option<String> {
        let [width, height, depth] = self.board.extent();
        let size = if depth == 1 {
            format!("{width}x{height}")
        } else {
            format!("{width}x{height}x{depth}")
        };
        let count: u32 =
            self.kinds.iter().map(|kind| if self.repeats { 1 } else { kind.copies }).sum();
        let noun = ["piece", "pieces", "shape", "shapes"]
            [usize::from(count != 1) + 2 * usize::from(self.repeats)];
        let obstacle =
            self.obstacle().map_or(String::new(), |obstacle| format!("\nNote: {obstacle}"));
        let cells = self.board.cells.len();
        let plural = if cells == 1 { "" } else { "s" };
        Some(format!("Packing, {size}: {count} {noun} on {cells} cell{plural}{obstacle}"))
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
            let room = 4 * (width + 1);
            let mut names = (1..=depth).map(|layer| format!("{:room$}", format!("layer {layer}")));
            writeln!(out, "{}", names.join("").trim_end())?;
        }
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

    fn write_action(&self, out: &mut impl Write, &option: &usize) -> fmt::Result {
        out.write_str(&self.words(option).join(" "))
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
        let mut cells = cells.ok_or(form)?;
        cells.sort_unstable();
        let found = self.placements.iter().position(|placement| {
            placement.cells == cells && letter.chars().eq([self.kinds[placement.kind].letter])
        });
        found.ok_or_else(|| format!("no piece {letter} has the shape of those cells"))
    }

    fn picture(&self, chosen: &Selection) -> Option<Picture> {
        Some(self.draw(chosen))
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
