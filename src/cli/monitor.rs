//! Live progress, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, Once};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{abort, words};
use crate::run::lock;
use crate::{CancelToken, Progress, Search, Strategy};

/// The token of the search that is running, until Ctrl-C takes it.
static RUNNING: Mutex<Option<CancelToken>> = Mutex::new(None);

/// A run shorter than this shows no progress.
const QUIET_TIME: Duration = Duration::from_millis(500);

/// While this lives, Ctrl-C stops the search and leaves the command to report what it has.
pub(super) struct Monitor {
    bar: Option<ProgressBar>,
}

impl Monitor {
    /// Runs `work` on the search, with progress if standard error is a terminal.
    pub(super) fn over<T>(search: &Search, work: impl FnOnce(&Search) -> T) -> T {
        let (search, _monitor) = Self::begin(search.clone(), true);
        work(&search)
    }

    pub(super) fn begin(search: Search, shows_progress: bool) -> (Search, Self) {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            if !has_own_handler() {
                drop(ctrlc::set_handler(interrupt));
            }
        });
        let token = CancelToken::new();
        *lock(&RUNNING) = Some(token.clone());
        let search = search.cancel_token(token);
        if !(shows_progress && io::stderr().is_terminal()) {
            return (search, Self { bar: None });
        }

        let style = ProgressStyle::with_template("{spinner} {prefix}{wide_msg}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        let shown = bar.clone();
        let search = search.on_progress(move |progress| {
            if progress.stats().elapsed() >= QUIET_TIME {
                shown.set_message(line(progress));
            }
        });
        (search, Self { bar: Some(bar) })
    }

    /// Shows how many of a batch's instances are done.
    pub(super) fn show_instances(&self, done: usize, count: usize) {
        if let Some(bar) = self.bar.as_ref().filter(|bar| bar.elapsed() >= QUIET_TIME) {
            bar.set_prefix(format!("{} of {} done  ", words::number(done), words::number(count)));
        }
    }

    /// Hides the progress while `print` runs.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.bar.as_ref().filter(|bar| bar.elapsed() >= QUIET_TIME) {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        lock(&RUNNING).take();
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

/// Whether the program handles Ctrl-C itself. `ctrlc::try_set_handler` would also give way where the
/// signal is merely ignored, as a script's background job inherits it.
#[cfg(unix)]
#[expect(unsafe_code, reason = "there is no safe way to ask for a signal's handler")]
fn has_own_handler() -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGINT, std::ptr::null(), &raw mut action);
        action
    };
    ![libc::SIG_DFL, libc::SIG_IGN].contains(&action.sa_sigaction)
}

/// Elsewhere a handler is added to the others, and replaces none.
#[cfg(not(unix))]
fn has_own_handler() -> bool {
    false
}

/// With no search to stop, or at a second press, Ctrl-C ends the process as a shell expects.
fn interrupt() {
    match lock(&RUNNING).take() {
        Some(token) => token.cancel(),
        None => abort::exit_now(130),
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
