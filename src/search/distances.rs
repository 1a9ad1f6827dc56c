//! The least cost to each state.

use std::fmt;
use std::iter::FusedIterator;

use itertools::Itertools;

use super::Search;
use super::options::Task;
use crate::count::tight::Tight;
use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::View;
use crate::problem::{SearchProblem, Solution};
use crate::run::{Error, Halt, MayHalt, Run, Stats, StopReason};
use crate::strategy::best_first::{self, BestFirst, Order, SpareTree};
use crate::strategy::path::lift;

impl Search {
    /// The least cost from a start to every state, with the path to any of them. Goals are ignored.
    /// At a limit it holds the nearest states, each with its true distance.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// let numbers = from_fn(1_u32, |&n| [('+', n + 1), ('*', n * 2)], |_| false);
    /// let near = Search::new().cost_limit(3).distances(&numbers)?;
    /// assert_eq!((near.len(), near.get(&8), near.get(&7)), (7, Some(3), None));
    /// assert!(near.path_to(&5).unwrap().states(&numbers).eq([1, 2, 4, 5]));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or does not apply, a distance overflows, or the problem is
    /// found to break a law.
    pub fn distances<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
    ) -> Result<Distances<'p, P>, Error> {
        let (mut walk, mut order) = (self.nearest_first(problem)?, Vec::new());
        let mut lease = walk.run.lease();
        let mut fill = || loop {
            lease.reserve(&mut order, 1)?;
            let Some(number) = walk.advance()? else { return Ok(()) };
            order.push(number);
        };
        let ending = fill();
        walk.end(ending)?;
        Ok(Distances { walk, order, members: None })
    }

    /// The same states as [`distances`](Self::distances), nearest first, each found when it is
    /// asked for. A time limit runs from this call.
    ///
    /// # Errors
    ///
    /// If an option is out of range or does not apply. The iterator yields the other errors.
    pub fn nearest_first<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
    ) -> Result<NearestFirst<'p, P>, Error> {
        let mut walk = self.idle_walk("measuring distances", problem)?;
        match best_first::begin(View::new(problem), Order::Cost, &walk.run, SpareTree::default()) {
            Ok(search) => walk.keep(search),
            Err(halt) => walk.end(Err(halt))?,
        }
        Ok(walk)
    }

    /// The states that lie on some optimal solution, with their distances from a start. After a
    /// stop there may be more.
    ///
    /// It takes one A\* search, unless moves that cost nothing form a cycle among those states.
    /// Then it lists solutions until it has seen each state on one, which can take very long.
    ///
    /// # Errors
    ///
    /// As for [`distances`](Self::distances).
    pub fn best_states<'p, P: SearchProblem>(
        &self,
        problem: &'p P,
    ) -> Result<Distances<'p, P>, Error> {
        let mut walk = self.idle_walk("finding the best states", problem)?;
        let (run, mut members) = (walk.run.clone(), Vec::new());
        let mut ending = Ok(());
        if !problem.is_unsolvable() {
            ending = Tight::new(problem, &run).and_then(|tight| {
                let ending = tight.mark_best(&run, &mut members);
                walk.keep(tight.search);
                ending
            });
        }
        walk.end(ending)?;
        let mut order = (0..members.len() as u32).filter(|&it| members[it as usize]).collect_vec();
        if let Some(BestFirst { tree, .. }) = &walk.search {
            order.sort_by_cached_key(|&number| tree.cost(number).key());
        }
        Ok(Distances { walk, order, members: Some(members) })
    }

    fn idle_walk<'p, P: SearchProblem>(
        &self,
        task: &'static str,
        problem: &'p P,
    ) -> Result<NearestFirst<'p, P>, Error> {
        let costs_one = problem.step_cost().is_none();
        let run = self.begin_for(&Task::by_cost(task, costs_one))?;
        let ceiling = self.settings.ceiling::<P::Cost>(costs_one);
        Ok(NearestFirst { search: None, unexpanded: None, ceiling, ending: None, run })
    }
}

/// The iterator of [`Search::nearest_first`], over states and their distances. It also ends at a
/// limit, so ask [`stopped_by`](Self::stopped_by) before taking its end for the last state.
#[must_use]
pub struct NearestFirst<'p, P: SearchProblem> {
    search: Option<BestFirst<View<'p, P>>>,
    unexpanded: Option<u32>,
    ceiling: Option<(u64, StopReason)>,
    /// Set once it has ended.
    ending: Option<(Option<StopReason>, Stats)>,
    run: Run,
}

impl<'p, P: SearchProblem> NearestFirst<'p, P> {
    fn keep(&mut self, mut search: BestFirst<View<'p, P>>) {
        search.tree.visited.keep_usable();
        self.search = Some(search);
    }

    #[inline]
    fn advance(&mut self) -> Result<Option<u32>, Halt> {
        let Some(search) = &mut self.search else { return Ok(None) };
        if let Some(number) = self.unexpanded.take() {
            search.expand(number)?;
        }
        loop {
            let front = match (search.front(), self.ceiling) {
                (Err(Halt::Failed(error)), Some((_, limit))) if *error == Error::CostOverflow => {
                    return Err(Halt::Stopped(limit));
                }
                (front, _) => front?,
            };
            let Some(front) = front else { return Ok(None) };
            let Some(number) = search.close_next()? else { continue };
            if let Some((_, limit)) = self.ceiling.filter(|&(most, _)| front > most) {
                return Err(Halt::Stopped(limit));
            }
            self.unexpanded = Some(number);
            return Ok(Some(number));
        }
    }

    fn end(&mut self, ending: MayHalt) -> Result<(), Error> {
        let split = Halt::split(ending);
        self.ending = Some((split.clone().unwrap_or(Some(StopReason::Incomplete)), self.stats()));
        split.map(drop)
    }

    fn number(&self, state: &P::State) -> Option<u32> {
        let search = self.search.as_ref()?;
        let is_within =
            |&it: &u32| self.ceiling.is_none_or(|(most, _)| search.tree.cost(it).key() <= most);
        search.find_closed(state).filter(is_within)
    }

    /// A cheapest path to a state that has been yielded. It need not end at a goal.
    #[must_use]
    pub fn path_to(&self, state: &P::State) -> Option<Solution<P::State, P::Action, P::Cost>> {
        let (number, search) = (self.number(state)?, self.search.as_ref()?);
        Some(lift(search.graph, &search.tree.path(number)).ok()?.0)
    }

    /// The limit that ended it, if one has.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.ending?.0
    }

    /// The work done so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        match (self.ending, &self.search) {
            (Some((_, stats)), _) => stats,
            (None, Some(search)) => search.stats(),
            (None, None) => self.run.stats(),
        }
    }
}

impl<P: SearchProblem> Iterator for NearestFirst<'_, P> {
    type Item = Result<(P::State, P::Cost), Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.ending.is_some() {
            return None;
        }
        match (self.advance(), &self.search) {
            (Ok(Some(number)), Some(BestFirst { tree, .. })) => {
                Some(Ok((tree.state(number).clone(), tree.cost(number))))
            }
            (ending, _) => self.end(ending.map(drop)).err().map(Err),
        }
    }
}

impl<P: SearchProblem> FusedIterator for NearestFirst<'_, P> {}

impl<P: SearchProblem> fmt::Debug for NearestFirst<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stopped_by = self.stopped_by();
        f.debug_struct("NearestFirst").field("stopped_by", &stopped_by).finish_non_exhaustive()
    }
}

/// States and their least costs from a start, from [`Search::distances`] or [`Search::best_states`].
#[must_use]
pub struct Distances<'p, P: SearchProblem> {
    walk: NearestFirst<'p, P>,
    order: Vec<u32>,
    /// Which of the search's states these are, if not all that it closed.
    members: Option<Vec<bool>>,
}

impl<P: SearchProblem> Distances<'_, P> {
    /// The distance to a state, if it is among these.
    #[must_use]
    pub fn get(&self, state: &P::State) -> Option<P::Cost> {
        let number = self.walk.number(state)?;
        let is_member =
            self.members.as_ref().is_none_or(|all| all.get(number as usize) == Some(&true));
        Some(self.walk.search.as_ref().filter(|_| is_member)?.tree.cost(number))
    }

    /// A cheapest path to a state, if it is among these. It need not end at a goal.
    #[must_use]
    pub fn path_to(&self, state: &P::State) -> Option<Solution<P::State, P::Action, P::Cost>> {
        self.get(state).and_then(|_| self.walk.path_to(state))
    }

    /// Each state with its distance, nearest first.
    pub fn iter(&self) -> impl Iterator<Item = (&P::State, P::Cost)> {
        self.walk.search.iter().flat_map(|BestFirst { tree, .. }| {
            self.order.iter().map(|&number| (tree.state(number), tree.cost(number)))
        })
    }

    /// The number of states.
    #[must_use]
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether there are no states.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The limit that left states out, or `None` if these are all.
    #[must_use]
    pub fn stopped_by(&self) -> Option<StopReason> {
        self.walk.stopped_by()
    }

    /// The work done.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.walk.stats()
    }
}

impl<P: SearchProblem<State: fmt::Debug>> fmt::Debug for Distances<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
