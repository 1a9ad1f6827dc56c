//! The commands, and what is done around each: files, limits and many instances.

mod check;
mod compare;
mod count;
mod distances;
mod explore;
pub(super) mod list;
mod listing;
mod saved;
mod solve;
pub(super) mod tables;
mod verify;

use std::fmt;
use std::path::PathBuf;

use clap::ArgMatches;
use itertools::Itertools;

use super::batch::{Batch, Lines};
use super::context::{Context, begin_json};
use super::exit::{Ending, Failure};
use super::input::{Reading, Source};
use super::instance::Instance;
use super::json::Object;
use super::large::{self, Identity};
use super::options::Format::{self, Csv, Json, Line, Markdown, Text};
use super::options::Options;
use super::output::Output;
use super::puzzle::{Instances, Plugin, Receiver, Visitor, own_values};
use super::watchdog::Watchdog;
use super::{abort, file};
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
    run: fn(&Context<'_>, &mut Output) -> Ending,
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

    /// Runs it on the instance or instances that the matches name.
    pub(super) fn run(&self, plugin: &Plugin, matches: &ArgMatches) -> Ending {
        abort::handle_signals();
        let reading = &Reading::new(matches);
        reading.during(|| self.run_with(plugin, matches, reading))
    }

    fn run_with(&self, plugin: &Plugin, matches: &ArgMatches, reading: &Reading) -> Ending {
        let options = &Options::new(self.name, matches, plugin.objective)?;
        let paths = |names: &[&str]| names.iter().filter_map(|it| options.path(it)).collect_vec();
        let outputs = paths(&["html", "svg", "dot"]);
        let own = own_values::<PathBuf>(matches).into_iter().cloned();
        file::check(&outputs, own.chain(paths(&["each", "improve", "hosts", "secret"])))?;

        let _watchdog = options.memory_limit.and_then(|limit| {
            Output::set_fallback(|out| self.write_unanswered(out, plugin, options));
            Watchdog::start(limit)
        });
        let is_large = options.has_any(&["work-dir", "hosts"]);
        let identity = is_large.then(|| Identity::begin(plugin, matches, reading));
        let mut invocation = Invocation { task: self, plugin, options, reading, outputs, identity };
        let Some(list) = options.path("each") else {
            return plugin.build(matches, Visitor::new(options.purpose, &mut invocation));
        };
        let source = Source::read(list)?;
        let visitor = Visitor::new(options.purpose, &mut invocation);
        if let Some(built) = (plugin.from_file)(matches, &source, visitor) {
            return built?;
        }
        let lines = Lines::new(&source, plugin, matches)?;
        file::check(&invocation.outputs, lines.words())?;
        lines.visit(|lines| invocation.many(lines))
    }

    fn write_unanswered(
        &self,
        out: &mut Output,
        plugin: &Plugin,
        options: &Options<'_>,
    ) -> fmt::Result {
        let is_printed = options.format == Json && !options.has("each") && !options.is_silent();
        let Some(write) = self.unanswered.filter(|_| is_printed) else { return Ok(()) };
        let mut object = begin_json(out, plugin.name, None)?;
        write(&mut object, options).and_then(|()| object.end())
    }
}

/// A command line that lacks only its instance.
struct Invocation<'a> {
    task: &'a Task,
    plugin: &'a Plugin,
    options: &'a Options<'a>,
    reading: &'a Reading,
    outputs: Vec<PathBuf>,
    /// `None` without a work folder or hosts.
    identity: Option<Identity>,
}

impl Invocation<'_> {
    /// Call it once the puzzle has read its files.
    fn search(&self) -> Result<Search, Failure> {
        file::check(&self.outputs, self.reading.paths())?;
        let mut search = self.options.search();
        if self.task.options().contains(&"tables") {
            search = search.tables(self.options.tables());
        }
        match &self.identity {
            Some(identity) => large::apply(search, self.options, identity),
            None => Ok(search),
        }
    }
}

impl Receiver for Invocation<'_> {
    fn one(&mut self, instance: &dyn Instance) -> Ending {
        let Self { task, plugin, options, .. } = *self;
        let search = &self.search()?;
        let mut out = if options.is_silent() { Output::nowhere() } else { Output::stdout() };
        // A constraint puzzle's file may hold one instance or many, and a reader takes both alike.
        out.has_json_lines =
            plugin.objective == Objective::Any && matches!(task.name, "solve" | "count");
        (task.run)(
            &Context { puzzle: plugin.name, instance, options, search, batch: None },
            &mut out,
        )
    }

    fn many(&mut self, instances: &Instances<'_>) -> Ending {
        let Self { task, plugin, options, .. } = *self;
        let refuse = |why| Err(Failure::new(format!("there are many instances, and {why}")));
        let build = &|index, visitor: Visitor<'_>| {
            self.reading.during(|| (instances.build)(index, visitor))
        };
        let instances = &Instances { build, ..*instances };
        let batch = Batch { puzzle: plugin.name, options, instances };
        match task.name {
            _ if self.identity.is_some() => refuse("--work-dir and --hosts serve one"),
            "compare" => compare::run_each(&batch, &self.search()?),
            "solve" if !self.outputs.is_empty() => refuse("--html and --svg show one"),
            "solve" if options.has("improve") => refuse("--improve serves one"),
            "solve" | "count" => batch.run(task.run, &self.search()?),
            _ => refuse("only solve, count and compare take more than one"),
        }
    }
}
