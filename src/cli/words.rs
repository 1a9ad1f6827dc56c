//! Numbers and reasons, as people read them.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::compare::Amount;
use crate::{Stats, Status, StopReason};

/// Collects what is written. A `String` takes everything, so there is no error to report.
pub(super) fn collect(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut text = String::new();
    let _ = write(&mut text);
    text
}

/// A whole number of any size, with its thousands set apart.
pub(super) fn number(number: impl Display) -> String {
    let mut digits = number.to_string();
    if digits.len() > 3 {
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        digits = groups.collect::<Vec<_>>().join(",");
    }
    digits
}

/// A cost, without the noise that adding decimals leaves in the last digits.
pub(super) fn decimal(value: f64) -> String {
    if value != 0.0 && !(1e-9..1e21).contains(&value) {
        return format!("{value:e}");
    }
    let rounded =
        if value < 1e12 { format!("{value:.13e}").parse().unwrap_or(value) } else { value };
    match rounded.to_string().split_once('.') {
        Some((whole, fraction)) => format!("{}.{fraction}", number(whole)),
        None => number(rounded),
    }
}

/// Such as "1 move" or "1,023 moves".
pub(super) fn counted(count: impl Display, [one, many]: [&str; 2]) -> String {
    let count = number(count);
    [count.as_str(), " ", if count == "1" { one } else { many }].concat()
}

pub(super) fn amount(cost: Amount) -> String {
    match cost {
        Amount::Whole(cost) => number(cost),
        Amount::Decimal(cost) => decimal(cost),
    }
}

/// Such as "3 moves" or, where the cost is not the length, "3 moves, at a cost of 8".
pub(super) fn length_and_cost(length: u64, cost: Amount, nouns: [&str; 2]) -> String {
    let steps = counted(length, nouns);
    match cost {
        _ if length == 0 || cost == Amount::Whole(length) => steps,
        _ if cost.to_f64() == 0.0 => format!("{steps}, at no cost"),
        _ => format!("{steps}, at a cost of {}", amount(cost)),
    }
}

/// What is known of a problem for which no solution is in hand.
pub(super) fn unsolved(status: Status) -> &'static str {
    match status {
        Status::Unsolvable => "no solution exists.",
        _ => "no solution was found, though one may exist.",
    }
}

/// That a solution reaches the goal. It names the cost only if there is one.
pub(super) fn reached(length: u64, cost: Amount, nouns: [&str; 2]) -> String {
    match length {
        0 => "the start is already a goal.".to_owned(),
        _ if cost.to_f64() == 0.0 => {
            format!("the goal is reached after {}.", counted(length, nouns))
        }
        _ => format!("the goal is reached after {}.", length_and_cost(length, cost, nouns)),
    }
}

/// Three digits and a unit.
pub(super) fn time(time: Duration) -> String {
    scaled(time.as_secs_f64() * 1e6, &["µs", "ms", "s"])
}

/// Three digits and a decimal unit.
pub(super) fn bytes(bytes: u64) -> String {
    match bytes {
        0..1000 => format!("{bytes} B"),
        _ => scaled(bytes as f64 / 1e3, &["kB", "MB", "GB", "TB"]),
    }
}

fn scaled(value: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 999.5 && !larger.is_empty() => scaled(value / 1e3, larger),
        _ => three_digits(value) + " " + units[0],
    }
}

/// It goes through integers, since printing a float takes as long as a small search.
#[expect(clippy::cast_sign_loss, reason = "no figure is negative")]
pub(super) fn three_digits(value: f64) -> String {
    let [hundredths, tenths, units] = [100.0, 10.0, 1.0].map(|it| (value * it + 0.5) as u64);
    match (hundredths, tenths) {
        (..1000, _) => format!("{}.{:02}", hundredths / 100, hundredths % 100),
        (_, ..1000) => format!("{}.{}", tenths / 10, tenths % 10),
        _ => number(units),
    }
}

/// Text cut to a length that suits a message, since a state's may run to megabytes.
pub(super) fn brief(text: impl AsRef<str>) -> String {
    clipped(text.as_ref(), 200)
}

pub(super) fn clipped(text: &str, most: usize) -> String {
    text.char_indices()
        .nth(most)
        .map_or_else(|| text.into(), |(end, _)| format!("{}...", &text[..end]))
}

pub(super) fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// The same words, with the first letter in upper case.
pub(super) fn capitalised(words: &str) -> String {
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

/// The work of a search, in a phrase.
pub(super) fn work(stats: Stats) -> String {
    let time = time(stats.elapsed());
    let work = match stats.expanded() {
        0 => time,
        expanded => {
            let expanded = counted(expanded, ["state", "states"]);
            format!("{expanded} expanded, {time}, {}", bytes(stats.peak_bytes()))
        }
    };
    let disk = stats.peak_disk_bytes().map(|peak| format!(", {} on disk", bytes(peak)));
    let resumed = stats.resumed_at().map(|depth| format!(", resumed at depth {}", number(depth)));
    work + &disk.unwrap_or_default() + &resumed.unwrap_or_default()
}

/// Why a search stopped, in a few words.
pub(super) fn limit(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "time limit",
        StopReason::Memory => "memory limit",
        StopReason::Nodes => "node limit",
        StopReason::Cancelled => "interrupted",
        StopReason::Incomplete => "gave up",
        StopReason::Count => "count limit",
        StopReason::Cost => "cost limit",
        StopReason::Depth => "depth limit",
    }
}

/// Why a search stopped and what to do about it, in a sentence.
pub(super) fn stop(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Time => "Time ran out; --time-limit allows more.",
        StopReason::Count => "The count reached --limit.",
        StopReason::Memory => "Memory ran out; --memory-limit allows more.",
        StopReason::Nodes => "The node limit was reached; --node-limit allows more.",
        StopReason::Cancelled => "The search was interrupted.",
        StopReason::Cost => "The cost limit was reached; --cost-limit allows more.",
        StopReason::Depth => "The depth limit was reached; --depth-limit allows more.",
        StopReason::Incomplete => "The strategy gave up with states unsearched; another may not.",
    }
}

/// Which of many instances one is: a `line` or an `instance`, and its number from 1.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub(super) &'static str, pub(super) usize);

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.0, self.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_across_a_change_of_unit() {
        assert_eq!(time(Duration::from_nanos(999_600)), "1.00 ms");
        assert_eq!(time(Duration::from_secs(4000)), "4,000 s");
        assert_eq!([bytes(999), bytes(99_960), bytes(1_500_000)], ["999 B", "100 kB", "1.50 MB"]);
    }

    #[test]
    fn costs_lose_their_noise_and_nothing_else() {
        assert_eq!(decimal(0.1 + 0.2), "0.3");
        assert_eq!(decimal(1_234_567.125), "1,234,567.125");
        assert_eq!([decimal(0.0), decimal(1e300)], ["0", "1e300"]);
        assert_eq!(number(u64::MAX), "18,446,744,073,709,551,615");
    }
}
