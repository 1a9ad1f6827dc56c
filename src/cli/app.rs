//! From the process's arguments to its exit code.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};
use clap_complete::Shell;

use super::batch::Lines;
use super::command::{Invocation, Task, list};
use super::exit::{Ending, Exit};
use super::input::Source;
use super::large::Identity;
use super::options::MEMORY_LIMIT;
use super::output::{self, Output};
use super::program::{Plugin, Program, own_values};
use super::visitor::Receiver;
use super::watchdog::Watchdog;
use super::{Puzzle, Visitor, arguments, grammar};
use crate::Objective;

/// A program that offers every command for each of its puzzles. If it has only one, a command line
/// may leave out that puzzle's name.
///
/// This is the one part of the library that prints and that handles Ctrl-C.
#[derive(Debug)]
#[must_use]
pub struct Cli {
    program: Program,
}

impl Cli {
    /// A program of this name, with no puzzles yet.
    pub fn new(name: &'static str) -> Self {
        Self { program: Program { name, version: None, plugins: Vec::new() } }
    }

    /// Adds `--version`. Pass `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &'static str) -> Self {
        self.program.version = Some(version);
        self
    }

    /// Adds a puzzle, in place of any earlier one of the same name.
    pub fn puzzle<P: Puzzle>(self) -> Self {
        self.plugin(Plugin::of::<P>())
    }

    fn plugin(mut self, plugin: Plugin) -> Self {
        self.program.plugins.retain(|other| other.name != plugin.name);
        self.program.plugins.push(plugin);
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
        run(&self.program, &arguments.into_iter().map(Into::into).collect::<Vec<_>>())
    }
}

fn run(program: &Program, arguments: &[OsString]) -> ExitCode {
    let ending = match arguments::parse(program, arguments) {
        Ok(matches) => dispatch(program, &matches),
        Err(error) if error.use_stderr() => {
            let _ = error.print();
            Ok(Exit::Refused)
        }
        // Help and the version come this way too.
        Err(help) => output::check_written(help.print().and_then(|()| io::stdout().flush()))
            .map(|()| Exit::Done),
    };
    let exit = ending.unwrap_or_else(|failure| {
        output::complain("error", &failure.to_string());
        Exit::Refused
    });
    ExitCode::from(exit as u8)
}

fn dispatch(program: &Program, matches: &ArgMatches) -> Ending {
    let (command, given) = matches.subcommand().expect("clap requires a command");
    match command {
        "list" => list::run(&program.plugins, &list::List::from_arg_matches(given)?),
        "completions" => complete(program, *given.get_one("SHELL").expect("clap requires a shell")),
        _ => {
            let (puzzle, instance) = given.subcommand().expect("clap requires a puzzle");
            let plugin = program.plugins.iter().find(|plugin| plugin.name == puzzle);
            let plugin = plugin.expect("clap knows only these puzzles");
            run_task(&Task::from_arg_matches(matches)?, plugin, instance)
        }
    }
}

fn run_task(task: &Task, plugin: &Plugin, instance: &ArgMatches) -> Ending {
    let _encoding = super::input::EncodingScope::enter(instance);
    task.check_files(&own_values::<PathBuf>(instance))?;
    let objective = task.objective(plugin.objective);
    let limit = instance.try_get_one(MEMORY_LIMIT).ok().flatten();
    let _watchdog = limit.and_then(|&limit| {
        Output::set_fallback(|out| task.write_unanswered(out, plugin.name, objective));
        Watchdog::start(limit)
    });
    let identity = task.large().is_given().then(|| Identity::begin(plugin, instance));
    let is_constraint = plugin.objective == Objective::Any;
    let mut invocation =
        Invocation { task, puzzle: plugin.name, objective, is_constraint, identity };
    match task.each() {
        Some(path) => {
            let source = Source::read(path)?;
            Lines::new(&source, plugin, instance)?.visit(|lines| invocation.many(lines))
        }
        None => plugin.build(instance, Visitor::new(objective, &mut invocation)),
    }
}

fn complete(program: &Program, shell: Shell) -> Ending {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar::build(program), program.name, &mut script);
    Output::stdout().print(|out| out.write_str(&String::from_utf8_lossy(&script)))?;
    Ok(Exit::Done)
}
