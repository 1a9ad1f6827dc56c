//! Parsing the process's arguments, where that takes more than the grammar.

use std::ffi::OsString;

use clap::ArgMatches;
use clap::error::ErrorKind;

use super::command::Task;
use super::grammar;
use super::options::EACH;
use super::program::Program;

/// Where the program has one puzzle, its name may be left out.
pub(super) fn parse(program: &Program, arguments: &[OsString]) -> clap::error::Result<ArgMatches> {
    let is_task =
        |word: &OsString| word.to_str().is_some_and(<Task as clap::Subcommand>::has_subcommand);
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
    grammar::build(program).try_get_matches_from(arguments).or_else(|error| {
        if error.kind() != ErrorKind::MissingRequiredArgument {
            return Err(error);
        }
        // Clap looks for missing arguments last, so this is the only error that is ignored.
        let matches =
            grammar::build(program).ignore_errors(true).try_get_matches_from(arguments)?;
        let has_each = |(_, task): (_, &ArgMatches)| task.try_contains_id(EACH).unwrap_or(false);
        if matches.subcommand().is_some_and(has_each) { Ok(matches) } else { Err(error) }
    })
}
