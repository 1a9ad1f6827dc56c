//! A comparison's table, with its bars.

use itertools::Itertools;

use crate::Strategy;
use crate::cli::words;

/// Past this ratio of a column's greatest figure to its least, its bars are on a log scale.
const WIDEST_LINEAR_RANGE: f64 = 50.0;

/// What a cell sorts by, and its text.
pub(super) type Figure = Option<(f64, String)>;

pub(super) struct TableRow {
    pub(super) strategy: Strategy,
    pub(super) status: String,
    /// What stopped it, or why it did not run.
    pub(super) note: String,
    /// One for each column, or none if the strategy has nothing to show.
    pub(super) figures: Vec<Figure>,
}

pub(super) struct Table {
    pub(super) columns: Vec<Column>,
    /// Rows with figures come first.
    pub(super) rows: Vec<(TableRow, Vec<Cell>)>,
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

pub(super) fn whole(number: u64) -> (f64, String) {
    (number as f64, words::number(number))
}

impl Table {
    /// `columns` gives each one's name, and whether it has bars.
    pub(super) fn new(columns: &[(&'static str, bool)], rows: Vec<TableRow>) -> Self {
        let (full, empty): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|it| !it.figures.is_empty());
        let mut rows = full.into_iter().chain(empty).map(|row| (row, Vec::new())).collect_vec();
        let columns = columns.iter().enumerate().map(|(at, &(name, has_bars))| {
            let figures =
                rows.iter().filter_map(|(row, _)| row.figures.get(at).cloned()).collect_vec();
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
        Self { columns: columns.collect(), rows }
    }
}
