//! The pages that show a comparison, of one instance or of a set.

use itertools::Itertools;
use serde::Serialize;

use super::animation::{Animation, Looks};
use super::curves::{RunHistory, improvements, solved_in_time};
use super::drawing::SpaceDrawing;
use super::frame::{DOM, Page, STAGE, Subject, TABLE, TRANSPORT};
use super::html::{Html, each, html, legend, notes, stage, transport, when};
use super::replica::{self, Facing, Trace};
use super::solve::still;
use crate::cli::findings::Findings;
use crate::cli::instance::Instance;
use crate::cli::output::{FAINT, GOOD};
use crate::cli::table::{Align, Table};
use crate::cli::{Ink, Piece, words};
use crate::compare::{Amount, Comparison, SetComparison};
use crate::pattern::Tables;
use crate::{Objective, Search, Strategy};

/// The most states on which strategies are shown side by side: enough for five disks on four posts.
const MOST_STATES: u64 = 1100;
/// The most rows of a table, and the most lines on what was left out.
const MOST_ROWS: usize = 1000;
/// Past this ratio of a column's greatest figure to its least, its bars are on a log scale.
const WIDEST_LINEAR_RANGE: f64 = 50.0;

/// A comparison on one instance, and the options that it ran with.
pub(in crate::cli) struct Compared<'a> {
    pub(in crate::cli) instance: &'a dyn Instance,
    pub(in crate::cli) search: &'a Search,
    pub(in crate::cli) comparison: &'a Comparison<String, Amount>,
    pub(in crate::cli) histories: Vec<RunHistory>,
}

impl Compared<'_> {
    /// The panels and the picture of a solution come from further runs.
    pub(in crate::cli) fn page(&self, subject: &Subject, findings: &Findings) -> String {
        let (instance, objective) = (self.instance, self.search.settings.objective);
        let fastest = self.comparison.fastest().and_then(|it| Some((it.strategy(), it.summary()?)));
        let claim = fastest.map(|(_, found)| {
            let claim = found.claim(objective, instance.nouns(), instance.describe_goal());
            format!("{}: {claim} ", words::capitalised(&found.word(objective)))
        });
        let solution =
            fastest.filter(|(_, found)| objective == Objective::Any && found.length.is_some());
        let solution = each(solution, |(strategy, _)| {
            let solved = instance.solve(&self.search.for_trial(strategy).tables(Tables::off()));
            each(solved.iter().filter(|it| it.solution.is_some()), |solved| {
                html!(
                    "<section><h2>A solution, by {}</h2>{}</section>",
                    strategy,
                    still(instance, solved)
                )
            })
        });

        let mut looks = Looks::default();
        let panels = self.panels(&mut looks);
        let side_by_side = match &panels {
            None => notes([format!(
                "The strategies are shown side by side only on a space of up to {} states.",
                words::number(MOST_STATES)
            )]),
            Some(panels) => when(!panels.is_empty(), side_by_side(panels)),
        };
        let scripts = [DOM, TABLE, STAGE, TRANSPORT, include_str!("scripts/panels.js")];
        let page = Page {
            command: "compare",
            subject,
            verdict: verdict(findings, claim.unwrap_or_default()),
            facts: &[],
            body: html!(
                "{}{}{}{}",
                results(findings),
                solution,
                improvements(&self.histories),
                side_by_side
            ),
            looks: &looks,
            scripts: if panels.as_ref().is_none_or(Vec::is_empty) {
                &scripts[..2]
            } else {
                &scripts
            },
        };
        page.render(&panels)
    }

    /// `None` if the space is too large.
    fn panels(&self, looks: &mut Looks) -> Option<Vec<Panel>> {
        let erased = self.instance.erased();
        let (replica, states) = replica::copy(&erased, MOST_STATES)?;
        let places = states.iter().map(|state| erased.presenter.locate(state)).collect();
        let drawing = SpaceDrawing::new(replica.space(), places, &[]);
        let trials = self.comparison.trials().iter().filter(|_| !self.search.is_cancelled());
        let trials =
            trials.filter(|it| !matches!(it.strategy(), Strategy::Auto | Strategy::Direct));
        let panels = trials.filter_map(|trial| {
            let (row, search) = (trial.summary()?, self.search.for_trial(trial.strategy()));
            let mut trace = replica.trace(&search)?;
            trace.follow(row, || replica::solve_original(&erased, &states, &search));
            Some(Panel::new(
                &drawing,
                &trace,
                search.settings.objective,
                self.instance.nouns(),
                looks,
            ))
        });
        Some(panels.collect())
    }
}

pub(in crate::cli) fn of_set(
    subject: &Subject,
    set: &SetComparison<String, Amount>,
    findings: &Findings,
) -> String {
    let page = Page {
        command: "compare",
        subject,
        verdict: verdict(findings, String::new()),
        facts: &[],
        body: html!(
            "{}{}{}",
            results(findings),
            solved_in_time(set),
            each(&findings.instances, |each| {
                html!("<section><h2>Each instance</h2>{}</section>", table(each, "instances"))
            })
        ),
        looks: &Looks::default(),
        scripts: &[DOM, TABLE],
    };
    page.render(&())
}

fn verdict(findings: &Findings, claim: String) -> String {
    match &findings.faults[..] {
        [] => claim + &findings.conclusion,
        [only] => format!("Fault: {only}."),
        [first, others @ ..] => format!("Fault: {first}; and {} more.", others.len()),
    }
}

fn results(findings: &Findings) -> Html {
    let omitted = each(findings.omissions.iter().take(MOST_ROWS), |it| {
        html!(r#"<p class="omitted">{}</p>"#, it)
    });
    let terms = "The spread is how far the times typically lie from their median. The ratio is a time over that of the fastest proof. An optimal solution is proved best, and a feasible one is not; a bound is a cost that no solution beats.";
    let terms = findings.instances.is_none().then_some(terms);
    let lines = findings.notes.iter().map(String::as_str).chain(terms).join(" ");
    html!(
        "<section>{}{}{}</section>",
        omitted,
        table(&findings.strategies, "results"),
        notes([lines])
    )
}

/// A table that `scripts/table.js` sorts. The rows that have no result come last.
fn table(table: &Table, id: &str) -> Html {
    // The least and the greatest figure of each column, and whether its bars are on a log scale.
    let columns = table.filled_columns().map(|at| {
        let keys = table.rows.iter().filter_map(|row| row.0[at].key).filter(|&key| key > 0.0);
        let ((least, most), (name, align)) =
            (keys.minmax().into_option().unwrap_or((1.0, 1.0)), table.columns[at]);
        let class = ["words", "figure", "bars"][align as usize];
        (
            at,
            name,
            class,
            (align == Align::Bar).then_some((least, most, most > least * WIDEST_LINEAR_RANGE)),
        )
    });
    let columns = columns.collect_vec();
    let head = each(&columns, |&(_, name, class, bars)| {
        let scale = when(matches!(bars, Some((.., true))), html!("<small>log scale</small>"));
        html!(
            r#"<th scope="col" class="{}"><button type="button">{}</button>{}</th>"#,
            class,
            name,
            scale
        )
    });
    let rows = table.rows.iter().take(MOST_ROWS).sorted_by_key(|(_, style)| *style == FAINT);
    let rows = each(rows, |(cells, style)| {
        let figures = each(columns.iter().skip(1), |&(at, name, class, bars)| {
            let bar = each(bars.zip(cells[at].key), |((least, most, is_log), key)| {
                // On the log scale an empty bar is half the least figure.
                let length =
                    |key: f64| if is_log { (2.0 * key / least).ln().max(0.0) } else { key };
                html!(
                    r#"<span class="bar"><i style="width:{}%"></i></span>"#,
                    (100.0 * length(key) / length(most)).round()
                )
            });
            let key = each(cells[at].key, |key| html!(r#" data-key="{}""#, key));
            html!(
                r#"<td class="{}" data-name="{}"{}>{}{}</td>"#,
                class,
                name,
                key,
                cells[at].text,
                bar
            )
        });
        let class = [(GOOD, "leader"), (FAINT, "absent")].into_iter().find(|it| it.0 == *style);
        html!(
            r#"<tr class="{}"><th scope="row">{}</th>{}</tr>"#,
            class.map_or("", |it| it.1),
            cells[0].text,
            figures
        )
    });
    let more =
        format!("These are the first {} rows; --format csv gives all.", words::number(MOST_ROWS));
    let more = notes((table.rows.len() > MOST_ROWS).then_some(more));
    when(!columns.is_empty(), html!(include_str!("templates/table.html"), id, head, rows, more))
}

fn side_by_side(panels: &[Panel]) -> Html {
    let figures = each(panels.iter().enumerate(), |(number, Panel { strategy, .. })| {
        let stage =
            stage(&format!("panel{number}"), &format!("The states that {strategy} has reached"));
        html!(
            r#"<figure class="pane"><figcaption><b>{}</b> <span id="expanded{}"></span></figcaption>{}</figure>"#,
            strategy,
            number,
            stage
        )
    });
    let keys = ["start", "goal", "expanded", "frontier", "path"].map(|key| (key, key));
    let note = format!(
        "Each panel is a run of its own on one thread, so its counts can differ from the table's. \
         It shows the first {} expansions; the large dot is the latest.",
        words::number(Trace::LONGEST)
    );
    html!(
        r#"<section><h2>Side by side</h2>{}{}<div class="grid">{}</div>{}</section>"#,
        legend(keys),
        transport(),
        figures,
        notes([note])
    )
}

/// One strategy's search, animated. See `scripts/panels.js`.
#[derive(Serialize)]
struct Panel {
    strategy: Strategy,
    animation: Animation,
    expansions: u64,
    ending: String,
}

impl Panel {
    fn new(
        drawing: &SpaceDrawing<'_>,
        trace: &Trace,
        objective: Objective,
        nouns: [&str; 2],
        looks: &mut Looks,
    ) -> Self {
        let (verdict, expansions) = (&trace.verdict, trace.expansions.len() as u64);
        let dot = |size, ink| Piece::new().circle([0.0; 2], drawing.radius * size, ink);
        let frontier = dot(1.3, Ink::Highlight).circle([0.0; 2], drawing.radius * 0.6, Ink::Paper);
        let (expanded, current) = (dot(1.0, Ink::Accent), dot(1.4, Ink::Text));

        let mut pieces = vec![drawing.dots(0.6, Ink::Faint)];
        for (&place, [reached, done]) in drawing.places.iter().zip(timeline(drawing, trace)) {
            pieces.push(frontier.clone().at(place).during(reached..done));
            pieces.push(expanded.clone().at(place).during(done..));
        }
        // Where states are expanded again and again, only this shows that anything is happening.
        for (step, &(state, _)) in (1..expansions).zip(&trace.expansions) {
            pieces.push(current.clone().at(drawing.places[state]).during(step..=step));
        }
        pieces.push(drawing.path(&trace.path, 0.9, Ink::Text).during(expansions..));

        let word = verdict.word(objective);
        let found = match (verdict.length.zip(verdict.cost), verdict.stopped_by) {
            (Some((length, cost)), _) if objective != Objective::Any => {
                format!("{}, {word}", words::length_and_cost(length, cost, nouns))
            }
            (None, Some(reason)) => words::limit(reason).to_owned(),
            _ => word,
        };
        let found = found + if trace.differs { "; the timed run ended otherwise" } else { "" };
        let ending = match verdict.stats.expanded() - expansions {
            0 => found,
            unseen => format!("after {} more: {found}", words::number(unseen)),
        };
        let animation = Animation::of_timed(&drawing.picture(pieces), 0, looks);
        Self { strategy: verdict.strategy, animation, expansions, ending }
    }
}

/// The steps at which each state is first reached and first expanded; the greatest for never.
fn timeline(drawing: &SpaceDrawing<'_>, trace: &Trace) -> Vec<[u64; 2]> {
    let space = drawing.space;
    let mut steps = vec![[u64::MAX; 2]; space.states()];
    let goes_backward =
        trace.expansions.iter().any(|&(_, direction)| direction == Facing::Backward);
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
