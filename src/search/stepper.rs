//! A search that its caller advances.

use std::fmt;
use std::time::Duration;

use super::Search;
use super::options::{self, STEPPING};
use crate::plan::Abilities;
use crate::problem::implicit::View;
use crate::problem::{Keep, Objective, SearchProblem, Solution};
use crate::run::{Error, Explanation, MayHalt, Outcome, Record, RecordOf, Run, Stats, Strategy};
use crate::strategy::best_first::{self, BestFirst, Order, SpareTree};
use crate::strategy::path::lift;
use crate::system::Instant;

impl Search {
    /// Begins a search for a shortest path that runs only when it is told to, on the caller's
    /// thread, as a game loop or an animation needs. A time limit runs from this call.
    ///
    /// The strategy is `dijkstra`, `astar`, `weighted-astar`, `greedy` or, where every move costs
    /// one, `bfs`. [`Strategy::Auto`] takes A\* if there is a heuristic, and else Dijkstra.
    ///
    /// ```
    /// use statewalk::{Search, from_fn};
    ///
    /// let line = from_fn(0_i32, |&n| [('<', n - 1), ('>', n + 1)], |&n| n == 5);
    /// let mut search = Search::new().stepper(&line)?;
    /// assert!(search.step(3));
    /// assert!(search.frontier().all(|(n, cost)| n.abs() == 2 && cost == 2));
    /// assert_eq!(search.finish()?.cost(), Some(5));
    /// # Ok::<(), statewalk::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an option is out of range, or the strategy does not apply or cannot be stepped.
    pub fn stepper<'p, P: SearchProblem>(&self, problem: &'p P) -> Result<Stepper<'p, P>, Error> {
        let (run, settings) = (self.begin_for(&STEPPING)?, &self.settings);
        let has = Abilities::of(problem, settings.objective, Keep::Goals, false);
        options::require(settings, &has)?;
        let strategy = match settings.strategy {
            Strategy::Auto if has.heuristic => Strategy::AStar,
            Strategy::Auto => Strategy::Dijkstra,
            strategy => strategy,
        };
        let by_priority =
            [Strategy::Dijkstra, Strategy::AStar, Strategy::WeightedAStar, Strategy::Greedy];
        let can_step =
            by_priority.contains(&strategy) || strategy == Strategy::Bfs && !has.step_cost;
        if !can_step || settings.objective != Objective::Shortest {
            return Err(Error::unsupported(strategy, "cannot be stepped here"));
        }
        let (view, order) = (View::new(problem).pruned(), Order::of(strategy, settings));
        run.show_strategy(strategy);
        let record = Record::new(&run, settings.ceiling::<P::Cost>(!has.step_cost));
        let mut stepper = Stepper { search: None, record, ending: None, run };
        match best_first::begin(view, order, &stepper.run, SpareTree::default()) {
            Ok(_) if has.unsolvable => {
                stepper.record.prove_complete();
                stepper.ending = Some(Ok(()));
            }
            Ok(mut search) => {
                search.tree.visited.keep_usable();
                stepper.search = Some(search);
                stepper.step(0);
            }
            Err(halt) => stepper.ending = Some(Err(halt)),
        }
        Ok(stepper)
    }
}

/// A paused search, from [`Search::stepper`].
#[must_use]
pub struct Stepper<'p, P: SearchProblem> {
    search: Option<BestFirst<View<'p, P>>>,
    record: RecordOf<'p, P>,
    ending: Option<MayHalt>,
    run: Run,
}

impl<P: SearchProblem> Stepper<'_, P> {
    /// Expands up to this many states, and says whether there is more to do.
    pub fn step(&mut self, mut states: u64) -> bool {
        let Self { search: Some(search), record, ending: ending @ None, .. } = self else {
            return false;
        };
        let problem = search.graph.problem;
        let found = self.run.check().and_then(|()| {
            search.find_goal(record, &mut states, |state| Ok(problem.is_goal(state)))
        });
        match found {
            Ok(None) if !record.is_proved() => *ending = search.relax().err().map(Err),
            found => *ending = Some(best_first::conclude(search, found, record)),
        }
        ending.is_none()
    }

    /// Expands states for about this long, and says whether there is more to do.
    pub fn step_for(&mut self, time: Duration) -> bool {
        let (began, mut states) = (Instant::now(), 1);
        while self.step(states) {
            let elapsed = began.elapsed();
            if elapsed >= time {
                return true;
            }
            if elapsed < time / 16 {
                states *= 2;
            }
        }
        false
    }

    fn states(&self, is_closed: bool) -> impl Iterator<Item = (&P::State, P::Cost)> {
        self.search.iter().flat_map(move |BestFirst { tree, .. }| {
            let numbers = (0..tree.len() as u32).filter(move |&it| tree.is_closed(it) == is_closed);
            numbers.map(|number| (tree.state(number), tree.cost(number)))
        })
    }

    /// The states that wait to be expanded, each with the least cost found for it so far.
    pub fn frontier(&self) -> impl Iterator<Item = (&P::State, P::Cost)> {
        self.states(false)
    }

    /// The states that have left the frontier, each with its cost.
    pub fn closed(&self) -> impl Iterator<Item = (&P::State, P::Cost)> {
        self.states(true)
    }

    /// The best path so far to a state that has been reached. It need not end at a goal.
    #[must_use]
    pub fn path_to(&self, state: &P::State) -> Option<Solution<P::State, P::Action, P::Cost>> {
        let search = self.search.as_ref()?;
        Some(lift(search.graph, &search.tree.path(search.find(state)?)).ok()?.0)
    }

    /// The work done so far.
    #[must_use]
    pub fn stats(&self) -> Stats {
        self.search.as_ref().map_or_else(|| self.run.stats(), BestFirst::stats)
    }

    /// Runs the search to its end, if it is not there yet, and gives its outcome.
    ///
    /// # Errors
    ///
    /// If a cost overflowed, or the problem was found to break a law.
    #[expect(clippy::type_complexity, reason = "an alias would hide the type from readers")]
    pub fn finish(mut self) -> Result<Outcome<P::State, P::Action, P::Cost>, Error> {
        while self.step(u64::MAX) {}
        drop(self.search);
        self.record.into_outcome(&self.run, self.ending.unwrap_or(Ok(())), Explanation::default())
    }
}

impl<P: SearchProblem> fmt::Debug for Stepper<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stepper").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
