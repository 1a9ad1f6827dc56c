//! Exact cover through its builder. The counts are published ones.

use itertools::iproduct;
use statewalk::constraint::{CoverBuilder, CoverError, ExactCover};
use statewalk::{Objective, Search, Status};

type Cell = (i32, i32);

fn dominoes(cells: &[Cell]) -> CoverBuilder<Cell> {
    let mut builder = ExactCover::builder();
    builder.primary(cells.iter().copied()).unwrap();
    for (&(y, x), (down, across)) in iproduct!(cells, [(0, 1), (1, 0)]) {
        // A domino that leaves the board is refused, and changes nothing.
        let _ = builder.option([(y, x), (y + down, x + across)]);
    }
    builder
}

fn board(height: i32, width: i32) -> Vec<Cell> {
    iproduct!(0..height, 0..width).collect()
}

pub(crate) fn queens(size: i32) -> ExactCover {
    let mut builder = ExactCover::builder();
    builder.primary(iproduct!(['r', 'c'], 0..size)).unwrap();
    builder.secondary(iproduct!(['/', '\\'], 1 - size..size)).unwrap();
    for (y, x) in board(size, size) {
        builder.option([('r', y), ('c', x), ('/', x + y + 1 - size), ('\\', x - y)]).unwrap();
    }
    let mirror = |&(line, n): &(char, i32)| match line {
        'r' => (line, n),
        'c' => (line, size - 1 - n),
        '/' => ('\\', -n),
        _ => ('/', -n),
    };
    let transpose = |&(line, n): &(char, i32)| match line {
        'r' => ('c', n),
        'c' => ('r', n),
        '/' => (line, n),
        _ => (line, -n),
    };
    builder.symmetry(mirror).unwrap();
    builder.symmetry(transpose).unwrap();
    builder.build().unwrap()
}

/// OEIS A000170 and A002562.
#[test]
fn queens_are_counted_singly_and_by_class() {
    for (size, every, distinct) in [(1, 1, 1), (3, 0, 0), (6, 4, 1), (9, 352, 46), (11, 2680, 341)]
    {
        for (threads, is_used) in [(1, true), (3, true), (2, false)] {
            let search = Search::new().threads(threads).symmetry(is_used);
            assert_eq!(search.count(&queens(size)).unwrap().to_u128(), Some(every));
            assert_eq!(
                search.distinct(true).count(&queens(size)).unwrap().to_u128(),
                Some(distinct)
            );
        }
    }
    let work =
        |is_used| Search::new().symmetry(is_used).count(&queens(10)).unwrap().stats().expanded();
    assert!(3 * work(true) < 2 * work(false));
}

/// OEIS A004003, and for the strip a Fibonacci number.
#[test]
fn domino_tilings_are_counted_without_visiting_them() {
    let strip = "453973694165307953197296969697410619233826";
    for (height, width, expected) in [(12, 12, "53060477521960000"), (200, 2, strip)] {
        for threads in [1, 3] {
            let cover = dominoes(&board(height, width)).build().unwrap();
            let count = Search::new().threads(threads).node_limit(2_000_000).count(&cover).unwrap();
            assert_eq!(count.to_string(), expected);
        }
    }
}

#[test]
fn a_dead_remainder_is_searched_once() {
    let mutilated = dominoes(&board(10, 10)[1..99]).build().unwrap();
    for objective in [Objective::Any, Objective::Shortest, Objective::Longest] {
        let outcome = Search::new().objective(objective).node_limit(500_000).solve(&mutilated);
        assert_eq!(outcome.unwrap().status(), Status::Unsolvable, "{objective}");
    }
}

#[test]
fn large_instances_are_solved() {
    let search = Search::new().objective(Objective::Any).threads(1).node_limit(200_000);
    for size in [40, 97, 120] {
        let outcome = search.solve(&queens(size)).unwrap();
        assert_eq!(
            (outcome.status(), outcome.cost()),
            (Status::Optimal, Some(size.cast_unsigned()))
        );
    }
    assert_eq!(
        search.solve(&dominoes(&board(100, 100)).build().unwrap()).unwrap().cost(),
        Some(5000)
    );
}

#[test]
fn each_fault_is_named() {
    let mut builder = ExactCover::builder();
    builder.primary(["a", "b"]).unwrap();
    builder.secondary(["x"]).unwrap();
    assert_eq!(builder.primary(["c", "a"]), Err(CoverError::RepeatedItem { place: 1 }));
    assert_eq!(
        builder.primary_times(["c"], std::ops::RangeInclusive::new(2, 1)),
        Err(CoverError::EmptyBounds)
    );
    assert_eq!(builder.option(["a", "c"]), Err(CoverError::UnknownItem { place: 1 }));
    assert_eq!(builder.option(["a", "x", "a"]), Err(CoverError::RepeatedItem { place: 2 }));
    assert_eq!(builder.option(["x"]), Err(CoverError::NoPrimaryItem));
    assert_eq!(
        builder.coloured_option([("a", Some(1))]),
        Err(CoverError::ColouredPrimary { place: 0 })
    );
    assert_eq!(
        [builder.option(["a", "x"]), builder.option(["b"]), builder.option(["b", "x"])],
        [Ok(0), Ok(1), Ok(2)]
    );

    let cover = builder.clone().build().unwrap();
    assert_eq!(cover.given([3]).err(), Some(CoverError::UnknownOption { option: 3 }));
    assert_eq!(cover.given([0, 2]).err(), Some(CoverError::Conflict { first: 0, second: 2 }));
    builder
        .symmetry(|&item| {
            if item == "x" {
                item
            } else if item == "a" {
                "b"
            } else {
                "a"
            }
        })
        .unwrap();
    assert_eq!(builder.build().err(), Some(CoverError::NotASymmetry));
}
