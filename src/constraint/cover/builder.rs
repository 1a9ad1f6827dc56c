//! States an exact cover problem in the caller's own names for its items.

use std::hash::Hash;
use std::ops::RangeInclusive;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::costs::OptionCosts;
use super::dense::Dense;
use super::error::CoverError;
use super::matrix::{Bounds, Entry, Matrix, UNCOLOURED};
use super::problem::ExactCover;
use super::selection::CoverTables;
use super::symmetry;

/// Items, options and entries are numbered in 32 bits, with room for markers.
const MOST_ENTRIES: usize = 1 << 30;

/// Collects the items and options of an [`ExactCover`]. An item is any value that can be hashed,
/// such as a string or a variant of an enum. A call that fails changes nothing.
#[derive(Clone, Debug)]
pub struct CoverBuilder<I> {
    names: IndexSet<I, RandomState>,
    numbered: Numbered,
}

/// The part of a builder that does not depend on the type of the names.
#[derive(Clone, Debug, Default)]
struct Numbered {
    /// `None` for a secondary item.
    items: Vec<Option<Bounds>>,
    colours: IndexSet<u32, RandomState>,
    entries: Vec<Entry>,
    row_ends: Vec<u32>,
    /// As far as the last option that has been given one.
    costs: Vec<u32>,
    /// For each item, the last call that named it.
    last_named: Vec<u64>,
    calls: u64,
    /// Each symmetry, as the image of each item.
    symmetries: Vec<Vec<usize>>,
}

impl ExactCover {
    /// A builder with no items yet.
    #[must_use]
    pub fn builder<I: Eq + Hash>() -> CoverBuilder<I> {
        CoverBuilder { names: IndexSet::default(), numbered: Numbered::default() }
    }
}

impl<I: Eq + Hash> CoverBuilder<I> {
    /// Declares items that a solution covers exactly once.
    ///
    /// The search branches on the item with the fewest options left, and among equals on the one
    /// declared first. So declare a board's cells along its short side.
    ///
    /// # Errors
    ///
    /// If an item is declared twice.
    pub fn primary(&mut self, items: impl IntoIterator<Item = I>) -> Result<(), CoverError> {
        self.declare(&mut items.into_iter(), Some(Bounds::ONCE))
    }

    /// Declares primary items that a solution covers a number of `times`, such as `2..=3`.
    ///
    /// # Errors
    ///
    /// If an item is declared twice, or the range is empty.
    pub fn primary_times(
        &mut self,
        items: impl IntoIterator<Item = I>,
        times: RangeInclusive<u32>,
    ) -> Result<(), CoverError> {
        if times.is_empty() {
            return Err(CoverError::EmptyBounds);
        }
        let (least, most) = times.into_inner();
        self.declare(&mut items.into_iter(), Some(Bounds { least, most }))
    }

    /// Declares items that a solution covers at most once, or any number of times in one colour.
    ///
    /// # Errors
    ///
    /// If an item is declared twice.
    pub fn secondary(&mut self, items: impl IntoIterator<Item = I>) -> Result<(), CoverError> {
        self.declare(&mut items.into_iter(), None)
    }

    /// Adds an option that covers these items, and returns its number. Options are numbered from 0.
    ///
    /// # Errors
    ///
    /// If an item is repeated or undeclared, or none is primary.
    pub fn option(&mut self, items: impl IntoIterator<Item = I>) -> Result<usize, CoverError> {
        self.coloured_option(items.into_iter().map(|item| (item, None)))
    }

    /// As [`option`](Self::option), where a secondary item may have a colour. Options that give an
    /// item the same colour may share it.
    ///
    /// # Errors
    ///
    /// As for [`option`](Self::option), and if a primary item has a colour.
    pub fn coloured_option(
        &mut self,
        items: impl IntoIterator<Item = (I, Option<u32>)>,
    ) -> Result<usize, CoverError> {
        let number = |(item, colour): (I, _)| (self.names.get_index_of(&item), colour);
        self.numbered.add_option(&mut items.into_iter().map(number))
    }

    /// Sets what an option costs, which is otherwise 1. The shortest solution is the cheapest.
    ///
    /// ```
    /// use statewalk::{Search, constraint::ExactCover};
    ///
    /// let mut rota = ExactCover::builder();
    /// rota.primary(["Mon", "Tue"])?;
    /// for (days, pay) in [(&["Mon"][..], 3), (&["Tue"], 4), (&["Mon", "Tue"], 9)] {
    ///     let shift = rota.option(days.iter().copied())?;
    ///     rota.cost(shift, pay)?;
    /// }
    /// assert_eq!(Search::new().solve(&rota.build()?)?.cost(), Some(7));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the number is not that of an option.
    pub fn cost(&mut self, option: usize, cost: u32) -> Result<(), CoverError> {
        let Numbered { costs, row_ends, .. } = &mut self.numbered;
        costs.resize(row_ends.len(), 1);
        *costs.get_mut(option).ok_or(CoverError::UnknownOption { option })? = cost;
        Ok(())
    }

    /// Declares a symmetry by the image of each item, once all the items are declared. Products of
    /// symmetries need not be declared: a turn and a reflection give all eight of a square.
    ///
    /// Counting uses symmetries to save work, and [`Search::distinct`](crate::Search::distinct)
    /// counts the classes of solutions under them.
    ///
    /// # Errors
    ///
    /// If an image is not an item. [`build`](Self::build) checks the rest.
    pub fn symmetry(&mut self, image: impl Fn(&I) -> I) -> Result<(), CoverError> {
        let images = self.names.iter().map(|item| self.names.get_index_of(&image(item)));
        let images = images.collect::<Option<_>>().ok_or(CoverError::NotASymmetry)?;
        self.numbered.symmetries.push(images);
        Ok(())
    }

    /// The problem.
    ///
    /// # Errors
    ///
    /// If a symmetry does not map the problem onto itself, or the symmetries have too many products.
    pub fn build(self) -> Result<ExactCover, CoverError> {
        self.numbered.build()
    }

    fn declare(&mut self, items: Names<I>, bounds: Option<Bounds>) -> Result<(), CoverError> {
        let before = self.names.len();
        for (place, item) in items.enumerate() {
            let is_full = self.names.len() == MOST_ENTRIES;
            if is_full || !self.names.insert(item) {
                self.names.truncate(before);
                let repeated = CoverError::RepeatedItem { place };
                return Err(if is_full { CoverError::TooLarge } else { repeated });
            }
        }
        self.numbered.items.resize(self.names.len(), bounds);
        self.numbered.last_named.resize(self.names.len(), 0);
        Ok(())
    }
}

type Names<'a, I> = &'a mut dyn Iterator<Item = I>;

/// Items by number, or `None` if undeclared, with their colours.
type NumberedItems<'a> = &'a mut dyn Iterator<Item = (Option<usize>, Option<u32>)>;

impl Numbered {
    fn add_option(&mut self, row: NumberedItems<'_>) -> Result<usize, CoverError> {
        let before = self.entries.len();
        self.add_entries(row).inspect_err(|_| self.entries.truncate(before))?;
        self.row_ends.push(self.entries.len() as u32);
        Ok(self.row_ends.len() - 1)
    }

    fn add_entries(&mut self, row: NumberedItems<'_>) -> Result<(), CoverError> {
        self.calls += 1;
        let mut has_primary = false;
        for (place, (item, colour)) in row.enumerate() {
            let item = item.ok_or(CoverError::UnknownItem { place })?;
            let is_primary = self.items[item].is_some();
            if std::mem::replace(&mut self.last_named[item], self.calls) == self.calls {
                return Err(CoverError::RepeatedItem { place });
            } else if is_primary && colour.is_some() {
                return Err(CoverError::ColouredPrimary { place });
            } else if self.entries.len() == MOST_ENTRIES {
                return Err(CoverError::TooLarge);
            }
            has_primary |= is_primary;
            let colour = colour.map_or(UNCOLOURED, |new| self.colours.insert_full(new).0 as u32);
            self.entries.push(Entry { item: item as u32, colour });
        }
        if has_primary { Ok(()) } else { Err(CoverError::NoPrimaryItem) }
    }

    /// Numbers the primary items first, and builds the problem.
    fn build(mut self) -> Result<ExactCover, CoverError> {
        let primary = self.items.iter().flatten().count();
        let (mut numbers, mut next) = (Vec::new(), [0, primary]);
        let mut bounds = vec![Bounds::SECONDARY; self.items.len()];
        for item in &self.items {
            let number = &mut next[usize::from(item.is_none())];
            bounds[*number] = item.unwrap_or(Bounds::SECONDARY);
            numbers.push(*number);
            *number += 1;
        }
        for entry in &mut self.entries {
            entry.item = numbers[entry.item as usize] as u32;
        }
        let mut generators = Vec::new();
        for images in &self.symmetries {
            if images.len() != numbers.len() {
                return Err(CoverError::NotASymmetry);
            }
            let mut generator = vec![0; images.len()];
            for (item, &image) in images.iter().enumerate() {
                generator[numbers[item]] = numbers[image] as u32;
            }
            generators.push(generator);
        }
        self.row_ends.insert(0, 0);
        let matrix = Matrix::new(primary, bounds, self.entries, self.row_ends);
        let has_costs = self.costs.iter().any(|&cost| cost != 1);
        self.costs.resize(if has_costs { matrix.options() } else { 0 }, 1);
        let group = symmetry::generate(&matrix, &self.costs, &generators)?;
        let costs = has_costs.then(|| OptionCosts::new(&matrix, self.costs));
        // The bound on the cost reads the sparse kernel's lists of live options.
        let dense = if has_costs { None } else { Dense::new(&matrix) };
        Ok(ExactCover::new(CoverTables { matrix, costs, dense }, group))
    }
}
