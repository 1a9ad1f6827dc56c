//! The laws that can be tested one state at a time. Each gives `None` where it does not apply.

use std::hash::BuildHasher;

use foldhash::HashMap;
use itertools::Itertools;

use super::Finding;
use super::sample::{Sample, successors};
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties;
use crate::problem::moves;
use crate::{Encoding, InPlace, Predecessors, Ranking, SearchProblem};

/// Where a law takes a comparison of all pairs, only this many are looked at.
const MOST_PAIRED: usize = 2000;

impl<P: SearchProblem> Sample<'_, P> {
    pub(super) fn hashing(&self) -> Finding {
        let hash = |state: &P::State| self.states.hasher().hash_one(state);
        self.first_fault(|index, state| {
            let clone = state.clone();
            if clone != *state || hash(&clone) != hash(state) {
                return Some("the state and its clone differ, or hash differently".to_owned());
            }
            // A set cannot find equal states whose hashes differ, so they are compared directly.
            let mut earlier = self.states.iter().take(if index < MOST_PAIRED { index } else { 0 });
            let next = successors(self.problem, state);
            if let Some(equal) = earlier.find(|&it| it == state && hash(it) != hash(state)) {
                let equal = self.name(equal);
                return Some(format!("the state equals {equal} but hashes differently"));
            }
            let again = successors(self.problem, state);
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
        self.first_fault(|_, state| {
            let (first, second) =
                (successors(self.problem, state), successors(self.problem, state));
            let tell = |step: Option<&(P::Action, P::State)>| match step {
                Some((action, next)) => format!("{} to {}", self.action(action), self.name(next)),
                None => "nothing more".to_owned(),
            };
            let at =
                (0..first.len().max(second.len())).find(|&at| first.get(at) != second.get(at))?;
            let (first, second) = (tell(first.get(at)), tell(second.get(at)));
            Some(format!("one call of `successors` gives {first} where the next gives {second}"))
        })
    }

    pub(super) fn distinct_actions(&self) -> Finding {
        self.first_fault(|_, state| {
            let all = successors(self.problem, state);
            let mut actions = all.iter().map(|(action, _)| action).take(MOST_PAIRED).enumerate();
            let (_, twice) =
                actions.find(|&(at, action)| all[..at].iter().any(|(a, _)| a == action))?;
            Some(format!("two moves have the same action {}", self.action(twice)))
        })
    }

    pub(super) fn step_cost(&self) -> Option<Finding> {
        let step_cost = self.problem.step_cost()?;
        Some(self.first_fault(|_, state| {
            successors(self.problem, state).iter().find_map(|(action, _)| {
                let cost = step_cost(state, action);
                (!cost.is_valid()).then(|| format!("{} costs {cost}", self.action(action)))
            })
        }))
    }

    pub(super) fn ranking(&self) -> Option<Finding> {
        let ranking = self.problem.ranking()?;
        let mut owners = HashMap::default();
        Some(self.first_fault(|index, state| {
            let (rank, size) = (ranking.rank(state), ranking.size());
            if rank >= size {
                return Some(format!("the rank is {rank}, which is not below the size, {size}"));
            }
            if let Some(owner) = owners.insert(rank, index) {
                return Some(format!("the rank is {rank}, as it is at {}", self.place(owner)));
            }
            let back = ranking.unrank(rank);
            if back != *state {
                let back = self.name(&back);
                return Some(format!("the rank is {rank}, but `unrank` of that gives {back}"));
            }
            (!self.act_alike(&back, state))
                .then(|| "`unrank` gives an equal state that acts differently".to_owned())
        }))
    }

    pub(super) fn encoding(&self) -> Option<Finding> {
        let encoding = self.problem.encoding()?;
        let bits = encoding.bits();
        if !(1..=256).contains(&bits) {
            return Some(Finding::Broken(format!("the width is {bits} bits, not 1 to 256")));
        }
        Some(self.first_fault(|_, state| {
            let mut key = vec![0; bits.div_ceil(64) as usize];
            encoding.encode(state, &mut key);
            if key[key.len() - 1].unbounded_shr((bits - 1) % 64 + 1) != 0 {
                return Some(format!("the key has more than {bits} bits"));
            }
            let back = encoding.decode(&key);
            if back != *state {
                return Some(format!("`decode` of the key gives {}", self.name(&back)));
            }
            let fault = || "`decode` gives an equal state that acts differently".to_owned();
            (!self.act_alike(&back, state)).then(fault)
        }))
    }

    /// A state may carry more than `Eq` looks at, such as a running estimate.
    fn act_alike(&self, one: &P::State, other: &P::State) -> bool {
        successors(self.problem, one) == successors(self.problem, other)
            && self.problem.is_goal(one) == self.problem.is_goal(other)
            && self.problem.heuristic().is_none_or(|h| h(one).key() == h(other).key())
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
        let listed: foldhash::HashSet<_> = listed.into_iter().collect();
        Some(self.first_fault(|_, state| {
            let is_missing = self.problem.is_goal(state) && !listed.contains(state);
            is_missing.then(|| "`is_goal` holds, but `goals` leaves the state out".to_owned())
        }))
    }

    pub(super) fn reversibility(&self) -> Option<Finding> {
        let budget = self.budget();
        let fault = |state: &P::State, (action, next): &(P::Action, P::State)| {
            let cost = moves::cost(self.problem, state, action);
            let undoes = |(back, there): &(P::Action, P::State)| {
                there == state && ties(moves::cost(self.problem, next, back), cost)
            };
            (!budget.spend(|| successors(self.problem, next))?.iter().any(undoes)).then(|| {
                let (action, next) = (self.action(action), self.name(next));
                let lack = "no move of that cost leads back";
                format!("{action} costs {cost} and leads to {next}, from which {lack}")
            })
        };
        self.problem.is_reversible().then(|| {
            self.first_fault(|_, state| {
                successors(self.problem, state).iter().find_map(|step| fault(state, step))
            })
        })
    }

    pub(super) fn predecessors(&self) -> Option<Finding> {
        let (predecessors, budget) = (self.problem.predecessors()?, self.budget());
        let out_of = |state: &P::State| budget.spend(|| successors(self.problem, state));
        let into = |state: &P::State| {
            budget.spend(|| {
                let mut all = Vec::new();
                predecessors.for_each(state, |action, from| all.push((action, from)));
                all
            })
        };
        Some(self.first_fault(|_, state| {
            let lacks = |all: Option<Vec<(P::Action, P::State)>>, action: &P::Action| {
                all.is_some_and(|all| {
                    !all.iter().any(|(other, end)| other == action && end == state)
                })
            };
            if let Some((action, next)) =
                out_of(state)?.iter().find(|(action, next)| lacks(into(next), action))
            {
                let (action, next) = (self.action(action), self.name(next));
                return Some(format!(
                    "{action} leads to {next}, whose predecessors leave that out"
                ));
            }
            let (action, from) =
                into(state)?.into_iter().find(|(action, from)| lacks(out_of(from), action))?;
            let step = format!("{} from {}", self.action(&action), self.name(&from));
            Some(format!("the predecessors have {step}, whose successors leave that out"))
        }))
    }

    pub(super) fn in_place(&self) -> Option<Finding> {
        let in_place = self.problem.in_place()?;
        let actions_of = |state: &P::State| {
            let mut all = Vec::new();
            in_place.actions(state, |action| all.push(action));
            all
        };
        let list =
            |actions: &[P::Action]| actions.iter().map(|a| (self.names.action)(a)).join(", ");
        Some(self.first_fault(|_, state| {
            let (expected, ends): (Vec<_>, Vec<_>) =
                successors(self.problem, state).into_iter().unzip();
            let actions = actions_of(state);
            if actions != expected {
                let (actions, expected) = (list(&actions), list(&expected));
                let other = format!("`successors` gives [{expected}]");
                return Some(format!("`actions` gives [{actions}], but {other}"));
            }
            let mut moved = state.clone();
            actions.iter().zip(&ends).find_map(|(action, end)| {
                let tell = |verb: &str, got: &P::State, wanted: &P::State| {
                    let (action, got, wanted) =
                        (self.action(action), self.name(got), self.name(wanted));
                    let fault = format!("which is not, or does not act as, {wanted}");
                    Some(format!("`{verb}` of {action} gives {got}, {fault}"))
                };
                in_place.apply(&mut moved, action);
                if moved != *end || actions_of(&moved) != actions_of(end) {
                    return tell("apply", &moved, end);
                }
                in_place.undo(&mut moved, action);
                if moved != *state || actions_of(&moved) != actions {
                    return tell("undo", &moved, state);
                }
                None
            })
        }))
    }
}
