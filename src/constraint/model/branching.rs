//! Which variable backtracking branches on, and how it splits the domain.

use fastrand::Rng;

use super::domains::{Domains, Located, Slot};
use crate::constraint::propagator::Propagator;
use crate::constraint::statement::{Phase, Statement, ValueOrder};

/// A domain of more values than this is halved, where that lets bounds propagate.
const MOST_TRIED_SINGLY: u64 = 16;

/// How to split a variable's domain.
#[derive(Clone, Copy, Debug, Default)]
struct Split {
    /// Its place among the author's variables.
    index: u32,
    descends: bool,
    /// Whether a constraint reads its bounds.
    bounds_matter: bool,
}

#[derive(Debug)]
pub(super) struct Branching {
    /// The author's variables, which are the only ones branched on.
    pub(super) stated: Vec<Slot>,
    /// One for each variable.
    splits: Vec<Split>,
}

impl Branching {
    pub(super) fn new(statement: &Statement, slots: &[Slot]) -> Self {
        let mut splits = vec![Split::default(); slots.len()];
        (0..)
            .zip(&statement.stated)
            .for_each(|(index, view)| splits[view.variable()].index = index);
        for propagator in &statement.propagators {
            if !matches!(propagator, Propagator::NotEqual(_) | Propagator::Predicate(_)) {
                propagator.subscribe(&mut |view, _| splits[view.variable()].bounds_matter = true);
            }
        }
        for view in statement.objective.iter().flat_map(|it| statement.costly_views(it.view)) {
            let split = &mut splits[view.variable()];
            (split.descends, split.bounds_matter) = (view.is_negated(), true);
        }
        for phase in statement.phases.iter().rev() {
            let descends = matches!(phase.values, ValueOrder::Greatest | ValueOrder::UpperHalf);
            phase.variables.iter().for_each(|view| splits[view.variable()].descends = descends);
        }
        Self {
            stated: statement.stated.iter().map(|view| slots[view.variable()]).collect(),
            splits,
        }
    }

    /// The variable that the phases ask for, or else the open one with the fewest values. None
    /// before `first_open` is open, and that one is.
    #[inline]
    pub(super) fn select(
        &self,
        phases: &[Phase],
        store: &Located<'_, &Domains>,
        first_open: usize,
    ) -> Slot {
        if let Some(view) = phases.iter().find_map(|it| Some(it.variables[it.select(0, store)?])) {
            return store.slots[view.variable()];
        }
        let (mut best, mut fewest) = (self.stated[first_open], u64::MAX);
        for &slot in &self.stated[first_open..] {
            match store.domains.size(slot) {
                2 => return slot,
                size if size > 1 && size < fewest => (best, fewest) = (slot, size),
                _ => {}
            }
        }
        best
    }

    #[inline]
    pub(super) fn index(&self, slot: Slot) -> usize {
        self.splits[slot.variable as usize].index as usize
    }

    /// Calls `emit` with ranges that divide an open variable's domain, each with a value in it.
    /// With a seed that is not 0, single values begin at a random one.
    #[inline]
    pub(super) fn split(
        &self,
        slot: Slot,
        domains: &Domains,
        seed: u64,
        mut emit: impl FnMut(i64, i64),
    ) {
        let Split { descends, bounds_matter, .. } = self.splits[slot.variable as usize];
        let (min, max) = domains.bounds(slot);
        if domains.size(slot) > MOST_TRIED_SINGLY && (bounds_matter || slot.is_interval()) {
            let middle = min + (max - min) / 2;
            let mut halves = [(min, middle), (middle + 1, max)];
            if descends {
                halves.reverse();
            }
            for (from, to) in halves {
                emit(from, to);
            }
        } else if descends {
            for value in (min..=max).rev().filter(|&value| domains.contains(slot, value)) {
                emit(value, value);
            }
        } else {
            let mixed = seed << 48 ^ u64::from(slot.variable) << 24 ^ min.cast_unsigned();
            let first = if seed == 0 { min } else { Rng::with_seed(mixed).i64(min..=max) };
            for (mut from, end) in [(first, max + 1), (min, first)] {
                while let Some(value) = domains.next(slot, from).filter(|&value| value < end) {
                    emit(value, value);
                    from = value + 1;
                }
            }
        }
    }
}
