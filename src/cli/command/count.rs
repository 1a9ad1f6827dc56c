//! `count`, and solutions that are printed as they are found.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Object, fields};
use crate::cli::instance::{AnySolution, Erased, Instance, with_problem};
use crate::cli::options::Options;
use crate::cli::output::Output;
use crate::cli::words;
use crate::{Cost, Count, DynProblem, Error, Explanation, Objective, Solutions, Stats, StopReason};

/// The digits of a count, why it stopped, and its work.
type Tally = (String, Option<StopReason>, Stats);

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = context;
    if options.has("list") {
        let erased = instance.erased();
        let mut stream = SolutionStream::begin(context, &erased)?;
        context.print(out, Some(&stream.plan()), &mut |body| match body {
            Body::Text(out) => write_lines(out, &mut stream, options),
            Body::Json(object) => write_list(object, &mut stream, options),
        })?;
        let exit = Exit::incomplete_unless(stream.stopped_by().is_none());
        return stream.end(exit);
    }
    let count = context.run(|it| instance.count(it, options.has("best")), Count::stopped_by)?;
    let digits = count.to_u128().map_or_else(|| count.to_string(), |small| small.to_string());
    let tally = &(digits, count.stopped_by(), count.stats());
    context.print(out, Some(count.explanation()), &mut |body| match body {
        Body::Text(out) => write_text(out, options, tally),
        Body::Json(object) => write_json(object, options, tally),
    })?;
    Ok(Exit::incomplete_unless(count.is_complete()))
}

pub(super) fn unanswered(object: &mut Object<'_>, options: &Options<'_>) -> fmt::Result {
    write_json(object, options, &("0".to_owned(), Some(StopReason::Memory), Stats::default()))
}

fn write_text(out: &mut Output, options: &Options<'_>, tally: &Tally) -> fmt::Result {
    let (digits, stopped_by, stats) = tally;
    let distinct = if options.has("distinct") { "distinct " } else { "" };
    let is_ranked = options.has("best") && options.objective != Objective::Any;
    let best = if is_ranked { format!("{} ", options.objective) } else { String::new() };
    let noun = format!("{distinct}{best}solution");
    let found = words::counted(digits, [&noun, &format!("{noun}s")]);
    let found = match stopped_by {
        Some(_) if digits == "0" => format!("no {noun} so far"),
        Some(_) => format!("at least {found}"),
        None => found,
    };
    out.extent(&found, *stopped_by)?;
    out.aside(&words::work(*stats))
}

fn write_json(object: &mut Object<'_>, options: &Options<'_>, tally: &Tally) -> fmt::Result {
    let (digits, stopped_by, stats) = tally;
    object.field("objective", &options.has("best").then_some(options.objective))?;
    object.key("count")?.write_str(digits)?;
    object.field("count_text", digits)?;
    object.extent(*stopped_by, *stats)
}

fn write_lines(
    out: &mut Output,
    stream: &mut SolutionStream<'_>,
    options: &Options<'_>,
) -> fmt::Result {
    while let Some(solution) = stream.next() {
        stream.write_line(out, Some(&*solution))?;
    }
    if stream.error.is_some() {
        return Ok(());
    }
    out.write_char('\n')?;
    write_text(out, options, &(stream.count.to_string(), stream.stopped_by(), stream.stats()))
}

fn write_list(
    object: &mut Object<'_>,
    stream: &mut SolutionStream<'_>,
    options: &Options<'_>,
) -> fmt::Result {
    // Each start, and how many solutions in a row begin there.
    let mut starts = Vec::<(String, u64)>::new();
    object.open("solutions", "[")?;
    while let Some(solution) = stream.next() {
        solution.write_json(object.item()?, 0..solution.length())?;
        match starts.last_mut() {
            Some(last) if !stream.has_many_starts || last.0 == solution.start() => last.1 += 1,
            _ => starts.push((solution.start(), 1)),
        }
    }
    object.close("]")?;
    object.list("starts", starts.iter().map(|(start, solutions)| fields! { start, solutions }))?;
    write_json(object, options, &(stream.count.to_string(), stream.stopped_by(), stream.stats()))
}

/// [`Solutions`], whatever their type of cost.
trait AnySolutions {
    fn next<'i>(
        &mut self,
        of: &'i dyn Instance,
    ) -> Option<Result<Box<dyn AnySolution + 'i>, Error>>;
    fn progress(&self) -> (Option<StopReason>, Stats, &Explanation);
}

impl<C: Cost> AnySolutions for Solutions<'_, DynProblem<'_, C>> {
    fn next<'i>(
        &mut self,
        of: &'i dyn Instance,
    ) -> Option<Result<Box<dyn AnySolution + 'i>, Error>> {
        let found = Iterator::next(self)?.map(|found| (found.cost().key(), found));
        Some(found.and_then(|(key, found)| of.unbox(&found.with_cost(key))))
    }

    fn progress(&self) -> (Option<StopReason>, Stats, &Explanation) {
        (self.stopped_by(), self.stats(), self.explanation())
    }
}

/// A listing that counts what it yields, and ends at an error. It goes through boxes, since most
/// of its time goes to writing text.
pub(super) struct SolutionStream<'s> {
    instance: &'s dyn Instance,
    listing: Box<dyn AnySolutions + 's>,
    /// The solutions yielded so far.
    pub(super) count: u64,
    pub(super) most: u64,
    pub(super) error: Option<Error>,
    has_many_starts: bool,
    /// On a terminal the solutions are their own progress, and each is shown when it is found.
    is_live: bool,
    _monitor: Option<Monitor>,
}

impl<'s> SolutionStream<'s> {
    /// The solutions that the options ask for: all, the best, or those of `--top` in order of cost.
    pub(super) fn begin(context: &Context<'s>, erased: &'s Erased<'_>) -> Result<Self, Error> {
        let (instance, top) = (context.instance, context.options.get("top"));
        let is_alone = context.batch.is_none();
        let is_live = is_alone && io::stdout().is_terminal();
        let (search, monitor) =
            is_alone.then(|| Monitor::begin(context.search.clone(), !is_live)).unzip();
        let search = search.as_ref().unwrap_or(context.search);
        let listing: Box<dyn AnySolutions> = with_problem!(*erased, problem => Box::new(match top {
            Some(_) => search.cheapest_solutions(problem),
            None if context.options.has("best") => search.best_solutions(problem),
            None => search.solutions(problem),
        }?));
        Ok(Self {
            instance,
            listing,
            count: 0,
            most: top.unwrap_or(u64::MAX),
            error: None,
            has_many_starts: instance.start(1).is_some(),
            is_live,
            _monitor: monitor,
        })
    }

    pub(super) fn next(&mut self) -> Option<Box<dyn AnySolution + 's>> {
        let found = (self.count < self.most).then(|| self.listing.next(self.instance))??;
        let solution = found.map_err(|error| self.error = Some(error)).ok()?;
        self.count += 1;
        Some(solution)
    }

    pub(super) fn stopped_by(&self) -> Option<StopReason> {
        self.listing.progress().0.or(self.error.is_some().then_some(StopReason::Incomplete))
    }

    pub(super) fn stats(&self) -> Stats {
        self.listing.progress().1
    }

    pub(super) fn plan(&self) -> Explanation {
        self.listing.progress().2.clone()
    }

    /// The exit code, unless an error ended the listing.
    pub(super) fn end(self, exit: Exit) -> Ending {
        self.error.map_or(Ok(exit), |error| Err(error.into()))
    }

    /// Ends a line with the actions of any solution, after its start if there are several.
    pub(super) fn write_line(&self, out: &mut Output, of: Option<&dyn AnySolution>) -> fmt::Result {
        if let Some(it) = of {
            let (mut out, mut gap) = (out.printable(), "");
            for word in
                self.has_many_starts.then(|| it.start()).into_iter().chain(it.actions_from(0))
            {
                out.write_str(std::mem::replace(&mut gap, " "))?;
                if word.contains(' ') { write!(out, "\"{word}\"") } else { out.write_str(&word) }?;
            }
            out.write_str(if gap.is_empty() { "(no moves)" } else { "" })?;
        }
        out.write_char('\n')?;
        if self.is_live { out.flush() } else { Ok(()) }
    }
}
