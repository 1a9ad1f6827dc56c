//! Graphs from files: edge lists, DIMACS and text mazes.

mod file;
mod maze;
mod picture;
mod problem;
mod read;

use std::path::PathBuf;

use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};
use statewalk::graph::petgraph::graph::NodeIndex;

pub use file::{Edges, GraphFile};

/// Paths in a graph from a file: an edge list, DIMACS or a text maze
#[derive(clap::Args, Debug)]
pub struct GraphArgs {
    /// The file, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "file")]
    path: Option<PathBuf>,

    /// The same, as an option
    #[arg(long, conflicts_with = "path")]
    file: Option<PathBuf>,

    /// Where a path starts; repeat it for several [default: a maze's S, else any node]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    from: Vec<String>,

    /// Where a path ends; repeat it for several [default: a maze's G, else any node]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    to: Vec<String>,

    /// Let every edge be taken in both directions
    #[arg(long)]
    undirected: bool,
}

impl Puzzle for GraphArgs {
    const NAME: &'static str = "graph";
    const EXAMPLES: &'static [&'static str] =
        &["maze.txt", "roads.csv --from Oslo --to Bergen --undirected"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let path = self.path.or(self.file).ok_or_else(|| InputError::new("give a graph file"))?;
        let file = GraphFile::parse(&Source::read(path)?, self.undirected)?;
        let ends = |flag: &str, names: &[String], marked: &[NodeIndex]| {
            if names.is_empty() {
                return Ok(marked.to_vec());
            }
            names.iter().map(|name| file.node(&Source::new(flag, name))).collect()
        };
        let starts = ends("--from", &self.from, file.starts())?;
        let goals = ends("--to", &self.to, file.goals())?;
        Ok(match file.edges() {
            Edges::Whole(graph) => visitor.visit(&problem::routes(&file, graph, &starts, &goals)?),
            Edges::Decimal(graph) => {
                visitor.visit(&problem::routes(&file, graph, &starts, &goals)?)
            }
        })
    }
}
