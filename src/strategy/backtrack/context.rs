//! What the threads of one search share, and what each keeps for itself.

use std::sync::Mutex;

use fastrand::Rng;

use super::levels::Levels;
use super::rules::Rules;
use super::table::{SharedTable, Usage};
use super::trail::may_cycle;
use crate::problem::{Dominance, Keep, SearchProblem, SolutionSymmetry, Symmetry};
use crate::run::{Meter, Run, lock};
use crate::store::dominance::Fronts;

pub(super) struct Backtracking<'p, P: SearchProblem> {
    pub(super) problem: &'p P,
    pub(super) run: Run,
    pub(super) rules: Rules,
    pub(super) table: Option<SharedTable<P::State>>,
    /// The undominated states, in shards by key. Empty if dominance is not used.
    fronts: Vec<Mutex<Fronts<P::State>>>,
}

const SHARD_BITS: u32 = 4;

/// One thread's counters and statistics.
pub(super) struct Local {
    pub(super) meter: Meter,
    pub(super) levels: Levels,
    pub(super) usage: Usage,
    /// In every thread but the first, shuffles the moves of a count whose states repeat. Threads that
    /// kept one order would meet, and from then on search the same states at the same time.
    pub(super) shuffle: Option<Rng>,
}

impl Local {
    pub(super) fn new(run: &Run, worker: usize) -> Self {
        let shuffle = (worker > 0).then(|| Rng::with_seed(worker as u64));
        Self { meter: run.meter(), levels: Levels::default(), usage: Usage::default(), shuffle }
    }
}

impl<'p, P: SearchProblem> Backtracking<'p, P> {
    pub(super) fn new(problem: &'p P, rules: Rules, run: &Run) -> Self {
        let (mut fronts, mut table) = (Vec::new(), None);
        let may_prune = rules.prunes && rules.optimises() && !may_cycle(problem);
        // Each of the two relies on a search that the other might prune, so only one is used.
        if problem.dominance(rules.objective).is_some() && may_prune {
            fronts.resize_with(1 << SHARD_BITS, || Mutex::new(Fronts::new(run)));
        } else {
            table = SharedTable::new(problem, rules, run);
        }
        Self { problem, run: run.clone(), rules, table, fronts }
    }

    /// Whether a state that has been searched, or is being searched, makes this one needless.
    #[inline]
    pub(super) fn is_dominated(&self, state: &P::State, cost: P::Cost) -> bool {
        let Some(dominance) = self.problem.dominance(self.rules.objective) else { return false };
        if self.fronts.is_empty() {
            return false;
        }
        let shard = dominance.key(state).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHARD_BITS);
        let (loss, owned) = (!self.rules.score(cost), self.problem.heap_bytes(state));
        !lock(&self.fronts[shard as usize]).admit(&dominance, state, loss, owned)
    }

    /// The size of the class of the solution that ends here. In a tree, a goal is a solution.
    pub(super) fn class_size(&self, goal: &P::State) -> u64 {
        match self.problem.solution_symmetry() {
            Some(symmetry) => symmetry.class_size(goal),
            None => self.problem.symmetry(Keep::Both).map_or(1, |group| group.class_size(goal)),
        }
    }
}
