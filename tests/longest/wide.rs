//! Graphs far too wide for tables, whose longest path is known because it was planted.

use itertools::Itertools;
use statewalk::{Cost, Error, Search, Status};

use crate::graphs::{Instance, longest, path};

/// A path through every node in edges of the greatest cost, among twice as many random edges.
fn planted<C: Cost>(
    nodes: u32,
    is_directed: bool,
    costs: &[C],
    seed: u64,
) -> (Instance<C>, Vec<u32>) {
    let (mut random, mut order) = (fastrand::Rng::with_seed(seed), (0..nodes).collect_vec());
    random.shuffle(&mut order);
    let mut edges = order.iter().tuple_windows().map(|(&a, &b)| (a, b, costs[0])).collect_vec();
    for _ in 0..2 * nodes {
        edges.push((random.u32(..nodes), random.u32(..nodes), costs[random.usize(..costs.len())]));
    }
    random.shuffle(&mut edges);
    let (start, goal) = (order[0], order[order.len() - 1]);
    let make = if is_directed { Instance::new } else { Instance::undirected };
    (make(edges, start, goal), order)
}

#[test]
fn a_planted_path_is_found_and_proved_with_fixed_or_free_ends() {
    for (seed, is_directed) in (0..8).cartesian_product([true, false]) {
        let costs: &[u64] = [&[1][..], &[9, 9, 8, 0], &[1 << 55, (1 << 55) - 1]][seed % 3];
        let (mut instance, order) = planted(400, is_directed, costs, seed as u64);
        if seed % 2 == 0 {
            instance.starts = order.into_iter().map(Into::into).collect();
            instance.goals.clone_from(&instance.starts);
        }
        let search = longest().threads(1 + seed / 4).node_limit(20_000);
        let outcome = search.solve(&instance.problem()).unwrap();
        let cost = instance.cost_of(&path(outcome.solution().unwrap()));
        assert_eq!((outcome.status(), cost), (Status::Optimal, 399 * costs[0]), "seed {seed}");
    }
}

#[test]
fn decimals_are_proved_and_an_overflow_is_reported() {
    for is_directed in [true, false] {
        let (instance, _) = planted(400, is_directed, &[0.7, 0.7, 0.1], 1);
        let outcome = longest().node_limit(20_000).solve(&instance.problem()).unwrap();
        assert_eq!(outcome.status(), Status::Optimal);
        assert!((outcome.cost().unwrap() - 399.0 * 0.7_f64).abs() < 1e-9);

        let (instance, _) = planted(400, is_directed, &[u64::MAX / 399 + 1], 1);
        assert_eq!(longest().solve(&instance.problem()).err(), Some(Error::CostOverflow));
    }
}

#[test]
fn less_memory_gives_a_weaker_claim_about_a_path_that_is_still_long() {
    let edges =
        (0..1024).cartesian_product(0..10).map(|(node, bit)| (node, node ^ 1 << bit, 1_u64));
    let cube = Instance::new(edges, 0, 3);
    let mut statuses = Vec::new();
    for kilobytes in [500, 700, 1000, 4000] {
        let search = longest().memory_limit(1000 * kilobytes).node_limit(5000);
        let outcome = search.solve(&cube.problem()).unwrap();
        assert!(cube.cost_of(&path(outcome.solution().unwrap())) > 500, "{kilobytes} kB");
        statuses.push(outcome.status());
    }
    assert_eq!((statuses[0], statuses[3]), (Status::Feasible, Status::Optimal));
}

#[test]
fn a_star_is_counted() {
    let mut star = Instance::undirected((1..=2000).map(|leaf| (0, leaf, 1_u64)), 0, 0);
    star.starts = star.graph.node_indices().collect();
    star.goals.clone_from(&star.starts);
    // One path joins each ordered pair of nodes.
    assert_eq!(Search::new().count(&star.problem()).unwrap().to_u128(), Some(2001 * 2001));
}

#[test]
fn no_path_is_listed_as_longest_where_the_longest_overflows() {
    let mut instance =
        Instance::new([(0, 3, u64::MAX), (1, 3, u64::MAX), (1, 0, 5), (2, 0, 1)], 0, 3);
    instance.starts = instance.graph.node_indices().collect();
    assert_eq!(longest().best_solutions(&instance.problem()).err(), Some(Error::CostOverflow));
}
