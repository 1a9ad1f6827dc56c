//! A pattern, its finished table, the table's file, and sums and maxima of tables.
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

use super::sweep::{Abstraction, Typed, sweep};
use crate::problem::SearchProblem;
use crate::run::{Error, Halt, Run, Settings, StopReason};
use crate::store::Zeroed;
use crate::system::{RulesId, files};

const MAGIC: &[u8; 16] = b"statewalk table\n";
const VERSION: u64 = 1;
const CHUNK_BYTES: usize = 64 << 10;

/// What a [`PatternDatabase`] is made from: a smaller problem that keeps
/// only some of a puzzle's pieces.
///
/// The problem needs a [ranking](SearchProblem::ranking), its [goals](SearchProblem::goals), and
/// either [reversibility](SearchProblem::is_reversible) or
/// [predecessors](SearchProblem::predecessors). Its costs are integers, and a move may cost
/// nothing. Its starts are not used.
#[must_use]
pub struct Pattern<'a> {
    pub(super) name: String,
    problem: Box<dyn Abstraction + 'a>,
    /// The size of the table, where its entries are not the ranks.
    entries: Option<u64>,
    pub(super) is_saved: bool,
    rules: Option<RulesId>,
}

impl fmt::Debug for Pattern<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The number of moves, walked back from a goal, that go into a fingerprint.
const FINGERPRINT_STEPS: usize = 500;

impl<'a> Pattern<'a> {
    /// A table with an entry for each rank.
    pub fn new<P: SearchProblem + 'a>(name: impl Into<String>, problem: P) -> Self {
        let problem = Box::new(Typed { problem, entry: None::<fn(&P::State) -> u64> });
        Self { name: name.into(), problem, entries: None, is_saved: true, rules: None }
    }

    /// A table of `entries` entries, each the least distance of the states that `entry` maps to
    /// it. The table can so be smaller than the problem, or laid out for a quicker lookup.
    pub fn merged<P: SearchProblem + 'a>(
        name: impl Into<String>,
        problem: P,
        entries: u64,
        entry: impl Fn(&P::State) -> u64 + Sync + 'a,
    ) -> Self {
        let problem = Box::new(Typed { problem, entry: Some(entry) });
        Self { name: name.into(), problem, entries: Some(entries), is_saved: true, rules: None }
    }

    /// Lets [`Tables`](super::Tables) keep the table, in memory and in their folder, for patterns of
    /// the same rules, name and goals. Without rules, here or on its [stages](super::Stages::with_rules),
    /// a table is built each time that it is asked for. Stages without rules share only the folder.
    pub fn rules(mut self, rules: RulesId) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Whether the table is worth keeping in a [folder](super::Tables::in_folder), as by default.
    /// One that serves a single instance is not.
    pub fn saved(mut self, is_saved: bool) -> Self {
        self.is_saved = is_saved;
        self
    }

    /// The fingerprint holds a sample of the moves too, in case a version was not raised.
    pub(super) fn identify(&self, stage_rules: Option<RulesId>) -> Result<TableId, Halt> {
        let ranks = self.problem.ranks().map_err(|lack| {
            Halt::invalid(format!("the problem of the pattern `{}` needs {lack}", self.name))
        })?;
        let (entries, goals) = (self.entries.unwrap_or(ranks), self.problem.goals());
        let mut hasher = XxHash64::with_seed(0);
        hasher.write(self.name.as_bytes());
        let mut add = |number: u64| hasher.write(&number.to_le_bytes());
        [ranks, entries, goals.len() as u64].iter().chain(&goals).for_each(|&number| add(number));
        let (mut here, mut moves, mut random) = (goals.first().copied(), Vec::new(), 1_u64);
        for _ in 0..FINGERPRINT_STEPS {
            let Some(rank) = here.filter(|&rank| rank < ranks) else { break };
            moves.clear();
            add(self.problem.describe(rank, &mut moves));
            for &(before, cost) in &moves {
                add(before);
                add(cost.into());
            }
            // A fixed generator, because a fingerprint must not change with a dependency.
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let chosen = (random >> 33) as usize % moves.len().max(1);
            here = moves.get(chosen).map(|&(before, _)| before).or(goals.first().copied());
        }
        let rules = self.rules.or(stage_rules);
        let fingerprint = rules.map_or(hasher.finish(), |rules| rules.mix(hasher.finish()));
        Ok(TableId { ranks, entries, fingerprint, is_exact: rules.is_some() })
    }
}

#[derive(Clone, Copy)]
pub(super) struct TableId {
    ranks: u64,
    pub(super) entries: u64,
    pub(super) fingerprint: u64,
    /// Whether the fingerprint holds the rules, and so tells the table from any other.
    pub(super) is_exact: bool,
}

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

/// The distance to a goal from each state of a [`Pattern`]'s problem, in a byte each. Clones share
/// the table.
///
/// [`Search::pattern_database`](crate::Search::pattern_database) builds one at once, and
/// [`Stages`](super::Stages) only when a search turns out to need it.
#[derive(Clone)]
pub struct PatternDatabase(pub(super) Arc<Contents>);

pub(super) struct Contents {
    id: TableId,
    /// Inverted distances. There may be more than the table has entries.
    cells: Box<[AtomicU8]>,
}

impl fmt::Debug for PatternDatabase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PatternDatabase").field("entries", &self.entries()).finish_non_exhaustive()
    }
}

impl PatternDatabase {
    pub(super) fn build(
        pattern: &Pattern<'_>,
        id: TableId,
        run: &Run,
        threads: &dyn Fn() -> usize,
    ) -> Result<Self, Halt> {
        let cells = sweep(&*pattern.problem, id.ranks, pattern.entries, run, threads)?;
        Ok(Self(Arc::new(Contents { id, cells })))
    }

    /// Whether this is certainly the table of that identity.
    pub(super) fn is(&self, id: TableId) -> bool {
        id.is_exact && self.0.id.fingerprint == id.fingerprint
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
        self.0.id.entries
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
        let failure = |halt| io::Error::other(BuildError::of(halt));
        let (id, run) = (pattern.identify(None).map_err(failure)?, Run::new(&Settings::default()));
        let saved = Self::read(path.as_ref(), id, &run)?;
        if saved.is(id) {
            return Ok(saved);
        }
        let built = Self::build(pattern, id, &run, &|| run.threads()).map_err(failure)?;
        let agrees = (0..id.entries).all(|entry| saved.distance(entry) == built.distance(entry));
        agrees.then_some(built).ok_or_else(|| invalid("is of another problem"))
    }

    /// The file appears whole or not at all, so processes may race for it.
    pub(super) fn write(&self, path: &Path, run: &Run) -> io::Result<()> {
        files::replace(path, &mut |draft| {
            let mut hasher = XxHash64::with_seed(0);
            let mut bytes = header(self.0.id.fingerprint, self.entries());
            let mut chunks = self.0.cells[..self.entries() as usize].chunks(CHUNK_BYTES);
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
        let id = TableId { fingerprint, ..id };
        Ok(Self(Arc::new(Contents { id, cells: cells.into_inner() })))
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
