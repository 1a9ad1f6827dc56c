//! Where a maze's nodes lie, and a path through it as text.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::graph::petgraph::graph::NodeIndex;

/// A row and a column, from zero.
pub(super) type Cell = [usize; 2];

/// The floor cells of a rectangle, which are its nodes in reading order.
#[derive(Clone, Debug)]
pub(super) struct Maze {
    size: [usize; 2],
    /// Each node's place in reading order among all cells.
    floor: Vec<u32>,
    starts: Vec<NodeIndex>,
    goals: Vec<NodeIndex>,
}

/// The line through a cell, by the sides that it touches: up 1, down 2, left 4, right 8.
const LINES: [char; 13] = ['·', '╵', '╷', '│', '╴', '┘', '┐', ' ', '╶', '└', '┌', ' ', '─'];

impl Maze {
    /// The maze of rows of equal length, in which all but `#` is floor.
    pub(super) fn new(rows: &[&str]) -> Self {
        let cells = rows.iter().flat_map(|row| row.bytes()).zip(0..);
        let floor = cells.filter(|&(cell, _)| cell != b'#');
        let marked =
            |mark| floor.clone().positions(|(cell, _)| cell == mark).map(NodeIndex::new).collect();
        Self {
            size: [rows.len(), rows.first().map_or(0, |row| row.len())],
            starts: marked(b'S'),
            goals: marked(b'G'),
            floor: floor.map(|(_, place)| place).collect(),
        }
    }

    /// The numbers of rows and of columns.
    pub(super) fn size(&self) -> [usize; 2] {
        self.size
    }

    pub(super) fn floor_count(&self) -> usize {
        self.floor.len()
    }

    pub(super) fn starts(&self) -> &[NodeIndex] {
        &self.starts
    }

    pub(super) fn goals(&self) -> &[NodeIndex] {
        &self.goals
    }

    #[inline]
    pub(super) fn cell(&self, node: NodeIndex) -> Cell {
        let (place, columns) = (self.floor[node.index()], self.size[1] as u32);
        [(place / columns) as usize, (place % columns) as usize]
    }

    /// The node at a cell, unless that is a wall or outside.
    pub(super) fn node_at(&self, [row, column]: Cell) -> Option<NodeIndex> {
        let [rows, columns] = self.size;
        let place = (row < rows && column < columns).then(|| (row * columns + column) as u32)?;
        self.floor.binary_search(&place).ok().map(NodeIndex::new)
    }

    /// The node named `ROW,COLUMN`, `S` or `G`, or why there is none.
    pub(super) fn node_named(&self, name: &str) -> Result<NodeIndex, String> {
        match (name, &self.starts[..], &self.goals[..]) {
            ("S", &[only], _) | ("G", _, &[only]) => return Ok(only),
            _ => {}
        }
        let numbers =
            name.trim_matches(['(', ')']).split([',', ' ']).filter(|part| !part.is_empty());
        let Some((Ok(row), Ok(column))) = numbers.map(str::parse::<usize>).collect_tuple() else {
            return Err("a cell of a maze is ROW,COLUMN, counted from 1".into());
        };
        let [rows, columns] = self.size;
        if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
            return Err(format!("the maze's cells run from 1,1 to {rows},{columns}"));
        }
        self.node_at([row - 1, column - 1]).ok_or_else(|| "that cell is a wall".into())
    }

    /// Draws the maze two characters to a cell, with a line along `path` from `S` to `G`.
    pub(super) fn draw(&self, out: &mut impl Write, path: &[NodeIndex]) -> fmt::Result {
        let mut sides = vec![0_u8; self.floor.len()];
        for (&a, &b) in path.iter().tuple_windows() {
            let (first, second) = (a.min(b), a.max(b));
            let shift = if self.cell(a)[0] == self.cell(b)[0] { 2 } else { 0 };
            sides[first.index()] |= 2 << shift;
            sides[second.index()] |= 1 << shift;
        }
        let [rows, columns] = self.size;
        let mut line = String::new();
        for row in 0..rows {
            line.clear();
            for column in 0..columns {
                let Some(node) = self.node_at([row, column]) else {
                    line.push_str("██");
                    continue;
                };
                let sides = usize::from(sides[node.index()]);
                line.push(match path {
                    [only] if *only == node => '@',
                    [first, ..] if *first == node => 'S',
                    [.., last] if *last == node => 'G',
                    _ => LINES.get(sides).copied().unwrap_or(' '),
                });
                line.push(if sides & 8 == 0 { ' ' } else { '─' });
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
