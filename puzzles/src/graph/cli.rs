//! The `graph` puzzle on the command line.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};

use super::model::LoadedGraph;
use super::problem::{FileProblem, Query};
use super::read::{self, ReadOptions};
use crate::Parsed;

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
    options: ReadOptions,
}

impl Puzzle for GraphArgs {
    const NAME: &'static str = "graph";
    const EXAMPLES: &'static [&'static str] =
        &["maze.txt", "roads.csv --from Oslo --to Bergen --undirected"];

    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError> {
        let path = self.path.or(self.file).ok_or_else(|| InputError::new("give a graph file"))?;
        let model = load(&path, &self.options)?;
        let ends = |flag: &str, names: &[String], marked: &[u32]| {
            if names.is_empty() {
                return Ok(marked.to_vec());
            }
            let nodes: Vec<u32> =
                names.iter().map(|name| model.node(&Source::new(flag, name))).try_collect()?;
            Ok::<_, InputError>(nodes.into_iter().unique().collect())
        };
        let starts = ends("--from", &self.from, &model.starts)?;
        Ok(visit(Query::new(&model, starts, ends("--to", &self.to, &model.goals)?), visitor))
    }

    fn build_many(
        self,
        file: &Source,
        visitor: Visitor<'_>,
    ) -> Option<Result<Visited, InputError>> {
        let mut lines = file.lines();
        let version = lines.next()?.strip_prefix("version")?;
        version.trim().parse::<f64>().ok()?;
        Some(self.visit_scenarios(file, &lines.collect_vec(), visitor))
    }
}

/// The text is dropped before the graph is built, so the two are never in memory together.
fn load(path: &Path, options: &ReadOptions) -> Parsed<LoadedGraph> {
    let draft = read::any(&Source::read(path)?, options)?;
    Ok(draft.build())
}

fn visit(query: Query<'_>, visitor: Visitor<'_>) -> Visited {
    if query.model.graph.is_decimal() {
        visitor.visit(&FileProblem { query, cost: f64::from_bits })
    } else {
        visitor.visit(&FileProblem { query, cost: std::convert::identity::<u64> })
    }
}

impl GraphArgs {
    /// Each line is a Moving AI scenario: `BUCKET MAP WIDTH HEIGHT X Y X Y LENGTH`, counted from 0.
    /// Unless a map is given, each is looked for beside the file.
    fn visit_scenarios(
        &self,
        file: &Source,
        lines: &[&str],
        visitor: Visitor<'_>,
    ) -> Parsed<Visited> {
        if !self.from.is_empty() || !self.to.is_empty() || lines.is_empty() {
            refuse!(file, "", "each scenario's line gives its ends, so give no --from or --to");
        }
        let given = self.path.as_ref().or(self.file.as_ref());
        let (mut maps, mut scenarios) = (IndexMap::new(), Vec::new());
        for &line in lines {
            let words = line.split(if line.contains('\t') { '\t' } else { ' ' });
            let mut words = words.filter(|it| !it.is_empty()).skip(1);
            let map = words.next().unwrap_or_default();
            let numbers = words.map_while(|it| it.parse::<u32>().ok()).next_array::<6>();
            let Some(numbers) = numbers else {
                refuse!(file, line, "expected BUCKET MAP WIDTH HEIGHT X Y X Y LENGTH");
            };
            if !maps.contains_key(map) {
                if given.is_some() && !maps.is_empty() {
                    refuse!(
                        file,
                        map,
                        "a second map; give none, and each is sought beside this file"
                    );
                }
                let beside = |name: &str| Path::new(file.name()).with_file_name(name);
                let name = map.rsplit('/').next().filter(|_| !beside(map).exists()).unwrap_or(map);
                maps.insert(map, load(given.unwrap_or(&beside(name)), &self.options)?);
            }
            scenarios.push((line, map, numbers.map(|number| number as usize)));
        }
        Ok(visitor.visit_each(&scenarios, |&(line, map, numbers), visitor| {
            let ([width, height, x0, y0, x1, y1], model) = (numbers, &maps[map]);
            let Some(grid) = model.graph.grid().filter(|it| it.size() == [height, width]) else {
                refuse!(file, line, "the map is not {width} wide and {height} high");
            };
            let node = |x, y| grid.node_at(y, x).map_err(|why| file.error(line, why));
            let (start, goal) = (node(x0 + 1, y0 + 1)?, node(x1 + 1, y1 + 1)?);
            Ok(visit(Query::new(model, vec![start], vec![goal]), visitor))
        }))
    }
}
