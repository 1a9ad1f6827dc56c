//! Symmetry and dominance change the work and never the answer; a store grows with the search.

use fastrand::Rng;
use statewalk::check::{Check, Law};
use statewalk::{
    Dominance, Engines, Keep, Objective, Predecessors, Ranking, Search, SearchProblem, Status,
    Store, Strategy, Symmetry,
};

use crate::net::{Net, Node, every_search, is_exact};
use crate::random::random_net;

/// A graph in which nodes 2k and 2k + 1 are mirror images, but for 0 and 1, which are their own. A
/// node dominates those that `exact` says it does.
struct Reducible {
    net: Net,
    is_mirrored: bool,
    /// The best cost to a goal and the fewest moves for it, ordered so that the least is best.
    exact: Vec<Option<(i64, usize)>>,
    objective: Objective,
}

fn mirror(node: usize) -> usize {
    if node < 2 { node } else { node ^ 1 }
}

impl Reducible {
    fn mirrored(random: &mut Rng, nodes: usize, heaviest: u32) -> Self {
        let half = random_net(random, nodes, nodes, heaviest, |weight| weight);
        let image = half.arcs.iter().map(|&(from, to, cost)| (mirror(from), mirror(to), cost));
        let mut net = Net::new(nodes, half.arcs.iter().copied().chain(image).collect());
        net.goals = half.goals.iter().flat_map(|&goal| [goal, mirror(goal)]).collect();
        (net.starts, net.reversible) = (vec![random.usize(..nodes)], half.reversible);
        net.estimates = net.distances().iter().map(|it| random.u32(..=it.unwrap_or(9))).collect();
        Self { net, is_mirrored: true, exact: Vec::new(), objective: Objective::Shortest }
    }

    fn dominated(net: Net, objective: Objective) -> Self {
        let sign = if objective == Objective::Longest { -1 } else { 1 };
        let nodes = 0..net.estimates.len();
        let mut exact: Vec<_> =
            nodes.clone().map(|it| net.goals.contains(&it).then_some((0, 0))).collect();
        for (_, &(from, to, cost)) in itertools::iproduct!(nodes, &net.arcs) {
            let through = exact[to].map(|(rest, moves)| (rest + sign * i64::from(cost), moves + 1));
            exact[from] = exact[from].into_iter().chain(through).min();
        }
        Self { net, is_mirrored: false, exact, objective }
    }
}

impl SearchProblem for Reducible {
    type State = Node;
    type Action = usize;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = Node> {
        self.net.starts()
    }
    fn successors(&self, node: &Node, emit: impl FnMut(usize, Node)) {
        self.net.successors(node, emit);
    }
    fn is_goal(&self, node: &Node) -> bool {
        self.net.is_goal(node)
    }
    fn step_cost(&self) -> Option<impl Fn(&Node, &usize) -> u32 + Sync> {
        self.net.step_cost()
    }
    fn heuristic(&self) -> Option<impl Fn(&Node) -> u32 + Sync> {
        self.net.heuristic()
    }
    fn ranking(&self) -> Option<impl Ranking<Node>> {
        self.net.ranking()
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Node>> {
        self.net.goals()
    }
    fn is_reversible(&self) -> bool {
        self.net.is_reversible()
    }
    fn predecessors(&self) -> Option<impl Predecessors<Node, usize>> {
        self.net.predecessors()
    }
    fn is_acyclic(&self) -> bool {
        self.net.is_acyclic()
    }
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<Node>> {
        (self.is_mirrored && (keep == Keep::Goals || self.net.starts[0] < 2)).then_some(self)
    }
    fn dominance(&self, objective: Objective) -> Option<impl Dominance<Node>> {
        (!self.exact.is_empty() && objective == self.objective).then_some(self)
    }
}

impl Symmetry<Node> for Reducible {
    fn representative(&self, node: &Node) -> Node {
        self.net.node(node.number.max(mirror(node.number)))
    }
    fn class_size(&self, node: &Node) -> u64 {
        if node.number < 2 { 1 } else { 2 }
    }
}

impl Dominance<Node> for Reducible {
    fn key(&self, node: &Node) -> u64 {
        node.number as u64 % 2
    }
    fn dominates(&self, node: &Node, other: &Node) -> bool {
        match (self.exact[node.number], self.exact[other.number]) {
            (Some(own), Some(other)) => own.0 <= other.0 && own.1 <= other.1,
            (_, other) => other.is_none(),
        }
    }
}

/// Audits every strategy's answer, and gives the states that the exact ones with a store expanded.
fn audit(problem: &Reducible, tune: impl Fn(Search) -> Search) -> u64 {
    let (best, mut expanded) = (problem.net.shortest(), 0);
    for (strategy, search) in every_search() {
        let answer = tune(search).solve(problem).unwrap();
        problem.net.audit(
            &answer,
            Objective::Shortest,
            best,
            &format!("{strategy} {:?}", problem.net),
        );
        assert!(strategy == Strategy::Beam || answer.cost().is_some() == best.is_some());
        if is_exact(strategy) {
            assert!(matches!(answer.status(), Status::Optimal | Status::Unsolvable));
            let has_store = ![Strategy::Iddfs, Strategy::IdaStar].contains(&strategy);
            expanded += if has_store { answer.stats().expanded() } else { 0 };
        }
    }
    expanded
}

#[test]
fn paths_under_symmetry_are_real_and_shortest() {
    let (mut random, mut reduced, mut plain) = (Rng::with_seed(31), 0, 0);
    for round in 0..150 {
        let problem = Reducible::mirrored(&mut random, 12, [0, 1, 9][round % 3]);
        reduced += audit(&problem, |search| search);
        plain += audit(&problem, |search| search.symmetry(false));
        assert!(Check::new().run(&problem).faults().all(|(law, _)| law != Law::Symmetry));
    }
    assert!(reduced < plain * 9 / 10, "{reduced} of {plain}");
}

#[test]
fn layers_under_symmetry_are_weighted_by_class() {
    let mut random = Rng::with_seed(32);
    for nodes in [4, 10, 10, 50, 50, 150_000, 150_000] {
        let mut problem = Reducible::mirrored(&mut random, nodes, 0);
        let arcs =
            (2..nodes.min(12)).map(|to| (0, to, 1)).flat_map(|(a, b, c)| [(a, b, c), (b, a, c)]);
        let reversible = problem.net.reversible;
        problem.net = Net::new(nodes, problem.net.arcs.iter().copied().chain(arcs).collect());
        problem.net.reversible = reversible;
        let plain = Search::new().symmetry(false).explore(&problem).unwrap();
        for store in [Store::Auto, Store::Hashed, Store::Ranked] {
            let search = Search::new().store(store).threads(3);
            let (reduced, classes) =
                (search.explore(&problem).unwrap(), search.distinct(true).explore(&problem));
            assert_eq!(reduced, plain);
            assert_eq!(reduced.stats().expanded(), classes.unwrap().states());
            assert!(reduced.stats().expanded() <= plain.states() / 2 + 1);
        }
    }
}

#[test]
fn dominance_keeps_a_shortest_path() {
    let (mut random, mut reduced, mut plain) = (Rng::with_seed(33), 0, 0);
    for round in 0..150 {
        let net = random_net(&mut random, 12, 20, [0, 1, 9][round % 3], |weight| weight);
        let mut problem = Reducible::dominated(net, Objective::Shortest);
        reduced += audit(&problem, |search| search);
        assert!(Check::new().run(&problem).faults().all(|(law, _)| law != Law::Dominance));
        problem.exact.clear();
        plain += audit(&problem, |search| search);
    }
    assert!(reduced < plain * 19 / 20, "{reduced} of {plain}");
}

#[test]
fn dominance_keeps_a_longest_path_and_every_count() {
    let mut random = Rng::with_seed(34);
    for _ in 0..200 {
        let arc = |_| {
            let to = random.usize(1..12);
            (random.usize(..to), to, random.u32(0..4))
        };
        let mut net = Net::new(12, (0..24).map(arc).collect());
        (net.acyclic, net.goals) = (true, vec![random.usize(..12), 11]);
        let problem = Reducible::dominated(net, Objective::Longest);
        let best = problem.exact[0].map(|(loss, _)| u32::try_from(-loss).unwrap());
        let search = Search::new().objective(Objective::Longest);
        for strategy in [Strategy::Auto, Strategy::Bfs, Strategy::Dfs] {
            let answer = search.clone().strategy(strategy).solve(&problem).unwrap();
            problem.net.audit(&answer, Objective::Longest, best, strategy.name());
            assert!(matches!(answer.status(), Status::Optimal | Status::Unsolvable));
        }
        let count = |count: Result<statewalk::Count, _>| count.unwrap().to_u128();
        assert_eq!(count(search.count_best(&problem)), count(search.count_best(&problem.net)));
    }
}

#[test]
fn a_false_symmetry_or_dominance_is_caught() {
    let broken =
        |problem: &Reducible| Check::new().run(problem).faults().map(|it| it.0).collect::<Vec<_>>();
    let lopsided = |arcs: &[(usize, usize, u32)], goals| {
        let mut net = Net::new(6, arcs.to_vec());
        net.goals = goals;
        Reducible { net, is_mirrored: true, exact: Vec::new(), objective: Objective::Shortest }
    };
    assert_eq!(broken(&lopsided(&[(0, 2, 1), (0, 3, 1), (2, 1, 1), (3, 1, 1)], vec![1])), []);
    assert_eq!(
        broken(&lopsided(&[(0, 2, 1), (0, 3, 1), (2, 1, 1), (3, 1, 2)], vec![1])),
        [Law::Symmetry]
    );
    assert_eq!(broken(&lopsided(&[(0, 2, 1), (0, 3, 1)], vec![2])), [Law::Symmetry]);
    assert_eq!(broken(&lopsided(&[(0, 2, 1)], vec![1])), [Law::Symmetry]);

    // Node 0 does no worse than 2 in cost, but only by way of it.
    let mut hasty =
        Reducible::dominated(Net::new(4, vec![(0, 2, 0), (2, 3, 1)]), Objective::Shortest);
    assert_eq!(broken(&hasty), []);
    hasty.exact[0] = hasty.exact[2];
    assert_eq!(broken(&hasty), [Law::Dominance]);
}

/// A search of one move in a space of many ranks.
#[test]
fn a_small_search_is_charged_for_no_array() {
    let mut net = Net::<u32>::new(1 << 20, vec![(0, 1, 2), (1, 0, 2)]);
    (net.goals, net.reversible) = (vec![1], true);
    for (weighted, strategy) in itertools::iproduct!(
        [false, true],
        [Strategy::Bfs, Strategy::Dfs, Strategy::AStar, Strategy::Bidirectional]
    ) {
        net.weighted = weighted;
        let answer = Search::new().strategy(strategy).solve(&net).unwrap();
        assert!(answer.cost().is_some() && answer.stats().peak_bytes() < 16 << 10, "{strategy}");
    }
}

/// Wide enough to move from one thread's table to each of the larger forms in mid-search.
#[test]
fn a_store_that_changes_its_form_loses_no_path() {
    let mut random = Rng::with_seed(35);
    for heaviest in [0, 0, 0, 0, 7, 7] {
        let mut net = random_net(&mut random, 120_000, 300_000, heaviest, |weight| weight);
        net.goals = vec![0, 1];
        let distances = net.distances();
        net.estimates.fill(0);
        net.starts = vec![(0..distances.len()).max_by_key(|&node| distances[node]).unwrap()];
        for strategy in [Strategy::Bfs, Strategy::Dfs, Strategy::AStar, Strategy::Bidirectional] {
            let answer = Search::new().strategy(strategy).threads(3).solve(&net).unwrap();
            net.audit(&answer, Objective::Shortest, distances[net.starts[0]], strategy.name());
            assert!(
                answer.status() == Status::Optimal
                    || !is_exact(strategy) && answer.cost().is_some()
            );
        }
    }
}
