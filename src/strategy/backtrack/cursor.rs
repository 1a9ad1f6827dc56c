//! The search loop: depth first, over the paths that begin with a given one.

use std::sync::Mutex;

use fastrand::Rng;

use super::memo::{Local, Memo, Treatment};
use super::rules::{OnCycle, Purpose, Rules, Score, may_cycle};
use super::small::{SmallCounter, may_reach_goal};
use super::table::{SharedTable, Table};
use super::trail::{Branch, Trail};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, Dominance, InPlace, Keep, Objective, SearchProblem, SolutionOf};
use crate::problem::{SolutionSymmetry, Symmetry, moves};
use crate::run::{Error, Halt, Lease, MayHalt, RecordOf, Run, lock, valid};
use crate::store::dominance::Fronts;

/// The most steps of one call of [`Cursor::enter_plainly`].
const PLAIN_STEPS: u64 = 256;
const SHARD_BITS: u32 = 4;

/// What the cursors of one search share.
pub(super) struct Backtracking<'p, P: SearchProblem> {
    pub(super) problem: &'p P,
    pub(super) run: Run,
    pub(super) rules: Rules,
    /// `None` unless it solves.
    pub(super) record: Option<&'p RecordOf<'p, P>>,
    table: Option<SharedTable<P>>,
    /// The undominated states, in shards by key. Empty if dominance is not used.
    fronts: Vec<Mutex<Fronts<P::State>>>,
}

impl<'p, P: SearchProblem> Backtracking<'p, P> {
    pub(super) fn new(problem: &'p P, rules: Rules, run: &Run) -> Self {
        let (mut fronts, mut table) = (Vec::new(), None);
        let may_prune = rules.prunes && rules.optimises() && !may_cycle(problem);
        // Each of the two relies on a search that the other might prune, so only one is used.
        if problem.dominance(rules.objective).is_some() && may_prune {
            fronts.resize_with(1 << SHARD_BITS, || Mutex::new(Fronts::new(run)));
        } else {
            table = SharedTable::new(problem, rules, run);
        }
        Self { problem, run: run.clone(), rules, record: None, table, fronts }
    }

    /// Whether a state that has been searched, or is being searched, makes this one needless.
    #[inline]
    fn is_dominated(&self, state: &P::State, cost: P::Cost) -> bool {
        let Some(dominance) = self.problem.dominance(self.rules.objective) else { return false };
        if self.fronts.is_empty() {
            return false;
        }
        let shard = dominance.key(state).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SHARD_BITS);
        let (loss, owned) = (!self.rules.score(cost.key()), self.problem.heap_bytes(state));
        !lock(&self.fronts[shard as usize]).admit(&dominance, state, loss, owned)
    }
}

/// The size of the class of the solution that ends here. In a tree, a goal is a solution.
fn class_size<P: SearchProblem>(problem: &P, goal: &P::State) -> u64 {
    match problem.solution_symmetry() {
        Some(symmetry) => symmetry.class_size(goal),
        None => problem.symmetry(Keep::Both).map_or(1, |group| group.class_size(goal)),
    }
}

/// Why [`Cursor::search`] returned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    /// A solution is ready to be [taken](Cursor::take_solution).
    Solution,
    Paused,
    Exhausted,
    /// A path has returned to one of its states, under [`OnCycle::GiveUp`].
    Cycle,
}

/// A search that can pause, resume on another thread, and be split in two.
pub(super) struct Cursor<'p, P: SearchProblem> {
    pub(super) trail: Trail<'p, P>,
    pub(super) memo: Memo,
    small: SmallCounter<P>,
    /// The bound of the trail's end until it is expanded, and whether it has been tested for a goal.
    unexpanded: Option<(Score, bool)>,
    /// The least score of a solution that is still wanted.
    pub(super) least: Score,
    /// The depth of a solution on the trail. A branch and bound copies it only when the trail is
    /// about to lose it: to copy each goal on a long path would take quadratic time.
    goal: Option<usize>,
    /// The depth of the latest move whose cost overflowed.
    pub(super) overflow: Option<usize>,
    /// Breaks ties between branches.
    pub(super) random: Option<Rng>,
    /// Whether the proof rests on this cursor. Any other leaves the table and dominance alone.
    pub(super) is_systematic: bool,
    lease: Lease,
    /// The capacity of the stacks, and the heap memory of their states, that the lease covers.
    paid: (usize, usize),
}

impl<'p, P: SearchProblem> Cursor<'p, P> {
    pub(super) fn new(trail: Trail<'p, P>, bound: Score, context: &Backtracking<'p, P>) -> Self {
        Self {
            trail,
            memo: Memo::default(),
            small: SmallCounter::new(),
            unexpanded: Some((bound, false)),
            least: context.rules.least,
            goal: None,
            overflow: None,
            random: None,
            is_systematic: true,
            lease: context.run.lease(),
            paid: (0, 0),
        }
    }

    /// Searches until the cursor has taken `until` steps in all, or something happens.
    #[inline(never)]
    pub(super) fn search(
        &mut self,
        context: &Backtracking<'p, P>,
        local: &mut Local,
        until: u64,
    ) -> Result<Event, Halt> {
        let (problem, rules) = (context.problem, context.rules);
        let shared = context.table.as_ref().filter(|_| self.is_systematic);
        let guard =
            shared.map(|it| it.open(problem, &mut local.usage, &context.run)).transpose()?;
        let (table, before) = (guard.as_deref().filter(|table| table.is_made()), self.memo.steps);
        let is_plain = problem.in_place().is_some()
            && (table.is_none() && !may_cycle(problem) && !rules.compares_costs())
            && (rules.is_counting() || problem.step_cost().is_none());
        let event = loop {
            if let Some((bound, is_tested)) = self.unexpanded {
                self.unexpanded = Some((bound, true));
                let is_goal = !is_tested && problem.is_goal(&self.trail.end);
                if is_goal && self.reach_goal(rules, local)? {
                    break Event::Solution;
                }
                self.expand(bound, rules, table, local)?;
            }
            let next = self.trail.next_depth(self.least);
            if self.goal.is_some_and(|goal| next.is_none_or(|depth| depth < goal)) {
                break Event::Solution;
            }
            let floor = || self.memo.first_depth().map_or(usize::MAX, |depth| depth - 1);
            let depth = next.unwrap_or_else(floor);
            while self.trail.depth() > depth {
                if self.memo.is_open(self.trail.depth()) {
                    self.memo.close(&self.trail, (rules, self.least), table, local);
                }
                self.trail.pop();
            }
            if next.is_none() {
                break Event::Exhausted;
            } else if self.memo.steps >= until
                || self.memo.total.small >= local.pause_at && self.memo.steps > before
            {
                break Event::Paused;
            } else if is_plain
                && self.overflow.is_none()
                && self.trail.cost().key() < P::Cost::GREATEST.key().saturating_sub(PLAIN_STEPS)
            {
                self.enter_plainly(rules, local, until.min(self.memo.steps + PLAIN_STEPS))?;
            } else if !self.enter(context, table, local)? {
                break Event::Cycle;
            }
        };
        local.usage.steps += self.memo.steps - before;
        local.meter.tick()?;
        Ok(event)
    }

    /// Takes note of a goal at the trail's end, and says whether to hand it over at once.
    #[inline]
    fn reach_goal(&mut self, rules: Rules, local: &mut Local) -> Result<bool, Halt> {
        let (problem, score) = (self.trail.problem, self.trail.score(rules));
        if score < self.least {
            return Ok(false);
        }
        self.memo.total.add(1);
        match rules.purpose {
            Purpose::Count => {}
            Purpose::CountClasses => local.class_sizes.push(class_size(problem, &self.trail.end)),
            Purpose::List if self.overflow.is_some() => return Err(Error::CostOverflow.into()),
            Purpose::List | Purpose::Solve => self.goal = Some(self.trail.depth()),
        }
        if rules.optimises() {
            self.least = score.saturating_add(1);
        }
        Ok(self.goal.is_some() && !rules.optimises())
    }

    /// Adds the branches from the trail's end.
    #[inline]
    fn expand(
        &mut self,
        bound: Score,
        rules: Rules,
        table: Option<&Table<P>>,
        local: &mut Local,
    ) -> MayHalt {
        local.meter.expand()?;
        let (problem, first) = (self.trail.problem, self.trail.branches.len());
        self.trail.branch(bound, local.meter.run())?;
        let added = self.trail.branches.len() - first;
        local.meter.generate(added);
        if added > 1 {
            if !rules.is_counting() || local.pause_at < u64::MAX {
                self.trail.arrange(first, self.random.as_mut());
            } else if local.worker > 0 && table.is_some() {
                // Threads that kept one order would meet, and then search the same states at once.
                self.trail.arrange(first, Some(&mut local.random));
            }
            // Rating a move in place makes it twice. That pays for the first shortest path only.
            let is_slow_to_rate =
                problem.in_place().is_some() && rules.objective == Objective::Shortest;
            let is_ordered = rules.has_estimate(problem) || rules.objective == Objective::Shortest;
            if rules.optimises() && is_ordered && !(is_slow_to_rate && self.least > 0) {
                self.trail.rate(first, rules, self.least, &mut local.meter)?;
            }
        }
        if problem.in_place().is_none()
            && let Some(table) = table.filter(|_| local.levels.is_on(self.trail.depth() + 1))
        {
            table.prefetch(&self.trail.targets[first..]);
        }
        self.unexpanded = None;
        self.pay_if_grown()
    }

    #[inline]
    fn pay_if_grown(&mut self) -> MayHalt {
        if self.trail.capacity() != self.paid.0 || self.trail.owned > self.paid.1 {
            self.pay()?;
        }
        Ok(())
    }

    /// Moves in place until a goal, where there is no table, bound or cycle to look out for, and no
    /// cost that could overflow. A whole small search runs here, at a quarter of the work for a step.
    #[inline(never)]
    fn enter_plainly(&mut self, rules: Rules, local: &mut Local, until: u64) -> MayHalt {
        let (problem, is_counting) = (self.trail.problem, rules.is_counting());
        let Some(moves) = problem.in_place() else { return Ok(()) };
        while self.memo.steps < until
            && let Some(Branch { depth, bound, mut action, .. }) = self.trail.branches.pop()
        {
            self.trail.back_to(depth);
            let first = self.trail.branches.len();
            loop {
                self.memo.steps += 1;
                let cost = (!is_counting).then(|| self.trail.cost().checked_add(P::Cost::ONE));
                moves.apply(&mut self.trail.end, &action);
                self.trail.made.push((action, cost.flatten().unwrap_or(P::Cost::ZERO)));
                if !may_reach_goal(problem, &self.trail.end) {
                    break;
                } else if problem.is_goal(&self.trail.end) || self.memo.steps >= until {
                    self.unexpanded = Some((bound, false));
                    return Ok(());
                }
                local.meter.expand()?;
                let (depth, list) = (self.trail.depth(), &mut self.trail.branches);
                let mut newest = None;
                let branch = |action| Branch { depth, bound, is_rated: false, action };
                moves.actions(&self.trail.end, |next| {
                    if let Some(earlier) = newest.replace(next) {
                        list.push(branch(earlier));
                    }
                });
                let Some(newest) = newest else { break };
                local.meter.generate(list.len() - first + 1);
                if list.len() == first {
                    action = newest;
                    continue;
                }
                list.push(branch(newest));
                if !is_counting || local.pause_at < u64::MAX {
                    self.trail.arrange(first, self.random.as_mut());
                }
                self.pay_if_grown()?;
                break;
            }
        }
        Ok(())
    }

    /// Makes the next move. Returns `false` to give up at a cycle.
    #[inline]
    fn enter(
        &mut self,
        context: &Backtracking<'p, P>,
        table: Option<&Table<P>>,
        local: &mut Local,
    ) -> Result<bool, Halt> {
        let (problem, rules) = (context.problem, context.rules);
        let Some((branch, target)) = self.trail.pop_branch() else { return Ok(true) };
        let Branch { mut bound, is_rated, action, .. } = branch;
        self.memo.steps += 1;
        let cost = if rules.is_counting() && !rules.compares_costs() {
            Some(P::Cost::ZERO)
        } else {
            self.trail.cost().checked_add(valid(moves::cost(problem, &self.trail.end, &action))?)
        };
        if self.trail.push(action, target, cost.unwrap_or(P::Cost::GREATEST)) {
            // What lies below each state on the trail now depends on the path to it.
            self.memo.abandon(usize::MAX);
            return Ok(rules.on_cycle == OnCycle::Skip);
        }
        let overflows = cost.is_none();
        if (overflows || self.overflow.is_some()) && !self.note_overflow(overflows, rules)? {
            return Ok(true);
        }
        let (depth, cost) = (self.trail.depth(), self.trail.cost());
        if !is_rated {
            let Some(own) = rules.bound(problem, &self.trail.end, cost)? else { return Ok(true) };
            bound = bound.min(own);
        }
        if bound < self.least || self.is_systematic && context.is_dominated(&self.trail.end, cost) {
            return Ok(true);
        }
        // A small subtree that holds a solution is searched twice, which a restart may not repeat.
        let is_sought = rules.purpose == Purpose::Solve && problem.in_place().is_none();
        let counts_small =
            (rules.purpose == Purpose::Count || is_sought) && !rules.compares_costs();
        let treatment = (table.is_some() || counts_small).then(|| local.levels.treatment(depth));
        let is_done = match (treatment, table) {
            (None, _) => false,
            (Some(Treatment::LookUp), Some(table)) => {
                self.memo.look_up(&self.trail, (rules, &mut self.least), table, local)
            }
            (Some(treatment), _) => {
                if treatment != Treatment::Ignore {
                    self.memo.open(depth, false);
                }
                counts_small && treatment != Treatment::LookUp && self.count_small(rules, local)?
            }
        };
        if !is_done {
            self.unexpanded = Some((bound, false));
        }
        Ok(true)
    }

    /// Tries to search below the trail's end by the plainest loop, and says whether that sufficed.
    fn count_small(&mut self, rules: Rules, local: &mut Local) -> Result<bool, Halt> {
        match self.small.count(self.trail.problem, &mut self.trail.end, &mut local.meter)? {
            Some((goals, steps)) if goals == 0 || rules.purpose == Purpose::Count => {
                self.memo.total.add(goals);
                self.memo.steps += steps;
                Ok(true)
            }
            _ => {
                local.levels.turn_on(self.trail.depth());
                Ok(false)
            }
        }
    }

    /// Says whether to search below the trail's end, where its cost or an earlier one overflowed.
    #[cold]
    fn note_overflow(&mut self, is_here: bool, rules: Rules) -> Result<bool, Halt> {
        let depth = self.trail.depth();
        if rules.purpose == Purpose::List && !rules.compares_costs() {
            // It is an error only if a solution lies below.
            self.overflow = self.overflow.filter(|&at| at < depth).or(is_here.then_some(depth));
            return Ok(true);
        } else if is_here && rules.objective == Objective::Longest {
            return Err(Error::CostOverflow.into());
        } else if is_here && rules.purpose == Purpose::Solve {
            self.overflow = Some(depth);
            self.memo.abandon(usize::MAX);
        }
        Ok(!is_here)
    }

    /// Brings the lease up to date.
    pub(super) fn pay(&mut self) -> MayHalt {
        let spare = self.trail.owned / 8;
        self.paid = (self.trail.capacity(), self.trail.owned + spare);
        self.lease.resize(self.trail.bytes() + self.memo.bytes() + spare)
    }

    /// The solution on the trail, if it has not been taken yet.
    pub(super) fn take_solution(&mut self) -> Option<SolutionOf<P>> {
        self.trail.prefix(self.goal.take()?)
    }

    /// Hands a part of what is left to a new cursor.
    pub(super) fn split(&mut self, context: &Backtracking<'p, P>) -> Option<Self> {
        let trail = self.trail.split(self.least)?;
        self.memo.abandon(trail.depth());
        Some(Self { unexpanded: None, ..Self::new(trail, 0, context) })
    }

    /// Drops all that is left, and goes back to the start. The problem must move in place.
    pub(super) fn rewind(&mut self, bound: Score) {
        self.trail.branches.clear();
        self.trail.back_to(0);
        self.memo = Memo::default();
        self.unexpanded = Some((bound, false));
    }

    /// The best score of all that is left to search.
    pub(super) fn bound(&self) -> Score {
        let own = self.unexpanded.map_or(0, |(bound, _)| bound);
        self.trail.branches.iter().fold(own, |best, branch| best.max(branch.bound))
    }
}
