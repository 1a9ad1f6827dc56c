//! A chart's axis of time, on a log scale.

use std::time::Duration;

use itertools::Itertools;

use crate::cli::words;

/// Its ends are powers of ten, in seconds. These are their exponents.
pub(super) struct TimeAxis {
    first: f64,
    last: f64,
}

fn exponent(seconds: f64) -> f64 {
    seconds.max(1e-6).log10()
}

impl TimeAxis {
    pub(super) fn spanning(seconds: &[f64]) -> Self {
        let ends = seconds.iter().copied().map(exponent).minmax().into_option();
        let (first, last) = ends.unwrap_or_default();
        Self { first: first.floor(), last: last.floor() + 1.0 }
    }

    /// From 0 to 100.
    pub(super) fn place(&self, seconds: f64) -> f64 {
        100.0 * (exponent(seconds) - self.first) / (self.last - self.first)
    }

    /// Evenly spaced, from one end to the other.
    pub(super) fn labels(&self) -> Vec<String> {
        let span = self.last - self.first;
        let ticks = if span <= 4.0 { span } else { 1.0 };
        let label = |tick: f64| {
            let time = Duration::from_secs_f64(10_f64.powf(self.first + span * tick / ticks));
            words::time(time).replace(".00 ", " ").replace(".0 ", " ")
        };
        (0..=4).map(f64::from).take_while(|&tick| tick <= ticks).map(label).collect()
    }
}
