//! Best-first search. Dijkstra, A\*, weighted A\* and greedy search differ only in their [`Order`].

mod deferred;
mod frontier;
mod order;
mod tree;

pub(crate) use frontier::BestFirst;
pub(crate) use order::{Order, narrow};
pub(crate) use tree::SpareTree;

use super::path::{lift, lift_to_goal, towards_goals};
use crate::problem::SearchProblem;
use crate::problem::implicit::View;
use crate::run::{Halt, RecordOf, Run};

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

/// Expands states in order of priority until it takes out a goal.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    order: Order,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    search_in(problem, order, run, record, &mut SpareTree::default())
}

/// As [`search`], in the memory of an earlier search.
pub(crate) fn search_in<P: SearchProblem>(
    problem: &P,
    order: Order,
    run: &Run,
    record: &RecordOf<P>,
    spare: &mut SpareTree<P::State, P::Cost>,
) -> Result<(), Halt> {
    let view = towards_goals(problem, run).pruned();
    let mut search = begin(view, order, run, std::mem::take(spare))?;
    search.allow_deferring();
    let found = search.find_goal(record, &mut { u64::MAX }, |state| Ok(problem.is_goal(state)));
    let ending = conclude(&search, found, record);
    *spare = search.tree.into_spare();
    ending
}

/// Records the path to the goal that a search found or, failing that, to its nearest state.
pub(crate) fn conclude<P: SearchProblem>(
    search: &BestFirst<View<'_, P>>,
    found: Result<Option<u32>, Halt>,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let BestFirst { graph: view, tree, .. } = search;
    match (&found, search.nearest()) {
        (&Ok(Some(goal)), _) => record.offer(lift_to_goal(*view, &tree.path(goal))?),
        (Err(Halt::Failed(_)), _) | (_, None) => {}
        (_, Some(nearest)) => record.note_nearest(lift(*view, &tree.path(nearest))?.0),
    }
    found.map(drop)
}
