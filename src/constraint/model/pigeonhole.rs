//! What counting shows of variables that all differ, where there are few values to spare.

use super::domains::{Domains, Form, Slot};
use crate::constraint::propagator::Conflict;

/// The variables need as many values as they number. If they have no more, a value that only one of
/// them can take goes to that one. This only prunes: the network removes a fixed variable's value
/// from the others, which is what enforces the constraint.
#[derive(Debug)]
pub(super) struct Pigeonhole {
    /// Each variable, and where its position 0 lies in the common range of 64 values.
    members: Box<[(u32, u32)]>,
}

impl Pigeonhole {
    /// The rule for these members, if it is likely to pay.
    pub(super) fn new(members: &[Slot], domains: &Domains) -> Option<Self> {
        let ends = members.iter().map(|&member| domains.bounds(member));
        let (min, max) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let values = max.abs_diff(min) + 1;
        let is_tight = members.len() > 2 && values <= (members.len() as u64 * 3 / 2).min(64);
        let member = |slot: &Slot| (slot.variable, slot.base.abs_diff(min) as u32);
        (is_tight && members.iter().all(|slot| slot.form == Form::Word))
            .then(|| Self { members: members.iter().map(member).collect() })
    }

    pub(super) fn propagate(&self, domains: &mut Domains) -> Result<(), Conflict> {
        let (mut once, mut twice, mut open) = (0_u64, 0, 0);
        for &(variable, shift) in &self.members {
            let values = domains.word(variable) << shift;
            twice |= once & values;
            once |= values;
            open |= if values.is_power_of_two() { 0 } else { values };
        }
        let spare = (once.count_ones() as usize).checked_sub(self.members.len()).ok_or(Conflict)?;
        let lone = open & !twice;
        if spare > 0 || lone == 0 {
            return Ok(());
        }
        for &(variable, shift) in &self.members {
            match (lone >> shift) & domains.word(variable) {
                0 => {}
                own if own.is_power_of_two() => domains.keep_bits(variable, own)?,
                _ => return Err(Conflict),
            }
        }
        Ok(())
    }
}
