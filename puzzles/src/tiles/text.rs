//! Chains in text: names in wrapped lines, and tracks in box-drawing characters.

use std::fmt::{self, Write};

use super::chain::{extent, layout};
use super::{Side, Tile};

const LINE: usize = 78;

/// Writes words in indented lines.
pub(super) fn write_wrapped<'a>(
    out: &mut impl Write,
    words: impl IntoIterator<Item = &'a str>,
) -> fmt::Result {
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

/// Draws a chain, two characters to a cell. Tiles that overlap show all their tracks.
pub(super) fn write_board(out: &mut impl Write, tiles: &[Tile]) -> fmt::Result {
    let extent = extent(tiles);
    let index = |distance: i32| distance.cast_unsigned() as usize;
    let width = index(extent.size().x);
    let mut cells = vec![0; width * index(extent.size().y)];
    for (tile, [x, y]) in layout(tiles.iter().copied()) {
        let entry = if tile.entry() == Side::Inner { START } else { 1 << tile.entry() as u8 };
        cells[index(y - extent.low.y) * width + index(x - extent.low.x)] |=
            entry | 1 << tile.exit() as u8;
    }
    for row in cells.chunks(width) {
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
