//! One thread's depth-first pass. This is the only part that is compiled for each problem.

use super::current_path::CurrentPath;
use super::pass::{Pass, Passes, REVIEW_EVERY};
use super::share::Share;
use super::transpositions::Lookup;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem, moves};
use crate::run::{Halt, RecordOf, Unstored, footprint};
use crate::store::hash;
use crate::strategy::path::connect;
use crate::strategy::starts::StartsLease;

struct Entry<S, C> {
    state: S,
    cost: C,
    depth: u32,
}

#[repr(align(128))]
pub(super) struct Worker<'p, P: SearchProblem> {
    problem: &'p P,
    record: &'p RecordOf<'p, P>,
    /// Whether the threshold limits cost plus heuristic, and not moves.
    is_informed: bool,
    path: CurrentPath<P::State>,
    /// The states of the transposition table.
    stored: Vec<P::State>,
    pass: Pass,
}

impl<'p, P: SearchProblem> Worker<'p, P> {
    pub(super) fn new(
        problem: &'p P,
        record: &'p RecordOf<'p, P>,
        is_informed: bool,
        pass: Pass,
    ) -> Self {
        let (path, stored) = (CurrentPath::default(), Vec::new());
        Self { problem, record, is_informed, path, stored, pass }
    }
}

/// Whether the table lets a state be skipped. If not, it notes that the state is expanded.
#[inline(never)]
fn is_transposition<S: Clone + Eq>(
    pass: &mut Pass,
    stored: &mut Vec<S>,
    state: &S,
    (hash, cost, heap_bytes): (u32, u64, usize),
) -> bool {
    let Some(table) = &mut pass.table else { return false };
    let bytes = size_of::<S>() + footprint(heap_bytes);
    match table.visit((hash, cost, pass.number), bytes, &|id| stored[id] == *state) {
        Lookup::Skip => return true,
        Lookup::Expand => {}
        Lookup::Store(id) if id == stored.len() => stored.push(state.clone()),
        Lookup::Store(id) => stored[id].clone_from(state),
    }
    false
}

impl<P: SearchProblem> Passes for Worker<'_, P> {
    fn pass(&mut self) -> &mut Pass {
        &mut self.pass
    }

    fn search(&mut self, threshold: u64, share: &mut Share<'_>) -> Result<(), Halt> {
        let Self { problem, record, is_informed, ref mut path, ref mut stored, ref mut pass } =
            *self;
        let (threshold, split) = (P::Cost::from_key(threshold), share.depth);
        let heuristic = problem.heuristic().filter(|_| is_informed);
        // A value past the threshold has a key of at least 1. One less leaves room to mean "none".
        let mut least = u64::MAX;
        // The cost of reaching `state`, if it is within the threshold.
        let mut admit = |pass: &mut Pass, paid: P::Cost, step: P::Cost, state: &P::State| {
            let cost = pass.adder.add(paid, step)?;
            let estimate = heuristic.as_ref().map_or(P::Cost::ZERO, |estimate| estimate(state));
            let total = pass.adder.add_estimate(cost, estimate)?;
            if total > threshold {
                least = least.min(total.key() - 1);
                return None;
            }
            Some(cost)
        };

        let (mut stack, mut starts) = (Vec::new(), StartsLease::default());
        for state in problem.starts() {
            if let Some(cost) = admit(pass, P::Cost::ZERO, P::Cost::ZERO, &state) {
                let bytes = size_of::<Entry<P::State, P::Cost>>();
                starts.add(pass.meter.run(), bytes, problem.heap_bytes(&state))?;
                stack.push(Entry { state, cost, depth: 0 });
            }
        }
        stack.reverse();
        let (mut table_depth, mut until_review) = (pass.table_depth(share), REVIEW_EVERY);
        // A first child bypasses the stack, and so stays in registers.
        let mut first_child = None;
        while let Some(Entry { state, cost, depth }) = first_child.take().or_else(|| stack.pop()) {
            let at = depth as usize;
            if depth == split && !share.enters_next() {
                continue;
            }
            if at == path.len() {
                let each =
                    footprint(problem.heap_bytes(&state)) + size_of::<Entry<P::State, P::Cost>>();
                pass.lease.resize(2 * (stack.len() + at) * each + path.filter_bytes())?;
            }
            let hash = (!problem.is_tree()).then(|| hash(&state) as u32);
            let filtered = hash.filter(|_| !problem.is_acyclic());
            if filtered.is_some_and(|hash| path.contains(at, &state, hash)) {
                continue;
            }
            if problem.is_goal(&state) {
                path.put(at, state, filtered);
                record.offer(connect(problem, path.states().take(at + 1))?);
                return Err(Halt::Found);
            }
            if let Some(hash) = hash {
                let facts = (hash, cost.key(), problem.heap_bytes(&state));
                if depth >= table_depth && is_transposition(pass, stored, &state, facts) {
                    continue;
                }
                pass.sketch.add(hash);
            }
            pass.meter.expand()?;
            until_review -= 1;
            if until_review == 0 {
                pass.review(at)?;
                (table_depth, until_review) = (pass.table_depth(share), REVIEW_EVERY);
                if pass.table.is_none() {
                    *stored = Vec::new();
                }
            }
            let (parent, older, mut count) = (path.parent(at), stack.len(), 0);
            let mut unstored = Unstored::default();
            problem.successors(&state, |action, next| {
                count += 1;
                if parent == Some(&next)
                    || !unstored.admits(problem.heap_bytes(&next), pass.meter.run())
                {
                    return;
                }
                let step =
                    if is_informed { moves::cost(problem, &state, &action) } else { P::Cost::ONE };
                let Some(cost) = admit(pass, cost, step, &next) else { return };
                let child = Entry { state: next, cost, depth: depth + 1 };
                if first_child.is_none() {
                    first_child = Some(child);
                } else {
                    stack.push(child);
                }
            });
            unstored.is_large()?;
            if stack.len() > older + 1 {
                stack[older..].reverse();
            }
            pass.meter.generate(count);
            path.put(at, state, filtered);
        }
        pass.least_excess = least.checked_add(1);
        pass.adder.check()
    }
}
