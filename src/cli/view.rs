//! The part of a solution that is shown.

use std::ops::Range;

/// The part of a solution that the user asked to see.
#[derive(Clone, Debug)]
pub struct View {
    pub(super) steps: Range<u64>,
    pub(super) is_stretch: bool,
    pub(super) is_full: bool,
}

impl View {
    /// The most steps that are shown in detail without `--full`.
    const SHORT: u64 = 64;

    /// The actions to show, counted from 0 and within the solution: all of them, unless `--steps`
    /// was given. People count from 1, so `--steps 3..5` is `2..5` here.
    #[must_use]
    pub fn steps(&self) -> Range<u64> {
        self.steps.clone()
    }

    /// Whether `--steps` was given.
    #[must_use]
    pub fn is_stretch(&self) -> bool {
        self.is_stretch
    }

    /// Whether `--full` was given: leave nothing out, however long it gets.
    #[must_use]
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether to show the state after every step: the view is full, a stretch, or of 64 steps at
    /// most.
    #[must_use]
    pub fn is_detailed(&self) -> bool {
        self.is_full || self.is_stretch || self.steps.end - self.steps.start <= Self::SHORT
    }
}
