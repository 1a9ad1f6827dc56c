//! One pass of branch and bound: depth first, on every thread, and able to pause.
//!
//! A task is a stack of frames. A thread takes it up by replaying the choices that lead to its top,
//! and gives an idle thread the untried child that is nearest the root.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::subproblem::{Children, CommonRoot, Restricted};
use crate::longest::block_graph::{EFFORT_ALONE, threads_for};
use crate::run::{Halt, Run, lock};
use crate::strategy::backtrack::Pool;

/// The tasks that are left. The top frame of each has a child to try.
pub(super) struct TargetPass(Vec<Vec<Fork>>);

/// The children of one subproblem, and the one that the frames above lie under.
struct Fork {
    children: Children,
    taken: u32,
}

impl TargetPass {
    /// A pass whose first frame has one child, the root.
    pub(super) fn new() -> Self {
        let children = Children { choices: Vec::new(), untried: vec![0] };
        Self(vec![vec![Fork { children, taken: 0 }]])
    }

    pub(super) fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    /// Searches until the pass is over or a thread has spent `effort`, and returns the most that
    /// any spent. After a halt the pass is of no more use.
    pub(super) fn search(
        &mut self,
        root: &CommonRoot<'_>,
        effort: u64,
        run: &Run,
    ) -> Result<u64, Halt> {
        let mut workers: Vec<_> = (0..threads_for(effort, run)).map(|id| (id, None)).collect();
        let alone = (workers.len() > 1).then_some((1, EFFORT_ALONE));
        for (threads, effort) in alone.into_iter().chain([(workers.len(), effort)]) {
            let pool = Pool::new(self.0.drain(..).map(|task| (0, task)).collect(), threads);
            let (left, is_paused) = (Mutex::new(&mut self.0), AtomicBool::new(false));
            run.each_if(pool.bound().is_some(), &mut workers[..threads], |(id, subproblem)| {
                let mut lease = run.lease();
                while let Some((_, mut task)) = pool.take(*id, run)? {
                    let mut entered = 0;
                    while !task.is_empty() && !is_paused.load(Relaxed) {
                        let subproblem = match &mut *subproblem {
                            Some(subproblem) => subproblem,
                            none => none.insert(Restricted::new(root, run)?),
                        };
                        expand(&mut task, &mut entered, subproblem)?;
                        lease.resize(
                            task.iter().map(|it| 128 + 8 * it.children.choices.len()).sum(),
                        )?;
                        pool.share(|| Some((0, split(&mut task)?)));
                        is_paused.fetch_or(subproblem.work() >= effort, Relaxed);
                    }
                    lock(&left).extend((!task.is_empty()).then_some(task));
                }
                Ok(())
            })?;
        }
        Ok(workers.iter().flat_map(|(_, it)| it).map(Restricted::work).max().unwrap_or(0))
    }
}

/// Branches on the top frame's next child. The subproblem has `entered` so many of the frames.
fn expand(
    task: &mut Vec<Fork>,
    entered: &mut usize,
    subproblem: &mut Restricted<'_, '_>,
) -> Result<(), Halt> {
    let top = task.len() - 1;
    task[top].taken = task[top].children.untried.pop().expect("the top frame has a child to try");
    *entered = top.min(*entered);
    while let Some(Fork { children, taken }) = task.get(*entered)
        && subproblem.enter(*entered, &children.choices, *taken as usize)?
    {
        *entered += 1;
    }
    if *entered > top {
        task.push(Fork { children: subproblem.branch()?, taken: 0 });
    }
    task.truncate(*entered + 1);
    while task.pop_if(|fork| fork.children.untried.is_empty()).is_some() {}
    Ok(())
}

/// Takes out the untried child that is nearest the root, unless it is the only one.
fn split(task: &mut [Fork]) -> Option<Vec<Fork>> {
    let depth = task.iter().position(|fork| !fork.children.untried.is_empty())?;
    if depth + 1 == task.len() && task[depth].children.untried.len() == 1 {
        return None;
    }
    let copy = |Fork { children, taken }: &Fork| {
        let children = Children { choices: children.choices.clone(), untried: Vec::new() };
        Fork { children, taken: *taken }
    };
    let mut other: Vec<_> = task[..=depth].iter().map(copy).collect();
    other[depth].children.untried.extend(task[depth].children.untried.pop());
    Some(other)
}
