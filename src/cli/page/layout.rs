//! Places for the states of a graph whose puzzle suggests none.
//!
//! It minimises stress, so that distance in the drawing follows distance in the graph, by the
//! stochastic gradient descent of Zheng, Pawar and Goodman (2018): take each pair of states in a
//! random order, and move the two towards their right distance by a share that shrinks each round.

use super::space::{Direction, Space};

/// About how many times pairs are moved in all, which takes under a second.
const EFFORT: usize = 30_000_000;

/// A place for each state, in units of one move. The same graph always gets the same drawing.
pub(super) fn places(space: &Space) -> Vec<[f64; 2]> {
    let mut pairs = Vec::new();
    for one in 0..space.states() {
        let depths = space.depths(&[one], &[Direction::Forward, Direction::Backward]);
        pairs.extend((0..one).map(|other| (one as u16, other as u16, depths[other])));
    }
    let diameter = f64::from(pairs.iter().filter_map(|pair| pair.2).max().unwrap_or(1));

    let mut rng = fastrand::Rng::with_seed(0);
    let mut places: Vec<[f64; 2]> = (0..space.states()).map(|_| [rng.f64(), rng.f64()]).collect();
    let rounds = (EFFORT / pairs.len().max(1)).clamp(12, 100) as u32;
    let (first_rate, last_rate) = (diameter * diameter, 0.05);
    for round in 0..rounds {
        let rate = first_rate * (last_rate / first_rate).powf(f64::from(round) / f64::from(rounds));
        rng.shuffle(&mut pairs);
        for &(one, other, depth) in &pairs {
            let (one, other) = (usize::from(one), usize::from(other));
            let wanted = depth.map_or(diameter + 1.0, f64::from);
            let gap = [0, 1].map(|axis| places[one][axis] - places[other][axis]);
            let distance = (gap[0] * gap[0] + gap[1] * gap[1]).sqrt().max(1e-9);
            let share = (rate / (wanted * wanted)).min(1.0) * (distance - wanted) / distance / 2.0;
            for axis in [0, 1] {
                places[one][axis] -= share * gap[axis];
                places[other][axis] += share * gap[axis];
            }
        }
    }
    turn_to_read_rightwards(&mut places);
    places
}

/// Turns the drawing so that the first state, a start, lies to the left of its middle.
fn turn_to_read_rightwards(places: &mut [[f64; 2]]) {
    let [x, y] = [0, 1].map(|axis| places.iter().map(|it| it[axis] - places[0][axis]).sum::<f64>());
    let (sin, cos) = y.atan2(x).sin_cos();
    for [x, y] in places {
        (*x, *y) = (*x * cos + *y * sin, *y * cos - *x * sin);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_unfolds() {
        let across = (0..36).filter(|cell| cell % 6 < 5).map(|cell| [cell, cell + 1]);
        let moves: Vec<_> = across.chain((0..30).map(|cell| [cell, cell + 6])).collect();
        let places = places(&Space::new(36, moves.clone(), [vec![0], vec![]]));
        let distance =
            |[a, b]: [usize; 2]| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
        assert!(moves.into_iter().all(|step| (0.9..1.5).contains(&distance(step))));
        assert!(distance([0, 35]) > 7.5 && distance([5, 30]) > 7.5);
        assert!(places[0][0] < places[35][0]);
    }
}
