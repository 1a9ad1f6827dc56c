//! The pages that show a comparison, of one instance or of a set: its tables, its searches side by
//! side, and its charts against time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use itertools::Itertools;
use petgraph::Incoming;

use super::animation::Animation;
use super::frame::{Html, Page, each, html, legend, line_key, notes, plot, stage, transport, when};
use super::solve::still;
use super::space::{MOST_EXPANSIONS, SmallSpace, SpaceDrawing, Trace};
use crate::cli::context::Context;
use crate::cli::findings::{AnyComparison, AnySet, Findings};
use crate::cli::format::{Align, Table, fields};
use crate::cli::instance::{Instance, Solved};
use crate::cli::output::{FAINT, GOOD};
use crate::cli::{Ink, Picture, Piece, words};
use crate::compare::Amount;
use crate::pattern::Tables;
use crate::run::lock;
use crate::{Error, Objective, Progress, Search, Strategy};

/// The most states on which strategies are shown side by side: enough for five disks on four posts.
const MOST_STATES: u64 = 1100;
/// The most rows of a table, and the most lines on what was left out.
const MOST_ROWS: usize = 1000;
/// Past this ratio of a column's greatest figure to its least, its bars are on a log scale.
const WIDEST_LINEAR_RANGE: f64 = 50.0;
/// The most corners of one line of solved instances.
const MOST_CORNERS: usize = 1000;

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
    add_panels(&mut page, context, comparison);
    page
}

pub(in crate::cli) fn of_set(mut page: Page, set: &AnySet, findings: &Findings) -> Page {
    add_results(&mut page, findings, String::new());
    add_solved_in_time(&mut page, set);
    let instances = findings.instances.iter().map(|it| table(it, "instances"));
    page.section("each", "Each instance", instances);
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
    let rows = || table.rows.iter().take(MOST_ROWS);
    let rows = rows().filter(|it| it.1 != FAINT).chain(rows().filter(|it| it.1 == FAINT));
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
fn add_panels(page: &mut Page, context: &Context<'_>, of: &AnyComparison) {
    let Some(space) = SmallSpace::of(context.instance.erased(), MOST_STATES) else {
        let small = format!("a space of up to {} states", words::number(MOST_STATES));
        let note = format!("The strategies are shown side by side only on {small}.");
        return page.body.push(notes([note]));
    };
    let drawing = &SpaceDrawing::new(space, context.instance, &[]);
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
        words::number(MOST_EXPANSIONS)
    );
    let ([expanded, frontier, _], path) = (dots(5.0), line_key(4.0, Ink::Text));
    let keys = drawing.legend([("expanded", expanded), ("frontier", frontier), ("path", path)]);
    let grid = html!(r#"<div class="grid">{}</div>"#, figures);
    page.section("panels", "Side by side", [keys, transport(), grid, notes([note])]);
    page.scripts.push(include_str!("scripts/panels.js"));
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
    let [expanded, frontier, current] = dots(drawing.radius);
    let last = trace.expansions.len() as u64;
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
    let goes_backward = trace.expansions.iter().any(|it| it.1 == Incoming);
    for &state in space.starts.iter().chain(space.goals.iter().filter(|_| goes_backward)) {
        steps[state][0] = 0;
    }
    for (step, &(state, direction)) in (1..).zip(&trace.expansions) {
        steps[state][1] = steps[state][1].min(step);
        for &(_, next) in &space.links[state][direction.index()] {
            steps[next][0] = steps[next][0].min(step);
        }
    }
    steps
}

/// One strategy's place in a grid of them.
fn panel(strategy: Strategy, caption: &Html, drawing: &Html) -> Html {
    let caption = html!("<figcaption><b>{}</b> {}</figcaption>", strategy, caption);
    html!(r#"<figure class="pane">{}{}</figure>"#, caption, drawing)
}

/// What one run reported, each time that its incumbent or its bound changed.
pub(in crate::cli) struct RunHistory {
    strategy: Strategy,
    samples: Vec<ScoreSample>,
}

/// A time in seconds, and the incumbent and the bound then.
type ScoreSample = (f64, [Option<f64>; 2]);

impl RunHistory {
    /// Solves, and adds the run's history if the strategy is one that improves on its solutions.
    pub(in crate::cli) fn record<'a>(
        instance: &'a dyn Instance,
        search: &Search,
        histories: &mut Vec<Self>,
    ) -> Result<Solved<'a>, Error> {
        let samples = Arc::default();
        let solved = instance.solve(&observed(search, Arc::clone(&samples)), None)?;
        let (mut samples, found) = (std::mem::take(&mut *lock(&samples)), &solved.verdict);
        let scores = [found.cost, found.bound].map(|score| score.map(Amount::to_f64));
        samples.push((found.stats.elapsed().as_secs_f64(), scores));
        let (strategy, objective) = (search.settings.strategy, search.settings.objective);
        let improves = match objective {
            Objective::Any => false,
            Objective::Longest if !matches!(strategy, Strategy::Bfs | Strategy::Direct) => true,
            _ if strategy == Strategy::Anytime => true,
            _ => !samples.iter().filter_map(|&(_, [best, _])| best).all_equal(),
        };
        histories.extend(improves.then_some(Self { strategy, samples }));
        Ok(solved)
    }
}

fn observed(search: &Search, samples: Arc<Mutex<Vec<ScoreSample>>>) -> Search {
    let earlier = search.settings.observer.clone();
    search.clone().on_progress(move |progress: &Progress| {
        if let Some(observer) = &earlier {
            observer.0(progress);
        }
        let seconds = progress.stats().elapsed().as_secs_f64();
        let scores = [progress.incumbent(), progress.bound()];
        let mut samples = lock(&samples);
        match samples.last_mut() {
            Some((_, last)) if *last == scores => {}
            // Times this close are one point on a log scale.
            Some((then, last)) if seconds < *then * 1.01 => *last = scores,
            _ => samples.push((seconds, scores)),
        }
    })
}

/// A chart for each history, all on the same axes.
fn add_improvements(page: &mut Page, histories: &[RunHistory]) {
    let samples = || histories.iter().flat_map(|history| &history.samples);
    let scores = samples().flat_map(|&(_, scores)| scores).flatten();
    let Some((lowest, highest)) = scores.minmax().into_option() else { return };
    let lowest = if lowest < highest { lowest } else { 0.0 };
    let axis = TimeAxis::spanning(samples().map(|&(seconds, _)| seconds));
    let charts = each(histories, |RunHistory { strategy, samples }| {
        let lines = each([(0, "incumbent"), (1, "bound")], |(which, class)| {
            let height = |score: f64| (score - lowest) / (highest - lowest).max(f64::MIN_POSITIVE);
            let points = samples.iter().filter_map(|(at, it)| Some((*at, height(it[which]?))));
            html!(r#"<path class="{}" {} d="{}"/>"#, class, pen(which), axis.steps(points))
        });
        let (seconds, scores) = samples[samples.len() - 1];
        let [best, bound] = scores.map(|score| score.map_or("none".to_owned(), words::decimal));
        let time = words::time(Duration::from_secs_f64(seconds));
        let ending = format!("after {time}: best {best}, bound {bound}");
        let chart = axis.plot([highest, lowest], &lines, &format!("{strategy}, {ending}"));
        panel(*strategy, &html!("<span>{}</span>", ending), &chart)
    });
    let keys = legend([("best so far", key(0)), ("bound: nothing beats it", key(1))]);
    let charts = html!(r#"<div class="grid wide">{}</div>"#, charts);
    let note = notes(["Each is the strategy's first run. Time is on a log scale."]);
    page.section("scores", "Best solution and bound over time", [keys, charts, note]);
}

/// How many instances each strategy solved in at most each time.
fn add_solved_in_time(page: &mut Page, set: &AnySet) {
    let lines = set.aggregates().iter().enumerate().filter(|(_, it)| it.solved() > 0);
    let lines = lines.map(|(at, aggregate)| {
        let times = set.comparisons().iter().filter_map(|it| it.trials()[at].time_to_solve());
        (aggregate.strategy(), times.sorted_unstable().map(|it| it.as_secs_f64()).collect_vec())
    });
    let (lines, all) = (lines.collect_vec(), set.comparisons().len() as f64);
    let axis = TimeAxis::spanning(lines.iter().flat_map(|(_, times)| times).copied());
    let paths = each(lines.iter().enumerate(), |(number, (strategy, times))| {
        let points = times.iter().zip(1..).map(|(&time, solved)| (time, f64::from(solved) / all));
        let points = points.collect_vec();
        let drawn = points.chunks(points.len().div_ceil(MOST_CORNERS)).map(|it| it[it.len() - 1]);
        let path = axis.steps(std::iter::once((times[0], 0.0)).chain(drawn));
        html!(r#"<path {} d="{}"><title>{}</title></path>"#, pen(number), path, strategy)
    });
    let keys = legend(lines.iter().zip(0..).map(|((it, _), number)| (it.name(), key(number))));
    let label = "How many instances each strategy solved within each time";
    let note = "A line's height is the number of instances that took at most that time each, so higher and further left is better. Time is on a log scale.";
    if !lines.is_empty() {
        let parts = [keys, axis.plot([all, 0.0], &paths, label), notes([note])];
        page.section("solved", "Instances solved against time", parts);
    }
}

/// The attributes of a chart's line. Three colours and five patterns tell fifteen lines apart.
fn pen(number: usize) -> Html {
    let ink = [Ink::Accent, Ink::Highlight, Ink::Text][number % 3].light();
    let dashes = ["none", "9 6", "2 5", "12 5 2 5", "18 5"][number % 5];
    html!(r#"stroke="{}" stroke-width="2.5" stroke-dasharray="{}""#, ink, dashes)
}

fn key(number: usize) -> Piece {
    Piece { look: html!(r#"<path {} d="M-16 0h32"/>"#, pen(number)).0, ..Piece::new() }
}

/// An axis on a log scale. Its ends are powers of ten, in seconds, and these are their exponents.
struct TimeAxis {
    first: f64,
    last: f64,
}

fn exponent(seconds: f64) -> f64 {
    seconds.max(1e-6).log10()
}

impl TimeAxis {
    fn spanning(seconds: impl Iterator<Item = f64>) -> Self {
        let (first, last) = seconds.map(exponent).minmax().into_option().unwrap_or_default();
        Self { first: first.floor(), last: last.floor() + 1.0 }
    }

    /// Path data in a square of side 100, for a line that steps to each height from 0 to 1 at its
    /// time, and stays at the last.
    fn steps(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        let mut parts = points.enumerate().map(|(number, (seconds, height))| {
            let x = 100.0 * (exponent(seconds) - self.first) / (self.last - self.first);
            let y = 100.0 - 100.0 * height;
            if number == 0 { format!("M{x:.2} {y:.2}h0") } else { format!("H{x:.2}V{y:.2}") }
        });
        let path = parts.join("");
        if path.is_empty() { path } else { path + "H100" }
    }

    fn plot(&self, heights: [f64; 2], paths: &Html, label: &str) -> Html {
        let span = self.last - self.first;
        let ticks =
            [5.0, 4.0, 3.0, 2.0].into_iter().find(|ticks| span % ticks == 0.0).unwrap_or(1.0);
        let times = (0..=5).map(f64::from).take_while(|&tick| tick <= ticks).map(|tick| {
            let time = Duration::from_secs_f64(10_f64.powf(self.first + span * tick / ticks));
            words::time(time).replace(".00 ", " ").replace(".0 ", " ")
        });
        let drawing = html!(
            r#"<svg class="curves" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="{}">{}</svg>"#,
            label,
            paths
        );
        plot(&heights.map(words::decimal), &drawing, &times.collect_vec())
    }
}
