//! A program: its tree of commands, puzzles and options, the way from its arguments to its exit
//! code, and the commands that take no puzzle.

use std::error::Error;
use std::ffi::OsString;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::StyledStr;
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;
use itertools::Itertools;

use super::command::{self, TASKS, Task};
use super::exit::{self, Ending, Exit};
use super::format::{Align, Object, Table, fields};
use super::options::{Format, argument, cache_folder};
use super::output::{self, HEADING, Output, check_written};
use super::puzzle::{Plugin, Puzzle};
use super::words;
use crate::pattern::folder::{saved_tables, trim};
use crate::run::lock;
use crate::{CancelToken, RulesId, Strategy};

/// A program that offers every command for each of its puzzles. If it has only one, a command line
/// may leave out that puzzle's name.
///
/// This is the one part of the library that prints and that handles signals.
#[derive(Debug)]
#[must_use]
pub struct Cli {
    name: &'static str,
    version: Option<&'static str>,
    plugins: Vec<Plugin>,
    extras: Vec<ExtraCommand>,
}

/// A [`Command`] with its type erased: its name, [`declare`] and [`run_extra`].
type ExtraCommand = (&'static str, fn(&str) -> clap::Command, fn(&ArgMatches) -> Ending);

impl Cli {
    /// A program of this name, with no puzzles yet.
    pub fn new(name: &'static str) -> Self {
        Self { name, version: None, plugins: Vec::new(), extras: Vec::new() }
    }

    /// Adds `--version`. Pass `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &'static str) -> Self {
        self.version = Some(version);
        self
    }

    /// Adds a puzzle, in place of any earlier one of the same name. Its work folders and its peers
    /// are those of this very build of the program.
    pub fn puzzle<P: Puzzle>(self) -> Self {
        self.plugin(Plugin::of::<P>(RulesId::of(&())))
    }

    /// As [`puzzle`](Self::puzzle), with work folders and peers that are shared among all builds that
    /// give the same [version of its rules](RulesId::version).
    pub fn puzzle_with_version<P: Puzzle>(self, version: u32) -> Self {
        self.plugin(Plugin::of::<P>(RulesId::version(version)))
    }

    /// Adds a command of the program's own. Its name must not be that of another command.
    pub fn command<C: Command>(mut self) -> Self {
        self.extras.push((C::NAME, declare::<C>, run_extra::<C>));
        self
    }

    fn plugin(mut self, plugin: Plugin) -> Self {
        self.plugins.retain(|other| other.name != plugin.name);
        self.plugins.push(plugin);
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
        let ending = run(&self, &arguments.into_iter().map(Into::into).collect::<Vec<_>>());
        let ending = ending.inspect_err(|failure| output::complain("error", &failure.0));
        ExitCode::from(ending.unwrap_or(Exit::Refused) as u8)
    }
}

fn run(program: &Cli, arguments: &[OsString]) -> Ending {
    let matches = match parse(program, arguments) {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => {
            let _ = error.print();
            return Ok(Exit::Refused);
        }
        // Help and the version come this way too.
        Err(help) => return check_written(help.print().and_then(|()| io::stdout().flush())),
    };
    let (command, given) = matches.subcommand().expect("clap requires a command");
    if let Some((.., run)) = program.extras.iter().find(|(name, ..)| *name == command) {
        return run(given);
    }
    let is_json = || given.get_one(".format") == Some(&Format::Json);
    match command {
        "list" => list(&program.plugins, is_json()),
        "tables" => tables(given, is_json()),
        "completions" => {
            let shell: Shell = *given.get_one("SHELL").expect("clap requires a shell");
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut build(program), program.name, &mut script);
            Output::stdout().print(|out| out.write_bytes(&script)).map(|()| Exit::Done)
        }
        _ => {
            let (puzzle, instance) = given.subcommand().expect("clap requires a puzzle");
            let plugin = program.plugins.iter().find(|plugin| plugin.name == puzzle);
            let plugin = plugin.expect("clap knows only these puzzles");
            let task = Task::named(command).expect("clap knows only these commands");
            command::run(task, plugin, instance)
        }
    }
}

/// A command that is not about any puzzle, such as one that another tool calls. Add it with
/// [`Cli::command`].
///
/// Derive [`clap::Args`] for it. The first line of the type's doc comment describes it in `--help`.
pub trait Command: clap::Args {
    /// The word after the program's name.
    const NAME: &'static str;

    /// Uses for `--help`, each as typed after the command's name.
    const EXAMPLES: &'static [&'static str];

    /// Does the work, and writes the result to `out`. Ctrl-C cancels the token.
    ///
    /// # Errors
    ///
    /// Any error is printed, and the exit code is 2.
    fn run(self, cancel: CancelToken, out: &mut dyn Write) -> Result<(), Box<dyn Error>>;
}

/// The command's arguments and help, in the program of this name.
fn declare<C: Command>(program: &str) -> clap::Command {
    let lines = C::EXAMPLES.iter().map(|rest| format!("{program} {} {rest}", C::NAME));
    C::augment_args(clap::Command::new(C::NAME)).help_template(examples(lines))
}

fn run_extra<C: Command>(matches: &ArgMatches) -> Ending {
    exit::handle_signals();
    let cancel = lock(&exit::RUNNING).insert(CancelToken::new()).clone();
    let mut out = io::BufWriter::new(io::stdout());
    let has_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match C::from_arg_matches(matches)?.run(cancel, &mut out) {
        Ok(()) => check_written(out.flush()),
        Err(error) if error.downcast_ref().is_some_and(has_left) => Ok(Exit::Done),
        Err(error) => Err(error.into()),
    }
}

/// Where the program has one puzzle, its name may be left out.
fn parse(program: &Cli, arguments: &[OsString]) -> clap::error::Result<ArgMatches> {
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
fn parse_named(program: &Cli, arguments: &[OsString]) -> clap::error::Result<ArgMatches> {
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

fn build(program: &Cli) -> clap::Command {
    let name = program.name;
    let root = clap::Command::new(name)
        .subcommands(TASKS.iter().map(|task| with_puzzles(task, program)))
        .about("Solve, compare, count and explore puzzles by state-space search")
        .version(program.version)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100);

    let simple = |command: &'static str, about: &'static str, uses: &[&str]| {
        let lines = uses.iter().map(|rest| format!("{name} {command} {rest}").trim_end().into());
        clap::Command::new(command).about(about).help_template(examples(lines))
    };
    let option = |name| argument(name, &[Format::Text, Format::Json]);
    let list = simple("list", "List the puzzles and the strategies", &["", "--format json"]);
    let folder = "Their folder [default: statewalk in the user's cache folder]";
    let tables =
        simple("tables", "List the saved pattern databases, or remove them", &["", "--clear"])
            .args([option("clear"), option("tables").help(folder), option("format")]);
    let script = format!("bash > {name}.bash");
    let completions = simple("completions", "Print a shell's completion script", &[&script])
        .arg(Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)).help("The shell"));

    let solving = program.plugins.iter().map(|it| example(program, "solve", it, 0, ""));
    let comparing = program.plugins.first().map(|it| example(program, "compare", it, 0, ""));
    let help = examples(solving.chain(comparing).chain([format!("{name} list")]));
    root.subcommands(program.extras.iter().map(|(_, declare, _)| declare(name)))
        .subcommands([list.arg(option("format")), tables, completions])
        .help_template(help)
}

/// Gives a command a subcommand for each puzzle. Its options may come before the puzzle or after.
fn with_puzzles(task: &Task, program: &Cli) -> clap::Command {
    let options = task.options().chain(["encoding"]).map(|name| argument(name, task.formats));
    let heading = format!("Options of {}", task.name);
    let options = options.map(|option| option.global(true).help_heading(&heading)).collect_vec();
    let lines = program.plugins.iter().enumerate().map(|(index, plugin)| {
        let flags = task.example_flags(plugin.objective);
        example(program, task.name, plugin, 0, flags[index % flags.len()])
    });
    clap::Command::new(task.name)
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

fn leaf(task: &Task, options: &[Arg], program: &Cli, plugin: &Plugin) -> clap::Command {
    let mut own = (plugin.arguments)().mut_args(|argument| match argument.get_help_heading() {
        Some(_) => argument,
        None => argument.help_heading("Instance"),
    });
    // A puzzle keeps its names, so that an option added to a command never breaks one.
    let is_taken = |long: &&str| own.get_arguments().any(|it| it.get_long() == Some(long));
    let rename =
        |it: &Arg| Some(it.clone().long(format!("search-{}", it.get_long().filter(is_taken)?)));
    let renamed = options.iter().filter_map(rename).collect_vec();

    let (name, flags) = (task.name, task.example_flags(plugin.objective));
    let mut lines = flags.iter().map(|it| example(program, name, plugin, 0, it)).collect_vec();
    let others = (1..plugin.examples.len()).filter(|_| name == "solve");
    lines.splice(1..1, others.map(|other| example(program, name, plugin, other, "")));
    // The name of an only puzzle is left out of its usage.
    if program.plugins.len() == 1 {
        let usage = own.clone().bin_name(format!("{} {name}", program.name)).render_usage();
        let usage = usage.to_string().trim_start_matches("Usage: ").replace(" [OPTIONS]", "");
        own = own.override_usage(usage + " [OPTIONS]");
    }
    own.args(renamed).help_template(examples(lines))
}

/// A command line for the puzzle's example of this number.
fn example(program: &Cli, command: &str, plugin: &Plugin, number: usize, flags: &str) -> String {
    let puzzle = if program.plugins.len() > 1 { plugin.name } else { "" };
    let instance = plugin.examples.get(number).copied().unwrap_or_default();
    [program.name, command, puzzle, instance, flags].iter().filter(|it| !it.is_empty()).join(" ")
}

/// A help template that ends in these examples. As `after_help` they would be wrapped, and so
/// could not be pasted.
fn examples(lines: impl IntoIterator<Item = String>) -> StyledStr {
    let usual =
        "{before-help}{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}{after-help}";
    let head = format!("{usual}\n\n{HEADING}Examples:{HEADING:#}");
    lines.into_iter().fold(head, |text, line| text + "\n  " + &line).into()
}

fn list(plugins: &[Plugin], is_json: bool) -> Ending {
    let about = |it: &Plugin| (it.arguments)().get_about().into_iter().join("");
    Output::stdout().print(|out| {
        if is_json {
            let puzzle = |it @ Plugin { name, objective, examples, .. }: &Plugin| {
                fields! { name, objective, about: about(it), examples }
            };
            let strategy = |&name: &Strategy| fields! { name, about: purpose(name) };
            let mut object = Object::begin(out)?;
            object.list("puzzles", plugins.iter().map(puzzle))?;
            object.list("strategies", Strategy::ALL.iter().map(strategy))?;
            return object.end();
        }
        let rows = plugins.iter().map(|it| [it.name.into(), it.objective.to_string(), about(it)]);
        Table::of(["puzzle", "objective", ""].map(|it| (it, Align::Left)), rows).write_text(out)?;
        out.write_char('\n')?;
        let rows = Strategy::ALL.iter().map(|&it| [it.name(), purpose(it)].map(str::to_owned));
        Table::of(["strategy", ""].map(|it| (it, Align::Left)), rows).write_text(out)
    })?;
    Ok(Exit::Done)
}

fn purpose(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::Auto => "Picks one of the others to suit the problem",
        Strategy::Bfs => "Breadth first: the fewest moves",
        Strategy::Dfs => "Depth first: some solution, or the longest by trying every path",
        Strategy::Iddfs => "Iterative deepening: the fewest moves, in little memory",
        Strategy::Bidirectional => "From both ends: optimal",
        Strategy::Dijkstra => "Cheapest first: optimal",
        Strategy::AStar => "A*: optimal, guided by a heuristic",
        Strategy::WeightedAStar => "Weighted A*: within --weight times the optimum",
        Strategy::Greedy => "Follows the heuristic alone: some solution",
        Strategy::Beam => "Keeps the best --width states of each layer: it may find nothing",
        Strategy::IdaStar => "IDA*: optimal, guided by a heuristic, in little memory",
        Strategy::LongestPath => "The longest path, or at a limit the best so far and a bound",
        Strategy::Learning => "For constraints: learns a clause from each conflict",
        Strategy::Anytime => "Beams of growing width: good solutions early, then the proof",
        Strategy::Direct => "The puzzle's own method, with no search",
    }
}

fn tables(matches: &ArgMatches, is_json: bool) -> Ending {
    let folder = matches.get_one::<PathBuf>(".tables").cloned().or_else(cache_folder);
    let folder = folder.ok_or("there is no cache folder; give --tables DIR")?;
    let clears = matches.get_flag(".clear");
    let found = saved_tables(&folder)
        .and_then(|tables| if clears { trim(&folder, 0).map(|()| tables) } else { Ok(tables) });
    let tables = match found {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        found => found.map_err(|error| format!("{}: {error}", folder.display()))?,
    };
    let name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    Output::stdout().print(|out| {
        if is_json {
            let mut object = Object::begin(out)?;
            object.field("folder", &folder.to_string_lossy())?;
            let records = tables.iter().map(|(_, bytes, path)| fields! { name: name(path), bytes });
            object.list(if clears { "removed" } else { "tables" }, records)?;
            return object.end();
        }
        if !clears && !tables.is_empty() {
            let rows = tables.iter().map(|(_, bytes, path)| [name(path), words::bytes(*bytes)]);
            Table::of([("table", Align::Left), ("size", Align::Right)], rows).write_text(out)?;
        }
        let count = words::counted(tables.len(), ["table", "tables"]);
        let size = words::bytes(tables.iter().map(|table| table.1).sum());
        let place = if clears { "removed from" } else { "in" };
        writeln!(out, "{count}, {size}, {place} {}.", folder.display())
    })?;
    Ok(Exit::Done)
}
