//! `--encoding`. A puzzle opens its own files, on any thread, so the choice is kept for the process
//! while a command runs.

use std::io::Write;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::{Arg, ArgMatches};
use encoding_rs::Encoding;

const ID: &str = ".encoding";

struct Setting {
    chosen: Option<&'static Encoding>,
    /// Only a command prints.
    is_in_command: bool,
}

fn setting() -> MutexGuard<'static, Setting> {
    static SETTING: Mutex<Setting> = Mutex::new(Setting { chosen: None, is_in_command: false });
    SETTING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Applies a command's `--encoding` to every file that is read until this is dropped.
pub(in crate::cli) struct EncodingScope(());

impl EncodingScope {
    pub(in crate::cli) fn option() -> Arg {
        let parse = |label: &str| {
            Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes())
                .ok_or("give a label such as utf-8, utf-16le, windows-1251, latin2 or shift_jis")
        };
        (Arg::new(ID).long("encoding").value_name("LABEL").value_parser(parse))
            .help("The encoding of the files, such as windows-1251 [default: Unicode, or a guess]")
    }

    pub(in crate::cli) fn enter(matches: &ArgMatches) -> Self {
        *setting() = Setting { chosen: matches.get_one(ID).copied(), is_in_command: true };
        Self(())
    }
}

impl Drop for EncodingScope {
    fn drop(&mut self) {
        *setting() = Setting { chosen: None, is_in_command: false };
    }
}

pub(super) fn chosen() -> Option<&'static Encoding> {
    setting().chosen
}

/// Tells a command's user of a guess at once, since it may explain an error that follows.
pub(super) fn report_guess(file: &str, guess: &'static Encoding) {
    if setting().is_in_command {
        let (file, guess) = (file.replace(char::is_control, " "), guess.name());
        // A closed standard error is no reason to stop.
        let _ = writeln!(
            std::io::stderr(),
            "note: {file} is not UTF-8, and its encoding was guessed to be {guess}; \
             --encoding LABEL sets it"
        );
    }
}
