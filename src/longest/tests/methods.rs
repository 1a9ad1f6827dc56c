//! The exact methods, the bounds and the local searches.

use super::{Case, cases};
use crate::count::listing::Listing;
use crate::count::network::NumberOfLongest;
use crate::graph::network::SOURCE;
use crate::longest::bound::UpperBound;
use crate::longest::exact::{FULL_EFFORT, Heaviest, PathSum, SumMethod, attempt};
use crate::longest::structure::components::components;
use crate::longest::windows::WindowSearch;
use crate::longest::{incumbent, rotations};

#[test]
fn each_exact_method_maximises_and_counts() {
    for case in cases().filter(|case| case.network.arc_count() > 1) {
        let Case { network, costs, run, seed, .. } = &case;
        let graph = case.weighted();
        let parts = components(network, &mut run.meter()).unwrap();
        for method in [SumMethod::Tables, SumMethod::Subsets, SumMethod::ByExits] {
            let (meter, cost) = (&mut run.meter(), |arc: u32| costs[arc as usize]);
            let semiring = &mut Heaviest::new(&graph, run);
            let mut path_sum = PathSum { semiring, run, meter, effort: FULL_EFFORT };
            let best =
                attempt(path_sum.by(method, network, &|arc| Heaviest::arc(cost(arc), arc), &parts));
            let path = semiring.path(&best.unwrap().unwrap().unwrap());
            assert_eq!(case.cost_of(&path), case.optimum(), "seed {seed}, {method:?}");

            let semiring = &mut NumberOfLongest(graph.arithmetic);
            let mut path_sum = PathSum { semiring, run, meter, effort: FULL_EFFORT };
            let number = attempt(path_sum.by(method, network, &|_| (0, 1_u8.into()), &parts))
                .unwrap()
                .unwrap();
            assert_eq!(number, Some((0, case.paths.len().into())), "seed {seed}, {method:?}");
        }
    }
}

#[test]
fn the_bound_is_never_beaten_at_any_prefix_and_is_mostly_met() {
    let (mut asked, mut met) = (0, 0);
    for case in cases() {
        let (graph, mut upper_bound) = (case.graph(), UpperBound::default());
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
        let rough = incumbent::rough_path(&case.weighted(), &case.run, &mut case.run.meter())
            .unwrap()
            .unwrap();
        assert_eq!(case.cost_of(&rough.arcs), rough.cost, "seed {}", case.seed);
        assert!(rough.bound >= case.optimum(), "seed {}", case.seed);
    }
}

#[test]
fn windows_keep_a_path_and_mostly_reach_the_optimum() {
    let (mut short, mut reached) = (0, 0);
    for case in cases() {
        let graph = case.graph();
        let mut best = case.first(&graph);
        let first = best.cost;
        // So little effort that a window is only a part of the stage.
        let mut windows = WindowSearch::new(&graph);
        (windows.effort, windows.region) = (600.0, (case.seed % 2 == 0).then_some(8));
        windows.improve(&graph, &mut best, 1e6, &case.run, &mut case.run.meter()).unwrap();
        assert!(case.cost_of(&best.arcs) == best.cost && best.cost >= first, "seed {}", case.seed);
        short += usize::from(first < case.optimum());
        reached += usize::from(first < case.optimum() && best.cost == case.optimum());
    }
    assert!(2 * reached > short, "{reached} of {short}");
}

#[test]
fn rotations_keep_a_path_and_mostly_reach_the_optimum() {
    let (mut short, mut reached) = (0, 0);
    for case in cases().filter(|case| case.graph().is_undirected) {
        let graph = case.graph();
        let mut best = case.first(&graph);
        let first = best.cost;
        rotations::improve(&graph, &mut best, 3000, case.seed, &case.run).unwrap();
        assert!(case.cost_of(&best.arcs) == best.cost && best.cost >= first, "seed {}", case.seed);
        short += usize::from(first < case.optimum());
        reached += usize::from(first < case.optimum() && best.cost == case.optimum());
    }
    assert!(short > 50 && 4 * reached > 3 * short, "{reached} of {short}");
}

#[test]
fn listing_by_bounds_finds_every_longest_path() {
    for case in cases() {
        let (mut listing, optimum) = Listing::by_bounds(case.weighted(), &case.run).unwrap();
        let mut costs = Vec::new();
        while let Some(path) = listing.next(&case.network).unwrap() {
            costs.push(case.cost_of(path));
        }
        let longest = case.paths.iter().copied().filter(|&cost| cost == case.optimum());
        assert_eq!((optimum, costs), (case.optimum(), longest.collect()), "seed {}", case.seed);
    }
}
