//! The one path that a backtracking search stands on.

use foldhash::HashSet;

use crate::problem::{Cost, InPlace, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Halt, HeapLease, Lease, Run, add, footprint};

/// A legal move from the end of a trail.
pub(super) struct Move<P: SearchProblem> {
    action: P::Action,
    /// Where it leads, unless the problem moves in place. The box keeps moves small for those that
    /// do, whose states are large.
    target: Option<Box<P::State>>,
    /// The cost of the trail with this move made.
    pub(super) cost: P::Cost,
}

/// A path that repeats no state, and grows and shrinks at its end.
pub(super) struct Trail<'p, P: SearchProblem> {
    problem: &'p P,
    start: P::State,
    end: P::State,
    /// Each move's target is the state that it was made *from*.
    made: Vec<Move<P>>,
    /// The states before the end, and the end too once a move from it has been previewed. Empty if
    /// the problem is acyclic.
    passed: HashSet<P::State>,
    lease: Lease,
    heap: HeapLease,
    end_bytes: usize,
}

impl<'p, P: SearchProblem> Trail<'p, P> {
    pub(super) fn new(problem: &'p P, start: P::State, run: &Run) -> Self {
        Self {
            problem,
            end: start.clone(),
            start,
            made: Vec::new(),
            passed: HashSet::default(),
            lease: run.lease(),
            heap: HeapLease::new(run),
            end_bytes: 0,
        }
    }

    #[inline]
    pub(super) fn end(&self) -> &P::State {
        &self.end
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.made.len()
    }

    #[inline]
    pub(super) fn cost(&self) -> P::Cost {
        self.cost_at(self.depth())
    }

    #[inline]
    fn cost_at(&self, depth: usize) -> P::Cost {
        depth.checked_sub(1).map_or(P::Cost::ZERO, |last| self.made[last].cost)
    }

    /// The first `depth` moves.
    pub(super) fn prefix(&self, depth: usize) -> SolutionOf<P> {
        let actions = self.made[..depth].iter().map(|made| made.action.clone()).collect();
        Solution::new(self.start.clone(), actions, self.cost_at(depth))
    }

    /// The first `depth` moves, and then `last`.
    pub(super) fn prefix_with(&self, depth: usize, last: &Move<P>) -> SolutionOf<P> {
        let moves = self.made[..depth].iter().chain([last]);
        Solution::new(self.start.clone(), moves.map(|m| m.action.clone()).collect(), last.cost)
    }

    /// Appends the legal moves to `out`. Their costs are set by [`preview`](Self::preview).
    #[inline]
    pub(super) fn moves(&self, out: &mut Vec<Move<P>>) {
        let mut emit = |action, target| out.push(Move { action, target, cost: P::Cost::ZERO });
        match self.problem.in_place() {
            Some(moves) => moves.actions(&self.end, |action| emit(action, None)),
            None => self.problem.successors(&self.end, |action, to| emit(action, Some(to.into()))),
        }
    }

    /// Prices a move, and shows `look` the state and the cost that it leads to. `None` if it
    /// returns to a state on the trail.
    #[inline]
    pub(super) fn preview<T>(
        &mut self,
        next: &mut Move<P>,
        look: impl FnOnce(&P::State, P::Cost) -> Result<Option<T>, Halt>,
    ) -> Result<Option<T>, Halt> {
        let may_repeat = !self.problem.is_acyclic();
        let (so_far, step) = (self.cost(), moves::cost(self.problem, &self.end, &next.action));
        if may_repeat && self.passed.len() == self.depth() {
            self.heap.add(Self::entry_bytes(self.problem, &self.end));
            self.passed.insert(self.end.clone());
        }
        self.make(next);
        let seen = if may_repeat && self.passed.contains(&self.end) {
            Ok(None)
        } else {
            add(so_far, step).and_then(|cost| {
                next.cost = cost;
                look(&self.end, cost)
            })
        };
        self.unmake(next);
        seen
    }

    /// Makes a move that has been previewed from this end.
    #[inline]
    pub(super) fn push(&mut self, mut next: Move<P>) -> Result<(), Halt> {
        self.lease.reserve(&mut self.made, 1)?;
        self.make(&mut next);
        self.heap.add(next.owned_bytes(self.problem));
        self.made.push(next);
        self.heap.remove(self.end_bytes);
        self.end_bytes = self.problem.heap_bytes(&self.end);
        self.heap.add(self.end_bytes);
        self.heap.commit()
    }

    /// Makes the move that has this action.
    pub(super) fn follow(&mut self, action: &P::Action) -> Result<(), Halt> {
        let mut moves = Vec::new();
        self.moves(&mut moves);
        if let Some(mut next) = moves.into_iter().find(|next| next.action == *action)
            && self.preview(&mut next, |_, _| Ok(Some(())))?.is_some()
        {
            return self.push(next);
        }
        Err(Halt::invalid("the problem's successors vary from one call to the next"))
    }

    /// Takes moves back until `depth` are left.
    #[inline]
    pub(super) fn retreat(&mut self, depth: usize) {
        while self.made.len() > depth
            && let Some(mut last) = self.made.pop()
        {
            if !self.problem.is_acyclic() && self.passed.remove(&self.end) {
                self.heap.remove(Self::entry_bytes(self.problem, &self.end));
            }
            self.heap.remove(last.owned_bytes(self.problem));
            self.unmake(&mut last);
        }
    }

    #[inline]
    fn make(&mut self, next: &mut Move<P>) {
        match (self.problem.in_place(), &mut next.target) {
            (Some(moves), _) => moves.apply(&mut self.end, &next.action),
            (None, Some(target)) => std::mem::swap(&mut self.end, target),
            (None, None) => unreachable!("a move that is not made in place has a target"),
        }
    }

    #[inline]
    fn unmake(&mut self, last: &mut Move<P>) {
        match self.problem.in_place() {
            Some(moves) => moves.undo(&mut self.end, &last.action),
            None => self.make(last),
        }
    }

    /// A state's share of `passed`, which may be more than half empty and is copied as it grows.
    fn entry_bytes(problem: &P, state: &P::State) -> usize {
        3 * (size_of::<P::State>() + 1) + footprint(problem.heap_bytes(state))
    }
}

impl<P: SearchProblem> Move<P> {
    #[inline]
    pub(super) fn owned_bytes(&self, problem: &P) -> usize {
        let bytes = |target| size_of::<P::State>() + footprint(problem.heap_bytes(target));
        self.target.as_deref().map_or(0, bytes)
    }
}
