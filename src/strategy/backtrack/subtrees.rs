//! One process's share of a count.
//!
//! Every process divides the tree in the same way, into many subtrees for each, and takes its own.

use std::sync::Arc;

use super::context::Context;
use super::rules::Score;
use super::trail::Trail;
use super::worker::Task;
use crate::cluster::digest;
use crate::problem::{SearchProblem, moves};
use crate::run::{Halt, Hosts, Lease};

/// With so many subtrees for each process, their differences in size mostly cancel.
const SUBTREES_EACH: usize = 1024;
const DEEPEST: usize = 64;

type Tasks<'a, P> = Vec<(Score, Task<'a, P>)>;

/// Replaces the roots with this process's subtrees, and gives a hash of the whole division.
pub(super) fn keep_own<'a, P: SearchProblem>(
    context: &Context<'a, P>,
    tasks: &mut Tasks<'a, P>,
    lease: &mut Lease,
) -> Result<u64, Halt> {
    let Context { problem, run, .. } = context;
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
