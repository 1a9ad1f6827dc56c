//! A graph as the search sees it, with the ends that its file marks.

use statewalk::cli::input::{InputError, Source};

use super::adjacency::{Adjacency, EdgeList};
use super::grid::Grid;
use super::names::{Name, Names};
use super::report::Report;

pub(super) const MAX_NODES: usize = 50_000_000;
pub(super) const MAX_EDGES: usize = 200_000_000;

/// A file's contents. A reader gives them with an [`EdgeList`], which [`build`](Self::build) sorts.
#[derive(Clone, Debug)]
pub(super) struct Model<E = Adjacency> {
    pub(super) graph: Graph<E>,
    pub(super) starts: Vec<u32>,
    pub(super) goals: Vec<u32>,
    pub(super) report: Report,
}

pub(super) type Draft = Model<EdgeList>;

#[derive(Clone, Debug)]
pub(super) enum Graph<E = Adjacency> {
    Listed(E, Box<Names>),
    Grid(Grid),
}

/// A move along one edge. Parallel edges are different steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub(super) target: u32,
    /// An arc of the adjacency, or a direction in the grid.
    pub(super) arc: u32,
}

impl Draft {
    pub(super) fn build(self) -> Model {
        let Self { graph, starts, goals, report } = self;
        let graph = match graph {
            Graph::Listed(list, names) => Graph::Listed(Adjacency::new(names.len(), &list), names),
            Graph::Grid(grid) => Graph::Grid(grid),
        };
        Model { graph, starts, goals, report }
    }
}

impl Model {
    /// The node of this name. The error suggests the nearest.
    pub(super) fn node(&self, name: &Source) -> Result<u32, InputError> {
        let text = name.text().trim();
        let unknown = |why: String| name.error(text, format!("unknown node `{text}`{why}"));
        match (&self.graph, text, &self.starts[..], &self.goals[..]) {
            (Graph::Listed(_, names), ..) => names.find(text).ok_or_else(|| {
                if names.is_numbered() {
                    return unknown(format!(": the nodes are numbered from 1 to {}", names.len()));
                }
                unknown(String::new()).suggest(text, names.words())
            }),
            (_, "S", &[only], _) | (_, "G" | "E", _, &[only]) => Ok(only),
            (Graph::Grid(grid), ..) => {
                grid.node_named(text).map_err(|why| unknown(format!(": {why}")))
            }
        }
    }
}

impl Graph {
    pub(super) fn grid(&self) -> Option<&Grid> {
        if let Self::Grid(grid) = self { Some(grid) } else { None }
    }

    pub(super) fn is_decimal(&self) -> bool {
        matches!(self, Self::Listed(arcs, _) if arcs.is_decimal())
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
    pub(super) fn for_each_step(&self, node: u32, mut emit: impl FnMut(Step)) {
        let emit = |arc, target| emit(Step { target, arc });
        match self {
            Self::Listed(arcs, _) => arcs.for_each_out(node, emit),
            Self::Grid(grid) => grid.for_each_out(node, emit),
        }
    }

    pub(super) fn steps(&self, node: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        self.for_each_step(node, |step| steps.push(step));
        steps
    }

    /// A step's weight, which is the bits of an `f64` if the graph [is decimal](Self::is_decimal).
    #[inline]
    pub(super) fn weight(&self, step: Step) -> u64 {
        match self {
            Self::Listed(arcs, _) => arcs.weight(step.arc),
            Self::Grid(grid) => grid.cost(step.target),
        }
    }
}
