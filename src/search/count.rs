//! Counting solutions, listing them, and taking a problem's space as a graph.

use std::fmt;
use std::iter::FusedIterator;

use num_bigint::BigUint;

use super::Search;
use crate::count::{self, Stream};
use crate::graph::StateGraph;
use crate::problem::{Keep, Objective, SearchProblem, Solution};
use crate::run::{Error, Halt, Run, Stats, StopReason};

impl Search {
    /// Stops [`count`](Self::count) or [`solutions`](Self::solutions) at this many solutions, which
    /// is at least 1. A count that reaches it is not complete. A limit of 2 tests that a puzzle's
    /// solution is unique.
    pub fn count_limit(mut self, solutions: u64) -> Self {
        self.settings.count_limit = Some(solutions);
        self
    }

    /// Counts the solutions: the paths from a start to a goal that repeat no state. Two actions
    /// between the same states make two solutions.
    ///
    /// The count is exact at any size. Without cycles, the paths on from a state are counted once
    /// and kept in a table of bounded size, for as long as states are seen to repeat. With cycles,
    /// no path is visited if the space is narrow.
    ///
    /// With [`distinct`](Self::distinct) it counts the classes of solutions of a
    /// [tree](SearchProblem::is_tree) that has symmetries, and visits the solutions to do so.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// // The ways to climb 200 stairs, one or two at a time.
    /// let steps = |&n: &u8| [1, 2].into_iter().map(move |k| (k, n + k)).filter(|&(_, n)| n <= 200);
    /// let count = Search::new().count(&from_fn(0, steps, |&n| n == 200))?;
    /// assert_eq!(count.to_string(), "453973694165307953197296969697410619233826");
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or belongs to a strategy, or the problem is found to break a law.
    /// Reaching a limit is not an error: see [`Count::is_complete`].
    pub fn count<P: SearchProblem>(&self, problem: &P) -> Result<Count, Error> {
        self.count_by(problem, None)
    }

    /// Counts the solutions that are optimal for the [objective](Self::objective). Decimal costs
    /// tie if they agree to twelve digits.
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count), and if the optimal cost overflows.
    pub fn count_best<P: SearchProblem>(&self, problem: &P) -> Result<Count, Error> {
        self.count_by(problem, self.best())
    }

    /// Yields the solutions that [`count`](Self::count) counts, each found when it is asked for.
    /// The order is the same on every run. A time limit runs from this call.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// let steps = |&n: &u8| [1, 2].into_iter().map(move |k| (k, n + k)).filter(|&(_, n)| n <= 3);
    /// let mut climbs = Vec::new();
    /// for solution in Search::new().solutions(&from_fn(0, steps, |&n| n == 3))? {
    ///     climbs.push(solution?.actions().collect::<Vec<_>>());
    /// }
    /// assert_eq!(climbs, [vec![1, 1, 1], vec![1, 2], vec![2, 1]]);
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`count`](Self::count). The iterator yields an error, and ends, at a solution whose
    /// cost overflows.
    pub fn solutions<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
    ) -> Result<Solutions<'p, P>, Error> {
        self.list_by(problem, None)
    }

    /// Yields the solutions that [`count_best`](Self::count_best) counts. This call proves the
    /// optimum, and then each solution is found when it is asked for.
    ///
    /// # Errors
    ///
    /// As for [`solutions`](Self::solutions).
    pub fn best_solutions<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
    ) -> Result<Solutions<'p, P>, Error> {
        self.list_by(problem, self.best())
    }

    /// The states that a problem can reach and the actions between them, as a petgraph graph. At a
    /// limit, it is the part nearest the starts.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// let clock = from_fn(0_u8, |&hour| [("tick", (hour + 1) % 12)], |&hour| hour == 6);
    /// let space = Search::new().state_graph(&clock)?;
    /// assert_eq!((space.graph().node_count(), space.graph().edge_count()), (12, 12));
    /// assert_eq!(space.graph()[space.goals()[0]], 6);
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or belongs to a strategy.
    pub fn state_graph<P: SearchProblem>(
        &self,
        problem: &P,
    ) -> Result<StateGraph<P::State, P::Action>, Error> {
        StateGraph::explore(problem, &self.begin_task("building the state graph", false)?)
    }

    /// The objective that some solutions are better by than others.
    fn best(&self) -> Option<Objective> {
        Some(self.settings.objective).filter(|&objective| objective != Objective::Any)
    }

    /// Refuses what counting or listing cannot honour, where `no_classes` says why `distinct` is so.
    fn begin_counting(&self, task: &str, no_classes: Option<&str>) -> Result<Run, Error> {
        let fault = match no_classes {
            Some(reason) if self.settings.is_distinct => reason,
            _ if self.settings.count_limit == Some(0) => "the limit on a count must be at least 1",
            _ => {
                return self
                    .refuse_strategy_options(task, false)
                    .and_then(|()| self.begin_in_range());
            }
        };
        Err(Error::InvalidOption(fault.into()))
    }

    fn count_by<P: SearchProblem>(
        &self,
        problem: &P,
        best: Option<Objective>,
    ) -> Result<Count, Error> {
        let is_symmetric =
            problem.solution_symmetry().is_some() || problem.symmetry(Keep::Both).is_some();
        let no_classes = match (is_symmetric, problem.is_tree()) {
            (false, _) => Some("distinct solutions need a symmetry, and this problem has none"),
            (_, false) => {
                Some("distinct solutions are counted only where one path leads to each state")
            }
            _ => None,
        };
        self.refuse_large(false, true)?;
        let (run, mut number) = (self.begin_counting("counting", no_classes)?, BigUint::ZERO);
        let ending = count::count(problem, best, &run, &mut number);
        Count::new(number, ending, &run)
    }

    fn list_by<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
        best: Option<Objective>,
    ) -> Result<Solutions<'p, P>, Error> {
        self.refuse_large(false, false)?;
        let no_classes = Some("distinct solutions can be counted, but not listed");
        let (run, mut stream) = (self.begin_counting("listing solutions", no_classes)?, None);
        let stopped_by =
            Halt::split(count::list(problem, best, &run).map(|all| stream = Some(all)))?;
        Ok(Solutions { stream, run, listed: 0, stopped_by })
    }
}

/// A number of solutions, of any size. It displays as its decimal digits, and serialises with those
/// as a string, since few formats keep every digit of a large number.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct Count {
    #[cfg_attr(feature = "serde", serde(rename = "count", with = "digits"))]
    number: BigUint,
    stopped_by: Option<StopReason>,
    stats: Stats,
}

/// Counts are equal if all but their statistics are.
impl PartialEq for Count {
    fn eq(&self, other: &Self) -> bool {
        (&self.number, self.stopped_by) == (&other.number, other.stopped_by)
    }
}

impl Eq for Count {}

#[cfg(feature = "serde")]
mod digits {
    use num_bigint::BigUint;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<W: Serializer>(number: &BigUint, out: W) -> Result<W::Ok, W::Error> {
        out.collect_str(number)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<BigUint, D::Error> {
        String::deserialize(input)?.parse().map_err(D::Error::custom)
    }
}

impl Count {
    fn new(mut number: BigUint, ending: Result<(), Halt>, run: &Run) -> Result<Self, Error> {
        let mut stopped_by = Halt::split(ending)?;
        // A merged state or another thread can take the count past its limit.
        if let Some(limit) = run.settings().count_limit.map(BigUint::from)
            && number >= limit
        {
            (number, stopped_by) = (limit, Some(StopReason::Count));
        }
        Ok(Self { number, stopped_by, stats: run.stats() })
    }

    /// The number, if it fits.
    #[must_use]
    pub fn to_u128(&self) -> Option<u128> {
        (&self.number).try_into().ok()
    }

    /// The number, at any size.
    #[must_use]
    pub fn to_biguint(&self) -> BigUint {
        self.number.clone()
    }

    /// Whether the count ran to its end. If not, there are at least this many solutions.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.stopped_by.is_none()
    }

    /// The limit that cut the count short, if one did.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    /// The work done.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.stats
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number.fmt(f)
    }
}

/// The iterator of [`Search::solutions`] and [`Search::best_solutions`]. It also ends at a limit,
/// so ask [`stopped_by`](Self::stopped_by) before taking its end for the last solution.
#[must_use]
pub struct Solutions<'p, P: SearchProblem> {
    /// `None` once it has ended.
    stream: Option<Stream<'p, P>>,
    run: Run,
    listed: u64,
    stopped_by: Option<StopReason>,
}

impl<'p, P: SearchProblem> Solutions<'p, P> {
    pub(super) fn new(stream: Stream<'p, P>, run: Run) -> Self {
        Self { stream: Some(stream), run, listed: 0, stopped_by: None }
    }

    /// The limit that cut the list short, if one has.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.stopped_by
    }

    /// The work done so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.run.stats()
    }
}

impl<P: SearchProblem> Iterator for Solutions<'_, P> {
    type Item = Result<Solution<P::State, P::Action, P::Cost>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let stream = self.stream.as_mut()?;
        // The caller may be slow between solutions, which a meter would not notice.
        let ending = match self.run.check().and_then(|()| stream.next().transpose()) {
            Ok(Some(solution)) => {
                self.listed += 1;
                if self.run.settings().count_limit == Some(self.listed) {
                    (self.stream, self.stopped_by) = (None, Some(StopReason::Count));
                }
                return Some(Ok(solution));
            }
            other => other.map(drop),
        };
        self.stream = None;
        Halt::split(ending).map(|reason| self.stopped_by = reason).err().map(Err)
    }
}

impl<P: SearchProblem> FusedIterator for Solutions<'_, P> {}

impl<P: SearchProblem> fmt::Debug for Solutions<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solutions").field("stopped_by", &self.stopped_by).finish_non_exhaustive()
    }
}
