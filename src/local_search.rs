//! Local search, for a [direct method](crate::SearchProblem::direct) that improves what it builds.
//!
//! The problem supplies a [`Neighbourhood`]: a candidate solution, and random moves that change it.
//! [`Annealing`] decides which moves to keep and when to stop. A candidate may break some rules on
//! the way, at a penalty, and only one that breaks none is saved.
//!
//! Here it packs a knapsack:
//!
//! ```
//! use statewalk::local_search::{Annealing, Neighbourhood};
//!
//! const WEIGHTS: [u32; 6] = [31, 17, 23, 11, 43, 29];
//!
//! #[derive(Default)]
//! struct Knapsack {
//!     packed: [bool; 6],
//!     moved: usize,
//!     best: [bool; 6],
//! }
//!
//! impl Neighbourhood for Knapsack {
//!     fn value(&self) -> f64 {
//!         (0..6).filter(|&item| self.packed[item]).map(|item| f64::from(WEIGHTS[item])).sum()
//!     }
//!     fn violation(&self) -> f64 {
//!         (self.value() - 100.0).max(0.0)
//!     }
//!     fn bound(&self) -> f64 {
//!         100.0
//!     }
//!     fn propose(&mut self, random: u64) -> bool {
//!         self.moved = (random % 6) as usize;
//!         self.packed[self.moved] ^= true;
//!         true
//!     }
//!     fn undo(&mut self) {
//!         self.packed[self.moved] ^= true;
//!     }
//!     fn save(&mut self) {
//!         self.best = self.packed;
//!     }
//! }
//!
//! let mut knapsack = Knapsack::default();
//! let annealing = Annealing::new(10_000).temperature(30.0, 3.0);
//! // In a direct method, the last argument is `&|| request.should_stop()`.
//! assert_eq!(annealing.run(&mut knapsack, &|| false), Some(100.0));
//! let packed = (0..6).filter(|&item| knapsack.best[item]);
//! assert_eq!(packed.map(|item| WEIGHTS[item]).sum::<u32>(), 100);
//! ```

use fastrand::Rng;

/// The moves between two looks at the clock, and between two changes of temperature.
const BATCH: u64 = 256;

/// So many candidates stay in every round, since a round ranks them only roughly.
const FEWEST_KEPT: usize = 4;

/// A candidate solution, and the moves that lead from it to others.
pub trait Neighbourhood {
    /// What is to be made as great as possible. To minimise a cost, negate it.
    fn value(&self) -> f64;

    /// How far the candidate is from keeping the rules, where 0 is that it keeps them all.
    fn violation(&self) -> f64 {
        0.0
    }

    /// A value that no moves can beat within the rules. The search ends when it is met.
    fn bound(&self) -> f64 {
        f64::INFINITY
    }

    /// Makes the move that these random bits choose. If it cannot be made, returns `false` and
    /// leaves the candidate as it was.
    fn propose(&mut self, random: u64) -> bool;

    /// Takes back the move just made. It is never called twice in a row.
    fn undo(&mut self);

    /// Keeps a copy of the candidate, which breaks no rule and is the best so far.
    fn save(&mut self);
}

/// Simulated annealing, with a penalty for broken rules. It proves nothing, and takes time linear
/// in its moves and next to no memory. The same settings and candidates give the same result.
///
/// A move that lowers `value - penalty × violation` by `d` is kept with probability
/// `exp(-d / temperature)`, and any other move always. Over a round, the temperature and the penalty
/// each go geometrically from a first figure to a last.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Annealing {
    moves: u64,
    first_round: u64,
    temperature: [f64; 2],
    penalty: [f64; 2],
    seed: u64,
}

impl Annealing {
    /// At most this many moves, in one round, with a temperature from 1 to 0.1 and a penalty of 2.
    pub fn new(moves: u64) -> Self {
        Self { moves, first_round: moves, temperature: [1.0, 0.1], penalty: [2.0; 2], seed: 0 }
    }

    /// Splits the moves into rounds, so that an easy instance ends soon. The first makes this many
    /// on a candidate, and each later one goes on from there with half as many again.
    pub fn first_round(self, moves: u64) -> Self {
        Self { first_round: moves, ..self }
    }

    /// The temperature at the start of a round and at its end, in units of value. Both are positive.
    pub fn temperature(self, first: f64, last: f64) -> Self {
        Self { temperature: [first, last], ..self }
    }

    /// The value that a unit of violation costs, at the start of a round and at its end. Both are
    /// positive.
    pub fn penalty(self, first: f64, last: f64) -> Self {
        Self { penalty: [first, last], ..self }
    }

    /// Chooses another sequence of random bits.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Improves a candidate until its bound is met, the moves are spent or `should_stop` says so.
    /// Gives the value last saved, which may be that of the candidate as it came, or `None` if it
    /// always broke a rule.
    pub fn run(
        &self,
        candidate: &mut dyn Neighbourhood,
        should_stop: &dyn Fn() -> bool,
    ) -> Option<f64> {
        self.run_all(&mut [candidate], should_stop).map(|(_, value)| value)
    }

    /// Shares the moves among several candidates, and gives the index and the value of the one that
    /// was last saved. A candidate is dropped once its bound is met by any of them, and after each
    /// round so is the worst third.
    pub fn run_all(
        &self,
        candidates: &mut [&mut dyn Neighbourhood],
        should_stop: &dyn Fn() -> bool,
    ) -> Option<(usize, f64)> {
        let mut search = Annealer { best: None, rng: Rng::with_seed(self.seed) };
        let mut kept: Vec<usize> = (0..candidates.len()).collect();
        for &index in &kept {
            search.offer(index, candidates[index]);
        }
        let (mut left, mut round) = (self.moves, self.first_round.max(2));
        while left > 0 && !kept.is_empty() {
            // What would be too little for another round is added to this one.
            let share = left.div_ceil(kept.len() as u64);
            let moves = if share / 2 < round { share } else { round };
            for &index in &kept {
                let (candidate, moves) = (&mut *candidates[index], moves.min(left));
                let mut made = 0;
                while made < moves && search.is_beaten_by(candidate.bound()) {
                    if should_stop() {
                        return search.best;
                    }
                    let part = made as f64 / moves as f64;
                    let now = |[first, last]: [f64; 2]| first * (last / first).powf(part);
                    let batch = BATCH.min(moves - made).min(moves / 8 + 1);
                    search.walk(index, candidate, batch, [self.temperature, self.penalty].map(now));
                    made += batch;
                }
                left -= made;
            }
            let score = |index: usize| {
                candidates[index].value() - self.penalty[1] * candidates[index].violation()
            };
            kept.retain(|&index| search.is_beaten_by(candidates[index].bound()));
            kept.sort_by(|&one, &other| score(other).total_cmp(&score(one)));
            kept.truncate((2 * kept.len() / 3).max(FEWEST_KEPT));
            round = round.saturating_add(round / 2);
        }
        search.best
    }
}

/// The best that a run has found, and its source of random bits.
struct Annealer {
    /// The index and the value of the candidate that was last saved.
    best: Option<(usize, f64)>,
    rng: Rng,
}

impl Annealer {
    fn is_beaten_by(&self, value: f64) -> bool {
        self.best.is_none_or(|(_, best)| value > best)
    }

    /// Saves a candidate if it keeps the rules and is the best so far.
    fn offer(&mut self, index: usize, candidate: &mut dyn Neighbourhood) {
        if candidate.violation() <= 0.0 && self.is_beaten_by(candidate.value()) {
            self.best = Some((index, candidate.value()));
            candidate.save();
        }
    }

    /// Makes moves at one temperature and penalty.
    fn walk(&mut self, index: usize, candidate: &mut dyn Neighbourhood, moves: u64, at: [f64; 2]) {
        let [temperature, penalty] = at;
        let mut score = candidate.value() - penalty * candidate.violation();
        for _ in 0..moves {
            if !candidate.propose(self.rng.u64(..)) {
                continue;
            }
            self.offer(index, candidate);
            let new = candidate.value() - penalty * candidate.violation();
            if new >= score || self.rng.f64() < ((new - score) / temperature).exp() {
                score = new;
            } else {
                candidate.undo();
            }
        }
    }
}
