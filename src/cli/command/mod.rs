//! The commands. Each has a thin generic part that runs the search, and hands plain data to the
//! part that prints.

mod check;
mod compare;
mod count;
mod explore;
pub(super) mod list;
mod solve;
mod verify;

use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::json;

use super::exit::{Ending, Failure};
use super::json::Object;
use super::output::{Output, STRONG};
use super::page::Subject;
use super::{Fields, Present, file};
use crate::Objective;

#[derive(clap::Subcommand, Debug)]
pub(super) enum Task {
    Solve(solve::Solve),
    Compare(compare::Compare),
    Count(count::Count),
    Explore(explore::Explore),
    Verify(verify::Verify),
    Check(check::Check),
}

impl Task {
    pub(super) fn run(&self, problem: &impl Present, context: &Context) -> Ending {
        match self {
            Self::Solve(command) => command.run(problem, context),
            Self::Compare(command) => command.run(problem, context),
            Self::Count(command) => command.run(problem, context),
            Self::Explore(command) => command.run(problem, context),
            Self::Verify(command) => command.run(problem, context),
            Self::Check(command) => command.run(problem, context),
        }
    }

    /// The objective, if one was given.
    pub(super) fn objective(&self) -> Option<Objective> {
        match self {
            Self::Solve(command) => command.aim.objective,
            Self::Compare(command) => command.aim.objective,
            Self::Verify(command) => command.aim.objective,
            Self::Count(command) => command.aim.objective,
            Self::Explore(_) | Self::Check(_) => None,
        }
    }

    /// Makes sure that the files to be written can be, and that none is one of the `inputs`.
    pub(super) fn check_files(&self, inputs: &[&PathBuf]) -> Result<(), Failure> {
        let files: Vec<&PathBuf> = match self {
            Self::Solve(command) => command.html.iter().chain(&command.svg).collect(),
            Self::Compare(command) => command.html.iter().collect(),
            Self::Explore(command) => {
                command.html.iter().chain(&command.svg).chain(&command.dot).collect()
            }
            _ => return Ok(()),
        };
        if let Some(shared) =
            files.iter().duplicates_by(|path| std::path::absolute(path).ok()).next()
        {
            return Err(Failure::new(format!("two outputs cannot share {}", shared.display())));
        }
        let real = |path: &PathBuf| path.canonicalize().ok().filter(|path| path.is_file());
        let inputs = inputs.iter().filter_map(|path| real(path)).collect_vec();
        if let Some(input) =
            files.iter().find(|path| real(path).is_some_and(|path| inputs.contains(&path)))
        {
            return Err(Failure::new(format!(
                "cannot write {}: the instance is read from it",
                input.display()
            )));
        }
        files.into_iter().try_for_each(|path| file::check(path))
    }

    /// Options for a command's examples. They suit any puzzle.
    pub(super) fn example_flags(command: &str) -> &'static [&'static str] {
        match command {
            "solve" => &["", "--strategy bfs --summary", "--format json", "--html solution.html"],
            "compare" => &["", "--strategies bfs,dfs --format csv", "--html comparison.html"],
            "count" => &["--best", "--best --list"],
            "explore" => &["", "--html states.html", "--dot states.dot"],
            "verify" => &["--solution solution.json"],
            _ => &["", "--samples 1000 --sample-seed 7"],
        }
    }
}

/// What a command knows of its instance, beside the problem.
pub(super) struct Context {
    pub(super) puzzle: &'static str,
    pub(super) objective: Objective,
    /// The problem's description of itself.
    pub(super) instance: Option<String>,
    pub(super) fields: Fields,
}

impl Context {
    pub(super) fn new(puzzle: &'static str, objective: Objective) -> Self {
        Self { puzzle, objective, instance: None, fields: Fields::collect(|_| ()) }
    }

    /// Heads a command's page.
    fn subject(&self) -> Subject<'_> {
        Subject { puzzle: self.puzzle, title: self.instance.as_deref().unwrap_or(self.puzzle) }
    }

    /// Opens a command's text.
    fn write_heading(&self, out: &mut Output) -> fmt::Result {
        let style = out.style(STRONG);
        self.instance.iter().try_for_each(|instance| writeln!(out, "{style}{instance}{style:#}"))
    }

    /// Opens a command's JSON.
    fn begin_json<'a>(&self, out: &'a mut Output) -> Result<Object<'a>, fmt::Error> {
        let mut object = Object::begin(out)?;
        object.fields(&json!({ "puzzle": self.puzzle }))?;
        object.extend(&self.fields)?;
        Ok(object)
    }
}

/// Writes a line that opens with one word in colour, such as "Optimal: ...".
fn write_finding(out: &mut Output, style: anstyle::Style, word: &str, rest: &str) -> fmt::Result {
    let (style, (first, others)) = (out.style(style), word.split_at(1));
    writeln!(out, "{style}{}{others}:{style:#} {rest}", first.to_uppercase())
}

/// Writes a line of lesser interest.
fn write_aside(out: &mut Output, aside: &str) -> fmt::Result {
    let style = out.style(super::output::FAINT);
    writeln!(out, "{style}{aside}{style:#}")
}
