//! Standard output: buffered, coloured where that is wanted, and quiet when the reader leaves.

use std::fmt::{self, Write as _};
use std::io::{self, ErrorKind, Write};
use std::sync::Arc;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::exit::{Exit, Failure};
use super::queue::Queue;
use super::{abort, words};
use crate::StopReason;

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
    /// The bytes that have left the buffer.
    sent: u64,
    sink: Sink,
    has_colour: bool,
    /// Whether a JSON object takes one line.
    pub(super) has_json_lines: bool,
    error: Option<io::Error>,
}

enum Sink {
    Stream(Box<dyn Write + Send + Sync>),
    /// Text that is kept for later.
    Memory(Vec<u8>),
    /// The place of one instance in the output of a batch.
    Queue {
        queue: Arc<Queue>,
        index: usize,
    },
}

impl Output {
    pub(super) fn stdout() -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Without colour no styles are written, so nothing need scan the text to strip them.
        let stream: Box<dyn Write + Send + Sync> =
            if has_colour { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Self::new(Sink::Stream(stream), has_colour)
    }

    /// An output that discards everything.
    pub(super) fn nowhere() -> Self {
        Self::new(Sink::Stream(Box::new(io::sink())), false)
    }

    /// An output for one thread of a batch, with the same styles as this one.
    pub(super) fn queued(&self, queue: Arc<Queue>) -> Self {
        Self::new(Sink::Queue { queue, index: 0 }, self.has_colour)
    }

    /// Keeps what `write` writes, to be printed if the process has to end for lack of memory before
    /// anything else is.
    pub(super) fn set_fallback(write: impl FnOnce(&mut Self) -> fmt::Result) {
        let mut out = Self::new(Sink::Memory(Vec::new()), false);
        if let (Ok(()), Sink::Memory(text)) = (out.print(write), out.sink) {
            abort::set_fallback(text);
        }
    }

    fn new(sink: Sink, has_colour: bool) -> Self {
        let (buffer, has_json_lines) =
            (Vec::with_capacity(BLOCK), matches!(sink, Sink::Queue { .. }));
        Self { buffer, sent: 0, sink, has_colour, has_json_lines, error: None }
    }

    fn is_queued(&self) -> bool {
        matches!(self.sink, Sink::Queue { .. })
    }

    /// A number that grows with each byte written for an instance.
    pub(super) fn position(&self) -> u64 {
        self.sent + self.buffer.len() as u64
    }

    /// Collects what `write` writes as the whole result of one instance of a batch.
    pub(super) fn enqueue(&mut self, instance: usize, write: impl FnOnce(&mut Self) -> Exit) {
        if let Sink::Queue { index, .. } = &mut self.sink {
            *index = instance;
        }
        let exit = write(self);
        if let Sink::Queue { queue, .. } = &self.sink {
            // If the reader has left, the batch learns so from the queue.
            let _ = queue.push(instance, &self.buffer, Some(exit));
            self.buffer.clear();
        }
    }

    /// Prints what `write` writes. A reader who leaves early, as `head` does, is no failure.
    pub(super) fn print(
        &mut self,
        write: impl FnOnce(&mut Self) -> fmt::Result,
    ) -> Result<(), Failure> {
        let written = write(self);
        self.finish(written)
    }

    fn finish(&mut self, written: fmt::Result) -> Result<(), Failure> {
        let written = written.and_then(|()| if self.is_queued() { Ok(()) } else { self.flush() });
        match (written, self.error.take()) {
            (_, Some(error)) => check_written(Err(error)),
            (Err(fmt::Error), None) => Err(Failure::new("the puzzle could not write its text")),
            (Ok(()), None) => Ok(()),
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

    /// Writes a line that opens with one word in colour, such as "Optimal: ...".
    pub(super) fn finding(&mut self, style: Style, word: &str, rest: &str) -> fmt::Result {
        self.styled(style, &(words::capitalised(word) + ":"))?;
        writeln!(self.printable(), " {rest}")
    }

    /// Writes what a count or a sweep found, and why it stopped, if it did.
    pub(super) fn extent(&mut self, found: &str, stopped_by: Option<StopReason>) -> fmt::Result {
        match stopped_by.map(words::stop) {
            None => self.finding(GOOD, "complete", &format!("{found}.")),
            Some(stop) => self.finding(UNSURE, "incomplete", &format!("{found}.\n{stop}")),
        }
    }

    /// Writes a line of lesser interest.
    pub(super) fn aside(&mut self, text: &str) -> fmt::Result {
        self.styled(FAINT, text)?;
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
        self.sent += (self.buffer.len() + sent.len()) as u64;
        let parts = [&self.buffer[..], sent];
        let result = match &mut self.sink {
            Sink::Stream(stream) => {
                abort::set_fallback(Vec::new());
                parts
                    .iter()
                    .try_for_each(|part| stream.write_all(part))
                    .and_then(|()| stream.flush())
            }
            Sink::Memory(text) => parts.iter().try_for_each(|part| text.write_all(part)),
            Sink::Queue { queue, index } => {
                parts.iter().try_for_each(|part| queue.push(*index, part, None))
            }
        };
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
pub(super) fn check_written(result: io::Result<()>) -> Result<(), Failure> {
    match result {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::new(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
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
