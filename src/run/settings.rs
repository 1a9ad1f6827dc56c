//! What a user can choose about a search.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Progress, StopReason, Strategy};
use crate::problem::cost::TOLERANCE;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, Objective};

/// How a search remembers the states that it has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Store {
    /// Hashed at first, and ranked once the search is large enough for its ranking to pay.
    #[default]
    Auto,
    /// A hash table. It works for any problem.
    Hashed,
    /// An array with a place for every rank. It needs a [ranking](crate::SearchProblem::ranking).
    Ranked,
}

/// Stops a search from another thread. Its clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks every search that holds this token to stop and report what it has.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    #[must_use]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TimeLimit {
    /// None until a solution is held; then [`TimeLimit::ONCE_SOLVED`] from the start.
    #[default]
    OnceSolved,
    Unlimited,
    After(Duration),
}

impl TimeLimit {
    pub(crate) const ONCE_SOLVED: Duration = Duration::from_secs(10);
}

/// A limit on cost, which was given before the problem's type of cost was known.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CostLimit {
    /// Rounded down.
    pub(crate) whole: u64,
    /// Negative or NaN if the limit is invalid.
    pub(crate) decimal: f64,
}

/// A value that is left out of debugging output.
#[derive(Clone)]
pub(crate) struct Hidden<T>(pub(crate) T);

impl<T> fmt::Debug for Hidden<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hidden")
    }
}

type Observer = Arc<dyn Fn(&Progress) + Send + Sync>;

#[derive(Clone, Debug)]
pub(crate) struct WorkDir {
    pub(crate) path: PathBuf,
    /// The caller's name for the problem.
    pub(crate) instance: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Hosts {
    pub(crate) addresses: Vec<String>,
    pub(crate) process: usize,
    #[cfg_attr(not(feature = "cluster"), expect(dead_code, reason = "only peers compare it"))]
    pub(crate) instance: String,
}

impl Hosts {
    /// This process's number, and how many there are.
    pub(crate) fn place(&self) -> (usize, usize) {
        (self.process, self.addresses.len())
    }

    /// What messages call a process.
    #[cfg(feature = "cluster")]
    pub(crate) fn name(&self, process: usize) -> String {
        match self.addresses.get(process) {
            Some(address) => format!("process {process} at {address}"),
            None => format!("process {process}"),
        }
    }
}

/// The options of a search; `None` leaves one to its default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) objective: Objective,
    pub(crate) strategy: Strategy,
    pub(crate) store: Store,
    pub(crate) ignores_symmetry: bool,
    pub(crate) is_distinct: bool,
    pub(crate) threads: Option<usize>,
    pub(crate) weight: Option<f64>,
    pub(crate) width: Option<usize>,
    pub(crate) time_limit: TimeLimit,
    pub(crate) memory_limit: Option<u64>,
    pub(crate) node_limit: Option<u64>,
    pub(crate) count_limit: Option<u64>,
    pub(crate) cost_limit: Option<CostLimit>,
    pub(crate) depth_limit: Option<u64>,
    pub(crate) work_dir: Option<WorkDir>,
    pub(crate) hosts: Option<Hosts>,
    pub(crate) secret: Option<Hidden<Arc<[u8]>>>,
    pub(crate) rules: Option<crate::system::RulesId>,
    pub(crate) cancel: Option<CancelToken>,
    pub(crate) observer: Option<Hidden<Observer>>,
}

impl Settings {
    /// Whether anything can stop or observe a run from its start.
    #[inline]
    pub(super) fn is_watched(&self) -> bool {
        self.cancel.is_some()
            || self.observer.is_some()
            || self.node_limit.is_some()
            || matches!(self.time_limit, TimeLimit::After(_))
    }

    /// Whether the user has set a limit that may come before the proof.
    #[inline]
    pub(crate) fn is_hurried(&self) -> bool {
        matches!(self.time_limit, TimeLimit::After(_)) || self.node_limit.is_some()
    }

    /// Whether a sweep keeps its layers on disk, or shares them with other processes.
    #[inline]
    pub(crate) fn is_external(&self) -> bool {
        self.work_dir.is_some() || self.hosts.is_some()
    }

    /// The key of the greatest cost that a path may have, and the limit that says so. A depth
    /// counts as a cost where every move `costs_one`.
    pub(crate) fn ceiling<C: Cost>(&self, costs_one: bool) -> Option<(u64, StopReason)> {
        // A decimal cost that ties with the limit is within it.
        let slack = 1.0 + TOLERANCE.max(8.0 * C::ROUNDING);
        let key = |whole, decimal: f64| if C::INTEGRAL { whole } else { (decimal * slack).key() };
        let cost = self.cost_limit.map(|limit| (key(limit.whole, limit.decimal), StopReason::Cost));
        let depth = self.depth_limit.filter(|_| costs_one).map(|depth| key(depth, depth as f64));
        let tighter = depth.filter(|&depth| cost.is_none_or(|(cost, _)| depth < cost));
        tighter.map(|depth| (depth, StopReason::Depth)).or(cost)
    }
}
