//! Branch and bound over the covers in which some connections are forbidden and some required. It
//! is depth first, runs on every thread, and can pause.
//!
//! A path leaves out at least one connection of a stray cycle. So the n-th child forbids the n-th
//! connection and requires those before it, and is solved by one augmenting path.
//!
//! A task is a stack of frames. A thread takes it up by replaying the choices that lead to its top,
//! and gives an idle thread the untried child that is nearest the root.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::patch::{self, patch};
use super::relaxation::{Cover, Relaxation};
use crate::graph::network::id;
use crate::longest::block_graph::{BlockGraph, EFFORT_ALONE, threads_for};
use crate::longest::incumbent::Incumbent;
use crate::longest::structure::matching::{Matching, MatchingMark, Weight};
use crate::run::{Halt, Lease, Meter, Run, lock};
use crate::strategy::backtrack::Pool;

/// The incumbent, with the least weight that improves on it.
pub(super) struct WeighedPath<'a> {
    pub(super) incumbent: &'a mut Incumbent,
    pub(super) least: Weight,
}

impl WeighedPath<'_> {
    /// Notes that the incumbent weighs this much, or is as good as a path that does.
    pub(super) fn reach(&mut self, weight: Weight) {
        let rounding = (weight as f64 * self.incumbent.rounding()) as Weight;
        self.least = self.least.max(weight + rounding + 1);
    }
}

/// What the threads have in common.
pub(super) struct CommonRoot<'a> {
    pub(super) graph: &'a BlockGraph,
    pub(super) relaxation: &'a Relaxation,
    pub(super) root: &'a Matching,
    pub(super) best: Mutex<WeighedPath<'a>>,
}

#[derive(Default)]
struct Children {
    /// The connections of a stray cycle.
    choices: Vec<u32>,
    /// The indices of those that are to be tried, the best last.
    untried: Vec<u32>,
}

struct Restricted<'s, 'a> {
    shared: &'s CommonRoot<'a>,
    matching: Matching,
    /// The state before each step from the root.
    checkpoints: Vec<MatchingMark>,
    cover: Cover,
    meter: Meter,
    /// The effort spent outside the matching.
    work: u64,
    /// The effort at which it is time to patch a cover again.
    patch_at: u64,
    _lease: Lease,
}

/// The search takes this many times the effort of its patching.
const WORK_PER_PATCH: u64 = 8;

impl<'s, 'a> Restricted<'s, 'a> {
    fn new(shared: &'s CommonRoot<'a>, run: &Run) -> Result<Self, Halt> {
        let (nodes, mut lease) = (shared.graph.network.node_count(), run.lease());
        lease.grow((24 + patch::BYTES_PER_NODE) * nodes)?;
        let matching = shared.root.fork(run)?;
        let (checkpoints, cover, meter) =
            (vec![matching.checkpoint()], Cover::default(), run.meter());
        let work = shared.relaxation.len() as u64 / 4;
        Ok(Self { shared, matching, checkpoints, cover, meter, work, patch_at: 0, _lease: lease })
    }

    fn least(&self) -> Weight {
        lock(&self.shared.best).least
    }

    fn bound(&self) -> Weight {
        Relaxation::bound(&self.matching)
    }

    fn fix(&mut self, connection: u32, is_used: bool, least: Weight) -> Result<bool, Halt> {
        self.work += 4;
        self.shared.relaxation.fix(&mut self.matching, connection, is_used, least, &mut self.meter)
    }

    /// Reads the cover and offers its path, now and then with the stray cycles patched in.
    fn evaluate(&mut self) -> Result<(), Halt> {
        let CommonRoot { graph, relaxation, best, .. } = self.shared;
        relaxation.read(&self.matching, &mut self.cover);
        self.work += graph.network.node_count() as u64 / 2;
        self.meter.ticks(graph.network.node_count())?;
        let offer = |arcs: Vec<u32>, weight: Weight| {
            let mut best = lock(best);
            best.incumbent.offer(graph, arcs);
            best.reach(weight);
        };
        if self.cover.path_weight >= { lock(best).least } {
            let arcs = graph.arcs_along(&self.cover.nodes[self.cover.path.clone()]);
            offer(arcs, self.cover.path_weight);
        }
        if !self.cover.strays.is_empty() && self.work() >= self.patch_at {
            let (nodes, work) = patch(graph, &self.cover, &mut self.meter)?;
            let arcs = graph.arcs_along(&nodes);
            let weight = relaxation.scale.path_weight(graph, &arcs);
            offer(arcs, weight);
            self.work += work;
            self.patch_at = self.work() + WORK_PER_PATCH * work;
        }
        Ok(())
    }

    /// Forbids a connection for a moment, and gives the bound and the number of stray cycles.
    fn try_without(&mut self, connection: u32) -> Result<Option<(Weight, usize)>, Halt> {
        let (checkpoint, mut result) = (self.matching.checkpoint(), None);
        self.meter.expand()?;
        if self.fix(connection, false, self.least())? {
            self.meter.generate(1);
            self.evaluate()?;
            result = Some((self.bound(), self.cover.strays.len()));
        }
        self.matching.restore(checkpoint);
        Ok(result)
    }

    /// The connections that are not yet required, of the stray cycle that has the fewest.
    fn shortest_stray(&self) -> Vec<u32> {
        let Self { shared, matching, cover, .. } = self;
        let is_free = |connection: &u32| !shared.relaxation.is_required(matching, *connection);
        let strays = cover.strays.iter().map(|stray| &cover.connections[stray.clone()]);
        let stray = strays.min_by_key(|stray| stray.iter().copied().filter(is_free).count());
        stray.unwrap_or_default().iter().copied().filter(is_free).collect()
    }

    /// Goes back to its ancestor at `depth`, and from there to the child with this index. Returns
    /// `false` if that is pruned.
    fn enter(&mut self, depth: usize, connections: &[u32], index: usize) -> Result<bool, Halt> {
        self.matching.restore(self.checkpoints[depth]);
        self.checkpoints.truncate(depth + 1);
        let least = self.least();
        for (place, &connection) in connections.iter().enumerate().take(index + 1) {
            if !self.fix(connection, place < index, least)? {
                return Ok(false);
            }
        }
        self.checkpoints.push(self.matching.checkpoint());
        Ok(self.bound() >= least)
    }

    fn branch(&mut self) -> Result<Children, Halt> {
        self.meter.expand()?;
        self.evaluate()?;
        let (bound, strays) = (self.bound(), self.cover.strays.len());
        let (choices, mut rated, mut tried) = (self.shortest_stray(), Vec::new(), 0);
        while tried < choices.len() && bound >= self.least() {
            let child = self.try_without(choices[tried])?;
            rated.extend(child.map(|(bound, strays)| (bound, Reverse(strays), id(tried))));
            // The cover uses the connection, so to require it changes no bound.
            self.fix(choices[tried], true, 0)?;
            tried += 1;
            // No later child can be much better than this one, so they need not be rated.
            if child.is_some_and(|child| child.0 == bound && child.1 < strays) {
                break;
            }
        }
        if bound < self.least() {
            return Ok(Children::default());
        }
        rated.sort_unstable();
        let unrated = (id(tried)..id(choices.len())).rev();
        let untried = unrated.chain(rated.into_iter().map(|(.., index)| index)).collect();
        Ok(Children { choices, untried })
    }

    /// The effort spent so far.
    fn work(&self) -> u64 {
        self.work + self.matching.work()
    }
}

/// The tasks that are left. The top frame of each has a child to try.
pub(super) struct OpenForks(Vec<Vec<Fork>>);

/// The children of one subproblem, and the one that the frames above lie under.
struct Fork {
    children: Children,
    taken: u32,
}

impl OpenForks {
    /// One task, whose first frame has one child: the root.
    pub(super) fn new() -> Self {
        let children = Children { choices: Vec::new(), untried: vec![0] };
        Self(vec![vec![Fork { children, taken: 0 }]])
    }

    pub(super) fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    /// Searches until no task is left or a thread has spent `effort`, and returns the most that
    /// any spent. After a halt the tasks are of no more use.
    pub(super) fn search(
        &mut self,
        root: &CommonRoot<'_>,
        effort: u64,
        run: &Run,
    ) -> Result<u64, Halt> {
        let mut workers: Vec<_> = (0..threads_for(effort, run)).map(|id| (id, None)).collect();
        let alone = (workers.len() > 1).then_some((1, EFFORT_ALONE));
        for (threads, effort) in alone.into_iter().chain([(workers.len(), effort)]) {
            let pool = Pool::new(self.0.drain(..).map(|task| (0, task)).collect(), threads);
            let (left, is_paused) = (Mutex::new(&mut self.0), AtomicBool::new(false));
            run.each_if(pool.bound().is_some(), &mut workers[..threads], |(id, subproblem)| {
                let mut lease = run.lease();
                while let Some((_, mut task)) = pool.take(*id, run)? {
                    let mut entered = 0;
                    while !task.is_empty() && !is_paused.load(Relaxed) {
                        let subproblem = match &mut *subproblem {
                            Some(subproblem) => subproblem,
                            none => none.insert(Restricted::new(root, run)?),
                        };
                        expand(&mut task, &mut entered, subproblem)?;
                        let bytes = task.iter().map(|fork| 128 + 8 * fork.children.choices.len());
                        lease.resize(bytes.sum())?;
                        pool.share(|| Some((0, split(&mut task)?)));
                        is_paused.fetch_or(subproblem.work() >= effort, Relaxed);
                    }
                    lock(&left).extend((!task.is_empty()).then_some(task));
                }
                Ok(())
            })?;
        }
        Ok(workers.iter().flat_map(|(_, it)| it).map(Restricted::work).max().unwrap_or(0))
    }
}

/// Branches on the top frame's next child. The subproblem has `entered` so many of the frames.
fn expand(
    task: &mut Vec<Fork>,
    entered: &mut usize,
    subproblem: &mut Restricted<'_, '_>,
) -> Result<(), Halt> {
    let top = task.len() - 1;
    task[top].taken = task[top].children.untried.pop().expect("the top frame has a child to try");
    *entered = top.min(*entered);
    while let Some(Fork { children, taken }) = task.get(*entered)
        && subproblem.enter(*entered, &children.choices, *taken as usize)?
    {
        *entered += 1;
    }
    if *entered > top {
        task.push(Fork { children: subproblem.branch()?, taken: 0 });
    }
    task.truncate(*entered + 1);
    while task.pop_if(|fork| fork.children.untried.is_empty()).is_some() {}
    Ok(())
}

/// Takes out the untried child that is nearest the root, unless it is the only one.
fn split(task: &mut [Fork]) -> Option<Vec<Fork>> {
    let depth = task.iter().position(|fork| !fork.children.untried.is_empty())?;
    if depth + 1 == task.len() && task[depth].children.untried.len() == 1 {
        return None;
    }
    let copy = |Fork { children, taken }: &Fork| {
        let children = Children { choices: children.choices.clone(), untried: Vec::new() };
        Fork { children, taken: *taken }
    };
    let mut other: Vec<_> = task[..=depth].iter().map(copy).collect();
    other[depth].children.untried.extend(task[depth].children.untried.pop());
    Some(other)
}
