//! Faults that search libraries are known for, as they bear on longest paths and counting.

use std::hash::{Hash, Hasher};

use itertools::Itertools;
use statewalk::{Cost, Error, Search, SearchProblem, Status, StopReason, Strategy};

use crate::closures::from_fn;
use crate::graphs::{Instance, longest};

fn count(problem: &impl SearchProblem) -> String {
    let count = Search::new().count(problem).unwrap();
    assert!(count.is_complete());
    count.to_string()
}

fn costs<P: SearchProblem<Cost = u64>>(solutions: statewalk::Solutions<'_, P>) -> Vec<u64> {
    solutions.map(|solution| solution.unwrap().cost()).sorted().collect()
}

fn diamonds<C: Cost>(count: u32) -> impl Iterator<Item = (u32, u32, C)> {
    let arcs = [(0, 1), (0, 2), (1, 3), (2, 3)];
    (0..count).flat_map(move |k| arcs.map(|(a, b)| (3 * k + a, 3 * k + b, C::ONE)))
}

#[test]
fn nothing_recurses_on_the_length_of_a_path() {
    const MOVES: u32 = 1_000_000;
    let line = || (0..MOVES).map(|node| (node, node + 1, 1_u64));
    let on_a_small_stack = move || {
        // One way, both ways, and a ring: a sweep, a run of bridges, and a decomposition.
        let ring = Instance::undirected(line().take(50_000).chain([(0, 50_000, 1)]), 0, 50_000);
        let cases = [
            (Instance::new(line(), 0, MOVES), MOVES, 1),
            (Instance::undirected(line(), 0, MOVES), MOVES, 1),
            (ring, 50_000, 2),
        ];
        for (instance, length, paths) in cases {
            let problem = instance.problem();
            assert_eq!(longest().solve(&problem).unwrap().cost(), Some(length.into()));
            assert_eq!(count(&problem), paths.to_string());
            assert_eq!(costs(longest().best_solutions(&problem).unwrap()), [u64::from(length)]);
            assert_eq!(Search::new().solutions(&problem).unwrap().count(), paths);
        }
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(on_a_small_stack);
    thread.unwrap().join().unwrap();
}

#[test]
fn a_start_that_is_the_goal_is_solved_in_no_moves() {
    for instance in [Instance::<u64>::undirected([(0, 1, 1)], 0, 0), Instance::new([], 0, 0)] {
        let outcome = longest().solve(&instance.problem()).unwrap();
        assert_eq!((outcome.status(), outcome.solution().unwrap().length()), (Status::Optimal, 0));
        assert_eq!(count(&instance.problem()), "1");
    }
}

#[test]
fn a_cycle_of_no_cost_adds_no_optimal_paths() {
    let instance = Instance::<u64>::new([(0, 1, 2), (1, 2, 0), (2, 1, 0), (2, 3, 3)], 0, 3);
    for search in [Search::new(), longest()] {
        assert_eq!(costs(search.best_solutions(&instance.problem()).unwrap()), [5]);
        assert_eq!(search.count_best(&instance.problem()).unwrap().to_u128(), Some(1));
    }
}

#[test]
fn a_cost_that_overflows_is_an_error_where_it_matters() {
    let arcs = [(0, 1, 4_000_000_000_u32), (1, 2, 1_000_000_000), (0, 2, 4_200_000_000)];
    let (both, only) = (Instance::new(arcs, 0, 2), Instance::new(arcs.into_iter().take(2), 0, 2));
    assert_eq!(longest().solve(&both.problem()).err(), Some(Error::CostOverflow));
    assert_eq!(longest().count_best(&both.problem()).err(), Some(Error::CostOverflow));
    assert_eq!(Search::new().count_best(&both.problem()).unwrap().to_u128(), Some(1));
    assert_eq!(Search::new().count_best(&only.problem()).err(), Some(Error::CostOverflow));
    assert_eq!(count(&both.problem()), "2");

    let dead_end = Instance::new([(0, 1, u64::MAX), (1, 2, 5), (0, 3, 7)], 0, 3);
    assert_eq!(longest().solve(&dead_end.problem()).unwrap().cost(), Some(7));
    let live = Instance::undirected([(0, 1, u64::MAX), (1, 2, 5), (0, 2, 7)], 0, 2);
    assert_eq!(longest().solve(&live.problem()).err(), Some(Error::CostOverflow));
}

#[test]
fn an_inconsistent_heuristic_loses_no_optimal_path() {
    let instance =
        Instance::<u64>::new([(0, 1, 1), (0, 2, 4), (1, 2, 1), (2, 3, 5), (0, 3, 7)], 0, 3);
    let problem = instance.problem().with_heuristic(|node| if node.index() == 1 { 6 } else { 0 });
    assert_eq!(costs(Search::new().best_solutions(&problem).unwrap()), [7, 7]);
}

#[test]
fn a_space_with_no_goal_is_seen_once() {
    let instance = Instance::<u64>::new(diamonds(30), 0, 99);
    let outcome = longest().solve(&instance.problem()).unwrap();
    assert_eq!((outcome.status(), outcome.stats().expanded()), (Status::Unsolvable, 91));
    assert_eq!(
        Search::new()
            .node_limit(400)
            .solutions(&instance.problem())
            .map(|mut all| (all.next().is_none(), all.stopped_by())),
        Ok((true, None))
    );
}

#[test]
fn a_dead_region_is_not_enumerated() {
    let clique =
        (2..22).cartesian_product(2..22).chain((2..22).flat_map(|node| [(0, node), (node, 0)]));
    let instance = Instance::<u64>::new(clique.chain([(0, 1)]).map(|(a, b)| (a, b, 1)), 0, 1);
    let (problem, search) = (instance.problem(), longest().node_limit(100));
    let outcome = search.solve(&problem).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(1)));
    assert_eq!(
        search.count(&problem).map(|count| (count.to_u128(), count.stopped_by())),
        Ok((Some(1), None))
    );
    let mut solutions = search.solutions(&problem).unwrap();
    assert_eq!((solutions.by_ref().count(), solutions.stopped_by()), (1, None));
}

#[test]
fn a_limit_does_not_look_like_failure() {
    let chain = Instance::<u64>::new((0..100).map(|node| (node, node + 1, 1)), 0, 100);
    let (problem, search, nodes) =
        (chain.problem(), longest().node_limit(10), Some(StopReason::Nodes));
    let outcome = search.solve(&problem).unwrap();
    assert_eq!((outcome.status(), outcome.stopped_by()), (Status::Stopped, nodes));
    for search in [search, Search::new().node_limit(10)] {
        assert_eq!(search.count(&problem).unwrap().stopped_by(), nodes);
        assert_eq!(search.count_best(&problem).unwrap().stopped_by(), nodes);
        let mut solutions = search.solutions(&problem).unwrap();
        assert_eq!((solutions.by_ref().count(), solutions.stopped_by()), (0, nodes));
    }
}

#[test]
fn parallel_edges_are_different_solutions() {
    let arcs = [(0, 1, 1), (0, 2, 2), (1, 3, 1), (2, 3, 1), (3, 4, 1), (3, 4, 4)];
    let instance = Instance::<u64>::new(arcs, 0, 4);
    assert_eq!(costs(Search::new().solutions(&instance.problem()).unwrap()), [3, 4, 6, 7]);
    assert_eq!(count(&instance.problem()), "4");
    assert_eq!(longest().solve(&instance.problem()).unwrap().cost(), Some(7));
}

#[test]
fn a_count_does_not_wrap() {
    for instance in
        [Instance::<u64>::new(diamonds(64), 0, 192), Instance::undirected(diamonds(64), 0, 192)]
    {
        assert_eq!(count(&instance.problem()), "18446744073709551616");
        for search in [Search::new(), longest()] {
            assert_eq!(search.count_best(&instance.problem()).unwrap().to_u128(), Some(1 << 64));
            assert_eq!(search.best_solutions(&instance.problem()).unwrap().take(5).count(), 5);
        }
    }
}

#[test]
fn the_hash_is_not_taken_for_the_state() {
    #[derive(Clone, PartialEq, Eq)]
    struct Cell(i8, i8);
    impl Hash for Cell {
        fn hash<H: Hasher>(&self, _: &mut H) {}
    }
    let steps = |&Cell(x, y): &Cell| {
        let moves =
            [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|step| (step, Cell(x + step.0, y + step.1)));
        moves.into_iter().filter(|(_, Cell(x, y))| (0..4).contains(x) && (0..4).contains(y))
    };
    let problem = from_fn(Cell(0, 0), steps, |cell| *cell == Cell(3, 3));
    assert_eq!(count(&problem), "184");
    assert_eq!(Search::new().count_best(&problem).unwrap().to_u128(), Some(20));
    assert_eq!(longest().solve(&problem).unwrap().cost(), Some(14));
}

#[test]
fn a_visited_set_hides_no_longer_path() {
    let arcs = [(0, 2, 1), (0, 1, 1), (1, 2, 1)];
    for instance in [Instance::<u64>::new(arcs, 0, 2), Instance::new(arcs.into_iter().rev(), 0, 2)]
    {
        for strategy in [Strategy::Bfs, Strategy::Dfs, Strategy::LongestPath] {
            let outcome = longest().strategy(strategy).solve(&instance.problem()).unwrap();
            assert_eq!(
                (outcome.status(), outcome.cost()),
                (Status::Optimal, Some(2)),
                "{strategy}"
            );
        }
    }
}
