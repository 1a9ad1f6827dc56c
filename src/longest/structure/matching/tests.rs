//! Matchings against a table over the subsets of the vertices, on seeded random graphs.

use super::{Matching, Weight};
use crate::run::{Run, Settings};

const ANY: Weight = -1;

/// The weight of the heaviest perfect matching among the edges that are kept.
fn heaviest(vertices: u32, tails: &[u32], weights: &[Weight], kept: &[bool]) -> Option<Weight> {
    let mut best = vec![None; 1 << vertices];
    best[0] = Some(0);
    for set in 0..best.len() {
        let Some(so_far) = best[set] else { continue };
        for (edge, ends) in tails.chunks(2).enumerate() {
            let pair = 1 << ends[0] | 1 << ends[1];
            if kept[edge] && pair & set == 0 && pair >> set.trailing_ones() & 1 == 1 {
                best[set | pair] = best[set | pair].max(Some(so_far + weights[edge]));
            }
        }
    }
    best[best.len() - 1]
}

#[test]
fn a_matching_is_heaviest_and_stays_so_as_edges_are_removed_and_restored() {
    let (run, mut inside_blossoms) = (Run::new(&Settings::default()), 0);
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (vertices, most) = (2 * random.u32(1..8), [1, 4, 1000][random.usize(..3)]);
        let (mut tails, mut weights) = (Vec::new(), Vec::new());
        for _ in 0..random.u32(vertices..4 * vertices) {
            let tail = random.u32(..vertices);
            tails.extend([tail, (tail + random.u32(1..vertices)) % vertices]);
            weights.push(2 * random.i128(0..=most));
        }
        let mut kept = vec![true; weights.len()];
        let optimum = heaviest(vertices, &tails, &weights, &kept);
        let mut root =
            Matching::new(vertices as usize, tails.clone(), weights.clone(), &run).unwrap();
        let is_perfect = root.complete(ANY, u64::MAX).unwrap();
        assert_eq!(is_perfect.then_some(root.bound), optimum, "seed {seed}");
        if !is_perfect {
            continue;
        }
        let mut matching = root.fork(&run).unwrap();
        for _ in 0..8 {
            let (checkpoint, vertex) = (matching.checkpoint(), random.u32(..vertices));
            let (edge, least) = (matching.edge_at(vertex), matching.bound - random.i128(0..most));
            let least = if random.bool() { least } else { ANY };
            inside_blossoms += u32::from(matching.top(vertex) != vertex);
            kept[edge as usize] = false;
            let expected = heaviest(vertices, &tails, &weights, &kept).filter(|&w| w >= least);
            let is_perfect = matching.remove(vertex, &|other| other == edge, least).unwrap();
            assert_eq!(is_perfect.then_some(matching.bound), expected, "seed {seed}");
            if !is_perfect || random.bool() {
                matching.restore(checkpoint);
                kept[edge as usize] = true;
            }
            let mut twice = 0;
            for vertex in 0..vertices {
                let half = matching.vertices[vertex].mate;
                assert!(kept[half as usize / 2] && matching.tail(half) == vertex, "seed {seed}");
                let back = matching.vertices[matching.head(half)].mate;
                assert_eq!(back, half ^ 1, "seed {seed}");
                twice += weights[half as usize / 2];
            }
            assert_eq!(twice, 2 * matching.bound, "seed {seed}");
        }
    }
    assert!(inside_blossoms > 1000, "{inside_blossoms}");
}
