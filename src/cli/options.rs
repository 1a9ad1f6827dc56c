//! Every option of the commands: how it is written and read, and what it asks of a search.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::ValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, ValueHint, value_parser};
use etcetera::BaseStrategy;

use super::exit::Failure;
use super::puzzle::Purpose;
use super::values::{NameParser, bytes, cost, positive, quantity, step_range, time};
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

/// The options that take no value, and their help.
const FLAGS: &[(&str, &str)] = &[
    ("explain", "Show each step that ran, why, what it spent and found, and the unused abilities"),
    ("clear", "Remove them"),
    ("summary", "Leave out the actions"),
    ("full", "Show a long solution in full"),
    ("best", "Only the optimal solutions, or the states that lie on one"),
    ("list", "Print each solution as it is found"),
    ("distinct", "Count classes that are alike under the puzzle's symmetry"),
];

/// The options that take a value: each one's name, its value's name, and its help.
const VALUED: &[(&str, &str, &str)] = &[
    (
        "objective",
        "OBJECTIVE",
        "Which paths are best; with any, the first found will do [default: the puzzle's own]",
    ),
    (
        "each",
        "FILE",
        "Take an instance from each line of this file, with the other options shared; - for standard input",
    ),
    (
        "improve",
        "FILE",
        "Begin from this solution, in a form that verify reads, and look for a better one",
    ),
    ("strategy", "NAME", "How to search [default: auto]"),
    ("strategies", "A,B,C", "The strategies to run [default: all but auto]"),
    ("store", "STORE", "How to remember states [default: auto]"),
    (
        "symmetry",
        "MODE",
        "Whether to use the puzzle's symmetry; the results are the same [default: auto]",
    ),
    ("weight", "FACTOR", "The factor on the heuristic in weighted-astar [default: 2]"),
    ("width", "N", "The states that beam keeps of each layer [default: 1000]"),
    (
        "tables",
        "DIR",
        "Where to keep pattern databases, or none to build them again in each run [default: statewalk in the user's cache folder, which is kept within 2 GB]",
    ),
    ("threads", "N", "The most threads to use [default: one for each core]"),
    (
        "time-limit",
        "TIME",
        "Stop after this long: 2, 500ms, 1.5s, 10m or none [default: none, but 10s for a search that holds a solution, and for each strategy in a comparison]",
    ),
    (
        "memory-limit",
        "SIZE",
        "Keep the process within this much memory: 512MB, 2GiB [default: three quarters of what is free]",
    ),
    ("node-limit", "N", "Stop after expanding this many states"),
    ("cost-limit", "COST", "Go no further than this cost"),
    ("depth-limit", "N", "Count only the layers from depth 0 to this one"),
    ("limit", "N", "Stop at this many solutions"),
    ("top", "K", "List the K cheapest solutions that repeat no state"),
    ("steps", "FROM..TO", "Show only these steps, counted from 1: 10..20, 10.., ..20 or 10"),
    (
        "work-dir",
        "DIR",
        "Search breadth first with the layers in this folder, in little memory; the same command resumes",
    ),
    ("hosts", "FILE", "Share the search among processes, one at each HOST:PORT line of this file"),
    (
        "secret",
        "FILE",
        "16 bytes or more that every process knows; --hosts needs it beyond loopback",
    ),
    ("process", "I", "Which line of --hosts is this process, from 0; process 0 prints the result"),
    (
        "solution",
        "FILE",
        "The JSON of solve, or one action a line (after the start, if the puzzle has several); - for standard input [required]",
    ),
    ("samples", "N", "The most states to examine; a larger space is sampled [default: 50000]"),
    ("sample-seed", "S", "Which sample to take [default: 1]"),
    ("format", "FORMAT", "The form of the output [default: text]"),
    ("html", "FILE", "Write a page that shows the result"),
    ("svg", "FILE", "Write a picture: the last step of a solution, or the graph of a small space"),
    (
        "dot",
        "FILE",
        "Write the state graph for Graphviz; --node-limit keeps it to the part near the start",
    ),
];

/// An option, why it rules out some others, and those others.
const CONFLICTS: [(&str, &str, &[&str]); 5] = [
    ("summary", "shows no steps", &["steps", "full"]),
    ("top", "gives a list", &["steps", "full", "html", "svg", "improve"]),
    ("distinct", "counts classes, which are not drawn", &["dot", "html", "svg"]),
    ("dot", "is kept small by --node-limit", &["depth-limit"]),
    ("dot", "holds its graph in memory", &["work-dir", "hosts"]),
];

/// The option of this name. Its id begins with a dot, so that it is never that of a puzzle's field.
pub(super) fn argument(name: &'static str, formats: &[Format]) -> Arg {
    let argument = Arg::new(format!(".{name}")).long(name);
    if let Some(&(_, help)) = FLAGS.iter().find(|flag| flag.0 == name) {
        return argument.help(help).action(ArgAction::SetTrue);
    }
    let &(_, value, help) = VALUED.iter().find(|it| it.0 == name).expect("the name is an option's");
    let argument = argument.help(help).value_name(value);
    let strategies = || NameParser::parser(Strategy::ALL.iter().map(|&it| (it.name(), it)));
    let format_name = |format| ["text", "json", "csv", "markdown", "line"][format as usize];
    let parser: ValueParser = match (name, value) {
        (_, "FILE" | "DIR") => {
            let hint = if value == "DIR" { ValueHint::DirPath } else { ValueHint::FilePath };
            return argument.value_parser(value_parser!(PathBuf)).value_hint(hint);
        }
        ("strategies", _) => {
            return argument
                .value_parser(strategies())
                .value_delimiter(',')
                .action(ArgAction::Append);
        }
        ("strategy", _) => strategies(),
        ("objective", _) => NameParser::parser(OBJECTIVES),
        ("store", _) => NameParser::parser([
            ("auto", Store::Auto),
            ("hashed", Store::Hashed),
            ("ranked", Store::Ranked),
        ]),
        ("symmetry", _) => NameParser::parser([("auto", true), ("off", false)]),
        ("format", _) => NameParser::parser(formats.iter().map(|&it| (format_name(it), it))),
        ("weight", _) => value_parser!(f64).into(),
        ("time-limit", _) => time.into(),
        ("memory-limit", _) => bytes.into(),
        ("cost-limit", _) => cost.into(),
        ("steps", _) => step_range.into(),
        ("limit" | "top" | "samples", _) => positive.into(),
        _ => quantity.into(),
    };
    argument.value_parser(parser)
}

pub(super) const OBJECTIVES: [(&str, Objective); 3] =
    [("shortest", Objective::Shortest), ("longest", Objective::Longest), ("any", Objective::Any)];

/// The options of one command line, by name.
pub(super) struct Options<'a> {
    matches: &'a ArgMatches,
    /// The names of those that were given.
    given: Vec<&'a str>,
    pub(super) format: Format,
    pub(super) purpose: Purpose,
    /// Under `ulimit -v` there is always one, since to pass that would abort the process.
    pub(super) memory_limit: Option<u64>,
}

impl<'a> Options<'a> {
    /// Refuses options that contradict each other. `own` is the puzzle's objective.
    pub(super) fn new(
        command: &str,
        matches: &'a ArgMatches,
        own: Objective,
    ) -> Result<Self, Failure> {
        let ids = matches.ids().map(clap::Id::as_str);
        let ids = ids.filter(|id| matches.value_source(id) == Some(ValueSource::CommandLine));
        let given = ids.filter_map(|id| id.strip_prefix('.')).collect();
        let purpose = Purpose {
            objective: own,
            counts: matches!(command, "count" | "check"),
            is_distinct: false,
        };
        let mut options =
            Self { matches, given, format: Format::Text, purpose, memory_limit: None };
        options.memory_limit =
            options.get("memory-limit").into_iter().chain(memory::within_ulimit()).min();
        options.format = options.get("format").unwrap_or(Format::Text);
        options.purpose.is_distinct = options.has("distinct");

        // A question about costs needs the shortest objective, if the puzzle's own ignores costs.
        let is_about_costs = own == Objective::Any && options.has_any(&["top", "cost-limit"]);
        let default =
            if is_about_costs || command == "distances" { Objective::Shortest } else { own };
        options.purpose.objective = options.get("objective").unwrap_or(default);
        options.contradiction(command).map_or(Ok(options), |why| Err(Failure::new(why)))
    }

    fn contradiction(&self, command: &str) -> Option<String> {
        for (name, reason, others) in CONFLICTS {
            if let Some(other) = others.iter().find(|other| self.has(name) && self.has(other)) {
                return Some(format!("--{name} {reason}, so it takes no --{other}"));
            }
        }
        let objective = self.purpose.objective;
        let ranks = self.has("objective") && objective != Objective::Any;
        let why = if command == "count" && ranks && !self.has("best") {
            "--objective says which solutions are best, so it needs --best"
        } else if self.has("top") && objective != Objective::Shortest {
            "--top lists the cheapest solutions, so it needs --objective shortest"
        } else if self.has("hosts") != self.has("process") {
            "--hosts and --process must be given together"
        } else if self.has("secret") && !self.has("hosts") {
            "--secret needs --hosts"
        } else if self.format == Format::Line
            && self.has_any(&["top", "steps", "full", "summary", "explain"])
        {
            "--format line gives the last state alone, so it takes no --top, --steps, --full, --summary or --explain"
        } else {
            return None;
        };
        Some(why.to_owned())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        debug_assert!(FLAGS.iter().any(|it| it.0 == name) || VALUED.iter().any(|it| it.0 == name));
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
        let search = Search::new().objective(self.purpose.objective).distinct(self.has("distinct"));
        let search = with(search, self.get("strategy"), Search::strategy);
        let search = with(search, self.get("store"), Search::store);
        let search = with(search, self.get("symmetry"), Search::symmetry);
        let search = with(search, self.get("weight"), Search::weight);
        let search = with(search, self.size("width"), Search::beam_width);
        let search = with(search, self.size("threads"), Search::threads);
        let search = with(search, self.get::<Option<Duration>>("time-limit"), Search::time_limit);
        let search = with(search, self.memory_limit.map(left), Search::memory_limit);
        let search = with(search, self.get("node-limit"), Search::node_limit);
        let search = with(search, self.get("depth-limit"), Search::depth_limit);
        let search = with(search, self.get("limit"), Search::count_limit);
        with(search, self.get("cost-limit"), |search, cost| match cost {
            Amount::Whole(cost) => search.cost_limit(cost),
            Amount::Decimal(cost) => search.cost_limit(cost),
        })
    }

    pub(super) fn tables(&self) -> Tables {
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
