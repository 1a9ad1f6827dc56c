//! What surrounds a running search: its progress on standard error, and its answer to a signal.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{abort, words};
use crate::run::lock;
use crate::{CancelToken, Progress, Search, Strategy};

/// A run shorter than this shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);
/// The least time between two drawings of the progress.
const PAUSE: Duration = Duration::from_millis(50);

/// While this lives, a signal stops the search and leaves the command to report what it has.
pub(super) struct Monitor(Option<Arc<Mutex<ProgressLine>>>);

struct ProgressLine {
    /// How many of a batch's instances are done.
    instances: String,
    search: String,
    due: Instant,
    /// The columns that it takes on the terminal now.
    drawn: usize,
}

impl Monitor {
    /// Runs `work` on the search, with progress if standard error is a terminal.
    pub(super) fn over<T>(search: &Search, work: impl FnOnce(&Search) -> T) -> T {
        let (search, _monitor) = Self::begin(search.clone(), true);
        work(&search)
    }

    pub(super) fn begin(search: Search, shows_progress: bool) -> (Search, Self) {
        let token = CancelToken::new();
        *lock(&abort::RUNNING) = Some(token.clone());
        let search = search.cancel_token(token);
        if !(shows_progress && io::stderr().is_terminal()) {
            return (search, Self(None));
        }
        let (instances, due) = (String::new(), Instant::now() + QUIET_TIME);
        let own =
            Arc::new(Mutex::new(ProgressLine { instances, search: String::new(), due, drawn: 0 }));
        let shared = Arc::clone(&own);
        let search = search.on_progress(move |progress| {
            if progress.stats().elapsed() >= QUIET_TIME {
                let mut shown = lock(&shared);
                shown.search = line(progress);
                shown.draw();
            }
        });
        (search, Self(Some(own)))
    }

    /// Shows how many of a batch's instances are done.
    pub(super) fn show_instances(&self, done: usize, count: usize) {
        if let Some(mut shown) = self.0.as_deref().map(lock) {
            shown.instances = format!("{} of {} done  ", words::number(done), words::number(count));
            shown.draw();
        }
    }

    /// Hides the progress while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        let mut shown = self.0.as_deref().map(lock);
        if let Some(shown) = &mut shown {
            shown.replace("");
        }
        print()
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        lock(&abort::RUNNING).take();
        self.suspend(|| ());
    }
}

impl ProgressLine {
    fn draw(&mut self) {
        if Instant::now() >= self.due {
            self.due = Instant::now() + PAUSE;
            let size = terminal_size::terminal_size_of(io::stderr());
            let room = size.map_or(80, |(columns, _)| usize::from(columns.0)) - 1;
            let text: String =
                self.instances.chars().chain(self.search.chars()).take(room).collect();
            self.replace(&text);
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

fn line(progress: &Progress) -> String {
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
    parts.into_iter().flatten().collect::<Vec<_>>().join("  ")
}
