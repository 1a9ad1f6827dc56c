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
mod local;
mod paths;
mod report;
mod sample;
mod verify;

use std::fmt::Debug;
use std::time::Duration;

use self::sample::{Sample, SampleLimits};
use crate::problem::cost::sealed::Sealed;
use crate::{Cost, DynAction, DynProblem, DynState, Objective, Request, Search, SearchProblem};

pub use report::{Finding, Law, Report};
pub(crate) use sample::Names;
#[cfg(feature = "cli")]
pub(crate) use verify::Walk;
pub use verify::{Misstep, Verification, verify};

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
        // Nothing is lost by adding integers in a wider type, but a decimal rounds as its type does.
        if const { P::Cost::INTEGRAL } {
            self.run_boxed(problem, RUN_INTEGRAL)
        } else {
            self.run_boxed::<_, P::Cost>(problem, |check, problem, names| {
                check.run_within(problem, &Search::new(), names)
            })
        }
    }

    fn run_boxed<P, C: Cost>(&self, problem: &P, run: RunBoxed<C>) -> Report
    where
        P: SearchProblem<State: Debug, Action: Debug>,
    {
        let (boxed, codec) = DynProblem::opaque(problem);
        let state = &|state: &DynState<'_>| format!("{:?}", codec.state(state));
        let action = &|action: &DynAction<'_>| format!("{:?}", codec.action(action));
        run(self, &boxed, &Names { state, action })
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
        let known = answers.first().map(|(_, direct)| &direct.solution);
        let sample = Sample::new(problem, names, (bounds, self.seed), known);
        let behind_goals = sample.behind_goals();
        let heuristic = || match (sample.heuristic()?, behind_goals.as_ref()) {
            (Finding::Held | Finding::Untested(_), Some(other)) => other.heuristic(),
            (finding, _) => Some(finding),
        };
        // As a table of closures, the tests are not all inlined into this one function.
        let tests: [(Law, &dyn Fn() -> Option<Finding>); 22] = [
            (Law::Hashing, &|| Some(sample.hashing())),
            (Law::Determinism, &|| Some(sample.determinism())),
            (Law::DistinctActions, &|| Some(sample.distinct_actions())),
            (Law::StepCost, &|| sample.step_cost()),
            (Law::Heuristic, &heuristic),
            (Law::StrongerHeuristic, &|| sample.stronger_heuristics(&heuristic)),
            (Law::OptimisticBound, &|| sample.optimistic_bound()),
            (Law::Ranking, &|| sample.ranking()),
            (Law::Encoding, &|| sample.encoding()),
            (Law::Goals, &|| sample.goals()),
            (Law::Reversibility, &|| sample.reversibility()),
            (Law::Predecessors, &|| sample.predecessors()),
            (Law::Acyclicity, &|| sample.acyclicity()),
            (Law::InPlace, &|| sample.in_place()),
            (Law::MergeKey, &|| sample.merge_key()),
            (Law::SolutionSymmetry, &|| sample.solution_symmetry()),
            (Law::Formulation, &|| sample.formulation()),
            (Law::Tree, &|| sample.tree()),
            (Law::Symmetry, &|| sample.symmetry()),
            (Law::Dominance, &|| sample.dominance()),
            (Law::Direct, &|| sample.direct(&answers)),
            (Law::Unsolvability, &|| sample.unsolvability()),
        ];
        let mut findings = Vec::new();
        for (law, test) in tests {
            let Some(mut finding) = test() else { continue };
            // A law whose test was cut short has not been seen to hold.
            if bounds.stopped_by().is_some() && !matches!(finding, Finding::Broken(_)) {
                finding = Finding::Untested("the check was stopped".into());
            }
            findings.push((law, finding));
        }
        let (states, stopped_by) = (sample.states.len() as u64, bounds.stopped_by());
        Report { states, is_complete: sample.is_complete, findings, stopped_by }
    }
}

type RunBoxed<C> = for<'a> fn(&Check, &DynProblem<'a, C>, &Names<'_, DynProblem<'a, C>>) -> Report;

/// A static is compiled here, and not in the crate that uses it.
static RUN_INTEGRAL: RunBoxed<i128> =
    |check, problem, names| check.run_within(problem, &Search::new(), names);
