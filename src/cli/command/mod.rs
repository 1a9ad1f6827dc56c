//! The commands, and what is done around each: files, limits and many instances.

mod check;
mod compare;
mod count;
mod distances;
mod explore;
mod solve;
mod verify;

use std::ffi::OsStr;
use std::fmt;
use std::path::PathBuf;

use clap::ArgMatches;
use clap::parser::ValueSource;
use itertools::Itertools;

use super::context::Context;
use super::exit::{self, Ending, Watchdog};
use super::format::Object;
use super::input::{InputError, Source};
use super::instance::Instance;
use super::options::Format::{self, Csv, Json, Line, Markdown, Text};
use super::options::{OUTPUTS, Options, SHARING};
use super::output::Output;
use super::puzzle::{Instances, Plugin, own_values};
use super::{Visitor, batch, file};
use crate::run::lock;
use crate::{Objective, Search};

/// A command that runs on an instance.
pub(super) struct Task {
    pub(super) name: &'static str,
    pub(super) about: &'static str,
    /// The names of its options, with a space between each two.
    options: &'static str,
    pub(super) formats: &'static [Format],
    /// Options for the examples in its help.
    examples: &'static [&'static str],
    run: batch::RunOne,
    /// Writes the JSON of a run that ran out of memory before it had any result.
    unanswered: Option<fn(&mut Object<'_>, &Options<'_>) -> fmt::Result>,
}

pub(super) static TASKS: [Task; 7] = [
    Task {
        name: "solve",
        about: "Find the best solution",
        options: "objective each strategy store symmetry weight width tables threads time-limit \
                  memory-limit node-limit work-dir cost-limit top improve summary steps full explain \
                  format html svg",
        formats: &[Text, Json, Line],
        examples: &["", "--strategy bfs --summary", "--format json", "--html solution.html"],
        run: solve::run,
        unanswered: Some(solve::unanswered),
    },
    Task {
        name: "compare",
        about: "Run every strategy, and compare their answers, time and memory",
        options: "objective each strategies store symmetry weight width tables threads time-limit \
                  memory-limit node-limit format html",
        formats: &[Text, Json, Csv, Markdown],
        examples: &["", "--strategies bfs,dfs --format csv", "--html comparison.html"],
        run: compare::run,
        unanswered: None,
    },
    Task {
        name: "count",
        about: "Count the solutions that repeat no state, or list them",
        options: "best list limit distinct objective each symmetry threads time-limit memory-limit \
                  node-limit hosts process secret explain format",
        formats: &[Text, Json],
        examples: &["--best", "--best --list"],
        run: count::run,
        unanswered: Some(count::unanswered),
    },
    Task {
        name: "explore",
        about: "Count the states at each depth from the start, whatever the goal",
        options: "depth-limit distinct symmetry store threads time-limit memory-limit node-limit \
                  work-dir hosts process secret explain format dot html svg",
        formats: &[Text, Json],
        examples: &["", "--html states.html", "--dot states.dot"],
        run: explore::run,
        unanswered: Some(explore::unanswered),
    },
    Task {
        name: "distances",
        about: "Give the least cost from the start to each state, nearest first, whatever the goal",
        options: "best cost-limit threads time-limit memory-limit node-limit format",
        formats: &[Text, Json, Csv],
        examples: &["", "--best --format csv"],
        run: distances::run,
        unanswered: Some(distances::unanswered),
    },
    Task {
        name: "verify",
        about: "Replay a solution, and name its first illegal step",
        options: "solution objective memory-limit format",
        formats: &[Text, Json],
        examples: &["--solution solution.json"],
        run: verify::run,
        unanswered: None,
    },
    Task {
        name: "check",
        about: "Test the laws that the engines rely on the puzzle to keep",
        options: "samples sample-seed time-limit memory-limit format",
        formats: &[Text, Json],
        examples: &["", "--samples 1000 --sample-seed 7"],
        run: check::run,
        unanswered: None,
    },
];

impl Task {
    pub(super) fn named(name: &str) -> Option<&'static Self> {
        TASKS.iter().find(|task| task.name == name)
    }

    pub(super) fn options(&self) -> impl Iterator<Item = &'static str> {
        self.options.split(' ')
    }

    /// Options for its examples. They suit any puzzle that has this objective.
    pub(super) fn example_flags(&self, objective: Objective) -> &'static [&'static str] {
        match (self.name, objective) {
            ("solve", Objective::Any) => &["", "--full", "--format json", "--html solution.html"],
            ("count", Objective::Any) => &["", "--list", "--format json"],
            _ => self.examples,
        }
    }
}

/// Runs a command on the instance or instances that its options name.
pub(super) fn run(task: &Task, plugin: &Plugin, matches: &ArgMatches) -> Ending {
    let takes_tables = task.options().contains(&"tables");
    let options = &Options::new([task.name, plugin.name], plugin.objective, takes_tables, matches);
    exit::handle_signals();
    options.contradiction().map_or(Ok(()), Err)?;
    let inputs = ["each", "improve", "hosts", "secret"].iter().filter_map(|it| options.path(it));
    file::check(options, &mut own_values::<PathBuf>(matches).into_iter().cloned().chain(inputs))?;

    let _watchdog = options.memory.and_then(|limit| {
        let is_printed = options.format == Json && !options.has("each") && !options.is_silent();
        Output::set_fallback(|out| {
            let Some(write) = task.unanswered.filter(|_| is_printed) else { return Ok(()) };
            let mut object = Object::about(out, plugin.name, None)?;
            write(&mut object, options).and_then(|()| object.end())
        });
        Watchdog::start(limit)
    });
    options.reading.during(|| {
        let one = &mut |instance: &dyn Instance| run_one(task, plugin, options, instance);
        let many = &|instances: &Instances<'_>| run_many(task, plugin, instances);
        let visitor = Visitor::new(options, one, Some(many));
        let Some(list) = options.path("each") else { return plugin.build(matches, visitor) };
        let source = &Source::read(list)?;
        match (plugin.from_file)(matches, source, visitor) {
            Some(built) => built?.0,
            None => batch::each_line(plugin, options, source, many),
        }
    })
}

fn run_one(task: &Task, plugin: &Plugin, options: &Options<'_>, instance: &dyn Instance) -> Ending {
    let search = &search(plugin, options)?;
    let discard = || Output::new(Box::new(|_| Ok(())));
    let mut out = if options.is_silent() { discard() } else { Output::stdout() };
    // A constraint puzzle's file may hold one instance or many, and a reader takes both alike.
    out.has_json_lines =
        plugin.objective == Objective::Any && matches!(task.name, "solve" | "count");
    (task.run)(&Context { instance, options, search, place: None, memory: None }, &mut out)
}

fn run_many(task: &Task, plugin: &Plugin, instances: &Instances<'_>) -> Ending {
    let options = instances.options;
    let refuse = |why| Err(format!("there are many instances, and {why}").into());
    match options.command {
        _ if options.has_any(SHARING) => refuse("--work-dir and --hosts serve one"),
        "compare" => compare::run_each(instances, &search(plugin, options)?),
        "solve" if options.has_any(OUTPUTS) => refuse("--html and --svg show one"),
        "solve" if options.has("improve") => refuse("--improve serves one"),
        "solve" | "count" => batch::run(task.run, instances, &search(plugin, options)?),
        _ => refuse("only solve, count and compare take more than one"),
    }
}

/// Call it once the puzzle has read its files.
fn search(plugin: &Plugin, options: &Options<'_>) -> Ending<Search> {
    file::check(options, &mut lock(&options.reading.paths).iter().cloned())?;
    let mut search = options.search();
    // There is a digest only with a work folder or peers.
    let Some(digest) = &options.reading.digest else { return Ok(search) };
    let instance = &identity(plugin, options.matches, *lock(digest));
    if let Some(file) = options.path("secret") {
        search = search.secret(Source::read(file)?.text().trim());
    }
    if let Some(folder) = options.path("work-dir") {
        search = search.work_dir(folder, instance);
    }
    if let Some((file, process)) = options.path("hosts").zip(options.size("process")) {
        search = search.hosts(addresses(&Source::read(file)?)?, process, instance);
    }
    Ok(search.rules(plugin.rules))
}

/// What tells the instance from any other: its puzzle, its arguments and the digest of the files that
/// it has read. Work folders keep a hash of this text, so it must not change.
fn identity(plugin: &Plugin, matches: &ArgMatches, digest: u64) -> String {
    let command = (plugin.arguments)();
    let given = command.get_arguments().filter_map(|argument| {
        let id = argument.get_id().as_str();
        matches.value_source(id).filter(|&it| it != ValueSource::DefaultValue)?;
        let mut values = matches.get_raw(id).into_iter().flatten().map(OsStr::to_string_lossy);
        Some((argument.get_long().unwrap_or_default(), values.join("\0")))
    });
    let mut lines = given.sorted_by_key(|it| it.0).map(|(name, it)| format!("\n{name}={it}"));
    format!("{}{}\n{digest:016x}", plugin.name, lines.join(""))
}

fn addresses(source: &Source) -> Result<Vec<&str>, InputError> {
    let is_address = |line: &str| {
        let (host, port) = line.rsplit_once(':').unwrap_or_default();
        !host.is_empty() && !host.contains(' ') && port.parse::<std::num::NonZeroU16>().is_ok()
    };
    match (source.lines().find(|line| !is_address(line)), source.lines().duplicates().next()) {
        (Some(line), _) => Err(source.error(line, "a line is HOST:PORT, as in 10.0.0.1:7000")),
        (_, Some(line)) => Err(source.error(line, "each process needs an address of its own")),
        _ => Ok(source.lines().collect()),
    }
}
