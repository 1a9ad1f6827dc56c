//! The instances of `--each`: each line is a puzzle's own arguments, added to the shared ones.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Mutex;

use clap::parser::ValueSource;
use clap::{ArgAction, ArgMatches, Command};

use crate::cli::Visitor;
use crate::cli::exit::{Ending, Failure};
use crate::cli::input::Source;
use crate::cli::puzzle::Plugin;
use crate::cli::puzzle::{Instances, Place};
use crate::run::lock;

pub(in crate::cli) struct Lines<'a> {
    plugin: &'a Plugin,
    /// The lines that hold an instance, with their numbers.
    numbered: Vec<(usize, &'a str)>,
    /// The puzzle's own arguments on the command line, as they could have been typed.
    shared: Vec<OsString>,
    /// Parsers that no thread is using. One takes far longer to build than to use.
    parsers: Mutex<Vec<Command>>,
}

impl<'a> Lines<'a> {
    pub(in crate::cli) fn new(
        source: &'a Source,
        plugin: &'a Plugin,
        shared: &ArgMatches,
    ) -> Result<Self, Failure> {
        let numbered = (1..).zip(source.text().lines().map(str::trim));
        let lines: Vec<_> =
            numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect();
        if lines.is_empty() {
            return Err(source.error("", "there is no instance in it").into());
        }
        let shared = as_typed(&(plugin.arguments)(), shared);
        Ok(Self { plugin, numbered: lines, shared, parsers: Mutex::default() })
    }

    /// Whatever in the lines may be the name of a file.
    pub(in crate::cli) fn words(&self) -> impl Iterator<Item = PathBuf> {
        let words = self.numbered.iter().flat_map(|(_, line)| shlex::Shlex::new(line));
        words.map(|word| match word.split_once('=') {
            Some((option, value)) if option.starts_with('-') => value.into(),
            _ => word.into(),
        })
    }

    pub(in crate::cli) fn visit(&self, run: impl FnOnce(&Instances<'_>) -> Ending) -> Ending {
        run(&Instances {
            count: self.numbered.len(),
            place: &|index| Place::Line(self.numbered[index].0),
            text: Some(&|index| self.numbered[index].1.to_owned()),
            build: &|index, visitor| self.build(self.numbered[index].1, visitor),
        })
    }

    fn build(&self, line: &str, mut visitor: Visitor<'_>) -> Ending {
        if self.shared.is_empty() {
            match (self.plugin.from_line)(line, visitor) {
                Ok(built) => return built?,
                Err(unused) => visitor = unused,
            }
        }
        let words = shlex::split(line).ok_or_else(|| Failure::new("a quotation is not closed"))?;
        let arguments = self.shared.iter().cloned().chain(words.into_iter().map(OsString::from));
        let idle = lock(&self.parsers).pop();
        let mut parser = idle.unwrap_or_else(|| {
            let parser = (self.plugin.arguments)().no_binary_name(true);
            parser.disable_help_flag(true).args_override_self(true)
        });
        let matches = parser.try_get_matches_from_mut(arguments);
        lock(&self.parsers).push(parser);
        self.plugin.build(&matches?, visitor)
    }
}

/// The words that give these matches: first the positional arguments, and then the options.
fn as_typed(puzzle: &Command, matches: &ArgMatches) -> Vec<OsString> {
    let (mut words, mut options) = (Vec::new(), Vec::new());
    for argument in puzzle.get_arguments() {
        let id = argument.get_id().as_str();
        if matches.value_source(id) != Some(ValueSource::CommandLine) {
            continue;
        }
        let flag = match (argument.get_long(), argument.get_short()) {
            (Some(long), _) => OsString::from(format!("--{long}")),
            (None, Some(short)) => OsString::from(format!("-{short}")),
            (None, None) => {
                words.extend(matches.get_raw(id).into_iter().flatten().map(OsString::from));
                continue;
            }
        };
        match argument.get_action() {
            ArgAction::Count => options.extend(vec![flag; matches.get_count(id).into()]),
            action if !action.takes_values() => options.push(flag),
            _ => {
                for values in matches.get_raw_occurrences(id).into_iter().flatten() {
                    let mut values: Vec<OsString> = values.map(OsString::from).collect();
                    if let Some(delimiter) = argument.get_value_delimiter() {
                        values = vec![values.join(delimiter.to_string().as_ref())];
                    }
                    // With `=`, a value may begin with a hyphen, and takes no word of the line.
                    match values.as_slice() {
                        [only] => options.push([flag.clone(), only.clone()].join("=".as_ref())),
                        _ => options.extend(std::iter::once(flag.clone()).chain(values)),
                    }
                }
            }
        }
    }
    words.append(&mut options);
    words
}
