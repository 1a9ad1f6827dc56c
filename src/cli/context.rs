//! What a command knows of the instance that it runs on.

use std::fmt::{self, Write};
use std::sync::{PoisonError, RwLock};

use super::exit::Failure;
use super::instance::Instance;
use super::json::Object;
use super::monitor::Monitor;
use super::options::{Format, Options};
use super::output::{Output, STRONG};
use super::page::Subject;
use super::puzzle::Place;
use super::words;
use crate::{Error, Explanation, Objective, Search, StopReason};

pub(super) struct Context<'a> {
    pub(super) puzzle: &'static str,
    pub(super) instance: &'a dyn Instance,
    pub(super) options: &'a Options<'a>,
    /// The search that the options ask for.
    pub(super) search: &'a Search,
    /// Where it stands in a batch, if it is one of many.
    pub(super) batch: Option<(Place, &'a SharedMemory)>,
}

/// How the threads of a batch divide the memory limit. Each search gets an equal part, and one that
/// runs out is run again alone, with all of it.
pub(super) struct SharedMemory {
    /// `None` if there is one thread, whose part is the whole.
    pub(super) whole: Option<u64>,
    /// Held for reading by a search that has a part, and for writing by one that has the whole.
    pub(super) lock: RwLock<()>,
}

/// Where the body of a result goes.
pub(super) enum Body<'a, 'o> {
    Text(&'a mut Output),
    Json(&'a mut Object<'o>),
}

impl Context<'_> {
    pub(super) fn objective(&self) -> Objective {
        self.search.settings.objective
    }

    /// Runs a search, with progress and Ctrl-C. In a batch, those are the batch's concern.
    pub(super) fn run<T>(
        &self,
        work: impl Fn(&Search) -> Result<T, Error>,
        stopped_by: fn(&T) -> Option<StopReason>,
    ) -> Result<T, Error> {
        let Some((_, memory)) = self.batch else { return Monitor::over(self.search, work) };
        let Some(whole) = memory.whole else { return work(self.search) };
        {
            let _part = memory.lock.read().unwrap_or_else(PoisonError::into_inner);
            let result = work(self.search)?;
            if stopped_by(&result) != Some(StopReason::Memory) {
                return Ok(result);
            }
        }
        let _whole = memory.lock.write().unwrap_or_else(PoisonError::into_inner);
        work(&self.search.clone().memory_limit(whole))
    }

    /// The heading of a command's page.
    pub(super) fn subject(&self) -> Subject {
        Subject::new(self.puzzle, &self.instance.describe().unwrap_or_default())
    }

    /// Prints the result: as text under the instance's heading, or as JSON after its fields. The
    /// `plan` comes first, if it is asked for.
    pub(super) fn print(
        &self,
        out: &mut Output,
        plan: Option<&Explanation>,
        write: &mut dyn FnMut(Body<'_, '_>) -> fmt::Result,
    ) -> Result<(), Failure> {
        let place = self.batch.map(|(place, _)| place);
        let plan = plan.filter(|_| self.options.has("explain"));
        out.print(|out| {
            if self.options.format != Format::Json {
                write_heading(out, place, self.instance.describe())?;
                plan.map_or(Ok(()), |plan| writeln!(out, "{plan}"))?;
                return write(Body::Text(out));
            }
            let mut object = begin_json(out, self.puzzle, place)?;
            object.extend(&self.instance.fields())?;
            plan.map_or(Ok(()), |plan| object.field("plan", plan))?;
            write(Body::Json(&mut object)).and_then(|()| object.end())
        })
    }
}

pub(super) fn write_heading(
    out: &mut Output,
    place: Option<Place>,
    description: Option<String>,
) -> fmt::Result {
    let place = place.map(|place| words::capitalised(&place.to_string()));
    let heading = match (place, description) {
        (Some(place), Some(description)) => format!("{place}: {description}"),
        (Some(only), None) | (None, Some(only)) => only,
        (None, None) => return Ok(()),
    };
    let mut lines = heading.lines();
    out.styled(STRONG, lines.next().unwrap_or_default())?;
    out.write_char('\n')?;
    lines.try_for_each(|note| writeln!(out.printable(), "{note}"))
}

pub(super) fn begin_json<'a>(
    out: &'a mut Output,
    puzzle: &str,
    place: Option<Place>,
) -> Result<Object<'a>, fmt::Error> {
    let mut object = Object::begin(out)?;
    object.field("puzzle", puzzle)?;
    if let Some((name, number)) = place.map(Place::field) {
        object.field(name, &number)?;
    }
    Ok(object)
}
