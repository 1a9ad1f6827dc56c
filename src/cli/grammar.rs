//! The tree of commands, puzzles and options, and the examples in its help.

use clap::builder::StyledStr;
use clap::{Arg, Args, Command, Subcommand, value_parser};
use clap_complete::Shell;

use super::command::Task;
use super::command::list::List;
use super::output::HEADING;
use super::program::{Plugin, Program};

pub(super) fn build(program: &Program) -> Command {
    let name = program.name;
    let root = Task::augment_subcommands(Command::new(name))
        .mut_subcommands(|task| with_puzzles(task, program))
        .about("Solve, compare, count and explore puzzles by state-space search")
        .long_about(None)
        .version(program.version)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100);

    let list = List::augment_args(Command::new("list"))
        .help_template(examples([format!("{name} list"), format!("{name} list --format json")]));
    let completions = Command::new("completions")
        .about("Print a shell's completion script")
        .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)).help("The shell"))
        .help_template(examples([format!("{name} completions bash > {name}.bash")]));

    let solving = program.plugins.iter().map(|plugin| example(program, "solve", plugin, ""));
    let comparing = program.plugins.first().map(|plugin| example(program, "compare", plugin, ""));
    let help = examples(solving.chain(comparing).chain([format!("{name} list")]));
    root.subcommands([list, completions]).help_template(help)
}

/// Gives a command a subcommand for each puzzle. Its options may come before the puzzle or after.
fn with_puzzles(task: Command, program: &Program) -> Command {
    let name = task.get_name().to_owned();
    let task = task.arg(super::input::EncodingScope::option());
    let task =
        task.mut_args(|option| option.global(true).help_heading(format!("Options of {name}")));
    let leaves: Vec<Command> = program.plugins.iter().map(|p| leaf(&task, program, p)).collect();
    let lines = program.plugins.iter().enumerate().map(|(index, plugin)| {
        let flags = Task::example_flags(&name, plugin.objective);
        example(program, &name, plugin, flags[index % flags.len()])
    });
    task.subcommands(leaves)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .disable_help_subcommand(true)
        .subcommand_value_name("PUZZLE")
        .subcommand_help_heading("Puzzles")
        .help_template(examples(lines))
}

fn leaf(task: &Command, program: &Program, plugin: &Plugin) -> Command {
    let own = (plugin.arguments)().mut_args(|argument| match argument.get_help_heading() {
        Some(_) => argument,
        None => argument.help_heading("Instance"),
    });
    // A puzzle keeps its names, so that an option added to a command never breaks one.
    let renamed: Vec<Arg> = task
        .get_arguments()
        .filter_map(|option| {
            let long = option.get_long()?;
            let is_taken = own.get_arguments().any(|argument| argument.get_long() == Some(long));
            is_taken.then(|| option.clone().long(format!("search-{long}")))
        })
        .collect();

    let name = task.get_name();
    let mut lines: Vec<String> = Task::example_flags(name, plugin.objective)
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
