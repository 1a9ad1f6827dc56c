//! `verify`.

use std::fmt::{self, Write};
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::saved::{Saved, SavedAction};
use crate::check::Walk;
use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::input::{InputError, Source};
use crate::cli::instance::{BoxedSolution, Erased, with_problem};
use crate::cli::output::{BAD, GOOD, Output};
use crate::cli::words;
use crate::compare::Amount;
use crate::problem::cost::sealed::Sealed;
use crate::problem::cost::ties_after;
use crate::problem::moves;
use crate::{Cost, DynAction, DynProblem, DynState, Objective, SearchProblem, Solution};

/// The result, as plain data.
struct Replayed<'p> {
    start: DynState<'p>,
    reaches_goal: bool,
    /// The legal steps, what they cost, and where they lead.
    length: u64,
    cost: Amount,
    state: String,
    fault: Option<Fault>,
}

#[derive(Serialize)]
struct Fault {
    step: Option<u64>,
    action: Option<String>,
    line: Option<usize>,
    reason: String,
}

impl Fault {
    fn general(reason: String) -> Self {
        Self { step: None, action: None, line: None, reason }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let (Some(step), Some(action), Some(line)) = (self.step, &self.action, self.line) {
            write!(f, "step {step}, `{}` on line {line}: ", action.replace(char::is_control, " "))?;
        }
        f.write_str(&words::brief(&self.reason))
    }
}

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = context;
    let path =
        options.path("solution").ok_or_else(|| Failure::new("verify needs --solution FILE"))?;
    let source = Source::read(path)?;
    let saved = Saved::read(&source, context.puzzle)?;
    let objective = options.get("objective").or(saved.objective).unwrap_or(context.objective());
    let erased = &instance.erased();
    let replayed =
        with_problem!(erased, it => replay(it, erased, objective, &source, &saved, &mut drop))?;
    context.print(out, None, &mut |body| match body {
        Body::Text(out) => write_text(out, &replayed, instance.nouns()),
        Body::Json(object) => {
            object.field("valid", &replayed.fault.is_none())?;
            object.field("reaches_goal", &replayed.reaches_goal)?;
            object.field("length", &replayed.length)?;
            object.field("cost", &replayed.cost)?;
            object.field("state", &replayed.state)?;
            object.field("fault", &replayed.fault)
        }
    })?;
    Ok(Exit::refuted_unless(replayed.fault.is_none()))
}

/// The solution in a file, which must be valid.
pub(super) fn read_solution<'p>(
    context: &Context<'_>,
    erased: &Erased<'p>,
    path: &Path,
) -> Result<BoxedSolution<'p>, InputError> {
    let (source, objective, mut actions) = (Source::read(path)?, context.objective(), Vec::new());
    let (saved, keep) = (Saved::read(&source, context.puzzle)?, &mut |it| actions.push(it));
    let Replayed { start, cost, fault, .. } =
        with_problem!(erased, it => replay(it, erased, objective, &source, &saved, keep))?;
    let key = match cost {
        Amount::Whole(cost) => cost,
        Amount::Decimal(cost) => cost.key(),
    };
    fault.map_or(Ok(Solution::new(start, actions, key)), |it| Err(source.error("", it.to_string())))
}

/// `keep` gets each legal action.
fn replay<'p, C: Cost>(
    problem: &DynProblem<'p, C>,
    erased: &Erased<'p>,
    objective: Objective,
    source: &Source,
    saved: &Saved<'_>,
    keep: &mut dyn FnMut(DynAction<'p>),
) -> Result<Replayed<'p>, InputError> {
    let mut entries = saved.entries(source);
    let (start, mut fault) = find_start(problem, erased, source, saved, &mut entries)?;
    let mut walk = Walk::new(problem, objective, start.clone());
    let mut reader =
        ActionReader { problem, erased, objective, name: String::new(), has_chosen: false };
    // What is left of a line that holds several actions, last first.
    let mut rest_of_line = Vec::new();
    while fault.is_none()
        && let Some(entry) = rest_of_line.pop().or_else(|| entries.next())
    {
        let step = walk.so_far().length() + 1;
        let reason = match reader.read(walk.so_far().state(), &entry.text, saved.is_json()) {
            Ok(None) => continue,
            Ok(Some(action)) if walk.step(&action) => {
                keep(action);
                continue;
            }
            Ok(Some(_)) => {
                walk.so_far().misstep().map(|misstep| misstep.to_string()).unwrap_or_default()
            }
            Err(reason) => {
                let words = uncommented(entry.at)
                    .split([' ', '\t', ',', ';'])
                    .filter(|word| !word.is_empty());
                let words = words.map(|at| SavedAction { text: at.into(), at }).collect_vec();
                let is_list = !saved.is_json() && words.len() > 1;
                if is_list && reader.read(walk.so_far().state(), words[0].at, false).is_ok() {
                    rest_of_line.extend(words.into_iter().rev());
                    continue;
                }
                reason
            }
        };
        let (line, action) = (source.error(entry.at, "").line(), words::brief(entry.text));
        fault = Some(Fault { step: Some(step), action: Some(action), line, reason });
    }

    let end = walk.finish();
    let (length, cost) = (end.length(), end.cost());
    let fault = fault.or_else(|| {
        // Where moves share their text, the file does not say which was meant, nor so its cost.
        let wrong_cost = saved
            .cost
            .filter(|&stated| !reader.has_chosen && !ties_after(stated, cost.to_f64(), length));
        Some(Fault::general(match (saved.length.filter(|&stated| stated != length), wrong_cost) {
            _ if !end.reaches_goal() => {
                "every step is legal, but the goal is not reached".to_owned()
            }
            (Some(stated), _) => {
                format!("the file gives the length as {stated}, but it is {length}")
            }
            (_, Some(stated)) => format!("the file gives the cost as {stated}, but it is {cost}"),
            (None, None) => return None,
        }))
    });
    Ok(Replayed {
        start,
        reaches_goal: end.reaches_goal(),
        length,
        cost: Amount::of(cost),
        state: erased.state_text(end.state()),
        fault,
    })
}

/// The start that the file names or, with a fault if it names another, the problem's first.
fn find_start<'a, 'p, C: Cost>(
    problem: &DynProblem<'p, C>,
    erased: &Erased<'p>,
    source: &Source,
    saved: &Saved<'_>,
    entries: &mut impl Iterator<Item = SavedAction<'a>>,
) -> Result<(DynState<'p>, Option<Fault>), InputError> {
    let starts = || problem.starts().into_iter();
    let first = starts().next().ok_or_else(|| InputError::new("the instance has no start"))?;
    let named = |name: &str| starts().find(|start| erased.state_text(start) == name);
    let name = match &saved.start {
        Some(name) => name.clone(),
        None if starts().nth(1).is_none() => return Ok((first, None)),
        None => {
            let is_meant = |text: &str| !uncommented(text).is_empty() || named(text).is_some();
            let entry = entries.find(|entry| is_meant(&entry.text));
            let missing = || source.error("", "the instance has several starts, so name one first");
            entry.ok_or_else(missing)?.text.into_owned()
        }
    };
    if let Some(start) = named(&name).or_else(|| named(uncommented(&name))) {
        return Ok((start, None));
    }
    let reason = format!("`{}` is not a start of this instance", words::brief(name));
    Ok((first, Some(Fault::general(reason))))
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_end()
}

/// Turns text into actions.
struct ActionReader<'a, 'p, C> {
    problem: &'a DynProblem<'p, C>,
    erased: &'a Erased<'p>,
    objective: Objective,
    name: String,
    /// Whether some text has stood for several moves, as it does for parallel edges.
    has_chosen: bool,
}

impl<'p, C: Cost> ActionReader<'_, 'p, C> {
    /// The action that an entry names, or `None` for a comment.
    fn read(
        &mut self,
        state: &DynState<'p>,
        text: &str,
        is_json: bool,
    ) -> Result<Option<DynAction<'p>>, String> {
        if let Some(action) = self.exactly(state, text) {
            return Ok(Some(action));
        }
        let text = if is_json { text } else { uncommented(text) };
        if text.is_empty() && !is_json {
            return Ok(None);
        }
        // A list may be numbered, as in "12. A->C".
        let is_number = |word: &str| {
            word.strip_suffix(['.', ')', ':']).is_some_and(|n| n.parse::<u64>().is_ok())
        };
        let numbered = text.split_once([' ', '\t']).filter(|&(word, _)| is_number(word));
        let mut read = |text: &str| {
            self.exactly(state, text)
                .map_or_else(|| self.erased.presenter.read_action(state, text), Ok)
        };
        read(text)
            .or_else(|reason| numbered.map_or(Err(reason), |(_, rest)| read(rest.trim())))
            .map(Some)
    }

    /// The legal action that is written just so; of several, the best for the objective.
    fn exactly(&mut self, state: &DynState<'p>, text: &str) -> Option<DynAction<'p>> {
        let mut best: Option<(DynAction<'p>, C)> = None;
        moves::actions(self.problem, state, |action| {
            self.name.clear();
            if self.erased.presenter.write_action(&mut self.name, &action).is_ok()
                && self.name == text
            {
                let cost = moves::cost(self.problem, state, &action);
                self.has_chosen |= best.is_some();
                if best.as_ref().is_none_or(|&(_, other)| self.objective.prefers(cost, other)) {
                    best = Some((action, cost));
                }
            }
        });
        best.map(|(action, _)| action)
    }
}

fn write_text(out: &mut Output, replayed: &Replayed<'_>, nouns: [&str; 2]) -> fmt::Result {
    let Replayed { length, cost, state, .. } = replayed;
    let steps = words::length_and_cost(*length, *cost, nouns);
    let Some(fault) = &replayed.fault else {
        return out.finding(GOOD, "valid", &format!("the goal is reached after {steps}."));
    };
    out.finding(BAD, "invalid", &fault.to_string())?;
    let goal = if replayed.reaches_goal { "a goal" } else { "not a goal" };
    writeln!(out.printable(), "After {steps}, the state is {goal}: {}", words::brief(state))
}
