//! Improves a decomposition by simulated annealing over tree rotations.
//!
//! A rotation turns `((a, b), c)` into `((a, c), b)`. It changes one boundary and the work of two
//! merges, so trying one takes time in the width, whatever the size of the graph.

use super::tree::{Decomposition, Port, unite};
use crate::run::{Halt, Meter};

/// A rotation that multiplies the work of its merges by r is taken with chance r to the minus this,
/// which rises from the first sweep to the last.
const INVERSE_TEMPERATURE: [f64; 2] = [2.0, 12.0];

/// A merge with less work than this costs little more than its overhead, and is left alone.
const NEGLIGIBLE: f64 = 100.0;

pub(super) fn anneal(
    tree: &mut Decomposition,
    sweeps: u32,
    random: &mut fastrand::Rng,
    meter: &mut Meter,
) -> Result<(), Halt> {
    let mut boundary = Vec::new();
    for sweep in 0..sweeps {
        let [first, last] = INVERSE_TEMPERATURE;
        let exponent = first + (last - first) * f64::from(sweep) / f64::from(sweeps);
        for top in 0..tree.clusters.len() {
            meter.tick()?;
            if tree.clusters[top].work >= NEGLIGIBLE {
                try_rotation(tree, top, exponent, random, &mut boundary);
            }
        }
    }
    Ok(())
}

fn try_rotation(
    tree: &mut Decomposition,
    top: usize,
    exponent: f64,
    random: &mut fastrand::Rng,
    boundary: &mut Vec<Port>,
) {
    let [mut middle, mut c] = tree.clusters[top].children;
    if tree.cluster(middle).children().is_none()
        || tree.cluster(c).children().is_some() && random.bool()
    {
        (middle, c) = (c, middle);
    }
    let Some([mut a, mut b]) = tree.cluster(middle).children() else { return };
    if random.bool() {
        (a, b) = (b, a);
    }
    boundary.clear();
    let lower =
        unite(&tree.cluster(a).boundary, &tree.cluster(c).boundary, |port| boundary.push(port));
    let upper = unite(boundary, &tree.cluster(b).boundary, |_| ());
    let gain = (tree.clusters[top].work + tree.cluster(middle).work) / (lower + upper);
    if gain >= 1.0 || random.f64() < gain.powf(exponent) {
        let cluster = &mut tree.clusters[middle as usize];
        (cluster.children, cluster.work) = ([a, c], lower);
        cluster.boundary.clone_from(boundary);
        let cluster = &mut tree.clusters[top];
        (cluster.children, cluster.work) = ([middle, b], upper);
    }
}
