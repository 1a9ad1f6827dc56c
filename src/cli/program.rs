//! A program's name and puzzles, as plain data.

use std::path::Path;

use clap::ArgMatches;

use super::exit::{Ending, Failure};
use super::{InputError, Puzzle, Visitor};
use crate::Objective;

#[derive(Debug)]
pub(super) struct Program {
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
    from_matches: fn(&ArgMatches, Visitor<'_>) -> Result<Built, clap::Error>,
    /// Gives the visitor back if the line is left to clap.
    pub(super) from_line: for<'a> fn(&str, Visitor<'a>) -> Result<Built, Visitor<'a>>,
}

/// How the command ended, or why there was no instance to run it on.
type Built = Result<Ending, InputError>;

impl Plugin {
    pub(super) fn of<P: Puzzle>() -> Self {
        fn build<P: Puzzle>(puzzle: P, visitor: Visitor<'_>) -> Built {
            Ok(puzzle.build(visitor)?.0)
        }
        Self {
            name: P::NAME,
            objective: P::OBJECTIVE,
            examples: P::EXAMPLES,
            arguments: || P::augment_args(clap::Command::new(P::NAME)),
            from_matches: |matches, visitor| Ok(build(P::from_arg_matches(matches)?, visitor)),
            from_line: |line, visitor| match P::from_line(line) {
                Some(puzzle) => Ok(build(puzzle, visitor)),
                None => Err(visitor),
            },
        }
    }

    /// Makes the instance that these arguments name, and hands it to the visitor.
    pub(super) fn build(&self, matches: &ArgMatches, visitor: Visitor<'_>) -> Ending {
        (self.from_matches)(matches, visitor)?.map_err(|error| self.refusal(&error, matches))?
    }

    /// Why an instance was refused, with a hint if a file's name was given in place of its contents.
    fn refusal(&self, error: &InputError, matches: &ArgMatches) -> Failure {
        let has_file_option =
            || (self.arguments)().get_arguments().any(|it| it.get_long() == Some("file"));
        let file = own_values::<String>(matches).into_iter().find(|word| Path::new(word).is_file());
        match file.filter(|_| has_file_option()) {
            Some(name) => {
                Failure::new(format!("{error}\nTo read the file of that name, write --file {name}"))
            }
            None => Failure::new(error),
        }
    }
}

/// The values of this type among a puzzle's own arguments. The commands' ids begin with a dot.
pub(super) fn own_values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> Vec<&T> {
    let own = matches.ids().filter(|id| !id.as_str().starts_with('.'));
    own.filter_map(|id| matches.try_get_many(id.as_str()).ok()?).flatten().collect()
}
