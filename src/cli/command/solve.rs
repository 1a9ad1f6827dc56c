//! `solve`.

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::ValueHint;
use serde_json::json;

use super::{Context, write_aside, write_finding};
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::json::{Object, write_actions};
use crate::cli::options::{self, Aim, Format, Formatting, Limits, Tuning};
use crate::cli::output::Output;
use crate::cli::present::{collect, state_text};
use crate::cli::verdict::Verdict;
use crate::cli::watch::Watch;
use crate::cli::{Fields, Present, View, file, page, words};
use crate::compare::Summary;
use crate::problem::SolutionOf;
use crate::{Status, Strategy};

/// Find the best solution
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Solve {
    #[command(flatten)]
    pub(super) aim: Aim,
    /// How to search
    #[arg(long = "strategy", id = ".strategy", value_name = "NAME", default_value = "auto")]
    #[arg(value_parser = options::strategies())]
    strategy: Strategy,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    limits: Limits,
    /// Leave out the actions
    #[arg(long = "summary", id = ".summary")]
    summary: bool,
    /// Show only these steps, counted from 1: 10..20, 10.., ..20 or 10
    #[arg(long = "steps", id = ".steps", value_name = "FROM..TO", value_parser = stretch)]
    steps: Option<Stretch>,
    /// Show a long solution in full
    #[arg(long = "full", id = ".full")]
    full: bool,
    #[command(flatten)]
    formatting: Formatting,
    /// Write a page that plays the solution
    #[arg(long = "html", id = ".html", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) html: Option<PathBuf>,
    /// Write the final picture
    #[arg(long = "svg", id = ".svg", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) svg: Option<PathBuf>,
}

/// The first and last steps to show, counted from 1.
#[derive(Clone, Copy, Debug)]
struct Stretch(u64, u64);

fn stretch(text: &str) -> Result<Stretch, &'static str> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let number =
        |text| options::quantity(text).map_err(|_| "give the first and the last step, as in 2..4");
    let end = |text, open| if str::is_empty(text) { Ok(open) } else { number(text) };
    match (end(from.trim(), 1)?, end(to.trim_start_matches('=').trim(), u64::MAX)?) {
        (0, _) => Err("steps are counted from 1"),
        (from, to) if from > to => Err("the first step comes after the last"),
        (from, to) => Ok(Stretch(from, to)),
    }
}

impl Solve {
    pub(super) fn run<P: Present>(&self, problem: &P, context: &Context) -> Ending {
        if self.summary && (self.full || self.steps.is_some()) {
            return Err(Failure::new("--summary shows no steps, so it takes no --steps or --full"));
        }
        let search = self.limits.search().objective(context.objective).strategy(self.strategy);
        let outcome = Watch::over(&self.tuning.apply(search), |search| search.solve(problem))?;
        let verdict = Verdict::new(&Summary::of(&outcome), |start| state_text(problem, start));
        let view = self.view(verdict.length)?;

        let (subject, solution) = (context.subject(), outcome.solution());
        if let Some(path) = &self.html {
            let result = (&verdict, context.objective);
            file::write(
                path,
                &page::solve::page(problem, &subject, result, solution, view.steps()),
            )?;
        }
        if let Some(path) = &self.svg {
            file::write(path, &page::solve::picture(problem, &subject, solution, view.steps.end))?;
        }
        Output::print(|out| match self.formatting.format {
            Format::Text => {
                write_head(out, context, &verdict, P::ACTION_NOUNS)?;
                outcome
                    .solution()
                    .map_or(Ok(()), |found| self.write_body(out, problem, found, &view))
            }
            Format::Json => {
                let mut object = begin_json(out, context, &verdict, &view)?;
                object
                    .extend(&Fields::collect(|fields| problem.solution_fields(fields, solution)))?;
                if !self.summary {
                    let out = object.key("actions")?;
                    match outcome.solution() {
                        Some(found) => {
                            let steps = view.steps().zip(found.actions_from(view.steps.start));
                            write_actions(out, problem, steps.map(|(_, action)| action))?;
                        }
                        None => out.write_str("[]")?,
                    }
                }
                object.end()
            }
        })?;
        Ok(match verdict.status {
            Status::Optimal | Status::Feasible => Exit::Done,
            Status::Unsolvable => Exit::Refuted,
            Status::Stopped => Exit::Incomplete,
        })
    }

    fn view(&self, length: Option<u64>) -> Result<View, Failure> {
        let steps = match (length, self.steps) {
            (Some(length), Some(Stretch(from, _))) if from > length.max(1) => {
                let steps = words::counted(length, ["step", "steps"]);
                return Err(Failure::new(format!(
                    "--steps begins at {from}, but the solution has {steps}"
                )));
            }
            (Some(length), Some(Stretch(from, to))) => from - 1..to.min(length),
            _ => 0..length.unwrap_or(0),
        };
        Ok(View { steps, is_stretch: self.steps.is_some(), is_full: self.full })
    }

    fn write_body<P: Present>(
        &self,
        out: &mut Output,
        problem: &P,
        solution: &SolutionOf<P>,
        view: &View,
    ) -> fmt::Result {
        if !self.summary {
            out.write_char('\n')?;
            return problem.write_solution(out, solution, view);
        }
        let summary = collect(|text| problem.write_summary(text, solution));
        if summary.is_empty() { Ok(()) } else { write!(out, "\n{summary}") }
    }
}

fn write_head(
    out: &mut Output,
    context: &Context,
    verdict: &Verdict,
    nouns: [&str; 2],
) -> fmt::Result {
    context.write_heading(out)?;
    let claim = verdict.claim(context.objective, nouns);
    write_finding(out, verdict.style(), &verdict.status.to_string(), &claim)?;
    if let Some(reason) = verdict.stopped_by {
        writeln!(out, "{}", words::stop(reason))?;
    }
    write_aside(out, &format!("{}: {}", verdict.strategy, words::work(verdict.stats)))
}

fn begin_json<'a>(
    out: &'a mut Output,
    context: &Context,
    verdict: &Verdict,
    view: &View,
) -> Result<Object<'a>, fmt::Error> {
    let mut object = context.begin_json(out)?;
    object.fields(&json!({ "objective": context.objective }))?;
    object.fields(verdict)?;
    if view.is_stretch() && verdict.length.is_some() {
        object
            .fields(&json!({ "steps": { "from": view.steps.start + 1, "to": view.steps.end } }))?;
    }
    Ok(object)
}
