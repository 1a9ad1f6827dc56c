//! The page that plays a solution, and its final picture.

use std::ops::Range;

use askama::Template;
use serde::Serialize;

use super::animation::{Animation, Looks};
use super::frame::{DOM, Page, STAGE, Subject, TRANSPORT, ZOOM, embed, render};
use super::svg;
use crate::cli::instance::{Instance, Solved, with_problem};
use crate::cli::picture::trail::{MOST_STEPS, stride};
use crate::cli::{Picture, words};
use crate::compare::Amount;
use crate::{Objective, SearchProblem};

/// The steps that are played where there is no room for all that build an answer.
const LAST_STEPS: u64 = 10;

#[derive(Template)]
#[template(path = "solve.html", config = "src/cli/page/askama.toml")]
struct Body {
    aside: Option<String>,
    notes: Vec<String>,
    actions: Vec<String>,
    has_steps: bool,
}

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

/// What there is to show of a solution.
struct Shown<'a> {
    length: u64,
    steps: Range<u64>,
    whole: Option<Picture>,
    /// The state before the first of the steps, and after each.
    frames: Box<dyn Iterator<Item = Picture> + 'a>,
    actions: Box<dyn Iterator<Item = String> + 'a>,
}

impl<'a> Shown<'a> {
    /// With no solution, the instance or its start is shown.
    fn new(instance: &dyn Instance, solved: &'a Solved<'_>, steps: Range<u64>) -> Self {
        let Some(solution) = &solved.solution else {
            let erased = instance.erased();
            return Self {
                length: 0,
                steps,
                whole: instance.picture(),
                frames: Box::new(erased.start(0).map(|it| erased.presenter.draw(&it)).into_iter()),
                actions: Box::new(std::iter::empty()),
            };
        };
        Self {
            length: solution.length(),
            whole: solution.picture(steps.clone()),
            frames: solution.frames_from(steps.start),
            actions: solution.actions_from(steps.start),
            steps,
        }
    }
}

/// The SVG file of a solution after the last of these steps.
pub(in crate::cli) fn picture(
    instance: &dyn Instance,
    subject: &Subject,
    solved: &Solved<'_>,
    steps: Range<u64>,
) -> String {
    let step = steps.end;
    let whole = Shown::new(instance, solved, steps).whole;
    let frame = || Shown::new(instance, solved, step..step).frames.next();
    let picture = whole.or_else(frame).unwrap_or_else(|| Picture::of_text(""));
    svg::file(&subject.title, &picture, step)
}

/// The page for these steps of a solution.
pub(in crate::cli) fn page(
    instance: &dyn Instance,
    subject: &Subject,
    (solved, objective): (&Solved<'_>, Objective),
    steps: Range<u64>,
) -> String {
    let verdict = &solved.verdict;
    let claim = verdict.claim(objective, instance.nouns(), instance.describe_goal());
    let play = |steps| animate(Shown::new(instance, solved, steps), instance);
    let (mut body, mut player, mut looks) = play(steps.clone());
    if builds_answer(instance) && steps.start == 0 && player.steps < steps.end {
        (body, player, looks) = play(steps.end.saturating_sub(LAST_STEPS)..steps.end);
    }
    let bound = verdict.bound.filter(|_| objective != Objective::Any);
    let is_plain = |&cost: &Amount| {
        [Some(0), verdict.length].map(|it| it.map(Amount::Whole)).contains(&Some(cost))
    };
    let cost = verdict.cost.filter(|cost| objective != Objective::Any || !is_plain(cost));
    let stop = verdict.stopped_by.map(words::stop).unwrap_or_default();
    let stats = verdict.stats;
    let searched = |figure: String| Some(figure).filter(|_| stats.expanded() > 0);
    let facts = [
        ("Strategy", Some(verdict.strategy.to_string())),
        ("Cost", cost.map(words::amount)),
        ("Proven bound", bound.map(words::amount)),
        ("States expanded", searched(words::number(stats.expanded()))),
        ("States generated", searched(words::number(stats.generated()))),
        ("Peak memory", searched(words::bytes(stats.peak_bytes()))),
        ("Time", Some(words::time(stats.elapsed()))),
    ];
    render(&Page {
        command: "solve",
        subject,
        verdict: format!("{}: {claim} {stop}", words::capitalised(&verdict.word(objective))),
        facts: facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
        body: render(&body),
        looks,
        data: embed(&player),
        scripts: &[DOM, STAGE, ZOOM, TRANSPORT, include_str!("scripts/solve.js")],
    })
}

/// Whether the steps add up to the answer, as a constraint problem's choices do, so that the last
/// state matters most.
fn builds_answer(instance: &dyn Instance) -> bool {
    with_problem!(instance.erased(), problem => problem.is_tree())
}

fn animate(shown: Shown<'_>, instance: &dyn Instance) -> (Body, Player, Looks) {
    let mut looks = Looks::default();
    let Shown { length, steps: Range { start: first, end }, whole, frames, actions } = shown;
    let whole = whole.filter(Animation::has_room_for);
    let (animation, steps) = if let Some(picture) = &whole {
        (Animation::of_timed(picture, first, &mut looks), end - first)
    } else {
        let wanted = (end - first).min(MOST_STEPS) as usize + 1;
        let (animation, frames) = Animation::of_frames(&mut frames.take(wanted), &mut looks);
        (animation, frames.saturating_sub(1))
    };
    let stride = stride(steps);

    let mut notes = Vec::from_iter(whole.as_ref().and_then(|picture| picture.note.clone()));
    if steps < length {
        let [from, to, length] = [first + 1, first + steps, length].map(words::number);
        notes.push(format!(
            "This page shows steps {from} to {to} of {length}. --steps FROM..TO shows another stretch."
        ));
    }
    if stride > 1 {
        notes.push(format!("The player takes {} steps at a time.", words::number(stride)));
    }
    let aside = whole.as_ref().and_then(|picture| picture.aside.as_deref());
    let listed = if stride == 1 { steps as usize } else { 0 };
    let body = Body {
        aside: aside.map(|(heading, _)| heading.clone()),
        notes,
        actions: actions.take(listed).map(words::brief).collect(),
        has_steps: steps > 0,
    };
    let player = Player {
        animation,
        aside: aside.map(|(_, picture)| Animation::of_timed(picture, first, &mut looks)),
        first: first.to_string(),
        length: length.to_string(),
        steps,
        stride,
        opens_at_end: whole.is_some() || builds_answer(instance),
        action_caption: instance.action_caption(),
    };
    (body, player, looks)
}
