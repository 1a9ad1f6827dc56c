//! Weights and costs, as a picture shows them.

use crate::graph::model::{Model, Step};

/// A sum of weights. A step without one counts 1.
#[derive(Clone, Copy)]
pub(super) enum WeightSum {
    Whole(u128),
    Decimal(f64),
}

impl WeightSum {
    pub(super) fn new(model: &Model) -> Self {
        if model.graph.is_decimal() { Self::Decimal(0.0) } else { Self::Whole(0) }
    }

    pub(super) fn plus(self, model: &Model, step: Step) -> Self {
        let weight = if model.report.weight.is_some() { model.graph.weight(step) } else { 1 };
        match self {
            Self::Whole(sum) => Self::Whole(sum + u128::from(weight)),
            Self::Decimal(sum) => Self::Decimal(sum + f64::from_bits(weight)),
        }
    }

    pub(super) fn text(self) -> String {
        match self {
            Self::Whole(sum) => sum.to_string(),
            Self::Decimal(sum) => {
                // Seven significant digits hide the rounding of the sum.
                let rounded = format!("{sum:.6e}").parse().unwrap_or(sum);
                let is_short = rounded == 0.0 || (1e-4..1e12).contains(&rounded);
                if is_short { rounded.to_string() } else { format!("{rounded:e}") }
            }
        }
    }
}
