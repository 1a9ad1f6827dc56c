//! The page that plays a solution, and its final picture.

use std::ops::Range;

use itertools::Itertools;

use super::animation::{Animation, Looks};
use super::frame::{Html, Page, each, html, main_pane, notes, stage, svg_file, transport, when};
use crate::cli::context::Context;
use crate::cli::exit::Failure;
use crate::cli::format::fields;
use crate::cli::instance::{Answer, Instance, Solved, with_problem};
use crate::cli::picture::MOST_STEPS;
use crate::cli::{Picture, words};
use crate::{DynState, Objective, SearchProblem};

/// The steps that are played where there is no room for all that build an answer.
const LAST_STEPS: u64 = 10;
/// The most characters in the list of steps, or in an answer that is text.
const MOST_TEXT: usize = 200_000;

fn last_picture(answer: &dyn Answer, steps: Range<u64>) -> Picture {
    let frame = || answer.frames_from(steps.end).next();
    answer.picture(steps.clone()).or_else(frame).unwrap_or_else(|| Picture::of_text(""))
}

/// The end of a solution, with nothing to play.
pub(super) fn still(answer: &dyn Answer, length: u64) -> Html {
    let picture = last_picture(answer, 0..length);
    match &picture.diagram {
        Some(text) => plain(text),
        None if Animation::has_room_for(&picture) => {
            // Its looks get names of their own, since the page has others.
            let drawn = svg_file("The solution", &picture, length);
            let drawn = drawn.replace(r#"<g id="look"#, r#"<g id="still"#);
            let drawn = drawn.replace(r##"<use href="#look"##, r##"<use href="#still"##);
            html!(r#"<div class="still">{}</div>"#, Html(drawn))
        }
        None => notes(["It is too large to draw here."]),
    }
}

/// An answer that is only text.
fn plain(text: &str) -> Html {
    let shown = words::clipped(text, MOST_TEXT);
    let more = (shown != text).then_some("The answer goes on; the command prints all of it.");
    let lines = each(shown.lines(), |line| html!("{}\n", line));
    html!(r#"<pre class="pane" id="answer">{}</pre>{}"#, lines, notes(more))
}

/// Writes the files of `--html` and `--svg`, for these steps of a solution.
pub(in crate::cli) fn write(
    context: &Context<'_>,
    solved: &Solved<'_>,
    steps: Range<u64>,
) -> Result<(), Failure> {
    let html = context.options.path("html");
    html.map_or(Ok(()), |path| page(context, solved, steps.clone()).write(&path))?;
    let Some(path) = context.options.path("svg") else { return Ok(()) };
    Page::of(context).write_svg(&path, &last_picture(&*solved.answer, steps.clone()), steps.end)
}

/// The steps of a tree add up to the answer, as a constraint problem's choices do.
fn builds_answer(instance: &dyn Instance) -> bool {
    with_problem!(instance.erased(), problem => problem.is_tree())
}

/// The goal that the steps lead to, if there is just one and they do not build it.
fn only_goal(instance: &dyn Instance) -> Option<DynState<'_>> {
    let goal = with_problem!(instance.erased(), it => it.goals()?.into_iter().exactly_one().ok());
    goal.filter(|_| !builds_answer(instance))
}

fn page(context: &Context<'_>, solved: &Solved<'_>, steps: Range<u64>) -> Page {
    let (instance, objective) = (context.instance, context.options.objective);
    let (verdict, mut page) = (&solved.verdict, Page::of(context));
    let builds_answer = builds_answer(instance);
    let text = builds_answer.then(|| last_picture(&*solved.answer, steps.clone()).diagram);
    if let Some(text) = text.flatten() {
        page.body.push(when(verdict.length.is_some(), plain(&text)));
    } else {
        // Where there is no room for every step of an answer, its end matters most.
        for first in [steps.start, steps.end.saturating_sub(LAST_STEPS), steps.end] {
            let played = play(&mut page, instance, solved, first..steps.end);
            if !builds_answer || steps.start > 0 || first + played == steps.end {
                break;
            }
        }
    }

    let stats = verdict.stats;
    let searched = |figure: String| Some(figure).filter(|_| stats.expanded() > 0);
    let cost = verdict.cost.filter(|_| objective != Objective::Any || verdict.is_weighted());
    let short = |text: String| Some(text).filter(|it| !builds_answer && it.len() <= 200);
    page.facts = vec![
        ("Start", verdict.start.clone().and_then(short)),
        ("Goal", only_goal(instance).map(|goal| instance.state_text(&goal)).and_then(short)),
        ("Strategy", Some(verdict.strategy.to_string())),
        ("Cost", cost.map(words::amount)),
        ("Proven bound", verdict.bound.filter(|_| objective != Objective::Any).map(words::amount)),
        ("States expanded", searched(words::number(stats.expanded()))),
        ("Peak memory", searched(words::bytes(stats.peak_bytes()))),
        ("Time", Some(words::time(stats.elapsed()))),
    ];
    let stop = verdict.stopped_by.map(words::stop).unwrap_or_default();
    page.verdict = format!("{} {stop}", verdict.sentence(objective, instance));
    page
}

/// Makes the page a player, which `scripts/solve.js` runs, and says how many steps it has room for.
/// A picture of the goal stands beside a player that draws state by state.
fn play(page: &mut Page, instance: &dyn Instance, solved: &Solved<'_>, shown: Range<u64>) -> u64 {
    let Range { start: first, end } = shown;
    let (mut looks, length) = (Looks::default(), solved.verdict.length.unwrap_or(0));
    let whole = solved.answer.picture(first..end).filter(Animation::has_room_for);
    let (animation, steps, note, aside) = if let Some(picture) = &whole {
        let animation = Animation::of_timed(picture, first, &mut looks);
        (animation, end - first, picture.note.clone(), picture.aside.as_deref().cloned())
    } else {
        let (wanted, mut note) = ((end - first).min(MOST_STEPS) as usize + 1, None);
        let frames = solved.answer.frames_from(first).take(wanted);
        let frames = &mut frames.inspect(|frame| note.clone_from(&frame.note));
        let (animation, frames) = Animation::of_frames(frames, &mut looks);
        let goal = only_goal(instance).map(|it| instance.draw(&it));
        let goal = goal.filter(|it| it.diagram.is_none());
        (animation, frames.saturating_sub(1), note, goal.map(|it| ("The goal".to_owned(), it)))
    };

    let stride = Picture::stride(steps);
    let [from, to, all] = [first + 1, first + steps, length].map(words::number);
    let shown =
        if steps <= 1 { format!("only step {to}") } else { format!("steps {from} to {to}") };
    let too_large = "The picture is too large for a page, and only a part is drawn.";
    let remarks = [
        note,
        animation.is_cut.then(|| too_large.to_owned()),
        (steps < length).then(|| {
            format!("This page shows {shown} of {all}. --steps FROM..TO shows another stretch.")
        }),
        (stride > 1)
            .then(|| format!("The player takes {} steps at a time.", words::number(stride))),
    ];
    let listed = solved.answer.actions_from(first).take(steps as usize).take_while(|_| stride == 1);
    let mut room = MOST_TEXT;
    let actions = listed.map(words::brief).map_while(|action| {
        room = room.checked_sub(action.len())?;
        Some(action)
    });
    let actions = each(actions, |action| html!("<li>{}</li>", action));
    let list = html!(r#"<ol class="actions" id="actions" aria-label="The steps" tabindex="0">"#);
    let beside = each(&aside, |(heading, _)| {
        let caption = html!("<figcaption>{}</figcaption>", heading);
        html!(r#"<figure class="pane aside">{}{}</figure>"#, caption, stage("aside", heading))
    });
    page.body = vec![html!(
        r#"<section aria-label="Player"><div class="panes">{}{}{}</div>{}{}</section>"#,
        main_pane("The puzzle at the current step"),
        when(steps > 0, transport()),
        beside,
        notes(remarks.iter().flatten()),
        when(!actions.0.is_empty(), html!("{}{}</ol>", list, actions)),
    )];
    page.scripts = vec![include_str!("scripts/solve.js")];
    page.data = Some(fields! {
        animation,
        aside: aside.map(|(_, picture)| Animation::of_timed(&picture, first, &mut looks)),
        first: first.to_string(),
        length: length.to_string(),
        steps,
        stride,
        opens_at_end: whole.is_some() || builds_answer(instance),
        action_caption: instance.action_caption(),
    });
    page.looks = looks;
    steps
}
