//! A file or an argument, as clean text.

use std::path::Path;

use encoding_rs::Encoding;

use super::decode::{self, Decoded};
use super::error::InputError;
use super::{bytes, clean, digest, encoding};

/// Text to be read, and the name that errors call it by.
///
/// The text is clean: every line ends in `\n` alone, every kind of space but the tab is a plain
/// space, and byte-order marks and zero-width spaces are gone.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    guess: Option<&'static Encoding>,
}

impl Source {
    /// The largest file that is read, before and after it is decompressed: 1 GiB.
    pub const MAX_BYTES: u64 = bytes::MAX_BYTES;

    /// Text from an argument, with a name such as `--start`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: clean::clean(text.into()), guess: None }
    }

    /// The contents of a file, perhaps compressed with gzip. Its encoding is the one that it is
    /// marked with, or that of a running command's `--encoding`, or UTF-8, or else a
    /// [guess](Self::guessed_encoding). A Markdown fence around the whole of it is dropped.
    ///
    /// # Errors
    ///
    /// If the bytes are not text, or hold a spreadsheet's error, such as `#N/A`.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, InputError> {
        Self::decode(name.into(), bytes)
    }

    fn decode(name: String, bytes: Vec<u8>) -> Result<Self, InputError> {
        let bytes = bytes::decompress(bytes)
            .map_err(|cause| InputError::new(format!("cannot decompress {name}: {cause}")))?;
        let container = bytes::container(&bytes);
        let Decoded { text, fault, guess } = decode::text(bytes, encoding::chosen());
        let source = Self { name, text: clean::unfence(clean::clean(text)), guess };
        match (fault, container) {
            (Some(_), Some(container)) => {
                let fault = format!("this is {container}; unpack it, or save it as plain text");
                return Err(source.error(&source.text[..0], fault));
            }
            (Some(fault), None) => {
                return Err(source.error(&source.text[source.text.len()..], fault));
            }
            (None, _) => {}
        }
        digest::note(&source.name, &source.text);
        if let Some(guess) = guess {
            encoding::report_guess(&source.name, guess);
        }
        match spreadsheet_error(&source.text) {
            Some(cell) => Err(source.error(cell, "a spreadsheet left an error in this cell")),
            None => Ok(source),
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
            ("standard input".to_owned(), bytes::read_stdin())
        } else {
            (path.display().to_string(), bytes::read_file(path))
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

    /// The name of the file's encoding, such as `windows-1251`, if it had to be guessed.
    #[must_use]
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        self.guess.map(Encoding::name)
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
fn spreadsheet_error(text: &str) -> Option<&str> {
    const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    const BREAKS: [char; 4] = [',', ';', '\t', ' '];
    let mut unread = text;
    loop {
        let (above, rest) = unread.split_at(unread.find('#')?);
        let before = above.rsplit('\n').next().unwrap_or_default();
        let (rest, below) = rest.split_once('\n').unwrap_or((rest, ""));
        let is_quoted = before.matches('"').count() % 2 == 1;
        let opens_cell = !is_quoted && (before.is_empty() || before.ends_with(BREAKS));
        let cell = rest.split(BREAKS).next().filter(|cell| opens_cell && ERRORS.contains(cell));
        if cell.is_some() {
            return cell;
        }
        unread = below;
    }
}
