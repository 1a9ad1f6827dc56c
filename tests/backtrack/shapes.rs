//! Problems that say little or nothing of their shape.

use fastrand::Rng;
use statewalk::{
    Engines, Error, Keep, Objective, Search, SearchProblem, Solutions, Status, Symmetry,
};

use crate::closures::from_fn;

/// The state is the column of each queen so far, in four bits each, after a leading 1.
struct Queens {
    size: u64,
    is_tree: bool,
}

fn columns(state: u64) -> impl DoubleEndedIterator<Item = u64> {
    (0..state.ilog2() / 4).map(move |row| state >> (4 * row) & 15)
}

impl SearchProblem for Queens {
    type State = u64;
    type Action = u64;
    type Cost = u32;
    const ENGINES: Engines = Engines::BACKTRACKING;

    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [1]
    }

    fn successors(&self, &state: &u64, mut emit: impl FnMut(u64, u64)) {
        let attacks =
            columns(state).zip(1..).map(|(x, rows)| 1 << x | 1 << x << rows | 1 << x >> rows);
        let attacked: u64 = attacks.fold(0, |all, more| all | more);
        (0..self.size).filter(|x| attacked >> x & 1 == 0).for_each(|x| emit(x, state << 4 | x));
    }

    fn is_goal(&self, &state: &u64) -> bool {
        state >> (4 * self.size) == 1
    }

    fn is_tree(&self) -> bool {
        self.is_tree
    }

    fn symmetry(&self, _: Keep) -> Option<impl Symmetry<u64>> {
        self.is_tree.then_some(self)
    }
}

impl Queens {
    fn mirror(&self, state: u64) -> u64 {
        columns(state).rev().fold(1, |image, x| image << 4 | (self.size - 1 - x))
    }
}

impl Symmetry<u64> for Queens {
    fn representative(&self, &state: &u64) -> u64 {
        state.min(self.mirror(state))
    }

    fn class_size(&self, &state: &u64) -> u64 {
        1 + u64::from(state != self.mirror(state))
    }
}

/// The counts are those of OEIS A000170.
#[test]
fn states_that_never_repeat_are_not_stored() {
    for (is_tree, threads) in [(false, 1), (false, 3), (true, 1), (true, 3)] {
        let count = Search::new()
            .threads(threads)
            .symmetry(false)
            .count(&Queens { size: 11, is_tree })
            .unwrap();
        assert_eq!((count.to_u128(), count.is_complete()), (Some(2680), true));
        // The 166,926 states would take 1.3 MB as a plain list.
        let most = if is_tree { 50_000 } else { 1_000_000 };
        assert!(
            count.stats().peak_bytes() < most && count.stats().expanded() < 200_000,
            "{count:?}"
        );
    }
}

#[test]
fn symmetry_saves_work_and_gives_classes() {
    let (queens, search) = (Queens { size: 11, is_tree: true }, Search::new().threads(1));
    let count = search.count(&queens).unwrap();
    assert!(count.to_u128() == Some(2680) && count.stats().expanded() < 120_000, "{count:?}");
    assert_eq!(search.distinct(true).count(&queens).unwrap().to_u128(), Some(1340));
}

#[test]
fn any_solution_and_the_first_of_a_list_come_at_once() {
    for is_tree in [false, true] {
        let queens = Queens { size: 14, is_tree };
        let outcome = Search::new().objective(Objective::Any).solve(&queens).unwrap();
        assert_eq!((outcome.status(), outcome.stopped_by()), (Status::Feasible, None));
        assert!(outcome.cost() == Some(14) && outcome.stats().expanded() < 4000, "{outcome:?}");
        let mut solutions = Search::new().solutions(&queens).unwrap();
        assert!(solutions.nth(1).is_some() && solutions.stats().expanded() < 4000);
    }
    let endless = from_fn(1_u64, |&n| [('*', n * 2), ('+', n + 1)], |&n| n == 100);
    assert_eq!(Search::new().objective(Objective::Any).solve(&endless).unwrap().cost(), Some(8));
}

fn simple_paths(arcs: &[Vec<usize>], path: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    let node = path[path.len() - 1];
    found.extend((node % 3 == 2).then(|| path[1..].to_vec()));
    for &next in &arcs[node] {
        if !path.contains(&next) {
            path.push(next);
            simple_paths(arcs, path, found);
            path.pop();
        }
    }
}

#[test]
fn a_late_cycle_changes_the_method_and_not_the_answer() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut row = |tail| {
            (0..12).filter(|&head| rng.u8(..if head > tail { 2 } else { 25 }) == 0).collect()
        };
        let arcs: Vec<Vec<_>> = (0..12).map(&mut row).collect();
        let problem = from_fn(
            0,
            |&node: &usize| arcs[node].iter().map(|&next| (next, next)),
            |node| node % 3 == 2,
        );
        let mut expected = Vec::new();
        simple_paths(&arcs, &mut vec![0], &mut expected);
        expected.sort();
        let solutions = Search::new().solutions(&problem).unwrap();
        let mut listed: Vec<Vec<_>> = solutions.map(|it| it.unwrap().actions().collect()).collect();
        listed.sort();
        assert_eq!(listed, expected, "seed {seed}");
        for limit in [5, u64::MAX] {
            let count = Search::new().count_limit(limit).count(&problem).unwrap();
            assert_eq!(
                count.to_u128(),
                Some(limit.min(expected.len() as u64).into()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_dead_region_after_the_first_solution_is_not_enumerated() {
    let moves = |&node: &u8| {
        (u8::from(node > 0) + 1..30).filter(move |_| node != 1).map(|next| (next, next))
    };
    let (problem, search) = (from_fn(0, moves, |&node| node == 1), Search::new().node_limit(200));
    let mut solutions = search.solutions(&problem).unwrap();
    assert_eq!((solutions.by_ref().count(), solutions.stopped_by()), (1, None));
    assert!(search.count(&problem).unwrap().is_complete());
}

#[test]
fn options_without_a_meaning_are_refused() {
    fn is_refused<T>(result: Result<T, Error>) -> bool {
        result.err().is_some_and(|error| matches!(error, Error::InvalidOption(_)))
    }
    let [plain, symmetric] = [false, true].map(|is_tree| Queens { size: 4, is_tree });
    assert!(is_refused(Search::new().distinct(true).count(&plain)));
    assert!(is_refused(Search::new().distinct(true).solutions(&symmetric)));
    assert!(is_refused(Search::new().count_limit(0).count(&plain)));
    assert!(is_refused(Search::new().count_limit(1).solve(&plain)));
    assert!(is_refused(Search::new().count_limit(1).explore(&plain)));
}

#[test]
fn a_list_goes_on_in_another_thread() {
    let queens = Queens { size: 8, is_tree: false };
    let mut solutions: Solutions<'_, _> = Search::new().solutions(&queens).unwrap();
    solutions.next();
    assert_eq!(std::thread::scope(|scope| scope.spawn(|| solutions.count()).join().unwrap()), 91);
}
