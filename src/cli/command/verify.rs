//! `verify`, and the reading of a saved solution.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::path::PathBuf;

use itertools::Itertools;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::check::Walk;
use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{FORMAT_VERSION, fields};
use crate::cli::input::{InputError, Source};
use crate::cli::instance::{Erased, Instance, Known, with_problem};
use crate::cli::options::OBJECTIVES;
use crate::cli::output::{BAD, GOOD, Output};
use crate::cli::words;
use crate::compare::Amount;
use crate::problem::cost::ties_after;
use crate::problem::moves;
use crate::{Cost, DynAction, DynProblem, DynState, Objective, SearchProblem, Solution};

type Parsed<T> = Result<T, InputError>;

/// The result, as plain data.
struct Replayed<'p> {
    /// The legal steps. It has their actions only if they were asked for.
    solution: Known<'p>,
    length: u64,
    cost: Amount,
    /// Where they lead.
    state: String,
    reaches_goal: bool,
    fault: Option<Fault>,
}

#[derive(Default, Serialize)]
struct Fault {
    step: Option<u64>,
    action: Option<String>,
    line: Option<usize>,
    reason: String,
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
    let Context { options, instance, .. } = *context;
    let source = Source::read(options.path("solution").ok_or("verify needs --solution FILE")?)?;
    let replayed = with_problem!(instance.erased(), it => replay(it, context, &source))?;
    context.print(out, None, &mut |body| match body {
        Body::Text(out) => write_text(out, &replayed, instance.nouns()),
        Body::Json(object) => {
            let Replayed { reaches_goal, length, cost, state, fault, .. } = &replayed;
            let valid = fault.is_none();
            object.extend(&fields! { valid, reaches_goal, length, cost, state, fault })
        }
    })?;
    Ok(Exit::refuted_unless(replayed.fault.is_none()))
}

/// The solution in a file, which must be valid.
pub(super) fn read_solution<'p>(context: &Context<'p>, path: PathBuf) -> Parsed<Known<'p>> {
    let source = &Source::read(path)?;
    let found = with_problem!(context.instance.erased(), it => replay(it, context, source))?;
    found.fault.map_or(Ok(found.solution), |fault| Err(source.error("", fault.to_string())))
}

fn replay<'p, C: Cost>(
    problem: &DynProblem<'p, C>,
    &Context { instance, options, .. }: &Context<'p>,
    source: &Source,
) -> Parsed<Replayed<'p>> {
    // A search that improves on the solution needs its actions, and has an objective of its own.
    let (saved, improves) = (&Saved::read(source, options.puzzle)?, options.has("improve"));
    let stated = saved.objective().filter(|_| !improves && !options.has("objective"));
    let (objective, mut actions) = (stated.unwrap_or(options.objective), Vec::new());
    let (mut entries, is_json) = (saved.entries(source), saved.actions.is_some());
    let (erased, name) = (instance.erased(), String::new());
    let mut reader = StepReader { erased, instance, objective, is_json, name, has_chosen: false };
    let (start, mut fault) = reader.start(source, saved, &mut entries)?;
    let mut walk = Walk::new(problem, objective, start.clone());
    // What is left of a line that holds several actions, last first.
    let mut rest_of_line = Vec::new();
    while fault.is_none()
        && let Some((text, at)) = rest_of_line.pop().or_else(|| entries.next())
    {
        let step = walk.so_far().length() + 1;
        let reason = match reader.read(walk.so_far().state(), &text) {
            Ok(None) => continue,
            Ok(Some(action)) if walk.step(&action) => {
                actions.extend(improves.then_some(action));
                continue;
            }
            Ok(Some(_)) => walk.so_far().misstep().into_iter().join(""),
            Err(reason) => {
                let words = uncommented(at).split([' ', '\t', ',', ';']);
                let words = words.filter(|it| !it.is_empty()).collect_vec();
                let is_list = !is_json && words.len() > 1;
                if is_list && reader.read(walk.so_far().state(), words[0]).is_ok() {
                    rest_of_line.extend(words.into_iter().rev().map(|at| (at.into(), at)));
                    continue;
                }
                reason
            }
        };
        let (line, action) = (source.error(at, "").line(), words::brief(text));
        fault = Some(Fault { step: Some(step), action: Some(action), line, reason });
    }

    let end = walk.finish();
    let (length, cost) = (end.length(), end.cost());
    let fault = fault.or_else(|| {
        // Where moves share their text, the file does not say which was meant, nor so its cost.
        let is_wrong = |&stated: &f64| !ties_after(stated, cost.to_f64(), length);
        let wrong_cost = saved.cost.filter(is_wrong).filter(|_| !reader.has_chosen);
        let reason = match (saved.length.filter(|&stated| stated != length), wrong_cost) {
            _ if !end.reaches_goal() => "every step is legal, but the goal is not reached".into(),
            (Some(it), _) => format!("the file gives the length as {it}, but it is {length}"),
            (_, Some(it)) => format!("the file gives the cost as {it}, but it is {cost}"),
            (None, None) => return None,
        };
        Some(Fault { reason, ..Fault::default() })
    });
    let solution = Solution::new(start, actions, cost.key());
    let (state, reaches_goal) = (instance.state_text(end.state()), end.reaches_goal());
    Ok(Replayed { solution, length, cost: Amount::of(cost), state, reaches_goal, fault })
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim_end()
}

/// Turns text into a start and actions.
struct StepReader<'p> {
    erased: Erased<'p>,
    instance: &'p dyn Instance,
    objective: Objective,
    is_json: bool,
    name: String,
    /// Whether some text has stood for several moves, as it does for parallel edges.
    has_chosen: bool,
}

impl<'p> StepReader<'p> {
    /// The start that the file names or, with a fault if it names another, the problem's first.
    fn start<'a>(
        &self,
        source: &Source,
        saved: &Saved<'_>,
        entries: &mut impl Iterator<Item = SavedAction<'a>>,
    ) -> Parsed<(DynState<'p>, Option<Fault>)> {
        let starts = || -> Box<dyn Iterator<Item = DynState<'p>> + '_> {
            with_problem!(self.erased, it => Box::new(it.starts().into_iter()))
        };
        let first = starts().next().ok_or_else(|| InputError::new("the instance has no start"))?;
        let named = |name: &str| starts().find(|start| self.instance.state_text(start) == name);
        let name = match &saved.start {
            Some(name) => name.clone(),
            None if starts().nth(1).is_none() => return Ok((first, None)),
            None => {
                let is_meant = |text: &str| !uncommented(text).is_empty() || named(text).is_some();
                let entry = entries.find(|entry| is_meant(&entry.0));
                let missing = "the instance has several starts, so name one first";
                entry.ok_or_else(|| source.error("", missing))?.0.into_owned()
            }
        };
        if let Some(start) = named(&name).or_else(|| named(uncommented(&name))) {
            return Ok((start, None));
        }
        let reason = format!("`{}` is not a start of this instance", words::brief(name));
        Ok((first, Some(Fault { reason, ..Fault::default() })))
    }

    /// The action that an entry names, or `None` for a comment.
    fn read(&mut self, state: &DynState<'p>, text: &str) -> Result<Option<DynAction<'p>>, String> {
        if let Some(action) = self.exactly(state, text) {
            return Ok(Some(action));
        }
        let text = if self.is_json { text } else { uncommented(text) };
        if text.is_empty() && !self.is_json {
            return Ok(None);
        }
        // A list may be numbered, as in "12. A->C".
        let number = |word: &str| word.strip_suffix(['.', ')', ':'])?.parse::<u64>().ok();
        let numbered = text.split_once([' ', '\t']).filter(|&(word, _)| number(word).is_some());
        let mut read = |text: &str| {
            self.exactly(state, text).map_or_else(|| self.instance.read_action(state, text), Ok)
        };
        read(text).or_else(|why| numbered.map_or(Err(why), |(_, rest)| read(rest.trim()))).map(Some)
    }

    /// The legal action that is written just so; of several, the best for the objective.
    fn exactly(&mut self, state: &DynState<'p>, text: &str) -> Option<DynAction<'p>> {
        with_problem!(self.erased, problem => {
            let mut best = None;
            moves::actions(problem, state, |action| {
                self.name.clear();
                if self.instance.write_action(&mut self.name, &action).is_ok() && self.name == text {
                    let cost = moves::cost(problem, state, &action);
                    self.has_chosen |= best.is_some();
                    if best.as_ref().is_none_or(|&(_, other)| self.objective.prefers(cost, other)) {
                        best = Some((action, cost));
                    }
                }
            });
            best.map(|(action, _)| action)
        })
    }
}

fn write_text(out: &mut Output, replayed: &Replayed<'_>, nouns: [&str; 2]) -> fmt::Result {
    let Replayed { length, cost, state, .. } = replayed;
    let Some(fault) = &replayed.fault else {
        return out.finding(GOOD, "valid", &words::reached(*length, *cost, nouns));
    };
    out.finding(BAD, "invalid", &fault.to_string())?;
    let which = match length {
        0 => "The start".to_owned(),
        _ if cost.to_f64() == 0.0 => format!("After {}, the state", words::counted(length, nouns)),
        _ => format!("After {}, the state", words::length_and_cost(*length, *cost, nouns)),
    };
    let goal = if replayed.reaches_goal { "a goal" } else { "not a goal" };
    writeln!(out.printable(), "{which} is {goal}: {}", words::brief(state))
}

const JSON: &str = "the JSON of a solution";

/// A solution in a file: the JSON of `solve`, or one action a line, which gives only the actions.
#[derive(Default, Deserialize)]
struct Saved<'a> {
    puzzle: Option<String>,
    objective: Option<String>,
    status: Option<String>,
    start: Option<String>,
    length: Option<u64>,
    cost: Option<f64>,
    steps: Option<IgnoredAny>,
    /// Each is a string. Without these, each line is an action.
    #[serde(borrow)]
    actions: Option<Vec<&'a RawValue>>,
}

/// One action's text, and the part of the source that holds it.
type SavedAction<'a> = (Cow<'a, str>, &'a str);

#[derive(Deserialize)]
struct Version {
    format_version: Option<u64>,
}

impl<'a> Saved<'a> {
    fn read(source: &'a Source, puzzle: &str) -> Parsed<Self> {
        // An action's own text may open with a bracket, but hardly with a bracket and a quote.
        let first = source.lines().next().unwrap_or_default();
        let opens = |bracket: char, close: char| {
            let rest = first.strip_prefix(bracket).map(str::trim_start);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', close]))
        };
        let saved = if opens('{', '}') {
            Self::from_object(source, puzzle)?
        } else if opens('[', ']') {
            Self { actions: Some(source.json(JSON)?), ..Self::default() }
        } else {
            Self::default()
        };
        match saved.actions.iter().flatten().find(|action| unquote(action).is_none()) {
            Some(stray) => Err(source.error(stray.get(), "an action must be a string")),
            None => Ok(saved),
        }
    }

    fn from_object(source: &'a Source, puzzle: &str) -> Parsed<Self> {
        let refuse = |message: &str| Err(source.error("", message));
        let Version { format_version } = source.json(JSON)?;
        if let Some(it) = format_version.filter(|&it| it > FORMAT_VERSION) {
            return refuse(&format!("its format is version {it}, which needs a newer release"));
        }
        let fields: Self = source.json(JSON)?;
        if let Some(other) = fields.puzzle.as_ref().filter(|&other| other != puzzle) {
            return refuse(&format!("it is a solution of {other}, not of {puzzle}"));
        }
        if let Some(status @ ("unsolvable" | "stopped")) = fields.status.as_deref() {
            return refuse(&format!("it holds no solution: its status is {status}"));
        }
        if fields.steps.is_some() {
            return refuse("it holds only a stretch of a solution; solve without --steps");
        }
        if fields.actions.is_none() {
            return refuse("it has no `actions`; solve without --summary");
        }
        if let (Some(other), None) = (&fields.objective, fields.objective()) {
            return refuse(&format!("there is no objective `{other}`"));
        }
        Ok(fields)
    }

    fn objective(&self) -> Option<Objective> {
        OBJECTIVES.iter().find(|it| Some(it.0) == self.objective.as_deref()).map(|it| it.1)
    }

    /// The actions. Lines keep their comments, since only the puzzle knows if a `#` is data.
    fn entries(&self, source: &'a Source) -> Box<dyn Iterator<Item = SavedAction<'a>> + '_> {
        if let Some(listed) = &self.actions {
            return Box::new(listed.iter().filter_map(|&it| Some((unquote(it)?, it.get()))));
        }
        let lines = source.text().lines().map(str::trim).filter(|line| !line.is_empty());
        Box::new(lines.map(|line| (line.into(), line)))
    }
}

fn unquote(action: &RawValue) -> Option<Cow<'_, str>> {
    let plain = serde_json::from_str(action.get()).map(Cow::Borrowed);
    plain.or_else(|_| serde_json::from_str(action.get()).map(Cow::Owned)).ok()
}
