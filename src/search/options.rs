//! Which options each question takes, and what each strategy needs. An option is honoured or
//! refused, never ignored.

use super::Search;
use crate::plan::{Abilities, backtracks_for_all};
use crate::problem::Objective::{self, Any, Longest, Shortest};
use crate::run::{Error, Run, Settings, Store, Strategy};
use crate::system::files;

const MOST_THREADS: usize = 1024;

// The options that only some questions take, each as the words that follow "takes no".
const STRATEGY: &str = "strategy";
const WEIGHT: &str = "weight";
const WIDTH: &str = "width";
const STORE: &str = "store";
const OBJECTIVE: &str = "objective but the shortest";
const DISTINCT: &str = "`distinct`; only counting and exploring do";
const COST: &str = "cost limit";
const DEPTH: &str = "depth limit";
const COUNT: &str = "limit on the count; only counting and listing do";
const WORK_DIR: &str =
    "work folder; only exploring, and solving for one shortest path by bfs, take a work folder";
const HOSTS: &str = "hosts; only exploring, and counting without listing, are shared among hosts";

/// A question's name in messages, and the options that it takes.
pub(super) struct Task(&'static str, &'static [&'static str]);

pub(super) const SOLVING: Task =
    Task("solving", &[STRATEGY, OBJECTIVE, WEIGHT, WIDTH, STORE, COST, DEPTH, WORK_DIR]);
pub(super) const STEPPING: Task =
    Task("stepping", &[STRATEGY, OBJECTIVE, WEIGHT, WIDTH, STORE, COST, DEPTH]);
pub(super) const COUNTING: Task = Task("counting", &[STRATEGY, OBJECTIVE, DISTINCT, COUNT, HOSTS]);
pub(super) const LISTING: Task = Task("listing solutions", &[STRATEGY, OBJECTIVE, COUNT]);
pub(super) const EXPLORING: Task =
    Task("exploring", &[STORE, OBJECTIVE, DISTINCT, DEPTH, WORK_DIR, HOSTS]);
pub(super) const GRAPHING: Task = Task("building the state graph", &[OBJECTIVE, DISTINCT]);
pub(super) const TABULATING: Task = Task("building a pattern database", &[]);

impl Task {
    /// A question about least costs. A depth limits those only where every move `costs_one`.
    #[inline]
    pub(super) fn by_cost(name: &'static str, costs_one: bool) -> Self {
        Self(name, if costs_one { &[COST, DEPTH] } else { &[COST] })
    }
}

impl Search {
    /// Checks that each option is in range, and begins a run that is no one question's.
    pub(crate) fn begin(&self) -> Result<Run, Error> {
        let takes = &[STRATEGY, OBJECTIVE, WEIGHT, WIDTH, STORE, COST, DEPTH, DISTINCT];
        self.begin_for(&Task("this", takes))
    }

    /// Checks that the task takes each option and that each is in range, and begins a run.
    pub(super) fn begin_for(&self, &Task(task, takes): &Task) -> Result<Run, Error> {
        let settings = &self.settings;
        let lacks = |option, is_given| (is_given && !takes.contains(&option)).then_some(option);
        let refused = lacks(STRATEGY, settings.strategy != Strategy::Auto)
            .or(lacks(WEIGHT, settings.weight.is_some()))
            .or(lacks(WIDTH, settings.width.is_some()))
            .or(lacks(STORE, settings.store != Store::Auto))
            .or(lacks(OBJECTIVE, settings.objective != Shortest))
            .or(lacks(DISTINCT, settings.is_distinct))
            .or(lacks(COST, settings.cost_limit.is_some()))
            .or(lacks(DEPTH, settings.depth_limit.is_some()))
            .or(lacks(COUNT, settings.count_limit.is_some()))
            .or(lacks(WORK_DIR, settings.work_dir.is_some()))
            .or(lacks(HOSTS, settings.hosts.is_some()));
        let Settings { threads, weight, cost_limit, .. } = *settings;
        let fault = if let Some(option) = refused {
            format!("{task} takes no {option}")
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

/// Refuses what counting and listing cannot do, for all solutions or those `best` by an objective.
pub(super) fn require_for_all(
    settings: &Settings,
    has: &Abilities,
    best: Option<Objective>,
) -> Result<(), Error> {
    let (learns, is_shared) = (settings.strategy == Strategy::Learning, settings.hosts.is_some());
    let unsupported = |reason| Err(Error::unsupported(Strategy::Learning, reason));
    let fault = if !learns && settings.strategy != Strategy::Auto {
        "counting and listing take no strategy but learning"
    } else if learns && has.formulation.is_none() {
        return unsupported(NEEDS_CONSTRAINTS);
    } else if (learns || has.is_projected()) && (settings.is_distinct || is_shared) {
        return unsupported("counts neither up to symmetry nor across hosts");
    } else if settings.is_distinct && !has.solution_symmetry && !has.symmetry {
        "distinct solutions need a symmetry, and this problem has none"
    } else if settings.is_distinct && !has.tree {
        "distinct solutions are counted only where one path leads to each state"
    } else if is_shared && !backtracks_for_all(has, best) && !settings.is_distinct {
        "hosts share a count by subtree, so the problem must have no cycles, and for the best \
         solutions must be a tree"
    } else {
        return Ok(());
    };
    Err(Error::InvalidOption(fault.into()))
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
        return Err(Error::InvalidOption(format!("this search takes no {WORK_DIR}")));
    }
    let is_limited = settings.cost_limit.is_some() || settings.depth_limit.is_some();
    let finds_longest =
        matches!(strategy, Auto | Bfs | Dfs | Anytime | Learning | LongestPath | Direct);
    let reason = match (objective, strategy) {
        (Shortest | Any, LongestPath) => "needs the longest objective",
        (Longest, Bfs | Anytime) if !has.acyclic => {
            "needs an acyclic problem to find a longest path"
        }
        (Longest, _) if !finds_longest => "finds only shortest paths",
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
        _ if is_limited && objective != Shortest => {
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
