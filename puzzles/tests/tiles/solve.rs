//! Whole searches and constructions, against brute force and the tables.

use fastrand::Rng;
use itertools::Itertools;
use statewalk::check::Check;
use statewalk::{Objective, Outcome, Search, Status, Strategy};
use statewalk_puzzles::tiles::{Bag, Chain, Tile};

use crate::oracle::{Instance, is_complete};
use crate::skewed::{FAMILIES, is_close};
use crate::table::rows;

fn longest() -> Search {
    Search::new().objective(Objective::Longest).time_limit(None)
}

/// Solves, and holds the chain against the oracle's rules.
fn solve(search: &Search, instance: &Instance) -> Outcome<Chain, Tile, u32> {
    let outcome = search.solve(&instance.problem()).unwrap();
    if let Some(solution) = outcome.solution() {
        let chain = solution.actions().collect_vec();
        assert!(instance.allows(&chain) && is_complete(&chain), "{instance:?}");
        assert_eq!(chain.len(), solution.cost() as usize);
    }
    outcome
}

fn assert_proves(search: &Search, instance: &Instance, optimum: u32) {
    let outcome = solve(search, instance);
    let status = if optimum == 0 { Status::Unsolvable } else { Status::Optimal };
    assert_eq!((outcome.status(), outcome.cost().unwrap_or(0)), (status, optimum), "{instance:?}");
}

/// The length that the construction lays, without local search, and the bound.
fn construct(instance: &Instance) -> (u32, u32) {
    let outcome = solve(&longest().strategy(Strategy::Direct).node_limit(1), instance);
    (outcome.cost().unwrap(), outcome.bound().unwrap())
}

/// A start tile, an end tile, and so many straights, left turns and right turns.
fn bag(counts: [[u32; 4]; 3]) -> Bag {
    let mut bag = Bag::of([Tile::InnerTop, Tile::LeftInner]).unwrap();
    for (&tile, &count) in Tile::ALL[8..].iter().zip(counts.as_flattened()) {
        bag.add(tile, count).unwrap();
    }
    bag
}

#[test]
fn every_strategy_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(3);
    for tiles in (2..16).cycle().take(420) {
        let instance = Instance::random(&mut rng, tiles);
        let mut chains = 0;
        let best = instance.longest(&mut Vec::new(), &mut |chain, _| {
            chains += u128::from(is_complete(chain));
        });
        for strategy in [Strategy::Auto, Strategy::Bfs, Strategy::Dfs, Strategy::LongestPath] {
            assert_proves(&longest().strategy(strategy), &instance, best.unwrap_or(0) as u32);
        }
        let count = longest().count(&instance.problem()).unwrap();
        assert_eq!(count.to_u128(), Some(chains), "{instance:?}");
    }
}

#[test]
fn pruning_loses_nothing_on_bags_too_large_for_the_oracle() {
    let mut rng = Rng::with_seed(4);
    for tiles in (20..27).cycle().take(140) {
        let instance = Instance { overlap: false, ..Instance::random(&mut rng, tiles) };
        let unpruned = solve(&longest().strategy(Strategy::Dfs), &instance);
        assert_proves(&longest(), &instance, unpruned.cost().unwrap_or(0));
    }
}

#[test]
fn small_bags_have_their_known_lengths_and_counts() {
    for row in rows(include_str!("../data/tiles_small.tsv")) {
        for (overlap, rule) in [(false, ""), (true, "overlap_")] {
            let instance = Instance { overlap, ..Instance::new(row.bag()) };
            let known = |column| row.number(&format!("{rule}{column}"));
            assert_proves(&longest(), &instance, known("longest"));
            let problem = instance.problem();
            let counts = [longest().count(&problem), longest().count_best(&problem)];
            let expected = ["chains", "longest_chains"].map(|column| Some(known(column).into()));
            assert_eq!(counts.map(|count| count.unwrap().to_u128()), expected, "{instance:?}");
        }
    }
}

#[test]
fn hard_bags_stay_within_their_known_lengths_and_most_are_proved_at_once() {
    let mut proved = 0;
    for row in rows(include_str!("../data/tiles_hard.tsv")) {
        let instance = Instance { board: row.board(), ..Instance::new(row.bag()) };
        let outcome = solve(&longest().threads(1).node_limit(20_000), &instance);
        assert!(outcome.bound() >= Some(row.number("best")), "{instance:?}");
        let length = outcome.cost().expect("every hard bag has a chain");
        assert!(row.number("proven") == 0 || length <= row.number("best"), "{instance:?}");
        proved += usize::from(outcome.status() == Status::Optimal);
    }
    assert!(proved >= 40, "only {proved} were proved");
}

#[test]
fn large_bags_reach_the_count_bound_without_search() {
    for row in rows(include_str!("../data/tiles_large.tsv")) {
        let most = row.number("count_bound");
        for overlap in [false, true] {
            assert_eq!(construct(&Instance { overlap, ..Instance::new(row.bag()) }), (most, most));
        }
    }
}

#[test]
fn awkward_bags_come_close_to_their_bounds() {
    let awkward = [
        ("no straights", [[0; 4], [5000; 4], [5030, 4950, 5100, 4990]]),
        ("one hand", [[5000, 5100, 4900, 5000], [5000; 4], [0; 4]]),
        ("one hand, ends together", [[5000; 4], [5000; 4], [0; 4]]),
        ("mostly one hand", [[1000; 4], [9000; 4], [5000; 4]]),
        ("one staircase", [[0; 4], [9000, 0, 0, 0], [9000, 0, 0, 0]]),
        ("a snake", [[7000, 0, 9000, 0], [300, 300, 0, 0], [300, 300, 0, 0]]),
        ("lopsided", [[9000, 10, 0, 300], [7000, 20, 500, 3], [40, 9000, 600, 0]]),
    ];
    for (name, counts) in awkward {
        let (length, bound) = construct(&Instance::new(bag(counts)));
        assert!(length >= bound - bound / 50, "{name}: {length} of {bound}");
    }
}

#[test]
fn skewed_bags_come_close_to_their_bounds_and_most_are_proved() {
    let (mut rng, mut proved) = (Rng::with_seed(7), 0);
    for (family, size) in FAMILIES.iter().cartesian_product([100, 1000, 100, 1000]) {
        let (bag, board) = family.draw(&mut rng, size);
        let instance = Instance { board, ..Instance::new(bag) };
        let outcome = solve(&longest().strategy(Strategy::Direct), &instance);
        let (length, bound) = (outcome.cost().unwrap(), outcome.bound().unwrap());
        assert!(is_close(length, bound), "{}: {length} of {bound}, {instance:?}", family.name);
        proved += usize::from(length == bound);
    }
    assert!(proved >= 12, "only {proved} of 16 were proved");
}

#[test]
fn local_search_keeps_to_the_node_limit() {
    let (bag, board) = FAMILIES[3].draw(&mut Rng::with_seed(8), 1000);
    let instance = Instance { board, ..Instance::new(bag) };
    let direct = longest().strategy(Strategy::Direct);
    let unlimited = solve(&direct, &instance).cost().unwrap();
    // No move adds more than two tiles.
    let (limited, built) = (solve(&direct.node_limit(3), &instance), construct(&instance).0);
    assert!(limited.cost().unwrap() <= built + 6 && built + 6 < unlimited);
}

#[test]
fn local_search_makes_only_legal_chains() {
    let mut rng = Rng::with_seed(9);
    for _ in 0..150 {
        let mut most = [(); 3].map(|()| rng.choice([0, 3, 12, 40]).unwrap());
        most[rng.usize(1..3)] = 40;
        let bag = bag(most.map(|most| [(); 4].map(|()| 1 + rng.u32(most / 2..=most))));
        let board = rng.bool().then(|| (rng.u32(2..20), rng.u32(2..20)));
        let instance = Instance { bag, board, overlap: false };
        let outcome = solve(&longest().strategy(Strategy::Direct).node_limit(5000), &instance);
        assert!(outcome.cost().unwrap() >= construct(&instance).0, "{instance:?}");
    }
}

#[test]
fn a_board_is_filled() {
    for (tiles, board) in
        [(1000, (20, 20)), (1000, (40, 40)), (50_000, (100, 100)), (9000, (3, 900))]
    {
        let bag = Bag::random(tiles, 1).unwrap();
        let (length, bound) = construct(&Instance { board: Some(board), ..Instance::new(bag) });
        assert!(length >= bound - bound / 10, "{board:?}: {length} of {bound}");
    }
}

#[test]
fn whatever_is_built_from_any_bag_is_legal_and_within_the_bound() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..300 {
        let mut count = || rng.choice([0, 1, 4, 30, 200]).map_or(0, |most| rng.u32(0..=most));
        let bag = bag([(); 3].map(|()| [(); 4].map(|()| count())));
        let board = rng.bool().then(|| (rng.u32(1..40), rng.u32(1..40)));
        let instance = Instance { bag, board, overlap: rng.u8(..4) == 0 };
        let outcome = solve(&longest().node_limit(10), &instance);
        if let Some(length) = outcome.cost() {
            assert!(outcome.bound() >= Some(length), "{instance:?}");
        }
        let is_settled = [Status::Optimal, Status::Unsolvable].contains(&outcome.status());
        assert!(is_settled || !instance.overlap || board.is_some(), "{instance:?}");
        assert!(is_settled || outcome.solution().is_some() || board.is_some(), "{instance:?}");
    }
}

#[test]
fn the_plugin_keeps_the_engines_laws() {
    let mut rng = Rng::with_seed(6);
    for tiles in 4..24 {
        let report = Check::new().samples(500).run(&Instance::random(&mut rng, tiles).problem());
        assert!(report.is_ok(), "{:?}", report.faults().collect_vec());
    }
}
