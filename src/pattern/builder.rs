//! Gets a table from memory, from the folder or by a sweep, within a search's limits.

use std::fmt;

use super::abstraction::Pattern;
use super::database::{PatternDatabase, within_limits};
use super::error::BuildError;
use super::file::VERSION;
use super::sweep::sweep;
use super::tables::Tables;
use crate::run::{Halt, Lease, Run, StopReason};

/// What a [stage](super::Stages::stage) gets its tables from.
pub struct Builder<'a> {
    run: &'a Run,
    tables: &'a Tables,
    /// Whether a table that is neither in memory nor in the folder is built.
    may_sweep: bool,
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
        Self { run, tables, may_sweep, given: Vec::new(), lease: run.lease() }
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
        let identity = pattern.identify()?;
        let fingerprint = identity.fingerprint;
        if let Some(given) = self.given.iter().find(|given| given.0.fingerprint == fingerprint) {
            return Ok(given.clone());
        }
        let is_saved = pattern.is_saved && identity.entries >= SMALLEST_SAVED;
        let folder = self.tables.folder().filter(|_| is_saved);
        let path = folder.map(|folder| folder.join(file_name(&pattern.name, fingerprint)));
        let saved = || PatternDatabase::read(path.as_ref()?, identity, self.run).ok();
        let database = if let Some(known) = self.tables.find(fingerprint).or_else(saved) {
            known
        } else {
            self.run.check()?;
            if !self.may_sweep {
                return Err(Halt::Stopped(StopReason::Incomplete));
            }
            let threads = || self.run.threads() + self.tables.idle_threads();
            let new = PatternDatabase::new(identity, sweep(pattern, identity, self.run, &threads)?);
            if let Some((folder, path)) = folder.zip(path) {
                // A table that cannot be saved is only built again next time.
                let _ = std::fs::create_dir_all(folder)
                    .and_then(|()| new.write(&path, &|| within_limits(self.run)));
            }
            new
        };
        self.lease.grow(identity.entries as usize)?;
        self.tables.remember(&database);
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

/// The version is in the name so that releases which share a folder keep their own files.
fn file_name(name: &str, fingerprint: u64) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
    let stem: String = name.chars().take(48).map(plain).collect();
    format!("{stem}-{fingerprint:016x}.v{VERSION}.table")
}
