//! The laws of the abilities that backtracking and learning use. Each gives `None` where it does
//! not apply.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Finding;
use super::sample::Sample;
use crate::constraint::engine::Learner;
use crate::problem::cost::sealed::Sealed;
use crate::problem::moves;
use crate::run::{Halt, Run, Settings};
use crate::strategy::learning;
use crate::{Cost, InPlace, MergeKey, SearchProblem, SolutionSymmetry};

/// The most moves made below one state, and in the test of one law.
const MOST_BELOW: usize = 1 << 14;
const MOST_IN_ALL: usize = 1 << 21;

/// How many of a formulation's solutions are replayed, and the decisions in which they must be found.
const MOST_SOLUTIONS: usize = 32;
const MOST_DECISIONS: u64 = 1 << 14;

const TOO_MANY: &str = "there are too many paths to follow";

/// The number of solutions for each size of class and each key of a cost.
type Profile = BTreeMap<(u64, u64), u64>;

impl<P: SearchProblem> Sample<'_, P> {
    /// States that share a key must have as many solutions left, at the same costs.
    pub(super) fn merge_key(&self) -> Option<Finding> {
        let merge_key = self.problem.merge_key()?;
        if !self.problem.is_acyclic() && !self.problem.is_tree() {
            return Some(Finding::Broken("the problem does not say that it is acyclic".into()));
        }
        let (mut first_with, mut budget) = (HashMap::default(), MOST_IN_ALL);
        let (mut shared, mut compared) = (false, false);
        let finding = self.first_fault(&mut |index, state| {
            let [mut key, mut again] = [0, u64::MAX].map(|word| vec![word; merge_key.words()]);
            merge_key.write(state, &mut key).then_some(())?;
            if !merge_key.write(state, &mut again) || key != again {
                return Some("the key is not written in full, or varies".into());
            }
            let first = *first_with.entry(key).or_insert(index);
            shared |= first != index;
            (first != index).then_some(())?;
            let [own, other] = self.ways_on([state, &self.states[first]], &mut budget)?;
            compared = true;
            (own != other).then(|| {
                let (place, counts) = (self.place(first), against(&own, &other));
                format!("the key is that of {place}, but the ways on differ {counts}")
            })
        });
        Some(finding.untested_if(shared && !compared, TOO_MANY))
    }

    /// The solutions must fill whole classes, and the weighted first moves must give the same ones.
    pub(super) fn solution_symmetry(&self) -> Option<Finding> {
        let (symmetry, mut budget) = (self.problem.solution_symmetry()?, MOST_IN_ALL);
        let mut profile = |state: &P::State, cost| {
            self.profile(state, cost, &|goal| symmetry.class_size(goal), &mut budget)
        };
        let too_large = || Finding::Untested(TOO_MANY.into());
        let (mut plain, mut weighted) = (Profile::new(), Profile::new());
        for start in self.states.iter().take(self.starts) {
            let Some(own) = profile(start, P::Cost::ZERO) else { return Some(too_large()) };
            add(&mut plain, &own, 1);
            let mut first_moves = Vec::new();
            if !symmetry.first_moves(start, |action, weight| first_moves.push((action, weight))) {
                add(&mut weighted, &own, 1);
            }
            for (action, weight) in first_moves {
                let mut state = start.clone();
                let Some(cost) = moves::play(self.problem, &mut state, &action) else {
                    let fault = format!("the first move {} is illegal", self.action(&action));
                    return Some(Finding::Broken(fault));
                };
                let Some(below) = profile(&state, cost) else { return Some(too_large()) };
                add(&mut weighted, &below, weight);
            }
        }
        let unfilled = plain.iter().find(|&(&(size, _), count)| !count.is_multiple_of(size));
        let fault = match unfilled {
            Some(((size, _), count)) => {
                format!("{count} solutions of one cost cannot fill classes of {size}")
            }
            None if plain == weighted => return Some(Finding::Held),
            None => format!("the first moves give other solutions {}", against(&weighted, &plain)),
        };
        Some(Finding::Broken(fault))
    }

    /// Moves in place must be those of `successors`. `replay` and `restart` rest on them, and so
    /// are tested after.
    pub(super) fn in_place(&self) -> Option<Finding> {
        let (in_place, mut budget) = (self.problem.in_place()?, MOST_IN_ALL);
        let actions_of = |state: &P::State| {
            let mut all = Vec::new();
            in_place.actions(state, |action| all.push(action));
            all
        };
        let finding = self.first_fault(&mut |_, state| {
            let (expected, ends): (Vec<_>, Vec<_>) = self.successors(state).into_iter().unzip();
            let (actions, mut moved) = (actions_of(state), state.clone());
            if actions != expected {
                let [own, other] = [&actions, &expected].map(|all| self.actions(all));
                return Some(format!("`actions` gives [{own}], but `successors` gives [{other}]"));
            }
            actions.iter().zip(&ends).find_map(|(action, end)| {
                let test = |verb: &str, got: &P::State, wanted: &P::State, onward: &[P::Action]| {
                    (got != wanted || actions_of(got) != onward).then(|| {
                        let [got, wanted] = [got, wanted].map(|it| self.name(it));
                        let fault = format!("which is not, or does not act as, {wanted}");
                        format!("`{verb}` of {} gives {got}, {fault}", self.action(action))
                    })
                };
                in_place.apply(&mut moved, action);
                test("apply", &moved, end, &actions_of(end)).or_else(|| {
                    in_place.undo(&mut moved, action);
                    test("undo", &moved, state, &actions)
                })
            })
        });
        if finding != Finding::Held {
            return Some(finding);
        }
        Some(self.first_fault(&mut |index, state| {
            let actions = actions_of(state);
            // One move from each state keeps the test linear.
            if let Some(action) = actions.get(index % actions.len().max(1)) {
                let (mut replayed, mut applied) = (state.clone(), state.clone());
                in_place.apply(&mut applied, action);
                if !in_place.replay(&mut replayed, action) || replayed != applied {
                    let action = self.action(action);
                    return Some(format!("`replay` of {action} differs from `apply`"));
                }
            }
            let mut restarted = (index < self.starts).then(|| state.clone())?;
            in_place.restart(&mut restarted, 1).then_some(())?;
            let [old, new] = self.ways_on([state, &restarted], &mut budget)?;
            (old != new).then(|| format!("`restart` changes the solutions {}", against(&old, &new)))
        }))
    }

    /// The formulation's solutions must be the problem's, and if there are few, no fewer than the sample's goals.
    pub(super) fn formulation(&self) -> Option<Finding> {
        let (formulation, mut found) = (learning::formulation(self.problem)?, 0);
        let (threads, node_limit) = (Some(1), Some(MOST_DECISIONS));
        let run = Run::new(&Settings { threads, node_limit, ..Settings::default() });
        let mut test = || {
            let mut learner = Learner::for_all(&formulation, None, &run)?;
            while let Some(values) = learner.next()? {
                let solution = learning::solution(self.problem, &values)?;
                let mut end = solution.start().clone();
                let play = |action| Some(moves::play(self.problem, &mut end, &action)?.key());
                let cost: Option<u64> = solution.actions().map(play).sum();
                if cost != Some(values.1) || !self.problem.is_goal(&end) {
                    let fault = "one of its solutions does not reach a goal at its cost";
                    return Err(Halt::invalid(fault));
                }
                found += 1;
                if found == MOST_SOLUTIONS {
                    return Ok(());
                }
            }
            let goals = self.states.iter().filter(|state| self.problem.is_goal(state)).count();
            if found >= if formulation.is_projected { goals.min(1) } else { goals } {
                return Ok(());
            }
            Err(Halt::invalid(format!("it has {found} solutions, but there are {goals} goals")))
        };
        Some(match test() {
            Err(Halt::Failed(error)) => Finding::Broken(error.to_string()),
            Err(_) if found == 0 => Finding::Untested("no solution was found soon".into()),
            _ => Finding::Held,
        })
    }

    /// The solutions that go on from each of two states, each on a share of the budget.
    fn ways_on(&self, [one, other]: [&P::State; 2], budget: &mut usize) -> Option<[Profile; 2]> {
        let mut profile = |state| {
            let mut left = MOST_BELOW.min(*budget);
            *budget -= left;
            let profile = self.profile(state, P::Cost::ZERO, &|_| 1, &mut left);
            *budget += left;
            profile
        };
        Some([profile(one)?, profile(other)?])
    }

    /// The solutions that go on from a state, unless to find them takes more than the budget.
    fn profile(
        &self,
        state: &P::State,
        cost: P::Cost,
        class_size: &dyn Fn(&P::State) -> u64,
        budget: &mut usize,
    ) -> Option<Profile> {
        let (mut profile, mut stack) = (Profile::new(), vec![(state.clone(), cost)]);
        while let Some((state, cost)) = stack.pop() {
            if self.problem.is_goal(&state) {
                // Decimal sums depend on their order, so only integer costs are compared.
                let cost = if P::Cost::INTEGRAL { cost.key() } else { 0 };
                *profile.entry((class_size(&state), cost)).or_default() += 1;
            }
            let before = stack.len();
            self.problem.successors(&state, |action, next| {
                let sum = cost.checked_add(moves::cost(self.problem, &state, &action));
                stack.push((next, sum.unwrap_or(P::Cost::GREATEST)));
            });
            // A large state costs as much to copy as several small ones.
            let price = (stack.len() - before) * (1 + self.problem.heap_bytes(&state) / 512);
            *budget = budget.saturating_sub(price);
            (*budget > 0).then_some(())?;
        }
        Some(profile)
    }
}

fn against(one: &Profile, other: &Profile) -> String {
    let [one, other] = [one, other].map(|profile| profile.values().sum::<u64>());
    format!("({one} against {other})")
}

fn add(sum: &mut Profile, more: &Profile, weight: u64) {
    for (&kind, &count) in more.iter().filter(|_| weight > 0) {
        let entry = sum.entry(kind).or_default();
        *entry = entry.saturating_add(count.saturating_mul(weight));
    }
}
