//! `count` and `solve --top`: many solutions, counted or printed as they are found.

use std::cell::RefCell;
use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Extent, Object, fields, write_value};
use crate::cli::instance::{Known, with_problem};
use crate::cli::options::Options;
use crate::cli::output::{BAD, FAINT, GOOD, Output, UNSURE};
use crate::cli::words;
use crate::compare::Amount;
use crate::problem::cost::sealed::Sealed;
use crate::{Count, Error, Explanation, Objective, SearchProblem, Stats, Status, StopReason};

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = context;
    if options.has("list") {
        return list(context, out);
    }
    let count = context.run(|it| instance.count(it, options.has("best")), Count::stopped_by)?;
    let digits = count.to_u128().map_or_else(|| count.to_string(), |small| small.to_string());
    let extent = (count.stopped_by(), count.stats());
    context.print(out, Some(count.explanation()), &mut |body| match body {
        Body::Text(out) => write_text(out, options, &digits, extent),
        Body::Json(object) => write_json(object, options, &digits, extent),
    })?;
    Ok(Exit::incomplete_unless(count.is_complete()))
}

pub(super) fn unanswered(object: &mut Object<'_>, options: &Options<'_>) -> fmt::Result {
    write_json(object, options, "0", (Some(StopReason::Memory), Stats::default()))
}

fn write_text(out: &mut Output, options: &Options<'_>, count: &str, end: Extent) -> fmt::Result {
    let distinct = if options.has("distinct") { "distinct " } else { "" };
    let is_ranked = options.has("best") && options.objective != Objective::Any;
    let best = if is_ranked { format!("{} ", options.objective) } else { String::new() };
    let noun = format!("{distinct}{best}solution");
    let found = words::counted(count, [&noun, &format!("{noun}s")]);
    let found = match end.0 {
        Some(_) if count == "0" => format!("no {noun} so far"),
        Some(_) => format!("at least {found}"),
        None => found,
    };
    out.extent(&found, end.0)?;
    out.styled_line(FAINT, &words::work(end.1))
}

fn write_json(to: &mut Object<'_>, options: &Options<'_>, count: &str, end: Extent) -> fmt::Result {
    to.field("objective", &options.has("best").then_some(options.objective))?;
    to.key("count")?.write_str(count)?;
    to.field("count_text", count)?;
    to.extent(end)
}

/// Prints the solutions that the options ask for: all, the best, or those of `--top` in order of
/// cost. It goes through boxes, since most of its time goes to writing text.
pub(super) fn list(context: &Context<'_>, out: &mut Output) -> Ending {
    let (top, is_alone) = (context.options.get("top"), context.place.is_none());
    let is_live = is_alone && io::stdout().is_terminal();
    let monitor = is_alone.then(|| Monitor::begin(context.search, !is_live));
    let search = monitor.as_ref().map_or(context.search, |monitor| &monitor.search);
    with_problem!(context.instance.erased(), problem => {
        let solutions = match top {
            Some(_) => search.cheapest_solutions(problem),
            None if context.options.has("best") => search.best_solutions(problem),
            None => search.solutions(problem),
        }?;
        let (plan, current) = (solutions.explanation().clone(), Listed::default());
        let has_many_starts = problem.starts().into_iter().nth(1).is_some();
        let solutions = RefCell::new(solutions);
        let stats = &|| solutions.borrow().stats();
        let next = &mut || {
            let mut solutions = solutions.borrow_mut();
            let found = solutions.next().map(|found| found.map(|it| (it.cost().key(), it)));
            let found = found.map(|found| found.map(|(key, it)| it.with_cost(key)));
            (found, solutions.stopped_by())
        };
        Listing { context, next, stats, top, current, has_many_starts, is_live }.print(out, &plan)
    })
}

struct Listing<'a, 'p> {
    context: &'a Context<'a>,
    next: &'a mut dyn FnMut() -> (Option<Result<Known<'p>, Error>>, Option<StopReason>),
    /// It reads the clock, so it is called only at the end.
    stats: &'a dyn Fn() -> Stats,
    top: Option<u64>,
    current: Listed,
    has_many_starts: bool,
    /// On a terminal the solutions are their own progress, and each is shown when it is found.
    is_live: bool,
}

/// The text of the latest solution, in buffers that the next one takes over.
#[derive(Default)]
struct Listed {
    /// Counted from 1.
    number: u64,
    start: String,
    actions: Vec<String>,
    stopped_by: Option<StopReason>,
    /// What ended the listing after it.
    error: Option<Error>,
}

impl Listing<'_, '_> {
    fn print(mut self, out: &mut Output, plan: &Explanation) -> Ending {
        self.context.print(out, Some(plan), &mut |body| match (body, self.top) {
            (Body::Text(out), None) => self.write_text(out),
            (Body::Json(object), None) => self.write_json(object),
            (Body::Text(out), Some(_)) => self.write_top_text(out),
            (Body::Json(object), Some(_)) => self.write_top_json(object),
        })?;
        match self.current.error {
            Some(error) => Err(error.into()),
            None if self.top.is_some() => Ok(Exit::of(self.top_status())),
            None => Ok(Exit::incomplete_unless(self.current.stopped_by.is_none())),
        }
    }

    /// Makes the next solution the current one, and gives its length and cost.
    fn advance(&mut self) -> Option<(u64, Amount)> {
        let (instance, current) = (self.context.instance, &mut self.current);
        let (found, stopped_by) = (Some(current.number) != self.top).then(&mut self.next)?;
        current.stopped_by = stopped_by;
        let found = found?.and_then(|it| Ok((instance.cost(it.cost())?, it)));
        let Ok((cost, solution)) = found.map_err(|error| current.error = Some(error)) else {
            current.stopped_by.get_or_insert(StopReason::Incomplete);
            return None;
        };
        if self.has_many_starts || current.number == 0 {
            current.start = instance.state_text(solution.start());
        }
        current.number += 1;
        current.actions.resize(solution.length() as usize, String::new());
        for (text, action) in current.actions.iter_mut().zip(solution.actions()) {
            text.clear();
            let _ = instance.write_action(text, &action);
        }
        Some((solution.length(), cost))
    }

    /// The first solution that comes is proved to be the cheapest.
    fn top_status(&self) -> Status {
        match (self.current.number, self.current.stopped_by) {
            (0, None) => Status::Unsolvable,
            (0, Some(_)) => Status::Stopped,
            _ => Status::Optimal,
        }
    }

    /// Ends a line with the current actions, after their start if there are several.
    fn write_line(&self, out: &mut Output) -> fmt::Result {
        let Listed { start, actions, .. } = &self.current;
        if !self.context.options.has("summary") {
            let (mut out, mut gap) = (out.printable(), "");
            for word in self.has_many_starts.then_some(start).into_iter().chain(actions) {
                out.write_str(std::mem::replace(&mut gap, " "))?;
                if word.contains(' ') { write!(out, "\"{word}\"") } else { out.write_str(word) }?;
            }
            out.write_str(if gap.is_empty() { "(no moves)" } else { "" })?;
        }
        out.write_char('\n')?;
        if self.is_live { out.flush() } else { Ok(()) }
    }

    fn write_text(&mut self, out: &mut Output) -> fmt::Result {
        while self.advance().is_some() {
            self.write_line(out)?;
        }
        let Listed { number, stopped_by, error: None, .. } = self.current else { return Ok(()) };
        out.write_char('\n')?;
        write_text(out, self.context.options, &number.to_string(), (stopped_by, (self.stats)()))
    }

    fn write_json(&mut self, object: &mut Object<'_>) -> fmt::Result {
        // Each start, and how many solutions in a row begin there.
        let mut starts = Vec::<(String, u64)>::new();
        object.open("solutions", "[")?;
        while self.advance().is_some() {
            write_value(object.item()?, &self.current.actions)?;
            match starts.last_mut() {
                Some((start, solutions)) if *start == self.current.start => *solutions += 1,
                _ => starts.push((self.current.start.clone(), 1)),
            }
        }
        object.close("]")?;
        let starts = starts.iter().map(|(start, solutions)| fields! { start, solutions });
        object.list("starts", starts)?;
        let Listed { number, stopped_by, .. } = self.current;
        write_json(object, self.context.options, &number.to_string(), (stopped_by, (self.stats)()))
    }

    fn write_top_text(&mut self, out: &mut Output) -> fmt::Result {
        let colon = if self.context.options.has("summary") { "" } else { ": " };
        while let Some((length, cost)) = self.advance() {
            let size = words::length_and_cost(length, cost, self.context.instance.nouns());
            write!(out, "{}. {size}{colon}", self.current.number)?;
            self.write_line(out)?;
        }
        let Listed { number, stopped_by, error: None, .. } = self.current else { return Ok(()) };
        let status = self.top_status();
        let rest = if stopped_by.is_none() && Some(number) < self.top {
            " There are no more."
        } else {
            ""
        };
        let (style, claim) = match status {
            Status::Unsolvable => (BAD, words::unsolved(status).to_owned()),
            Status::Stopped => (UNSURE, words::unsolved(status).to_owned()),
            _ if number == 1 => (GOOD, format!("the cheapest solution.{rest}")),
            _ => (GOOD, format!("the {} cheapest solutions.{rest}", words::number(number))),
        };
        out.write_str(if number > 0 { "\n" } else { "" })?;
        out.finding(style, &status.to_string(), &claim)?;
        out.stop(stopped_by)?;
        out.styled_line(FAINT, &words::work((self.stats)()))
    }

    fn write_top_json(&mut self, object: &mut Object<'_>) -> fmt::Result {
        let mut best = None;
        object.field("objective", &self.context.options.objective)?;
        object.open("solutions", "[")?;
        while let Some((length, cost)) = self.advance() {
            best.get_or_insert((length, cost));
            let mut record = fields! { length, cost, start: self.current.start };
            if !self.context.options.has("summary") {
                record.put("actions", &self.current.actions);
            }
            write_value(object.item()?, &record)?;
        }
        object.close("]")?;
        let (length, cost) = best.unzip();
        let (stopped_by, stats) = (self.current.stopped_by, (self.stats)());
        object.extend(&fields! { status: self.top_status(), length, cost, stopped_by, stats })
    }
}
