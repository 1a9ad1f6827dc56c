//! A work folder: its lock, its manifest, and which checkpoint a sweep resumes from.
//!
//! Data reaches the disk before a manifest lists it, and is deleted only after none does. So the
//! folder holds a sound checkpoint whenever the process ends.
//!
//! After [`MAGIC`], a manifest is little-endian words: the format's version, the search's
//! fingerprint, a list of checkpoints, and an xxHash64 of all that comes before. A list is its length
//! and then its items.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, atomic::Ordering::Relaxed};
use std::time::Duration;

use itertools::Itertools;
use twox_hash::XxHash64;

use super::storage::{DataFile, Storage, damaged, failure};
use super::stream::{Layer, Segment, SegmentReader, number};
use crate::cluster::Peers;
use crate::run::{Error, Halt, MayHalt};
use crate::system::files::try_lock;

const LOCK: &str = "statewalk.lock";
const MANIFEST: &str = "statewalk.manifest";
const MAGIC: &[u8] = b"statewalk sweep\n";
const VERSION: u64 = 1;

/// Checkpoints are at least this far apart, and take at most this share of the time. Until the
/// next, the layers of the last stay on disk beside the newer ones.
const LEAST_INTERVAL: Duration = Duration::from_millis(250);
const TIME_SHARE: u32 = 20;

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
    /// That of the deepest layer, if there is one.
    pub(super) fn depth(&self) -> Option<u64> {
        self.sizes.iter().rposition(|&size| size > 0).map(|depth| depth as u64)
    }

    fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.layers.iter().chain(&self.seen).flat_map(|layer| &*layer.0)
    }
}

/// Processes cannot replace their manifests at one instant. So each lists the last checkpoint that
/// all are known to hold, beside any later one, and they resume from the deepest that all have.
pub(super) struct Folder<'a> {
    path: &'a Path,
    storage: &'a Storage,
    /// The files that the manifest lists.
    listed: BTreeMap<u64, Arc<DataFile>>,
    /// Where there are other processes, a checkpoint that all hold.
    common: Option<Checkpoint>,
    /// The number of layers in the last checkpoint, and the run's age when the next is due.
    saved: usize,
    due: Duration,
    /// The system releases the lock when this is closed, however the process ends.
    _lock: File,
}

impl<'a> Folder<'a> {
    /// Makes the folder if there is none, and locks it.
    pub(super) fn lock(path: &'a Path, storage: &'a Storage) -> Result<Self, Halt> {
        fs::create_dir_all(path).map_err(|error| failure("make the work folder", path, &error))?;
        let name = path.join(LOCK);
        let file = File::options().create(true).truncate(false).write(true).open(&name);
        let file = file.map_err(|error| failure("write", &name, &error))?;
        if !try_lock(&file).map_err(|error| failure("lock", &name, &error))? {
            let fault = format!("another search is running in the work folder {}", path.display());
            return Err(Error::WorkDir(fault).into());
        }
        let (listed, due) = Default::default();
        Ok(Self { path, storage, listed, common: None, saved: 0, due, _lock: file })
    }

    /// The checkpoint to go on from, whose keys take `stride` words each.
    pub(super) fn resume(
        &mut self,
        peers: Option<&dyn Peers>,
        stride: usize,
    ) -> Result<Checkpoint, Halt> {
        let (run, mut checkpoints) = (&self.storage.run, self.load()?);
        if let Some(peers) = peers {
            let depth = |checkpoint: &Checkpoint| checkpoint.sizes.len() as u64;
            let held = peers.gather(checkpoints.iter().map(depth).collect(), None)?;
            checkpoints.retain(|it| held.iter().all(|held| held.contains(&depth(it))));
        }
        let checkpoint = checkpoints.pop().ok_or_else(|| {
            let remedy = "give each process the folder that it had, or all of them empty ones";
            Error::WorkDir(format!("the processes' work folders have no layer in common; {remedy}"))
        })?;
        checkpoint.depth().inspect(|&depth| run.note_resumed_at(depth));
        checkpoint.segments().try_for_each(|it| SegmentReader::new(it).verify(stride))?;
        (self.common, self.saved) = (peers.map(|_| checkpoint.clone()), checkpoint.sizes.len());
        self.due = run.stats().elapsed() + LEAST_INTERVAL;
        Ok(checkpoint)
    }

    /// Gives the checkpoints, of which a new folder has an empty one, and deletes what an earlier
    /// run wrote after them.
    fn load(&mut self) -> Result<Vec<Checkpoint>, Halt> {
        let (storage, manifest) = (self.storage, self.path.join(MANIFEST));
        let checkpoints = match fs::read(&manifest) {
            Ok(bytes) => self.decode(&bytes)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                self.list(&[&Checkpoint::default()])?;
                vec![Checkpoint::default()]
            }
            Err(error) => return Err(failure("read", &manifest, &error)),
        };
        let is_empty = checkpoints.iter().all(|it| it.sizes.is_empty());
        if storage.run.settings().rules.is_none() && !is_empty {
            let fault = format!(
                "nothing shows that the layers in {} were made under this problem's rules; if they \
                 were, resume with `Search::rules(RulesId::version(1))`, or else use another folder",
                self.path.display()
            );
            return Err(Error::WorkDir(fault).into());
        }
        let clean = |entry: fs::DirEntry| {
            let number = entry.file_name().to_str().and_then(|name| storage.number(name));
            let is_spare = number.is_some_and(|number| !self.listed.contains_key(&number));
            if is_spare { fs::remove_file(entry.path()) } else { Ok(()) }
        };
        let cleaned = fs::read_dir(self.path).and_then(|mut all| all.try_for_each(|it| clean(it?)));
        cleaned.map_err(|error| failure("clean", self.path, &error))?;
        Ok(checkpoints)
    }

    pub(super) fn is_due(&self) -> bool {
        self.storage.run.stats().elapsed() >= self.due
    }

    /// Saves a checkpoint. Without `peers`, the other processes may not have reached it; with them,
    /// all are saving it.
    pub(super) fn save(&mut self, new: &Checkpoint, peers: Option<&dyn Peers>) -> MayHalt {
        let began = self.storage.run.stats().elapsed();
        if new.sizes.len() > self.saved {
            self.list(&self.common.clone().iter().chain([new]).collect_vec())?;
            self.saved = new.sizes.len();
        }
        if let Some(peers) = peers {
            peers.gather(Vec::new(), None)?;
            self.common = Some(new.clone());
            self.list(&[new])?;
        }
        let now = self.storage.run.stats().elapsed();
        self.due = now + LEAST_INTERVAL.max(now.saturating_sub(began) * TIME_SHARE);
        Ok(())
    }

    /// Replaces the manifest by one that lists these checkpoints.
    fn list(&mut self, checkpoints: &[&Checkpoint]) -> MayHalt {
        let segments = checkpoints.iter().flat_map(|checkpoint| checkpoint.segments());
        let files = segments.map(|segment| &segment.file).unique_by(|file| file.number);
        let listed: BTreeMap<_, _> = files.map(|file| (file.number, file.clone())).collect();
        listed.values().try_for_each(|file| file.sync())?;
        let draft = self.path.join(self.storage.prefix() + "manifest.draft");
        let replace = || {
            let mut file = File::create(&draft)?;
            file.write_all(&encode(self.storage.fingerprint, checkpoints))?;
            file.sync_data()?;
            fs::rename(&draft, self.path.join(MANIFEST))
        };
        if let Err(error) = replace() {
            drop(fs::remove_file(&draft));
            return Err(failure("write", &draft, &error));
        }
        // Not every system can open or sync a folder.
        drop(File::open(self.path).and_then(|folder| folder.sync_all()));
        for (number, file) in self.listed.iter().chain(&listed) {
            file.is_listed.store(listed.contains_key(number), Relaxed);
        }
        self.listed = listed;
        Ok(())
    }

    /// Notes the files of a manifest as listed. Refuses one that is damaged, of another format or of
    /// another search.
    fn decode(&mut self, bytes: &[u8]) -> Result<Vec<Checkpoint>, Halt> {
        let damaged = || damaged(&self.path.join(MANIFEST));
        let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(8));
        let is_sound = XxHash64::oneshot(0, body) == number(checksum);
        let words = body.strip_prefix(MAGIC).filter(|_| is_sound).ok_or_else(damaged)?;
        let mut words = words.chunks_exact(8).map(number);
        let word = &mut || words.next().ok_or_else(damaged);
        let (version, fingerprint) = (word()?, word()?);
        if (version, fingerprint) != (VERSION, self.storage.fingerprint) {
            let fault = if version == VERSION {
                "another search; give it the same program, instance and options, or use another folder"
            } else {
                "a search in a later format than this version reads"
            };
            let folder = self.path.display();
            return Err(Error::WorkDir(format!("the work folder {folder} holds {fault}")).into());
        }
        let mut segment = |word: NextWord<'_>| {
            let (shard, number) = (word()? as usize, word()?);
            let file = match self.listed.entry(number) {
                Entry::Occupied(entry) => entry.get().clone(),
                Entry::Vacant(entry) => entry.insert(self.storage.listed(number)?).clone(),
            };
            let (offset, bytes, keys, seed) = (word()?, word()?, word()?, word()?);
            Ok(Segment { shard, file, offset, bytes, keys, seed })
        };
        let mut layer = |word: NextWord<'_>| read_list(word, &mut segment).map(Layer::new);
        read_list(word, |word| {
            let (sizes, layers) = (read_list(word, |word| word())?, read_list(word, &mut layer)?);
            Ok(Checkpoint { sizes, layers, seen: read_list(word, &mut layer)? })
        })
    }
}

type NextWord<'a> = &'a mut dyn FnMut() -> Result<u64, Halt>;

fn read_list<T>(
    word: NextWord<'_>,
    mut item: impl FnMut(NextWord<'_>) -> Result<T, Halt>,
) -> Result<Vec<T>, Halt> {
    (0..word()?).map(|_| item(word)).collect()
}

fn encode(fingerprint: u64, checkpoints: &[&Checkpoint]) -> Vec<u8> {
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
