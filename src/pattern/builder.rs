//! Gets a table from memory, from the folder or by a sweep, within a search's limits.

use std::fmt;

use super::abstraction::Pattern;
use super::database::PatternDatabase;
use super::folder::{file_name, touch, trim};
use super::sweep::sweep;
use super::tables::Tables;
use crate::run::{Error, Halt, Lease, Run, StopReason};
use crate::system::RulesId;

/// Why a pattern database was not built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A limit was reached, or the table would pass it.
    #[error("the pattern database was stopped: {0}")]
    Stopped(StopReason),
    /// An option is out of range, or the pattern's problem lacks an ability or breaks a law.
    #[error(transparent)]
    Invalid(#[from] Error),
}

impl BuildError {
    pub(super) fn of(halt: Halt) -> Self {
        match Halt::split(Err(halt)) {
            Ok(reason) => Self::Stopped(reason.unwrap_or(StopReason::Incomplete)),
            Err(error) => Self::Invalid(error),
        }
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
        let is_wanted =
            |table: &PatternDatabase| id.is_exact && table.0.fingerprint == id.fingerprint;
        if let Some(given) = self.given.iter().find(|given| is_wanted(given)) {
            return Ok(given.clone());
        }
        let is_saved = id.is_exact && pattern.is_saved && id.entries >= SMALLEST_SAVED;
        let folder = tables.folder.as_deref().filter(|_| is_saved);
        let path = folder.map(|folder| folder.join(file_name(&pattern.name, id.fingerprint)));
        let saved = || {
            let path = path.as_ref()?;
            PatternDatabase::read(path, id, run).inspect(|_| drop(touch(path))).ok()
        };
        let known = tables.find(id.fingerprint).or_else(saved).filter(is_wanted);
        let database = if let Some(known) = known {
            known
        } else {
            run.check()?;
            if !self.may_sweep {
                return Err(Halt::Stopped(StopReason::Incomplete));
            }
            let threads = || run.threads() + tables.idle_threads();
            let new = PatternDatabase::new(id, sweep(pattern, id, run, &threads)?);
            if let Some((folder, path)) = folder.zip(path).filter(|_| id.entries < tables.cap) {
                // A table that cannot be saved is only built again next time.
                drop(std::fs::create_dir_all(folder).and_then(|()| new.write(&path, run)));
                drop(trim(folder, tables.cap));
            }
            new
        };
        tables.remember(&database);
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
