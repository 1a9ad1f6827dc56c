//! How a graph's nodes and paths are shown, and how a typed step is read.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::Itertools;
use statewalk::cli::input::Source;
use statewalk::cli::{Fields, Picture, Present, View};
use statewalk::{Cost, Solution};

use super::grid::MazeGrid;
use super::model::{EdgeStep, LoadedGraph, ReadReport};
use super::picture::{maze, network, text};
use super::problem::{FileProblem, Query};

/// A larger maze is drawn only on request.
const MOST_CELLS_DRAWN: usize = 250 * 250;

impl Query<'_> {
    /// How the file was read, and which ends were assumed.
    fn report(&self) -> ReadReport {
        let note = match (self.starts.is_empty(), self.goals.is_empty()) {
            (true, true) => Some("any node may be an end unless --from and --to choose"),
            (true, false) => Some("no start is given, so any node is one; --from chooses it"),
            (false, true) => Some("no goal is given, so any node is one; --to chooses it"),
            (false, false) => None,
        };
        let mut report = self.model.report.clone();
        report.notes.extend(note.map(String::from));
        report
    }

    fn ends(&self) -> [&[u32]; 2] {
        [&self.starts, &self.goals]
    }

    fn read_step(&self, here: u32, text: &str) -> Result<EdgeStep, String> {
        let (model, name) = (self.model, Source::new("the step", text));
        let node = model.node(&name).map_err(|error| error.message().to_owned())?;
        model.graph.steps(here).into_iter().find(|step| step.target == node).ok_or_else(|| {
            format!("no edge leads from {} to {}", model.graph.name(here), model.graph.name(node))
        })
    }
}

impl<C: Cost, F: Fn(u64) -> C + Sync> Present for FileProblem<'_, F> {
    const ACTION_NOUNS: [&'static str; 2] = ["step", "steps"];

    fn write_state(&self, out: &mut impl Write, &node: &u32) -> fmt::Result {
        write!(out, "{}", self.query.model.graph.name(node))
    }

    fn write_action(&self, out: &mut impl Write, step: &EdgeStep) -> fmt::Result {
        self.write_state(out, &step.target)
    }

    fn describe(&self) -> Option<String> {
        Some(self.query.report().describe(self.query.model.graph.grid().map(MazeGrid::size)))
    }

    fn instance_fields(&self, fields: &mut Fields) {
        fields.add("input", &self.query.report());
    }

    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Solution<u32, EdgeStep, C>,
        view: &View,
    ) -> fmt::Result {
        let (LoadedGraph { graph, report, .. }, shown) = (self.query.model, view.steps());
        let Some(first) = solution.state_after(self, shown.start) else { return Ok(()) };
        let steps = || shown.clone().zip(solution.actions_from(shown.start));
        if let Some(grid) = graph.grid() {
            let [rows, columns] = grid.size();
            if rows * columns <= MOST_CELLS_DRAWN || view.is_full() {
                let path = [first].into_iter().chain(steps().map(|(_, step)| step.target));
                text::draw(out, grid, &path.collect_vec())?;
                if !view.is_full() && !view.is_stretch() {
                    return Ok(());
                }
                writeln!(out)?;
            }
        }
        let width = shown.end.to_string().len();
        writeln!(out, "{:width$}  {}", "", graph.name(first))?;
        steps().try_for_each(|(before, step)| {
            write!(out, "{:width$}  {}", before + 1, graph.name(step.target))?;
            match report.weight {
                Some(_) => writeln!(out, "  +{}", (self.cost)(graph.weight(step))),
                None => writeln!(out),
            }
        })
    }

    fn read_action(&self, &here: &u32, text: &str) -> Result<EdgeStep, String> {
        self.query.read_step(here, text)
    }

    fn picture(&self, &node: &u32) -> Option<Picture> {
        Some(maze::place(self.query.model.graph.grid()?, self.query.ends(), node))
    }

    fn solution_picture(&self, solution: &Solution<u32, EdgeStep, C>) -> Option<Picture> {
        self.stretch_picture(solution, 0..solution.length())
    }

    fn stretch_picture(
        &self,
        solution: &Solution<u32, EdgeStep, C>,
        shown: Range<u64>,
    ) -> Option<Picture> {
        let (start, steps) = (*solution.start(), solution.actions().collect_vec());
        let shown = shown.start as usize..shown.end as usize;
        Some(match self.query.model.graph.grid() {
            Some(grid) => maze::path(grid, self.query.ends(), start, &steps, shown),
            None => network::path(self.query.model, self.query.ends(), start, &steps, shown),
        })
    }

    fn instance_picture(&self) -> Option<Picture> {
        let (model, ends) = (self.query.model, self.query.ends());
        Some(match model.graph.grid() {
            Some(grid) => maze::ends(grid, ends),
            None => network::ends(model, ends),
        })
    }

    fn locate(&self, &node: &u32) -> Option<[f64; 2]> {
        Some(maze::locate(self.query.model.graph.grid()?, node))
    }
}
