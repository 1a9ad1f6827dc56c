//! The items and options of an exact cover problem, by number.

use std::ops::Range;

/// The colour of an item that an option does not share.
pub(super) const UNCOLOURED: u32 = u32::MAX;

/// An item's place in an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Entry {
    pub(super) item: u32,
    pub(super) colour: u32,
}

impl Entry {
    /// Whether two options may both hold this item without using it up.
    #[inline]
    pub(super) fn agrees_with(self, other: Self) -> bool {
        self.colour != UNCOLOURED && self.colour == other.colour
    }
}

/// How often an item must and may be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) least: u32,
    pub(super) most: u32,
}

impl Bounds {
    pub(super) const ONCE: Self = Self { least: 1, most: 1 };
    pub(super) const SECONDARY: Self = Self { least: 0, most: 1 };
}

/// A sparse matrix with a row for each option and a column for each item.
#[derive(Clone, Debug)]
pub(super) struct Matrix {
    /// The number of primary items, which come first.
    pub(super) primary: usize,
    pub(super) bounds: Vec<Bounds>,
    /// Whether some primary item is not to be covered exactly once.
    pub(super) has_multiplicities: bool,
    /// The rows, one after another.
    pub(super) entries: Vec<Entry>,
    row_starts: Vec<u32>,
    /// The option of each entry.
    pub(super) owners: Vec<u32>,
    /// The columns, one after another, as numbers of entries in increasing order.
    pub(super) columns: Vec<u32>,
    pub(super) column_starts: Vec<u32>,
    /// The number of primary items in each option.
    pub(super) widths: Vec<u32>,
}

impl Matrix {
    pub(super) fn new(
        primary: usize,
        bounds: Vec<Bounds>,
        entries: Vec<Entry>,
        row_starts: Vec<u32>,
    ) -> Self {
        let mut column_starts = vec![0; bounds.len() + 1];
        for entry in &entries {
            column_starts[entry.item as usize + 1] += 1;
        }
        for item in 0..bounds.len() {
            column_starts[item + 1] += column_starts[item];
        }
        let (mut owners, mut columns) = (vec![0; entries.len()], vec![0; entries.len()]);
        let (mut widths, mut ends) = (vec![0; row_starts.len() - 1], column_starts.clone());
        for (option, row) in row_starts.windows(2).enumerate() {
            for entry in row[0]..row[1] {
                let item = entries[entry as usize].item as usize;
                owners[entry as usize] = option as u32;
                columns[ends[item] as usize] = entry;
                ends[item] += 1;
                widths[option] += u32::from(item < primary);
            }
        }
        let has_multiplicities = bounds[..primary].iter().any(|&bounds| bounds != Bounds::ONCE);
        Self {
            primary,
            bounds,
            has_multiplicities,
            entries,
            row_starts,
            owners,
            columns,
            column_starts,
            widths,
        }
    }

    #[inline]
    pub(super) fn options(&self) -> usize {
        self.widths.len()
    }

    /// The numbers of an option's entries.
    #[inline]
    pub(super) fn span(&self, option: usize) -> Range<usize> {
        self.row_starts[option] as usize..self.row_starts[option + 1] as usize
    }

    #[inline]
    pub(super) fn row(&self, option: usize) -> &[Entry] {
        &self.entries[self.span(option)]
    }

    /// The options that hold an item, in order, each with its entry.
    pub(super) fn column(&self, item: usize) -> impl ExactSizeIterator<Item = (usize, Entry)> {
        let span = self.column_starts[item] as usize..self.column_starts[item + 1] as usize;
        let read = |&at: &u32| (self.owners[at as usize] as usize, self.entries[at as usize]);
        self.columns[span].iter().map(read)
    }

    /// Whether the open primary items alone determine which options are still possible.
    pub(super) fn is_plain(&self) -> bool {
        self.primary == self.bounds.len() && !self.has_multiplicities
    }

    /// An option that keeps `option` from joining `chosen`, if there is one.
    pub(super) fn conflict(&self, chosen: &[usize], option: usize) -> Option<usize> {
        if chosen.contains(&option) {
            return Some(option);
        }
        for &entry in self.row(option) {
            let (mut uses, mut last) = (0, option);
            for &other in chosen {
                let uses_up = |&held: &Entry| held.item == entry.item && !held.agrees_with(entry);
                if self.row(other).iter().any(uses_up) {
                    (uses, last) = (uses + 1, other);
                }
            }
            if uses >= self.bounds[entry.item as usize].most {
                return Some(last);
            }
        }
        None
    }
}
