//! The current path, with a quick test of whether a state is on it.

/// The state last entered at each depth. Backing up removes nothing: what lies past the current
/// depth is stale, and is replaced in its turn.
pub(super) struct CurrentPath<S> {
    /// With their hashes.
    steps: Vec<(S, u32)>,
    /// How many of `steps` fall on each hash. Nearly all are 0, which rules a state out.
    filter: Vec<u32>,
}

const FILTER_PLACES_FOR_A_STEP: usize = 64;

impl<S> Default for CurrentPath<S> {
    fn default() -> Self {
        Self { steps: Vec::new(), filter: vec![0; FILTER_PLACES_FOR_A_STEP] }
    }
}

impl<S: Eq> CurrentPath<S> {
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

    /// The state one step before `depth`.
    #[inline]
    pub(super) fn parent(&self, depth: usize) -> Option<&S> {
        self.steps.get(depth.wrapping_sub(1)).map(|(state, _)| state)
    }

    /// Whether the state is at a lesser depth than `depth`.
    #[inline]
    pub(super) fn contains(&self, depth: usize, state: &S, hash: u32) -> bool {
        self.filter[hash as usize & (self.filter.len() - 1)] != 0
            && self.steps[..depth].iter().rev().any(|(other, _)| other == state)
    }

    /// Puts a state at `depth`, which is at most the length. Without hashes, there is no filter.
    #[inline]
    pub(super) fn put(&mut self, depth: usize, state: S, hash: Option<u32>) {
        let Some(step) = self.steps.get_mut(depth) else {
            return self.lengthen(state, hash.unwrap_or(0));
        };
        if let Some(hash) = hash {
            let mask = self.filter.len() - 1;
            self.filter[step.1 as usize & mask] -= 1;
            self.filter[hash as usize & mask] += 1;
            step.1 = hash;
        }
        step.0 = state;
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
