//! Charts against time: the best solution and the bound of a run, and the instances that are solved.

use std::fmt::Write;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;

use super::frame::{Html, Page, each, html, legend, notes, panel};
use crate::cli::findings::AnySet;
use crate::cli::instance::{Instance, Solved};
use crate::cli::{Ink, Piece, words};
use crate::compare::Amount;
use crate::run::lock;
use crate::{Error, Objective, Progress, Search, Strategy};

/// The most steps drawn of one line of solved instances.
const MOST_STEPS: usize = 1000;

/// What one run reported, each time that its incumbent or its bound changed.
pub(in crate::cli) struct RunHistory {
    strategy: Strategy,
    samples: Vec<ScoreSample>,
}

#[derive(Clone, Copy)]
struct ScoreSample {
    seconds: f64,
    /// The incumbent and the bound.
    scores: [Option<f64>; 2],
}

impl RunHistory {
    /// Solves, and adds the run's history if the strategy is one that improves on its solutions.
    pub(in crate::cli) fn record<'a>(
        instance: &'a dyn Instance,
        search: &Search,
        histories: &mut Vec<Self>,
    ) -> Result<Solved<'a>, Error> {
        let samples = Arc::default();
        let solved = instance.solve(&observed(search, Arc::clone(&samples)), None)?;
        let (mut samples, found) = (std::mem::take(&mut *lock(&samples)), &solved.verdict);
        let scores = [found.cost, found.bound].map(|score| score.map(Amount::to_f64));
        samples.push(ScoreSample { seconds: found.stats.elapsed().as_secs_f64(), scores });
        let (strategy, objective) = (search.settings.strategy, search.settings.objective);
        let improves = match objective {
            Objective::Any => false,
            Objective::Longest if !matches!(strategy, Strategy::Bfs | Strategy::Direct) => true,
            _ => {
                strategy == Strategy::Anytime
                    || !samples.iter().filter_map(|it| it.scores[0]).all_equal()
            }
        };
        histories.extend(improves.then_some(Self { strategy, samples }));
        Ok(solved)
    }
}

fn observed(search: &Search, samples: Arc<Mutex<Vec<ScoreSample>>>) -> Search {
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
            _ => samples.push(ScoreSample { seconds, scores }),
        }
    })
}

/// A chart for each history, all on the same axes.
pub(super) fn add_improvements(page: &mut Page, histories: &[RunHistory]) {
    let samples = || histories.iter().flat_map(|history| &history.samples);
    let scores = samples().flat_map(|sample| sample.scores).flatten();
    let Some((lowest, highest)) = scores.minmax().into_option() else { return };
    let lowest = if lowest < highest { lowest } else { 0.0 };
    let axis = TimeAxis::spanning(samples().map(|sample| sample.seconds));
    let charts = each(histories, |RunHistory { strategy, samples }| {
        let lines = each([(0, "incumbent"), (1, "bound")], |(which, class)| {
            let height = |score: f64| (score - lowest) / (highest - lowest).max(f64::MIN_POSITIVE);
            let points =
                samples.iter().filter_map(|it| Some((it.seconds, height(it.scores[which]?))));
            html!(r#"<path class="{}" {} d="{}"/>"#, class, pen(which), axis.steps(points))
        });
        let ScoreSample { seconds, scores } = samples[samples.len() - 1];
        let [best, bound] = scores.map(|score| score.map_or("none".to_owned(), words::decimal));
        let time = words::time(Duration::from_secs_f64(seconds));
        let ending = format!("after {time}: best {best}, bound {bound}");
        let chart = axis.plot([highest, lowest], &lines, &format!("{strategy}, {ending}"));
        panel(*strategy, &html!("<span>{}</span>", ending), &chart)
    });
    let keys = legend([("best so far", key(0)), ("bound: nothing beats it", key(1))]);
    let charts = html!(r#"<div class="grid wide">{}</div>"#, charts);
    let note = notes(["Each is the strategy's first run. Time is on a log scale."]);
    page.section("scores", "Best solution and bound over time", [keys, charts, note]);
}

/// How many instances each strategy solved in at most each time.
pub(super) fn add_solved_in_time(page: &mut Page, set: &AnySet) {
    let lines = set.aggregates().iter().enumerate().filter(|(_, it)| it.solved() > 0);
    let lines = lines.map(|(at, aggregate)| {
        let times = set.comparisons().iter().filter_map(|it| it.trials()[at].time_to_solve());
        (aggregate.strategy(), times.sorted_unstable().map(|it| it.as_secs_f64()).collect_vec())
    });
    let (lines, all) = (lines.collect_vec(), set.comparisons().len() as f64);
    let axis = TimeAxis::spanning(lines.iter().flat_map(|(_, times)| times).copied());
    let paths = each(lines.iter().enumerate(), |(number, (strategy, times))| {
        let points = times.iter().zip(1..).map(|(&time, solved)| (time, f64::from(solved) / all));
        let points = points.collect_vec();
        let drawn = points.chunks(points.len().div_ceil(MOST_STEPS)).map(|it| it[it.len() - 1]);
        let path = axis.steps(std::iter::once((times[0], 0.0)).chain(drawn));
        html!(r#"<path {} d="{}"><title>{}</title></path>"#, pen(number), path, strategy)
    });
    let keys = legend(lines.iter().zip(0..).map(|((it, _), number)| (it.name(), key(number))));
    let label = "How many instances each strategy solved within each time";
    let note = "A line's height is the number of instances that took at most that time each, so higher and further left is better. Time is on a log scale.";
    if !lines.is_empty() {
        let parts = [keys, axis.plot([all, 0.0], &paths, label), notes([note])];
        page.section("solved", "Instances solved against time", parts);
    }
}

/// The attributes of a chart's line. Three colours and five patterns tell fifteen lines apart.
fn pen(number: usize) -> Html {
    let ink = [Ink::Accent, Ink::Highlight, Ink::Text][number % 3].light();
    let dashes = ["none", "9 6", "2 5", "12 5 2 5", "18 5"][number % 5];
    html!(r#"stroke="{}" stroke-width="2.5" stroke-dasharray="{}""#, ink, dashes)
}

fn key(number: usize) -> Piece {
    Piece { look: html!(r#"<path {} d="M-16 0h32"/>"#, pen(number)).0, ..Piece::new() }
}

/// A drawing between its axes. The labels of each are evenly spaced, and the first is at the top.
pub(super) fn plot(heights: &[String; 2], drawing: &Html, widths: &[String]) -> Html {
    let axis = |name: &str, labels: &[String]| {
        let labels = each(labels, |label| html!("<span>{}</span>", label));
        html!(r#"<div class="{}-axis" aria-hidden="true">{}</div>"#, name, labels)
    };
    html!(r#"<div class="plot">{}{}{}</div>"#, axis("y", heights), drawing, axis("x", widths))
}

/// An axis on a log scale. Its ends are powers of ten, in seconds, and these are their exponents.
struct TimeAxis {
    first: f64,
    last: f64,
}

fn exponent(seconds: f64) -> f64 {
    seconds.max(1e-6).log10()
}

impl TimeAxis {
    fn spanning(seconds: impl Iterator<Item = f64>) -> Self {
        let (first, last) = seconds.map(exponent).minmax().into_option().unwrap_or_default();
        Self { first: first.floor(), last: last.floor() + 1.0 }
    }

    /// Path data in a square of side 100, for a line that steps to each height from 0 to 1 at its
    /// time, and stays at the last.
    fn steps(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        let mut path = String::new();
        for (seconds, height) in points {
            let x = 100.0 * (exponent(seconds) - self.first) / (self.last - self.first);
            let y = 100.0 - 100.0 * height;
            let _ = if path.is_empty() {
                write!(path, "M{x:.2} {y:.2}h0")
            } else {
                write!(path, "H{x:.2}V{y:.2}")
            };
        }
        if path.is_empty() { path } else { path + "H100" }
    }

    fn plot(&self, heights: [f64; 2], paths: &Html, label: &str) -> Html {
        let span = self.last - self.first;
        let ticks =
            [5.0, 4.0, 3.0, 2.0].into_iter().find(|ticks| span % ticks == 0.0).unwrap_or(1.0);
        let times = (0..=5).map(f64::from).take_while(|&tick| tick <= ticks).map(|tick| {
            let time = Duration::from_secs_f64(10_f64.powf(self.first + span * tick / ticks));
            words::time(time).replace(".00 ", " ").replace(".0 ", " ")
        });
        let drawing = html!(
            r#"<svg class="curves" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="{}">{}</svg>"#,
            label,
            paths
        );
        plot(&heights.map(words::decimal), &drawing, &times.collect_vec())
    }
}
