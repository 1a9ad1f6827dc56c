//! The options for searches that outgrow memory, or one machine.

use std::path::PathBuf;

use super::Search;
use crate::run::{Hosts, Secret, WorkDir};
use crate::system::RulesId;

impl Search {
    /// Keeps the layers of [`explore`](Self::explore), or of [`solve`](Self::solve) by
    /// [`Strategy::Bfs`](crate::Strategy::Bfs), in this folder, so that a few megabytes of memory will do. The problem needs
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
        self.settings.secret = Some(Secret(secret.as_ref().into()));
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
}
