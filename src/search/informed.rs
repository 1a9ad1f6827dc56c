//! What `auto` does for a shortest path where there is a heuristic. None of it is generic.
//!
//! IDA\* is several times as fast as A\* for each state, runs on every thread and needs no memory,
//! but it loses all that where it meets the same states again and again. So it is given a trial,
//! which it ends itself if that happens.

use std::time::Duration;

use crate::pattern::{Schedule, SearchKind};
use crate::run::{Budget, Halt, Run, Strategy, TimeLimit, unless_memory};
use crate::strategy::deepening::Policy;

/// A search of up to this many expansions is finished by the first choice, with no trial.
const SMALL_SEARCH: u64 = 2048;

/// The weights of the searches for a provisional solution, each slower and better than the last.
/// The first is greedy search.
const WEIGHTS: [f64; 7] = [f64::INFINITY, 5.0, 3.0, 2.0, 1.5, 1.25, 1.1];
/// The expansions that those searches may always make for the first two weights, and the most that
/// they may ever make at a time.
const FOR_A_SOLUTION: u64 = 1 << 18;
const MOST_EXPANSIONS: u64 = 1 << 20;

pub(super) type Hook<'a> = &'a mut dyn FnMut() -> Result<(), Halt>;

/// The engines, bound to a problem and its record.
pub(super) struct Engines<'a> {
    pub(super) attempt: &'a dyn Fn(Strategy) -> Result<(), Halt>,
    /// IDA\*, which calls the hook before each pass.
    pub(super) deepen: &'a dyn Fn(Policy, Hook<'_>) -> Result<(), Halt>,
    /// Weighted A\*, whose solution is kept apart from the record. That way the default time limit
    /// does not begin to count, and a finished search's answer does not depend on the clock.
    pub(super) approximate: &'a dyn Fn(f64) -> Result<(), Halt>,
    pub(super) is_proved: &'a dyn Fn() -> bool,
    pub(super) has_solution: &'a dyn Fn() -> bool,
}

pub(super) struct Plan {
    /// The strategy that suits the problem if IDA\* does not.
    pub(super) first_choice: Strategy,
    pub(super) tries_deepening: bool,
    /// Whether the whole space can be searched in seconds.
    pub(super) is_bounded: bool,
}

pub(super) fn search(
    plan: &Plan,
    engines: &Engines<'_>,
    schedule: &mut Schedule<'_>,
    run: &Run,
) -> Result<(), Halt> {
    let mut provisional = Provisional::new(engines, run);
    let attempt = || (engines.attempt)(plan.first_choice);
    let deepen = |policy, schedule: &mut Schedule<'_>, provisional: &mut Provisional<'_>| {
        let mut hook = || provisional.improve_if_due(32);
        schedule.run(SearchKind::DepthFirst, &mut || (engines.deepen)(policy, &mut hook))
    };
    if plan.tries_deepening {
        if unless_memory(run.within(Budget::expansions(SMALL_SEARCH), &mut || attempt()))? {
            return Ok(());
        }
        unless_memory(deepen(Policy::TRIAL, schedule, &mut provisional))?;
        if (engines.is_proved)() {
            return Ok(());
        }
    }

    // These engines cannot be resumed, so they are interrupted only once.
    let has_limit = matches!(run.settings().time_limit, TimeLimit::After(_))
        || run.settings().node_limit.is_some();
    let mut interrupts = (has_limit || !plan.is_bounded) && !(engines.has_solution)();
    let mut interrupted = || {
        if interrupts && run.within(provisional.until_due(), &mut || attempt())? {
            return Ok(());
        }
        interrupts = false;
        provisional.improve_if_due(4)?;
        attempt()
    };
    let ending = match plan.first_choice {
        Strategy::AStar => schedule.run(SearchKind::BestFirst, &mut interrupted),
        _ => interrupted(),
    };
    match ending {
        Err(halt) if halt.is_memory() && !(engines.has_solution)() => {
            provisional.improve(4)?;
            deepen(Policy::COMPLETE, schedule, &mut provisional)
        }
        ending => ending,
    }
}

/// The searches for a solution to report if a limit comes before the proof.
struct Provisional<'a> {
    engines: &'a Engines<'a>,
    run: &'a Run,
    /// How much the run does before the first of them, and the most that they take at a time.
    delay: Budget,
    most: Budget,
    /// How many of the weights have given a solution.
    solved: usize,
    /// The budget that the next weight has failed with.
    failed_with: u64,
}

impl<'a> Provisional<'a> {
    fn new(engines: &'a Engines<'a>, run: &'a Run) -> Self {
        let nodes = run.settings().node_limit.unwrap_or(u64::MAX);
        let time = match run.settings().time_limit {
            TimeLimit::After(limit) => limit,
            TimeLimit::OnceSolved | TimeLimit::Unlimited => Duration::MAX,
        };
        let delay = Budget {
            expansions: (nodes / 16).max(SMALL_SEARCH),
            time: (time / 16).min(Duration::from_millis(150)),
        };
        let most = Budget { expansions: (nodes / 8).min(MOST_EXPANSIONS), time: time / 4 };
        Self { engines, run, delay, most, solved: 0, failed_with: 0 }
    }

    fn until_due(&self) -> Budget {
        let stats = self.run.stats();
        Budget {
            expansions: self.delay.expansions.saturating_sub(stats.expanded()),
            time: self.delay.time.saturating_sub(stats.elapsed()),
        }
    }

    fn improve_if_due(&mut self, share: u64) -> Result<(), Halt> {
        let left = self.until_due();
        if left.expansions == 0 || left.time.is_zero() { self.improve(share) } else { Ok(()) }
    }

    /// Tries the next weights, with one expansion for each `share` that the run has made.
    fn improve(&mut self, share: u64) -> Result<(), Halt> {
        if (self.engines.has_solution)() {
            return Ok(());
        }
        let began = self.run.stats();
        while let Some(&weight) = WEIGHTS.get(self.solved) {
            let (now, least) = (self.run.stats(), if self.solved < 2 { FOR_A_SOLUTION } else { 0 });
            let allowed = (began.expanded() / share).max(least).min(self.most.expansions);
            let budget = Budget {
                expansions: allowed.saturating_sub(now.expanded() - began.expanded()),
                time: self.most.time.saturating_sub(now.elapsed().saturating_sub(began.elapsed())),
            };
            if budget.expansions <= 2 * self.failed_with {
                break;
            }
            if unless_memory(self.run.within(budget, &mut || (self.engines.approximate)(weight)))? {
                (self.solved, self.failed_with) = (self.solved + 1, 0);
            } else {
                self.failed_with = budget.expansions;
            }
        }
        Ok(())
    }
}
