//! The rising threshold, and the threads that share a pass. It works on costs' keys.

use std::sync::atomic::AtomicU64;

use super::pass::{Exit, Passes, Policy};
use super::share::Share;
use super::sketch::Sketch;
use crate::run::{Halt, Run};
use crate::strategy::path::Adder;

/// A pass is shared once it has expanded this many states.
const FEWEST_TO_SHARE: u64 = 1 << 15;
const SUBTREES_FOR_A_THREAD: u64 = 256;

pub(super) type Worker<'a> = Box<dyn Passes + 'a>;

pub(super) enum Ending {
    /// The record holds a solution that is least by the measure.
    Solved,
    /// No path was cut off by the threshold.
    Exhausted(Adder),
    GaveUp,
}

pub(super) struct Driver<'a> {
    pub(super) run: &'a Run,
    pub(super) policy: Policy,
    pub(super) threads: usize,
    pub(super) is_tree: bool,
    pub(super) new_worker: &'a dyn Fn() -> Worker<'a>,
    /// Called with each threshold before its pass. It says whether there is nothing left to prove.
    pub(super) before_pass: &'a mut dyn FnMut(u64) -> Result<bool, Halt>,
}

impl<'a> Driver<'a> {
    pub(super) fn search(self, mut threshold: u64) -> Result<Ending, Halt> {
        let (mut workers, mut split, mut total) = (vec![(self.new_worker)()], None, 0);
        let mut adder = Adder::default();
        loop {
            if (self.before_pass)(threshold)? {
                return Ok(Ending::Solved);
            }
            let before = self.run.stats().expanded;
            match self.pass(&mut workers, &mut split, threshold) {
                Ok(()) => {}
                Err(Halt::Found) => {
                    let gave_up = workers.iter_mut().any(|worker| worker.pass().exit.is_some());
                    return Ok(if gave_up { Ending::GaveUp } else { Ending::Solved });
                }
                Err(halt) => return Err(halt),
            }
            let (mut sketch, mut next) = (Sketch::default(), None);
            for worker in &mut workers {
                let pass = worker.pass();
                sketch.merge(&pass.sketch);
                adder.absorb(&pass.adder);
                next = next.into_iter().chain(pass.least_excess).min();
            }
            let Some(next) = next else { return Ok(Ending::Exhausted(adder)) };
            let expanded = self.run.stats().expanded - before;
            total += expanded;
            let distinct = if self.is_tree { expanded } else { sketch.distinct() };
            if self.policy.gives_up(total, distinct) {
                return Ok(Ending::GaveUp);
            }
            // Where states repeat, each thread would search nearly all of them.
            if let Some(at) = workers.iter_mut().position(|worker| worker.pass().table.is_some()) {
                workers.swap(0, at);
                workers.truncate(1);
                split = None;
            }
            threshold = next;
        }
    }

    /// Makes one pass. If it turns out to be large, it begins again on every thread.
    fn pass(
        &self,
        workers: &mut Vec<Worker<'a>>,
        split: &mut Option<u32>,
        threshold: u64,
    ) -> Result<(), Halt> {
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
        workers.resize_with(self.threads, self.new_worker);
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
