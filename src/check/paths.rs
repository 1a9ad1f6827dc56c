//! The laws about whole paths. Each gives `None` where it does not apply.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Finding;
use super::sample::Sample;
use crate::pattern::Schedule;
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::{is_clearly_less, ties};
use crate::problem::{SolutionOf, moves};
use crate::run::{Halt, Run, Settings};
use crate::strategy::direct::replay;
use crate::{Cost, Direct, Dominance, Objective, SearchProblem};

/// The moves spent on looking for long paths in a sample that has cycles.
const BACKTRACKING_MOVES: usize = 1 << 22;
/// The most pairs of states whose dominance is tested.
const MOST_PAIRS: usize = 1 << 23;
/// A stage is built if it has at most this many states for each state of the sample.
const STATES_FOR_A_SAMPLE: u64 = 64;

type DirectOf<P> =
    Direct<<P as SearchProblem>::State, <P as SearchProblem>::Action, <P as SearchProblem>::Cost>;

/// For each state of a sample, the best cost of a path to a goal that was found.
type CostsToGoal<C> = Vec<Option<C>>;
type Adds<'a, C> = &'a mut dyn FnMut(usize, usize, C) -> bool;

fn beats<C: Cost>(objective: Objective, cost: C, claim: C) -> bool {
    let (low, high) = if objective == Objective::Longest { (claim, cost) } else { (cost, claim) };
    is_clearly_less(low, high)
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
    fn stay(&self, index: usize) -> Option<P::Cost> {
        self.problem.is_goal(&self.states[index]).then_some(P::Cost::ZERO)
    }

    fn moves_into(&self) -> Vec<Vec<(usize, P::Cost)>> {
        let mut into = vec![Vec::new(); self.moves.len()];
        for (from, moves) in self.moves.iter().enumerate() {
            for &(to, cost) in moves {
                into[to].push((from, cost));
            }
        }
        into
    }

    /// Extends a list of states breadth first, against the moves. `adds` is given the ends and the
    /// cost of each move into a listed state, and says whether to list the state that it leaves.
    fn backwards(&self, mut order: Vec<usize>, adds: Adds<'_, P::Cost>) -> Vec<usize> {
        let (into, mut done) = (self.moves_into(), 0);
        while let Some(&to) = order.get(done) {
            done += 1;
            let added = into[to].iter().filter(|&&(from, cost)| adds(from, to, cost));
            order.extend(added.map(|&(from, _)| from));
        }
        order
    }

    fn best_costs(&self, objective: Objective) -> CostsToGoal<P::Cost> {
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
                for &(from, step) in &into[at] {
                    queue.extend(extend(least[at], step).map(|cost| Reverse((cost.key(), from))));
                }
            }
        }
        least
    }

    /// The states that reach no cycle, each after all that it leads to.
    fn sinks_first(&self) -> Vec<usize> {
        let mut waiting = self.moves.iter().map(Vec::len).collect_vec();
        self.backwards(waiting.iter().positions(|&it| it == 0).collect(), &mut |from, _, _| {
            waiting[from] -= 1;
            waiting[from] == 0
        })
    }

    /// For each state, the fewest moves of a way to a goal that costs its `best`.
    fn fewest_moves(&self, best: &CostsToGoal<P::Cost>) -> Vec<usize> {
        let ends = |at: usize| self.stay(at).is_some() && best[at] == Some(P::Cost::ZERO);
        let at_first = |at| if ends(at) { 0 } else { usize::MAX };
        let mut fewest = (0..best.len()).map(at_first).collect_vec();
        self.backwards(fewest.iter().positions(|&it| it == 0).collect(), &mut |from, to, step| {
            let through = best[to].and_then(|rest| rest.checked_add(step));
            let is_best = through.zip(best[from]).is_some_and(|(a, b)| ties(a, b));
            let is_new = is_best && fewest[from] == usize::MAX;
            if is_new {
                fewest[from] = fewest[to] + 1;
            }
            is_new
        });
        fewest
    }

    /// Whether the sample holds everything that each state reaches.
    fn wholly_seen(&self) -> Vec<bool> {
        let counts = self.states.iter().map(|state| self.successors(state).len());
        let mut is_whole = counts.zip(&self.moves).map(|(all, it)| all == it.len()).collect_vec();
        let partial = is_whole.iter().positions(|&is| !is).collect();
        self.backwards(partial, &mut |from, _, _| std::mem::replace(&mut is_whole[from], false));
        is_whole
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

    /// Tests an estimate against each state's best cost to a goal. It has not held merely because
    /// the sample has no goal.
    fn estimates(
        &self,
        objective: Objective,
        fault: impl Fn(&P::State, Option<P::Cost>) -> Option<String>,
    ) -> Finding {
        let costs = self.best_costs(objective);
        let lacks_goal = !self.is_complete && costs.iter().all(Option::is_none);
        let why = "no goal was reached; give `goals`, with `is_reversible` or `predecessors`";
        self.first_fault(&mut |at, state| fault(state, costs[at])).untested_if(lacks_goal, why)
    }

    pub(super) fn heuristic(&self) -> Option<Finding> {
        let heuristic = self.problem.heuristic()?;
        Some(self.estimates(Objective::Shortest, |state, least| {
            let estimate = heuristic(state);
            let is_dead_end = estimate == Cost::DEAD_END;
            if !is_dead_end && !estimate.is_valid() {
                return Some(format!("the heuristic is {estimate}"));
            }
            let cost = least.filter(|&it| is_dead_end || is_clearly_less(it, estimate))?;
            let estimate = if is_dead_end { "`DEAD_END`".into() } else { estimate.to_string() };
            Some(format!("the heuristic is {estimate}, but a goal can be reached for {cost}"))
        }))
    }

    pub(super) fn optimistic_bound(&self) -> Option<Finding> {
        let bound = self.problem.optimistic_bound()?;
        Some(self.estimates(Objective::Longest, |state, greatest| match (bound(state), greatest) {
            (Some(bound), _) if !bound.is_valid() => Some(format!("the bound is {bound}")),
            (Some(bound), Some(cost)) if is_clearly_less(bound, cost) => {
                Some(format!("the bound is {bound}, but a path to a goal costs {cost}"))
            }
            (None, Some(cost)) => {
                Some(format!("the bound rules out any goal, but a path to one costs {cost}"))
            }
            _ => None,
        }))
    }

    pub(super) fn acyclicity(&self) -> Option<Finding> {
        let count = self.problem.is_acyclic().then_some(self.moves.len())?;
        let mut reaches_cycle = vec![true; count];
        self.sinks_first().into_iter().for_each(|at| reaches_cycle[at] = false);
        // Every state that reaches a cycle leads to another such, so a walk among them closes one.
        let onward = |&at: &usize| {
            self.moves[at].iter().map(|&(to, _)| to).filter(|&to| reaches_cycle[to]).min()
        };
        let walk = |from: Option<usize>| std::iter::successors(from, onward);
        let (first, mut is_passed) = (reaches_cycle.iter().position(|&is| is), vec![false; count]);
        let repeated = walk(first).find(|&at| std::mem::replace(&mut is_passed[at], true));
        let Some(entry) = repeated else { return Some(Finding::Held) };
        let cycle = walk(onward(&entry)).take_while(|&at| at != entry).chain([entry]).collect_vec();
        let shown = cycle.iter().take(12).map(|&at| self.name(&self.states[at])).join(", ");
        let rest = if cycle.len() > 12 { ", ..." } else { "" };
        let entry = self.place(entry);
        Some(Finding::Broken(format!("a path from {entry} returns there: {shown}{rest}")))
    }

    pub(super) fn tree(&self) -> Option<Finding> {
        let count = self.problem.is_tree().then_some(self.moves.len())?;
        let mut is_reached = (0..count).map(|at| at < self.starts).collect_vec();
        Some(self.first_fault(&mut |index, _| {
            let mut heads = self.moves[index].iter().map(|&(to, _)| to);
            let again = heads.find(|&to| std::mem::replace(&mut is_reached[to], true))?;
            Some(format!("a move is a second way to {}", self.name(&self.states[again])))
        }))
    }

    pub(super) fn dominance(&self) -> Option<Finding> {
        let longest = self.problem.is_acyclic().then_some(Objective::Longest);
        let test =
            |objective| Some(self.dominance_for(objective, &self.problem.dominance(objective)?));
        Finding::worst([Objective::Shortest].into_iter().chain(longest).filter_map(test))
    }

    fn dominance_for(&self, objective: Objective, dominance: &impl Dominance<P::State>) -> Finding {
        let best = self.best_costs(objective);
        let (fewest, is_whole) = (self.fewest_moves(&best), self.wholly_seen());
        let groups = (0..best.len()).into_group_map_by(|&at| dominance.key(&self.states[at]));
        let mut pairs = 0;
        let finding = self.first_fault(&mut |index, state| {
            let others = &groups[&dominance.key(state)];
            if !is_whole[index] || pairs > MOST_PAIRS {
                return None;
            }
            pairs += others.len();
            others.iter().find_map(|&other| {
                let cost =
                    best[other].filter(|_| dominance.dominates(state, &self.states[other]))?;
                let own = match best[index] {
                    None => "reaches no goal".to_owned(),
                    Some(own) if beats(objective, cost, own) => {
                        format!("does no better than {own}")
                    }
                    Some(own) if ties(own, cost) && fewest[index] > fewest[other] => {
                        format!("needs {} moves for that", fewest[index])
                    }
                    Some(_) => return None,
                };
                let (other, moves) = (self.name(&self.states[other]), fewest[other]);
                Some(format!(
                    "the state is said to dominate {other}, whose {objective} way to a goal costs \
                     {cost} in {moves} moves, but it {own}"
                ))
            })
        });
        finding.untested_if(pairs == 0, "the sample holds all the future of no state")
    }

    pub(super) fn unsolvability(&self) -> Option<Finding> {
        let mut fault = |at, _: &P::State| self.stay(at).map(|_| "a goal is reached".to_owned());
        self.problem.is_unsolvable().then(|| self.first_fault(&mut fault))
    }

    /// Tests the direct method's answer for each objective that it has one for.
    pub(super) fn direct(&self, answers: &[(Objective, DirectOf<P>)]) -> Option<Finding> {
        Finding::worst(answers.iter().map(|(objective, it)| self.direct_for(*objective, it)))
    }

    fn direct_for(&self, objective: Objective, direct: &DirectOf<P>) -> Finding {
        let (Direct { solution, bound }, costs) = (direct, self.best_costs(objective));
        let (what, length) = (format!("the {objective} solution"), solution.length());
        let mut others = costs[..self.starts].iter().flatten().copied().chain([solution.cost()]);
        if let Some(bound) = *bound
            && let Some(cost) = others.find(|&cost| beats(objective, cost, bound))
        {
            let fault = format!("{what} claims that no path beats {bound}, but one costs {cost}");
            return Finding::Broken(fault);
        } else if self.limits.is_reached() {
            return Finding::Held;
        } else if length > Direct::REPLAY_LIMIT {
            return Finding::Untested(format!("{what} has {length} moves, too many to replay"));
        }
        let memory_limit = self.limits.run.settings().memory_limit.map(|it| it / 2);
        let run = Run::new(&Settings { objective, memory_limit, ..Settings::default() });
        match Halt::split(replay(self.problem, solution, &run, &what)) {
            Err(error) => Finding::Broken(error.to_string()),
            Ok(Some(_)) => Finding::Untested(format!("{what} is too large to replay")),
            Ok(None) => self.wrong_jump(solution).map_or(Finding::Held, |step| {
                let fault = format!("a jump to step {step} of {what} differs from a walk there");
                Finding::Broken(fault)
            }),
        }
    }

    /// A plan can jump to any step, and must land where a walk does.
    fn wrong_jump(&self, solution: &SolutionOf<P>) -> Option<u64> {
        let mut state = solution.is_planned().then(|| solution.start().clone())?;
        for (step, action) in (0_u64..).zip(solution.actions()) {
            let is_probed = step < 16 || step % (solution.length() / 16 + 1) == 0;
            let lands = || {
                solution.actions_from(step).next().as_ref() == Some(&action)
                    && solution.state_after(self.problem, step).as_ref() == Some(&state)
            };
            if is_probed && !lands() {
                return Some(step);
            }
            moves::advance(self.problem, &mut state, &action);
        }
        None
    }

    /// Builds the stages in turn, and calls `admissible` on the problem's heuristic after each.
    pub(super) fn stronger_heuristics(
        &self,
        admissible: &dyn Fn() -> Option<Finding>,
    ) -> Option<Finding> {
        let mut schedule =
            Schedule::new(self.problem.stronger_heuristic()?, None, &self.limits.run);
        let most_states = (self.limits.states as u64).saturating_mul(STATES_FOR_A_SAMPLE);
        let Some(mut finding) = admissible() else {
            return Some(Finding::Broken("the problem has no heuristic to strengthen".into()));
        };
        if schedule.latest().is_none() {
            let why = "the tables are too large for this number of samples";
            finding = Finding::Untested(why.into());
        }
        while !matches!(finding, Finding::Broken(_)) {
            finding = match schedule.advance(most_states) {
                Ok(true) => admissible()?,
                Err(Halt::Failed(error)) => return Some(Finding::Broken(error.to_string())),
                Ok(false) | Err(_) => break,
            };
        }
        if let (Finding::Broken(fault), Some(name)) = (&mut finding, schedule.latest()) {
            *fault = format!("with `{name}`, {fault}");
        }
        Some(finding)
    }
}
