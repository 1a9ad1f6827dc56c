//! Numbers a problem's states in the order that they are met, within the memory limit.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::{ImplicitGraph, View};
use crate::problem::{Cost, SearchProblem, Solution, SolutionOf, moves};
use crate::run::{Halt, Lease, MayHalt, Meter, Run, Unstored, add, valid};
use crate::store::visited::Spare;
use crate::store::{Promotion, Visited};

pub(crate) type StateSet<S> = IndexSet<S, RandomState>;

/// Node and arc numbers stay below this, which leaves room for markers and for both directions.
pub(crate) const MOST_IDS: usize = 1 << 30;

/// A space whose states are numbers, so that what works on it is compiled once.
pub(crate) trait NumberedSpace {
    /// The number of states met. The starts come first.
    fn len(&self) -> usize;

    /// Lists the head and the cost's key of each move from a state, in the problem's order.
    fn arcs(&mut self, state: usize, arcs: &mut Vec<(usize, u64)>) -> MayHalt;

    fn is_goal(&self, state: usize) -> bool;

    /// Whether the optimistic bound says that no goal can be reached.
    fn is_dead_end(&self, state: usize) -> bool;

    /// The key of the heuristic, or of zero; `u64::MAX` for a dead end.
    fn estimate(&self, state: usize) -> Result<u64, Halt>;
}

pub(crate) struct Interner<'p, P: SearchProblem> {
    view: View<'p, P>,
    pub(crate) visited: Visited<P::State>,
    successors: Vec<(P::Action, u32, P::State)>,
    pub(crate) meter: Meter,
}

impl<'p, P: SearchProblem> Interner<'p, P> {
    /// An interner that holds the starts.
    pub(crate) fn new(problem: &'p P, run: &Run) -> Result<Self, Halt> {
        let (view, mut meter) = (View::new(problem), run.meter());
        let promotion = Promotion::new(&view, run, Visited::<P::State>::BITS, 0);
        let mut visited = Visited::new(run, promotion, Spare::default())?;
        for start in problem.starts() {
            meter.tick()?;
            visited.insert(&view, visited.prepare(&start), start)?;
        }
        Ok(Self { view, visited, successors: Vec::new(), meter })
    }
}

impl<P: SearchProblem> NumberedSpace for Interner<'_, P> {
    fn len(&self) -> usize {
        self.visited.len()
    }

    fn arcs(&mut self, state: usize, arcs: &mut Vec<(usize, u64)>) -> MayHalt {
        let Self { view, visited, successors, meter } = self;
        meter.expand()?;
        let mut unstored = Unstored::default();
        view.problem.successors(visited.state(state), |action, next| {
            if unstored.admits(view.heap_bytes(&next), meter.run()) {
                successors.push((action, visited.prepare(&next), next));
            }
        });
        unstored.is_large()?;
        meter.generate(successors.len());
        if visited.len() + successors.len() >= MOST_IDS {
            return Err(Halt::MEMORY);
        }
        for (action, hash, next) in successors.drain(..) {
            let cost = valid(moves::cost(view.problem, visited.state(state), &action))?;
            let fresh = visited.len();
            arcs.push((visited.insert(view, hash, next)?.unwrap_or(fresh), cost.key()));
        }
        Ok(())
    }

    fn is_goal(&self, state: usize) -> bool {
        self.view.problem.is_goal(self.visited.state(state))
    }

    fn is_dead_end(&self, state: usize) -> bool {
        let bound = self.view.problem.optimistic_bound();
        bound.is_some_and(|bound| bound(self.visited.state(state)).is_none())
    }

    fn estimate(&self, state: usize) -> Result<u64, Halt> {
        let estimate = self.view.estimate(self.visited.state(state));
        Ok(if estimate == Cost::DEAD_END { u64::MAX } else { valid(estimate)?.key() })
    }
}

/// A move, as its place among a state's successors, with its cost's key.
pub(crate) type Choice = (u32, u64);

/// The solution that makes these choices.
pub(crate) fn follow<P: SearchProblem>(
    problem: &P,
    start: &P::State,
    choices: &[Choice],
) -> Result<SolutionOf<P>, Halt> {
    let (mut state, mut cost) = (start.clone(), P::Cost::ZERO);
    let mut actions = Vec::with_capacity(choices.len());
    for &(mut to_skip, key) in choices {
        let mut chosen = None;
        problem.successors(&state, |action, next| {
            if to_skip == 0 {
                chosen = Some((action, next));
            }
            to_skip = to_skip.wrapping_sub(1);
        });
        let Some((action, next)) = chosen else {
            return Err(Halt::invalid("a state's successors changed between calls"));
        };
        actions.push(action);
        (state, cost) = (next, add(cost, P::Cost::from_key(key))?);
    }
    Ok(Solution::new(start.clone(), actions, cost))
}

/// Makes room for one more item, and pays for it. The set must have got all its capacity so.
#[inline]
pub(crate) fn reserve<T>(set: &mut StateSet<T>, lease: &mut Lease) -> MayHalt {
    if set.len() < set.capacity() { Ok(()) } else { enlarge(set, lease) }
}

#[cold]
fn enlarge<T>(set: &mut StateSet<T>, lease: &mut Lease) -> MayHalt {
    // An entry with its hash, and its share of a table of indices that is at most 7/8 full.
    let more = double(lease, set.len(), size_of::<(usize, T)>() + 11)?;
    set.try_reserve_exact(more).map_err(|_| Halt::MEMORY)
}

/// Pays for doubling a collection that is full at `len`, and says by how many items it may grow.
pub(super) fn double(lease: &mut Lease, len: usize, item_bytes: usize) -> Result<usize, Halt> {
    let capacity = (2 * len).clamp(14, MOST_IDS);
    if capacity <= len {
        return Err(Halt::MEMORY);
    }
    lease.grow(capacity * item_bytes)?;
    lease.shrink(len * item_bytes);
    Ok(capacity - len)
}
