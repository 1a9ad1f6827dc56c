//! The laws about whole paths. Each gives `None` where it does not apply.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Finding;
use super::sample::{Sample, SampleLimits};
use crate::pattern::Schedule;
use crate::problem::cost::is_clearly_less;
use crate::problem::cost::sealed::Sealed;
use crate::run::Halt;
use crate::strategy::direct::replay;
use crate::{Cost, Direct, Objective, Search, SearchProblem};

/// The moves spent on looking for long paths in a sample that has cycles.
const BACKTRACKING_MOVES: usize = 1 << 22;

type DirectOf<P> =
    Direct<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

/// For each state of a sample, the best cost of a path to a goal that was found.
pub(super) type CostsToGoal<C> = Vec<Option<C>>;

pub(super) fn beats<C: Cost>(objective: Objective, cost: C, claim: C) -> bool {
    if objective == Objective::Longest {
        is_clearly_less(claim, cost)
    } else {
        is_clearly_less(cost, claim)
    }
}

/// A path's cost with one more move. A move that cannot be added is no evidence of anything.
fn extend<C: Cost>(rest: Option<C>, step: C) -> Option<C> {
    rest?.checked_add(Some(step).filter(C::is_valid)?)
}

fn longer<C: Cost>(one: Option<C>, other: Option<C>) -> Option<C> {
    if other > one { other } else { one }
}

impl<P: SearchProblem> Sample<'_, P> {
    /// The cost of stopping at a state, which only a goal allows.
    pub(super) fn stay(&self, index: usize) -> Option<P::Cost> {
        self.problem.is_goal(&self.states[index]).then_some(P::Cost::ZERO)
    }

    pub(super) fn moves_into(&self) -> Vec<Vec<(usize, P::Cost)>> {
        let mut into = vec![Vec::new(); self.moves.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            for &(to, cost) in moves {
                into[to].push((from, cost));
            }
        }
        into
    }

    pub(super) fn best_costs(&self, objective: Objective) -> CostsToGoal<P::Cost> {
        if objective == Objective::Longest { self.greatest_costs() } else { self.least_costs() }
    }

    /// Dijkstra's algorithm, backwards from the goals. It shares nothing with the engines.
    fn least_costs(&self) -> CostsToGoal<P::Cost> {
        let (into, mut least) = (self.moves_into(), vec![None; self.moves.len()]);
        let goals = (0..least.len()).filter(|&index| self.stay(index).is_some());
        let mut queue: BinaryHeap<_> = goals.map(|goal| Reverse((0, goal))).collect();
        while let Some(Reverse((key, at))) = queue.pop() {
            if least[at].is_none() {
                least[at] = Some(P::Cost::from_key(key));
                let earlier = into[at]
                    .iter()
                    .map(|&(from, step)| Some((extend(least[at], step)?.key(), from)));
                queue.extend(earlier.flatten().map(Reverse));
            }
        }
        least
    }

    /// The states that reach no cycle, each after all that it leads to.
    fn sinks_first(&self) -> Vec<usize> {
        let (into, mut waiting) =
            (self.moves_into(), self.moves.iter().map(Vec::len).collect_vec());
        let (mut order, mut done) =
            (waiting.iter().positions(|&moves| moves == 0).collect_vec(), 0);
        while let Some(&at) = order.get(done) {
            done += 1;
            for &(from, _) in &into[at] {
                waiting[from] -= 1;
                order.extend((waiting[from] == 0).then_some(from));
            }
        }
        order
    }

    /// Exact where no cycle is in reach; elsewhere, the best that a bounded search finds.
    fn greatest_costs(&self) -> CostsToGoal<P::Cost> {
        let (mut greatest, order) = (self.least_costs(), self.sinks_first());
        for &at in &order {
            let onward = self.moves[at].iter().map(|&(to, step)| extend(greatest[to], step));
            greatest[at] = onward.fold(self.stay(at), longer);
        }
        if order.len() < greatest.len() {
            let mut on_path = vec![false; greatest.len()];
            let share = BACKTRACKING_MOVES / greatest.len();
            for root in 0..greatest.len() {
                let moves = if root == 0 { BACKTRACKING_MOVES } else { share };
                self.backtrack(root, moves, &mut on_path, &mut greatest);
            }
        }
        greatest
    }

    /// Tries paths from `root`. Each one repeats no state, and so neither does any tail of it.
    fn backtrack(
        &self,
        root: usize,
        mut moves_left: usize,
        on_path: &mut [bool],
        greatest: &mut CostsToGoal<P::Cost>,
    ) {
        // A state, the cost of the move into it, its untried moves, and its best so far.
        let frame = |at: usize, step: P::Cost| (at, step, self.moves[at].iter(), self.stay(at));
        let mut path = vec![frame(root, P::Cost::ZERO)];
        on_path[root] = true;
        while let Some((at, step, untried, best)) = path.last_mut() {
            if let Some(&(to, step)) = untried.next().filter(|_| moves_left > 0) {
                moves_left -= 1;
                if !std::mem::replace(&mut on_path[to], true) {
                    path.push(frame(to, step));
                }
                continue;
            }
            (on_path[*at], greatest[*at]) = (false, longer(greatest[*at], *best));
            let through = extend(*best, *step);
            path.pop();
            if let Some((.., best)) = path.last_mut() {
                *best = longer(*best, through);
            }
        }
    }

    /// A law about costs to a goal has not held merely because the sample has no goal.
    fn unless_goalless(&self, finding: Finding, costs: &CostsToGoal<P::Cost>) -> Finding {
        let has_no_goal = !self.is_complete && costs.iter().all(Option::is_none);
        match finding {
            Finding::Held if has_no_goal => Finding::Untested(
                "no goal was reached; give `goals`, with `is_reversible` or `predecessors`"
                    .to_owned(),
            ),
            finding => finding,
        }
    }

    pub(super) fn heuristic(&self) -> Option<Finding> {
        let (heuristic, least) = (self.problem.heuristic()?, self.least_costs());
        let finding = self.first_fault(|index, state| match (heuristic(state), least[index]) {
            (estimate, _) if !estimate.is_valid() && estimate != Cost::DEAD_END => {
                Some(format!("the heuristic is {estimate}"))
            }
            (estimate, Some(cost)) if estimate == Cost::DEAD_END => {
                Some(format!("the heuristic is `DEAD_END`, but a goal can be reached for {cost}"))
            }
            (estimate, Some(cost)) if beats(Objective::Shortest, cost, estimate) => {
                Some(format!("the heuristic is {estimate}, but a goal can be reached for {cost}"))
            }
            _ => None,
        });
        Some(self.unless_goalless(finding, &least))
    }

    pub(super) fn optimistic_bound(&self) -> Option<Finding> {
        let (bound, greatest) = (self.problem.optimistic_bound()?, self.greatest_costs());
        let finding = self.first_fault(|index, state| match (bound(state), greatest[index]) {
            (Some(bound), _) if !bound.is_valid() => Some(format!("the bound is {bound}")),
            (Some(bound), Some(cost)) if beats(Objective::Longest, cost, bound) => {
                Some(format!("the bound is {bound}, but a path to a goal costs {cost}"))
            }
            (None, Some(cost)) => {
                Some(format!("the bound rules out any goal, but a path to one costs {cost}"))
            }
            _ => None,
        });
        Some(self.unless_goalless(finding, &greatest))
    }

    pub(super) fn acyclicity(&self) -> Option<Finding> {
        if !self.problem.is_acyclic() {
            return None;
        }
        let mut reaches_cycle = vec![true; self.moves.len()];
        self.sinks_first().into_iter().for_each(|at| reaches_cycle[at] = false);
        // Every state that reaches a cycle leads to another such, so a walk among them closes one.
        let onward = |&at: &usize| {
            self.moves[at].iter().map(|&(to, _)| to).filter(|&to| reaches_cycle[to]).min()
        };
        let walk = |from: Option<usize>| std::iter::successors(from, onward);
        let Some(entry) = walk(reaches_cycle.iter().position(|&is| is)).duplicates().next() else {
            return Some(Finding::Held);
        };
        let cycle = walk(onward(&entry)).take_while(|&at| at != entry).chain([entry]).collect_vec();
        let shown = cycle.iter().take(12).map(|&at| self.name(&self.states[at])).join(", ");
        let rest = if cycle.len() > 12 { ", ..." } else { "" };
        Some(Finding::Broken(format!(
            "a path from {} returns there: {shown}{rest}",
            self.place(entry)
        )))
    }

    pub(super) fn unsolvability(&self) -> Option<Finding> {
        let fault = |index, _: &P::State| self.stay(index).map(|_| "a goal is reached".to_owned());
        self.problem.is_unsolvable().then(|| self.first_fault(fault))
    }

    /// Tests the direct method's answer for each objective that it has one for.
    pub(super) fn direct(&self, answers: &[(Objective, DirectOf<P>)]) -> Option<Finding> {
        Finding::worst(answers.iter().map(|(objective, it)| self.direct_for(*objective, it)))
    }

    fn direct_for(&self, objective: Objective, direct: &DirectOf<P>) -> Finding {
        let (Direct { solution, bound }, costs) = (direct, self.best_costs(objective));
        let what = format!("the {objective} solution");
        let mut others = costs[..self.starts].iter().flatten().copied().chain([solution.cost()]);
        if let Some(bound) = *bound
            && let Some(cost) = others.find(|&cost| beats(objective, cost, bound))
        {
            return Finding::Broken(format!(
                "{what} claims that no path beats {bound}, but one costs {cost}"
            ));
        }
        let length = solution.length();
        if self.limits.is_reached() {
            return Finding::Held;
        }
        if length > Direct::REPLAY_LIMIT {
            return Finding::Untested(format!("{what} has {length} moves, too many to replay"));
        }
        let mut search = Search::new().objective(objective);
        search.settings.memory_limit = self.limits.run.settings().memory_limit.map(|it| it / 2);
        let run = search.begin();
        match run.and_then(|run| Halt::split(replay(self.problem, solution, &run, &what))) {
            Err(error) => return Finding::Broken(error.to_string()),
            Ok(Some(_)) => return Finding::Untested(format!("{what} is too large to replay")),
            Ok(None) => {}
        }

        if !solution.is_planned() {
            return Finding::Held;
        }
        // A plan can jump to any step, and must land where a walk does.
        let mut state = solution.start().clone();
        for (step, action) in (0_u64..).zip(solution.actions()) {
            let is_probed = step < 16 || step % (length / 16 + 1) == 0;
            let lands = || {
                solution.actions_from(step).next().as_ref() == Some(&action)
                    && solution.state_after(self.problem, step).as_ref() == Some(&state)
            };
            if is_probed && !lands() {
                return Finding::Broken(format!(
                    "a jump to step {step} of {what} differs from a walk there"
                ));
            }
            crate::problem::moves::advance(self.problem, &mut state, &action);
        }
        Finding::Held
    }
}

/// A stage is built if it has at most this many states for each state of the sample.
const STATES_FOR_A_SAMPLE: u64 = 64;

/// Builds the stages in turn, and calls `admissible` on the problem's heuristic after each.
pub(super) fn stronger_heuristics(
    problem: &impl SearchProblem,
    limits: &SampleLimits,
    admissible: &dyn Fn() -> Option<Finding>,
) -> Option<Finding> {
    let mut schedule = Schedule::new(Some(problem.stronger_heuristic()?), None, &limits.run);
    let most_states = (limits.states as u64).saturating_mul(STATES_FOR_A_SAMPLE);
    let mut finding = match admissible() {
        None => return Some(Finding::Broken("the problem has no heuristic to strengthen".into())),
        Some(finding) if schedule.latest().is_some() => finding,
        Some(_) => Finding::Untested("the tables are too large for this number of samples".into()),
    };
    while !matches!(finding, Finding::Broken(_)) {
        finding = match schedule.advance(most_states) {
            Ok(true) => admissible()?,
            Err(Halt::Failed(error)) => return Some(Finding::Broken(error.to_string())),
            Ok(false) | Err(_) => break,
        };
    }
    Some(match (finding, schedule.latest()) {
        (Finding::Broken(fault), Some(name)) => Finding::Broken(format!("with `{name}`, {fault}")),
        (finding, _) => finding,
    })
}
