//! The commands.

mod check;
mod compare;
mod count;
mod distances;
mod explore;
pub(super) mod list;
mod listing;
mod solve;
mod top;
mod verify;

use std::fmt;
use std::path::PathBuf;

use serde_json::json;

use super::batch::Batch;
use super::context::{Context, begin_json};
use super::exit::{Ending, Failure};
use super::file;
use super::instance::Instance;
use super::large::{Identity, Large};
use super::options::Format;
use super::output::Output;
use super::visitor::{Instances, Receiver};
use crate::{Objective, Search, Stats, StopReason};

#[derive(clap::Subcommand, Debug)]
pub(super) enum Task {
    Solve(solve::Solve),
    Compare(compare::Compare),
    Count(count::Count),
    Explore(explore::Explore),
    Distances(distances::Distances),
    Verify(verify::Verify),
    Check(check::Check),
}

impl Task {
    /// The search that the options ask for. Call it once the problem is built, since the search gets
    /// what the process has left of the memory limit.
    fn search(&self, objective: Objective) -> Result<Search, Failure> {
        let search = match self {
            Self::Solve(command) => command.search(objective)?,
            Self::Compare(command) => command.search(),
            Self::Count(command) => command.search()?,
            Self::Explore(command) => command.search(),
            Self::Distances(command) => command.search(),
            Self::Check(command) => command.limits.search(),
            Self::Verify(_) => Search::new(),
        };
        Ok(search.objective(objective))
    }

    fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        match self {
            Self::Solve(command) => command.run(context, out),
            Self::Compare(command) => command.run(context, out),
            Self::Count(command) => command.run(context, out),
            Self::Explore(command) => command.run(context, out),
            Self::Distances(command) => command.run(context, out),
            Self::Verify(command) => command.run(context, out),
            Self::Check(command) => command.run(context, out),
        }
    }

    /// The objective to work to, for a puzzle whose own is `own`.
    pub(super) fn objective(&self, own: Objective) -> Objective {
        let (given, default) = match self {
            Self::Solve(command) => (command.objective.objective, command.default_objective(own)),
            Self::Compare(command) => (command.objective.objective, own),
            Self::Verify(command) => (command.objective.objective, own),
            Self::Count(command) => (command.objective.objective, own),
            Self::Distances(_) => (None, Objective::Shortest),
            Self::Explore(_) | Self::Check(_) => (None, own),
        };
        given.unwrap_or(default)
    }

    /// The report of a command that ran out of memory before it had any result.
    pub(super) fn write_unanswered(
        &self,
        out: &mut Output,
        puzzle: &str,
        objective: Objective,
    ) -> fmt::Result {
        let is_json = match self {
            Self::Solve(command) => command.format.format == Format::Json,
            Self::Count(command) => command.format.format == Format::Json,
            Self::Explore(command) => command.format.format == Format::Json,
            _ => false,
        };
        if !is_json || self.each().is_some() || self.large().is_silent() {
            return Ok(());
        }
        let own = match self {
            Self::Solve(_) => json!({
                "objective": objective, "status": "stopped", "strategy": "auto", "actions": [],
                "length": null, "cost": null, "bound": null, "start": null, "resumed_at": null,
            }),
            Self::Count(_) => json!({ "complete": false, "count": 0, "count_text": "0" }),
            _ => json!({
                "complete": false, "states": 0, "radius": 0, "width": 0, "layers": [],
                "resumed_at": null, "farthest": [],
            }),
        };
        let mut object = begin_json(out, puzzle, None)?;
        own.as_object().into_iter().flatten().try_for_each(|(name, it)| object.field(name, it))?;
        object.field("stopped_by", &StopReason::Memory)?;
        object.field("stats", &Stats::default())?;
        object.end()
    }

    /// The file of `--each`, if one was given.
    pub(super) fn each(&self) -> Option<&PathBuf> {
        match self {
            Self::Solve(command) => command.each.file.as_ref(),
            Self::Compare(command) => command.each.file.as_ref(),
            Self::Count(command) => command.each.file.as_ref(),
            _ => None,
        }
    }

    pub(super) fn large(&self) -> Large<'_> {
        match self {
            Self::Solve(command) => Large { work_dir: Some(&command.work_dir), hosts: None },
            Self::Count(command) => Large { work_dir: None, hosts: Some(&command.hosts) },
            Self::Explore(command) => {
                Large { work_dir: Some(&command.work_dir), hosts: Some(&command.hosts) }
            }
            _ => Large::default(),
        }
    }

    /// The files that the command writes.
    fn outputs(&self) -> Vec<&PathBuf> {
        match self {
            Self::Solve(command) => command.html.iter().chain(&command.svg).collect(),
            Self::Compare(command) => command.html.iter().collect(),
            Self::Explore(command) => {
                command.html.iter().chain(&command.svg).chain(&command.dot).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Makes sure that the files to be written can be, and that none is one of the `inputs`.
    pub(super) fn check_files(&self, inputs: &[&PathBuf]) -> Result<(), Failure> {
        let hosts = self.large().hosts.and_then(|hosts| hosts.file.as_ref());
        let inputs: Vec<&PathBuf> =
            inputs.iter().copied().chain(self.each()).chain(hosts).collect();
        file::check(&self.outputs(), &inputs)
    }

    /// Options for a command's examples. They suit any puzzle that has this objective.
    pub(super) fn example_flags(command: &str, objective: Objective) -> &'static [&'static str] {
        let is_any = objective == Objective::Any;
        match command {
            "solve" if is_any => &["", "--full", "--format json", "--html solution.html"],
            "count" if is_any => &["", "--list", "--format json"],
            "solve" => &["", "--strategy bfs --summary", "--format json", "--html solution.html"],
            "compare" => &["", "--strategies bfs,dfs --format csv", "--html comparison.html"],
            "count" => &["--best", "--best --list"],
            "explore" => &["", "--html states.html", "--dot states.dot"],
            "distances" => &["", "--best --format csv"],
            "verify" => &["--solution solution.json"],
            _ => &["", "--samples 1000 --sample-seed 7"],
        }
    }
}

/// A command line that lacks only its instance.
pub(super) struct Invocation<'a> {
    pub(super) task: &'a Task,
    pub(super) puzzle: &'static str,
    pub(super) objective: Objective,
    /// Whether the puzzle asks for any solution, as a constraint puzzle does.
    pub(super) is_constraint: bool,
    /// `None` without a work folder or hosts.
    pub(super) identity: Option<Identity>,
}

impl Receiver for Invocation<'_> {
    fn one(&mut self, instance: &dyn Instance) -> Ending {
        let mut search = self.task.search(self.objective)?;
        if let Some(identity) = &self.identity {
            search = self.task.large().apply(search, &identity.text())?;
        }
        let mut out =
            if self.task.large().is_silent() { Output::nowhere() } else { Output::stdout() };
        // Such a puzzle's file may hold one instance or many, and a reader takes both alike.
        out.has_json_lines =
            self.is_constraint && matches!(self.task, Task::Solve(_) | Task::Count(_));
        let context = Context { puzzle: self.puzzle, instance, search: &search, batch: None };
        self.task.run(&context, &mut out)
    }

    fn many(&mut self, instances: &Instances<'_>) -> Ending {
        let Self { task, puzzle, objective, .. } = *self;
        let search = task.search(objective)?;
        let refuse = |why| Err(Failure::new(format!("there are many instances, and {why}")));
        let format = match task {
            _ if self.identity.is_some() => return refuse("--work-dir and --hosts serve one"),
            Task::Compare(command) => return command.run_each(puzzle, instances, &search),
            Task::Solve(command) if task.outputs().is_empty() => command.format.format,
            Task::Solve(_) => return refuse("--html and --svg show one"),
            Task::Count(command) => command.format.format,
            _ => return refuse("only solve, count and compare take more than one"),
        };
        let command = &|context: &Context<'_>, out: &mut Output| task.run(context, out);
        Batch { puzzle, format, instances, command }.run(&search)
    }
}
