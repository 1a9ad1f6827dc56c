//! `solve`.

use std::fmt::{self, Write};
use std::io::{self, IsTerminal};

use super::{count, verify::read_solution};
use crate::cli::context::{Body, Context};
use crate::cli::exit::{Ending, Exit};
use crate::cli::format::{Object, fields};
use crate::cli::instance::{Solved, Verdict};
use crate::cli::options::{Format, Options};
use crate::cli::output::{self, FAINT, Output};
use crate::cli::{View, page, words};
use crate::{Objective, Search};

/// On a terminal or beside a page, text of more steps than this is cut short, and so is JSON of
/// more than the second. Nobody waits for those.
const MOST_STEPS: [u64; 2] = [1_000_000, 1_000_000_000];
/// The steps that are shown then.
const FIRST_STEPS: u64 = 100;

pub(super) fn run(context: &Context<'_>, out: &mut Output) -> Ending {
    let Context { options, instance, .. } = *context;
    if options.has("top") {
        return count::list(context, out);
    }
    let known = options.path("improve").map(|it| read_solution(context, it)).transpose()?;
    let solve = move |search: &Search| instance.solve(search, known.as_ref());
    let solved = &context.run(solve, |it| it.verdict.stopped_by)?;
    let length = solved.verdict.length.unwrap_or(0);
    let mut view = view(options, solved.verdict.length)?;
    let summary = Report { context, solved, view: None };
    let is_drawn = options.has_any(&["html", "svg"]);
    if is_drawn {
        Output::set_fallback(|out| summary.print(out).map_err(|_| fmt::Error));
    }
    // A file that cannot be written does not cost the result.
    let drawn = if is_drawn { page::solve::write(context, solved, view.steps()) } else { Ok(()) };
    let is_cut = length > MOST_STEPS[usize::from(options.format == Format::Json)]
        && options.format != Format::Line
        && !options.has_any(&["summary", "steps", "full"])
        && (is_drawn || io::stdout().is_terminal());
    if is_cut {
        view.steps.end = FIRST_STEPS;
    }
    Report { view: (!options.has("summary")).then_some(&view), ..summary }.print(out)?;
    if is_cut {
        output::note(&format!(
            "These are the first {FIRST_STEPS} of {}. --steps FROM..TO shows others. For all of \
             them, send the output to a file or a pipe, without --html or --svg.",
            words::counted(length, instance.nouns())
        ));
    }
    drawn.map(|()| Exit::of(solved.verdict.status))
}

pub(super) fn unanswered(object: &mut Object<'_>, options: &Options<'_>) -> fmt::Result {
    Verdict::out_of_memory().write_json(object, options.objective)?;
    object.key("actions")?.write_str("[]")
}

fn view(options: &Options<'_>, length: Option<u64>) -> Ending<View> {
    let steps = match (length, options.get::<[u64; 2]>("steps")) {
        (Some(length), Some([from, _])) if from > length.max(1) => {
            let steps = words::counted(length, ["step", "steps"]);
            return Err(format!("--steps begins at {from}, but the solution has {steps}").into());
        }
        (Some(length), Some([from, to])) => from - 1..to.min(length),
        _ => 0..length.unwrap_or(0),
    };
    Ok(View { steps, is_stretch: options.has("steps"), is_full: options.has("full") })
}

struct Report<'a> {
    context: &'a Context<'a>,
    solved: &'a Solved<'a>,
    /// With none, the report is a summary.
    view: Option<&'a View>,
}

impl Report<'_> {
    fn print(&self, out: &mut Output) -> Ending<()> {
        let Solved { verdict, answer } = self.solved;
        if self.context.options.format == Format::Line {
            return out.print(|out| match verdict.length {
                Some(_) => answer.write_goal(out).and_then(|()| out.write_char('\n')),
                None => writeln!(out, "{}", verdict.status),
            });
        }
        self.context.print(out, Some(answer.plan()), &mut |body| match body {
            Body::Text(out) => self.write_text(out),
            Body::Json(object) => self.write_json(object),
        })
    }

    fn write_text(&self, out: &mut Output) -> fmt::Result {
        let (Solved { verdict, answer }, context) = (self.solved, self.context);
        let objective = context.options.objective;
        let claim = verdict.claim(objective, context.instance);
        out.finding(verdict.style(objective), &verdict.word(objective), &claim)?;
        out.stop(verdict.stopped_by)?;
        if objective != Objective::Longest {
            out.write_str(&context.advice(verdict.stopped_by, "--strategy bfs --work-dir DIR"))?;
        }
        out.styled_line(FAINT, &format!("{}: {}", verdict.strategy, words::work(verdict.stats)))?;
        if let (Some(view), Some(_)) = (self.view, verdict.length) {
            out.write_char('\n')?;
            return answer.write_text(out, view);
        }
        let summary = answer.summary();
        if summary.is_empty() { Ok(()) } else { write!(out.printable(), "\n{summary}") }
    }

    fn write_json(&self, object: &mut Object<'_>) -> fmt::Result {
        let Solved { verdict, answer } = self.solved;
        verdict.write_json(object, self.context.options.objective)?;
        if let (Some(view), Some(length)) = (self.view, verdict.length)
            && (view.is_stretch() || view.steps.end < length)
        {
            object.field("steps", &fields! { from: view.steps.start + 1, to: view.steps.end })?;
        }
        object.extend(&answer.fields())?;
        self.view.map_or(Ok(()), |view| answer.write_json(object.key("actions")?, view.steps()))
    }
}
