//! A graph as the search sees it, with the ends that its file marks and how the file was read.

use std::fmt::{self, Display};

use serde::Serialize;
use statewalk::cli::input::Source;

use super::adjacency::{Adjacency, EdgeList};
use super::grid::{DIAGONAL, MazeGrid};
use super::names::{Name, NodeNames};
use crate::{Parsed, counted};

pub(super) const MAX_NODES: usize = 50_000_000;
pub(super) const MAX_EDGES: usize = 200_000_000;

/// A file's contents. A reader gives them with an [`EdgeList`], which [`build`](Self::build) sorts.
#[derive(Clone, Debug)]
pub(super) struct LoadedGraph<E = Adjacency> {
    pub(super) graph: Topology<E>,
    pub(super) starts: Vec<u32>,
    pub(super) goals: Vec<u32>,
    pub(super) report: ReadReport,
}

pub(super) type Draft = LoadedGraph<EdgeList>;

#[derive(Clone, Debug)]
pub(super) enum Topology<E = Adjacency> {
    Listed(E, Box<NodeNames>),
    Grid(MazeGrid),
}

/// A move along one edge. Parallel edges are different steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EdgeStep {
    pub(super) target: u32,
    /// An arc of the adjacency, or a direction in the grid.
    pub(super) arc: u32,
}

impl Draft {
    pub(super) fn build(self) -> LoadedGraph {
        let Self { graph, starts, goals, report } = self;
        let graph = match graph {
            Topology::Listed(list, names) => {
                Topology::Listed(Adjacency::new(names.len(), &list), names)
            }
            Topology::Grid(grid) => Topology::Grid(grid),
        };
        LoadedGraph { graph, starts, goals, report }
    }
}

impl LoadedGraph {
    /// The node of this name. The error suggests the nearest.
    pub(super) fn node(&self, name: &Source) -> Parsed<u32> {
        let text = name.text().trim();
        let unknown = |why: String| name.error(text, format!("unknown node `{text}`{why}"));
        match (&self.graph, text, &self.starts[..], &self.goals[..]) {
            (Topology::Listed(_, names), ..) => names.find(text).ok_or_else(|| {
                if names.is_numbered() {
                    return unknown(format!(": the nodes are numbered from 1 to {}", names.len()));
                }
                let read_as =
                    |name| format!(" in a file that was read as {name}, which --encoding changes");
                unknown(self.report.encoding.map(read_as).unwrap_or_default())
                    .suggest(text, names.words())
            }),
            (_, "S", &[only], _) | (_, "G" | "E", _, &[only]) => Ok(only),
            (Topology::Grid(grid), ..) => {
                grid.node_named(text).map_err(|why| unknown(format!(": {why}")))
            }
        }
    }
}

impl Topology {
    pub(super) fn grid(&self) -> Option<&MazeGrid> {
        if let Self::Grid(grid) = self { Some(grid) } else { None }
    }

    pub(super) fn is_decimal(&self) -> bool {
        match self {
            Self::Listed(arcs, _) => arcs.is_decimal(),
            Self::Grid(grid) => grid.has_diagonals(),
        }
    }

    /// One more than the greatest node.
    pub(super) fn bound(&self) -> usize {
        match self {
            Self::Listed(_, names) => names.len(),
            Self::Grid(grid) => grid.bound(),
        }
    }

    pub(super) fn nodes(&self) -> Box<dyn Iterator<Item = u32> + Send + '_> {
        match self {
            Self::Listed(_, names) => Box::new(0..names.len() as u32),
            Self::Grid(grid) => Box::new(grid.nodes()),
        }
    }

    pub(super) fn name(&self, node: u32) -> Name<'_> {
        match self {
            Self::Listed(_, names) => names.get(node),
            Self::Grid(grid) => Name::Cell(grid.cell(node)),
        }
    }

    #[inline]
    pub(super) fn for_each_step(&self, node: u32, mut emit: impl FnMut(EdgeStep)) {
        let emit = |arc, target| emit(EdgeStep { target, arc });
        match self {
            Self::Listed(arcs, _) => arcs.for_each_out(node, emit),
            Self::Grid(grid) => grid.for_each_out(node, emit),
        }
    }

    pub(super) fn steps(&self, node: u32) -> Vec<EdgeStep> {
        let mut steps = Vec::new();
        self.for_each_step(node, |step| steps.push(step));
        steps
    }

    /// A step's weight, which is the bits of an `f64` if the graph [is decimal](Self::is_decimal).
    #[inline]
    pub(super) fn weight(&self, step: EdgeStep) -> u64 {
        match self {
            Self::Listed(arcs, _) => arcs.weight(step.arc),
            Self::Grid(grid) if grid.has_diagonals() => {
                if step.arc < 4 { 1.0 } else { DIAGONAL }.to_bits()
            }
            Self::Grid(grid) => grid.cost(step.target),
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
    pub(super) weight: Option<WeightSource>,
    /// What was assumed, skipped or merged.
    pub(super) notes: Vec<String>,
    /// The file's encoding, unless it is Unicode.
    #[serde(skip)]
    pub(super) encoding: Option<&'static str>,
}

/// Where the weights came from.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum WeightSource {
    Name(String),
    /// Counted from 1.
    Number(usize),
}

impl Display for WeightSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "`{name}`"),
            Self::Number(number) => write!(f, "column {number}"),
        }
    }
}

impl ReadReport {
    /// A title, the format with the source of the weights, and the notes, a line for each. A grid
    /// has its numbers of rows and columns in the title.
    pub(super) fn describe(&self, grid: Option<[usize; 2]>) -> String {
        let (kind, [one, other]) = match grid {
            Some([rows, columns]) => (
                if self.weight.is_some() { "A grid" } else { "A maze" },
                [counted(rows, "row"), counted(columns, "column")],
            ),
            None => (
                if self.directed { "A directed graph" } else { "An undirected graph" },
                [counted(self.nodes, "node"), counted(self.edges, "edge")],
            ),
        };
        let weights = match &self.weight {
            Some(column) => format!("weighted by {column}"),
            None => "without weights".into(),
        };
        let mut text = format!("{kind} of {one} and {other}");
        let read = format!("Read as {}, {weights}", self.title);
        for line in std::iter::once(read).chain(self.notes.iter().map(|it| format!("Note: {it}"))) {
            text = text + "\n" + &line.replace(char::is_control, " ");
        }
        text
    }
}
