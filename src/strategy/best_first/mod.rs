//! Best-first search. Dijkstra, A\*, weighted A\* and greedy search differ only in their [`Order`].

mod frontier;
mod order;
mod tree;

pub(crate) use frontier::BestFirst;
pub(crate) use order::{Order, narrow};
pub(crate) use tree::SpareTree;

use std::cell::Cell;

use super::path::{lift, lift_to_goal, towards_goals};
use super::{Begun, Turn};
use crate::problem::implicit::View;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, MayHalt, RecordOf, Run};

/// A search of a view of a problem.
#[inline]
pub(crate) fn begin<'p, P: SearchProblem>(
    view: View<'p, P>,
    order: Order,
    run: &Run,
    spare: SpareTree<P::State, P::Cost>,
) -> Result<BestFirst<View<'p, P>>, Halt> {
    BestFirst::new(view, (order, view.problem.step_cost().is_some()), run, spare)
}

/// Begins a search that expands states in order of priority until it takes out a goal.
pub(crate) fn begin_goal<'a, P: SearchProblem>(
    problem: &'a P,
    order: Order,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
    spare: Option<&'a Cell<SpareTree<P::State, P::Cost>>>,
) -> Begun<'a> {
    let view = towards_goals(problem, run).pruned();
    let mut search = begin(view, order, run, spare.map(Cell::take).unwrap_or_default())?;
    search.allow_deferring();
    Ok(Some(Box::new(move |mut expansions| {
        let found = search.find_goal(record, &mut expansions, |state| Ok(problem.is_goal(state)));
        search.meter.flush();
        if matches!(found, Ok(None)) && expansions == 0 {
            return Ok(Turn::Paused(search.reached().to_f64()));
        }
        let ending = conclude(&search, found, record);
        spare.inspect(|spare| spare.set(search.tree.take_spare()));
        ending.map(|()| Turn::Ended)
    })))
}

/// Records the path to the goal that a search found or, failing that, to its nearest state.
pub(crate) fn conclude<P: SearchProblem>(
    search: &BestFirst<View<'_, P>>,
    found: Result<Option<u32>, Halt>,
    record: &RecordOf<P>,
) -> MayHalt {
    let BestFirst { graph: view, tree, .. } = search;
    match (&found, search.nearest()) {
        (&Ok(Some(goal)), _) => record.offer(lift_to_goal(*view, &tree.path(goal))?),
        (Err(Halt::Failed(_)), _) | (_, None) => {}
        (_, Some(nearest)) => record.note_nearest(lift(*view, &tree.path(nearest))?.0),
    }
    found.map(drop)
}
