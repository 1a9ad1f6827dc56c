//! Files that only grow, in a work folder or, without one, in memory.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::run::{Error, Halt, Lease, MayHalt, Run, lock};

/// The bytes in one allocation of a file in memory.
const PAGE: usize = 16 << 10;

/// Makes the data files of one sweep.
pub(super) struct Storage {
    pub(super) run: Run,
    pub(super) folder: Option<PathBuf>,
    pub(super) fingerprint: u64,
    next: AtomicU64,
    seeds: RandomState,
}

impl Storage {
    pub(super) fn new(run: &Run, fingerprint: u64) -> Self {
        let folder = run.settings().work_dir.as_ref().map(|it| it.path.clone());
        Self { run: run.clone(), folder, fingerprint, next: 0.into(), seeds: RandomState::new() }
    }

    /// How the name of each of the sweep's files begins, but for the lock and the manifest.
    pub(super) fn prefix(&self) -> String {
        format!("statewalk-{:016x}-", self.fingerprint)
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(format!("{}{number}.keys", self.prefix()))
    }

    /// The number of the sweep's data file that has this name, if it is one.
    pub(super) fn number(&self, name: &str) -> Option<u64> {
        let digits = name.strip_prefix(&self.prefix())?.strip_suffix(".keys")?;
        digits.parse().ok().filter(|number: &u64| number.to_string() == digits)
    }

    /// A random number for the checksums of what begins at this place.
    pub(super) fn seed(&self, file: &DataFile) -> u64 {
        self.seeds.hash_one((file.number, file.len()))
    }

    pub(super) fn create(&self) -> Result<Arc<DataFile>, Halt> {
        let number = self.next.fetch_add(1, Relaxed);
        let path = self.path(number);
        let create = |_| File::options().read(true).append(true).create_new(true).open(&path);
        let descriptor = self.folder.as_ref().map(create).transpose();
        Ok(self.file(number, 0, descriptor.map_err(|error| failure("write", &path, &error))?))
    }

    /// A file that the manifest lists.
    pub(super) fn listed(&self, number: u64) -> Result<Arc<DataFile>, Halt> {
        let path = self.path(number);
        let length = fs::metadata(&path).map_err(|error| failure("read", &path, &error))?.len();
        self.next.fetch_max(number.saturating_add(1), Relaxed);
        self.run.add_disk_bytes(length);
        Ok(self.file(number, length, None))
    }

    /// Only a file that has just been created comes with a descriptor, and it is not yet listed.
    fn file(&self, number: u64, length: u64, descriptor: Option<File>) -> Arc<DataFile> {
        Arc::new(DataFile {
            number,
            path: self.path(number),
            is_listed: descriptor.is_none().into(),
            length: length.into(),
            synced: length.into(),
            descriptor: descriptor.into(),
            pages: self.folder.is_none().then(|| (Vec::new(), self.run.lease()).into()),
            run: self.run.clone(),
        })
    }
}

/// It is deleted with its last reference, unless the manifest lists it.
pub(super) struct DataFile {
    pub(super) number: u64,
    pub(super) path: PathBuf,
    pub(super) is_listed: AtomicBool,
    length: AtomicU64,
    synced: AtomicU64,
    /// A sweep may keep more files than can be open, so only one that is being written stays open.
    descriptor: Mutex<Option<File>>,
    /// The contents, if there is no folder.
    pages: Option<Mutex<(Vec<Vec<u8>>, Lease)>>,
    pub(super) run: Run,
}

impl DataFile {
    pub(super) fn len(&self) -> u64 {
        self.length.load(Relaxed)
    }

    pub(super) fn close(&self) {
        *lock(&self.descriptor) = None;
    }

    /// Reads or writes the file on disk, as `verb` says, and opens it for that if it is closed.
    fn access(&self, verb: &str, act: impl FnOnce(&File) -> io::Result<()>) -> MayHalt {
        let open = || File::options().read(true).append(verb == "write").open(&self.path);
        let ending = match &*lock(&self.descriptor) {
            Some(file) => act(file),
            None => open().and_then(|file| act(&file)),
        };
        ending.map_err(|error| failure(verb, &self.path, &error))
    }

    pub(super) fn append(&self, mut bytes: &[u8]) -> MayHalt {
        let added = bytes.len() as u64;
        if let Some(pages) = &self.pages {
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
        } else {
            self.access("write", |mut file| file.write_all(bytes))?;
            self.run.add_disk_bytes(added);
        }
        self.length.fetch_add(added, Relaxed);
        Ok(())
    }

    pub(super) fn read(&self, offset: u64, mut bytes: &mut [u8]) -> MayHalt {
        let Some(pages) = &self.pages else {
            let from = SeekFrom::Start(offset);
            return self.access("read", |mut it| it.seek(from).and_then(|_| it.read_exact(bytes)));
        };
        let (pages, mut at) = (&lock(pages).0, offset as usize);
        while !bytes.is_empty() {
            let (part, rest) = bytes.split_at_mut(bytes.len().min(PAGE - at % PAGE));
            part.copy_from_slice(&pages[at / PAGE][at % PAGE..][..part.len()]);
            (at, bytes) = (at + part.len(), rest);
        }
        Ok(())
    }

    /// Waits until the disk holds all that was written.
    pub(super) fn sync(&self) -> MayHalt {
        if self.synced.load(Relaxed) < self.len() {
            self.access("write", File::sync_data)?;
            self.synced.store(self.len(), Relaxed);
        }
        Ok(())
    }
}

impl Drop for DataFile {
    fn drop(&mut self) {
        self.close();
        // A file that cannot be removed now is removed when the folder is next opened.
        let is_spare = self.pages.is_none() && !self.is_listed.load(Relaxed);
        if is_spare && fs::remove_file(&self.path).is_ok() {
            self.run.remove_disk_bytes(self.len());
        }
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
