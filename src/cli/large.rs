//! `--work-dir`, `--hosts` and `--process`.

use std::fmt::{self, Write};

use clap::ArgMatches;
use clap::parser::ValueSource;

use super::context::Context;
use super::exit::Failure;
use super::input::{Reading, Source};
use super::instance::with_problem;
use super::options::Options;
use super::output::Output;
use super::puzzle::Plugin;
use crate::{RulesId, Search, SearchProblem, StopReason};

/// Gives the search its work folder and its hosts.
pub(super) fn apply(
    mut search: Search,
    options: &Options<'_>,
    identity: &Identity,
) -> Result<Search, Failure> {
    let instance = &identity.text();
    search = search.rules(identity.rules);
    if let Some(file) = options.path("secret") {
        search = search.secret(Source::read(file)?.text().trim());
    }
    if let Some(folder) = options.path("work-dir") {
        search = search.work_dir(folder, instance);
    }
    if let Some((file, process)) = options.path("hosts").zip(options.size("process")) {
        search = search.hosts(addresses(&Source::read(file)?)?, process, instance);
    }
    Ok(search)
}

fn addresses(source: &Source) -> Result<Vec<&str>, Failure> {
    let mut addresses = Vec::new();
    for line in source.lines() {
        let port =
            line.rsplit_once(':').filter(|(host, _)| !host.is_empty() && !host.contains(' '));
        let fault = if port.is_none_or(|(_, port)| port.parse::<std::num::NonZeroU16>().is_err()) {
            "a line is HOST:PORT, as in 10.0.0.1:7000"
        } else if addresses.contains(&line) {
            "each process needs an address of its own"
        } else {
            addresses.push(line);
            continue;
        };
        return Err(source.error(line, fault).into());
    }
    Ok(addresses)
}

/// What tells an instance from any other: its puzzle, its arguments and the files that it reads.
pub(super) struct Identity {
    arguments: String,
    files: Reading,
    rules: RulesId,
}

impl Identity {
    /// Call it before the instance is built. Work folders keep a hash of the text, so it must not change.
    pub(super) fn begin(plugin: &Plugin, matches: &ArgMatches, files: &Reading) -> Self {
        files.begin_digest();
        let (command, mut given) = ((plugin.arguments)(), Vec::new());
        for argument in command.get_arguments() {
            let id = argument.get_id().as_str();
            if matches.value_source(id).is_some_and(|source| source != ValueSource::DefaultValue) {
                let values =
                    matches.get_raw(id).into_iter().flatten().map(|it| it.to_string_lossy());
                let name = argument.get_long().unwrap_or_default().to_owned();
                given.push((name, values.collect::<Vec<_>>().join("\0")));
            }
        }
        given.sort_by(|a, b| a.0.cmp(&b.0));
        let add =
            |text: String, (name, values): &(String, String)| text + "\n" + name + "=" + values;
        Self {
            arguments: given.iter().fold(plugin.name.to_owned(), add),
            files: files.clone(),
            rules: plugin.rules,
        }
    }

    fn text(&self) -> String {
        format!("{}\n{:016x}", self.arguments, self.files.digest())
    }
}

/// After a stop, a line on how to go on with a work folder. `options` are those that it needs.
pub(super) fn write_advice(
    out: &mut Output,
    context: &Context<'_>,
    stopped_by: Option<StopReason>,
    options: &str,
) -> fmt::Result {
    let has_keys = || {
        let erased = context.instance.erased();
        with_problem!(erased, it => it.ranking().is_some() || it.encoding().is_some())
    };
    match (stopped_by, &context.search.settings.work_dir) {
        (Some(StopReason::Memory), None) if has_keys() => {
            writeln!(out, "With {options}, the states are kept on disk.")
        }
        (Some(_), Some(_)) => {
            writeln!(out, "The finished layers are saved, and the search can resume.")
        }
        _ => Ok(()),
    }
}
