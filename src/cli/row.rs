//! One strategy's row of a comparison, in words, JSON and CSV.

use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;

use super::words;
use crate::compare::{Amount, Trial};
use crate::{Objective, Stats, Status, StopReason, Strategy};

pub(super) type Row = Trial<String, Amount>;

/// The columns of CSV that a [`Record`] fills.
pub(super) const COLUMNS: &str = "strategy status length cost bound stopped_by start expanded \
                                  generated peak_bytes seconds spread_seconds runs ratio reason";

/// Every row has every field, so that a script need not look before it reads.
#[derive(Serialize)]
pub(super) struct Record<'a> {
    status: String,
    strategy: Strategy,
    length: Option<u64>,
    cost: Option<Amount>,
    bound: Option<Amount>,
    stopped_by: Option<StopReason>,
    start: Option<&'a String>,
    stats: Stats,
    runs: usize,
    spread_seconds: Option<f64>,
    ratio: Option<f64>,
    reason: Option<&'a str>,
}

impl Row {
    pub(super) fn status(&self) -> String {
        match self.summary() {
            Some(verdict) => verdict.status.to_string(),
            None if self.is_supported() => "failed".to_owned(),
            None => "unsupported".to_owned(),
        }
    }

    /// What stopped it, or why it did not run.
    pub(super) fn note(&self, objective: Objective) -> String {
        let Some(verdict) = self.summary() else { return self.reason().unwrap_or_default().into() };
        let is_open = verdict.status != Status::Optimal && objective != Objective::Any;
        let notes = [
            (verdict.strategy != self.strategy()).then(|| format!("chose {}", verdict.strategy)),
            verdict.stopped_by.map(|reason| words::limit(reason).to_owned()),
            verdict
                .bound
                .filter(|_| is_open)
                .map(|bound| format!("bound {}", words::amount(bound))),
        ];
        notes.into_iter().flatten().join(", ")
    }

    pub(super) fn record(&self) -> Record<'_> {
        let verdict = self.summary();
        let seconds = self.median_time().unwrap_or_default().as_secs_f64();
        Record {
            status: self.status(),
            strategy: self.strategy(),
            length: verdict.and_then(|it| it.length),
            cost: verdict.and_then(|it| it.cost),
            bound: verdict.and_then(|it| it.bound),
            stopped_by: verdict.and_then(|it| it.stopped_by),
            start: verdict.and_then(|it| it.start.as_ref()),
            stats: Stats { seconds, ..verdict.map(|it| it.stats).unwrap_or_default() },
            runs: self.times().len(),
            spread_seconds: self.spread().as_ref().map(Duration::as_secs_f64),
            ratio: self.ratio(),
            reason: self.reason(),
        }
    }
}
