//! Where `auto` backtracks: for any solution, and for the shortest in a tree.

use crate::count::suits_a_graph;
use crate::graph::space::Space;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Objective, SearchProblem};
use crate::run::{Halt, RecordOf, Run, Store, Strategy, valid};
use crate::strategy::backtrack::{self, Effort, OnCycle};
use crate::strategy::direct;

/// A path that grows longer than this may never end, so the search goes on breadth first.
const DEEPEST: usize = 1 << 16;

/// The states searched breadth first in a space of unknown shape, in case a goal is near.
const NEAR_STATES: usize = 1 << 10;

/// The steps spent on a first incumbent in a tree, with a heuristic and without one.
const FIRST_STEPS: [u64; 2] = [1 << 14, 1 << 20];

/// Backtracks if that suits the problem. `otherwise` is the rest of `auto`.
pub(super) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
    attempt: &dyn Fn(Strategy) -> Result<(), Halt>,
    otherwise: &mut dyn FnMut() -> Result<(), Halt>,
) -> Result<(), Halt> {
    let (objective, has_heuristic) = (run.settings().objective, problem.heuristic().is_some());
    let suits = match objective {
        Objective::Any => problem.is_tree() || !has_heuristic && !suits_a_graph(problem),
        Objective::Shortest => problem.is_tree(),
        Objective::Longest => false,
    };
    // Only the searches that go by cost can tell a limit on it from the end of the space.
    let settings = run.settings();
    let is_limited = settings.cost_limit.is_some() || settings.depth_limit.is_some();
    if !suits || is_limited || settings.store != Store::Auto {
        return otherwise();
    }
    run.show_strategy(Strategy::Direct);
    direct::search(problem, run, record)?;
    if objective == Objective::Any && !problem.is_acyclic() && !problem.is_tree() {
        look_near(problem, run, record)?;
    }
    let is_any = objective == Objective::Any;
    if record.is_proved() || is_any && record.incumbent().is_some() {
        return Ok(());
    }

    // A problem that moves in place has said that its states are costly to store.
    let may_store = problem.in_place().is_none();
    let effort = Effort {
        steps: (may_store && !is_any).then_some(FIRST_STEPS[usize::from(!has_heuristic)]),
        depth: if may_store { DEEPEST } else { usize::MAX },
        on_cycle: OnCycle::GiveUp,
    };
    run.show_strategy(Strategy::Dfs);
    if backtrack::solve(problem, objective, effort, run, record)? {
        return prove_by_heuristic(problem, record);
    }
    // In a tree, iterative deepening repeats no more than its own passes, and stores nothing.
    if !is_any && !has_heuristic && problem.step_cost().is_none() {
        return attempt(Strategy::Iddfs);
    }
    match otherwise() {
        Err(halt) if halt.is_memory() && !is_any && record.incumbent().is_some() => {
            run.show_strategy(Strategy::Dfs);
            backtrack::solve(problem, objective, Effort::FULL, run, record).map(drop)
        }
        ending => ending,
    }
}

fn look_near<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> Result<(), Halt> {
    run.show_strategy(Strategy::Bfs);
    let (space, explored) = Space::explore(problem, run, &|extent| extent.states <= NEAR_STATES);
    match (space.graph.some_path(), explored) {
        // A path whose cost overflows is left to a search that can find another.
        (Some(path), _) => {
            space.solution(problem, &path).into_iter().for_each(|it| record.offer(it));
        }
        (None, Ok(true)) => record.prove_complete(),
        (None, Err(halt)) if !halt.is_memory() => return Err(halt),
        (None, _) => {}
    }
    Ok(())
}

/// A solution that costs no more than every start's estimate is optimal.
fn prove_by_heuristic<P: SearchProblem>(problem: &P, record: &RecordOf<P>) -> Result<(), Halt> {
    let Some(cost) = record.incumbent().filter(|_| !record.is_proved()) else { return Ok(()) };
    if cost.key() > 0 {
        let Some(heuristic) = problem.heuristic() else { return Ok(()) };
        for start in problem.starts() {
            if valid(heuristic(&start))? < cost {
                return Ok(());
            }
        }
    }
    record.prove_complete();
    Ok(())
}
