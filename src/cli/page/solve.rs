//! The page that plays a solution, and its final picture.

use std::ops::Range;

use askama::Template;
use serde::Serialize;

use super::film::{Film, Looks};
use super::trail::{MOST_STEPS, stride};
use super::{DOM, Page, Picture, STAGE, Subject, TRANSPORT, ZOOM};
use super::{capitalised, clipped, draw, embed, render, svg};
use crate::Objective;
use crate::cli::present::action_text;
use crate::cli::verdict::{Amount, Verdict};
use crate::cli::{Present, words};
use crate::problem::{SolutionOf, moves};

#[derive(Template)]
#[template(path = "solve.html", config = "src/cli/page/askama.toml")]
struct Body {
    aside: Option<String>,
    notes: Vec<String>,
    actions: Vec<String>,
}

/// See `scripts/solve.js`.
#[derive(Serialize)]
struct Player {
    film: Film,
    aside: Option<Film>,
    first: String,
    length: String,
    steps: u64,
    stride: u64,
    opens_at_end: bool,
}

/// A solution, less its types.
struct Footage<'a> {
    length: u64,
    steps: Range<u64>,
    whole: Option<Picture>,
    /// The state before the first of the steps, and after each.
    frames: &'a mut dyn Iterator<Item = Picture>,
    actions: &'a mut dyn Iterator<Item = String>,
}

/// The page for these steps of a solution. With no solution it shows the start.
pub(in crate::cli) fn page<P: Present>(
    problem: &P,
    subject: &Subject<'_>,
    (verdict, objective): (&Verdict, Objective),
    solution: Option<&SolutionOf<P>>,
    steps: Range<u64>,
) -> String {
    let claim = verdict.claim(objective, P::ACTION_NOUNS);
    let Some(solution) = solution else {
        let frames = &mut problem.starts().into_iter().take(1).map(|start| draw(problem, &start));
        let actions = &mut std::iter::empty();
        let footage = Footage { length: 0, steps, whole: None, frames, actions };
        return assemble(subject, verdict, &claim, footage);
    };
    let (mut state, mut actions) = (None, solution.actions_from(steps.start));
    let mut frames = std::iter::from_fn(|| {
        match &mut state {
            None => state = solution.state_after(problem, steps.start),
            Some(state) => drop(moves::play(problem, state, &actions.next()?)),
        }
        Some(draw(problem, state.as_ref()?))
    });
    let footage = Footage {
        length: solution.length(),
        steps: steps.clone(),
        whole: problem.solution_picture(solution),
        frames: &mut frames,
        actions: &mut solution.actions_from(steps.start).map(|it| action_text(problem, &it)),
    };
    assemble(subject, verdict, &claim, footage)
}

/// The SVG file of a solution after `step` actions. With no solution it shows the start.
pub(in crate::cli) fn picture<P: Present>(
    problem: &P,
    subject: &Subject<'_>,
    solution: Option<&SolutionOf<P>>,
    step: u64,
) -> String {
    let state = || match solution {
        Some(solution) => solution.state_after(problem, step),
        None => problem.starts().into_iter().next(),
    };
    let picture = solution
        .and_then(|solution| problem.solution_picture(solution))
        .or_else(|| Some(draw(problem, &state()?)));
    svg::file(subject.title, &picture.unwrap_or_else(|| Picture::of_text("")), step)
}

fn assemble(subject: &Subject<'_>, verdict: &Verdict, claim: &str, footage: Footage<'_>) -> String {
    let mut looks = Looks::default();
    let (body, player) = cut(footage, &mut looks);
    let stop = verdict.stopped_by.map(words::stop).unwrap_or_default();
    let stats = verdict.stats;
    let searched = |figure: String| Some(figure).filter(|_| stats.expanded() > 0);
    let facts = [
        ("Strategy", Some(verdict.strategy.to_string())),
        ("Cost", verdict.cost.as_ref().map(Amount::to_string)),
        ("Proven bound", verdict.bound.as_ref().map(Amount::to_string)),
        ("States expanded", searched(words::number(stats.expanded()))),
        ("States generated", searched(words::number(stats.generated()))),
        ("Peak memory", searched(words::bytes(stats.peak_bytes()))),
        ("Time", Some(words::time(stats.elapsed()))),
    ];
    render(&Page {
        command: "solve",
        subject,
        verdict: format!("{}: {claim} {stop}", capitalised(&verdict.status.to_string())),
        facts: facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect(),
        body: render(&body),
        looks,
        data: embed(&player),
        scripts: &[DOM, STAGE, ZOOM, TRANSPORT, include_str!("scripts/solve.js")],
    })
}

fn cut(footage: Footage<'_>, looks: &mut Looks) -> (Body, Player) {
    let Footage { length, steps: Range { start: first, end }, whole, frames, actions } = footage;
    let whole = whole.filter(Film::has_room_for);
    let (film, steps) = if let Some(picture) = &whole {
        (Film::of_timed(picture, first, looks), end - first)
    } else {
        let wanted = (end - first).min(MOST_STEPS) as usize + 1;
        let (film, frames) = Film::of_frames(&mut frames.take(wanted), looks);
        (film, frames.saturating_sub(1))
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
        actions: actions.take(listed).map(clipped).collect(),
    };
    let player = Player {
        film,
        aside: aside.map(|(_, picture)| Film::of_timed(picture, first, looks)),
        first: first.to_string(),
        length: length.to_string(),
        steps,
        stride,
        opens_at_end: whole.is_some(),
    };
    (body, player)
}
