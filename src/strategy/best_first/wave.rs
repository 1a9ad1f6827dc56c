//! One front of a best-first search, advanced a state at a time.
//!
//! A successor goes into the queue unchecked, and is looked up only when it comes out. Most never
//! do, and those that do come out in batches whose slots are prefetched together.

use super::Order;
use super::closed::{Closed, NO_PARENT};
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, HeapLease, Meter, Run};
use crate::store::{Queue, hash, push_if};
use crate::strategy::heading::Heading;
use crate::strategy::path::Adder;

struct Entry<S, C> {
    state: S,
    cost: C,
    parent: u32,
}

type Hashed<S, C> = (u32, Entry<S, C>);

/// A state that has come out of the queue at a lower cost than ever before.
#[derive(Clone, Copy)]
pub(crate) struct Node<C> {
    pub(crate) id: u32,
    pub(crate) cost: C,
    parent: u32,
}

pub(crate) struct Wave<'p, P: SearchProblem> {
    heading: Heading<'p, P>,
    closed: Closed<'p, P>,
    open: Open<P::State, P::Cost>,
    /// Entries of priority `batch_priority` that have left the queue, last first.
    batch: Vec<Hashed<P::State, P::Cost>>,
    batch_priority: u64,
    successors: Vec<(P::Cost, P::State)>,
    meter: Meter,
}

struct Open<S, C> {
    order: Order,
    queue: Queue<Entry<S, C>>,
    heap: HeapLease,
    adder: Adder,
}

const LARGEST_BATCH: usize = 32;

impl<S, C: Cost> Open<S, C> {
    #[inline]
    fn push<P>(&mut self, problem: &P, entry: Entry<S, C>) -> Result<(), Halt>
    where
        P: SearchProblem<State = S, Cost = C>,
    {
        let heuristic = problem.heuristic().filter(|_| self.order != Order::Cost);
        let estimate = heuristic.map_or(C::ZERO, |heuristic| heuristic(&entry.state));
        let Some(total) = self.adder.add(entry.cost, estimate) else { return Ok(()) };
        self.heap.add(problem.heap_bytes(&entry.state));
        // Of two states with one priority, the deeper has the smaller estimate.
        let tie = if self.order == Order::Estimate { 0 } else { estimate.key() };
        self.queue.push(self.order.priority(entry.cost, estimate, total), tie, entry)
    }
}

impl<'p, P: SearchProblem> Wave<'p, P> {
    pub(crate) fn new(heading: Heading<'p, P>, order: Order, run: &Run) -> Result<Self, Halt> {
        let mut closed = Closed::new(heading.problem, order != Order::Estimate, run)?;
        let mut open = Open {
            order,
            queue: Queue::new(run),
            heap: HeapLease::new(run),
            adder: Adder::default(),
        };
        for state in heading.roots() {
            if closed.admits(&state, P::Cost::ZERO, false)? {
                open.push(
                    heading.problem,
                    Entry { state, cost: P::Cost::ZERO, parent: NO_PARENT },
                )?;
            }
        }
        open.adder.check()?;
        let (batch, successors) = (Vec::new(), Vec::new());
        Ok(Self { heading, closed, open, batch, batch_priority: 0, successors, meter: run.meter() })
    }

    /// The priority of the entry that comes out next. It was the least when its batch was taken.
    #[inline]
    pub(crate) fn front(&mut self) -> Option<u64> {
        if self.batch.is_empty() {
            self.take_batch()?;
        }
        Some(self.batch_priority)
    }

    fn take_batch(&mut self) -> Option<()> {
        self.batch_priority = self.open.queue.peek()?;
        // A batch blurs the order among ties, so a small informed search takes one entry at a time.
        let size = match self.open.order {
            Order::Cost => LARGEST_BATCH,
            _ => (1 + self.closed.len() / 1024).min(LARGEST_BATCH),
        };
        while self.batch.len() < size
            && let Some(entry) = self.open.queue.pop_at(self.batch_priority)
        {
            let hash = hash(&entry.state) as u32;
            self.closed.prefetch(hash);
            self.batch.push((hash, entry));
        }
        self.batch.reverse();
        Some(())
    }

    /// Takes out the entry at the [`front`](Self::front); `None` if it is no better than an earlier.
    #[inline]
    pub(crate) fn settle(&mut self) -> Result<Option<Node<P::Cost>>, Halt> {
        self.meter.tick()?;
        let Some((hash, Entry { state, cost, parent })) = self.batch.pop() else { return Ok(None) };
        self.open.heap.remove(self.heading.problem.heap_bytes(&state));
        Ok(self.closed.settle(hash, state, cost, parent)?.map(|id| Node { id, cost, parent }))
    }

    /// Queues a node's successors, and shows each to `visit` with its cost.
    #[inline]
    pub(crate) fn expand(
        &mut self,
        node: Node<P::Cost>,
        mut visit: impl FnMut(&P::State, P::Cost),
    ) -> Result<(), Halt> {
        self.meter.expand()?;
        let (state, mut count) = (self.closed.state(node.id), 0);
        let before = if node.parent == NO_PARENT { state } else { self.closed.state(node.parent) };
        self.heading.neighbours(state, |step, next| {
            count += 1;
            let onward = next != *before;
            push_if(&mut self.successors, (step, next), onward);
        });
        self.meter.generate(count);
        for (step, state) in self.successors.drain(..) {
            let Some(cost) = self.open.adder.add(node.cost, step) else { continue };
            visit(&state, cost);
            if self.closed.admits(&state, cost, self.open.queue.is_heap())? {
                self.open.push(self.heading.problem, Entry { state, cost, parent: node.id })?;
            }
        }
        self.open.heap.commit()?;
        self.open.adder.check()
    }

    #[inline]
    pub(crate) fn state(&self, id: u32) -> &P::State {
        self.closed.state(id)
    }

    /// A state's id and cost, if it has been settled.
    #[inline]
    pub(crate) fn settled(&self, state: &P::State) -> Option<(u32, P::Cost)> {
        self.closed.find(state)
    }

    /// The states from a settled one back to a root.
    pub(crate) fn trail(&self, id: u32) -> Vec<&P::State> {
        self.closed.trail(id)
    }

    pub(crate) fn adder(&mut self) -> &mut Adder {
        &mut self.open.adder
    }
}
