//! Layers in a bit array, for a problem that has a ranking.
//!
//! Only the newest layer is kept as states, in chunks that the threads take in turn and free as
//! they go. A path is found again afterwards. Where moves can be undone, a state's mark is its
//! depth modulo 3, which tells the neighbours that are nearer the root. Elsewhere every layer
//! is archived, and searched for a parent.

use std::sync::Mutex;

use super::serial::{AHEAD, Found, Layers, Serial, WIDE, Wanted};
use crate::problem::implicit::{ImplicitGraph, View};
use crate::problem::{Ranking, SearchProblem};
use crate::run::{Halt, Lease, MayHalt, Meter, Run, footprint, lock};
use crate::store::{Marks, SegmentedVec, push_if};
use crate::strategy::path::broken_path;

/// A chunk is closed once it has this many states.
const CHUNK: usize = 2048;
/// Successors are claimed once this many have gathered, while their marks are still in the cache.
const BATCH: usize = 256;

/// The bits in a mark.
pub(super) fn bits(problem: &impl SearchProblem, paths: bool) -> u32 {
    if paths && problem.is_reversible() { 2 } else { 1 }
}

type Chunk<S> = Vec<S>;
type Archive<S> = SegmentedVec<Box<[Chunk<S>]>>;

#[repr(align(128))]
struct Expander<S> {
    /// Successors that had no mark when they were listed.
    unseen: Vec<S>,
    open: Vec<S>,
    closed: Vec<Chunk<S>>,
    found: Option<S>,
    meter: Meter,
}

/// What the workers share while they make a layer.
struct Marking<'p, P, R> {
    view: View<'p, P>,
    ranking: R,
    marks: Marks,
    /// The number of different marks: 3 or 1.
    period: u64,
    /// The number of layers begun.
    layers: u64,
    parallel: bool,
    run: Run,
    /// For the closed chunks.
    lease: Mutex<Lease>,
}

struct Ranked<'p, P: SearchProblem, R> {
    context: Marking<'p, P, R>,
    workers: Vec<Expander<P::State>>,
    newest: Vec<Chunk<P::State>>,
    /// Every layer but the newest, where paths are wanted and marks cannot give them.
    archive: Option<Archive<P::State>>,
}

/// Takes over a sweep that has been hashed so far.
#[cold]
pub(super) fn take_over<'p, P: SearchProblem>(
    serial: &Serial<View<'p, P>>,
    ranking: impl Ranking<P::State> + 'p,
    run: &Run,
    threads: usize,
) -> Result<Box<dyn Layers<P::State> + 'p>, Halt> {
    let Serial { graph: view, shard: ref old, layers, .. } = *serial;
    let bits = bits(view.problem, old.paths);
    let (marks, period) = (Marks::new(run, ranking.size(), bits)?, (1 << bits) - 1);
    let mut workers = Vec::new();
    for _ in 0..threads {
        let (unseen, open, closed) = (Vec::new(), Vec::new(), Vec::new());
        workers.push(Expander { unseen, open, closed, found: None, meter: run.meter() });
    }
    let mut archive = (old.paths && period == 1).then(SegmentedVec::default);
    let (lease, run) = (Mutex::new(run.lease()), run.clone());
    let context = Marking { view, ranking, marks, period, layers, parallel: false, run, lease };

    // A layer ends where a state's parent lies in it.
    let (worker, mut depth, mut begin) = (&mut workers[0], 0, 0);
    for number in old.first_needed(&view)..old.visited.len() {
        worker.meter.tick()?;
        if old.parent(number).is_some_and(|parent| parent as usize >= begin) {
            (depth, begin) = (depth + 1, number);
            context.close(worker)?;
            context.retire(&mut worker.closed, archive.as_mut())?;
        }
        let state = old.visited.state(number);
        context.marks.view().claim(context.ranking.rank(state), context.mark(depth), false)?;
        if archive.is_some() || number >= old.newest {
            worker.open.push(state.clone());
        }
        if worker.open.len() >= CHUNK {
            context.close(worker)?;
        }
    }
    context.close(worker)?;
    let newest = std::mem::take(&mut worker.closed);
    Ok(Box::new(Ranked { context, workers, newest, archive }))
}

impl<P: SearchProblem, R: Ranking<P::State>> Ranked<'_, P, R> {
    /// A state in the layer at `depth` that has a move to `state`, which is in the next.
    fn parent(&self, state: &P::State, depth: u64, meter: &mut Meter) -> Result<P::State, Halt> {
        let Marking { view, ranking, marks, .. } = &self.context;
        let (mark, marks) = (self.context.mark(depth), marks.view());
        let parents = view.opposite().map(|back| {
            let mut parents = Vec::new();
            back.neighbours(state, |_, before| parents.push(before));
            parents.retain(|before| marks.get(ranking.rank(before)) == mark);
            parents
        });
        let Some(archive) = &self.archive else {
            return parents.into_iter().flatten().next().ok_or_else(broken_path);
        };
        let leads_there = |candidate: &&P::State| {
            let mut found = false;
            view.neighbours(candidate, |_, next| found |= next == *state);
            found
        };
        for states in &archive[depth as usize] {
            meter.ticks(states.len())?;
            let parent = match &parents {
                Some(parents) => parents.iter().find(|parent| states.contains(parent)),
                None => states.iter().find(leads_there),
            };
            if let Some(parent) = parent {
                return Ok(parent.clone());
            }
        }
        Err(broken_path())
    }
}

impl<S, P: SearchProblem<State = S>, R: Ranking<S>> Marking<'_, P, R> {
    fn mark(&self, depth: u64) -> u32 {
        (depth % self.period) as u32 + 1
    }

    fn expand(&self, states: &[S], worker: &mut Expander<S>, wanted: Wanted<'_, S>) -> MayHalt {
        let (marks, mut states) = (self.marks.view(), states.iter());
        while states.len() > 0 {
            let (mut unseen, mut count) = (std::mem::take(&mut worker.unseen), 0);
            while unseen.len() < BATCH
                && let Some(state) = states.next()
            {
                worker.meter.expand()?;
                // Under most rankings, most of a state's successors have ranks near its own.
                if let Some(later) = states.as_slice().get(AHEAD).filter(|_| marks.is_large()) {
                    marks.prefetch(self.ranking.rank(later));
                }
                self.view.neighbours(state, |_, next| {
                    let is_unseen = marks.get(self.ranking.rank(&next)) == 0;
                    push_if(&mut unseen, next, is_unseen);
                    count += 1;
                });
            }
            worker.meter.generate(count);
            worker.unseen = unseen;
            self.claim(worker, wanted)?;
        }
        Ok(())
    }

    /// Moves the states that this worker is first to mark into its open chunk.
    fn claim(&self, worker: &mut Expander<S>, wanted: Wanted<'_, S>) -> MayHalt {
        let (marks, mark, old) = (self.marks.view(), self.mark(self.layers - 1), worker.open.len());
        for state in worker.unseen.drain(..) {
            if marks.claim(self.ranking.rank(&state), mark, self.parallel)? {
                worker.open.push(state);
            }
        }
        if let Some(at) = wanted(&worker.open[old..]) {
            worker.found = Some(worker.open.swap_remove(old + at));
            return Err(Halt::Found);
        }
        if worker.open.len() >= CHUNK { self.close(worker) } else { Ok(()) }
    }

    fn close(&self, worker: &mut Expander<S>) -> MayHalt {
        if !worker.open.is_empty() {
            let bytes = self.bytes(&worker.open);
            lock(&self.lease).grow(bytes)?;
            // A copy of the exact size, since the open chunk has room to spare.
            worker.closed.push(worker.open.split_off(0));
        }
        Ok(())
    }

    fn bytes(&self, chunk: &[S]) -> usize {
        let owned = |state| footprint(self.view.problem.heap_bytes(state));
        footprint(size_of_val(chunk)) + chunk.iter().map(owned).sum::<usize>()
    }

    /// Empties the list of a layer's chunks, into the archive if there is one.
    fn retire(&self, layer: &mut Vec<Chunk<S>>, into: Option<&mut Archive<S>>) -> MayHalt {
        if let Some(archive) = into {
            let mut lease = lock(&self.lease);
            lease.grow(footprint(size_of_val(&**layer)))?;
            archive.push(layer.split_off(0).into(), &mut lease)?;
        }
        layer.clear();
        Ok(())
    }
}

impl<P: SearchProblem, R: Ranking<P::State>> Layers<P::State> for Ranked<'_, P, R> {
    fn advance(&mut self, wanted: Wanted<'_, P::State>) -> Found<P::State> {
        self.context.parallel = self.width() >= 4 * WIDE && self.workers.len() > 1;
        self.context.layers += 1;
        let (context, is_archived) = (&self.context, self.archive.is_some());
        let count = if context.parallel { self.workers.len() } else { 1 };
        let (workers, pending) = (&mut self.workers[..count], Mutex::new(self.newest.iter_mut()));
        let take = || lock(&pending).next();
        let ending = context.run.each_if(context.parallel, workers, |worker| {
            while let Some(chunk) = take() {
                context.expand(chunk, worker, wanted)?;
                if !is_archived {
                    let bytes = context.bytes(&std::mem::take(chunk));
                    lock(&context.lease).shrink(bytes);
                }
            }
            context.close(worker)
        });
        context.retire(&mut self.newest, self.archive.as_mut())?;
        let mut found = None;
        for worker in workers {
            worker.meter.flush();
            found = found.or(worker.found.take());
            self.newest.append(&mut worker.closed);
        }
        if found.is_some() { Ok(found) } else { ending.map(|()| None) }
    }

    fn width(&self) -> u64 {
        self.newest.iter().map(|chunk| chunk.len() as u64).sum()
    }

    fn first_known(&self, states: &[P::State]) -> Option<usize> {
        let Marking { marks, ranking, .. } = &self.context;
        states.iter().position(|state| marks.view().get(ranking.rank(state)) != 0)
    }

    fn ancestors(&self, mut state: P::State) -> Result<Vec<P::State>, Halt> {
        let (mut path, mut meter) = (Vec::new(), self.context.run.meter());
        for depth in (0..self.context.layers - 1).rev() {
            let parent = self.parent(&state, depth, &mut meter)?;
            path.push(std::mem::replace(&mut state, parent));
        }
        path.push(state);
        Ok(path)
    }
}
