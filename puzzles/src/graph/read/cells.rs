//! What the readers of mazes, maps and grids of digits share.

use statewalk::cli::input::{InputError, Source};

use super::builder::within_limits;
use super::options::{Label, Options};
use crate::graph::grid::{Grid, SLOPES, WALL};
use crate::graph::model::{Draft, Graph};
use crate::graph::report::{Column, Report};

/// The most cells that a grid may have, walls included.
const MAX_CELLS: usize = 1 << 30;

/// A grid of floor, unless it is too large. `at` is its first row.
pub(super) fn floor(
    source: &Source,
    at: &str,
    size @ [rows, columns]: [usize; 2],
) -> Result<Grid, InputError> {
    if rows.saturating_mul(columns) > MAX_CELLS {
        return Err(source.error(at, format!("too many cells: the limit is {MAX_CELLS}")));
    }
    Ok(Grid::new(size))
}

pub(super) fn uneven(source: &Source, row: &str, cells: usize, expected: usize) -> InputError {
    source.error(row, format!("this row has {cells} cells, but the first has {expected}"))
}

/// Counts a finished grid's nodes and edges. `at` is its first row.
pub(super) fn finish(
    source: &Source,
    options: &Options,
    at: &str,
    grid: Grid,
    label: Label,
) -> Result<Draft, InputError> {
    options.refuse_columns(label)?;
    let (mut nodes, mut moves, mut has_slopes, mut has_costs) = (0, 0, false, false);
    let [rows, columns] = grid.size();
    for row in 0..rows {
        for column in 0..columns {
            let kind = grid.kind([row, column]);
            if kind != WALL {
                nodes += 1;
                has_slopes |= SLOPES.contains(&kind);
                has_costs |= kind.is_ascii_digit();
                grid.for_each_out(grid.place([row, column]), |_, _| moves += 1);
            }
        }
    }
    within_limits(source, at, nodes, 0)?;
    if nodes == 0 {
        return Err(source.error(at, "the maze has no floor"));
    }
    let directed = has_slopes || has_costs;
    if options.directed && !directed {
        return Err(InputError::new("--directed needs slopes: a maze's floor has no direction"));
    } else if options.undirected && directed {
        return Err(InputError::new(
            "a grid of digits cannot be --undirected: a move and its reverse differ in cost",
        ));
    }
    let report = Report {
        format: label.0,
        title: label.1,
        nodes,
        edges: if directed { moves } else { moves / 2 },
        directed,
        weight: has_costs.then(|| Column::Name("digit".into())),
        notes: Vec::new(),
    };
    Ok(Draft { graph: Graph::Grid(grid), starts: Vec::new(), goals: Vec::new(), report })
}
