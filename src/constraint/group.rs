//! A group of permutations, listed from its generators.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// The image of each point.
pub(super) type Permutation = Arc<[u32]>;

/// The most numbers that a group's permutations may hold in all: 64 MB.
pub(super) const MOST_IMAGES: usize = 1 << 24;

/// All products of these permutations of `0..length`, the identity first. `None` if they pass
/// [`MOST_IMAGES`], and are more than are `allowed` at any length.
pub(super) fn products(of: &[Vec<u32>], length: usize, allowed: usize) -> Option<Vec<Permutation>> {
    let most = (MOST_IMAGES / (length + 16)).max(allowed);
    let mut elements = IndexSet::<Permutation, RandomState>::default();
    elements.insert((0..length as u32).collect());
    let mut next = 0;
    while let Some(element) = elements.get_index(next).cloned() {
        if elements.len() > most {
            return None;
        }
        for generator in of {
            elements.insert(element.iter().map(|&at| generator[at as usize]).collect());
        }
        next += 1;
    }
    Some(elements.into_iter().collect())
}

/// The size of a point's orbit under a group, if the point is the least in it.
pub(super) fn orbit_led_by(point: usize, group: &[&Permutation]) -> Option<u64> {
    let images = group.iter().map(|element| element[point] as usize);
    let is_least = images.clone().all(|image| image >= point);
    is_least.then(|| (group.len() / images.filter(|&image| image == point).count()) as u64)
}
