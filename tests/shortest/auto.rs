//! How `auto` chooses between A* and IDA*, what it has at a limit, and the transposition table.

use statewalk::{CancelToken, Search, SearchProblem, Status, StopReason, Strategy};

/// A walk from the origin to `goal`, whose heuristic is the distance divided by `weakness`.
struct Walk {
    goal: (i32, i32),
    weakness: u32,
    /// Whether a state is its whole path, so that no two paths meet.
    remembers: bool,
}

impl SearchProblem for Walk {
    type State = (i32, i32, u64);
    type Action = u64;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Self::State> {
        [(0, 0, 0)]
    }
    fn successors(&self, &(x, y, path): &Self::State, mut emit: impl FnMut(u64, Self::State)) {
        for (way, (x, y)) in (1..).zip([(x - 1, y), (x, y - 1), (x + 1, y), (x, y + 1)]) {
            emit(
                way,
                (x, y, if self.remembers { path.wrapping_mul(5).wrapping_add(way) } else { 0 }),
            );
        }
    }
    fn is_goal(&self, &(x, y, _): &Self::State) -> bool {
        (x, y) == self.goal
    }
    fn heuristic(&self) -> Option<impl Fn(&Self::State) -> u32 + Sync> {
        let (to_x, to_y) = self.goal;
        Some(move |&(x, y, _): &Self::State| (x.abs_diff(to_x) + y.abs_diff(to_y)) / self.weakness)
    }
}

fn grid(side: i32) -> Walk {
    Walk { goal: (side, side), weakness: 3, remembers: false }
}

#[test]
fn auto_takes_idastar_where_paths_seldom_meet_and_astar_where_they_do() {
    for threads in [1, 3] {
        let search = Search::new().threads(threads);
        let tree = search.solve(&Walk { remembers: true, ..grid(6) }).unwrap();
        assert_eq!((tree.strategy(), tree.status()), (Strategy::IdaStar, Status::Optimal));
        assert!(tree.cost() == Some(12) && tree.stats().expanded() > 50_000);

        let [auto, astar] = [Strategy::Auto, Strategy::AStar]
            .map(|strategy| search.clone().strategy(strategy).solve(&grid(100)).unwrap());
        assert_eq!((auto.strategy(), auto.cost()), (Strategy::AStar, Some(200)));
        // A slow machine may add one restart and a provisional search.
        assert!(auto.stats().expanded() < 3 * astar.stats().expanded());
    }
}

#[test]
fn auto_has_a_solution_and_a_bound_at_each_limit() {
    for remembers in [false, true] {
        let walk = Walk { remembers, ..grid(if remembers { 30 } else { 2000 }) };
        let least = 2 * walk.goal.0.unsigned_abs();
        let token = CancelToken::new();
        let cancel = token.clone();
        // The node limit is never reached, but has the provisional search begin by count.
        let cancelled =
            Search::new().node_limit(3_000_000).cancel_token(token).on_progress(move |now| {
                if now.stats().expanded() > 1_000_000 {
                    cancel.cancel();
                }
            });
        let searches = [
            (Search::new().node_limit(300_000), StopReason::Nodes),
            (Search::new().node_limit(300_000).memory_limit(4 << 20), StopReason::Nodes),
            (cancelled, StopReason::Cancelled),
        ];
        for (search, reason) in searches {
            let outcome = search.solve(&walk).unwrap();
            assert_eq!(outcome.status(), Status::Feasible, "{remembers} {reason}");
            assert!([Some(reason), Some(StopReason::Nodes)].contains(&outcome.stopped_by()));
            let solution = outcome.solution().unwrap();
            assert!(walk.is_goal(&solution.states(&walk).last().unwrap()));
            assert!((least..=5 * least).contains(&solution.cost()));
            assert!((least / 3..least).contains(&outcome.bound().unwrap()));
        }
    }
}

#[test]
fn deepening_does_not_follow_every_path_of_a_grid() {
    for (strategy, threads) in
        [(Strategy::Iddfs, 1), (Strategy::IdaStar, 1), (Strategy::IdaStar, 3)]
    {
        let search = Search::new().strategy(strategy).threads(threads).node_limit(400_000);
        let outcome = search.solve(&grid(20)).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(40)), "{strategy}");
    }
}
