//! `check`.

use std::fmt::{self, Write};

use anstyle::Style;

use crate::check::{Check, Finding, Names, Report};
use crate::cli::context::{Body, Context, Monitor};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Object, fields};
use crate::cli::instance::with_problem;
use crate::cli::output::{BAD, GOOD, Output, UNSURE};
use crate::cli::words;

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let check = context.options.size("samples").into_iter().fold(Check::new(), Check::samples);
    let check = context.options.get("sample-seed").into_iter().fold(check, Check::seed);
    let monitor = Monitor::begin(context.search, false);
    let report = with_problem!(context.instance.erased(), problem => check.run_within(problem, &monitor.search, &Names {
        state: &|state| words::brief(context.instance.state_text(state)),
        action: &|action| context.instance.action_text(action),
    }));
    drop(monitor);
    context.print(out, None, &mut |body| match body {
        Body::Text(out) => write_text(out, &report),
        Body::Json(object) => write_json(object, &report),
    })?;
    let passed = Exit::incomplete_unless(report.stopped_by.is_none());
    Ok(if report.is_ok() { passed } else { Exit::Refuted })
}

/// A finding's name in JSON and in text, its style, and its reason.
fn parts(finding: &Finding) -> ([&str; 2], Style, Option<&String>) {
    match finding {
        Finding::Held => (["held", "ok"], GOOD, None),
        Finding::Broken(how) => (["broken", "BROKEN"], BAD, Some(how)),
        Finding::Untested(why) => (["untested"; 2], UNSURE, Some(why)),
    }
}

fn write_json(object: &mut Object<'_>, report: &Report) -> fmt::Result {
    let (ok, states, complete) = (report.is_ok(), report.states(), report.is_complete());
    object.extend(&fields! { ok, states, complete, stopped_by: report.stopped_by })?;
    let laws = report.findings().map(|(law, finding)| (law, parts(finding)));
    let laws = laws.map(|(law, ([finding, _], _, detail))| fields! { law, finding, detail });
    object.list("laws", laws)
}

fn write_text(out: &mut Output, report: &Report) -> fmt::Result {
    let states = words::counted(report.states(), ["state", "states"]);
    let extent = if report.is_complete() { "the whole space, " } else { "a sample of " };
    let (style, word, found) = match report.faults().count() {
        0 if report.stopped_by.is_some() => (UNSURE, "incomplete", "no fault so far".to_owned()),
        0 => (GOOD, "passed", "no fault".to_owned()),
        faults => (BAD, "failed", words::counted(faults, ["law is", "laws are"]) + " broken"),
    };
    out.finding(style, word, &format!("{found} in {extent}{states}."))?;
    out.stop(report.stopped_by)?;
    out.write_char('\n')?;
    for (law, finding) in report.findings() {
        let ([_, word], style, detail) = parts(finding);
        out.styled(style, &format!("{word:8}"))?;
        writeln!(out, "  {law}")?;
        detail.iter().try_for_each(|detail| writeln!(out.printable(), "{:8}  {detail}", ""))?;
    }
    Ok(())
}
