//! Models that need learning, on one thread and with the default strategy. The times include
//! stating the model.
//!
//! With `PEERS` set to a Python that has `peers/requirements.txt`, each instance is also given to
//! Chuffed, which `MiniZinc` must know, or to CP-SAT. With `INSTANCE` set to a file of rows of
//! numbers, the sections that are named run on that.

mod instances;
mod models;

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use fastrand::Rng;
use itertools::Itertools;
use models::Rows;
use statewalk::{Search, Status};

const SEEDS: u64 = 5;

/// A name, a model, what makes its instances, and the most times its peer's time that it may take.
type Section = (&'static str, &'static str, fn(&mut Rng) -> Rows, f64);

const SECTIONS: [Section; 7] = [
    ("shop-sums", "shop-sums", |it| instances::job_shop(10, 5, it), 4.0),
    ("shop", "shop", |it| instances::job_shop(12, 12, it), 2.0),
    ("nonogram", "nonogram", |it| instances::nonogram(25, it), 4.0),
    ("loop", "loop", |it| instances::slitherlink(20, it), 1.0),
    ("knapsack", "knapsack", |it| instances::knapsack(50, |_, it| it.i64(1..=1000), it), 50.0),
    (
        "knapsack-near",
        "knapsack",
        |it| instances::knapsack(50, |w, it| w + it.i64(0..=200), it),
        50.0,
    ),
    ("knapsack-tied", "knapsack", |it| instances::knapsack(50, |w, _| w + 100, it), 50.0),
];

fn main() {
    let names = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect_vec();
    let given = std::env::var("INSTANCE").ok().map(|path| {
        let text = std::fs::read_to_string(path).expect("the instance can be read");
        let row =
            |line: &str| line.split_whitespace().map(|it| it.parse().expect("a number")).collect();
        vec![text.lines().map(row).collect::<Rows>()]
    });
    for (name, kind, generate, target) in SECTIONS {
        if !names.is_empty() && !names.iter().any(|it| it == name) {
            continue;
        }
        let generated = || (0..SEEDS).map(|seed| generate(&mut Rng::with_seed(seed))).collect();
        let mut ratios = Vec::new();
        for rows in given.clone().unwrap_or_else(generated) {
            let (answer, seconds) = ours(kind, &rows);
            print!("{name}: {answer}, in {seconds:.4} s");
            if let Some((peer, theirs, took)) = peer(kind, &rows) {
                assert_eq!(answer, theirs, "the answer of {peer}");
                print!("; {peer} {took:.4} s");
                ratios.push(seconds / took);
            }
            println!();
        }
        if !ratios.is_empty() {
            let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
            println!("{name}: {mean:.2} times the peer's time (target: under {target})");
        }
    }
}

/// The optimum, or the number of solutions up to two of a nonogram and up to one of a loop.
fn ours(kind: &str, rows: &Rows) -> (i64, f64) {
    let began = Instant::now();
    let (model, search) = (models::state(kind, rows), Search::new().threads(1).time_limit(None));
    let answer = if kind == "nonogram" {
        search.count_limit(2).count(&model).unwrap().to_u128().unwrap().try_into().unwrap()
    } else {
        let outcome = search.solve(&model).unwrap();
        assert_eq!(outcome.status(), Status::Optimal);
        if kind == "loop" { 1 } else { model.objective_value(outcome.cost().unwrap()) }
    };
    (answer, began.elapsed().as_secs_f64())
}

fn peer(kind: &str, rows: &Rows) -> Option<(String, i64, f64)> {
    let mut command = Command::new(std::env::var_os("PEERS")?);
    command.args([concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/constraints.py"), kind]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Python runs");
    write!(child.stdin.take().unwrap(), "{rows:?}").expect("the peer reads its instance");
    let text = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    let (peer, answer, seconds) =
        text.split_whitespace().collect_tuple().expect("the peer answers");
    Some((peer.to_owned(), answer.parse().unwrap(), seconds.parse().unwrap()))
}
