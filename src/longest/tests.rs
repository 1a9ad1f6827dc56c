//! Each method alone, against plain enumeration. Through the public API, the first method to
//! succeed would hide the others.

use std::sync::Arc;

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::covers::CoverSearch;
use super::exact::{self, FULL_EFFORT, PathSum, Scope, Semiring, Values, heaviest::Heaviest};
use super::incumbent::{Incumbent, first_path, rough_path};
use super::rotations;
use super::structure::components::components;
use super::structure::stages::{Stage, stages};
use super::windows::WindowSearch;
use crate::count::{listing::Listing, network::NumberOfLongest};
use crate::graph::network::{Arithmetic, Network, SINK, SOURCE, Weighted};
use crate::run::{Run, Settings};

#[derive(Clone)]
struct Case {
    network: Network,
    costs: Vec<u64>,
    run: Run,
    seed: u64,
}

/// The stages of seeded random networks: directed, undirected or mixed, and some bipartite.
fn cases() -> impl Iterator<Item = Case> {
    (0..1500).flat_map(|seed| {
        let threads = 1 + usize::from(seed % 8 == 0);
        let mut random = fastrand::Rng::with_seed(seed);
        let (nodes, heaviest) = (random.u32(5..16), [1, 3, 20][random.usize(..3)]);
        let (both_ways, is_bipartite) = ([0.0, 0.6, 1.0][random.usize(..3)], random.bool());
        let mut arcs = Vec::new();
        for _ in 0..random.u32(nodes..nodes + 16) {
            let (a, b) = (random.u32(2..nodes), random.u32(2..nodes));
            let cost = random.u32(u32::from(seed % 5 > 0)..=heaviest);
            if !is_bipartite || (a + b) % 2 == 1 {
                arcs.push((a, b, cost));
                arcs.extend((random.f64() < both_ways).then_some((b, a, cost)));
            }
        }
        for _ in 0..random.u32(1..5) {
            arcs.push((SOURCE, random.u32(1..nodes), random.u32(..=heaviest)));
            arcs.push((random.u32(2..nodes), SINK, random.u32(..=heaviest)));
        }
        Case::of_stages(nodes, &arcs, threads, seed)
    })
}

impl Case {
    /// The arcs are `(tail, head, cost)`.
    fn of_stages(nodes: u32, arcs: &[(u32, u32, u32)], threads: usize, seed: u64) -> Vec<Self> {
        let run = Run::new(&Settings { threads: Some(threads), ..Settings::default() });
        let meter = &mut run.meter();
        let (all, costs) = Network::from_arcs(nodes as usize, arcs.iter().copied(), meter).unwrap();
        let case = |Stage { network, origins }| {
            let costs = origins.iter().map(|&arc| costs[arc as usize].into()).collect();
            Self { network, costs, run: run.clone(), seed }
        };
        stages(&all, meter, &mut run.lease()).unwrap().into_iter().map(case).collect()
    }

    fn unvisited(&self) -> Vec<bool> {
        vec![false; self.network.node_count()]
    }

    /// The cost of every way on from `head`. `visit` is given the same of every path's end.
    fn futures(
        &self,
        head: u32,
        visited: &mut [bool],
        visit: &mut impl FnMut(u32, &[bool], &[u64]),
    ) -> Vec<u64> {
        let mut futures = Vec::from_iter((head == SINK).then_some(0));
        visited[head as usize] = true;
        for arc in self.network.arcs_from(head) {
            if !visited[self.network.head(arc) as usize] {
                let rest = self.futures(self.network.head(arc), visited, visit);
                futures.extend(rest.iter().map(|rest| rest + self.costs[arc as usize]));
            }
        }
        visit(head, visited, &futures);
        visited[head as usize] = false;
        futures
    }

    /// The cost of every path.
    fn paths(&self) -> Vec<u64> {
        self.futures(SOURCE, &mut self.unvisited(), &mut |_, _, _| ())
    }

    fn optimum(&self) -> u64 {
        self.paths().into_iter().max().unwrap()
    }

    /// The cost of a path, which must be one.
    fn cost_of(&self, path: &[u32]) -> u64 {
        let (mut here, mut visited) = (SOURCE, self.unvisited());
        for &arc in path {
            assert!(self.network.arcs_from(here).contains(&arc), "seed {}", self.seed);
            here = self.network.head(arc);
            assert!(!std::mem::replace(&mut visited[here as usize], true), "seed {}", self.seed);
        }
        assert_eq!(here, SINK, "seed {}", self.seed);
        path.iter().map(|&arc| self.costs[arc as usize]).sum()
    }

    fn weighted(&self) -> Weighted {
        let key = &|arc: u32| self.costs[arc as usize];
        Weighted::new(&self.network, key, Arithmetic::Integer, &self.run).unwrap()
    }

    fn block(&self, graph: Weighted) -> Arc<BlockGraph> {
        Arc::new(BlockGraph::new(graph, &self.run, &mut self.run.meter()).unwrap())
    }

    fn first(&self, graph: &BlockGraph) -> Incumbent {
        let arcs = first_path(graph, &mut self.run.meter()).unwrap();
        self.cost_of(&arcs);
        Incumbent::new(arcs, graph, Some(graph.arithmetic.greatest()))
    }

    /// The sum by tables, by subsets and by exits.
    fn sums<R: Semiring>(&self, semiring: &mut R, values: Values<'_, R>) -> [R::Value; 3] {
        let (network, run, meter) = (&self.network, &self.run, &mut self.run.meter());
        let parts = components(network, meter).unwrap();
        let mut sum = PathSum { semiring, run, meter, effort: FULL_EFFORT };
        let [by_subsets, by_exits] = [false, true].map(|by_exits| {
            sum.sweep(network, values, &mut parts.iter().map(Vec::as_slice), by_exits)
        });
        [sum.tables(network, values), by_subsets, by_exits].map(|sum| sum.unwrap().unwrap())
    }

    /// Searches by covers a little at a time, and gives the path that is proved.
    fn prove(&self, graph: Weighted, effort: u64, least_bound: u64) -> Incumbent {
        let graph = self.block(graph);
        let mut best = self.first(&graph);
        if self.seed.is_multiple_of(2) {
            let undirected = CoverSearch::new(&graph, true, &best, &self.run).unwrap();
            undirected.bound_only(&mut best, effort).unwrap();
        }
        let mut search = CoverSearch::new(&graph, graph.is_undirected, &best, &self.run).unwrap();
        while !best.is_proved() {
            search.improve(&mut best, effort).unwrap();
            assert!(best.bound >= least_bound, "seed {}", self.seed);
        }
        best
    }
}

#[test]
fn each_exact_method_maximises_and_counts() {
    for case in cases().filter(|case| case.network.arc_count() > 1) {
        let (graph, seed) = (case.weighted(), case.seed);
        let heaviest = &mut Heaviest::new(&graph, &case.run);
        let paths = case.sums(heaviest, &|arc| Heaviest::arc(graph.cost(arc), arc));
        let costs = paths.map(|best| case.cost_of(&heaviest.path(&best)));
        assert_eq!(costs, [case.optimum(); 3], "seed {seed}");
        let numbers = case.sums(&mut NumberOfLongest(graph.arithmetic), &|_| (0, 1_u8.into()));
        assert_eq!(numbers[..], vec![(0, case.paths().len().into()); 3], "seed {seed}");
    }
}

#[test]
fn the_bound_is_never_beaten_at_any_prefix_and_is_mostly_met() {
    let (mut asked, mut met) = (0, 0);
    for case in cases() {
        let (graph, mut upper_bound) = (case.block(case.weighted()), UpperBound::default());
        case.futures(SOURCE, &mut case.unvisited(), &mut |head, visited, futures| {
            let (bound, most) =
                (upper_bound.bound(&graph, head, visited), futures.iter().copied().max());
            assert!(bound >= most && bound.is_some() == most.is_some(), "seed {}", case.seed);
            asked += u32::from(most > Some(0));
            met += u32::from(most > Some(0) && bound == most);
        });
    }
    assert!(2 * met > asked, "{met} of {asked}");
}

#[test]
fn the_rough_path_and_bound_enclose_the_optimum() {
    for case in cases() {
        let rough = rough_path(&case.weighted(), &mut case.run.meter()).unwrap().unwrap();
        assert_eq!(case.cost_of(&rough.arcs), rough.cost, "seed {}", case.seed);
        assert!(rough.bound >= case.optimum(), "seed {}", case.seed);
    }
}

#[test]
fn windows_and_rotations_keep_a_path_and_mostly_reach_the_optimum() {
    // For each, the first paths that are short, and how many of those it makes longest.
    let (mut short, mut reached) = ([0; 2], [0; 2]);
    for case in cases() {
        let (graph, optimum, seed) = (case.block(case.weighted()), case.optimum(), case.seed);
        let [first, mut by_windows, mut by_rotations] = [(); 3].map(|()| case.first(&graph));
        // So little effort that a window is only a part of the stage.
        let mut windows = WindowSearch::new(graph.clone(), &case.run);
        (windows.effort, windows.region) = (600.0, (seed % 2 == 0).then_some(8));
        windows.improve(&mut by_windows, 1e6).unwrap();
        let mut results = vec![by_windows];
        if graph.is_undirected {
            rotations::improve(&graph, &mut by_rotations, 3000, seed, &case.run).unwrap();
            results.push(by_rotations);
        }
        for (method, Incumbent { arcs, cost, .. }) in results.into_iter().enumerate() {
            assert!(case.cost_of(&arcs) == cost && cost >= first.cost, "seed {seed}, {method}");
            short[method] += usize::from(first.cost < optimum);
            reached[method] += usize::from(first.cost < optimum && cost == optimum);
        }
    }
    assert!(2 * reached[0] > short[0], "{reached:?} of {short:?}");
    assert!(short[1] > 50 && 4 * reached[1] > 3 * short[1], "{reached:?} of {short:?}");
}

#[test]
fn listing_by_bounds_finds_every_longest_path() {
    for case in cases() {
        let (mut listing, optimum) = Listing::by_bounds(case.weighted(), &case.run).unwrap();
        let mut costs = Vec::new();
        while let Some(path) = listing.next(&case.network).unwrap() {
            costs.push(case.cost_of(path));
        }
        let longest = case.paths().into_iter().filter(|&cost| cost == optimum);
        assert_eq!((optimum, costs), (case.optimum(), longest.collect()), "seed {}", case.seed);
    }
}

#[test]
fn covers_prove_whole_costs_to_the_last_unit_of_64_bits() {
    for mut case in cases() {
        let offset = if case.seed % 3 == 0 { u64::MAX / 17 } else { 0 };
        case.costs = case.costs.iter().map(|cost| cost + offset).collect();
        let best = case.prove(case.weighted(), 1, case.optimum());
        let found = [case.cost_of(&best.arcs), best.cost, best.bound];
        assert_eq!(found, [case.optimum(); 3], "seed {}", case.seed);
    }
}

#[test]
fn covers_prove_decimal_costs_at_any_scale_and_beside_a_huge_arc_that_no_path_uses() {
    let mut with_unused_arcs = 0;
    for case in cases() {
        let unit = [0.1, 1e-300, 5e-324, 1e305][case.seed as usize % 4];
        let is_unused = |arc: u32| {
            let costs = case.network.arcs().map(|(.., other)| u64::from(other == arc)).collect();
            Case { costs, ..case.clone() }.optimum() == 0
        };
        let unused = case.network.arcs().take(12).map(|(.., arc)| arc).find(|&arc| is_unused(arc));
        with_unused_arcs += u32::from(unused.is_some());
        let of = &|arc: u32| {
            let cost = case.costs[arc as usize] as f64 * unit;
            if Some(arc) == unused { 1e307 } else { cost }.to_bits()
        };
        let graph = Weighted::new(&case.network, of, Arithmetic::Decimal, &case.run).unwrap();
        let least_bound = case.optimum() as f64 * unit * (1.0 - 1e-14);
        let best = case.prove(graph, 1, least_bound.to_bits());
        assert_eq!(case.cost_of(&best.arcs), case.optimum(), "seed {}", case.seed);
    }
    assert!(with_unused_arcs > 100, "{with_unused_arcs}");
}

/// These are too large to enumerate, and have so many short cycles that the threads must branch.
#[test]
fn covers_of_narrow_graphs_agree_with_the_tables_on_several_threads() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (nodes, heaviest) = (random.u32(30..50), [1, 5, 100][random.usize(..3)]);
        let mut arcs = vec![(SOURCE, 2, 0), (nodes - 1, SINK, 0)];
        for node in 2..nodes {
            if seed % 4 < 2 {
                arcs.extend([(SOURCE, node, 0), (node, SINK, 0)]);
            }
            for next in [node + 1, node + random.u32(2..5)].into_iter().filter(|&it| it < nodes) {
                let cost = random.u32(1..=heaviest);
                match (seed % 2, random.bool()) {
                    (0, _) => arcs.extend([(node, next, cost), (next, node, cost)]),
                    (_, true) if next > node + 1 => arcs.push((next, node, cost)),
                    _ => arcs.push((node, next, cost)),
                }
            }
        }
        for case in Case::of_stages(nodes, &arcs, 3, seed) {
            let (graph, meter) = (case.weighted(), &mut case.run.meter());
            let longest = exact::longest(&graph, Scope::Stage(FULL_EFFORT), meter);
            let optimum = case.cost_of(&longest.unwrap().unwrap());
            let best = case.prove(graph, 200_000, optimum);
            assert_eq!([case.cost_of(&best.arcs), best.cost], [optimum; 2], "seed {seed}");
        }
    }
}
