//! Which variable backtracking branches on, and how it splits the domain.

use fastrand::Rng;

use super::choice::Choice;
use super::domains::{Domains, Located, Slot, SlotForm};
use super::network::{ModelNetwork, ModelState, SplitRule};

/// A domain of more values than this is halved, where that lets bounds propagate.
const MOST_TRIED_SINGLY: u64 = 16;

impl ModelNetwork {
    /// Divides the domain of the variable that the phases ask for, or else of that with the fewest
    /// values. Each part has a value. With a seed that is not 0, single values begin at a random one.
    #[inline]
    pub(super) fn split(&self, state: &ModelState, mut emit: impl FnMut(Choice)) {
        let (&ModelState { ref domains, node, seed, .. }, slots) = (state, &self.slots);
        let mut phases = self.source.statement.phases.iter();
        let asked =
            phases.find_map(|it| Some(it.variables[it.select(0, &Located { slots, domains })?]));
        let open = &self.stated[node.first_open as usize..];
        let slot = asked.map_or_else(|| fewest_values(open, domains), |it| slots[it.variable()]);
        let SplitRule { index, descends, bounds_matter } = self.splits[slot.variable as usize];
        let mut emit = |min, max| emit(Choice::new(self.source.variables[index], min..=max));
        let (min, max) = domains.bounds(slot);
        let is_interval = matches!(slot.form, SlotForm::Interval(_));
        if domains.size(slot) > MOST_TRIED_SINGLY && (bounds_matter || is_interval) {
            let middle = min + (max - min) / 2;
            let (lower, upper) = ((min, middle), (middle + 1, max));
            for (from, to) in if descends { [upper, lower] } else { [lower, upper] } {
                emit(from, to);
            }
        } else if descends {
            let values = (min..=max).rev().filter(|&value| domains.contains(slot, value));
            values.for_each(|value| emit(value, value));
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

/// The open variable with the fewest values. The first must be open.
#[inline]
fn fewest_values(slots: &[Slot], domains: &Domains) -> Slot {
    let (mut best, mut fewest) = (slots[0], u64::MAX);
    for &slot in slots {
        match domains.size(slot) {
            2 => return slot,
            size if size > 1 && size < fewest => (best, fewest) = (slot, size),
            _ => {}
        }
    }
    best
}
