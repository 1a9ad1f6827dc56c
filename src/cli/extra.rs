//! A program's own commands, beside those that every puzzle has.

use std::error::Error;
use std::io::{self, Write};

use clap::ArgMatches;

use super::exit::{Ending, Exit, Failure};
use super::{abort, output};
use crate::CancelToken;
use crate::run::lock;

/// A command that is not about any puzzle, such as one that another tool calls. Add it with
/// [`Cli::command`](super::Cli::command).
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

/// A [`Command`], with its type erased.
#[derive(Debug)]
pub(super) struct ExtraCommand {
    pub(super) name: &'static str,
    pub(super) examples: &'static [&'static str],
    pub(super) arguments: fn() -> clap::Command,
    pub(super) run: fn(&ArgMatches) -> Ending,
}

impl ExtraCommand {
    pub(super) fn of<C: Command>() -> Self {
        let arguments = || C::augment_args(clap::Command::new(C::NAME));
        Self { name: C::NAME, examples: C::EXAMPLES, arguments, run: run::<C> }
    }
}

fn run<C: Command>(matches: &ArgMatches) -> Ending {
    abort::handle_signals();
    let cancel = lock(&abort::RUNNING).insert(CancelToken::new()).clone();
    let mut out = io::BufWriter::new(io::stdout());
    match C::from_arg_matches(matches)?
        .run(cancel, &mut out)
        .map_err(<dyn Error>::downcast::<io::Error>)
    {
        Ok(()) => output::check_written(out.flush())?,
        Err(Ok(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(Ok(error)) => return Err(Failure::new(error)),
        Err(Err(error)) => return Err(Failure::new(error)),
    }
    Ok(Exit::Done)
}
