//! JSON that is written a field at a time, so that a list of any length streams.

use std::fmt::{self, Write};
use std::io;

use serde::Serialize;

use super::Fields;
use super::output::Output;
use crate::{Stats, StopReason};

/// The version of the JSON's layout. Fields may be added without a change to it.
pub(super) const FORMAT_VERSION: u64 = 1;

/// The white space of an object: a line for each field, or one line for all.
struct Layout {
    before_field: &'static str,
    after_name: &'static str,
    before_item: &'static str,
    end: &'static str,
}

const SPREAD: Layout =
    Layout { before_field: "\n  ", after_name: ": ", before_item: "\n    ", end: "\n}\n" };
const ONE_LINE: Layout = Layout { before_field: "", after_name: ":", before_item: "", end: "}\n" };

/// The object that a command prints for an instance.
pub(super) struct Object<'a> {
    out: &'a mut Output,
    layout: &'static Layout,
    /// What goes before the next field, or the next item of a list.
    separator: &'static str,
}

impl<'a> Object<'a> {
    pub(super) fn begin(out: &'a mut Output) -> Result<Self, fmt::Error> {
        let layout = if out.has_json_lines { &ONE_LINE } else { &SPREAD };
        let mut object = Self { out, layout, separator: "{" };
        object.field("format_version", &FORMAT_VERSION)?;
        Ok(object)
    }

    /// Opens a field whose value the caller writes.
    pub(super) fn key(&mut self, name: &str) -> Result<&mut Output, fmt::Error> {
        self.out.write_str(std::mem::replace(&mut self.separator, ","))?;
        self.out.write_str(self.layout.before_field)?;
        write_value(self.out, name)?;
        self.out.write_str(self.layout.after_name)?;
        Ok(self.out)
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
        fields.iter().try_for_each(|field| {
            let (name, json) = field?;
            self.key(name)?.write_str(json)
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
        self.separator = "";
        Ok(())
    }

    /// Opens an item whose value the caller writes.
    pub(super) fn item(&mut self) -> Result<&mut Output, fmt::Error> {
        self.out.write_str(std::mem::replace(&mut self.separator, ","))?;
        self.out.write_str(self.layout.before_item)?;
        Ok(self.out)
    }

    pub(super) fn close(&mut self, bracket: &str) -> fmt::Result {
        if !std::mem::replace(&mut self.separator, ",").is_empty() {
            self.out.write_str(self.layout.before_field)?;
        }
        self.out.write_str(bracket)
    }

    pub(super) fn end(self) -> fmt::Result {
        self.out.write_str(self.layout.end)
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
}
