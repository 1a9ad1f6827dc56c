//! `solve`.

use std::fmt::{self, Write};
use std::path::PathBuf;

use clap::ValueHint;

use super::top::Top;
use crate::cli::context::Context;
use crate::cli::exit::{Ending, Exit, Failure};
use crate::cli::instance::Solved;
use crate::cli::large::{self, WorkDirOption};
use crate::cli::options::{
    self, CostLimitOption, EachOption, Format, FormatOption, Limits, ObjectiveOption, Tuning,
};
use crate::cli::output::Output;
use crate::cli::{View, file, page, words};
use crate::{Objective, Search, Strategy};

/// Find the best solution
#[derive(clap::Args, Debug)]
#[group(skip)]
pub(in crate::cli) struct Solve {
    #[command(flatten)]
    pub(super) objective: ObjectiveOption,
    #[command(flatten)]
    pub(super) each: EachOption,
    /// How to search
    #[arg(long = "strategy", id = ".strategy", value_name = "NAME", default_value = "auto")]
    #[arg(value_parser = options::strategies())]
    strategy: Strategy,
    #[command(flatten)]
    tuning: Tuning,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    pub(super) work_dir: WorkDirOption,
    #[command(flatten)]
    cost_limit: CostLimitOption,
    /// List the K cheapest solutions that repeat no state
    #[arg(long = "top", id = ".top", value_name = "K", value_parser = options::positive)]
    top: Option<u64>,
    /// Leave out the actions
    #[arg(long = "summary", id = ".summary")]
    summary: bool,
    /// Show only these steps, counted from 1: 10..20, 10.., ..20 or 10
    #[arg(long = "steps", id = ".steps", value_name = "FROM..TO", value_parser = step_range)]
    steps: Option<StepRange>,
    /// Show a long solution in full
    #[arg(long = "full", id = ".full")]
    full: bool,
    #[command(flatten)]
    pub(super) format: FormatOption,
    /// Write a page that plays the solution
    #[arg(long = "html", id = ".html", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) html: Option<PathBuf>,
    /// Write the final picture
    #[arg(long = "svg", id = ".svg", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(super) svg: Option<PathBuf>,
}

/// The first and last steps to show, counted from 1.
#[derive(Clone, Copy, Debug)]
struct StepRange(u64, u64);

fn step_range(text: &str) -> Result<StepRange, &'static str> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    let number =
        |text| options::quantity(text).map_err(|_| "give the first and the last step, as in 2..4");
    let end = |text, open| if str::is_empty(text) { Ok(open) } else { number(text) };
    match (end(from.trim(), 1)?, end(to.trim_start_matches('=').trim(), u64::MAX)?) {
        (0, _) => Err("steps are counted from 1"),
        (from, to) if from > to => Err("the first step comes after the last"),
        (from, to) => Ok(StepRange(from, to)),
    }
}

impl Solve {
    /// A question about costs needs the shortest objective, if the puzzle's own ignores costs.
    pub(super) fn default_objective(&self, own: Objective) -> Objective {
        let is_about_costs = self.top.is_some() || self.cost_limit.is_given();
        if own == Objective::Any && is_about_costs { Objective::Shortest } else { own }
    }

    pub(super) fn search(&self, objective: Objective) -> Result<Search, Failure> {
        if self.summary && (self.full || self.steps.is_some()) {
            return Err(Failure::new("--summary shows no steps, so it takes no --steps or --full"));
        }
        let shows_one =
            self.full || self.steps.is_some() || self.html.is_some() || self.svg.is_some();
        if self.top.is_some() && shows_one {
            return Err(Failure::new(
                "--top gives a list, so it takes no --steps, --full, --html or --svg",
            ));
        }
        if self.top.is_some() && objective != Objective::Shortest {
            return Err(Failure::new(
                "--top lists the cheapest solutions, so it needs --objective shortest",
            ));
        }
        Ok(self.cost_limit.apply(self.tuning.apply(self.limits.search().strategy(self.strategy))))
    }

    pub(super) fn run(&self, context: &Context<'_>, out: &mut Output) -> Ending {
        if let Some(wanted) = self.top {
            return Top { wanted, has_actions: !self.summary }.run(
                context,
                self.format.format,
                out,
            );
        }
        let instance = context.instance;
        let solved = context.run(|search| instance.solve(search), |it| it.verdict.stopped_by)?;
        let view = self.view(solved.verdict.length)?;
        let report = |out: &mut Output, is_summary: bool| match self.format.format {
            Format::Text => Self::write_text(out, context, &solved, (!is_summary).then_some(&view)),
            Format::Json => Self::write_json(out, context, &solved, (!is_summary).then_some(&view)),
        };
        if self.html.is_some() || self.svg.is_some() {
            Output::set_fallback(|out| report(out, true));
        }
        // A file that cannot be written does not cost the result.
        let drawn = self.draw(context, &solved, &view);
        out.print(|out| report(out, self.summary))?;
        drawn.map(|()| Exit::of(solved.verdict.status))
    }

    fn draw(&self, context: &Context<'_>, solved: &Solved<'_>, view: &View) -> Result<(), Failure> {
        let instance = context.instance;
        if let Some(path) = &self.html {
            let result = (solved, context.objective());
            file::write(
                path,
                &page::solve::page(instance, &context.subject(), result, view.steps()),
            )?;
        }
        if let Some(path) = &self.svg {
            let subject = context.subject();
            file::write(path, &page::solve::picture(instance, &subject, solved, view.steps()))?;
        }
        Ok(())
    }

    fn view(&self, length: Option<u64>) -> Result<View, Failure> {
        let steps = match (length, self.steps) {
            (Some(length), Some(StepRange(from, _))) if from > length.max(1) => {
                let steps = words::counted(length, ["step", "steps"]);
                return Err(Failure::new(format!(
                    "--steps begins at {from}, but the solution has {steps}"
                )));
            }
            (Some(length), Some(StepRange(from, to))) => from - 1..to.min(length),
            _ => 0..length.unwrap_or(0),
        };
        Ok(View { steps, is_stretch: self.steps.is_some(), is_full: self.full })
    }

    /// With no view, this and the JSON are summaries.
    fn write_text(
        out: &mut Output,
        context: &Context<'_>,
        Solved { verdict, solution }: &Solved<'_>,
        view: Option<&View>,
    ) -> fmt::Result {
        context.write_heading(out)?;
        let claim = verdict.claim(
            context.objective(),
            context.instance.nouns(),
            context.instance.describe_goal(),
        );
        out.finding(
            verdict.style(context.objective()),
            &verdict.word(context.objective()),
            &claim,
        )?;
        if let Some(reason) = verdict.stopped_by {
            writeln!(out, "{}", words::stop(reason))?;
        }
        if context.objective() != Objective::Longest {
            large::write_advice(out, context, verdict.stopped_by, "--strategy bfs --work-dir DIR")?;
        }
        out.aside(&format!("{}: {}", verdict.strategy, words::work(verdict.stats)))?;
        let Some(solution) = solution else { return Ok(()) };
        if let Some(view) = view {
            out.write_char('\n')?;
            return solution.write_text(out, view);
        }
        let summary = solution.summary();
        if summary.is_empty() { Ok(()) } else { write!(out.printable(), "\n{summary}") }
    }

    fn write_json(
        out: &mut Output,
        context: &Context<'_>,
        Solved { verdict, solution }: &Solved<'_>,
        view: Option<&View>,
    ) -> fmt::Result {
        let mut object = context.begin_json(out)?;
        object.field("objective", &context.objective())?;
        verdict.write_json(&mut object)?;
        object.field("resumed_at", &verdict.stats.resumed_at())?;
        if let Some(view) = view.filter(|view| view.is_stretch() && solution.is_some()) {
            let (from, to) = (view.steps.start + 1, view.steps.end);
            write!(object.key("steps")?, r#"{{"from":{from},"to":{to}}}"#)?;
        }
        object.extend(&match solution {
            Some(solution) => solution.fields(),
            None => context.instance.unsolved_fields(),
        })?;
        match (solution, view) {
            (_, None) => {}
            (Some(solution), Some(view)) => {
                solution.write_json(object.key("actions")?, view.steps())?;
            }
            (None, Some(_)) => object.key("actions")?.write_str("[]")?,
        }
        object.end()
    }
}
