//! The step from one layer to the next, and the way back from a goal through the stored layers.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::folder::{Checkpoint, Folder, Recovery};
use super::key::Key;
use super::segment::{Layer, Segment};
use super::space::SweepPurpose;
use super::stream::{KeyStream, sort};
use super::worker::{Candidates, ShardWorker, SweepContext};
use crate::run::{Halt, Lease};
use crate::strategy::path::broken_path;

/// Fewer keys are not worth waking other threads for.
const FEWEST_TO_SHARE: u64 = 4096;

/// With less memory for each, fewer threads work.
const LEAST_ROOM: u64 = 2 << 20;

/// A sweep, whatever the width of its keys.
pub(super) trait KeyLayers {
    /// The number of states at a depth, which is at most one more than the deepest asked for so
    /// far. `None` if a goal lies there.
    fn size_at(&mut self, depth: usize) -> Result<Option<u64>, Halt>;

    /// The keys from a root to the goal.
    fn path(&mut self) -> Result<Vec<u64>, Halt>;

    /// Saves the finished layers, and gives the deepest one's depth and up to `count` of its keys.
    fn close(self: Box<Self>, count: usize) -> Result<(u64, Vec<u64>), Halt>;
}

/// Has a worker do the task of this number.
type ShardTask<'t, 'a, K> = &'t (dyn Fn(&mut ShardWorker<'a, K>, usize) -> Result<(), Halt> + Sync);

pub(super) struct KeySweep<'a, K> {
    context: SweepContext<'a>,
    state: Checkpoint,
    workers: Vec<ShardWorker<'a, K>>,
    goal: Option<K>,
    /// The keys that this run has stored.
    stored: u64,
    recovery: Option<Recovery<'a>>,
    lease: Lease,
}

impl<'a, K: Key> KeySweep<'a, K> {
    pub(super) fn new(
        context: SweepContext<'a>,
        folder: Option<&'a mut Folder>,
    ) -> Result<Self, Halt> {
        let run = &context.storage.run;
        let (recovery, state) =
            folder.map(|folder| Recovery::resume(context, folder)).transpose()?.unzip();
        let (state, mut lease): (Checkpoint, _) = (state.unwrap_or_default(), run.lease());
        lease.grow(state.layers.iter().map(list_bytes).sum())?;
        // Without a folder, most of the memory is for the layers.
        let room = run.room() / if recovery.is_some() { 1 } else { 4 };
        let most = (room / LEAST_ROOM).clamp(1, context.partition.shards as u64);
        let count = run.threads().min(most as usize);
        let room = usize::try_from(room / count as u64).unwrap_or(usize::MAX);
        let workers =
            (0..count).map(|_| ShardWorker::new(context, room)).collect::<Result<_, _>>()?;
        Ok(Self { context, state, workers, goal: None, stored: 0, recovery, lease })
    }

    /// Makes the next layer, unless it has a goal. At a halt, the state is still a checkpoint.
    fn advance(&mut self) -> Result<(), Halt> {
        self.compact()?;
        let (seen, last) = (self.state.seen.clone(), self.state.layers.last().cloned());
        let keys = last.as_ref().map_or(0, Layer::keys);
        match &last {
            Some(Layer(segments)) => {
                self.share(keys, segments.len(), &|worker, at| {
                    worker.expand(&segments[at], &seen)
                })?;
            }
            None => self.workers[0].add_roots()?,
        }
        self.goal = self.workers.iter().filter_map(|worker| worker.goal).min();
        if self.goal.is_some() {
            return Ok(());
        }
        if let Some(peers) = self.context.peers {
            peers.gather(Vec::new(), Some(&mut |parcel| self.workers[0].route(parcel)))?;
        }

        let shards = self.context.partition.shards;
        let mut candidates: Vec<_> = (0..shards).map(|_| Candidates::default()).collect();
        self.workers.iter_mut().for_each(|worker| worker.hand_over(&mut candidates));
        let candidates = Mutex::new(candidates);
        let layer = self.share(keys, shards, &|worker, at| worker.merge(at, &candidates, &seen))?;
        drop((seen, last));
        self.add(layer)
    }

    /// Has the workers do `count` tasks that involve about so many keys, and gives what they made.
    fn share(
        &mut self,
        keys: u64,
        count: usize,
        task: ShardTask<'_, 'a, K>,
    ) -> Result<Layer, Halt> {
        let (next, run) = (AtomicUsize::new(0), &self.context.storage.run);
        run.each_if(keys >= FEWEST_TO_SHARE, &mut self.workers, |worker| {
            while let Some(at) = Some(next.fetch_add(1, Relaxed)).filter(|&at| at < count) {
                task(worker, at)?;
            }
            worker.flush()
        })?;
        Ok(Layer::new(self.workers.iter_mut().flat_map(|worker| worker.made.drain(..)).collect()))
    }

    /// Unites the newest of the sets that have been seen, so that each is larger than all later ones
    /// together. Then there are only logarithmically many, however deep the sweep goes.
    fn compact(&mut self) -> Result<(), Halt> {
        if self.context.shape.is_reversible {
            return Ok(());
        }
        let (mut first, mut keys) = (self.state.seen.len().saturating_sub(1), 0);
        while first > 0 {
            keys += self.state.seen[first].keys();
            if self.state.seen[first - 1].keys() > 2 * keys {
                break;
            }
            first -= 1;
        }
        if let layers @ [_, _, ..] = &self.state.seen[first..].to_vec()[..] {
            let shards = self.context.partition.shards;
            let union = self.share(keys, shards, &|worker, at| worker.unite(at, layers))?;
            self.state.seen.splice(first.., [union]);
        }
        Ok(())
    }

    fn add(&mut self, layer: Layer) -> Result<(), Halt> {
        let SweepContext { shape, peers, .. } = self.context;
        let mut size = 0_u64;
        for worker in &mut self.workers {
            size = size.saturating_add(std::mem::take(&mut worker.states));
            worker.end_layer()?;
        }
        self.stored += layer.keys();
        if shape.ranks.is_some_and(|ranks| self.stored > ranks) {
            return Err(Halt::invalid(
                "a sweep met a state twice: the problem is not reversible, though it says so",
            ));
        }
        let is_kept = shape.purpose == SweepPurpose::Solve;
        self.lease.grow(32 + if is_kept { list_bytes(&layer) } else { 0 })?;
        let mut is_due = self.recovery.as_ref().is_some_and(Recovery::is_due);
        if let Some(peers) = peers {
            let reports = peers.gather(vec![size, is_due.into()], None)?;
            size = reports.iter().fold(0, |size, report| size.saturating_add(report[0]));
            is_due = reports.iter().any(|report| report[1] == 1);
        }

        let Checkpoint { sizes, layers, seen } = &mut self.state;
        sizes.push(size);
        if size == 0 {
            seen.clear();
        } else {
            if shape.is_reversible && seen.len() == 2 {
                seen.remove(0);
            }
            if !is_kept {
                layers.clear();
            }
            seen.push(layer.clone());
            layers.push(layer);
        }
        match &mut self.recovery {
            Some(recovery) if is_due || size == 0 => recovery.save_together(&self.state),
            _ => Ok(()),
        }
    }
}

/// The memory that a layer's list of segments takes, with its copy in a manifest being written.
fn list_bytes(layer: &Layer) -> usize {
    96 + 3 * layer.0.len() * size_of::<Segment>()
}

impl<K: Key> KeyLayers for KeySweep<'_, K> {
    fn size_at(&mut self, depth: usize) -> Result<Option<u64>, Halt> {
        if depth == self.state.sizes.len() {
            self.advance()?;
        }
        Ok(self.state.sizes.get(depth).copied())
    }

    fn path(&mut self) -> Result<Vec<u64>, Halt> {
        self.workers.clear();
        let path = self.goal.map(|goal| trace(self.context, &self.state.layers, goal));
        Ok(path.transpose()?.into_iter().flatten().flat_map(K::words).collect())
    }

    fn close(mut self: Box<Self>, count: usize) -> Result<(u64, Vec<u64>), Halt> {
        self.workers.clear();
        if let Some(recovery) = &mut self.recovery {
            recovery.save(&self.state)?;
        }
        let (mut keys, last) = (Vec::new(), self.state.layers.last().cloned().unwrap_or_default());
        for segment in last.0.iter().filter(|_| count > 0) {
            let mut stream = KeyStream::<K>::reading(segment);
            while keys.len() < count {
                match stream.next_keys() {
                    Ok([]) | Err(Halt::Stopped(_)) => break,
                    next => keys.extend_from_slice(next?),
                }
            }
        }
        let depth = self.state.sizes.iter().filter(|&&size| size > 0).skip(1).count();
        Ok((depth as u64, keys.into_iter().take(count).flat_map(K::words).collect()))
    }
}

/// A key from each layer in turn, and then `goal`, which lies one move past the last.
fn trace<K: Key>(context: SweepContext<'_>, layers: &[Layer], goal: K) -> Result<Vec<K>, Halt> {
    context.shape.check(goal)?;
    let (mut path, mut key, mut meter) = (vec![goal], goal, context.storage.run.meter());
    for layer in layers.iter().rev() {
        meter.ticks(64)?;
        let mut parents = Vec::new();
        let parent = if context.graph.predecessors(&key.words().collect::<Vec<_>>(), &mut parents) {
            look_up(context, layer, K::list(&parents).collect())?
        } else {
            scan(context, layer, key)?
        };
        key = parent.ok_or_else(broken_path)?;
        path.push(key);
    }
    path.reverse();
    Ok(path)
}

/// One of these keys that is in the layer.
fn look_up<K: Key>(
    context: SweepContext<'_>,
    layer: &Layer,
    mut keys: Vec<K>,
) -> Result<Option<K>, Halt> {
    sort(&mut keys);
    for segment in &*layer.0 {
        let mut stream = KeyStream::reading(segment);
        for &key in keys.iter().filter(|&&key| context.partition.place(key).1 == segment.shard) {
            if stream.seek(key)?.first() == Some(&key) {
                return Ok(Some(key));
            }
        }
    }
    Ok(None)
}

/// A key of the layer that has a move to `child`.
fn scan<K: Key>(context: SweepContext<'_>, layer: &Layer, child: K) -> Result<Option<K>, Halt> {
    let (mut words, mut successors, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    let mut meter = context.storage.run.meter();
    for segment in &*layer.0 {
        let mut stream = KeyStream::<K>::reading(segment);
        while let keys @ [_, ..] = stream.next_keys()? {
            meter.ticks(keys.len())?;
            K::flatten(keys, &mut words);
            for key in words.chunks_exact(K::WORDS) {
                successors.clear();
                goals.clear();
                context.graph.successors(key, &mut successors, &mut goals);
                if K::list(&successors).any(|next| next == child) {
                    return Ok(Some(K::from_words(key)));
                }
            }
        }
    }
    Ok(None)
}
