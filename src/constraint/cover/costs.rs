//! The costs of options, and a lower bound on the cost of completing a cover.
//!
//! Each primary item gets a *price*, such that no option costs less than the prices of its items.
//! What is left of an option's cost is its *reduced cost*. A cover then costs at least the prices of
//! the items that it must cover, plus the reduced costs of its options. Only an item that is covered
//! an exact number of times may have a negative price, since any other might be covered more often.
//!
//! Any such prices give a true bound. Subgradient steps bring them near the best ones, which solve
//! the dual of the linear relaxation. The steps use floats, but the bound uses integers alone.

use super::matrix::{Entry, Matrix};

/// Prices and reduced costs count in parts of a unit of cost.
const PARTS: i64 = 1 << 12;

/// No price is further from zero, so that the sum over an option fits in an `i128` many times over.
const DEAREST: f64 = (1_u64 << 48) as f64;

/// The subgradient steps end after this many, or once they have read this many entries.
const MOST_STEPS: usize = 400;
const MOST_READS: usize = 1 << 25;

#[derive(Clone, Debug)]
pub(super) struct OptionCosts {
    pub(super) of_option: Vec<u32>,
    pub(super) greatest: u32,
    /// For each primary item.
    pub(super) prices: Vec<i64>,
    /// Each option's reduced cost, divided among its primary items and rounded down.
    pub(super) shares: Vec<u64>,
}

impl OptionCosts {
    pub(super) fn new(matrix: &Matrix, of_option: Vec<u32>) -> Self {
        let in_parts = |price: f64| (price * PARTS as f64).clamp(-DEAREST, DEAREST) as i64;
        let mut prices: Vec<_> =
            good_prices(matrix, &of_option).into_iter().map(in_parts).collect();
        let reduced = |option: usize, prices: &[i64]| {
            let paid = primary(matrix, option).map(|item| i128::from(prices[item]));
            i128::from(i64::from(of_option[option]) * PARTS) - paid.sum::<i128>()
        };
        // An option whose prices exceed its cost has positive ones, and those can be lowered.
        for option in 0..matrix.options() {
            let mut excess = -reduced(option, &prices);
            for item in primary(matrix, option) {
                let cut = excess.min(prices[item].into()).max(0);
                prices[item] -= cut as i64;
                excess -= cut;
            }
        }
        let share = |option| reduced(option, &prices) / i128::from(matrix.widths[option]);
        let shares = (0..matrix.options()).map(|at| share(at).unsigned_abs() as u64).collect();
        Self { greatest: of_option.iter().copied().max().unwrap_or(0), of_option, prices, shares }
    }

    /// The least whole cost that is no less than so many parts.
    pub(super) fn round_up(parts: i128) -> u32 {
        let whole = parts.max(0).unsigned_abs().div_ceil(PARTS as u128);
        u32::try_from(whole).unwrap_or(u32::MAX)
    }
}

fn primary(matrix: &Matrix, option: usize) -> impl Iterator<Item = usize> {
    let item = |entry: &Entry| entry.item as usize;
    matrix.row(option).iter().map(item).filter(|&item| item < matrix.primary)
}

/// Prices with a high Lagrangian bound. A few options may cost less than their prices.
fn good_prices(matrix: &Matrix, costs: &[u32]) -> Vec<f64> {
    let bounds = &matrix.bounds[..matrix.primary];
    let cheapest_share = |item| {
        let share = |(at, _)| f64::from(costs[at]) / f64::from(matrix.widths[at]);
        matrix.column(item).map(share).reduce(f64::min).unwrap_or(0.0)
    };
    let mut prices: Vec<f64> = (0..matrix.primary).map(cheapest_share).collect();
    let (mut best, mut best_value) = (prices.clone(), f64::NEG_INFINITY);
    // Each step aims at a value that lies `reach` above the best, and failures shorten the reach.
    let mean = costs.iter().map(|&cost| f64::from(cost)).sum::<f64>() / costs.len() as f64;
    let (mut reach, mut failures) = (mean + prices.iter().sum::<f64>() / 4.0, 0);
    let mut direction = vec![0.0; matrix.primary];
    for _ in 0..MOST_STEPS.min(1 + MOST_READS / matrix.entries.len()) {
        let mut value = 0.0;
        for ((slope, bounds), price) in direction.iter_mut().zip(bounds).zip(&prices) {
            // Keeping half of the last direction damps the zigzag of plain subgradients.
            *slope = *slope / 2.0 + f64::from(bounds.least);
            value += price * f64::from(bounds.least);
        }
        for (option, &cost) in costs.iter().enumerate() {
            let paid: f64 = primary(matrix, option).map(|item| prices[item]).sum();
            if paid > f64::from(cost) {
                value += f64::from(cost) - paid;
                primary(matrix, option).for_each(|item| direction[item] -= 1.0);
            }
        }
        failures = if value > best_value { 0 } else { failures + 1 };
        if failures == 0 {
            best_value = value;
            best.copy_from_slice(&prices);
        } else if failures % 12 == 0 {
            reach /= 2.0;
        }
        let norm: f64 = direction.iter().map(|slope| slope * slope).sum();
        let length = (best_value + reach - value) / norm.max(1.0);
        for ((price, slope), bounds) in prices.iter_mut().zip(&direction).zip(bounds) {
            let floor = if bounds.least == bounds.most { -DEAREST } else { 0.0 };
            *price = (*price + length * slope).clamp(floor, DEAREST);
        }
    }
    best
}
