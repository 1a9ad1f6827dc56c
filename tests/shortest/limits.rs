//! Limits, cancelling, progress, and the options that steer a strategy.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use statewalk::{
    Adapted, CancelToken, Error, Objective, Search, SearchProblem, Status, StopReason, Store,
    Strategy,
};

use crate::closures::from_fn;
use crate::net::{Net, deepens, every_search};

/// A vast binary tree with one goal at `depth`, in which each state owns `ballast` bytes.
struct Tree {
    depth: u32,
    ballast: usize,
}

impl SearchProblem for Tree {
    type State = (u64, Vec<u8>);
    type Action = u64;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Self::State> {
        [(1, vec![0; self.ballast])]
    }
    fn successors(&self, (node, ballast): &Self::State, mut emit: impl FnMut(u64, Self::State)) {
        for bit in [1, 0].into_iter().filter(|_| node.leading_zeros() > 0) {
            emit(bit, (2 * node + bit, ballast.clone()));
        }
    }
    fn is_goal(&self, (node, _): &Self::State) -> bool {
        *node == (1 << self.depth) / 3 * 4
    }
    fn heuristic(&self) -> Option<impl Fn(&Self::State) -> u32 + Sync> {
        Some(|_: &Self::State| 0)
    }
    fn heap_bytes(&self, (_, ballast): &Self::State) -> usize {
        ballast.capacity()
    }
}

const ENDLESS: Tree = Tree { depth: 60, ballast: 0 };

fn endless_searches() -> impl Iterator<Item = (Strategy, Search)> {
    use Strategy::{AStar, Auto, Bfs, Dfs, Dijkstra, Greedy, IdaStar, Iddfs, WeightedAStar};
    let strategies = [Auto, Bfs, Dfs, Iddfs, Dijkstra, AStar, WeightedAStar, Greedy, IdaStar];
    itertools::iproduct!(strategies, [1, 3])
        .map(|(strategy, threads)| (strategy, Search::new().strategy(strategy).threads(threads)))
}

#[test]
fn a_time_limit_stops_every_strategy() {
    for (strategy, search) in endless_searches() {
        let answer = search.time_limit(Duration::from_millis(20)).solve(&ENDLESS).unwrap();
        assert_eq!(
            (answer.status(), answer.stopped_by()),
            (Status::Stopped, Some(StopReason::Time)),
            "{strategy}"
        );
    }
}

#[test]
fn a_running_search_can_be_cancelled() {
    for (strategy, search) in endless_searches() {
        let token = CancelToken::new();
        let search = search.cancel_token(token.clone()).on_progress(move |progress| {
            if progress.stats().expanded() > 0 {
                token.cancel();
            }
        });
        assert_eq!(
            search.solve(&ENDLESS).unwrap().stopped_by(),
            Some(StopReason::Cancelled),
            "{strategy}"
        );
    }
}

#[test]
fn the_memory_limit_counts_what_states_own() {
    const LIMIT: u64 = 4 << 20;
    for (strategy, search) in
        endless_searches().filter(|&(s, _)| !deepens(s) && s != Strategy::Auto)
    {
        let answer = search.memory_limit(LIMIT).solve(&Tree { ballast: 1000, ..ENDLESS }).unwrap();
        assert_eq!(answer.stopped_by(), Some(StopReason::Memory), "{strategy}");
        assert!(answer.stats().peak_bytes() <= LIMIT, "{strategy}");
        assert!((1000..LIMIT / 1000).contains(&answer.stats().expanded()), "{strategy}");
    }
}

#[test]
fn a_beam_pays_for_both_copies_of_each_start() {
    let starts = (1..=10_000).map(|node| (node, vec![0; 1000]));
    let problem = Adapted::new(ENDLESS).starting_at(starts);
    let beam = Search::new().strategy(Strategy::Beam).beam_width(1).node_limit(1);
    assert!(beam.solve(&problem).unwrap().stats().peak_bytes() >= 2 * 10_000 * 1000);
}

#[test]
fn auto_goes_on_when_memory_runs_out() {
    let (tree, search) = (Tree { depth: 17, ballast: 0 }, Search::new().memory_limit(1 << 20));
    let a_star = search.clone().strategy(Strategy::AStar).solve(&tree).unwrap();
    assert_eq!(a_star.stopped_by(), Some(StopReason::Memory));
    let auto = search.solve(&tree).unwrap();
    assert_eq!(
        (auto.status(), auto.cost(), auto.strategy()),
        (Status::Optimal, Some(17), Strategy::IdaStar)
    );
}

#[test]
fn any_memory_limit_gives_a_true_answer_or_a_stop() {
    let net = Net::<u32>::chain(200);
    for ((_, search), limit) in itertools::iproduct!(every_search().collect::<Vec<_>>(), 0..18) {
        let answer = search.memory_limit(1 << limit).solve(&net).unwrap();
        net.audit(&answer, Objective::Shortest, Some(200), "a small memory limit");
        assert!(answer.stats().peak_bytes() <= 1 << limit);
    }
}

#[test]
fn progress_ends_with_the_answer() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let search = Search::new()
        .strategy(Strategy::Bfs)
        .on_progress(move |now| log.lock().unwrap().push(*now));
    assert_eq!(search.solve(&Net::<u32>::chain(50)).unwrap().cost(), Some(50));
    let last = *seen.lock().unwrap().last().unwrap();
    assert_eq!(
        (last.strategy(), last.depth(), last.bound(), last.incumbent()),
        (Strategy::Bfs, Some(50), Some(50.0), Some(50.0))
    );
}

#[test]
fn a_star_prefers_the_deeper_state_on_ties() {
    let step = |&(x, y): &(u64, u64)| [('x', (x + 1, y)), ('y', (x, y + 1))];
    for side in [20, 500] {
        let grid = from_fn((0, 0), step, |&at| at == (side, side))
            .with_heuristic(|&(x, y)| x.abs_diff(side) + y.abs_diff(side));
        let answer = Search::new().strategy(Strategy::AStar).solve(&grid).unwrap();
        assert_eq!(answer.stats().expanded(), 2 * side);
    }
}

#[test]
fn a_beam_that_fails_proves_nothing() {
    let mut net = Net::<u32>::parse("S>A S>B B>G");
    net.estimates[crate::net::letter('B')] = 1;
    let beam =
        |width| Search::new().strategy(Strategy::Beam).beam_width(width).solve(&net).unwrap();
    assert_eq!(
        (beam(1).status(), beam(1).stopped_by()),
        (Status::Stopped, Some(StopReason::Incomplete))
    );
    assert_eq!(beam(2).cost(), Some(2));
}

#[test]
fn an_option_is_honoured_or_refused() {
    let plain = from_fn(0, |&n| [((), (n + 1) % 5)], |&n| n == 3);
    let with = |strategy| Search::new().strategy(strategy);
    let longest = |strategy| with(strategy).objective(Objective::Longest);
    let refusals = [
        (with(Strategy::AStar), "astar needs a heuristic"),
        (with(Strategy::Bidirectional), "bidirectional needs the goal states"),
        (with(Strategy::Direct), "direct needs a direct method"),
        (with(Strategy::LongestPath), "longest-path needs the longest objective"),
        (with(Strategy::Bfs).store(Store::Ranked), "bfs needs a ranking"),
        (with(Strategy::Iddfs).store(Store::Hashed), "iddfs has no choice of store"),
        (with(Strategy::Bfs).weight(2.0), "bfs takes no weight"),
        (with(Strategy::Auto).beam_width(2), "auto takes no width"),
        (longest(Strategy::Dijkstra), "dijkstra finds only shortest paths"),
        (longest(Strategy::Bfs), "bfs needs an acyclic problem"),
        (with(Strategy::WeightedAStar).weight(f64::NAN), "the weight must be"),
        (with(Strategy::Beam).beam_width(0), "the beam's width must be"),
        (Search::new().threads(0), "the number of threads must be"),
    ];
    for (search, message) in refusals {
        let error = search.solve(&plain).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(matches!(with(Strategy::Dfs).explore(&plain), Err(Error::InvalidOption(_))));
}

#[test]
fn closures_can_say_what_states_own() {
    let grow = |state: &Vec<u8>| [((), [state, &[0][..]].concat())];
    let lists = statewalk::from_fn(vec![], grow, |state| state.len() == 5000)
        .with_heap_bytes(Vec::capacity);
    let answer = Search::new().strategy(Strategy::Bfs).memory_limit(1 << 20).solve(&lists).unwrap();
    assert_eq!(answer.stopped_by(), Some(StopReason::Memory));
}
