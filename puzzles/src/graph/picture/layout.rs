//! Places for the nodes of a small graph, by stress majorisation (Gansner, Koren and North, 2004):
//! distance in the drawing follows the number of edges between two nodes.

use std::collections::VecDeque;

const ROUNDS: usize = 150;

/// Nodes are pushed at least this far apart, where an edge is about one long.
const LEAST_GAP: f64 = 0.75;

/// A place for each node of a connected graph, with node 0 on the left. The first `path` nodes are
/// a path. The same graph always gets the same drawing.
pub(super) fn places(nodes: usize, edges: &[[usize; 2]], path: usize) -> Vec<[f64; 2]> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &[one, other] in edges {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let distances: Vec<_> = (0..nodes).map(|node| distances(&neighbours, node)).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let mut places: Vec<_> = (distances[0].iter().zip(&distances[path - 1]))
        .map(|(first, last)| [(first - last) / 2.0 + random.f64() / 4.0, 2.0 * random.f64()])
        .collect();
    for _ in 0..ROUNDS {
        for (node, wanted) in distances.iter().enumerate().filter(|_| nodes > 1) {
            let (mut sum, mut weights) = ([0.0; 2], 0.0);
            for other in (0..nodes).filter(|&other| other != node) {
                let (direction, _) = offset(places[other], places[node]);
                let weight = wanted[other].powi(-2);
                for axis in 0..2 {
                    sum[axis] += weight * (places[other][axis] + wanted[other] * direction[axis]);
                }
                weights += weight;
            }
            places[node] = sum.map(|sum| sum / weights);
        }
    }
    separate(&mut places);
    let ([cos, sin], _) = offset(places[0], places[path - 1]);
    places.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect()
}

fn distances(neighbours: &[Vec<usize>], from: usize) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; neighbours.len()];
    distances[from] = 0.0;
    let mut queue = VecDeque::from([from]);
    while let Some(node) = queue.pop_front() {
        for &next in &neighbours[node] {
            if distances[next].is_infinite() {
                distances[next] = distances[node] + 1.0;
                queue.push_back(next);
            }
        }
    }
    distances
}

/// The unit vector from one point to another, and their distance.
pub(super) fn offset(from: [f64; 2], to: [f64; 2]) -> ([f64; 2], f64) {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    let length = (x * x + y * y).sqrt();
    (if length > 1e-9 { [x / length, y / length] } else { [1.0, 0.0] }, length)
}

/// Pushes close pairs apart until there are none.
fn separate(places: &mut [[f64; 2]]) {
    for _ in 0..10 * ROUNDS {
        let mut is_done = true;
        for one in 0..places.len() {
            for other in 0..one {
                let (direction, length) = offset(places[other], places[one]);
                if length < LEAST_GAP {
                    is_done = false;
                    let push = direction.map(|it| it * (1.05 * LEAST_GAP - length) / 2.0);
                    places[one] = [0, 1].map(|axis| places[one][axis] + push[axis]);
                    places[other] = [0, 1].map(|axis| places[other][axis] - push[axis]);
                }
            }
        }
        if is_done {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn nodes_stay_apart_in_a_clique_and_in_a_star() {
        let clique = (0..30).flat_map(|one| (0..one).map(move |other| [one, other])).collect_vec();
        let star = (1..60).map(|leaf| [0, leaf]).collect_vec();
        for (nodes, edges) in [(30, clique), (60, star)] {
            let places = places(nodes, &edges, 2);
            for (one, &place) in places.iter().enumerate() {
                assert!(
                    places[..one].iter().all(|&other| offset(place, other).1 >= LEAST_GAP * 0.99)
                );
            }
            assert!(places[0][0] < places[1][0]);
        }
    }
}
