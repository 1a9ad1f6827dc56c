//! The laws that can be tested one state at a time. Each gives `None` where it does not apply.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::Finding;
use super::sample::{Move, Sample};
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties;
use crate::problem::moves;
use crate::{Encoding, Keep, Ranking, SearchProblem, Symmetry};

/// Where a law takes a comparison of all pairs, only this many are looked at.
const MOST_PAIRED: usize = 2000;

impl<P: SearchProblem> Sample<'_, P> {
    pub(super) fn hashing(&self) -> Finding {
        let hash = |state: &P::State| self.states.hasher().hash_one(state);
        self.first_fault(&mut |index, state| {
            let clone = state.clone();
            if clone != *state || hash(&clone) != hash(state) {
                return Some("the state and its clone differ, or hash differently".to_owned());
            }
            // A set cannot find equal states whose hashes differ, so they are compared directly.
            let mut earlier = self.states.iter().take(if index < MOST_PAIRED { index } else { 0 });
            let next = self.successors(state);
            if let Some(equal) = earlier.find(|&it| it == state && hash(it) != hash(state)) {
                let equal = self.name(equal);
                return Some(format!("the state equals {equal} but hashes differently"));
            }
            let again = self.successors(state);
            let mut pairs = next.iter().zip(&again);
            let ((action, _), _) = pairs.find(|((_, a), (_, b))| a == b && hash(a) != hash(b))?;
            Some(format!("{} leads to equal states that hash differently", self.action(action)))
        })
    }

    pub(super) fn determinism(&self) -> Finding {
        let starts = || self.problem.starts().into_iter().take(self.starts + 1);
        if !starts().eq(starts()) {
            return Finding::Broken("two calls of `starts` differ".to_owned());
        }
        self.first_fault(&mut |_, state| {
            let (first, second) = (self.successors(state), self.successors(state));
            let tell = |step: Option<&(P::Action, P::State)>| match step {
                Some((action, next)) => format!("{} to {}", self.action(action), self.name(next)),
                None => "nothing more".to_owned(),
            };
            let at = (0..=first.len()).find(|&at| first.get(at) != second.get(at))?;
            let (first, second) = (tell(first.get(at)), tell(second.get(at)));
            Some(format!("one call of `successors` gives {first} where the next gives {second}"))
        })
    }

    pub(super) fn distinct_actions(&self) -> Finding {
        self.first_fault(&mut |_, state| {
            let all = self.successors(state);
            let mut actions = all.iter().map(|(action, _)| action).take(MOST_PAIRED).enumerate();
            let (_, twice) =
                actions.find(|&(at, action)| all[..at].iter().any(|(a, _)| a == action))?;
            Some(format!("two moves have the same action {}", self.action(twice)))
        })
    }

    pub(super) fn step_cost(&self) -> Option<Finding> {
        let step_cost = self.problem.step_cost()?;
        Some(self.first_fault(&mut |_, state| {
            self.successors(state).iter().find_map(|(action, _)| {
                let cost = step_cost(state, action);
                (!cost.is_valid()).then(|| format!("{} costs {cost}", self.action(action)))
            })
        }))
    }

    pub(super) fn ranking(&self) -> Option<Finding> {
        let ranking = self.problem.ranking()?;
        let mut owners = HashMap::default();
        Some(self.first_fault(&mut |index, state| {
            let (rank, size) = (ranking.rank(state), ranking.size());
            if rank >= size {
                return Some(format!("the rank is {rank}, which is not below the size, {size}"));
            } else if let Some(owner) = owners.insert(rank, index) {
                return Some(format!("the rank is {rank}, as it is at {}", self.place(owner)));
            }
            let got = self.unless_same(&ranking.unrank(rank), state)?;
            Some(format!("the rank is {rank}, but `unrank` of that gives {got}"))
        }))
    }

    pub(super) fn encoding(&self) -> Option<Finding> {
        let encoding = self.problem.encoding()?;
        let bits = encoding.bits();
        if !(1..=256).contains(&bits) {
            return Some(Finding::Broken(format!("the width is {bits} bits, not 1 to 256")));
        }
        Some(self.first_fault(&mut |_, state| {
            let mut key = vec![0; bits.div_ceil(64) as usize];
            encoding.encode(state, &mut key);
            if key[key.len() - 1].unbounded_shr((bits - 1) % 64 + 1) != 0 {
                return Some(format!("the key has more than {bits} bits"));
            }
            let got = self.unless_same(&encoding.decode(&key), state)?;
            Some(format!("`decode` of the key gives {got}"))
        }))
    }

    /// What `got` is, unless it equals `wanted` and acts as it does. A state may carry more than
    /// `Eq` looks at, such as a running estimate.
    fn unless_same(&self, got: &P::State, wanted: &P::State) -> Option<String> {
        if got != wanted {
            return Some(self.name(got));
        }
        let acts_alike = self.successors(got) == self.successors(wanted)
            && self.problem.is_goal(got) == self.problem.is_goal(wanted)
            && self.problem.heuristic().is_none_or(|h| h(got).key() == h(wanted).key());
        (!acts_alike).then(|| "an equal state that acts differently".to_owned())
    }

    pub(super) fn goals(&self) -> Option<Finding> {
        let most = (self.limits.bytes / (size_of::<P::State>() + 128)).clamp(2, 1 << 20);
        let listed = self.problem.goals()?.into_iter().take(most).collect_vec();
        if let Some(stray) = listed.iter().find(|goal| !self.problem.is_goal(goal)) {
            let stray = self.name(stray);
            return Some(Finding::Broken(format!("{stray} is listed, but is no goal")));
        }
        if listed.len() == most {
            return Some(Finding::Untested(format!("there are {most} goals or more")));
        }
        let listed: IndexSet<_, FixedState> = listed.into_iter().collect();
        Some(self.first_fault(&mut |_, state| {
            let is_missing = self.problem.is_goal(state) && !listed.contains(state);
            is_missing.then(|| "`is_goal` holds, but `goals` leaves the state out".to_owned())
        }))
    }

    pub(super) fn reversibility(&self) -> Option<Finding> {
        let mut budget = self.problem.is_reversible().then(|| self.budget())?;
        Some(self.first_fault(&mut |_, state| {
            self.successors(state).iter().find_map(|(action, next)| {
                let cost = moves::cost(self.problem, state, action);
                let undoes = |(back, there): &Move<P>| {
                    there == state && ties(moves::cost(self.problem, next, back), cost)
                };
                (!self.list(next, false, &mut budget)?.iter().any(undoes)).then(|| {
                    let (action, next) = (self.action(action), self.name(next));
                    let lack = "no move of that cost leads back";
                    format!("{action} costs {cost} and leads to {next}, from which {lack}")
                })
            })
        }))
    }

    pub(super) fn predecessors(&self) -> Option<Finding> {
        let mut budget = self.problem.predecessors().map(|_| self.budget())?;
        // A move out of a state, or into it, that the state at its other end does not list.
        let mut unmatched = |state: &P::State, into: bool| {
            let all = self.list(state, into, &mut budget)?;
            let (action, other) = all.iter().find(|(action, other)| {
                let matches = |(it, end): &Move<P>| it == action && end == state;
                self.list(other, !into, &mut budget).is_some_and(|all| !all.iter().any(matches))
            })?;
            Some((self.action(action), self.name(other)))
        };
        Some(self.first_fault(&mut |_, state| {
            if let Some((action, to)) = unmatched(state, false) {
                return Some(format!("{action} leads to {to}, whose predecessors leave that out"));
            }
            let (step, from) = unmatched(state, true)?;
            let lack = "whose successors leave that out";
            Some(format!("the predecessors have {step} from {from}, {lack}"))
        }))
    }

    pub(super) fn symmetry(&self) -> Option<Finding> {
        let test = |keep| Some(self.symmetry_keeping(keep, &self.problem.symmetry(keep)?));
        Finding::worst([Keep::Starts, Keep::Goals, Keep::Both].into_iter().filter_map(test))
    }

    fn symmetry_keeping(&self, keep: Keep, symmetry: &impl Symmetry<P::State>) -> Finding {
        let (keeps_starts, keeps_goals) = (keep != Keep::Goals, keep != Keep::Starts);
        // The problem is asked only about a state that the sample cannot place.
        let has_every_start = self.starts < self.states.len() || self.is_complete;
        let is_start = |state: &P::State| {
            self.states.get_index_of(state).is_some_and(|index| index < self.starts)
                || !has_every_start && self.problem.starts().into_iter().any(|it| it == *state)
        };
        let classes_next = |state: &P::State| {
            let class = |(action, next): &Move<P>| {
                (moves::cost(self.problem, state, action).key(), symmetry.representative(next))
            };
            let all = self.successors(state);
            all.iter().map(class).counts_with_hasher(FixedState::default())
        };
        let classes = self.states.iter().map(|state| symmetry.representative(state));
        let members = classes.counts_with_hasher(FixedState::default());
        self.first_fault(&mut |index, state| {
            let (other, size) = (symmetry.representative(state), symmetry.class_size(state));
            let seen = members.get(&other).map_or(0, |&count| count as u64);
            let has_other_moves = || classes_next(state) != classes_next(&other);
            let fault = if symmetry.representative(&other) != other {
                "has another representative".to_owned()
            } else if keeps_goals && self.problem.is_goal(state) != self.problem.is_goal(&other) {
                "differs from it in being a goal".to_owned()
            } else if keeps_starts && (index < self.starts) != is_start(&other) {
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
            let other = self.name(&other);
            Some(format!("under `Keep::{keep:?}`, its representative {other} {fault}"))
        })
    }
}
