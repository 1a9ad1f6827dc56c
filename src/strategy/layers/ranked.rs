//! Layers in a bit array, for a problem that has a ranking.
//!
//! Only the newest layer is kept as states, in chunks that the threads take in turn and free as
//! they go. A path is found again afterwards. Where moves can be undone, a state's mark is its
//! depth modulo 3, which tells the neighbours that are nearer the root. Elsewhere every layer
//! is archived, and searched for a parent.

use std::sync::Mutex;

use super::{AHEAD, Layers, WIDE, Wanted};
use crate::problem::{Ranking, SearchProblem};
use crate::run::{Halt, Lease, Meter, Run, footprint, lock};
use crate::store::{Marks, SegmentedVec, push_if};
use crate::strategy::heading::Heading;
use crate::strategy::path::broken_path;

/// A chunk is closed once it has this many states.
const CHUNK: usize = 2048;
/// Successors are claimed once this many have gathered, while their marks are still in the cache.
const BATCH: usize = 256;

/// The bits in a mark.
pub(super) fn bits(problem: &impl SearchProblem, trails: bool) -> u32 {
    if trails && problem.is_reversible() { 2 } else { 1 }
}

struct Chunk<S> {
    states: Vec<S>,
    _lease: Lease,
}

#[repr(align(128))]
struct Worker<S> {
    /// Successors that had no mark when they were listed.
    unseen: Vec<S>,
    open: Vec<S>,
    closed: Vec<Chunk<S>>,
    found: Option<S>,
    meter: Meter,
}

/// What the workers share while they make a layer.
struct Context<'p, P, R> {
    heading: Heading<'p, P>,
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
    context: Context<'p, P, R>,
    workers: Vec<Worker<P::State>>,
    newest: Vec<Chunk<P::State>>,
    archive: Option<Archive<P::State>>,
}

impl<'p, P: SearchProblem, R: Ranking<P::State>> Ranked<'p, P, R> {
    pub(super) fn new(
        heading: Heading<'p, P>,
        ranking: R,
        run: &Run,
        threads: usize,
        trails: bool,
    ) -> Result<Self, Halt> {
        let bits = bits(heading.problem, trails);
        let marks = Marks::new(run, ranking.size(), bits)?;
        let period = (1 << bits) - 1;
        let worker = |_| Worker {
            unseen: Vec::new(),
            open: Vec::new(),
            closed: Vec::new(),
            found: None,
            meter: run.meter(),
        };
        let archive = || Archive {
            chunks: SegmentedVec::default(),
            begins: SegmentedVec::default(),
            lease: run.lease(),
        };
        Ok(Self {
            context: Context {
                heading,
                ranking,
                marks,
                period,
                layers: 0,
                parallel: false,
                run: run.clone(),
            },
            workers: (0..threads).map(worker).collect(),
            newest: Vec::new(),
            archive: (trails && period == 1).then(archive),
        })
    }

    /// A state in the layer at `depth` that has a move to `state`, which is in the next.
    fn parent(&self, state: &P::State, depth: u64, meter: &mut Meter) -> Result<P::State, Halt> {
        let Context { heading, ranking, marks, .. } = &self.context;
        let suspects = heading.opposite().map(|back| {
            let mut suspects = Vec::new();
            back.neighbours(state, |_, before| suspects.push(before));
            suspects.retain(|before| {
                marks.view().get(ranking.rank(before)) == self.context.mark(depth)
            });
            suspects
        });
        let Some(Archive { chunks, begins, .. }) = &self.archive else {
            return suspects.into_iter().flatten().next().ok_or_else(broken_path);
        };
        let leads_there = |candidate: &&P::State| {
            let mut found = false;
            heading.neighbours(candidate, |_, next| found |= next == *state);
            found
        };
        let depth = depth as usize;
        let end = if depth + 1 < begins.len() { begins[depth + 1] } else { chunks.len() };
        for Chunk { states, .. } in (begins[depth]..end).map(|at| &chunks[at]) {
            meter.ticks(states.len())?;
            let parent = match &suspects {
                Some(suspects) => suspects.iter().find(|suspect| states.contains(suspect)),
                None => states.iter().find(leads_there),
            };
            if let Some(parent) = parent {
                return Ok(parent.clone());
            }
        }
        Err(broken_path())
    }
}

impl<P: SearchProblem, R: Ranking<P::State>> Context<'_, P, R> {
    fn mark(&self, depth: u64) -> u32 {
        (depth % self.period) as u32 + 1
    }

    fn expand(
        &self,
        states: &[P::State],
        worker: &mut Worker<P::State>,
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
                self.heading.neighbours(state, |_, next| {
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
        worker: &mut Worker<P::State>,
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

    fn close(&self, worker: &mut Worker<P::State>) -> Result<(), Halt> {
        if !worker.open.is_empty() {
            let owned = |state| footprint(self.heading.problem.heap_bytes(state));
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
        if context.layers == 1 {
            self.workers[0].unseen = context.heading.roots();
        } else if let Some(Archive { chunks, begins, lease }) = &mut self.archive {
            begins.push(chunks.len(), lease)?;
        }
        let crew = if context.parallel { self.workers.len() } else { 1 };
        let workers = &mut self.workers[..crew];
        let (pending, archive) =
            (Mutex::new(self.newest.drain(..)), self.archive.as_mut().map(Mutex::new));
        let take = || lock(&pending).next();
        let ending = context.run.each_if(context.parallel, workers, |worker| {
            context.claim(worker, wanted)?;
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

    fn width(&self) -> u64 {
        self.newest.iter().map(|chunk| chunk.states.len() as u64).sum()
    }

    fn first_known(&self, states: &[P::State]) -> Option<usize> {
        let Context { marks, ranking, .. } = &self.context;
        states.iter().position(|state| marks.view().get(ranking.rank(state)) != 0)
    }

    fn trail(&self, mut state: P::State) -> Result<Vec<P::State>, Halt> {
        let (mut trail, mut meter) = (Vec::new(), self.context.run.meter());
        for depth in (0..self.context.layers - 1).rev() {
            let parent = self.parent(&state, depth, &mut meter)?;
            trail.push(std::mem::replace(&mut state, parent));
        }
        trail.push(state);
        Ok(trail)
    }
}
