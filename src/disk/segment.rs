//! Sorted runs of keys in a data file.
//!
//! A segment is a row of blocks. A block holds, in little-endian order: its length in bytes and its
//! number of keys, four bytes each; its last key; the gaps between its keys, the first from zero; and
//! an xxHash64 of all that. Each hash is seeded with the one before, and the first with a number in
//! the manifest, so a block is accepted only in its own place.

use std::sync::Arc;

use twox_hash::XxHash64;

use super::key::Key;
use super::storage::{DataFile, Handle, Storage, damaged};
use crate::run::{Halt, Lease};

/// The most keys in a block.
pub(super) const BLOCK: usize = 512;

/// The bytes that are read or written at once. Any block fits.
pub(super) const BUFFER: usize = 32 << 10;

/// Later layers go on in the same file while it is smaller than this.
const SMALL_FILE: u64 = 256 << 10;

/// Different keys of one shard, in ascending order.
#[derive(Clone)]
pub(super) struct Segment {
    pub(super) shard: usize,
    pub(super) file: Arc<DataFile>,
    pub(super) offset: u64,
    pub(super) bytes: u64,
    pub(super) keys: u64,
    pub(super) seed: u64,
}

/// A set of keys: a segment for each shard that has any, in the order of the shards.
#[derive(Clone, Default)]
pub(super) struct Layer(pub(super) Arc<[Segment]>);

impl Layer {
    pub(super) fn new(mut segments: Vec<Segment>) -> Self {
        segments.sort_unstable_by_key(|segment| segment.shard);
        Self(segments.into())
    }

    pub(super) fn keys(&self) -> u64 {
        self.0.iter().map(|segment| segment.keys).sum()
    }

    pub(super) fn shard(&self, shard: usize) -> Option<&Segment> {
        self.0.binary_search_by_key(&shard, |segment| segment.shard).ok().map(|at| &self.0[at])
    }
}

/// Writes one segment after another.
pub(super) struct Writer<'s, K> {
    storage: &'s Storage,
    handle: Option<Handle>,
    /// The segment that has been begun, and its last checksum.
    open: Option<(Segment, u64)>,
    /// Fewer keys than a block.
    pending: Vec<K>,
    buffer: Vec<u8>,
}

impl<'s, K: Key> Writer<'s, K> {
    /// The most memory that a writer holds.
    pub(super) const BYTES: usize = 2 * BUFFER + BLOCK * size_of::<K>();

    pub(super) fn new(storage: &'s Storage) -> Self {
        let (pending, buffer) = (Vec::with_capacity(BLOCK), Vec::with_capacity(2 * BUFFER));
        Self { storage, handle: None, open: None, pending, buffer }
    }

    /// Lets go of a file that has grown, so that it is deleted when its segments are.
    pub(super) fn release(&mut self) {
        self.handle.take_if(|handle| handle.file.len() >= SMALL_FILE);
    }

    /// Adds keys that are greater than those before.
    pub(super) fn extend(&mut self, mut keys: &[K]) -> Result<(), Halt> {
        while let Some((part, rest)) = keys.split_at_checked(BLOCK - self.pending.len()) {
            self.pending.extend_from_slice(part);
            self.write_block(BUFFER)?;
            keys = rest;
        }
        self.pending.extend_from_slice(keys);
        Ok(())
    }

    /// Ends the segment, and gives it unless it is empty.
    pub(super) fn finish(&mut self, shard: usize) -> Result<Option<Segment>, Halt> {
        if self.open.is_some() || !self.pending.is_empty() {
            self.write_block(0)?;
        }
        Ok(self.open.take().map(|(segment, _)| Segment { shard, ..segment }))
    }

    /// Compresses the pending keys, and empties the buffer if it holds `full` bytes.
    fn write_block(&mut self, full: usize) -> Result<(), Halt> {
        let handle = match &mut self.handle {
            Some(handle) => handle,
            none => none.insert(self.storage.create()?),
        };
        let (segment, checksum) = self.open.get_or_insert_with(|| {
            let (file, seed) = (handle.file.clone(), self.storage.seed(&handle.file));
            (Segment { shard: 0, offset: file.len(), file, bytes: 0, keys: 0, seed }, seed)
        });
        if let Some(last) = self.pending.last() {
            let (begin, mut bytes) = (self.buffer.len(), std::mem::take(&mut self.buffer));
            bytes.extend([0; 4]);
            bytes.extend((self.pending.len() as u32).to_le_bytes());
            last.words().for_each(|word| bytes.extend(word.to_le_bytes()));
            let mut previous = K::default();
            for &key in &self.pending {
                key.write_gap(previous, &mut bytes);
                previous = key;
            }
            let length = (bytes.len() + 8 - begin) as u32;
            bytes[begin..][..4].copy_from_slice(&length.to_le_bytes());
            *checksum = XxHash64::oneshot(*checksum, &bytes[begin..]);
            bytes.extend(checksum.to_le_bytes());
            segment.bytes += u64::from(length);
            segment.keys += self.pending.len() as u64;
            self.buffer = bytes;
            self.pending.clear();
        }
        if self.buffer.len() >= full {
            handle.append(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

/// Reads a segment block by block, and checks each, whether it is wanted or not.
pub(super) struct SegmentReader {
    segment: Segment,
    /// It is opened by the first read.
    handle: Option<Handle>,
    /// The bytes of the segment that have been put in the buffer.
    fetched: u64,
    buffer: Vec<u8>,
    at: usize,
    checksum: u64,
    lease: Lease,
}

impl SegmentReader {
    pub(super) fn new(segment: &Segment) -> Self {
        let (segment, checksum, lease) = (segment.clone(), segment.seed, segment.file.run.lease());
        Self { segment, handle: None, fetched: 0, buffer: Vec::new(), at: 0, checksum, lease }
    }

    /// Fills the empty list with the next block that reaches `least`, if there is one.
    pub(super) fn read<K: Key>(&mut self, least: K, keys: &mut Vec<K>) -> Result<(), Halt> {
        while let Some(block) = self.next_block(K::WORDS)? {
            let (header, gaps) = block.split_at(8 + 8 * K::WORDS);
            let mut words = [0; 4];
            words.iter_mut().zip(header[8..].chunks(8)).for_each(|(word, it)| *word = number(it));
            if K::from_words(&words) >= least {
                let (mut key, mut gaps) = (K::default(), gaps.iter());
                keys.extend((0..BLOCK.min(number(&header[4..8]) as usize)).map(move |_| {
                    key = key.add_gap(&mut gaps);
                    key
                }));
                break;
            }
        }
        Ok(())
    }

    pub(super) fn verify(mut self, key_words: usize) -> Result<(), Halt> {
        while self.next_block(key_words)?.is_some() {}
        Ok(())
    }

    /// The next block, without its checksum.
    fn next_block(&mut self, key_words: usize) -> Result<Option<&[u8]>, Halt> {
        if self.at == self.buffer.len() && self.fetched == self.segment.bytes {
            return Ok(None);
        }
        self.fetch(4)?;
        let length = number(&self.buffer[self.at..][..4]) as usize;
        self.fetch(length)?;
        let block = &self.buffer[self.at..][..length];
        let (block, checksum) = block.split_at(length.saturating_sub(8));
        self.checksum = XxHash64::oneshot(self.checksum, block);
        if block.len() < 8 + 8 * key_words || self.checksum != number(checksum) {
            return Err(damaged(self.segment.file.path()));
        }
        self.at += length;
        Ok(Some(block))
    }

    /// Makes sure that the buffer holds this many unread bytes.
    fn fetch(&mut self, wanted: usize) -> Result<(), Halt> {
        let (held, Segment { file, offset, bytes, .. }) =
            (self.buffer.len() - self.at, &self.segment);
        if held >= wanted {
            return Ok(());
        }
        let more = (bytes - self.fetched).min((BUFFER - held) as u64) as usize;
        if held + more < wanted {
            return Err(damaged(file.path()));
        }
        let handle = match &mut self.handle {
            Some(handle) => file.run.check().map(|()| handle)?,
            none => self.lease.grow(more).and_then(|()| Ok(none.insert(file.open(false)?)))?,
        };
        self.buffer.copy_within(self.at.., 0);
        self.buffer.resize(held + more, 0);
        handle.read(offset.saturating_add(self.fetched), &mut self.buffer[held..])?;
        (self.at, self.fetched) = (0, self.fetched + more as u64);
        Ok(())
    }
}

/// Up to eight bytes, the least significant first.
pub(super) fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
