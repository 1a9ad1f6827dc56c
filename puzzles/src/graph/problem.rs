//! A file's graph as a problem: the engine's adaptor, with the file's names and a maze's geometry.

use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::cli::{Picture, Present, View};
use statewalk::graph::petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use statewalk::graph::{GraphProblem, Step};
use statewalk::{Cost, Error, Predecessors, Ranking, SearchProblem, Solution};

use super::maze::Cell;
use super::{GraphFile, picture};

type Move<C> = Step<NodeIndex, EdgeIndex, C>;

/// With more goals than this, finding the nearest costs more than the estimate saves.
const MOST_TARGETS: usize = 16;

/// A larger maze is drawn only on request.
const MOST_CELLS_DRAWN: usize = 250 * 250;

/// Costs that a distance in cells can be given in.
pub(super) trait Distance: Cost + From<u32> {}

impl<C: Cost + From<u32>> Distance for C {}

pub(super) struct Routes<'a, P> {
    pub(super) file: &'a GraphFile,
    adaptor: P,
    /// A maze's goals, if there are few enough to steer by.
    targets: Vec<Cell>,
    has_free_ends: bool,
}

/// The paths from `starts` to `goals`. Where either list is empty, any node will do.
pub(super) fn routes<'a, C: Distance>(
    file: &'a GraphFile,
    graph: &'a DiGraph<(), C>,
    starts: &[NodeIndex],
    goals: &[NodeIndex],
) -> Result<impl Present + use<'a, C>, InputError> {
    let adapt = || -> Result<_, Error> {
        let mut adaptor = GraphProblem::weighted(graph, |&cost: &C| cost)?;
        if !starts.is_empty() {
            adaptor = adaptor.starting_at(starts.iter().copied())?;
        }
        if goals.is_empty() { Ok(adaptor) } else { adaptor.ending_at(goals.iter().copied()) }
    };
    let adaptor = adapt().map_err(|error| InputError::new(error.to_string()))?;
    let maze = file.maze().filter(|_| goals.len() <= MOST_TARGETS);
    let targets = maze.iter().flat_map(|maze| goals.iter().map(|&goal| maze.cell(goal))).collect();
    Ok(Routes { file, adaptor, targets, has_free_ends: starts.is_empty() && goals.is_empty() })
}

impl<C: Distance, P> SearchProblem for Routes<'_, P>
where
    P: SearchProblem<State = NodeIndex, Action = Move<C>, Cost = C>,
{
    type State = NodeIndex;
    type Action = Move<C>;
    type Cost = C;

    fn starts(&self) -> impl IntoIterator<Item = NodeIndex> {
        self.adaptor.starts()
    }

    #[inline]
    fn successors(&self, node: &NodeIndex, emit: impl FnMut(Move<C>, NodeIndex)) {
        self.adaptor.successors(node, emit);
    }

    #[inline]
    fn is_goal(&self, node: &NodeIndex) -> bool {
        self.adaptor.is_goal(node)
    }

    #[inline]
    fn step_cost(&self) -> Option<impl Fn(&NodeIndex, &Move<C>) -> C + Sync> {
        self.adaptor.step_cost().filter(|_| self.file.is_weighted)
    }

    /// In a maze, the Manhattan distance to the nearest goal.
    #[inline]
    fn heuristic(&self) -> Option<impl Fn(&NodeIndex) -> C + Sync> {
        let maze = self.file.maze().filter(|_| !self.targets.is_empty())?;
        Some(|&node: &NodeIndex| {
            let [row, column] = maze.cell(node);
            let distances = self.targets.iter().map(|[r, c]| r.abs_diff(row) + c.abs_diff(column));
            C::from(distances.min().unwrap_or(0) as u32)
        })
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<NodeIndex>> {
        self.adaptor.ranking()
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = NodeIndex>> {
        self.adaptor.goals()
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        self.file.is_undirected
    }

    fn predecessors(&self) -> Option<impl Predecessors<NodeIndex, Move<C>>> {
        self.adaptor.predecessors().filter(|_| !self.file.is_undirected)
    }

    #[inline]
    fn is_acyclic(&self) -> bool {
        self.adaptor.is_acyclic()
    }
}

impl<C: Distance, P> Present for Routes<'_, P>
where
    P: SearchProblem<State = NodeIndex, Action = Move<C>, Cost = C>,
{
    const ACTION_NOUNS: [&'static str; 2] = ["step", "steps"];

    fn write_state(&self, out: &mut impl Write, &node: &NodeIndex) -> fmt::Result {
        write!(out, "{}", self.file.name(node))
    }

    fn write_action(&self, out: &mut impl Write, step: &Move<C>) -> fmt::Result {
        self.write_state(out, &step.target())
    }

    fn describe(&self) -> Option<String> {
        let ends = "; any node may be an end unless --from and --to choose";
        Some(self.file.describe() + if self.has_free_ends { ends } else { "" })
    }

    fn write_solution(
        &self,
        out: &mut impl Write,
        solution: &Solution<NodeIndex, Move<C>, C>,
        view: &View,
    ) -> fmt::Result {
        let shown = view.steps();
        let Some(first) = solution.state_after(self, shown.start) else { return Ok(()) };
        let steps = || shown.clone().zip(solution.actions_from(shown.start));
        if let Some(maze) = self.file.maze() {
            let [rows, columns] = maze.size();
            if rows * columns <= MOST_CELLS_DRAWN || view.is_full() {
                let path = [first].into_iter().chain(steps().map(|(_, step)| step.target()));
                maze.draw(out, &path.collect_vec())?;
                if !view.is_full() && !view.is_stretch() {
                    return Ok(());
                }
                writeln!(out)?;
            }
        }
        let width = shown.end.to_string().len();
        writeln!(out, "{:width$}  {}", "", self.file.name(first))?;
        steps().try_for_each(|(before, step)| {
            write!(out, "{:width$}  {}", before + 1, self.file.name(step.target()))?;
            if self.file.is_weighted { writeln!(out, "  +{}", step.cost()) } else { writeln!(out) }
        })
    }

    fn read_action(&self, here: &NodeIndex, text: &str) -> Result<Move<C>, String> {
        let node = self
            .file
            .node(&Source::new("the step", text))
            .map_err(|error| error.message().to_owned())?;
        let mut found = None;
        self.successors(here, |step, next| found = found.or((next == node).then_some(step)));
        found.ok_or_else(|| {
            format!("no edge leads from {} to {}", self.file.name(*here), self.file.name(node))
        })
    }

    fn picture(&self, &node: &NodeIndex) -> Option<Picture> {
        Some(picture::place(self.file.maze()?, node))
    }

    fn solution_picture(&self, solution: &Solution<NodeIndex, Move<C>, C>) -> Option<Picture> {
        Some(picture::path(self.file.maze()?, &solution.states(self).collect_vec()))
    }

    fn locate(&self, &node: &NodeIndex) -> Option<[f64; 2]> {
        Some(picture::locate(self.file.maze()?, node))
    }
}
