//! Text mazes: `#` is a wall, `.` is floor, and `S` and `G` mark the ends.

use statewalk::cli::input::{InputError, Source};
use statewalk::graph::petgraph::graph::NodeIndex;

use super::{Draft, Weight, within_limits};
use crate::graph::file::Names;
use crate::graph::maze::Maze;

fn is_cell(character: char) -> bool {
    matches!(character, '#' | '.' | 'S' | 'G')
}

fn rows(source: &Source) -> impl Iterator<Item = &str> {
    source.text().lines().map(str::trim).filter(|row| !row.is_empty())
}

pub(super) fn is_maze(source: &Source) -> bool {
    rows(source).next().is_some() && rows(source).all(|row| row.chars().all(is_cell))
}

/// The fault in a file that is no edge list, if it looks as though it was meant for a maze.
pub(super) fn stray_character(source: &Source) -> Option<InputError> {
    let sample = || rows(source).flat_map(str::chars).take(4096);
    let is_mostly_cells = 2 * sample().filter(|&c| is_cell(c)).count() > sample().count();
    let stray = rows(source)
        .find_map(|row| row.matches(|c| !is_cell(c)).next())
        .filter(|_| is_mostly_cells)?;
    Some(source.error(stray, "a maze holds only `#` for a wall, `.` for floor, `S` and `G`"))
}

pub(super) fn read(source: &Source) -> Result<Draft, InputError> {
    let mut all: Vec<&str> = Vec::new();
    let mut floor = 0;
    for row in rows(source) {
        if let Some(first) = all.first().filter(|first| first.len() != row.len()) {
            let fault = format!(
                "this row of the maze has {} cells, but the first has {}",
                row.len(),
                first.len()
            );
            return Err(source.error(row, fault));
        }
        floor += row.bytes().filter(|&cell| cell != b'#').count();
        within_limits(source, row, floor, 0)?;
        all.push(row);
    }
    if floor == 0 {
        return Err(source.error(all[0], "the maze has no floor"));
    }
    let maze = Maze::new(&all);
    let mut arcs = Vec::new();
    for node in (0..floor).map(NodeIndex::new) {
        let [row, column] = maze.cell(node);
        let neighbours = [[row, column + 1], [row + 1, column]].map(|cell| maze.node_at(cell));
        let edge = |next: NodeIndex| (node.index() as u32, next.index() as u32, Weight::ONE);
        arcs.extend(neighbours.into_iter().flatten().map(edge));
    }
    Ok(Draft {
        arcs,
        names: Names::Cells(maze),
        is_weighted: false,
        is_undirected: true,
        headings: 0,
    })
}
