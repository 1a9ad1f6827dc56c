//! The paths that begin with a given one: a trail, and the branches that still hang from it.

use fastrand::Rng;

use super::trail::{Move, Trail};
use crate::problem::{SearchProblem, SolutionOf};
use crate::run::{Halt, HeapLease, Lease, Meter, Run};

/// The most that any solution beyond some point can cost, as a cost's key.
pub(super) type Promise = u64;

/// The promise of a path of which nothing is known.
pub(super) const BOUNDLESS: Promise = Promise::MAX;

/// A path whose continuations are yet to be searched.
pub(super) struct Task<P: SearchProblem> {
    pub(super) path: SolutionOf<P>,
    pub(super) promise: Promise,
}

/// A move that has been put off.
struct Branch<P: SearchProblem> {
    /// The length of the trail where it is to be made.
    depth: usize,
    step: Move<P>,
    promise: Promise,
}

/// A depth-first search below one task.
pub(super) struct Subtree<'p, P: SearchProblem> {
    problem: &'p P,
    pub(super) trail: Trail<'p, P>,
    /// The promise of the trail's end, until it has been expanded.
    unexpanded: Option<Promise>,
    /// Deeper branches lie above shallower ones, and the best of each depth on top.
    branches: Vec<Branch<P>>,
    moves: Vec<Move<P>>,
    lease: Lease,
    heap: HeapLease,
}

impl<'p, P: SearchProblem> Subtree<'p, P> {
    /// Stands at the end of the task's path.
    pub(super) fn new(problem: &'p P, task: &Task<P>, run: &Run) -> Result<Self, Halt> {
        let mut trail = Trail::new(problem, task.path.start().clone(), run);
        task.path.actions().try_for_each(|action| trail.follow(&action))?;
        Ok(Self {
            problem,
            trail,
            unexpanded: Some(task.promise),
            branches: Vec::new(),
            moves: Vec::new(),
            lease: run.lease(),
            heap: HeapLease::new(run),
        })
    }

    /// Adds a branch for each move from the trail's end to which `rate` gives a promise. The
    /// greatest promise is taken first, and ties fall by the `dice`, or else in the problem's own order.
    #[inline]
    pub(super) fn expand(
        &mut self,
        meter: &mut Meter,
        dice: Option<&mut Rng>,
        mut rate: impl FnMut(&P::State, P::Cost) -> Result<Option<Promise>, Halt>,
    ) -> Result<(), Halt> {
        let Some(inherited) = self.unexpanded else { return Ok(()) };
        meter.expand()?;
        self.moves.clear();
        self.trail.moves(&mut self.moves);
        if let Some(dice) = dice {
            dice.shuffle(&mut self.moves);
        }
        meter.generate(self.moves.len());
        self.lease.reserve(&mut self.branches, self.moves.len())?;
        let (first, depth) = (self.branches.len(), self.trail.depth());
        while let Some(mut step) = self.moves.pop() {
            meter.tick()?;
            if let Some(promise) = self.trail.preview(&mut step, &mut rate)? {
                self.heap.add(step.owned_bytes(self.problem));
                self.branches.push(Branch { depth, step, promise });
            }
        }
        let added = &mut self.branches[first..];
        added.sort_by_key(|branch| branch.promise);
        for branch in added {
            branch.promise = branch.promise.min(inherited);
        }
        self.unexpanded = None;
        self.heap.commit()
    }

    /// Drops the branches on top whose promise is below `least`, and gives the depth of the next.
    #[inline]
    pub(super) fn next_depth(&mut self, least: Promise) -> Option<usize> {
        while let Some(branch) = self.branches.pop_if(|branch| branch.promise < least) {
            self.heap.remove(branch.step.owned_bytes(self.problem));
        }
        self.branches.last().map(|branch| branch.depth)
    }

    /// Goes back to the next branch and takes it; `false` if there is none.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool, Halt> {
        let Some(Branch { depth, step, promise }) = self.branches.pop() else { return Ok(false) };
        self.unexpanded = Some(promise);
        self.heap.remove(step.owned_bytes(self.problem));
        self.trail.retreat(depth);
        self.trail.push(step)?;
        Ok(true)
    }

    /// Gives up the best of the shallowest branches that promise `least` or more, since the most
    /// work lies there. It never gives up the last.
    pub(super) fn split(&mut self, least: Promise) -> Option<Task<P>> {
        let others = &self.branches[..self.branches.len().saturating_sub(1)];
        let depth = others.iter().find(|branch| branch.promise >= least)?.depth;
        let best = others.partition_point(|branch| branch.depth <= depth) - 1;
        let Branch { step, promise, .. } = self.branches.remove(best);
        self.heap.remove(step.owned_bytes(self.problem));
        Some(Task { path: self.trail.prefix_with(depth, &step), promise })
    }

    /// The greatest promise of all that is left to search.
    pub(super) fn promise(&self) -> Option<Promise> {
        self.branches.iter().map(|branch| branch.promise).chain(self.unexpanded).max()
    }
}
