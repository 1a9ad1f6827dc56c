//! One best-first search, advanced a state at a time.
//!
//! States of equal priority leave the queue in batches. Their successors gather in a list while
//! their slots are prefetched, and are looked up when the batch ends. A search that still fits
//! in the cache does without batches.

use super::order::{Order, narrow};
use super::tree::{Deferred, NO_PARENT, SpareTree, Tree, Waiting};
use crate::problem::Cost;
use crate::problem::cost::is_clearly_less;
use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::ImplicitGraph;
use crate::run::{Claims, Error, Halt, MayHalt, Meter, Run, Stats, Unstored, valid};
use crate::store::dominance::Fronts;
use crate::store::visited::CACHED_STATES;
use crate::store::{Entry, Promotion, Queue, Visited, hash, prefetch, push_if};
use crate::strategy::path::refuted_heuristic;

struct Successor<S, C> {
    state: S,
    paid: C,
    step: C,
    parent: u32,
    hash: u32,
}

/// Set in a queued item that is a place among the deferred, and not a state's number.
const DEFERRED: u32 = !NO_PARENT;
const LARGEST_BATCH: usize = 32;

pub(crate) struct BestFirst<G: ImplicitGraph> {
    pub(crate) graph: G,
    pub(crate) tree: Tree<G::State, G::Cost>,
    pub(crate) meter: Meter,
    order: Order,
    queue: Queue,
    /// Entries of one priority that have left the queue, of which `pending` are still to close.
    batch: [Entry; LARGEST_BATCH],
    hashes: [u32; LARGEST_BATCH],
    pending: std::ops::Range<usize>,
    priority: u64,
    /// The key of the greatest total that could beat the incumbent.
    most: u64,
    /// The greatest priority that has left the queue.
    highest: u64,
    /// How many times a state has been closed.
    closed: usize,
    successors: Vec<Successor<G::State, G::Cost>>,
    unstored: Unstored,
    /// The successors looked up, until it is decided whether to defer them.
    lookups: Option<usize>,
    deferred: Option<Deferred<G::State, G::Cost>>,
    fronts: Option<Fronts<G::State>>,
    /// States met by a path whose cost overflows.
    too_far: Vec<G::State>,
    /// The least estimate of a closed state, narrowed, and that state.
    nearest: (u32, Option<u32>),
}

impl<G: ImplicitGraph> BestFirst<G> {
    /// `is_weighted` says that an array by rank is worth having, as most successors are then old.
    #[inline]
    pub(crate) fn new(
        graph: G,
        (order, is_weighted): (Order, bool),
        run: &Run,
        spare: SpareTree<G::State, G::Cost>,
    ) -> Result<Self, Halt> {
        let fewest = if is_weighted { 0 } else { usize::MAX };
        let promotion = Promotion::new(&graph, run, Visited::<G::State>::BITS, fewest);
        let fronts = graph.dominance().map(|_| Fronts::new(run));
        let mut search = Self {
            graph,
            tree: Tree::new(run, promotion, spare)?,
            meter: run.meter(),
            order,
            queue: Queue::default(),
            batch: [Entry::default(); LARGEST_BATCH],
            hashes: [0; LARGEST_BATCH],
            pending: 0..0,
            priority: 0,
            most: u64::MAX,
            highest: 0,
            unstored: Unstored::default(),
            closed: 0,
            successors: Vec::new(),
            lookups: None,
            deferred: None,
            fronts,
            too_far: Vec::new(),
            nearest: (u32::MAX, None),
        };
        let (zero, mut ending) = (G::Cost::ZERO, Ok(()));
        graph.roots(&mut |state| {
            let hash = hash(&state) as u32;
            let root = Successor { state, paid: zero, step: zero, parent: NO_PARENT, hash };
            ending = search.meter.tick().and_then(|()| search.enqueue(root, false));
            ending.is_ok()
        });
        ending.map(|()| search)
    }

    /// Lets successors wait in the queue without a look-up, where that pays. The tree then lacks
    /// some of the open states.
    pub(crate) fn allow_deferring(&mut self) {
        self.lookups = (!std::mem::needs_drop::<G::State>() && self.fronts.is_none()).then_some(0);
    }

    /// Whether the next call of [`front`](Self::front) looks at the queue.
    #[inline]
    pub(crate) fn is_between_batches(&self) -> bool {
        self.pending.is_empty()
    }

    /// The priority of the entry that comes out next, which was the least when its batch was
    /// taken; `None` when there is no state left.
    #[inline]
    pub(crate) fn front(&mut self) -> Result<Option<u64>, Halt> {
        if !self.pending.is_empty() {
            return Ok(Some(self.priority));
        } else if !self.is_direct() {
            return Ok(self.take_batch()?.then_some(self.priority));
        }
        match self.queue.take(&mut self.batch[..1], &mut self.tree.visited.lease)? {
            Some((priority, _)) => (self.priority, self.pending) = (priority, 0..1),
            None => return self.check_overflow().map(|()| None),
        }
        Ok(Some(self.priority))
    }

    /// Whether states leave the queue one at a time, and each successor is looked up as it comes.
    #[inline]
    fn is_direct(&self) -> bool {
        self.tree.len() < CACHED_STATES && self.successors.is_empty() && !self.prunes()
    }

    #[inline]
    fn prunes(&self) -> bool {
        self.graph.dominance().is_some() && self.fronts.is_some()
    }

    #[inline(never)]
    fn take_batch(&mut self) -> Result<bool, Halt> {
        self.relax()?;
        // A batch blurs the order among ties, so a small informed search takes one entry at a time.
        let size = match self.order {
            Order::Cost => LARGEST_BATCH,
            _ => (1 + self.closed / 1024).min(LARGEST_BATCH),
        };
        let Some((priority, count)) =
            self.queue.take(&mut self.batch[..size], &mut self.tree.visited.lease)?
        else {
            return self.check_overflow().map(|()| false);
        };
        (self.priority, self.pending) = (priority, 0..count);
        self.meter.ticks(count)?;
        if self.prefetches_links() {
            for entry in self.batch[..count].iter().filter(|entry| entry.item() < DEFERRED) {
                self.tree.prefetch(entry.item());
            }
        }
        if const { !std::mem::needs_drop::<G::State>() }
            && let Some(deferred) = &self.deferred
        {
            let place = |entry: Entry| entry.item().checked_sub(DEFERRED).map(|at| at as usize);
            for &entry in &self.batch[..count] {
                if let Some(at) = place(entry) {
                    prefetch(deferred.get(at));
                }
            }
            for turn in 0..count {
                if let Some(at) = place(self.batch[turn]) {
                    let Waiting { state, parent, .. } = deferred.get(at);
                    self.hashes[turn] = self.tree.visited.prepare(state);
                    prefetch(self.tree.state(*parent));
                }
            }
            // A state that has been reached before is compared with its copy in the tree.
            for (&entry, &hash) in self.batch[..count].iter().zip(&self.hashes) {
                if let Some(number) = place(entry).and_then(|_| self.tree.visited.likely(hash)) {
                    self.tree.prefetch(number as u32);
                }
            }
        }
        Ok(true)
    }

    /// Whether the search is ranked, and its open states are too many for the cache.
    #[inline]
    fn prefetches_links(&self) -> bool {
        self.tree.len() >= self.closed + CACHED_STATES && !self.tree.visited.is_hashed()
    }

    /// Looks up the successors that have gathered, and queues those that are new or cheaper.
    #[inline]
    pub(crate) fn relax(&mut self) -> MayHalt {
        let prefetches_links = self.prefetches_links();
        self.unstored = Unstored::default();
        if let Some(lookups) = &mut self.lookups {
            *lookups += self.successors.len();
            if self.tree.len() >= CACHED_STATES {
                let pays = 4 * self.tree.len() >= 3 * *lookups && self.tree.visited.is_hashed();
                (self.deferred, self.lookups) = (pays.then(Deferred::new), None);
            }
        }
        let (defers, mut successors) = (self.is_deferring(), std::mem::take(&mut self.successors));
        if prefetches_links {
            for successor in &successors {
                self.tree.prefetch_link(&self.graph, &successor.state);
            }
        }
        for successor in successors.drain(..) {
            self.enqueue(successor, defers)?;
        }
        self.successors = successors;
        Ok(())
    }

    /// A push costs more than the look-up that might avoid it, if the one is onto a heap or the
    /// other by rank.
    #[inline]
    fn is_deferring(&self) -> bool {
        self.deferred.is_some() && !self.queue.is_heap() && self.tree.visited.is_hashed()
    }

    /// Queues a successor that is new or cheaper or, if it `defers` the look-up, any.
    #[inline(always)]
    #[expect(clippy::inline_always, reason = "a call costs a tenth of a small search")]
    fn enqueue(&mut self, next: Successor<G::State, G::Cost>, defers: bool) -> MayHalt {
        let Self { graph, tree, order, .. } = self;
        let Successor { state, paid, step, parent, hash } = next;
        let Some(cost) = paid.checked_add(step).filter(|_| step.is_valid()) else {
            return self.note_too_far(state, step);
        };
        let (item, state) = if const { !std::mem::needs_drop::<G::State>() }
            && let Some(deferred) = self.deferred.as_mut().filter(|_| defers)
        {
            let at = deferred.put(Waiting { state, cost, parent }, &mut tree.visited.lease)?;
            if at >= NO_PARENT as usize {
                return Err(Halt::MEMORY);
            }
            (at as u32 | DEFERRED, &deferred.get(at).state)
        } else {
            if let (Some(dominance), Some(fronts)) = (graph.dominance(), &mut self.fronts)
                && !fronts.admit(&dominance, &state, cost.key(), graph.heap_bytes(&state))
            {
                return Ok(());
            }
            let reopens = *order != Order::Estimate;
            let Some(number) = tree.reach(graph, (hash, state), (cost, parent), reopens)? else {
                return Ok(());
            };
            (number, tree.state(number))
        };
        let estimate = if *order == Order::Cost { Cost::ZERO } else { graph.estimate(state) };
        let Some(total) = cost.checked_add(estimate).filter(|_| estimate.is_valid()) else {
            let state = (estimate != Cost::DEAD_END).then(|| state.clone());
            return state.map_or(Ok(()), |state| self.note_too_far(state, estimate));
        };
        if total.key() > self.most {
            return Ok(());
        }
        let (priority, tie) = order.priority(cost, estimate, total);
        self.queue.push(priority, Entry::new(tie, item), &mut self.tree.visited.lease)
    }

    /// Notes a state whose cost overflows with a last `term`, unless that is no cost.
    #[cold]
    fn note_too_far(&mut self, state: G::State, term: G::Cost) -> MayHalt {
        valid(term)?;
        self.tree.visited.lease.reserve(&mut self.too_far, 1)?;
        self.too_far.push(state);
        Ok(())
    }

    /// Running out of states proves nothing if one was met only at a cost that overflows.
    #[cold]
    fn check_overflow(&self) -> MayHalt {
        // An incumbent is better than any such path.
        for state in self.too_far.iter().filter(|_| self.most == u64::MAX) {
            if self.find_closed(state).is_none() {
                return Err(Error::CostOverflow.into());
            }
        }
        Ok(())
    }

    /// Closes the state at the [`front`](Self::front), and gives its number; `None` if it was
    /// closed before at a cost as low.
    #[inline]
    pub(crate) fn close_next(&mut self) -> Result<Option<u32>, Halt> {
        self.next_of_front().map_or(Ok(None), |(entry, hash)| self.close(entry, hash))
    }

    #[inline]
    fn next_of_front(&mut self) -> Option<(Entry, u32)> {
        match self.pending.next() {
            Some(turn) => {
                Some((self.batch[turn % LARGEST_BATCH], self.hashes[turn % LARGEST_BATCH]))
            }
            None if self.is_direct() => Some((self.queue.take_tied()?, 0)),
            None => None,
        }
    }

    #[inline]
    fn close(&mut self, entry: Entry, hash: u32) -> Result<Option<u32>, Halt> {
        let mut number = entry.item();
        if const { !std::mem::needs_drop::<G::State>() } && number >= DEFERRED {
            let Some(reached) = self.look_up(number - DEFERRED, hash)? else {
                return Ok(None);
            };
            number = reached;
        }
        if !self.tree.close(number) {
            return Ok(None);
        }
        self.closed += 1;
        let is_greedy = self.order == Order::Estimate;
        let estimate = if is_greedy { narrow::<G::Cost>(self.priority) } else { entry.tie() };
        if estimate < self.nearest.0 {
            self.nearest = (estimate, Some(number));
        }
        Ok(Some(number))
    }

    #[inline]
    fn look_up(&mut self, at: u32, hash: u32) -> Result<Option<u32>, Halt> {
        let Some(deferred) = &mut self.deferred else { return Ok(None) };
        let Waiting { state, cost, parent } = deferred.take(at as usize);
        self.tree.reach(&self.graph, (hash, state), (cost, parent), self.order != Order::Estimate)
    }

    /// Expands a closed state. In a large search, the end of the batch looks its successors up.
    #[inline]
    pub(crate) fn expand(&mut self, number: u32) -> MayHalt {
        self.meter.expand()?;
        let is_direct = self.is_direct();
        if const { !std::mem::needs_drop::<G::State>() } && is_direct {
            return self.expand_directly(number);
        }
        self.gather(number, is_direct)
    }

    /// Lists successors without looking them up. It is out of line, to keep a small search's loop short.
    #[inline(never)]
    fn gather(&mut self, number: u32, is_direct: bool) -> MayHalt {
        let is_deferring = self.is_deferring();
        let Self { graph, tree, successors, unstored, meter, .. } = self;
        let (state, paid, mut count) = (tree.state(number), tree.cost(number), 0);
        let before = tree.state(tree.parent(number).unwrap_or(number));
        graph.neighbours(state, |step, state| {
            count += 1;
            if !unstored.admits(graph.heap_bytes(&state), meter.run()) {
                return;
            }
            // The move back needs no look-up.
            let is_onward = state != *before;
            let hash = if is_deferring { 0 } else { tree.visited.prepare(&state) };
            push_if(successors, Successor { state, paid, step, parent: number, hash }, is_onward);
        });
        self.meter.generate(count);
        let is_large = self.unstored.is_large()?;
        if const { std::mem::needs_drop::<G::State>() } && is_direct {
            let mut successors = std::mem::take(&mut self.successors);
            successors.drain(..).try_for_each(|successor| self.enqueue(successor, false))?;
            (self.successors, self.unstored) = (successors, Unstored::default());
        }
        if is_large { self.relax() } else { Ok(()) }
    }

    /// Plain data is cheap to copy, so the tree can grow while a state's successors are listed.
    #[inline]
    fn expand_directly(&mut self, parent: u32) -> MayHalt {
        let (state, paid) = (self.tree.state(parent).clone(), self.tree.cost(parent));
        let before = self.tree.state(self.tree.parent(parent).unwrap_or(parent)).clone();
        let (graph, mut count, mut fault) = (self.graph, 0, None);
        graph.neighbours(
            &state,
            #[inline(always)]
            |step, state| {
                count += 1;
                if state == before || fault.is_some() {
                    return;
                }
                let successor = Successor { hash: hash(&state) as u32, state, paid, step, parent };
                if let Err(halt) = self.enqueue(successor, false) {
                    fault = Some(halt);
                }
            },
        );
        self.meter.generate(count);
        self.lookups = self.lookups.map(|lookups| lookups + count.saturating_sub(1));
        fault.map_or(Ok(()), Err)
    }

    /// A state's number, if it has been reached.
    #[inline]
    pub(crate) fn find(&self, state: &G::State) -> Option<u32> {
        let number = self.tree.visited.find(&self.graph, state)?;
        // A halt may have come between storing the state and its cost.
        (number < self.tree.len()).then_some(number as u32)
    }

    pub(crate) fn find_closed(&self, state: &G::State) -> Option<u32> {
        self.find(state).filter(|&number| self.tree.is_closed(number))
    }

    /// The closed state that the heuristic rates nearest to a goal, if the search is informed.
    pub(crate) fn nearest(&self) -> Option<u32> {
        self.nearest.1.filter(|_| self.order != Order::Cost)
    }

    /// What the search has proved by itself, or zero.
    pub(crate) fn reached(&self) -> G::Cost {
        self.order.bound(self.priority).unwrap_or(Cost::ZERO)
    }

    /// The run's work so far.
    pub(crate) fn stats(&self) -> Stats {
        self.tree.visited.lease.note_peak();
        self.meter.stats()
    }

    /// Expands states in order of priority until one is a goal, and gives that. It records the
    /// bound, and ends with `None` once that leaves nothing to search for, or `budget` is spent.
    #[inline(never)]
    pub(crate) fn find_goal(
        &mut self,
        claims: &Claims<G::Cost>,
        budget: &mut u64,
        mut is_goal: impl FnMut(&G::State) -> Result<bool, Halt>,
    ) -> Result<Option<u32>, Halt> {
        let (order, mut highest) = (self.order, 0);
        self.most = claims.incumbent_key().map_or(u64::MAX, |key| key.saturating_sub(1));
        let prove = |front| order.bound(front).into_iter().for_each(|it| claims.prove_bound(it));
        let mut search = || {
            while *budget > 0 {
                let Some(front) = self.front()? else {
                    // Greedy search reopens no state, so it may have pruned by too high a cost.
                    if order != Order::Estimate || self.most == u64::MAX {
                        claims.prove_complete();
                    }
                    break;
                };
                if front > highest {
                    highest = front;
                    if order.bound(front).is_some_and(|bound| claims.is_ended_by(bound)) {
                        break;
                    }
                }
                while let Some((entry, hash)) = self.next_of_front() {
                    let Some(number) = self.close(entry, hash)? else { continue };
                    if is_goal(self.tree.state(number))? {
                        return Ok(Some(number));
                    }
                    self.expand(number)?;
                    *budget -= 1;
                    if budget.is_multiple_of(4096) {
                        prove(highest);
                        break;
                    }
                }
            }
            Ok(None)
        };
        let ending = search();
        prove(highest);
        self.highest = self.highest.max(highest);
        match ending {
            // With an admissible heuristic, no total above the goal's cost comes before it.
            Ok(Some(goal))
                if order == Order::Total && self.highest > self.tree.cost(goal).key() =>
            {
                self.test_estimates(goal).map(|()| Some(goal))
            }
            ending => ending,
        }
    }

    /// Fails if a state on the path to a goal has an estimate above the cost that is left.
    #[cold]
    fn test_estimates(&self, goal: u32) -> MayHalt {
        let (tree, total) = (&self.tree, self.tree.cost(goal));
        let mut path = std::iter::successors(Some(goal), |&number| tree.parent(number));
        while let Some(number) = path.next() {
            let (paid, estimate) = (tree.cost(number), self.graph.estimate(tree.state(number)));
            if paid.checked_add(estimate).is_some_and(|sum| is_clearly_less(total, sum)) {
                return Err(refuted_heuristic(path.count(), [paid, estimate, total]));
            }
        }
        Ok(())
    }
}
