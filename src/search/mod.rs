//! The one entry point.

mod audit;
mod count;
mod distances;
mod engines;
mod explore;
mod local;
mod options;
mod solve;
mod stepper;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use count::{Count, Solutions};
pub use distances::{Distances, NearestFirst};
pub use explore::Exploration;
pub use solve::Workspace;
pub use stepper::Stepper;

use crate::pattern::{self, BuildError, Pattern, PatternDatabase, Tables};
use crate::problem::{Cost, Objective};
use crate::run::{
    CancelToken, CostLimit, Hidden, Hosts, Progress, Settings, Store, Strategy, TimeLimit, WorkDir,
};
use crate::system::RulesId;

/// The options of a search, and the way to run one. It can be used for any number of problems.
///
/// An option is honoured or refused with an [`Error`](crate::Error), never ignored.
///
/// ```
/// use std::time::Duration;
/// use statewalk::{Search, Status, Strategy, from_fn};
///
/// let problem = from_fn(1_u64, |&n| [("add one", n + 1), ("triple", n * 3)], |&n| n == 100);
/// let outcome = Search::new()
///     .strategy(Strategy::Bfs)
///     .time_limit(Duration::from_secs(60))
///     .solve(&problem)?;
/// assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(7)));
/// # Ok::<(), statewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    pub(crate) settings: Settings,
    pub(crate) tables: Option<Tables>,
}

impl Search {
    /// A search for a shortest path, by a strategy that suits the problem, on every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether to look for a shortest path (the default) or a longest.
    pub fn objective(mut self, objective: Objective) -> Self {
        self.settings.objective = objective;
        self
    }

    /// The strategy; by default [`Strategy::Auto`].
    pub fn strategy(mut self, strategy: Strategy) -> Self {
        self.settings.strategy = strategy;
        self
    }

    /// How to remember states; by default [`Store::Auto`].
    pub fn store(mut self, store: Store) -> Self {
        self.settings.store = store;
        self
    }

    /// Whether to use the problem's [symmetry](crate::SearchProblem::symmetry), as by default. The
    /// results are the same either way.
    pub fn symmetry(mut self, is_used: bool) -> Self {
        self.settings.ignores_symmetry = !is_used;
        self
    }

    /// Whether [`count`](Self::count) and [`explore`](Self::explore) give the number of classes
    /// under the problem's symmetry, and not of single solutions or states.
    pub fn distinct(mut self, is_distinct: bool) -> Self {
        self.settings.is_distinct = is_distinct;
        self
    }

    /// The most threads to use, from 1 to 1,024; by default one for each core. A search that runs
    /// to its end gives the same status and cost on any number, and on one the same actions too.
    ///
    /// Inside a rayon pool, as under `par_iter`, the default is that pool's size for one search at
    /// a time, and one thread for any other. Each thread has a stack of 8 MiB, or of
    /// `RUST_MIN_STACK` if that is more.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = Some(threads);
        self
    }

    /// The factor on the heuristic in [`Strategy::WeightedAStar`]: at least 1, and by default 2.
    pub fn weight(mut self, weight: f64) -> Self {
        self.settings.weight = Some(weight);
        self
    }

    /// How many states [`Strategy::Beam`] keeps of each layer; by default 1,000.
    pub fn beam_width(mut self, width: usize) -> Self {
        self.settings.width = Some(width);
        self
    }

    /// Stops the search after this long, or with `None`, never.
    ///
    /// By default there is no limit, except that a search which holds a solution and is only
    /// improving or proving it stops once it has run for ten seconds. The solutions that
    /// [`Strategy::Auto`] finds with beams on its way to a shortest path do not count for that.
    pub fn time_limit(mut self, limit: impl Into<Option<Duration>>) -> Self {
        self.settings.time_limit = limit.into().map_or(TimeLimit::Unlimited, TimeLimit::After);
        self
    }

    /// Stops the search before its structures hold more than this many bytes. The default is three
    /// quarters of the memory that the machine, or the container, has free.
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.settings.memory_limit = Some(bytes);
        self
    }

    /// Stops the search before it expands more than this many states.
    pub fn node_limit(mut self, states: u64) -> Self {
        self.settings.node_limit = Some(states);
        self
    }

    /// Goes no further than this cost. A search that has no solution within it stops for
    /// [`StopReason::Cost`](crate::StopReason::Cost). It is for the strategies that prove a shortest
    /// path, for [`distances`](Self::distances) and for [`cheapest_solutions`](Self::cheapest_solutions).
    pub fn cost_limit<C: Cost>(mut self, cost: C) -> Self {
        let decimal = cost.to_f64();
        #[expect(clippy::cast_sign_loss, reason = "a negative limit is refused")]
        let whole = if C::INTEGRAL && cost.is_valid() { cost.key() } else { decimal as u64 };
        self.settings.cost_limit = Some(CostLimit { whole, decimal });
        self
    }

    /// Goes no further than this many moves, and then stops for
    /// [`StopReason::Depth`](crate::StopReason::Depth). It is for [`explore`](Self::explore) and
    /// [`Strategy::Bfs`], and where every move costs one, for whatever takes a cost limit.
    pub fn depth_limit(mut self, moves: u64) -> Self {
        self.settings.depth_limit = Some(moves);
        self
    }

    /// Stops [`count`](Self::count) or [`solutions`](Self::solutions) at this many solutions, which
    /// is at least 1. A count that reaches it is not complete. A limit of 2 tests that a puzzle's
    /// solution is unique.
    pub fn count_limit(mut self, solutions: u64) -> Self {
        self.settings.count_limit = Some(solutions);
        self
    }

    /// Stops the search when the token is cancelled.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.settings.cancel = Some(token);
        self
    }

    /// Calls `observer` on each better solution, as the bound tightens, and otherwise about twenty
    /// times a second, from any of the search's threads.
    pub fn on_progress(mut self, observer: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        self.settings.observer = Some(Hidden(Arc::new(observer)));
        self
    }

    /// Where the tables of a [stronger heuristic](crate::SearchProblem::stronger_heuristic) are
    /// kept. By default they stay in memory with the problem that they were built for.
    pub fn tables(mut self, tables: Tables) -> Self {
        self.tables = Some(tables);
        self
    }

    /// Keeps the layers of [`explore`](Self::explore), or of [`solve`](Self::solve) by
    /// [`Strategy::Bfs`], in this folder, so that a few megabytes of memory will do. The problem needs
    /// a [ranking](crate::SearchProblem::ranking) or an [encoding](crate::SearchProblem::encoding).
    ///
    /// However a search ends, one with the same [`rules`](Self::rules) and `instance`
    /// [resumes](crate::Stats::resumed_at) from the last layer that it saved. A folder gives
    /// [`Error::WorkDir`](crate::Error::WorkDir) if it holds another search, is in use or is damaged, or if it holds layers
    /// and the search has no rules.
    ///
    /// ```
    /// use statewalk::{Error, RulesId, Search, SearchProblem};
    ///
    /// fn radius(problem: &(impl SearchProblem + std::hash::Hash)) -> Result<u64, Error> {
    ///     let search = Search::new().work_dir("layers", "radius").rules(RulesId::of(problem));
    ///     Ok(search.memory_limit(64 << 20).explore(problem)?.radius())
    /// }
    /// ```
    pub fn work_dir(mut self, folder: impl Into<PathBuf>, instance: impl Into<String>) -> Self {
        self.settings.work_dir = Some(WorkDir { path: folder.into(), instance: instance.into() });
        self
    }

    /// Identifies the rules of the problem that is about to be searched, so that a
    /// [work folder](Self::work_dir) can resume and [hosts](Self::hosts) can compare their problems.
    pub fn rules(mut self, rules: RulesId) -> Self {
        self.settings.rules = Some(rules);
        self
    }

    /// What the processes of a shared search prove to one another that they know: 16 bytes or more.
    /// It is needed unless all the [hosts](Self::hosts) are loopback addresses. It is never sent.
    pub fn secret(mut self, secret: impl AsRef<[u8]>) -> Self {
        self.settings.secret = Some(Hidden(secret.as_ref().into()));
        self
    }

    /// Shares [`explore`](Self::explore) or [`count`](Self::count) among processes, one at each
    /// `HOST:PORT`, of which this is number `process`, from 0. It needs the feature `cluster`.
    ///
    /// Each process makes the same call, with the same [`rules`](Self::rules) and `instance`, and gets
    /// the whole result, with its own statistics. A sweep needs a ranking or an encoding, and a count
    /// an [acyclic](crate::SearchProblem::is_acyclic) problem. Limits hold for each process, and one
    /// that stops, stops all. One that runs another search, has not come within 60 seconds, or is lost
    /// or silent for 20, gives [`Error::Cluster`](crate::Error::Cluster).
    ///
    /// Beyond loopback they need a [`secret`](Self::secret). What they then exchange is not encrypted
    /// or signed.
    pub fn hosts(
        mut self,
        addresses: impl IntoIterator<Item = impl Into<String>>,
        process: usize,
        instance: impl Into<String>,
    ) -> Self {
        let addresses = addresses.into_iter().map(Into::into).collect();
        self.settings.hosts = Some(Hosts { addresses, process, instance: instance.into() });
        self
    }

    /// The table of a pattern, from this search's [`tables`](Self::tables) or else built now, on
    /// its threads and within its limits.
    ///
    /// Time O(moves of the pattern's problem), and a byte for each rank and each merged entry.
    ///
    /// # Errors
    ///
    /// If a limit is reached, an option does not apply, or the pattern's problem lacks an ability.
    pub fn pattern_database(&self, pattern: &Pattern<'_>) -> Result<PatternDatabase, BuildError> {
        let run = self.begin_for(&options::TABULATING)?;
        pattern::build(pattern, &self.tables.clone().unwrap_or_else(Tables::in_memory), &run)
    }
}
