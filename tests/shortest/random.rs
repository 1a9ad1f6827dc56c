//! Every engine against Bellman and Ford's method, on seeded random graphs.

use fastrand::Rng;
use statewalk::{Cost, Objective, Search, Status, StopReason, Store, Strategy};

use crate::net::{Net, counts_moves, deepens, every_search};

/// A graph with loops, parallel arcs, any number of starts and goals, and a heuristic that is
/// admissible but seldom consistent.
pub(crate) fn random_net<C: Cost>(
    random: &mut Rng,
    nodes: usize,
    arcs: usize,
    heaviest: u32,
    cost: fn(u32) -> C,
) -> Net<C> {
    let unit = heaviest == 0;
    let mut arc = || {
        let weight = if unit { C::ONE } else { cost(random.u32(0..=heaviest)) };
        (random.usize(..nodes), random.usize(..nodes), weight)
    };
    let mut arcs: Vec<_> = (0..arcs).map(|_| arc()).collect();
    let reversible = random.bool();
    if reversible {
        arcs.extend(arcs.clone().into_iter().map(|(from, to, weight)| (to, from, weight)));
    }
    let mut net = Net::new(nodes, arcs);
    net.reversible = reversible;
    let mut some_nodes = || {
        (0..[0, 1, 1, 1, 1, 1, 2, 3][random.usize(..8)]).map(|_| random.usize(..nodes)).collect()
    };
    (net.starts, net.goals) = (some_nodes(), some_nodes());
    net.estimates = (net.distances().into_iter())
        .map(|distance| {
            let guess = cost(random.u32(0..=4 * heaviest.max(1)));
            distance.filter(|&exact| exact < guess).unwrap_or(guess)
        })
        .collect();
    net
}

fn small_graphs<C: Cost>(seed: u64, cost: fn(u32) -> C) {
    let mut random = Rng::with_seed(seed);
    for round in 0..600 {
        let (nodes, heaviest) = (random.usize(1..=10), [0, 2, 9, 100_000][round % 4]);
        let arcs = random.usize(..=2 * nodes);
        let mut net = random_net(&mut random, nodes, arcs, heaviest, cost);
        net.collides = round % 5 == 0;
        let fewest_moves = {
            let mut plain =
                Net::new(nodes, net.arcs.iter().map(|&(from, to, _)| (from, to, 1_u64)).collect());
            (plain.starts, plain.goals) = (net.starts.clone(), net.goals.clone());
            plain.shortest()
        };
        net.solve_every_way(|strategy, answer| {
            if counts_moves(strategy) {
                assert_eq!(answer.solution().map(statewalk::Solution::length), fewest_moves);
            }
            if let (Strategy::WeightedAStar, Some(cost)) = (strategy, answer.cost()) {
                assert!(cost.to_f64() <= 2.000_001 * answer.bound().unwrap().to_f64());
            }
        });
    }
}

#[test]
fn small_graphs_with_integer_costs() {
    small_graphs(1, |weight| weight);
}

#[test]
fn small_graphs_with_decimal_costs() {
    // Quarters add exactly, so the oracle's sums can be compared for equality.
    small_graphs(2, |weight| f64::from(weight) / 4.0);
}

/// Wide enough for threads, batches, rebuilt tables and the moves between a heap and buckets.
#[test]
fn large_graphs() {
    let mut random = Rng::with_seed(3);
    for heaviest in [0, 0, 5, 3000] {
        let mut net = random_net(&mut random, 120_000, 300_000, heaviest, |weight| weight);
        let distances = net.distances();
        let farthest = (0..distances.len()).max_by_key(|&node| distances[node]).unwrap();
        net.starts = vec![farthest];
        for (_, search) in every_search().filter(|&(strategy, _)| !deepens(strategy)) {
            let answer = search.solve(&net).unwrap();
            if answer.strategy() == Strategy::Bfs {
                assert_eq!(answer.cost(), search.clone().threads(2).solve(&net).unwrap().cost());
            }
            net.audit(&answer, Objective::Shortest, distances[farthest], &format!("{search:?}"));
            let gave_up = answer.strategy() == Strategy::Beam;
            assert!(gave_up || answer.cost().is_some() == distances[farthest].is_some());
        }
        net.knows_predecessors = false;
        let answer =
            Search::new().strategy(Strategy::Bfs).store(Store::Ranked).solve(&net).unwrap();
        net.audit(&answer, Objective::Shortest, distances[farthest], "no predecessors");
        assert_eq!(answer.cost().is_some(), distances[farthest].is_some());
    }
}

#[test]
fn deepening_shared_among_threads() {
    let mut random = Rng::with_seed(4);
    let mut shared = 0;
    for heaviest in [0, 0, 0, 0, 1, 1, 1, 1] {
        let mut net = random_net(&mut random, 50_000, 100_000, heaviest, |weight| weight + 2);
        net.estimates.fill(0);
        // Trees of some hundred thousand nodes.
        let far = if net.reversible { 8 } else { 16 } * (1 + heaviest);
        let distances = net.distances();
        let near_enough =
            distances.into_iter().zip(0..).filter(|&(distance, _)| distance <= Some(far));
        let Some((best @ Some(_), start)) = near_enough.max() else { continue };
        net.starts = vec![start];
        for threads in [2, 5] {
            let answer =
                Search::new().strategy(Strategy::IdaStar).threads(threads).solve(&net).unwrap();
            net.audit(&answer, Objective::Shortest, best, "IDA*");
            assert_eq!(answer.status(), Status::Optimal);
            shared += usize::from(answer.stats().expanded() > 100_000);
        }
    }
    assert!(shared >= 2, "no search was large enough to be shared");
}

#[test]
fn a_stopped_search_claims_only_what_is_true() {
    let mut random = Rng::with_seed(5);
    let mut stops = 0;
    for round in 0..200 {
        let net = random_net(&mut random, 30, 60, [0, 9][round % 2], |weight| weight);
        for (_, search) in every_search() {
            let limit = random.u64(0..20);
            let answer = search.clone().node_limit(limit).solve(&net).unwrap();
            net.audit(&answer, Objective::Shortest, net.shortest(), &format!("{search:?}"));
            assert!(answer.stats().expanded() <= limit);
            stops += usize::from(answer.stopped_by() == Some(StopReason::Nodes));
        }
    }
    assert!(stops > 1000);
}

#[test]
fn exploring_counts_each_depth() {
    let mut random = Rng::with_seed(6);
    for nodes in [1, 5, 10, 20, 50, 1000, 200_000, 200_000, 200_000] {
        let mut net = random_net(&mut random, nodes, 2 * nodes, 0, |weight| weight);
        net.starts.push(0);
        let mut mirror =
            Net::new(nodes, net.arcs.iter().map(|&(from, to, cost)| (to, from, cost)).collect());
        mirror.goals.clone_from(&net.starts);
        let mut layers = Vec::new();
        for depth in mirror.distances().into_iter().flatten() {
            layers.resize(layers.len().max(depth as usize + 1), 0);
            layers[depth as usize] += 1;
        }
        for (store, threads) in itertools::iproduct!([Store::Hashed, Store::Ranked], [1, 3]) {
            let space = Search::new().store(store).threads(threads).explore(&net).unwrap();
            assert_eq!((space.layers(), space.is_complete()), (&layers[..], true));
            assert_eq!(space.stats().expanded(), space.states());
        }
    }
}

#[test]
fn longest_paths_by_layers() {
    let mut random = Rng::with_seed(7);
    for _ in 0..500 {
        let nodes = random.usize(2..12);
        let arc = |_| {
            let to = random.usize(1..nodes);
            (random.usize(..to), to, random.u32(0..6))
        };
        let mut net = Net::new(nodes, (0..2 * nodes).map(arc).collect());
        net.acyclic = true;
        net.starts.push(random.usize(..nodes));
        net.goals = vec![random.usize(..nodes), random.usize(..nodes)];
        let mut longest = vec![None; nodes];
        for node in (0..nodes).rev() {
            let onward = net
                .arcs
                .iter()
                .filter(|arc| arc.0 == node)
                .map(|&(_, to, cost)| Some(cost + longest[to]?));
            longest[node] = onward.chain([net.goals.contains(&node).then_some(0)]).max().flatten();
        }
        let best = net.starts.iter().map(|&start| longest[start]).max().flatten();
        let answer = Search::new()
            .objective(Objective::Longest)
            .strategy(Strategy::Bfs)
            .solve(&net)
            .unwrap();
        net.audit(&answer, Objective::Longest, best, &format!("{net:?}"));
        assert!(matches!(answer.status(), Status::Optimal | Status::Unsolvable));
    }
}
