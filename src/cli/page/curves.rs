//! The best solution and the bound over time, for the strategies that improve on them as they run.

use std::fmt::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;

use super::axis::TimeAxis;
use crate::cli::instance::Instance;
use crate::cli::words;
use crate::compare::Amount;
use crate::run::lock;
use crate::{Progress, Search, Strategy};

/// What one run reported, each time that its incumbent or its bound changed.
pub(super) struct History {
    strategy: Strategy,
    samples: Vec<Sample>,
}

#[derive(Clone, Copy)]
struct Sample {
    seconds: f64,
    /// The incumbent and the bound.
    scores: [Option<f64>; 2],
}

impl History {
    /// Solves once more, with an observer. `None` if the run fails.
    pub(super) fn record(instance: &dyn Instance, search: &Search) -> Option<Self> {
        let samples = Arc::default();
        let outcome = instance.solve(&observed(search, Arc::clone(&samples))).ok()?.verdict;
        let mut samples = std::mem::take(&mut *lock(&samples));
        let scores = [outcome.cost(), outcome.bound()].map(|score| score.map(Amount::to_f64));
        samples.push(Sample { seconds: outcome.stats().elapsed().as_secs_f64(), scores });
        Some(Self { strategy: outcome.strategy(), samples })
    }
}

fn observed(search: &Search, samples: Arc<Mutex<Vec<Sample>>>) -> Search {
    let earlier = search.settings.observer.clone();
    search.clone().on_progress(move |progress: &Progress| {
        if let Some(observer) = &earlier {
            observer.0(progress);
        }
        let seconds = progress.stats().elapsed().as_secs_f64();
        let scores = [progress.incumbent(), progress.bound()];
        let mut samples = lock(&samples);
        match samples.last_mut() {
            Some(last) if last.scores == scores => {}
            // Times this close are one point on a log scale.
            Some(last) if seconds < last.seconds * 1.01 => last.scores = scores,
            _ => samples.push(Sample { seconds, scores }),
        }
    })
}

/// A chart for each history, all on the same axes.
pub(super) struct Charts {
    pub(super) each: Vec<Chart>,
    /// The labels of the axes, evenly spaced.
    pub(super) costs: [String; 2],
    pub(super) times: Vec<String>,
}

pub(super) struct Chart {
    pub(super) strategy: Strategy,
    pub(super) ending: String,
    /// Path data, in a square of side 100.
    pub(super) incumbent: String,
    pub(super) bound: String,
}

impl Charts {
    /// `None` if no run had anything to report.
    pub(super) fn new(histories: &[History]) -> Option<Self> {
        let samples = || histories.iter().flat_map(|history| &history.samples);
        let scores = samples().flat_map(|sample| sample.scores).flatten();
        let (lowest, highest) = scores.minmax().into_option()?;
        let lowest = if lowest < highest { lowest } else { 0.0 };
        let axis = TimeAxis::spanning(&samples().map(|sample| sample.seconds).collect_vec());

        let y = |score: f64| 100.0 * (highest - score) / (highest - lowest).max(f64::MIN_POSITIVE);
        let steps = |history: &History, which: usize| {
            let mut path = String::new();
            for sample in &history.samples {
                let Some(score) = sample.scores[which] else { continue };
                let (x, y) = (axis.place(sample.seconds), y(score));
                let _ = match path.as_str() {
                    "" => write!(path, "M{x:.2} {y:.2}h0"),
                    _ => write!(path, "H{x:.2}V{y:.2}"),
                };
            }
            // What was known at the end stays known.
            if path.is_empty() { path } else { path + "H100" }
        };
        let chart = |history: &History| Chart {
            strategy: history.strategy,
            ending: history.samples.last().map(|&last| ending(last)).unwrap_or_default(),
            incumbent: steps(history, 0),
            bound: steps(history, 1),
        };
        Some(Self {
            each: histories.iter().map(chart).collect(),
            costs: [lowest, highest].map(words::decimal),
            times: axis.labels(),
        })
    }
}

fn ending(Sample { seconds, scores }: Sample) -> String {
    let [best, bound] = scores.map(|score| score.map_or("none".to_owned(), words::decimal));
    format!("after {}: best {best}, bound {bound}", words::time(Duration::from_secs_f64(seconds)))
}
