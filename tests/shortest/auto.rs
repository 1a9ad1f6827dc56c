//! What `auto` plans, what it has at a limit, and the transposition table.

use statewalk::{
    CancelToken, Dominance, Engines, Objective, Ranking, Search, SearchProblem, Status, StopReason,
    Strategy,
};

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
    const ENGINES: Engines = Engines::BEST_FIRST.and(Engines::DEEPENING).and(Engines::BEAM);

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

/// Four dials that each turn one step up or down, from all at 0 to all at 11. It has the abilities
/// whose bits are set.
struct Dials(usize);

const ABILITIES: [&str; 5] = ["heuristic", "ranking", "goals", "is_reversible", "dominance"];

fn turns_left(dials: u32) -> u32 {
    (0..4).map(|dial| 11 - dials / 12_u32.pow(dial) % 12).sum()
}

impl SearchProblem for Dials {
    type State = u32;
    type Action = u32;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [0]
    }
    fn successors(&self, &dials: &u32, mut emit: impl FnMut(u32, u32)) {
        for unit in [1, 12, 144, 1728] {
            let (down, up) = (dials / unit % 12 > 0, dials / unit % 12 < 11);
            let turned = [down.then(|| dials - unit), up.then_some(dials + unit)];
            turned.into_iter().flatten().for_each(|next| emit(next, next));
        }
    }
    fn is_goal(&self, &dials: &u32) -> bool {
        turns_left(dials) == 0
    }
    fn heuristic(&self) -> Option<impl Fn(&u32) -> u32 + Sync> {
        (self.0 & 1 > 0).then_some(|&dials: &u32| turns_left(dials))
    }
    fn ranking(&self) -> Option<impl Ranking<u32>> {
        (self.0 & 2 > 0).then_some(self)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = u32>> {
        (self.0 & 4 > 0).then_some([12_u32.pow(4) - 1])
    }
    fn is_reversible(&self) -> bool {
        self.0 & 8 > 0
    }
    fn dominance(&self, _: Objective) -> Option<impl Dominance<u32>> {
        (self.0 & 16 > 0).then_some(self)
    }
}

impl Ranking<u32> for Dials {
    fn size(&self) -> u64 {
        12_u64.pow(4)
    }
    fn rank(&self, &dials: &u32) -> u64 {
        dials.into()
    }
    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Dominance<u32> for Dials {
    fn key(&self, _: &u32) -> u64 {
        0
    }
    fn dominates(&self, &one: &u32, &other: &u32) -> bool {
        turns_left(one) <= turns_left(other)
    }
}

#[test]
fn no_true_ability_doubles_the_work() {
    let work = |set| {
        let outcome = Search::new().threads(1).solve(&Dials(set)).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(44)));
        outcome.stats().expanded()
    };
    let works: Vec<_> = (0..1 << ABILITIES.len()).map(work).collect();
    for (set, added) in itertools::iproduct!(0..works.len(), 0..ABILITIES.len()) {
        assert!(works[set | 1 << added] <= 2 * works[set], "{} on {set:b}", ABILITIES[added]);
    }
}

#[test]
fn an_outcome_explains_its_steps_and_the_unused_abilities() {
    let outcome = Search::new().solve(&Dials(4)).unwrap();
    let [step] = outcome.explanation().steps() else { panic!("{}", outcome.explanation()) };
    assert_eq!((step.method, step.is_boxed, step.has_answered), ("bfs", true, true));
    assert_eq!((step.expanded, step.cost), (outcome.stats().expanded(), Some(44.0)));
    let text = outcome.explanation().to_string();
    assert!(text.ends_with("Unused: `goals` needs `is_reversible` or `predecessors`\n"), "{text}");

    let outcome = Search::new().threads(1).solve(&grid(100)).unwrap();
    let steps = outcome.explanation().steps();
    assert!(steps.len() > 2 && outcome.explanation().unused().is_empty());
    assert_eq!(steps.iter().map(|step| step.expanded).sum::<u64>(), outcome.stats().expanded());
    assert_eq!(steps.iter().filter(|step| step.has_answered).count(), 1);
}
