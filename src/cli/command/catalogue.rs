//! `list` and `tables`.

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::ArgMatches;
use itertools::Itertools;

use crate::Strategy;
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Align, Object, Table, fields};
use crate::cli::options::cache_folder;
use crate::cli::output::Output;
use crate::cli::puzzle::Plugin;
use crate::cli::words;
use crate::pattern::folder::{saved_tables, trim};

pub(in crate::cli) fn puzzles(plugins: &[Plugin], is_json: bool) -> Ending {
    let about = |it: &Plugin| (it.arguments)().get_about().into_iter().join("");
    Output::stdout().print(|out| {
        if is_json {
            let puzzle = |it @ Plugin { name, objective, examples, .. }: &Plugin| {
                fields! { name, objective, about: about(it), examples }
            };
            let strategy = |&name: &Strategy| fields! { name, about: purpose(name) };
            let mut object = Object::begin(out)?;
            object.list("puzzles", plugins.iter().map(puzzle))?;
            object.list("strategies", Strategy::ALL.iter().map(strategy))?;
            return object.end();
        }
        let rows = plugins.iter().map(|it| [it.name.into(), it.objective.to_string(), about(it)]);
        Table::of(["puzzle", "objective", ""].map(|it| (it, Align::Left)), rows).write_text(out)?;
        out.write_char('\n')?;
        let rows = Strategy::ALL.iter().map(|&it| [it.name(), purpose(it)].map(str::to_owned));
        Table::of(["strategy", ""].map(|it| (it, Align::Left)), rows).write_text(out)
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

pub(in crate::cli) fn tables(matches: &ArgMatches, is_json: bool) -> Ending {
    let folder = matches.get_one::<PathBuf>(".tables").cloned().or_else(cache_folder);
    let folder = folder.ok_or("there is no cache folder; give --tables DIR")?;
    let clears = matches.get_flag(".clear");
    let found = saved_tables(&folder)
        .and_then(|tables| if clears { trim(&folder, 0).map(|()| tables) } else { Ok(tables) });
    let tables = match found {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        found => found.map_err(|error| format!("{}: {error}", folder.display()))?,
    };
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    Output::stdout().print(|out| {
        if is_json {
            let mut object = Object::begin(out)?;
            object.field("folder", &folder.to_string_lossy())?;
            let records = tables.iter().map(|(_, bytes, path)| fields! { name: name(path), bytes });
            object.list(if clears { "removed" } else { "tables" }, records)?;
            return object.end();
        }
        if !clears && !tables.is_empty() {
            let rows = tables.iter().map(|(_, bytes, path)| [name(path), words::bytes(*bytes)]);
            Table::of([("table", Align::Left), ("size", Align::Right)], rows).write_text(out)?;
        }
        let count = words::counted(tables.len(), ["table", "tables"]);
        let size = words::bytes(tables.iter().map(|table| table.1).sum());
        let place = if clears { "removed from" } else { "in" };
        writeln!(out, "{count}, {size}, {place} {}.", folder.display())
    })?;
    Ok(Exit::Done)
}
