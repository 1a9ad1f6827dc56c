//! Searches whose answers are known. A wrong one panics, which JavaScript sees as an exception.
#![cfg(target_family = "wasm")]

use std::time::Duration;

use maze::Walk;
use statewalk::constraint::Model;
use statewalk::pattern::Pattern;
use statewalk::{Objective, Ranking, Search, SearchProblem, Status, StopReason, Strategy, from_fn};
use wasm_bindgen::prelude::wasm_bindgen;

/// A ring of so many places, to be walked from the far side to place 0.
#[derive(Clone, Copy)]
struct Ring(u64);

impl SearchProblem for Ring {
    type State = u64;
    type Action = u64;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [self.0 / 2]
    }
    fn successors(&self, &at: &u64, mut emit: impl FnMut(u64, u64)) {
        [1, self.0 - 1].into_iter().for_each(|step| emit(step, (at + step) % self.0));
    }
    fn is_goal(&self, &at: &u64) -> bool {
        at == 0
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = u64>> {
        Some([0])
    }
    fn is_reversible(&self) -> bool {
        true
    }
    fn ranking(&self) -> Option<impl Ranking<u64>> {
        Some(self)
    }
}

impl Ranking<u64> for Ring {
    fn size(&self) -> u64 {
        self.0
    }
    fn rank(&self, &at: &u64) -> u64 {
        at
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

/// Runs every search.
#[wasm_bindgen]
pub fn run() {
    let search = Search::new();
    assert_eq!(search.solve(&Ring(100_001)).unwrap().cost(), Some(50_000));
    let longest = search.clone().objective(Objective::Longest).solve(&Ring(101)).unwrap();
    assert_eq!((longest.status(), longest.cost()), (Status::Optimal, Some(51)));
    assert!(search.clone().work_dir("layers", "ring").explore(&Ring(9)).is_err());

    let endless = from_fn((0_i64, 0_i64), |&(x, y)| [(0, (x + 1, y)), (1, (x, y + 1))], |_| false);
    let limit = Duration::from_millis(50);
    let stopped = search.clone().threads(4).time_limit(limit).solve(&endless).unwrap();
    assert!(stopped.stopped_by() == Some(StopReason::Time) && stopped.stats().elapsed() >= limit);
    assert!(search.stepper(&endless).unwrap().step_for(Duration::from_millis(5)));

    let mut queens = Model::builder();
    let columns = queens.variables(9, 1..=9);
    for slope in [-1, 0, 1] {
        queens.all_different(columns.iter().zip(0_i64..).map(|(&at, row)| at + slope * row));
    }
    let queens = queens.build().unwrap();
    assert_eq!(search.count(&queens).unwrap().to_u128(), Some(352));
    for &strategy in Strategy::ALL.iter().filter(|it| ["auto", "learning"].contains(&it.name())) {
        assert_eq!(search.clone().strategy(strategy).solve(&queens).unwrap().cost(), Some(0));
    }

    let table = search.pattern_database(&Pattern::new("ring", Ring(200))).unwrap();
    assert_eq!(table.distance(130), 70);

    let mut walk = Walk::new(vec![0, 1, 0, 0, 1, 0, 0, 0, 0]).unwrap();
    assert!(walk.step(1) && walk.frontier() == [3] && !walk.step(100));
    assert_eq!(walk.path(), [3, 6, 7, 8]);
}
