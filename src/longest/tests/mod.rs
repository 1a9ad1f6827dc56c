//! Each method alone, against plain enumeration. Through the public API, the first method to
//! succeed would hide the others.

mod covers;
mod methods;

use super::block_graph::BlockGraph;
use super::incumbent::{Incumbent, first_path};
use super::structure::stages::stages;
use crate::graph::network::{Arithmetic, Network, SINK, SOURCE, Weighted};
use crate::run::{Run, Settings};

#[derive(Clone)]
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
            let (a, b, cost) = (
                random.u32(2..nodes),
                random.u32(2..nodes),
                random.u32(u32::from(seed % 5 > 0)..=heaviest),
            );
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

    fn weighted(&self) -> Weighted {
        let key = &|arc: u32| self.costs[arc as usize];
        Weighted::new(&self.network, key, Arithmetic::Integer, &self.run).unwrap()
    }

    fn graph(&self) -> BlockGraph {
        BlockGraph::new(self.weighted(), &self.run, &mut self.run.meter()).unwrap()
    }

    fn first(&self, graph: &BlockGraph) -> Incumbent {
        let arcs = first_path(graph, &mut self.run.meter()).unwrap();
        self.cost_of(&arcs);
        Incumbent::new(arcs, graph, Some(graph.arithmetic.greatest()))
    }
}
