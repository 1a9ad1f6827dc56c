//! Standard output: buffered, coloured where that is wanted, and quiet when the reader leaves.

use std::fmt;
use std::io::{self, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

use super::exit::Failure;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const HEADING: Style = Style::new().bold().underline();

/// The size of a pipe's buffer.
const BLOCK: usize = 64 << 10;

pub(super) struct Output {
    buffer: String,
    sink: Box<dyn Write>,
    has_colour: bool,
    error: Option<io::Error>,
}

impl Output {
    /// Prints what `write` writes. A reader who leaves early, as `head` does, is no failure.
    pub(super) fn print(write: impl FnOnce(&mut Self) -> fmt::Result) -> Result<(), Failure> {
        let mut out = Self::new();
        let written = write(&mut out).and_then(|()| out.flush());
        match (written, out.error) {
            (_, Some(error)) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            (_, Some(error)) => Err(Failure::new(format!("cannot write the output: {error}"))),
            (Err(fmt::Error), None) => Err(Failure::new("the puzzle could not write its text")),
            (Ok(()), None) => Ok(()),
        }
    }

    fn new() -> Self {
        let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // Without colour no styles are written, so nothing need scan the text to strip them.
        let sink: Box<dyn Write> =
            if has_colour { Box::new(anstream::stdout()) } else { Box::new(io::stdout()) };
        Self { buffer: String::with_capacity(BLOCK), sink, has_colour, error: None }
    }

    /// The style if colour is wanted, and otherwise none. Write it as `{style}text{style:#}`.
    pub(super) fn style(&self, style: Style) -> Style {
        if self.has_colour { style } else { Style::new() }
    }

    pub(super) fn flush(&mut self) -> fmt::Result {
        self.spill("")
    }

    /// Sends the buffer and then `text`, or keeps `text` if it is short.
    #[cold]
    fn spill(&mut self, text: &str) -> fmt::Result {
        let (sent, kept) = if text.len() < BLOCK / 4 { ("", text) } else { (text, "") };
        let result =
            [&self.buffer, sent].iter().try_for_each(|part| self.sink.write_all(part.as_bytes()));
        self.buffer.clear();
        self.buffer.push_str(kept);
        result.and_then(|()| self.sink.flush()).map_err(|error| {
            self.error = Some(error);
            fmt::Error
        })
    }
}

impl fmt::Write for Output {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.len() >= BLOCK / 4 || self.buffer.capacity() - self.buffer.len() < text.len() {
            return self.spill(text);
        }
        self.buffer.push_str(text);
        Ok(())
    }

    #[inline]
    fn write_char(&mut self, c: char) -> fmt::Result {
        if self.buffer.capacity() - self.buffer.len() < c.len_utf8() {
            self.flush()?;
        }
        self.buffer.push(c);
        Ok(())
    }
}
