//! Signals, and ending the process at once from any thread.

use std::io::{self, Write};
use std::sync::{Mutex, Once};

use tempfile::TempPath;

use super::exit::Exit;
use crate::CancelToken;
use crate::run::lock;

/// The token of the search that is running, until a signal takes it.
pub(super) static RUNNING: Mutex<Option<CancelToken>> = Mutex::new(None);

/// The file that is being written, which is removed when it is dropped.
pub(super) static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

/// What to print if memory runs out before the command has printed anything.
static FALLBACK: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Ends the process, and leaves no temporary file.
fn exit_now(code: i32) -> ! {
    let mut draft = lock(&DRAFT);
    draft.take();
    std::process::exit(code)
}

pub(super) fn set_fallback(report: Vec<u8>) {
    *lock(&FALLBACK) = report;
}

/// Prints the fallback report, and ends the process with a message.
pub(super) fn exit_incomplete(message: &str) -> ! {
    // The lock is held to the end, so that the command prints nothing more.
    let report = lock(&FALLBACK);
    if !report.is_empty() {
        let mut out = io::stdout();
        let _ = out.write_all(&report).and_then(|()| out.flush());
    }
    let _ = writeln!(io::stderr(), "{message}");
    exit_now(Exit::Incomplete as i32)
}

/// From now on Ctrl-C, SIGTERM and SIGHUP stop the search that is running, which then reports.
pub(super) fn handle_signals() {
    static ONCE: Once = Once::new();
    #[cfg(unix)]
    ONCE.call_once(|| drop(listen()));
    #[cfg(not(unix))]
    ONCE.call_once(|| drop(ctrlc::set_handler(|| interrupt(2))));
}

/// With no search to stop, a signal ends the process with the code that a shell expects.
fn interrupt(signal: i32) {
    match lock(&RUNNING).take() {
        Some(token) => token.cancel(),
        None => exit_now(128 + signal),
    }
}

#[cfg(unix)]
fn listen() -> io::Result<()> {
    use std::time::{Duration, Instant};

    use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    // A program keeps its own handlers, and `nohup` its effect. A script's background job inherits
    // an ignored SIGINT, which is taken all the same.
    let is_free =
        |&signal: &i32| matches!((handler(signal), signal), (SIG_DFL, _) | (SIG_IGN, SIGINT));
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(is_free);
    let (sender, receiver) = std::sync::mpsc::channel::<signal_hook::iterator::Signals>();
    // The thread comes first, since a signal that is taken with no thread to hear it is lost.
    std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
        let mut first: Option<Instant> = None;
        for signal in receiver.recv().iter_mut().flatten() {
            // `timeout` and a closing terminal send theirs twice.
            let is_repeat =
                signal != SIGINT && first.is_some_and(|at| at.elapsed() < Duration::from_secs(1));
            // Once SIGXFSZ is taken, a write past `ulimit -f` fails as one to a full disk does.
            if signal != SIGXFSZ && !is_repeat {
                first = Some(Instant::now());
                interrupt(signal);
            }
        }
    })?;
    sender.send(signal_hook::iterator::Signals::new(wanted)?).map_err(io::Error::other)
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "there is no safe way to ask for a signal's handler")]
fn handler(signal: i32) -> libc::sighandler_t {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action);
        action.sa_sigaction
    }
}
