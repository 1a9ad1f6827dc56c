//! `solve`.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use itertools::Itertools;

use super::count::SolutionStream;
use super::verify;
use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::format::{Object, fields, write_value};
use crate::cli::input::Source;
use crate::cli::instance::{Solved, Verdict};
use crate::cli::options::{Format, Options};
use crate::cli::output::{self, BAD, GOOD, Output, UNSURE};
use crate::cli::{View, page, words};
use crate::{Objective, Status};

/// On a terminal or beside a page, text of more steps than this is cut short, and so is JSON of
/// more than the second. Nobody waits for those.
const MOST_STEPS: [u64; 2] = [1_000_000, 1_000_000_000];
/// The steps that are shown then.
const FIRST_STEPS: u64 = 100;

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = *context;
    if options.has("top") {
        return top(context, out);
    }
    let solved = match options.path("improve") {
        Some(path) => {
            let known = verify::read_solution(context, &Source::read(path)?)?;
            Monitor::over(context.search, |search| instance.improve(search, &known))
        }
        None => context.run(|search| instance.solve(search), |it| it.verdict.stopped_by),
    }?;
    let length = solved.verdict.length.unwrap_or(0);
    let mut view = view(options, solved.verdict.length)?;
    let is_drawn = options.has_any(&["html", "svg"]);
    if is_drawn {
        Output::set_fallback(|out| print(context, out, &solved, None).map_err(|_| fmt::Error));
    }
    // A file that cannot be written does not cost the result.
    let drawn = if is_drawn { page::solve::write(context, &solved, view.steps()) } else { Ok(()) };
    let is_cut = length > MOST_STEPS[usize::from(options.format == Format::Json)]
        && options.format != Format::Line
        && !options.has_any(&["summary", "steps", "full"])
        && (is_drawn || io::stdout().is_terminal());
    if is_cut {
        view.steps.end = FIRST_STEPS;
    }
    print(context, out, &solved, (!options.has("summary")).then_some(&view))?;
    if is_cut {
        output::note(&format!(
            "These are the first {FIRST_STEPS} of {}. --steps FROM..TO shows others. For all of \
             them, send the output to a file or a pipe, without --html or --svg.",
            words::counted(length, instance.nouns())
        ));
    }
    drawn.map(|()| Exit::of(solved.verdict.status))
}

pub(super) fn unanswered(object: &mut Object<'_>, options: &Options<'_>) -> fmt::Result {
    Verdict::out_of_memory().write_json(object, options.objective)?;
    object.key("actions")?.write_str("[]")
}

fn view(options: &Options<'_>, length: Option<u64>) -> Result<View, Failure> {
    let steps = match (length, options.get::<[u64; 2]>("steps")) {
        (Some(length), Some([from, _])) if from > length.max(1) => {
            let steps = words::counted(length, ["step", "steps"]);
            return Err(format!("--steps begins at {from}, but the solution has {steps}").into());
        }
        (Some(length), Some([from, to])) => from - 1..to.min(length),
        _ => 0..length.unwrap_or(0),
    };
    Ok(View { steps, is_stretch: options.has("steps"), is_full: options.has("full") })
}

/// With no view, it prints a summary.
fn print(
    context: &Context<'_>,
    out: &mut Output,
    solved: &Solved<'_>,
    view: Option<&View>,
) -> Result<(), Failure> {
    if context.options.format == Format::Line {
        let end = solved.solution.as_ref().map(|solution| solution.end());
        let line = end.unwrap_or_else(|| solved.verdict.status.to_string());
        return out.print(|out| writeln!(out.printable(), "{line}"));
    }
    context.print(out, Some(&solved.plan), &mut |body| match body {
        Body::Text(out) => write_text(out, context, solved, view),
        Body::Json(object) => write_json(object, context, solved, view),
    })
}

fn write_text(
    out: &mut Output,
    context: &Context<'_>,
    Solved { verdict, solution, .. }: &Solved<'_>,
    view: Option<&View>,
) -> fmt::Result {
    let (objective, instance) = (context.options.objective, context.instance);
    let claim = verdict.claim(objective, instance);
    out.finding(verdict.style(objective), &verdict.word(objective), &claim)?;
    if let Some(reason) = verdict.stopped_by {
        writeln!(out, "{}", words::stop(reason))?;
    }
    if objective != Objective::Longest {
        out.write_str(&context.advice(verdict.stopped_by, "--strategy bfs --work-dir DIR"))?;
    }
    out.aside(&format!("{}: {}", verdict.strategy, words::work(verdict.stats)))?;
    let Some(solution) = solution else { return Ok(()) };
    if let Some(view) = view {
        out.write_char('\n')?;
        return solution.write_text(out, view);
    }
    let summary = solution.summary();
    if summary.is_empty() { Ok(()) } else { write!(out.printable(), "\n{summary}") }
}

fn write_json(
    object: &mut Object<'_>,
    context: &Context<'_>,
    Solved { verdict, solution, .. }: &Solved<'_>,
    view: Option<&View>,
) -> fmt::Result {
    verdict.write_json(object, context.options.objective)?;
    let Some(solution) = solution else {
        object.extend(&context.instance.unsolved_fields())?;
        return view.map_or(Ok(()), |_| object.key("actions")?.write_str("[]"));
    };
    if let Some(view) = view.filter(|it| it.is_stretch() || it.steps.end < solution.length()) {
        object.field("steps", &fields! { from: view.steps.start + 1, to: view.steps.end })?;
    }
    object.extend(&solution.fields())?;
    view.map_or(Ok(()), |view| solution.write_json(object.key("actions")?, view.steps()))
}

/// `--top`: the cheapest solutions, each printed when it is found.
fn top(context: &Context<'_>, out: &mut Output) -> Ending {
    let erased = context.instance.erased();
    let mut stream = SolutionStream::begin(context, &erased)?;
    context.print(out, Some(&stream.plan()), &mut |body| match body {
        Body::Text(out) => write_top_text(out, context, &mut stream),
        Body::Json(object) => write_top_json(object, context, &mut stream),
    })?;
    let exit = Exit::of(top_status(&stream));
    stream.end(exit)
}

fn write_top_text(
    out: &mut Output,
    context: &Context<'_>,
    stream: &mut SolutionStream<'_>,
) -> fmt::Result {
    while let Some(solution) = stream.next() {
        let nouns = context.instance.nouns();
        let size = words::length_and_cost(solution.length(), solution.cost(), nouns);
        let listed = Some(&*solution).filter(|_| !context.options.has("summary"));
        write!(out, "{}. {size}{}", stream.count, listed.map_or("", |_| ": "))?;
        stream.write_line(out, listed)?;
    }
    if stream.error.is_some() {
        return Ok(());
    }
    let found = match stream.count {
        1 => "the cheapest solution".to_owned(),
        count => format!("the {} cheapest solutions", words::number(count)),
    };
    let (status, reason) = (top_status(stream), stream.stopped_by());
    let (style, claim) = match status {
        Status::Unsolvable => (BAD, words::unsolved(status).to_owned()),
        Status::Stopped => (UNSURE, words::unsolved(status).to_owned()),
        _ if reason.is_none() && stream.count < stream.most => {
            (GOOD, format!("{found}. There are no more."))
        }
        _ => (GOOD, format!("{found}.")),
    };
    out.write_str(if stream.count > 0 { "\n" } else { "" })?;
    out.finding(style, &status.to_string(), &claim)?;
    reason.iter().try_for_each(|&reason| writeln!(out, "{}", words::stop(reason)))?;
    out.aside(&words::work(stream.stats()))
}

fn write_top_json(
    object: &mut Object<'_>,
    context: &Context<'_>,
    stream: &mut SolutionStream<'_>,
) -> fmt::Result {
    let mut best = None;
    object.field("objective", &context.options.objective)?;
    object.open("solutions", "[")?;
    while let Some(solution) = stream.next() {
        let (length, cost) = (solution.length(), solution.cost());
        best.get_or_insert((length, cost));
        let mut record = fields! { length, cost, start: solution.start() };
        if !context.options.has("summary") {
            record.put("actions", &solution.actions_from(0).collect_vec());
        }
        write_value(object.item()?, &record)?;
    }
    object.close("]")?;
    object.field("status", &top_status(stream))?;
    object.field("length", &best.map(|(length, _)| length))?;
    object.field("cost", &best.map(|(_, cost)| cost))?;
    object.field("stopped_by", &stream.stopped_by())?;
    object.field("stats", &stream.stats())
}

/// The first solution that comes is proved to be the cheapest.
fn top_status(stream: &SolutionStream<'_>) -> Status {
    match (stream.count, stream.stopped_by()) {
        (0, None) => Status::Unsolvable,
        (0, Some(_)) => Status::Stopped,
        _ => Status::Optimal,
    }
}
