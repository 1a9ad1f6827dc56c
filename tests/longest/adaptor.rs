//! petgraph both ways: a graph as a problem, and a problem as a graph.

use itertools::Itertools;
use statewalk::graph::GraphProblem;
use statewalk::graph::petgraph::csr::Csr;
use statewalk::graph::petgraph::graph::{DiGraph, Graph, NodeIndex};
use statewalk::graph::petgraph::graphmap::GraphMap;
use statewalk::graph::petgraph::matrix_graph::DiMatrix;
use statewalk::graph::petgraph::stable_graph::StableGraph;
use statewalk::graph::petgraph::visit::{EdgeFiltered, EdgeRef, Reversed, UndirectedAdaptor};
use statewalk::graph::petgraph::{Directed, EdgeType, Undirected, algo};
use statewalk::{
    DynProblem, Error, Predecessors, Search, SearchProblem, StopReason, Store, Strategy,
};

use crate::closures::from_fn;
use crate::graphs::{Instance, longest};

const EDGES: [(u32, u32, u32); 6] =
    [(0, 1, 4), (0, 2, 1), (1, 2, 2), (1, 3, 1), (2, 3, 7), (3, 3, 5)];

/// The least cost from three strategies that need different abilities, the greatest, and the count.
/// The problem is boxed, so that the engines are not compiled for every type of graph.
fn answers(problem: &DynProblem<'_, u32>) -> (u32, u32, u128) {
    let searches = [
        Search::new().strategy(Strategy::Dijkstra).store(Store::Hashed),
        Search::new().strategy(Strategy::Dijkstra).store(Store::Ranked),
        Search::new().strategy(Strategy::Bidirectional),
    ];
    let cost = |search: &Search| search.solve(problem).unwrap().cost().unwrap();
    let least = searches.iter().map(cost).all_equal_value().unwrap();
    (least, cost(&longest()), Search::new().count(problem).unwrap().to_u128().unwrap())
}

fn every_type_gives<Ty: EdgeType + Sync>(expected: (u32, u32, u128)) {
    macro_rules! answers {
        ($graph:expr, $from:expr, $to:expr) => {{
            let problem = GraphProblem::weighted(&$graph, |&cost| cost).unwrap();
            answers(&DynProblem::new(
                problem.starting_at([$from]).unwrap().ending_at([$to]).unwrap(),
            ))
        }};
    }
    let graph = Graph::<(), u32, Ty>::from_edges(EDGES);
    assert_eq!(answers!(graph, 0.into(), 3.into()), expected);

    let mut holed =
        StableGraph::<(), u32, Ty>::from_edges(EDGES.map(|(a, b, cost)| (a + 1, b + 1, cost)));
    holed.remove_node(0.into());
    assert_eq!(answers!(holed, 1.into(), 4.into()), expected);

    let map =
        GraphMap::<u32, u32, Ty>::from_edges(EDGES.map(|(a, b, cost)| (90 - a, 90 - b, cost)));
    assert_eq!(answers!(map, 90, 87), expected);

    let mut rows = Csr::<(), u32, Ty>::with_nodes(4);
    assert!(EDGES.into_iter().all(|(a, b, cost)| rows.add_edge(a, b, cost)));
    assert_eq!(answers!(rows, 0, 3), expected);
}

#[test]
fn every_type_of_graph_is_a_problem() {
    every_type_gives::<Directed>((5, 13, 3));
    every_type_gives::<Undirected>((4, 13, 4));
}

#[test]
fn adaptors_are_searched_as_the_graphs_that_they_stand_for() {
    macro_rules! answers {
        ($graph:expr, $from:expr, $to:expr) => {{
            let problem = GraphProblem::weighted($graph, |&cost| cost).unwrap();
            let problem =
                problem.starting_at([$from.into()]).unwrap().ending_at([$to.into()]).unwrap();
            let problem = DynProblem::new(problem);
            let report = statewalk::check::Check::new().run(&problem);
            assert!(report.is_ok(), "{report}");
            let answers = answers(&problem);
            assert_eq!(Search::new().solve(&problem).unwrap().cost(), Some(answers.0));
            answers
        }};
    }
    let matrix = DiMatrix::<(), u32, std::hash::RandomState, Option<u32>, u32>::from_edges(EDGES);
    assert_eq!(answers!(&matrix, 0, 3), (5, 13, 3));
    assert_eq!(answers!(Reversed(&matrix), 3, 0), (5, 13, 3));

    let one_way = DiGraph::<(), u32>::from_edges(&EDGES[..5]);
    assert_eq!(answers!(UndirectedAdaptor(&one_way), 3, 0), (4, 13, 4));

    let two_way = Graph::<(), u32, Undirected>::from_edges(EDGES);
    let upwards = EdgeFiltered::from_fn(&two_way, |edge| edge.source() < edge.target());
    assert_eq!(answers!(&upwards, 0, 3), (5, 13, 3));
    // The moves decide, and not the type.
    let light = EdgeFiltered::from_fn(&two_way, |edge| *edge.weight() < 7);
    assert!(
        GraphProblem::new(&light).is_reversible() && !GraphProblem::new(&upwards).is_reversible()
    );
}

#[test]
fn ends_are_free_and_edges_cost_one_unless_given() {
    let graph = DiGraph::<(), u32>::from_edges(EDGES);
    let problem = GraphProblem::new(&graph);
    assert!(problem.step_cost().is_none());
    assert_eq!(Search::new().solve(&problem).unwrap().cost(), Some(0));
    assert_eq!(longest().solve(&problem).unwrap().cost(), Some(3));
    // Four nodes, five edges, four paths of two edges and one of three.
    assert_eq!(Search::new().count(&problem).unwrap().to_u128(), Some(14));
}

#[test]
fn a_heuristic_lets_astar_run() {
    let grid = Instance::<u32>::grid(30, 30);
    let distance = |cell: &NodeIndex| (58 - cell.index() % 30 - cell.index() / 30) as u32;
    let problem = grid.problem().with_heuristic(distance);
    let outcome = Search::new().strategy(Strategy::AStar).solve(&problem).unwrap();
    assert_eq!(outcome.cost(), Some(58));
    assert!(outcome.stats().expanded() < 900);
}

#[test]
fn a_negative_or_nan_weight_is_refused_when_the_graph_is_adapted() {
    for (bad, shown) in [(-4.0, "-4"), (f64::NAN, "NaN"), (f64::INFINITY, "inf")] {
        let graph = DiGraph::<(), f64>::from_edges([(0, 2, 2.0), (0, 1, 5.0), (1, 2, bad)]);
        let Err(Error::InvalidProblem(fault)) = GraphProblem::weighted(&graph, |&cost| cost) else {
            panic!("{shown} was accepted");
        };
        assert!(fault.contains(&format!("NodeIndex(1) to NodeIndex(2) costs {shown};")), "{fault}");
    }
}

#[test]
fn an_end_must_be_in_the_graph() {
    let map = GraphMap::<char, (), Directed>::from_edges([('a', 'b')]);
    let fault = Some(Error::InvalidProblem("the graph has no node 'z'".into()));
    assert_eq!(GraphProblem::new(&map).starting_at(['a', 'z']).err(), fault);
    assert_eq!(GraphProblem::new(&map).ending_at(['z']).err(), fault);
}

#[test]
fn predecessors_and_acyclicity_agree_with_petgraph() {
    for seed in 0..300 {
        let mut instance = Instance::random(seed).with_free_ends();
        instance.graph.retain_edges(|_, edge| edge.index() % 3 == 1);
        let (graph, problem) = (&instance.graph, instance.problem());
        assert_eq!(problem.is_acyclic(), !algo::is_cyclic_directed(graph), "seed {seed}");
        let mut arrivals = Vec::new();
        for to in graph.node_indices() {
            problem
                .predecessors()
                .unwrap()
                .for_each(&to, |step, from| arrivals.push((step.edge(), (from, to))));
        }
        arrivals.sort();
        let edges = graph.edge_indices().map(|edge| (edge, graph.edge_endpoints(edge).unwrap()));
        assert_eq!(arrivals, edges.collect_vec(), "seed {seed}");
    }
}

#[test]
fn a_state_graph_holds_every_state_and_action() {
    let problem = from_fn(1_u32, |&n| [('+', (n + 1) % 7), ('*', n * 2 % 7)], |&n| n % 3 == 0);
    let space = Search::new().state_graph(&problem).unwrap();
    let graph = space.graph();
    assert!(space.is_complete());
    assert_eq!(graph.node_weights().copied().collect_vec(), [1, 2, 3, 4, 6, 5, 0]);
    assert_eq!(space.starts(), [space.node_of(&1).unwrap()]);
    assert_eq!(space.goals().iter().map(|&goal| graph[goal]).collect_vec(), [3, 6, 0]);
    assert_eq!(space.node_of(&7), None);
    assert_eq!(graph.edge_count(), 14);
    for edge in graph.raw_edges() {
        let (from, to) = (graph[edge.source()], graph[edge.target()]);
        assert_eq!(to, if edge.weight == '+' { from + 1 } else { from * 2 } % 7);
    }
}

#[test]
fn a_state_graph_stops_at_a_limit_and_says_so() {
    let endless = from_fn(0_u64, |&n| [((), n + 1)], |_| false);
    let part = Search::new().node_limit(10).state_graph(&endless).unwrap();
    assert_eq!((part.stopped_by(), part.graph().edge_count()), (Some(StopReason::Nodes), 10));
    let part = Search::new().memory_limit(1 << 20).state_graph(&endless).unwrap();
    assert_eq!(part.stopped_by(), Some(StopReason::Memory));
    assert!(part.graph().node_count() > 1000 && part.stats().peak_bytes() <= 1 << 20);
}
