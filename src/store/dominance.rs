//! The states met so far that no other dominates.

use foldhash::HashMap;

use crate::problem::Dominance;
use crate::run::{Lease, Run, footprint};

/// A Pareto front for each key. To forget a state only prunes less, so it never stops a search:
/// it keeps nothing more once it would pass half of the free memory.
///
/// Pruning is sound if every admitted state is searched. Among the admitted states on best paths,
/// take one with the fewest moves to go. Its next state is admitted or dominated by one that is,
/// and that one would have fewer to go; so it is a goal.
pub(crate) struct Fronts<S> {
    by_key: HashMap<u64, Vec<(u64, S)>>,
    lease: Lease,
    bytes: usize,
}

/// Each state is compared with its whole front, so a front keeps no more than this many.
const LARGEST_FRONT: usize = 1024;

impl<S: Clone> Fronts<S> {
    pub(crate) fn new(run: &Run) -> Self {
        Self { by_key: HashMap::default(), lease: run.lease(), bytes: 0 }
    }

    /// Whether to search a state: no earlier one dominates it with a `loss` as small. The loss is
    /// the key of its path's cost, inverted for the longest objective.
    pub(crate) fn admit(
        &mut self,
        dominance: &impl Dominance<S>,
        state: &S,
        loss: u64,
        heap_bytes: usize,
    ) -> bool {
        let key = dominance.key(state);
        let each = 2 * size_of::<(u64, S)>() + footprint(heap_bytes);
        let mut more = each + 3 * size_of::<(u64, Vec<S>)>() + 4 * size_of::<(u64, S)>();
        if let Some(front) = self.by_key.get_mut(&key) {
            let beats = |(old, other): &(u64, S)| *old <= loss && dominance.dominates(other, state);
            if let Some(at) = front.iter().position(beats) {
                // One that has pruned is likely to prune again.
                front.swap(at, at / 2);
                return false;
            }
            let before = front.len();
            front.retain(|(old, other)| *old < loss || !dominance.dominates(state, other));
            if front.len() == LARGEST_FRONT {
                front.pop();
            }
            self.bytes = self.bytes.saturating_sub((before - front.len()) * each);
            more = each;
        }
        let fits = self.lease.run().has_room((self.bytes + more) as u64);
        if fits && self.lease.resize(self.bytes + more).is_ok() {
            self.bytes += more;
            self.by_key.entry(key).or_default().push((loss, state.clone()));
        }
        true
    }
}
