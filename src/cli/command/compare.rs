//! `compare`.

use std::fmt::{self, Write};
use std::time::Duration;

use itertools::Itertools;

use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::findings::{AnyComparison, Findings};
use crate::cli::format::{Object, fields, markdown, write_records};
use crate::cli::instance::{Instance, with_problem};
use crate::cli::options::Format;
use crate::cli::output::{self, BAD, FAINT, Output};
use crate::cli::page::compare::RunHistory;
use crate::cli::page::frame::Page;
use crate::cli::puzzle::Instances;
use crate::cli::words::Place;
use crate::cli::{Fields, page, words};
use crate::compare::{self, Comparison, SetComparison};
use crate::{Error, Search, SearchProblem, Stats, Strategy};

/// The columns of CSV that [`records`] fills.
const COLUMNS: &str = "strategy status length cost bound stopped_by start expanded generated \
                       peak_bytes seconds spread_seconds runs ratio reason gap is_leader boxed \
                       table_seconds";

/// Each strategy's result on one instance. Each has every field, so that a script need not look
/// before it reads.
fn records(comparison: &AnyComparison, format: Format) -> impl Iterator<Item = Fields> {
    comparison.trials().iter().map(move |trial| {
        let (verdict, time) = (trial.summary(), trial.median_time().unwrap_or_default());
        let (seconds, stats) = (time.as_secs_f64(), verdict.map(|it| it.stats).unwrap_or_default());
        let mut record = fields! {
            status: trial.status(),
            strategy: trial.strategy(),
            length: verdict.and_then(|it| it.length),
            cost: verdict.and_then(|it| it.cost),
            bound: verdict.and_then(|it| it.bound),
            stopped_by: verdict.and_then(|it| it.stopped_by),
            start: verdict.and_then(|it| it.start.as_ref()),
            stats: Stats { seconds, ..stats },
            runs: trial.times().len(),
            spread_seconds: trial.spread().as_ref().map(Duration::as_secs_f64),
            ratio: trial.ratio(),
            reason: trial.reason(),
            gap: trial.gap(),
            is_leader: trial.is_leader(),
            boxed: verdict.is_some_and(|it| it.is_boxed),
            table_seconds: comparison.table_time().as_secs_f64(),
        };
        if format == Format::Csv {
            let Stats { expanded, generated, peak_bytes, .. } = stats;
            record.0.extend(fields! { expanded, generated, peak_bytes, seconds }.0);
        }
        record
    })
}

/// The record, after the number of its instance.
fn placed(mut record: Fields, Place(name, number): Place) -> Fields {
    record.put(name, &number);
    record.0.rotate_right(1);
    record
}

/// Compares the strategies, and adds the course of each one's first run to any `histories`.
fn measure(
    instance: &dyn Instance,
    search: &Search,
    strategies: &[Strategy],
    mut histories: Option<&mut Vec<RunHistory>>,
) -> Result<AnyComparison, Error> {
    let has_tables = with_problem!(instance.erased(), it => it.stronger_heuristic().is_some());
    compare::run(search, strategies, has_tables, &mut |search, is_first| {
        let solved = match histories.as_mut().filter(|_| is_first) {
            Some(histories) => RunHistory::record(instance, search, histories),
            None => instance.solve(search, None),
        }?;
        is_first.then(|| solved.answer.replay(search)).transpose()?;
        Ok(solved.verdict)
    })
}

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { instance, options, .. } = *context;
    let monitor = Monitor::begin(context.search, true);
    let (html, mut histories) = (options.path("html"), Vec::new());
    let recorded = html.is_some().then_some(&mut histories);
    let comparison = &measure(instance, &monitor.search, &options.strategies(), recorded)?;
    let findings = &Findings::of(comparison, options.objective);
    // A file that cannot be written does not cost the result.
    let drawn = html.map_or(Ok(()), |path| {
        let context = &Context { search: &monitor.search, ..*context };
        page::compare::of_one(context, comparison, findings, &histories).write(&path)
    });
    drop(monitor);

    let records = &mut records(comparison, options.format);
    match options.format {
        Format::Csv => out.print(|out| write_records(out, COLUMNS, records)),
        Format::Markdown => out.print(|out| write_markdown(out, findings)),
        _ => context.print(out, None, &mut |body| match body {
            Body::Text(out) => write_text(out, findings),
            Body::Json(object) => {
                object.field("objective", &options.objective)?;
                object.list("results", &mut *records)?;
                object.field("faults", &findings.faults)
            }
        }),
    }?;
    drawn.and_then(|()| end(options.format, findings, std::slice::from_ref(comparison)))
}

/// The instances run one at a time, since runs that share the cores would disturb one another's
/// times.
pub(super) fn run_each(instances: &Instances<'_>, search: &Search) -> Ending {
    let (options, strategies) = (instances.options, &instances.options.strategies());
    search.split_options(strategies)?;
    let monitor = Monitor::begin(search, true);
    let (mut comparisons, mut names, mut errors) = (vec![], vec![], vec![]);
    for index in 0..instances.count {
        monitor.show_instances(index, instances.count);
        let (place, mut found) = (instances.place(index), None);
        let ending = instances.visit(index, &mut |instance| {
            let line = instances.lines.get(index).map(|line| line.1.to_owned());
            let title = line.or_else(|| instance.describe()).unwrap_or_default();
            let title = words::clipped(words::first_line(&title), 48);
            found = Some((measure(instance, &monitor.search, strategies, None)?, title));
            Ok(Exit::Done)
        });
        if monitor.search.is_cancelled() {
            break;
        }
        errors.extend(ending.err().map(|failure| (place, failure.0)));
        if let Some((comparison, title)) = found {
            comparisons.push(comparison);
            names.push((place, title));
        }
    }
    drop(monitor);

    let skipped = names.len() + errors.len()..instances.count;
    let skipped = skipped.map(|index| instances.place(index)).collect_vec();
    let left_out = |(at, why): &(_, String)| format!("Left out: {at}: {}.", words::first_line(why));
    let omissions = errors.iter().map(left_out).chain(skipped.first().map(|first| {
        let count = words::counted(skipped.len(), ["instance", "instances"]);
        format!("Left out by the interruption: {count}, from {first} on.")
    }));
    let set = &SetComparison::new(comparisons);
    let omissions = omissions.collect();
    let findings = &Findings { omissions, ..Findings::of_set(set, &names, options.objective) };
    let all = words::counted(instances.count, ["instance", "instances"]);
    let part = (names.len() < instances.count).then(|| words::number(names.len()) + " of ");
    let title = format!("{}{all} of {}", part.unwrap_or_default(), options.puzzle);
    let page = || page::compare::of_set(Page::new(options, &title), set, findings);
    let drawn = options.path("html").map_or(Ok(()), |path| page().write(&path));

    let runs = names.iter().zip(set.comparisons());
    let runs = runs.flat_map(|((at, _), it)| records(it, options.format).map(|it| placed(it, *at)));
    Output::stdout().print(|out| match options.format {
        Format::Json => {
            let mut object = Object::about(out, options.puzzle, None)?;
            let (objective, instances, common) = (options.objective, names.len(), set.common());
            let (complete, skipped) = (skipped.is_empty(), skipped.len());
            object.extend(&fields! { objective, instances, common, complete, skipped })?;
            object.list("results", set.aggregates().iter())?;
            object.list("runs", runs)?;
            let errors = errors.iter().map(|(at, error)| placed(fields! { error }, *at));
            object.list("errors", errors)?;
            object.field("faults", &findings.faults).and_then(|()| object.end())
        }
        Format::Csv => {
            let columns = &format!("{} {COLUMNS}", instances.place(0).0);
            let failed = errors.iter().map(|(at, error)| {
                placed(fields! { status: "failed", reason: words::first_line(error) }, *at)
            });
            let skipped = skipped.iter().map(|&at| placed(fields! { status: "skipped" }, at));
            write_records(out, columns, &mut runs.chain(failed).chain(skipped))
        }
        Format::Markdown => write_markdown(out, findings),
        _ => out.heading(None, Some(title)).and_then(|()| write_text(out, findings)),
    })?;
    for (place, error) in &errors {
        output::complain("error", &format!("{place}: {error}"));
    }
    let exit = drawn.and_then(|()| end(options.format, findings, set.comparisons()))?;
    let exit = if errors.is_empty() { exit } else { Exit::Refused };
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
    findings.notes.iter().try_for_each(|note| out.styled_line(FAINT, note))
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
fn end(format: Format, findings: &Findings, comparisons: &[AnyComparison]) -> Ending {
    for fault in findings.faults.iter().filter(|_| format == Format::Csv) {
        output::complain("fault", fault);
    }
    let has_run = comparisons.iter().flat_map(Comparison::trials).any(|it| it.summary().is_some());
    if findings.faults.is_empty() && !has_run && !comparisons.is_empty() {
        return Err("none of the strategies could run".into());
    }
    Ok(Exit::refuted_unless(findings.faults.is_empty()))
}
