//! Which options each question takes, and what each strategy needs. An option is honoured or
//! refused, never ignored.

use super::Search;
use crate::plan::Abilities;
use crate::problem::Objective::{self, Any, Longest, Shortest};
use crate::run::{Error, Run, Settings, Store, Strategy};
use crate::system::files;

const MOST_THREADS: usize = 1024;

/// The options that only some questions take, as the bits of a set.
const STRATEGY: u16 = 1;
const WEIGHT: u16 = 1 << 1;
const WIDTH: u16 = 1 << 2;
const STORE: u16 = 1 << 3;
const OBJECTIVE: u16 = 1 << 4;
const DISTINCT: u16 = 1 << 5;
const COST_LIMIT: u16 = 1 << 6;
const DEPTH_LIMIT: u16 = 1 << 7;
const COUNT_LIMIT: u16 = 1 << 8;
const WORK_DIR: u16 = 1 << 9;
const HOSTS: u16 = 1 << 10;

/// What follows "takes no" for each of them.
const NAMES: [&str; 11] = [
    "strategy",
    "weight",
    "width",
    "store",
    "objective but the shortest",
    "`distinct`; only counting and exploring do",
    "cost limit",
    "depth limit",
    "limit on the count; only counting and listing do",
    "work folder; only exploring, and solving for one shortest path by bfs, take a work folder",
    "hosts; only exploring, and counting without listing, are shared among hosts",
];

/// A question's name in messages, and the options that it takes.
pub(super) struct Task(pub(super) &'static str, u16);

const OF_STRATEGIES: u16 = STRATEGY | WEIGHT | WIDTH | STORE | OBJECTIVE | COST_LIMIT | DEPTH_LIMIT;
pub(super) const SOLVING: Task = Task("solving", OF_STRATEGIES | WORK_DIR);
pub(super) const STEPPING: Task = Task("stepping", OF_STRATEGIES);
pub(super) const COUNTING: Task =
    Task("counting", STRATEGY | OBJECTIVE | DISTINCT | COUNT_LIMIT | HOSTS);
pub(super) const LISTING: Task = Task("listing solutions", STRATEGY | OBJECTIVE | COUNT_LIMIT);
pub(super) const EXPLORING: Task =
    Task("exploring", STORE | OBJECTIVE | DISTINCT | DEPTH_LIMIT | WORK_DIR | HOSTS);
pub(super) const GRAPHING: Task = Task("building the state graph", OBJECTIVE | DISTINCT);
pub(super) const TABULATING: Task = Task("building a pattern database", 0);

impl Task {
    /// A question about least costs. A depth limits those only where every move `costs_one`.
    #[inline]
    pub(super) fn by_cost(name: &'static str, costs_one: bool) -> Self {
        Self(name, if costs_one { COST_LIMIT | DEPTH_LIMIT } else { COST_LIMIT })
    }
}

impl Search {
    /// Checks that each option is in range, and begins a run that is no one question's.
    pub(crate) fn begin(&self) -> Result<Run, Error> {
        self.begin_for(&Task("this", OF_STRATEGIES | DISTINCT))
    }

    /// Checks that the task takes each option and that each is in range, and begins a run.
    pub(super) fn begin_for(&self, &Task(task, takes): &Task) -> Result<Run, Error> {
        let settings = &self.settings;
        let given = [
            settings.strategy != Strategy::Auto,
            settings.weight.is_some(),
            settings.width.is_some(),
            settings.store != Store::Auto,
            settings.objective != Shortest,
            settings.is_distinct,
            settings.cost_limit.is_some(),
            settings.depth_limit.is_some(),
            settings.count_limit.is_some(),
            settings.work_dir.is_some(),
            settings.hosts.is_some(),
        ];
        let refused =
            given.iter().rfold(0, |set, &is_given| set << 1 | u16::from(is_given)) & !takes;
        let Settings { threads, weight, cost_limit, .. } = *settings;
        let fault = if refused != 0 {
            format!("{task} takes no {}", NAMES[refused.trailing_zeros() as usize])
        } else if let Some(threads) = threads.filter(|n| !(1..=MOST_THREADS).contains(n)) {
            format!("the number of threads must be from 1 to {MOST_THREADS}, not {threads}")
        } else if let Some(weight) = weight.filter(|w| !(1.0..=f64::MAX).contains(w)) {
            format!("the weight must be a finite number of at least 1, not {weight}")
        } else if let Some(limit) = cost_limit.filter(|it| !(0.0..).contains(&it.decimal)) {
            format!("the cost limit must be a number of at least 0, not {}", limit.decimal)
        } else if settings.width == Some(0) {
            "the beam's width must be at least 1".into()
        } else if settings.count_limit == Some(0) {
            "the limit on a count must be at least 1".into()
        } else if !files::ARE_AVAILABLE && settings.work_dir.is_some() {
            format!("a work folder was given, but {}", files::UNAVAILABLE)
        } else if settings.is_external() && settings.store != Store::Auto {
            "a sweep on disk or across hosts has no choice of store".into()
        } else if settings.is_distinct && settings.ignores_symmetry && task == EXPLORING.0 {
            "classes cannot be counted with symmetry turned off".into()
        } else {
            return Ok(Run::new(settings));
        };
        Err(Error::InvalidOption(fault))
    }
}

const NEEDS_CONSTRAINTS: &str = "needs a model or an exact cover";

/// Refuses what counting and listing cannot do.
pub(super) fn require_for_all(settings: &Settings, has: &Abilities) -> Result<(), Error> {
    let learns = settings.strategy == Strategy::Learning;
    let reason = if !learns && settings.strategy != Strategy::Auto {
        return Err(Error::InvalidOption(
            "counting and listing take no strategy but learning".into(),
        ));
    } else if learns && has.formulation.is_none() {
        NEEDS_CONSTRAINTS
    } else if (learns || has.is_projected()) && (settings.is_distinct || settings.hosts.is_some()) {
        "counts neither up to symmetry nor across hosts"
    } else {
        return Ok(());
    };
    Err(Error::unsupported(Strategy::Learning, reason))
}

/// Refuses a strategy that cannot do what the settings ask, and says what it lacks.
pub(super) fn require(settings: &Settings, has: &Abilities) -> Result<(), Error> {
    use Strategy::{
        AStar, Anytime, Auto, Beam, Bfs, Bidirectional, Dfs, Direct, Greedy, IdaStar, Iddfs,
        Learning, LongestPath, WeightedAStar,
    };

    let &Settings { objective, strategy, store, .. } = settings;
    // On disk, `auto` is `bfs`, so the fewest moves must be the best.
    let is_layered =
        objective != Longest && (strategy == Bfs || strategy == Auto && !has.step_cost);
    if settings.work_dir.is_some() && !is_layered {
        return Err(Error::InvalidOption(format!("this search takes no {}", NAMES[9])));
    }
    let is_limited = settings.cost_limit.is_some() || settings.depth_limit.is_some();
    let reason = match (objective, strategy) {
        (Shortest | Any, LongestPath) => "needs the longest objective",
        (Longest, Bfs | Anytime) if !has.acyclic => {
            "needs an acyclic problem to find a longest path"
        }
        (Longest, _)
            if ![Auto, Bfs, Dfs, Anytime, Learning, LongestPath, Direct].contains(&strategy) =>
        {
            "finds only shortest paths"
        }
        (_, AStar | WeightedAStar | Greedy | Beam | IdaStar) if !has.heuristic => {
            "needs a heuristic"
        }
        (_, Anytime) if !has.heuristic && !has.acyclic => {
            "needs a heuristic, or an acyclic problem"
        }
        (_, Learning) if has.formulation.is_none() => NEEDS_CONSTRAINTS,
        (_, Bidirectional) if !has.goals => "needs the goal states",
        (_, Bidirectional) if !has.go_backward() => {
            "needs predecessors, or moves that can be undone"
        }
        _ if settings.weight.is_some() && strategy != WeightedAStar => {
            "takes no weight; only weighted-astar does"
        }
        _ if settings.width.is_some() && strategy != Beam => "takes no width; only beam does",
        (Longest, _) if store != Store::Auto => "has no choice of store for a longest path",
        _ if store != Store::Auto && !strategy.has_store(objective) => "has no choice of store",
        _ if store == Store::Ranked && has.ranks.is_none() => {
            "needs a ranking to use the ranked store"
        }
        _ if is_limited && objective != Objective::Shortest => {
            "takes a limit on cost or depth only for a shortest path"
        }
        (_, Dfs | WeightedAStar | Greedy) if is_limited => {
            "takes no limit on cost or depth, since it may miss a solution within it"
        }
        (_, Bfs | Iddfs) if settings.cost_limit.is_some() && has.step_cost => {
            "takes no cost limit where moves have costs"
        }
        _ if settings.depth_limit.is_some() && has.step_cost && strategy != Bfs => {
            "takes no depth limit where moves have costs; only bfs does"
        }
        _ => return Ok(()),
    };
    Err(Error::unsupported(strategy, reason))
}
