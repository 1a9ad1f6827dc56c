//! The `graph` puzzle on the command line.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Puzzle, Visited, Visitor};

use super::problem::{FileProblem, Query};
use super::read::{self, ReadOptions};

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
        Ok(visit(Query::new(&model, starts, ends("--to", &self.to, &model.goals)?), visitor))
    }

    fn build_many(
        self,
        file: &Source,
        visitor: Visitor<'_>,
    ) -> Option<Result<Visited, InputError>> {
        let mut lines = file.lines();
        let version = lines.next()?.strip_prefix("version")?;
        version
            .trim()
            .parse::<f64>()
            .ok()
            .map(|_| self.visit_scenarios(file, &lines.collect_vec(), visitor))
    }
}

fn visit(query: Query<'_>, visitor: Visitor<'_>) -> Visited {
    if query.model.graph.is_decimal() {
        visitor.visit(&FileProblem::<f64>::new(query))
    } else {
        visitor.visit(&FileProblem::<u64>::new(query))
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
    ) -> Result<Visited, InputError> {
        let form = "expected BUCKET MAP WIDTH HEIGHT X Y X Y LENGTH";
        if !self.from.is_empty() || !self.to.is_empty() || lines.is_empty() {
            return Err(file.error(
                "",
                "scenarios give their own ends, one pair a line, and take no --from or --to",
            ));
        }
        let (mut maps, mut scenarios) = (IndexMap::new(), Vec::new());
        for &line in lines {
            let words = line
                .split(if line.contains('\t') { '\t' } else { ' ' })
                .filter(|it| !it.is_empty())
                .collect_vec();
            let numbers = words.iter().skip(2).take(6).map_while(|it| it.parse::<u32>().ok());
            let numbers: [u32; 6] =
                numbers.collect_array().ok_or_else(|| file.error(line, form))?;
            if !maps.contains_key(words[1]) {
                let given = self.path.as_ref().or(self.file.as_ref());
                if given.is_some() && !maps.is_empty() {
                    return Err(file.error(
                        words[1],
                        "this is a second map; give none, and each is looked for beside this file",
                    ));
                }
                let beside = |name: &str| Path::new(file.name()).with_file_name(name);
                let found = Some(beside(words[1])).filter(|path| path.exists());
                let found = found
                    .unwrap_or_else(|| beside(words[1].rsplit('/').next().unwrap_or_default()));
                maps.insert(
                    words[1],
                    read::any(&Source::read(given.unwrap_or(&found))?, &self.options)?.build(),
                );
            }
            scenarios.push((line, words[1], numbers.map(|number| number as usize)));
        }
        Ok(visitor.visit_each(
            &scenarios,
            |&(line, map, [width, height, x0, y0, x1, y1]), visitor| {
                let grid = maps[map].graph.grid().filter(|grid| grid.size() == [height, width]);
                let grid = grid.ok_or_else(|| {
                    file.error(line, format!("the map is not {width} wide and {height} high"))
                })?;
                let node = |x: usize, y: usize| {
                    grid.node_at(y + 1, x + 1).map_err(|why| file.error(line, why))
                };
                Ok(visit(Query::new(&maps[map], vec![node(x0, y0)?], vec![node(x1, y1)?]), visitor))
            },
        ))
    }
}
