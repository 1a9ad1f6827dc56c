//! Sorted sets of keys: their segments in data files, and ascending streams over those, with unions
//! and differences.
//!
//! A segment is a row of blocks. A block holds, in little-endian order: its length in bytes and its
//! number of keys, four bytes each; its last key; the gaps between its keys, the first from zero; and
//! an xxHash64 of all that. Each hash is seeded with the one before, and the first with a number in
//! the manifest, so a block is accepted only in its own place.

use std::sync::Arc;

use itertools::Itertools;
use twox_hash::XxHash64;

use super::key::{Key, sort};
use super::storage::{DataFile, Storage, damaged};
use crate::run::{Halt, Lease, MayHalt};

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
        segments.sort_by_cached_key(|segment| segment.shard as u64);
        Self(segments.into())
    }

    pub(super) fn keys(&self) -> u64 {
        self.0.iter().map(|segment| segment.keys).sum()
    }
}

/// Writes one segment after another.
pub(super) struct Writer<'s, K> {
    storage: &'s Storage,
    file: Option<Arc<DataFile>>,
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
        Self { storage, file: None, open: None, pending, buffer }
    }

    /// Lets go of a file that has grown, so that it is deleted when its segments are.
    pub(super) fn release(&mut self) {
        self.file.take_if(|file| file.len() >= SMALL_FILE).inspect(|file| file.close());
    }

    /// Adds keys that are greater than those before.
    pub(super) fn extend(&mut self, mut keys: &[K]) -> MayHalt {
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
    fn write_block(&mut self, full: usize) -> MayHalt {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(self.storage.create()?),
        };
        let (segment, checksum) = self.open.get_or_insert_with(|| {
            let (file, seed) = (file.clone(), self.storage.seed(file));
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
            file.append(&self.buffer)?;
            self.buffer.clear();
        }
        Ok(())
    }
}

/// Reads a segment block by block, and checks each, whether it is wanted or not.
pub(super) struct SegmentReader {
    /// The blocks that are still to be read. The buffer holds their first bytes, from `at` on.
    rest: Segment,
    buffer: Vec<u8>,
    at: usize,
    lease: Lease,
}

impl SegmentReader {
    pub(super) fn new(segment: &Segment) -> Self {
        Self { rest: segment.clone(), buffer: Vec::new(), at: 0, lease: segment.file.run.lease() }
    }

    /// Fills the empty list with the next block that reaches `least`, if there is one.
    pub(super) fn read<K: Key>(&mut self, least: K, keys: &mut Vec<K>) -> MayHalt {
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

    pub(super) fn verify(mut self, key_words: usize) -> MayHalt {
        while self.next_block(key_words)?.is_some() {}
        Ok(())
    }

    /// The next block, without its checksum.
    fn next_block(&mut self, key_words: usize) -> Result<Option<&[u8]>, Halt> {
        if self.rest.bytes == 0 {
            return Ok(None);
        }
        self.fetch(4)?;
        let length = number(&self.buffer[self.at..][..4]) as usize;
        self.fetch(length)?;
        let block = &self.buffer[self.at..][..length];
        let (block, checksum) = block.split_at(length.saturating_sub(8));
        let Segment { file, offset, bytes, seed, .. } = &mut self.rest;
        *seed = XxHash64::oneshot(*seed, block);
        if block.len() < 8 + 8 * key_words || *seed != number(checksum) {
            return Err(damaged(&file.path));
        }
        (*offset, *bytes) = (*offset + length as u64, *bytes - length as u64);
        self.at += length;
        Ok(Some(block))
    }

    /// Makes sure that the buffer holds this many unread bytes.
    fn fetch(&mut self, wanted: usize) -> MayHalt {
        if self.buffer.len() - self.at >= wanted {
            return Ok(());
        }
        let (file, count) = (&self.rest.file, self.rest.bytes.min(BUFFER as u64) as usize);
        if count < wanted {
            return Err(damaged(&file.path));
        }
        if self.buffer.is_empty() { self.lease.grow(count) } else { file.run.check() }?;
        self.buffer.resize(count, 0);
        self.at = 0;
        file.read(self.rest.offset, &mut self.buffer)
    }
}

/// Up to eight bytes, the least significant first.
pub(super) fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// A merge passes over this many keys of one side at once, if the other has none among them.
const STRIDE: usize = 8;

pub(super) struct KeyStream<K> {
    /// The keys from `at` on are the next.
    keys: Vec<K>,
    at: usize,
    source: KeySource<K>,
}

enum KeySource<K> {
    Exhausted,
    Segment(SegmentReader),
    Union(Box<[KeyStream<K>; 2]>),
    Difference(Box<KeyStream<K>>, Vec<KeyStream<K>>),
}

impl<K: Key> KeyStream<K> {
    fn of(source: KeySource<K>) -> Self {
        Self { keys: Vec::new(), at: 0, source }
    }

    pub(super) fn sorting(mut keys: Vec<K>) -> Self {
        sort(&mut keys);
        Self { keys, at: 0, source: KeySource::Exhausted }
    }

    pub(super) fn reading(segment: &Segment) -> Self {
        Self::of(KeySource::Segment(SegmentReader::new(segment)))
    }

    /// A stream for each of these layers that has keys in the shard.
    pub(super) fn of_shard(layers: &[Layer], shard: usize) -> Vec<Self> {
        let find = |layer: &Layer| layer.0.binary_search_by_key(&shard, |it| it.shard).ok();
        layers.iter().filter_map(|layer| Some(Self::reading(&layer.0[find(layer)?]))).collect()
    }

    /// A balanced tree of merges.
    pub(super) fn union(streams: Vec<Self>) -> Self {
        let unite = |a, b| Self::of(KeySource::Union(Box::new([a, b])));
        streams.into_iter().tree_reduce(unite).unwrap_or(Self::of(KeySource::Exhausted))
    }

    pub(super) fn without(self, others: Vec<Self>) -> Self {
        Self::of(KeySource::Difference(Box::new(self), others))
    }

    /// Some of the next keys; none only at the end.
    #[inline]
    pub(super) fn peek(&mut self) -> Result<&[K], Halt> {
        if self.at == self.keys.len() {
            self.refill(K::default())?;
        }
        Ok(&self.keys[self.at..])
    }

    #[inline]
    pub(super) fn consume(&mut self, count: usize) {
        self.at += count;
    }

    /// Consumes and gives up to a block of keys; none only at the end.
    pub(super) fn next_keys(&mut self) -> Result<&[K], Halt> {
        let count = self.peek()?.len().min(BLOCK);
        self.at += count;
        Ok(&self.keys[self.at - count..self.at])
    }

    /// Consumes the keys below `least`, and then [peeks](Self::peek).
    pub(super) fn seek(&mut self, least: K) -> Result<&[K], Halt> {
        while self.at == self.keys.len() || self.keys[self.keys.len() - 1] < least {
            self.refill(least)?;
            if self.keys.is_empty() {
                return Ok(&[]);
            }
        }
        self.at += self.keys[self.at..].partition_point(|&key| key < least);
        Ok(&self.keys[self.at..])
    }

    /// Replaces the keys with the next. Those below `least` may be left out.
    fn refill(&mut self, least: K) -> MayHalt {
        let keys = &mut self.keys;
        keys.clear();
        self.at = 0;
        match &mut self.source {
            KeySource::Exhausted => {}
            KeySource::Segment(reader) => reader.read(least, keys)?,
            KeySource::Union(pair) => {
                let [a, b] = &mut **pair;
                let (from_a, from_b) = merge(a.peek()?, b.peek()?, keys);
                a.consume(from_a);
                b.consume(from_b);
            }
            KeySource::Difference(stream, others) => {
                while keys.is_empty() && !stream.peek()?.is_empty() {
                    keys.extend_from_slice(stream.next_keys()?);
                    others.iter_mut().try_for_each(|other| other.remove_from(keys))?;
                }
            }
        }
        Ok(())
    }

    /// Removes this stream's keys from a sorted list that lies above those it was given before.
    fn remove_from(&mut self, keys: &mut Vec<K>) -> MayHalt {
        let (mut kept, mut at) = (0, 0);
        while at < keys.len() {
            let (others, mut other) = (self.seek(keys[at])?, 0);
            if others.is_empty() {
                break;
            }
            while at < keys.len() && other < others.len() {
                let key = keys[at];
                if others.get(other + STRIDE).is_some_and(|&far| far <= key) {
                    other += STRIDE;
                    continue;
                }
                let next = others[other];
                keys[kept] = key;
                kept += usize::from(key < next);
                at += usize::from(key <= next);
                other += usize::from(next <= key);
            }
            self.consume(other);
        }
        keys.drain(kept..at);
        Ok(())
    }
}

/// Fills `out` with the least keys of two lists, each of which goes on unless it is empty, and says
/// how many it took from each. It does not branch on which side is less.
fn merge<K: Key>(a: &[K], b: &[K], out: &mut Vec<K>) -> (usize, usize) {
    let (a, b) = (&a[..a.len().min(BLOCK)], &b[..b.len().min(BLOCK)]);
    if a.is_empty() || b.is_empty() {
        out.extend_from_slice(if a.is_empty() { b } else { a });
        return (a.len(), b.len());
    }
    out.resize(a.len() + b.len(), K::default());
    let (mut i, mut j, mut count) = (0, 0, 0);
    while i < a.len() && j < b.len() {
        let (left, right) = (a[i], b[j]);
        if a.get(i + STRIDE).is_some_and(|&far| far <= right) {
            out[count..][..STRIDE].copy_from_slice(&a[i..][..STRIDE]);
            (i, count) = (i + STRIDE, count + STRIDE);
            continue;
        }
        out[count] = left.min(right);
        (i, j, count) = (i + usize::from(left <= right), j + usize::from(right <= left), count + 1);
    }
    out.truncate(count);
    (i, j)
}
