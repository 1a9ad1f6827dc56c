//! `list`.

use std::fmt::Write;

use anstyle::Style;
use itertools::Itertools;
use serde::Serialize;

use crate::cli::exit::{Ending, Exit};
use crate::cli::json::Object;
use crate::cli::options::{Format, FormatOption};
use crate::cli::output::Output;
use crate::cli::program::Plugin;
use crate::cli::table::{Align, Table};
use crate::{Objective, Strategy};

/// List the puzzles and the strategies
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct List {
    #[command(flatten)]
    format: FormatOption,
}

#[derive(Serialize)]
struct PuzzleRow {
    name: &'static str,
    objective: Objective,
    about: String,
    examples: &'static [&'static str],
}

#[derive(Serialize)]
struct StrategyRow {
    name: Strategy,
    about: &'static str,
}

pub(in crate::cli) fn run(plugins: &[Plugin], list: &List) -> Ending {
    Output::stdout().print(|out| match list.format.format {
        Format::Text => {
            let mut puzzles =
                Table::new(["puzzle", "objective", ""].map(|name| (name, Align::Left)));
            for plugin in plugins {
                let cells = [plugin.name.to_owned(), plugin.objective.to_string(), about(plugin)];
                puzzles.push(cells, Style::new());
            }
            let mut strategies = Table::new(["strategy", ""].map(|name| (name, Align::Left)));
            for &strategy in Strategy::ALL {
                strategies
                    .push([strategy.name(), purpose(strategy)].map(str::to_owned), Style::new());
            }
            puzzles.write_text(out)?;
            out.write_char('\n')?;
            strategies.write_text(out)
        }
        Format::Json => {
            let puzzle = |plugin: &Plugin| {
                let &Plugin { name, objective, examples, .. } = plugin;
                PuzzleRow { name, objective, about: about(plugin), examples }
            };
            let strategy = |&name: &Strategy| StrategyRow { name, about: purpose(name) };
            let mut object = Object::begin(out)?;
            object.list("puzzles", &plugins.iter().map(puzzle).collect_vec())?;
            object.list("strategies", &Strategy::ALL.iter().map(strategy).collect_vec())?;
            object.end()
        }
    })?;
    Ok(Exit::Done)
}

fn about(plugin: &Plugin) -> String {
    (plugin.arguments)().get_about().map(ToString::to_string).unwrap_or_default()
}

fn purpose(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::Auto => "Picks one of the others to suit the problem",
        Strategy::Bfs => "Breadth first: the fewest moves",
        Strategy::Dfs => "Depth first: some solution, or the longest by trying every path",
        Strategy::Iddfs => "Iterative deepening: the fewest moves, in little memory",
        Strategy::Bidirectional => "From both ends: optimal",
        Strategy::Dijkstra => "Cheapest first: optimal",
        Strategy::AStar => "A*: optimal, guided by a heuristic",
        Strategy::WeightedAStar => "Weighted A*: within --weight times the optimum",
        Strategy::Greedy => "Follows the heuristic alone: some solution",
        Strategy::Beam => "Keeps the best --width states of each layer: it may find nothing",
        Strategy::IdaStar => "IDA*: optimal, guided by a heuristic, in little memory",
        Strategy::LongestPath => "The longest path, or at a limit the best so far and a bound",
        Strategy::Direct => "The puzzle's own method, with no search",
    }
}
