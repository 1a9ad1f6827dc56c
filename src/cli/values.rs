//! The values of options, as people type them.

use std::ffi::OsStr;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser, ValueParser};
use clap::{Arg, Command};
use itertools::Itertools;

use super::input::InputError;
use crate::compare::Amount;

/// One of a list of names, in any letter case, with or without its hyphens.
#[derive(Clone)]
pub(super) struct NameParser<T>(Vec<(&'static str, T)>);

impl<T: Copy + Send + Sync + 'static> NameParser<T> {
    pub(super) fn parser(names: impl IntoIterator<Item = (&'static str, T)>) -> ValueParser {
        Self(names.into_iter().collect()).into()
    }
}

impl<T: Copy + Send + Sync + 'static> TypedValueParser for NameParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        text: &OsStr,
    ) -> clap::error::Result<T> {
        let fold =
            |name: &str| name.to_lowercase().replace(['-', '_', ' '], "").replace('*', "star");
        let choices = self.0.clone();
        let parse = move |text: &str| {
            let found = choices.iter().find(|(name, _)| fold(name) == fold(text));
            found.map(|&(_, value)| value).ok_or_else(|| {
                let names = || choices.iter().map(|&(name, _)| name);
                InputError::new(format!("it must be one of {}", names().join(", ")))
                    .suggest(text, names())
            })
        };
        parse.parse_ref(command, arg, text)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|&(name, _)| PossibleValue::new(name))))
    }
}

/// A whole number, whose thousands may be set apart as the output sets them.
pub(super) fn quantity(text: &str) -> Result<u64, &'static str> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let is_grouped = !groups[0].is_empty()
        && (groups.len() == 1 || !groups[0].starts_with('0'))
        && groups[1..].iter().all(|group| group.len() == 3);
    let number = is_grouped.then(|| groups.concat().parse().ok()).flatten();
    number.ok_or("it must be a whole number that fits in 64 bits, such as 50000 or 50,000")
}

/// A whole number keeps every digit, which as an `f64` it might not.
pub(super) fn cost(text: &str) -> Result<Amount, &'static str> {
    let decimal = || text.trim().parse().ok().filter(|cost| (0.0..=f64::MAX).contains(cost));
    let cost = quantity(text).ok().map(Amount::Whole).or_else(|| decimal().map(Amount::Decimal));
    cost.ok_or("a cost is a number of at least 0, such as 40 or 2.5")
}

/// A [`quantity`] of at least 1.
pub(super) fn positive(text: &str) -> Result<u64, &'static str> {
    Some(quantity(text)?).filter(|&number| number > 0).ok_or("it must be at least 1")
}

/// The first and last steps to show, counted from 1.
pub(super) fn step_range(text: &str) -> Result<[u64; 2], &'static str> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let number = |text| quantity(text).map_err(|_| "give the first and the last step, as in 2..4");
    let end = |text, open| if str::is_empty(text) { Ok(open) } else { number(text) };
    match (end(from.trim(), 1)?, end(to.trim_start_matches('=').trim(), u64::MAX)?) {
        (0, _) => Err("steps are counted from 1"),
        (from, to) if from > to => Err("the first step comes after the last"),
        (from, to) => Ok([from, to]),
    }
}

pub(super) fn time(text: &str) -> Result<Option<Duration>, &'static str> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    let limit = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // In lower case, since `10M` would be ten months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    limit.map(Some).ok_or("a time is such as 2, 500ms, 1.5s, 10m or none")
}

pub(super) fn bytes(text: &str) -> Result<u64, &'static str> {
    let text = text.trim();
    // A bare 512 is more likely megabytes than bytes, so it is not guessed at.
    let is_bare = text.parse::<f64>().is_ok_and(|number| number < f64::from(1 << 20));
    let size = text.parse::<bytesize::ByteSize>().ok().filter(|_| !is_bare);
    size.map(|size| size.as_u64()).ok_or("a size has a unit, as in 512MB or 2GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_with_or_without_a_unit() {
        for (text, millis) in [("2", 2000), ("500ms", 500), ("1.5s", 1500), ("10M", 600_000)] {
            assert_eq!(time(text), Ok(Some(Duration::from_millis(millis))), "{text}");
        }
        assert_eq!(time("None"), Ok(None));
        for text in ["", "-1", "NaN", "inf", "1e400", "soon", "1,5"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_need_a_unit_where_they_could_be_mistaken() {
        assert_eq!(bytes("512MB"), Ok(512_000_000));
        assert_eq!(bytes("1.5 gib"), Ok(3 << 29));
        assert_eq!(bytes("67108864"), Ok(64 << 20));
        for text in ["512", "", "-1MB", "lots"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_decimal_comma_is_not_taken_for_thousands() {
        assert_eq!(quantity("1,000_000"), Ok(1_000_000_u64));
        assert!(quantity("1,5").is_err());
    }
}
