//! A number that tells one sweep from another. It is part of the stored format.

use super::key::{Key, mix};
use super::space::{KeyGraph, SweepPurpose};
use super::stream::sort;
use crate::run::Halt;

/// The sample of the moves goes this deep, from this many states at each depth.
const DEPTH: u64 = 256;
const WIDTH: usize = 4;

/// A hash of the keys' form, the roots, the goals if they matter, and a sample of the moves. It does
/// not depend on the order in which the problem lists any of those.
pub(super) fn of_graph<K: Key>(graph: &dyn KeyGraph) -> Result<u64, Halt> {
    let shape = graph.shape();
    let mut hash = 0;
    let mut add = |word: u64| hash = mix(hash ^ word).wrapping_add(1);
    let form = [shape.bits.into(), shape.ranks.unwrap_or(0), shape.is_reversible.into()];
    form.into_iter().for_each(&mut add);
    let mut add_set = |words: &[u64]| {
        let mut keys: Vec<K> = K::list(words).collect();
        sort(&mut keys);
        keys.iter().flat_map(|key| key.words()).chain([keys.len() as u64]).for_each(&mut add);
        keys
    };
    let (mut words, mut goals) = (Vec::new(), Vec::new());
    if shape.purpose == SweepPurpose::Solve {
        graph.goals(&mut goals);
        add_set(&goals);
    }
    graph.roots(&mut words, &mut goals);
    for depth in 0..DEPTH {
        let mut keys = add_set(&words);
        keys.last().map_or(Ok(()), |&last| shape.check(last))?;
        let mut chosen = Vec::new();
        for draw in 0..keys.len().min(WIDTH) as u64 {
            let at = mix(depth * WIDTH as u64 + draw + 1) % keys.len() as u64;
            chosen.extend(keys.swap_remove(at as usize).words());
        }
        words.clear();
        goals.clear();
        graph.successors(&chosen, &mut words, &mut goals);
    }
    Ok(hash)
}

/// A hash of the options that change what the layers hold.
pub(super) fn of_options(graph: &dyn KeyGraph) -> u64 {
    let shape = graph.shape();
    let purpose = match shape.purpose {
        SweepPurpose::Explore { is_distinct } => u64::from(is_distinct),
        SweepPurpose::Solve => 2,
    };
    2 * purpose + u64::from(shape.is_reduced)
}
