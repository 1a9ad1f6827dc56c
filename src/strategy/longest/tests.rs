//! Each method alone, against plain enumeration. Through the public API, the first method to
//! succeed would hide the others.

use super::block_graph::BlockGraph;
use super::bound::UpperBound;
use super::incumbent::Incumbent;
use super::lagrangian::Shares;
use super::windows::Improver;
use super::{branch, first};
use crate::graph::components::components;
use crate::graph::network::{Network, SINK, SOURCE};
use crate::graph::space::Weighted;
use crate::graph::stages::stages;
use crate::run::{Run, Settings};
use crate::strategy::count::listing::Listing;
use crate::strategy::count::semirings::Number;
use crate::strategy::exact::{FULL_EFFORT, Heaviest, Method, PathSum, attempt};

struct Case {
    network: Network,
    costs: Vec<u64>,
    /// The cost of every path.
    paths: Vec<u64>,
    run: Run,
    seed: u64,
}

/// The stages of seeded random networks: directed, undirected or mixed, and some bipartite.
fn cases() -> impl Iterator<Item = Case> {
    (0..1500).flat_map(|seed| {
        let run = Run::new(&Settings {
            threads: Some(1 + usize::from(seed % 8 == 0)),
            ..Settings::default()
        });
        let mut random = fastrand::Rng::with_seed(seed);
        let (nodes, heaviest) = (random.u32(5..16), [1, 3, 20][random.usize(..3)]);
        let (both_ways, is_bipartite) = ([0.0, 0.6, 1.0][random.usize(..3)], random.bool());
        let mut arcs = Vec::new();
        for _ in 0..random.u32(nodes..nodes + 16) {
            let (a, b, cost) =
                (random.u32(2..nodes), random.u32(2..nodes), random.u32(1..=heaviest));
            if !is_bipartite || (a + b) % 2 == 1 {
                arcs.push((a, b, cost));
                arcs.extend((random.f64() < both_ways).then_some((b, a, cost)));
            }
        }
        for _ in 0..random.u32(1..5) {
            arcs.push((SOURCE, random.u32(1..nodes), random.u32(..=heaviest)));
            arcs.push((random.u32(2..nodes), SINK, random.u32(..=heaviest)));
        }
        let (whole, costs) =
            Network::from_arcs(nodes as usize, arcs.into_iter(), &mut run.meter()).unwrap();
        let stages = stages(&whole, &mut run.meter(), &mut run.lease()).unwrap();
        stages.into_iter().map(move |stage| {
            let costs: Vec<u64> =
                stage.origins.iter().map(|&arc| costs[arc as usize].into()).collect();
            let mut case =
                Case { network: stage.network, costs, paths: Vec::new(), run: run.clone(), seed };
            case.paths = case.futures(SOURCE, &mut case.unvisited(), &mut |_, _, _| ());
            case
        })
    })
}

impl Case {
    fn unvisited(&self) -> Vec<bool> {
        vec![false; self.network.node_count()]
    }

    /// The cost of every way on from `head`. `visit` hears the same of every path's end.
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

    fn optimum(&self) -> u64 {
        *self.paths.iter().max().unwrap()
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

    fn graph(&self) -> BlockGraph<u64> {
        let cost = |arc: u32| self.costs[arc as usize];
        BlockGraph::new(&self.network, &cost, &self.run, &mut self.run.meter()).unwrap()
    }

    fn shares(&self, graph: &BlockGraph<u64>) -> Shares {
        let reached = self.first(graph).cost as f64;
        Shares::tune(graph, reached, 60, &self.run, &mut self.run.meter()).unwrap()
    }

    fn first(&self, graph: &BlockGraph<u64>) -> Incumbent<u64> {
        let arcs = first::path(graph, &mut self.run.meter()).unwrap();
        Incumbent { cost: self.cost_of(&arcs), arcs, bound: u64::MAX }
    }
}

#[test]
fn each_exact_method_maximises_and_counts() {
    for case in cases().filter(|case| case.network.arc_count() > 1) {
        let Case { network, costs, run, seed, .. } = &case;
        let parts = components(network, &mut run.meter()).unwrap();
        for method in [Method::Tables, Method::Subsets, Method::ByExits] {
            let (meter, cost) = (&mut run.meter(), |arc: u32| costs[arc as usize]);
            let semiring = &mut Heaviest::new(network, &cost, run);
            let mut path_sum = PathSum { semiring, run, meter, effort: FULL_EFFORT };
            let best =
                attempt(path_sum.by(method, network, &|arc| Heaviest::arc(cost(arc), arc), &parts));
            let path = semiring.path(&best.unwrap().unwrap().unwrap());
            assert_eq!(case.cost_of(&path), case.optimum(), "seed {seed}, {method:?}");

            let mut path_sum = PathSum { semiring: &mut Number, run, meter, effort: FULL_EFFORT };
            let number =
                attempt(path_sum.by(method, network, &|_| 1_u8.into(), &parts)).unwrap().unwrap();
            assert_eq!(number, Some(case.paths.len().into()), "seed {seed}, {method:?}");
        }
    }
}

/// Checks the bound at every beginning of every path, and gives the share at which it is exact.
fn share_of_exact_bounds(is_tuned: bool) -> f64 {
    let (mut asked, mut met) = (0, 0);
    for case in cases() {
        let (graph, mut upper_bound) = (case.graph(), UpperBound::default());
        let shares = is_tuned.then(|| case.shares(&graph));
        case.futures(SOURCE, &mut case.unvisited(), &mut |head, visited, futures| {
            let (bound, most) = (
                upper_bound.bound(&graph, shares.as_ref(), head, visited),
                futures.iter().copied().max(),
            );
            assert!(bound >= most && bound.is_some() == most.is_some(), "seed {}", case.seed);
            asked += u32::from(most > Some(0));
            met += u32::from(most > Some(0) && bound == most);
        });
    }
    f64::from(met) / f64::from(asked)
}

#[test]
fn the_bound_is_never_beaten_and_tuning_tightens_it() {
    let (plain, tuned) = (share_of_exact_bounds(false), share_of_exact_bounds(true));
    assert!(0.5 < plain && plain < tuned, "{plain}, {tuned}");
}

#[test]
fn the_rough_path_and_bound_enclose_the_optimum() {
    for case in cases() {
        let cost = |arc: u32| case.costs[arc as usize];
        let rough =
            first::rough(&case.network, &cost, &case.run, &mut case.run.meter()).unwrap().unwrap();
        assert_eq!(case.cost_of(&rough.arcs), rough.cost, "seed {}", case.seed);
        assert!(rough.bound >= case.optimum(), "seed {}", case.seed);
    }
}

#[test]
fn branch_and_bound_proves_the_optimum_and_a_probe_proves_nothing_false() {
    for case in cases() {
        let graph = case.graph();
        let shares = (case.seed % 2 == 1).then(|| case.shares(&graph));
        let mut best = case.first(&graph);
        branch::search(&graph, shares.as_ref(), &mut best, Some(30.0), &case.run).unwrap();
        assert!(best.bound >= case.optimum(), "seed {}", case.seed);
        branch::search(&graph, shares.as_ref(), &mut best, None, &case.run).unwrap();
        let found = [case.cost_of(&best.arcs), best.cost, best.bound];
        assert_eq!(found, [case.optimum(); 3], "seed {}", case.seed);
    }
}

#[test]
fn windows_keep_a_path_and_mostly_reach_the_optimum() {
    let (mut short, mut mended) = (0, 0);
    for case in cases() {
        let graph = case.graph();
        let mut best = case.first(&graph);
        let first = best.cost;
        // So little effort that a window is only a part of the stage.
        let (run, random) = (&case.run, fastrand::Rng::with_seed(case.seed));
        let mut improver = Improver { effort: 600.0, run, meter: &mut run.meter(), random };
        improver.improve(&graph, &mut best, (case.seed % 2 == 0).then_some(8)).unwrap();
        assert!(case.cost_of(&best.arcs) == best.cost && best.cost >= first, "seed {}", case.seed);
        short += usize::from(first < case.optimum());
        mended += usize::from(first < case.optimum() && best.cost == case.optimum());
    }
    assert!(2 * mended > short, "{mended} of {short}");
}

#[test]
fn listing_by_bounds_finds_every_longest_path() {
    for case in cases() {
        let graph =
            Weighted::new(&case.network, case.costs.iter().copied(), true, &case.run).unwrap();
        let (mut listing, optimum) = Listing::by_bounds::<u64>(&graph, &case.run).unwrap();
        let mut costs = Vec::new();
        while let Some(path) = listing.next(&case.network).unwrap() {
            costs.push(case.cost_of(path));
        }
        let longest = case.paths.iter().copied().filter(|&cost| cost == case.optimum());
        assert_eq!((optimum, costs), (case.optimum(), longest.collect()), "seed {}", case.seed);
    }
}
