//! The processes that share a search. Without the feature `cluster`, there can be none.
//!
//! They `connect` and compare their searches. Then each runs a worker of the `timely` crate on a
//! thread of its own, which carries its messages and tells it when a round is over.

#[cfg(feature = "cluster")]
mod connect;
#[cfg(feature = "cluster")]
mod dataflow;
mod peers;

use twox_hash::XxHash64;

pub(crate) use peers::{PARCEL_WORDS, Peers};

use crate::run::{Error, Halt, Run};

/// A hash that is the same on every machine.
pub(crate) fn digest(text: &str, words: &[u64]) -> u64 {
    let hash = XxHash64::oneshot(0, text.as_bytes());
    words.iter().fold(hash, |hash, word| XxHash64::oneshot(hash, &word.to_le_bytes()))
}

/// Meets the run's other processes, if it has any. They must give the same two hashes.
#[cfg(feature = "cluster")]
pub(crate) fn join(run: &Run, problem: u64, options: u64) -> Result<Option<Box<dyn Peers>>, Halt> {
    let settings = run.settings();
    let Some(hosts) = &settings.hosts else { return Ok(None) };
    let (process, processes) = hosts.place();
    if process >= processes {
        let fault = format!(
            "there is no process {process}: they are numbered from 0, and there are {processes} hosts"
        );
        return Err(Error::InvalidOption(fault).into());
    } else if processes == 1 {
        return Ok(None);
    }
    let Some(rules) = settings.rules else {
        let fault =
            "a search that is shared among hosts needs `Search::rules`, for them to compare";
        return Err(Error::InvalidOption(fault.into()).into());
    };
    let limits = [settings.depth_limit, settings.count_limit];
    let limits = limits.iter().flat_map(|limit| [limit.is_some().into(), limit.unwrap_or(0)]);
    let options: Vec<_> = limits.chain([options, settings.work_dir.is_some().into()]).collect();
    let terms = [
        digest(env!("CARGO_PKG_VERSION"), &[]),
        digest(&hosts.addresses.join("\n"), &[]),
        digest("", &options),
        digest(&hosts.instance, &[problem]),
        rules.mix(0),
    ];
    let sockets = connect::connect(run, hosts, terms)?;
    Ok(Some(Box::new(dataflow::Member::start(run, hosts, sockets)?)))
}

/// Refuses a run that has hosts.
#[cfg(not(feature = "cluster"))]
pub(crate) fn join(run: &Run, _: u64, _: u64) -> Result<Option<Box<dyn Peers>>, Halt> {
    let Some(_) = run.settings().hosts else { return Ok(None) };
    let fault =
        "this program cannot share a search among hosts; build it with `--features cluster`";
    Err(Error::InvalidOption(fault.into()).into())
}
