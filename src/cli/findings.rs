//! What a search or a comparison found, in sentences and tables.

use std::fmt;
use std::time::Duration;

use anstyle::Style;
use itertools::Itertools;

use super::format::Align::{Bar, Left, Right};
use super::format::{Object, Table, TableCell, TableRow};
use super::instance::{Instance, Verdict, with_problem};
use super::output::{BAD, FAINT, GOOD, UNSURE};
use super::words::{self, Place};
use crate::compare::{Aggregate, Amount, Comparison, SetComparison, Trial};
use crate::{Objective, SearchProblem, Status, StopReason, Strategy};

/// The note on a strategy whose engine is not among the problem's hot ones.
const BOXED: &str = "slowed by boxed states";

type AnyTrial = Trial<String, Amount>;
pub(super) type AnyComparison = Comparison<String, Amount>;
pub(super) type AnySet = SetComparison<String, Amount>;

impl Verdict {
    pub(super) fn write_json(&self, object: &mut Object<'_>, objective: Objective) -> fmt::Result {
        object.field("objective", &objective)?;
        object.field("status", &self.status)?;
        object.field("strategy", &self.strategy)?;
        object.field("length", &self.length)?;
        object.field("cost", &self.cost)?;
        object.field("bound", &self.bound)?;
        object.field("stopped_by", &self.stopped_by)?;
        object.field("start", &self.start)?;
        object.field("stats", &self.stats)?;
        object.field("resumed_at", &self.stats.resumed_at())
    }

    pub(super) fn style(&self, objective: Objective) -> Style {
        match self.status {
            Status::Optimal => GOOD,
            Status::Feasible if objective == Objective::Any => GOOD,
            Status::Feasible | Status::Stopped => UNSURE,
            Status::Unsolvable => BAD,
        }
    }

    /// Whether the solution's cost tells more than its length does.
    pub(super) fn is_weighted(&self) -> bool {
        self.cost.is_some_and(|it| it.to_f64() > 0.0 && Some(it) != self.length.map(Amount::Whole))
    }

    /// The word that opens the result. Where any solution will do, one solves the puzzle.
    pub(super) fn word(&self, objective: Objective) -> String {
        let is_solved = objective == Objective::Any && self.length.is_some();
        if is_solved { "solved".to_owned() } else { self.status.to_string() }
    }

    /// The word and the claim together.
    pub(super) fn sentence(&self, objective: Objective, instance: &dyn Instance) -> String {
        words::capitalised(&self.word(objective)) + ": " + &self.claim(objective, instance)
    }

    /// What was found and what is proved, in words that follow [that word](Self::word) and a colon.
    pub(super) fn claim(&self, objective: Objective, instance: &dyn Instance) -> String {
        let is_any = objective == Objective::Any;
        // Choices that add up to an answer come in the search's own order, so their number tells nothing.
        let are_choices =
            || with_problem!(instance.erased(), it => it.is_tree() && it.step_cost().is_some());
        let goal = instance.describe_goal().filter(|_| is_any || are_choices());
        let better = match objective {
            _ if goal.is_some() => "better",
            Objective::Longest => "longer",
            _ if self.cost == self.length.map(Amount::Whole) => "shorter",
            _ => "cheaper",
        };
        let bound = self.bound.filter(|_| !is_any && self.status != Status::Unsolvable);
        let bound = bound.map(|bound| format!("is {better} than {}", words::amount(bound)));
        let (Some(length), Some(cost)) = (self.length, self.cost) else {
            let bound = bound.map(|bound| format!(" None {bound}.")).unwrap_or_default();
            return words::unsolved(self.status).to_owned() + &bound;
        };
        let names_cost = if is_any { self.is_weighted() } else { cost.to_f64() > 0.0 };
        let found = match goal {
            Some(goal) if names_cost => format!("{goal}, at a cost of {}.", words::amount(cost)),
            Some(goal) => goal + ".",
            None if is_any => words::reached(length, cost, instance.nouns()),
            None if length == 0 => format!("0 {}, since the start is a goal.", instance.nouns()[1]),
            None => words::length_and_cost(length, cost, instance.nouns()) + ".",
        };
        match bound {
            _ if is_any => found,
            _ if self.status == Status::Optimal => format!("{found} No solution is {better}."),
            Some(bound) => format!("{found} A {better} solution may exist, but none {bound}."),
            None => format!("{found} A {better} solution may exist."),
        }
    }
}

/// A comparison, in a form that is the same in text, in Markdown and on a page.
pub(super) struct Findings {
    /// A row for each strategy.
    pub(super) strategies: Table,
    /// For a set, a row for each instance and a column for each strategy.
    pub(super) instances: Option<Table>,
    /// Whatever cannot be right.
    pub(super) faults: Vec<String>,
    pub(super) conclusion: String,
    /// What was left out.
    pub(super) omissions: Vec<String>,
    /// How to read the tables.
    pub(super) notes: Vec<String>,
}

impl Findings {
    pub(super) fn of(comparison: &AnyComparison, objective: Objective) -> Self {
        let names = "strategy status length cost expanded memory time spread ratio note".split(' ');
        let columns = names.zip([Left, Left, Right, Right, Bar, Bar, Bar, Right, Right, Left]);
        let trials = comparison.trials();
        let rows = trials.iter().map(|trial| {
            let (found, median) = (trial.summary(), trial.median_time());
            // Where any solution will do, the number of choices tells nothing.
            let sized = found.filter(|it| objective != Objective::Any || it.is_weighted());
            let spread = trial.spread().zip(median).map(|(it, median)| it.div_duration_f64(median));
            let cells = [
                Some(trial.strategy().to_string().into()),
                Some(found.map_or_else(|| trial.status(), |it| it.word(objective)).into()),
                sized.and_then(|it| it.length).map(|it| cost(Amount::Whole(it))),
                sized.and_then(|it| it.cost).map(cost),
                found.map(|it| number(it.stats.expanded() as f64)),
                found.map(|it| bytes(it.stats.peak_bytes() as f64)),
                median.map(time),
                spread.map(|share| figure(share, format!("±{:.0}%", 100.0 * share))),
                trial.ratio().map(ratio),
                Some(trial.note(objective).into()),
            ];
            row(cells, trial.is_leader(), found.is_some())
        });

        let is_solved = objective == Objective::Any
            && trials.iter().any(|it| it.summary().is_some_and(|it| it.length.is_some()));
        let opening = if is_solved { "Any solution will do. " } else { "" };
        let deed = if is_solved { "find one" } else { "prove an answer" };
        let leaders = trials.iter().filter(|it| it.is_leader()).map(Trial::strategy).collect_vec();
        let (names, proofs) = (listed(&leaders), trials.iter().filter(|it| it.is_proved()).count());
        let conclusion = match leaders.len() {
            0 => "No strategy proved an answer.".to_owned(),
            1 if proofs == 1 => format!("{opening}{names} was the only one to {deed}."),
            1 => format!("{opening}{names} was the fastest to {deed}."),
            _ => format!("{opening}{names} were the fastest to {deed}, and are too close to call."),
        };
        let cancelled = |it: &&AnyTrial| it.stopped_by() == Some(StopReason::Cancelled);
        let cancelled = trials.iter().filter(cancelled).map(Trial::strategy).collect_vec();
        let omission = (!cancelled.is_empty())
            .then(|| format!("Interrupted: {} did not finish.", listed(&cancelled)));
        let timing = "Times are medians; short runs are repeated. Limits hold for each run apart.";
        Self {
            strategies: Table { columns: columns.collect(), rows: rows.collect() },
            instances: None,
            faults: comparison.faults().to_vec(),
            conclusion,
            omissions: Vec::from_iter(omission),
            notes: table_note(comparison.table_time()).into_iter().chain([timing.into()]).collect(),
        }
    }

    /// Each comparison's instance has a place and a title.
    pub(super) fn of_set(set: &AnySet, titles: &[(Place, String)], objective: Objective) -> Self {
        let names = "strategy solved proved gap expanded memory score ratio note".split(' ');
        let columns = names.zip([Left, Right, Right, Right, Bar, Bar, Bar, Right, Left]);
        let least = set.aggregates().iter().filter_map(Aggregate::score).min();
        let rows = set.aggregates().iter().enumerate().map(|(at, own)| {
            let cells = [
                Some(own.strategy().to_string().into()),
                Some(number(own.solved() as f64)),
                Some(number(own.proved() as f64)),
                own.mean_gap().map(|gap| figure(gap, percent(gap))),
                own.mean_expanded().map(number),
                own.mean_peak_bytes().map(bytes),
                own.score().map(time),
                own.score().zip(least).map(|(own, least)| ratio(own.div_duration_f64(least))),
                Some(failures(set, at).into()),
            ];
            row(cells, own.is_leader(), own.solved() > 0)
        });
        let strategies = Table { columns: columns.collect(), rows: rows.collect() };

        let mut columns = vec![("instance", Left), ("best", Right), ("tables", Right)];
        columns.extend(set.aggregates().iter().map(|it| (it.strategy().name(), Right)));
        let mut each = Table { columns, rows: Vec::new() };
        let mut faults = Vec::new();
        for ((place, title), comparison) in titles.iter().zip(set.comparisons()) {
            faults.extend(comparison.faults().iter().map(|fault| format!("{place}: {fault}")));
            let tables = Some(comparison.table_time()).filter(|it| !it.is_zero()).map(time);
            let mut cells = vec![format!("{place}: {title}").into(), best(comparison, objective)];
            cells.push(tables.unwrap_or_default());
            cells.extend(comparison.trials().iter().map(answer));
            each.rows.push((cells, Style::new()));
        }

        let leaders = set.aggregates().iter().filter(|it| it.is_leader()).collect_vec();
        let names = listed(&leaders.iter().map(|it| it.strategy()).collect_vec());
        let conclusion = match leaders[..] {
            [] => "No strategy proved an answer.".to_owned(),
            [only] => {
                let [proved, all] = [only.proved(), titles.len()].map(words::number);
                format!("{names} has the best score, and proved {proved} of {all}.")
            }
            _ => format!("{names} have the best scores, and are too close to call."),
        };
        let notes = [
            "A time alone is that of a proof. A gap is the distance from the best cost found.",
            "The score is the mean time to prove an answer. A failure counts as ten times the longest run on its instance.",
        ];
        let tables = table_note(set.comparisons().iter().map(Comparison::table_time).sum());
        let notes = tables.into_iter().chain(notes.map(str::to_owned)).collect();
        Self { strategies, instances: Some(each), faults, conclusion, omissions: vec![], notes }
    }
}

impl AnyTrial {
    pub(super) fn status(&self) -> String {
        match self.summary() {
            Some(verdict) => verdict.status.to_string(),
            None if self.is_supported() => "failed".to_owned(),
            None => "unsupported".to_owned(),
        }
    }

    fn stopped_by(&self) -> Option<StopReason> {
        self.summary()?.stopped_by
    }

    /// What stopped it, or why it did not run.
    fn note(&self, objective: Objective) -> String {
        let Some(verdict) = self.summary() else { return self.reason().unwrap_or_default().into() };
        let is_open = verdict.status != Status::Optimal && objective != Objective::Any;
        let notes = [
            (verdict.strategy != self.strategy()).then(|| format!("chose {}", verdict.strategy)),
            verdict.is_boxed.then(|| BOXED.to_owned()),
            verdict.stopped_by.map(|reason| words::limit(reason).to_owned()),
            verdict.bound.filter(|_| is_open).map(|it| format!("bound {}", words::amount(it))),
        ];
        notes.into_iter().flatten().join(", ")
    }
}

/// The best that any strategy found of an instance.
fn best(comparison: &AnyComparison, objective: Objective) -> TableCell {
    let found = comparison.trials().iter().filter_map(Trial::summary);
    let is_unsolvable = found.clone().any(|it| it.status == Status::Unsolvable);
    let costs = found.filter_map(|it| it.cost);
    match costs.reduce(|best, next| if objective.prefers(next, best) { next } else { best }) {
        Some(_) if objective == Objective::Any => "solved".to_owned().into(),
        Some(best) => cost(best),
        None if is_unsolvable => "unsolvable".to_owned().into(),
        None => "unknown".to_owned().into(),
    }
}

/// What one strategy made of one instance, and in what time.
fn answer(trial: &AnyTrial) -> TableCell {
    let Some((found, median)) = trial.summary().zip(trial.median_time()) else {
        return if trial.is_supported() { trial.status().into() } else { TableCell::default() };
    };
    let ending = found.stopped_by.map_or_else(|| words::time(median), |it| words::limit(it).into());
    match trial.gap() {
        _ if trial.is_proved() => time(median),
        Some(gap) => format!("{ending}, gap {}", percent(gap)).into(),
        None if found.length.is_some() => format!("{ending}, unproved").into(),
        None => ending.into(),
    }
}

/// What held a strategy back, with how often if that is not always.
fn failures(set: &AnySet, at: usize) -> String {
    let trials = set.comparisons().iter().map(|comparison| &comparison.trials()[at]);
    let reasons = trials.flat_map(|trial| {
        let boxed = trial.summary().filter(|it| it.is_boxed).map(|_| BOXED);
        [trial.reason(), trial.stopped_by().map(words::limit), boxed].into_iter().flatten()
    });
    let reasons = reasons.map(str::to_owned).sorted_unstable();
    let mut notes = reasons.dedup_with_count().take(3).map(|(count, reason)| {
        let often = format!(" on {}", words::counted(count, ["instance", "instances"]));
        reason + if count == set.comparisons().len() { "" } else { &often }
    });
    notes.join(", ")
}

fn table_note(time: Duration) -> Option<String> {
    let rest = "before the runs, and are in no strategy's figures";
    (!time.is_zero()).then(|| format!("Pattern databases took {} {rest}.", words::time(time)))
}

fn listed(strategies: &[Strategy]) -> String {
    match strategies {
        [first @ .., last] if !first.is_empty() => first.iter().join(", ") + " and " + last.name(),
        _ => strategies.iter().join(""),
    }
}

fn row<const N: usize>(cells: [Option<TableCell>; N], leads: bool, has_result: bool) -> TableRow {
    let lesser = if has_result { Style::new() } else { FAINT };
    (cells.map(Option::unwrap_or_default).into(), if leads { GOOD } else { lesser })
}

/// A share above zero is never shown as 0%.
fn percent(share: f64) -> String {
    let digits = usize::from(share > 0.0 && share < 0.1);
    format!("{:.digits$}%", if share > 0.0 { (100.0 * share).max(0.1) } else { 0.0 })
}

fn figure(key: f64, text: String) -> TableCell {
    TableCell { text, key: Some(key) }
}

fn number(number: f64) -> TableCell {
    figure(number, words::decimal(number.round()))
}

fn cost(cost: Amount) -> TableCell {
    figure(cost.to_f64(), words::amount(cost))
}

#[expect(clippy::cast_sign_loss, reason = "no size is negative")]
fn bytes(bytes: f64) -> TableCell {
    figure(bytes, words::bytes(bytes.round() as u64))
}

fn time(time: Duration) -> TableCell {
    figure(time.as_secs_f64(), words::time(time))
}

fn ratio(ratio: f64) -> TableCell {
    figure(ratio, words::three_digits(ratio) + "×")
}
