//! A file or an argument as clean text, and what a command learns of the files that are read.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexSet;
use serde::Deserialize;
use twox_hash::XxHash64;

use super::decode;
use super::error::InputError;
use super::tokens::offset;
use crate::cli::output;
use crate::run::lock;

/// Text to be read, and the name that errors call it by.
///
/// The text is clean: every line ends in `\n` alone, every kind of space but the tab is a plain
/// space, and byte-order marks and zero-width spaces are gone, as is a Markdown fence round it all.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    encoding: &'static Encoding,
    is_guessed: bool,
}

impl Source {
    /// The largest file that is read, before and after it is decompressed: 1 GiB.
    pub const MAX_BYTES: u64 = decode::MAX_BYTES;

    /// Text from an argument, with a name such as `--start`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let text = decode::unfence(decode::clean(text.into()));
        Self { name: name.into(), text, encoding: UTF_8, is_guessed: false }
    }

    /// The contents of a file, perhaps compressed with gzip. Its encoding is the one that it is
    /// marked with, or that of a running command's `--encoding`, or UTF-8, or else a
    /// [guess](Self::guessed_encoding).
    ///
    /// # Errors
    ///
    /// If the bytes are not text, or hold a spreadsheet's error, such as `#N/A`.
    pub fn from_bytes(name: impl Into<String>, bytes: Vec<u8>) -> Result<Self, InputError> {
        let (name, reading) = (name.into(), CURRENT.with_borrow(Clone::clone));
        let bytes = decode::decompress(bytes)
            .map_err(|cause| InputError::new(format!("cannot decompress {name}: {cause}")))?;
        let (container, chosen) =
            (decode::container(&bytes), reading.as_ref().and_then(|it| it.encoding));
        let known = decode::evident_encoding(&bytes, chosen.is_some()).or(chosen);
        let encoding = known.unwrap_or_else(|| decode::guess_encoding(&bytes));
        let (mut text, is_malformed) = decode::decode(bytes, encoding);
        // Old Windows tools end a file with Ctrl-Z.
        text.truncate(text.trim_end_matches('\u{1A}').len());
        let source = Self { encoding, is_guessed: known.is_none(), ..Self::new(name, text) };

        let zero = source.text.matches('\0').next();
        let malformed = || source.text.matches(char::REPLACEMENT_CHARACTER).next();
        if let Some(at) = zero.or_else(|| is_malformed.then(malformed)?) {
            let for_utf16 = "for UTF-16 with no byte-order mark, give --encoding utf-16le";
            let otherwise = "give --encoding, or save it as UTF-8";
            let (cause, remedy) = match container {
                Some(it) => (format!("this is {it}"), "unpack it, or save it as plain text"),
                None if at == "\0" => ("a zero byte, so this is not text".into(), for_utf16),
                None => (format!("this is not {} text", encoding.name()), otherwise),
            };
            let at = if container.is_some() { &source.text[..0] } else { at };
            return Err(source.error(at, format!("{cause}; {remedy}")));
        }
        reading.inspect(|reading| reading.note(&source));
        match spreadsheet_error(&source.text) {
            Some(cell) => Err(source.error(cell, "a spreadsheet left an error in this cell")),
            None => Ok(source),
        }
    }

    /// Reads a file as [`from_bytes`](Self::from_bytes) does, or standard input for `-`. Call it on
    /// the thread that builds the instance, which is where a command's `--encoding` applies and where
    /// a work folder learns of the file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is larger than [`MAX_BYTES`](Self::MAX_BYTES), or is not text.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let is_stdin = path == Path::new("-");
        let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
        let failure = |cause| InputError::new(format!("cannot read {name}: {cause}"));
        let is_repeat = |reading: &Arc<Reading>| !lock(&reading.paths).insert(path.to_owned());
        // A second reader would find standard input empty, and take that for the user's meaning.
        if CURRENT.with_borrow(|reading| reading.as_ref().is_some_and(is_repeat)) && is_stdin {
            return Err(failure(io::Error::other("only one file can be `-`")));
        }
        Self::from_bytes(&name, decode::read(path).map_err(failure)?)
    }

    /// The file's path, or the name that was given.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name of the file's encoding, such as `windows-1251`, if it had to be guessed.
    #[must_use]
    pub fn guessed_encoding(&self) -> Option<&'static str> {
        self.encoding().filter(|_| self.is_guessed)
    }

    /// The name of the file's encoding, unless it is one of Unicode's. Say it where a name is not
    /// found, since the cause may be a wrong guess.
    #[must_use]
    pub fn encoding(&self) -> Option<&'static str> {
        (self.encoding.output_encoding() != UTF_8).then(|| self.encoding.name())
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

    /// The text without the empty lines above and below it, or those that begin with `#` or `//`.
    #[must_use]
    pub fn within_comments(&self) -> &str {
        let is_data = |it: &&str| !it.is_empty() && !it.starts_with('#') && !it.starts_with("//");
        let mut lines = self.text.lines().map(str::trim).filter(is_data);
        let first = lines.next().unwrap_or(&self.text[..0]);
        let last = lines.next_back().unwrap_or(first);
        &self.text[offset(&self.text, first)..offset(&self.text, last) + last.len()]
    }

    /// Parses the JSON that stands [within the comments](Self::within_comments).
    ///
    /// # Errors
    ///
    /// At the fault, saying that the text is not `what`.
    pub fn json<'a, T: Deserialize<'a>>(&'a self, what: &str) -> Result<T, InputError> {
        let json = self.within_comments();
        serde_json::from_str(json).map_err(|error| {
            let line = json.split('\n').nth(error.line().saturating_sub(1)).unwrap_or(json);
            let column = (0..error.column()).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            self.error(&line[column..column], format!("this is not {what}: {cause}"))
        })
    }

    /// An error that gives the line and column of `at` and shows it. `at` is a slice of this
    /// source's text, perhaps an empty one; for any other string the error names only the source.
    pub fn error(&self, at: &str, message: impl Into<String>) -> InputError {
        let start = offset(&self.text, at);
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

thread_local! {
    static CURRENT: RefCell<Option<Arc<Reading>>> = const { RefCell::new(None) };
}

/// What a command knows of the files that its puzzle reads. A puzzle opens its own files, with no
/// handle on the command, so the command lends this to each thread that builds an instance.
pub(in crate::cli) struct Reading {
    encoding: Option<&'static Encoding>,
    pub(in crate::cli) paths: Mutex<IndexSet<PathBuf>>,
    /// A sum of the files' hashes, so their order does not count. It is kept only on request.
    pub(in crate::cli) digest: Option<Mutex<u64>>,
}

impl Reading {
    pub(in crate::cli) fn new(encoding: Option<&'static Encoding>, has_digest: bool) -> Arc<Self> {
        let digest = has_digest.then(Mutex::default);
        Arc::new(Self { encoding, paths: Mutex::default(), digest })
    }

    /// Applies to the files that this thread reads during `work`.
    pub(in crate::cli) fn during<T>(self: &Arc<Self>, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Arc<Reading>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _restore = Restore(CURRENT.replace(Some(Arc::clone(self))));
        work()
    }

    /// A guess is reported at once, since it may explain an error that follows.
    fn note(&self, source: &Source) {
        if let Some(mut digest) = self.digest.as_ref().map(lock) {
            let seed = XxHash64::oneshot(0, source.name.as_bytes());
            *digest = digest.wrapping_add(XxHash64::oneshot(seed, source.text.as_bytes()));
        }
        if let Some(guess) = source.guessed_encoding() {
            let name = source.name.replace(char::is_control, " ");
            output::note(&format!(
                "note: {name} is not UTF-8, and its encoding was guessed to be {guess}; \
                 --encoding LABEL sets it"
            ));
        }
    }
}
