//! A graph as a file gave it: its edges, what its nodes are called, and any ends that it marks.

use std::fmt::{self, Display};

use statewalk::cli::input::{InputError, Source};
use statewalk::graph::petgraph::graph::{DiGraph, NodeIndex};

use super::maze::Maze;
use super::read::{self, Draft, NameSet, Weight};

/// An edge list, a DIMACS file or a text maze, read into petgraph.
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
    edges: Edges,
    names: Names,
    pub(super) is_weighted: bool,
    pub(super) is_undirected: bool,
    /// The edges as the file counts them, and the lines above them that were taken as headings.
    listed: usize,
    headings: usize,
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

#[derive(Clone, Debug)]
pub(super) enum Names {
    Listed(NameSet),
    /// The numbers from one to this.
    Numbered(usize),
    Cells(Maze),
}

impl Names {
    fn count(&self) -> usize {
        match self {
            Self::Listed(names) => names.len(),
            Self::Numbered(count) => *count,
            Self::Cells(maze) => maze.floor_count(),
        }
    }
}

impl GraphFile {
    /// The most nodes that a file may have.
    pub const MAX_NODES: usize = 50_000_000;
    /// The most edges that a file may list.
    pub const MAX_EDGES: usize = 200_000_000;

    /// Reads any of the formats, which it tells apart by their content. With `undirected`, every
    /// edge goes both ways; a maze and a DIMACS `p edge` file are undirected anyway.
    ///
    /// # Errors
    ///
    /// If the text is no graph, can be read in two ways, has a weight that is negative, missing or
    /// not a number, or passes a limit.
    pub fn parse(source: &Source, undirected: bool) -> Result<Self, InputError> {
        let Draft { mut arcs, names, is_weighted, is_undirected, headings } = read::any(source)?;
        let (listed, is_undirected) = (arcs.len(), is_undirected || undirected);
        if is_undirected {
            let both = |(from, to, weight)| {
                [(from, to, weight), (to, from, weight)]
                    .into_iter()
                    .take(1 + usize::from(from != to))
            };
            arcs = arcs.into_iter().flat_map(both).collect();
        }
        // A node's edges then lie together in memory, which every search is the quicker for.
        arcs.sort_by_key(|&(from, ..)| from);
        let edges = match build(names.count(), &arcs, Weight::whole) {
            Some(graph) => Edges::Whole(graph),
            None => Edges::Decimal(
                build(names.count(), &arcs, |weight| Some(weight.decimal())).unwrap_or_default(),
            ),
        };
        Ok(Self { edges, names, is_weighted, is_undirected, listed, headings })
    }

    /// The graph.
    #[must_use]
    pub fn edges(&self) -> &Edges {
        &self.edges
    }

    /// The cells that a maze marks `S`. Other files mark none.
    #[must_use]
    pub fn starts(&self) -> &[NodeIndex] {
        self.maze().map_or(&[], Maze::starts)
    }

    /// The cells that a maze marks `G`. Other files mark none.
    #[must_use]
    pub fn goals(&self) -> &[NodeIndex] {
        self.maze().map_or(&[], Maze::goals)
    }

    /// What the file calls a node: in a maze, `ROW,COLUMN` from 1.
    ///
    /// # Panics
    ///
    /// When it is displayed, if the node is not of this graph.
    #[must_use]
    pub fn name(&self, node: NodeIndex) -> impl Display + '_ {
        Name(&self.names, node)
    }

    /// The node that has this [name](Self::name).
    ///
    /// # Errors
    ///
    /// If there is none. The error suggests the nearest name.
    pub fn node(&self, name: &Source) -> Result<NodeIndex, InputError> {
        let text = name.text().trim();
        let unknown = |why: String| name.error(text, format!("unknown node `{text}`{why}"));
        match &self.names {
            Names::Listed(names) => {
                let found = names.get_index_of(&*read::composed(text.into()));
                found.map(NodeIndex::new).ok_or_else(|| unknown(String::new()).suggest(text, names))
            }
            Names::Numbered(count) => match text.parse() {
                Ok(number) if (1..=*count).contains(&number) => Ok(NodeIndex::new(number - 1)),
                _ => Err(unknown(format!(": the nodes are numbered from 1 to {count}"))),
            },
            Names::Cells(maze) => maze.node_named(text).map_err(|why| unknown(format!(": {why}"))),
        }
    }

    pub(super) fn maze(&self) -> Option<&Maze> {
        if let Names::Cells(maze) = &self.names { Some(maze) } else { None }
    }

    /// The file in a few words. It owns up to any lines that were not read as edges, and to two
    /// nodes that may have been meant as one.
    pub(super) fn describe(&self) -> String {
        let some = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        if let Some(maze) = self.maze() {
            let [rows, columns] = maze.size();
            return format!("A maze of {} and {}", some(rows, "row"), some(columns, "column"));
        }
        let kind = if self.is_undirected { "An undirected" } else { "A directed" };
        let graph = format!(
            "{kind} graph of {} and {}",
            some(self.names.count(), "node"),
            some(self.listed, "edge")
        );
        let graph = match self.headings {
            0 => graph,
            lines => format!("{graph}, below {}", some(lines, "heading line")),
        };
        let Names::Listed(names) = &self.names else { return graph };
        match read::lookalikes(names) {
            Some([one, other]) => format!("{graph}; `{one}` and `{other}` are different nodes"),
            None => graph,
        }
    }
}

struct Name<'a>(&'a Names, NodeIndex);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Names::Listed(names) => f.write_str(&names[self.1.index()]),
            Names::Numbered(_) => write!(f, "{}", self.1.index() + 1),
            Names::Cells(maze) => {
                let [row, column] = maze.cell(self.1);
                write!(f, "{},{}", row + 1, column + 1)
            }
        }
    }
}

/// The graph, if `cost` accepts every weight.
fn build<C>(
    nodes: usize,
    arcs: &[(u32, u32, Weight)],
    cost: impl Fn(Weight) -> Option<C>,
) -> Option<DiGraph<(), C>> {
    let mut graph = DiGraph::with_capacity(nodes, arcs.len());
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    // petgraph lists a node's edges newest first.
    for &(from, to, weight) in arcs.iter().rev() {
        graph.add_edge(from.into(), to.into(), cost(weight)?);
    }
    Some(graph)
}
