//! The rows of a table, one at a time. Fields are slices of the text, so errors can point at them.

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator};

use super::fields::{Fault, Field, Separator, drop_empty_end};

/// A quote that is not closed within this many bytes is taken for a fault.
const LONGEST_RECORD: usize = 1 << 20;

/// A row's text and its fields, of which it has none if it is faulty.
pub(in crate::graph::read) type Row<'a> = (&'a str, Vec<Field<'a>>);

pub(in crate::graph::read) enum Line<'a> {
    Comment(&'a str),
    Record(&'a str, Result<(), Fault<'a>>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Text,
    Separator,
    LineEnd,
    /// It may begin a quote or a comment.
    Special,
}

pub(in crate::graph::read) struct Rows<'a> {
    rest: &'a str,
    separator: Separator,
    classes: [Class; 256],
    /// It is built at the first quote, since its tables take longer than a small file does.
    csv: Option<csv_core::Reader>,
}

/// Whether a line begins with `#`, or with a `%` that is not part of a name.
pub(super) fn is_comment(line: &str) -> bool {
    matches!(line.trim_ascii().as_bytes(), [b'#', ..] | [b'%'] | [b'%', b' ' | b'\t' | b'%', ..])
}

pub(super) fn is_empty(line: &str) -> bool {
    !line.contains(|c| !matches!(c, ' ' | '\t' | ',' | ';' | '"'))
}

impl<'a> Rows<'a> {
    pub(in crate::graph::read) fn new(text: &'a str, separator: Separator) -> Self {
        let mut classes = [Class::Text; 256];
        // Curly quotes begin with the last of these bytes.
        for byte in [b'"', b'\'', b'#', 0xE2] {
            classes[usize::from(byte)] = Class::Special;
        }
        classes[usize::from(b'\n')] = Class::LineEnd;
        let marks = if let Separator::Mark(mark) = separator { [mark; 2] } else { [' ', '\t'] };
        for mark in marks {
            classes[mark as usize] = Class::Separator;
        }
        Self { rest: text, separator, classes, csv: None }
    }

    /// The next line that holds something. A record's fields replace `fields`.
    #[inline]
    pub(in crate::graph::read) fn next(&mut self, fields: &mut Vec<Field<'a>>) -> Option<Line<'a>> {
        while !self.rest.as_bytes().first()?.is_ascii_alphanumeric() {
            let line = self.first_line();
            if is_comment(line) {
                return Some(Line::Comment(self.take(line.len()).trim_ascii()));
            } else if !is_empty(line) {
                break;
            }
            self.take(line.len());
        }
        let (length, result) = match self.split_plain(fields) {
            Some(length) => (length, Ok(())),
            None => self.split_special(fields),
        };
        drop_empty_end(fields);
        Some(Line::Record(self.take(length), result))
    }

    /// The first records, and the comments above them.
    pub(in crate::graph::read) fn sample(mut self, most: usize) -> (Vec<Row<'a>>, Vec<&'a str>) {
        let (mut rows, mut comments, mut fields) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(line) = self.next(&mut fields).filter(|_| rows.len() < most) {
            match line {
                Line::Comment(comment) if rows.is_empty() => comments.push(comment),
                Line::Comment(_) => {}
                // A fault in a title does not matter, and one in an edge is met again.
                Line::Record(text, result) => {
                    rows.push((text, result.map(|()| fields.clone()).unwrap_or_default()));
                }
            }
        }
        (rows, comments)
    }

    fn first_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    #[inline]
    fn take(&mut self, length: usize) -> &'a str {
        let (line, rest) = self.rest.split_at(length);
        self.rest = &rest[rest.len().min(1)..];
        line
    }

    /// Splits a line that has no quote and no comment, as nearly all of a large file are, in one
    /// pass. It gives the line's length.
    #[inline]
    fn split_plain(&self, fields: &mut Vec<Field<'a>>) -> Option<usize> {
        let (text, keeps_empty) = (self.rest, self.separator != Separator::Spaces);
        let (mut start, mut at) = (0, 0);
        fields.clear();
        loop {
            let class =
                text.as_bytes().get(at).map_or(Class::LineEnd, |&it| self.classes[usize::from(it)]);
            if class != Class::Text {
                if class == Class::Special {
                    return None;
                } else if keeps_empty || start < at {
                    fields.push(Field { text: text[start..at].trim_ascii(), is_quoted: false });
                }
                if class == Class::LineEnd {
                    return Some(at);
                }
                start = at + 1;
            }
            at += 1;
        }
    }

    #[cold]
    fn split_special(&mut self, fields: &mut Vec<Field<'a>>) -> (usize, Result<(), Fault<'a>>) {
        let Some(length) = self.split_csv(fields) else {
            let line = self.first_line();
            return (line.len(), self.separator.split(line, fields));
        };
        let is_typed = |field: &Field<'_>| {
            !field.is_quoted
                && (field.text.starts_with(['"', '\'', '‘', '“', '„']) || field.text.contains('#'))
        };
        if fields.iter().any(is_typed) {
            return (length, self.separator.split(&self.rest[..length], fields));
        }
        (length, Ok(()))
    }

    /// Splits a record by RFC 4180, in which a quoted field may run over several lines, and gives its
    /// length. It gives nothing if a quoted field breaks those rules, which the library would accept.
    fn split_csv(&mut self, fields: &mut Vec<Field<'a>>) -> Option<usize> {
        let (Separator::Mark(mark), text) = (self.separator, self.rest) else { return None };
        let csv = self.csv.get_or_insert_with(|| {
            ReaderBuilder::new().delimiter(mark as u8).terminator(Terminator::Any(b'\n')).build()
        });
        let input = &text.as_bytes()[..text.len().min(LONGEST_RECORD)];
        let (mut start, mut at, mut unescaped) = (0, 0, [0; 256]);
        csv.reset();
        fields.clear();
        loop {
            let (result, read, _) = csv.read_field(&input[at..], &mut unescaped);
            at += read;
            let is_last = match result {
                ReadFieldResult::InputEmpty if input.len() < text.len() => return None,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => return Some(at),
            };
            // What was read ends in the separator or the line end, unless the text ended.
            let end = at - read.min(1);
            let written = text.get(start..end)?;
            fields.push(match written.strip_prefix('"') {
                None => Field { text: written.trim_ascii(), is_quoted: false },
                Some(opened) => {
                    let inside = opened.trim_ascii_end().strip_suffix('"')?;
                    let is_sound = inside.split("\"\"").all(|part| !part.contains('"'));
                    is_sound.then_some(Field { text: inside.trim_ascii(), is_quoted: true })?
                }
            });
            if is_last {
                return Some(end);
            }
            start = at;
        }
    }
}
