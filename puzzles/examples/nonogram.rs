//! A nonogram as a `Model`: an automaton reads each row and column. It is solved, and then proved
//! to have no other solution.

use statewalk::Search;
use statewalk::constraint::{Model, ModelBuilder, Variable};

/// The lengths of the runs of filled cells, in each row and in each column.
const ROWS: [&[usize]; 7] = [&[1], &[2], &[3], &[1], &[7], &[5], &[3]];
const COLUMNS: [&[usize]; 7] = [&[1], &[2], &[3], &[7], &[2, 3], &[1, 2], &[1]];

fn has_runs(model: &mut ModelBuilder, line: impl Iterator<Item = Variable>, runs: &[usize]) {
    // The runs 2 and 1 make the pattern 0 1 1 0 1 0. A state is a place in it, and a 0 may repeat.
    let mut pattern = vec![0];
    for &run in runs {
        pattern.extend(vec![1; run]);
        pattern.push(0);
    }
    let last = pattern.len() - 1;
    let stays = (0..=last).filter(|&at| pattern[at] == 0).map(|at| (at, 0, at));
    let moves = (0..last).map(|at| (at, pattern[at + 1], at + 1));
    model.regular(line, 0, stays.chain(moves), [last.saturating_sub(1), last]);
}

fn main() -> Result<(), statewalk::Error> {
    let mut model = Model::builder();
    let grid = ROWS.map(|_| model.booleans(COLUMNS.len()));
    for (row, runs) in grid.iter().zip(ROWS) {
        has_runs(&mut model, row.iter().copied(), runs);
    }
    for (x, runs) in COLUMNS.into_iter().enumerate() {
        has_runs(&mut model, grid.iter().map(|row| row[x]), runs);
    }
    let model = model.build()?;

    let solution = Search::new().solve(&model)?.into_solution().expect("the clues fit");
    let values = model.values(&solution);
    for row in &grid {
        let cells = row.iter().map(|&cell| if values[cell] == 1 { "##" } else { " ." });
        println!("{}", cells.collect::<String>());
    }
    assert_eq!(Search::new().count_limit(2).count(&model)?.to_u128(), Some(1));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
