//! A graph as the search sees it, with the ends that its file marks and how the file was read.

use std::fmt::{self, Display};

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use statewalk::cli::input::Source;

use super::adjacency::Adjacency;
use super::grid::{DIAGONAL, MazeGrid};
use super::names::NodeNames;
use crate::Parsed;

pub(super) const MAX_NODES: usize = 50_000_000;
pub(super) const MAX_EDGES: usize = 200_000_000;

#[derive(Clone, Debug, Default)]
pub(super) struct LoadedGraph {
    /// A grid's edges and names follow from its cells, so `arcs` and `names` are then empty.
    pub(super) grid: Option<MazeGrid>,
    pub(super) arcs: Adjacency,
    pub(super) names: NodeNames,
    /// Whether each weight is the bits of an `f64`.
    pub(super) is_decimal: bool,
    pub(super) starts: Vec<u32>,
    pub(super) goals: Vec<u32>,
    pub(super) report: ReadReport,
}

/// A move along one edge. Parallel edges are different steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EdgeStep {
    pub(super) target: u32,
    /// An arc of the adjacency, or a direction in the grid.
    pub(super) arc: u32,
}

impl LoadedGraph {
    /// One more than the greatest node.
    pub(super) fn bound(&self) -> usize {
        self.grid.as_ref().map_or(self.names.len(), |grid| grid.cells.len())
    }

    pub(super) fn nodes(&self) -> Box<dyn Iterator<Item = u32> + Send + '_> {
        match &self.grid {
            Some(grid) => Box::new(grid.nodes()),
            None => Box::new(0..self.names.len() as u32),
        }
    }

    pub(super) fn name(&self, node: u32) -> String {
        NodeName(self, node).to_string()
    }

    /// The node of this name. The error suggests the nearest.
    pub(super) fn node(&self, name: &Source) -> Parsed<u32> {
        let (text, names) = (name.text().trim(), &self.names);
        let unknown = |why: String| name.error(text, format!("unknown node `{text}`{why}"));
        if let Some(grid) = &self.grid {
            let parts = text.trim_matches(['(', ')']).split([',', ' ']).filter(|it| !it.is_empty());
            let cell = parts.map(str::parse).collect_tuple();
            let node = match (text, &self.starts[..], &self.goals[..], cell) {
                ("S", &[only], ..) | ("G" | "E", _, &[only], _) => Ok(only),
                (.., Some((Ok(row), Ok(column)))) => grid.node_at(row, column),
                _ => Err("a cell of a maze is ROW,COLUMN, counted from 1".into()),
            };
            return node.map_err(|why| unknown(format!(": {why}")));
        }
        let why = || match (names.numbered, self.report.encoding) {
            (0, None) => String::new(),
            (0, Some(it)) => format!(" in a file that was read as {it}, which --encoding changes"),
            (count, _) => format!(": the nodes are numbered from 1 to {count}"),
        };
        names.find(text).ok_or_else(|| unknown(why()).suggest(text, names.words()))
    }

    #[inline]
    pub(super) fn for_each_step(&self, node: u32, mut emit: impl FnMut(EdgeStep)) {
        let emit = |arc, target| emit(EdgeStep { target, arc });
        match &self.grid {
            Some(grid) => grid.for_each_out(node, emit),
            None => self.arcs.for_each_out(node, emit),
        }
    }

    pub(super) fn steps(&self, node: u32) -> Vec<EdgeStep> {
        let mut steps = Vec::new();
        self.for_each_step(node, |step| steps.push(step));
        steps
    }

    #[inline]
    pub(super) fn weight(&self, step: EdgeStep) -> u64 {
        match &self.grid {
            Some(grid) if grid.has_diagonals => if step.arc < 4 { 1.0 } else { DIAGONAL }.to_bits(),
            Some(grid) => grid.cost(step.target),
            None => self.arcs.weight(step.arc),
        }
    }
}

/// Writes a node's name without allocating, since a path may have millions of nodes.
pub(super) struct NodeName<'a>(pub(super) &'a LoadedGraph, pub(super) u32);

impl Display for NodeName<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.grid.as_ref().map(|grid| grid.cell(self.1)) {
            Some([row, column]) => write!(f, "{},{}", row + 1, column + 1),
            None => self.0.names.get(self.1).fmt(f),
        }
    }
}

/// How a file was read, for the heading of a result and for its JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub(super) struct ReadReport {
    /// The value of `--input-format` that reads the file in this way.
    pub(super) format: String,
    /// The format's name in a sentence.
    #[serde(skip)]
    pub(super) title: &'static str,
    pub(super) nodes: usize,
    /// An undirected edge counts once.
    pub(super) edges: usize,
    pub(super) directed: bool,
    /// Where the weights came from: a name, or the number of a column from 1.
    pub(super) weight: Option<Value>,
    /// What was assumed, skipped or merged.
    pub(super) notes: Vec<String>,
    /// The file's encoding, unless it is Unicode.
    #[serde(skip)]
    pub(super) encoding: Option<&'static str>,
}

/// A column's name or number, as a sentence gives it.
pub(super) fn column_in_words(column: &Value) -> String {
    column.as_str().map_or_else(|| format!("column {column}"), |name| format!("`{name}`"))
}
