//! A picture of a board.

use statewalk::cli::{Ink, Picture, Piece};

use super::Board;

const CELL: f64 = 64.0;
const RIM: f64 = 8.0;
/// A colour for each row, far enough apart to tell at a glance.
const ROW_SWATCHES: [usize; 5] = [0, 5, 2, 6, 3];

/// Each tile has the colour of the row where it ends, so a solved board shows stripes.
pub(super) fn draw(board: &Board, goal: &Board) -> Picture {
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
