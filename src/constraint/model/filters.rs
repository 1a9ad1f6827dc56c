//! The rules that only backtracking has. They work on whole words of the domains, and explain nothing.

use itertools::Itertools;

use super::domains::{Domains, Slot, SlotForm};
use crate::constraint::propagator::{Conflict, Inference, Operand};

/// The members of an all-different constraint, shifted by their offsets.
#[derive(Debug)]
pub(super) struct DistinctSlots {
    members: Box<[Slot]>,
    /// Whether all have the form [`SlotForm::Word`].
    are_words: bool,
}

impl DistinctSlots {
    pub(super) fn new(group: &[Operand], slots: &[Slot]) -> Self {
        let own = group.iter().map(|member| (slots[member.view.variable()], member.offset));
        let members: Box<[_]> = own.map(|(it, by)| Slot { base: it.base + by, ..it }).collect();
        Self { are_words: members.iter().all(|slot| slot.form == SlotForm::Word), members }
    }

    /// Removes the value of the fixed member at `place` from the others. Those that are fixed are
    /// included, since an interval may have kept a value that was taken.
    #[inline]
    pub(super) fn exclude(&self, domains: &mut Domains, place: usize) -> Inference {
        let (value, _) = domains.bounds(self.members[place]);
        // Which members have the value is hard to predict, so it is first found without branches.
        // A word is not asked whether the value is in its range, since `remove` checks that.
        for (first, chunk) in (0..).step_by(64).zip(self.members.chunks(64)) {
            let (others, push) = (chunk.iter().rev(), |bits: u64, bit: u64| bits << 1 | bit);
            let mut holders = if self.are_words {
                let position = |slot: &Slot| value.wrapping_sub(slot.base) & 63;
                others.map(|it| domains.word(it.variable) >> position(it) & 1).fold(0, push)
            } else {
                others.map(|&it| u64::from(domains.contains(it, value))).fold(0, push)
            };
            if (first..first + 64).contains(&place) {
                holders ^= 1 << (place - first);
            }
            while holders != 0 {
                domains.remove(chunk[holders.trailing_zeros() as usize], value)?;
                holders &= holders - 1;
            }
        }
        Ok(())
    }
}

/// Variables that all differ need as many values as they number. If they have no more, a value that
/// only one of them can take goes to that one. This only prunes: [`DistinctSlots`] enforces it.
#[derive(Debug)]
pub(super) struct Pigeonhole {
    /// Each variable, and where its position 0 lies in the common range of 64 values.
    members: Box<[(u32, u32)]>,
}

impl Pigeonhole {
    /// The rule for these members, if it is likely to pay.
    pub(super) fn new(group: &DistinctSlots, domains: &Domains) -> Option<Self> {
        let members = group.are_words.then_some(&group.members)?;
        let ends = members.iter().map(|&member| domains.bounds(member));
        let (min, max) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        let values = max.abs_diff(min) + 1;
        let is_tight = members.len() > 2 && values <= (members.len() as u64 * 3 / 2).min(64);
        let member = |slot: &Slot| (slot.variable, slot.base.abs_diff(min) as u32);
        is_tight.then(|| Self { members: members.iter().map(member).collect() })
    }

    pub(super) fn propagate(&self, domains: &mut Domains) -> Inference {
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

/// A table, by simple tabular reduction: rows that have lost a value are dropped until the search
/// backtracks, and a value that no live row has is removed.
#[derive(Debug)]
pub(super) struct LiveRows {
    /// Each variable, and where its column's values end in `values`.
    columns: Box<[(Slot, usize)]>,
    /// The different values of each column, in order.
    values: Box<[i64]>,
    /// The rows, one after another, as indices of `values`.
    entries: Box<[u32]>,
    /// Where the domains keep a bit for each live row.
    live: u32,
}

impl LiveRows {
    /// `rows` holds the rows one after another. There must be at least one variable.
    pub(super) fn new(slots: &[Slot], rows: &[i64], domains: &mut Domains) -> Self {
        let (mut columns, mut values, mut entries) = (Vec::new(), Vec::new(), vec![0; rows.len()]);
        for (column, &slot) in slots.iter().enumerate() {
            let places = (column..rows.len()).step_by(slots.len());
            let mut own = places.clone().map(|at| rows[at]).sorted_unstable().dedup().collect_vec();
            for at in places {
                entries[at] = (values.len() + own.partition_point(|&v| v < rows[at])) as u32;
            }
            values.append(&mut own);
            columns.push((slot, values.len()));
        }
        let count = rows.len() / slots.len();
        let live = domains.add_words(count / 64, u64::MAX);
        domains.add_words(1, (1 << (count % 64)) - 1);
        Self { columns: columns.into(), values: values.into(), entries: entries.into(), live }
    }

    pub(super) fn propagate(&self, domains: &mut Domains, is_used: &mut Vec<bool>) -> Inference {
        is_used.clear();
        is_used.resize(self.values.len(), false);
        let arity = self.columns.len();
        for (at, rows) in (self.live..).zip(self.entries.chunks(64 * arity)) {
            let (mut unread, mut live) = (domains.word(at), 0);
            while unread != 0 {
                let bit = unread.trailing_zeros() as usize;
                unread &= unread - 1;
                let row = &rows[bit * arity..][..arity];
                let mut pairs = self.columns.iter().zip(row);
                if pairs.all(|(it, &entry)| domains.contains(it.0, self.values[entry as usize])) {
                    live |= 1 << bit;
                    for &entry in row {
                        is_used[entry as usize] = true;
                    }
                }
            }
            if live != domains.word(at) {
                domains.write(at, live);
            }
        }

        let mut begin = 0;
        for &(slot, end) in &self.columns {
            // A value in use was in the domain, so its neighbours cannot overflow.
            let mut gap = i64::MIN;
            for entry in (begin..end).filter(|&entry| is_used[entry]) {
                domains.remove_range(slot, gap, self.values[entry] - 1)?;
                gap = self.values[entry] + 1;
            }
            domains.remove_range(slot, gap, i64::MAX)?;
            begin = end;
        }
        Ok(())
    }
}
