//! The local-search driver, on knapsacks that brute force can solve.

use std::cell::Cell;

use fastrand::Rng;
use statewalk::local_search::{Annealing, Neighbourhood};

/// The greatest sum of weights within a capacity. A set of items is a bit for each.
#[derive(Clone, Default)]
struct Knapsack {
    weights: Vec<u32>,
    capacity: u32,
    bound: Option<u32>,
    packed: u32,
    before: Option<u32>,
    saved: Vec<u32>,
    moves: u64,
}

impl Knapsack {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let weights = (0..9).map(|_| rng.u32(5..60)).collect();
        Self { weights, capacity: rng.u32(60..200), ..Self::default() }
    }

    fn weight(&self, items: u32) -> u32 {
        (0..9).filter(|item| items >> item & 1 == 1).map(|item| self.weights[item]).sum()
    }

    fn optimum(&self) -> u32 {
        (0..512).map(|items| self.weight(items)).filter(|&sum| sum <= self.capacity).max().unwrap()
    }
}

impl Neighbourhood for Knapsack {
    fn value(&self) -> f64 {
        self.weight(self.packed).into()
    }
    fn violation(&self) -> f64 {
        self.weight(self.packed).saturating_sub(self.capacity).into()
    }
    fn bound(&self) -> f64 {
        self.bound.map_or(f64::INFINITY, f64::from)
    }
    fn propose(&mut self, random: u64) -> bool {
        let item = random % 10;
        self.moves += 1;
        self.before = (item < 9).then_some(self.packed);
        self.packed ^= (1 << item) % 512;
        item < 9
    }
    fn undo(&mut self) {
        self.packed = self.before.take().expect("a move was just made");
    }
    fn save(&mut self) {
        self.saved.push(self.weight(self.packed));
    }
}

fn annealing(moves: u64) -> Annealing {
    Annealing::new(moves).first_round(100).temperature(60.0, 10.0)
}

#[test]
fn it_finds_the_optimum_and_saves_only_legal_improvements() {
    for seed in 0..20 {
        let mut knapsack = Knapsack::random(seed);
        let best = annealing(20_000).seed(seed).run(&mut knapsack, &|| false);
        assert_eq!(best, Some(knapsack.optimum().into()));
        assert!(knapsack.saved.is_sorted_by(|a, b| a < b));
        assert_eq!((knapsack.saved.last(), knapsack.moves), (Some(&knapsack.optimum()), 20_000));
    }
}

#[test]
fn it_stops_at_the_bound_or_when_asked() {
    let mut knapsack = Knapsack::random(1);
    knapsack.bound = Some(knapsack.optimum());
    assert_eq!(annealing(u64::MAX).run(&mut knapsack, &|| false), knapsack.bound.map(f64::from));

    let (mut knapsack, asked) = (Knapsack::random(1), Cell::new(0));
    annealing(u64::MAX).run(&mut knapsack, &|| asked.replace(asked.get() + 1) == 3);
    assert!((1..1000).contains(&knapsack.moves));
}

#[test]
fn with_no_moves_it_judges_the_candidate_as_it_came() {
    assert_eq!(annealing(0).run(&mut Knapsack::random(1), &|| false), Some(0.0));
    let mut overfull = Knapsack { packed: 511, capacity: 1, ..Knapsack::random(1) };
    assert_eq!((annealing(0).run(&mut overfull, &|| false), overfull.moves), (None, 0));
    assert_eq!(annealing(9).run_all(&mut [], &|| false), None);
}

#[test]
fn several_candidates_share_the_moves_and_the_best_gets_more() {
    let mut knapsacks: Vec<_> = (0..12).map(Knapsack::random).collect();
    let mut candidates: Vec<_> = knapsacks.iter_mut().map(|it| it as _).collect();
    let (index, value) = annealing(60_001).run_all(&mut candidates, &|| false).unwrap();
    let optimum = knapsacks.iter().map(Knapsack::optimum).max().unwrap();
    assert_eq!((value, knapsacks[index].saved.last()), (optimum.into(), Some(&optimum)));
    assert_eq!(knapsacks.iter().map(|it| it.moves).sum::<u64>(), 60_001);
    assert!(knapsacks[index].moves > 60_001 / 12);
}
