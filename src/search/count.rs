//! Counting solutions, listing them, and taking a problem's space as a graph.

use std::cell::RefCell;
use std::fmt;
use std::iter::FusedIterator;

use num_bigint::BigUint;

use super::options::{self, COUNTING, GRAPHING, LISTING, Task};
use super::{Search, audit};
use crate::count::{self, Stream, Tally, lazy};
use crate::graph::StateGraph;
use crate::plan::{Abilities, Method, Plan, Question};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{DynProblem, Engines, Keep, Objective, SearchProblem, Solution};
use crate::run::{Claims, Error, Explanation, Halt, MayHalt, Run, Stats, StopReason};
use crate::strategy::learning;

impl Search {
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

    /// Yields the solutions that repeat no state, cheapest first, each found when it is asked for.
    /// Two actions between the same states make two solutions. A time limit runs from this call,
    /// and a [cost limit](Self::cost_limit) ends the list.
    ///
    /// ```
    /// use statewalk::{Search, from_costs};
    ///
    /// let roads = [('a', 'b', 1), ('b', 'c', 1), ('a', 'c', 3), ('a', 'c', 7)];
    /// let onward = |&at: &char| roads.iter().filter(move |road| road.0 == at).map(|r| (r.1, r.2));
    /// let trip = from_costs('a', onward, |&at| at == 'c');
    ///
    /// let best = Search::new().cheapest_solutions(&trip)?.take(2).collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!((best[0].cost(), best[1].cost()), (2, 3));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or does not apply. The iterator yields an error, and ends,
    /// where a solution's cost may overflow or the problem is found to break a law.
    pub fn cheapest_solutions<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
    ) -> Result<Solutions<'p, P>, Error> {
        let has = Abilities::of(problem, Objective::Shortest, Keep::Both, false);
        let run = self.begin_for(&Task::by_cost("listing by cost", !has.step_cost))?;
        if has.is_projected() {
            let fault = "a model that distinguishes only some variables cannot be listed by cost";
            return Err(Error::InvalidOption(fault.into()));
        }
        let (ceiling, one_cost) = (self.settings.ceiling::<P::Cost>(!has.step_cost), has.one_cost);
        Solutions::new(Question::Cheapest, has, run, &|method, run| {
            let all: Stream<'p, P> = match method {
                Method::Yen => Box::new(lazy::by_yen(problem, run.clone())),
                Method::Invariant => Box::new(std::iter::empty()),
                _ => Box::new(lazy::cheapest_first(problem, one_cost, run.clone())),
            };
            Ok(Some(Box::new(all.map(move |found| match (found?, ceiling) {
                (it, Some((most, limit))) if it.cost().key() > most => Err(Halt::Stopped(limit)),
                (solution, _) => Ok(solution),
            }))))
        })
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
        StateGraph::explore(problem, &self.begin_for(&GRAPHING)?)
    }

    /// The objective that some solutions are better by than others.
    fn best(&self) -> Option<Objective> {
        Some(self.settings.objective).filter(|&objective| objective != Objective::Any)
    }

    fn count_by<P: SearchProblem>(
        &self,
        problem: &P,
        best: Option<Objective>,
    ) -> Result<Count, Error> {
        let has = Abilities::of(problem, best.unwrap_or(Objective::Any), Keep::Both, true);
        let keep = if self.settings.is_distinct { Keep::Both } else { Keep::Goals };
        let count = |method: Method, tally: Tally<'_>| {
            if const { P::ENGINES.contains(Engines::ALL) } || method.is_hot(&has) {
                count::count(problem, method, tally)
            } else if const { P::Cost::INTEGRAL } {
                COUNT_BOXED.0(&DynProblem::opaque(problem).0, method, tally)
            } else {
                COUNT_BOXED.1(&DynProblem::opaque(problem).0, method, tally)
            }
        };
        self.count_with(&has, best, &count, &|run, it| audit::counted(problem, run, keep, it))
    }

    /// The part of a count that is not compiled for each problem.
    fn count_with(
        &self,
        has: &Abilities,
        best: Option<Objective>,
        count: &dyn Fn(Method, Tally<'_>) -> MayHalt,
        audit: &dyn Fn(&Run, MayHalt) -> MayHalt,
    ) -> Result<Count, Error> {
        let (run, settings) = (self.begin_for(&COUNTING)?, &self.settings);
        options::require_for_all(settings, has, best)?;
        let plan = Plan::new(Question::Count(best), has, &run);
        let (claims, number) = (Claims::<u64>::new(Objective::Any, None, None), RefCell::default());
        let (ending, explanation) = plan.run(&claims, None, &mut |method| {
            if let (Method::Learning(_), Some(formulation)) = (method, &has.formulation) {
                return learning::begin_count(formulation, best, (&run, &claims), &number);
            }
            let number = &mut number.borrow_mut();
            count(method, Tally { best, run: &run, standing: &claims, number }).map(|()| None)
        });
        let mut stopped_by = Halt::split(audit(&run, ending))?;
        let mut number = number.take();
        // A merged state or another thread can take the count past its limit.
        if let Some(limit) = settings.count_limit.map(BigUint::from).filter(|it| number >= *it) {
            (number, stopped_by) = (limit, Some(StopReason::Count));
        }
        Ok(Count { number, stopped_by, stats: run.stats(), explanation })
    }

    fn list_by<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
        best: Option<Objective>,
    ) -> Result<Solutions<'p, P>, Error> {
        let has = Abilities::of(problem, best.unwrap_or(Objective::Any), Keep::Both, true);
        let run = self.begin_for(&LISTING)?;
        options::require_for_all(&self.settings, &has, best)?;
        Solutions::new(Question::List(best), has, run, &|method, run| {
            count::list(problem, method, best, run)
        })
    }
}

type CountBoxed<C> = fn(&DynProblem<'_, C>, Method, Tally<'_>) -> MayHalt;

static COUNT_BOXED: (CountBoxed<i128>, CountBoxed<f64>) = (
    |problem, method, tally| count::count(problem, method, tally),
    |problem, method, tally| count::count(problem, method, tally),
);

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
    #[cfg_attr(feature = "serde", serde(skip))]
    explanation: Explanation,
}

/// Counts are equal if all but their statistics and explanations are.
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

    /// The steps that ran and why, and the abilities that went unused.
    #[must_use]
    pub fn explanation(&self) -> &Explanation {
        &self.explanation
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
    explanation: Explanation,
}

/// Gives a method's solutions, or `None` if it gives way to the next.
type List<'a, 'p, P> = &'a dyn Fn(Method, &Run) -> Result<Option<Stream<'p, P>>, Halt>;

impl<'p, P: SearchProblem> Solutions<'p, P> {
    /// Runs a plan until one of its methods is ready to list.
    fn new(
        question: Question,
        has: Abilities,
        run: Run,
        list: List<'_, 'p, P>,
    ) -> Result<Self, Error> {
        // A listing outlives its call, so it could not borrow a boxed problem.
        let has = Abilities { engines: Engines::ALL, ..has };
        let plan = Plan::new(question, &has, &run);
        let (claims, mut stream) = (Claims::<u64>::new(Objective::Any, None, None), None);
        let (ending, explanation) = plan.run(&claims, None, &mut |method| {
            stream = list(method, &run)?.inspect(|_| claims.prove_complete());
            Ok(None)
        });
        Ok(Self { stream, run, listed: 0, stopped_by: Halt::split(ending)?, explanation })
    }

    /// The steps that ran before the first solution was asked for, and the abilities that go unused.
    #[must_use]
    pub fn explanation(&self) -> &Explanation {
        &self.explanation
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
