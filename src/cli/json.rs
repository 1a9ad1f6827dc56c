//! JSON that is written a field at a time, so that a list of any length streams.

use std::fmt::{self, Write};
use std::io;

use serde::Serialize;

use super::Fields;
use super::output::Output;
use crate::{Stats, StopReason};

/// The version of the JSON's layout. Fields may be added without a change to it.
pub(super) const FORMAT_VERSION: u64 = 1;

/// The object that a command prints for an instance.
pub(super) struct Object<'a> {
    out: &'a mut Output,
    /// Whether no comma goes before the next field, or the next item of a list.
    is_first: bool,
}

impl<'a> Object<'a> {
    pub(super) fn begin(out: &'a mut Output) -> Result<Self, fmt::Error> {
        out.write_bytes(b"{")?;
        let mut object = Self { out, is_first: true };
        object.field("format_version", &FORMAT_VERSION)?;
        Ok(object)
    }

    /// Opens a field whose value the caller writes. Its name needs no escaping.
    pub(super) fn key(&mut self, name: &str) -> Result<&mut Output, fmt::Error> {
        self.separate()?;
        self.new_line("\n  ")?;
        self.out.write_bytes(b"\"")?;
        self.out.write_str(name)?;
        if self.out.has_json_lines {
            self.out.write_bytes(b"\":")
        } else {
            self.out.write_bytes(b"\": ")
        }?;
        Ok(self.out)
    }

    fn separate(&mut self) -> fmt::Result {
        if std::mem::take(&mut self.is_first) { Ok(()) } else { self.out.write_bytes(b",") }
    }

    /// Begins a line, unless the whole object takes one.
    fn new_line(&mut self, indented: &str) -> fmt::Result {
        if self.out.has_json_lines { Ok(()) } else { self.out.write_str(indented) }
    }

    pub(super) fn field(&mut self, name: &str, value: &(impl Serialize + ?Sized)) -> fmt::Result {
        write_value(self.key(name)?, value)
    }

    /// Writes how far a count or a sweep got.
    pub(super) fn extent(&mut self, stopped_by: Option<StopReason>, stats: Stats) -> fmt::Result {
        self.field("complete", &stopped_by.is_none())?;
        self.field("stopped_by", &stopped_by)?;
        self.field("stats", &stats)
    }

    /// Writes a puzzle's own fields.
    pub(super) fn extend(&mut self, fields: &Fields) -> fmt::Result {
        fields.0.iter().try_for_each(|(name, json)| {
            self.key(&name[1..name.len() - 1])?.write_str(json.as_ref().ok_or(fmt::Error)?)
        })
    }

    /// Writes a field whose list has a line for each item.
    pub(super) fn list(&mut self, name: &str, items: &[impl Serialize]) -> fmt::Result {
        self.open(name, "[")?;
        items.iter().try_for_each(|item| write_value(self.item()?, item))?;
        self.close("]")
    }

    /// Opens a field with a bracket. Each [`item`](Self::item) follows, and then
    /// [`close`](Self::close).
    pub(super) fn open(&mut self, name: &str, bracket: &str) -> fmt::Result {
        self.key(name)?.write_str(bracket)?;
        self.is_first = true;
        Ok(())
    }

    /// Opens an item whose value the caller writes.
    pub(super) fn item(&mut self) -> Result<&mut Output, fmt::Error> {
        self.separate()?;
        self.new_line("\n    ")?;
        Ok(self.out)
    }

    pub(super) fn close(&mut self, bracket: &str) -> fmt::Result {
        if !std::mem::take(&mut self.is_first) {
            self.new_line("\n  ")?;
        }
        self.out.write_str(bracket)
    }

    pub(super) fn end(mut self) -> fmt::Result {
        self.new_line("\n")?;
        self.out.write_bytes(b"}\n")
    }
}

pub(super) fn write_value(out: &mut Output, value: &(impl Serialize + ?Sized)) -> fmt::Result {
    serde_json::to_writer(Bytes(out), value).map_err(|_| fmt::Error)
}

/// The output as an [`io::Write`]. The output itself keeps the cause of an error.
pub(super) struct Bytes<'a>(pub(super) &'a mut Output);

impl io::Write for Bytes<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.write_bytes(bytes).map_err(|_| io::ErrorKind::Other.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The inside of a string.
pub(super) struct Escaped<'a>(pub(super) &'a mut Output);

impl Escaped<'_> {
    #[cold]
    fn write_escaping(&mut self, text: &str) -> fmt::Result {
        let quoted = serde_json::to_string(text).map_err(|_| fmt::Error)?;
        self.0.write_str(&quoted[1..quoted.len() - 1])
    }
}

impl Write for Escaped<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
            return self.0.write_str(text);
        }
        self.write_escaping(text)
    }

    #[inline]
    fn write_char(&mut self, letter: char) -> fmt::Result {
        match u8::try_from(letter) {
            Ok(byte @ b' '..=b'~') if byte != b'"' && byte != b'\\' => self.0.write_bytes(&[byte]),
            _ => self.write_escaping(letter.encode_utf8(&mut [0; 4])),
        }
    }
}
