//! One thread's depth-first pass. This is the only part that is compiled for each problem.

use super::pass::{Pass, REVIEW_EVERY, Share};
use super::transpositions::Lookup;
use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::View;
use crate::problem::{Cost, SearchProblem, moves};
use crate::run::{Halt, MayHalt, RecordOf, Unstored, footprint};
use crate::store::hash;
use crate::strategy::path::lift_to_goal;

/// Searches the paths that stay within a threshold, a cost's key, and repeat no state. At a goal it
/// records the solution and returns [`Halt::Found`].
pub(super) type Search<'a> = Box<dyn FnMut(u64, &mut Pass, &mut Share<'_>) -> MayHalt + Send + 'a>;

struct Entry<S, C> {
    state: S,
    cost: C,
    depth: u32,
}

/// If it `is_informed`, the threshold limits cost plus heuristic, and not moves.
pub(super) fn search<'a, P: SearchProblem>(
    problem: &'a P,
    record: &'a RecordOf<'a, P>,
    is_informed: bool,
) -> Search<'a> {
    let mut path = CurrentPath { steps: Vec::new(), filter: vec![0; FILTER_PLACES_FOR_A_STEP] };
    // The states of the transposition table.
    let mut stored = Vec::new();
    Box::new(move |threshold, pass, share| {
        // Copies, which can stay in registers.
        let (problem, is_informed) = (problem, is_informed);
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

        let entry_bytes = size_of::<Entry<P::State, P::Cost>>();
        let (mut stack, mut starts) = (Vec::new(), pass.meter.run().batched_lease());
        for state in problem.starts() {
            if let Some(cost) = admit(pass, P::Cost::ZERO, P::Cost::ZERO, &state) {
                pass.meter.tick()?;
                starts.grow(2 * entry_bytes + footprint(problem.heap_bytes(&state)))?;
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
            if at == path.steps.len() {
                let each = footprint(problem.heap_bytes(&state)) + entry_bytes;
                pass.lease.resize(2 * (stack.len() + at) * each + size_of_val(&*path.filter))?;
            }
            let hash = (!problem.is_tree()).then(|| hash(&state) as u32);
            let filtered = hash.filter(|_| !problem.is_acyclic());
            if filtered.is_some_and(|hash| path.contains(at, &state, hash)) {
                continue;
            }
            if problem.is_goal(&state) {
                path.put(at, state, filtered);
                let states: Vec<_> = path.steps[..=at].iter().map(|(state, _)| state).collect();
                record.offer(lift_to_goal(View::new(problem), &states)?);
                return Err(Halt::Found);
            }
            if let Some(hash) = hash {
                let facts = (hash, cost.key(), problem.heap_bytes(&state));
                if depth >= table_depth && is_transposition(pass, &mut stored, &state, facts) {
                    continue;
                }
                pass.note(hash);
            }
            pass.meter.expand()?;
            until_review -= 1;
            if until_review == 0 {
                pass.review(at)?;
                (table_depth, until_review) = (pass.table_depth(share), REVIEW_EVERY);
                if pass.table.is_none() {
                    stored = Vec::new();
                }
            }
            let parent = path.steps.get(at.wrapping_sub(1)).map(|(state, _)| state);
            let (older, mut count, mut unstored) = (stack.len(), 0, Unstored::default());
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
    })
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

/// The state last entered at each depth. Backing up removes nothing: what lies past the current
/// depth is stale, and is replaced in its turn.
#[repr(align(128))]
struct CurrentPath<S> {
    /// With their hashes.
    steps: Vec<(S, u32)>,
    /// How many of `steps` fall on each hash. Nearly all are 0, which rules a state out.
    filter: Vec<u32>,
}

const FILTER_PLACES_FOR_A_STEP: usize = 64;

impl<S: Eq> CurrentPath<S> {
    /// Whether the state is at a lesser depth than `depth`.
    #[inline]
    fn contains(&self, depth: usize, state: &S, hash: u32) -> bool {
        self.filter[hash as usize & (self.filter.len() - 1)] != 0
            && self.steps[..depth].iter().rev().any(|(other, _)| other == state)
    }

    /// Puts a state at `depth`, which is at most the length. Without hashes, there is no filter.
    #[inline]
    fn put(&mut self, depth: usize, state: S, hash: Option<u32>) {
        let Some(step) = self.steps.get_mut(depth) else {
            return self.lengthen(state, hash.unwrap_or(0));
        };
        if let Some(hash) = hash {
            let mask = self.filter.len() - 1;
            self.filter[step.1 as usize & mask] -= 1;
            self.filter[hash as usize & mask] += 1;
            step.1 = hash;
        }
        step.0 = state;
    }

    #[cold]
    fn lengthen(&mut self, state: S, hash: u32) {
        self.steps.push((state, hash));
        let places = (self.steps.len() * FILTER_PLACES_FOR_A_STEP).next_power_of_two();
        let uncounted = if places == self.filter.len() {
            self.steps.len() - 1
        } else {
            self.filter = vec![0; places];
            0
        };
        for &(_, hash) in &self.steps[uncounted..] {
            self.filter[hash as usize & (places - 1)] += 1;
        }
    }
}
