//! Pictures of a maze.

use std::fmt::Write;
use std::ops::Range;

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece};

use crate::graph::grid::{FLOOR, MazeGrid, WALL, WATER};
use crate::graph::model::EdgeStep;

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
pub(in crate::graph) fn locate(maze: &MazeGrid, node: u32) -> [f64; 2] {
    let [row, column] = maze.cell(node);
    [column, row].map(|cells| (cells * CELL + CELL / 2) as f64 + RIM)
}

/// The maze, with its starts and goals.
pub(in crate::graph) fn ends(maze: &MazeGrid, ends: [&[u32]; 2]) -> Picture {
    draw(maze, marks(maze, ends, Ink::Highlight).into_iter())
}

/// The maze, with its starts and goals, and a ring round one node.
pub(in crate::graph) fn place(maze: &MazeGrid, ends: [&[u32]; 2], node: u32) -> Picture {
    let radius = mark_radius(maze) * 1.2;
    let dot = Piece::new().circle([0.0; 2], radius, Ink::Accent).at(locate(maze, node));
    draw(maze, std::iter::once(dot).chain(marks(maze, ends, Ink::Highlight)))
}

/// The maze with the starts and goals, and a path that grows through it, for a page
/// that plays the `shown` steps.
pub(in crate::graph) fn path(
    maze: &MazeGrid,
    ends: [&[u32]; 2],
    start: u32,
    steps: &[EdgeStep],
    shown: Range<usize>,
) -> Picture {
    let nodes = std::iter::once(start).chain(steps.iter().map(|step| step.target));
    let points = nodes.map(|node| locate(maze, node)).collect_vec();
    let last = steps.last().map_or(start, |step| step.target);
    let line = |points| Piece::trail(points, pen(maze), Ink::Accent).into_iter();
    // However long the path, a short stretch of it grows a step at a time.
    let trail = if shown.len() <= MOST_PLAYED {
        let before = line(&points[..=shown.start]).map(|part| part.during(..));
        let stretch = (shown.start as u64 + 1..).zip(line(&points[shown.start..=shown.end]));
        before.chain(stretch.map(|(step, part)| part.during(step..))).collect_vec()
    } else {
        line(&points).collect_vec()
    };
    let used = marks(maze, [&[start], &[last]], Ink::Highlight);
    draw(maze, trail.into_iter().chain(marks(maze, ends, Ink::Muted)).chain(used))
}

/// A start that is also a goal shows as a start.
fn marks(maze: &MazeGrid, [starts, goals]: [&[u32]; 2], ink: Ink) -> Vec<Piece> {
    let radius = mark_radius(maze);
    let mut marks = Vec::new();
    for (letter, nodes) in [("G", goals), ("S", starts)] {
        let look = Piece::new().circle([0.0; 2], radius, ink);
        let look = look.text([0.0; 2], 1.3 * radius, Ink::Paper, letter);
        marks.extend(nodes.iter().take(MOST_MARKS).map(|&it| look.clone().at(locate(maze, it))));
    }
    marks
}

fn mark_radius(maze: &MazeGrid) -> f64 {
    (1.35 * pen(maze)).max(longer_side(maze) / 100.0)
}

fn draw(maze: &MazeGrid, pieces: impl Iterator<Item = Piece>) -> Picture {
    let [rows, columns] = maze.size();
    let inside = [columns, rows].map(|cells| (cells * CELL) as f64);
    let size = inside.map(|length| length + 2.0 * RIM);
    let mut ground = Piece::new()
        .rect([-RIM; 2], size, RIM, Ink::Faint)
        .rect([0.0; 2], inside, 0.0, Ink::Paper)
        .at([RIM; 2]);
    let has_walls = rows * columns <= MOST_CELLS;
    if has_walls {
        ground = ground.area(&walls(maze), Ink::Faint);
    }
    if rows * columns <= MOST_SYMBOLS {
        ground = with_symbols(ground, maze);
    }
    let picture = Picture::new(size, std::iter::once(ground).chain(pieces));
    if has_walls { picture } else { picture.note("An overview: there are too many walls to draw.") }
}

/// Path data with a rectangle for each run of walls in a row.
fn walls(maze: &MazeGrid) -> String {
    let ([rows, columns], mut path) = (maze.size(), String::new());
    for row in 0..rows {
        let (cells, mut x) = ((0..columns).map(|column| maze.kind([row, column]) == WALL), 0);
        for (run, is_wall) in cells.dedup_with_count() {
            let (y, width) = (row * CELL, run * CELL);
            if is_wall {
                // A `String` takes everything.
                let _ = write!(path, "M{x} {y}h{width}v{CELL}H{x}z");
            }
            x += width;
        }
    }
    path
}

/// Adds the digit, the slope or the water of each cell that has one.
fn with_symbols(mut ground: Piece, maze: &MazeGrid) -> Piece {
    for node in maze.nodes() {
        let symbol = match maze.kind(maze.cell(node)) {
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
    ground
}

/// The width of the path, which stays in sight when a huge maze is seen whole.
fn pen(maze: &MazeGrid) -> f64 {
    (longer_side(maze) / 500.0).max(0.34 * CELL as f64)
}

fn longer_side(maze: &MazeGrid) -> f64 {
    let [rows, columns] = maze.size();
    (rows.max(columns) * CELL) as f64
}
