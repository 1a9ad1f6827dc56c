//! `check`.

use std::fmt::{self, Write};

use serde::Serialize;

use crate::check::{Check, Finding, Law, Names, Report};
use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit};
use crate::cli::instance::with_problem;
use crate::cli::json::Object;
use crate::cli::monitor::Monitor;
use crate::cli::output::{BAD, GOOD, Output, UNSURE};
use crate::cli::words;

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let check = context.options.size("samples").into_iter().fold(Check::new(), Check::samples);
    let check = context.options.get("sample-seed").into_iter().fold(check, Check::seed);
    let erased = context.instance.erased();
    let (limits, monitor) = Monitor::begin(context.search.clone(), false);
    let report = with_problem!(erased, problem => check.run_within(problem, &limits, &Names {
        state: &|state| words::brief(erased.state_text(state)),
        action: &|action| erased.action_text(action),
    }));
    drop(monitor);
    context.print(out, None, &mut |body| match body {
        Body::Text(out) => write_text(out, &report),
        Body::Json(object) => write_json(object, &report),
    })?;
    Ok(if report.is_ok() {
        Exit::incomplete_unless(report.stopped_by.is_none())
    } else {
        Exit::Refuted
    })
}

#[derive(Serialize)]
struct LawRecord<'a> {
    law: Law,
    finding: &'a str,
    detail: Option<&'a String>,
}

fn write_json(object: &mut Object<'_>, report: &Report) -> fmt::Result {
    let rows = report.findings().map(|(law, finding)| match finding {
        Finding::Held => LawRecord { law, finding: "held", detail: None },
        Finding::Broken(how) => LawRecord { law, finding: "broken", detail: Some(how) },
        Finding::Untested(why) => LawRecord { law, finding: "untested", detail: Some(why) },
    });
    object.field("ok", &report.is_ok())?;
    object.field("states", &report.states())?;
    object.field("complete", &report.is_complete())?;
    object.field("stopped_by", &report.stopped_by)?;
    object.list("laws", &rows.collect::<Vec<_>>())
}

fn write_text(out: &mut Output, report: &Report) -> fmt::Result {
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
