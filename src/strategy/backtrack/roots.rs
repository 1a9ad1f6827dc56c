//! Where a search begins.

use std::sync::Arc;

use super::ancestors::Ancestors;
use super::context::Context;
use super::rules::Score;
use super::worker::Task;
use crate::problem::{Cost, SearchProblem, SolutionSymmetry};
use crate::run::{Halt, Run};
use crate::store::hash;
use crate::strategy::starts::StartsLease;

/// About what a start takes in the lists here, and as a task.
const BYTES_A_START: usize = 96;

/// The starts, of which a problem may list one twice.
pub(super) fn distinct_starts<P: SearchProblem>(
    problem: &P,
    run: &Run,
    lease: &mut StartsLease,
) -> Result<Vec<Arc<P::State>>, Halt> {
    let (mut starts, mut seen) = (Vec::<Arc<P::State>>::new(), Ancestors::default());
    for start in problem.starts() {
        lease.add(run, BYTES_A_START, size_of::<P::State>() + problem.heap_bytes(&start))?;
        // Most problems have one start, which need not be hashed.
        if let [first] = &starts[..]
            && seen.is_empty()
        {
            seen.push(hash(&**first), |_| false);
        }
        if !starts.is_empty() && seen.push(hash(&start), |number| *starts[number] == start) {
            seen.pop();
        } else {
            starts.push(Arc::new(start));
        }
    }
    Ok(starts)
}

/// A task for each start, or in a count for each of its first moves under symmetry. The best is last.
pub(super) fn tasks<'a, P: SearchProblem>(
    context: &Context<'a, P>,
    starts: &[Arc<P::State>],
) -> Result<Vec<(Score, Task<'a, P>)>, Halt> {
    let Context { problem, rules, run, .. } = context;
    let (mut order, mut tasks) = (Vec::new(), Vec::new());
    for (number, start) in starts.iter().enumerate() {
        if let Some(bound) = rules.bound(*problem, start, P::Cost::ZERO)? {
            order.push((bound, !number));
        }
    }
    sort(&mut order);
    let uses_symmetry = rules.is_counting() && !run.settings().ignores_symmetry;
    for (bound, number) in order {
        let start = &starts[!number];
        let mut add = |prefix, weight| {
            if weight > 0 {
                tasks.push((bound, Task::Root(Arc::clone(start), prefix, weight)));
            }
        };
        let is_split = problem.solution_symmetry().is_some_and(|symmetry| {
            uses_symmetry && symmetry.first_moves(start, |action, weight| add(vec![action], weight))
        });
        if !is_split {
            add(Vec::new(), 1);
        }
    }
    Ok(tasks)
}

/// Not generic, so that the sort is compiled once.
#[inline(never)]
fn sort(order: &mut [(Score, usize)]) {
    order.sort_unstable();
}
