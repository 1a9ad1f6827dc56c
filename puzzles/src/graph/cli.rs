//! The `graph` puzzle on the command line.

use std::path::PathBuf;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};

use super::problem::{Query, Routes};
use super::read::{self, Options};

/// Paths in a graph from a file: an edge list, a matrix, DOT, a text maze and other formats
#[derive(clap::Args, Debug)]
pub struct GraphArgs {
    /// The file, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "file")]
    path: Option<PathBuf>,

    /// The file, given as an option
    #[arg(long, conflicts_with = "path")]
    file: Option<PathBuf>,

    /// Where a path starts; repeat it for several [default: a maze's S, else any node]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    from: Vec<String>,

    /// Where a path ends; repeat it for several [default: a maze's G or E, else any node]
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    to: Vec<String>,

    #[command(flatten)]
    options: Options,
}

impl Puzzle for GraphArgs {
    const NAME: &'static str = "graph";
    const EXAMPLES: &'static [&'static str] =
        &["maze.txt", "roads.csv --from Oslo --to Bergen --undirected"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let path = self.path.or(self.file).ok_or_else(|| InputError::new("give a graph file"))?;
        // The text is dropped before the graph is built, so the two are never in memory together.
        let draft = read::any(&Source::read(path)?, &self.options)?;
        let model = draft.build();
        let ends = |flag: &str, names: &[String], marked: &[u32]| {
            if names.is_empty() {
                return Ok(marked.to_vec());
            }
            let nodes: Vec<u32> =
                names.iter().map(|name| model.node(&Source::new(flag, name))).try_collect()?;
            Ok::<_, InputError>(nodes.into_iter().unique().collect())
        };
        let starts = ends("--from", &self.from, &model.starts)?;
        let query = Query::new(&model, starts, ends("--to", &self.to, &model.goals)?);
        Ok(if model.graph.is_decimal() {
            visitor.visit(&Routes::<f64>::new(query))
        } else {
            visitor.visit(&Routes::<u64>::new(query))
        })
    }
}
