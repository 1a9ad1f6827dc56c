//! Fills a table: Dijkstra's algorithm backwards from the goals, one distance at a time.
//!
//! There is no queue. The states at a distance are found by scanning the array, in the order of
//! their ranks, so that neighbouring ranks share their cache misses.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, Predecessors, Ranking, SearchProblem};
use crate::run::{Halt, MayHalt, Meter, Run, valid};
use crate::store::{Zeroed, out_of_range};
use crate::system::stack_bytes;

/// The greatest entry: a distance of this much or more, or no path at all.
const FAR: u8 = u8::MAX;
/// Ranks are flagged in blocks of this many, which is one cache line.
const BLOCK: usize = 64;
const ENTRIES_A_BATCH: usize = 256;
/// A thread takes this many blocks at a time.
const BLOCKS_A_TURN: usize = 1024;
/// Threads are started for a distance if the one before had this many states.
const FEWEST_TO_SHARE: u64 = 4096;

/// The inverted distance of each rank or, if they are `merged` into so many entries, of each entry.
/// `threads` is asked at each distance.
pub(super) fn sweep(
    problem: &dyn Abstraction,
    ranks: u64,
    merged: Option<u64>,
    run: &Run,
    threads: &dyn Fn() -> usize,
) -> Result<Box<[AtomicU8]>, Halt> {
    let blocks = ranks.div_ceil(BLOCK as u64);
    let states = Zeroed::<AtomicU8>::new(run, blocks.saturating_mul(BLOCK as u64))?;
    let entries = Zeroed::new(run, merged.unwrap_or(0))?;
    let (mut due, mut later) = (Zeroed::<AtomicU8>::new(run, blocks)?, Zeroed::new(run, blocks)?);
    for goal in problem.goals() {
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
        latest = expand(problem, frontier, helpers, run)?;
        total += latest;
        std::mem::swap(&mut due, &mut later);
        if due.iter().all(|flag| flag.load(Relaxed) == 0) {
            break;
        }
    }
    if states[ranks as usize..].iter().any(|cell| cell.load(Relaxed) != 0) {
        return Err(out_of_range(ranks, ranks));
    }
    Ok(if merged.is_some() { entries } else { states }.into_inner())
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
            match problem.expand(frontier, turn, &mut meter) {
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

/// The sweep at one distance.
///
/// Distances are stored inverted, so that an array of zeros is all [`FAR`].
#[derive(Clone, Copy)]
pub(super) struct Frontier<'a> {
    distance: u8,
    /// The least distance known for each rank.
    states: &'a [AtomicU8],
    /// The table, where its entries are not the ranks.
    entries: &'a [AtomicU8],
    /// The blocks that may hold a state at this distance, and those that hold a farther one. No
    /// flag is both set and cleared at one distance, so threads cannot lose one.
    due: &'a [AtomicU8],
    later: &'a [AtomicU8],
}

impl Frontier<'_> {
    /// Finds the first of `blocks` with states at this distance, and returns its first rank and a
    /// bit for each of those states.
    fn next(
        &self,
        blocks: &mut Range<usize>,
        has_costs: bool,
        meter: &mut Meter,
    ) -> Result<Option<(u64, u64)>, Halt> {
        for block in blocks {
            if self.due[block].load(Relaxed) == 0 {
                continue;
            }
            self.due[block].store(0, Relaxed);
            meter.tick()?;
            let (cells, wanted) = (&self.states[block * BLOCK..][..BLOCK], !self.distance);
            let mut found = 0;
            for (word, cells) in cells.chunks_exact(8).enumerate() {
                let bytes = u64::from_le_bytes(std::array::from_fn(|at| cells[at].load(Relaxed)));
                found |= equal_bytes(bytes, wanted) << (8 * word);
            }
            // With unit costs, whichever thread reaches a farther state flags its block.
            if has_costs && cells.iter().any(|cell| (1..wanted).contains(&cell.load(Relaxed))) {
                self.later[block].store(1, Relaxed);
            }
            if found != 0 {
                return Ok(Some(((block * BLOCK) as u64, found)));
            }
        }
        Ok(None)
    }

    /// Notes a move of this cost to a rank. Returns whether the rank has just come to be at the
    /// present distance, in which case the caller must expand it.
    #[inline]
    fn relax(&self, rank: u64, cost: Option<u8>) -> Result<bool, Halt> {
        let index = usize::try_from(rank).unwrap_or(usize::MAX);
        let cell = self.states.get(index).ok_or_else(|| beyond(rank, self.states))?;
        let value = !self.distance.saturating_add(cost.unwrap_or(1));
        if cell.load(Relaxed) >= value {
            return Ok(false);
        }
        match cost {
            // With unit costs every thread writes the same value.
            None => cell.store(value, Relaxed),
            Some(_) if cell.fetch_max(value, Relaxed) >= value => return Ok(false),
            Some(0) => return Ok(true),
            Some(_) => {}
        }
        self.later[index / BLOCK].store(1, Relaxed);
        Ok(false)
    }

    /// Notes that states at this distance belong to these entries, and empties the list. They are
    /// scattered, so they come in batches whose cache misses overlap.
    fn enter(&self, entries: &mut Vec<u64>) -> MayHalt {
        for entry in entries.drain(..) {
            let index = usize::try_from(entry).unwrap_or(usize::MAX);
            let cell = self.entries.get(index).ok_or_else(|| beyond(entry, self.entries))?;
            // Threads that race here write the same value. A branch would wait for the load.
            cell.store(cell.load(Relaxed).max(!self.distance), Relaxed);
        }
        Ok(())
    }
}

#[cold]
fn beyond(index: u64, array: &[AtomicU8]) -> Halt {
    out_of_range(index, array.len() as u64)
}

/// A bit for each byte of `word` that equals `byte`.
#[inline]
fn equal_bytes(word: u64, byte: u8) -> u64 {
    const LOW: u64 = u64::from_le_bytes([0x7f; 8]);
    let other = word ^ u64::from_le_bytes([byte; 8]);
    let high_bits = !(((other & LOW) + LOW) | other | LOW);
    (high_bits >> 7).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// A pattern's problem, in terms of ranks.
pub(super) trait Abstraction: Sync {
    /// The number of ranks, or what the problem lacks.
    fn ranks(&self) -> Result<u64, &'static str>;
    fn goals(&self) -> Vec<u64>;
    /// Lists the rank and the cost of each move into a rank, and returns its entry.
    fn describe(&self, rank: u64, moves: &mut Vec<(u64, u8)>) -> u64;
    /// Expands the states of a `turn` of blocks that are `at` the frontier's distance, and returns
    /// how many there were.
    fn expand(&self, at: Frontier<'_>, turn: Range<usize>, meter: &mut Meter) -> Result<u64, Halt>;
}

/// This is all that is compiled for each problem.
pub(super) struct Typed<P, E> {
    pub(super) problem: P,
    pub(super) entry: Option<E>,
}

impl<P: SearchProblem, E> Typed<P, E> {
    /// Calls `emit` with the start of each move into `state`, and its cost if moves have costs.
    #[inline]
    fn moves_into(&self, state: &P::State, mut emit: impl FnMut(&P::State, Option<P::Cost>)) {
        let cost = |from: &P::State, action: &P::Action| {
            self.problem.step_cost().map(|step_cost| step_cost(from, action))
        };
        if self.problem.is_reversible() {
            self.problem.successors(state, |action, next| emit(&next, cost(state, &action)));
        } else if let Some(predecessors) = self.problem.predecessors() {
            predecessors.for_each(state, |action, before| emit(&before, cost(&before, &action)));
        }
    }
}

#[inline]
fn narrow<C: Cost>(cost: C) -> u8 {
    u8::try_from(cost.key()).unwrap_or(u8::MAX)
}

impl<P: SearchProblem, E: Fn(&P::State) -> u64 + Sync> Abstraction for Typed<P, E> {
    fn ranks(&self) -> Result<u64, &'static str> {
        if !P::Cost::INTEGRAL {
            Err("integer costs")
        } else if self.problem.goals().is_none() {
            Err("the goal states")
        } else if !self.problem.is_reversible() && self.problem.predecessors().is_none() {
            Err("predecessors, or moves that can be undone")
        } else {
            self.problem.ranking().map(|ranking| ranking.size()).ok_or("a ranking")
        }
    }

    fn goals(&self) -> Vec<u64> {
        let Some((ranking, goals)) = self.problem.ranking().zip(self.problem.goals()) else {
            return Vec::new();
        };
        goals.into_iter().map(|goal| ranking.rank(&goal)).collect()
    }

    fn describe(&self, rank: u64, moves: &mut Vec<(u64, u8)>) -> u64 {
        let Some(ranking) = self.problem.ranking() else { return rank };
        let state = ranking.unrank(rank);
        self.moves_into(&state, |before, cost| {
            moves.push((ranking.rank(before), cost.map_or(1, narrow)));
        });
        self.entry.as_ref().map_or(rank, |entry| entry(&state))
    }

    fn expand(&self, at: Frontier<'_>, turn: Range<usize>, meter: &mut Meter) -> Result<u64, Halt> {
        let Some(ranking) = self.problem.ranking() else { return Ok(0) };
        let has_costs = self.problem.step_cost().is_some();
        // The ranks that a free move has brought to this distance.
        let (mut free, mut fault, mut expanded) = (Vec::new(), None, 0);
        let (mut blocks, mut entries, mut lease) = (turn, Vec::new(), meter.run().lease());
        while let Some((first, mut found)) = at.next(&mut blocks, has_costs, meter)? {
            while let Some(rank) = free.pop().or_else(|| take_bit(&mut found, first)) {
                meter.expand()?;
                expanded += 1;
                let state = ranking.unrank(rank);
                if let Some(entry) = &self.entry {
                    entries.push(entry(&state));
                    if entries.len() == ENTRIES_A_BATCH {
                        at.enter(&mut entries)?;
                    }
                }
                let mut count = 0;
                self.moves_into(&state, |before, cost| {
                    count += 1;
                    let mut relax = || {
                        let rank = ranking.rank(before);
                        if at.relax(rank, cost.map(valid).transpose()?.map(narrow))? {
                            lease.reserve(&mut free, 1)?;
                            free.push(rank);
                        }
                        Ok(())
                    };
                    if let Err(halt) = relax() {
                        fault = Some(halt);
                    }
                });
                meter.generate(count);
                if let Some(halt) = fault {
                    return Err(halt);
                }
            }
        }
        at.enter(&mut entries)?;
        Ok(expanded)
    }
}

/// Clears the lowest bit that is set, and returns its place added to `first`.
#[inline]
fn take_bit(bits: &mut u64, first: u64) -> Option<u64> {
    let place = (*bits != 0).then(|| first + u64::from(bits.trailing_zeros()))?;
    *bits &= *bits - 1;
    Some(place)
}
