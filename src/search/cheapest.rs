//! The solutions in order of cost.

use super::Search;
use super::count::Solutions;
use crate::graph::interner::{Interner, follow};
use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;
use crate::run::{Error, Halt};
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
        let costs_one = problem.step_cost().is_none();
        let run = self.begin_query("listing by cost", costs_one)?;
        let ceiling = self.settings.ceiling::<P::Cost>(costs_one);
        let (mut paths, mut space, own) = (Cheapest::new::<P::Cost>(&run), None, run.clone());
        let mut next = move || {
            let space = match &mut space {
                Some(space) => space,
                None if problem.is_unsolvable() => return Ok(None),
                None => space.insert(Interner::new(problem, &own)?),
            };
            let Some((start, choices)) = paths.next(space)? else { return Ok(None) };
            space.meter.flush();
            let solution = follow(problem, space.visited.state(start), &choices)?;
            match ceiling {
                Some((most, limit)) if solution.cost().key() > most => Err(Halt::Stopped(limit)),
                _ => Ok(Some(solution)),
            }
        };
        Ok(Solutions::new(Box::new(std::iter::from_fn(move || next().transpose())), run))
    }
}
