//! The smaller problem that a table is made from. Only its inner loop is generic.

use std::fmt;
use std::hash::Hasher;
use std::ops::Range;

use twox_hash::XxHash64;

use super::frontier::Frontier;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, Predecessors, Ranking, SearchProblem};
use crate::run::{Halt, Lease, Meter, valid};
use crate::system::RulesId;

/// What a [`PatternDatabase`](super::PatternDatabase) is made from: a smaller problem that keeps
/// only some of a puzzle's pieces.
///
/// The problem needs a [ranking](SearchProblem::ranking), its [goals](SearchProblem::goals), and
/// either [reversibility](SearchProblem::is_reversible) or
/// [predecessors](SearchProblem::predecessors). Its costs are integers, and a move may cost
/// nothing. Its starts are not used.
#[must_use]
pub struct Pattern<'a> {
    pub(super) name: String,
    pub(super) problem: Box<dyn Abstraction + 'a>,
    /// The size of the table, where its entries are not the ranks.
    pub(super) entries: Option<u64>,
    pub(super) is_saved: bool,
    rules: Option<RulesId>,
}

impl fmt::Debug for Pattern<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pattern").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The number of moves, walked back from a goal, that go into a fingerprint.
const FINGERPRINT_STEPS: usize = 500;
const ENTRIES_A_BATCH: usize = 256;

impl<'a> Pattern<'a> {
    /// A table with an entry for each rank.
    pub fn new<P: SearchProblem + 'a>(name: impl Into<String>, problem: P) -> Self {
        let problem = Box::new(Typed { problem, entry: None::<fn(&P::State) -> u64> });
        Self { name: name.into(), problem, entries: None, is_saved: true, rules: None }
    }

    /// A table of `entries` entries, each the least distance of the states that `entry` maps to
    /// it. The table can so be smaller than the problem, or laid out for a quicker lookup.
    pub fn merged<P: SearchProblem + 'a>(
        name: impl Into<String>,
        problem: P,
        entries: u64,
        entry: impl Fn(&P::State) -> u64 + Sync + 'a,
    ) -> Self {
        let problem = Box::new(Typed { problem, entry: Some(entry) });
        Self { name: name.into(), problem, entries: Some(entries), is_saved: true, rules: None }
    }

    /// Lets [`Tables`](super::Tables) keep the table, in memory and in their folder, for patterns of
    /// the same rules, name and goals. Without rules, here or on its [stages](super::Stages::with_rules),
    /// a table is built each time that it is asked for. Stages without rules share only the folder.
    pub fn rules(mut self, rules: RulesId) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Whether the table is worth keeping in a [folder](super::Tables::in_folder), as by default.
    /// One that serves a single instance is not.
    pub fn saved(mut self, is_saved: bool) -> Self {
        self.is_saved = is_saved;
        self
    }

    /// The fingerprint holds a sample of the moves too, in case a version was not raised.
    pub(super) fn identify(&self, stage_rules: Option<RulesId>) -> Result<TableId, Halt> {
        let ranks = self.problem.ranks().map_err(|lack| {
            Halt::invalid(format!("the problem of the pattern `{}` needs {lack}", self.name))
        })?;
        let (entries, goals) = (self.entries.unwrap_or(ranks), self.problem.goals());
        let mut hasher = XxHash64::with_seed(0);
        hasher.write(self.name.as_bytes());
        let mut add = |number: u64| hasher.write(&number.to_le_bytes());
        [ranks, entries, goals.len() as u64].iter().chain(&goals).for_each(|&number| add(number));
        let (mut here, mut moves, mut random) = (goals.first().copied(), Vec::new(), 1_u64);
        for _ in 0..FINGERPRINT_STEPS {
            let Some(rank) = here.filter(|&rank| rank < ranks) else { break };
            moves.clear();
            add(self.problem.describe(rank, &mut moves));
            for &(before, cost) in &moves {
                add(before);
                add(cost.into());
            }
            // A fixed generator, because a fingerprint must not change with a dependency.
            random = random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let chosen = (random >> 33) as usize % moves.len().max(1);
            here = moves.get(chosen).map(|&(before, _)| before).or(goals.first().copied());
        }
        let rules = self.rules.or(stage_rules);
        let fingerprint = rules.map_or(hasher.finish(), |rules| rules.mix(hasher.finish()));
        Ok(TableId { ranks, entries, fingerprint, is_exact: rules.is_some() })
    }
}

#[derive(Clone, Copy)]
pub(super) struct TableId {
    pub(super) ranks: u64,
    pub(super) entries: u64,
    pub(super) fingerprint: u64,
    /// Whether the fingerprint holds the rules, and so tells the table from any other.
    pub(super) is_exact: bool,
}

/// A pattern's problem, in terms of ranks.
pub(super) trait Abstraction: Sync {
    /// The number of ranks, or what the problem lacks.
    fn ranks(&self) -> Result<u64, &'static str>;
    fn goals(&self) -> Vec<u64>;
    /// Lists the rank and the cost of each move into a rank, and returns its entry.
    fn describe(&self, rank: u64, moves: &mut Vec<(u64, u8)>) -> u64;
    /// Expands the states of these blocks that are at the frontier's distance, and returns how
    /// many there were.
    fn expand(
        &self,
        frontier: Frontier<'_>,
        blocks: Range<usize>,
        meter: &mut Meter,
        lease: Lease,
    ) -> Result<u64, Halt>;
}

struct Typed<P, E> {
    problem: P,
    entry: Option<E>,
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

    fn expand(
        &self,
        frontier: Frontier<'_>,
        mut blocks: Range<usize>,
        meter: &mut Meter,
        mut lease: Lease,
    ) -> Result<u64, Halt> {
        let Some(ranking) = self.problem.ranking() else { return Ok(0) };
        let has_costs = self.problem.step_cost().is_some();
        // The ranks that a free move has brought to this distance.
        let (mut free, mut fault, mut expanded) = (Vec::new(), None, 0);
        let mut entries = Vec::new();
        while let Some((first, mut found)) = frontier.next(&mut blocks, has_costs, meter)? {
            while let Some(rank) = free.pop().or_else(|| take_bit(&mut found, first)) {
                meter.expand()?;
                expanded += 1;
                let state = ranking.unrank(rank);
                if let Some(entry) = &self.entry {
                    entries.push(entry(&state));
                    if entries.len() == ENTRIES_A_BATCH {
                        frontier.enter(&mut entries)?;
                    }
                }
                let mut count = 0;
                self.moves_into(&state, |before, cost| {
                    count += 1;
                    let mut relax = || {
                        let rank = ranking.rank(before);
                        if frontier.relax(rank, cost.map(valid).transpose()?.map(narrow))? {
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
        frontier.enter(&mut entries)?;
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
