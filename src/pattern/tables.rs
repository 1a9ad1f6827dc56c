//! Where tables are kept, and how searches take turns to build them.

use std::any::{Any, TypeId};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::database::{Contents, PatternDatabase};
use crate::run::{Halt, Run, lock};
use crate::system::RulesId;

/// Where a [`Search`](crate::Search::tables) keeps pattern databases. Clones share them, so that
/// searches on any number of threads build each table once. Only a table whose
/// [rules](super::Pattern::rules) are stated is kept for another problem.
#[derive(Clone)]
pub struct Tables {
    pub(super) is_off: bool,
    /// See [`Tables::apart`].
    is_apart: bool,
    pub(super) folder: Option<PathBuf>,
    pub(super) cap: u64,
    store: Arc<TableStore>,
}

#[derive(Default)]
struct TableStore {
    state: Mutex<Held>,
    is_free: Condvar,
}

#[derive(Default)]
struct Held {
    /// The tables that something still holds.
    databases: Vec<Weak<Contents>>,
    /// The most recently used comes last.
    stages: Vec<(StageKey, StageHistory)>,
    builder: Option<ThreadId>,
    /// The threads of the searches that wait for the builder.
    idle_threads: usize,
    /// How long searches have spent on building and loading.
    spent: Duration,
}

/// What a stage builds: its type, its name and its rules.
pub(super) type StageKey = (TypeId, String, Option<RulesId>);

/// What the searches so far know of a stage.
#[derive(Clone, Default)]
pub(super) struct StageHistory {
    /// The work that they did without it.
    pub(super) work: u64,
    /// Whether the folder was tried, and lacked its tables.
    pub(super) is_unsaved: bool,
    pub(super) built: Option<Built>,
}

#[derive(Clone)]
pub(super) struct Built {
    pub(super) value: Arc<dyn Any + Send + Sync>,
    pub(super) bytes: usize,
}

/// Only this many stages are remembered, so that a long batch does not keep every table.
const MOST_STAGES: usize = 8;
/// How often a waiting search looks at its limits.
const WAKE_EVERY: Duration = Duration::from_millis(5);

impl fmt::Debug for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { is_off, folder, .. } = self;
        let mut fields = f.debug_struct("Tables");
        fields.field("is_off", is_off).field("folder", folder).finish_non_exhaustive()
    }
}

impl Tables {
    /// Tables stay in memory, and no file is read or written.
    #[must_use]
    pub fn in_memory() -> Self {
        Self { is_off: false, is_apart: false, folder: None, cap: u64::MAX, store: Arc::default() }
    }

    /// Tables are also saved in a folder, which is made when the first is written. A file that is
    /// damaged, or of another problem or version, is built again. A folder that cannot be written
    /// is no error, and processes may share one.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..Self::in_memory() }
    }

    /// Whenever a table is saved, the least recently used ones are removed until the folder's tables
    /// take no more than this many bytes. By default there is no cap.
    #[must_use]
    pub fn capped_at(self, bytes: u64) -> Self {
        Self { cap: bytes, ..self }
    }

    /// The search never asks for a stronger heuristic, and uses the one that the problem has.
    #[must_use]
    pub fn off() -> Self {
        Self { is_off: true, ..Self::in_memory() }
    }

    /// Stages with no rules could be taken for others of their name, so they share nothing.
    pub(super) fn for_stages(given: Option<&Self>, rules: Option<RulesId>) -> Self {
        match given {
            Some(given) if rules.is_some() || given.is_apart => given.clone(),
            Some(given) => Self { store: Arc::default(), ..given.clone() },
            None => Self::in_memory(),
        }
    }

    /// The same folder, for one problem alone. A stage falls due after the same work whatever other
    /// searches have done or saved.
    pub(crate) fn apart(&self) -> Self {
        Self { is_apart: true, store: Arc::default(), ..self.clone() }
    }

    /// Whether a saved table is looked for before it would be due to be built.
    pub(super) fn loads_early(&self) -> bool {
        self.folder.is_some() && !self.is_apart
    }

    /// The time that building and loading have taken.
    pub(crate) fn time_spent(&self) -> Duration {
        lock(&self.store.state).spent
    }

    pub(super) fn add_time(&self, time: Duration) {
        lock(&self.store.state).spent += time;
    }

    pub(super) fn find(&self, fingerprint: u64) -> Option<PatternDatabase> {
        let state = lock(&self.store.state);
        let mut held = state.databases.iter().filter_map(Weak::upgrade);
        held.find(|contents| contents.fingerprint == fingerprint).map(PatternDatabase)
    }

    pub(super) fn remember(&self, database: &PatternDatabase) {
        let databases = &mut lock(&self.store.state).databases;
        databases.retain(|contents| contents.strong_count() > 0);
        databases.push(Arc::downgrade(&database.0));
    }

    /// Changes a stage's history, and returns a copy of the result.
    pub(super) fn update(
        &self,
        key: &StageKey,
        change: &dyn Fn(&mut StageHistory),
    ) -> StageHistory {
        let stages = &mut lock(&self.store.state).stages;
        let mut stage = match stages.iter().position(|(other, _)| other == key) {
            Some(at) => stages.remove(at),
            None => (key.clone(), StageHistory::default()),
        };
        change(&mut stage.1);
        let history = stage.1.clone();
        if stages.len() == MOST_STAGES {
            stages.remove(0);
        }
        stages.push(stage);
        history
    }

    /// Waits until no other search is building, and lends the builder this run's threads meanwhile.
    pub(super) fn take_turn(&self, run: &Run) -> Result<BuildTurn<'_>, Halt> {
        let this = thread::current().id();
        loop {
            run.check()?;
            let mut state = lock(&self.store.state);
            // A search that runs inside a stage has the turn already.
            if state.builder.is_none_or(|builder| builder == this) {
                return Ok(BuildTurn { tables: self, before: state.builder.replace(this) });
            }
            state.idle_threads += run.threads();
            let waited = self.store.is_free.wait_timeout(state, WAKE_EVERY);
            waited.unwrap_or_else(PoisonError::into_inner).0.idle_threads -= run.threads();
        }
    }

    pub(super) fn idle_threads(&self) -> usize {
        lock(&self.store.state).idle_threads
    }
}

/// The right to build, given up on drop.
pub(super) struct BuildTurn<'a> {
    tables: &'a Tables,
    before: Option<ThreadId>,
}

impl Drop for BuildTurn<'_> {
    fn drop(&mut self) {
        lock(&self.tables.store.state).builder = self.before;
        self.tables.store.is_free.notify_all();
    }
}
