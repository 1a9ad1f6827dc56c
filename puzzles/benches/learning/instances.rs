//! Seeded instances of each model.

use fastrand::Rng;
use itertools::Itertools;

use crate::models::Rows;

/// Each job visits every machine, in a random order.
pub(crate) fn job_shop(jobs: usize, machines: i64, random: &mut Rng) -> Rows {
    let job = |_| {
        let mut order = (0..machines).collect_vec();
        random.shuffle(&mut order);
        order.into_iter().flat_map(|machine| [machine, random.i64(1..100)]).collect()
    };
    (0..jobs).map(job).collect()
}

/// The clues of a picture in which two cells in five are filled.
pub(crate) fn nonogram(side: usize, random: &mut Rng) -> Rows {
    let cells = (0..side * side).map(|_| random.u8(..5) < 2).collect_vec();
    let rows = (0..side).map(|y| (0..side).map(|x| cells[y * side + x]).collect_vec());
    let columns = (0..side).map(|x| (0..side).map(|y| cells[y * side + x]).collect_vec());
    let clue = |line: Vec<bool>| {
        let runs = line.split(|cell| !cell).filter(|run| !run.is_empty());
        runs.map(|run| (run.len() as u64).cast_signed()).pad_using(1, |_| 0).collect()
    };
    rows.chain(columns).map(clue).collect()
}

/// The loop goes round a region that grows as a thin tree. Half of the cells keep their clues.
pub(crate) fn slitherlink(side: usize, random: &mut Rng) -> Rows {
    let width = side + 2;
    let mut inside = vec![false; width * width];
    inside[width / 2 * (width + 1)] = true;
    let ring = |at: usize| {
        let (above, below) = (at - width, at + width);
        [above, above + 1, at + 1, below + 1, below, below - 1, at - 1, above - 1]
    };
    for _ in 0..100 * side * side {
        let at = random.usize(1..=side) * width + random.usize(1..=side);
        let around = ring(at).map(|cell| inside[cell]);
        let changes = (0..8).filter(|&it| around[it] != around[(it + 1) % 8]).count();
        inside[at] |= changes == 2 && around.iter().step_by(2).filter(|&&it| it).count() == 1;
    }
    let mut clue = |at: usize| {
        let sides =
            ring(at).into_iter().step_by(2).map(|cell| i64::from(inside[cell] != inside[at]));
        if random.bool() { sides.sum() } else { -1 }
    };
    (1..=side).map(|y| (1..=side).map(|x| clue(y * width + x)).collect()).collect()
}

/// Weights up to 1,000, each with the worth that a function gives it.
pub(crate) fn knapsack(things: usize, worth: fn(i64, &mut Rng) -> i64, random: &mut Rng) -> Rows {
    let weights = (0..things).map(|_| random.i64(1..=1000)).collect_vec();
    let worths = weights.iter().map(|&weight| worth(weight, random)).collect();
    vec![weights, worths]
}
