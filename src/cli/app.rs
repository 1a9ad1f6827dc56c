//! From the process's arguments to its exit code.

use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::process::ExitCode;

use clap::ArgMatches;
use clap_complete::Shell;

use super::command::{Task, list, tables};
use super::exit::{Ending, Exit};
use super::extra::{Command, ExtraCommand};
use super::grammar::{self, Program};
use super::options::Format;
use super::output::{self, Output};
use super::puzzle::{Plugin, Puzzle};

/// A program that offers every command for each of its puzzles. If it has only one, a command line
/// may leave out that puzzle's name.
///
/// This is the one part of the library that prints and that handles signals.
#[derive(Debug)]
#[must_use]
pub struct Cli {
    program: Program,
}

impl Cli {
    /// A program of this name, with no puzzles yet.
    pub fn new(name: &'static str) -> Self {
        Self { program: Program { name, version: None, plugins: Vec::new(), extras: Vec::new() } }
    }

    /// Adds `--version`. Pass `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &'static str) -> Self {
        self.program.version = Some(version);
        self
    }

    /// Adds a puzzle, in place of any earlier one of the same name. Its work folders and its peers
    /// are those of this very build of the program.
    pub fn puzzle<P: Puzzle>(self) -> Self {
        self.plugin(Plugin::of::<P>())
    }

    /// As [`puzzle`](Self::puzzle), with work folders and peers that are shared among all builds that
    /// give the same [version of its rules](crate::RulesId::version).
    pub fn puzzle_with_version<P: Puzzle>(self, version: u32) -> Self {
        let mut plugin = Plugin::of::<P>();
        plugin.rules = crate::RulesId::version(version);
        self.plugin(plugin)
    }

    /// Adds a command of the program's own. Its name must not be that of another command.
    pub fn command<C: Command>(mut self) -> Self {
        self.program.extras.push(ExtraCommand::of::<C>());
        self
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
    let ending = match grammar::parse(program, arguments) {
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
    if let Some(extra) = program.extras.iter().find(|extra| extra.name == command) {
        return (extra.run)(given);
    }
    match command {
        "list" => list::run(&program.plugins, given.get_one(".format") == Some(&Format::Json)),
        "tables" => tables::run(given),
        "completions" => complete(program, *given.get_one("SHELL").expect("clap requires a shell")),
        _ => {
            let (puzzle, instance) = given.subcommand().expect("clap requires a puzzle");
            let plugin = program.plugins.iter().find(|plugin| plugin.name == puzzle);
            let plugin = plugin.expect("clap knows only these puzzles");
            Task::named(command).expect("clap knows only these commands").run(plugin, instance)
        }
    }
}

fn complete(program: &Program, shell: Shell) -> Ending {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar::build(program), program.name, &mut script);
    Output::stdout().print(|out| out.write_str(&String::from_utf8_lossy(&script)))?;
    Ok(Exit::Done)
}
