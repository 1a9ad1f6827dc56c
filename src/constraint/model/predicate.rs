//! A constraint that is a user's own function.

use std::fmt;

use super::domains::{Conflict, Domains, Slot};

pub(super) type Test = Box<dyn Fn(&[i64]) -> bool + Send + Sync>;

/// Propagates by forward checking: when one variable is open, each of its values is tested.
pub(super) struct Predicate {
    pub(super) slots: Box<[Slot]>,
    pub(super) test: Test,
}

impl Predicate {
    pub(super) fn propagate(
        &self,
        domains: &mut Domains,
        values: &mut Vec<i64>,
    ) -> Result<(), Conflict> {
        values.clear();
        let mut open: Option<Slot> = None;
        for &slot in &self.slots {
            let (min, max) = domains.bounds(slot);
            values.push(min);
            let is_second = min != max && open.get_or_insert(slot).variable != slot.variable;
            if is_second || min != max && slot.is_interval() {
                return Ok(());
            }
        }
        let Some(open) = open else { return (self.test)(values).then_some(()).ok_or(Conflict) };
        let mut from = i64::MIN;
        while let Some(candidate) = domains.next(open, from) {
            for (value, slot) in values.iter_mut().zip(&self.slots) {
                if slot.variable == open.variable {
                    *value = candidate;
                }
            }
            if !(self.test)(values) {
                domains.remove(open, candidate)?;
            }
            from = candidate + 1;
        }
        Ok(())
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Predicate").field("slots", &self.slots).finish_non_exhaustive()
    }
}
