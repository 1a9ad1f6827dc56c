//! Beams, warm starts and dead ends, on tours with deadlines against trying every state.

use std::collections::HashMap;

use fastrand::Rng;
use itertools::Itertools;
use statewalk::Objective::{Longest, Shortest};
use statewalk::{
    Cost, Dominance, Engines, Error, Objective, Search, SearchProblem, Solution, Status,
    StopReason, Strategy,
};

use crate::random::random_net;

/// Every place is visited once, by its deadline. A leg takes a time, and costs a fare.
struct Tour {
    legs: Vec<Vec<(u32, u32)>>,
    deadlines: Vec<u32>,
    has_bounds: bool,
    has_dominance: bool,
}

/// The places that are left, the present one, and the time.
type Visit = (u32, usize, u32);

impl Tour {
    fn random(seed: u64, places: usize, latest: u32) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut row = |_| (0..places).map(|_| (random.u32(..3), random.u32(..40))).collect();
        let legs = (0..places).map(&mut row).collect();
        let deadlines = (0..places).map(|_| random.u32(latest / 4..=latest)).collect();
        Self {
            legs,
            deadlines,
            has_bounds: !seed.is_multiple_of(4),
            has_dominance: !seed.is_multiple_of(3),
        }
    }

    fn fares_into(&self, left: u32) -> impl Iterator<Item = (u32, u32)> {
        let places = (0..self.legs.len()).filter(move |place| left >> place & 1 == 1);
        places.filter_map(|to| self.legs.iter().map(|row| row[to].1).minmax().into_option())
    }

    fn best(&self, objective: Objective) -> Option<u32> {
        let mut layer: HashMap<_, _> = self.starts().into_iter().map(|it| (it, 0)).collect();
        let better = if objective == Longest { u32::max } else { u32::min };
        for _ in 1..self.legs.len() {
            for (visit, paid) in std::mem::take(&mut layer) {
                self.successors(&visit, |to, next| {
                    let cost = paid + self.legs[visit.1][to].1;
                    layer.entry(next).and_modify(|old| *old = better(*old, cost)).or_insert(cost);
                });
            }
        }
        layer.into_values().reduce(better)
    }

    /// Checks that a solution is real, and gives its cost.
    fn fare(&self, solution: &Solution<Visit, usize, u32>) -> u32 {
        let visits = solution.states(self).collect_vec();
        assert!(visits.len() == self.legs.len() && self.is_goal(&visits[visits.len() - 1]));
        let cost = visits.windows(2).map(|pair| self.legs[pair[0].1][pair[1].1].1).sum();
        assert_eq!(solution.cost(), cost);
        cost
    }
}

impl SearchProblem for Tour {
    type State = Visit;
    type Action = usize;
    type Cost = u32;
    const ENGINES: Engines = Engines::BEAM.and(Engines::BEST_FIRST);

    fn starts(&self) -> impl IntoIterator<Item = Visit> {
        [((1 << self.legs.len()) - 2, 0, 0)]
    }
    fn successors(&self, &(left, at, time): &Visit, mut emit: impl FnMut(usize, Visit)) {
        for (to, &(hours, _)) in self.legs[at].iter().enumerate() {
            if left >> to & 1 == 1 && time + hours <= self.deadlines[to] {
                emit(to, (left ^ 1 << to, to, time + hours));
            }
        }
    }
    fn is_goal(&self, visit: &Visit) -> bool {
        visit.0 == 0
    }
    fn step_cost(&self) -> Option<impl Fn(&Visit, &usize) -> u32 + Sync> {
        Some(|visit: &Visit, &to: &usize| self.legs[visit.1][to].1)
    }
    fn heuristic(&self) -> Option<impl Fn(&Visit) -> u32 + Sync> {
        self.has_bounds.then_some(|visit: &Visit| self.fares_into(visit.0).map(|it| it.0).sum())
    }
    fn optimistic_bound(&self) -> Option<impl Fn(&Visit) -> Option<u32> + Sync> {
        let most = |visit: &Visit| Some(self.fares_into(visit.0).map(|it| it.1).sum());
        self.has_bounds.then_some(most)
    }
    fn is_acyclic(&self) -> bool {
        true
    }
    fn dominance(&self, _: Objective) -> Option<impl Dominance<Visit>> {
        self.has_dominance.then_some(self)
    }
}

impl Dominance<Visit> for Tour {
    fn key(&self, &(left, at, _): &Visit) -> u64 {
        u64::from(left) << 8 | at as u64
    }
    fn dominates(&self, visit: &Visit, other: &Visit) -> bool {
        visit.2 < other.2
    }
}

#[test]
fn optima_and_bounds_agree_with_the_oracle_at_any_limit() {
    let mut statuses = Vec::new();
    for (seed, objective) in (0..120).cartesian_product([Shortest, Longest]) {
        let tour = Tour::random(seed, 2 + seed as usize % 7, 8);
        let best = tour.best(objective);
        let limits = [u64::MAX, 3 + seed, 3 + seed / 8];
        for (strategy, nodes) in
            [Strategy::Anytime, Strategy::Auto].into_iter().cartesian_product(limits)
        {
            let search = Search::new().objective(objective).strategy(strategy).node_limit(nodes);
            let outcome = search.solve(&tour).unwrap();
            let (cost, context) = (outcome.solution().map(|it| tour.fare(it)), (seed, objective));
            match outcome.status() {
                Status::Optimal | Status::Unsolvable => assert_eq!(cost, best, "{context:?}"),
                _ => assert_eq!(outcome.stopped_by(), Some(StopReason::Nodes), "{context:?}"),
            }
            if let (Some(bound), Some(best)) = (outcome.bound(), best) {
                assert!(
                    if objective == Longest { bound >= best } else { bound <= best },
                    "{context:?}"
                );
            }
            statuses.push(outcome.status());
        }
    }
    assert_eq!(statuses.into_iter().unique().count(), 4);
}

#[test]
fn wide_beams_are_shared_among_threads_and_report_each_better_solution() {
    for (seed, objective, threads) in [(4, Shortest, 3), (8, Longest, 2), (1, Shortest, 1)] {
        let (tour, mut costs) = (Tour::random(seed, 13, 60), Vec::new());
        let search =
            Search::new().objective(objective).strategy(Strategy::Anytime).threads(threads);
        let observer = |_: &_, better: Option<&_>| costs.extend(better.map(|it| tour.fare(it)));
        let outcome = search.solve_observed(&tour, observer).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, tour.best(objective)));
        assert!(threads == 1 || outcome.stats().expanded() > 20_000, "the beams were wide");
        assert!(costs.len() > 1 && costs.last().copied() == outcome.cost());
        assert!(costs.is_sorted_by(|a, b| if objective == Longest { a < b } else { a > b }));
    }
}

#[test]
fn one_beam_is_optimal_only_if_it_left_nothing_better_out() {
    let tour = Tour::random(1, 9, 30);
    let (best, beam) = (tour.best(Shortest).unwrap(), Search::new().strategy(Strategy::Beam));
    let narrow = beam.clone().beam_width(1).solve(&tour).unwrap();
    assert!(narrow.status() == Status::Feasible && narrow.bound().unwrap() <= best);
    let wide = beam.clone().beam_width(1 << 20).solve(&tour).unwrap();
    assert_eq!((wide.status(), wide.cost()), (Status::Optimal, Some(best)));
    let short = beam.beam_width(1 << 20).cost_limit(best - 1).solve(&tour).unwrap();
    assert_eq!((short.cost(), short.stopped_by()), (None, Some(StopReason::Cost)));
}

#[test]
fn under_a_memory_limit_beams_stay_within_it_and_auto_keeps_dominance() {
    let tour = Tour::random(4, 12, 40);
    let (best, limit) = (tour.best(Shortest), 400_000);
    let search = Search::new().threads(1).memory_limit(limit).time_limit(None);
    let astar = search.clone().strategy(Strategy::Dijkstra).solve(&tour).unwrap();
    assert_eq!((astar.status(), astar.stopped_by()), (Status::Stopped, Some(StopReason::Memory)));
    let beams = search.clone().strategy(Strategy::Anytime).solve(&tour).unwrap();
    assert_eq!((beams.status(), beams.stopped_by()), (Status::Feasible, Some(StopReason::Memory)));
    assert!((limit / 2..=limit).contains(&beams.stats().peak_bytes()));
    let auto = search.node_limit(3_000_000).solve(&tour).unwrap();
    assert_eq!((auto.status(), auto.cost()), (Status::Optimal, best));
}

#[test]
fn a_given_solution_is_replayed_and_improved_on() {
    let tour = Tour::random(1, 9, 30);
    let rough = Search::new().objective(Longest).solve(&tour).unwrap().into_solution().unwrap();
    for strategy in [Strategy::Auto, Strategy::AStar, Strategy::IdaStar, Strategy::Anytime] {
        let search = Search::new().strategy(strategy);
        let outcome = search.improve(&tour, rough.clone()).unwrap();
        assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, tour.best(Shortest)));
        let again = search.improve(&tour, outcome.solution().unwrap().clone()).unwrap();
        assert_eq!(again.status(), Status::Optimal);
        // Beams widen by other steps when they find nothing better.
        let is_pruned = again.stats().expanded() <= outcome.stats().expanded();
        assert!(is_pruned || strategy == Strategy::Anytime, "{strategy}");
        let stopped = search.node_limit(1).improve(&tour, rough.clone()).unwrap();
        assert_eq!((stopped.status(), stopped.solution()), (Status::Feasible, Some(&rough)));
    }
    let understated = Solution::new(*rough.start(), rough.actions().collect(), 1);
    assert!(matches!(Search::new().improve(&tour, understated), Err(Error::InvalidProblem(_))));
}

#[test]
fn a_heuristic_may_mark_dead_ends() {
    let (mut random, mut work) = (Rng::with_seed(1), [0, 0]);
    for _ in 0..60 {
        let mut net = random_net(&mut random, 14, 20, 9, |weight| weight);
        for (marks, work) in [false, true].into_iter().zip(&mut work) {
            let dead = if marks { u32::DEAD_END } else { 0 };
            net.estimates = net.distances().iter().map(|it| it.map_or(dead, |it| it / 2)).collect();
            net.solve_every_way(|_, answer| *work += answer.stats().expanded());
            let cheapest = Search::new().cheapest_solutions(&net).unwrap().next();
            assert_eq!(cheapest.map(|it| it.unwrap().cost()), net.shortest());
        }
    }
    assert!(work[1] < work[0], "{work:?}");
}

#[test]
fn a_given_solution_is_not_proved_by_greed_or_by_an_overestimate() {
    let roads: [&[(usize, u64)]; 4] = [&[(1, 5), (2, 1)], &[(3, 5)], &[(1, 1)], &[]];
    let improve = |strategy, estimates: [u64; 4]| {
        let problem = statewalk::from_costs(0_usize, |&at| roads[at].to_vec(), |&at| at == 3);
        let problem = problem.with_heuristic(move |&at| estimates[at]);
        let rough = Solution::new(0, vec![(1, 5), (3, 5)], 10);
        let outcome = Search::new().strategy(strategy).improve(&problem, rough);
        outcome.map(|it| (it.status(), it.cost()))
    };
    assert_eq!(improve(Strategy::Greedy, [0, 0, 1, 0]), Ok((Status::Feasible, Some(10))));
    assert_eq!(improve(Strategy::Dijkstra, [12, 9, 9, 0]), Ok((Status::Optimal, Some(7))));
    for estimates in [[12, 0, 0, 0], [0, 9, 9, 0]] {
        assert!(matches!(improve(Strategy::AStar, estimates), Err(Error::InvalidProblem { .. })));
    }
}
