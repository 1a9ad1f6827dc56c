//! The current path of a backtracking search, and the moves from it that are yet to be tried.

use std::sync::Arc;

use fastrand::Rng;

use super::rules::{Rules, Score, may_cycle};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, InPlace, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Halt, MayHalt, Meter, Run, Unstored, add, footprint, valid};
use crate::store::hash;
use crate::strategy::path::Ancestors;

/// Up to this many branches are sorted by insertion.
const FEW: usize = 24;

pub(super) struct Branch<A> {
    /// The length of the trail where the move is to be made.
    pub(super) depth: usize,
    /// The best score of a solution that makes it.
    pub(super) bound: Score,
    /// Whether the bound is that of the move's own target, and not only inherited.
    pub(super) is_rated: bool,
    pub(super) action: A,
}

/// A branch, with its target unless the problem moves in place.
type Move<P> = (Branch<<P as SearchProblem>::Action>, Option<<P as SearchProblem>::State>);

pub(super) struct Trail<'p, P: SearchProblem> {
    pub(super) problem: &'p P,
    /// `None` in a count, which writes out no solution and so need not copy its start.
    pub(super) start: Option<Arc<P::State>>,
    pub(super) end: P::State,
    /// Each action, with the cost of the path up to and including it.
    pub(super) made: Vec<(P::Action, P::Cost)>,
    /// The states before the end. Empty if the problem is acyclic and moves in place.
    earlier: Vec<P::State>,
    /// Empty if the problem is acyclic.
    ancestors: Ancestors,
    /// A stack with the deepest on top, and the next to try on top of those.
    pub(super) branches: Vec<Branch<P::Action>>,
    /// The state that each branch leads to. Empty if the problem moves in place.
    pub(super) targets: Vec<P::State>,
    /// The heap memory that `earlier` and `targets` own.
    pub(super) owned: usize,
}

impl<'p, P: SearchProblem> Trail<'p, P> {
    /// The path that makes these moves of a solution.
    pub(super) fn new(
        problem: &'p P,
        rules: Rules,
        start: Arc<P::State>,
        actions: Vec<P::Action>,
    ) -> Result<Self, Halt> {
        let mut trail = Self {
            problem,
            start: (!rules.is_counting()).then(|| Arc::clone(&start)),
            end: Arc::unwrap_or_clone(start),
            made: Vec::with_capacity(64),
            earlier: Vec::new(),
            ancestors: Ancestors::default(),
            branches: Vec::with_capacity(32),
            targets: Vec::new(),
            owned: 0,
        };
        trail.arrive();
        for action in actions {
            if may_cycle(problem) || problem.in_place().is_none() {
                trail.keep(trail.end.clone());
            }
            let Some(step) = moves::play(problem, &mut trail.end, &action) else {
                return Err(Halt::invalid("the problem refuses a move that it has offered"));
            };
            trail.made.push((action, add(trail.cost(), step)?));
            trail.arrive();
        }
        Ok(trail)
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.made.len()
    }

    #[inline]
    pub(super) fn cost(&self) -> P::Cost {
        self.made.last().map_or(P::Cost::ZERO, |last| last.1)
    }

    /// The score of a solution that ends here.
    #[inline]
    pub(super) fn score(&self, rules: Rules) -> Score {
        rules.score(self.cost().key())
    }

    /// The first `depth` moves.
    pub(super) fn prefix(&self, depth: usize) -> Option<SolutionOf<P>> {
        let actions: Vec<_> = self.made[..depth].iter().map(|made| made.0.clone()).collect();
        let cost = self.made[..depth].last().map_or(P::Cost::ZERO, |last| last.1);
        Some(Solution::new(self.start.as_deref()?.clone(), actions, cost))
    }

    /// Makes a move, and says whether the new end is already on the path. The state that it leads
    /// `to` is given unless the problem moves in place.
    #[inline]
    pub(super) fn push(&mut self, action: P::Action, to: Option<P::State>, cost: P::Cost) -> bool {
        if let Some(moves) = self.problem.in_place() {
            if may_cycle(self.problem) {
                self.keep(self.end.clone());
            }
            moves.apply(&mut self.end, &action);
        } else if let Some(target) = to {
            let left = std::mem::replace(&mut self.end, target);
            self.keep(left);
        }
        self.made.push((action, cost));
        self.arrive()
    }

    #[inline]
    fn keep(&mut self, state: P::State) {
        self.owned += self.footprint(&state);
        self.earlier.push(state);
    }

    #[inline]
    fn footprint(&self, state: &P::State) -> usize {
        footprint(self.problem.heap_bytes(state))
    }

    /// Notes a new end, and says whether it is already on the path.
    #[inline]
    fn arrive(&mut self) -> bool {
        let is_same = |depth: usize| self.earlier[depth] == self.end;
        may_cycle(self.problem) && self.ancestors.push(hash(&self.end), is_same).is_some()
    }

    /// Takes back the last move.
    #[inline]
    pub(super) fn pop(&mut self) {
        let Some((action, _)) = self.made.pop() else { return };
        let moves = self.problem.in_place();
        if may_cycle(self.problem) {
            self.ancestors.pop();
        }
        if let Some(moves) = &moves {
            moves.undo(&mut self.end, &action);
        }
        if (moves.is_none() || may_cycle(self.problem))
            && let Some(state) = self.earlier.pop()
        {
            self.owned = self.owned.saturating_sub(self.footprint(&state));
            if moves.is_none() {
                self.end = state;
            }
        }
    }

    #[inline]
    pub(super) fn back_to(&mut self, depth: usize) {
        while self.depth() > depth {
            self.pop();
        }
    }

    /// Adds a branch for each move from the end, the last on top.
    #[inline]
    pub(super) fn branch(&mut self, bound: Score, run: &Run) -> MayHalt {
        let (problem, depth, mut unstored) = (self.problem, self.depth(), Unstored::default());
        let branch = |action| Branch { depth, bound, is_rated: false, action };
        match problem.in_place() {
            Some(moves) => moves.actions(&self.end, |action| self.branches.push(branch(action))),
            None => problem.successors(&self.end, |action, target| {
                if unstored.admits(problem.heap_bytes(&target), run) {
                    self.branches.push(branch(action));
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
        let end = self.branches.len();
        match random {
            Some(random) => (first + 1..end).for_each(|at| self.swap(at, random.usize(first..=at))),
            None => (0..(end - first) / 2).for_each(|n| self.swap(first + n, end - 1 - n)),
        }
    }

    /// Bounds each branch from `first` on, drops those below `least`, and puts the best on top.
    pub(super) fn rate(
        &mut self,
        first: usize,
        rules: Rules,
        least: Score,
        meter: &mut Meter,
    ) -> MayHalt {
        let (problem, inherited, mut kept) = (self.problem, self.branches[first].bound, first);
        for at in first..self.branches.len() {
            meter.tick()?;
            let action = &self.branches[at].action;
            let step = valid(moves::cost(problem, &self.end, action))?;
            // An overflow matters only if the move is made.
            let bound = match (self.cost().checked_add(step), problem.in_place()) {
                (None, _) => Some(inherited),
                (Some(cost), None) => rules.bound(problem, &self.targets[at], cost)?,
                (Some(cost), Some(moves)) => {
                    moves.apply(&mut self.end, action);
                    let bound = rules.bound(problem, &self.end, cost);
                    moves.undo(&mut self.end, action);
                    bound?
                }
            };
            if let Some(bound) = bound.filter(|&bound| bound >= least) {
                (self.branches[at].bound, self.branches[at].is_rated) = (bound, true);
                self.swap(kept, at);
                kept += 1;
            }
        }
        while self.branches.len() > kept {
            self.pop_branch();
        }
        self.sort(first);
        for branch in &mut self.branches[first..] {
            branch.bound = branch.bound.min(inherited);
        }
        Ok(())
    }

    /// A stable sort by bound.
    fn sort(&mut self, first: usize) {
        if self.branches.len() - first > FEW {
            let bounds = self.branches[first..].iter().map(|branch| branch.bound).collect();
            return sort_by_swaps(bounds, &mut |a, b| self.swap(first + a, first + b));
        }
        for mut at in first + 1..self.branches.len() {
            while at > first && self.branches[at - 1].bound > self.branches[at].bound {
                self.swap(at - 1, at);
                at -= 1;
            }
        }
    }

    #[inline]
    fn swap(&mut self, a: usize, b: usize) {
        self.branches.swap(a, b);
        if !self.targets.is_empty() {
            self.targets.swap(a, b);
        }
    }

    #[inline]
    pub(super) fn pop_branch(&mut self) -> Option<Move<P>> {
        let branch = self.branches.pop()?;
        let target = if self.problem.in_place().is_some() { None } else { self.targets.pop() };
        if let Some(target) = &target {
            self.owned = self.owned.saturating_sub(self.footprint(target));
        }
        Some((branch, target))
    }

    /// Drops the branches on top whose bound is below `least`, and gives the depth of the next.
    #[inline]
    pub(super) fn next_depth(&mut self, least: Score) -> Option<usize> {
        while self.branches.last()?.bound < least {
            self.pop_branch();
        }
        self.branches.last().map(|branch| branch.depth)
    }

    /// Takes out the better half of the shallowest branches that reach `least`, since the most work
    /// lies there, with a copy of the path to them. It never takes the top one.
    pub(super) fn split(&mut self, least: Score) -> Option<Self> {
        let others = self.branches.split_last()?.1;
        let first = others.iter().position(|branch| branch.bound >= least)?;
        let depth = others[first].depth;
        let end = others.partition_point(|branch| branch.depth <= depth);
        let half = first.midpoint(end)..end;
        let targets = if self.targets.is_empty() { 0..0 } else { half.clone() };
        let mut other = Self {
            start: self.start.clone(),
            end: self.end.clone(),
            made: self.made.clone(),
            earlier: self.earlier.clone(),
            ancestors: self.ancestors.clone(),
            branches: self.branches.drain(half).collect(),
            targets: self.targets.drain(targets).collect(),
            ..*self
        };
        other.back_to(depth);
        for trail in [self, &mut other] {
            trail.owned = 0;
            for state in trail.earlier.iter().chain(&trail.targets) {
                trail.owned += trail.footprint(state);
            }
        }
        Some(other)
    }

    /// The number of moves that the lists have room for.
    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.made.capacity() + self.branches.capacity()
    }

    pub(super) fn bytes(&self) -> usize {
        self.made.capacity() * size_of::<(P::Action, P::Cost)>()
            + self.branches.capacity() * size_of::<Branch<P::Action>>()
            + (self.earlier.capacity() + self.targets.capacity()) * size_of::<P::State>()
            + self.ancestors.bytes()
            + self.owned
            + self.footprint(&self.end)
    }
}

/// Makes the swaps that sort a list with these keys, keeping equal ones in order.
fn sort_by_swaps(keys: Vec<Score>, swap: &mut dyn FnMut(usize, usize)) {
    let mut sorted: Vec<_> = keys.into_iter().zip(0..).collect();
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
