//! Which decision comes next.

use std::sync::Arc;

use fastrand::Rng;

use super::activity::Activity;
use super::trail::{Bound, Kind, Trail};
use crate::constraint::propagator::{Domain, View};
use crate::constraint::statement::{Phase, ValueOrder};

/// Once conflicts have involved it, an integer with more values is halved and not tried at one.
const MOST_TRIED_SINGLY: i64 = 1 << 10;

#[derive(Clone, Debug)]
pub(super) struct Brancher {
    pub(super) activity: Activity,
    phases: Arc<[Phase]>,
    /// Whether the phases come before activity.
    pub(super) follows_phases: bool,
    /// Whether a phase's values are drawn at random, whatever it says.
    pub(super) shuffles: bool,
    /// For each level, the first phase with an open variable, and the place of that variable.
    positions: Vec<(usize, usize)>,
    /// The values of the best solution, which are tried before those that the variables last had.
    pub(super) guide: Option<Arc<[i64]>>,
    pub(super) random: Rng,
}

impl Brancher {
    pub(super) fn new(activity: Activity, phases: Arc<[Phase]>, seed: u64) -> Self {
        let (positions, random) = (Vec::new(), Rng::with_seed(seed));
        Self {
            activity,
            phases,
            follows_phases: false,
            shuffles: false,
            positions,
            guide: None,
            random,
        }
    }

    /// A bound that is open, unless every variable is fixed.
    #[inline]
    pub(super) fn decide(&mut self, trail: &Trail) -> Option<Bound> {
        self.follows_phases
            .then(|| self.by_phase(trail))
            .flatten()
            .or_else(|| self.by_activity(trail))
    }

    fn by_phase(&mut self, trail: &Trail) -> Option<Bound> {
        self.positions.truncate(trail.level());
        let (mut number, mut first) = self.positions.last().copied().unwrap_or_default();
        while let Some(phase) = self.phases.get(number) {
            let open = phase.variables[first..].iter().position(|&view| trail.size(view) > 1);
            let Some(skipped) = open else {
                (number, first) = (number + 1, 0);
                continue;
            };
            first += skipped;
            break;
        }
        self.positions.resize(trail.level() + 1, (number, first));
        let phase = self.phases.get(number)?;
        let view = phase.variables[phase.select(first, trail)?];
        let (min, max) = trail.bounds(view);
        let half = Bound { view, value: min + (max - min) / 2 + 1 };
        let value = match if self.shuffles { ValueOrder::Random } else { phase.values } {
            ValueOrder::Least => min,
            ValueOrder::Greatest => max,
            ValueOrder::LowerHalf => return Some(!half),
            ValueOrder::UpperHalf => return Some(half),
            ValueOrder::Median if trail.size(view) > max.abs_diff(min) => half.value - 1,
            ValueOrder::Median => {
                let mut values = (min..=max).filter(|&value| trail.has(view, value));
                values.nth((trail.size(view) as usize - 1) / 2)?
            }
            ValueOrder::Random => {
                (self.random.i64(min..=max)..=max).find(|&it| trail.has(view, it))?
            }
        };
        Some(towards(trail, view, value))
    }

    fn by_activity(&mut self, trail: &Trail) -> Option<Bound> {
        let variable = self.activity.best(|variable| match trail.kind(variable) {
            Kind::Integer(_) => trail.size(View::of(variable)) > 1,
            _ => trail.truth[2 * variable] == 0,
        })?;
        let (view, kind) = (View::of(variable), trail.kind(variable));
        let (phase, guide) = (self.activity.phase(variable), self.guide.as_deref());
        if kind == Kind::Threshold {
            let bound = trail.meaning(super::trail::Lit(view.0));
            let guided =
                |values: &[i64]| bound.view.orient(values[bound.view.variable()]) >= bound.value;
            return Some(if guide.map_or(phase == 1, guided) { bound } else { !bound });
        }
        let (target, (min, max)) =
            (guide.map_or(phase, |values| values[variable]), trail.bounds(view));
        if max - min > MOST_TRIED_SINGLY && self.activity.is_tried(variable) {
            let half = Bound { view, value: min + (max - min) / 2 + 1 };
            return Some(if target >= half.value { half } else { !half });
        }
        Some(towards(trail, view, target.clamp(min, max)))
    }
}

/// A decision that gives an open view a value within its bounds, or brings it nearer to that.
fn towards(trail: &Trail, view: View, value: i64) -> Bound {
    match trail.value_literal(view.variable(), view.orient(value)) {
        Some(lit) if trail.truth[lit.index()] == 0 => trail.meaning(lit),
        _ if value > trail.lower(view) => Bound { view, value },
        _ => Bound { view: -view, value: -value },
    }
}
