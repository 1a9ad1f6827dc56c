//! A line that grows as a solution is played.

use itertools::Itertools;

use super::piece::round;
use super::{Ink, Piece};

/// The most steps that a page plays one by one.
pub(in crate::cli) const MOST_STEPS: u64 = 5000;
/// The most points on a line with more steps than that.
const MOST_POINTS: usize = 40_000;

/// How many steps the player takes at a time, when it has this many to show.
pub(in crate::cli) fn stride(steps: u64) -> u64 {
    if steps > MOST_STEPS { steps.div_ceil(200) } else { 1 }
}

impl Piece {
    /// For a solution's picture, a line that begins at the first point and reaches one more with
    /// each action. Past 5,000 actions it grows in 200 parts, and past 40,000 it cuts corners.
    #[must_use]
    pub fn trail(points: &[[f64; 2]], width: f64, ink: Ink) -> Vec<Self> {
        Self::trail_of(points.len().saturating_sub(1), &mut points.iter().copied(), width, ink)
    }

    /// As [`trail`](Self::trail), for a solution of so many `steps` that its points are best not
    /// stored. It takes one point more than that, and if they run out the line stays at the last.
    #[must_use]
    pub fn trail_of(
        steps: usize,
        points: &mut dyn Iterator<Item = [f64; 2]>,
        width: f64,
        ink: Ink,
    ) -> Vec<Self> {
        let (stride, skip) = (stride(steps as u64) as usize, steps.div_ceil(MOST_POINTS));
        let (mut reached, mut point) = (0, points.next().unwrap_or_default());
        let part = |first: usize| {
            let (last, [left, top]) = ((first + stride).min(steps), point);
            let corners = (first..last).step_by(skip).chain([last]).map(|step| {
                point = (&mut *points).take(step - reached).last().unwrap_or(point);
                reached = step;
                point
            });
            let mut path = corners.map(|[x, y]| format!("{} {}", round(x - left), round(y - top)));
            let line = Self::new().line(&format!("M{}", path.join(" ")), width, ink);
            line.at([left, top]).during(last as u64..)
        };
        (0..steps).step_by(stride).map(part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_of_any_length_is_small_and_unbroken() {
        for steps in [0_u32, 1, 5000, 5001, 1_000_003] {
            let points = (0..=steps).map(|step| [f64::from(step), 0.0]).collect_vec();
            let (mut reached, mut bytes) = (0, 0);
            for piece in Piece::trail(&points, 1.0, Ink::Text) {
                let length = piece.during.start - reached;
                assert_eq!(piece.at[0].to_string(), reached.to_string());
                assert!(piece.look.contains(&format!(" {length} 0\"")));
                (reached, bytes) = (piece.during.start, bytes + piece.look.len());
            }
            assert!(reached == u64::from(steps) && bytes < 500_000);
        }
    }
}
