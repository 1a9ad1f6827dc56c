//! Heuristics that are built only when a search turns out to need them. The search then stops, gets
//! the stronger heuristic, and begins again.
//!
//! A stage is built once the searches without it have done work in proportion to its size. So an
//! easy instance never pays for a table, and a hard one loses only a part of the time that the
//! table takes. The work adds up over the searches that share their [`Tables`].

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::database::BuildError;
use super::tables::{Builder, StageHistory, StageKey, StageValue, Tables};
use crate::problem::StrongerHeuristic;
use crate::run::{Halt, Lease, MayHalt, Run, StopReason};
use crate::system::RulesId;

/// The tables of ever stronger heuristics, as values of type `T`, which a search builds when it
/// has worked about as long as building would take.
///
/// A problem keeps one, [offers](Self::offer) it from
/// [`stronger_heuristic`](crate::SearchProblem::stronger_heuristic), and has its
/// [`heuristic`](crate::SearchProblem::heuristic) use whatever [`get`](Self::get) returns. Every
/// stage must be admissible. A stage that is built stays, for later searches too, and clones begin
/// with it.
pub struct Stages<T> {
    list: StageList,
    values: PhantomData<Arc<T>>,
}

/// [`Stages`] without its type.
struct StageList {
    stages: Vec<TableStage>,
    rules: Option<RulesId>,
    /// One more than the index of the last stage that is built.
    reached: AtomicUsize,
}

#[derive(Clone)]
struct TableStage {
    key: StageKey,
    states: u64,
    build: Arc<Build>,
    value: OnceLock<StageValue>,
}

type Build = dyn Fn(&mut Builder<'_>) -> Result<StageValue, BuildError> + Send + Sync;

impl<T: Send + Sync + 'static> Stages<T> {
    /// No stages yet. What they build serves this value and its clones alone.
    #[must_use]
    pub fn new() -> Self {
        Self { list: StageList::new(None), values: PhantomData }
    }

    /// No stages yet. Searches that share their [`Tables`] share the result of stages
    /// with the same rules and name, and the stages' patterns have these rules unless they state theirs.
    #[must_use]
    pub fn with_rules(rules: RulesId) -> Self {
        Self { list: StageList::new(Some(rules)), values: PhantomData }
    }

    /// Adds a stage that is stronger than those before it.
    ///
    /// `states` is about how many states its patterns have in all, and decides when it is built.
    /// Under [rules](Self::with_rules), the name must hold whatever else the result depends on, such
    /// as the goal.
    #[must_use]
    pub fn stage(
        mut self,
        name: impl Into<String>,
        states: u64,
        build: impl Fn(&mut Builder<'_>) -> Result<T, BuildError> + Send + Sync + 'static,
    ) -> Self {
        let rules = self.list.rules;
        self.list.stages.push(TableStage {
            key: (TypeId::of::<T>(), name.into(), rules),
            states,
            build: Arc::new(move |builder| {
                builder.rules = rules;
                Ok(Arc::new(build(builder)?))
            }),
            value: OnceLock::new(),
        });
        self
    }

    /// The strongest stage that is built.
    #[inline]
    #[must_use]
    pub fn get(&self) -> Option<&T> {
        let last = self.list.reached().checked_sub(1)?;
        self.list.stages[last].value.get()?.downcast_ref()
    }

    /// What [`stronger_heuristic`](crate::SearchProblem::stronger_heuristic) returns: `None` if
    /// there are no stages.
    #[must_use]
    pub fn offer(&self) -> Option<StrongerHeuristic<'_>> {
        (!self.list.stages.is_empty()).then_some(StrongerHeuristic(&self.list))
    }
}

impl StageList {
    const fn new(rules: Option<RulesId>) -> Self {
        Self { stages: Vec::new(), rules, reached: AtomicUsize::new(0) }
    }

    #[inline]
    fn reached(&self) -> usize {
        self.reached.load(Ordering::Acquire)
    }
}

impl<T: Send + Sync + 'static> Default for Stages<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for Stages<T> {
    fn clone(&self) -> Self {
        let (stages, reached) = (self.list.stages.clone(), self.list.reached().into());
        Self { list: StageList { stages, reached, ..self.list }, values: PhantomData }
    }
}

impl<T> fmt::Debug for Stages<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.list.stages.iter().map(|stage| &stage.key.1).collect();
        f.debug_struct("Stages").field("names", &names).field("built", &self.list.reached).finish()
    }
}

// A stage that panics installs nothing, so no half-made value can be seen afterwards.
impl<T> UnwindSafe for Stages<T> {}
impl<T> RefUnwindSafe for Stages<T> {}

/// How a strategy's expansions compare with those of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SearchKind {
    /// About as cheap, on as many threads, and with no memory of their own.
    DepthFirst,
    /// Slower, on one thread, and each takes memory.
    BestFirst,
}

/// A stage is built after one depth-first expansion for this many of its states.
const STATES_AN_EXPANSION: u64 = 4;
/// A best-first expansion counts as this many depth-first ones.
const BEST_FIRST_WEIGHT: u64 = 4;
/// Saved tables are looked for after this part of the work that would have them built.
const LOADING_SHARE: u64 = 16;
/// No search is interrupted sooner.
const LEAST_WORK: u64 = 1 << 15;

/// One search's use of a problem's stages.
pub(crate) struct Schedule<'a> {
    run: &'a Run,
    list: &'a StageList,
    tables: Tables,
    /// By stage: whether the limits have ruled it out.
    refused: Vec<bool>,
    /// For the tables that this search has added to the problem.
    lease: Lease,
}

impl<'a> Schedule<'a> {
    /// Gives the problem any stage that `tables` holds already.
    pub(crate) fn new(offer: StrongerHeuristic<'a>, tables: Option<&Tables>, run: &'a Run) -> Self {
        static NO_STAGES: StageList = StageList::new(None);
        let is_on = !tables.is_some_and(|tables| tables.is_off);
        let list = offer.0.downcast_ref().filter(|_| is_on).unwrap_or(&NO_STAGES);
        let (tables, refused) =
            (Tables::for_stages(tables, list.rules), vec![false; list.stages.len()]);
        let mut schedule = Self { run, list, tables, refused, lease: run.lease() };
        schedule.next();
        schedule
    }

    /// Calls `search`, and again with each stronger heuristic that it turns out to need.
    pub(crate) fn run(&mut self, kind: SearchKind, search: &mut dyn FnMut() -> MayHalt) -> MayHalt {
        let weight = if kind == SearchKind::BestFirst { BEST_FIRST_WEIGHT } else { 1 };
        self.refused.fill(false);
        while let Some(step) = self.next() {
            let before = self.run.expanded();
            let budget = step.wait.div_ceil(weight);
            let ending = if step.wait == 0 { Ok(false) } else { self.run.within(budget, search) };
            let work = (self.run.expanded() - before).saturating_mul(weight);
            for stage in &self.list.stages[self.list.reached()..] {
                self.tables.update(&stage.key, &|it| it.work = it.work.saturating_add(work));
            }
            match ending {
                Ok(true) => return Ok(()),
                Ok(false) => drop(self.obtain(step.index, step.may_sweep, kind)?),
                Err(halt) if halt.is_memory() && self.obtain(step.index, true, kind)? => {}
                Err(halt) => return Err(halt),
            }
        }
        search()
    }

    /// Builds the next stage now, if it has at most this many states, and says whether it did.
    pub(crate) fn advance(&mut self, most_states: u64) -> Result<bool, Halt> {
        let index = self.list.reached();
        let fits = self.list.stages.get(index).is_some_and(|stage| stage.states <= most_states);
        Ok(fits && self.obtain(index, true, SearchKind::DepthFirst)?)
    }

    /// The name of the strongest stage that the problem has.
    pub(crate) fn latest(&self) -> Option<&str> {
        Some(&self.list.stages[self.list.reached().checked_sub(1)?].key.1)
    }

    /// Takes the strongest stage that is ready, and returns what to do next about stronger ones.
    fn next(&mut self) -> Option<DueStage> {
        let mut next: Option<DueStage> = None;
        for (index, stage) in self.list.stages.iter().enumerate().skip(self.list.reached()).rev() {
            if self.refused[index] {
                continue;
            }
            let StageHistory { work, is_unsaved, built } = self.tables.update(&stage.key, &|_| {});
            match built.map(|built| self.install(index, built)) {
                Some(true) => break,
                Some(false) => continue,
                None => {}
            }
            let may_sweep = is_unsaved || !self.tables.loads_early();
            let cost = stage.states / STATES_AN_EXPANSION;
            let due = if may_sweep { cost } else { cost / LOADING_SHARE }.max(LEAST_WORK);
            let wait = due.saturating_sub(work);
            if next.is_none_or(|other| wait < other.wait) {
                next = Some(DueStage { index, wait, may_sweep });
            }
        }
        next
    }

    /// Loads or builds a stage, and says whether the problem now has it.
    fn obtain(&mut self, index: usize, may_sweep: bool, kind: SearchKind) -> Result<bool, Halt> {
        let (run, tables, stage) = (self.run, self.tables.clone(), &self.list.stages[index]);
        // Building may take two bytes a state, and a best-first search needs room for itself.
        let bytes_a_state = if kind == SearchKind::BestFirst { 4 } else { 2 };
        if !run.has_room(stage.states.saturating_mul(bytes_a_state)) {
            self.refused[index] = true;
            return Ok(false);
        }
        let _turn = tables.take_turn(run)?;
        let history = tables.update(&stage.key, &|_| {});
        if let Some(built) = history.built {
            return Ok(self.install(index, built));
        }
        if !may_sweep && history.is_unsaved {
            return Ok(false);
        }
        let spare_nodes = |limit: u64| limit.saturating_sub(run.expanded()) / 2;
        let fits = run.settings().node_limit.is_none_or(|limit| stage.states <= spare_nodes(limit));
        let mut builder = Builder::new(run, &tables, may_sweep && fits);
        let before = run.stats().elapsed();
        let (result, bytes) = ((stage.build)(&mut builder), builder.bytes());
        tables.add_time(run.stats().elapsed().saturating_sub(before));
        drop(builder);
        let reason = match result {
            Ok(value) => {
                let built = (value, bytes);
                tables.update(&stage.key, &|history| history.built = Some(built.clone()));
                return Ok(self.install(index, built));
            }
            Err(BuildError::Invalid(error)) => return Err(error.into()),
            Err(BuildError::Stopped(reason)) => reason,
        };
        if reason == StopReason::Incomplete && !may_sweep {
            tables.update(&stage.key, &|history| history.is_unsaved = true);
            return Ok(false);
        }
        // The next search to try must first do as much work again.
        tables.update(&stage.key, &|history| history.work = 0);
        self.refused[index] = true;
        run.check().map(|()| false)
    }

    fn install(&mut self, index: usize, (value, bytes): (StageValue, usize)) -> bool {
        let fits = self.lease.grow(bytes).is_ok();
        if fits {
            self.list.stages[index].value.get_or_init(|| value);
            self.list.reached.fetch_max(index + 1, Ordering::Release);
        }
        self.refused[index] = !fits;
        fits
    }
}

/// A stage to get after `wait` more work.
#[derive(Clone, Copy)]
struct DueStage {
    index: usize,
    wait: u64,
    may_sweep: bool,
}
