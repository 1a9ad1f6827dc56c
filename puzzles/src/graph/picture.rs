//! Pictures of a maze.

use std::fmt::Write;

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece};
use statewalk::graph::petgraph::graph::NodeIndex;

use super::maze::Maze;

const CELL: usize = 32;
/// A larger maze's walls would not fit in a page.
const MOST_CELLS: usize = 300 * 300;
const RIM: f64 = 4.0;

/// The middle of a node's cell.
pub(super) fn locate(maze: &Maze, node: NodeIndex) -> [f64; 2] {
    let [row, column] = maze.cell(node);
    [column, row].map(|cells| (cells * CELL + CELL / 2) as f64 + RIM)
}

/// The maze, with a dot on one node.
pub(super) fn place(maze: &Maze, node: NodeIndex) -> Picture {
    let dot = Piece::new().circle([0.0; 2], 1.4 * pen(maze), Ink::Accent).at(locate(maze, node));
    let marks = [("S", maze.starts()), ("G", maze.goals())]
        .into_iter()
        .flat_map(|(letter, nodes)| nodes.iter().take(100).map(move |&it| mark(maze, letter, it)));
    draw(maze, marks.chain([dot]))
}

/// The maze, and a path that grows through it.
pub(super) fn path(maze: &Maze, nodes: &[NodeIndex]) -> Picture {
    let points = nodes.iter().map(|&node| locate(maze, node)).collect_vec();
    let ends = [("G", nodes.last()), ("S", nodes.first())];
    let marks = ends.into_iter().filter_map(|(letter, node)| Some(mark(maze, letter, *node?)));
    draw(maze, Piece::trail(&points, pen(maze), Ink::Accent).into_iter().chain(marks))
}

fn draw(maze: &Maze, pieces: impl Iterator<Item = Piece>) -> Picture {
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
    let picture = Picture::new(size, std::iter::once(ground).chain(pieces));
    if has_walls { picture } else { picture.note("An overview: there are too many walls to draw.") }
}

/// Path data with a rectangle for each run of walls in a row.
fn walls(maze: &Maze) -> String {
    let ([rows, columns], mut path) = (maze.size(), String::new());
    for row in 0..rows {
        let (cells, mut x) = ((0..columns).map(|column| maze.node_at([row, column]).is_none()), 0);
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

fn mark(maze: &Maze, letter: &str, node: NodeIndex) -> Piece {
    let radius = (1.35 * pen(maze)).max(longer_side(maze) / 100.0);
    Piece::new()
        .circle([0.0; 2], radius, Ink::Highlight)
        .text([0.0; 2], 1.3 * radius, Ink::Paper, letter)
        .at(locate(maze, node))
}

/// The width of the path, which stays in sight when a huge maze is seen whole.
fn pen(maze: &Maze) -> f64 {
    (longer_side(maze) / 500.0).max(0.34 * CELL as f64)
}

fn longer_side(maze: &Maze) -> f64 {
    let [rows, columns] = maze.size();
    (rows.max(columns) * CELL) as f64
}
