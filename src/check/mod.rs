//! Tests of a problem's laws, and of a solution.
//!
//! The engines' proofs rest on what a problem says of itself. Put a [`Check`] in your tests:
//!
//! ```
//! use statewalk::check::{Check, Law};
//! use statewalk::from_fn;
//!
//! let steps = |&n: &u64| [("one", n + 1), ("two", n + 2)].into_iter().filter(|&(_, n)| n <= 9);
//! let stairs = from_fn(0, steps, |&n| n == 9);
//! let report = Check::new().run(&stairs.clone().with_heuristic(|&n| (9 - n) / 2));
//! assert!(report.is_ok(), "{report}");
//!
//! let report = Check::new().run(&stairs.with_heuristic(|&n| 9 - n));
//! let fault = "at the start `0`, the heuristic is 9, but a goal can be reached for 5";
//! assert_eq!(report.faults().next(), Some((Law::Heuristic, fault)));
//! ```

mod backtracking;
mod formulation;
mod local;
mod paths;
mod reductions;
mod report;
mod sample;
mod verify;

use std::fmt::Debug;
use std::time::Duration;

pub use report::{Finding, Law, Report};
pub(crate) use sample::Names;
use sample::{Sample, SampleLimits};
#[cfg(feature = "cli")]
pub(crate) use verify::Walk;
pub use verify::{Misstep, Verification, verify};

use crate::problem::SolutionOf;
use crate::{Objective, Request, Search, SearchProblem, Strategy};

/// How long a direct method may work on each objective.
const DIRECT_TIME: Duration = Duration::from_secs(2);

/// A test of each [`Law`] that applies to a problem: on every reachable state, or on a seeded
/// sample of a large space. There a heuristic is also tested on the states before the listed
/// [goals](SearchProblem::goals), if the problem can be read backwards.
///
/// A fault that it reports is real. Finding none proves nothing of the states outside a sample,
/// nor of longest paths where the space has cycles, since it tries only some of those. The laws of
/// reversal are tested on the first twenty million moves, or fewer where states are large.
#[derive(Clone, Debug)]
#[must_use]
pub struct Check {
    samples: usize,
    seed: u64,
}

impl Default for Check {
    fn default() -> Self {
        Self { samples: 50_000, seed: 1 }
    }
}

impl Check {
    /// A check of up to 50,000 states.
    pub fn new() -> Self {
        Self::default()
    }

    /// About how many states to examine, and at least one. Fewer are taken if they would fill more
    /// than 256 MiB.
    pub fn samples(mut self, states: usize) -> Self {
        self.samples = states.max(1);
        self
    }

    /// Which sample of a large space to take; by default 1.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Tests the laws. Counterexamples show states and actions in their `Debug` form.
    pub fn run<P: SearchProblem<State: Debug, Action: Debug>>(&self, problem: &P) -> Report {
        self.run_within(
            problem,
            &Search::new(),
            &Names {
                state: &|state| format!("{state:?}"),
                action: &|action| format!("{action:?}"),
            },
        )
    }

    /// Keeps to the time limit, memory limit and cancel token of `limits`.
    pub(crate) fn run_within<P: SearchProblem>(
        &self,
        problem: &P,
        limits: &Search,
        names: &Names<'_, P>,
    ) -> Report {
        let bounds = &SampleLimits::new(limits, self.samples);
        let ask = |objective| {
            let run = Search::new().time_limit(DIRECT_TIME).begin().ok()?;
            let should_stop = || run.check().is_err() || bounds.is_reached();
            Some((objective, problem.direct(&Request::new(objective, &should_stop))?))
        };
        let answers: Vec<_> =
            [Objective::Shortest, Objective::Longest].into_iter().filter_map(ask).collect();
        let solution = || match answers.first() {
            Some((_, direct)) => Some(direct.solution.clone()),
            None => any_solution(problem, bounds),
        };
        let sample = Sample::new(problem, names, (bounds, self.seed), solution);
        let behind_goals = sample.behind_goals();
        let heuristic = || match (sample.heuristic()?, behind_goals.as_ref()) {
            (Finding::Held | Finding::Untested(_), Some(other)) => other.heuristic(),
            (finding, _) => Some(finding),
        };
        let tested = |law, finding: Option<Finding>| (law, finding.map(|it| bounds.qualify(it)));
        let findings = [
            tested(Law::Hashing, Some(sample.hashing())),
            tested(Law::Determinism, Some(sample.determinism())),
            tested(Law::DistinctActions, Some(sample.distinct_actions())),
            tested(Law::StepCost, sample.step_cost()),
            tested(Law::Heuristic, heuristic()),
            tested(
                Law::StrongerHeuristic,
                paths::stronger_heuristics(problem.stronger_heuristic(), bounds, &heuristic),
            ),
            tested(Law::OptimisticBound, sample.optimistic_bound()),
            tested(Law::Ranking, sample.ranking()),
            tested(Law::Encoding, sample.encoding()),
            tested(Law::Goals, sample.goals()),
            tested(Law::Reversibility, sample.reversibility()),
            tested(Law::Predecessors, sample.predecessors()),
            tested(Law::Acyclicity, sample.acyclicity()),
            tested(Law::InPlace, sample.in_place().and_then(|it| sample.replay_and_restart(it))),
            tested(Law::MergeKey, sample.merge_key()),
            tested(Law::SolutionSymmetry, sample.solution_symmetry()),
            tested(Law::Formulation, sample.formulation()),
            tested(Law::Tree, sample.tree()),
            tested(Law::Symmetry, sample.symmetry()),
            tested(Law::Dominance, sample.dominance()),
            tested(Law::Direct, sample.direct(&answers)),
            tested(Law::Unsolvability, sample.unsolvability()),
        ];
        Report {
            states: sample.states.len() as u64,
            stopped_by: bounds.stopped_by(),
            is_complete: sample.is_complete,
            findings: findings
                .into_iter()
                .filter_map(|(law, finding)| Some((law, finding?)))
                .collect(),
        }
    }
}

/// A short search for a goal, to take the sample near one. It does not use the ranking, which has yet
/// to be tested.
fn any_solution<P: SearchProblem>(problem: &P, limits: &SampleLimits) -> Option<SolutionOf<P>> {
    let strategy = if problem.heuristic().is_some() { Strategy::Greedy } else { Strategy::Dfs };
    let search = limits.search().strategy(strategy).store(crate::Store::Hashed).symmetry(false);
    let search = search.threads(1).node_limit((limits.states as u64).saturating_mul(20));
    search.solve(problem).ok()?.into_solution()
}
