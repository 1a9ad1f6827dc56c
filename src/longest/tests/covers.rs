//! Cycle covers: every bound on the way is true, and the end is the optimum.

use super::{Case, cases};
use crate::graph::network::{Arithmetic, Network, SINK, SOURCE, Weighted};
use crate::longest::block_graph::BlockGraph;
use crate::longest::covers::CoverSearch;
use crate::longest::exact::{self, FULL_EFFORT, Scope};
use crate::longest::incumbent::Incumbent;
use crate::longest::structure::stages::stages;
use crate::run::{Run, Settings};

/// Searches a little at a time, and gives the path that is proved.
fn prove(case: &Case, graph: &BlockGraph, effort: u64, least_bound: u64) -> Incumbent {
    let (mut best, meter) = (case.first(graph), &mut case.run.meter());
    if case.seed.is_multiple_of(2) {
        CoverSearch::bound_without_directions(graph, &mut best, effort, &case.run, meter).unwrap();
    }
    let mut search = CoverSearch::new(graph, graph.is_undirected, &best, &case.run, meter).unwrap();
    while !best.is_proved() {
        search.improve(graph, &mut best, effort, &case.run, meter).unwrap();
        assert!(best.bound >= least_bound, "seed {}", case.seed);
    }
    best
}

fn with_costs(mut case: Case, cost: impl Fn(u64) -> u64) -> Case {
    case.costs = case.costs.iter().copied().map(cost).collect();
    case.paths = case.futures(SOURCE, &mut case.unvisited(), &mut |_, _, _| ());
    case
}

#[test]
fn whole_costs_are_proved_to_the_last_unit_of_64_bits() {
    for case in cases() {
        let offset = if case.seed % 3 == 0 { u64::MAX / 17 } else { 0 };
        let case = with_costs(case, |cost| cost + offset);
        let best = prove(&case, &case.graph(), 1, case.optimum());
        let found = [case.cost_of(&best.arcs), best.cost, best.bound];
        assert_eq!(found, [case.optimum(); 3], "seed {}", case.seed);
    }
}

#[test]
fn decimal_costs_are_proved_at_any_scale_and_beside_a_huge_arc_that_no_path_uses() {
    let mut with_unused_arcs = 0;
    for case in cases() {
        let unit = [0.1, 1e-300, 5e-324, 1e305][case.seed as usize % 4];
        let is_unused = |arc: u32| {
            let mut marked = Case { paths: Vec::new(), ..case.clone() };
            marked.costs =
                (0..).zip(&case.costs).map(|(other, _)| u64::from(other == arc)).collect();
            !marked.futures(SOURCE, &mut case.unvisited(), &mut |_, _, _| ()).contains(&1)
        };
        let unused = case.network.arcs().take(12).map(|(.., arc)| arc).find(|&arc| is_unused(arc));
        with_unused_arcs += u32::from(unused.is_some());
        let of = &|arc: u32| {
            let cost = case.costs[arc as usize] as f64 * unit;
            if Some(arc) == unused { 1e307 } else { cost }.to_bits()
        };
        let graph = Weighted::new(&case.network, of, Arithmetic::Decimal, &case.run).unwrap();
        let graph = BlockGraph::new(graph, &case.run, &mut case.run.meter()).unwrap();
        let least_bound = case.optimum() as f64 * unit * (1.0 - 1e-14);
        let best = prove(&case, &graph, 1, least_bound.to_bits());
        assert_eq!(case.cost_of(&best.arcs), case.optimum(), "seed {}", case.seed);
    }
    assert!(with_unused_arcs > 100, "{with_unused_arcs}");
}

/// These are too large to enumerate, and have so many short cycles that the threads must branch.
#[test]
fn narrow_graphs_agree_with_the_tables_on_several_threads() {
    let run = Run::new(&Settings { threads: Some(3), ..Settings::default() });
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (nodes, heaviest) = (random.u32(30..50), [1, 5, 100][random.usize(..3)]);
        let mut arcs = vec![(SOURCE, 2, 0), (nodes - 1, SINK, 0)];
        for node in 2..nodes {
            arcs.extend(
                (seed % 4 < 2)
                    .then_some([(SOURCE, node, 0), (node, SINK, 0)])
                    .into_iter()
                    .flatten(),
            );
            for next in [node + 1, node + random.u32(2..5)].into_iter().filter(|&next| next < nodes)
            {
                let cost = random.u32(1..=heaviest);
                match (seed % 2, random.bool()) {
                    (0, _) => arcs.extend([(node, next, cost), (next, node, cost)]),
                    (_, true) if next > node + 1 => arcs.push((next, node, cost)),
                    _ => arcs.push((node, next, cost)),
                }
            }
        }
        let meter = &mut run.meter();
        let (all, costs) = Network::from_arcs(nodes as usize, arcs.into_iter(), meter).unwrap();
        for stage in stages(&all, meter, &mut run.lease()).unwrap() {
            let costs = stage.origins.iter().map(|&arc| costs[arc as usize].into()).collect();
            let case =
                Case { network: stage.network, costs, paths: Vec::new(), run: run.clone(), seed };
            let longest = exact::longest(&case.weighted(), Scope::Stage(FULL_EFFORT), &run, meter);
            let optimum = case.cost_of(&longest.unwrap().unwrap());
            let best = prove(&case, &case.graph(), 200_000, optimum);
            assert_eq!([case.cost_of(&best.arcs), best.cost], [optimum; 2], "seed {seed}");
        }
    }
}
