//! `check`.

use std::fmt::{self, Write};

use serde::Serialize;

use crate::check::{self, Finding, Law, Names, Report};
use crate::cli::context::Context;
use crate::cli::exit::{Ending, Exit};
use crate::cli::instance::with_problem;
use crate::cli::monitor::Monitor;
use crate::cli::options::{Format, FormatOption, Resources, positive};
use crate::cli::output::{BAD, GOOD, Output, UNSURE};
use crate::cli::words;

/// Test the laws that the engines rely on the puzzle to keep
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Check {
    /// The most states to examine; a larger space is sampled [default: 50000]
    #[arg(long = "samples", id = ".samples", value_name = "N", value_parser = positive)]
    samples: Option<u64>,
    /// Which sample to take [default: 1]
    #[arg(long = "sample-seed", id = ".seed", value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    pub(super) limits: Resources,
    #[command(flatten)]
    format: FormatOption,
}

impl Check {
    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        let samples = self.samples.map(|states| states.try_into().unwrap_or(usize::MAX));
        let check = samples.into_iter().fold(check::Check::new(), check::Check::samples);
        let check = self.seed.into_iter().fold(check, check::Check::seed);
        let erased = context.instance.erased();
        let (limits, monitor) = Monitor::begin(context.search.clone(), false);
        let report = with_problem!(erased, problem => check.run_within(problem, &limits, &Names {
            state: &|state| words::brief(erased.state_text(state)),
            action: &|action| erased.action_text(action),
        }));
        drop(monitor);
        out.print(|out| match self.format.format {
            Format::Text => write_text(out, context, &report),
            Format::Json => write_json(out, context, &report),
        })?;
        Ok(if report.is_ok() {
            Exit::incomplete_unless(report.stopped_by.is_none())
        } else {
            Exit::Refuted
        })
    }
}

#[derive(Serialize)]
struct Row<'a> {
    law: Law,
    finding: &'a str,
    detail: Option<&'a String>,
}

fn write_json(out: &mut Output, context: &Context<'_>, report: &Report) -> fmt::Result {
    let rows = report.findings().map(|(law, finding)| match finding {
        Finding::Held => Row { law, finding: "held", detail: None },
        Finding::Broken(how) => Row { law, finding: "broken", detail: Some(how) },
        Finding::Untested(why) => Row { law, finding: "untested", detail: Some(why) },
    });
    let mut object = context.begin_json(out)?;
    object.field("ok", &report.is_ok())?;
    object.field("states", &report.states())?;
    object.field("complete", &report.is_complete())?;
    object.field("stopped_by", &report.stopped_by)?;
    object.list("laws", &rows.collect::<Vec<_>>())?;
    object.end()
}

fn write_text(out: &mut Output, context: &Context<'_>, report: &Report) -> fmt::Result {
    context.write_heading(out)?;
    let states = words::counted(report.states(), ["state", "states"]);
    let extent = if report.is_complete() {
        format!("the whole space, {states}")
    } else {
        format!("a sample of {states}")
    };
    match report.faults().count() {
        0 if report.stopped_by.is_some() => {
            out.finding(UNSURE, "incomplete", &format!("no fault so far in {extent}."))
        }
        0 => out.finding(GOOD, "passed", &format!("no fault in {extent}.")),
        faults => {
            let laws = words::counted(faults, ["law is", "laws are"]);
            out.finding(BAD, "failed", &format!("{laws} broken in {extent}."))
        }
    }?;
    report.stopped_by.iter().try_for_each(|&reason| writeln!(out, "{}", words::stop(reason)))?;
    out.write_char('\n')?;
    for (law, finding) in report.findings() {
        let (style, word, detail) = match finding {
            Finding::Held => (GOOD, "ok", None),
            Finding::Broken(how) => (BAD, "BROKEN", Some(how)),
            Finding::Untested(why) => (UNSURE, "untested", Some(why)),
        };
        out.styled(style, &format!("{word:8}"))?;
        writeln!(out, "  {law}")?;
        detail.iter().try_for_each(|detail| writeln!(out.printable(), "{:8}  {detail}", ""))?;
    }
    Ok(())
}
