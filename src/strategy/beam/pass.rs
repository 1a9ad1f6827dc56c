//! One pass of a beam, a layer at a time.
//!
//! A round has two steps: each shard expands some of its states into a parcel for every shard, and
//! then each takes in the parcels addressed to it. Only two layers are kept as states, and the rest
//! as a link each. Among cycles every state is kept too, and is entered again only more cheaply.

use super::layer::{Index, Rank};
use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::View;
use crate::problem::{Cost, Dominance, Objective, SearchProblem, Solution, moves};
use crate::run::{Halt, Lease, MayHalt, Meter, RecordOf, Run, add, footprint, valid};
use crate::store::{SegmentedVec, Visited, hash};
use crate::strategy::best_first::narrow;
use crate::strategy::path::Adder;

/// A narrower pass is not worth sharing among threads.
const NARROWEST_TO_SHARE: usize = 512;
/// What a shard's parcels may hold in a round: alone, little enough for the nearest cache, and among
/// threads, enough to outweigh their meeting.
const ROUND_BYTES: [usize; 2] = [8 << 10, 256 << 10];

/// Makes the next layer, and says whether the pass goes on.
pub(super) type Advance<'a> = Box<dyn FnMut() -> Result<bool, Halt> + 'a>;

/// The number of the link to a node's parent, and the move from there; for a start, its number.
type Link<P> = (u32, Option<<P as SearchProblem>::Action>);
type Closed<S, C> = (Visited<S>, SegmentedVec<C>);

struct Node<P: SearchProblem> {
    state: P::State,
    cost: P::Cost,
    /// Only nodes with the same key are compared.
    key: u64,
    from: Link<P>,
}

#[repr(align(128))]
struct Shard<P: SearchProblem> {
    objective: Objective,
    /// The last layer, and its first link.
    parents: Vec<Node<P>>,
    first_link: u32,
    /// A parcel for each shard or, after an exchange, from each.
    parcels: Vec<Vec<Node<P>>>,
    nodes: Vec<Node<P>>,
    index: Index,
    /// Among cycles: each state that was kept, and the least cost at which it was.
    closed: Option<Closed<P::State, P::Cost>>,
    /// The best goal that beats the incumbent.
    goal: Option<(P::Cost, Link<P>)>,
    adder: Adder,
    meter: Meter,
    lease: Lease,
    /// For the parcels and for what states own, which is `owned` for the two layers.
    heap: Lease,
    owned: [usize; 2],
}

struct Pass<'a, P: SearchProblem> {
    problem: &'a P,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
    shards: Vec<Shard<P>>,
    starts: Vec<P::State>,
    links: SegmentedVec<Link<P>>,
    depth: u64,
    /// The depth at which the last solution was written out.
    offered_at: u64,
    /// In a pass that a wider one will follow: the least tie so far, and the depth at which to give
    /// up. In an endless space a narrow beam might never end.
    patience: Option<(u32, u64)>,
    width: usize,
}

#[inline]
fn loss<C: Cost>(cost: C, objective: Objective) -> u64 {
    if objective == Objective::Longest { !cost.key() } else { cost.key() }
}

pub(super) fn begin_pass<'a, P: SearchProblem>(
    problem: &'a P,
    width: usize,
    is_growing: bool,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Result<Advance<'a>, Halt> {
    // A single pass must find the same solution on any number of threads.
    let count = if is_growing { run.threads().min(width / NARROWEST_TO_SHARE).max(1) } else { 1 };
    let is_longest = run.settings().objective == Objective::Longest;
    let (may_cycle, mut shards) = (problem.is_reversible() || !problem.is_acyclic(), Vec::new());
    for _ in 0..count {
        let closed = may_cycle.then(|| Visited::hashed(run)).transpose()?;
        shards.push(Shard::<P> {
            objective: if is_longest { Objective::Longest } else { Objective::Shortest },
            parents: Vec::new(),
            first_link: 0,
            parcels: std::iter::repeat_with(Vec::new).take(count).collect(),
            nodes: Vec::new(),
            index: Index::new(width / count),
            closed: closed.map(|visited| (visited, SegmentedVec::default())),
            goal: None,
            adder: Adder::default(),
            meter: run.meter(),
            lease: run.batched_lease(),
            heap: run.batched_lease(),
            owned: [0; 2],
        });
    }
    let (mut starts, first) = (Vec::new(), &mut shards[0]);
    for start in problem.starts() {
        first.meter.tick()?;
        // It is held twice, in lists that may be half empty.
        let own = size_of::<P::State>() + size_of::<Node<P>>();
        first.lease.grow(2 * (own + footprint(problem.heap_bytes(&start))))?;
        let (key, from) = (key(problem, first.objective, &start), (starts.len() as u32, None));
        send(&mut first.parcels, Node { state: start.clone(), cost: Cost::ZERO, key, from });
        starts.push(start);
    }
    let mut pass = Pass {
        problem,
        run,
        record,
        shards,
        starts,
        links: SegmentedVec::default(),
        depth: 0,
        offered_at: 0,
        patience: is_growing.then_some((u32::MAX, u64::MAX)),
        width,
    };
    Ok(Box::new(move || pass.advance()))
}

impl<P: SearchProblem> Pass<'_, P> {
    fn advance(&mut self) -> Result<bool, Halt> {
        self.run.show_depth(self.depth);
        let (run, mut ending) = (self.run, Ok(()));
        let is_longest = run.settings().objective == Objective::Longest;
        match self.shards.len() {
            1 => ending = self.rounds(is_longest),
            _ => run.install(&mut || ending = self.rounds(is_longest)),
        }
        self.depth += 1;
        let is_empty = self.shards.iter().all(|shard| shard.index.pending.is_empty());
        let is_over = ending.is_err() || is_empty || self.gives_up();
        // Writing out a longer path at every depth would take quadratic time.
        if is_over || !is_longest || self.depth >= self.offered_at + self.offered_at / 64 {
            self.offer();
        }
        let (mut adder, mut least) = (Adder::default(), None);
        for shard in &mut self.shards {
            shard.meter.flush();
            adder.absorb(&shard.adder);
            let goal = shard.goal.as_ref().and(shard.index.cutoff);
            least = [least, goal, shard.index.least_loss()].into_iter().flatten().min();
        }
        ending?;
        match least {
            None => adder.conclude(self.record)?,
            Some(loss) if !is_longest => self.record.prove_key(loss),
            Some(loss @ 1..) if self.problem.optimistic_bound().is_some() => {
                self.record.prove_key(!loss);
            }
            Some(_) => {}
        }
        for shard in &mut self.shards {
            shard.first_link = self.links.len().try_into().map_err(|_| Halt::MEMORY)?;
            for parent in &mut shard.parents {
                self.links.push((parent.from.0, parent.from.1.take()), &mut shard.lease)?;
            }
        }
        if self.record.is_proved() {
            self.offer();
        }
        Ok(!is_over && !self.record.is_settled())
    }

    fn rounds(&mut self, is_longest: bool) -> MayHalt {
        let Self { problem, run, record, .. } = *self;
        let count = self.shards.len();
        let held =
            if is_longest { record.incumbent_key().map(|key| !key) } else { record.cutoff() };
        let cutoff = self.shards.iter().filter_map(|shard| shard.index.cutoff).chain(held).min();
        self.shards.iter_mut().for_each(|shard| shard.index.cutoff = cutoff);
        loop {
            run.each_if(count > 1, &mut self.shards, |shard| shard.expand(problem))?;
            for to in 1..count {
                let (earlier, later) = self.shards.split_at_mut(to);
                for (from, shard) in earlier.iter_mut().enumerate() {
                    std::mem::swap(&mut shard.parcels[to], &mut later[0].parcels[from]);
                }
            }
            let is_last = self.shards.iter().all(|shard| shard.index.pending.is_empty());
            run.each_if(count > 1, &mut self.shards, |shard| {
                shard.receive(problem)?;
                if is_last { shard.close(problem) } else { Ok(()) }
            })?;
            if is_last {
                return Ok(());
            }
        }
    }

    /// Writes out the best goal, if it beats the incumbent.
    fn offer(&mut self) {
        for shard in &mut self.shards {
            let Some((cost, last)) = shard.goal.take() else { continue };
            let (mut link, mut actions) = (&last, Vec::new());
            while let (parent, Some(action)) = link {
                actions.push(action.clone());
                link = &self.links[*parent as usize];
            }
            actions.reverse();
            self.record.offer(Solution::new(self.starts[link.0 as usize].clone(), actions, cost));
            self.offered_at = self.depth;
        }
    }

    /// Whether a pass that has left states out has gone too long without nearing a goal.
    fn gives_up(&mut self) -> bool {
        let Some((nearest, deepest)) = &mut self.patience else { return false };
        let ties =
            self.shards.iter().flat_map(|shard| &shard.index.pending).map(|((_, tie), _)| *tie);
        if self.shards[0].closed.is_none() {
            *deepest = 1024_u64.saturating_mul(self.width as u64);
        } else if let Some(tie) = ties.min().filter(|tie| tie < nearest) {
            (*nearest, *deepest) = (tie, 2 * self.depth + 16 * u64::from(self.width.ilog2() + 2));
        }
        self.depth > *deepest && self.shards.iter().any(|shard| shard.index.has_overflowed)
    }
}

#[inline]
fn key<P: SearchProblem>(problem: &P, objective: Objective, state: &P::State) -> u64 {
    problem.dominance(objective).map_or_else(|| hash(state), |dominance| dominance.key(state))
}

/// Puts a new node in the parcel for the shard that owns it.
#[inline]
fn send<P: SearchProblem>(parcels: &mut [Vec<Node<P>>], node: Node<P>) {
    let shards = parcels.len() as u64;
    let to = if shards == 1 { 0 } else { ((hash(&node.key) >> 32) * shards) >> 32 };
    parcels[to as usize].push(node);
}

impl<P: SearchProblem> Shard<P> {
    /// Fills the parcels from the next of the pending nodes.
    fn expand(&mut self, problem: &P) -> MayHalt {
        let (objective, mut bytes, mut fault) = (self.objective, 0, Ok(()));
        let is_longest = objective == Objective::Longest;
        let is_bound = !is_longest || problem.optimistic_bound().is_some();
        while bytes < ROUND_BYTES[usize::from(self.parcels.len() > 1)]
            && let Some(number) = self.index.next_parent(is_bound)
        {
            self.meter.expand()?;
            let (parent, mut count) = (&self.parents[number as usize], 0);
            let link = self.first_link.checked_add(number).ok_or(Halt::MEMORY)?;
            problem.successors(&parent.state, |action, state| {
                count += 1;
                let step = moves::cost(problem, &parent.state, &action);
                let cost = if is_longest {
                    add(parent.cost, step).map_err(|halt| fault = Err(halt)).ok()
                } else {
                    self.adder.add(parent.cost, step)
                };
                let Some(cost) = cost else { return };
                bytes += size_of::<Node<P>>() + footprint(problem.heap_bytes(&state));
                let key = key(problem, objective, &state);
                send(&mut self.parcels, Node { state, cost, key, from: (link, Some(action)) });
            });
            self.meter.generate(count);
        }
        self.heap.resize(2 * bytes + self.owned[0] + self.owned[1])?;
        fault.and(self.adder.check())
    }

    /// A node's rank, or `None` if it is of no use.
    #[inline]
    fn rank(&mut self, problem: &P, node: &Node<P>) -> Result<Option<Rank>, Halt> {
        let (total, estimate) = if self.objective == Objective::Longest {
            let Some(bound) = problem.optimistic_bound() else {
                return Ok(self.index.unless_dropped((!node.cost.key(), 0), false));
            };
            let Some(gain) = bound(&node.state) else { return Ok(None) };
            (node.cost.checked_add(valid(gain)?).map_or(0, |total| !total.key()), gain)
        } else {
            let estimate = problem.heuristic().map_or(Cost::ZERO, |it| it(&node.state));
            let Some(total) = self.adder.add_estimate(node.cost, estimate) else {
                return self.adder.check().map(|()| None);
            };
            (total.key(), estimate)
        };
        Ok(self.index.unless_dropped((total, narrow::<P::Cost>(estimate.key())), true))
    }

    fn receive(&mut self, problem: &P) -> MayHalt {
        for from in 0..self.parcels.len() {
            let mut parcel = std::mem::take(&mut self.parcels[from]);
            self.meter.ticks(parcel.len() / 16)?;
            for node in parcel.drain(..) {
                self.insert(problem, node)?;
            }
            self.parcels[from] = parcel;
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, problem: &P, node: Node<P>) -> MayHalt {
        let (objective, paid) = (self.objective, loss(node.cost, self.objective));
        if problem.is_goal(&node.state) && self.index.cutoff.is_none_or(|cutoff| paid < cutoff) {
            (self.goal, self.index.cutoff) = (Some((node.cost, node.from.clone())), Some(paid));
        }
        // Most nodes fail a threshold, and most others are dominated. The likelier test comes first.
        let mut rank = None;
        if self.index.threshold.is_some() {
            let Some(early) = self.rank(problem, &node)? else { return Ok(()) };
            rank = Some(early);
        }
        if let Some((visited, costs)) = &self.closed
            && let Some(at) = visited.find(&View::new(problem), &node.state)
            && costs[at] <= node.cost
        {
            return Ok(());
        }
        let (hash, dominance) = (hash(&node.key) as u32, problem.dominance(objective));
        let beats = |one: &Node<P>, other: &Node<P>| {
            loss(one.cost, objective) <= loss(other.cost, objective)
                && one.key == other.key
                && (dominance.as_ref().is_some_and(|it| it.dominates(&one.state, &other.state))
                    || one.state == other.state)
        };
        let nodes = &self.nodes;
        if !self.index.admits(hash, |at| beats(&nodes[at], &node), |at| beats(&node, &nodes[at])) {
            return Ok(());
        }
        let late = rank.map_or_else(|| self.rank(problem, &node), |it| Ok(Some(it)));
        let Some(rank) = late? else { return Ok(()) };
        self.owned[1] += footprint(problem.heap_bytes(&node.state));
        self.lease.reserve(&mut self.nodes, 1)?;
        self.nodes.push(node);
        if self.index.push(hash, rank, &mut self.lease)? { self.trim(problem) } else { Ok(()) }
    }

    #[inline(never)]
    fn trim(&mut self, problem: &P) -> MayHalt {
        let mut owned = 0;
        let kept = self.index.trim(&mut self.lease, &mut |from, to| {
            owned += footprint(problem.heap_bytes(&self.nodes[from].state));
            self.nodes.swap(from, to);
        })?;
        self.nodes.truncate(kept);
        self.owned[1] = owned;
        Ok(())
    }

    /// Makes the new layer the last.
    fn close(&mut self, problem: &P) -> MayHalt {
        self.trim(problem)?;
        self.index.close();
        self.parents.clear();
        std::mem::swap(&mut self.parents, &mut self.nodes);
        self.owned = [self.owned[1], 0];
        let Some((visited, costs)) = &mut self.closed else { return Ok(()) };
        for Node { state, cost, .. } in &self.parents {
            match visited.insert(&View::new(problem), hash(state) as u32, state.clone())? {
                Some(at) if *cost < costs[at] => costs[at] = *cost,
                Some(_) => {}
                None => costs.push(*cost, &mut visited.lease)?,
            }
        }
        Ok(())
    }
}
