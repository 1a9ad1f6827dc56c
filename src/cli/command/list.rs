//! `list`.

use std::fmt::Write;

use anstyle::Style;
use itertools::Itertools;
use serde::Serialize;

use crate::cli::exit::{Ending, Exit};
use crate::cli::json::Object;
use crate::cli::output::Output;
use crate::cli::puzzle::Plugin;
use crate::cli::table::{Align, Table};
use crate::{Objective, Strategy};

#[derive(Serialize)]
struct PuzzleRecord {
    name: &'static str,
    objective: Objective,
    about: String,
    examples: &'static [&'static str],
}

#[derive(Serialize)]
struct StrategyRecord {
    name: Strategy,
    about: &'static str,
}

pub(in crate::cli) fn run(plugins: &[Plugin], is_json: bool) -> Ending {
    let puzzles = plugins.iter().map(|&Plugin { name, objective, examples, arguments, .. }| {
        let about = arguments().get_about().map(ToString::to_string).unwrap_or_default();
        PuzzleRecord { name, objective, about, examples }
    });
    let strategies =
        Strategy::ALL.iter().map(|&name| StrategyRecord { name, about: purpose(name) });
    Output::stdout().print(|out| {
        if is_json {
            let mut object = Object::begin(out)?;
            object.list("puzzles", &puzzles.collect_vec())?;
            object.list("strategies", &strategies.collect_vec())?;
            return object.end();
        }
        let mut table = Table::new(["puzzle", "objective", ""].map(|name| (name, Align::Left)));
        for it in puzzles {
            table.push([it.name.to_owned(), it.objective.to_string(), it.about], Style::new());
        }
        table.write_text(out)?;
        out.write_char('\n')?;
        let mut table = Table::new(["strategy", ""].map(|name| (name, Align::Left)));
        strategies
            .for_each(|it| table.push([it.name.name(), it.about].map(str::to_owned), Style::new()));
        table.write_text(out)
    })?;
    Ok(Exit::Done)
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
        Strategy::Learning => "For constraints: learns a clause from each conflict",
        Strategy::Anytime => "Beams of growing width: good solutions early, then the proof",
        Strategy::Direct => "The puzzle's own method, with no search",
    }
}
