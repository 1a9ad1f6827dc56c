//! Models with known answers, hard cases, and what the builder refuses.

use itertools::Itertools;
use statewalk::constraint::{Choice, ExactCover, Model, ModelBuilder, Sum, Variable};
use statewalk::{Objective, Search, Status};

fn queens(size: usize) -> (ModelBuilder, Vec<Variable>) {
    let mut model = Model::builder();
    let columns = model.variables(size, 0..i64::try_from(size).unwrap());
    for slope in [-1, 0, 1] {
        model.all_different(columns.iter().zip(0..).map(|(column, row)| column + slope * row));
    }
    (model, columns)
}

fn count(state: impl FnOnce(&mut ModelBuilder)) -> Option<u128> {
    let mut model = Model::builder();
    state(&mut model);
    Search::new().node_limit(100_000).count(&model.build().unwrap()).unwrap().to_u128()
}

fn refusal(state: impl FnOnce(&mut ModelBuilder)) -> String {
    let mut model = Model::builder();
    state(&mut model);
    model.build().unwrap_err().to_string()
}

/// The figures are those of OEIS A000170.
#[test]
fn queens_are_counted() {
    for (size, expected) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92, 352]) {
        let model = queens(size).0.build().unwrap();
        assert_eq!(Search::new().count(&model).unwrap().to_u128(), Some(expected));
    }
}

/// The figures are those of OEIS A000170 and A002562.
#[test]
fn symmetries_keep_the_count_and_give_the_classes() {
    for (size, every, classes) in
        [(1, 1, 1), (3, 0, 0), (4, 2, 1), (5, 10, 2), (8, 92, 12), (9, 352, 46)]
    {
        let (mut model, columns) = queens(size);
        let last = i64::try_from(size).unwrap() - 1;
        model.symmetry(move |row, column| (row, last - column));
        model.symmetry(move |row, column| {
            (columns[usize::try_from(column).unwrap()], i64::try_from(row.index()).unwrap())
        });
        let model = model.build().unwrap();
        let count = |search: Search| search.count(&model).unwrap().to_u128();
        assert_eq!(count(Search::new()), Some(every));
        assert_eq!(count(Search::new().symmetry(false)), Some(every));
        assert_eq!(count(Search::new().distinct(true)), Some(classes));
    }
}

#[test]
fn restarts_place_many_queens_with_little_search() {
    for size in [88, 97, 130, 200] {
        let (model, columns) = queens(size);
        let model = model.build().unwrap();
        let search = Search::new().objective(Objective::Any).threads(1).node_limit(10_000);
        let values = model.values(search.solve(&model).unwrap().solution().unwrap());
        for slope in [-1, 0, 1] {
            assert!(columns.iter().zip(0..).map(|(&x, row)| values[x] + slope * row).all_unique());
        }
    }
}

#[test]
fn a_huge_domain_is_halved() {
    let mut model = Model::builder();
    let [x, y] =
        [(); 2].map(|()| model.variable(-100_000_000_000_000_000..=100_000_000_000_000_000));
    model.equal(x + y, 123_456_789_012_345);
    model.at_most(2 * x, 3 * y);
    model.not_equal(x, 74_074_073_407_407);
    model.maximize(x);
    let model = model.build().unwrap();
    let outcome = Search::new().node_limit(1000).solve(&model).unwrap();
    assert_eq!(outcome.status(), Status::Optimal);
    assert_eq!(model.values(outcome.solution().unwrap())[x], 74_074_073_407_406);
}

#[test]
fn bounds_that_converge_slowly_obey_the_limits_and_prove_nothing_false() {
    let cycle = |most: i64| {
        let mut model = Model::builder();
        let [x, y] = [(); 2].map(|()| model.variable(0..=most));
        model.at_most(x + 1, y);
        model.at_most(y + 1, x);
        Search::new().node_limit(200).solve(&model.build().unwrap()).unwrap().status()
    };
    assert_eq!([cycle(20_000), cycle(1 << 50)], [Status::Unsolvable, Status::Stopped]);
}

#[test]
fn counting_and_divisibility_refute_without_search() {
    for pigeons in [30, 300] {
        let crowd = |model: &mut ModelBuilder| {
            let holes = model.variables(pigeons, 1..i64::try_from(pigeons).unwrap());
            model.all_different(holes);
        };
        assert_eq!(count(crowd), Some(0));
    }
    let odd = |model: &mut ModelBuilder| {
        let halves = model.variables(40, 0..1000);
        model.equal(2 * halves.iter().sum::<Sum>(), 10_001);
    };
    assert_eq!(count(odd), Some(0));
}

/// A domain of one word has a bit for each value modulo 64.
#[test]
fn values_that_are_a_word_apart_differ() {
    let apart = |model: &mut ModelBuilder| {
        let all = model.variables(3, 0..3);
        model.all_different([all[0] - 64, all[1] + 0, all[2] + 64]);
    };
    assert_eq!(count(apart), Some(27));
}

#[test]
fn degenerate_models_have_the_plain_answer() {
    assert_eq!(count(|_| {}), Some(1));
    assert_eq!(count(|model| _ = model.variable(3..3)), Some(0));
    assert_eq!(count(|model| model.equal(1, 2)), Some(0));
    assert_eq!(count(|model| model.all_different([1, 2, 1])), Some(0));
    assert_eq!(count(|model| model.predicate(&[], |_| false)), Some(0));
    assert_eq!(count(|model| model.table(&[], [[0; 0]])), Some(1));
    assert_eq!(count(|model| model.minimize(7)), Some(1));
    let extremes = |model: &mut ModelBuilder| {
        let x = model.variable(-5..5);
        model.table(&[x], [[i64::MIN], [4], [i64::MAX]]);
    };
    assert_eq!(count(extremes), Some(1));
}

#[test]
fn what_cannot_be_computed_is_refused() {
    assert!(refusal(|model| _ = model.variable(0..)).contains("index 0 has values beyond"));
    let large = refusal(|model| {
        let x = model.variable(0..1 << 40);
        model.equal(x, 1);
        model.equal(x * (1 << 30), 1);
    });
    assert_eq!(large, "constraint 2 has a sum that can pass ±10^18");
    let wrapped = refusal(|model| model.maximize(Sum::from(1 << 32) * (1 << 32)));
    assert_eq!(wrapped, "the objective has a sum that can pass ±10^18");
    let ragged = refusal(|model| {
        let pair = model.variables(2, 0..3);
        model.table(&pair, [vec![0, 1], vec![2]]);
    });
    assert_eq!(ragged, "constraint 1 needs rows of length 2, but row 2 has 1");
    let collapsing = refusal(|model| {
        model.variable(0..3);
        model.symmetry(|x, _| (x, 0));
    });
    assert_eq!(collapsing, "symmetry 1 does not permute the variables' values");
    let foreign = Model::builder().variable(0..3);
    let mixed = refusal(|model| {
        let own = model.variable(0..3);
        model.equal(foreign, own);
    });
    assert_eq!(mixed, "constraint 1 has a variable of another model");
    let ambiguous = refusal(|model| model.regular([0], 0, [(0, 0, 0), (0, 0, 1)], [0]));
    assert_eq!(ambiguous, "constraint 1 has two transitions from state 0 for the symbol 0");
}

#[test]
fn a_model_that_is_reopened_keeps_its_variables_apart_from_its_siblings() {
    let (model, columns) = queens(6);
    let model = model.build().unwrap();
    let [mut first, mut second] = [model.to_builder(), model.to_builder()];
    let (flag, _) = (first.boolean(), second.boolean());
    first.iff(flag).equal(columns[0], 1);
    first.all_of([flag]);
    assert_eq!(Search::new().count(&first.build().unwrap()).unwrap().to_u128(), Some(1));
    second.all_of([flag]);
    assert!(second.build().is_err());
}

#[test]
fn a_choice_is_read_from_its_text() {
    let columns = queens(4).1;
    let find = |name: &str| columns.get(name.strip_prefix('x')?.parse::<usize>().ok()?).copied();
    for (choice, text) in [
        (Choice::new(columns[1], 3..=3), "x1=3"),
        (Choice::new(columns[3], -2..=-1), "x3=-2..-1"),
        (Choice::objective(7..=7), "$objective=7"),
    ] {
        assert_eq!((choice.to_string().as_str(), Choice::read(text, find)), (text, Ok(choice)));
    }
    assert_eq!(Choice::new(columns[0], 0..=2).named(|_| "row"), "row=0..2");
    assert_eq!(Choice::read(" x2 = 1 ", find), Ok(Choice::new(columns[2], 1..=1)));
    assert_eq!(Choice::read("x4=1", find), Err("nothing is called x4".to_owned()));
    assert!(["x1", "x1=", "x1=1..", "x1=one"].iter().all(|it| Choice::read(it, find).is_err()));
}

#[test]
fn a_count_of_covers_that_branches_by_its_failures_agrees_with_the_list_in_less_work() {
    let mut sudoku = ExactCover::builder();
    sudoku.primary(0..324).unwrap();
    for (row, column, digit) in itertools::iproduct!(0..9, 0..9, 0..9) {
        let units = [row, 9 + column, 18 + row / 3 * 3 + column / 3];
        let digits = units.map(|unit| 81 + 9 * unit + digit);
        sudoku.option(digits.into_iter().chain([9 * row + column])).unwrap();
    }
    let (sudoku, search) = (sudoku.build().unwrap(), Search::new().threads(1));
    let (mut counting, mut listing) = (0, 0);
    for seed in 0..20 {
        let (mut random, mut puzzle) = (fastrand::Rng::with_seed(seed), sudoku.clone());
        // Clues are added for as long as they leave many solutions.
        loop {
            let Ok(harder) = puzzle.given([random.usize(..729)]) else { continue };
            match search.clone().count_limit(100).count(&harder).unwrap().to_u128() {
                Some(0) => {}
                Some(100) => puzzle = harder,
                _ => break puzzle = harder,
            }
        }
        let (count, mut list) =
            (search.count(&puzzle).unwrap(), search.solutions(&puzzle).unwrap());
        assert_eq!(count.to_u128(), Some(list.by_ref().count() as u128), "seed {seed}");
        counting += count.stats().expanded();
        listing += list.stats().expanded();
    }
    assert!(counting < listing, "{counting} against {listing}");
}
