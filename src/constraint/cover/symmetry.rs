//! The symmetries of an exact cover problem. Each permutes the options, and then the items, which
//! are numbered after the options. A group is empty if no symmetry was declared.

use foldhash::HashMap;

use super::error::CoverError;
use super::matrix::{Entry, Matrix};
use crate::constraint::group::{Permutation, products};

/// The options that have each row and cost.
type Copies = HashMap<(Vec<Entry>, Option<u32>), Vec<u32>>;

/// All products of these permutations of the items. `costs` is empty if all are the same.
pub(super) fn generate(
    matrix: &Matrix,
    costs: &[u32],
    generators: &[Vec<u32>],
) -> Result<Vec<Permutation>, CoverError> {
    if generators.is_empty() {
        return Ok(Vec::new());
    }
    let mut copies = Copies::default();
    for option in 0..matrix.options() {
        let row = image_of_row(matrix, option, &|item| item);
        copies.entry((row, costs.get(option).copied())).or_default().push(option as u32);
    }
    let extended = generators.iter().map(|generator| extend(matrix, &copies, generator));
    let extended = extended.collect::<Option<Vec<_>>>().ok_or(CoverError::NotASymmetry)?;
    // The 48 symmetries of a cube are allowed at any size.
    products(&extended, matrix.options() + matrix.bounds.len(), 48).ok_or(CoverError::TooLarge)
}

/// Whether a symmetry maps a set of points onto itself.
pub(super) fn keeps(symmetry: &Permutation, points: &[usize]) -> bool {
    let image = |point: usize| symmetry[point] as usize;
    points.iter().all(|&point| image(point) == point || points.contains(&image(point)))
}

fn image_of_row(matrix: &Matrix, option: usize, image: &dyn Fn(u32) -> u32) -> Vec<Entry> {
    let moved = |entry: &Entry| Entry { item: image(entry.item), ..*entry };
    let mut row: Vec<_> = matrix.row(option).iter().map(moved).collect();
    row.sort_unstable();
    row
}

/// Extends a permutation of the items to the options, if it is a symmetry. The n-th copy of an
/// option goes to the n-th copy of its image.
fn extend(matrix: &Matrix, copies: &Copies, items: &[u32]) -> Option<Vec<u32>> {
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
