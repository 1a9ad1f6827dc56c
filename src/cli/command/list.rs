//! `list`.

use std::fmt::Write;

use anstyle::Style;
use itertools::Itertools;
use serde_json::json;

use crate::Strategy;
use crate::cli::app::{Cli, Plugin};
use crate::cli::exit::{Ending, Exit};
use crate::cli::json::Object;
use crate::cli::options::{Format, Formatting};
use crate::cli::output::Output;
use crate::cli::table::{Align, Table};

/// List the puzzles and the strategies
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct List {
    #[command(flatten)]
    formatting: Formatting,
}

pub(in crate::cli) fn run(cli: &Cli, list: &List) -> Ending {
    Output::print(|out| match list.formatting.format {
        Format::Text => {
            let mut puzzles =
                Table::new(["puzzle", "objective", ""].map(|name| (name, Align::Left)));
            for plugin in &cli.plugins {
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
                let Plugin { name, objective, examples, .. } = plugin;
                let about = about(plugin);
                json!({ "name": name, "objective": objective, "about": about, "examples": examples })
            };
            let strategy = |&name: &Strategy| json!({ "name": name, "about": purpose(name) });
            let mut object = Object::begin(out)?;
            object.fields(&json!({
                "puzzles": cli.plugins.iter().map(puzzle).collect_vec(),
                "strategies": Strategy::ALL.iter().map(strategy).collect_vec(),
            }))?;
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
