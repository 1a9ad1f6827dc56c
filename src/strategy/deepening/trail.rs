//! The current path, with a quick test of whether a state is on it.

use std::hash::{BuildHasher, Hash};

/// The state last entered at each depth. Backing up removes nothing: what lies past the current
/// depth is stale, and is replaced in its turn.
pub(super) struct Trail<S> {
    /// With their hashes.
    steps: Vec<(S, u32)>,
    /// How many of `steps` fall on each hash. Nearly all are 0, which rules a state out.
    filter: Vec<u32>,
}

const FILTER_PLACES_FOR_A_STEP: usize = 64;

impl<S> Default for Trail<S> {
    fn default() -> Self {
        Self { steps: Vec::new(), filter: vec![0; FILTER_PLACES_FOR_A_STEP] }
    }
}

impl<S: Eq + Hash> Trail<S> {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn states(&self) -> impl Iterator<Item = &S> {
        self.steps.iter().map(|(state, _)| state)
    }

    pub(super) fn filter_bytes(&self) -> usize {
        size_of_val(&*self.filter)
    }

    /// Puts a state at `depth`, which is at most the length, unless `checked` and it stands at a
    /// lesser depth. Returns it and the state before it, which for a root is itself.
    #[inline]
    pub(super) fn enter(&mut self, depth: usize, state: S, checked: bool) -> Option<(&S, &S)> {
        let hash =
            if checked { foldhash::fast::FixedState::default().hash_one(&state) as u32 } else { 0 };
        let mask = self.filter.len() - 1;
        if checked && self.filter[hash as usize & mask] != 0 && self.holds(depth, &state) {
            return None;
        }
        if let Some(step) = self.steps.get_mut(depth) {
            if checked {
                self.filter[step.1 as usize & mask] -= 1;
                self.filter[hash as usize & mask] += 1;
            }
            *step = (state, hash);
        } else {
            self.lengthen(state, hash);
        }
        Some((&self.steps[depth].0, &self.steps[depth.saturating_sub(1)].0))
    }

    #[inline]
    fn holds(&self, depth: usize, state: &S) -> bool {
        self.steps[..depth].iter().rev().any(|(other, _)| other == state)
    }

    #[cold]
    fn lengthen(&mut self, state: S, hash: u32) {
        self.steps.push((state, hash));
        let places = (self.len() * FILTER_PLACES_FOR_A_STEP).next_power_of_two();
        let uncounted = if places == self.filter.len() {
            self.len() - 1
        } else {
            self.filter = vec![0; places];
            0
        };
        for &(_, hash) in &self.steps[uncounted..] {
            self.filter[hash as usize & (places - 1)] += 1;
        }
    }
}
