//! Graphs from files: edge lists, the common exchange formats, mazes and grids.

mod adjacency;
mod file;
mod grid;
mod model;
mod names;
mod picture;
mod problem;
mod read;

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Fields, Picture, Present, Puzzle, View, Visited, Visitor};
use statewalk::{Cost, Solution};

pub use self::file::{Edges, GraphFile};
use self::model::{EdgeStep, LoadedGraph, NodeName, ReadReport, column_in_words};
use self::problem::{FileProblem, Query};
use self::read::ReadOptions;
use crate::{Parsed, counted};

/// A larger maze is drawn in text only on request.
const MOST_CELLS_DRAWN: usize = 250 * 250;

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

    fn build(self, visitor: Visitor<'_>) -> Parsed<Visited> {
        let graph = self.load(self.path().ok_or_else(|| InputError::new("give a graph file"))?)?;
        let ends = |flag: &str, names: &[String], marked: &[u32]| -> Parsed<_> {
            if names.is_empty() {
                return Ok(marked.to_vec());
            }
            let nodes = names.iter().map(|name| graph.node(&Source::new(flag, name)));
            nodes.process_results(|nodes| nodes.unique().collect())
        };
        let starts = ends("--from", &self.from, &graph.starts)?;
        Ok(Query::new(&graph, starts, ends("--to", &self.to, &graph.goals)?).visit(visitor))
    }

    fn build_many(self, file: &Source, visitor: Visitor<'_>) -> Option<Parsed<Visited>> {
        file.lines().next()?.strip_prefix("version")?.trim().parse::<f64>().ok()?;
        Some(self.visit_scenarios(file, visitor))
    }
}

impl GraphArgs {
    fn path(&self) -> Option<&PathBuf> {
        self.path.as_ref().or(self.file.as_ref())
    }

    fn load(&self, path: &Path) -> Parsed<LoadedGraph> {
        read::load(Cow::Owned(Source::read(path)?), &self.options)
    }

    /// Each line is a Moving AI scenario: `BUCKET MAP WIDTH HEIGHT X Y X Y LENGTH`, counted from 0.
    /// Unless a map is given, each is looked for beside the file.
    fn visit_scenarios(&self, file: &Source, visitor: Visitor<'_>) -> Parsed<Visited> {
        if !self.from.is_empty() || !self.to.is_empty() || file.lines().nth(1).is_none() {
            refuse!(file, "", "each scenario's line gives its ends, so give no --from or --to");
        }
        let (mut maps, mut scenarios) = (IndexMap::new(), Vec::new());
        for line in file.lines().skip(1) {
            let words = line.split(if line.contains('\t') { '\t' } else { ' ' });
            let mut words = words.filter(|it| !it.is_empty()).skip(1);
            let map = words.next().unwrap_or_default();
            let numbers = words.map_while(|it| it.parse::<u32>().ok()).next_array::<6>();
            let Some(numbers) = numbers else {
                refuse!(file, line, "expected BUCKET MAP WIDTH HEIGHT X Y X Y LENGTH");
            };
            if !maps.contains_key(map) {
                if self.path().is_some() && !maps.is_empty() {
                    let remedy = "give none, and each is sought beside this file";
                    refuse!(file, map, "a second map; {remedy}");
                }
                let beside = |name: &str| Path::new(file.name()).with_file_name(name);
                let name = map.rsplit('/').next().filter(|_| !beside(map).exists()).unwrap_or(map);
                maps.insert(map, self.load(self.path().unwrap_or(&beside(name)))?);
            }
            scenarios.push((line, map, numbers.map(|number| number as usize)));
        }
        Ok(visitor.visit_each(&scenarios, |&(line, map, numbers), visitor| {
            let ([width, height, x0, y0, x1, y1], graph) = (numbers, &maps[map]);
            let Some(grid) = graph.grid.as_ref().filter(|it| it.size == [height, width]) else {
                refuse!(file, line, "the map is not {width} wide and {height} high");
            };
            let node = |x, y| grid.node_at(y, x).map_err(|why| file.error(line, why));
            let (start, goal) = (node(x0 + 1, y0 + 1)?, node(x1 + 1, y1 + 1)?);
            Ok(Query::new(graph, vec![start], vec![goal]).visit(visitor))
        }))
    }
}

impl Query<'_> {
    fn visit(self, visitor: Visitor<'_>) -> Visited {
        if self.graph.is_decimal {
            visitor.visit(&FileProblem { query: self, cost: f64::from_bits })
        } else {
            visitor.visit(&FileProblem { query: self, cost: std::convert::identity::<u64> })
        }
    }

    /// How the file was read, and which ends were assumed.
    fn report(&self) -> ReadReport {
        let note = match (self.starts.is_empty(), self.goals.is_empty()) {
            (true, true) => Some("any node may be an end unless --from and --to choose"),
            (true, false) => Some("no start is given, so any node is one; --from chooses it"),
            (false, true) => Some("no goal is given, so any node is one; --to chooses it"),
            (false, false) => None,
        };
        let mut report = self.graph.report.clone();
        report.notes.extend(note.map(String::from));
        report
    }
}

type Route<C> = Solution<u32, EdgeStep, C>;

impl<C: Cost, F: Fn(u64) -> C + Sync> Present for FileProblem<'_, F> {
    const ACTION_NOUNS: [&'static str; 2] = ["step", "steps"];

    fn write_state(&self, out: &mut impl Write, &node: &u32) -> fmt::Result {
        write!(out, "{}", NodeName(self.query.graph, node))
    }

    fn write_action(&self, out: &mut impl Write, step: &EdgeStep) -> fmt::Result {
        self.write_state(out, &step.target)
    }

    /// A title, the format with the source of the weights, and the notes, a line for each.
    fn describe(&self) -> Option<String> {
        let ReadReport { title, nodes, edges, directed, weight, notes, .. } = self.query.report();
        let (kind, [one, other]) = match self.query.graph.grid.as_ref().map(|grid| grid.size) {
            Some([rows, columns]) => (
                if weight.is_some() { "A grid" } else { "A maze" },
                [counted(rows, "row"), counted(columns, "column")],
            ),
            None => (
                if directed { "A directed graph" } else { "An undirected graph" },
                [counted(nodes, "node"), counted(edges, "edge")],
            ),
        };
        let weights = weight.map(|column| format!("weighted by {}", column_in_words(&column)));
        let read = format!("Read as {title}, {}", weights.as_deref().unwrap_or("without weights"));
        let notes = notes.iter().map(|note| format!("Note: {note}"));
        let lines = [format!("{kind} of {one} and {other}"), read].into_iter().chain(notes);
        Some(lines.map(|line| line.replace(char::is_control, " ")).join("\n"))
    }

    fn instance_fields(&self, fields: &mut Fields) {
        fields.add("input", &self.query.report());
    }

    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Route<C>,
        view: &View,
    ) -> fmt::Result {
        let (graph, shown) = (self.query.graph, view.steps());
        let Some(first) = solution.state_after(self, shown.start) else { return Ok(()) };
        let steps = || shown.clone().zip(solution.actions_from(shown.start));
        let is_drawn = |[rows, columns]: [usize; 2]| rows * columns <= MOST_CELLS_DRAWN;
        if let Some(grid) = graph.grid.as_ref().filter(|it| is_drawn(it.size) || view.is_full()) {
            let path = [first].into_iter().chain(steps().map(|(_, step)| step.target));
            picture::write_path(out, grid, &path.collect_vec())?;
            if !view.is_full() && !view.is_stretch() {
                return Ok(());
            }
            writeln!(out)?;
        }
        let width = shown.end.to_string().len();
        writeln!(out, "{:width$}  {}", "", graph.name(first))?;
        steps().try_for_each(|(before, step)| {
            write!(out, "{:width$}  {}", before + 1, NodeName(graph, step.target))?;
            match graph.report.weight {
                Some(_) => writeln!(out, "  +{}", (self.cost)(graph.weight(step))),
                None => writeln!(out),
            }
        })
    }

    fn read_action(&self, &here: &u32, text: &str) -> Result<EdgeStep, String> {
        let (graph, name) = (self.query.graph, Source::new("the step", text));
        let node = graph.node(&name).map_err(|error| error.message().to_owned())?;
        let fault = || format!("no edge leads from {} to {}", graph.name(here), graph.name(node));
        graph.steps(here).into_iter().find(|step| step.target == node).ok_or_else(fault)
    }

    fn picture(&self, &node: &u32) -> Option<Picture> {
        self.query.graph.grid.is_some().then(|| picture::ends(&self.query, Some(node)))
    }

    fn stretch_picture(&self, route: &Route<C>, shown: Range<u64>) -> Option<Picture> {
        let shown = shown.start as usize..shown.end as usize;
        Some(picture::path(&self.query, *route.start(), &route.actions().collect_vec(), shown))
    }

    fn instance_picture(&self) -> Option<Picture> {
        Some(picture::ends(&self.query, None))
    }

    fn locate(&self, &node: &u32) -> Option<[f64; 2]> {
        Some(picture::locate(self.query.graph.grid.as_ref()?, node))
    }
}
