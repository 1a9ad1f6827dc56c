//! Pattern databases: 15-puzzles beside a solver written for them alone, and 24-puzzles.
//!
//! Threads share the instances, as they do under `--each`. A case's answer is the sum of the lengths.

#[path = "../support/korf.rs"]
mod korf;
mod specialised;
#[path = "../support/mod.rs"]
mod support;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use korf::KORF;
use specialised::Specialised;
use statewalk::pattern::Tables;
use statewalk::{Search, Status};
use statewalk_puzzles::sliding::{Board, Sliding, Word};
use support::{measure, report};

/// Numbers 38, 25 and 44 of the fifty instances in Korf and Felner, "Disjoint pattern database
/// heuristics" (2002): the optimal length and the board. The goal has the blank first.
const TWENTY_FOUR: [(u64, [u8; 25]); 3] = [
    (
        96,
        [10, 3, 24, 12, 0, 7, 8, 11, 14, 21, 22, 23, 2, 1, 9, 17, 18, 6, 20, 4, 13, 15, 5, 19, 16],
    ),
    (
        81,
        [3, 17, 9, 8, 24, 1, 11, 12, 14, 0, 5, 4, 22, 13, 16, 21, 15, 6, 7, 10, 20, 23, 2, 18, 19],
    ),
    (
        93,
        [8, 12, 18, 3, 2, 11, 10, 22, 24, 17, 1, 13, 23, 4, 20, 16, 6, 15, 9, 21, 19, 5, 14, 0, 7],
    ),
];

fn main() {
    if let Some(case) = support::requested_case() {
        return run_case(&case);
    }
    if support::is_selected("fifteen") {
        fifteen();
    }
    if support::is_selected("twenty-four") {
        println!("Three 24-puzzles on 2 threads, building the tables");
        let total = TWENTY_FOUR.iter().map(|(length, _)| length).sum();
        let [ours] = measure(&["24 2 none".to_owned()], Some(total));
        println!("  all optimal in {:.0} s and {:.0} MB", ours.seconds, ours.megabytes);
    }
}

fn fifteen() {
    println!("100 15-puzzles, beside a solver for them alone that builds its tables on 1 thread");
    let folder = tempfile::tempdir().expect("a temporary folder");
    let saved = format!("15 2 {}", folder.path().display());
    solve_all::<u64>(&fifteen_puzzles(), 2, Tables::in_folder(folder.path()));
    let [peer, ours @ ..] =
        measure(&["peer", "15 1 none", "15 2 none", &saved].map(str::to_owned), None);
    let labels =
        ["1 thread, building tables", "2 threads, building tables", "2 threads, saved tables"];
    for (label, ours) in labels.into_iter().zip(ours) {
        println!(
            "  {label:<28} {:>6.2} s {:>4.0} MB   peer {:>6.2} s {:>4.0} MB   {:>5.2}x as fast",
            ours.seconds,
            ours.megabytes,
            peer.seconds,
            peer.megabytes,
            peer.seconds / ours.seconds,
        );
    }
}

fn blank_first(side: u8) -> Board {
    Board::new(side.into(), side.into(), (0..side * side).collect::<Vec<_>>())
        .expect("a legal board")
}

/// Eight of Korf's hundred, and 92 more that are drawn at random as his were.
fn fifteen_puzzles() -> Vec<Board> {
    let quoted = KORF.map(|(_, _, tiles)| Board::new(4, 4, tiles).expect("a legal board"));
    quoted.into_iter().chain((1..=92).map(|seed| blank_first(4).shuffled(seed))).collect()
}

/// A case is `peer`, or the number of tiles, a count of threads, and a folder or `none`.
fn run_case(case: &str) {
    let [tiles, threads, folder] = case.splitn(3, ' ').collect::<Vec<_>>()[..] else {
        return report(|| {
            let solver = Specialised::new();
            fifteen_puzzles().iter().map(|board| solver.fewest_moves(board.tiles())).sum()
        });
    };
    let threads = threads.parse().expect("a number");
    let tables = if folder == "none" { Tables::in_memory() } else { Tables::in_folder(folder) };
    if tiles == "15" {
        report(|| solve_all::<u64>(&fifteen_puzzles(), threads, tables));
    } else {
        let boards = TWENTY_FOUR.map(|(_, tiles)| Board::new(5, 5, tiles).expect("a legal board"));
        report(|| solve_all::<u128>(&boards, threads, tables));
    }
}

fn solve_all<W: Word>(boards: &[Board], threads: usize, tables: Tables) -> u64 {
    let (search, next) = (Search::new().threads(1).tables(tables), AtomicUsize::new(0));
    let solve = |board: &Board| {
        let puzzle = Sliding::<W>::new(board, &blank_first(board.width() as u8));
        let outcome = search.solve(&puzzle.expect("a legal puzzle")).expect("the search runs");
        assert_eq!(outcome.status(), Status::Optimal);
        u64::from(outcome.cost().expect("a solution"))
    };
    let work =
        || std::iter::from_fn(|| boards.get(next.fetch_add(1, Relaxed))).map(solve).sum::<u64>();
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().map(|worker| worker.join().expect("no panic")).sum()
    })
}
