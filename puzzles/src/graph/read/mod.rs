//! The readers, and how a file's format is told from its content.

mod columns;
mod dimacs;
mod edge_list;
mod fields;
mod layout;
mod maze;
mod names;
mod weight;

use statewalk::cli::input::{InputError, Source};

pub(super) use self::names::{NameSet, composed, lookalikes};
pub(super) use self::weight::Weight;
use super::GraphFile;
use super::file::Names;

/// What a reader found, in the file's order.
pub(super) struct Draft {
    pub(super) arcs: Vec<(u32, u32, Weight)>,
    pub(super) names: Names,
    pub(super) is_weighted: bool,
    pub(super) is_undirected: bool,
    /// How many lines above the edges were taken as a title or a header.
    pub(super) headings: usize,
}

pub(super) fn any(source: &Source) -> Result<Draft, InputError> {
    if maze::is_maze(source) {
        maze::read(source)
    } else if dimacs::is_dimacs(source) {
        dimacs::read(source)
    } else {
        edge_list::read(source).map_err(|error| maze::stray_character(source).unwrap_or(error))
    }
}

/// Refuses a graph past the limits, as soon as its size is known.
fn within_limits(source: &Source, at: &str, nodes: usize, edges: usize) -> Result<(), InputError> {
    let sizes = [("nodes", nodes, GraphFile::MAX_NODES), ("edges", edges, GraphFile::MAX_EDGES)];
    match sizes.into_iter().find(|&(_, count, limit)| count > limit) {
        Some((what, _, limit)) => {
            Err(source.error(at, format!("too many {what}: the limit is {limit}")))
        }
        None => Ok(()),
    }
}
