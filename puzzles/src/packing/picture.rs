//! A packing as a picture. The layers of a solid stand side by side.

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece};
use statewalk::constraint::Selection;

use super::problem::Packing;

impl Packing {
    /// The column and the row of a board's cell, with a free column after each layer.
    pub(super) fn place(&self, cell: usize, width: usize) -> [usize; 2] {
        let [x, y, z] = self.board.cells[cell].map(|at| at.unsigned_abs() as usize);
        [z * (width + 1) + x, y]
    }

    pub(super) fn draw(&self, chosen: &Selection) -> Picture {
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
        let places = (0..self.board.cells.len()).map(|cell| (self.place(cell, width), cell));
        let places = places.sorted_by_key(|&([x, y], _)| [y, x]).collect_vec();
        for run in places.chunk_by(|([x, y], _), (next, _)| is_large && [x + 1, *y] == *next) {
            let length = run.len() as f64 * CELL - 2.0 * GAP;
            board = board.rect(corner(run[0].1), [length, inner], 4.0, Ink::Surface);
        }
        for layer in (0..depth).filter(|_| depth > 1) {
            let middle = ((layer * (width + 1)) as f64 + width as f64 / 2.0) * CELL;
            board = board.text([middle, 12.0], 16.0, Ink::Text, &format!("Layer {}", layer + 1));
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
                piece = piece.rect(corner(cell), [across, inner], 4.0, ink);
                piece = piece.rect(corner(cell), [inner, down], 4.0, ink);
            }
            let letter = self.kinds[self.placements[option].kind].letter.to_string();
            // A solid piece may lie in several layers, so each of its cells is labelled.
            for &cell in if depth == 1 { &cells[..1] } else { cells } {
                let centre = corner(cell).map(|at| at + inner / 2.0);
                piece = piece.text(centre, 16.0, Ink::OnSwatch, &letter);
            }
            piece.at(origin)
        });
        let size = [(depth * (width + 1) - 1) as f64 * CELL, height as f64 * CELL + top];
        let picture = Picture::new(size, std::iter::once(board).chain(pieces));
        if depth == 1 { picture } else { picture.note("Each layer lies on the one before it.") }
    }
}
