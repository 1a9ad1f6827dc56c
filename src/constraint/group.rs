//! A group of permutations, listed from its generators.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

/// The most numbers that a group's permutations may hold in all: 64 MB.
pub(super) const MOST_IMAGES: usize = 1 << 24;

/// All products of these permutations of `0..length`, the identity first. `None` if they pass
/// [`MOST_IMAGES`], and are more than `always_allowed`.
pub(super) fn products(
    generators: &[Vec<u32>],
    length: usize,
    always_allowed: usize,
) -> Option<Vec<Arc<[u32]>>> {
    let most = (MOST_IMAGES / (length + 16)).max(always_allowed);
    let mut elements = IndexSet::<Arc<[u32]>, RandomState>::default();
    elements.insert((0..length as u32).collect());
    let mut next = 0;
    while let Some(element) = elements.get_index(next).cloned() {
        if elements.len() > most {
            return None;
        }
        for generator in generators {
            elements.insert(element.iter().map(|&at| generator[at as usize]).collect());
        }
        next += 1;
    }
    Some(elements.into_iter().collect())
}
