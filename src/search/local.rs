//! Searches of closures that stay on the caller's thread, in the shape of `pathfinding`'s calls.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;
use std::hash::Hash;
use std::marker::PhantomData;

use super::Search;
use super::options::Task;
use crate::problem::absent::Absent;
use crate::problem::implicit::ImplicitGraph;
use crate::problem::{Cost, Dominance, Ranking, Solution};
use crate::run::{Error, Explanation, Halt, Outcome, Record, Run, Strategy};
use crate::strategy::best_first::{BestFirst, Order, SpareTree};
use crate::strategy::bfs::Depth;
use crate::strategy::layers::{Serial, SpareSweep};

/// These run on the caller's thread alone. So the closures may be `FnMut` and hold an `Rc` or a
/// `RefCell`, the states need not be `Send`, and only one engine is compiled. Each action of a
/// solution is the state that it leads to; [`Outcome::into_path`] gives them all.
impl Search {
    /// A path of the fewest moves, by breadth-first search.
    ///
    /// ```
    /// let outcome = statewalk::Search::new().bfs(&1, |&n| [n + 1, n * 3], |&n| n == 10)?;
    /// assert_eq!(outcome.into_path(), Some((vec![1, 3, 9, 10], 3)));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or does not apply.
    pub fn bfs<S: Clone + Eq + Hash, I: IntoIterator<Item = S>>(
        &self,
        start: &S,
        mut successors: impl FnMut(&S) -> I,
        is_goal: impl FnMut(&S) -> bool,
    ) -> Result<Outcome<S, S, u64>, Error> {
        let (run, record) = self.begin_local(Strategy::Bfs)?;
        let priced =
            |state: &S| Ok::<_, Infallible>(successors(state).into_iter().map(|it| (it, 1)));
        let (graph, is_goal) = (Closures::new(start, priced, |_: &S| 0), RefCell::new(is_goal));
        let first_goal = |states: &[S]| states.iter().position(&mut *is_goal.borrow_mut());
        let sweep = Serial::new(&graph, &run, true, SpareSweep::default());
        let ending = sweep.and_then(|mut sweep| {
            let mut step = |_| Ok((sweep.advance(&first_goal)?, sweep.width(), 0));
            if let (_, Some(goal)) = Depth::new(true).resume(&run, &record, u64::MAX, &mut step)? {
                let mut path = sweep.ancestors(&goal);
                path.reverse();
                record.offer(solution(&path, path.len() as u64 - 1));
            }
            Ok(())
        });
        record.into_outcome(&run, ending, Explanation::default())
    }

    /// A cheapest path, by Dijkstra's algorithm. `successors` lists each next state with its cost.
    ///
    /// ```
    /// let steps = |&n: &u32| [(n + 1, 2_usize), (n * 3, 5)];
    /// let outcome = statewalk::Search::new().dijkstra(&1, steps, |&n| n == 10)?;
    /// assert_eq!(outcome.into_path(), Some((vec![1, 2, 3, 9, 10], 11)));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range or does not apply, or a cost is negative or overflows.
    pub fn dijkstra<S: Clone + Eq + Hash, C: Cost, I: IntoIterator<Item = (S, C)>>(
        &self,
        start: &S,
        mut successors: impl FnMut(&S) -> I,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Result<Outcome<S, S, C>, Error> {
        let graph =
            Closures::new(start, |it: &S| Ok::<_, Infallible>(successors(it)), |_: &S| C::ZERO);
        let Ok(outcome) = self.best_first(Strategy::Dijkstra, &graph, |it| Ok(is_goal(it)))?;
        Ok(outcome)
    }

    /// A cheapest path, by A\*. The heuristic is never more than the cost still to pay.
    ///
    /// # Errors
    ///
    /// As for [`dijkstra`](Self::dijkstra).
    pub fn astar<S: Clone + Eq + Hash, C: Cost, I: IntoIterator<Item = (S, C)>>(
        &self,
        start: &S,
        mut successors: impl FnMut(&S) -> I,
        heuristic: impl FnMut(&S) -> C,
        mut is_goal: impl FnMut(&S) -> bool,
    ) -> Result<Outcome<S, S, C>, Error> {
        let successors = |state: &S| Ok::<_, Infallible>(successors(state));
        let Ok(outcome) = self.try_astar(start, successors, heuristic, |it| Ok(is_goal(it)))?;
        Ok(outcome)
    }

    /// As [`astar`](Self::astar), with closures that can fail. The first failure ends the search,
    /// and is the inner error. A heuristic of zero makes it Dijkstra's algorithm.
    ///
    /// # Errors
    ///
    /// As for [`dijkstra`](Self::dijkstra).
    pub fn try_astar<S: Clone + Eq + Hash, C: Cost, I: IntoIterator<Item = (S, C)>, E>(
        &self,
        start: &S,
        successors: impl FnMut(&S) -> Result<I, E>,
        heuristic: impl FnMut(&S) -> C,
        is_goal: impl FnMut(&S) -> Result<bool, E>,
    ) -> Result<Result<Outcome<S, S, C>, E>, Error> {
        self.best_first(Strategy::AStar, &Closures::new(start, successors, heuristic), is_goal)
    }

    #[inline]
    fn begin_local<'r, S, C: Cost>(
        &self,
        strategy: Strategy,
    ) -> Result<(Run, Record<'r, S, S, C>), Error> {
        let costs_one = strategy == Strategy::Bfs;
        let run = self.begin_for(&Task::by_cost(strategy.name(), costs_one))?;
        run.show_strategy(strategy);
        let record = Record::new(&run, self.settings.ceiling::<C>(costs_one));
        Ok((run, record))
    }

    fn best_first<'g, S, C, E, Next, Estimate>(
        &self,
        strategy: Strategy,
        graph: &'g Closures<'g, S, C, E, Next, Estimate>,
        mut is_goal: impl FnMut(&S) -> Result<bool, E>,
    ) -> Result<Result<Outcome<S, S, C>, E>, Error>
    where
        S: Clone + Eq + Hash,
        C: Cost,
        &'g Closures<'g, S, C, E, Next, Estimate>: ImplicitGraph<State = S, Cost = C>,
    {
        let (run, record) = self.begin_local(strategy)?;
        let order = if strategy == Strategy::AStar { Order::Total } else { Order::Cost };
        let search = BestFirst::new(graph, (order, true), &run, SpareTree::default());
        let ending = search.and_then(|mut search| {
            search.allow_deferring();
            let found = search.find_goal(&record, &mut { u64::MAX }, |state| {
                graph.failure.take().map_or_else(|| is_goal(state), Err).map_err(|failure| {
                    graph.failure.set(Some(failure));
                    Halt::Found
                })
            });
            let path = |to| solution(&search.tree.path(to), search.tree.cost(to));
            match (&found, search.nearest()) {
                (&Ok(Some(goal)), _) => record.offer(path(goal)),
                (_, Some(nearest)) => record.note_nearest(path(nearest)),
                _ => {}
            }
            found.map(drop)
        });
        match graph.failure.take() {
            Some(failure) => Ok(Err(failure)),
            None => record.into_outcome(&run, ending, Explanation::default()).map(Ok),
        }
    }
}

fn solution<S: Clone, C: Cost>(path: &[&S], cost: C) -> Solution<S, S, C> {
    // With room for the start, which `into_path` puts in front.
    let mut later = Vec::with_capacity(path.len());
    later.extend(path[1..].iter().map(|&state| state.clone()));
    Solution::new(path[0].clone(), later, cost)
}

struct Closures<'s, S, C, E, Next, Estimate> {
    start: &'s S,
    successors: RefCell<Next>,
    heuristic: RefCell<Estimate>,
    failure: Cell<Option<E>>,
    cost: PhantomData<C>,
}

impl<'s, S, C, E, Next, Estimate> Closures<'s, S, C, E, Next, Estimate> {
    fn new(start: &'s S, successors: Next, heuristic: Estimate) -> Self {
        let (successors, heuristic) = (RefCell::new(successors), RefCell::new(heuristic));
        Self { start, successors, heuristic, failure: Cell::new(None), cost: PhantomData }
    }
}

impl<S, C, E, I, Next, Estimate> ImplicitGraph for &Closures<'_, S, C, E, Next, Estimate>
where
    S: Clone + Eq + Hash,
    C: Cost,
    I: IntoIterator<Item = (S, C)>,
    Next: FnMut(&S) -> Result<I, E>,
    Estimate: FnMut(&S) -> C,
{
    type State = S;
    type Cost = C;

    fn roots(&self, emit: &mut dyn FnMut(S) -> bool) {
        emit(self.start.clone());
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the engine's state then stays in registers")]
    fn neighbours(&self, state: &S, mut emit: impl FnMut(C, S)) {
        match self.successors.borrow_mut()(state) {
            Ok(successors) => {
                // A chain of iterators would give `for_each` a copy of `emit` for each link.
                for (next, cost) in successors {
                    emit(cost, next);
                }
            }
            Err(failure) => self.failure.set(Some(failure)),
        }
    }

    #[inline]
    fn estimate(&self, state: &S) -> C {
        self.heuristic.borrow_mut()(state)
    }

    fn is_reversible(&self) -> bool {
        false
    }

    fn ranking(&self) -> Option<impl Ranking<S>> {
        None::<Absent>
    }

    fn dominance(&self) -> Option<impl Dominance<S>> {
        None::<Absent>
    }

    fn heap_bytes(&self, _: &S) -> usize {
        0
    }
}
