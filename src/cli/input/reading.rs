//! What a command knows of the files that its puzzle reads: their encoding, their paths and a hash.
//!
//! A puzzle opens its own files, with no handle on the command. So the command lends this to each
//! thread while it builds an instance there.

use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use clap::{Arg, ArgMatches};
use encoding_rs::Encoding;
use indexmap::IndexSet;
use twox_hash::XxHash64;

use crate::run::lock;

const ID: &str = ".encoding";

thread_local! {
    static CURRENT: RefCell<Option<Reading>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub(in crate::cli) struct Reading {
    pub(super) encoding: Option<&'static Encoding>,
    log: Arc<Mutex<ReadLog>>,
}

#[derive(Default)]
struct ReadLog {
    paths: IndexSet<PathBuf>,
    /// A sum over the files, so their order does not count. It is kept only on request.
    digest: Option<u64>,
}

impl Reading {
    pub(in crate::cli) fn option() -> Arg {
        let parse = |label: &str| {
            Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes())
                .ok_or("give a label such as utf-8, utf-16le, windows-1251, latin2 or shift_jis")
        };
        (Arg::new(ID).long("encoding").value_name("LABEL").value_parser(parse))
            .help("The encoding of the files, such as windows-1251 [default: Unicode, or a guess]")
    }

    pub(in crate::cli) fn new(matches: &ArgMatches) -> Self {
        Self { encoding: matches.get_one(ID).copied(), log: Arc::default() }
    }

    /// Applies to the files that this thread reads during `work`.
    pub(in crate::cli) fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Reading>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }

    pub(super) fn current() -> Option<Self> {
        CURRENT.with_borrow(Clone::clone)
    }

    pub(in crate::cli) fn begin_digest(&self) {
        lock(&self.log).digest = Some(0);
    }

    pub(in crate::cli) fn digest(&self) -> u64 {
        lock(&self.log).digest.unwrap_or(0)
    }

    pub(in crate::cli) fn paths(&self) -> Vec<PathBuf> {
        lock(&self.log).paths.iter().cloned().collect()
    }

    pub(super) fn note_path(&self, path: &Path) -> io::Result<()> {
        // A second reader would find standard input empty, and take that for the user's meaning.
        if !lock(&self.log).paths.insert(path.to_owned()) && path == Path::new("-") {
            return Err(io::Error::other("only one file can be `-`"));
        }
        Ok(())
    }

    /// A guess is reported at once, since it may explain an error that follows.
    pub(super) fn note_text(&self, name: &str, text: &str, guess: Option<&str>) {
        if let Some(digest) = &mut lock(&self.log).digest {
            let seed = XxHash64::oneshot(0, name.as_bytes());
            *digest = digest.wrapping_add(XxHash64::oneshot(seed, text.as_bytes()));
        }
        if let Some(guess) = guess {
            let name = name.replace(char::is_control, " ");
            // A closed standard error is no reason to stop.
            let _ = writeln!(
                io::stderr(),
                "note: {name} is not UTF-8, and its encoding was guessed to be {guess}; \
                 --encoding LABEL sets it"
            );
        }
    }
}
