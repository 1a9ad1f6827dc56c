//! From the process's arguments to its exit code.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};
use clap_complete::Shell;

use super::command::{Context, Task, list};
use super::exit::{Ending, Exit, Failure};
use super::output::{BAD, Output};
use super::{InputError, Puzzle, Visitor, grammar};
use crate::Objective;

/// A program that offers every command for each of its puzzles.
///
/// This is the one part of the library that prints and that handles Ctrl-C.
#[derive(Debug)]
#[must_use]
pub struct Cli {
    pub(super) name: &'static str,
    pub(super) version: Option<&'static str>,
    pub(super) plugins: Vec<Plugin>,
}

/// A [`Puzzle`], with its type erased.
#[derive(Debug)]
pub(super) struct Plugin {
    pub(super) name: &'static str,
    pub(super) objective: Objective,
    pub(super) examples: &'static [&'static str],
    pub(super) arguments: fn() -> clap::Command,
    build: fn(&ArgMatches, Visitor<'_>) -> Ending,
}

impl Cli {
    /// A program of this name, with no puzzles yet.
    pub fn new(name: &'static str) -> Self {
        Self { name, version: None, plugins: Vec::new() }
    }

    /// Adds `--version`. Pass `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &'static str) -> Self {
        self.version = Some(version);
        self
    }

    /// Adds a puzzle, in place of any earlier one of the same name.
    pub fn puzzle<P: Puzzle>(mut self) -> Self {
        self.plugins.retain(|plugin| plugin.name != P::NAME);
        self.plugins.push(Plugin {
            name: P::NAME,
            objective: P::OBJECTIVE,
            examples: P::EXAMPLES,
            arguments: || P::augment_args(clap::Command::new(P::NAME)),
            build: |matches, visitor| {
                let built = P::from_arg_matches(matches).map_err(usage)?.build(visitor);
                built.map_err(|error| unreadable::<P>(&error, matches))?.0
            },
        });
        self
    }

    /// Runs the command that the process's arguments name.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        self.run_from(std::env::args_os())
    }

    /// Runs the command that these arguments name. The first is the program's name.
    #[must_use = "return it from `main`"]
    pub fn run_from(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        let exit = match grammar::build(&self).try_get_matches_from(arguments) {
            Ok(matches) => self.dispatch(&matches).unwrap_or_else(|failure| complain(&failure)),
            Err(error) => {
                // Help and the version come this way too. A reader who has left is no failure.
                let _ = error.print();
                if error.use_stderr() { Exit::Refused } else { Exit::Done }
            }
        };
        ExitCode::from(exit as u8)
    }

    fn dispatch(&self, matches: &ArgMatches) -> Ending {
        let (command, given) = matches.subcommand().expect("clap requires a command");
        match command {
            "list" => list::run(self, &list::List::from_arg_matches(given).map_err(usage)?),
            "completions" => self.complete(*given.get_one("SHELL").expect("clap requires a shell")),
            _ => {
                let task = Task::from_arg_matches(matches).map_err(usage)?;
                let (puzzle, instance) = given.subcommand().expect("clap requires a puzzle");
                let plugin = self.plugins.iter().find(|plugin| plugin.name == puzzle);
                let plugin = plugin.expect("clap knows only these puzzles");
                task.check_files(&values::<PathBuf>(instance))?;
                let objective = task.objective().unwrap_or(plugin.objective);
                let mut context = Context::new(plugin.name, objective);
                (plugin.build)(instance, Visitor { task: &task, context: &mut context })
            }
        }
    }

    fn complete(&self, shell: Shell) -> Ending {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut grammar::build(self), self.name, &mut script);
        Output::print(|out| out.write_str(&String::from_utf8_lossy(&script)))?;
        Ok(Exit::Done)
    }
}

/// The values of this type among a puzzle's own arguments. The commands' ids begin with a dot.
fn values<T: Clone + Send + Sync + 'static>(instance: &ArgMatches) -> Vec<&T> {
    let own = instance.ids().filter(|id| !id.as_str().starts_with('.'));
    own.filter_map(|id| instance.try_get_many(id.as_str()).ok()?).flatten().collect()
}

/// Why an instance was refused, with a hint if a file's name was given in place of its contents.
fn unreadable<P: Puzzle>(error: &InputError, instance: &ArgMatches) -> Failure {
    let has_file_option = P::augment_args(clap::Command::new(P::NAME))
        .get_arguments()
        .any(|it| it.get_long() == Some("file"));
    match values::<String>(instance)
        .into_iter()
        .find(|word| has_file_option && Path::new(word).is_file())
    {
        Some(name) => {
            Failure::new(format!("{error}\nTo read the file of that name, write --file {name}"))
        }
        None => Failure::new(error.to_string()),
    }
}

#[expect(clippy::needless_pass_by_value, reason = "for `map_err`")]
fn usage(error: clap::Error) -> Failure {
    Failure::new(error.to_string().trim_start_matches("error: ").trim_end())
}

fn complain(failure: &Failure) -> Exit {
    let _ = writeln!(anstream::stderr(), "{BAD}error:{BAD:#} {failure}");
    Exit::Refused
}
