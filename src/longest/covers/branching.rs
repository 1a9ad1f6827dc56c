//! The covers in which some connections are forbidden and some required.
//!
//! A path leaves out at least one connection of a stray cycle. So the n-th child forbids the n-th
//! connection and requires those before it, and is solved by one augmenting path.
//!
//! A pass of branch and bound is depth first, on every thread, and able to pause. A task is a stack
//! of forks, whose top has a child to try. A thread takes it up by replaying the choices that lead
//! there, and gives an idle thread the untried child that is nearest the root.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::relaxation::{Connection, Cover, FACTOR, PATCH_BYTES, Relaxation, patch};
use crate::graph::network::id;
use crate::longest::block_graph::{EFFORT_ALONE, threads_for};
use crate::longest::incumbent::Incumbent;
use crate::longest::structure::matching::{Matching, MatchingMark, Weight};
use crate::run::{Halt, Lease, MayHalt, Meter, lock};
use crate::strategy::backtrack::Pool;

/// The least weight that improves on an incumbent which is as good as a path of this weight.
pub(super) fn least_to_beat(weight: Weight, best: &Incumbent) -> Weight {
    weight + (weight as f64 * best.rounding()) as Weight + 1
}

/// The children of one subproblem.
#[derive(Default)]
pub(super) struct Fork {
    /// The connections of a stray cycle.
    choices: Vec<u32>,
    /// The indices of those that are to be tried, the best last.
    untried: Vec<u32>,
    /// The index of the one that the forks above lie under.
    taken: u32,
}

/// Takes out of a task the untried child that is nearest the root, unless it is the only one.
fn split(task: &mut [Fork]) -> Option<Vec<Fork>> {
    let depth = task.iter().position(|fork| !fork.untried.is_empty())?;
    if depth + 1 == task.len() && task[depth].untried.len() == 1 {
        return None;
    }
    let copy = |fork: &Fork| Fork { choices: fork.choices.clone(), untried: Vec::new(), ..*fork };
    let mut other: Vec<_> = task[..=depth].iter().map(copy).collect();
    other[depth].untried.extend(task[depth].untried.pop());
    Some(other)
}

/// What the threads have in common.
pub(super) struct CommonRoot<'a> {
    pub(super) relaxation: &'a Relaxation,
    /// Covers lighter than this are pruned, however light the incumbent is.
    pub(super) target: Weight,
    /// The incumbent, with the least weight that improves on it.
    pub(super) best: Mutex<(&'a mut Incumbent, &'a mut Weight)>,
}

impl<'a> CommonRoot<'a> {
    fn least(&self) -> Weight {
        *lock(&self.best).1
    }

    fn offer(&self, nodes: &[u32]) {
        let arcs = self.relaxation.graph.arcs_along(nodes);
        let weight = self.relaxation.weight(&arcs);
        let (best, least) = &mut *lock(&self.best);
        best.offer(&self.relaxation.graph, arcs);
        **least = least_to_beat(weight, best).max(**least);
    }

    /// Has each thread descend for `effort`, which it returns, or until a path meets `bound`.
    pub(super) fn descents(&'a self, bound: Weight, seed: u64, effort: u64) -> Result<u64, Halt> {
        let run = &self.relaxation.run;
        run.workers(threads_for(effort, run), &|thread| {
            let mut random = fastrand::Rng::with_seed(seed << 32 | thread as u64);
            let mut subproblem = Restricted::new(self)?;
            let until = subproblem.work() + effort;
            while subproblem.work() < until && bound >= self.least() {
                subproblem.descend(&mut random, until)?;
            }
            Ok(())
        })?;
        Ok(effort)
    }

    /// Searches until no task is left or a thread has spent `effort`, and returns the most that any
    /// spent. Given no tasks, it begins a pass. After a halt they are of no more use.
    pub(super) fn search(&'a self, tasks: &mut Vec<Vec<Fork>>, effort: u64) -> Result<u64, Halt> {
        let run = &self.relaxation.run;
        // The first fork has one child, the root.
        tasks.extend(tasks.is_empty().then(|| vec![Fork { untried: vec![0], ..Fork::default() }]));
        let mut workers: Vec<_> = (0..threads_for(effort, run)).map(|id| (id, None)).collect();
        let alone = (workers.len() > 1).then_some((1, EFFORT_ALONE));
        for (threads, effort) in alone.into_iter().chain([(workers.len(), effort)]) {
            let pool = Pool::new(tasks.drain(..).map(|task| (0, task)).collect(), threads);
            let (left, is_paused) = (Mutex::new(&mut *tasks), AtomicBool::new(false));
            run.each_if(pool.bound().is_some(), &mut workers[..threads], |(id, subproblem)| {
                let mut lease = run.lease();
                while let Some((_, mut task)) = pool.take(*id, run)? {
                    let mut entered = 0;
                    while !task.is_empty() && !is_paused.load(Relaxed) {
                        let subproblem = match &mut *subproblem {
                            Some(subproblem) => subproblem,
                            none => none.insert(Restricted::new(self)?),
                        };
                        entered = subproblem.expand(&mut task, entered)?;
                        lease.resize(task.iter().map(|it| 128 + 8 * it.choices.len()).sum())?;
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

struct Restricted<'a> {
    shared: &'a CommonRoot<'a>,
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

/// The weight of a cover, and the number of its stray cycles.
type Rating = (Weight, usize);

/// The search takes this many times the effort of its patching.
const WORK_PER_PATCH: u64 = 8;

impl<'a> Restricted<'a> {
    fn new(shared: &'a CommonRoot<'a>) -> Result<Self, Halt> {
        let Relaxation { graph, root, run, .. } = shared.relaxation;
        let (mut lease, meter) = (run.lease(), run.meter());
        lease.grow((24 + PATCH_BYTES) * graph.network.node_count())?;
        let (matching, work) = (root.fork(run)?, shared.relaxation.len() as u64 / 4);
        let (checkpoints, cover) = (vec![matching.checkpoint()], Cover::default());
        Ok(Self { shared, matching, checkpoints, cover, meter, work, patch_at: 0, _lease: lease })
    }

    fn least(&self) -> Weight {
        self.shared.target.max(self.shared.least())
    }

    /// Forbids or requires a connection between inner nodes, and says whether some cover still
    /// weighs `least` or more.
    fn fix(&mut self, connection: u32, is_used: bool, least: Weight) -> Result<bool, Halt> {
        self.work += 4;
        let Connection { vertex, edges, .. } = self.shared.relaxation.connection(connection);
        let is_removed = &|edge| edges.contains(&edge) != is_used;
        self.matching.remove(*vertex, is_removed, FACTOR * least)
    }

    /// Reads the cover and offers its path, now and then with the stray cycles patched in.
    fn evaluate(&mut self) -> Result<Rating, Halt> {
        let graph = &self.shared.relaxation.graph;
        self.shared.relaxation.read(&self.matching, &mut self.cover);
        self.work += graph.network.node_count() as u64 / 2;
        self.meter.ticks(graph.network.node_count())?;
        if self.cover.path_weight >= self.shared.least() {
            self.shared.offer(&self.cover.nodes[self.cover.path.clone()]);
        }
        if !self.cover.strays.is_empty() && self.work() >= self.patch_at {
            let (nodes, work) = patch(graph, &self.cover, &mut self.meter)?;
            self.shared.offer(&nodes);
            self.work += work;
            self.patch_at = self.work() + WORK_PER_PATCH * work;
        }
        Ok((Relaxation::bound(&self.matching), self.cover.strays.len()))
    }

    /// Forbids a connection for a moment, and rates the heaviest cover, unless that is too light.
    fn try_without(&mut self, connection: u32, least: Weight) -> Result<Option<Rating>, Halt> {
        let (checkpoint, mut result) = (self.matching.checkpoint(), None);
        self.meter.expand()?;
        if self.fix(connection, false, least)? {
            self.meter.generate(1);
            result = Some(self.evaluate()?);
        }
        self.matching.restore(checkpoint);
        Ok(result)
    }

    /// The connections that are not yet required, of the stray cycle that has the fewest.
    fn shortest_stray(&self) -> Vec<u32> {
        let Self { shared, matching, cover, .. } = self;
        let is_free = |&connection: &u32| {
            let Connection { vertex, edges, .. } = shared.relaxation.connection(connection);
            !matching.edges_at(*vertex).all(|edge| edges.contains(&edge))
        };
        let strays = cover.strays.iter().map(|stray| &cover.connections[stray.clone()]);
        let stray = strays.min_by_key(|stray| stray.iter().copied().filter(is_free).count());
        stray.unwrap_or_default().iter().copied().filter(is_free).collect()
    }

    /// Looks for a long path: from the root, it forbids one connection of a stray cycle after
    /// another, each the best of a sample, and never goes back. It ends by the effort `until`.
    fn descend(&mut self, random: &mut fastrand::Rng, until: u64) -> MayHalt {
        self.matching.restore(self.checkpoints[0]);
        let (sample, share) = (2 << random.u8(..6), random.f64());
        loop {
            let (bound, strays) = self.evaluate()?;
            if bound < self.least() || self.work() >= until {
                return Ok(());
            }
            // What each stray cycle takes from a score.
            let penalty = 1 + ((bound - self.least()) as f64 * share / strays as f64) as Weight;
            let (mut connections, mut chosen) = (self.shortest_stray(), None);
            random.shuffle(&mut connections);
            for (tried, connection) in connections.into_iter().enumerate() {
                if tried >= sample && chosen.is_some() || self.work() >= until {
                    break;
                }
                let best_score = chosen.map_or(Weight::MIN, |(score, _)| score);
                let least = self.least().max(best_score.saturating_sub(penalty));
                let Some((child, left)) = self.try_without(connection, least)? else { continue };
                let score = child - penalty * (left as Weight - strays as Weight).max(-1);
                chosen = chosen.max(Some((score, connection)));
                if child == bound && left < strays {
                    break;
                }
            }
            match chosen {
                Some((_, connection)) if self.fix(connection, false, self.least())? => {}
                _ => return Ok(()),
            }
        }
    }

    /// Branches on the next child of a task's top fork. This subproblem has `entered` so many of the
    /// forks, and the result is that number afterwards.
    fn expand(&mut self, task: &mut Vec<Fork>, entered: usize) -> Result<usize, Halt> {
        let top = task.len() - 1;
        task[top].taken = task[top].untried.pop().expect("the top fork has a child to try");
        let mut entered = entered.min(top);
        while entered <= top && self.enter(entered, &task[entered])? {
            entered += 1;
        }
        if entered > top {
            task.push(self.branch()?);
        }
        task.truncate(entered + 1);
        while task.pop_if(|fork| fork.untried.is_empty()).is_some() {}
        Ok(entered)
    }

    /// Goes back to its ancestor at `depth`, and from there to the child that the fork has taken.
    /// Returns `false` if that is pruned.
    fn enter(&mut self, depth: usize, fork: &Fork) -> Result<bool, Halt> {
        self.matching.restore(self.checkpoints[depth]);
        self.checkpoints.truncate(depth + 1);
        let least = self.least();
        for (place, &connection) in (0..=fork.taken).zip(&fork.choices) {
            if !self.fix(connection, place < fork.taken, least)? {
                return Ok(false);
            }
        }
        self.checkpoints.push(self.matching.checkpoint());
        Ok(Relaxation::bound(&self.matching) >= least)
    }

    fn branch(&mut self) -> Result<Fork, Halt> {
        self.meter.expand()?;
        let (bound, strays) = self.evaluate()?;
        let (choices, mut rated, mut tried) = (self.shortest_stray(), BinaryHeap::new(), 0);
        while tried < choices.len() && bound >= self.least() {
            let child = self.try_without(choices[tried], self.least())?;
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
            return Ok(Fork::default());
        }
        let rated = rated.into_sorted_vec().into_iter().map(|(.., index)| index);
        let unrated = (id(tried)..id(choices.len())).rev();
        Ok(Fork { choices, untried: unrated.chain(rated).collect(), taken: 0 })
    }

    /// The effort spent so far.
    fn work(&self) -> u64 {
        self.work + self.matching.work
    }
}
