//! The comparison's table, with its bars.

use std::time::Duration;

use itertools::Itertools;

use crate::Strategy;
use crate::cli::verdict::{Amount, Verdict};
use crate::cli::words;

/// Past this ratio of a column's greatest figure to its least, its bars are on a log scale.
const WIDEST_LINEAR_RANGE: f64 = 50.0;

/// How one strategy fared.
pub(in crate::cli) struct Entry<'a> {
    pub(in crate::cli) strategy: Strategy,
    pub(in crate::cli) status: String,
    /// What stopped it, or why it did not run.
    pub(in crate::cli) note: String,
    pub(in crate::cli) verdict: Option<&'a Verdict>,
    pub(in crate::cli) median: Option<Duration>,
    pub(in crate::cli) ratio: Option<f64>,
}

pub(super) struct Table<'a> {
    pub(super) columns: Vec<Column>,
    /// Strategies that ran come first. The others have no cells.
    pub(super) rows: Vec<(&'a Entry<'a>, Vec<Cell>)>,
}

pub(super) struct Column {
    pub(super) name: &'static str,
    pub(super) has_bars: bool,
    pub(super) is_logarithmic: bool,
}

#[derive(Default)]
pub(super) struct Cell {
    pub(super) text: String,
    /// What the cell sorts by.
    pub(super) key: Option<f64>,
    /// The length of its bar, in percent.
    pub(super) bar: Option<f64>,
}

type Figure = fn(&Entry<'_>, &Verdict) -> Option<(f64, String)>;

/// Each column's name, whether it has bars, and its figure.
const COLUMNS: [(&str, bool, Figure); 6] = [
    ("Length", false, |_, found| found.length.map(whole)),
    ("Cost", false, |_, found| {
        found.cost.map(|cost| match cost {
            Amount::Whole(cost) => whole(cost),
            Amount::Decimal(cost) => (cost, words::decimal(cost)),
        })
    }),
    ("States expanded", true, |_, found| Some(whole(found.stats.expanded()))),
    ("Peak memory", true, |_, found| {
        Some((found.stats.peak_bytes() as f64, words::bytes(found.stats.peak_bytes())))
    }),
    ("Median time", true, |entry, _| entry.median.map(|it| (it.as_secs_f64(), words::time(it)))),
    ("Ratio", false, |entry, _| {
        entry.ratio.map(|it| (it, format!("{}×", words::three_digits(it))))
    }),
];

fn whole(number: u64) -> (f64, String) {
    (number as f64, words::number(number))
}

impl<'a> Table<'a> {
    pub(super) fn new(entries: &'a [Entry<'a>]) -> Self {
        let entries = entries.iter().sorted_by_key(|entry| entry.verdict.is_none());
        let mut rows = entries.map(|entry| (entry, Vec::new())).collect_vec();
        let columns = COLUMNS.map(|(name, has_bars, figure)| {
            let figures = rows.iter().filter_map(|(entry, _)| Some(figure(entry, entry.verdict?)));
            let figures = figures.collect_vec();
            let positive = figures.iter().flatten().map(|&(key, _)| key).filter(|&key| key > 0.0);
            let (least, most) = positive.minmax().into_option().unwrap_or((1.0, 1.0));
            let is_logarithmic = has_bars && most > least * WIDEST_LINEAR_RANGE;
            // On the log scale an empty bar is half the least figure.
            let length =
                |key: f64| if is_logarithmic { (2.0 * key / least).ln().max(0.0) } else { key };
            for ((_, cells), figure) in rows.iter_mut().zip(figures) {
                cells.push(figure.map_or_else(Cell::default, |(key, text)| {
                    let percent = (1000.0 * length(key) / length(most)).round() / 10.0;
                    Cell { text, key: Some(key), bar: has_bars.then_some(percent) }
                }));
            }
            Column { name, has_bars, is_logarithmic }
        });
        Self { columns: columns.into(), rows }
    }
}
