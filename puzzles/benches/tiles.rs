//! Tiles: the time to prove hard bags and to lay large ones, and the share of skewed bags proved.

#[path = "../tests/tiles/skewed.rs"]
mod skewed;
mod support;
#[path = "../tests/tiles/table.rs"]
mod table;

use std::time::Duration;

use fastrand::Rng;
use statewalk::{Objective, Outcome, Search, Status};
use statewalk_puzzles::tiles::{Chain, Tile, Tiles};
use support::{is_selected, measure, report, requested_case};
use table::{Row, rows};

const HARD: &str = include_str!("../tests/data/tiles_hard.tsv");
const LARGE: &str = include_str!("../tests/data/tiles_large.tsv");

fn main() {
    if let Some(tiles) = requested_case() {
        let bag = first_of_size(tiles.parse().expect("a case is a number of tiles"));
        return report(|| solve(&bag, false, 2).cost().unwrap_or(0).into());
    }
    for (name, section) in
        [("hard", hard as fn()), ("large", large), ("scale", scale), ("skewed", skewed)]
    {
        if is_selected(name) {
            section();
        }
    }
}

fn solve(row: &Row, overlap: bool, seconds: u64) -> Outcome<Chain, Tile, u32> {
    let tiles = Tiles::new(row.bag()).allow_overlap(overlap);
    let tiles = row.board().into_iter().fold(tiles, |tiles, (x, y)| tiles.on_board(x, y));
    let search = Search::new().objective(Objective::Longest);
    search.time_limit(Duration::from_secs(seconds)).solve(&tiles).expect("the search runs")
}

fn first_of_size(tiles: u32) -> Row {
    rows(LARGE).find(|row| row.number("tiles") == tiles).expect("the table has such a bag")
}

fn print_times(mut times: Vec<Duration>) {
    times.sort();
    let (median, slowest) = (times[times.len() / 2], times[times.len() - 1]);
    println!("  median {median:.1?}, slowest {slowest:.1?}");
}

fn hard() {
    let (mut times, mut proved) = (Vec::new(), 0);
    println!("Hard bags whose optimum the table lacks, within 3 s:");
    for row in rows(HARD) {
        let (outcome, best) = (solve(&row, false, 3), row.number("best"));
        let (length, bound) = (outcome.cost().unwrap_or(0), outcome.bound().unwrap_or(0));
        assert!(bound >= best, "the bound is below a known chain of {}", row.bag());
        if row.number("proven") == 1 {
            assert!(length <= best, "the chain beats the optimum of {}", row.bag());
            proved += usize::from(outcome.status() == Status::Optimal);
            times.push(outcome.stats().elapsed());
        } else {
            let time = outcome.stats().elapsed();
            println!("  the table has {best}; ours is {length}, with bound {bound}, in {time:.1?}");
        }
    }
    println!("Hard bags of known optimum: {proved} of {} proved within 3 s", times.len());
    print_times(times);
}

fn large() {
    for (overlap, rule) in [(false, "default rule"), (true, "overlap allowed")] {
        let (mut times, mut reached) = (Vec::new(), 0);
        for row in rows(LARGE) {
            let outcome = solve(&row, overlap, 2);
            let (length, most) = (outcome.cost().unwrap_or(0), row.number("count_bound"));
            assert!((row.number("at_least")..=most).contains(&length), "{length}: {}", row.bag());
            reached += usize::from(length == most);
            times.push(outcome.stats().elapsed());
        }
        println!("Large bags, {rule}: {reached} of {} reach the count bound", times.len());
        print_times(times);
    }
}

/// The targets: every chain within 2% or two tiles of its bound, and two thirds of them proved.
fn skewed() {
    const BAGS: usize = 10;
    let search = Search::new().objective(Objective::Longest).time_limit(Duration::from_secs(2));
    let (mut rng, mut all, mut all_proved, mut all_close) = (Rng::with_seed(1), 0, 0, 0);
    for family in &skewed::FAMILIES {
        for size in [100, 1000] {
            let (mut times, mut proved, mut widest) = (Vec::new(), 0, 0);
            for _ in 0..BAGS {
                let (bag, board) = family.draw(&mut rng, size);
                let problem =
                    board.into_iter().fold(Tiles::new(bag), |it, (x, y)| it.on_board(x, y));
                let outcome = search.solve(&problem).expect("the search runs");
                let (length, bound) = (outcome.cost().unwrap_or(0), outcome.bound().unwrap_or(0));
                proved += usize::from(outcome.status() == Status::Optimal);
                all_close += usize::from(skewed::is_close(length, bound));
                widest = widest.max(bound - length);
                times.push(outcome.stats().elapsed());
            }
            println!(
                "{}, {size} tiles: {proved} of {BAGS} proved, widest gap {widest}",
                family.name
            );
            print_times(times);
            (all, all_proved) = (all + BAGS, all_proved + proved);
        }
    }
    println!(
        "Skewed bags, in 2 s: of {all}, {all_proved} proved and {all_close} within 2% or two tiles"
    );
}

fn scale() {
    let [small, large] = [100_000, 1_000_000].map(|tiles| {
        let known = first_of_size(tiles).number("count_bound");
        let [run] = measure(&[tiles.to_string()], Some(known.into()));
        println!("{tiles} tiles: {:.1} ms, {:.0} MB", run.seconds * 1e3, run.megabytes);
        run.seconds
    });
    println!("  ten times the tiles take {:.1} times as long", large / small);
}
