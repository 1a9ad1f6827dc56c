//! `count`.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use serde_json::{Number, json};

use super::{Context, write_aside, write_finding};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::json::{Object, write_actions};
use crate::cli::options::{Aim, Format, Formatting, Limits};
use crate::cli::output::{GOOD, Output, UNSURE};
use crate::cli::present::{action_text, state_text};
use crate::cli::watch::Watch;
use crate::cli::{Present, words};
use crate::problem::SolutionOf;
use crate::{Search, Stats, StopReason};

/// Count the solutions that repeat no state, or list them
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Count {
    /// Only the optimal solutions
    #[arg(long = "best", id = ".best")]
    best: bool,
    /// Print each solution as it is found
    #[arg(long = "list", id = ".list")]
    list: bool,
    #[command(flatten)]
    pub(super) aim: Aim,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    formatting: Formatting,
}

/// The result, as plain data.
struct Tally {
    digits: String,
    stopped_by: Option<StopReason>,
    stats: Stats,
}

impl Count {
    pub(super) fn run<P: Present>(&self, problem: &P, context: &Context) -> Ending {
        if self.aim.objective.is_some() && !self.best {
            return Err(Failure::new(
                "--objective says which solutions are best, so it needs --best",
            ));
        }
        let search = self.limits.search().objective(context.objective);
        if self.list {
            return self.stream(problem, search, context);
        }
        let count = Watch::over(&search, |search| {
            if self.best { search.count_best(problem) } else { search.count(problem) }
        })?;
        let tally = Tally {
            digits: count.to_string(),
            stopped_by: count.stopped_by(),
            stats: count.stats(),
        };
        Output::print(|out| match self.formatting.format {
            Format::Text => {
                context.write_heading(out).and_then(|()| self.write_text(out, context, &tally))
            }
            Format::Json => self.end_json(context.begin_json(out)?, context, &tally),
        })?;
        Ok(Exit::incomplete_unless(count.is_complete()))
    }

    fn stream<P: Present>(&self, problem: &P, search: Search, context: &Context) -> Ending {
        // On a terminal the solutions are their own progress, and each is shown when it is found.
        let is_live = io::stdout().is_terminal();
        let (search, _watch) = Watch::begin(search, !is_live);
        let mut solutions =
            if self.best { search.best_solutions(problem) } else { search.solutions(problem) }?;
        let has_many_starts = problem.starts().into_iter().nth(1).is_some();
        let (mut count, mut failure) = (0_u64, None);

        Output::print(|out| {
            let found = solutions
                .by_ref()
                .map_while(|next| next.map_err(|error| failure = Some(error)).ok());
            let mut found = found.inspect(|_| count += 1);
            let object = match self.formatting.format {
                Format::Json => Some(write_list(context.begin_json(out)?, problem, found)?),
                Format::Text => {
                    context.write_heading(out)?;
                    found.try_for_each(|solution| {
                        write_line(out, problem, &solution, has_many_starts)?;
                        if is_live { out.flush() } else { Ok(()) }
                    })?;
                    None
                }
            };
            let stopped_by =
                solutions.stopped_by().or(failure.as_ref().map(|_| StopReason::Incomplete));
            let tally = Tally { digits: count.to_string(), stopped_by, stats: solutions.stats() };
            match object {
                Some(object) => self.end_json(object, context, &tally),
                None if failure.is_some() => Ok(()),
                None => out.write_char('\n').and_then(|()| self.write_text(out, context, &tally)),
            }
        })?;
        failure.map_or(Ok(Exit::incomplete_unless(solutions.stopped_by().is_none())), |error| {
            Err(error.into())
        })
    }

    fn write_text(&self, out: &mut Output, context: &Context, tally: &Tally) -> fmt::Result {
        let kind = if self.best { format!("{} ", context.objective) } else { String::new() };
        let nouns = ["solution", "solutions"].map(|noun| format!("{kind}{noun}"));
        let count = words::counted(&tally.digits, [&nouns[0], &nouns[1]]);
        match tally.stopped_by {
            None => write_finding(out, GOOD, "complete", &format!("{count}.")),
            Some(reason) => write_finding(
                out,
                UNSURE,
                "incomplete",
                &format!("at least {count}.\n{}", words::stop(reason)),
            ),
        }?;
        write_aside(out, &words::work(tally.stats))
    }

    fn end_json(&self, mut object: Object<'_>, context: &Context, tally: &Tally) -> fmt::Result {
        object.fields(&json!({
            "objective": self.best.then_some(context.objective),
            "count": tally.digits.parse::<Number>().map_err(|_| fmt::Error)?,
            "complete": tally.stopped_by.is_none(),
            "stopped_by": tally.stopped_by,
            "stats": tally.stats,
        }))?;
        object.end()
    }
}

fn write_line<P: Present>(
    out: &mut Output,
    problem: &P,
    solution: &SolutionOf<P>,
    with_start: bool,
) -> fmt::Result {
    let start = with_start.then(|| state_text(problem, solution.start()));
    let mut gap = "";
    for word in
        start.into_iter().chain(solution.actions().map(|action| action_text(problem, &action)))
    {
        let quote = if word.contains(' ') { "\"" } else { "" };
        [std::mem::replace(&mut gap, " "), quote, &word, quote]
            .iter()
            .try_for_each(|part| out.write_str(part))?;
    }
    out.write_str(if gap.is_empty() { "(no moves)\n" } else { "\n" })
}

/// Writes `solutions`, and then `starts`: where each run of them begins, and how long the run is.
fn write_list<'a, P: Present>(
    mut object: Object<'a>,
    problem: &P,
    solutions: impl Iterator<Item = SolutionOf<P>>,
) -> Result<Object<'a>, fmt::Error> {
    let (out, mut runs) = (object.key("solutions")?, Vec::<(P::State, u64)>::new());
    for solution in solutions {
        out.write_str(if runs.is_empty() { "[\n    " } else { ",\n    " })?;
        write_actions(out, problem, solution.actions())?;
        match runs.last_mut() {
            Some((start, length)) if start == solution.start() => *length += 1,
            _ => runs.push((solution.start().clone(), 1)),
        }
    }
    out.write_str(if runs.is_empty() { "[]" } else { "\n  ]" })?;
    let runs = runs
        .iter()
        .map(|(start, length)| json!({ "start": state_text(problem, start), "solutions": length }));
    object.fields(&json!({ "starts": runs.collect::<Vec<_>>() }))?;
    Ok(object)
}
