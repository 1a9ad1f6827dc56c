//! The threads that share a pass. It works on costs' keys.

use std::sync::atomic::AtomicU64;

use super::pass::{Exit, Passes, Policy, Sketch};
use super::share::Share;
use crate::run::{Halt, Run};
use crate::strategy::path::Adder;

/// A pass is shared once it has expanded this many states.
const FEWEST_TO_SHARE: u64 = 1 << 15;
const SUBTREES_FOR_A_THREAD: u64 = 256;

pub(super) type Worker<'a> = Box<dyn Passes + 'a>;

/// How a pass ended.
pub(super) enum Ending {
    /// The least key that was past the threshold.
    Exceeded(u64),
    /// No path was cut off by the threshold.
    Exhausted(Adder),
    /// The record holds a solution that is least by the measure, or a trial has given up.
    Over,
}

pub(super) struct Driver<'a> {
    run: &'a Run,
    policy: Policy,
    threads: usize,
    is_tree: bool,
    new_worker: Box<dyn Fn() -> Worker<'a> + 'a>,
    workers: Vec<Worker<'a>>,
    /// The depth at which the threads divide a pass, once one has been large.
    split: Option<u32>,
    /// The expansions of all passes.
    total: u64,
    adder: Adder,
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        run: &'a Run,
        policy: Policy,
        threads: usize,
        is_tree: bool,
        new_worker: Box<dyn Fn() -> Worker<'a> + 'a>,
    ) -> Self {
        let (workers, adder) = (vec![new_worker()], Adder::default());
        Self { run, policy, threads, is_tree, new_worker, workers, split: None, total: 0, adder }
    }

    /// Searches the paths within a threshold.
    pub(super) fn search(&mut self, threshold: u64) -> Result<Ending, Halt> {
        let before = self.run.expanded();
        match self.pass(threshold) {
            Err(Halt::Found) => return Ok(Ending::Over),
            ending => ending?,
        }
        let (mut sketch, mut next) = (Sketch::default(), None);
        for worker in &mut self.workers {
            let pass = worker.pass();
            sketch.merge(&pass.sketch);
            self.adder.absorb(&pass.adder);
            next = next.into_iter().chain(pass.least_excess).min();
        }
        let Some(next) = next else {
            return Ok(Ending::Exhausted(std::mem::take(&mut self.adder)));
        };
        let expanded = self.run.expanded() - before;
        self.total += expanded;
        if self.policy.gives_up(self.total, if self.is_tree { expanded } else { sketch.distinct() })
        {
            return Ok(Ending::Over);
        }
        // Where states repeat, each thread would search nearly all of them.
        if let Some(at) = self.workers.iter_mut().position(|worker| worker.pass().table.is_some()) {
            self.workers.swap(0, at);
            self.workers.truncate(1);
            self.split = None;
        }
        Ok(Ending::Exceeded(next))
    }

    /// Makes one pass. If it turns out to be large, it begins again on every thread.
    fn pass(&mut self, threshold: u64) -> Result<(), Halt> {
        let Self { workers, split, .. } = self;
        if split.is_none() {
            let first = &mut workers[0];
            let most = if self.threads > 1 { FEWEST_TO_SHARE } else { u64::MAX };
            let ending = search(first, threshold, &mut Share::whole(), most);
            if first.pass().exit != Some(Exit::Large) {
                return ending;
            }
            *split = split_depth(first, threshold, self.threads as u64 * SUBTREES_FOR_A_THREAD)?;
        }
        let Some(depth) = *split else {
            return search(&mut workers[0], threshold, &mut Share::whole(), u64::MAX);
        };
        workers.resize_with(self.threads, &self.new_worker);
        let counter = AtomicU64::new(0);
        self.run.each(workers, |worker| {
            search(worker, threshold, &mut Share::new(depth, &counter), u64::MAX)
        })
    }
}

fn search(
    worker: &mut Worker<'_>,
    threshold: u64,
    share: &mut Share<'_>,
    most_expanded: u64,
) -> Result<(), Halt> {
    worker.pass().begin();
    worker.pass().most_expanded = most_expanded;
    let ending = worker.search(threshold, share);
    worker.pass().meter.flush();
    ending
}

/// A depth at which the tree under the threshold has at least `wanted` subtrees.
fn split_depth(worker: &mut Worker<'_>, threshold: u64, wanted: u64) -> Result<Option<u32>, Halt> {
    let mut depth = 1;
    loop {
        let mut share = Share::nothing(depth);
        search(worker, threshold, &mut share, u64::MAX)?;
        match share.met {
            0 => return Ok(None),
            subtrees if subtrees >= wanted => return Ok(Some(depth)),
            _ => depth += 1 + depth / 4,
        }
    }
}
