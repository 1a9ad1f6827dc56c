//! Which variable to branch on, and how to split its domain.

use fastrand::Rng;

use super::domains::{Domains, Slot};

/// A domain of more values than this is halved, where that lets bounds propagate.
const MOST_TRIED_SINGLY: u64 = 16;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Hint {
    /// Which way the objective improves, if the variable is in it.
    pub(super) prefers_greater: Option<bool>,
    /// Whether a linear constraint or the objective reads its bounds.
    pub(super) bounds_matter: bool,
}

#[derive(Debug)]
pub(super) struct Branching {
    /// One for each of the author's variables, which are the only ones branched on.
    pub(super) hints: Vec<Hint>,
}

/// What an engine's own state carries from one attempt to the next.
#[derive(Clone, Debug)]
pub(super) struct Learning {
    /// One more than the failures of each variable's constraints, with a little noise to break ties.
    pub(super) weights: Vec<f32>,
    /// What orders the values; `None` in the first attempt, which keeps their own order.
    seed: Option<u64>,
}

impl Learning {
    pub(super) fn new(variables: usize) -> Self {
        Self { weights: vec![1.0; variables], seed: None }
    }

    pub(super) fn restart(&mut self, attempt: u64) {
        let mut rng = Rng::with_seed(attempt);
        self.seed = (attempt > 0).then(|| rng.u64(..));
        if attempt > 0 {
            for weight in &mut self.weights {
                *weight += rng.f32() / 1024.0;
            }
        }
    }

    pub(super) fn record_failure(&mut self, variables: &[u32]) {
        for &variable in variables {
            self.weights[variable as usize] += 1.0;
        }
    }
}

impl Branching {
    /// The open variable with the fewest values, for its weight if there are weights. None before
    /// `first_open` is open, and that one is.
    pub(super) fn select(
        &self,
        slots: &[Slot],
        domains: &Domains,
        first_open: usize,
        learning: Option<&Learning>,
    ) -> Slot {
        let candidates = &slots[first_open..self.hints.len()];
        let mut best = candidates[0];
        if let Some(Learning { weights, .. }) = learning {
            let (mut best_size, mut best_weight) = (1.0, 0.0);
            for (&slot, &weight) in candidates.iter().zip(&weights[first_open..]) {
                let size = domains.size(slot).cast_signed() as f32;
                if size > 1.0 && size * best_weight < best_size * weight {
                    (best, best_size, best_weight) = (slot, size, weight);
                }
            }
            return best;
        }
        let mut fewest = u64::MAX;
        for &slot in candidates {
            match domains.size(slot) {
                2 => return slot,
                size if size > 1 && size < fewest => (best, fewest) = (slot, size),
                _ => {}
            }
        }
        best
    }

    /// Calls `emit` with ranges that divide an open variable's domain, each with a value in it.
    #[inline]
    pub(super) fn split(
        &self,
        slot: Slot,
        domains: &Domains,
        learning: Option<&Learning>,
        mut emit: impl FnMut(i64, i64),
    ) {
        let hint = self.hints[slot.variable as usize];
        let ((min, max), size) = (domains.bounds(slot), domains.size(slot));
        let seed = learning.and_then(|learning| learning.seed);
        let mut rng = seed.filter(|_| hint.prefers_greater.is_none()).map(|seed| {
            Rng::with_seed(seed ^ u64::from(slot.variable) << 32 ^ size ^ min.cast_unsigned() << 16)
        });
        let descends = hint.prefers_greater == Some(true);

        if size > MOST_TRIED_SINGLY && (hint.bounds_matter || slot.is_interval()) {
            let middle = min + (max - min) / 2;
            let mut halves = [(min, middle), (middle + 1, max)];
            if rng.as_mut().map_or(descends, Rng::bool) {
                halves.reverse();
            }
            for (from, to) in halves {
                emit(from, to);
            }
        } else if descends {
            for value in (min..=max).rev().filter(|&value| domains.contains(slot, value)) {
                emit(value, value);
            }
        } else {
            let first = rng.map_or(min, |mut rng| rng.i64(min..=max));
            for (mut from, end) in [(first, max + 1), (min, first)] {
                while let Some(value) = domains.next(slot, from).filter(|&value| value < end) {
                    emit(value, value);
                    from = value + 1;
                }
            }
        }
    }
}
