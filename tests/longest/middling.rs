//! Graphs large enough to need tables, windows and branch and bound, and just small enough to
//! enumerate. Whatever limit cuts the work short, what is claimed must still be true.

use fastrand::Rng;
use itertools::Itertools;
use statewalk::graph::petgraph::graph::{DiGraph, NodeIndex};
use statewalk::graph::petgraph::visit::EdgeRef;
use statewalk::{Cost, Search, Status};

use crate::graphs::{Instance, longest, path};

/// What enumeration finds.
#[derive(Default)]
struct Census {
    paths: u128,
    optimum: Option<u64>,
    longest_paths: u128,
    steps: u32,
}

impl Census {
    const MOST_STEPS: u32 = 400_000;

    fn of(instance: &Instance) -> Option<Self> {
        let mut census = Self::default();
        let goals = instance.goals.iter().fold(0, |set, goal| set | 1 << goal.index());
        for &start in &instance.starts {
            census.visit(&instance.graph, goals, start, 0, 0);
        }
        (census.steps < Self::MOST_STEPS).then_some(census)
    }

    fn visit(&mut self, graph: &DiGraph<(), u64>, goals: u64, at: NodeIndex, seen: u64, cost: u64) {
        let here = 1 << at.index();
        if seen & here != 0 || self.steps == Self::MOST_STEPS {
            return;
        }
        self.steps += 1;
        if goals & here != 0 {
            self.paths += 1;
            if Some(cost) > self.optimum {
                (self.optimum, self.longest_paths) = (Some(cost), 0);
            }
            self.longest_paths += u128::from(Some(cost) == self.optimum);
        }
        for edge in graph.edges(at) {
            self.visit(graph, goals, edge.target(), seen | here, cost + edge.weight());
        }
    }
}

/// Directed, undirected or mixed; at times bipartite, or in clusters that only lead onwards.
fn middling(random: &mut Rng) -> Instance {
    let nodes = random.u32(16..60);
    let both_ways = [0.0, 0.3, 0.9, 1.0, 1.0][random.usize(..5)];
    let (least, most) =
        [(1, 1), (0, 1), (0, 3), (1, 100), (1 << 57, (1 << 57) + 3)][random.usize(..5)];
    let (is_bipartite, is_lopsided) = (random.u8(..3) == 0, random.u8(..5) == 0);
    let cluster = [nodes, nodes, 9][random.usize(..3)];
    let mut graph = DiGraph::from_edges([(nodes - 1, nodes - 1, 0)]);
    let extra = random.u32(8..=if both_ways < 0.5 { 2 * nodes } else { 24 });
    for a in (0..nodes - 1 + extra).map(|edge| edge % (nodes - 1)) {
        let b = if graph.edges(a.into()).next().is_none() { a + 1 } else { random.u32(..nodes) };
        let b = if is_bipartite && a % 2 == b % 2 { (b ^ 1) % nodes } else { b };
        let (a, b) = if a / cluster > b / cluster { (b, a) } else { (a, b) };
        let cost = random.u64(least..=most);
        graph.add_edge(a.into(), b.into(), cost);
        if a / cluster == b / cluster && random.f64() < both_ways {
            let back = if is_lopsided { random.u64(least..=most) } else { cost };
            graph.add_edge(b.into(), a.into(), back);
        }
    }
    let mut ends = |usual: u32| {
        let chance = [0.0, 0.0, 0.15, 1.0][random.usize(..4)];
        (0..nodes).filter(|&node| node == usual || random.f64() < chance).map(Into::into).collect()
    };
    Instance { graph, starts: ends(0), goals: ends(nodes - 1) }
}

/// Little memory rules out one method after another, and few nodes stop whichever is left.
fn limited(random: &mut Rng) -> Search {
    let search = longest().threads(random.usize(1..4));
    let bytes = (2000.0 * 100_f64.powf(random.f64())).round();
    #[expect(clippy::cast_sign_loss, reason = "it is positive")]
    let search = search.memory_limit(bytes as u64);
    let most = 2 << random.u8(..14);
    if random.bool() { search.node_limit(random.u64(..most)) } else { search }
}

/// Checks every claim, and gives the status of the longest path and the states that it expanded.
fn holds<C: Cost>(
    (instance, exact): (&Instance<C>, &Instance),
    census: &Census,
    search: &Search,
    is_at_least: impl Fn(C, u64) -> bool,
    seed: u64,
) -> (Status, u64) {
    let problem = instance.problem();
    let outcome = search.solve(&problem).unwrap();
    let found = outcome.solution().map(|solution| exact.cost_of(&path(solution)));
    if matches!(outcome.status(), Status::Optimal | Status::Unsolvable) {
        assert_eq!(found, census.optimum, "seed {seed}, {search:?}");
    } else {
        assert!(outcome.stopped_by().is_some(), "seed {seed}, {search:?}");
    }
    if let Some((bound, optimum)) = outcome.bound().zip(census.optimum) {
        assert!(is_at_least(bound, optimum), "seed {seed}, {search:?}");
    }
    let counts = [
        (search.count(&problem), census.paths),
        (search.count_best(&problem), census.longest_paths),
    ];
    for (count, truth) in counts.map(|(count, truth)| (count.unwrap(), truth)) {
        let number = count.to_u128().unwrap();
        assert!(
            number == truth || number < truth && !count.is_complete(),
            "seed {seed}, {search:?}"
        );
    }
    let mut best = search.best_solutions(&problem).unwrap();
    let listed: Vec<_> = best.by_ref().take(200).map(|each| path(&each.unwrap())).collect();
    assert!(listed.iter().all(|each| Some(exact.cost_of(each)) == census.optimum), "seed {seed}");
    assert!(listed.iter().all_unique(), "seed {seed}");
    if best.stopped_by().is_none() {
        assert_eq!(listed.len() as u128, census.longest_paths.min(200), "seed {seed}, {search:?}");
    }
    (outcome.status(), outcome.stats().expanded())
}

#[test]
fn claims_hold_under_any_limit() {
    let (mut cut_short, mut proved_by_branching) = (0, 0);
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let exact = middling(random);
        let Some(census) = Census::of(&exact) else { continue };
        let Instance { starts, goals, .. } = exact.clone();
        let graph = exact.graph.map(|_, ()| (), |_, &tenths| tenths as f64 / 10.0);
        let decimal = Instance { graph, starts, goals };
        for round in 0..6 {
            let search = if round == 0 { longest() } else { limited(random) };
            let (status, expanded) = if round % 3 == 2 && census.optimum < Some(1 << 32) {
                let is_at_least = |bound: f64, tenths| bound * 10.0 + 1e-9 >= tenths as f64;
                holds((&decimal, &exact), &census, &search, is_at_least, seed)
            } else {
                holds((&exact, &exact), &census, &search, |bound, most| bound >= most, seed)
            };
            cut_short += u32::from(status == Status::Feasible);
            let has_branched = expanded > exact.graph.node_count() as u64;
            proved_by_branching += u32::from(status == Status::Optimal && has_branched);
        }
    }
    assert!(cut_short > 20 && proved_by_branching > 20, "{cut_short}, {proved_by_branching}");
}
