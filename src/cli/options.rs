//! Every option of the commands: how it is written and read, and what it asks of a search.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser, ValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use encoding_rs::Encoding;
use etcetera::BaseStrategy;
use itertools::Itertools;

use super::input::{InputError, Reading};
use crate::compare::Amount;
use crate::pattern::Tables;
use crate::system::memory;
use crate::{Objective, Search, Store, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Line,
}

/// Each option as its help gives it: its name, its value's name if it takes one, and what it does.
const OPTIONS: &[&str] = &[
    "explain: Show each step that ran, why, what it spent and found, and the unused abilities",
    "clear: Remove them",
    "summary: Leave out the actions",
    "full: Show a long solution in full",
    "best: Only the optimal solutions, or the states that lie on one",
    "list: Print each solution as it is found",
    "distinct: Count classes that are alike under the puzzle's symmetry",
    "objective OBJECTIVE: Which paths are best; with any, the first found will do [default: the puzzle's own]",
    "each FILE: Take an instance from each line of this file, with the other options shared; - for standard input",
    "improve FILE: Begin from this solution, in a form that verify reads, and look for a better one",
    "strategy NAME: How to search [default: auto]",
    "strategies A,B,C: The strategies to run [default: all but auto]",
    "store STORE: How to remember states [default: auto]",
    "symmetry MODE: Whether to use the puzzle's symmetry; the results are the same [default: auto]",
    "weight FACTOR: The factor on the heuristic in weighted-astar [default: 2]",
    "width N: The states that beam keeps of each layer [default: 1000]",
    "tables DIR: Where to keep pattern databases, or none to build them again in each run [default: statewalk in the user's cache folder, which is kept within 2 GB]",
    "threads N: The most threads to use [default: one for each core]",
    "time-limit TIME: Stop after this long: 2, 500ms, 1.5s, 10m or none [default: none, but 10s for a search that holds a solution, and for each strategy in a comparison]",
    "memory-limit SIZE: Keep the process within this much memory: 512MB, 2GiB [default: three quarters of what is free]",
    "node-limit N: Stop after expanding this many states",
    "cost-limit COST: Go no further than this cost",
    "depth-limit N: Count only the layers from depth 0 to this one",
    "limit N: Stop at this many solutions",
    "top K: List the K cheapest solutions that repeat no state",
    "steps FROM..TO: Show only these steps, counted from 1: 10..20, 10.., ..20 or 10",
    "work-dir DIR: Search breadth first with the layers in this folder, in little memory; the same command resumes",
    "hosts FILE: Share the search among processes, one at each HOST:PORT line of this file",
    "secret FILE: 16 bytes or more that every process knows; --hosts needs it beyond loopback",
    "process I: Which line of --hosts is this process, from 0; process 0 prints the result",
    "solution FILE: The JSON of solve, or one action a line (after the start, if the puzzle has several); - for standard input [required]",
    "samples N: The most states to examine; a larger space is sampled [default: 50000]",
    "sample-seed S: Which sample to take [default: 1]",
    "format FORMAT: The form of the output [default: text]",
    "html FILE: Write a page that shows the result",
    "svg FILE: Write a picture: the last step of a solution, or the graph of a small space",
    "dot FILE: Write the state graph for Graphviz; --node-limit keeps it to the part near the start",
    "encoding LABEL: The encoding of the files, such as windows-1251 [default: Unicode, or a guess]",
];

/// The options that write a file.
pub(super) const OUTPUTS: &[&str] = &["html", "svg", "dot"];
/// The options that give a search a work folder or peers, which must be those of the same instance.
pub(super) const SHARING: &[&str] = &["work-dir", "hosts"];

const LINE: &str = "format line";

/// An option, why it rules out some others, and those others.
const CONFLICTS: [(&str, &str, &[&str]); 6] = [
    (LINE, "gives the last state alone", &["top", "steps", "full", "summary", "explain"]),
    ("summary", "shows no steps", &["steps", "full"]),
    ("top", "gives a list", &["steps", "full", "html", "svg", "improve"]),
    ("distinct", "counts classes, which are not drawn", &["dot", "html", "svg"]),
    ("dot", "is kept small by --node-limit", &["depth-limit"]),
    ("dot", "holds its graph in memory", SHARING),
];

/// The name of an option's value, and its help.
fn entry(name: &str) -> Option<(&'static str, &'static str)> {
    let mut rests = OPTIONS.iter().filter_map(|option| option.strip_prefix(name));
    let (value, help) = rests.find(|rest| rest.starts_with([' ', ':']))?.split_once(": ")?;
    Some((value.trim_start(), help))
}

/// The option of this name. Its id begins with a dot, so that it is never that of a puzzle's field.
pub(super) fn argument(name: &'static str, formats: &[Format]) -> Arg {
    let (value, help) = entry(name).expect("the name is an option's");
    let argument = Arg::new(format!(".{name}")).long(name).help(help);
    if value.is_empty() {
        return argument.action(ArgAction::SetTrue);
    }
    let argument = argument.value_name(value);
    let strategies = || one_of(&Strategy::ALL.iter().map(|&it| (it.name(), it)).collect_vec());
    let path = |it: Arg, hint: ValueHint| it.value_parser(value_parser!(PathBuf)).value_hint(hint);
    let format_name = |format| ["text", "json", "csv", "markdown", "line"][format as usize];
    let parser: ValueParser = match (name, value) {
        (_, "FILE") => return path(argument, ValueHint::FilePath),
        (_, "DIR") => return path(argument, ValueHint::DirPath),
        ("strategies", _) => {
            let list = argument.value_delimiter(',').action(ArgAction::Append);
            return list.value_parser(strategies());
        }
        ("strategy", _) => strategies(),
        ("objective", _) => one_of(&OBJECTIVES),
        ("store", _) => one_of(&STORES),
        ("symmetry", _) => one_of(&[("auto", true), ("off", false)]),
        ("format", _) => one_of(&formats.iter().map(|&it| (format_name(it), it)).collect_vec()),
        ("weight", _) => value_parser!(f64).into(),
        ("time-limit", _) => time.into(),
        ("memory-limit", _) => bytes.into(),
        ("cost-limit", _) => cost.into(),
        ("steps", _) => step_range.into(),
        ("encoding", _) => encoding.into(),
        ("limit" | "top" | "samples", _) => positive.into(),
        _ => quantity.into(),
    };
    argument.value_parser(parser)
}

const STORES: [(&str, Store); 3] =
    [("auto", Store::Auto), ("hashed", Store::Hashed), ("ranked", Store::Ranked)];
pub(super) const OBJECTIVES: [(&str, Objective); 3] =
    [("shortest", Objective::Shortest), ("longest", Objective::Longest), ("any", Objective::Any)];

/// One command line: its command, its puzzle, and its options by name.
pub(super) struct Options<'a> {
    pub(super) command: &'static str,
    pub(super) puzzle: &'static str,
    takes_tables: bool,
    pub(super) matches: &'a ArgMatches,
    /// The names of the options that were given.
    given: Vec<&'a str>,
    pub(super) format: Format,
    pub(super) objective: Objective,
    /// The memory limit. Under `ulimit -v` there is always one, since to pass that aborts the process.
    pub(super) memory: Option<u64>,
    pub(super) reading: Arc<Reading>,
}

impl<'a> Options<'a> {
    /// `own` is the puzzle's objective.
    pub(super) fn new(
        [command, puzzle]: [&'static str; 2],
        own: Objective,
        takes_tables: bool,
        matches: &'a ArgMatches,
    ) -> Self {
        let ids = matches.ids().map(clap::Id::as_str);
        let ids = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
        let given = ids.filter_map(|id| id.strip_prefix('.')).collect_vec();
        let format = matches.get_one(".format").copied().unwrap_or(Format::Text);
        let limit = matches.get_one(".memory-limit").copied();
        let memory = limit.into_iter().chain(memory::within_ulimit()).min();

        // A question about costs needs the shortest objective, if the puzzle's own ignores costs.
        let is_about_costs = given.contains(&"top") || given.contains(&"cost-limit");
        let is_shortest = own == Objective::Any && is_about_costs || command == "distances";
        let asked = given.contains(&"objective").then(|| matches.get_one(".objective")).flatten();
        let objective = *asked.unwrap_or(if is_shortest { &Objective::Shortest } else { &own });
        let is_shared = SHARING.iter().any(|name| given.contains(name));
        let reading = Reading::new(matches.get_one(".encoding").copied(), is_shared);
        Self { command, puzzle, takes_tables, matches, given, format, objective, memory, reading }
    }

    /// Why the options cannot be given together, if they cannot.
    pub(super) fn contradiction(&self) -> Option<String> {
        for (name, reason, others) in CONFLICTS {
            let applies = if name == LINE { self.format == Format::Line } else { self.has(name) };
            if let Some(other) = others.iter().find(|other| applies && self.has(other)) {
                return Some(format!("--{name} {reason}, so it takes no --{other}"));
            }
        }
        let ranks = self.has("objective") && self.objective != Objective::Any;
        let why = if self.command == "count" && ranks && !self.has("best") {
            "--objective says which solutions are best, so it needs --best"
        } else if self.has("top") && self.objective != Objective::Shortest {
            "--top lists the cheapest solutions, so it needs --objective shortest"
        } else if self.has("hosts") != self.has("process") {
            "--hosts and --process must be given together"
        } else if self.has("secret") && !self.has("hosts") {
            "--secret needs --hosts"
        } else {
            return None;
        };
        Some(why.to_owned())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        debug_assert!(entry(name).is_some());
        self.given.contains(&name)
    }

    pub(super) fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.has(name))
    }

    /// The value of an option that was given. A whole number is a `u64`.
    pub(super) fn get<T: Clone + Send + Sync + 'static>(&self, name: &str) -> Option<T> {
        self.has(name).then(|| self.matches.get_one(&format!(".{name}")).cloned())?
    }

    pub(super) fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name)
    }

    /// A number of things in memory.
    pub(super) fn size(&self, name: &str) -> Option<usize> {
        self.get(name).map(|size: u64| size.try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn strategies(&self) -> Vec<Strategy> {
        let given = self.matches.get_many(".strategies");
        given.map_or_else(|| Strategy::ALL[1..].to_vec(), |given| given.copied().collect())
    }

    /// Whether another process prints the result, and writes the files.
    pub(super) fn is_silent(&self) -> bool {
        self.size("process") > Some(0)
    }

    /// The search that they ask for. Call it once the problem is built, since the memory limit is
    /// for the whole process and the search gets what is left.
    pub(super) fn search(&self) -> Search {
        fn with<T>(search: Search, value: Option<T>, set: fn(Search, T) -> Search) -> Search {
            value.into_iter().fold(search, set)
        }
        let left = |limit: u64| limit.saturating_sub(memory::resident().unwrap_or(0));
        let search = Search::new().objective(self.objective).distinct(self.has("distinct"));
        let search = with(search, self.get("strategy"), Search::strategy);
        let search = with(search, self.get("store"), Search::store);
        let search = with(search, self.get("symmetry"), Search::symmetry);
        let search = with(search, self.get("weight"), Search::weight);
        let search = with(search, self.size("width"), Search::beam_width);
        let search = with(search, self.size("threads"), Search::threads);
        let search = with(search, self.get::<Option<Duration>>("time-limit"), Search::time_limit);
        let search = with(search, self.memory.map(left), Search::memory_limit);
        let search = with(search, self.get("node-limit"), Search::node_limit);
        let search = with(search, self.get("depth-limit"), Search::depth_limit);
        let search = with(search, self.get("limit"), Search::count_limit);
        let tables = self.takes_tables.then(|| self.tables());
        let search = with(search, tables, Search::tables);
        with(search, self.get("cost-limit"), |search, cost| match cost {
            Amount::Whole(cost) => search.cost_limit(cost),
            Amount::Decimal(cost) => search.cost_limit(cost),
        })
    }

    fn tables(&self) -> Tables {
        match self.path("tables") {
            Some(folder) if folder.as_os_str().eq_ignore_ascii_case("none") => None,
            Some(folder) => Some(Tables::in_folder(folder)),
            None => cache_folder().map(|folder| Tables::in_folder(folder).capped_at(CACHE_BYTES)),
        }
        .unwrap_or_else(Tables::in_memory)
    }
}

/// It holds the 24-puzzle's tables for any one goal twice over.
const CACHE_BYTES: u64 = 2_000_000_000;

pub(super) fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("statewalk"))
}

fn one_of<T: Copy + Send + Sync + 'static>(choices: &[(&'static str, T)]) -> ValueParser {
    let (names, values): (_, Vec<T>) = choices.iter().copied().unzip();
    NameParser(names).map(move |at| values[at]).into()
}

/// Finds a name in a list, in any letter case, with or without its hyphens.
#[derive(Clone)]
struct NameParser(Vec<&'static str>);

impl TypedValueParser for NameParser {
    type Value = usize;

    fn parse_ref(&self, of: &Command, arg: Option<&Arg>, it: &OsStr) -> Result<usize, clap::Error> {
        let fold = |it: &str| it.to_lowercase().replace(['-', '_', ' '], "").replace('*', "star");
        let names = self.0.clone();
        let parse = move |text: &str| {
            let error = InputError::new(format!("it must be one of {}", names.join(", ")));
            let found = names.iter().position(|name| fold(name) == fold(text));
            found.ok_or_else(|| error.suggest(text, names.iter().copied()))
        };
        parse.parse_ref(of, arg, it)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|&name| PossibleValue::new(name))))
    }
}

/// A whole number, whose thousands may be set apart as the output sets them.
fn quantity(text: &str) -> Result<u64, &'static str> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let is_grouped = !groups[0].is_empty()
        && (groups.len() == 1 || !groups[0].starts_with('0'))
        && groups[1..].iter().all(|group| group.len() == 3);
    let number = is_grouped.then(|| groups.concat().parse().ok()).flatten();
    number.ok_or("it must be a whole number that fits in 64 bits, such as 50000 or 50,000")
}

/// A whole number keeps every digit, which as an `f64` it might not.
fn cost(text: &str) -> Result<Amount, &'static str> {
    let decimal = || text.trim().parse().ok().filter(|cost| (0.0..=f64::MAX).contains(cost));
    let cost = quantity(text).ok().map(Amount::Whole).or_else(|| decimal().map(Amount::Decimal));
    cost.ok_or("a cost is a number of at least 0, such as 40 or 2.5")
}

/// A [`quantity`] of at least 1.
fn positive(text: &str) -> Result<u64, &'static str> {
    Some(quantity(text)?).filter(|&number| number > 0).ok_or("it must be at least 1")
}

/// The first and last steps to show, counted from 1.
fn step_range(text: &str) -> Result<[u64; 2], &'static str> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let number = |text| quantity(text).map_err(|_| "give the first and the last step, as in 2..4");
    let end = |text, open| if str::is_empty(text) { Ok(open) } else { number(text) };
    match (end(from.trim(), 1)?, end(to.trim_start_matches('=').trim(), u64::MAX)?) {
        (0, _) => Err("steps are counted from 1"),
        (from, to) if from > to => Err("the first step comes after the last"),
        (from, to) => Ok([from, to]),
    }
}

fn time(text: &str) -> Result<Option<Duration>, &'static str> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let limit = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // In lower case, since `10M` would be ten months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    limit.map(Some).ok_or("a time is such as 2, 500ms, 1.5s, 10m or none")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    // A bare 512 is more likely megabytes than bytes, so it is not guessed at.
    let is_bare = text.parse::<f64>().is_ok_and(|number| number < f64::from(1 << 20));
    let size = text.parse::<bytesize::ByteSize>().ok().filter(|_| !is_bare);
    size.map(|size| size.as_u64()).ok_or("a size has a unit, as in 512MB or 2GiB")
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes())
        .ok_or("give a label such as utf-8, utf-16le, windows-1251, latin2 or shift_jis")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_with_or_without_a_unit() {
        for (text, millis) in [("2", 2000), ("500ms", 500), ("1.5s", 1500), ("10M", 600_000)] {
            assert_eq!(time(text), Ok(Some(Duration::from_millis(millis))), "{text}");
        }
        assert_eq!(time("None"), Ok(None));
        for text in ["", "-1", "NaN", "inf", "1e400", "soon", "1,5"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_need_a_unit_where_they_could_be_mistaken() {
        assert_eq!(bytes("512MB"), Ok(512_000_000));
        assert_eq!(bytes("1.5 gib"), Ok(3 << 29));
        assert_eq!(bytes("67108864"), Ok(64 << 20));
        for text in ["512", "", "-1MB", "lots"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_decimal_comma_is_not_taken_for_thousands() {
        assert_eq!(quantity("1,000_000"), Ok(1_000_000_u64));
        assert!(quantity("1,5").is_err());
    }
}
