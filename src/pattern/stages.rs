//! Heuristics that are built only when a search turns out to need them.

use std::any::{Any, TypeId};
use std::fmt;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::builder::{BuildError, Builder};
use super::tables::StageKey;
use crate::problem::StrongerHeuristic;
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
#[derive(Default)]
pub(super) struct StageList {
    pub(super) stages: Vec<Stage>,
    pub(super) rules: Option<RulesId>,
    /// One more than the index of the last stage that is built.
    reached: AtomicUsize,
}

#[derive(Clone)]
pub(super) struct Stage {
    pub(super) key: StageKey,
    pub(super) states: u64,
    pub(super) build: Arc<Build>,
    value: OnceLock<Value>,
}

pub(super) type Value = Arc<dyn Any + Send + Sync>;
type Build = dyn Fn(&mut Builder<'_>) -> Result<Value, BuildError> + Send + Sync;

impl<T: Send + Sync + 'static> Stages<T> {
    /// No stages yet. What they build serves this value and its clones alone.
    #[must_use]
    pub fn new() -> Self {
        Self { list: StageList::default(), values: PhantomData }
    }

    /// No stages yet. Searches that share their [`Tables`](super::Tables) share the result of stages
    /// with the same rules and name, and the stages' patterns have these rules unless they state theirs.
    #[must_use]
    pub fn with_rules(rules: RulesId) -> Self {
        Self { list: StageList { rules: Some(rules), ..StageList::default() }, values: PhantomData }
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
        self.list.stages.push(Stage {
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
    pub(super) fn of(offer: StrongerHeuristic<'_>) -> Option<&Self> {
        offer.0.downcast_ref()
    }

    #[inline]
    pub(super) fn reached(&self) -> usize {
        self.reached.load(Ordering::Acquire)
    }

    pub(super) fn install(&self, index: usize, value: Value) {
        self.stages[index].value.get_or_init(|| value);
        self.reached.fetch_max(index + 1, Ordering::Release);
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
