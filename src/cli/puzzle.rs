//! From a puzzle's arguments to its problem, and from that to a command.

use std::panic::AssertUnwindSafe;
use std::path::Path;

use clap::ArgMatches;

use super::exit::{Ending, cause_of};
use super::input::{InputError, Source};
use super::instance::{Instance, Shim};
use super::options::Options;
use super::present::{OwnPresenter, Present, Presenter};
use super::words::Place;
use crate::problem::Cold;
use crate::{Objective, RulesId, SearchProblem};

/// The arguments that name an instance of a puzzle, and the way from them to a problem.
///
/// Derive [`clap::Args`] for it. The first line of the type's doc comment describes the puzzle in
/// `list` and `--help`.
pub trait Puzzle: clap::Args {
    /// The name on the command line, such as `hanoi`.
    const NAME: &'static str;

    /// The objective when `--objective` is not given.
    const OBJECTIVE: Objective = Objective::Shortest;

    /// Instances for `--help`, each as typed after the puzzle's name, such as `--disks 4`. Every
    /// command shows the first, so it should be small.
    const EXAMPLES: &'static [&'static str] = &[];

    /// Makes the problem and hands it to [`Visitor::visit`], which runs the command. Each instance
    /// may get the type of problem that suits it, such as the smallest state that holds it.
    ///
    /// # Errors
    ///
    /// If the arguments, or a file that they name, are not an instance.
    fn build(self, visitor: Visitor<'_>) -> Result<Visited, InputError>;

    /// The arguments that a line of `--each` stands for, or `None` to have clap read it. Clap takes
    /// tens of microseconds, so write this if an instance can take as little.
    ///
    /// The line is trimmed, and is neither empty nor a `#` comment. This is not called if the
    /// command line itself gives any of the puzzle's arguments.
    #[must_use]
    fn from_line(line: &str) -> Option<Self> {
        let _ = line;
        None
    }

    /// Runs the command on the file of `--each`, if that has a format of the puzzle's own, by
    /// [`Visitor::visit_each`]. With `None`, each of its lines is read as arguments.
    fn build_many(self, file: &Source, visitor: Visitor<'_>) -> Option<BuildResult> {
        let _ = (file, visitor);
        None
    }
}

/// A command that waits for its problem. See [`Puzzle::build`].
pub struct Visitor<'a> {
    options: AssertUnwindSafe<&'a Options<'a>>,
    receiver: AssertUnwindSafe<Receiver<'a>>,
    /// `None` if the problem is itself one of many.
    many: AssertUnwindSafe<Option<RunMany<'a>>>,
}

type Receiver<'a> = &'a mut (dyn FnMut(&dyn Instance) -> Ending + Send + Sync);
pub(super) type RunMany<'a> = &'a (dyn Fn(&Instances<'_>) -> Ending + Sync);

/// A command that has run. Return it from [`Puzzle::build`].
#[must_use]
pub struct Visited(pub(super) Ending);

impl<'a> Visitor<'a> {
    pub(super) fn new(
        options: &'a Options<'a>,
        one: Receiver<'a>,
        many: Option<RunMany<'a>>,
    ) -> Self {
        let (options, receiver) = (AssertUnwindSafe(options), AssertUnwindSafe(one));
        Self { options, receiver, many: AssertUnwindSafe(many) }
    }

    /// The objective that the command works to.
    #[must_use]
    pub fn objective(&self) -> Objective {
        self.options.objective
    }

    /// Whether the command counts or checks solutions. No other uses their symmetries, so a puzzle
    /// need not spend time on declaring them.
    #[must_use]
    pub fn counts(&self) -> bool {
        matches!(self.options.command, "count" | "check")
    }

    /// Whether `--distinct` was given, which needs the puzzle's symmetries.
    #[must_use]
    pub fn counts_distinct(&self) -> bool {
        self.options.has("distinct")
    }

    /// Runs the command on a problem. The engines are compiled for its type.
    pub fn visit(self, problem: &impl Present) -> Visited {
        self.visit_with(problem, &OwnPresenter(problem))
    }

    /// Runs the command on a problem that something else presents. Puzzles that have one type of
    /// problem share one copy of the engines.
    pub fn visit_with<P: SearchProblem>(
        self,
        problem: &P,
        presenter: &impl Presenter<P>,
    ) -> Visited {
        Visited((self.receiver.0)(&Shim::new(problem, presenter)))
    }

    /// As [`visit`](Self::visit), but it searches through [`DynProblem`](crate::DynProblem). That is
    /// several times slower, and adds almost nothing to the time that the program takes to compile,
    /// so it suits a type that is seldom searched far.
    pub fn visit_erased(self, problem: &impl Present) -> Visited {
        self.visit_with(&Cold(problem), &OwnPresenter(problem))
    }

    /// Runs the command on many instances, as `--each` does, for a file that holds several. `build`
    /// does for one of them what [`Puzzle::build`] does, on any thread; its
    /// error is reported in that instance's place.
    ///
    /// Only `solve`, `count` and `compare` take many instances. The other commands refuse them.
    pub fn visit_each<T: Sync>(
        self,
        instances: &[T],
        build: impl Fn(&T, Visitor<'_>) -> Result<Visited, InputError> + Sync,
    ) -> Visited {
        let count = instances.len();
        let Some(run_many) = self.many.0 else {
            let why = format!("this is {count} instances, where one is expected");
            return Visited(Err(why.into()));
        };
        let build = &|index: usize, visitor: Visitor<'_>| build(&instances[index], visitor)?.0;
        Visited(run_many(&Instances { options: self.options.0, count, lines: &[], build }))
    }
}

/// Instances that are built one at a time, by their index.
pub(super) struct Instances<'a> {
    pub(super) options: &'a Options<'a>,
    pub(super) count: usize,
    /// The number and the text of each, if they are the lines of a list.
    pub(super) lines: &'a [(usize, &'a str)],
    pub(super) build: &'a (dyn Fn(usize, Visitor<'_>) -> Ending + Sync),
}

impl Instances<'_> {
    pub(super) fn place(&self, index: usize) -> Place {
        self.lines.get(index).map_or(Place("instance", index + 1), |line| Place("line", line.0))
    }

    pub(super) fn visit(&self, index: usize, receiver: Receiver<'_>) -> Ending {
        let visitor = Visitor::new(self.options, receiver, None);
        self.options.reading.during(|| (self.build)(index, visitor))
    }
}

/// A [`Puzzle`], with its type erased.
#[derive(Debug)]
pub(super) struct Plugin {
    pub(super) name: &'static str,
    pub(super) objective: Objective,
    pub(super) examples: &'static [&'static str],
    /// The arguments and files are in an instance's name, so this identifies the code alone.
    pub(super) rules: RulesId,
    pub(super) arguments: fn() -> clap::Command,
    from_matches: fn(&ArgMatches, Visitor<'_>) -> Result<BuildResult, clap::Error>,
    /// Gives the visitor back if the line is left to clap.
    pub(super) from_line: for<'a> fn(&str, Visitor<'a>) -> Result<BuildResult, Visitor<'a>>,
    pub(super) from_file: fn(&ArgMatches, &Source, Visitor<'_>) -> Option<BuildResult>,
}

type BuildResult = Result<Visited, InputError>;

impl Plugin {
    pub(super) fn of<P: Puzzle>(rules: RulesId) -> Self {
        Self {
            name: P::NAME,
            objective: P::OBJECTIVE,
            examples: P::EXAMPLES,
            rules,
            arguments: || P::augment_args(clap::Command::new(P::NAME)),
            from_matches: |matches, visitor| Ok(P::from_arg_matches(matches)?.build(visitor)),
            from_line: |line, visitor| match P::from_line(line) {
                Some(puzzle) => Ok(puzzle.build(visitor)),
                None => Err(visitor),
            },
            from_file: |it, file, visitor| P::from_arg_matches(it).ok()?.build_many(file, visitor),
        }
    }

    /// Makes the instance that these arguments name, and hands it to the visitor.
    pub(super) fn build(&self, matches: &ArgMatches, visitor: Visitor<'_>) -> Ending {
        let built = (self.from_matches)(matches, visitor).map_err(|error| cause_of(&error))?;
        built.map_err(|error| error.to_string() + &self.hint(matches).unwrap_or_default())?.0
    }

    /// What to add to a refusal, if a file's name was given in place of its contents.
    fn hint(&self, matches: &ArgMatches) -> Option<String> {
        let name = own_values::<String>(matches).into_iter().find(|it| Path::new(it).is_file())?;
        (self.arguments)().get_arguments().find(|it| it.get_long() == Some("file"))?;
        Some(format!("\nTo read the file of that name, write --file {name}"))
    }
}

/// The values of this type among a puzzle's own arguments. The commands' ids begin with a dot.
pub(super) fn own_values<T: Clone + Send + Sync + 'static>(matches: &ArgMatches) -> Vec<&T> {
    let own = matches.ids().filter(|id| !id.as_str().starts_with('.'));
    own.filter_map(|id| matches.try_get_many(id.as_str()).ok()?).flatten().collect()
}
