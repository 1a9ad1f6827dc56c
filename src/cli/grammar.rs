//! The tree of commands, puzzles and options, the examples in its help, and parsing by it.

use std::ffi::OsString;

use clap::builder::StyledStr;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use itertools::Itertools;

use super::command::{TASKS, Task};
use super::extra::ExtraCommand;
use super::options::{Format, argument};
use super::output::HEADING;
use super::puzzle::Plugin;

#[derive(Debug)]
pub(super) struct Program {
    pub(super) name: &'static str,
    pub(super) version: Option<&'static str>,
    pub(super) plugins: Vec<Plugin>,
    pub(super) extras: Vec<ExtraCommand>,
}

/// Where the program has one puzzle, its name may be left out.
pub(super) fn parse(program: &Program, arguments: &[OsString]) -> clap::error::Result<ArgMatches> {
    let is_task = |word: &OsString| word.to_str().and_then(Task::named).is_some();
    let ([only], true) = (program.plugins.as_slice(), arguments.get(1).is_some_and(is_task)) else {
        return parse_named(program, arguments);
    };
    let mut named = arguments.to_vec();
    named.insert(2, only.name.into());
    if !arguments[2..].iter().any(|word| word == only.name) {
        return parse_named(program, &named);
    }
    // The word may instead be a value, as in `--file water`.
    parse_named(program, arguments).or_else(|error| {
        let was_name =
            arguments[2] == only.name || error.kind() == ErrorKind::MissingRequiredArgument;
        if was_name { Err(error) } else { parse_named(program, &named).map_err(|_| error) }
    })
}

/// Under `--each`, what a puzzle requires may be left to the lines.
fn parse_named(program: &Program, arguments: &[OsString]) -> clap::error::Result<ArgMatches> {
    build(program).try_get_matches_from(arguments).or_else(|error| {
        if error.kind() != ErrorKind::MissingRequiredArgument {
            return Err(misplaced(arguments, &error).unwrap_or(error));
        }
        // Clap looks for missing arguments last, so this is the only error that is ignored.
        let matches = build(program).ignore_errors(true).try_get_matches_from(arguments)?;
        let has_each = |(_, task): (_, &ArgMatches)| task.try_contains_id(".each").unwrap_or(false);
        if matches.subcommand().is_some_and(has_each) { Ok(matches) } else { Err(error) }
    })
}

/// The error for an option that only other commands take.
fn misplaced(arguments: &[OsString], error: &clap::Error) -> Option<clap::Error> {
    let task = Task::named(arguments.get(1)?.to_str()?)?;
    let option = error.get(ContextKind::InvalidArg)?.to_string();
    let takes = |task: &&Task| task.options().any(|name| Some(name) == option.strip_prefix("--"));
    let others = TASKS.iter().filter(takes).map(|other| other.name).join(", ");
    let reason = if option == "--html" { " has no page, so it" } else { "" };
    let message = format!("{}{reason} takes no {option}; that is for {others}\n", task.name);
    let is_misplaced =
        error.kind() == ErrorKind::UnknownArgument && !others.is_empty() && !takes(&task);
    is_misplaced.then(|| clap::Error::raw(ErrorKind::UnknownArgument, message))
}

pub(super) fn build(program: &Program) -> Command {
    let name = program.name;
    let root = Command::new(name)
        .subcommands(TASKS.iter().map(|task| with_puzzles(task, program)))
        .about("Solve, compare, count and explore puzzles by state-space search")
        .version(program.version)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100);

    let list = Command::new("list")
        .about("List the puzzles and the strategies")
        .arg(argument("format", &[Format::Text, Format::Json]))
        .help_template(examples([format!("{name} list"), format!("{name} list --format json")]));
    let tables = Command::new("tables")
        .about("List the saved pattern databases, or remove them")
        .args(["clear", "tables", "format"].map(|it| argument(it, &[Format::Text, Format::Json])))
        .mut_arg(".tables", |it| {
            it.help("Their folder [default: statewalk in the user's cache folder]")
        })
        .help_template(examples([format!("{name} tables"), format!("{name} tables --clear")]));
    let completions = Command::new("completions")
        .about("Print a shell's completion script")
        .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)).help("The shell"))
        .help_template(examples([format!("{name} completions bash > {name}.bash")]));

    let solving = program.plugins.iter().map(|plugin| example(program, "solve", plugin, ""));
    let comparing = program.plugins.first().map(|plugin| example(program, "compare", plugin, ""));
    let help = examples(solving.chain(comparing).chain([format!("{name} list")]));
    let extras = program.extras.iter().map(|extra| {
        let lines = extra.examples.iter().map(|rest| format!("{name} {} {rest}", extra.name));
        (extra.arguments)().help_template(examples(lines))
    });
    root.subcommands(extras).subcommands([list, tables, completions]).help_template(help)
}

/// Gives a command a subcommand for each puzzle. Its options may come before the puzzle or after.
fn with_puzzles(task: &Task, program: &Program) -> Command {
    let options = task.options().map(|name| argument(name, task.formats));
    let options = options.chain([super::input::Reading::option()]);
    let heading = format!("Options of {}", task.name);
    let options = options.map(|option| option.global(true).help_heading(&heading)).collect_vec();
    let lines = program.plugins.iter().enumerate().map(|(index, plugin)| {
        let flags = task.example_flags(plugin.objective);
        example(program, task.name, plugin, flags[index % flags.len()])
    });
    Command::new(task.name)
        .about(task.about)
        .subcommands(program.plugins.iter().map(|plugin| leaf(task, &options, program, plugin)))
        .args(options)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(true)
        .subcommand_value_name("PUZZLE")
        .subcommand_help_heading("Puzzles")
        .help_template(examples(lines))
}

fn leaf(task: &Task, options: &[Arg], program: &Program, plugin: &Plugin) -> Command {
    let own = (plugin.arguments)().mut_args(|argument| match argument.get_help_heading() {
        Some(_) => argument,
        None => argument.help_heading("Instance"),
    });
    // A puzzle keeps its names, so that an option added to a command never breaks one.
    let renamed: Vec<Arg> = options
        .iter()
        .filter_map(|option| {
            let long = option.get_long()?;
            let is_taken = own.get_arguments().any(|argument| argument.get_long() == Some(long));
            is_taken.then(|| option.clone().long(format!("search-{long}")))
        })
        .collect();

    let name = task.name;
    let mut lines: Vec<String> = task
        .example_flags(plugin.objective)
        .iter()
        .map(|flags| example(program, name, plugin, flags))
        .collect();
    if name == "solve" {
        let others = plugin.examples.iter().skip(1);
        lines.splice(1..1, others.map(|other| command_line(program, name, plugin, [other, ""])));
    }
    let own = match program.plugins.len() {
        1 => without_name(own, &format!("{} {name}", program.name)),
        _ => own,
    };
    own.args(renamed).help_template(examples(lines))
}

/// Leaves the puzzle's name out of its usage.
fn without_name(own: Command, command: &str) -> Command {
    let usage = own.clone().bin_name(command).render_usage().to_string();
    let usage = usage.trim_start_matches("Usage: ").replace(" [OPTIONS]", "");
    own.override_usage(usage + " [OPTIONS]")
}

fn example(program: &Program, command: &str, plugin: &Plugin, flags: &str) -> String {
    let instance = plugin.examples.first().copied().unwrap_or_default();
    command_line(program, command, plugin, [instance, flags])
}

fn command_line(program: &Program, command: &str, plugin: &Plugin, rest: [&str; 2]) -> String {
    let puzzle = if program.plugins.len() == 1 { "" } else { plugin.name };
    let words = [program.name, command, puzzle, rest[0], rest[1]];
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A help template that ends in these examples. As `after_help` they would be wrapped, and so
/// could not be pasted.
fn examples(lines: impl IntoIterator<Item = String>) -> StyledStr {
    let usual =
        "{before-help}{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}{after-help}";
    let head = format!("{usual}\n\n{HEADING}Examples:{HEADING:#}");
    lines.into_iter().fold(head, |text, line| text + "\n  " + &line).into()
}
