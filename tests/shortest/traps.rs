//! Small inputs of the kinds on which search libraries have gone wrong. `solve_every_way` holds
//! each strategy, store and number of threads to the true optimum.

use std::sync::atomic::{AtomicBool, Ordering};

use statewalk::{Error, Objective, Search, Status, StopReason, Store, Strategy};

use crate::closures::from_fn;
use crate::net::{Net, counts_moves, deepens, every_search, is_exact, letter};

fn assert_shortest(net: &Net, cost: u32) {
    assert_eq!(net.shortest(), Some(cost));
    net.solve_every_way(|_, answer| assert!(answer.cost().is_some()));
}

#[test]
fn a_deep_path_needs_no_deep_stack() {
    let on_a_small_stack = || {
        let (long, short) = (Net::<u32>::chain(1_000_000), Net::<u32>::chain(2000));
        for (strategy, search) in every_search().step_by(2) {
            let chain = if deepens(strategy) { &short } else { &long };
            assert_eq!(search.solve(chain).unwrap().cost(), Some(chain.arcs.len() as u32));
        }
        let mut acyclic = long;
        acyclic.acyclic = true;
        let by_layers = Search::new().objective(Objective::Longest).strategy(Strategy::Bfs);
        assert_eq!(by_layers.solve(&acyclic).unwrap().cost(), Some(1_000_000));
    };
    std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(on_a_small_stack)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn the_start_is_the_goal() {
    for text in ["S-A", "S-A:2", ""] {
        let mut net = Net::<u32>::parse(text);
        net.goals = vec![letter('S')];
        net.solve_every_way(|_, answer| {
            assert_eq!(
                (answer.status(), answer.solution().unwrap().length()),
                (Status::Optimal, 0)
            );
        });
    }
}

#[test]
fn a_cycle_that_costs_nothing() {
    assert_shortest(&Net::parse("S>A:2 A>B:0 B>A:0 B>G:3"), 5);
}

#[test]
fn a_cost_that_is_no_cost_is_an_error() {
    for text in ["S>A:5 A>G:-4", "S>A:NaN A>G", "S>A:inf A>G"] {
        for (strategy, error) in Net::<f64>::parse(text).errors() {
            assert!(
                matches!(error, Some(Error::InvalidProblem(_))),
                "{strategy} on {text}: {error:?}"
            );
        }
    }
}

#[test]
fn a_cost_that_overflows() {
    assert_shortest(&Net::parse("S>A:4000000000 A>G:1000000000 S>G:4200000000"), 4_200_000_000);
    for (strategy, error) in Net::<u32>::parse("S>A:4000000000 A>G:1000000000").errors() {
        assert_eq!(error, Some(Error::CostOverflow), "{strategy}");
    }
    let mut dearest = Net::<u64>::parse("S>A:18446744073709551614 A>G");
    dearest.estimates[letter('A')] = 1;
    dearest.solve_every_way(|_, answer| assert_eq!(answer.cost(), Some(u64::MAX)));
}

#[test]
fn an_inconsistent_heuristic() {
    let mut net = Net::parse("S>A S>B:4 A>B B>G:5");
    net.estimates[letter('A')] = 6;
    assert_shortest(&net, 7);
}

#[test]
fn a_goal_past_the_threshold_or_with_fewer_moves_is_not_optimal() {
    let net = Net::<u32>::parse("S>G:10 S>A A>G");
    assert_shortest(&net, 2);
    net.solve_every_way(|strategy, answer| {
        if counts_moves(strategy) {
            assert_eq!((answer.status(), answer.cost()), (Status::Feasible, Some(10)));
        }
    });
}

#[test]
fn the_first_meeting_is_not_the_best() {
    assert_shortest(&Net::parse("S-M:5 M-G:5 S-A:3 A-B:3 B-G:3"), 9);
    assert_shortest(&Net::parse("S-a S-b G-c G-d a-x x-c b-d"), 3);
}

#[test]
fn depth_first_search_visits_a_state_once() {
    let diamond = |top: usize| {
        [(top, top + 1, 1), (top, top + 2, 1), (top + 1, top + 3, 1), (top + 2, top + 3, 1)]
    };
    let mut net = Net::<u32>::new(91, (0..30).flat_map(|index| diamond(3 * index)).collect());
    net.goals.clear();
    for store in [Store::Hashed, Store::Ranked] {
        let answer = Search::new().strategy(Strategy::Dfs).store(store).solve(&net).unwrap();
        assert_eq!((answer.status(), answer.stats().expanded()), (Status::Unsolvable, 91));
    }
}

#[test]
fn a_limit_does_not_look_like_failure() {
    for (strategy, search) in every_search() {
        let answer = search.node_limit(10).solve(&Net::<u32>::chain(100)).unwrap();
        assert_eq!(
            (answer.status(), answer.stopped_by()),
            (Status::Stopped, Some(StopReason::Nodes)),
            "{strategy}"
        );
        assert_eq!(answer.stats().expanded(), 10, "{strategy}");
    }
}

#[test]
fn the_cheaper_of_parallel_arcs_is_taken() {
    assert_shortest(&Net::parse("S>X S>Y:2 X>M Y>M M>G:4 M>G"), 3);
}

/// `S>A S>B A>G B>C C>G`, with enough copies of B for threads to be used, and A slow.
#[test]
fn threads_do_not_run_ahead() {
    const COPIES: u32 = 50_000;
    let c_expanded = AtomicBool::new(false);
    let successors = |&(name, _): &(char, u32)| {
        let states: Vec<_> = match name {
            'S' => [('A', 0)].into_iter().chain((0..COPIES).map(|copy| ('B', copy))).collect(),
            'A' => {
                (0..10_000).for_each(|_| std::thread::yield_now());
                assert!(!c_expanded.load(Ordering::SeqCst));
                vec![('G', 0)]
            }
            'B' => vec![('C', 0)],
            'C' => {
                c_expanded.store(true, Ordering::SeqCst);
                vec![('G', 0)]
            }
            _ => vec![],
        };
        states.into_iter().map(|state| (state, state))
    };
    let (problem, search) =
        (from_fn(('S', 0), successors, |&(name, _)| name == 'G'), Search::new().threads(4));
    assert_eq!(search.solve(&problem).unwrap().cost(), Some(2));
    assert_eq!(search.explore(&problem).unwrap().layers(), [1, u64::from(COPIES) + 1, 2]);
}

#[test]
fn a_state_first_met_too_deep_is_met_again() {
    for text in ["S>A S>C A>D D>B C>B B>G", "S>C S>A A>D D>B C>B B>G"] {
        let net = Net::<u32>::parse(text);
        net.solve_every_way(|strategy, answer| {
            if is_exact(strategy) || counts_moves(strategy) {
                let path: Vec<_> =
                    answer.solution().unwrap().states(&net).map(|node| node.number).collect();
                assert_eq!(path, ['S', 'C', 'B', 'G'].map(letter));
            }
        });
    }
}

#[test]
fn a_constant_hash_changes_no_answer() {
    let mut net = Net::chain(300);
    net.collides = true;
    assert_shortest(&net, 300);
}

#[test]
fn a_visited_set_hides_no_longer_path() {
    let mut net = Net::<u32>::parse("S>G S>A A>G");
    net.acyclic = true;
    for strategy in [Strategy::Bfs, Strategy::Dfs, Strategy::LongestPath, Strategy::Auto] {
        let answer =
            Search::new().objective(Objective::Longest).strategy(strategy).solve(&net).unwrap();
        assert_eq!((answer.status(), answer.cost()), (Status::Optimal, Some(2)), "{strategy}");
    }
}

#[test]
fn actions_that_do_not_differ_are_an_error() {
    let nameless = from_fn(1, |&n| [((), n + 1), ((), n * 2)], |&n| n == 10);
    assert!(matches!(Search::new().solve(&nameless), Err(Error::InvalidProblem(_))));
}
