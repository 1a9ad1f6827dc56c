//! The moves that a search has yet to try.

use fastrand::Rng;

use super::rules::{Rules, Score};
use super::trail::Trail;
use crate::problem::{Cost, InPlace, SearchProblem, moves};
use crate::run::{Halt, Meter, Run, Unstored, footprint, valid};

pub(super) struct Branch<A> {
    /// The length of the trail where the move is to be made.
    pub(super) depth: usize,
    /// The best score of a solution that makes it.
    pub(super) bound: Score,
    /// Whether the bound is that of the move's own target, and not only inherited.
    pub(super) is_rated: bool,
    pub(super) action: A,
}

/// A stack with the deepest branches on top, and the next to try on top of those.
pub(super) struct Branches<P: SearchProblem> {
    pub(super) list: Vec<Branch<P::Action>>,
    /// The state that each leads to. Empty if the problem moves in place.
    pub(super) targets: Vec<P::State>,
    /// The heap memory that the targets own.
    pub(super) owned: usize,
}

/// A branch, with its target unless the problem moves in place.
type Move<P> = (Branch<<P as SearchProblem>::Action>, Option<<P as SearchProblem>::State>);

/// Up to this many branches are sorted by insertion.
const FEW: usize = 24;

impl<P: SearchProblem> Branches<P> {
    pub(super) fn new() -> Self {
        Self { list: Vec::with_capacity(32), targets: Vec::new(), owned: 0 }
    }

    /// Adds the moves from the trail's end, the last on top.
    #[inline]
    pub(super) fn add(
        &mut self,
        trail: &Trail<'_, P>,
        bound: Score,
        run: &Run,
    ) -> Result<(), Halt> {
        let (problem, depth, mut unstored) = (trail.problem, trail.depth(), Unstored::default());
        let branch = |action| Branch { depth, bound, is_rated: false, action };
        match problem.in_place() {
            Some(moves) => moves.actions(&trail.end, |action| self.list.push(branch(action))),
            None => problem.successors(&trail.end, |action, target| {
                if unstored.admits(problem.heap_bytes(&target), run) {
                    self.list.push(branch(action));
                    self.targets.push(target);
                }
            }),
        }
        unstored.is_large()?;
        self.owned += unstored.bytes();
        Ok(())
    }

    /// Puts the branches from `first` on in the problem's own order, or else in a random one.
    #[inline]
    pub(super) fn arrange(&mut self, first: usize, random: Option<&mut Rng>) {
        let end = self.list.len();
        match random {
            Some(random) => (first + 1..end).for_each(|at| self.swap(at, random.usize(first..=at))),
            None => (0..(end - first) / 2).for_each(|n| self.swap(first + n, end - 1 - n)),
        }
    }

    /// Bounds each branch from `first` on, drops those below `least`, and puts the best on top.
    pub(super) fn rate(
        &mut self,
        first: usize,
        trail: &mut Trail<'_, P>,
        (rules, least): (Rules, Score),
        meter: &mut Meter,
    ) -> Result<(), Halt> {
        let (problem, inherited, mut kept) = (trail.problem, self.list[first].bound, first);
        for at in first..self.list.len() {
            meter.tick()?;
            let action = &self.list[at].action;
            let step = valid(moves::cost(problem, &trail.end, action))?;
            // An overflow matters only if the move is made.
            let bound = match (trail.cost().checked_add(step), problem.in_place()) {
                (None, _) => Some(inherited),
                (Some(cost), None) => rules.bound(problem, &self.targets[at], cost)?,
                (Some(cost), Some(moves)) => {
                    moves.apply(&mut trail.end, action);
                    let bound = rules.bound(problem, &trail.end, cost);
                    moves.undo(&mut trail.end, action);
                    bound?
                }
            };
            if let Some(bound) = bound.filter(|&bound| bound >= least) {
                (self.list[at].bound, self.list[at].is_rated) = (bound, true);
                self.swap(kept, at);
                kept += 1;
            }
        }
        while self.list.len() > kept {
            self.pop(problem);
        }
        self.sort(first);
        for branch in &mut self.list[first..] {
            branch.bound = branch.bound.min(inherited);
        }
        Ok(())
    }

    /// A stable sort by bound.
    fn sort(&mut self, first: usize) {
        if self.list.len() - first > FEW {
            let mut bounds = Vec::new();
            for branch in &self.list[first..] {
                bounds.push(branch.bound);
            }
            return sort_by_swaps(&bounds, &mut |a, b| self.swap(first + a, first + b));
        }
        for mut at in first + 1..self.list.len() {
            while at > first && self.list[at - 1].bound > self.list[at].bound {
                self.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.list.swap(a, b);
        if !self.targets.is_empty() {
            self.targets.swap(a, b);
        }
    }

    #[inline]
    pub(super) fn pop(&mut self, problem: &P) -> Option<Move<P>> {
        let branch = self.list.pop()?;
        let target = if problem.in_place().is_some() { None } else { self.targets.pop() };
        if let Some(target) = &target {
            self.owned -= footprint(problem.heap_bytes(target));
        }
        Some((branch, target))
    }

    /// Drops the branches on top whose bound is below `least`, and gives the depth of the next.
    #[inline]
    pub(super) fn next_depth(&mut self, problem: &P, least: Score) -> Option<usize> {
        while self.list.last()?.bound < least {
            self.pop(problem);
        }
        self.list.last().map(|branch| branch.depth)
    }

    /// Takes out the better half of the shallowest branches that reach `least`, since the most work
    /// lies there. It never takes the top one.
    pub(super) fn split(&mut self, problem: &P, least: Score) -> Option<Self> {
        let others = self.list.split_last()?.1;
        let first = others.iter().position(|branch| branch.bound >= least)?;
        let end = others.partition_point(|branch| branch.depth <= others[first].depth);
        let half = first.midpoint(end)..end;
        let mut taken = Self::new();
        taken.list.extend(self.list.drain(half.clone()));
        if problem.in_place().is_none() {
            for target in self.targets.drain(half) {
                taken.owned += footprint(problem.heap_bytes(&target));
                taken.targets.push(target);
            }
        }
        self.owned -= taken.owned;
        Some(taken)
    }

    pub(super) fn bytes(&self) -> usize {
        self.list.capacity() * size_of::<Branch<P::Action>>()
            + self.targets.capacity() * size_of::<P::State>()
            + self.owned
    }
}

/// Makes the swaps that sort a list with these keys, keeping equal ones in order.
fn sort_by_swaps(keys: &[Score], swap: &mut dyn FnMut(usize, usize)) {
    let mut sorted: Vec<_> = keys.iter().copied().zip(0..).collect();
    sorted.sort_unstable();
    for first in 0..sorted.len() {
        let mut at = first;
        while let source = std::mem::replace(&mut sorted[at].1, at)
            && source != first
            && source != at
        {
            swap(at, source);
            at = source;
        }
    }
}
