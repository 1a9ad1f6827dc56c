//! Ascending streams of different keys, and their unions and differences.

use std::collections::VecDeque;

use super::key::Key;
use super::segment::{BLOCK, Layer, Segment, SegmentReader};
use crate::run::Halt;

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
        layers.iter().filter_map(|layer| layer.shard(shard)).map(Self::reading).collect()
    }

    /// A balanced tree of merges.
    pub(super) fn union(streams: Vec<Self>) -> Self {
        let mut streams = VecDeque::from(streams);
        loop {
            match (streams.pop_front(), streams.pop_front()) {
                (Some(a), Some(b)) => {
                    streams.push_back(Self::of(KeySource::Union(Box::new([a, b]))));
                }
                (only, _) => return only.unwrap_or(Self::of(KeySource::Exhausted)),
            }
        }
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
    fn refill(&mut self, least: K) -> Result<(), Halt> {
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
    fn remove_from(&mut self, keys: &mut Vec<K>) -> Result<(), Halt> {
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

/// Sorts keys, and drops the repeats.
#[inline(never)]
pub(super) fn sort<K: Key>(keys: &mut Vec<K>) {
    keys.sort_unstable();
    keys.dedup();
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
