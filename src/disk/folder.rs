//! A work folder: its lock, its manifest, and which checkpoint a sweep resumes from.
//!
//! Data reaches the disk before a manifest lists it, and is deleted only after none does. So the
//! folder holds a sound checkpoint whenever the process ends.
//!
//! After [`MAGIC`], a manifest is little-endian words: the format's version, the search's
//! fingerprint, a list of checkpoints, and an xxHash64 of all that comes before. A list is its length
//! and then its items.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use twox_hash::XxHash64;

use super::segment::{Layer, Segment, SegmentReader, number};
use super::storage::{DataFile, Storage, damaged, failure};
use super::worker::SweepContext;
use crate::run::{Error, Halt, Run};

const LOCK: &str = "statewalk.lock";
const MANIFEST: &str = "statewalk.manifest";

pub(super) struct Folder {
    path: PathBuf,
    fingerprint: u64,
    /// The files that the manifest lists.
    listed: BTreeMap<u64, Arc<DataFile>>,
    /// The system releases the lock when this is closed, however the process ends.
    _lock: File,
}

impl Folder {
    /// Makes the folder if there is none, and locks it.
    pub(super) fn lock(path: &Path, fingerprint: u64) -> Result<Self, Halt> {
        fs::create_dir_all(path).map_err(|error| failure("make the work folder", path, &error))?;
        let name = path.join(LOCK);
        let file = File::options().create(true).truncate(false).write(true).open(&name);
        let file = file.map_err(|error| failure("write", &name, &error))?;
        match crate::system::files::try_lock(&file) {
            Ok(true) => {
                Ok(Self { path: path.into(), fingerprint, listed: BTreeMap::new(), _lock: file })
            }
            Err(error) => Err(failure("lock", &name, &error)),
            Ok(false) => Err(Error::WorkDir(format!(
                "another search is running in the work folder {}",
                path.display()
            ))
            .into()),
        }
    }

    /// How the name of each file begins, but for the lock and the manifest.
    fn prefix(&self) -> String {
        format!("statewalk-{:016x}-", self.fingerprint)
    }

    pub(super) fn storage(&self, run: &Run) -> Storage {
        Storage::new(run, Some((self.path.clone(), self.prefix())))
    }

    /// Gives the checkpoints, of which a new folder has an empty one, and deletes what an earlier
    /// run wrote after them.
    fn load(&mut self, storage: &Storage) -> Result<Vec<Checkpoint>, Halt> {
        let path = self.path.join(MANIFEST);
        let checkpoints = match fs::read(&path) {
            Ok(bytes) => decode(&bytes, &path, self.fingerprint, storage)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.save(&[&Checkpoint::default()])?;
                vec![Checkpoint::default()]
            }
            Err(error) => return Err(failure("read", &path, &error)),
        };
        if storage.run.settings().rules.is_none()
            && checkpoints.iter().any(|it| !it.sizes.is_empty())
        {
            return Err(Error::WorkDir(format!(
                "nothing shows that the layers in {} were made under this problem's rules; if they \
                 were, resume with `Search::rules(RulesId::version(1))`, or else use another folder",
                self.path.display()
            ))
            .into());
        }
        self.listed = files(&Vec::from_iter(&checkpoints));
        let clean = || {
            fs::read_dir(&self.path)?.try_for_each(|entry| {
                let entry = entry?;
                match entry.file_name().to_str().and_then(|name| storage.number(name)) {
                    Some(number) if !self.listed.contains_key(&number) => {
                        fs::remove_file(entry.path())
                    }
                    _ => Ok(()),
                }
            })
        };
        clean().map_err(|error| failure("clean", &self.path, &error))?;
        Ok(checkpoints)
    }

    fn save(&mut self, checkpoints: &[&Checkpoint]) -> Result<(), Halt> {
        let listed = files(checkpoints);
        listed.values().try_for_each(DataFile::sync)?;
        let draft = self.path.join(self.prefix() + "manifest.draft");
        let replace = || {
            let mut file = File::create(&draft)?;
            file.write_all(&encode(self.fingerprint, checkpoints))?;
            file.sync_data()?;
            fs::rename(&draft, self.path.join(MANIFEST))
        };
        if let Err(error) = replace() {
            drop(fs::remove_file(&draft));
            return Err(failure("write", &draft, &error));
        }
        // Not every system can open or sync a folder.
        drop(File::open(&self.path).and_then(|folder| folder.sync_all()));
        for (files, is_listed) in [(&self.listed, false), (&listed, true)] {
            for file in files.values() {
                file.is_listed.store(is_listed, Relaxed);
            }
        }
        self.listed = listed;
        Ok(())
    }
}

fn files(checkpoints: &[&Checkpoint]) -> BTreeMap<u64, Arc<DataFile>> {
    let mut files = BTreeMap::new();
    for segment in checkpoints.iter().flat_map(|checkpoint| checkpoint.segments()) {
        files.entry(segment.file.number).or_insert_with(|| segment.file.clone());
    }
    files
}

/// Checkpoints are at least this far apart, and take at most this share of the time.
const LEAST_INTERVAL: Duration = Duration::from_millis(250);
const TIME_SHARE: u32 = 20;

/// Processes cannot replace their manifests at one instant. So each lists the last checkpoint that
/// all are known to hold, beside any later one, and they resume from the deepest that all have.
pub(super) struct Recovery<'a> {
    context: SweepContext<'a>,
    folder: &'a mut Folder,
    /// Where there are other processes, a checkpoint that all hold.
    common: Option<Checkpoint>,
    /// The number of layers in the last checkpoint, and the run's age when the next is due.
    saved: usize,
    due: Duration,
}

impl<'a> Recovery<'a> {
    pub(super) fn resume(
        context: SweepContext<'a>,
        folder: &'a mut Folder,
    ) -> Result<(Self, Checkpoint), Halt> {
        let (run, mut checkpoints) = (&context.storage.run, folder.load(context.storage)?);
        if let Some(peers) = context.peers {
            let depths = checkpoints.iter().map(|it| it.sizes.len() as u64).collect();
            let held = peers.gather(depths, None)?;
            checkpoints
                .retain(|it| held.iter().all(|held| held.contains(&(it.sizes.len() as u64))));
        }
        let checkpoint = checkpoints.pop().ok_or_else(|| {
            let remedy = "give each process the folder that it had, or all of them empty ones";
            Error::WorkDir(format!("the processes' work folders have no layer in common; {remedy}"))
        })?;
        let layers = checkpoint.sizes.iter().filter(|&&size| size > 0).count() as u64;
        if let Some(depth) = layers.checked_sub(1) {
            run.note_resumed_at(depth);
        }
        for segment in checkpoint.segments() {
            SegmentReader::new(segment).verify(context.shape.stride())?;
        }
        let (common, saved) = (context.peers.map(|_| checkpoint.clone()), checkpoint.sizes.len());
        let due = run.stats().elapsed() + LEAST_INTERVAL;
        Ok((Self { context, folder, common, saved, due }, checkpoint))
    }

    pub(super) fn is_due(&self) -> bool {
        self.context.storage.run.stats().elapsed() >= self.due
    }

    /// Saves a checkpoint that every process is saving.
    pub(super) fn save_together(&mut self, checkpoint: &Checkpoint) -> Result<(), Halt> {
        let run = &self.context.storage.run;
        let began = run.stats().elapsed();
        self.save(checkpoint)?;
        if let Some(peers) = self.context.peers {
            peers.gather(Vec::new(), None)?;
            self.common = Some(checkpoint.clone());
            self.folder.save(&[checkpoint])?;
        }
        let now = run.stats().elapsed();
        self.due = now + LEAST_INTERVAL.max(now.saturating_sub(began) * TIME_SHARE);
        Ok(())
    }

    /// Saves a checkpoint that the other processes may not have reached.
    pub(super) fn save(&mut self, checkpoint: &Checkpoint) -> Result<(), Halt> {
        if checkpoint.sizes.len() > self.saved {
            self.folder.save(&self.common.iter().chain([checkpoint]).collect::<Vec<_>>())?;
            self.saved = checkpoint.sizes.len();
        }
        Ok(())
    }
}

const MAGIC: &[u8] = b"statewalk sweep\n";
const VERSION: u64 = 1;

/// A sweep between two layers.
#[derive(Clone, Default)]
pub(super) struct Checkpoint {
    /// The states of each layer, in all processes. A zero ends a sweep that is complete.
    pub(super) sizes: Vec<u64>,
    /// The deepest layer, after all the others if a path is wanted.
    pub(super) layers: Vec<Layer>,
    /// Their union holds every known state that the deepest layer can have a move to.
    pub(super) seen: Vec<Layer>,
}

impl Checkpoint {
    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.layers.iter().chain(&self.seen).flat_map(|layer| &*layer.0)
    }
}

pub(super) fn encode(fingerprint: u64, checkpoints: &[&Checkpoint]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    let mut put = |words: &[u64]| words.iter().for_each(|word| bytes.extend(word.to_le_bytes()));
    put(&[VERSION, fingerprint, checkpoints.len() as u64]);
    for Checkpoint { sizes, layers, seen } in checkpoints {
        put(&[sizes.len() as u64]);
        put(sizes);
        for layers in [layers, seen] {
            put(&[layers.len() as u64]);
            for Layer(segments) in layers {
                put(&[segments.len() as u64]);
                for it in &**segments {
                    put(&[it.shard as u64, it.file.number, it.offset, it.bytes, it.keys, it.seed]);
                }
            }
        }
    }
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// Refuses a manifest that is damaged, of another format or of another search.
pub(super) fn decode(
    bytes: &[u8],
    path: &Path,
    fingerprint: u64,
    storage: &Storage,
) -> Result<Vec<Checkpoint>, Halt> {
    let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(8));
    let is_sound = XxHash64::oneshot(0, body) == number(checksum);
    let words = body.strip_prefix(MAGIC).filter(|_| is_sound).ok_or_else(|| damaged(path))?;
    let mut parser = Parser { words: words.chunks_exact(8), path, storage, files: BTreeMap::new() };
    let fault = match [parser.word()?, parser.word()?] {
        [VERSION, found] if found == fingerprint => return parser.list(Parser::checkpoint),
        [VERSION, _] => {
            "another search; give it the same program, instance and options, or use another folder"
        }
        _ => "a search in a later format than this version reads",
    };
    let folder = path.parent().unwrap_or(path).display();
    Err(Error::WorkDir(format!("the work folder {folder} holds {fault}")).into())
}

struct Parser<'a> {
    words: std::slice::ChunksExact<'a, u8>,
    path: &'a Path,
    storage: &'a Storage,
    files: BTreeMap<u64, Arc<DataFile>>,
}

impl Parser<'_> {
    fn word(&mut self) -> Result<u64, Halt> {
        self.words.next().map(number).ok_or_else(|| damaged(self.path))
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T, Halt>) -> Result<Vec<T>, Halt> {
        let mut items = Vec::new();
        for _ in 0..self.word()? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn checkpoint(&mut self) -> Result<Checkpoint, Halt> {
        let layer = |parser: &mut Self| parser.list(Self::segment).map(Layer::new);
        let sizes = self.list(Self::word)?;
        Ok(Checkpoint { sizes, layers: self.list(layer)?, seen: self.list(layer)? })
    }

    fn segment(&mut self) -> Result<Segment, Halt> {
        let (shard, number) = (self.word()? as usize, self.word()?);
        let file = match self.files.entry(number) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(self.storage.listed(number)?).clone(),
        };
        let (offset, bytes) = (self.word()?, self.word()?);
        Ok(Segment { shard, file, offset, bytes, keys: self.word()?, seed: self.word()? })
    }
}
