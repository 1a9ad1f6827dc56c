//! A path through a grid, as text.

use std::fmt::{self, Write};

use itertools::Itertools;

use crate::graph::grid::{FLOOR, MazeGrid, WALL, WATER};

/// The line through a cell, by the sides that it touches: up 1, down 2, left 4, right 8.
const LINES: [char; 13] = ['·', '╵', '╷', '│', '╴', '┘', '┐', ' ', '╶', '└', '┌', ' ', '─'];

/// A cell's other marks, for a diagonal move.
const FALLING: u8 = 16;
const RISING: u8 = 32;

/// Draws the grid two characters to a cell, with a line along `path` from `S` to `G`.
pub(in crate::graph) fn draw(out: &mut dyn Write, grid: &MazeGrid, path: &[u32]) -> fmt::Result {
    let mut sides = vec![0_u8; grid.bound()];
    for (&a, &b) in path.iter().tuple_windows() {
        let ([row, column], [next_row, next_column]) = (grid.cell(a), grid.cell(b));
        if row != next_row && column != next_column {
            let stroke = if (row < next_row) == (column < next_column) { FALLING } else { RISING };
            sides[a as usize] |= stroke;
            sides[b as usize] |= stroke;
            continue;
        }
        let shift = if row == next_row { 2 } else { 0 };
        sides[a.min(b) as usize] |= 2 << shift;
        sides[a.max(b) as usize] |= 1 << shift;
    }
    let [rows, columns] = grid.size();
    let mut line = String::new();
    for row in 0..rows {
        line.clear();
        for column in 0..columns {
            let (node, kind) = (grid.place([row, column]), grid.kind([row, column]));
            if kind == WALL {
                line.push_str("██");
                continue;
            }
            let sides = usize::from(sides[node as usize]);
            line.push(match path {
                [only] if *only == node => '@',
                [first, ..] if *first == node => 'S',
                [.., last] if *last == node => 'G',
                _ if sides == 0 && kind == WATER => '~',
                _ if sides == 0 && kind != FLOOR => kind.into(),
                _ if sides == usize::from(FALLING) => '╲',
                _ if sides == usize::from(RISING) => '╱',
                _ => LINES.get(sides).copied().unwrap_or('•'),
            });
            line.push(if sides & 8 == 0 { ' ' } else { '─' });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
