//! `count`.

use std::fmt::{self, Write};

use serde::Serialize;

use super::listing::{Listed, Stream};
use crate::cli::context::Context;
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::json::Object;
use crate::cli::large::HostsOptions;
use crate::cli::options::{
    EachOption, Format, FormatOption, Limits, ObjectiveOption, SymmetryOption, positive,
};
use crate::cli::output::Output;
use crate::cli::words;
use crate::{Objective, Search, Stats, StopReason};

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
    /// Stop at this many solutions
    #[arg(long = "limit", id = ".limit", value_name = "N", value_parser = positive)]
    limit: Option<u64>,
    /// Count classes of solutions under the puzzle's symmetry
    #[arg(long = "distinct", id = ".distinct")]
    distinct: bool,
    #[command(flatten)]
    pub(super) objective: ObjectiveOption,
    #[command(flatten)]
    pub(super) each: EachOption,
    #[command(flatten)]
    symmetry: SymmetryOption,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    pub(super) hosts: HostsOptions,
    #[command(flatten)]
    pub(super) format: FormatOption,
}

/// The result of counting or of listing.
struct Total {
    digits: String,
    stopped_by: Option<StopReason>,
    stats: Stats,
}

impl Count {
    pub(super) fn search(&self) -> Result<Search, Failure> {
        if self.objective.objective.is_some_and(|it| it != Objective::Any) && !self.best {
            return Err(Failure::new(
                "--objective says which solutions are best, so it needs --best",
            ));
        }
        let search = self.limit.into_iter().fold(self.limits.search(), Search::count_limit);
        Ok(search.symmetry(self.symmetry.is_used).distinct(self.distinct))
    }

    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        if self.list {
            return self.stream(context, out);
        }
        let count = context
            .run(|search| context.instance.count(search, self.best), crate::Count::stopped_by)?;
        let total = Total {
            digits: count.to_string(),
            stopped_by: count.stopped_by(),
            stats: count.stats(),
        };
        out.print(|out| match self.format.format {
            Format::Text => {
                context.write_heading(out).and_then(|()| self.write_text(out, context, &total))
            }
            Format::Json => self.end_json(context.begin_json(out)?, context, &total),
        })?;
        Ok(Exit::incomplete_unless(count.is_complete()))
    }

    fn stream(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        let kind = if self.best { Listed::Best } else { Listed::All };
        let erased = context.instance.erased();
        let mut stream = Stream::begin(context, &erased, kind)?;
        out.print(|out| match self.format.format {
            Format::Json => {
                let mut object = context.begin_json(out)?;
                write_list(&mut object, &mut stream)?;
                self.end_json(object, context, &Total::of(&stream))
            }
            Format::Text => {
                context.write_heading(out)?;
                while let Some(solution) = stream.next() {
                    stream.write_actions(out, &*solution)?;
                    stream.end_line(out)?;
                }
                if stream.error.is_some() {
                    return Ok(());
                }
                out.write_char('\n')?;
                self.write_text(out, context, &Total::of(&stream))
            }
        })?;
        let exit = Exit::incomplete_unless(stream.stopped_by().is_none());
        stream.end(exit)
    }

    fn write_text(&self, out: &mut Output, context: &Context<'_>, total: &Total) -> fmt::Result {
        let distinct = if self.distinct { "distinct " } else { "" };
        let best = Some(context.objective()).filter(|&it| self.best && it != Objective::Any);
        let best = best.map(|objective| format!("{objective} ")).unwrap_or_default();
        let nouns = ["solution", "solutions"].map(|noun| format!("{distinct}{best}{noun}"));
        let count = words::counted(&total.digits, [&nouns[0], &nouns[1]]);
        let least = if total.stopped_by.is_some() { "at least " } else { "" };
        out.extent(&format!("{least}{count}"), total.stopped_by)?;
        out.aside(&words::work(total.stats))
    }

    fn end_json(
        &self,
        mut object: Object<'_>,
        context: &Context<'_>,
        total: &Total,
    ) -> fmt::Result {
        object.field("objective", &self.best.then_some(context.objective()))?;
        object.key("count")?.write_str(&total.digits)?;
        object.field("count_text", &total.digits)?;
        object.extent(total.stopped_by, total.stats)?;
        object.end()
    }
}

impl Total {
    fn of(stream: &Stream<'_, '_>) -> Self {
        Self {
            digits: stream.count.to_string(),
            stopped_by: stream.stopped_by(),
            stats: stream.stats(),
        }
    }
}

/// Solutions in a row that begin at one start.
#[derive(Serialize)]
struct SameStart {
    start: String,
    solutions: u64,
}

/// Writes `solutions`, and then `starts`.
fn write_list(object: &mut Object<'_>, stream: &mut Stream<'_, '_>) -> fmt::Result {
    let mut starts = Vec::<SameStart>::new();
    object.open("solutions", "[")?;
    while let Some(solution) = stream.next() {
        solution.write_json(object.item()?, 0..solution.length())?;
        match starts.last_mut() {
            Some(last) if !stream.has_many_starts || last.start == solution.start() => {
                last.solutions += 1
            }
            _ => starts.push(SameStart { start: solution.start(), solutions: 1 }),
        }
    }
    object.close("]")?;
    object.list("starts", &starts)
}
