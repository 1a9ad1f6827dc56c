//! One thread's part in making a layer: it expands shards of the last, and merges shards of the next.

use std::sync::Mutex;

use super::key::{Key, KeyGraph, KeyShape, Partition, SweepPurpose, sort};
use super::storage::Storage;
use super::stream::{BLOCK, BUFFER, KeyStream, Layer, Segment, Writer};
use crate::cluster::{PARCEL_WORDS, Peers};
use crate::run::{Halt, Lease, MayHalt, Meter, lock};

/// The keys that are expanded in one call.
const BATCH: usize = 128;

/// What the workers share.
pub(super) struct SweepContext<'a, K> {
    pub(super) graph: &'a dyn KeyGraph,
    pub(super) shape: KeyShape,
    pub(super) partition: Partition,
    pub(super) storage: &'a Storage,
    pub(super) peers: Option<&'a dyn Peers>,
    pub(super) candidates: Vec<Mutex<Candidates<K>>>,
}

/// The successors that fall in one shard.
#[derive(Default)]
pub(super) struct Candidates<K> {
    /// Those from the bitmaps, which are in no earlier layer.
    unseen: Option<Segment>,
    spilled: Vec<Segment>,
    unsorted: Vec<Vec<K>>,
}

#[repr(align(128))]
pub(super) struct ShardWorker<'a, K> {
    context: &'a SweepContext<'a, K>,
    window: KeyWindow<K>,
    /// For each shard, the successors that no bitmap took. A full bucket is spilled.
    buckets: Vec<Vec<K>>,
    bucket_keys: usize,
    /// The most segments that are merged at once.
    fan_in: usize,
    /// For each process, the successors yet to be sent to it.
    parcels: Vec<Vec<u64>>,
    // Segments that are dropped at different times are kept in different files.
    unseen_writer: Writer<'a, K>,
    spill_writer: Writer<'a, K>,
    layer_writer: Writer<'a, K>,
    union_writer: Writer<'a, K>,
    /// The segments that have been merged, and the states that they stand for.
    pub(super) made: Vec<Segment>,
    states: u64,
    /// The least of the goals that have been generated, so that threads do not race for one.
    pub(super) goal: Option<K>,
    meter: Meter,
    lease: Lease,
    _buffers: Lease,
}

impl<'a, K: Key> ShardWorker<'a, K> {
    /// Half of `room` is for the buckets, and a quarter for the segments being merged.
    pub(super) fn new(context: &'a SweepContext<'a, K>, room: usize) -> Result<Self, Halt> {
        let SweepContext { partition, storage, .. } = *context;
        let (window, mut buffers) = (KeyWindow::new(partition), storage.run.lease());
        let parcel_bytes = (partition.processes - 1) * PARCEL_WORDS * 8;
        let window_bytes = size_of_val(&*window.bitmap) + size_of_val(&*window.keys);
        let fixed = window_bytes + 4 * Writer::<K>::BYTES + parcel_bytes;
        buffers.grow(fixed)?;
        let room = room.saturating_sub(fixed);
        let fan_in = (room / 4 / (BUFFER + 3 * BLOCK * size_of::<K>())).clamp(2, 64);
        buffers.grow(fan_in * 3 * BLOCK * size_of::<K>())?;
        Ok(Self {
            context,
            window,
            buckets: vec![Vec::new(); partition.shards],
            bucket_keys: (room / 2 / partition.shards / size_of::<K>()).clamp(64, 1 << 20),
            fan_in,
            parcels: vec![Vec::new(); partition.processes],
            unseen_writer: Writer::new(storage),
            spill_writer: Writer::new(storage),
            layer_writer: Writer::new(storage),
            union_writer: Writer::new(storage),
            made: Vec::new(),
            states: 0,
            goal: None,
            meter: storage.run.meter(),
            lease: storage.run.lease(),
            _buffers: buffers,
        })
    }

    /// Takes the roots that belong to this process as its successors.
    pub(super) fn add_roots(&mut self) -> MayHalt {
        let (partition, mut roots, mut goals) = (self.context.partition, Vec::new(), Vec::new());
        self.context.graph.roots(&mut roots, &mut goals);
        self.goal = K::list(&goals).min();
        let is_own = |&root: &K| partition.place(root).0 == partition.process;
        self.route(&K::list(&roots).filter(is_own).flat_map(K::words).collect::<Vec<_>>())
    }

    /// Lists the successors of a segment's keys.
    pub(super) fn expand(&mut self, segment: &Segment, seen: &[Layer]) -> MayHalt {
        let (mut stream, mut goals) = (KeyStream::<K>::reading(segment), Vec::new());
        let mut seen = KeyStream::of_shard(seen, segment.shard);
        let (mut words, mut successors) = (Vec::new(), Vec::new());
        loop {
            let keys = stream.peek()?;
            let keys = &keys[..keys.len().min(BATCH)];
            let mut count = self.window.count_within(keys);
            if count == 0 {
                self.window.close(&mut seen, &mut self.unseen_writer)?;
                count = self.window.open_if_dense(keys);
            }
            if count == 0 {
                break;
            }
            (0..count).try_for_each(|_| self.meter.expand())?;
            K::flatten(&keys[..count], &mut words);
            stream.consume(count);
            successors.clear();
            self.context.graph.successors(&words, &mut successors, &mut goals);
            self.meter.generate(successors.len() / K::WORDS);
            self.goal = K::list(&goals).chain(self.goal).min();
            goals.clear();
            self.window.mark(&mut successors);
            self.route(&successors)?;
            if let Some(peers) = self.context.peers {
                peers.poll(&mut |parcel| self.route(parcel))?;
            }
        }
        let unseen = self.unseen_writer.finish(segment.shard)?;
        lock(&self.context.candidates[segment.shard]).unseen = unseen;
        // They are nearly a copy of the next layer, so each file must go as its shards are merged.
        self.unseen_writer.release();
        Ok(())
    }

    /// Puts each key in the bucket of its shard, or in the parcel for its process.
    pub(super) fn route(&mut self, words: &[u64]) -> MayHalt {
        let partition = self.context.partition;
        for key in K::list(words) {
            let (process, shard) = partition.place(key);
            if process == partition.process {
                if self.buckets[shard].len() == self.buckets[shard].capacity() {
                    self.make_room(shard)?;
                }
                self.buckets[shard].push(key);
            } else {
                self.parcels[process].extend(key.words());
                if self.parcels[process].len() >= PARCEL_WORDS {
                    self.send(process)?;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, shard: usize) -> MayHalt {
        let bucket = &mut self.buckets[shard];
        let more = (3 * bucket.len()).max(64).min(self.bucket_keys.saturating_sub(bucket.len()));
        if more > 0 {
            self.lease.grow(more * size_of::<K>())?;
            bucket.reserve_exact(more);
            return Ok(());
        }
        sort(bucket);
        self.spill_writer.extend(bucket)?;
        bucket.clear();
        self.lease.grow(3 * size_of::<Segment>())?;
        let spilled = self.spill_writer.finish(shard)?;
        lock(&self.context.candidates[shard]).spilled.extend(spilled);
        Ok(())
    }

    fn send(&mut self, process: usize) -> MayHalt {
        let parcel = std::mem::take(&mut self.parcels[process]);
        match self.context.peers.filter(|_| !parcel.is_empty()) {
            Some(peers) => peers.send(process, parcel, &mut |parcel| self.route(parcel)),
            None => Ok(()),
        }
    }

    /// Sends the parcels that are not full, and hands the counts to the run.
    pub(super) fn flush(&mut self) -> MayHalt {
        self.meter.flush();
        (0..self.parcels.len()).try_for_each(|process| self.send(process))
    }

    /// Adds what is left in the buckets to the candidates.
    pub(super) fn hand_over(&mut self) {
        for (bucket, shard) in self.buckets.iter_mut().zip(&self.context.candidates) {
            lock(shard).unsorted.extend(Some(std::mem::take(bucket)).filter(|it| !it.is_empty()));
        }
    }

    /// Writes a shard of the new layer: the candidates that have not been seen.
    pub(super) fn merge(&mut self, shard: usize, seen: &[Layer]) -> MayHalt {
        let SweepContext { graph, shape, candidates, .. } = self.context;
        let Candidates { unseen, mut spilled, unsorted } =
            std::mem::take(&mut *lock(&candidates[shard]));
        while spilled.len() > self.fan_in {
            let count = self.fan_in.min(spilled.len() + 1 - self.fan_in);
            let streams = spilled.drain(..count).map(|it| KeyStream::reading(&it)).collect();
            spilled.extend(write_union(streams, shard, &mut self.spill_writer, &mut self.meter)?);
        }
        let mut streams: Vec<_> = spilled.iter().map(KeyStream::reading).collect();
        for keys in unsorted {
            self.meter.ticks(keys.len())?;
            streams.push(KeyStream::sorting(keys));
        }
        let others = KeyStream::union(streams).without(KeyStream::of_shard(seen, shard));
        let mut stream =
            KeyStream::union(unseen.iter().map(KeyStream::reading).chain([others]).collect());

        let is_weighted = shape.is_reduced && shape.purpose == SweepPurpose::CountStates;
        let mut words = Vec::new();
        while let keys @ &[.., last] = stream.next_keys()? {
            self.meter.ticks(keys.len() / 16)?;
            shape.check(last)?;
            let states = if is_weighted {
                K::flatten(keys, &mut words);
                graph.class_sizes(&words)
            } else {
                keys.len() as u64
            };
            self.states = self.states.saturating_add(states);
            self.layer_writer.extend(keys)?;
        }
        self.made.extend(self.layer_writer.finish(shard)?);
        Ok(())
    }

    /// Writes a shard of the union of some layers.
    pub(super) fn unite(&mut self, shard: usize, layers: &[Layer]) -> MayHalt {
        let streams = KeyStream::of_shard(layers, shard);
        self.made.extend(write_union(streams, shard, &mut self.union_writer, &mut self.meter)?);
        Ok(())
    }

    /// Gives back the files and the memory of the layer that has been made, and its count of states.
    pub(super) fn end_layer(&mut self) -> Result<u64, Halt> {
        self.spill_writer.release();
        self.layer_writer.release();
        self.union_writer.release();
        self.lease.resize(0).map(|()| std::mem::take(&mut self.states))
    }
}

fn write_union<K: Key>(
    streams: Vec<KeyStream<K>>,
    shard: usize,
    writer: &mut Writer<'_, K>,
    meter: &mut Meter,
) -> Result<Option<Segment>, Halt> {
    let mut stream = KeyStream::union(streams);
    while let keys @ [_, ..] = stream.next_keys()? {
        meter.ticks(keys.len() / 16)?;
        writer.extend(keys)?;
    }
    writer.finish(shard)
}

/// The words that are tested for emptiness together.
const GROUP: usize = 8;

/// A bitmap over one window of keys. Under most rankings, most successors of a state lie in its own
/// window. Marking them here sorts them and drops their repeats at a fraction of the cost of a sort.
struct KeyWindow<K> {
    partition: Partition,
    /// The least key of the window that is open.
    base: Option<K>,
    bitmap: Vec<u64>,
    keys: Vec<K>,
}

impl<K: Key> KeyWindow<K> {
    fn new(partition: Partition) -> Self {
        let bitmap = vec![0; GROUP.max(1 << (partition.window_bits - 6))];
        Self { partition, base: None, bitmap, keys: vec![K::default(); BLOCK + 64 * GROUP] }
    }

    /// How many of these ascending keys are in the open window.
    fn count_within(&self, keys: &[K]) -> usize {
        keys.partition_point(|&key| Some(self.partition.window(key)) == self.base)
    }

    /// Opens the first key's window if it has enough of these keys to pay for a scan of the bitmap.
    /// Gives the number of keys in it, or else of those before the first such window.
    fn open_if_dense(&mut self, keys: &[K]) -> usize {
        let (window, enough) = (|key| self.partition.window(key), 2 + self.bitmap.len() / 256);
        match keys.windows(enough).position(|keys| window(keys[0]) == window(keys[enough - 1])) {
            Some(0) => {
                self.base = Some(window(keys[0]));
                self.count_within(keys)
            }
            sparse => sparse.unwrap_or(keys.len()),
        }
    }

    /// Marks the keys that are in the open window, and leaves the others in the list.
    fn mark(&mut self, words: &mut Vec<u64>) {
        let Some(base) = self.base else { return };
        let (partition, bitmap, mut kept) = (self.partition, &mut self.bitmap[..], 0);
        let list = &mut words[..];
        for at in (0..list.len() / K::WORDS).map(|index| index * K::WORDS) {
            let key = K::from_words(&list[at..]);
            if partition.window(key) == base {
                let bit = key.word(0) ^ base.word(0);
                bitmap[bit as usize / 64] |= 1 << (bit % 64);
            } else {
                list.copy_within(at..at + K::WORDS, kept);
                kept += K::WORDS;
            }
        }
        words.truncate(kept);
    }

    /// Writes the marked keys that none of the streams has, and leaves no window open.
    fn close(&mut self, seen: &mut [KeyStream<K>], writer: &mut Writer<'_, K>) -> MayHalt {
        let Some(base) = self.base else { return Ok(()) };
        for stream in seen {
            loop {
                let keys = stream.seek(base)?;
                let (count, bitmap) = (self.count_within(keys), &mut self.bitmap[..]);
                if count == 0 {
                    break;
                }
                for key in &keys[..count] {
                    let bit = key.word(0) ^ base.word(0);
                    bitmap[bit as usize / 64] &= !(1 << (bit % 64));
                }
                stream.consume(count);
            }
        }
        self.base = None;
        let (keys, mut count) = (&mut self.keys[..], 0);
        let firsts = (0_u64..).step_by(64 * GROUP);
        for (group, first) in self.bitmap.chunks_exact_mut(GROUP).zip(firsts) {
            let is_used = |(at, &word): (usize, &u64)| u32::from(word != 0) << at;
            let mut used: u32 = group.iter().enumerate().map(is_used).sum();
            while used != 0 {
                let at = used.trailing_zeros();
                let mut word = std::mem::take(&mut group[at as usize]);
                let low = base.word(0) + first + 64 * u64::from(at);
                while word != 0 {
                    keys[count] = base.with_low(low + u64::from(word.trailing_zeros()));
                    (count, word) = (count + 1, word & (word - 1));
                }
                used &= used - 1;
            }
            if count >= BLOCK {
                writer.extend(&keys[..std::mem::take(&mut count)])?;
            }
        }
        writer.extend(&keys[..count])
    }
}
