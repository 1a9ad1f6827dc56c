//! A depth-first search of a tree of subproblems, on every thread, that can be paused.
//!
//! Each thread has a stack of frames. One that runs out copies the prefix of another's, takes
//! the untried child that is nearest the root, and replays the choices that lead there.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::run::{Halt, Lease, Run, lock};

/// One thread's place in the tree.
pub(super) trait Subproblem: Send {
    /// Goes back to its ancestor at `depth`, and from there to the child with this index among
    /// the `choices`. Returns `false` if that is pruned. Depth zero has one child, the root, and
    /// no choices.
    fn enter(&mut self, depth: usize, choices: &[u32], index: usize) -> Result<bool, Halt>;

    fn branch(&mut self) -> Result<Children, Halt>;

    /// The effort spent so far.
    fn work(&self) -> u64;
}

#[derive(Default)]
pub(super) struct Children {
    pub(super) choices: Vec<u32>,
    /// The indices of those that are to be tried, the best last.
    pub(super) untried: Vec<u32>,
}

/// Makes a subproblem for a thread.
pub(super) type Factory<'a, 's> = &'a (dyn Fn() -> Result<Box<dyn Subproblem + 's>, Halt> + Sync);

/// What is left to search.
pub(super) struct Tree {
    stacks: Vec<Vec<Frame>>,
    lease: Lease,
    /// The threads that are expanding a subproblem, and so may yet add to the stacks.
    busy: usize,
    idle: usize,
    is_paused: bool,
}

#[derive(Clone)]
struct Frame {
    choices: Arc<[u32]>,
    taken: u32,
    untried: Vec<u32>,
}

/// The effort spent on one thread before others are started: a small search is over by then.
pub(super) const EFFORT_ALONE: u64 = 50_000;

impl Frame {
    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + 2 * size_of_val(&*self.choices) + 48
    }
}

impl Tree {
    pub(super) fn new(run: &Run) -> Self {
        let mut stacks = vec![Vec::new(); run.threads()];
        stacks[0].push(Frame { choices: Arc::new([]), taken: 0, untried: vec![0] });
        Self { stacks, lease: run.lease(), busy: 0, idle: 0, is_paused: false }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.stacks.iter().flatten().all(|frame| frame.untried.is_empty())
    }

    /// Searches until the tree is exhausted or a thread has spent `effort`, and returns the most
    /// that any spent. After a halt the tree is of no more use.
    pub(super) fn search(
        &mut self,
        factory: Factory<'_, '_>,
        effort: u64,
        run: &Run,
    ) -> Result<u64, Halt> {
        let mut workers: Vec<_> =
            (0..self.stacks.len()).map(|id| Worker { id, subproblem: None, entered: 0 }).collect();
        let shared = Shared { tree: Mutex::new(self), has_changed: Condvar::new(), factory, run };
        lock(&shared.tree).is_paused = false;
        workers[0].work(&shared, effort.min(EFFORT_ALONE))?;
        if effort > EFFORT_ALONE && !lock(&shared.tree).is_exhausted() {
            lock(&shared.tree).is_paused = false;
            run.each(&mut workers, |worker| worker.work(&shared, effort))?;
        }
        let subproblems = workers.iter().filter_map(|worker| worker.subproblem.as_ref());
        Ok(subproblems.map(|subproblem| subproblem.work()).max().unwrap_or(0))
    }

    fn truncate(&mut self, id: usize, depth: usize) {
        let freed = self.stacks[id].drain(depth..).map(|frame| frame.bytes()).sum();
        self.lease.shrink(freed);
    }

    /// Takes a thread's next child, and says how many of its frames are as they were before.
    fn advance(&mut self, id: usize) -> Result<Option<usize>, Halt> {
        let has_untried = |frame: &Frame| !frame.untried.is_empty();
        if let Some(depth) = self.stacks[id].iter().rposition(has_untried) {
            self.truncate(id, depth + 1);
            let frame = &mut self.stacks[id][depth];
            frame.taken = frame.untried.pop().expect("it has one");
            return Ok(Some(depth));
        }
        let offers = (self.stacks.iter().enumerate())
            .filter_map(|(other, stack)| Some((stack.iter().position(has_untried)?, other)));
        let Some((depth, other)) = offers.min() else { return Ok(None) };
        self.truncate(id, 0);
        self.lease.grow(self.stacks[other][..=depth].iter().map(Frame::bytes).sum())?;
        self.stacks[id] = self.stacks[other][..=depth].to_vec();
        self.stacks[id][depth].untried.clear();
        self.stacks[id][depth].taken = self.stacks[other][depth].untried.pop().expect("it has one");
        Ok(Some(0))
    }
}

struct Shared<'a, 's> {
    tree: Mutex<&'a mut Tree>,
    has_changed: Condvar,
    factory: Factory<'a, 's>,
    run: &'a Run,
}

struct Worker<'s> {
    id: usize,
    subproblem: Option<Box<dyn Subproblem + 's>>,
    /// The frames that the subproblem has entered.
    entered: usize,
}

impl<'s> Worker<'s> {
    fn work(&mut self, shared: &Shared<'_, 's>, effort: u64) -> Result<(), Halt> {
        let (mut tree, mut steps) = (lock(&shared.tree), Vec::new());
        while !tree.is_paused {
            let Some(unchanged) = tree.advance(self.id)? else {
                if tree.busy == 0 {
                    break;
                }
                tree.idle += 1;
                let woken = shared.has_changed.wait_timeout(tree, Duration::from_millis(1));
                drop(woken.unwrap_or_else(PoisonError::into_inner));
                shared.run.check()?;
                tree = lock(&shared.tree);
                tree.idle -= 1;
                continue;
            };
            self.entered = self.entered.min(unchanged);
            let frames = tree.stacks[self.id][self.entered..].iter();
            steps.extend(frames.map(|frame| (Arc::clone(&frame.choices), frame.taken)));
            tree.busy += 1;
            drop(tree);
            let (children, work) = self.expand(&steps, shared.factory)?;
            steps.clear();
            tree = lock(&shared.tree);
            tree.busy -= 1;
            tree.is_paused |= work >= effort;
            match children {
                None => tree.truncate(self.id, self.entered + 1),
                Some(Children { untried, .. }) if untried.is_empty() => {}
                Some(Children { choices, untried }) => {
                    let frame = Frame { choices: choices.into(), taken: 0, untried };
                    tree.lease.grow(frame.bytes())?;
                    tree.stacks[self.id].push(frame);
                }
            }
            if tree.idle > 0 {
                shared.has_changed.notify_all();
            }
        }
        Ok(())
    }

    /// The children of the subproblem that these steps lead to, unless one of them is pruned, and
    /// the effort spent so far.
    fn expand(
        &mut self,
        steps: &[(Arc<[u32]>, u32)],
        factory: Factory<'_, 's>,
    ) -> Result<(Option<Children>, u64), Halt> {
        let subproblem = match &mut self.subproblem {
            Some(subproblem) => subproblem,
            none => none.insert(factory()?),
        };
        for (choices, index) in steps {
            if !subproblem.enter(self.entered, choices, *index as usize)? {
                return Ok((None, subproblem.work()));
            }
            self.entered += 1;
        }
        Ok((Some(subproblem.branch()?), subproblem.work()))
    }
}
