//! The symmetries of an exact cover problem.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::error::CoverError;
use super::matrix::{Entry, Matrix};
use crate::constraint::group::products;

/// A group of permutations, the identity first, or no elements if no symmetry was declared.
#[derive(Clone, Debug, Default)]
pub(super) struct CoverGroup {
    /// The image of each option, and then of each item. Items are numbered after the options.
    elements: Vec<Arc<[u32]>>,
}

impl CoverGroup {
    /// All products of these permutations of the items. `costs` is empty if all are the same.
    pub(super) fn generate(
        matrix: &Matrix,
        costs: &[u32],
        generators: &[Vec<u32>],
    ) -> Result<Self, CoverError> {
        if generators.is_empty() {
            return Ok(Self::default());
        }
        let mut copies = IndexMap::<_, Vec<u32>, RandomState>::default();
        for option in 0..matrix.options() {
            copies
                .entry((image_of_row(matrix, option, &|item| item), costs.get(option).copied()))
                .or_default()
                .push(option as u32);
        }
        let mut extended = Vec::new();
        for generator in generators {
            extended.push(extend(matrix, &copies, generator).ok_or(CoverError::NotASymmetry)?);
        }
        let length = matrix.options() + matrix.bounds.len();
        // The 48 symmetries of a cube are allowed at any size.
        Ok(Self { elements: products(&extended, length, 48).ok_or(CoverError::TooLarge)? })
    }

    pub(super) fn order(&self) -> usize {
        self.elements.len()
    }

    /// The elements that map this set of options onto itself.
    pub(super) fn stabiliser(&self, options: &[usize]) -> Self {
        Self { elements: self.fixing(options).cloned().collect() }
    }

    /// The order of the [`stabiliser`](Self::stabiliser).
    pub(super) fn stabiliser_order(&self, options: &[usize]) -> usize {
        self.fixing(options).count()
    }

    fn fixing(&self, options: &[usize]) -> impl Iterator<Item = &Arc<[u32]>> {
        self.elements.iter().enumerate().filter_map(move |(number, element)| {
            let stays = |&option: &usize| options.contains(&(element[option] as usize));
            (number == 0 || options.iter().all(stays)).then_some(element)
        })
    }

    /// The elements that map an item to itself.
    pub(super) fn fixing_item(
        &self,
        matrix: &Matrix,
        item: usize,
    ) -> impl Iterator<Item = &Arc<[u32]>> {
        let point = matrix.options() + item;
        self.elements.iter().filter(move |element| element[point] as usize == point)
    }

    /// One option from each orbit of an item's options under the elements that fix the item, with
    /// the size of its orbit.
    pub(super) fn orbits(&self, matrix: &Matrix, item: usize) -> Vec<(usize, u64)> {
        let fixing: Vec<_> = self.fixing_item(matrix, item).collect();
        let mut orbits = Vec::new();
        for (option, _) in matrix.column(item) {
            if fixing.iter().all(|element| element[option] as usize >= option) {
                let stays = fixing.iter().filter(|element| element[option] as usize == option);
                orbits.push((option, (fixing.len() / stays.count()) as u64));
            }
        }
        orbits
    }
}

fn image_of_row(matrix: &Matrix, option: usize, image: &dyn Fn(u32) -> u32) -> Vec<Entry> {
    let moved = |entry: &Entry| Entry { item: image(entry.item), ..*entry };
    let mut row: Vec<_> = matrix.row(option).iter().map(moved).collect();
    row.sort_unstable();
    row
}

/// Extends a permutation of the items to the options, if it is a symmetry. The n-th copy of an
/// option goes to the n-th copy of its image.
fn extend(
    matrix: &Matrix,
    copies: &IndexMap<(Vec<Entry>, Option<u32>), Vec<u32>, RandomState>,
    items: &[u32],
) -> Option<Vec<u32>> {
    let mut is_image = vec![false; items.len()];
    let kind = |item: usize| (item < matrix.primary, matrix.bounds[item]);
    for (item, &image) in items.iter().enumerate() {
        let is_repeated = std::mem::replace(&mut is_image[image as usize], true);
        if is_repeated || kind(item) != kind(image as usize) {
            return None;
        }
    }
    let mut images = vec![0; matrix.options()];
    for ((_, cost), options) in copies {
        let row = image_of_row(matrix, options[0] as usize, &|item| items[item as usize]);
        let targets = copies.get(&(row, *cost)).filter(|targets| targets.len() == options.len())?;
        for (&option, &target) in options.iter().zip(targets) {
            images[option as usize] = target;
        }
    }
    images.extend(items.iter().map(|&image| matrix.options() as u32 + image));
    Some(images)
}
