//! The one point where a command meets a problem's type.

use std::fmt;
use std::panic::AssertUnwindSafe;

use super::exit::{Ending, Failure};
use super::instance::Instance;
use super::presenter::OwnPresenter;
use super::shim::Shim;
use super::{InputError, Present, Presenter};
use crate::{Objective, SearchProblem};

/// A command that waits for its problem. See [`Puzzle::build`](super::Puzzle::build).
pub struct Visitor<'a> {
    objective: Objective,
    receiver: AssertUnwindSafe<&'a mut (dyn Receiver + 'a)>,
}

/// A command that has run. Return it from [`Puzzle::build`](super::Puzzle::build).
#[must_use]
pub struct Visited(pub(super) Ending);

impl<'a> Visitor<'a> {
    pub(super) fn new(objective: Objective, receiver: &'a mut dyn Receiver) -> Self {
        Self { objective, receiver: AssertUnwindSafe(receiver) }
    }

    /// The objective that the command works to.
    #[must_use]
    pub fn objective(&self) -> Objective {
        self.objective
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
        Visited(self.receiver.0.one(&Shim { problem, presenter }))
    }

    /// As [`visit`](Self::visit), but it searches through [`DynProblem`](crate::DynProblem). That is
    /// several times slower, and adds almost nothing to the time that the program takes to compile,
    /// so it suits a type that is seldom searched far.
    pub fn visit_erased(self, problem: &impl Present) -> Visited {
        self.visit(problem)
    }

    /// Runs the command on many instances, as `--each` does, for a file that holds several. `build`
    /// does for one of them what [`Puzzle::build`](super::Puzzle::build) does, on any thread; its
    /// error is reported in that instance's place.
    ///
    /// Only `solve`, `count` and `compare` take many instances. The other commands refuse them.
    pub fn visit_each<T: Sync>(
        self,
        instances: &[T],
        build: impl Fn(&T, Visitor<'_>) -> Result<Visited, InputError> + Sync,
    ) -> Visited {
        Visited(self.receiver.0.many(&Instances {
            count: instances.len(),
            place: &|index| Place::Instance(index + 1),
            build: &|index, visitor| build(&instances[index], visitor)?.0,
        }))
    }
}

/// What a visitor hands its problem to.
pub(super) trait Receiver: Send + Sync {
    fn one(&mut self, instance: &dyn Instance) -> Ending;

    fn many(&mut self, instances: &Instances<'_>) -> Ending {
        Err(Failure::new(format!("this is {} instances, where one is expected", instances.count)))
    }
}

impl<F: FnMut(&dyn Instance) -> Ending + Send + Sync> Receiver for F {
    fn one(&mut self, instance: &dyn Instance) -> Ending {
        self(instance)
    }
}

/// Instances that are built one at a time, by their index.
pub(super) struct Instances<'a> {
    pub(super) count: usize,
    pub(super) place: &'a (dyn Fn(usize) -> Place + Sync),
    pub(super) build: &'a (dyn Fn(usize, Visitor<'_>) -> Ending + Sync),
}

/// Which of many instances one is, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Place {
    Line(usize),
    Instance(usize),
}

impl Place {
    /// The name and the value of its JSON field.
    pub(super) fn field(self) -> (&'static str, usize) {
        match self {
            Self::Line(line) => ("line", line),
            Self::Instance(number) => ("instance", number),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (noun, number) = self.field();
        write!(f, "{noun} {number}")
    }
}
