//! A Sudoku as a picture.

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece};
use statewalk::constraint::Selection;

use super::grid::Grid;

impl Grid {
    pub(super) fn draw(&self, chosen: &Selection) -> Picture {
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
        Picture::new([length + 2.0 * RIM; 2], [frame].into_iter().chain(ring).chain(digits))
            .note("The clues are shaded, and the newest digit has a ring.")
    }
}
