//! `solve`.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use super::listing::{Listed, SolutionStream};
use super::verify;
use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::instance::Solved;
use crate::cli::json::{Object, write_value};
use crate::cli::monitor::Monitor;
use crate::cli::options::{Format, Options};
use crate::cli::output::{self, BAD, GOOD, Output, UNSURE};
use crate::cli::verdict::Verdict;
use crate::cli::{View, file, large, page, words};
use crate::{Objective, Status};

/// On a terminal or beside a page, text of more steps than this is cut short, and so is JSON of
/// more than the second. Nobody waits for those.
const MOST_STEPS: [u64; 2] = [1_000_000, 1_000_000_000];
/// The steps that are shown then.
const FIRST_STEPS: u64 = 100;

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = *context;
    if let Some(wanted) = options.get("top") {
        return top(context, wanted, out);
    }
    let erased = options.path("improve").map(|path| (instance.erased(), path));
    let solved = match &erased {
        Some((erased, path)) => {
            let known = verify::read_solution(context, erased, path)?;
            Monitor::over(context.search, |search| erased.presenter.improve(search, &known))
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
    let drawn = if is_drawn { draw(context, &solved, &view) } else { Ok(()) };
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
    Verdict::out_of_memory().write_json(object, options.purpose.objective)?;
    object.key("actions")?.write_str("[]")
}

fn view(options: &Options<'_>, length: Option<u64>) -> Result<View, Failure> {
    let steps = match (length, options.get::<[u64; 2]>("steps")) {
        (Some(length), Some([from, _])) if from > length.max(1) => {
            let steps = words::counted(length, ["step", "steps"]);
            let why = format!("--steps begins at {from}, but the solution has {steps}");
            return Err(Failure::new(why));
        }
        (Some(length), Some([from, to])) => from - 1..to.min(length),
        _ => 0..length.unwrap_or(0),
    };
    Ok(View { steps, is_stretch: options.has("steps"), is_full: options.has("full") })
}

fn draw(context: &Context<'_>, solved: &Solved<'_>, view: &View) -> Result<(), Failure> {
    let (instance, subject) = (context.instance, &context.subject());
    if let Some(path) = context.options.path("html") {
        let result = (solved, context.objective());
        file::write_text(&path, &page::solve::page(instance, subject, result, view.steps()))?;
    }
    let Some(path) = context.options.path("svg") else { return Ok(()) };
    file::write_text(&path, &page::solve::picture(instance, subject, solved, view.steps()))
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
    let (objective, instance) = (context.objective(), context.instance);
    let claim = verdict.claim(objective, instance.nouns(), instance.describe_goal());
    out.finding(verdict.style(objective), &verdict.word(objective), &claim)?;
    if let Some(reason) = verdict.stopped_by {
        writeln!(out, "{}", words::stop(reason))?;
    }
    if objective != Objective::Longest {
        large::write_advice(out, context, verdict.stopped_by, "--strategy bfs --work-dir DIR")?;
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
    verdict.write_json(object, context.objective())?;
    let Some(solution) = solution else {
        object.extend(&context.instance.unsolved_fields())?;
        return view.map_or(Ok(()), |_| object.key("actions")?.write_str("[]"));
    };
    if let Some(view) = view.filter(|it| it.is_stretch() || it.steps.end < solution.length()) {
        let (from, to) = (view.steps.start + 1, view.steps.end);
        write!(object.key("steps")?, r#"{{"from":{from},"to":{to}}}"#)?;
    }
    object.extend(&solution.fields())?;
    view.map_or(Ok(()), |view| solution.write_json(object.key("actions")?, view.steps()))
}

/// `--top`: the cheapest solutions, each printed when it is found.
fn top(context: &Context<'_>, wanted: u64, out: &mut Output) -> Ending {
    let erased = context.instance.erased();
    let mut stream = SolutionStream::begin(context, &erased, Listed::Cheapest(wanted))?;
    context.print(out, Some(&stream.plan()), &mut |body| match body {
        Body::Text(out) => write_top_text(out, context, &mut stream, wanted),
        Body::Json(object) => write_top_json(object, context, &mut stream),
    })?;
    let exit = Exit::of(top_status(&stream));
    stream.end(exit)
}

fn write_top_text(
    out: &mut Output,
    context: &Context<'_>,
    stream: &mut SolutionStream<'_, '_>,
    wanted: u64,
) -> fmt::Result {
    while let Some(solution) = stream.next() {
        let nouns = context.instance.nouns();
        let size = words::length_and_cost(solution.length(), solution.cost(), nouns);
        write!(out, "{}. {size}", stream.count)?;
        if !context.options.has("summary") {
            out.write_str(": ")?;
            stream.write_actions(out, &*solution)?;
        }
        stream.end_line(out)?;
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
        Status::Unsolvable => (BAD, "no solution exists.".to_owned()),
        Status::Stopped => (UNSURE, "no solution was found, though one may exist.".to_owned()),
        _ if reason.is_none() && stream.count < wanted => {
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
    stream: &mut SolutionStream<'_, '_>,
) -> fmt::Result {
    let mut best = None;
    object.field("objective", &context.objective())?;
    object.open("solutions", "[")?;
    while let Some(solution) = stream.next() {
        best.get_or_insert((solution.length(), solution.cost()));
        let out = object.item()?;
        write!(out, r#"{{"length":{},"cost":"#, solution.length())?;
        write_value(out, &solution.cost())?;
        out.write_str(r#","start":"#)?;
        write_value(out, &solution.start())?;
        if !context.options.has("summary") {
            out.write_str(r#","actions":"#)?;
            solution.write_json(out, 0..solution.length())?;
        }
        out.write_char('}')?;
    }
    object.close("]")?;
    object.field("status", &top_status(stream))?;
    object.field("length", &best.map(|(length, _)| length))?;
    object.field("cost", &best.map(|(_, cost)| cost))?;
    object.field("stopped_by", &stream.stopped_by())?;
    object.field("stats", &stream.stats())
}

/// The first solution that comes is proved to be the cheapest.
fn top_status(stream: &SolutionStream<'_, '_>) -> Status {
    match (stream.count, stream.stopped_by()) {
        (0, None) => Status::Unsolvable,
        (0, Some(_)) => Status::Stopped,
        _ => Status::Optimal,
    }
}
