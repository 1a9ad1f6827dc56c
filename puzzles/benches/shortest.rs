//! Shortest paths beside `pathfinding` and petgraph, and the sweep of a billion states.
//!
//! Both sides search the same problem object: the same packed states, successors and heuristic.
//! The peer gets its successors in an array on the stack, and both return the whole path.

#[path = "support/korf.rs"]
mod korf;
mod support;

use korf::KORF;
use statewalk::graph::GraphProblem;
use statewalk::graph::petgraph::algo::dijkstra;
use statewalk::graph::petgraph::graph::{DiGraph, NodeIndex};
use statewalk::pattern::Tables;
use statewalk::{Search, SearchProblem, Status, Store, Strategy};
use statewalk_puzzles::hanoi::Hanoi;
use statewalk_puzzles::sliding::{Board, Sliding};
use support::{Measurement, measure, report};

fn main() {
    if let Some(case) = support::requested_case() {
        return run_case(&case);
    }
    let sections: [(&str, fn()); 6] = [
        ("bfs", bfs),
        ("bidirectional", bidirectional),
        ("astar", || fifteen_puzzles("astar", [])),
        ("idastar", || fifteen_puzzles("idastar", [2])),
        ("dijkstra", weighted_graphs),
        ("explore", explore),
    ];
    for (_, section) in sections.iter().filter(|(name, _)| support::is_selected(name)) {
        section();
    }
}

fn row(label: &str, ours: Measurement, peer: Measurement) {
    println!(
        "  {label:<24} {:>7.3} s {:>6.0} MB   peer {:>7.3} s {:>6.0} MB   {:>5.2}x as fast, {:.3} of the memory",
        ours.seconds,
        ours.megabytes,
        peer.seconds,
        peer.megabytes,
        peer.seconds / ours.seconds,
        ours.megabytes / peer.megabytes,
    );
}

fn bfs() {
    println!("BFS, Hanoi with 4 posts and 12 disks, beside pathfinding");
    let setups =
        ["peer 1", "hashed 1", "hashed 2", "ranked 1", "ranked 2", "symmetric 1", "symmetric 2"];
    let results = measure(&setups.map(|setup| format!("bfs 12 {setup}")), Some(81));
    for (setup, &ours) in setups.iter().zip(&results).skip(1) {
        row(&format!("{setup} thread(s)"), ours, results[0]);
    }
}

fn bidirectional() {
    println!("Bidirectional search, Hanoi with 4 posts and 13 disks, beside pathfinding");
    let [peer, ours] =
        measure(&["peer", "hashed"].map(|side| format!("bidirectional 13 {side} 1")), Some(97));
    row("hashed 1 thread", ours, peer);
}

fn fifteen_puzzles<const N: usize>(strategy: &str, more_threads: [usize; N]) {
    println!("{strategy}, 15-puzzles with the Manhattan distance, beside pathfinding");
    let (mut peers, mut singles, mut several) = (Vec::new(), Vec::new(), [const { Vec::new() }; N]);
    for (at, (number, length, _)) in KORF.into_iter().enumerate() {
        let case = |side: &str, threads: usize| format!("{strategy} {at} {side} {threads}");
        let [peer, ours] = measure(&[case("peer", 1), case("auto", 1)], Some(length));
        row(&format!("Korf's {number}"), ours, peer);
        peers.push(peer);
        singles.push(ours);
        let shared = measure(&more_threads.map(|threads| case("auto", threads)), Some(length));
        several.iter_mut().zip(shared).for_each(|(list, result)| list.push(result));
    }
    let (peer, single) = (geometric_mean(&peers), geometric_mean(&singles));
    row("geometric mean", single, peer);
    for (threads, results) in more_threads.iter().zip(&several) {
        let seconds = geometric_mean(results).seconds;
        println!(
            "  on {threads} threads: {seconds:.3} s, {:.2}x as fast as on one",
            single.seconds / seconds
        );
    }
}

fn geometric_mean(results: &[Measurement]) -> Measurement {
    let mean = |of: fn(&Measurement) -> f64| {
        (results.iter().map(|result| of(result).ln()).sum::<f64>() / results.len() as f64).exp()
    };
    Measurement {
        seconds: mean(|result| result.seconds),
        megabytes: mean(|result| result.megabytes),
    }
}

fn weighted_graphs() {
    println!(
        "Dijkstra across a grid of a million nodes, beside petgraph (memory includes the graph)"
    );
    for (label, heaviest) in [("weights to 100", 100), ("weights to 1,000,000", 1_000_000)] {
        let [peer, ours] =
            measure(&["peer", "auto"].map(|side| format!("dijkstra {heaviest} {side} 1")), None);
        row(label, ours, peer);
    }
}

fn explore() {
    println!("Exploring Hanoi with 4 posts and 15 disks, on every core");
    let [ours] = measure(&["explore 15 auto 0".to_owned()], Some(130));
    println!("  radius 130 in {:.1} s and {:.0} MB", ours.seconds, ours.megabytes);
}

/// A case is a strategy, a number that picks the instance, `peer`, `symmetric` or a store, and a count of threads.
fn run_case(case: &str) {
    let [name, instance, side, threads] = case.split(' ').collect::<Vec<_>>()[..] else {
        panic!("a case has four words");
    };
    let instance: usize = instance.parse().expect("a number");
    let hanoi = || Hanoi::<u32>::classic(instance, 4).expect("the instance fits");
    if name == "explore" {
        return report(|| {
            let space = Search::new().explore(&hanoi()).expect("the sweep runs");
            assert_eq!(space.states(), 1 << (2 * instance));
            space.radius()
        });
    }
    let strategy = name.parse().expect("a strategy");
    let store = match side {
        "hashed" => Store::Hashed,
        "ranked" => Store::Ranked,
        _ => Store::Auto,
    };
    let search =
        Search::new().strategy(strategy).store(store).threads(threads.parse().expect("a number"));
    // The peer has neither pattern databases nor symmetry.
    let search = search.tables(Tables::off()).symmetry(side == "symmetric");
    match (strategy, side) {
        (Strategy::Dijkstra, _) => cross_grid(instance as u64, (side != "peer").then_some(&search)),
        (Strategy::Bfs | Strategy::Bidirectional, "peer") => peer_on_hanoi(&hanoi(), strategy),
        (Strategy::Bfs | Strategy::Bidirectional, _) => report(|| optimum(&search, &hanoi())),
        (_, "peer") => peer_on_sliding(&korf(instance), strategy),
        _ => report(|| optimum(&search, &korf(instance))),
    }
}

fn korf(at: usize) -> Sliding {
    let board = |tiles: Vec<u8>| Board::new(4, 4, tiles).expect("a legal board");
    Sliding::new(&board(KORF[at].2.into()), &board((0..16).collect())).expect("a legal puzzle")
}

fn optimum<P: SearchProblem<Cost: Into<u64>>>(search: &Search, problem: &P) -> u64 {
    let outcome = search.solve(problem).expect("the search runs");
    assert_eq!(outcome.status(), Status::Optimal);
    outcome.cost().expect("a solution").into()
}

/// A state's successors, of which there are at most `N`, without allocating.
#[inline]
fn successors<const N: usize, P>(
    problem: &P,
    state: &P::State,
) -> impl Iterator<Item = P::State> + use<N, P>
where
    P: SearchProblem<State: Copy>,
{
    let (mut states, mut count) = ([*state; N], 0);
    problem.successors(state, |_, next| {
        states[count] = next;
        count += 1;
    });
    states.into_iter().take(count)
}

fn peer_on_hanoi(hanoi: &Hanoi<u32>, strategy: Strategy) {
    use pathfinding::prelude::{bfs, bfs_bidirectional};
    let start = hanoi.starts().into_iter().next().expect("a start");
    let goal = hanoi.goals().into_iter().flatten().next().expect("a goal");
    let next = |state: &u32| successors::<6, _>(hanoi, state);
    report(|| {
        let path = match strategy {
            Strategy::Bfs => bfs(&start, next, |&state| state == goal),
            _ => bfs_bidirectional(&start, &goal, next, next),
        };
        path.expect("a solution").len() as u64 - 1
    });
}

fn peer_on_sliding(puzzle: &Sliding, strategy: Strategy) {
    use pathfinding::prelude::{astar, idastar};
    let start = puzzle.starts().into_iter().next().expect("a start");
    let heuristic = puzzle.heuristic().expect("a heuristic");
    let next = |state: &_| successors::<4, _>(puzzle, state).map(|next| (next, 1));
    report(|| {
        let found = match strategy {
            Strategy::AStar => astar(&start, next, heuristic, |state| puzzle.is_goal(state)),
            _ => idastar(&start, next, heuristic, |state| puzzle.is_goal(state)),
        };
        found.expect("a solution").1.into()
    });
}

/// Corner to corner of a grid with random weights. Our time includes adapting the graph, and
/// petgraph returns no path.
fn cross_grid(heaviest: u64, search: Option<&Search>) {
    const SIDE: u32 = 1000;
    let mut random = fastrand::Rng::with_seed(1);
    let across = (0..SIDE * SIDE).filter(|node| node % SIDE > 0).map(|node| (node - 1, node));
    let down = (SIDE..SIDE * SIDE).map(|node| (node - SIDE, node));
    let mut pairs: Vec<_> = across.chain(down).flat_map(|(a, b)| [(a, b), (b, a)]).collect();
    pairs.sort_unstable();
    let graph = DiGraph::<(), u64>::from_edges(
        pairs.into_iter().map(|(a, b)| (a, b, random.u64(1..=heaviest))),
    );
    let (start, goal) = (NodeIndex::new(0), NodeIndex::new(graph.node_count() - 1));
    report(|| {
        let Some(search) = search else {
            return dijkstra(&graph, start, Some(goal), |edge| *edge.weight())[&goal];
        };
        let problem = GraphProblem::weighted(&graph, |&weight| weight)
            .and_then(|problem| problem.starting_at([start])?.ending_at([goal]))
            .expect("a legal graph");
        optimum(search, &problem)
    });
}
