//! Where a search begins: at the starts or, where processes share a count, at this one's subtrees.
//! Every process divides the tree in the same way, into many subtrees for each, and takes its own.

use std::sync::Arc;

use super::ancestors::Ancestors;
use super::context::Backtracking;
use super::rules::Score;
use super::trail::Trail;
use super::worker::Task;
use crate::cluster::digest;
use crate::problem::{Cost, SearchProblem, SolutionSymmetry, moves};
use crate::run::{Halt, Hosts, Lease, Run};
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
    context: &Backtracking<'a, P>,
    starts: &[Arc<P::State>],
) -> Result<Tasks<'a, P>, Halt> {
    let Backtracking { problem, rules, run, .. } = context;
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

/// With so many subtrees for each process, their differences in size mostly cancel.
const SUBTREES_EACH: usize = 1024;
const DEEPEST: usize = 64;

pub(super) type Tasks<'a, P> = Vec<(Score, Task<'a, P>)>;

/// Replaces the roots with this process's subtrees, and gives a hash of the whole division.
pub(super) fn keep_own<'a, P: SearchProblem>(
    context: &Backtracking<'a, P>,
    tasks: &mut Tasks<'a, P>,
    lease: &mut Lease,
) -> Result<u64, Halt> {
    let Backtracking { problem, run, .. } = context;
    let (process, processes) = run.settings().hosts.as_ref().map_or((0, 1), Hosts::place);
    let (mut meter, mut hash) = (run.meter(), 1);
    for depth in 0..DEEPEST {
        // Tasks are replaced by their children until there are enough.
        for _ in 0..tasks.len() {
            if tasks.len() >= SUBTREES_EACH * processes {
                break;
            }
            meter.ticks(16 * depth)?;
            let (bound, Task::Root(start, prefix, weight)) = tasks.remove(0) else { continue };
            let mut trail = Trail::new(*problem, Arc::clone(&start));
            for action in &prefix {
                trail.replay(action.clone())?;
            }
            // A path may end at a goal or go on, so that task stays whole.
            if problem.is_goal(&trail.end) {
                tasks.push((bound, Task::Root(start, prefix, weight)));
                continue;
            }
            let before = tasks.len();
            moves::actions(*problem, &trail.end, |action| {
                let mut longer = prefix.clone();
                longer.push(action);
                tasks.push((bound, Task::Root(Arc::clone(&start), longer, weight)));
            });
            hash = digest("", &[hash, weight, (tasks.len() - before) as u64]);
        }
        let prefix_bytes = 32 + 2 * (depth + 2) * size_of::<P::Action>();
        lease.resize(
            tasks.capacity() * size_of::<(Score, Task<'a, P>)>() + tasks.len() * prefix_bytes,
        )?;
    }
    let mut numbers = 0..;
    tasks.retain(|_| numbers.next().is_some_and(|number| owner(number, processes) == process));
    Ok(hash)
}

/// Neighbours are of similar size, so each process gets one of every few, in an order that varies.
fn owner(number: usize, processes: usize) -> usize {
    let turn = digest("", &[(number / processes) as u64]) % processes as u64;
    (number + turn as usize) % processes
}
