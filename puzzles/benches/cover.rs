//! `ExactCover` beside the crate `xcov`, which has one thread. Both count every solution, from the
//! same lists of items and options, with no symmetry declared.
//!
//! The Sudokus are random relabellings of one puzzle of each kind. The variables `HARDEST` and
//! `FEWEST_CLUES` may name files to use in their place, with 81 characters on each line.

mod support;

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use statewalk::Search;
use statewalk::constraint::ExactCover;
use support::{is_selected, measure, report, requested_case};
use xcov::{DlxBuilder, ExactCoverProblem, MrvExactCoverSearch};

/// From the Sudoku players' forum's list of the hardest, of June 2011.
const HARDEST: &str =
    "........8..3...4...9..2..6.....79.......612...6.5.2.7...8...5...1.....2.4.5.....3";
/// From Gordon Royle's list of puzzles with 17 clues.
const FEWEST_CLUES: &str =
    "................12..3.45...............1.6..7.54.8...3......5.....2.....2..7....9";

fn main() {
    if let Some(case) = requested_case() {
        return run(&case);
    }
    for (name, title, expected) in [
        ("pentominoes", "Pentominoes in 12 by 5", Some(4040)),
        ("queens", "14 queens", Some(365_596)),
        ("langford", "Langford pairs of 12", Some(216_288)),
        ("HARDEST", "The hardest Sudokus", None),
        ("FEWEST_CLUES", "Sudokus of 17 clues", None),
    ] {
        if is_selected(if expected.is_some() { name } else { "sudoku" }) {
            let [peer, one, two] =
                measure(&[0, 1, 2].map(|threads| format!("{name} {threads}")), expected);
            println!(
                "{title}: xcov {:.3} s, statewalk {:.3} s and {:.3} s",
                peer.seconds, one.seconds, two.seconds
            );
            let [one, two] = [one, two].map(|ours| peer.seconds / ours.seconds);
            println!(
                "  {one:.1} and {two:.1} times as fast, on one thread and two (targets: 2 and 3.5)"
            );
        }
    }
    if is_selected("growth") {
        let cases = ["10000 1", "100000 1", "100000 2"].map(|case| format!("chain{case}"));
        let [small, large, two] = measure(&cases, Some(1));
        let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
        println!(
            "A chain of 100,000 items: {:.2} s, and {:.2} s on two threads",
            large.seconds, two.seconds
        );
        println!(
            "  {time:.1} times the time of 10,000, and {memory:.1} times the memory (target: 15 at most)"
        );
        let [small, large] = ["50x80", "200x200"].map(seconds_to_begin_packing);
        println!("Pentominoes on 200 by 200 are ready to search in {large:.2} s");
        println!(
            "  {:.1} times the time of a tenth of the cells (target: 15 at most)",
            large / small
        );
    }
}

fn seconds_to_begin_packing(board: &str) -> f64 {
    let mut solve = std::process::Command::new(env!("CARGO_BIN_EXE_statewalk"));
    solve.args(["solve", "packing", "--repeat", "--node-limit", "1", "--board", board]);
    let start = std::time::Instant::now();
    assert_eq!(solve.output().unwrap().status.code(), Some(3), "it stops at the limit");
    start.elapsed().as_secs_f64()
}

/// No threads stands for `xcov`.
fn run(case: &str) {
    let (name, threads) = case.split_once(' ').expect("a name and a number of threads");
    let threads = threads.parse().expect("a number of threads");
    if let Some(items) = name.strip_prefix("chain") {
        let chain = chain(items.parse().expect("a number of items"));
        let search = Search::new().objective(statewalk::Objective::Any).threads(threads);
        return report(|| search.solve(&chain.build()).unwrap().solution().is_some().into());
    }
    let instance = match name {
        "pentominoes" => pentominoes(12, 5),
        "queens" => queens(14),
        "langford" => langford(12),
        "HARDEST" => return count_sudokus(&sudokus(name, HARDEST, 500), threads),
        _ => return count_sudokus(&sudokus(name, FEWEST_CLUES, 20_000), threads),
    };
    report(|| match threads {
        0 => instance.by_xcov(instance.options.iter()),
        _ => count(&instance.build(), threads),
    });
}

fn count(cover: &ExactCover, threads: usize) -> u64 {
    Search::new().threads(threads).count(cover).unwrap().to_u128().unwrap() as u64
}

/// Items are numbered from 1, the primary ones first, and each option lists its own in order.
struct Instance {
    primary: usize,
    secondary: usize,
    options: Vec<Vec<usize>>,
}

impl Instance {
    fn build(&self) -> ExactCover {
        let mut builder = ExactCover::builder();
        builder.primary(1..=self.primary).unwrap();
        builder.secondary(self.primary + 1..=self.primary + self.secondary).unwrap();
        for option in &self.options {
            builder.option(option.iter().copied()).unwrap();
        }
        builder.build().unwrap()
    }

    fn by_xcov<'a>(&self, options: impl Iterator<Item = &'a Vec<usize>>) -> u64 {
        let mut builder = DlxBuilder::new(self.primary, self.secondary);
        for option in options {
            builder.add_option(option);
        }
        let mut search = MrvExactCoverSearch::new(builder.build());
        std::iter::from_fn(|| search.search().then_some(())).count() as u64
    }
}

/// Each item alone, and paired with each of the next nine. It takes no backtracking.
fn chain(items: usize) -> Instance {
    let option = |(item, gap)| {
        (item + gap <= items).then(|| [item, item + gap].into_iter().dedup().collect())
    };
    Instance {
        primary: items,
        secondary: 0,
        options: iproduct!(1..=items, 0..10).filter_map(option).collect(),
    }
}

fn pentominoes(long: usize, short: usize) -> Instance {
    let drawings = ".## ##. .#.,#####,#### #,## .###,### ##,### .# .#,#.# ###,# # ###,# ## .##,.# ### .#,#### .#,## .# .##";
    let mut options = Vec::new();
    for (piece, drawing) in (1..).zip(drawings.split(',')) {
        let cells = drawing
            .split(' ')
            .enumerate()
            .flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| [y, x]));
        let forms: BTreeSet<Vec<_>> = iproduct!([0, 1], [0, 4], [0, 4])
            .map(|(axis, down, across): (usize, usize, usize)| {
                let turned = cells
                    .clone()
                    .map(|cell| [cell[axis].abs_diff(down), cell[1 - axis].abs_diff(across)])
                    .collect_vec();
                let [top, left] =
                    [0, 1].map(|axis| turned.iter().map(|cell| cell[axis]).min().unwrap());
                turned.iter().map(|[y, x]| [y - top, x - left]).sorted().collect()
            })
            .collect();
        for (form, top, left) in iproduct!(&forms, 0..long, 0..short) {
            if form.iter().all(|[y, x]| top + y < long && left + x < short) {
                let cells = form.iter().map(|[y, x]| 13 + (top + y) * short + left + x);
                options.push([piece].into_iter().chain(cells).collect());
            }
        }
    }
    Instance { primary: 12 + long * short, secondary: 0, options }
}

/// The middle rows and columns come first, as Knuth advises.
fn queens(size: usize) -> Instance {
    let line = |at: usize| 1 + 2 * ((2 * at + 1).abs_diff(size) - usize::from(2 * at < size));
    let option = |(y, x)| {
        [line(y), line(x) + 1, 2 * size + 1 + y + x, 5 * size - 1 + y - x]
            .into_iter()
            .sorted()
            .collect()
    };
    Instance {
        primary: 2 * size,
        secondary: 4 * size - 2,
        options: iproduct!(0..size, 0..size).map(option).collect(),
    }
}

fn langford(pairs: usize) -> Instance {
    let places =
        |gap| (pairs + 1..3 * pairs - gap).map(move |first| vec![gap, first, first + gap + 1]);
    Instance { primary: 3 * pairs, secondary: 0, options: (1..=pairs).flat_map(places).collect() }
}

/// Each puzzle as the options of its clues, where digit `d` in cell `c` is option `9 * c + d`.
fn sudokus(variable: &str, pattern: &str, copies: usize) -> Vec<Vec<usize>> {
    let clues = |line: &str| {
        let digits = line.bytes().enumerate().filter(|(_, digit)| (b'1'..=b'9').contains(digit));
        digits.map(|(cell, digit)| 9 * cell + usize::from(digit - b'1')).collect_vec()
    };
    if let Ok(file) = std::env::var(variable) {
        return std::fs::read_to_string(file)
            .unwrap()
            .lines()
            .map(clues)
            .cycle()
            .take(copies)
            .collect();
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let relabel = |_| {
        let [rows, columns, digits] = [(); 3].map(|()| {
            let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
            rng.shuffle(&mut bands);
            for band in &mut bands {
                rng.shuffle(band);
            }
            bands.concat()
        });
        clues(pattern)
            .iter()
            .map(|at| 81 * rows[at / 81] + 9 * columns[at / 9 % 9] + digits[at % 9])
            .collect()
    };
    (0..copies).map(relabel).collect()
}

/// Threads share the puzzles. `xcov` gets only the options that the clues leave.
fn count_sudokus(puzzles: &[Vec<usize>], threads: usize) {
    let option = |(y, x, digit): (usize, usize, usize)| {
        vec![
            1 + 9 * y + x,
            82 + 9 * y + digit,
            163 + 9 * x + digit,
            244 + 9 * (y / 3 * 3 + x / 3) + digit,
        ]
    };
    let empty = Instance {
        primary: 324,
        secondary: 0,
        options: iproduct!(0..9, 0..9, 0..9).map(option).collect(),
    };
    let by_xcov = |clues: &Vec<usize>| {
        let (given, mut is_taken) = (clues.iter().map(|&clue| &empty.options[clue]), [false; 325]);
        given.clone().flatten().for_each(|&item| is_taken[item] = true);
        let left = empty.options.iter().filter(|option| !option.iter().any(|&item| is_taken[item]));
        empty.by_xcov(given.chain(left))
    };
    report(|| {
        if threads == 0 {
            return puzzles.iter().map(by_xcov).sum();
        }
        let empty = empty.build();
        let solutions = |clues: &Vec<usize>| count(&empty.given(clues.iter().copied()).unwrap(), 1);
        std::thread::scope(|scope| {
            let share = |first| {
                scope.spawn(move || {
                    puzzles[first..].iter().step_by(threads).map(solutions).sum::<u64>()
                })
            };
            (0..threads)
                .map(share)
                .collect_vec()
                .into_iter()
                .map(|thread| thread.join().unwrap())
                .sum()
        })
    });
}
