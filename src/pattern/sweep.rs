//! Fills a table: Dijkstra's algorithm backwards from the goals, one distance at a time.
//!
//! There is no queue. The states at a distance are found by scanning the array, in the order of
//! their ranks, so that neighbouring ranks share their cache misses.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::abstraction::{Abstraction, Pattern, TableId};
use super::frontier::{BLOCK, FAR, Frontier};
use crate::run::{Halt, Run};
use crate::store::{Zeroed, out_of_range};
use crate::system::stack_bytes;

/// A thread takes this many blocks at a time.
const BLOCKS_A_TURN: usize = 1024;
/// Threads are started for a distance if the one before had this many states.
const FEWEST_TO_SHARE: u64 = 4096;

/// The inverted distance of each entry. `threads` is asked at each distance.
pub(super) fn sweep(
    pattern: &Pattern<'_>,
    TableId { ranks, .. }: TableId,
    run: &Run,
    threads: &dyn Fn() -> usize,
) -> Result<Box<[AtomicU8]>, Halt> {
    let blocks = ranks.div_ceil(BLOCK as u64);
    let states = Zeroed::<AtomicU8>::new(run, blocks.saturating_mul(BLOCK as u64))?;
    let entries = Zeroed::new(run, pattern.entries.unwrap_or(0))?;
    let (mut due, mut later) = (Zeroed::<AtomicU8>::new(run, blocks)?, Zeroed::new(run, blocks)?);
    for goal in pattern.problem.goals() {
        if goal >= ranks {
            return Err(out_of_range(goal, ranks));
        }
        states[goal as usize].store(!0, Relaxed);
        due[goal as usize / BLOCK].store(1, Relaxed);
    }
    let (mut total, mut latest) = (0, 0);
    for distance in 0..FAR {
        run.show_table(Some(total as f64 / ranks.max(1) as f64));
        let frontier =
            Frontier { distance, states: &states, entries: &entries, due: &due, later: &later };
        let helpers = if latest < FEWEST_TO_SHARE { 0 } else { threads() - 1 };
        latest = expand(&*pattern.problem, frontier, helpers, run)?;
        total += latest;
        std::mem::swap(&mut due, &mut later);
        if due.iter().all(|flag| flag.load(Relaxed) == 0) {
            break;
        }
    }
    if states[ranks as usize..].iter().any(|cell| cell.load(Relaxed) != 0) {
        return Err(out_of_range(ranks, ranks));
    }
    Ok(if pattern.entries.is_some() { entries } else { states }.into_inner())
}

/// Expands the states at one distance, and returns their number.
///
/// The helpers are threads of their own and no pool's: a pool's threads may be the very ones that
/// are waiting for this table.
fn expand(
    problem: &dyn Abstraction,
    frontier: Frontier<'_>,
    helpers: usize,
    run: &Run,
) -> Result<u64, Halt> {
    let blocks = frontier.due.len();
    let (next, expanded, halt) = (AtomicUsize::new(0), AtomicU64::new(0), OnceLock::new());
    let work = || {
        let mut meter = run.meter();
        while halt.get().is_none() {
            let first = next.fetch_add(BLOCKS_A_TURN, Relaxed);
            if first >= blocks {
                break;
            }
            let turn = first..blocks.min(first + BLOCKS_A_TURN);
            match problem.expand(frontier, turn, &mut meter, run.lease()) {
                Ok(count) => drop(expanded.fetch_add(count, Relaxed)),
                Err(cause) => drop(halt.set(cause)),
            }
        }
    };
    thread::scope(|scope| {
        for _ in 0..helpers.min(blocks / BLOCKS_A_TURN) {
            // If the system refuses a thread, the others do its share.
            drop(thread::Builder::new().stack_size(stack_bytes()).spawn_scoped(scope, work));
        }
        work();
    });
    halt.into_inner().map_or(Ok(expanded.into_inner()), Err)
}
