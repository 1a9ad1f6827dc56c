//! What the engines share in handling paths: going from states back to actions, adding costs, and
//! finding cycles. The engines store no actions, which keeps their nodes small.

use crate::problem::implicit::View;
use crate::problem::{Cost, Keep, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Error, Halt, MayHalt, Run, Standing, add, valid};

/// The problem as a search for a goal may see it. Symmetries that keep the goals keep every
/// distance to a goal, wherever they take the starts.
pub(crate) fn towards_goals<'p, P: SearchProblem>(problem: &'p P, run: &Run) -> View<'p, P> {
    View::new(problem).reduced((!run.settings().ignores_symmetry).then_some(Keep::Goals))
}

/// As [`lift`], for a path that must end at a goal.
pub(crate) fn lift_to_goal<P: SearchProblem>(
    view: View<'_, P>,
    path: &[&P::State],
) -> Result<SolutionOf<P>, Halt> {
    let (solution, end) = lift(view, path)?;
    if !view.problem.is_goal(&end) {
        return Err(Halt::invalid(
            "`goals` lists a state that is not a goal, or a symmetry does not keep the goals",
        ));
    }
    Ok(solution)
}

/// The real moves, from a real start, that a path through a view stands for, and where they end.
#[inline(never)]
pub(crate) fn lift<P: SearchProblem>(
    view: View<'_, P>,
    path: &[&P::State],
) -> Result<(SolutionOf<P>, P::State), Halt> {
    let (problem, mut start) = (view.problem, None);
    let (&first, rest) = path.split_first().ok_or_else(broken_path)?;
    if view.symmetry().is_some() {
        start = problem.starts().into_iter().find(|start| view.stands_for(first, start));
    }
    let start = start.unwrap_or_else(|| first.clone());
    let (mut here, mut total) = (start.clone(), P::Cost::ZERO);
    let mut actions = Vec::with_capacity(rest.len() + 8);
    for &there in rest {
        // The actions that lead elsewhere are kept for a moment, past the end of the list.
        let (taken, mut cheapest, mut is_ambiguous) = (actions.len(), None, false);
        problem.successors(&here, |action, next| {
            if !view.stands_for(there, &next) {
                return actions.push(action);
            }
            let cost = moves::cost(problem, &here, &action);
            if cheapest.as_ref().is_none_or(|&(_, least, _)| cost < least) {
                is_ambiguous = actions[taken..].contains(&action);
                cheapest = Some((action, cost, next));
            }
        });
        let (action, cost, next) = cheapest.ok_or_else(broken_path)?;
        if is_ambiguous {
            return Err(Halt::invalid(
                "an action does not determine its successor: the actions out of a state must differ",
            ));
        }
        actions.truncate(taken);
        actions.push(action);
        (here, total) = (next, add(total, cost)?);
    }
    Ok((Solution::new(start, actions, total), here))
}

/// A solution has a state whose estimate is more than what is left of its cost.
#[cold]
pub(crate) fn refuted_heuristic<C: Cost>(moves: usize, [paid, estimate, total]: [C; 3]) -> Halt {
    Halt::invalid(format!(
        "the heuristic is not admissible: it gives {estimate} for the state after {moves} moves of a \
         solution, which has paid {paid} of its whole cost of {total}"
    ))
}

pub(crate) fn broken_path() -> Halt {
    Halt::invalid(
        "a path that the search found cannot be followed: the problem's successors vary, or its \
         ranking, predecessors, reversibility or symmetry disagree with them",
    )
}

/// Adds costs in a search for a shortest path, where a path too costly for the type is dropped: any
/// other solution is better. But if there is no other, the problem may not be called unsolvable.
#[derive(Default)]
pub(crate) struct Adder {
    overflowed: bool,
    fault: Option<Halt>,
}

impl Adder {
    /// `None` if the path is to be dropped. `step` comes unchecked from the problem.
    #[inline]
    pub(crate) fn add<C: Cost>(&mut self, total: C, step: C) -> Option<C> {
        let sum = valid(step).map_err(|fault| self.fault = Some(fault)).ok()?.checked_add(total);
        if sum.is_none() {
            self.overflowed = true;
        }
        sum
    }

    /// As [`add`](Self::add), for an estimate, which may say that the state is a dead end.
    #[inline]
    pub(crate) fn add_estimate<C: Cost>(&mut self, cost: C, estimate: C) -> Option<C> {
        match cost.checked_add(estimate) {
            Some(total) if estimate.is_valid() => Some(total),
            _ if estimate == C::DEAD_END => None,
            _ => self.add(cost, estimate),
        }
    }

    /// Halts if the problem has given a cost that is no cost.
    #[inline]
    pub(crate) fn check(&mut self) -> MayHalt {
        if self.fault.is_none() {
            return Ok(());
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    /// Ends a search that has run out of states, unless it has no solution and overflow may be why.
    pub(crate) fn conclude(&mut self, standing: &Standing) -> MayHalt {
        self.check()?;
        if self.overflowed && standing.incumbent_key().is_none() {
            return Err(Error::CostOverflow.into());
        }
        standing.prove_complete();
        Ok(())
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        self.overflowed |= other.overflowed;
    }
}

/// Finds a state on a path by its hash. It is a chained table of depths, whose entries leave in the
/// opposite order to their arrival, so the one that leaves is always first in its chain.
#[derive(Clone, Default)]
pub(crate) struct Ancestors {
    /// The deepest entry of each chain, plus one.
    heads: Vec<usize>,
    /// For each depth, the state's hash and the next entry of its chain, plus one.
    links: Vec<(u64, usize)>,
}

impl Ancestors {
    /// Adds the state at the next depth, and gives the depth of one with its hash that `is_same`.
    #[inline]
    pub(crate) fn push(&mut self, hash: u64, is_same: impl Fn(usize) -> bool) -> Option<usize> {
        if 4 * self.links.len() >= self.heads.len() {
            self.grow();
        }
        let chain = self.chain(hash);
        let mut next = std::mem::replace(&mut self.heads[chain], self.links.len() + 1);
        self.links.push((hash, next));
        while let Some(depth) = next.checked_sub(1) {
            if self.links[depth].0 == hash && is_same(depth) {
                return Some(depth);
            }
            next = self.links[depth].1;
        }
        None
    }

    #[inline]
    pub(crate) fn pop(&mut self) {
        if let Some((hash, next)) = self.links.pop() {
            let chain = self.chain(hash);
            self.heads[chain] = next;
        }
    }

    #[inline]
    fn chain(&self, hash: u64) -> usize {
        hash as usize & (self.heads.len() - 1)
    }

    #[cold]
    fn grow(&mut self) {
        self.heads = vec![0; (2 * self.heads.len()).max(512)];
        for depth in 0..self.links.len() {
            let chain = self.chain(self.links[depth].0);
            self.links[depth].1 = std::mem::replace(&mut self.heads[chain], depth + 1);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        8 * self.heads.len() + 16 * self.links.capacity()
    }
}
