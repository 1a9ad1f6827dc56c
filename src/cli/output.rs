//! Standard output: buffered, coloured where that is wanted, and quiet when the reader leaves.

use std::fmt::{self, Write as _};
use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, Mutex};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::exit::{self, Ending, Exit};
use super::words::{self, Place};
use crate::StopReason;
use crate::run::lock;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const HEADING: Style = Style::new().bold().underline();

/// The size of a pipe's buffer.
const BLOCK: usize = 64 << 10;

pub(super) struct Output {
    buffer: Vec<u8>,
    sink: Box<Sink>,
    /// Whether this is one instance's part of a batch, which is not sent until it is long or whole.
    is_part: bool,
    /// How many times the buffer has been sent.
    sends: u64,
    has_colour: bool,
    /// Whether a JSON object takes one line.
    pub(super) has_json_lines: bool,
    error: Option<io::Error>,
}

type Sink = dyn FnMut(&[u8]) -> io::Result<()> + Send + Sync;

impl Output {
    pub(super) fn new(sink: Box<Sink>) -> Self {
        Self {
            buffer: Vec::with_capacity(BLOCK),
            sink,
            is_part: false,
            sends: 0,
            has_colour: false,
            has_json_lines: false,
            error: None,
        }
    }

    pub(super) fn stdout() -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Without colour no styles are written, so nothing need scan the text to strip them.
        let mut stream: Box<dyn Write + Send + Sync> =
            if has_colour { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        let sink = move |bytes: &[u8]| {
            exit::set_fallback(Vec::new());
            stream.write_all(bytes).and_then(|()| stream.flush())
        };
        Self { has_colour, ..Self::new(Box::new(sink)) }
    }

    /// Keeps what `write` writes, to be printed if the process has to end for lack of memory before
    /// anything else is.
    pub(super) fn set_fallback(write: impl FnOnce(&mut Self) -> fmt::Result) {
        let report = Arc::new(Mutex::new(Vec::new()));
        let sink = Arc::clone(&report);
        if Self::new(Box::new(move |bytes| lock(&sink).write_all(bytes))).print(write).is_ok() {
            exit::set_fallback(std::mem::take(&mut lock(&report)));
        }
    }

    /// Begins one instance's part of a batch. All but its [end](Self::unsent) goes to `sink`.
    pub(super) fn begin_part(&mut self, sink: Box<Sink>) {
        self.buffer.clear();
        (self.sink, self.is_part, self.sends, self.has_json_lines) = (sink, true, 0, true);
    }

    pub(super) fn unsent(&self) -> &[u8] {
        &self.buffer
    }

    pub(super) fn is_empty(&self) -> bool {
        self.buffer.is_empty() && self.sends == 0
    }

    /// Prints what `write` writes. A reader who leaves early, as `head` does, is no failure.
    pub(super) fn print(&mut self, write: impl FnOnce(&mut Self) -> fmt::Result) -> Ending<()> {
        let written = write(self).and_then(|()| if self.is_part { Ok(()) } else { self.flush() });
        match self.error.take() {
            Some(error) => check_written(Err(error)).map(drop),
            None => written.map_err(|_| "the puzzle could not write its text".into()),
        }
    }

    /// Writes [printable](Self::printable) text, in a style if colour is wanted.
    pub(super) fn styled(&mut self, style: Style, text: &str) -> fmt::Result {
        if !self.has_colour {
            return self.printable().write_str(text);
        }
        write!(self, "{style}")?;
        self.printable().write_str(text)?;
        write!(self, "{style:#}")
    }

    /// Writes the first line of an instance's description in bold, after any place, and then the rest.
    pub(super) fn heading(&mut self, place: Option<Place>, about: Option<String>) -> fmt::Result {
        let parts = place.map(|it| words::capitalised(&it.to_string())).into_iter().chain(about);
        let Some(heading) = parts.reduce(|place, rest| place + ": " + &rest) else { return Ok(()) };
        self.styled_line(STRONG, words::first_line(&heading))?;
        heading.lines().skip(1).try_for_each(|note| writeln!(self.printable(), "{note}"))
    }

    /// Writes a line that opens with one word in colour, such as "Optimal: ...".
    pub(super) fn finding(&mut self, style: Style, word: &str, rest: &str) -> fmt::Result {
        self.styled(style, &(words::capitalised(word) + ":"))?;
        writeln!(self.printable(), " {rest}")
    }

    /// Writes what a count or a sweep found, and why it stopped, if it did.
    pub(super) fn extent(&mut self, found: &str, stopped_by: Option<StopReason>) -> fmt::Result {
        let (style, word) = stopped_by.map_or((GOOD, "complete"), |_| (UNSURE, "incomplete"));
        self.finding(style, word, &format!("{found}."))?;
        self.stop(stopped_by)
    }

    /// Writes a line on why a search stopped, if it did.
    pub(super) fn stop(&mut self, reason: Option<StopReason>) -> fmt::Result {
        reason.map_or(Ok(()), |reason| writeln!(self, "{}", words::stop(reason)))
    }

    pub(super) fn styled_line(&mut self, style: Style, text: &str) -> fmt::Result {
        self.styled(style, text)?;
        self.write_char('\n')
    }

    /// A writer for text that may hold a user's, which must not control the terminal.
    pub(super) fn printable(&mut self) -> Printable<'_> {
        Printable(self)
    }

    #[inline]
    pub(super) fn write_bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        if bytes.len() >= BLOCK / 4 || self.buffer.capacity() - self.buffer.len() < bytes.len() {
            return self.send(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        Ok(())
    }

    pub(super) fn flush(&mut self) -> fmt::Result {
        self.send(&[])
    }

    /// Sends the buffer and then `bytes`, or keeps `bytes` if they are few.
    #[cold]
    fn send(&mut self, bytes: &[u8]) -> fmt::Result {
        let (sent, kept) = bytes.split_at(if bytes.len() < BLOCK / 4 { 0 } else { bytes.len() });
        let parts = [&self.buffer[..], sent];
        let result = parts.into_iter().filter(|it| !it.is_empty()).try_for_each(&mut self.sink);
        self.sends += 1;
        self.buffer.clear();
        self.buffer.extend_from_slice(kept);
        result.map_err(|error| {
            self.error = Some(error);
            fmt::Error
        })
    }
}

impl fmt::Write for Output {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write_bytes(text.as_bytes())
    }
}

/// An error in writing to standard output is a failure, unless the reader has left.
pub(super) fn check_written(result: io::Result<()>) -> Ending {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {error}").into())
        }
        _ => Ok(Exit::Done),
    }
}

/// Writes a line to standard error, where a failure to write is no reason to stop.
pub(super) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// As [`note`], after a word in red such as "error".
pub(super) fn complain(word: &str, text: &str) {
    let _ = writeln!(anstream::stderr(), "{BAD}{word}:{BAD:#} {}", printable(text));
}

/// Replaces every control character but the newline and the tab.
#[cold]
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{FFFD}")
}

/// Makes all that is written [`printable`].
pub(super) struct Printable<'a>(&'a mut Output);

impl fmt::Write for Printable<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        // The controls above 127 begin with 0xC2. With no early exit, this loop is vectorised.
        #[expect(clippy::needless_bitwise_bool, reason = "a branch would prevent that")]
        let is_suspect =
            |byte: u8| (byte < b' ') & (byte != b'\n') | (byte == 0x7F) | (byte == 0xC2);
        if text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
            return self.0.write_str(&printable(text));
        }
        self.0.write_str(text)
    }
}
