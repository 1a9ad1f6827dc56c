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
        let frame = Piece::new().line(&lines(1, 1), 1.0, Ink::Faint);
        let frame = frame.line(&lines(shape.box_width(), shape.box_height), 2.5, Ink::Text);
        let digits = chosen.options().iter().map(|&option| {
            let (cell, digit) = self.placement(option);
            let centre =
                [cell % shape.side, cell / shape.side].map(|at| RIM + (at as f64 + 0.5) * CELL);
            let ink = if self.cells[cell] > 0 { Ink::Text } else { Ink::Accent };
            Piece::new().text(centre, 24.0, ink, &self.symbol(digit).to_string())
        });
        Picture::new([length + 2.0 * RIM; 2], std::iter::once(frame).chain(digits))
    }
}
