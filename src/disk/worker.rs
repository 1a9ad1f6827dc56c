//! One thread's part in making a layer: it expands shards of the last, and merges shards of the next.

use std::sync::Mutex;

use super::key::{Key, Partition};
use super::segment::{BLOCK, BUFFER, Layer, Segment, Writer};
use super::space::{KeyGraph, KeyShape, SweepPurpose};
use super::storage::Storage;
use super::stream::{KeyStream, sort};
use super::window::KeyWindow;
use crate::cluster::{PARCEL_WORDS, Peers};
use crate::run::{Halt, Lease, Meter, lock};

/// The keys that are expanded in one call.
const BATCH: usize = 128;

/// What the workers share.
#[derive(Clone, Copy)]
pub(super) struct SweepContext<'a> {
    pub(super) graph: &'a dyn KeyGraph,
    pub(super) shape: KeyShape,
    pub(super) partition: Partition,
    pub(super) storage: &'a Storage,
    pub(super) peers: Option<&'a dyn Peers>,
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
    context: SweepContext<'a>,
    window: KeyWindow<K>,
    /// For each shard, the successors that no bitmap took. A full bucket is spilled.
    buckets: Vec<Vec<K>>,
    bucket_keys: usize,
    /// The most segments that are merged at once.
    fan_in: usize,
    /// For each process, the successors yet to be sent to it.
    parcels: Vec<Vec<u64>>,
    unseen: Vec<Segment>,
    spilled: Vec<Segment>,
    // Segments that are dropped at different times are kept in different files.
    unseen_writer: Writer<'a, K>,
    spill_writer: Writer<'a, K>,
    layer_writer: Writer<'a, K>,
    union_writer: Writer<'a, K>,
    /// The segments that have been merged, and the states that they stand for.
    pub(super) made: Vec<Segment>,
    pub(super) states: u64,
    /// The least of the goals that have been generated, so that threads do not race for one.
    pub(super) goal: Option<K>,
    words: Vec<u64>,
    successors: Vec<u64>,
    meter: Meter,
    lease: Lease,
    _buffers: Lease,
}

impl<'a, K: Key> ShardWorker<'a, K> {
    /// Half of `room` is for the buckets, and a quarter for the segments being merged.
    pub(super) fn new(context: SweepContext<'a>, room: usize) -> Result<Self, Halt> {
        let SweepContext { partition, storage, .. } = context;
        let (window, mut buffers) = (KeyWindow::new(partition), storage.run.lease());
        let parcel_bytes = (partition.processes - 1) * PARCEL_WORDS * 8;
        let fixed = window.bytes() + 4 * Writer::<K>::BYTES + parcel_bytes;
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
            unseen: Vec::new(),
            spilled: Vec::new(),
            unseen_writer: Writer::new(storage),
            spill_writer: Writer::new(storage),
            layer_writer: Writer::new(storage),
            union_writer: Writer::new(storage),
            made: Vec::new(),
            states: 0,
            goal: None,
            words: Vec::new(),
            successors: Vec::new(),
            meter: storage.run.meter(),
            lease: storage.run.lease(),
            _buffers: buffers,
        })
    }

    /// Takes the roots that belong to this process as its successors.
    pub(super) fn add_roots(&mut self) -> Result<(), Halt> {
        let (SweepContext { graph, partition, .. }, mut roots, mut goals) =
            (self.context, Vec::new(), Vec::new());
        graph.roots(&mut roots, &mut goals);
        self.goal = K::list(&goals).min();
        let is_own = |&root: &K| partition.place(root).0 == partition.process;
        self.route(&K::list(&roots).filter(is_own).flat_map(K::words).collect::<Vec<_>>())
    }

    /// Lists the successors of a segment's keys.
    pub(super) fn expand(&mut self, segment: &Segment, seen: &[Layer]) -> Result<(), Halt> {
        let (mut stream, mut goals) = (KeyStream::<K>::reading(segment), Vec::new());
        let mut seen = KeyStream::of_shard(seen, segment.shard);
        let mut successors = std::mem::take(&mut self.successors);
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
            K::flatten(&keys[..count], &mut self.words);
            stream.consume(count);
            successors.clear();
            self.context.graph.successors(&self.words, &mut successors, &mut goals);
            self.meter.generate(successors.len() / K::WORDS);
            self.goal = K::list(&goals).chain(self.goal).min();
            goals.clear();
            self.window.mark(&mut successors);
            self.route(&successors)?;
            if let Some(peers) = self.context.peers {
                peers.poll(&mut |parcel| self.route(parcel))?;
            }
        }
        self.successors = successors;
        self.unseen.extend(self.unseen_writer.finish(segment.shard)?);
        // They are nearly a copy of the next layer, so each file must go as its shards are merged.
        self.unseen_writer.release();
        Ok(())
    }

    /// Puts each key in the bucket of its shard, or in the parcel for its process.
    pub(super) fn route(&mut self, words: &[u64]) -> Result<(), Halt> {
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
    fn make_room(&mut self, shard: usize) -> Result<(), Halt> {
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
        self.spilled.extend(self.spill_writer.finish(shard)?);
        Ok(())
    }

    fn send(&mut self, process: usize) -> Result<(), Halt> {
        let parcel = std::mem::take(&mut self.parcels[process]);
        match self.context.peers.filter(|_| !parcel.is_empty()) {
            Some(peers) => peers.send(process, parcel, &mut |parcel| self.route(parcel)),
            None => Ok(()),
        }
    }

    /// Sends the parcels that are not full, and hands the counts to the run.
    pub(super) fn flush(&mut self) -> Result<(), Halt> {
        self.meter.flush();
        (0..self.parcels.len()).try_for_each(|process| self.send(process))
    }

    pub(super) fn hand_over(&mut self, shards: &mut [Candidates<K>]) {
        for segment in self.unseen.drain(..) {
            let shard = segment.shard;
            shards[shard].unseen = Some(segment);
        }
        for segment in std::mem::take(&mut self.spilled) {
            shards[segment.shard].spilled.push(segment);
        }
        for (bucket, shard) in self.buckets.iter_mut().zip(shards) {
            if !bucket.is_empty() {
                shard.unsorted.push(std::mem::take(bucket));
            }
        }
    }

    /// Writes a shard of the new layer: the candidates that have not been seen.
    pub(super) fn merge(
        &mut self,
        shard: usize,
        candidates: &Mutex<Vec<Candidates<K>>>,
        seen: &[Layer],
    ) -> Result<(), Halt> {
        let Candidates { unseen, mut spilled, unsorted } =
            std::mem::take(&mut lock(candidates)[shard]);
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

        let SweepContext { graph, shape, .. } = self.context;
        let is_weighted =
            shape.is_reduced && shape.purpose == SweepPurpose::Explore { is_distinct: false };
        while let keys @ &[.., last] = stream.next_keys()? {
            self.meter.ticks(keys.len() / 16)?;
            shape.check(last)?;
            let states = if is_weighted {
                K::flatten(keys, &mut self.words);
                graph.class_sizes(&self.words)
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
    pub(super) fn unite(&mut self, shard: usize, layers: &[Layer]) -> Result<(), Halt> {
        let streams = KeyStream::of_shard(layers, shard);
        self.made.extend(write_union(streams, shard, &mut self.union_writer, &mut self.meter)?);
        Ok(())
    }

    /// Gives back the files and the memory of the layer that has been made.
    pub(super) fn end_layer(&mut self) -> Result<(), Halt> {
        self.spill_writer.release();
        self.layer_writer.release();
        self.union_writer.release();
        self.buckets.fill(Vec::new());
        self.lease.resize(0)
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
