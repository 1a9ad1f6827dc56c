//! The current path of a backtracking search.

use std::sync::Arc;

use super::ancestors::Ancestors;
use crate::problem::{Cost, InPlace, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Halt, add, footprint};
use crate::store::hash;

/// A path that grows and shrinks at its end.
pub(super) struct Trail<'p, P: SearchProblem> {
    pub(super) problem: &'p P,
    start: Arc<P::State>,
    pub(super) end: P::State,
    /// Each action, with the cost of the path up to and including it.
    made: Vec<(P::Action, P::Cost)>,
    /// The states before the end. Empty if the problem is acyclic and moves in place.
    earlier: Vec<P::State>,
    /// Empty if the problem is acyclic.
    ancestors: Ancestors,
    /// The heap memory that `earlier` owns.
    pub(super) owned: usize,
}

impl<'p, P: SearchProblem> Trail<'p, P> {
    pub(super) fn new(problem: &'p P, start: Arc<P::State>) -> Self {
        let (end, mut ancestors) = (P::State::clone(&start), Ancestors::default());
        if may_cycle(problem) {
            ancestors.push(hash(&end), |_| false);
        }
        let (made, earlier) = (Vec::with_capacity(64), Vec::new());
        Self { problem, start, end, made, earlier, ancestors, owned: 0 }
    }

    /// A copy of the first `depth` moves.
    pub(super) fn fork(&self, depth: usize) -> Self {
        let mut copy = Self {
            start: Arc::clone(&self.start),
            end: self.end.clone(),
            made: self.made.clone(),
            earlier: self.earlier.clone(),
            ancestors: self.ancestors.clone(),
            ..*self
        };
        while copy.depth() > depth {
            copy.pop();
        }
        copy
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.made.len()
    }

    #[inline]
    pub(super) fn cost(&self) -> P::Cost {
        self.made.last().map_or(P::Cost::ZERO, |last| last.1)
    }

    /// The first `depth` moves.
    pub(super) fn prefix(&self, depth: usize) -> SolutionOf<P> {
        let (mut actions, mut cost) = (Vec::with_capacity(depth), P::Cost::ZERO);
        for made in &self.made[..depth] {
            actions.push(made.0.clone());
            cost = made.1;
        }
        Solution::new(P::State::clone(&self.start), actions, cost)
    }

    /// Makes a move, whose `target` is given unless the problem moves in place. Returns whether the
    /// new end is already on the path.
    #[inline]
    pub(super) fn push(
        &mut self,
        action: P::Action,
        target: Option<P::State>,
        cost: P::Cost,
    ) -> bool {
        if let Some(moves) = self.problem.in_place() {
            if may_cycle(self.problem) {
                self.keep(self.end.clone());
            }
            moves.apply(&mut self.end, &action);
        } else if let Some(target) = target {
            let left = std::mem::replace(&mut self.end, target);
            self.keep(left);
        }
        self.arrive(action, cost)
    }

    /// As [`push`](Self::push), for a problem that moves in place and has no cycles.
    #[inline]
    pub(super) fn push_plainly(
        &mut self,
        moves: &impl InPlace<P::State, P::Action>,
        action: P::Action,
        cost: P::Cost,
    ) {
        moves.apply(&mut self.end, &action);
        self.made.push((action, cost));
    }

    /// Makes a move of a solution.
    pub(super) fn replay(&mut self, action: P::Action) -> Result<(), Halt> {
        if may_cycle(self.problem) || self.problem.in_place().is_none() {
            self.keep(self.end.clone());
        }
        let Some(step) = moves::play(self.problem, &mut self.end, &action) else {
            return Err(Halt::invalid("the problem refuses a move that it has offered"));
        };
        self.arrive(action, add(self.cost(), step)?);
        Ok(())
    }

    #[inline]
    fn keep(&mut self, state: P::State) {
        self.owned += footprint(self.problem.heap_bytes(&state));
        self.earlier.push(state);
    }

    #[inline]
    fn arrive(&mut self, action: P::Action, cost: P::Cost) -> bool {
        self.made.push((action, cost));
        may_cycle(self.problem)
            && self.ancestors.push(hash(&self.end), |depth| self.earlier[depth] == self.end)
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
            self.owned = self.owned.saturating_sub(footprint(self.problem.heap_bytes(&state)));
            if moves.is_none() {
                self.end = state;
            }
        }
    }

    /// The number of moves that the lists have room for.
    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.made.capacity()
    }

    pub(super) fn bytes(&self) -> usize {
        self.made.capacity() * size_of::<(P::Action, P::Cost)>()
            + self.earlier.capacity() * size_of::<P::State>()
            + self.ancestors.bytes()
            + self.owned
            + footprint(self.problem.heap_bytes(&self.end))
    }
}

#[inline]
pub(super) fn may_cycle(problem: &impl SearchProblem) -> bool {
    !problem.is_acyclic() && !problem.is_tree()
}
