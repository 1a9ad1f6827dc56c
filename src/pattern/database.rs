//! A finished table, its file, and sums and maxima of tables.
//!
//! | Bytes | Hold, with numbers little-endian |
//! |---|---|
//! | 0..16 | `statewalk table\n` |
//! | 16..24 | the format's version, 1 |
//! | 24..32 | the fingerprint of the pattern |
//! | 32..40 | the number of entries |
//! | then | a byte for each entry, its distance |
//! | the last 8 | the XXH64, with seed 0, of all that comes before |

use std::fmt;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use twox_hash::XxHash64;

use super::abstraction::{Pattern, TableId};
use super::sweep::sweep;
use crate::run::{Run, Settings};
use crate::store::Zeroed;
use crate::system::files;

const MAGIC: &[u8; 16] = b"statewalk table\n";
const VERSION: u64 = 1;
const CHUNK_BYTES: usize = 64 << 10;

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
    pub(super) fn new(id: TableId, cells: Box<[AtomicU8]>) -> Self {
        let TableId { fingerprint, entries, .. } = id;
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
        self.write(path.as_ref(), &Run::new(&Settings::default()))
    }

    /// Reads the table of this pattern from a file. Unless it was saved under the pattern's
    /// [rules](Pattern::rules), every entry is verified against the moves, which takes as long as
    /// building it.
    ///
    /// # Errors
    ///
    /// If the file cannot be read. The kind is [`InvalidData`](ErrorKind::InvalidData) if it is
    /// damaged, or of another pattern or format version.
    pub fn load(path: impl AsRef<Path>, pattern: &Pattern<'_>) -> io::Result<Self> {
        let failure = |halt| io::Error::other(super::BuildError::of(halt));
        let (id, run) = (pattern.identify(None).map_err(failure)?, Run::new(&Settings::default()));
        let saved = Self::read(path.as_ref(), id, &run)?;
        if id.is_exact && saved.0.fingerprint == id.fingerprint {
            return Ok(saved);
        }
        let built = Self::new(id, sweep(pattern, id, &run, &|| run.threads()).map_err(failure)?);
        let agrees = (0..id.entries).all(|entry| saved.distance(entry) == built.distance(entry));
        agrees.then_some(built).ok_or_else(|| invalid("is of another problem"))
    }

    /// The file appears whole or not at all, so processes may race for it.
    pub(super) fn write(&self, path: &Path, run: &Run) -> io::Result<()> {
        files::replace(path, &mut |draft| {
            let mut hasher = XxHash64::with_seed(0);
            let mut bytes = header(self.0.fingerprint, self.entries());
            let mut chunks = self.0.cells[..self.0.entries].chunks(CHUNK_BYTES);
            while !bytes.is_empty() {
                run.check().map_err(|_| ErrorKind::TimedOut)?;
                hasher.write(&bytes);
                draft.write_all(&bytes)?;
                bytes.clear();
                bytes.extend(chunks.next().unwrap_or(&[]).iter().map(|cell| !cell.load(Relaxed)));
            }
            draft.write_all(&hasher.finish().to_le_bytes())
        })
    }

    /// Reads a table of the right size, with whatever fingerprint the file has.
    pub(super) fn read(path: &Path, id: TableId, run: &Run) -> io::Result<Self> {
        // Opening a named pipe would wait for a writer.
        let (metadata, mut found) = (path.metadata()?, [[0; 8]; 5]);
        if !metadata.is_file() || metadata.len() < size_of_val(&found) as u64 {
            return Err(invalid("has no header"));
        }
        let mut file = File::open(path)?;
        file.read_exact(found.as_flattened_mut())?;
        let (fingerprint, found) = (u64::from_le_bytes(found[3]), found.as_flattened());
        match found.iter().zip(header(fingerprint, id.entries)).position(|(&a, b)| a != b) {
            Some(..16) => return Err(invalid("has no header")),
            Some(..24) => return Err(invalid("is of another format version")),
            Some(_) => return Err(invalid("is of another problem")),
            None if metadata.len() - found.len() as u64 != id.entries.saturating_add(8) => {
                return Err(invalid("is damaged: its length is wrong"));
            }
            None => {}
        }
        let mut cells =
            Zeroed::<AtomicU8>::new(run, id.entries).map_err(|_| ErrorKind::OutOfMemory)?;
        let (mut hasher, mut buffer) = (XxHash64::with_seed(0), vec![0; CHUNK_BYTES]);
        hasher.write(found);
        for chunk in cells.chunks_mut(CHUNK_BYTES) {
            run.check().map_err(|_| ErrorKind::TimedOut)?;
            let bytes = &mut buffer[..chunk.len()];
            file.read_exact(bytes)?;
            hasher.write(bytes);
            chunk.iter_mut().zip(&*bytes).for_each(|(cell, &byte)| *cell.get_mut() = !byte);
        }
        file.read_exact(&mut buffer[..8])?;
        if buffer[..8] != hasher.finish().to_le_bytes() {
            return Err(invalid("is damaged: its checksum is wrong"));
        }
        Ok(Self::new(TableId { fingerprint, ..id }, cells.into_inner()))
    }
}

fn header(fingerprint: u64, entries: u64) -> Vec<u8> {
    [MAGIC, [VERSION, fingerprint, entries].map(u64::to_le_bytes).as_flattened()].concat()
}

fn invalid(fault: &str) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("the pattern database {fault}"))
}

/// A heuristic over states of type `S`, made of pattern databases that are added or maximised.
pub struct Combined<S>(Combination<S>);

enum Combination<S> {
    Lookup(PatternDatabase, EntryOf<S>),
    Sum(Vec<Combined<S>>),
    Max(Vec<Combined<S>>),
}

type EntryOf<S> = Box<dyn Fn(&S) -> u64 + Send + Sync>;

impl<S> fmt::Debug for Combined<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Combination::Lookup(database, _) => database.fmt(f),
            Combination::Sum(parts) => f.debug_tuple("Sum").field(parts).finish(),
            Combination::Max(parts) => f.debug_tuple("Max").field(parts).finish(),
        }
    }
}

impl<S> Combined<S> {
    /// The distance in one table, where `entry` gives the place of a state's pattern.
    pub fn lookup(
        database: PatternDatabase,
        entry: impl Fn(&S) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self(Combination::Lookup(database, Box::new(entry)))
    }

    /// The sum. It is admissible if what the parts charge for any one move adds up to no more than
    /// that move's cost: if each part counts the moves of its own pieces only, say.
    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(Combination::Sum(parts.into_iter().collect()))
    }

    /// The greatest of the parts, which is admissible if each is.
    pub fn max(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(Combination::Max(parts.into_iter().collect()))
    }

    /// The estimate for a state.
    pub fn estimate(&self, state: &S) -> u32 {
        let of = |part: &Self| part.estimate(state);
        match &self.0 {
            Combination::Lookup(database, entry) => database.distance(entry(state)).into(),
            Combination::Sum(parts) => parts.iter().map(of).sum(),
            Combination::Max(parts) => parts.iter().map(of).fold(0, u32::max),
        }
    }
}
