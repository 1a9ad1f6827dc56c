//! A solution in a file: the JSON of `solve`, or one action a line.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::Objective;
use crate::cli::input::{InputError, Source};
use crate::cli::json::FORMAT_VERSION;
use crate::cli::options::OBJECTIVES;

/// What a file says. All but the actions come only from JSON.
#[derive(Default)]
pub(super) struct Saved<'a> {
    pub(super) objective: Option<Objective>,
    pub(super) start: Option<String>,
    pub(super) length: Option<u64>,
    pub(super) cost: Option<f64>,
    /// The actions of a JSON list, each a string. Without these, each line is an action.
    listed: Option<Vec<&'a RawValue>>,
}

/// One action's text, and the part of the source that holds it.
pub(super) struct SavedAction<'a> {
    pub(super) text: Cow<'a, str>,
    pub(super) at: &'a str,
}

#[derive(Deserialize)]
struct Version {
    format_version: Option<u64>,
}

#[derive(Deserialize)]
struct SavedFields<'a> {
    puzzle: Option<String>,
    objective: Option<String>,
    status: Option<String>,
    start: Option<String>,
    length: Option<u64>,
    cost: Option<f64>,
    steps: Option<IgnoredAny>,
    #[serde(borrow)]
    actions: Option<Vec<&'a RawValue>>,
}

impl<'a> Saved<'a> {
    pub(super) fn read(source: &'a Source, puzzle: &str) -> Result<Self, InputError> {
        // An action's own text may open with a bracket, but hardly with a bracket and a quote.
        let first = source.lines().next().unwrap_or_default();
        let opens = |bracket: char, close: char| {
            let rest = first.strip_prefix(bracket).map(str::trim_start);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', close]))
        };
        let saved = if opens('{', '}') {
            Self::from_object(source, puzzle)?
        } else if opens('[', ']') {
            Self { listed: Some(parse(source)?), ..Self::default() }
        } else {
            Self::default()
        };
        match saved.listed.iter().flatten().find(|action| unquote(action).is_none()) {
            Some(stray) => Err(source.error(stray.get(), "an action must be a string")),
            None => Ok(saved),
        }
    }

    fn from_object(source: &'a Source, puzzle: &str) -> Result<Self, InputError> {
        let refuse = |message: &str| Err(source.error("", message));
        if let Some(version) =
            parse::<Version>(source)?.format_version.filter(|&v| v > FORMAT_VERSION)
        {
            return refuse(&format!(
                "its format is version {version}, which needs a newer release"
            ));
        }
        let fields: SavedFields<'_> = parse(source)?;
        if let Some(other) = fields.puzzle.filter(|other| other != puzzle) {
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
        let known = OBJECTIVES.iter().find(|it| Some(it.0) == fields.objective.as_deref());
        if let (Some(other), None) = (&fields.objective, known) {
            return refuse(&format!("there is no objective `{other}`"));
        }
        let objective = known.map(|&(_, objective)| objective);
        let SavedFields { start, length, cost, actions: listed, .. } = fields;
        Ok(Self { objective, start, length, cost, listed })
    }

    /// The actions. Lines keep their comments, since only the puzzle knows if a `#` is data.
    pub(super) fn entries(
        &self,
        source: &'a Source,
    ) -> Box<dyn Iterator<Item = SavedAction<'a>> + '_> {
        if let Some(listed) = &self.listed {
            let entry = |action: &&'a RawValue| {
                Some(SavedAction { text: unquote(action)?, at: action.get() })
            };
            return Box::new(listed.iter().filter_map(entry));
        }
        let lines = source.text().lines().map(str::trim).filter(|line| !line.is_empty());
        Box::new(lines.map(|line| SavedAction { text: line.into(), at: line }))
    }

    pub(super) fn is_json(&self) -> bool {
        self.listed.is_some()
    }
}

fn unquote(action: &RawValue) -> Option<Cow<'_, str>> {
    let plain = serde_json::from_str(action.get()).map(Cow::Borrowed);
    plain.or_else(|_| serde_json::from_str(action.get()).map(Cow::Owned)).ok()
}

fn parse<'a, T: Deserialize<'a>>(source: &'a Source) -> Result<T, InputError> {
    // Comments may stand above the JSON and below it.
    let text = source.text();
    let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let begin = source.lines().next().map_or(0, offset);
    let last = source.lines().last().map_or(0, offset);
    let json = &text[begin..text[last..].find('\n').map_or(text.len(), |length| last + length)];

    serde_json::from_str(json).map_err(|error| {
        let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or(&json[json.len()..]);
        let column = (0..error.column()).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        source.error(&line[column..column], format!("this is not the JSON of a solution: {cause}"))
    })
}
