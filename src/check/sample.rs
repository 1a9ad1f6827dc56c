//! The part of a problem's space that a check looks at.

use std::sync::OnceLock;

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;

use super::report::Finding;
use crate::problem::{SolutionOf, moves};
use crate::run::{Halt, Run, TimeLimit};
use crate::{Direct, Predecessors, Search, SearchProblem, StopReason, Store, Strategy};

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
    parents: Vec<Parent<P>>,
    bytes: usize,
}

pub(super) type Move<P> = (<P as SearchProblem>::Action, <P as SearchProblem>::State);
type Moves<P> = Vec<Move<P>>;

/// Says what is wrong with a state of the sample, given its index, if anything is.
type Fault<'f, S> = &'f mut dyn FnMut(usize, &S) -> Option<String>;
/// The move by which a state was first reached, where that is known.
type Parent<P> = Option<(usize, <P as SearchProblem>::Action)>;
/// The most states that a sample may grow to, and their bytes.
type Room = (usize, usize);

impl<'a, P: SearchProblem> Sample<'a, P> {
    /// Takes every state if `limits` allow that many. Otherwise it takes about that many: those
    /// near a start, those near the end of a solution, and those on random walks.
    pub(super) fn new(
        problem: &'a P,
        names: &'a Names<'a, P>,
        (limits, seed): (&'a SampleLimits, u64),
        known: Option<&SolutionOf<P>>,
    ) -> Self {
        let (states, moves, parents, starts, is_complete, bytes) = Default::default();
        let mut sample =
            Self { problem, names, limits, states, starts, moves, is_complete, parents, bytes };
        let size = limits.states;
        let mut starts = problem.starts().into_iter();
        let has_every_start =
            starts.all(|start| sample.add(start, None, (size, limits.bytes)).is_some());
        sample.starts = sample.states.len();
        sample.is_complete =
            has_every_start && sample.spread(0, false, (size, limits.bytes / 2)).is_some();

        if !sample.is_complete && !sample.states.is_empty() {
            let third = size.div_ceil(3);
            sample.truncate(third);
            if let Some(solution) = known.cloned().or_else(|| sample.any_solution()) {
                sample.follow(&solution, third / 2);
                sample.spread(third, false, (2 * third, limits.bytes * 3 / 4));
            }
            sample.add_random_walks((size, limits.bytes), &mut fastrand::Rng::with_seed(seed));
        }
        sample.link();
        sample
    }

    /// The states nearest before the goals, if this sample is only a part of the space. They may be
    /// out of the starts' reach, so they serve to test estimates alone.
    pub(super) fn behind_goals(&self) -> Option<Self> {
        let into = !self.problem.is_reversible();
        let is_of_use = !self.is_complete && self.problem.heuristic().is_some();
        let can_go_back = !into || self.problem.predecessors().is_some();
        let goals = (is_of_use && can_go_back).then(|| self.problem.goals())??;
        let (states, moves, parents) = Default::default();
        let mut sample = Self { states, moves, parents, starts: 0, bytes: 0, ..*self };
        let (size, bytes) = (self.limits.states.div_ceil(2), self.limits.bytes / 4);
        goals.into_iter().all(|goal| sample.add(goal, None, (size / 2, bytes / 2)).is_some());
        sample.spread(0, into, (size, bytes));
        sample.link();
        (!sample.states.is_empty()).then_some(sample)
    }

    /// The state's index, or `None` if it is new and the sample has reached either limit.
    fn add(&mut self, state: P::State, parent: Parent<P>, (size, bytes): Room) -> Option<usize> {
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

    /// Searches breadth first from the states from index `at` on, along the moves out of each or
    /// `into` it. `None` if there is no room for all that it reaches.
    fn spread(&mut self, mut at: usize, into: bool, room: Room) -> Option<()> {
        while let Some(state) = self.states.get_index(at) {
            for (action, next) in self.list(state, into, &mut { usize::MAX })? {
                self.add(next, Some((at, action)), room)?;
            }
            at += 1;
        }
        Some(())
    }

    /// A short search for a goal. It does not use the ranking, which has yet to be tested.
    fn any_solution(&self) -> Option<SolutionOf<P>> {
        let SampleLimits { states, bytes, run, .. } = self.limits;
        let strategy = self.problem.heuristic().map_or(Strategy::Dfs, |_| Strategy::Greedy);
        let mut search = Search::new().strategy(strategy).store(Store::Hashed).symmetry(false);
        search.settings.cancel.clone_from(&run.settings().cancel);
        if let TimeLimit::After(limit) = run.settings().time_limit {
            search = search.time_limit(limit.saturating_sub(run.stats().elapsed()));
        }
        let search = search.threads(1).node_limit((*states as u64).saturating_mul(20));
        search.memory_limit(*bytes as u64).solve(self.problem).ok()?.into_solution()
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
        let room = (usize::MAX, self.limits.bytes);
        let mut at = self.add(state.clone(), None, room);
        for action in solution.actions_from(skipped) {
            if at.is_none() || moves::play(self.problem, &mut state, &action).is_none() {
                return;
            }
            at = self.add(state.clone(), at.map(|at| (at, action)), room);
        }
    }

    fn add_random_walks(&mut self, room: Room, random: &mut fastrand::Rng) -> Option<()> {
        // Drawn as `u64`, so that a seed gives the same sample on every platform.
        let mut below = |end: usize| random.u64(..end as u64) as usize;
        let (mut at, mut steps_left, mut budget, limits) = (0, 0, self.budget(), self.limits);
        for _ in (0..room.0.saturating_mul(4)).take_while(|_| !limits.is_reached()) {
            if steps_left == 0 {
                (at, steps_left) = (below(self.states.len()), LONGEST_WALK);
            }
            let mut choices = self.list(&self.states[at], false, &mut budget)?;
            if choices.is_empty() {
                steps_left = 0;
                continue;
            }
            let (action, next) = choices.swap_remove(below(choices.len()));
            (at, steps_left) = (self.add(next, Some((at, action)), room)?, steps_left - 1);
        }
        Some(())
    }

    /// How many moves may be listed by work that lists those of the same states again and again,
    /// which is quadratic where a state has many.
    pub(super) fn budget(&self) -> usize {
        let bytes = self.states.iter().map(|state| self.bytes_of(state)).fold(1, usize::max);
        (u32::MAX as usize / bytes).min(20_000_000)
    }

    pub(super) fn successors(&self, state: &P::State) -> Moves<P> {
        let mut all = Vec::new();
        self.problem.successors(state, |action, next| all.push((action, next)));
        all
    }

    /// The moves out of a state, or those that lead `into` it, unless the budget is spent.
    pub(super) fn list(&self, state: &P::State, into: bool, left: &mut usize) -> Option<Moves<P>> {
        let mut all = (*left > 0).then(Vec::new)?;
        if into {
            self.problem.predecessors()?.for_each(state, |action, from| all.push((action, from)));
        } else {
            all = self.successors(state);
        }
        *left = left.saturating_sub(all.len());
        Some(all)
    }

    fn link(&mut self) {
        let mut room = self.states.len().saturating_mul(MOVES_A_STATE).max(1 << 22);
        if self.limits.run.settings().memory_limit.is_some() {
            room = room.min(self.limits.bytes / size_of::<(usize, P::Cost)>());
        }
        for state in self.states.iter().take_while(|_| !self.limits.is_reached()) {
            let known = self.successors(state).into_iter().filter_map(|(action, next)| {
                Some((self.states.get_index_of(&next)?, moves::cost(self.problem, state, &action)))
            });
            let kept = known.take(room).collect_vec();
            room -= kept.len();
            self.moves.push(kept);
        }
        self.moves.resize(self.states.len(), Vec::new());
    }

    pub(super) fn name(&self, state: &P::State) -> String {
        format!("`{}`", (self.names.state)(state))
    }

    pub(super) fn action(&self, action: &P::Action) -> String {
        format!("`{}`", (self.names.action)(action))
    }

    pub(super) fn actions<'b>(&'b self, all: impl IntoIterator<Item = &'b P::Action>) -> String {
        all.into_iter().map(self.names.action).join(", ")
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
            1..=MOST_SHOWN => format!("{name} (after {})", self.actions(actions.into_iter().rev())),
            steps => format!("{name} (after {steps} moves)"),
        }
    }

    /// The first state of which `fault` has something to say, and what it says.
    pub(super) fn first_fault(&self, fault: Fault<'_, P::State>) -> Finding {
        for (index, state) in (0..).zip(&self.states).take_while(|_| !self.limits.is_reached()) {
            if let Some(fault) = fault(index, state) {
                return Finding::Broken(format!("at {}, {fault}", self.place(index)));
            }
        }
        Finding::Held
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
}
