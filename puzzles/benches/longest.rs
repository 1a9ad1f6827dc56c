//! Longest paths and counting: mazes beside `KaLP`'s recorded times, a grid beside petgraph,
//! Hanoi's state graph, growth on acyclic graphs, and wide random graphs.
//!
//! `cargo bench --bench longest -- mazes grid hanoi acyclic wide` runs the sections named.

mod support;

use std::time::Duration;

use itertools::Itertools;
use statewalk::cli::input::Source;
use statewalk::graph::GraphProblem;
use statewalk::graph::petgraph::algo::all_simple_paths;
use statewalk::graph::petgraph::graph::{DiGraph, NodeIndex};
use statewalk::{Objective, Search, SearchProblem, Status};
use statewalk_puzzles::graph::{Edges, GraphFile};
use statewalk_puzzles::hanoi::Hanoi;
use support::{is_selected, measure, report, requested_case};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

fn main() {
    if let Some(case) = requested_case() {
        return run(&case);
    }
    let sections = [
        ("mazes", mazes as fn()),
        ("grid", grid),
        ("hanoi", hanoi),
        ("acyclic", acyclic),
        ("wide", wide),
    ];
    sections.into_iter().filter(|(name, _)| is_selected(name)).for_each(|(_, section)| section());
}

fn mazes() {
    println!(
        "\nMazes: read, solved and proved, beside the recorded time of KaLP 2.1's whole process"
    );
    println!("{:20} {:>9} {:>9} {:>8}", "maze", "ours", "KaLP", "ratio");
    let table = std::fs::read_to_string(format!("{DATA}/mazes.tsv")).expect("the table is there");
    for row in table.lines().skip(1) {
        let (file, longest, kalp, _) = row.split('\t').collect_tuple().expect("four columns");
        let [ours] = measure(&[format!("maze {file}")], longest.parse().ok());
        print!("{file:20} {:7.4} s ", ours.seconds);
        match kalp.parse::<f64>() {
            Ok(kalp) => println!("{kalp:7.2} s {:7.1}x", kalp / ours.seconds),
            Err(_) => println!("{:>9}", "> 20 s"),
        }
    }
}

fn grid() {
    println!("\nAn open 6 by 6 grid, corner to corner, beside petgraph's all_simple_paths");
    for (task, answer) in [("longest", 34), ("count", 1_262_816)] {
        let [ours, peer] =
            measure(&[format!("grid {task}"), format!("petgraph {task}")], Some(answer));
        let ratio = peer.seconds / ours.seconds;
        println!(
            "{task:8} ours {:.5} s, petgraph {:.3} s: {ratio:.0}x",
            ours.seconds, peer.seconds
        );
    }
}

fn hanoi() {
    let [ours] = measure(&["hanoi 10".into()], Some(59_048));
    println!("\nHanoi, 3 posts and 10 disks, the longest path from the moves alone");
    println!("{:.3} s, {:.0} MB", ours.seconds, ours.megabytes);
}

fn acyclic() {
    println!("\nAn acyclic graph of three weighted edges a node; memory includes the graph itself");
    let [small, large] = [1_000_000, 10_000_000].map(|nodes| {
        let [ours] = measure(&[format!("acyclic {nodes}")], Some(heaviest_by_hand(nodes)));
        println!("{nodes:>8} nodes: {:.3} s, {:.0} MB", ours.seconds, ours.megabytes);
        ours
    });
    let (time, memory) = (large.seconds / small.seconds, large.megabytes / small.megabytes);
    println!("ten times the nodes: {time:.1}x the time, {memory:.1}x the memory");
}

/// The families of wide graphs, each with its numbers of nodes.
const WIDE: [(&str, &[u32]); 9] = [
    ("sparse", &[100, 300, 1000, 5000]),
    ("sparse-weighted", &[100, 300, 1000, 5000]),
    ("planted", &[100, 300, 1000, 5000]),
    ("complete", &[100, 300]),
    ("sparse-undirected", &[200, 1000, 5000]),
    ("sparse-weighted-undirected", &[200, 1000, 5000]),
    ("planted-undirected", &[200, 1000, 5000]),
    ("cubic-undirected", &[200, 1000, 5000]),
    ("complete-undirected", &[60, 100, 300]),
];

/// Runs in this process, since a search that meets its time limit has no fixed answer.
fn wide() {
    println!(
        "\nWide graphs with free ends, in 5 s. Targets: proved up to 1,000 nodes, else within 1%"
    );
    println!(
        "{:27} {:>5} {:>9} {:>7} {:>7} {:>7}",
        "family", "nodes", "time", "cost", "bound", "gap"
    );
    for (family, sizes) in WIDE {
        for &nodes in sizes {
            let graph = wide_graph(family, nodes);
            let problem = GraphProblem::weighted(&graph, |&weight| weight)
                .and_then(|problem| {
                    problem.starting_at(graph.node_indices())?.ending_at(graph.node_indices())
                })
                .expect("it is sound");
            let search =
                Search::new().objective(Objective::Longest).time_limit(Duration::from_secs(5));
            let outcome = search.solve(&problem).expect("the search runs");
            let (cost, bound) = outcome.cost().zip(outcome.bound()).expect("there is a path");
            if family.starts_with("planted") || family.starts_with("cubic") {
                assert_eq!(bound, u64::from(nodes - 1), "a path visits every node");
            }
            let (seconds, gap) =
                (outcome.stats().elapsed().as_secs_f64(), (bound - cost) as f64 / cost as f64);
            println!(
                "{family:27} {nodes:5} {seconds:7.3} s {cost:7} {bound:7} {:6.2}%",
                100.0 * gap
            );
        }
    }
}

/// Random edges, three for each node if directed and two if not, of which a planted path is one;
/// a cycle with a perfect matching across it; or every edge.
fn wide_graph(family: &str, nodes: u32) -> DiGraph<(), u64> {
    let (mut random, mut order) =
        (fastrand::Rng::with_seed(nodes.into()), (0..nodes).collect_vec());
    random.shuffle(&mut order);
    let (kind, is_undirected) = (family.split('-').next(), family.ends_with("undirected"));
    let mut edges: Vec<(u32, u32)> = match kind {
        Some("planted") => order.into_iter().tuple_windows().collect(),
        Some("cubic") => {
            order.into_iter().circular_tuple_windows().chain((0..nodes).tuples()).collect()
        }
        Some("complete") => (0..nodes).cartesian_product(0..nodes).collect(),
        _ => Vec::new(),
    };
    while matches!(kind, Some("sparse" | "planted"))
        && edges.len() < nodes as usize * (3 - usize::from(is_undirected))
    {
        edges.push((random.u32(..nodes), random.u32(..nodes)));
    }
    edges.retain(|(a, b)| a < b || !(is_undirected && kind == Some("complete")));
    let heaviest = if kind == Some("complete") {
        1000
    } else if family.contains("weighted") {
        100
    } else {
        1
    };
    let mut graph = DiGraph::new();
    for (a, b) in edges {
        let weight = random.u64(1..=heaviest);
        graph.extend_with_edges(
            [(a, b, weight)].into_iter().chain(is_undirected.then_some((b, a, weight))),
        );
    }
    graph
}

fn run(case: &str) {
    let open_grid = || maze(&format!("S.....\n{}.....G", "......\n".repeat(4)));
    match case.split_once(' ').expect("a case has two words") {
        ("maze", file) => report(|| {
            let text = std::fs::read_to_string(format!("{DATA}/mazes/{file}"));
            longest(&between(&maze(&text.expect("the maze is there"))))
        }),
        ("grid", "longest") => {
            let grid = open_grid();
            report(|| longest(&between(&grid)));
        }
        ("grid", _) => {
            let grid = open_grid();
            let count = || Search::new().count(&between(&grid)).ok()?.to_u128();
            report(|| count().expect("the count is small") as u64);
        }
        ("petgraph", task) => {
            let (graph, [start, goal]) = open_grid();
            let paths = all_simple_paths::<Length, _, foldhash::fast::RandomState>(
                &graph, start, goal, 0, None,
            );
            let lengths = paths.map(|Length(nodes)| nodes as u64 - 1);
            report(|| {
                if task == "count" { lengths.count() as u64 } else { lengths.max().unwrap_or(0) }
            });
        }
        ("hanoi", disks) => {
            let hanoi = Hanoi::classic(disks.parse().expect("a number"), 3).expect("it is legal");
            report(|| longest(&MovesAlone(hanoi)));
        }
        (_, nodes) => {
            let nodes: u32 = nodes.parse().expect("a number");
            let mut graph = DiGraph::with_capacity(nodes as usize, 3 * nodes as usize);
            graph.extend_with_edges(acyclic_edges(nodes));
            let instance = (graph, [0.into(), (nodes - 1).into()]);
            report(|| longest(&between(&instance)));
        }
    }
}

type Instance = (DiGraph<(), u64>, [NodeIndex; 2]);

fn maze(text: &str) -> Instance {
    let file = GraphFile::parse(&Source::new("maze", text), false).expect("it is a maze");
    let Edges::Whole(graph) = file.edges() else { unreachable!("a maze has no weights") };
    (graph.clone(), [file.starts()[0], file.goals()[0]])
}

fn between((graph, [start, goal]): &Instance) -> impl SearchProblem<Cost = u64> {
    let problem = GraphProblem::weighted(graph, |&weight| weight);
    problem
        .and_then(|problem| problem.starting_at([*start])?.ending_at([*goal]))
        .expect("it is sound")
}

fn longest(problem: &impl SearchProblem<Cost = u64>) -> u64 {
    let search = Search::new().objective(Objective::Longest).time_limit(None);
    let outcome = search.solve(problem).expect("the search runs");
    assert_eq!(outcome.status(), Status::Optimal);
    outcome.cost().expect("there is a path")
}

/// The number of nodes on a path, so that petgraph allocates nothing for each.
struct Length(usize);

impl FromIterator<NodeIndex> for Length {
    fn from_iter<I: IntoIterator<Item = NodeIndex>>(nodes: I) -> Self {
        Self(nodes.into_iter().count())
    }
}

/// A problem stripped of every ability, so that the plugin cannot help the engine.
struct MovesAlone(Hanoi);

impl SearchProblem for MovesAlone {
    type State = <Hanoi as SearchProblem>::State;
    type Action = <Hanoi as SearchProblem>::Action;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = Self::State> {
        self.0.starts()
    }
    fn successors(&self, state: &Self::State, emit: impl FnMut(Self::Action, Self::State)) {
        self.0.successors(state, emit);
    }
    fn is_goal(&self, state: &Self::State) -> bool {
        self.0.is_goal(state)
    }
}

/// Edges from each node to the next, and to two more of the thousand after it, in order of node.
fn acyclic_edges(nodes: u32) -> impl Iterator<Item = (u32, u32, u64)> {
    let (mut random, last) = (fastrand::Rng::with_seed(0), nodes - 1);
    (0..last).flat_map(move |from| {
        let jumps = [1, random.u32(1..=1000), random.u32(1..=1000)];
        jumps.map(|jump| (from, (from + jump).min(last), random.u64(..10 * u64::from(jump))))
    })
}

/// The answer that the engine must match. The nodes are in topological order already.
fn heaviest_by_hand(nodes: u32) -> u64 {
    let mut best = vec![0; nodes as usize];
    for (from, to, weight) in acyclic_edges(nodes) {
        best[to as usize] = best[to as usize].max(best[from as usize] + weight);
    }
    best[nodes as usize - 1]
}
