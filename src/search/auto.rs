//! The choice of a strategy.

use super::needs::Abilities;
use crate::problem::{Objective, SearchProblem};
use crate::run::{Halt, RecordOf, Run, Store, Strategy};
use crate::strategy::{direct, layers};

/// An unproved direct solution is put to the test in a space of up to this many ranks, which
/// takes a second or two.
const MOST_RANKS_TO_PROVE: u64 = 1 << 28;

/// A space of up to this many ranks is swept sooner than a graph can index its predecessors.
const SMALL_SPACE: u64 = 1 << 23;

/// Tries the direct method, then the strategy that suits the problem, and then, if that runs out
/// of memory, one that needs next to none.
pub(super) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
    attempt: impl Fn(Strategy) -> Result<(), Halt>,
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
    match attempt(first_choice(&has, run)) {
        Err(halt) if halt.is_memory() && record.incumbent().is_none() => {
            attempt(if has.heuristic || has.weighted { Strategy::IdaStar } else { Strategy::Iddfs })
        }
        ending => ending,
    }
}

fn first_choice(has: &Abilities, run: &Run) -> Strategy {
    // A sweep over a bit array is so much faster by the state that few heuristics make up for it.
    let fits = |ranks| ranks <= layers::MOST_RANKS && run.has_room(ranks / 2);
    let sweeps =
        !has.weighted && run.settings().store != Store::Hashed && has.ranks.is_some_and(fits);
    if has.heuristic && !sweeps {
        Strategy::AStar
    } else if has.backward && (has.reversible || has.ranks.is_none_or(|ranks| ranks > SMALL_SPACE))
    {
        Strategy::Bidirectional
    } else if has.weighted {
        Strategy::Dijkstra
    } else {
        Strategy::Bfs
    }
}
