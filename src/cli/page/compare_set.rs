//! The page that compares strategies on a set of instances.

use std::fmt::Write;

use askama::Template;
use itertools::Itertools;

use super::animation::Looks;
use super::axis::TimeAxis;
use super::frame::{DOM, Page, Subject, TABLE, render};
use super::results::{Figure, Table, TableRow, whole};
use crate::Strategy;
use crate::cli::words;
use crate::compare::{Aggregate, Amount, SetComparison};

type Set = SetComparison<String, Amount>;

/// Each column's name, and whether it has bars.
const COLUMNS: [(&str, bool); 6] = [
    ("Solved", false),
    ("Proved", false),
    ("States expanded", true),
    ("Peak memory", true),
    ("Time", true),
    ("Ratio", false),
];

/// The most steps drawn of one curve.
const MOST_STEPS: usize = 1000;

#[derive(Template)]
#[template(path = "compare_set.html", config = "src/cli/page/askama.toml")]
struct Body {
    table: Table,
    means: String,
    instances: String,
    times: Vec<String>,
    curves: Vec<Curve>,
}

/// How many instances a strategy solved in at most each time.
struct Curve {
    strategy: Strategy,
    solved: usize,
    /// Path data, in a square of side 100.
    path: String,
    /// The classes that give it a colour and a pattern of dashes.
    class: String,
}

/// The figures of one strategy, in the order of the columns. The ratio is to the least time of the
/// strategies that proved most.
pub(in crate::cli) fn figures(set: &Set, at: usize) -> [Figure; 6] {
    let own = &set.aggregates()[at];
    let most = set.aggregates().iter().map(Aggregate::proved).max();
    let best = set.aggregates().iter().filter(|it| Some(it.proved()) == most);
    let least = best.filter_map(Aggregate::mean_time).min().filter(|time| !time.is_zero());
    let ratio = own.mean_time().zip(least).map(|(own, least)| own.div_duration_f64(least));
    #[expect(clippy::cast_sign_loss, reason = "no mean is negative")]
    let rounded = |mean: f64| mean.round() as u64;
    [
        Some(whole(own.solved() as u64)),
        Some(whole(own.proved() as u64)),
        own.mean_expanded().map(|states| whole(rounded(states))),
        own.mean_peak_bytes().map(|bytes| (bytes, words::bytes(rounded(bytes)))),
        own.mean_time().map(|time| (time.as_secs_f64(), words::time(time))),
        ratio.map(|ratio| (ratio, words::ratio(ratio))),
    ]
}

/// Why a strategy left instances unsolved, with how often if that is not always.
pub(in crate::cli) fn note(set: &Set, at: usize) -> String {
    let trials = set.comparisons().iter().map(|comparison| &comparison.trials()[at]);
    let reasons =
        trials.filter_map(|it| it.reason().or_else(|| it.summary()?.stopped_by.map(words::limit)));
    let mut counts = indexmap::IndexMap::<&str, usize>::new();
    reasons.for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut notes = counts.into_iter().take(3).map(|(reason, count)| {
        if count == set.comparisons().len() {
            reason.to_owned()
        } else {
            format!("{reason} on {}", words::number(count))
        }
    });
    notes.join(", ")
}

pub(in crate::cli) fn page(
    subject: &Subject,
    set: &Set,
    faults: &[String],
    means: String,
) -> String {
    let instances = set.comparisons().len();
    let rows = set.aggregates().iter().enumerate().map(|(at, aggregate)| {
        let (status, figures) = match aggregate.solved() {
            0 => ("solved none", Vec::new()),
            solved if solved == instances => ("solved all", figures(set, at).into()),
            _ => ("solved some", figures(set, at).into()),
        };
        TableRow {
            strategy: aggregate.strategy(),
            status: status.into(),
            note: note(set, at),
            figures,
        }
    });
    let times = |at: usize| {
        let times = set.comparisons().iter().filter_map(|it| it.trials()[at].time_to_solve());
        times.sorted_unstable().map(|time| time.as_secs_f64()).collect_vec()
    };
    let times = (0..set.aggregates().len()).map(times).collect_vec();
    let axis = TimeAxis::spanning(&times.concat());
    let drawn = set.aggregates().iter().zip(&times).filter(|(_, times)| !times.is_empty());
    let curves = drawn.enumerate().map(|(number, (aggregate, times))| Curve {
        strategy: aggregate.strategy(),
        solved: times.len(),
        path: steps(times, &axis, instances),
        class: format!("colour{} dashes{}", number % 3, number % 4),
    });
    let body = Body {
        table: Table::new(&COLUMNS, rows.collect()),
        means,
        instances: words::number(instances),
        times: axis.labels(),
        curves: curves.collect(),
    };
    render(&Page {
        command: "compare",
        subject,
        verdict: verdict(set, faults),
        facts: Vec::new(),
        body: render(&body),
        looks: Looks::default(),
        data: "null".to_owned(),
        scripts: &[DOM, TABLE],
    })
}

/// A line that rises by one instance at each of these times, which are in order.
fn steps(times: &[f64], axis: &TimeAxis, instances: usize) -> String {
    let (mut path, mut solved) = ("M0 100".to_owned(), 0);
    for group in times.chunks(times.len().div_ceil(MOST_STEPS)) {
        solved += group.len();
        let y = 100.0 - 100.0 * solved as f64 / instances as f64;
        let _ = write!(path, "H{:.2}V{y:.2}", axis.place(group[group.len() - 1]));
    }
    path + "H100"
}

fn verdict(set: &Set, faults: &[String]) -> String {
    if let [first, others @ ..] = faults {
        let more =
            if others.is_empty() { String::new() } else { format!(", and {} more", others.len()) };
        return format!("Fault: {first}{more}.");
    }
    let most = set.aggregates().iter().map(Aggregate::proved).max().filter(|&most| most > 0);
    let best = || set.aggregates().iter().filter(|it| Some(it.proved()) == most);
    let bytes = |it: &Aggregate| it.mean_peak_bytes().unwrap_or(0.0);
    let leanest = best().min_by(|one, other| bytes(one).total_cmp(&bytes(other)));
    let Some((fastest, leanest)) = best().min_by_key(|it| it.mean_time()).zip(leanest) else {
        return "No strategy proved an answer.".to_owned();
    };
    let [proved, all] = [fastest.proved(), set.comparisons().len()].map(words::number);
    let (name, leanest) = (fastest.strategy(), leanest.strategy());
    let ranking = if best().count() > 1 && fastest.mean_time().is_some() {
        format!(
            " Of those that proved as many, {name} was the fastest, and {leanest} took least memory."
        )
    } else {
        String::new()
    };
    format!(
        "The answers agree. No strategy proved more than {name}, with {proved} of {all}.{ranking}"
    )
}
