//! Backtracking on a problem itself, as happens where its space is too large to hold.

use fastrand::Rng;
use statewalk::{Engines, InPlace, SearchProblem, Status, StopReason, Strategy};

use crate::closures::from_fn;
use crate::graphs::longest;

/// Paths from node 0 of a weighted graph to any odd node.
struct Tour {
    weights: Vec<Vec<Option<u32>>>,
}

impl Tour {
    fn random(seed: u64, nodes: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut row = || (0..nodes).map(|_| rng.bool().then(|| rng.u32(0..30))).collect();
        Self { weights: (0..nodes).map(|_| row()).collect() }
    }

    fn edges(&self, from: usize) -> impl Iterator<Item = (usize, u32)> {
        self.weights[from].iter().enumerate().filter_map(|(to, weight)| Some((to, (*weight)?)))
    }

    /// The longest path, by dynamic programming over the sets of nodes visited.
    fn optimum(&self) -> Option<u32> {
        let nodes = self.weights.len();
        let mut best = vec![vec![None; nodes]; 1 << nodes];
        best[1][0] = Some(0);
        for (visited, from) in itertools::iproduct!(0..1_usize << nodes, 0..nodes) {
            let Some(cost) = best[visited][from] else { continue };
            for (to, weight) in self.edges(from).filter(|(to, _)| visited >> to & 1 == 0) {
                let entry = &mut best[visited | 1 << to][to];
                *entry = Some(cost + weight).max(*entry);
            }
        }
        best.iter().flat_map(|costs| costs.iter().skip(1).step_by(2)).copied().max().flatten()
    }
}

/// A state is the whole path, so that the space is a large tree.
impl SearchProblem for Tour {
    type State = Vec<usize>;
    type Action = usize;
    type Cost = u32;
    const ENGINES: Engines = Engines::BACKTRACKING;

    fn starts(&self) -> impl IntoIterator<Item = Vec<usize>> {
        [vec![0]]
    }

    fn successors(&self, path: &Vec<usize>, mut emit: impl FnMut(usize, Vec<usize>)) {
        self.actions(path, |to| emit(to, [path, &[to][..]].concat()));
    }

    fn is_goal(&self, path: &Vec<usize>) -> bool {
        path[path.len() - 1] % 2 == 1
    }

    fn step_cost(&self) -> Option<impl Fn(&Vec<usize>, &usize) -> u32 + Sync> {
        Some(|path: &Vec<usize>, &to: &usize| self.weights[path[path.len() - 1]][to].unwrap())
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&Vec<usize>) -> Option<u32> + Sync> {
        Some(|path: &Vec<usize>| Some(30 * (self.weights.len() - path.len()) as u32))
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn in_place(&self) -> Option<impl InPlace<Vec<usize>, usize>> {
        Some(self)
    }
}

impl InPlace<Vec<usize>, usize> for Tour {
    fn actions(&self, path: &Vec<usize>, emit: impl FnMut(usize)) {
        let ends = self.edges(path[path.len() - 1]).map(|(to, _)| to);
        ends.filter(|to| !path.contains(to)).for_each(emit);
    }

    fn apply(&self, path: &mut Vec<usize>, &to: &usize) {
        path.push(to);
    }

    fn undo(&self, path: &mut Vec<usize>, _: &usize) {
        path.pop();
    }
}

#[test]
fn branch_and_bound_proves_the_optimum_on_any_number_of_threads() {
    for (seed, threads) in (0..60).zip([1, 2, 5].into_iter().cycle()) {
        let tour = Tour::random(seed, 14);
        let outcome = longest().threads(threads).solve(&tour).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, tour.optimum()), "{seed}");
        let solution = outcome.solution().unwrap();
        let path = solution.states(&tour).last().unwrap();
        let weights = path.windows(2).map(|edge| tour.weights[edge[0]][edge[1]]);
        assert!(tour.is_goal(&path) && weights.sum::<Option<u32>>() == outcome.cost(), "{seed}");
    }
}

#[test]
fn a_stopped_search_keeps_the_optimum_between_its_solution_and_its_bound() {
    let mut stopped = 0;
    for (seed, threads) in (0..60).zip([1, 2, 5].into_iter().cycle()) {
        let tour = Tour::random(seed, 14);
        let outcome =
            longest().threads(threads).node_limit(2000 + 150 * seed).solve(&tour).unwrap();
        assert!(outcome.cost() <= tour.optimum() && tour.optimum() <= outcome.bound(), "{seed}");
        stopped += usize::from(outcome.stopped_by() == Some(StopReason::Nodes));
    }
    assert!(stopped >= 30, "only {stopped} searches met the limit");
}

#[test]
fn one_thread_takes_the_same_actions_every_time() {
    let tour = Tour::random(7, 16);
    let run = || {
        let outcome = longest().threads(1).solve(&tour).unwrap();
        (outcome.solution().unwrap().actions().collect::<Vec<_>>(), outcome.stats().expanded())
    };
    assert_eq!(run(), run());
}

#[test]
fn threads_share_out_every_simple_path_exactly_once() {
    for seed in 0..20 {
        let tour = Tour::random(seed, 12);
        let moves = |&from: &usize| tour.edges(from).map(|(to, _)| (to, to)).collect::<Vec<_>>();
        let graph = from_fn(0, moves, |node| node % 2 == 1);
        let paths = longest().strategy(Strategy::Dfs).threads(1).solve(&tour).unwrap();
        assert_eq!(paths.cost(), tour.optimum(), "{seed}");
        let shared = longest().strategy(Strategy::Dfs).threads(4).solve(&graph).unwrap();
        assert_eq!(shared.stats().expanded(), paths.stats().expanded(), "{seed}");
    }
}

#[test]
fn a_long_path_of_goals_is_not_copied_at_each() {
    let line = from_fn(0_u32, |&at| (at < 1_000_000).then_some(((), at + 1)), |_| true);
    let outcome = longest().strategy(Strategy::Dfs).solve(&line).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(1_000_000)));
}
