//! A finished table.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::{fmt, io};

use super::abstraction::{Identity, Pattern};
use super::error::BuildError;
use super::file::{self, Reader};
use crate::run::{Run, Settings};
use crate::store::Zeroed;

/// The distance to a goal from each state of a [`Pattern`]'s problem, in a byte each. Clones share
/// the table.
///
/// [`Search::pattern_database`](crate::Search::pattern_database) builds one at once, and
/// [`Stages`](super::Stages) only when a search turns out to need it.
#[derive(Clone)]
pub struct PatternDatabase(pub(super) Arc<Contents>);

pub(super) struct Contents {
    pub(super) fingerprint: u64,
    /// Inverted distances. There may be more than `entries`.
    cells: Box<[AtomicU8]>,
    entries: usize,
}

impl fmt::Debug for PatternDatabase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase").field("entries", &self.entries()).finish_non_exhaustive()
    }
}

impl PatternDatabase {
    pub(super) fn new(identity: Identity, cells: Box<[AtomicU8]>) -> Self {
        let Identity { fingerprint, entries, .. } = identity;
        Self(Arc::new(Contents { fingerprint, cells, entries: entries as usize }))
    }

    /// The least cost to a goal from the state of this rank, or for a [merged](Pattern::merged)
    /// pattern from the states of this entry. It is 255 where that cost is greater or no goal can
    /// be reached, so it is never too much.
    ///
    /// # Panics
    ///
    /// May panic unless `entry` is below [`entries`](Self::entries).
    #[inline]
    #[must_use]
    pub fn distance(&self, entry: u64) -> u8 {
        !self.0.cells[entry as usize].load(Relaxed)
    }

    /// The number of entries, which is also the table's size in bytes.
    #[must_use]
    pub fn entries(&self) -> u64 {
        self.0.entries as u64
    }

    /// Writes the table to a file, with a format version, its pattern's fingerprint and a checksum.
    /// The file is replaced in one step.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> io::Result<()> {
        self.write(path.as_ref(), &|| Ok(()))
    }

    /// Reads the table of this pattern from a file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read. The kind is [`InvalidData`](io::ErrorKind::InvalidData) if it is
    /// damaged, or of another pattern or format version.
    pub fn load(path: impl AsRef<Path>, pattern: &Pattern<'_>) -> io::Result<Self> {
        let identity = pattern.identify().map_err(|halt| io::Error::other(BuildError::of(halt)))?;
        Self::read(path.as_ref(), identity, &Run::new(&Settings::default()))
    }

    pub(super) fn write(&self, path: &Path, check: file::Check<'_>) -> io::Result<()> {
        file::write(path, self.0.fingerprint, &self.0.cells[..self.0.entries], check)
    }

    pub(super) fn read(path: &Path, identity: Identity, run: &Run) -> io::Result<Self> {
        let reader = Reader::open(path, identity.fingerprint, identity.entries)?;
        let mut cells =
            Zeroed::new(run, identity.entries).map_err(|_| io::ErrorKind::OutOfMemory)?;
        reader.read(&mut cells, &|| within_limits(run))?;
        Ok(Self::new(identity, cells.into_inner()))
    }
}

pub(super) fn within_limits(run: &Run) -> io::Result<()> {
    run.check().map_err(|_| io::ErrorKind::TimedOut.into())
}
