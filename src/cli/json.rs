//! JSON that is written a field at a time, so that a list of any length streams.

use std::fmt::{self, Write};

use serde::Serialize;
use serde_json::Value;

use super::output::Output;
use super::{Fields, Present};

/// The version of the JSON's layout. Fields may be added without a change to it.
pub(super) const FORMAT_VERSION: u64 = 1;

/// The one object that a command prints, a field to a line.
pub(super) struct Object<'a> {
    out: &'a mut Output,
}

impl<'a> Object<'a> {
    pub(super) fn begin(out: &'a mut Output) -> Result<Self, fmt::Error> {
        write!(out, "{{\n  \"format_version\": {FORMAT_VERSION}")?;
        Ok(Self { out })
    }

    /// Opens a field whose value the caller writes.
    pub(super) fn key(&mut self, name: &str) -> Result<&mut Output, fmt::Error> {
        write!(self.out, ",\n  \"{name}\": ")?;
        Ok(self.out)
    }

    /// Writes each field of a struct or a `json!` object. A list of objects gets a line for each.
    pub(super) fn fields(&mut self, fields: &impl Serialize) -> fmt::Result {
        let Ok(Value::Object(fields)) = serde_json::to_value(fields) else {
            return Err(fmt::Error);
        };
        fields.iter().try_for_each(|(name, value)| match value {
            Value::Array(items) if items.first().is_some_and(Value::is_object) => {
                let items: Vec<String> = items.iter().map(Value::to_string).collect();
                write!(self.key(name)?, "[\n    {}\n  ]", items.join(",\n    "))
            }
            _ => write!(self.key(name)?, "{value}"),
        })
    }

    /// Writes a puzzle's own fields.
    pub(super) fn extend(&mut self, fields: &Fields) -> fmt::Result {
        fields.iter().try_for_each(|field| {
            let (name, json) = field?;
            write!(self.out, ",\n  {}: {json}", Value::from(name))
        })
    }

    pub(super) fn end(self) -> fmt::Result {
        self.out.write_str("\n}\n")
    }
}

/// Writes actions as a list of strings.
pub(super) fn write_actions<P: Present>(
    out: &mut Output,
    problem: &P,
    actions: impl Iterator<Item = P::Action>,
) -> fmt::Result {
    let mut is_empty = true;
    for action in actions {
        out.write_str(if std::mem::take(&mut is_empty) { "[\"" } else { "\",\"" })?;
        problem.write_action(&mut Escaped(out), &action)?;
    }
    out.write_str(if is_empty { "[]" } else { "\"]" })
}

/// The inside of a string.
struct Escaped<'a>(&'a mut Output);

impl Write for Escaped<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
            return self.0.write_str(text);
        }
        let quoted = Value::from(text).to_string();
        self.0.write_str(&quoted[1..quoted.len() - 1])
    }
}
