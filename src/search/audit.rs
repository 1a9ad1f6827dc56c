//! What a search checks of a problem's laws before it reports.
//!
//! A proof rests on what the problem says of itself. The solution can refute the heuristic, and a
//! sample of states can refute the ranking, the symmetry and reversibility. The sample grows with
//! the search, so that it stays a small part of the work. Every fault found here is real.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::{is_clearly_less, ties};
use crate::problem::implicit::View;
use crate::problem::{Cost, Keep, Objective, Ranking, SearchProblem, SolutionOf, Symmetry, moves};
use crate::run::{Explanation, Halt, MayHalt, RecordOf, Run, Settings, Store, Strategy};
use crate::store::Visited;
use crate::strategy::path::refuted_heuristic;

/// A sample has one state for this many expansions, since a state takes as long as fifty of the
/// quickest.
const EXPANSIONS_A_STATE: u64 = 4096;
const MOST_STATES: u64 = 2048;
/// Its least size where the answer rests on every state that the search met, or on a reduction.
const FEWEST_STATES: u64 = 64;
/// Before `unsolvable` under a symmetry, this many real states are searched for a goal for each
/// expansion, and up to this many in all. A symmetry that moves a goal shows at no other state.
const GOAL_SEARCH: (u64, u64) = (16, 1 << 18);
/// A sample also ends once it has listed this many moves for each state that it may have.
const MOVES_A_STATE: u64 = 256;

const HIDDEN_GOAL: &str =
    "the symmetry, the ranking or an estimate breaks its law, since it hides a goal";

/// Tests the claims of a search for one solution, which may have begun from one that was given.
#[inline]
pub(super) fn solved<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<'_, P>,
    (explanation, was_given): (&Explanation, bool),
) -> MayHalt {
    let (&Settings { objective, strategy: asked, .. }, strategy) = (run.settings(), run.strategy());
    // A* checks its own solution, and these others prove theirs without the heuristic.
    let is_checked = explanation.steps().len() == 1
        && (matches!(strategy, Strategy::Dijkstra | Strategy::Direct)
            || strategy == Strategy::AStar && !was_given);
    if !is_checked
        && objective != Objective::Longest
        && problem.heuristic().is_some()
        && let Some(Err(fault)) = record.solution().map(|it| walk(problem, &it, was_given, run))
    {
        let proves = !matches!(asked, Strategy::Greedy | Strategy::Beam | Strategy::Dfs);
        if objective == Objective::Shortest && proves {
            return Err(fault);
        }
        // Where no proof was asked for, a solution is as good without one.
        record.retract();
    }
    let is_unsolvable = record.is_proved() && !record.was_offered();
    let denies_goals = is_unsolvable && run.settings().ceiling::<P::Cost>(true).is_none();
    let keep = (objective != Objective::Longest).then_some(Keep::Goals);
    sample(problem, run, keep, is_unsolvable, denies_goals)
}

/// Tests the laws that a count or an exploration rests on, unless it has failed.
#[inline]
pub(super) fn counted<P: SearchProblem>(
    problem: &P,
    run: &Run,
    keep: Keep,
    ending: MayHalt,
) -> MayHalt {
    if !matches!(ending, Err(Halt::Failed(_))) {
        sample(problem, run, Some(keep), ending.is_ok(), false)?;
    }
    ending
}

/// No state of a solution may have an estimate above the cost that is left.
#[inline(never)]
fn walk<P: SearchProblem>(
    problem: &P,
    solution: &SolutionOf<P>,
    was_given: bool,
    run: &Run,
) -> MayHalt {
    // A longer solution is a direct method's. And a move of a constraint problem takes as long to
    // replay as it took to find. Of those, only the start is tested.
    let share = if problem.is_tree() && problem.in_place().is_some() { 64 } else { 1 };
    let is_cheap = was_given || solution.length() * share <= run.expanded() + 1;
    let Some(heuristic) = problem.heuristic() else { return Ok(()) };
    let (mut state, mut paid) = (solution.start().clone(), P::Cost::ZERO);
    let mut actions = solution.actions();
    for step in 0.. {
        let estimate = heuristic(&state);
        if paid.checked_add(estimate).is_none_or(|total| is_clearly_less(solution.cost(), total)) {
            return Err(refuted_heuristic(step, [paid, estimate, solution.cost()]));
        }
        let action = is_cheap.then(|| actions.next()).flatten();
        let cost = action.and_then(|action| moves::play(problem, &mut state, &action));
        let Some(sum) = cost.and_then(|cost| paid.checked_add(cost)) else { break };
        paid = sum;
    }
    Ok(())
}

#[inline]
fn sample<P: SearchProblem>(
    problem: &P,
    run: &Run,
    keep: Option<Keep>,
    is_exhaustive: bool,
    denies_goals: bool,
) -> MayHalt {
    let settings = run.settings();
    let keep = keep.filter(|&keep| !settings.ignores_symmetry && problem.symmetry(keep).is_some());
    if keep.is_none() && problem.ranking().is_none() && !problem.is_reversible() {
        return Ok(());
    }
    let expanded = run.expanded();
    let is_at_risk = is_exhaustive || keep.is_some() || settings.store == Store::Ranked;
    let fewest = if is_at_risk && expanded > 0 { FEWEST_STATES } else { 0 };
    let tested = (expanded / EXPANSIONS_A_STATE).clamp(fewest, MOST_STATES);
    if tested == 0 {
        return Ok(());
    }
    let seeks_goal = denies_goals && keep.is_some();
    let visited =
        if seeks_goal { expanded.saturating_mul(GOAL_SEARCH.0).min(GOAL_SEARCH.1) } else { 0 };
    let (view, keeps_goals) = (View::new(problem).reduced(keep), keep != Some(Keep::Starts));
    let moves_left = tested * MOVES_A_STATE;
    let mut audit = Audit { view, keeps_goals, denies_goals, moves_left };
    match audit.visit(tested, visited.max(tested), run) {
        // A limit ends the sample, and not the search, which is over.
        Err(Halt::Stopped(_)) => Ok(()),
        ending => ending,
    }
}

/// Not inlined, so that an audit compiles the problem's `successors` once.
#[inline(never)]
fn list<P: SearchProblem>(problem: &P, state: &P::State, emit: &mut dyn FnMut(P::State, P::Cost)) {
    problem.successors(state, |action, next| emit(next, moves::cost(problem, state, &action)));
}

struct Audit<'p, P: SearchProblem> {
    view: View<'p, P>,
    keeps_goals: bool,
    denies_goals: bool,
    moves_left: u64,
}

impl<P: SearchProblem> Audit<'_, P> {
    /// Tests the first goals, and so many states of those that it visits: by turns the nearest to a
    /// start and the farthest.
    #[inline(never)]
    fn visit(&mut self, tested: u64, visited: u64, run: &Run) -> MayHalt {
        let (problem, view, mut meter) = (self.view.problem, self.view, run.meter());
        run.check()?;
        for (number, goal) in (1..=tested / 8 + 1).zip(problem.goals().into_iter().flatten()) {
            let at_goal = |fault| Halt::invalid(format!("{fault}, at goal {number}"));
            self.test_alone(&goal).map_err(at_goal)?;
        }
        // For each state, the one before it, and its place among that one's moves or the starts.
        let (mut states, mut origins) = (Visited::hashed(run)?, Vec::new());
        let (mut open, mut parent) = (VecDeque::new(), None);
        let starts = problem.starts().into_iter().take(tested as usize);
        let mut found = starts.map(|start| (start, P::Cost::ZERO)).collect_vec();
        for turn in 0..visited {
            for (place, (state, _)) in (1..).zip(found.drain(..)) {
                meter.tick()?;
                if states.insert(&view, states.prepare(&state), state)?.is_none() {
                    states.lease.grow(64)?;
                    open.push_back(origins.len());
                    origins.push((parent, place));
                }
            }
            parent = if turn % 2 == 0 { open.pop_front() } else { open.pop_back() };
            let has_room = (states.len() as u64) < 8 * visited + 4096;
            let Some(at) = parent.filter(|_| has_room) else { break };
            let state = states.state(at);
            list(problem, state, &mut |next, cost| found.push((next, cost)));
            if turn < tested {
                self.test(state, &found).map_err(|fault| broken(&fault, &origins, at))?;
            }
            if self.denies_goals && problem.is_goal(state) {
                return Err(broken(HIDDEN_GOAL, &origins, at));
            }
        }
        Ok(())
    }

    /// The laws that take no move to test.
    fn test_alone(&self, state: &P::State) -> Result<(), String> {
        let problem = self.view.problem;
        if let Some(ranking) = problem.ranking() {
            let (rank, law) = (ranking.rank(state), "the ranking is not one to one and in range");
            if rank >= ranking.size() {
                return Err(format!("{law}: rank {rank} is not below its size"));
            } else if ranking.unrank(rank) != *state {
                return Err(format!("{law}: rank {rank} unranks to another state"));
            }
        }
        let Some(symmetry) = self.view.symmetry() else { return Ok(()) };
        let other = symmetry.representative(state);
        if self.keeps_goals && problem.is_goal(&other) != problem.is_goal(state) {
            Err("the symmetry moves the goals: a state and its representative differ in being one"
                .into())
        } else if symmetry.representative(&other) != other {
            Err("the symmetry gives a representative that has another representative".into())
        } else {
            Ok(())
        }
    }

    fn test(&mut self, state: &P::State, next: &[(P::State, P::Cost)]) -> Result<(), String> {
        let (view, problem) = (self.view, self.view.problem);
        self.test_alone(state)?;
        if let Some(symmetry) = view.symmetry() {
            let mut count = 0;
            list(problem, &symmetry.representative(state), &mut |_, _| count += 1);
            if count != next.len() {
                return Err("the symmetry gives a representative that has other moves".into());
            }
        }
        for (number, (next, cost)) in (1..).zip(next) {
            if !problem.is_reversible() || self.moves_left == 0 || !cost.is_valid() {
                break;
            }
            let mut is_undone = false;
            list(problem, next, &mut |back, paid| {
                self.moves_left = self.moves_left.saturating_sub(1);
                is_undone |= back == *state && ties(paid, *cost);
            });
            if !is_undone {
                let lack = "no move of the same cost undoes move";
                return Err(format!("the problem is not reversible: {lack} {number}"));
            }
        }
        Ok(())
    }
}

/// A fault at a state. That need not be `Debug`, so it is named by the way to it, with moves in the
/// order of `successors` and from 1.
fn broken(fault: &str, origins: &[(Option<usize>, usize)], at: usize) -> Halt {
    let way = std::iter::successors(Some(origins[at]), |&(before, _)| Some(origins[before?]));
    let mut places = way.map(|(_, place)| place).collect_vec();
    let start = places.pop().unwrap_or(1);
    let moves = places.iter().rev().join(", ");
    Halt::invalid(match places.len() {
        0 => format!("{fault}, at start {start}"),
        1..=40 => format!("{fault}, at the state that start {start} reaches by its moves {moves}"),
        count => format!("{fault}, at a state {count} moves from start {start}"),
    })
}
