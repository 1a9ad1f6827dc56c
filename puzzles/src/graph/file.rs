//! A graph file as a petgraph graph.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::OnceLock;

use statewalk::cli::input::{InputError, Source};
use statewalk::graph::petgraph::graph::{DiGraph, NodeIndex};

use super::model::{self, LoadedGraph, NodeName};
use super::read::{self, ReadOptions};

/// A graph file in any of the formats that the `graph` puzzle reads, as a petgraph graph.
///
/// ```
/// use statewalk::cli::input::Source;
/// use statewalk_puzzles::graph::{Edges, GraphFile};
///
/// let source = Source::new("roads.csv", "from;to;km\nOslo;\"Mo i Rana\";968,5\n");
/// let file = GraphFile::parse(&source, false)?;
/// let Edges::Decimal(graph) = file.edges() else { panic!("a weight has decimals") };
/// let road = &graph.raw_edges()[0];
/// assert_eq!((file.name(road.target()).to_string(), road.weight), ("Mo i Rana".into(), 968.5));
/// # Ok::<(), statewalk::cli::input::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct GraphFile {
    model: LoadedGraph,
    /// A grid's nodes in order, since they have gaps and petgraph's indices have none.
    cells: Option<Vec<u32>>,
    starts: Vec<NodeIndex>,
    goals: Vec<NodeIndex>,
    edges: OnceLock<Edges>,
}

/// A file's graph, in the narrowest type that holds its weights. An undirected edge is two opposite
/// edges, and each node lists its edges in the file's order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edges {
    /// Every weight is a whole number, or there are none and every edge weighs one.
    Whole(DiGraph<(), u64>),
    /// Some weight has decimals.
    Decimal(DiGraph<(), f64>),
}

impl GraphFile {
    /// The most nodes that a file may have.
    pub const MAX_NODES: usize = model::MAX_NODES;
    /// The most edges that a file may list.
    pub const MAX_EDGES: usize = model::MAX_EDGES;

    /// Reads any of the formats, which it tells apart by their content. With `undirected`, every
    /// edge goes both ways; without it, edges go as the file declares.
    ///
    /// # Errors
    ///
    /// If the text is no graph, can be read in two ways, has a weight that is negative, missing or
    /// not a number, or passes a limit.
    pub fn parse(source: &Source, undirected: bool) -> Result<Self, InputError> {
        let options = ReadOptions { undirected, ..ReadOptions::default() };
        let model = read::load(Cow::Borrowed(source), &options)?;
        let cells = model.grid.as_ref().map(|grid| grid.nodes().collect::<Vec<_>>());
        let indices = |nodes: &[u32]| nodes.iter().map(|&it| index(cells.as_deref(), it)).collect();
        let (starts, goals) = (indices(&model.starts), indices(&model.goals));
        Ok(Self { model, cells, starts, goals, edges: OnceLock::new() })
    }

    /// The graph. It is built when it is first asked for.
    #[must_use]
    pub fn edges(&self) -> &Edges {
        self.edges.get_or_init(|| {
            if self.model.is_decimal {
                Edges::Decimal(self.build(f64::from_bits))
            } else {
                Edges::Whole(self.build(|weight| weight))
            }
        })
    }

    /// The cells that a maze marks `S`, or the starts in the DOT that `explore` writes.
    #[must_use]
    pub fn starts(&self) -> &[NodeIndex] {
        &self.starts
    }

    /// The cells that a maze marks `G` or `E`, or the goals in the DOT that `explore` writes.
    #[must_use]
    pub fn goals(&self) -> &[NodeIndex] {
        &self.goals
    }

    /// What the file calls a node: in a maze, `ROW,COLUMN` from 1.
    ///
    /// # Panics
    ///
    /// It may, if the node is not of this graph.
    #[must_use]
    pub fn name(&self, node: NodeIndex) -> impl Display + '_ {
        NodeName(&self.model, self.model_node(node.index()))
    }

    /// The node that has this [name](Self::name).
    ///
    /// # Errors
    ///
    /// If there is none. The error suggests the nearest name.
    pub fn node(&self, name: &Source) -> Result<NodeIndex, InputError> {
        Ok(index(self.cells.as_deref(), self.model.node(name)?))
    }

    fn model_node(&self, index: usize) -> u32 {
        self.cells.as_ref().map_or(index as u32, |cells| cells[index])
    }

    fn build<C>(&self, cost: fn(u64) -> C) -> DiGraph<(), C> {
        let (graph, report) = (&self.model, &self.model.report);
        let arcs = report.edges * if report.directed { 1 } else { 2 };
        let mut built = DiGraph::with_capacity(report.nodes, arcs);
        (0..report.nodes).for_each(|_| _ = built.add_node(()));
        // petgraph lists a node's edges newest first.
        for from in (0..report.nodes).rev() {
            for step in graph.steps(self.model_node(from)).into_iter().rev() {
                let to = index(self.cells.as_deref(), step.target);
                built.add_edge(NodeIndex::new(from), to, cost(graph.weight(step)));
            }
        }
        built
    }
}

fn index(cells: Option<&[u32]>, node: u32) -> NodeIndex {
    NodeIndex::new(cells.map_or(node as usize, |cells| cells.partition_point(|&it| it < node)))
}
