//! Makes a Sudoku with one solution. It fills a grid at random, and then takes away each clue that
//! the others imply. Give it a number as a seed.

use statewalk::constraint::Model;
use statewalk::{Error, Search};

fn main() -> Result<(), Error> {
    let seed = std::env::args().nth(1).and_then(|word| word.parse().ok()).unwrap_or(1);
    let mut rules = Model::builder();
    let cells = rules.variables(81, 1..=9);
    for group in 0..9 {
        let corner = group / 3 * 27 + group % 3 * 3;
        rules.all_different((0..9).map(|at| cells[9 * group + at]));
        rules.all_different((0..9).map(|at| cells[9 * at + group]));
        rules.all_different((0..9).map(|at| cells[corner + at / 3 * 9 + at % 3]));
    }
    rules.seed(seed);
    let rules = rules.build()?;

    // Only the learning engine reads the seed.
    let search = Search::new().threads(1);
    let filled = search.clone().strategy(statewalk::Strategy::Learning).solve(&rules)?;
    let digits = rules.values(filled.solution().expect("an empty grid has solutions"));

    let mut clues = cells.clone();
    let mut order = cells.clone();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    for cell in order {
        let mut puzzle = rules.to_builder();
        puzzle.all_of(clues.iter().filter(|&&it| it != cell).map(|&it| it.is(digits[it])));
        if search.clone().count_limit(2).count(&puzzle.build()?)?.to_u128() == Some(1) {
            clues.retain(|&it| it != cell);
        }
    }

    for row in cells.chunks(9) {
        let show = |cell| if clues.contains(cell) { digits[*cell].to_string() } else { ".".into() };
        println!("{}", row.iter().map(show).collect::<Vec<_>>().join(" "));
    }
    // No Sudoku with fewer than 17 clues has only one solution.
    assert!((17..40).contains(&clues.len()));
    Ok(())
}

#[test]
fn runs() {
    main().unwrap();
}
