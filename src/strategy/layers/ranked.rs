//! Layers in a bit array, for a problem that has a ranking.
//!
//! Only the newest layer is kept as states, in chunks that the threads take in turn and free as
//! they go. A path is found again afterwards. Where moves can be undone, a state's mark is its
//! depth modulo 3, which tells the neighbours that are nearer the root. Elsewhere every layer
//! is archived, and searched for a parent.

use std::sync::Mutex;

use super::layer::{Layers, WIDE, Wanted};
use super::serial::Serial;
use super::shard::AHEAD;
use crate::problem::implicit::{ImplicitGraph, View};
use crate::problem::{Ranking, SearchProblem};
use crate::run::{Halt, Lease, Meter, Run, footprint, lock};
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

struct Chunk<S> {
    states: Vec<S>,
    _lease: Lease,
}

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
}

/// Every layer but the newest, and the chunk at which each begins.
struct Archive<S> {
    chunks: SegmentedVec<Chunk<S>>,
    begins: SegmentedVec<usize>,
    lease: Lease,
}

pub(super) struct Ranked<'p, P: SearchProblem, R> {
    context: Marking<'p, P, R>,
    workers: Vec<Expander<P::State>>,
    newest: Vec<Chunk<P::State>>,
    archive: Option<Archive<P::State>>,
}

impl<'p, P: SearchProblem, R: Ranking<P::State>> Ranked<'p, P, R> {
    /// Takes over a sweep that has been hashed so far.
    #[cold]
    pub(super) fn new(
        serial: &Serial<View<'p, P>>,
        ranking: R,
        run: &Run,
        threads: usize,
    ) -> Result<Self, Halt> {
        let Serial { graph: view, shard: old, layers, .. } = serial;
        let bits = bits(view.problem, old.paths);
        let (marks, period) = (Marks::new(run, ranking.size(), bits)?, (1 << bits) - 1);
        let (view, layers, run) = (*view, *layers, run.clone());
        let mut workers = Vec::new();
        for _ in 0..threads {
            let (unseen, open, closed) = (Vec::new(), Vec::new(), Vec::new());
            workers.push(Expander { unseen, open, closed, found: None, meter: run.meter() });
        }
        let mut archive = (old.paths && period == 1).then(|| Archive {
            chunks: SegmentedVec::default(),
            begins: SegmentedVec::default(),
            lease: run.lease(),
        });
        let context = Marking { view, ranking, marks, period, layers, parallel: false, run };

        // A layer ends where a state's parent lies in it.
        let (worker, mut depth, mut begin) = (&mut workers[0], 0, 0);
        for number in old.first_needed(&view)..old.visited.len() {
            worker.meter.tick()?;
            if old.parent(number).is_some_and(|parent| parent as usize >= begin) {
                (depth, begin) = (depth + 1, number);
                if let Some(archive) = &mut archive {
                    context.close(worker)?;
                    archive.begins.push(archive.chunks.len(), &mut archive.lease)?;
                    for chunk in worker.closed.drain(..) {
                        archive.chunks.push(chunk, &mut archive.lease)?;
                    }
                }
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
        Ok(Self { context, workers, newest, archive })
    }

    /// A state in the layer at `depth` that has a move to `state`, which is in the next.
    fn parent(&self, state: &P::State, depth: u64, meter: &mut Meter) -> Result<P::State, Halt> {
        let Marking { view, ranking, marks, .. } = &self.context;
        let parents = view.opposite().map(|back| {
            let mut parents = Vec::new();
            back.neighbours(state, |_, before| parents.push(before));
            parents.retain(|before| {
                marks.view().get(ranking.rank(before)) == self.context.mark(depth)
            });
            parents
        });
        let Some(Archive { chunks, begins, .. }) = &self.archive else {
            return parents.into_iter().flatten().next().ok_or_else(broken_path);
        };
        let leads_there = |candidate: &&P::State| {
            let mut found = false;
            view.neighbours(candidate, |_, next| found |= next == *state);
            found
        };
        let depth = depth as usize;
        let end = if depth + 1 < begins.len() { begins[depth + 1] } else { chunks.len() };
        for Chunk { states, .. } in (begins[depth]..end).map(|at| &chunks[at]) {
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

impl<P: SearchProblem, R: Ranking<P::State>> Marking<'_, P, R> {
    fn mark(&self, depth: u64) -> u32 {
        (depth % self.period) as u32 + 1
    }

    fn expand(
        &self,
        states: &[P::State],
        worker: &mut Expander<P::State>,
        wanted: Wanted<'_, P::State>,
    ) -> Result<(), Halt> {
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
    fn claim(
        &self,
        worker: &mut Expander<P::State>,
        wanted: Wanted<'_, P::State>,
    ) -> Result<(), Halt> {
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

    fn close(&self, worker: &mut Expander<P::State>) -> Result<(), Halt> {
        if !worker.open.is_empty() {
            let owned = |state| footprint(self.view.problem.heap_bytes(state));
            let mut lease = self.run.lease();
            lease.grow(
                footprint(size_of_val(&*worker.open))
                    + worker.open.iter().map(owned).sum::<usize>(),
            )?;
            // A copy of the exact size, since the open chunk has room to spare.
            let mut states = Vec::with_capacity(worker.open.len());
            states.append(&mut worker.open);
            worker.closed.push(Chunk { states, _lease: lease });
        }
        Ok(())
    }
}

impl<P: SearchProblem, R: Ranking<P::State>> Layers<P::State> for Ranked<'_, P, R> {
    fn advance(&mut self, wanted: Wanted<'_, P::State>) -> Result<Option<P::State>, Halt> {
        self.context.parallel = self.width() >= 4 * WIDE && self.workers.len() > 1;
        self.context.layers += 1;
        let context = &self.context;
        if let Some(Archive { chunks, begins, lease }) = &mut self.archive {
            begins.push(chunks.len(), lease)?;
        }
        let count = if context.parallel { self.workers.len() } else { 1 };
        let workers = &mut self.workers[..count];
        let (pending, archive) =
            (Mutex::new(self.newest.drain(..)), self.archive.as_mut().map(Mutex::new));
        let take = || lock(&pending).next();
        let ending = context.run.each_if(context.parallel, workers, |worker| {
            while let Some(chunk) = take() {
                let ending = context.expand(&chunk.states, worker, wanted);
                if let Some(archive) = &archive {
                    let Archive { chunks, lease, .. } = &mut **lock(archive);
                    chunks.push(chunk, lease)?;
                }
                ending?;
            }
            context.close(worker)
        });
        drop(pending);
        for worker in workers {
            if let Some(found) = worker.found.take() {
                return Ok(Some(found));
            }
            self.newest.append(&mut worker.closed);
        }
        ending.map(|()| None)
    }

    fn flush(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.meter.flush());
    }

    fn width(&self) -> u64 {
        self.newest.iter().map(|chunk| chunk.states.len() as u64).sum()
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
