//! The options that several commands share.
//!
//! Every option's id has a dot in it, so that it is never that of a puzzle's field.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, ArgAction, Args, Command, ValueEnum, ValueHint};
use etcetera::BaseStrategy;
use itertools::Itertools;

use super::input::InputError;
use crate::compare::Amount;
use crate::pattern::Tables;
use crate::system::memory;
use crate::{Objective, Search, Store, Strategy};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct FormatOption {
    /// The form of the output
    #[arg(long = "format", id = ".format", value_name = "FORMAT", default_value = "text")]
    pub(super) format: Format,
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct ObjectiveOption {
    /// Which paths are best; with any, the first found will do [default: the puzzle's own]
    #[arg(long = "objective", id = ".objective", value_name = "OBJECTIVE")]
    #[arg(value_parser = objectives())]
    pub(super) objective: Option<Objective>,
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct StoreOption {
    /// How to remember states
    #[arg(long = "store", id = ".store", value_name = "STORE", default_value = "auto")]
    #[arg(value_parser = stores())]
    pub(super) store: Store,
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct EachOption {
    /// Take an instance from each line of this file, with the other options shared; - for standard
    /// input
    #[arg(long = "each", id = EACH, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) file: Option<PathBuf>,
}

/// The id of `--each`.
pub(super) const EACH: &str = ".each";

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct SymmetryOption {
    /// Whether to use the puzzle's symmetry; the results are the same
    #[arg(long = "symmetry", id = ".symmetry", value_name = "MODE", default_value = "auto")]
    #[arg(value_parser = Names::new([("auto", true), ("off", false)]), action = ArgAction::Set)]
    pub(super) is_used: bool,
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct CostLimitOption {
    /// Go no further than this cost
    #[arg(long = "cost-limit", id = ".cost", value_name = "COST", value_parser = cost)]
    cost: Option<Amount>,
}

impl CostLimitOption {
    pub(super) fn is_given(&self) -> bool {
        self.cost.is_some()
    }

    pub(super) fn apply(&self, search: Search) -> Search {
        match self.cost {
            Some(Amount::Whole(cost)) => search.cost_limit(cost),
            Some(Amount::Decimal(cost)) => search.cost_limit(cost),
            None => search,
        }
    }
}

/// The options that apply to one strategy or another.
#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct Tuning {
    #[command(flatten)]
    store: StoreOption,
    #[command(flatten)]
    symmetry: SymmetryOption,
    /// The factor on the heuristic in weighted-astar [default: 2]
    #[arg(long = "weight", id = ".weight", value_name = "FACTOR")]
    weight: Option<f64>,
    /// The states that beam keeps of each layer [default: 1000]
    #[arg(long = "width", id = ".width", value_name = "N", value_parser = quantity::<usize>)]
    width: Option<usize>,
    /// Where to keep pattern databases, or none to build them again in each run [default: statewalk
    /// in the user's cache folder]
    #[arg(long = "tables", id = ".tables", value_name = "DIR", value_hint = ValueHint::DirPath)]
    tables: Option<PathBuf>,
}

impl Tuning {
    pub(super) fn apply(&self, search: Search) -> Search {
        let search = search.symmetry(self.symmetry.is_used).tables(self.tables());
        let search = self.weight.into_iter().fold(search, Search::weight);
        self.width.into_iter().fold(search, Search::beam_width).store(self.store.store)
    }

    fn tables(&self) -> Tables {
        let cache = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("statewalk"));
        let folder = self.tables.clone().or_else(cache);
        let folder = folder.filter(|folder| !folder.as_os_str().eq_ignore_ascii_case("none"));
        folder.map_or_else(Tables::in_memory, Tables::in_folder)
    }
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct Limits {
    /// The most threads to use [default: one for each core]
    #[arg(long = "threads", id = ".threads", value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    resources: Resources,
    /// Stop after expanding this many states
    #[arg(long = "node-limit", id = ".nodes", value_name = "N", value_parser = quantity::<u64>)]
    nodes: Option<u64>,
}

/// The limits on time and memory.
#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct Resources {
    /// Stop after this long: 2, 500ms, 1.5s, 10m or none [default: none, but 10s for a search that
    /// holds a solution, and for each strategy in a comparison]
    #[arg(long = "time-limit", id = ".time", value_name = "TIME", value_parser = time)]
    time: Option<Time>,
    #[command(flatten)]
    memory: MemoryOption,
}

#[derive(Args, Debug)]
#[group(skip)]
pub(super) struct MemoryOption {
    /// Keep the process within this much memory: 512MB, 2GiB [default: three quarters of what is
    /// free]
    #[arg(long = "memory-limit", id = MEMORY_LIMIT, value_name = "SIZE", value_parser = bytes)]
    bytes: Option<u64>,
}

/// The id of `--memory-limit`.
pub(super) const MEMORY_LIMIT: &str = ".memory";

/// A time limit that was given, which may be `none`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Time(Option<Duration>);

impl Limits {
    pub(super) fn search(&self) -> Search {
        let search = self.threads.into_iter().fold(self.resources.search(), Search::threads);
        self.nodes.into_iter().fold(search, Search::node_limit)
    }
}

impl Resources {
    /// A search within these limits. Call it once the problem is built, since the memory limit is
    /// for the whole process and the search gets what is left.
    pub(super) fn search(&self) -> Search {
        let search =
            self.time.into_iter().fold(Search::new(), |search, time| search.time_limit(time.0));
        let left =
            self.memory.bytes.map(|limit| limit.saturating_sub(memory::resident().unwrap_or(0)));
        left.into_iter().fold(search, Search::memory_limit)
    }
}

fn objectives() -> impl TypedValueParser<Value = Objective> {
    Names::new([
        ("shortest", Objective::Shortest),
        ("longest", Objective::Longest),
        ("any", Objective::Any),
    ])
}

fn stores() -> impl TypedValueParser<Value = Store> {
    Names::new([("auto", Store::Auto), ("hashed", Store::Hashed), ("ranked", Store::Ranked)])
}

pub(super) fn strategies() -> impl TypedValueParser<Value = Strategy> {
    Names::new(Strategy::ALL.iter().map(|&strategy| (strategy.name(), strategy)))
}

/// One of a list of names, in any letter case, with or without its hyphens.
#[derive(Clone)]
struct Names<T>(Vec<(&'static str, T)>);

impl<T> Names<T> {
    fn new(names: impl IntoIterator<Item = (&'static str, T)>) -> Self {
        Self(names.into_iter().collect())
    }
}

impl<T: Copy + Send + Sync + 'static> TypedValueParser for Names<T> {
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
pub(super) fn quantity<T: std::str::FromStr>(text: &str) -> Result<T, &'static str> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let is_grouped = !groups[0].is_empty()
        && (groups.len() == 1 || !groups[0].starts_with('0'))
        && groups[1..].iter().all(|group| group.len() == 3);
    let number = is_grouped.then(|| groups.concat().parse().ok()).flatten();
    number.ok_or("it must be a whole number that fits in 64 bits, such as 50000 or 50,000")
}

/// A whole number keeps every digit, which as an `f64` it might not.
fn cost(text: &str) -> Result<Amount, &'static str> {
    let decimal = || text.trim().parse().ok().filter(|cost| (0.0..=f64::MAX).contains(cost));
    let cost = quantity(text).ok().map(Amount::Whole).or_else(|| decimal().map(Amount::Decimal));
    cost.ok_or("a cost is a number of at least 0, such as 40 or 2.5")
}

/// A [`quantity`] of at least 1.
pub(super) fn positive(text: &str) -> Result<u64, &'static str> {
    Some(quantity(text)?).filter(|&number| number > 0).ok_or("it must be at least 1")
}

fn time(text: &str) -> Result<Time, &'static str> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("none") {
        return Ok(Time(None));
    }
    let limit = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // In lower case, since `10M` would be ten months.
        Err(_) => humantime::parse_duration(&text.to_lowercase()).ok(),
    };
    limit.map(|limit| Time(Some(limit))).ok_or("a time is such as 2, 500ms, 1.5s, 10m or none")
}

fn bytes(text: &str) -> Result<u64, &'static str> {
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
            assert_eq!(time(text), Ok(Time(Some(Duration::from_millis(millis)))), "{text}");
        }
        assert_eq!(time("None"), Ok(Time(None)));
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
        assert!(quantity::<u64>("1,5").is_err());
    }
}
