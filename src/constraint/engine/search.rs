//! One thread's search: decide, propagate, learn from each conflict, and restart now and then.

use std::sync::{Arc, Mutex};

use super::analysis::Analysis;
use super::brancher::{Brancher, OrderPolicy};
use super::solver::Solver;
use super::trail::{Bound, Kind, Lit, Reason};
use crate::constraint::propagator::{Domain, View};
use crate::run::{Halt, Lease, MayHalt, Meter, lock, luby};

/// The conflicts of the shortest run between two restarts.
const RESTART_UNIT: u64 = 64;
/// The learnt clauses at which the first half of them is dropped, and how many more each time.
const FIRST_LIMIT: usize = 4000;
const LIMIT_STEP: usize = 500;
/// An integer gains this share of what its threshold gains, so it is fixed after the thresholds.
const INTEGER_SHARE: f64 = 1e-6;
/// Other threads are told of the nogoods with at most this glue and this many bounds.
const SHARED_GLUE: u32 = 2;
const SHARED_LENGTH: usize = 8;

/// Nogoods for one thread to take in at its next restart, each with its glue.
pub(super) type Inbox = Mutex<Vec<(Box<[Bound]>, u32)>>;

/// Takes each proven lower bound of the goal.
pub(super) type OnBound<'a> = &'a (dyn Fn(i64) -> MayHalt + Sync);

/// What a search needs of the world outside it.
pub(super) struct Outside<'a> {
    pub(super) meter: Meter,
    pub(super) lease: &'a mut Lease,
    /// One for each thread, and the number of this one.
    pub(super) inboxes: &'a [Inbox],
    pub(super) own: usize,
    pub(super) on_bound: OnBound<'a>,
}

#[derive(Clone, Debug)]
pub(super) struct Searcher {
    pub(super) solver: Solver,
    pub(super) brancher: Brancher,
    pub(super) analysis: Analysis,
    /// The view to minimise.
    goal: Option<View>,
    /// How far below its upper bound the goal is sought first.
    stride: i64,
    /// The variables before this are the model's and the loader's, and are never forgotten.
    pub(super) loaded: usize,
    pub(super) conflicts: u64,
    restarts: u64,
    next_restart: u64,
    most_learnt: usize,
    is_exhausted: bool,
    lits: Vec<Lit>,
}

impl Searcher {
    pub(super) fn new(solver: Solver, brancher: Brancher, goal: Option<View>) -> Self {
        Self {
            loaded: solver.trail.variables(),
            solver,
            brancher,
            analysis: Analysis::default(),
            goal,
            stride: 0,
            conflicts: 0,
            restarts: 0,
            next_restart: 2 * RESTART_UNIT,
            most_learnt: FIRST_LIMIT,
            is_exhausted: false,
            lits: Vec::new(),
        }
    }

    /// Searches until it has met this many conflicts in all, and says whether it has ended sooner,
    /// with a [solution](Self::solution) or with none left. After a halt it can go on.
    pub(super) fn search(&mut self, until: u64, outside: &mut Outside<'_>) -> Result<bool, Halt> {
        while !self.is_exhausted {
            match self.solver.propagate() {
                Err(_) => {
                    self.learn(outside.inboxes, outside.own);
                    if self.conflicts.is_multiple_of(RESTART_UNIT) {
                        outside.lease.resize(self.heap_bytes())?;
                        if self.is_short_of_memory(outside) {
                            self.next_restart = 0;
                        }
                    }
                    outside.meter.ticks(16)?;
                }
                Ok(false) => {
                    outside.lease.resize(self.heap_bytes())?;
                    outside.meter.run().check()?;
                }
                Ok(true) if self.conflicts >= until => return Ok(false),
                Ok(true) if self.conflicts >= self.next_restart => self.restart(),
                Ok(true) => {
                    if self.solver.trail.level() == 0 && self.maintain_at_root(outside)? {
                        continue;
                    }
                    let next = self.probe().or_else(|| self.brancher.decide(&self.solver.trail));
                    let Some(decision) = next else { break };
                    outside.meter.expand()?;
                    outside.meter.generate(1);
                    self.solver.trail.decide(decision);
                }
            }
        }
        Ok(true)
    }

    /// The value of each variable, once the search has ended.
    pub(super) fn solution(&self) -> Option<Arc<[i64]>> {
        let values = (0..self.loaded).map(|variable| self.solver.trail.lower(View::of(variable)));
        (!self.is_exhausted).then(|| values.collect())
    }

    /// Whether clauses must be dropped now, while there is room to copy those that stay.
    fn is_short_of_memory(&self, outside: &Outside<'_>) -> bool {
        let clauses = &self.solver.clauses;
        clauses.learnt > 64 && !outside.meter.run().has_room(4 * clauses.learnt_bytes() as u64)
    }

    /// Does what can only be done at the root, and says whether there is more to propagate.
    fn maintain_at_root(&mut self, outside: &mut Outside<'_>) -> Result<bool, Halt> {
        let is_short_of_memory = self.is_short_of_memory(outside);
        let Solver { trail, clauses, .. } = &mut self.solver;
        if let Some(goal) = self.goal {
            (outside.on_bound)(trail.lower(goal))?;
        }
        if clauses.learnt >= self.most_learnt || is_short_of_memory {
            clauses.reduce(trail, self.loaded);
            self.most_learnt += if is_short_of_memory { 0 } else { LIMIT_STEP };
        }
        outside.lease.resize(self.heap_bytes())?;
        let news = outside.inboxes.get(outside.own).map(|it| std::mem::take(&mut *lock(it)));
        for (nogood, glue) in news.iter().flatten() {
            self.forbid_at_root(nogood, *glue);
        }
        Ok(news.is_some_and(|news| !news.is_empty()))
    }

    /// At the root, a bound that would improve on the best solution by more than the least step.
    fn probe(&self) -> Option<Bound> {
        let goal = self.goal.filter(|_| self.stride > 0 && self.solver.trail.level() == 0)?;
        let (min, max) = self.solver.trail.bounds(goal);
        let step = self.stride.min((max - min) / 2);
        (step > 0).then_some(Bound { view: -goal, value: step - max })
    }

    fn restart(&mut self) {
        self.backtrack(0);
        self.restarts += 1;
        self.stride /= 4;
        self.next_restart = self.conflicts + RESTART_UNIT * luby(self.restarts.div_ceil(2));
        self.brancher.choose_order(self.restarts);
    }

    pub(super) fn backtrack(&mut self, level: usize) {
        let activity = &mut self.brancher.activity;
        self.solver.backtrack(level, |variable, value| activity.release(variable, value));
    }

    /// Adds the clause that the conflict shows, and tells the other threads if it is a good one.
    pub(super) fn learn(&mut self, inboxes: &[Inbox], own: usize) {
        self.conflicts += 1;
        self.analysis.analyse(&mut self.solver, &mut self.brancher.activity);
        let nogood = std::mem::take(&mut self.analysis.nogood);
        let glue = nogood.chunk_by(|a, b| a.1 == b.1).count() as u32;
        if glue <= SHARED_GLUE && nogood.len() <= SHARED_LENGTH {
            for (_, inbox) in inboxes.iter().enumerate().filter(|it| it.0 != own) {
                lock(inbox).push((nogood.iter().map(|it| it.0).collect(), glue));
            }
        }
        self.forbid(&nogood, glue);
        self.analysis.nogood = nogood;
        self.brancher.activity.decay();
        self.solver.clauses.decay();
    }

    /// Adds the clause against bounds that all hold, which are given from the latest level to the
    /// earliest, and goes back to where it first implies something.
    fn forbid(&mut self, nogood: &[(Bound, u32)], glue: u32) {
        let Some(&(_, last)) = nogood.first() else { return self.is_exhausted = true };
        let (trail, activity) = (&mut self.solver.trail, &mut self.brancher.activity);
        self.lits.clear();
        if nogood.len() > 1 {
            self.lits.extend(nogood.iter().map(|it| trail.literal(!it.0)));
        }
        activity.extend(trail.variables());
        for &(bound, _) in nogood {
            activity.bump(trail, bound);
            if let Kind::Integer(_) = trail.kind(bound.view.variable()) {
                activity.reward(bound.view.variable(), INTEGER_SHARE);
            }
        }
        let second = nogood.get(1).map_or(0, |it| it.1);
        self.backtrack(second.min(last - 1) as usize);
        let clauses = &mut self.solver.clauses;
        let reason = if nogood.len() > 1 { clauses.add(&self.lits, glue) } else { Reason::Given };
        if second < last {
            self.solver.trail.raise(!nogood[0].0, reason).expect("its level has been undone");
        }
    }

    /// Goes back to the root, and adds the clause against any bounds.
    pub(super) fn forbid_at_root(&mut self, nogood: &[Bound], glue: u32) {
        self.backtrack(0);
        let trail = &mut self.solver.trail;
        if nogood.iter().any(|&bound| trail.is_met(!bound)) {
            return;
        }
        let open: Vec<Bound> = nogood.iter().copied().filter(|&it| !trail.is_met(it)).collect();
        match open[..] {
            [] => self.is_exhausted = true,
            [bound] => trail.raise(!bound, Reason::Given).expect("it is open"),
            _ => {
                let lits: Vec<Lit> = open.iter().map(|&bound| trail.literal(!bound)).collect();
                self.brancher.activity.extend(trail.variables());
                self.solver.clauses.add(&lits, glue);
            }
        }
    }

    /// Rules out the solution that the trail holds, with all that agree with it on `projection`.
    /// Returns the nogood.
    pub(super) fn exclude(&mut self, projection: Option<&[View]>) -> Vec<Bound> {
        let trail = &self.solver.trail;
        let mut bounds: Vec<Bound> = match projection {
            None => trail.decisions().collect(),
            Some(views) => {
                let ends = views.iter().flat_map(|&view| [view, -view]);
                let ends = ends.map(|view| Bound { view, value: trail.lower(view) });
                ends.filter(|&bound| !trail.is_met_at_root(bound)).collect()
            }
        };
        bounds.sort_by_cached_key(|&bound| std::cmp::Reverse(trail.cause(bound)));
        let mut seen = foldhash::HashSet::default();
        bounds.retain(|bound| seen.insert(bound.view));
        let nogood = bounds.iter().map(|&it| (it, trail.events[trail.cause(it)].level));
        self.forbid(&nogood.collect::<Vec<_>>(), 0);
        bounds
    }

    /// Seeks from now on only solutions whose goal is less than this. `is_own` says whether this
    /// search found the one that has it.
    pub(super) fn improve_on(&mut self, best: i64, is_own: bool) {
        let Some(view) = self.goal else { return };
        self.forbid_at_root(&[Bound { view, value: best }], 0);
        if is_own && self.brancher.policy != OrderPolicy::Phases {
            self.stride = (2 * self.stride + 1).min(i64::MAX / 4);
        }
        self.brancher.choose_order(self.restarts);
    }

    /// Makes the copy of the first search for another thread differ from it.
    pub(super) fn vary(&mut self, thread: usize) {
        self.backtrack(0);
        self.brancher.vary(thread, self.loaded);
        self.brancher.choose_order(self.restarts);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        self.solver.heap_bytes() + self.analysis.heap_bytes() + self.brancher.activity.heap_bytes()
    }
}
