//! Tours with time windows beside the crate `rpid`, whose complete anytime beam search gets the same
//! moves, bound and dominance. Also the expansions of wide beams on one thread and on two.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use itertools::Itertools;
use statewalk::{Dominance, Objective, Search, SearchProblem, Status, Strategy};

const LIMIT: Duration = Duration::from_secs(2);
const EARLY: Duration = Duration::from_millis(100);

/// Stops to visit from stop 0, each within its window. The tour ends at whichever is last.
#[derive(Clone)]
struct Round {
    legs: Vec<Vec<i32>>,
    opens: Vec<i32>,
    closes: Vec<i32>,
    shortest_leg_into: Vec<i32>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Van {
    unvisited: u64,
    stop: u8,
    clock: i32,
}

impl Van {
    fn stops_left(self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.unvisited), |&set| Some(set & set.wrapping_sub(1)))
            .take_while(|&set| set != 0)
            .map(|set| set.trailing_zeros() as usize)
    }
}

impl Round {
    /// Random points on a street grid. Visiting them in order meets every window.
    fn new(stops: usize, slack: i32, seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let points = (0..stops).map(|_| [rng.i32(0..80), rng.i32(0..80)]).collect_vec();
        let leg = |[x, y]: [i32; 2], [u, v]: [i32; 2]| (x - u).abs() + (y - v).abs();
        let legs = points.iter().map(|&a| points.iter().map(|&b| leg(a, b)).collect_vec());
        let legs = legs.collect_vec();
        let arrivals = (0..stops).scan(0, |clock, stop| {
            *clock += legs[stop.saturating_sub(1)][stop];
            Some(*clock)
        });
        let (opens, closes) =
            arrivals.map(|clock| (clock - rng.i32(0..slack), clock + rng.i32(0..slack))).unzip();
        let into = |to: usize| (0..stops).filter(|&it| it != to).map(|it| legs[it][to]).min();
        Self { shortest_leg_into: (0..stops).filter_map(into).collect(), legs, opens, closes }
    }

    fn first(&self) -> Van {
        Van { unvisited: (1 << self.legs.len()) - 2, stop: 0, clock: 0 }
    }

    /// Each next stop from which no window is out of reach, with the length of the leg.
    fn moves(&self, van: Van) -> impl Iterator<Item = (Van, i32, u8)> {
        van.stops_left().filter_map(move |stop| {
            let leg = self.legs[usize::from(van.stop)][stop];
            let clock = self.opens[stop].max(van.clock + leg);
            let is_late = van.stops_left().any(|it| clock + self.legs[stop][it] > self.closes[it]);
            let next = Van { unvisited: van.unvisited & !(1 << stop), stop: stop as u8, clock };
            (!is_late).then_some((next, leg, next.stop))
        })
    }

    fn least_left(&self, van: Van) -> i32 {
        van.stops_left().map(|stop| self.shortest_leg_into[stop]).sum()
    }
}

impl SearchProblem for Round {
    type State = Van;
    type Action = u8;
    type Cost = i32;

    fn starts(&self) -> impl IntoIterator<Item = Van> {
        [self.first()]
    }
    fn successors(&self, &van: &Van, mut emit: impl FnMut(u8, Van)) {
        self.moves(van).for_each(|(next, _, stop)| emit(stop, next));
    }
    fn is_goal(&self, van: &Van) -> bool {
        van.unvisited == 0
    }
    fn step_cost(&self) -> Option<impl Fn(&Van, &u8) -> i32 + Sync> {
        Some(|van: &Van, &to: &u8| self.legs[usize::from(van.stop)][usize::from(to)])
    }
    fn heuristic(&self) -> Option<impl Fn(&Van) -> i32 + Sync> {
        Some(|&van: &Van| self.least_left(van))
    }
    fn is_acyclic(&self) -> bool {
        true
    }
    fn dominance(&self, _: Objective) -> Option<impl Dominance<Van>> {
        Some(self)
    }
}

impl Dominance<Van> for Round {
    fn key(&self, van: &Van) -> u64 {
        van.unvisited * 64 + u64::from(van.stop)
    }
    fn dominates(&self, van: &Van, other: &Van) -> bool {
        van.clock <= other.clock
    }
}

impl rpid::Dp for Round {
    type State = Van;
    type CostType = i32;
    type Label = u8;

    fn get_target(&self) -> Van {
        self.first()
    }
    fn get_successors(&self, &van: &Van) -> impl IntoIterator<Item = (Van, i32, u8)> {
        self.moves(van)
    }
    fn get_base_cost(&self, van: &Van) -> Option<i32> {
        self.is_goal(van).then_some(0)
    }
}

impl rpid::Dominance for Round {
    type State = Van;
    type Key = u64;

    fn get_key(&self, van: &Van) -> u64 {
        self.key(van)
    }
    fn compare(&self, van: &Van, other: &Van) -> Option<Ordering> {
        Some(other.clock.cmp(&van.clock))
    }
}

impl rpid::Bound for Round {
    type State = Van;
    type CostType = i32;

    fn get_dual_bound(&self, &van: &Van) -> Option<i32> {
        Some(self.least_left(van))
    }
}

/// The best cost at [`EARLY`] and at the end, and how long the proof took.
#[derive(Debug, Default)]
struct Course {
    early: Option<i32>,
    last: Option<i32>,
    proof: Option<Duration>,
}

impl Course {
    fn note(&mut self, cost: Option<i32>, began: Instant) {
        self.last = cost.or(self.last);
        if began.elapsed() <= EARLY {
            self.early = self.last;
        }
    }
}

fn by_statewalk(round: &Round) -> Course {
    let (mut course, began) = (Course::default(), Instant::now());
    let search = Search::new().threads(1).time_limit(LIMIT);
    let outcome = search.solve_observed(round, |_, tour| {
        course.note(tour.map(statewalk::Solution::cost), began);
    });
    course.proof = (outcome.unwrap().status() == Status::Optimal).then(|| began.elapsed());
    course
}

fn by_rpid(round: &Round) -> Course {
    use rpid::prelude::{CabsParameters, SearchParameters};

    let (mut course, began) = (Course::default(), Instant::now());
    let time_limit = Some(LIMIT.as_secs_f64());
    let limits = SearchParameters { time_limit, quiet: true, ..SearchParameters::default() };
    let mut beams = rpid::solvers::create_cabs(round.clone(), limits, CabsParameters::default());
    let mut has_ended = false;
    while !has_ended {
        let tour;
        (tour, has_ended) = beams.search_next();
        course.note(tour.cost, began);
        course.proof = tour.is_optimal.then(|| began.elapsed());
    }
    course
}

fn main() {
    for (stops, slack) in [(24, 600), (32, 450), (40, 400), (36, 1100), (48, 900), (56, 1300)] {
        let round = Round::new(stops, slack, stops as u64);
        let (ours, theirs) = (by_statewalk(&round), by_rpid(&round));
        assert!(ours.proof.and(theirs.proof).is_none() || ours.last == theirs.last);
        println!("{stops} stops, slack {slack}\n  statewalk {ours:.2?}\n  rpid      {theirs:.2?}");
    }
    let [one, two] = [1, 2].map(|threads| {
        let search = Search::new().strategy(Strategy::Anytime).threads(threads).time_limit(LIMIT);
        search.solve(&Round::new(48, 900, 48)).unwrap().stats().expanded() as f64
    });
    println!("wide beams: {:.2} times the expansions on two threads (target: 1.5)", two / one);
}
