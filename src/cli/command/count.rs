//! `count`.

use std::fmt::{self, Write};

use serde::Serialize;

use super::listing::{Listed, SolutionStream};
use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit};
use crate::cli::json::Object;
use crate::cli::options::Options;
use crate::cli::output::Output;
use crate::cli::words;
use crate::{Count, Objective, Stats, StopReason};

/// The result of counting or of listing.
struct Tally {
    digits: String,
    stopped_by: Option<StopReason>,
    stats: Stats,
}

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = context;
    if options.has("list") {
        return list(context, out);
    }
    let count = context.run(|it| instance.count(it, options.has("best")), Count::stopped_by)?;
    let total = Tally {
        digits: count.to_u128().map_or_else(|| count.to_string(), |small| small.to_string()),
        stopped_by: count.stopped_by(),
        stats: count.stats(),
    };
    context.print(out, Some(count.explanation()), &mut |body| match body {
        Body::Text(out) => total.write_text(out, options),
        Body::Json(object) => total.write_json(object, options),
    })?;
    Ok(Exit::incomplete_unless(count.is_complete()))
}

pub(super) fn unanswered(object: &mut Object<'_>, options: &Options<'_>) -> fmt::Result {
    let stopped_by = Some(StopReason::Memory);
    Tally { digits: "0".to_owned(), stopped_by, stats: Stats::default() }
        .write_json(object, options)
}

fn list(context: &Context<'_>, out: &mut Output) -> Ending {
    let (options, erased) = (context.options, context.instance.erased());
    let kind = if options.has("best") { Listed::Best } else { Listed::All };
    let mut stream = SolutionStream::begin(context, &erased, kind)?;
    context.print(out, Some(&stream.plan()), &mut |body| match body {
        Body::Text(out) => write_lines(out, &mut stream, options),
        Body::Json(object) => write_list(object, &mut stream, options),
    })?;
    let exit = Exit::incomplete_unless(stream.stopped_by().is_none());
    stream.end(exit)
}

fn write_lines(
    out: &mut Output,
    stream: &mut SolutionStream<'_, '_>,
    options: &Options<'_>,
) -> fmt::Result {
    while let Some(solution) = stream.next() {
        stream.write_actions(out, &*solution)?;
        stream.end_line(out)?;
    }
    if stream.error.is_some() {
        return Ok(());
    }
    out.write_char('\n')?;
    Tally::of(stream).write_text(out, options)
}

/// Solutions in a row that begin at one start.
#[derive(Serialize)]
struct SameStart {
    start: String,
    solutions: u64,
}

fn write_list(
    object: &mut Object<'_>,
    stream: &mut SolutionStream<'_, '_>,
    options: &Options<'_>,
) -> fmt::Result {
    let mut starts = Vec::<SameStart>::new();
    object.open("solutions", "[")?;
    while let Some(solution) = stream.next() {
        solution.write_json(object.item()?, 0..solution.length())?;
        match starts.last_mut() {
            Some(last) if !stream.has_many_starts || last.start == solution.start() => {
                last.solutions += 1;
            }
            _ => starts.push(SameStart { start: solution.start(), solutions: 1 }),
        }
    }
    object.close("]")?;
    object.list("starts", &starts)?;
    Tally::of(stream).write_json(object, options)
}

impl Tally {
    fn of(stream: &SolutionStream<'_, '_>) -> Self {
        Self {
            digits: stream.count.to_string(),
            stopped_by: stream.stopped_by(),
            stats: stream.stats(),
        }
    }

    fn write_text(&self, out: &mut Output, options: &Options<'_>) -> fmt::Result {
        let distinct = if options.has("distinct") { "distinct " } else { "" };
        let best = match options.purpose.objective {
            best if options.has("best") && best != Objective::Any => format!("{best} "),
            _ => String::new(),
        };
        let least = if self.stopped_by.is_some() { "at least " } else { "" };
        let (count, plural) =
            (words::number(&self.digits), if self.digits == "1" { "" } else { "s" });
        out.extent(&format!("{least}{count} {distinct}{best}solution{plural}"), self.stopped_by)?;
        out.aside(&words::work(self.stats))
    }

    fn write_json(&self, object: &mut Object<'_>, options: &Options<'_>) -> fmt::Result {
        object.field("objective", &options.has("best").then_some(options.purpose.objective))?;
        object.key("count")?.write_str(&self.digits)?;
        object.field("count_text", &self.digits)?;
        object.extent(self.stopped_by, self.stats)
    }
}
