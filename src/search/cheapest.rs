//! The solutions in order of cost.

use super::Search;
use super::count::Solutions;
use super::options::Task;
use crate::count::{Stream, lazy};
use crate::graph::interner::{Interner, follow};
use crate::plan::{Abilities, Method, Question};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Keep, Objective, SearchProblem, SolutionOf};
use crate::run::{Error, Halt, Run};
use crate::strategy::cheapest::Cheapest;

impl Search {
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
        let ceiling = self.settings.ceiling::<P::Cost>(!has.step_cost);
        Solutions::new(Question::Cheapest, has, run, &|method, run| {
            let all: Stream<'p, P> = match method {
                Method::Yen => Box::new(by_yen(problem, run.clone())),
                Method::Invariant => Box::new(std::iter::empty()),
                _ => Box::new(lazy::cheapest_first(problem, has.one_cost, run.clone())),
            };
            Ok(Some(Box::new(all.map(move |found| match (found?, ceiling) {
                (it, Some((most, limit))) if it.cost().key() > most => Err(Halt::Stopped(limit)),
                (solution, _) => Ok(solution),
            }))))
        })
    }
}

fn by_yen<P: SearchProblem>(
    problem: &P,
    run: Run,
) -> impl Iterator<Item = Result<SolutionOf<P>, Halt>> {
    let (mut paths, mut space) = (Cheapest::new::<P::Cost>(&run), None);
    let mut next = move || {
        let space = match &mut space {
            Some(space) => space,
            None => space.insert(Interner::new(problem, &run)?),
        };
        let Some((start, choices)) = paths.next(space)? else { return Ok(None) };
        space.meter.flush();
        follow(problem, space.visited.state(start), &choices).map(Some)
    };
    std::iter::from_fn(move || next().transpose())
}
