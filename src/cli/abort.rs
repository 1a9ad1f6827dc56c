//! Ending the process at once, from any thread.

use std::io::{self, Write};
use std::sync::Mutex;

use super::exit::Exit;
use crate::run::lock;
use crate::system::temporary;

/// What to print if memory runs out before the command has printed anything.
static FALLBACK: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Ends the process, and leaves no temporary file.
pub(super) fn exit_now(code: i32) -> ! {
    let _no_more = temporary::remove_all();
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
