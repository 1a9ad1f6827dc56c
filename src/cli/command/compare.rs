//! `compare`.

use std::fmt::{self, Write};
use std::time::Duration;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use crate::cli::batch::Batch;
use crate::cli::context::{self, Body, Context};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::findings::Findings;
use crate::cli::instance::{Instance, with_problem};
use crate::cli::monitor::Monitor;
use crate::cli::options::Format;
use crate::cli::output::{self, BAD, Output};
use crate::cli::page::{self, RunHistory, Subject};
use crate::cli::puzzle::{Place, Visitor};
use crate::cli::table::{markdown, write_records};
use crate::cli::{file, words};
use crate::compare::{self, Amount, Comparison, SetComparison};
use crate::{Error, Search, SearchProblem, Stats, StopReason, Strategy};

/// The columns of CSV that a [`TrialRecord`] fills.
const COLUMNS: &str = "strategy status length cost bound stopped_by start expanded generated \
                       peak_bytes seconds spread_seconds runs ratio reason gap is_leader boxed \
                       table_seconds";

/// One strategy's result on one instance. Each has every field, so that a script need not look
/// before it reads.
#[derive(Serialize)]
struct TrialRecord<'a> {
    #[serde(flatten)]
    place: Option<Place>,
    status: String,
    strategy: Strategy,
    length: Option<u64>,
    cost: Option<Amount>,
    bound: Option<Amount>,
    stopped_by: Option<StopReason>,
    start: Option<&'a String>,
    stats: Stats,
    runs: usize,
    spread_seconds: Option<f64>,
    ratio: Option<f64>,
    reason: Option<&'a str>,
    gap: Option<f64>,
    is_leader: bool,
    boxed: bool,
    table_seconds: f64,
}

fn records(
    comparison: &Comparison<String, Amount>,
    place: Option<Place>,
) -> impl Iterator<Item = TrialRecord<'_>> {
    comparison.trials().iter().map(move |trial| {
        let (verdict, seconds) =
            (trial.summary(), trial.median_time().unwrap_or_default().as_secs_f64());
        TrialRecord {
            place,
            status: trial.status(),
            strategy: trial.strategy(),
            length: verdict.and_then(|it| it.length),
            cost: verdict.and_then(|it| it.cost),
            bound: verdict.and_then(|it| it.bound),
            stopped_by: verdict.and_then(|it| it.stopped_by),
            start: verdict.and_then(|it| it.start.as_ref()),
            stats: Stats { seconds, ..verdict.map(|it| it.stats).unwrap_or_default() },
            runs: trial.times().len(),
            spread_seconds: trial.spread().as_ref().map(Duration::as_secs_f64),
            ratio: trial.ratio(),
            reason: trial.reason(),
            gap: trial.gap(),
            is_leader: trial.is_leader(),
            boxed: verdict.is_some_and(|it| it.is_boxed),
            table_seconds: comparison.table_time().as_secs_f64(),
        }
    })
}

/// Compares the strategies, and adds the course of each one's first run to any `histories`.
fn measure(
    instance: &dyn Instance,
    search: &Search,
    strategies: &[Strategy],
    mut histories: Option<&mut Vec<RunHistory>>,
) -> Result<Comparison<String, Amount>, Error> {
    let has_tables = with_problem!(instance.erased(), it => it.stronger_heuristic().is_some());
    compare::run(search, strategies, has_tables, &mut |search, is_first| {
        let solved = match histories.as_mut().filter(|_| is_first) {
            Some(histories) => RunHistory::record(instance, search, histories),
            None => instance.solve(search),
        }?;
        solved.solution.filter(|_| is_first).map_or(Ok(()), |it| it.replay(search))?;
        Ok(solved.verdict)
    })
}

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { instance, options, .. } = *context;
    let (search, monitor) = Monitor::begin(context.search.clone(), true);
    let (html, mut histories) = (options.path("html"), Vec::new());
    let recorded = html.is_some().then_some(&mut histories);
    let comparison = &measure(instance, &search, &options.strategies(), recorded)?;
    let findings = &Findings::of(comparison, context.objective());
    // A file that cannot be written does not cost the result.
    let drawn = html.map_or(Ok(()), |path| {
        let compared = page::Compared { instance, search: &search, comparison, histories };
        file::write_text(&path, &compared.page(&context.subject(), findings))
    });
    drop(monitor);

    let records = || records(comparison, None);
    match options.format {
        Format::Csv => out.print(|out| write_records(out, COLUMNS, records().map(|it| json!(it)))),
        Format::Markdown => out.print(|out| write_markdown(out, findings)),
        _ => context.print(out, None, &mut |body| match body {
            Body::Text(out) => write_text(out, findings),
            Body::Json(object) => {
                object.field("objective", &context.objective())?;
                object.list("results", &records().collect_vec())?;
                object.field("faults", &findings.faults)
            }
        }),
    }?;
    drawn.and_then(|()| end(options.format, findings, std::slice::from_ref(comparison)))
}

/// The instances run one at a time, since runs that share the cores would disturb one another's
/// times.
pub(super) fn run_each(
    &Batch { puzzle, options, instances }: &Batch<'_>,
    search: &Search,
) -> Ending {
    let (strategies, objective) = (&options.strategies(), options.purpose.objective);
    search.split_options(strategies)?;
    let (search, monitor) = Monitor::begin(search.clone(), true);
    let (mut comparisons, mut places, mut names, mut errors) = (vec![], vec![], vec![], vec![]);
    for index in 0..instances.count {
        monitor.show_instances(index, instances.count);
        let (place, mut found) = ((instances.place)(index), None);
        let mut receiver = |instance: &dyn Instance| {
            let title = instances.text.map_or_else(|| instance.describe(), |of| Some(of(index)));
            found =
                Some((measure(instance, &search, strategies, None)?, title.unwrap_or_default()));
            Ok(Exit::Done)
        };
        let ending = (instances.build)(index, Visitor::new(options.purpose, &mut receiver));
        if search.is_cancelled() {
            break;
        }
        errors.extend(ending.err().map(|failure| (place, failure.to_string())));
        if let Some((comparison, title)) = found {
            comparisons.push(comparison);
            places.push(place);
            names.push((
                place.to_string(),
                words::clipped(title.lines().next().unwrap_or_default(), 48),
            ));
        }
    }
    drop(monitor);

    let skipped = (places.len() + errors.len()..instances.count).map(instances.place).collect_vec();
    let cause = |error: &str| error.lines().next().unwrap_or_default().to_owned();
    let omissions =
        errors.iter().map(|(place, error)| format!("Left out: {place}: {}.", cause(error)));
    let omissions = omissions.chain(skipped.first().map(|first| {
        let count = words::counted(skipped.len(), ["instance", "instances"]);
        format!("Left out by the interruption: {count}, from {first} on.")
    }));
    let set = &SetComparison::new(comparisons);
    let findings = &Findings::of_set(set, &names, objective, omissions.collect());
    let all = format!("{} of {puzzle}", words::counted(instances.count, ["instance", "instances"]));
    let title = if places.len() == instances.count {
        all
    } else {
        format!("{} of {all}", words::number(places.len()))
    };
    let drawn = options.path("html").map_or(Ok(()), |path| {
        file::write_text(&path, &page::of_set(&Subject::new(puzzle, &title), set, findings))
    });

    let runs = || places.iter().zip(set.comparisons()).flat_map(|(&at, it)| records(it, Some(at)));
    let errors = || errors.iter().map(|(place, error)| (place.field(), error));
    Output::stdout().print(|out| match options.format {
        Format::Json => {
            let mut object = context::begin_json(out, puzzle, None)?;
            object.field("objective", &objective)?;
            object.field("instances", &places.len())?;
            object.field("common", &set.common())?;
            object.field("complete", &skipped.is_empty())?;
            object.field("skipped", &skipped.len())?;
            object.list("results", set.aggregates())?;
            object.list("runs", &runs().collect_vec())?;
            let errors = errors().map(|((key, at), error)| json!({ key: at, "error": error }));
            object.list("errors", &errors.collect_vec())?;
            object.field("faults", &findings.faults)?;
            object.end()
        }
        Format::Csv => {
            let (key, _) = (instances.place)(0).field();
            let failed = errors()
                .map(|((_, at), it)| json!({ key: at, "status": "failed", "reason": cause(it) }));
            let skipped =
                skipped.iter().map(|it| json!({ key: it.field().1, "status": "skipped" }));
            let rows = runs().map(|it| json!(it)).chain(failed).chain(skipped);
            write_records(out, &format!("{key} {COLUMNS}"), rows)
        }
        Format::Markdown => write_markdown(out, findings),
        _ => {
            context::write_heading(out, None, Some(title)).and_then(|()| write_text(out, findings))
        }
    })?;
    for ((key, at), error) in errors() {
        output::complain("error", &format!("{key} {at}: {error}"));
    }
    let exit = drawn.and_then(|()| end(options.format, findings, set.comparisons()))?;
    let exit = if errors().next().is_some() { Exit::Refused } else { exit };
    Ok(exit.max(Exit::incomplete_unless(skipped.is_empty())))
}

fn write_text(out: &mut Output, findings: &Findings) -> fmt::Result {
    for table in findings.instances.iter().chain([&findings.strategies]) {
        table.write_text(out)?;
        out.write_char('\n')?;
    }
    for fault in &findings.faults {
        out.finding(BAD, "fault", &format!("{fault}."))?;
    }
    let advice = "`check` looks for the law that the puzzle breaks.";
    writeln!(out, "{}", if findings.faults.is_empty() { &findings.conclusion } else { advice })?;
    findings.omissions.iter().try_for_each(|line| writeln!(out.printable(), "{line}"))?;
    findings.notes.iter().try_for_each(|note| out.aside(note))
}

fn write_markdown(out: &mut Output, findings: &Findings) -> fmt::Result {
    findings.strategies.write_markdown(out)?;
    if let Some(table) = &findings.instances {
        out.write_char('\n')?;
        table.write_markdown(out)?;
    }
    for fault in &findings.faults {
        writeln!(out.printable(), "\n**Fault:** {}.", markdown(fault))?;
    }
    let conclusion = findings.faults.is_empty().then_some(&findings.conclusion);
    let mut lines = conclusion.into_iter().chain(&findings.omissions).chain(&findings.notes);
    lines.try_for_each(|line| writeln!(out.printable(), "\n{}", markdown(line)))
}

/// The exit code. CSV has no place for the faults, so they go to standard error.
fn end(format: Format, findings: &Findings, comparisons: &[Comparison<String, Amount>]) -> Ending {
    for fault in findings.faults.iter().filter(|_| format == Format::Csv) {
        output::complain("fault", fault);
    }
    let has_run = comparisons.iter().flat_map(Comparison::trials).any(|it| it.summary().is_some());
    if findings.faults.is_empty() && !has_run && !comparisons.is_empty() {
        return Err(Failure::new("none of the strategies could run"));
    }
    Ok(Exit::refuted_unless(findings.faults.is_empty()))
}
