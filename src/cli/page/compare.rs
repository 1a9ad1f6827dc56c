//! The pages that show a comparison, of one instance or of a set.

use itertools::Itertools;

use super::animation::Animation;
use super::curves::{RunHistory, add_improvements, add_solved_in_time};
use super::drawing::SpaceDrawing;
use super::frame::{
    Html, PLAYER, Page, each, html, line_key, notes, panel, stage, transport, when,
};
use super::replica::{Facing, SmallSpace, Trace};
use super::solve::still;
use crate::cli::context::Context;
use crate::cli::findings::{AnyComparison, AnySet, Findings};
use crate::cli::format::{Align, Table, fields};
use crate::cli::output::{FAINT, GOOD};
use crate::cli::{Ink, Picture, Piece, words};
use crate::pattern::Tables;
use crate::{Objective, Strategy};

/// The most states on which strategies are shown side by side: enough for five disks on four posts.
const MOST_STATES: u64 = 1100;
/// The most rows of a table, and the most lines on what was left out.
const MOST_ROWS: usize = 1000;
/// Past this ratio of a column's greatest figure to its least, its bars are on a log scale.
const WIDEST_LINEAR_RANGE: f64 = 50.0;

/// The panels and the picture of a solution come from further runs.
pub(in crate::cli) fn of_one(
    context: &Context<'_>,
    comparison: &AnyComparison,
    findings: &Findings,
    histories: &[RunHistory],
) -> Page {
    let Context { instance, search, options, .. } = *context;
    let (mut page, objective) = (Page::of(context), options.objective);
    let fastest = comparison.fastest().and_then(|it| Some((it.strategy(), it.summary()?)));
    let claim = fastest.map(|(_, found)| found.sentence(objective, instance) + " ");
    add_results(&mut page, findings, claim.unwrap_or_default());
    if let Some((strategy, found)) = fastest.filter(|_| objective == Objective::Any)
        && found.length.is_some()
        && let Ok(solved) = instance.solve(&search.for_trial(strategy).tables(Tables::off()), None)
        && let Some(length) = solved.verdict.length
    {
        let title = format!("A solution, by {strategy}");
        page.section("solution", &title, [still(&*solved.answer, length)]);
    }
    add_improvements(&mut page, histories);
    if let Some(space) = SmallSpace::of(instance.erased(), MOST_STATES) {
        add_panels(&mut page, context, comparison, &SpaceDrawing::new(space, instance, &[]));
    } else {
        let most = words::number(MOST_STATES);
        let note = format!(
            "The strategies are shown side by side only on a space of up to {most} states."
        );
        page.body.push(notes([note]));
    }
    page
}

pub(in crate::cli) fn of_set(mut page: Page, set: &AnySet, findings: &Findings) -> Page {
    add_results(&mut page, findings, String::new());
    add_solved_in_time(&mut page, set);
    page.section(
        "each",
        "Each instance",
        findings.instances.iter().map(|it| table(it, "instances")),
    );
    page
}

fn add_results(page: &mut Page, findings: &Findings, claim: String) {
    page.verdict = match &findings.faults[..] {
        [] => claim + &findings.conclusion,
        [only] => format!("Fault: {only}."),
        [first, others @ ..] => format!("Fault: {first}; and {} more.", others.len()),
    };
    let omissions = findings.omissions.iter().take(MOST_ROWS);
    let omitted = each(omissions, |it| html!(r#"<p class="omitted">{}</p>"#, it));
    let terms = "The spread is how far the times typically lie from their median. The ratio is a time over that of the fastest proof. An optimal solution is proved best, and a feasible one is not; a bound is a cost that no solution beats.";
    let terms = findings.instances.is_none().then_some(terms);
    let lines = findings.notes.iter().map(String::as_str).chain(terms).join(" ");
    page.body.extend([omitted, table(&findings.strategies, "results"), notes([lines])]);
    page.scripts.push(include_str!("scripts/table.js"));
}

/// A table that `scripts/table.js` sorts. The rows that have no result come last.
fn table(table: &Table, id: &str) -> Html {
    // The least and the greatest figure of each column, and whether its bars are on a log scale.
    let columns = table.filled_columns().map(|at| {
        let keys = table.rows.iter().filter_map(|row| row.0[at].key).filter(|&key| key > 0.0);
        let (least, most) = keys.minmax().into_option().unwrap_or((1.0, 1.0));
        let bars = (least, most, most > least * WIDEST_LINEAR_RANGE);
        let (name, align) = table.columns[at];
        let class = ["words", "figure", "bars"][align as usize];
        (at, name, class, (align == Align::Bar).then_some(bars))
    });
    let columns = columns.collect_vec();
    let head = each(&columns, |&(_, name, class, bars)| {
        let button = html!(r#"<button type="button">{}</button>"#, name);
        let scale = when(matches!(bars, Some((.., true))), html!("<small>log scale</small>"));
        html!(r#"<th scope="col" class="{}">{}{}</th>"#, class, button, scale)
    });
    let rows = table.rows.iter().take(MOST_ROWS).sorted_by_key(|(_, style)| *style == FAINT);
    let rows = each(rows, |(cells, style)| {
        let figures = each(columns.iter().skip(1), |&(at, name, class, bars)| {
            let bar = each(bars.zip(cells[at].key), |((least, most, is_log), key)| {
                // On the log scale an empty bar is half the least figure.
                let length =
                    |key: f64| if is_log { (2.0 * key / least).ln().max(0.0) } else { key };
                let percent = (100.0 * length(key) / length(most)).round();
                html!(r#"<span class="bar"><i style="width:{}%"></i></span>"#, percent)
            });
            let key = each(cells[at].key, |key| html!(r#" data-key="{}""#, key));
            let text = &cells[at].text;
            html!(r#"<td class="{}" data-name="{}"{}>{}{}</td>"#, class, name, key, text, bar)
        });
        let class = [(GOOD, "leader"), (FAINT, "absent")].into_iter().find(|it| it.0 == *style);
        let class = class.map_or("", |it| it.1);
        html!(r#"<tr class="{}"><th scope="row">{}</th>{}</tr>"#, class, cells[0].text, figures)
    });
    let more =
        format!("These are the first {} rows; --format csv gives all.", words::number(MOST_ROWS));
    let more = notes((table.rows.len() > MOST_ROWS).then_some(more));
    when(!columns.is_empty(), html!(include_str!("templates/table.html"), id, head, rows, more))
}

/// Adds each strategy's search, which `scripts/panels.js` plays.
fn add_panels(
    page: &mut Page,
    context: &Context<'_>,
    of: &AnyComparison,
    drawing: &SpaceDrawing<'_>,
) {
    let (mut figures, mut panels) = (Html::default(), Vec::new());
    let trials = of.trials().iter().filter(|_| !context.search.is_cancelled());
    for trial in trials.filter(|it| !matches!(it.strategy(), Strategy::Auto | Strategy::Direct)) {
        let search = context.search.for_trial(trial.strategy());
        let trace = trial.summary().and_then(|row| drawing.space.trace(&search, Some(row)));
        let Some(trace) = trace else { continue };
        let (number, strategy) = (panels.len(), trace.verdict.strategy);
        let label = format!("The states that {strategy} has reached");
        let caption = html!(r#"<span id="expanded{}"></span>"#, number);
        figures.0 += &panel(strategy, &caption, &stage(&format!("panel{number}"), &label)).0;
        panels.push(fields! {
            animation: Animation::of_timed(&picture(drawing, &trace), 0, &mut page.looks),
            expansions: trace.expansions.len(),
            ending: ending(context, &trace),
        });
    }
    if panels.is_empty() {
        return;
    }
    let note = format!(
        "Each panel is a run of its own on one thread, so its counts can differ from the table's. \
         It shows the first {} expansions; the large dot is the latest.",
        words::number(Trace::LONGEST)
    );
    let ([expanded, frontier, _], path) = (dots(5.0), line_key(4.0, Ink::Text));
    let keys = drawing.legend([("expanded", expanded), ("frontier", frontier), ("path", path)]);
    let grid = html!(r#"<div class="grid">{}</div>"#, figures);
    page.section("panels", "Side by side", [keys, transport(), grid, notes([note])]);
    page.scripts.extend(PLAYER.into_iter().chain([include_str!("scripts/panels.js")]));
    page.data = Some(fields! { panels });
}

/// The marks of a state that is expanded, of one on the frontier, and of the latest.
fn dots(radius: f64) -> [Piece; 3] {
    let dot = |size, ink| Piece::new().circle([0.0; 2], radius * size, ink);
    let frontier = dot(1.3, Ink::Highlight).circle([0.0; 2], radius * 0.6, Ink::Paper);
    [dot(1.0, Ink::Accent), frontier, dot(1.4, Ink::Text)]
}

/// A search, with a step for each expansion.
fn picture(drawing: &SpaceDrawing<'_>, trace: &Trace) -> Picture {
    let ([expanded, frontier, current], last) =
        (dots(drawing.radius), trace.expansions.len() as u64);
    let mut pieces = vec![drawing.dots(0.6, Ink::Faint)];
    for (&place, [reached, done]) in drawing.places.iter().zip(timeline(&drawing.space, trace)) {
        pieces.push(frontier.clone().at(place).during(reached..done));
        pieces.push(expanded.clone().at(place).during(done..));
    }
    // Where states are expanded again and again, only this shows that anything is happening.
    for (step, &(state, _)) in (1..last).zip(&trace.expansions) {
        pieces.push(current.clone().at(drawing.places[state]).during(step..=step));
    }
    pieces.push(drawing.path(&trace.path, 0.9, Ink::Text).during(last..));
    drawing.picture(pieces)
}

fn ending(context: &Context<'_>, trace: &Trace) -> String {
    let (verdict, objective) = (&trace.verdict, context.options.objective);
    let word = verdict.word(objective);
    let found = match (verdict.length.zip(verdict.cost), verdict.stopped_by) {
        (Some((length, cost)), _) if objective != Objective::Any => {
            format!("{}, {word}", words::length_and_cost(length, cost, context.instance.nouns()))
        }
        (None, Some(reason)) => words::limit(reason).to_owned(),
        _ => word,
    };
    let found = found + if trace.differs { "; the timed run ended otherwise" } else { "" };
    match verdict.stats.expanded() - trace.expansions.len() as u64 {
        0 => found,
        unseen => format!("after {} more: {found}", words::number(unseen)),
    }
}

/// The steps at which each state is first reached and first expanded; the greatest for never.
fn timeline(space: &SmallSpace<'_>, trace: &Trace) -> Vec<[u64; 2]> {
    let mut steps = vec![[u64::MAX; 2]; space.states().len()];
    let goes_backward = trace.expansions.iter().any(|it| it.1 == Facing::Backward);
    for &state in space.starts.iter().chain(space.goals.iter().filter(|_| goes_backward)) {
        steps[state][0] = 0;
    }
    for (step, &(state, direction)) in (1..).zip(&trace.expansions) {
        steps[state][1] = steps[state][1].min(step);
        for (_, next) in space.neighbours(state, direction) {
            steps[next][0] = steps[next][0].min(step);
        }
    }
    steps
}
