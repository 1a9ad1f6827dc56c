//! Distances, the cheapest few solutions, limits on cost and depth, and stepping, against plain
//! enumeration on seeded random graphs.

use std::collections::BTreeSet;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use statewalk::{
    Error, Objective, Search, SearchProblem, Status, StopReason, Strategy, Workspace, from_costs,
};

use crate::closures::from_fn;
use crate::net::{Net, every_search, is_exact};
use crate::random::random_net;

/// A path's cost, its first node and its arcs.
type Path = (u32, usize, Vec<usize>);

fn small_nets() -> impl Iterator<Item = Net> {
    let mut random = Rng::with_seed(11);
    (0..400).map(move |round| {
        let nodes = random.usize(1..=7);
        let arcs = random.usize(..=2 * nodes);
        random_net(&mut random, nodes, arcs, [0, 1, 3, 50][round % 4], |weight| weight)
    })
}

fn nodes_of(net: &Net, (_, start, arcs): &Path) -> Vec<usize> {
    [*start].into_iter().chain(arcs.iter().map(|&arc| net.arcs[arc].1)).collect()
}

/// Every path that repeats no node, cheapest first.
fn paths(net: &Net) -> Vec<Path> {
    let mut all: Vec<Path> = net.starts.iter().unique().map(|&start| (0, start, vec![])).collect();
    let mut done = 0;
    while let Some(path) = all.get(done).cloned() {
        let nodes = nodes_of(net, &path);
        for (arc, &(from, to, cost)) in net.arcs.iter().enumerate() {
            if nodes.last() == Some(&from) && !nodes.contains(&to) {
                all.push((path.0 + cost, path.1, [&path.2[..], &[arc]].concat()));
            }
        }
        done += 1;
    }
    all.sort();
    all
}

fn solutions(net: &Net) -> Vec<Path> {
    let is_solution = |path: &Path| net.goals.contains(nodes_of(net, path).last().unwrap());
    paths(net).into_iter().filter(is_solution).collect()
}

#[test]
fn distances_are_the_least_costs_nearest_first() {
    for (net, limit) in
        small_nets().zip([u32::MAX, 0, 2, 40].into_iter().cycle().skip(1).step_by(3))
    {
        let ends =
            paths(&net).into_iter().map(|path| (*nodes_of(&net, &path).last().unwrap(), path.0));
        let (near, far): (BTreeSet<_>, BTreeSet<_>) =
            ends.unique_by(|end| end.0).partition(|end| end.1 <= limit);

        let search = Search::new().cost_limit(limit);
        let found = search.distances(&net).unwrap();
        assert_eq!(
            found.iter().map(|(node, cost)| (node.number, cost)).collect::<BTreeSet<_>>(),
            near
        );
        assert!(found.len() == near.len() && found.iter().is_sorted_by_key(|(_, cost)| cost));
        assert_eq!(found.stopped_by(), (!far.is_empty()).then_some(StopReason::Cost));
        for (node, cost) in found.iter() {
            let path = found.path_to(node).unwrap();
            assert_eq!((found.get(node), path.cost()), (Some(cost), cost));
            assert_eq!(path.states(&net).last().as_ref(), Some(node));
        }
        assert!(far.iter().all(|&(node, _)| found.get(&net.node(node)).is_none()));
        let lazily = search.nearest_first(&net).unwrap().map(Result::unwrap);
        assert!(lazily.eq(found.iter().map(|(node, cost)| (*node, cost))));
    }
}

#[test]
fn distances_that_a_limit_cuts_short_are_true() {
    let plane =
        from_fn((0_u64, 0_u64), |&(x, y)| [('x', (x + 1, y)), ('y', (x, y + 1))], |_| false);
    for search in (12..22).map(|bits| Search::new().memory_limit(1 << bits)) {
        let found = search.distances(&plane).unwrap();
        assert!(found.stopped_by() == Some(StopReason::Memory) && !found.is_empty());
        assert!(found.iter().all(|(at, cost)| found.get(at) == Some(cost) && cost == at.0 + at.1));
    }
}

#[test]
fn the_best_states_are_those_of_the_cheapest_solutions() {
    for net in small_nets() {
        let best = solutions(&net).into_iter().min_set_by_key(|path| path.0);
        let expected: BTreeSet<_> = best.iter().flat_map(|path| nodes_of(&net, path)).collect();
        let found = Search::new().best_states(&net).unwrap();
        assert_eq!(
            found.iter().map(|(node, _)| node.number).collect::<BTreeSet<_>>(),
            expected,
            "{net:?}"
        );
        let has = |&node: &usize| found.get(&net.node(node)).is_some();
        assert!((0..net.estimates.len()).filter(has).eq(expected));
    }
}

#[test]
fn every_solution_is_listed_once_in_order_of_cost() {
    for (net, limit) in small_nets().zip([u32::MAX, u32::MAX, 3].into_iter().cycle()) {
        let (near, far): (Vec<_>, Vec<_>) =
            solutions(&net).into_iter().partition(|it| it.0 <= limit);
        let mut list = Search::new().cost_limit(limit).cheapest_solutions(&net).unwrap();
        let found = list.by_ref().map(Result::unwrap);
        let found =
            found.map(|it| (it.cost(), it.start().number, it.actions().collect())).collect_vec();
        assert!(found.is_sorted_by_key(|path: &Path| path.0), "{net:?}");
        assert_eq!(found.into_iter().sorted().collect_vec(), near, "{net:?}");
        assert_eq!(list.stopped_by(), (!far.is_empty()).then_some(StopReason::Cost));
    }
}

#[test]
fn the_cheapest_solutions_of_an_endless_space_are_listed() {
    let steps =
        |&(x, y): &(i32, i32)| [(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)].map(|to| (to, 0.5));
    let plane = from_costs((0, 0), steps, |&at| at == (2, 1));
    // Every walk of up to seven steps that repeats no cell.
    let (mut walks, mut expected) = (vec![vec![(0, 0)]], Vec::new());
    for length in 1..=7 {
        let longer = |walk: &Vec<(i32, i32)>| {
            let onward =
                steps(walk.last().unwrap()).into_iter().filter(|(to, _)| !walk.contains(to));
            onward.map(|(to, _)| [&walk[..], &[to]].concat()).collect::<Vec<_>>()
        };
        walks = walks.iter().flat_map(longer).collect();
        let arrivals = walks.iter().filter(|walk| walk.last() == Some(&(2, 1)));
        expected.extend(arrivals.map(|_| 0.5 * f64::from(length)));
    }
    let listed = Search::new().cheapest_solutions(&plane).unwrap().take(expected.len() + 1);
    expected.push(4.5);
    assert_eq!(listed.map(|it| it.unwrap().cost()).collect::<Vec<_>>(), expected);
}

#[test]
fn a_cost_limit_stops_the_exact_strategies_and_no_others_take_one() {
    for (net, limit) in small_nets().step_by(3).zip([0, 1, 2, 5, 60].into_iter().cycle()) {
        let best = net.shortest();
        for (strategy, search) in every_search() {
            let answer = search.cost_limit(limit).solve(&net);
            // These nets are narrower than the beam.
            let takes_limit = is_exact(strategy) || strategy == Strategy::Beam;
            if !takes_limit && (net.weighted || !crate::net::counts_moves(strategy)) {
                assert!(matches!(answer, Err(Error::Unsupported { .. })), "{strategy}");
                continue;
            }
            let answer = answer.unwrap();
            net.audit(&answer, Objective::Shortest, best, &format!("{strategy} {limit} {net:?}"));
            match best {
                Some(best) if best <= limit => assert_eq!(answer.status(), Status::Optimal),
                Some(_) => {
                    assert_eq!(
                        (answer.cost(), answer.stopped_by()),
                        (None, Some(StopReason::Cost))
                    );
                }
                None => assert!(matches!(answer.stopped_by(), None | Some(StopReason::Cost))),
            }
        }
    }
}

#[test]
fn a_depth_limit_counts_moves() {
    for text in ["S>A S>C A>D D>B C>B B>G", "S>C S>A A>D D>B C>B B>G:7"] {
        let (net, bfs) = (Net::<u32>::parse(text), Search::new().strategy(Strategy::Bfs));
        let within = bfs.clone().depth_limit(3).solve(&net).unwrap();
        assert_eq!(within.solution().map(statewalk::Solution::length), Some(3));
        assert_eq!(bfs.depth_limit(2).solve(&net).unwrap().stopped_by(), Some(StopReason::Depth));
        let space = Search::new().depth_limit(1).explore(&net).unwrap();
        assert_eq!((space.layers(), space.stopped_by()), (&[1, 2][..], Some(StopReason::Depth)));
        let near = Search::new().depth_limit(1).distances(&net).map(|near| near.len());
        assert_eq!(near.ok(), (!net.weighted).then_some(3));
    }
    let net = Net::<u32>::chain(3);
    assert!(Search::new().cost_limit(-1).solve(&net).is_err());
    assert!(Search::new().cost_limit(f64::NAN).solve(&net).is_err());
    assert!(Search::new().cost_limit(2).count(&net).is_err());
}

#[test]
fn a_stepped_search_and_one_in_a_workspace_end_as_any_other() {
    let mut workspace = Workspace::new();
    for (net, strategy) in small_nets()
        .zip([Strategy::AStar, Strategy::Dijkstra, Strategy::Greedy].into_iter().cycle())
    {
        let search = Search::new().strategy(strategy);
        let (expected, mut stepper) = (search.solve(&net).unwrap(), search.stepper(&net).unwrap());
        for steps in 1.. {
            assert!(stepper.frontier().all(|(node, _)| stepper.path_to(node).is_some()));
            if !stepper.step(1) {
                break;
            }
            assert_eq!(stepper.stats().expanded(), steps);
        }
        let answer = stepper.finish().unwrap();
        net.audit(&answer, Objective::Shortest, net.shortest(), "stepped");
        assert!(strategy == Strategy::Greedy || answer.cost() == expected.cost());

        for search in [search, Search::new().strategy(Strategy::Bfs)] {
            assert_eq!(search.solve_in(&net, &mut workspace), search.solve(&net));
        }
    }
}

#[test]
fn a_step_of_some_time_returns_from_an_endless_search() {
    let line = from_fn(0_u64, |&n| [((), n + 1)], |_| false);
    let mut stepper = Search::new().stepper(&line).unwrap();
    assert!(stepper.step_for(Duration::from_millis(1)));
    let expanded = stepper.stats().expanded();
    assert!(
        stepper.frontier().eq([(&expanded, expanded)])
            && stepper.closed().count() as u64 == expanded
    );
    assert!(Search::new().strategy(Strategy::Dfs).stepper(&line).is_err());
}

#[test]
fn a_search_with_no_solution_gives_the_way_to_its_nearest_state() {
    let steps = |&n: &u64| [((), n + 1)].into_iter().filter(|&((), n)| n <= 6);
    let walled = from_fn(0, steps, |&n| n == 9).with_heuristic(|&n| 9 - n);
    for (search, end) in [(Search::new(), 6), (Search::new().node_limit(4), 4)] {
        let answer = search.strategy(Strategy::AStar).solve(&walled).unwrap();
        assert_eq!(answer.nearest().unwrap().states(&walled).last(), Some(end));
        assert!(answer.solution().is_none() && !walled.is_goal(&end));
    }
}

#[test]
fn an_observer_sees_each_better_solution() {
    let net = Net::<u32>::parse("S>G S>A A>G A>B B>G B>C C>G");
    let search = Search::new().objective(Objective::Longest).strategy(Strategy::Dfs).threads(1);
    let seen = std::rc::Rc::new(std::cell::RefCell::new(Vec::new()));
    let answer = search.solve_observed(&net, |_, better| seen.borrow_mut().extend(better.cloned()));
    assert!(seen.borrow().iter().map(statewalk::Solution::cost).eq([1, 2, 3, 4]));
    assert_eq!(answer.unwrap().solution(), seen.borrow().last());
}
