//! How much a check may examine, and when it must stop.

use std::sync::OnceLock;

use super::report::Finding;
use crate::run::{Halt, Run, TimeLimit};
use crate::{Search, StopReason};

/// The most memory that the sample's states may take.
const MOST_BYTES: u64 = 256 << 20;

/// Under a memory limit, no state is taken to be smaller than this.
const LEAST_STATE_BYTES: u64 = 256;

pub(super) struct Limits {
    /// The size of the sample, in states and in their bytes.
    pub(super) states: usize,
    pub(super) bytes: usize,
    pub(super) run: Run,
    stopped_by: OnceLock<StopReason>,
}

impl Limits {
    pub(super) fn new(search: &Search, samples: usize) -> Self {
        // The rest is for the moves, for copies of states, and for the laws' own tables.
        let share = search.settings.memory_limit.map_or(u64::MAX, |limit| limit / 4);
        Self {
            states: (samples as u64).min(share / LEAST_STATE_BYTES).max(1) as usize,
            bytes: share.min(MOST_BYTES) as usize,
            run: Run::new(&search.settings),
            stopped_by: OnceLock::new(),
        }
    }

    /// Whether a limit has been reached. Once it has, this stays true.
    pub(super) fn is_reached(&self) -> bool {
        if let Err(Halt::Stopped(reason)) = self.run.check() {
            self.stopped_by.get_or_init(|| reason);
        }
        self.stopped_by().is_some()
    }

    pub(super) fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by.get().copied()
    }

    /// A law whose test was cut short has not been seen to hold.
    pub(super) fn qualify(&self, finding: Finding) -> Finding {
        match finding {
            Finding::Broken(_) => finding,
            _ if self.stopped_by().is_none() => finding,
            _ => Finding::Untested("the check was stopped".to_owned()),
        }
    }

    /// A search that has the time that is left, and as much memory as the sample.
    pub(super) fn search(&self) -> Search {
        let (settings, mut search) = (self.run.settings(), Search::new());
        search.settings.cancel.clone_from(&settings.cancel);
        if let TimeLimit::After(limit) = settings.time_limit {
            search = search.time_limit(limit.saturating_sub(self.run.stats().elapsed()));
        }
        search.memory_limit(self.bytes as u64)
    }
}
