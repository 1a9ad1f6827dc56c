//! A maze and a path through it, as a picture and as text.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::{Itertools, iproduct};
use statewalk::cli::{Ink, Picture, Piece};

use super::grid::{FLOOR, MazeCell, MazeGrid, WALL, WATER};

const CELL: usize = 32;
/// A larger maze's walls would not fit in a page.
const MOST_CELLS: usize = 300 * 300;
/// In a larger one, digits and slopes would be too small to read.
const MOST_SYMBOLS: usize = 150 * 150;
const MOST_MARKS: usize = 100;
/// The most steps that a page plays one by one.
const MOST_PLAYED: usize = 5000;
const RIM: f64 = 4.0;

/// The middle of a node's cell.
pub(super) fn locate(maze: &MazeGrid, node: u32) -> [f64; 2] {
    let [row, column] = maze.cell(node);
    [column, row].map(|cells| (cells * CELL + CELL / 2) as f64 + RIM)
}

/// The maze, with its starts and goals, and perhaps a ring round one node.
pub(super) fn ends(maze: &MazeGrid, ends: [&[u32]; 2], ringed: Option<u32>) -> Picture {
    let ring = Piece::new().circle([0.0; 2], pen_and_radius(maze).1 * 1.2, Ink::Accent);
    let ring = ringed.map(|node| ring.at(locate(maze, node)));
    draw(maze, ring.into_iter().chain(marks(maze, ends, Ink::Highlight)).collect())
}

/// The maze with the starts and goals, and a path that grows through it, for a page
/// that plays the `shown` steps.
pub(super) fn path(
    maze: &MazeGrid,
    ends: [&[u32]; 2],
    path: &[u32],
    shown: Range<usize>,
) -> Picture {
    let points = path.iter().map(|&node| locate(maze, node)).collect_vec();
    let line = |points| Piece::trail(points, pen_and_radius(maze).0, Ink::Accent).into_iter();
    // However long the path, a short stretch of it grows a step at a time.
    let trail = if shown.len() <= MOST_PLAYED {
        let before = line(&points[..=shown.start]).map(|part| part.during(..));
        let stretch = (shown.start as u64 + 1..).zip(line(&points[shown.start..=shown.end]));
        before.chain(stretch.map(|(step, part)| part.during(step..))).collect_vec()
    } else {
        line(&points).collect_vec()
    };
    let used = marks(maze, [&path[..1], &path[path.len() - 1..]], Ink::Highlight);
    draw(maze, itertools::concat([trail, marks(maze, ends, Ink::Muted), used]))
}

/// A start that is also a goal shows as a start.
fn marks(maze: &MazeGrid, [starts, goals]: [&[u32]; 2], ink: Ink) -> Vec<Piece> {
    let ((_, radius), mut marks) = (pen_and_radius(maze), Vec::new());
    for (letter, nodes) in [("G", goals), ("S", starts)] {
        let look = Piece::new().circle([0.0; 2], radius, ink);
        let look = look.text([0.0; 2], 1.3 * radius, Ink::Paper, letter);
        marks.extend(nodes.iter().take(MOST_MARKS).map(|&it| look.clone().at(locate(maze, it))));
    }
    marks
}

/// The width of the path and the radius of a mark, which stay in sight in a huge maze that is seen whole.
fn pen_and_radius(maze: &MazeGrid) -> (f64, f64) {
    let longer_side = (maze.size[0].max(maze.size[1]) * CELL) as f64;
    let pen = (longer_side / 500.0).max(0.34 * CELL as f64);
    (pen, (1.35 * pen).max(longer_side / 100.0))
}

fn draw(maze: &MazeGrid, pieces: Vec<Piece>) -> Picture {
    let [rows, columns] = maze.size;
    let inside = [columns, rows].map(|cells| (cells * CELL) as f64);
    let size = inside.map(|length| length + 2.0 * RIM);
    let mut ground = Piece::new()
        .rect([-RIM; 2], size, RIM, Ink::Faint)
        .rect([0.0; 2], inside, 0.0, Ink::Paper)
        .at([RIM; 2]);
    let picture = |ground| Picture::new(size, std::iter::once(ground).chain(pieces));
    if rows * columns > MOST_CELLS {
        return picture(ground).note("An overview: there are too many walls to draw.");
    }
    ground = ground.area(&walls(maze), Ink::Faint);
    for node in maze.nodes().filter(|_| rows * columns <= MOST_SYMBOLS) {
        let symbol = match maze.cells[node as usize] {
            FLOOR => continue,
            WATER => '~',
            b'^' => '↑',
            b'<' => '←',
            b'>' => '→',
            b'v' => '↓',
            digit => digit.into(),
        };
        let centre = locate(maze, node).map(|length| length - RIM);
        ground = ground.text(centre, 0.55 * CELL as f64, Ink::Muted, &symbol.to_string());
    }
    picture(ground)
}

/// Path data with a rectangle for each run of walls in a row.
fn walls(maze: &MazeGrid) -> String {
    let is_wall = |&cell: &MazeCell| maze.cells[maze.place(cell) as usize] == WALL;
    let cells = iproduct!(0..maze.size[0], 0..maze.size[1]).map(MazeCell::from);
    let walls = cells.filter(is_wall).collect_vec();
    let rectangle = |run: &[MazeCell]| {
        let [y, x, width] = [run[0][0], run[0][1], run.len()].map(|cells| cells * CELL);
        format!("M{x} {y}h{width}v{CELL}H{x}z")
    };
    walls.chunk_by(|&[row, column], &next| next == [row, column + 1]).map(rectangle).collect()
}

/// The line through a cell, by the sides that it touches: up 1, down 2, left 4, right 8.
const LINES: [char; 13] = ['·', '╵', '╷', '│', '╴', '┘', '┐', ' ', '╶', '└', '┌', ' ', '─'];

/// A cell's other marks, for a diagonal move.
const FALLING: u8 = 16;
const RISING: u8 = 32;

/// Draws the grid two characters to a cell, with a line along `path` from `S` to `G`.
pub(super) fn write_path(out: &mut dyn Write, grid: &MazeGrid, path: &[u32]) -> fmt::Result {
    let mut sides = vec![0_u8; grid.cells.len()];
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
    for row in 0..grid.size[0] {
        let mut line = String::new();
        for column in 0..grid.size[1] {
            let node = grid.place([row, column]);
            let (kind, sides) = (grid.cells[node as usize], sides[node as usize]);
            if kind == WALL {
                line.push_str("██");
                continue;
            }
            line.push(match (path, sides) {
                (&[only], _) if only == node => '@',
                (&[first, ..], _) if first == node => 'S',
                (&[.., last], _) if last == node => 'G',
                (_, 0) if kind == WATER => '~',
                (_, 0) if kind != FLOOR => kind.into(),
                (_, FALLING) => '╲',
                (_, RISING) => '╱',
                _ => LINES.get(usize::from(sides)).copied().unwrap_or('•'),
            });
            line.push(if sides & 8 == 0 { ' ' } else { '─' });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
