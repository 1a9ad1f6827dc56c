//! The items and options of an exact cover problem, by number.

use std::ops::Range;

use crate::constraint::lists::Lists;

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
    /// For each item, the numbers of its entries in increasing order.
    pub(super) columns: Lists<u32>,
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
        let mut owners = vec![0; entries.len()];
        let mut widths = vec![0; row_starts.len() - 1];
        for (option, row) in row_starts.windows(2).enumerate() {
            for entry in row[0] as usize..row[1] as usize {
                owners[entry] = option as u32;
                widths[option] += u32::from((entries[entry].item as usize) < primary);
            }
        }
        let columns = Lists::new(&entries.iter().map(|it| it.item).zip(0..).collect::<Vec<_>>());
        let has_multiplicities = bounds[..primary].iter().any(|&bounds| bounds != Bounds::ONCE);
        Self { primary, bounds, has_multiplicities, entries, row_starts, owners, columns, widths }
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
        let read = |&at: &u32| (self.owners[at as usize] as usize, self.entries[at as usize]);
        self.columns.get(item).iter().map(read)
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
        self.row(option).iter().find_map(|&entry| {
            let uses_up = |&held: &Entry| held.item == entry.item && !held.agrees_with(entry);
            let rivals = chosen.iter().filter(|&&other| self.row(other).iter().any(uses_up));
            let (uses, last) = rivals.fold((0, option), |(uses, _), &other| (uses + 1, other));
            (uses >= self.bounds[entry.item as usize].most).then_some(last)
        })
    }
}
