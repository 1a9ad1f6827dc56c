//! The choice of a strategy.

use super::informed::{self, Engines, Plan};
use super::needs::Abilities;
use crate::pattern::Schedule;
use crate::problem::{Objective, SearchProblem};
use crate::run::{Halt, Record, RecordOf, Run, Store, Strategy};
use crate::strategy::best_first::{self, Order};
use crate::strategy::deepening::{self, Measure};
use crate::strategy::direct;

/// An unproved direct solution is checked by a search in a space of up to this many ranks, which
/// takes a second or two.
const MOST_RANKS_TO_PROVE: u64 = 1 << 28;

/// A space of up to this many ranks is swept in minutes.
const MOST_RANKS_TO_SWEEP: u64 = 1 << 32;

/// A space of up to this many ranks is swept sooner than a graph can index its predecessors.
const SMALL_SPACE: u64 = 1 << 23;

/// A space of up to this many ranks is searched in a moment, and one of up to that many in seconds.
const TOO_SMALL_FOR_DEEPENING: u64 = 1 << 20;
const BOUNDED_SPACE: u64 = 1 << 26;

/// Tries the direct method, then the strategy that suits the problem, and then, if that runs out
/// of memory, one that needs next to none.
pub(super) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
    mut schedule: Schedule<'_>,
    attempt: &dyn Fn(Strategy) -> Result<(), Halt>,
) -> Result<(), Halt> {
    let (settings, has) = (run.settings(), Abilities::of(problem));
    // To ask for a store is to ask for a search.
    if settings.store == Store::Auto {
        run.show_strategy(Strategy::Direct);
        direct::search(problem, run, record)?;
        let too_large = has.ranks.is_none_or(|ranks| ranks > MOST_RANKS_TO_PROVE);
        let beyond_proof = settings.objective == Objective::Shortest && too_large;
        if record.is_proved() || record.incumbent().is_some() && beyond_proof {
            return Ok(());
        }
    }
    if settings.objective == Objective::Longest {
        return attempt(Strategy::LongestPath);
    }
    let first_choice = first_choice(&has, run);
    if has.heuristic && settings.objective == Objective::Shortest {
        let plan = Plan {
            first_choice,
            // Iterative deepening has no store, and makes no use of dominance.
            tries_deepening: has.ranks.is_none_or(|ranks| ranks > TOO_SMALL_FOR_DEEPENING)
                && settings.store == Store::Auto
                && problem.dominance(Objective::Shortest).is_none(),
            is_bounded: has.ranks.is_some_and(|ranks| ranks <= BOUNDED_SPACE),
        };
        let provisional = Record::detached(Objective::Shortest);
        let engines = Engines {
            attempt,
            deepen: &|policy, hook| {
                run.show_strategy(Strategy::IdaStar);
                deepening::search_with(problem, (Measure::Estimate, policy), hook, run, record)
            },
            approximate: &|weight| {
                let order =
                    if weight.is_finite() { Order::Weighted(weight) } else { Order::Estimate };
                best_first::search(problem, order, run, &provisional)
            },
            is_proved: &|| record.is_proved(),
            has_solution: &|| record.incumbent().is_some(),
        };
        let ending = informed::search(&plan, &engines, &mut schedule, run);
        if let Some(solution) = provisional.into_facts().solution {
            record.offer(solution);
        }
        return ending;
    }
    match attempt(first_choice) {
        Err(halt) if halt.is_memory() && record.incumbent().is_none() => {
            attempt(if has.heuristic || has.weighted { Strategy::IdaStar } else { Strategy::Iddfs })
        }
        ending => ending,
    }
}

fn first_choice(has: &Abilities, run: &Run) -> Strategy {
    // A sweep over a bit array is so much faster by the state that few heuristics make up for it.
    let fits = |ranks| ranks <= MOST_RANKS_TO_SWEEP && run.has_room(ranks / 2);
    let sweeps =
        !has.weighted && run.settings().store != Store::Hashed && has.ranks.is_some_and(fits);
    if has.heuristic && !sweeps {
        if run.settings().objective == Objective::Any { Strategy::Greedy } else { Strategy::AStar }
    } else if has.backward && (has.reversible || has.ranks.is_none_or(|ranks| ranks > SMALL_SPACE))
    {
        Strategy::Bidirectional
    } else if has.weighted {
        Strategy::Dijkstra
    } else {
        Strategy::Bfs
    }
}
