//! A sweep whose layers are sorted, compressed sets of keys: on disk, shared among processes, or both.
//!
//! A layer is made in two steps, shard by shard. A [`worker`] expands the last layer in the order of
//! its keys. Successors near their parent go to the bitmap of a window; the rest go to buckets,
//! which are sorted and spilled when full, or to the process that owns them. Then the worker merges
//! all of those as a [`stream`], less the states seen before: the last two layers if moves can be
//! undone, and otherwise all. Nothing is looked up at random, so memory does not grow with the space.

mod folder;
mod key;
mod storage;
mod stream;
mod worker;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use folder::{Checkpoint, Folder};
use key::{Key, KeyGraph, Partition, SweepPurpose, Wide, graph_fingerprint, keyed, sort};
use storage::Storage;
use stream::{KeyStream, Layer, Segment};
use worker::{Candidates, ShardWorker, SweepContext};

use crate::cluster::{self, digest};
use crate::problem::SearchProblem;
use crate::problem::implicit::View;
use crate::run::{Halt, Hosts, Lease, MayHalt, Meter, RecordOf, Run, lock};
use crate::strategy::bfs::Depth;
use crate::strategy::path::{broken_path, lift_to_goal, towards_goals};
use crate::system::RulesId;

/// Fewer keys are not worth waking other threads for.
const FEWEST_TO_SHARE: u64 = 4096;

/// With less memory for each, fewer threads work.
const LEAST_ROOM: u64 = 2 << 20;

/// Gives the size of the next layer, from that of the roots on.
pub(crate) type NextSize<'a> = &'a mut dyn FnMut() -> Result<u64, Halt>;

/// Has `count_layers` ask for the layers' sizes. Then, even at a limit, it puts in `farthest` up to
/// `most` states of the deepest layer that is finished, with its depth.
pub(crate) fn explore<P: SearchProblem>(
    view: View<'_, P>,
    run: &Run,
    count_layers: &mut dyn FnMut(NextSize<'_>) -> MayHalt,
    most: usize,
    farthest: &mut (u64, Vec<P::State>),
) -> MayHalt {
    let is_distinct = run.settings().is_distinct;
    let purpose = if is_distinct { SweepPurpose::CountClasses } else { SweepPurpose::CountStates };
    let (graph, mut found) = (keyed(view, purpose)?, Findings { most, ..Findings::default() });
    let ending = sweep(&*graph, run, &mut found, &mut |next| {
        count_layers(&mut || next().map(Option::unwrap_or_default))
    });
    *farthest = (found.depth, graph.states(&found.keys));
    ending
}

/// Finds a path of the fewest moves.
pub(crate) fn search<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> MayHalt {
    let view = towards_goals(problem, run);
    let (graph, costs_one) = (keyed(view, SweepPurpose::Solve)?, problem.step_cost().is_none());
    let mut path = Findings::default();
    sweep(&*graph, run, &mut path, &mut |next| {
        let next_layer = &mut |_| Ok(next()?.map_or((Some(()), 0, 0), |size| (None, size, 0)));
        Depth::new(costs_one).resume(run, record, u64::MAX, next_layer).map(drop)
    })?;
    if !path.keys.is_empty() {
        record.offer(lift_to_goal(view, &Vec::from_iter(&graph.states(&path.keys)))?);
    }
    Ok(())
}

/// The keys from a root to a goal, or else up to `most` keys of the deepest layer, at `depth`.
#[derive(Default)]
struct Findings {
    most: usize,
    depth: u64,
    keys: Vec<u64>,
}

/// Asks for as many layers as it wants. Each is a size, or `None` if a goal lies there.
type Driver<'a> = &'a mut dyn FnMut(&mut dyn FnMut() -> Result<Option<u64>, Halt>) -> MayHalt;

fn sweep(graph: &dyn KeyGraph, run: &Run, out: &mut Findings, by: Driver<'_>) -> MayHalt {
    let take_part = if graph.shape().stride() == 1 { take_part::<u64> } else { take_part::<Wide> };
    take_part(graph, run, out, by)
}

/// Joins the other processes if there are any, and does this one's part of the sweep.
fn take_part<K: Key>(
    graph: &dyn KeyGraph,
    run: &Run,
    found: &mut Findings,
    driver: Driver<'_>,
) -> MayHalt {
    let (settings, shape, problem) =
        (run.settings(), graph.shape(), graph_fingerprint::<K>(graph)?);
    // The options that change what the layers hold.
    let options = 2 * shape.purpose as u64 + u64::from(shape.is_reduced);
    let peers = cluster::join(run, problem, options)?;
    let (process, processes) = settings.hosts.as_ref().map_or((0, 1), Hosts::place);
    let instance = settings.work_dir.as_ref().map_or("", |work_dir| &work_dir.instance);
    let plain = digest(instance, &[problem, options, process as u64, processes as u64]);
    let rules = settings.rules.filter(|&rules| rules != RulesId::version(1));
    let storage = &Storage::new(run, rules.map_or(plain, |rules| rules.mix(plain)));
    let partition = Partition::new(shape.bits, process, processes);
    let candidates = (0..partition.shards).map(|_| Mutex::default()).collect();
    let context =
        SweepContext::<K> { graph, shape, partition, storage, peers: peers.as_deref(), candidates };
    let ending = KeySweep::new(&context).and_then(|sweep| sweep.run(found, driver));

    let Some(peers) = peers else { return ending };
    let own = [found.depth].into_iter().chain(found.keys.drain(..)).collect();
    let (ending, reports) = peers.leave(ending, own);
    for report in reports.iter().filter(|report| report.first() == Some(&found.depth)) {
        found.keys.extend(&report[1..]);
    }
    found.keys.truncate(found.most.saturating_mul(K::WORDS));
    ending
}

/// Has a worker do the task of this number.
type Task<'t, 'a, K> = &'t (dyn Fn(&mut ShardWorker<'a, K>, usize) -> MayHalt + Sync);

struct KeySweep<'a, K> {
    context: &'a SweepContext<'a, K>,
    state: Checkpoint,
    workers: Vec<ShardWorker<'a, K>>,
    goal: Option<K>,
    /// The keys that this run has stored.
    stored: u64,
    folder: Option<Folder<'a>>,
    lease: Lease,
}

impl<'a, K: Key> KeySweep<'a, K> {
    fn new(context: &'a SweepContext<'a, K>) -> Result<Self, Halt> {
        let storage @ Storage { run, folder, .. } = context.storage;
        let mut folder = folder.as_ref().map(|path| Folder::lock(path, storage)).transpose()?;
        let state = folder.as_mut().map(|it| it.resume(context.peers, K::WORDS)).transpose()?;
        let (state, mut lease) = (state.unwrap_or_default(), run.lease());
        lease.grow(state.layers.iter().map(list_bytes).sum())?;
        // Without a folder, most of the memory is for the layers.
        let room = run.room() / if folder.is_some() { 1 } else { 4 };
        let most = (room / LEAST_ROOM).clamp(1, context.partition.shards as u64);
        let count = run.threads().min(most as usize);
        let room = usize::try_from(room / count as u64).unwrap_or(usize::MAX);
        let workers =
            (0..count).map(|_| ShardWorker::new(context, room)).collect::<Result<_, _>>()?;
        Ok(Self { context, state, workers, goal: None, stored: 0, folder, lease })
    }

    /// Makes the layers that `driver` asks for, and then saves those that are finished.
    fn run(mut self, found: &mut Findings, driver: Driver<'_>) -> MayHalt {
        let mut depth = 0;
        let ending = driver(&mut || {
            if depth == self.state.sizes.len() {
                self.advance()?;
            }
            depth += 1;
            Ok(self.state.sizes.get(depth - 1).copied())
        });
        match (ending, self.close(found)) {
            (Err(failure @ Halt::Failed(_)), _) | (_, Err(failure)) => Err(failure),
            (ending, Ok(())) => ending,
        }
    }

    fn close(&mut self, found: &mut Findings) -> MayHalt {
        self.workers.clear();
        self.context.candidates.iter().for_each(|it| *lock(it) = Candidates::default());
        self.folder.as_mut().map(|folder| folder.save(&self.state, None)).transpose()?;
        let keys = self.goal.map_or_else(|| self.sample(found.most), |goal| self.trace(goal))?;
        K::flatten(&keys, &mut found.keys);
        found.depth = self.state.depth().unwrap_or(0);
        Ok(())
    }

    /// Makes the next layer, unless it has a goal. At a halt, the state is still a checkpoint.
    fn advance(&mut self) -> MayHalt {
        self.compact()?;
        let (seen, last) = (self.state.seen.clone(), self.state.layers.last().cloned());
        let keys = last.as_ref().map_or(0, Layer::keys);
        if let Some(Layer(segments)) = &last {
            self.share(keys, segments.len(), &|worker, at| worker.expand(&segments[at], &seen))?;
        } else {
            self.workers[0].add_roots()?;
        }
        self.goal = self.workers.iter().filter_map(|worker| worker.goal).min();
        if self.goal.is_some() {
            return Ok(());
        }
        if let Some(peers) = self.context.peers {
            peers.gather(Vec::new(), Some(&mut |parcel| self.workers[0].route(parcel)))?;
        }
        self.workers.iter_mut().for_each(ShardWorker::hand_over);
        let shards = self.context.partition.shards;
        let layer = self.share(keys, shards, &|worker, at| worker.merge(at, &seen))?;
        drop((seen, last));
        self.add(layer)
    }

    /// Has the workers do `count` tasks that involve about so many keys, and gives what they made.
    fn share(&mut self, keys: u64, count: usize, task: Task<'_, 'a, K>) -> Result<Layer, Halt> {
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
    fn compact(&mut self) -> MayHalt {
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

    fn add(&mut self, layer: Layer) -> MayHalt {
        let SweepContext { shape, peers, .. } = *self.context;
        let mut size = 0_u64;
        for worker in &mut self.workers {
            size = size.saturating_add(worker.end_layer()?);
        }
        self.stored += layer.keys();
        if shape.ranks.is_some_and(|ranks| self.stored > ranks) {
            return Err(Halt::invalid(
                "a sweep met a state twice: the problem is not reversible, though it says so",
            ));
        }
        let is_kept = shape.purpose == SweepPurpose::Solve;
        self.lease.grow(32 + if is_kept { list_bytes(&layer) } else { 0 })?;
        let mut is_due = self.folder.as_ref().is_some_and(Folder::is_due);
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
        let folder = self.folder.as_mut().filter(|_| is_due || size == 0);
        folder.map_or(Ok(()), |folder| folder.save(&self.state, peers))
    }

    /// Up to `most` keys of the deepest layer.
    fn sample(&self, most: usize) -> Result<Vec<K>, Halt> {
        let mut keys = Vec::new();
        for segment in self.state.layers.last().into_iter().flat_map(|layer| &*layer.0) {
            let mut stream = KeyStream::<K>::reading(segment);
            while keys.len() < most {
                match stream.next_keys() {
                    Ok([]) | Err(Halt::Stopped(_)) => break,
                    next => keys.extend(next?.iter().take(most - keys.len())),
                }
            }
        }
        Ok(keys)
    }

    /// A key from each layer in turn, and then `goal`, which lies one move past the last.
    fn trace(&self, goal: K) -> Result<Vec<K>, Halt> {
        self.context.shape.check(goal)?;
        let (mut path, mut meter) = (vec![goal], self.context.storage.run.meter());
        for layer in self.state.layers.iter().rev() {
            meter.ticks(64)?;
            path.push(self.parent(layer, path[path.len() - 1], &mut meter)?);
        }
        path.reverse();
        Ok(path)
    }

    /// A key of the layer that has a move to `child`. If the problem cannot be read backwards, the
    /// layer is expanded again.
    fn parent(&self, layer: &Layer, child: K, meter: &mut Meter) -> Result<K, Halt> {
        let SweepContext { graph, partition, .. } = self.context;
        let (mut words, mut successors, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        let knows_parents = graph.predecessors(&child.words().collect::<Vec<_>>(), &mut words);
        let mut parents = K::list(&words).collect();
        sort(&mut parents);
        for segment in &*layer.0 {
            let mut stream = KeyStream::reading(segment);
            for &key in parents.iter().filter(|&&key| partition.place(key).1 == segment.shard) {
                if stream.seek(key)?.first() == Some(&key) {
                    return Ok(key);
                }
            }
            while !knows_parents && let keys @ [_, ..] = stream.next_keys()? {
                meter.ticks(keys.len())?;
                K::flatten(keys, &mut words);
                for key in words.chunks_exact(K::WORDS) {
                    successors.clear();
                    goals.clear();
                    graph.successors(key, &mut successors, &mut goals);
                    if K::list(&successors).any(|next| next == child) {
                        return Ok(K::from_words(key));
                    }
                }
            }
        }
        Err(broken_path())
    }
}

/// The memory that a layer's list of segments takes, with its copy in a manifest being written.
fn list_bytes(layer: &Layer) -> usize {
    96 + 3 * layer.0.len() * size_of::<Segment>()
}
