//! A constraint that lists the combinations that it allows.

use super::domains::{Domains, Slot};
use crate::constraint::propagator::Conflict;

/// Propagates by simple tabular reduction: rows that have lost a value are dropped until the search
/// backtracks, and a value that no live row has is removed.
#[derive(Debug)]
pub(super) struct Table {
    /// Each variable, and where its column's values end in `values`.
    columns: Box<[(Slot, usize)]>,
    /// The different values of each column, in order.
    values: Box<[i64]>,
    /// The rows, one after another, as indices of `values`.
    entries: Box<[u32]>,
    /// Where the domains keep a bit for each live row.
    live: u32,
}

impl Table {
    /// `rows` holds the rows one after another. There must be at least one variable.
    pub(super) fn new(slots: &[Slot], rows: &[i64], domains: &mut Domains) -> Self {
        let (mut columns, mut values, mut entries) = (Vec::new(), Vec::new(), vec![0; rows.len()]);
        for (column, &slot) in slots.iter().enumerate() {
            let places = (column..rows.len()).step_by(slots.len());
            let mut own: Vec<i64> = places.clone().map(|at| rows[at]).collect();
            own.sort_unstable();
            own.dedup();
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

    pub(super) fn propagate(
        &self,
        domains: &mut Domains,
        is_supported: &mut Vec<bool>,
    ) -> Result<(), Conflict> {
        is_supported.clear();
        is_supported.resize(self.values.len(), false);
        let arity = self.columns.len();
        for (at, rows) in (self.live..).zip(self.entries.chunks(64 * arity)) {
            let (mut unread, mut live) = (domains.word(at), 0);
            while unread != 0 {
                let bit = unread.trailing_zeros() as usize;
                unread &= unread - 1;
                let row = &rows[bit * arity..][..arity];
                let mut pairs = self.columns.iter().zip(row);
                if pairs
                    .all(|(column, &entry)| domains.contains(column.0, self.values[entry as usize]))
                {
                    live |= 1 << bit;
                    for &entry in row {
                        is_supported[entry as usize] = true;
                    }
                }
            }
            if live != domains.word(at) {
                domains.write(at, live);
            }
        }

        let mut begin = 0;
        for &(slot, end) in &self.columns {
            // A supported value was in the domain, so its neighbours cannot overflow.
            let mut gap = i64::MIN;
            for entry in (begin..end).filter(|&entry| is_supported[entry]) {
                domains.remove_range(slot, gap, self.values[entry] - 1)?;
                gap = self.values[entry] + 1;
            }
            domains.remove_range(slot, gap, i64::MAX)?;
            begin = end;
        }
        Ok(())
    }
}
