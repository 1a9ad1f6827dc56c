//! The laws of the abilities that let a search skip states. Each gives `None` where it does not
//! apply.

use std::collections::VecDeque;

use foldhash::HashMap;
use itertools::Itertools;

use super::Finding;
use super::paths::{CostsToGoal, beats};
use super::sample::{Sample, successors};
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties;
use crate::problem::moves;
use crate::{Cost, Dominance, Keep, Objective, SearchProblem, Symmetry};

/// The most pairs of states whose dominance is tested.
const MOST_PAIRS: usize = 1 << 23;

impl<P: SearchProblem> Sample<'_, P> {
    pub(super) fn tree(&self) -> Option<Finding> {
        self.problem.is_tree().then(|| {
            let mut is_reached = (0..self.moves.len()).map(|at| at < self.starts).collect_vec();
            self.first_fault(|index, _| {
                let mut heads = self.moves[index].iter().map(|&(to, _)| to);
                let again = heads.find(|&to| std::mem::replace(&mut is_reached[to], true))?;
                Some(format!("a move is a second way to {}", self.name(&self.states[again])))
            })
        })
    }

    pub(super) fn symmetry(&self) -> Option<Finding> {
        let test = |keep| Some(self.symmetry_keeping(keep, &self.problem.symmetry(keep)?));
        Finding::worst([Keep::Starts, Keep::Goals, Keep::Both].into_iter().filter_map(test))
    }

    fn symmetry_keeping(&self, keep: Keep, symmetry: &impl Symmetry<P::State>) -> Finding {
        let (keeps_starts, keeps_goals) = (keep != Keep::Goals, keep != Keep::Starts);
        let is_start = |state: &P::State| self.problem.starts().into_iter().any(|it| it == *state);
        let classes_next = |state: &P::State| {
            let mut counts = HashMap::<_, usize>::default();
            for (action, next) in successors(self.problem, state) {
                let cost = moves::cost(self.problem, state, &action).key();
                *counts.entry((cost, symmetry.representative(&next))).or_default() += 1;
            }
            counts
        };
        let mut members = HashMap::<_, u64>::default();
        for state in &self.states {
            *members.entry(symmetry.representative(state)).or_default() += 1;
        }
        self.first_fault(|index, state| {
            let (other, size) = (symmetry.representative(state), symmetry.class_size(state));
            let seen = members.get(&other).copied().unwrap_or(0);
            let has_other_moves = || classes_next(state) != classes_next(&other);
            let fault = if symmetry.representative(&other) != other {
                "has another representative".to_owned()
            } else if keeps_goals && self.problem.is_goal(state) != self.problem.is_goal(&other) {
                "differs from it in being a goal".to_owned()
            } else if keeps_starts && (index < self.starts) != self.is_start(&other, &is_start) {
                "differs from it in being a start".to_owned()
            } else if other != *state && has_other_moves() {
                "has moves to other classes, or of other costs".to_owned()
            } else if symmetry.class_size(&other) != size {
                format!("has a class of {} states, and not {size}", symmetry.class_size(&other))
            } else if seen > size || seen < size && keeps_starts && self.is_complete {
                format!("stands for {seen} states, though the class size is {size}")
            } else {
                return None;
            };
            Some(format!(
                "under `Keep::{keep:?}`, its representative {} {fault}",
                self.name(&other)
            ))
        })
    }

    /// Asks the problem only about a state that the sample cannot place.
    fn is_start(&self, state: &P::State, ask: &dyn Fn(&P::State) -> bool) -> bool {
        let has_every_start = self.starts < self.states.len() || self.is_complete;
        match self.states.get_index_of(state) {
            Some(index) if index < self.starts => true,
            _ => !has_every_start && ask(state),
        }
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
        let finding = self.first_fault(|index, state| {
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
        match finding {
            Finding::Held if pairs == 0 => {
                Finding::Untested("the sample holds all the future of no state".to_owned())
            }
            finding => finding,
        }
    }

    /// For each state, the fewest moves of a way to a goal that costs its `best`.
    fn fewest_moves(&self, best: &CostsToGoal<P::Cost>) -> Vec<usize> {
        let (into, mut fewest) = (self.moves_into(), vec![usize::MAX; best.len()]);
        let is_end = |&at: &usize| self.stay(at).is_some() && best[at] == Some(P::Cost::ZERO);
        let mut queue: VecDeque<_> = (0..best.len()).filter(is_end).collect();
        for &at in &queue {
            fewest[at] = 0;
        }
        while let Some(at) = queue.pop_front() {
            for &(from, step) in &into[at] {
                let through = best[at].and_then(|rest| rest.checked_add(step));
                if fewest[from] == usize::MAX
                    && through.zip(best[from]).is_some_and(|(a, b)| ties(a, b))
                {
                    fewest[from] = fewest[at] + 1;
                    queue.push_back(from);
                }
            }
        }
        fewest
    }

    /// Whether the sample holds everything that each state reaches.
    fn wholly_seen(&self) -> Vec<bool> {
        let is_listed =
            |at: usize| successors(self.problem, &self.states[at]).len() == self.moves[at].len();
        let (into, mut is_whole) =
            (self.moves_into(), (0..self.moves.len()).map(is_listed).collect_vec());
        let mut stack = is_whole.iter().positions(|&is| !is).collect_vec();
        while let Some(at) = stack.pop() {
            for &(from, _) in &into[at] {
                if std::mem::replace(&mut is_whole[from], false) {
                    stack.push(from);
                }
            }
        }
        is_whole
    }
}
