//! The benchmark's models. An instance is rows of numbers, which the peers read too.

use itertools::Itertools;
use statewalk::constraint::{Model, ModelBuilder, Sum, Task, Variable};

pub(crate) type Rows = Vec<Vec<i64>>;

pub(crate) fn state(kind: &str, rows: &Rows) -> Model {
    let mut model = Model::builder();
    match kind {
        "shop-sums" => job_shop(&mut model, rows, false),
        "shop" => job_shop(&mut model, rows, true),
        "nonogram" => nonogram(&mut model, rows),
        "loop" => slitherlink(&mut model, rows),
        _ => knapsack(&mut model, rows),
    }
    model.build().expect("the model is well formed")
}

/// A row for each job, of machines and durations. Without `no_overlap`, each pair of tasks on a
/// machine has a boolean and two inequalities.
fn job_shop(model: &mut ModelBuilder, jobs: &Rows, uses_no_overlap: bool) {
    let horizon: i64 = jobs.iter().flat_map(|job| job.iter().skip(1).step_by(2)).sum();
    let (end, mut machines) = (model.variable(0..=horizon), vec![Vec::new(); jobs[0].len() / 2]);
    for job in jobs {
        let mut ready = Sum::from(0);
        for (&machine, &duration) in job.iter().tuples() {
            let start = model.variable(0..=horizon);
            model.at_least(start, std::mem::replace(&mut ready, start + duration));
            machines[machine.unsigned_abs() as usize].push((start, duration));
        }
        model.at_least(end, ready);
    }
    for tasks in machines {
        if uses_no_overlap {
            model.no_overlap(tasks.iter().map(|&(start, duration)| Task::new(start, duration)));
            continue;
        }
        for (place, &(a, a_takes)) in tasks.iter().enumerate() {
            for &(b, b_takes) in &tasks[..place] {
                let is_first = model.boolean();
                model.at_most(a + a_takes, b + horizon * (1 - is_first));
                model.at_most(b + b_takes, a + horizon * is_first);
            }
        }
    }
    model.minimize(end);
}

/// The clues of a square's rows, and then of its columns. Each line is a chain of tables, from a
/// state and a cell to the next state.
fn nonogram(model: &mut ModelBuilder, clues: &Rows) {
    let side = clues.len() / 2;
    let cells = model.booleans(side * side);
    for (line, clue) in clues.iter().enumerate() {
        // A state is a place in this pattern, whose gaps may repeat.
        let runs = clue
            .iter()
            .filter(|&&run| run > 0)
            .flat_map(|&run| (0..=run).map(move |at| i64::from(at < run)));
        let pattern = [0].into_iter().chain(runs).collect_vec();
        let stays = (0..).zip(&pattern).filter(|it| *it.1 == 0).map(|(at, _)| [at, 0, at]);
        let moves = (0..).zip(&pattern[1..]).map(|(at, &cell)| [at, cell, at + 1]);
        let (rows, last) =
            (stays.chain(moves).collect_vec(), (pattern.len() as u64).cast_signed() - 1);
        let mut state = model.variable(0..=0);
        for at in 0..side {
            let cell =
                if line < side { cells[line * side + at] } else { cells[at * side + line - side] };
            let next = model.variable(0..=last);
            model.table(&[state, cell, next], &rows);
            state = next;
        }
        model.at_least(state, last - 1);
    }
}

/// For each cell of a square, how many of its sides the loop takes, or -1.
fn slitherlink(model: &mut ModelBuilder, clues: &Rows) {
    let side = clues.len() + 1;
    let (points, mut edges) = (model.booleans(side * side), Vec::new());
    let (mut meeting, mut beside) =
        (vec![Sum::from(0); side * side], vec![Sum::from(0); side * side]);
    for (point, step) in (0..side * side).cartesian_product([1, side]) {
        if point + step < side * side && (step == side || (point + 1) % side > 0) {
            let edge: Variable = model.boolean();
            edges.push((point, point + step, edge));
            for end in [point, point + step] {
                meeting[end] = meeting[end].clone() + edge;
            }
            // A cell goes by its top left corner.
            for cell in [Some(point), point.checked_sub(side + 1 - step)].into_iter().flatten() {
                beside[cell] = beside[cell].clone() + edge;
            }
        }
    }
    for (point, (edges, sides)) in meeting.into_iter().zip(beside).enumerate() {
        model.equal(edges, 2 * points[point]);
        if let Some(&clue @ 0..) = clues.get(point / side).and_then(|row| row.get(point % side)) {
            model.equal(sides, clue);
        }
    }
    model.connected(&points, edges);
}

/// The weights, and the worths. It holds half of the weight.
fn knapsack(model: &mut ModelBuilder, rows: &Rows) {
    let taken = model.booleans(rows[0].len());
    let total = |each: &[i64]| taken.iter().zip(each).map(|(it, &one)| it * one).sum::<Sum>();
    model.at_most(total(&rows[0]), rows[0].iter().sum::<i64>() / 2);
    model.maximize(total(&rows[1]));
}
