//! Places for the nodes of a graph.
//!
//! It minimises stress, so that distance in the drawing follows distance in the graph, by the
//! stochastic gradient descent of Zheng, Pawar and Goodman (2018). Stress alone lets nodes coincide
//! wherever a graph does not lie flat, so close pairs are then pushed apart.

use itertools::Itertools;

type Point = [f64; 2];

/// About how many times pairs are moved in all, which takes under a second.
const EFFORT: usize = 30_000_000;
/// The length of an edge where there is room, in units of the least gap.
const EDGE: f64 = 1.3;

/// A place for each node of a graph, for a [`Picture`](super::Picture) of it. Nodes are numbered
/// from 0, and the direction of an edge does not matter.
///
/// No two places are less than 1 apart, and the least coordinate on each axis is 0. The drawing is
/// no taller than it is wide, and the same graph always gets the same one. Time and memory grow
/// with the square of `nodes`, so it suits up to a few thousand.
///
/// ```
/// let [a, b, c] = statewalk::cli::layout(3, &[[0, 1], [1, 2]])[..] else { unreachable!() };
/// assert!(a[0] < b[0] && b[0] < c[0]);
/// ```
///
/// # Panics
///
/// If an edge has an end that is not below `nodes`.
#[must_use]
pub fn layout(nodes: usize, edges: &[[usize; 2]]) -> Vec<[f64; 2]> {
    let mut places = minimise_stress(nodes, wanted_distances(nodes, edges));
    if nodes == 0 {
        return places;
    }
    // In a dense graph, the pushes alone would take long to make room.
    let crowding = if nodes > 6 { 1.6 / typical_distance(&places, 6).max(0.01) } else { 0.0 };
    scale(&mut places, EDGE.max(crowding));
    for round in 1.. {
        if !push_apart(&mut places) {
            break;
        }
        if round % 20 == 0 {
            scale(&mut places, 1.03);
        }
    }
    upright(&places)
}

/// Each pair of nodes, and how far apart they should be.
fn wanted_distances(nodes: usize, edges: &[[usize; 2]]) -> Vec<(u32, u32, f32)> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &[one, other] in edges {
        neighbours[one].push(other);
        neighbours[other].push(one);
    }
    let mut pairs = Vec::with_capacity(nodes * nodes.saturating_sub(1) / 2);
    let mut diameter = 2.0_f32;
    for one in 0..nodes {
        let (mut depths, mut queue, mut next) = (vec![f32::INFINITY; nodes], vec![one], 0);
        depths[one] = 0.0;
        while let Some(&node) = queue.get(next) {
            for &other in &neighbours[node] {
                if depths[other].is_infinite() {
                    depths[other] = depths[node] + 1.0;
                    queue.push(other);
                }
            }
            (next, diameter) = (next + 1, diameter.max(depths[node]));
        }
        pairs.extend((0..one).map(|other| (one as u32, other as u32, depths[other])));
    }
    // A power below 1 bends a long, thin graph, whose nodes would be too small to see on one line.
    let power = (2.5 * (nodes as f32).sqrt()).log(diameter).min(1.0);
    for (_, _, distance) in &mut pairs {
        *distance = distance.min(diameter + 1.0).powf(power);
    }
    pairs
}

/// Takes the pairs in a random order, and moves the two nodes towards their wanted distance by a
/// share that shrinks each round.
fn minimise_stress(nodes: usize, mut pairs: Vec<(u32, u32, f32)>) -> Vec<Point> {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut places: Vec<Point> = (0..nodes).map(|_| [rng.f64(), rng.f64()]).collect();
    let rounds = (EFFORT / pairs.len().max(1)).clamp(12, 100) as u32;
    let farthest = f64::from(pairs.iter().map(|pair| pair.2).fold(1.0, f32::max));
    let (first_rate, last_rate) = (farthest * farthest, 0.05);
    for round in 0..rounds {
        let rate = first_rate * (last_rate / first_rate).powf(f64::from(round) / f64::from(rounds));
        rng.shuffle(&mut pairs);
        for &(one, other, wanted) in &pairs {
            let wanted = f64::from(wanted);
            let share = (rate / (wanted * wanted)).min(1.0);
            move_pair(&mut places, [one as usize, other as usize], wanted, share);
        }
    }
    places
}

/// Moves two nodes along the line between them, this share of the way to the wanted distance.
#[inline]
fn move_pair(places: &mut [Point], [one, other]: [usize; 2], wanted: f64, share: f64) {
    let ([x, y], [u, v]) = (places[one], places[other]);
    let length = distance([x, y], [u, v]);
    let [dx, dy] = if length > 1e-9 { [(x - u) / length, (y - v) / length] } else { [0.6, 0.8] };
    let step = share * (wanted - length) / 2.0;
    places[one] = [x + step * dx, y + step * dy];
    places[other] = [u - step * dx, v - step * dy];
}

/// Parts each pair that is less than 1 apart, and says whether there was one.
fn push_apart(places: &mut [Point]) -> bool {
    let mut by_x = places.iter().map(|place| place[0]).enumerate().collect_vec();
    by_x.sort_by(|one, other| one.1.total_cmp(&other.1));
    let mut has_moved = false;
    for (rank, &(one, x)) in by_x.iter().enumerate() {
        for &(other, _) in by_x[rank + 1..].iter().take_while(|other| other.1 < x + 1.01) {
            if distance(places[one], places[other]) < 1.01 {
                move_pair(places, [one, other], 1.1, 1.0);
                has_moved = true;
            }
        }
    }
    has_moved
}

/// The turn of the drawing that has the smallest frame, lying on its longer side, and mirrored so
/// that node 0 is towards the top left.
fn upright(places: &[Point]) -> Vec<Point> {
    let turned = (0..180).map(|degrees| {
        let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
        let places = places.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]);
        let places = places.collect_vec();
        let spans = spans(&places);
        let [width, height] = spans.map(|(least, most)| most - least + 1.0);
        (width * height, width < height, spans, places)
    });
    let smallest = turned.min_by(|one, other| one.0.total_cmp(&other.0));
    let (_, is_tall, spans, places) = smallest.unwrap_or_default();
    let origin = [0, 1].map(|axis| {
        let (least, most) = spans[axis];
        if places[0][axis] > least.midpoint(most) { most } else { least }
    });
    let axes = if is_tall { [1, 0] } else { [0, 1] };
    places.iter().map(|place| axes.map(|axis| (place[axis] - origin[axis]).abs())).collect()
}

/// The least and the greatest coordinate on each axis.
pub(super) fn spans(places: &[Point]) -> [(f64, f64); 2] {
    [0, 1].map(|axis| places.iter().map(|it| it[axis]).minmax().into_option().unwrap_or_default())
}

/// The median distance from a place to its `rank`th nearest, counted from 1, of those elsewhere.
pub(super) fn typical_distance(places: &[Point], rank: usize) -> f64 {
    let nearest = places.iter().map(|&place| {
        let others = places.iter().map(|&other| distance(place, other)).filter(|&it| it > 0.0);
        others.k_smallest_by(rank, f64::total_cmp).nth(rank - 1).unwrap_or(f64::INFINITY)
    });
    nearest.k_smallest_by(places.len() / 2 + 1, f64::total_cmp).next_back().unwrap_or(f64::INFINITY)
}

#[inline]
fn distance([x, y]: Point, [u, v]: Point) -> f64 {
    ((x - u) * (x - u) + (y - v) * (y - v)).sqrt()
}

fn scale(places: &mut [Point], factor: f64) {
    places.as_flattened_mut().iter_mut().for_each(|length| *length *= factor);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_unfolds_and_stands_upright() {
        let across = (0..36).filter(|cell| cell % 6 < 5).map(|cell| [cell, cell + 1]);
        let edges = across.chain((0..30).map(|cell| [cell, cell + 6])).collect_vec();
        let places = layout(36, &edges);
        let length = |[one, other]: [usize; 2]| distance(places[one], places[other]);
        assert!(edges.into_iter().all(|edge| (1.2..2.0).contains(&length(edge))));
        assert!(length([0, 35]) > 9.5 && length([5, 30]) > 9.5);
        assert!(distance(places[0], [0.0; 2]) < 0.5, "{:?}", places[0]);
    }

    #[test]
    fn nodes_stay_apart_in_a_frame_of_modest_size() {
        let mut rng = fastrand::Rng::with_seed(1);
        let cube = (0..128).cartesian_product(0..7).map(|(node, bit)| [node, node ^ 1 << bit]);
        let mut graphs = vec![
            (0, vec![]),
            (1, vec![[0, 0]]),
            (30, (0..30).cartesian_product(0..30).map(<[usize; 2]>::from).collect()),
            (100, (1..100).map(|leaf| [0, leaf]).collect()),
            (150, (1..150).map(|node| [node - 1, node]).collect()),
            (128, cube.collect()),
        ];
        for nodes in 2..40 {
            let edges = (0..rng.usize(..3 * nodes)).map(|_| [(); 2].map(|()| rng.usize(..nodes)));
            graphs.push((nodes, edges.collect()));
        }
        for (nodes, edges) in graphs {
            let places = layout(nodes, &edges);
            assert_eq!(places.len(), nodes);
            for (one, &place) in places.iter().enumerate() {
                assert!(places[..one].iter().all(|&other| distance(place, other) >= 1.0));
            }
            assert_eq!(spans(&places).map(|(least, _)| least.to_bits()), [0; 2]);
            let [width, height] = spans(&places).map(|(_, most)| most);
            assert!(height <= width && width <= 5.0 * (nodes as f64).sqrt(), "{nodes}: {width}");
        }
    }
}
