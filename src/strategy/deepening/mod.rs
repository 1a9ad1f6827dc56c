//! Iterative deepening: depth-first passes under a rising threshold.
//!
//! It takes memory linear in the depth, and a transposition table of bounded size where many paths
//! turn out to lead to the same states.

mod pass;
mod search;
#[cfg(test)]
mod tests;
mod transpositions;

use std::sync::atomic::AtomicU64;

pub(crate) use pass::Policy;
use pass::{Pass, Share};
use search::{Search, search};

use super::{Resume, Turn};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, MayHalt, RecordOf, Run, Standing};

/// A pass is shared once it has expanded this many states.
const FEWEST_TO_SHARE: u64 = 1 << 15;
const SUBTREES_FOR_A_THREAD: u64 = 256;

/// What the threshold limits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The number of moves: IDDFS.
    Moves,
    /// The cost paid plus the heuristic, if there is one: IDA\*.
    Estimate,
}

/// Begins a search for a path that is least by the measure. It pauses between passes. A trial that
/// gives up leaves the record unproved.
pub(crate) fn begin<'a, P: SearchProblem>(
    problem: &'a P,
    measure: Measure,
    policy: Policy,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Resume<'a> {
    let (is_informed, is_tree) = (measure == Measure::Estimate, problem.is_tree());
    let measures_cost = is_informed || problem.step_cost().is_none();
    // Threads would race for paths of equally few moves, whose costs may differ.
    let threads = if measures_cost { run.threads() } else { 1 };
    let new_worker = Box::new(move || Worker {
        search: search(problem, record, is_informed),
        pass: Pass::new(run, policy, is_tree),
    });
    let workers = vec![new_worker()];
    let mut driver = Driver { run, threads, new_worker, workers, split: None, total: 0 };
    let mut threshold = 0;
    Box::new(move |expansions| {
        let until = run.expanded().saturating_add(expansions);
        loop {
            if measures_cost {
                record.prove_key(threshold);
            }
            if record.is_proved() {
                return Ok(Turn::Ended);
            } else if run.expanded() >= until {
                return Ok(Turn::Paused(P::Cost::from_key(threshold).to_f64()));
            }
            // The passes below a bound that is already proved would find nothing.
            threshold = record.bound().filter(|_| is_informed).map_or(threshold, Sealed::key);
            let Some(next) = driver.search(threshold, record)? else { return Ok(Turn::Ended) };
            threshold = next;
        }
    })
}

#[repr(align(128))]
struct Worker<'a> {
    search: Search<'a>,
    pass: Pass,
}

impl Worker<'_> {
    /// Makes a pass, and gives the number of subtrees that it met at the share's depth.
    fn run(&mut self, threshold: u64, mut share: Share<'_>, most: u64) -> Result<u64, Halt> {
        self.pass.begin(most);
        let ending = (self.search)(threshold, &mut self.pass, &mut share);
        self.pass.meter.flush();
        ending.map(|()| share.met)
    }

    /// A depth at which the tree under the threshold has at least `wanted` subtrees.
    fn split_depth(&mut self, threshold: u64, wanted: u64) -> Result<Option<u32>, Halt> {
        let mut depth = 1;
        loop {
            match self.run(threshold, Share::new(depth, None), u64::MAX)? {
                0 => return Ok(None),
                subtrees if subtrees >= wanted => return Ok(Some(depth)),
                _ => depth += 1 + depth / 4,
            }
        }
    }
}

/// The threads that share a pass. It works on costs' keys.
struct Driver<'a> {
    run: &'a Run,
    threads: usize,
    new_worker: Box<dyn Fn() -> Worker<'a> + 'a>,
    workers: Vec<Worker<'a>>,
    /// The depth at which the threads divide a pass, once one has been large.
    split: Option<u32>,
    /// The expansions of all passes.
    total: u64,
}

impl Driver<'_> {
    /// Searches the paths within a threshold, and gives the least key that was past it. `None` means
    /// that it has found a solution, has cut off no path, or gives up a trial.
    fn search(&mut self, threshold: u64, standing: &Standing) -> Result<Option<u64>, Halt> {
        let before = self.run.expanded();
        match self.pass(threshold) {
            Err(Halt::Found) => return Ok(None),
            ending => ending?,
        }
        let with_table = self.workers.iter().position(|worker| worker.pass.table.is_some());
        self.workers.swap(0, with_table.unwrap_or(0));
        let [first, others @ ..] = &mut self.workers[..] else { unreachable!("it has a worker") };
        for other in others {
            first.pass.absorb(&other.pass);
        }
        let Some(next) = first.pass.least_excess else {
            return first.pass.adder.conclude(standing).map(|()| None);
        };
        let expanded = self.run.expanded() - before;
        self.total += expanded;
        if first.pass.policy.gives_up(self.total, first.pass.distinct(expanded)) {
            return Ok(None);
        }
        // Where states repeat, each thread would search nearly all of them.
        if with_table.is_some() {
            self.workers.truncate(1);
            self.split = None;
        }
        Ok(Some(next))
    }

    /// Makes one pass. If it turns out to be large, it begins again on every thread.
    fn pass(&mut self, threshold: u64) -> MayHalt {
        let first = &mut self.workers[0];
        if self.split.is_none() {
            let most = if self.threads > 1 { FEWEST_TO_SHARE } else { u64::MAX };
            let ending = first.run(threshold, Share::WHOLE, most);
            if !first.pass.is_large {
                return ending.map(drop);
            }
            self.split =
                first.split_depth(threshold, self.threads as u64 * SUBTREES_FOR_A_THREAD)?;
        }
        let Some(depth) = self.split else {
            return first.run(threshold, Share::WHOLE, u64::MAX).map(drop);
        };
        self.workers.resize_with(self.threads, &self.new_worker);
        let counter = AtomicU64::new(0);
        self.run.each(&mut self.workers, |worker| {
            worker.run(threshold, Share::new(depth, Some(&counter)), u64::MAX).map(drop)
        })
    }
}
