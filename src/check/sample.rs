//! The part of a problem's space that a check looks at.

use std::cell::Cell;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::report::Finding;
use crate::problem::implicit::{ImplicitGraph, View};
use crate::problem::{SolutionOf, moves};
use crate::run::{Halt, Run, TimeLimit};
use crate::{Direct, Search, SearchProblem, StopReason};

/// The most moves kept for each state, on average.
const MOVES_A_STATE: usize = 100;

const LONGEST_WALK: u32 = 500;

/// How to put a problem's states and actions into words.
pub(crate) struct Names<'a, P: SearchProblem> {
    pub(crate) state: &'a dyn Fn(&P::State) -> String,
    pub(crate) action: &'a dyn Fn(&P::Action) -> String,
}

/// Reachable states, those nearest to a start first, and the moves among them. Every path in a
/// sample is a path of the problem, so a path that refutes a claim here refutes it there.
pub(super) struct Sample<'a, P: SearchProblem> {
    pub(super) problem: &'a P,
    pub(super) names: &'a Names<'a, P>,
    pub(super) limits: &'a SampleLimits,
    pub(super) states: IndexSet<P::State, FixedState>,
    /// The starts are the first this many states.
    pub(super) starts: usize,
    /// For each state, the states that it leads to and what each move costs.
    pub(super) moves: Vec<Vec<(usize, P::Cost)>>,
    pub(super) is_complete: bool,
    /// The move by which each state was first reached, where that is known.
    parents: Vec<Option<(usize, P::Action)>>,
    bytes: usize,
}

pub(super) fn successors<P: SearchProblem>(
    problem: &P,
    state: &P::State,
) -> Vec<(P::Action, P::State)> {
    let mut all = Vec::new();
    problem.successors(state, |action, next| all.push((action, next)));
    all
}

/// Bounds work that lists the moves of the same states again and again, which is quadratic where a
/// state has many.
pub(super) struct MoveBudget(Cell<usize>);

impl MoveBudget {
    /// For states of up to this many bytes.
    fn new(state_bytes: usize) -> Self {
        Self(Cell::new((u32::MAX as usize / state_bytes.max(1)).min(20_000_000)))
    }

    /// Makes a list of moves and pays for it, unless nothing is left.
    pub(super) fn spend<T>(&self, list: impl FnOnce() -> Vec<T>) -> Option<Vec<T>> {
        let left = self.0.get();
        (left > 0).then(list).inspect(|moves| self.0.set(left.saturating_sub(moves.len())))
    }
}

impl<'a, P: SearchProblem> Sample<'a, P> {
    pub(super) fn budget(&self) -> MoveBudget {
        MoveBudget::new(self.states.iter().map(|state| self.bytes_of(state)).max().unwrap_or(0))
    }

    /// Takes every state if `limits` allow that many. Otherwise it takes about that many: those
    /// near a start, those near the end of `solution`, and those on random walks.
    pub(super) fn new(
        problem: &'a P,
        names: &'a Names<'a, P>,
        (limits, seed): (&'a SampleLimits, u64),
        solution: impl FnOnce() -> Option<SolutionOf<P>>,
    ) -> Self {
        let (states, moves, parents, starts, is_complete, bytes) = Default::default();
        let mut sample =
            Self { problem, names, limits, states, starts, moves, is_complete, parents, bytes };
        let size = limits.states;
        let mut starts = problem.starts().into_iter();
        let has_every_start =
            starts.all(|start| sample.add(start, None, size, limits.bytes).is_some());
        sample.starts = sample.states.len();
        sample.is_complete = has_every_start && sample.spread(0, size, limits.bytes / 2);

        if !sample.is_complete && !sample.states.is_empty() {
            let third = size.div_ceil(3);
            sample.truncate(third);
            if let Some(solution) = solution() {
                sample.follow(&solution, third / 2);
                sample.spread(third, 2 * third, limits.bytes * 3 / 4);
            }
            sample.add_random_walks(size, &mut fastrand::Rng::with_seed(seed));
        }
        sample.link();
        sample
    }

    /// The states nearest before the goals, if this sample is only a part of the space. They may be
    /// out of the starts' reach, so they serve to test estimates alone.
    pub(super) fn behind_goals(&self) -> Option<Self> {
        let is_of_use = !self.is_complete && self.problem.heuristic().is_some();
        let back = View::new(self.problem).opposite().filter(|_| is_of_use)?;
        let (states, moves, parents) = Default::default();
        let mut sample = Self { states, moves, parents, starts: 0, bytes: 0, ..*self };
        let (size, bytes) = (self.limits.states.div_ceil(2), self.limits.bytes / 4);
        back.roots(&mut |goal| sample.add(goal, None, size / 2, bytes / 2).is_some());
        let (mut at, mut has_room) = (0, true);
        while let Some(state) = sample.states.get_index(at).filter(|_| has_room).cloned() {
            back.neighbours(&state, |_, before| {
                has_room &= sample.add(before, None, size, bytes).is_some();
            });
            at += 1;
        }
        sample.link();
        (at > 0).then_some(sample)
    }

    /// The state's index, or `None` if it is new and the sample has reached either limit.
    fn add(
        &mut self,
        state: P::State,
        parent: Option<(usize, P::Action)>,
        size: usize,
        bytes: usize,
    ) -> Option<usize> {
        if let Some(index) = self.states.get_index_of(&state) {
            return Some(index);
        }
        let is_full = self.states.len() >= size || self.bytes >= bytes;
        if !self.states.is_empty() && (is_full || self.limits.is_reached()) {
            return None;
        }
        self.bytes += self.bytes_of(&state);
        self.parents.push(parent);
        Some(self.states.insert_full(state).0)
    }

    fn bytes_of(&self, state: &P::State) -> usize {
        size_of::<P::State>() + self.problem.heap_bytes(state)
    }

    fn truncate(&mut self, size: usize) {
        self.states.truncate(size);
        self.parents.truncate(size);
        self.starts = self.starts.min(size);
        self.bytes = self.states.iter().map(|state| self.bytes_of(state)).sum();
    }

    /// Searches breadth first from the states from index `at` on, and says whether it reached every state.
    fn spread(&mut self, mut at: usize, size: usize, bytes: usize) -> bool {
        while let Some(state) = self.states.get_index(at) {
            for (action, next) in successors(self.problem, state) {
                if self.add(next, Some((at, action)), size, bytes).is_none() {
                    return false;
                }
            }
            at += 1;
        }
        true
    }

    /// Adds the last states of a solution, since estimates can be tested only where a goal is in
    /// reach.
    fn follow(&mut self, solution: &SolutionOf<P>, most: usize) {
        // With no plan to jump by, it would walk all the way.
        let state_after = |steps| {
            (steps <= Direct::REPLAY_LIMIT).then(|| solution.state_after(self.problem, steps))?
        };
        // States may grow along the path.
        let last_bytes = state_after(solution.length()).map_or(1, |last| self.bytes_of(&last));
        let state_bytes = self.bytes_of(solution.start()).max(last_bytes).max(1);
        let most = most.min(self.limits.bytes / 8 / state_bytes) as u64;
        let skipped = solution.length().saturating_sub(most);
        let Some(mut state) = state_after(skipped) else { return };
        let mut at = self.add(state.clone(), None, usize::MAX, self.limits.bytes);
        for action in solution.actions_from(skipped) {
            if at.is_none() || moves::play(self.problem, &mut state, &action).is_none() {
                return;
            }
            at = self.add(state.clone(), at.map(|at| (at, action)), usize::MAX, self.limits.bytes);
        }
    }

    fn add_random_walks(&mut self, size: usize, random: &mut fastrand::Rng) {
        // Drawn as `u64`, so that a seed gives the same sample on every platform.
        let mut below = |end: usize| random.u64(..end as u64) as usize;
        let (mut at, mut steps_left, budget) = (0, 0, self.budget());
        for _ in 0..size.saturating_mul(4) {
            if self.limits.is_reached() {
                return;
            }
            if steps_left == 0 {
                (at, steps_left) = (below(self.states.len()), LONGEST_WALK);
            }
            let Some(mut choices) = budget.spend(|| successors(self.problem, &self.states[at]))
            else {
                return;
            };
            if choices.is_empty() {
                steps_left = 0;
                continue;
            }
            let (action, next) = choices.swap_remove(below(choices.len()));
            let Some(next) = self.add(next, Some((at, action)), size, self.limits.bytes) else {
                return;
            };
            (at, steps_left) = (next, steps_left - 1);
        }
    }

    fn link(&mut self) {
        let mut room = self.states.len().saturating_mul(MOVES_A_STATE).max(1 << 22);
        if self.limits.run.settings().memory_limit.is_some() {
            room = room.min(self.limits.bytes / size_of::<(usize, P::Cost)>());
        }
        for state in &self.states {
            if self.limits.is_reached() {
                self.moves.resize(self.states.len(), Vec::new());
                return;
            }
            let known = successors(self.problem, state).into_iter().filter_map(|(action, next)| {
                Some((self.states.get_index_of(&next)?, moves::cost(self.problem, state, &action)))
            });
            let kept = known.take(room).collect_vec();
            room -= kept.len();
            self.moves.push(kept);
        }
    }

    pub(super) fn name(&self, state: &P::State) -> String {
        format!("`{}`", (self.names.state)(state))
    }

    pub(super) fn action(&self, action: &P::Action) -> String {
        format!("`{}`", (self.names.action)(action))
    }

    /// A state of the sample, and how to get there.
    pub(super) fn place(&self, index: usize) -> String {
        const MOST_SHOWN: usize = 12;
        let (mut at, mut actions) = (index, Vec::new());
        while let Some((parent, action)) = &self.parents[at] {
            actions.push(action);
            at = *parent;
        }
        let name = self.name(&self.states[index]);
        match actions.len() {
            _ if at >= self.starts => name,
            0 => format!("the start {name}"),
            1..=MOST_SHOWN => {
                let path =
                    actions.iter().rev().map(|action| (self.names.action)(action)).join(", ");
                format!("{name} (after {path})")
            }
            steps => format!("{name} (after {steps} moves)"),
        }
    }

    /// The first state of which `fault` has something to say, and what it says.
    pub(super) fn first_fault(
        &self,
        mut fault: impl FnMut(usize, &P::State) -> Option<String>,
    ) -> Finding {
        let mut states = self.states.iter().take_while(|_| !self.limits.is_reached()).enumerate();
        let found = states.find_map(|(index, state)| Some((index, fault(index, state)?)));
        found.map_or(Finding::Held, |(index, fault)| {
            Finding::Broken(format!("at {}, {fault}", self.place(index)))
        })
    }
}

/// The most memory that the sample's states may take.
const MOST_BYTES: u64 = 256 << 20;

/// Under a memory limit, no state is taken to be smaller than this.
const LEAST_STATE_BYTES: u64 = 256;

/// How much a check may examine, and when it must stop.
pub(super) struct SampleLimits {
    /// The size of the sample, in states and in their bytes.
    pub(super) states: usize,
    pub(super) bytes: usize,
    pub(super) run: Run,
    stopped_by: OnceLock<StopReason>,
}

impl SampleLimits {
    pub(super) fn new(search: &Search, samples: usize) -> Self {
        // The rest is for the moves, for copies of states, and for the laws' own tables.
        let share = search.settings.memory_limit.map_or(u64::MAX, |limit| limit / 4);
        Self {
            states: (samples as u64).min(share / LEAST_STATE_BYTES).max(1) as usize,
            bytes: share.min(MOST_BYTES) as usize,
            run: Run::new(&search.settings),
            stopped_by: OnceLock::new(),
        }
    }

    /// Whether a limit has been reached. Once it has, this stays true.
    pub(super) fn is_reached(&self) -> bool {
        if let Err(Halt::Stopped(reason)) = self.run.check() {
            self.stopped_by.get_or_init(|| reason);
        }
        self.stopped_by().is_some()
    }

    pub(super) fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by.get().copied()
    }

    /// A law whose test was cut short has not been seen to hold.
    pub(super) fn qualify(&self, finding: Finding) -> Finding {
        match finding {
            Finding::Broken(_) => finding,
            _ if self.stopped_by().is_none() => finding,
            _ => Finding::Untested("the check was stopped".to_owned()),
        }
    }

    /// A search that has the time that is left, and as much memory as the sample.
    pub(super) fn search(&self) -> Search {
        let (settings, mut search) = (self.run.settings(), Search::new());
        search.settings.cancel.clone_from(&settings.cancel);
        if let TimeLimit::After(limit) = settings.time_limit {
            search = search.time_limit(limit.saturating_sub(self.run.stats().elapsed()));
        }
        search.memory_limit(self.bytes as u64)
    }
}
