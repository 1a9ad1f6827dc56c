//! Graphs far beyond enumeration, whose answers are known, and what is left at a limit.

use itertools::Itertools;
use statewalk::{CancelToken, Engines, Error, InPlace, Search, SearchProblem, Status, StopReason};

use crate::closures::from_fn;
use crate::graphs::{Instance, longest, path};

fn clique(nodes: std::ops::Range<u32>) -> impl Iterator<Item = (u32, u32, u64)> {
    nodes.clone().cartesian_product(nodes).map(|(a, b)| (a, b, 1))
}

/// A grid with random weights, so that no bound is tight.
fn rough_grid(side: u32) -> Instance {
    let mut grid = Instance::grid(side, side);
    let mut random = fastrand::Rng::with_seed(1);
    for (forth, back) in grid.graph.edge_weights_mut().tuples() {
        *forth = random.u64(1..100);
        *back = *forth;
    }
    grid
}

/// The figures are those of OEIS A007764.
#[test]
fn a_grid_is_counted_without_enumerating() {
    for (side, paths) in [(6, 1_262_816), (9, 3_266_598_486_981_642)] {
        let count = Search::new().count(&Instance::<u32>::grid(side, side).problem()).unwrap();
        assert_eq!(
            (count.to_u128(), count.stats().expanded()),
            (Some(paths), u64::from(side * side))
        );
    }
}

#[test]
fn parity_proves_a_grid_that_is_too_wide_for_tables() {
    for side in [24, 25] {
        let grid = Instance::<u64>::grid(side, side);
        let outcome = longest().node_limit(20_000).solve(&grid.problem()).unwrap();
        let cost = grid.cost_of(&path(outcome.solution().unwrap()));
        assert_eq!(
            (outcome.status(), cost),
            (Status::Optimal, u64::from(side * side - 2 + side % 2))
        );
    }
}

#[test]
fn rounding_does_not_stand_in_the_way_of_a_proof() {
    for weight in [0.01, 0.1, 0.3, 0.7, 1.1] {
        let mut grid = Instance::<f64>::grid(24, 24);
        grid.graph.edge_weights_mut().for_each(|cost| *cost = weight);
        let outcome = longest().node_limit(2000).solve(&grid.problem()).unwrap();
        let moves = outcome.solution().unwrap().length();
        assert_eq!((outcome.status(), moves), (Status::Optimal, 574), "{weight}");
    }
}

#[test]
fn the_greatest_cost_does_not_hide_an_overflow() {
    let arcs = [(0, 1, u64::MAX), (0, 2, u64::MAX), (2, 1, 1)];
    let instance = Instance::new(arcs, 0, 1);
    assert_eq!(longest().solve(&instance.problem()).err(), Some(Error::CostOverflow));
    assert_eq!(longest().count_best(&instance.problem()).err(), Some(Error::CostOverflow));
}

#[test]
fn a_count_cut_short_keeps_the_blocks_that_it_finished() {
    // Forty pairs of parallel edges, and then a clique that is too large for any table.
    let pairs = (0..40).flat_map(|node| [(node, node + 1, 1); 2]);
    let instance = Instance::new(pairs.chain(clique(40..90)), 0, 89);
    let count = Search::new().node_limit(1000).count(&instance.problem()).unwrap();
    let number = count.to_u128().unwrap();
    assert!(!count.is_complete() && number > 1 << 40 && number.is_multiple_of(1 << 40));
}

#[test]
fn a_clique_is_counted_by_subsets() {
    // Each ordered choice from the 12 inner nodes is a path: the floor of e × 12!.
    let instance = Instance::new(clique(0..14), 0, 13);
    let count = Search::new().count(&instance.problem()).unwrap();
    assert_eq!((count.to_u128(), count.stats().expanded()), (Some(1_302_061_345), 14));
    assert_eq!(longest().count_best(&instance.problem()).unwrap().to_u128(), Some(479_001_600));
}

#[test]
fn components_are_crossed_one_at_a_time() {
    // Ten one-way rings of 30 nodes, each joined to the next by every arc: one wide block.
    let rings = (0..300).map(|node| (node, node / 30 * 30 + (node + 1) % 30));
    let links =
        (0..270).flat_map(|node| (0..30).map(move |next| (node, node / 30 * 30 + 30 + next)));
    let instance = Instance::new(rings.chain(links).map(|(a, b)| (a, b, 1_u64)), 0, 299);
    assert_eq!(Search::new().count(&instance.problem()).unwrap().to_u128(), Some(30_u128.pow(18)));
    let outcome = longest().solve(&instance.problem()).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(299)));
}

#[test]
fn a_limit_leaves_a_path_and_a_true_bound() {
    let grid = rough_grid(8);
    let optimum = longest().solve(&grid.problem()).unwrap().cost().unwrap();
    // Too little memory for the tables, and too few nodes for branch and bound.
    for threads in [1, 2] {
        let search = longest().threads(threads).memory_limit(100_000).node_limit(3000);
        let outcome = search.solve(&grid.problem()).unwrap();
        let cost = grid.cost_of(&path(outcome.solution().unwrap()));
        assert_eq!(
            (outcome.status(), outcome.stopped_by()),
            (Status::Feasible, Some(StopReason::Nodes))
        );
        assert!(optimum * 9 / 10 < cost && cost <= optimum && optimum <= outcome.bound().unwrap());
    }
}

#[test]
fn a_graph_with_no_room_for_its_blocks_still_gets_a_long_path_and_a_bound() {
    let grid = Instance::<u64>::grid(100, 100);
    let outcome =
        longest().memory_limit(1_500_000).node_limit(25_000).solve(&grid.problem()).unwrap();
    assert_eq!((outcome.status(), outcome.bound()), (Status::Feasible, Some(9_999)));
    assert!(grid.cost_of(&path(outcome.solution().unwrap())) > 1000);
}

#[test]
fn cancelling_keeps_the_first_path() {
    let (grid, token) = (rough_grid(40), CancelToken::new());
    let search = longest().cancel_token(token.clone()).on_progress(move |progress| {
        if progress.bound().is_some() {
            token.cancel();
        }
    });
    let outcome = search.solve(&grid.problem()).unwrap();
    assert_eq!(outcome.stopped_by(), Some(StopReason::Cancelled));
    assert!(grid.cost_of(&path(outcome.solution().unwrap())) < outcome.bound().unwrap());
}

#[test]
fn a_space_that_does_not_fit_is_searched_lazily() {
    // The binary strings of up to 16 digits, where a one costs more than a zero.
    let digits = |&n: &u32| {
        [0, 1].into_iter().map(move |digit| (digit, 2 * n + digit)).filter(|&(_, n)| n < 1 << 17)
    };
    let problem = from_fn(1, digits, |&n| n % 4 == 0).with_step_cost(|_, &digit| digit + 1);
    let search = longest().memory_limit(200_000);
    let outcome = search.solve(&problem).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(30)));
    assert_eq!(search.count(&problem).unwrap().to_u128(), Some((1 << 15) - 1));
    assert_eq!(search.count_best(&problem).unwrap().to_u128(), Some(1));
    let best = search.best_solutions(&problem).unwrap().map(|solution| solution.unwrap().cost());
    assert_eq!(best.collect_vec(), [30]);
}

/// The words of 40 letters from an alphabet of three.
struct Words;

impl SearchProblem for Words {
    type State = Vec<u8>;
    type Action = u8;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = Vec<u8>> {
        [Vec::new()]
    }
    fn successors(&self, word: &Vec<u8>, mut emit: impl FnMut(u8, Vec<u8>)) {
        self.actions(word, |letter| emit(letter, [&word[..], &[letter]].concat()));
    }
    fn is_goal(&self, word: &Vec<u8>) -> bool {
        word.len() == 40
    }
    fn optimistic_bound(&self) -> Option<impl Fn(&Vec<u8>) -> Option<u32> + Sync> {
        Some(|word: &Vec<u8>| Some(40 - word.len() as u32))
    }
    fn in_place(&self) -> Option<impl InPlace<Vec<u8>, u8>> {
        Some(self)
    }
}

impl InPlace<Vec<u8>, u8> for Words {
    fn actions(&self, word: &Vec<u8>, emit: impl FnMut(u8)) {
        (b'a'..=b'c').filter(|_| word.len() < 40).for_each(emit);
    }
    fn apply(&self, word: &mut Vec<u8>, &letter: &u8) {
        word.push(letter);
    }
    fn undo(&self, word: &mut Vec<u8>, _: &u8) {
        word.pop();
    }
}

#[test]
fn a_huge_space_with_a_bound_gets_only_a_short_look() {
    let outcome = longest().solve(&Words).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(40)));
    assert!(outcome.stats().expanded() < 1000);

    let mut solutions = Search::new().solutions(&Words).unwrap();
    let second = solutions.nth(1).unwrap().unwrap();
    assert_eq!(second.actions().dedup_with_count().collect_vec(), [(39, b'a'), (1, b'b')]);
    assert!(solutions.stats().expanded() < 1000);

    let count = Search::new().node_limit(50_000).count(&Words).unwrap();
    assert!(!count.is_complete() && count.to_u128() > Some(10_000));
}

#[test]
fn optimal_paths_are_counted_in_an_endless_space() {
    let steps = |&(x, y): &(i32, i32)| {
        [(0, 1), (1, 0), (0, -1), (-1, 0)].map(|(a, b)| ((a, b), (x + a, y + b)))
    };
    let plane = from_fn((0, 0), steps, |&cell| cell == (30, 30));
    // 60 choose 30.
    assert_eq!(Search::new().count_best(&plane).unwrap().to_u128(), Some(118_264_581_564_861_424));
}
