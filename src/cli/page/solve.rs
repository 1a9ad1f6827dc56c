//! The page that plays a solution, and its final picture.

use std::ops::Range;

use serde::Serialize;

use super::animation::{Animation, Looks};
use super::frame::{DOM, Page, STAGE, Subject, TRANSPORT, ZOOM, svg_file};
use super::html::{Html, each, html, main_pane, notes, stage, transport, when};
use crate::cli::instance::{Instance, Solved, with_problem};
use crate::cli::picture::trail::{MOST_STEPS, stride};
use crate::cli::{Picture, words};
use crate::{Objective, SearchProblem};

/// The steps that are played where there is no room for all that build an answer.
const LAST_STEPS: u64 = 10;
/// The most characters in the list of steps, or in an answer that is text.
const MOST_TEXT: usize = 200_000;

/// See `scripts/solve.js`.
#[derive(Serialize)]
struct Player {
    animation: Animation,
    aside: Option<Animation>,
    first: String,
    length: String,
    steps: u64,
    stride: u64,
    opens_at_end: bool,
    action_caption: &'static str,
}

/// The puzzle's one picture of these steps or, with no solution, of the instance.
fn whole(instance: &dyn Instance, solved: &Solved<'_>, steps: Range<u64>) -> Option<Picture> {
    solved.solution.as_ref().map_or_else(|| instance.picture(), |it| it.picture(steps))
}

/// The state after `steps` actions and each later one or, with no solution, the start.
fn frames<'a>(
    instance: &dyn Instance,
    solved: &'a Solved<'_>,
    steps: u64,
) -> Box<dyn Iterator<Item = Picture> + 'a> {
    let Some(solution) = &solved.solution else {
        let erased = instance.erased();
        return Box::new(erased.start(0).map(|start| erased.presenter.draw(&start)).into_iter());
    };
    solution.frames_from(steps)
}

fn last_picture(instance: &dyn Instance, solved: &Solved<'_>, steps: Range<u64>) -> Picture {
    let frame = || frames(instance, solved, steps.end).next();
    whole(instance, solved, steps.clone()).or_else(frame).unwrap_or_else(|| Picture::of_text(""))
}

/// The SVG file of a solution after the last of these steps.
pub(in crate::cli) fn picture(
    instance: &dyn Instance,
    subject: &Subject,
    solved: &Solved<'_>,
    steps: Range<u64>,
) -> String {
    svg_file(&subject.title, &last_picture(instance, solved, steps.clone()), steps.end)
}

/// The end of a solution, with nothing to play.
pub(super) fn still(instance: &dyn Instance, solved: &Solved<'_>) -> Html {
    let length = solved.verdict.length.unwrap_or(0);
    let picture = last_picture(instance, solved, 0..length);
    match &picture.diagram {
        Some(text) => plain(text),
        None if Animation::has_room_for(&picture) => {
            // Its looks get names of their own, since the page has others.
            let drawn = svg_file("The solution", &picture, length);
            let drawn = drawn
                .replace(r#"<g id="look"#, r#"<g id="still"#)
                .replace(r##"<use href="#look"##, r##"<use href="#still"##);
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

/// The page for these steps of a solution.
pub(in crate::cli) fn page(
    instance: &dyn Instance,
    subject: &Subject,
    (solved, objective): (&Solved<'_>, Objective),
    steps: Range<u64>,
) -> String {
    let (verdict, erased) = (&solved.verdict, instance.erased());
    // The steps of a tree add up to the answer, as a constraint problem's choices do.
    let builds_answer = with_problem!(erased, problem => problem.is_tree());
    let goal = with_problem!(erased, problem => {
        let mut goals = problem.goals().into_iter().flatten();
        goals.next().filter(|_| goals.next().is_none())
    });
    let goal = goal.filter(|_| !builds_answer);
    let play = |steps| {
        animate(
            instance,
            solved,
            steps,
            builds_answer,
            goal.as_ref().map(|it| erased.presenter.draw(it)),
        )
    };
    let text =
        builds_answer.then(|| last_picture(instance, solved, steps.clone()).diagram).flatten();
    let (body, player, looks) = if let Some(text) = text {
        (when(solved.solution.is_some(), plain(&text)), None, Looks::default())
    } else {
        // Where there is no room for every step of an answer, its end matters most.
        let (mut first, mut played) = (steps.start, play(steps.clone()));
        for last in [LAST_STEPS, 0] {
            if builds_answer && steps.start == 0 && first + played.1.steps < steps.end {
                first = steps.end.saturating_sub(last);
                played = play(first..steps.end);
            }
        }
        (played.0, Some(played.1), played.2)
    };

    let stats = verdict.stats;
    let searched = |figure: String| Some(figure).filter(|_| stats.expanded() > 0);
    let cost = verdict.cost.filter(|_| objective != Objective::Any || verdict.is_weighted());
    let short = |text: String| Some(text).filter(|it| !builds_answer && it.len() <= 200);
    let facts = [
        ("Start", verdict.start.clone().and_then(short)),
        ("Goal", goal.as_ref().map(|goal| erased.state_text(goal)).and_then(short)),
        ("Strategy", Some(verdict.strategy.to_string())),
        ("Cost", cost.map(words::amount)),
        ("Proven bound", verdict.bound.filter(|_| objective != Objective::Any).map(words::amount)),
        ("States expanded", searched(words::number(stats.expanded()))),
        ("Peak memory", searched(words::bytes(stats.peak_bytes()))),
        ("Time", Some(words::time(stats.elapsed()))),
    ];
    let claim = verdict.claim(objective, instance.nouns(), instance.describe_goal());
    let stop = verdict.stopped_by.map(words::stop).unwrap_or_default();
    let scripts = [DOM, STAGE, ZOOM, TRANSPORT, include_str!("scripts/solve.js")];
    let page = Page {
        command: "solve",
        subject,
        verdict: format!("{}: {claim} {stop}", words::capitalised(&verdict.word(objective))),
        facts: &facts,
        body,
        looks: &looks,
        scripts: if player.is_some() { &scripts } else { &[] },
    };
    page.render(&player)
}

/// A picture of the `goal` stands beside a player that draws state by state.
fn animate(
    instance: &dyn Instance,
    solved: &Solved<'_>,
    Range { start: first, end }: Range<u64>,
    builds_answer: bool,
    goal: Option<Picture>,
) -> (Html, Player, Looks) {
    let (mut looks, length) = (Looks::default(), solved.verdict.length.unwrap_or(0));
    let whole = whole(instance, solved, first..end).filter(Animation::has_room_for);
    let (animation, steps, note, aside) = if let Some(picture) = &whole {
        let animation = Animation::of_timed(picture, first, &mut looks);
        (animation, end - first, picture.note.clone(), picture.aside.as_deref().cloned())
    } else {
        let (wanted, mut note) = ((end - first).min(MOST_STEPS) as usize + 1, None);
        let frames = frames(instance, solved, first).take(wanted);
        let frames = &mut frames.inspect(|frame| note.clone_from(&frame.note));
        let (animation, frames) = Animation::of_frames(frames, &mut looks);
        let goal = goal.filter(|goal| goal.diagram.is_none());
        (animation, frames.saturating_sub(1), note, goal.map(|it| ("The goal".to_owned(), it)))
    };

    let stride = stride(steps);
    let [from, to, all] = [first + 1, first + steps, length].map(words::number);
    let shown =
        if steps == 0 { format!("only step {to}") } else { format!("steps {from} to {to}") };
    let remarks = [
        note,
        animation
            .is_cut
            .then(|| "The picture is too large for a page, and only a part is drawn.".to_owned()),
        (steps < length).then(|| {
            format!("This page shows {shown} of {all}. --steps FROM..TO shows another stretch.")
        }),
        (stride > 1)
            .then(|| format!("The player takes {} steps at a time.", words::number(stride))),
    ];
    let listed =
        solved.solution.iter().filter(|_| stride == 1).flat_map(|it| it.actions_from(first));
    let mut room = MOST_TEXT;
    let actions = listed.take(steps as usize).map(words::brief).map_while(|action| {
        room = room.checked_sub(action.len())?;
        Some(action)
    });
    let actions = each(actions, |action| html!("<li>{}</li>", action));
    let body = html!(
        r#"<section aria-label="Player"><div class="panes">{}{}{}</div>{}{}</section>"#,
        main_pane("The puzzle at the current step"),
        when(steps > 0, transport()),
        each(&aside, |(heading, _)| {
            html!(
                r#"<figure class="pane aside"><figcaption>{}</figcaption>{}</figure>"#,
                heading,
                stage("aside", heading)
            )
        }),
        notes(remarks.iter().flatten()),
        when(
            !actions.0.is_empty(),
            html!(
                r#"<ol class="actions" id="actions" aria-label="The steps" tabindex="0">{}</ol>"#,
                actions
            )
        ),
    );
    let player = Player {
        animation,
        aside: aside.map(|(_, picture)| Animation::of_timed(&picture, first, &mut looks)),
        first: first.to_string(),
        length: length.to_string(),
        steps,
        stride,
        opens_at_end: whole.is_some() || builds_answer,
        action_caption: instance.action_caption(),
    };
    (body, player, looks)
}
