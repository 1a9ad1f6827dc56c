//! `check`.

use std::fmt::{self, Write};

use itertools::Itertools;
use serde_json::json;

use super::{Context, write_finding};
use crate::check::{self, Finding, Names, Report};
use crate::cli::exit::{Ending, Exit};
use crate::cli::options::{Format, Formatting, quantity};
use crate::cli::output::{BAD, GOOD, Output, UNSURE};
use crate::cli::present::{action_text, state_text};
use crate::cli::{Present, words};

/// Test the laws that the engines rely on the puzzle to keep
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Check {
    /// The most states to examine; a larger space is sampled [default: 50000]
    #[arg(long = "samples", id = ".samples", value_name = "N", value_parser = positive)]
    samples: Option<usize>,
    /// Which sample to take [default: 1]
    #[arg(long = "sample-seed", id = ".seed", value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    formatting: Formatting,
}

fn positive(text: &str) -> Result<usize, &'static str> {
    Some(quantity(text)?).filter(|&states| states > 0).ok_or("it must be at least 1")
}

impl Check {
    pub(super) fn run<P: Present>(&self, problem: &P, context: &Context) -> Ending {
        let check = self.samples.into_iter().fold(check::Check::new(), check::Check::samples);
        let check = self.seed.into_iter().fold(check, check::Check::seed);
        let names = Names::<P> {
            state: &|state| words::brief(state_text(problem, state)),
            action: &|action| action_text(problem, action),
        };
        self.print(context, &check.run_named(problem, &names))
    }

    fn print(&self, context: &Context, report: &Report) -> Ending {
        Output::print(|out| match self.formatting.format {
            Format::Text => write_text(out, context, report),
            Format::Json => {
                let laws = report.findings().map(|(law, finding)| {
                    let found = json!(finding);
                    json!({ "law": law, "finding": found["finding"], "detail": found["detail"] })
                });
                let mut object = context.begin_json(out)?;
                object.fields(&json!({
                    "ok": report.is_ok(),
                    "states": report.states(),
                    "complete": report.is_complete(),
                    "laws": laws.collect_vec(),
                }))?;
                object.end()
            }
        })?;
        Ok(Exit::refuted_unless(report.is_ok()))
    }
}

fn write_text(out: &mut Output, context: &Context, report: &Report) -> fmt::Result {
    context.write_heading(out)?;
    let states = words::counted(report.states(), ["state", "states"]);
    let extent = if report.is_complete() {
        format!("the whole space, {states}")
    } else {
        format!("a sample of {states}")
    };
    match report.faults().count() {
        0 => write_finding(out, GOOD, "passed", &format!("no fault in {extent}.")),
        faults => {
            let laws = words::counted(faults, ["law is", "laws are"]);
            write_finding(out, BAD, "failed", &format!("{laws} broken in {extent}."))
        }
    }?;
    out.write_char('\n')?;
    for (law, finding) in report.findings() {
        let (style, word, detail) = match finding {
            Finding::Held => (GOOD, "ok", None),
            Finding::Broken(how) => (BAD, "BROKEN", Some(how)),
            Finding::Untested(why) => (UNSURE, "untested", Some(why)),
        };
        let style = out.style(style);
        writeln!(out, "{style}{word:8}{style:#}  {law}")?;
        detail.iter().try_for_each(|detail| writeln!(out, "{:8}  {detail}", ""))?;
    }
    Ok(())
}
