//! Where tables are kept, and how a search gets one: from memory, from the folder, or by a sweep in
//! its turn and within its limits.

use std::any::{Any, TypeId};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use indexmap::IndexMap;

use super::database::{BuildError, Contents, Pattern, PatternDatabase};
use super::folder::{file_name, touch, trim};
use crate::run::{Halt, Lease, Run, StopReason, lock};
use crate::system::RulesId;

/// Where a [`Search`](crate::Search::tables) keeps pattern databases. Clones share them, so that
/// searches on any number of threads build each table once. Only a table whose
/// [rules](super::Pattern::rules) are stated is kept for another problem.
#[derive(Clone)]
pub struct Tables {
    pub(super) is_off: bool,
    /// See [`Tables::apart`].
    is_apart: bool,
    folder: Option<PathBuf>,
    cap: u64,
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
    stages: IndexMap<StageKey, StageHistory>,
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
    /// Its value, and the size of its tables.
    pub(super) built: Option<(StageValue, usize)>,
}

pub(super) type StageValue = Arc<dyn Any + Send + Sync>;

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

    /// Changes a stage's history, and returns a copy of the result.
    pub(super) fn update(&self, key: &StageKey, edit: &dyn Fn(&mut StageHistory)) -> StageHistory {
        let stages = &mut lock(&self.store.state).stages;
        let mut history = stages.shift_remove(key).unwrap_or_default();
        edit(&mut history);
        if stages.len() == MOST_STAGES {
            stages.shift_remove_index(0);
        }
        stages.insert(key.clone(), history.clone());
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

/// What a [stage](super::Stages::stage) gets its tables from.
pub struct Builder<'a> {
    run: &'a Run,
    tables: &'a Tables,
    /// Whether a table that is neither in memory nor in the folder is built.
    may_sweep: bool,
    /// Those of the stage.
    pub(super) rules: Option<RulesId>,
    /// The different tables handed out, and the lease for them.
    given: Vec<PatternDatabase>,
    lease: Lease,
}

/// A smaller table is built about as fast as it is read.
const SMALLEST_SAVED: u64 = 1 << 16;

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("tables", self.tables).finish_non_exhaustive()
    }
}

impl<'a> Builder<'a> {
    pub(super) fn new(run: &'a Run, tables: &'a Tables, may_sweep: bool) -> Self {
        Self { run, tables, may_sweep, rules: None, given: Vec::new(), lease: run.lease() }
    }

    /// The table of a pattern: one that is in memory or saved, or else a new one.
    ///
    /// # Errors
    ///
    /// If a limit is in the way, or the pattern's problem is not fit for a table. A stage passes the
    /// error on, and the search then goes on without that stage if it can.
    pub fn database(&mut self, pattern: &Pattern<'_>) -> Result<PatternDatabase, BuildError> {
        self.run.show_table(Some(0.0));
        let database = self.obtain(pattern);
        self.run.show_table(None);
        database.map_err(BuildError::of)
    }

    /// Looks at the clock and the cancel token. A stage calls it during long work of its own.
    ///
    /// # Errors
    ///
    /// If the search is to stop.
    pub fn check(&self) -> Result<(), BuildError> {
        self.run.check().map_err(BuildError::of)
    }

    /// The size of the tables handed out.
    pub(super) fn bytes(&self) -> usize {
        self.given.iter().map(|database| database.entries() as usize).sum()
    }

    fn obtain(&mut self, pattern: &Pattern<'_>) -> Result<PatternDatabase, Halt> {
        let (id, Self { run, tables, .. }) = (pattern.identify(self.rules)?, &*self);
        if let Some(given) = self.given.iter().find(|given| given.is(id)) {
            return Ok(given.clone());
        }
        let held = || lock(&tables.store.state);
        let is_saved = id.is_exact && pattern.is_saved && id.entries >= SMALLEST_SAVED;
        let folder = tables.folder.as_deref().filter(|_| is_saved);
        let path = folder.map(|folder| folder.join(file_name(&pattern.name, id.fingerprint)));
        let saved = || {
            let path = path.as_ref()?;
            PatternDatabase::read(path, id, run).inspect(|_| drop(touch(path))).ok()
        };
        let wanted = |it: &Weak<_>| it.upgrade().map(PatternDatabase).filter(|it| it.is(id));
        let in_memory = held().databases.iter().find_map(wanted);
        let database = if let Some(known) = in_memory.or_else(saved).filter(|it| it.is(id)) {
            known
        } else {
            run.check()?;
            if !self.may_sweep {
                return Err(Halt::Stopped(StopReason::Incomplete));
            }
            let threads = || run.threads() + held().idle_threads;
            let new = PatternDatabase::build(pattern, id, run, &threads)?;
            if let Some((folder, path)) = folder.zip(path).filter(|_| id.entries < tables.cap) {
                // A table that cannot be saved is only built again next time.
                drop(std::fs::create_dir_all(folder).and_then(|()| new.write(&path, run)));
                drop(trim(folder, tables.cap));
            }
            new
        };
        held().databases.retain(|contents| contents.strong_count() > 0);
        held().databases.push(Arc::downgrade(&database.0));
        self.lease.grow(id.entries as usize)?;
        self.given.push(database.clone());
        Ok(database)
    }
}

/// Builds one table outside any stage.
pub(crate) fn build(
    pattern: &Pattern<'_>,
    tables: &Tables,
    run: &Run,
) -> Result<PatternDatabase, BuildError> {
    let _turn = tables.take_turn(run).map_err(BuildError::of)?;
    Builder::new(run, tables, true).database(pattern)
}
