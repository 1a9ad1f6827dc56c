//! A file or an argument, as clean text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{InputError, decode};

/// Text to be read, and the name that errors call it by.
///
/// The text is clean: every line ends in `\n` alone, every kind of space but the tab is a plain
/// space, and byte-order marks and zero-width spaces are gone.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    /// The largest file that is read: 1 GiB.
    pub const MAX_BYTES: u64 = 1 << 30;

    /// Text from an argument, with a name such as `--start`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: decode::clean(text.into()) }
    }

    /// The contents of a file in UTF-8, UTF-16 or Windows-1252. A Markdown fence around the whole
    /// of it is dropped.
    ///
    /// # Errors
    ///
    /// If the bytes are not such text, or hold a spreadsheet's error, such as `#N/A`.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, InputError> {
        match decode::text(bytes) {
            Ok(text) => {
                let source = Self { name: name.into(), text: decode::unfence(decode::clean(text)) };
                match source.text.lines().find_map(spreadsheet_error) {
                    Some(cell) => {
                        Err(source.error(cell, "a spreadsheet left an error in this cell"))
                    }
                    None => Ok(source),
                }
            }
            Err(decode::Garbled { before, cause }) => {
                let source = Self::new(name, before);
                Err(source.error(&source.text[source.text.len()..], cause))
            }
        }
    }

    /// Reads a file as [`from_bytes`](Self::from_bytes) does, or standard input for `-`.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is larger than [`MAX_BYTES`](Self::MAX_BYTES), or is not text.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let (name, bytes) = if path == Path::new("-") {
            ("standard input".to_owned(), read_stdin())
        } else {
            (path.display().to_string(), read_file(path))
        };
        match bytes {
            Ok(bytes) => Self::from_bytes(name, bytes),
            Err(cause) => Err(InputError::new(format!("cannot read {name}: {cause}"))),
        }
    }

    /// The file's path, or the name that was given.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The whole text, with its comments and blank lines.
    #[must_use]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The lines that hold something, trimmed, and cut at the first `#`. Where a `#` can be data,
    /// read [`text`](Self::text) instead.
    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        let uncommented = self.text.lines().filter_map(|line| line.split('#').next());
        uncommented.map(str::trim).filter(|line| !line.is_empty())
    }

    /// An error that gives the line and column of `at` and shows it. `at` is a slice of this
    /// source's text, perhaps an empty one; for any other string the error names only the source.
    pub fn error(&self, at: &str, message: impl Into<String>) -> InputError {
        let start = at.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let span = start..start.saturating_add(at.len());
        if self.text.get(span.clone()).is_some() {
            InputError::within(&self.name, &self.text, span, message.into())
        } else {
            InputError::new(format!("{}: {}", self.name, message.into()))
        }
    }
}

/// A cell such as `#REF!`, which would otherwise pass for a comment and take its row with it.
fn spreadsheet_error(line: &str) -> Option<&str> {
    const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    const BREAKS: [char; 4] = [',', ';', '\t', ' '];
    let (before, rest) = line.split_at(line.find('#')?);
    let is_quoted = before.matches('"').count() % 2 == 1;
    let opens_cell = !is_quoted && (before.is_empty() || before.ends_with(BREAKS));
    rest.split(BREAKS).next().filter(|cell| opens_cell && ERRORS.contains(cell))
}

fn read_stdin() -> io::Result<Vec<u8>> {
    // A second reader would find it empty, and take that for the user's meaning.
    static TAKEN: AtomicBool = AtomicBool::new(false);
    if TAKEN.swap(true, Ordering::Relaxed) {
        return Err(io::Error::other("only one file can be `-`"));
    }
    read_all(io::stdin().lock(), 0)
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    read_all(file, length)
}

fn read_all(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other("it is larger than the limit of 1 GiB");
    if expected > Source::MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(expected as usize);
    let length = reader.take(Source::MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if length as u64 > Source::MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}
