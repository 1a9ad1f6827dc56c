//! Files that only grow, in a work folder or, without one, in memory.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use crate::run::{Error, Halt, Lease, Run, lock};

/// The bytes in one allocation of a file in memory.
const PAGE: usize = 16 << 10;

/// Makes the data files of one sweep.
pub(super) struct Storage {
    pub(super) run: Run,
    /// The folder, and how the name of each of the sweep's files begins.
    place: Option<(PathBuf, String)>,
    next: AtomicU64,
    seeds: RandomState,
}

impl Storage {
    pub(super) fn new(run: &Run, place: Option<(PathBuf, String)>) -> Self {
        Self { run: run.clone(), place, next: AtomicU64::new(0), seeds: RandomState::new() }
    }

    fn path(&self, number: u64) -> Option<PathBuf> {
        self.place.as_ref().map(|(folder, prefix)| folder.join(format!("{prefix}{number}.keys")))
    }

    /// The number of the sweep's data file that has this name, if it is one.
    pub(super) fn number(&self, name: &str) -> Option<u64> {
        let digits = name.strip_prefix(&self.place.as_ref()?.1)?.strip_suffix(".keys")?;
        digits.parse().ok().filter(|number: &u64| number.to_string() == digits)
    }

    /// A random number for the checksums of what begins at this place.
    pub(super) fn seed(&self, file: &DataFile) -> u64 {
        self.seeds.hash_one((file.number, file.len()))
    }

    pub(super) fn create(&self) -> Result<Handle, Halt> {
        let number = self.next.fetch_add(1, Relaxed);
        if let Some(path) = self.path(number) {
            File::create_new(&path).map_err(|error| failure("write", &path, &error))?;
        }
        self.file(number, 0, false).open(true)
    }

    /// A file that the manifest lists.
    pub(super) fn listed(&self, number: u64) -> Result<Arc<DataFile>, Halt> {
        let path = self.path(number).unwrap_or_default();
        let length = fs::metadata(&path).map_err(|error| failure("read", &path, &error))?.len();
        self.next.fetch_max(number.saturating_add(1), Relaxed);
        self.run.add_disk_bytes(length);
        Ok(self.file(number, length, true))
    }

    fn file(&self, number: u64, length: u64, is_listed: bool) -> Arc<DataFile> {
        let body = match self.path(number) {
            Some(path) => Medium::Disk(path, Mutex::default()),
            None => Medium::Memory(Mutex::new((Vec::new(), self.run.lease()))),
        };
        Arc::new(DataFile {
            number,
            is_listed: is_listed.into(),
            length: length.into(),
            synced: length.into(),
            body,
            run: self.run.clone(),
        })
    }
}

/// It is deleted with its last reference, unless the manifest lists it.
pub(super) struct DataFile {
    pub(super) number: u64,
    pub(super) is_listed: AtomicBool,
    length: AtomicU64,
    synced: AtomicU64,
    body: Medium,
    pub(super) run: Run,
}

enum Medium {
    /// All the [`Handle`]s of a file share one descriptor, which is closed with the last of them.
    Disk(PathBuf, Mutex<Weak<Mutex<File>>>),
    Memory(Mutex<(Vec<Vec<u8>>, Lease)>),
}

impl DataFile {
    pub(super) fn len(&self) -> u64 {
        self.length.load(Relaxed)
    }

    pub(super) fn path(&self) -> &Path {
        match &self.body {
            Medium::Disk(path, _) => path,
            Medium::Memory(_) => Path::new(""),
        }
    }

    pub(super) fn open(self: &Arc<Self>, appends: bool) -> Result<Handle, Halt> {
        let Medium::Disk(path, shared) = &self.body else {
            return Ok(Handle { descriptor: None, file: self.clone() });
        };
        let mut shared = lock(shared);
        let descriptor = if let Some(descriptor) = shared.upgrade() {
            descriptor
        } else {
            let file = File::options().read(true).append(appends).open(path);
            Arc::new(Mutex::new(file.map_err(|error| failure("open", path, &error))?))
        };
        *shared = Arc::downgrade(&descriptor);
        Ok(Handle { descriptor: Some(descriptor), file: self.clone() })
    }

    /// Waits until the disk holds all that was written.
    pub(super) fn sync(self: &Arc<Self>) -> Result<(), Halt> {
        if self.synced.load(Relaxed) < self.len()
            && let Some(descriptor) = self.open(true)?.descriptor
        {
            lock(&descriptor).sync_data().map_err(|error| failure("write", self.path(), &error))?;
            self.synced.store(self.len(), Relaxed);
        }
        Ok(())
    }
}

impl Drop for DataFile {
    fn drop(&mut self) {
        // A file that cannot be removed now is removed when the folder is next opened.
        if let Medium::Disk(path, _) = &self.body
            && !self.is_listed.load(Relaxed)
            && fs::remove_file(path).is_ok()
        {
            self.run.remove_disk_bytes(self.len());
        }
    }
}

pub(super) struct Handle {
    descriptor: Option<Arc<Mutex<File>>>,
    pub(super) file: Arc<DataFile>,
}

impl Handle {
    pub(super) fn append(&self, mut bytes: &[u8]) -> Result<(), Halt> {
        let added = bytes.len() as u64;
        if let Some(descriptor) = &self.descriptor {
            let written = lock(descriptor).write_all(bytes);
            written.map_err(|error| failure("write", self.file.path(), &error))?;
            self.file.run.add_disk_bytes(added);
        } else if let Medium::Memory(pages) = &self.file.body {
            let (pages, lease) = &mut *lock(pages);
            while !bytes.is_empty() {
                if let Some(page) = pages.last_mut().filter(|page| page.len() < PAGE) {
                    let (part, rest) = bytes.split_at(bytes.len().min(PAGE - page.len()));
                    page.extend_from_slice(part);
                    bytes = rest;
                } else {
                    lease.grow(PAGE + 64)?;
                    pages.push(Vec::with_capacity(PAGE));
                }
            }
        }
        self.file.length.fetch_add(added, Relaxed);
        Ok(())
    }

    pub(super) fn read(&self, offset: u64, mut bytes: &mut [u8]) -> Result<(), Halt> {
        if let Some(descriptor) = &self.descriptor {
            let mut file = lock(descriptor);
            let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(bytes));
            return read.map_err(|error| failure("read", self.file.path(), &error));
        } else if let Medium::Memory(pages) = &self.file.body {
            let (pages, mut at) = (&lock(pages).0, offset as usize);
            while !bytes.is_empty() {
                let (part, rest) = bytes.split_at_mut(bytes.len().min(PAGE - at % PAGE));
                part.copy_from_slice(&pages[at / PAGE][at % PAGE..][..part.len()]);
                (at, bytes) = (at + part.len(), rest);
            }
        }
        Ok(())
    }
}

pub(super) fn failure(verb: &str, path: &Path, error: &io::Error) -> Halt {
    let remedy = match error.kind() {
        io::ErrorKind::UnexpectedEof => return damaged(path),
        io::ErrorKind::NotFound if verb == "read" => return damaged(path),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "; make room, and the same search resumes"
        }
        _ => "",
    };
    Error::WorkDir(format!("cannot {verb} {}: {error}{remedy}", path.display())).into()
}

pub(super) fn damaged(path: &Path) -> Halt {
    let remedy = "restore it from a copy, or begin again in an empty folder";
    Error::WorkDir(format!("{} is damaged or missing; {remedy}", path.display())).into()
}
