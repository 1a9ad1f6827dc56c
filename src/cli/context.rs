//! What a command knows of the instance that it runs on, and what surrounds its search.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal, Write as _};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::exit::{self, Ending};
use super::format::Object;
use super::instance::{Instance, with_problem};
use super::options::{Format, Options};
use super::output::Output;
use super::words::{self, Place};
use crate::run::lock;
use crate::{
    CancelToken, Error, Explanation, Progress, Search, SearchProblem, StopReason, Strategy,
};

pub(super) struct Context<'a> {
    pub(super) instance: &'a dyn Instance,
    pub(super) options: &'a Options<'a>,
    /// The search that the options ask for.
    pub(super) search: &'a Search,
    /// Where it stands in a batch, if it is one of many.
    pub(super) place: Option<Place>,
    /// The whole memory limit, if several threads divide it. Each search gets an equal part, and holds
    /// this for reading. One that runs out holds it for writing, and is run again with the whole.
    pub(super) memory: Option<&'a RwLock<u64>>,
}

/// Where the body of a result goes.
pub(super) enum Body<'a, 'o> {
    Text(&'a mut Output),
    Json(&'a mut Object<'o>),
}

impl Context<'_> {
    /// Runs a search, with progress and Ctrl-C. In a batch, those are the batch's concern.
    pub(super) fn run<T>(
        &self,
        work: impl Fn(&Search) -> Result<T, Error>,
        stopped_by: fn(&T) -> Option<StopReason>,
    ) -> Result<T, Error> {
        if self.place.is_none() {
            return work(&Monitor::begin(self.search, true).search);
        }
        let Some(memory) = self.memory else { return work(self.search) };
        {
            let _part = memory.read().unwrap_or_else(PoisonError::into_inner);
            let result = work(self.search)?;
            if stopped_by(&result) != Some(StopReason::Memory) {
                return Ok(result);
            }
        }
        let whole = memory.write().unwrap_or_else(PoisonError::into_inner);
        work(&self.search.clone().memory_limit(*whole))
    }

    /// Prints the result: as text under the instance's heading, or as JSON after its fields. The
    /// `plan` comes first, if it is asked for.
    pub(super) fn print(
        &self,
        out: &mut Output,
        plan: Option<&Explanation>,
        write: &mut dyn FnMut(Body<'_, '_>) -> fmt::Result,
    ) -> Ending<()> {
        let plan = plan.filter(|_| self.options.has("explain"));
        out.print(|out| {
            if self.options.format != Format::Json {
                out.heading(self.place, self.instance.describe())?;
                plan.map_or(Ok(()), |plan| writeln!(out, "{plan}"))?;
                return write(Body::Text(out));
            }
            let mut object = Object::about(out, self.options.puzzle, self.place)?;
            object.extend(&self.instance.fields())?;
            plan.map_or(Ok(()), |plan| object.field("plan", plan))?;
            write(Body::Json(&mut object)).and_then(|()| object.end())
        })
    }

    /// After a stop, a line on how to go on with a work folder. `options` are those that it needs.
    pub(super) fn advice(&self, stopped_by: Option<StopReason>, options: &str) -> String {
        let erased = self.instance.erased();
        let has_keys =
            || with_problem!(erased, it => it.ranking().is_some() || it.encoding().is_some());
        match (stopped_by, &self.search.settings.work_dir) {
            (Some(StopReason::Memory), None) if has_keys() => {
                format!("With {options}, the states are kept on disk.\n")
            }
            (Some(_), Some(_)) => {
                "The finished layers are saved, and the search can resume.\n".into()
            }
            _ => String::new(),
        }
    }
}

/// A run shorter than this shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);
/// The least time between two drawings of the progress.
const PAUSE: Duration = Duration::from_millis(50);

/// While this lives, its search shows its progress, and a signal stops it and leaves the command to
/// report what it has.
pub(super) struct Monitor {
    pub(super) search: Search,
    line: Option<Arc<Mutex<ProgressLine>>>,
}

struct ProgressLine {
    /// How many of a batch's instances are done, and how far the search is.
    parts: [String; 2],
    due: Instant,
    /// The columns that it takes on the terminal now.
    drawn: usize,
}

impl Monitor {
    /// Progress is shown only if standard error is a terminal.
    pub(super) fn begin(search: &Search, shows_progress: bool) -> Self {
        let token = lock(&exit::RUNNING).insert(CancelToken::new()).clone();
        let search = search.clone().cancel_token(token);
        if !(shows_progress && io::stderr().is_terminal()) {
            return Self { search, line: None };
        }
        let (parts, due) = (Default::default(), Instant::now() + QUIET_TIME);
        let shared = Arc::new(Mutex::new(ProgressLine { parts, due, drawn: 0 }));
        let line = Some(Arc::clone(&shared));
        let search = search.on_progress(move |progress| {
            if progress.stats().elapsed() >= QUIET_TIME {
                lock(&shared).show(1, summary(progress));
            }
        });
        Self { search, line }
    }

    /// Shows how many of a batch's instances are done.
    pub(super) fn show_instances(&self, done: usize, count: usize) {
        if let Some(mut shown) = self.line.as_deref().map(lock) {
            shown.show(0, format!("{} of {} done  ", words::number(done), words::number(count)));
        }
    }

    /// Hides the progress while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut shown = self.line.as_deref().map(lock);
        if let Some(shown) = &mut shown {
            shown.replace("");
        }
        print()
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        lock(&exit::RUNNING).take();
        self.suspend(|| ());
    }
}

impl ProgressLine {
    fn show(&mut self, part: usize, text: String) {
        self.parts[part] = text;
        if Instant::now() >= self.due {
            self.due = Instant::now() + PAUSE;
            let size = terminal_size::terminal_size_of(io::stderr());
            let room = size.map_or(80, |(columns, _)| usize::from(columns.0)) - 1;
            self.replace(&self.parts.concat().chars().take(room).collect::<String>());
        }
    }

    /// Writes over what is drawn, and leaves the cursor at the start of the line.
    fn replace(&mut self, text: &str) {
        let width = std::mem::replace(&mut self.drawn, text.chars().count());
        if width + self.drawn > 0 {
            let _ = io::stderr().write_all(format!("\r{text:width$}\r").as_bytes());
        }
    }
}

fn summary(progress: &Progress) -> String {
    let stats = progress.stats();
    let rate = stats.expanded() as f64 / stats.elapsed().as_secs_f64().max(1e-6);
    let parts = [
        (progress.strategy() != Strategy::Auto).then(|| progress.strategy().to_string()),
        Some(words::time(stats.elapsed())),
        progress.table_built().map(|share| format!("building a table, {:.0}%", 100.0 * share)),
        progress.depth().map(|depth| format!("depth {}", words::number(depth))),
        progress.incumbent().map(|best| format!("best {}", words::decimal(best))),
        progress.bound().map(|bound| format!("bound {}", words::decimal(bound))),
        Some(words::counted(stats.expanded(), ["state", "states"])),
        Some(format!("{}/s", words::decimal(rate.round()))),
        Some(words::bytes(stats.peak_bytes())),
        progress.disk_bytes().map(|bytes| format!("{} on disk", words::bytes(bytes))),
    ];
    parts.into_iter().flatten().join("  ")
}
