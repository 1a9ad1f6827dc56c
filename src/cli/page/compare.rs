//! The page that shows a comparison.

use askama::Template;

use super::animation::Looks;
use super::curves::{Charts, History};
use super::drawing::Drawing;
use super::frame::{DOM, Page, STAGE, Subject, TABLE, TRANSPORT, embed, render};
use super::panel::Panel;
use super::replica::{self, Trace};
use super::results::{Figure, Table, TableRow, whole};
use crate::cli::instance::Instance;
use crate::cli::row::Row;
use crate::cli::verdict::Verdict;
use crate::cli::words;
use crate::compare::{Amount, Comparison};
use crate::{Objective, Search, StopReason, Strategy};

/// Each column's name, and whether it has bars.
const COLUMNS: [(&str, bool); 7] = [
    ("Length", false),
    ("Cost", false),
    ("States expanded", true),
    ("Peak memory", true),
    ("Median time", true),
    ("Spread", false),
    ("Ratio", false),
];

/// The most states on which strategies are shown side by side: enough for five disks on four posts.
const MOST_STATES: u64 = 1100;

#[derive(Template)]
#[template(path = "compare.html", config = "src/cli/page/askama.toml")]
struct Body<'a> {
    table: Table,
    charts: Option<Charts>,
    panels: &'a [Panel],
    notes: Vec<String>,
}

/// What a comparison found, and the options that it ran with.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Findings<'a> {
    pub(in crate::cli) search: &'a Search,
    pub(in crate::cli) comparison: &'a Comparison<String, Amount>,
}

impl<'a> Findings<'a> {
    /// The searches of the strategies that searched, and what they found.
    fn searches(self) -> impl Iterator<Item = (Search, &'a Verdict)> {
        let rows = self.comparison.trials().iter();
        let searched =
            rows.filter(|row| !matches!(row.strategy(), Strategy::Auto | Strategy::Direct));
        searched
            .filter_map(move |row| Some((self.search.for_trial(row.strategy()), row.summary()?)))
    }

    fn was_interrupted(self) -> bool {
        let mut verdicts = self.comparison.trials().iter().filter_map(Row::summary);
        verdicts.any(|verdict| verdict.stopped_by == Some(StopReason::Cancelled))
    }
}

/// The page. Its traces come from further runs, so that recording them slows no timed one.
pub(in crate::cli) fn page(
    instance: &dyn Instance,
    subject: &Subject,
    findings: Findings<'_>,
) -> String {
    let is_anytime = |search: &Search| {
        search.settings.objective == Objective::Longest && search.settings.strategy != Strategy::Bfs
    };
    let anytime =
        findings.searches().filter(|(search, _)| is_anytime(search) && !findings.was_interrupted());
    let histories: Vec<_> =
        anytime.filter_map(|(search, _)| History::record(instance, &search)).collect();
    let mut looks = Looks::default();
    let (erased, nouns) = (instance.erased(), instance.nouns());
    let panels = replica::copy(&erased, MOST_STATES).map(|(replica, states)| {
        let places = states.iter().map(|state| erased.presenter.locate(state)).collect();
        let drawing = Drawing::new(replica.space(), places, &[]);
        let panels = findings.searches().filter_map(|(search, row)| {
            let mut trace = replica.trace(&search)?;
            trace.follow(row, || replica::solve_original(&erased, &states, &search));
            Some(Panel::new(&drawing, &trace, nouns, &mut looks))
        });
        panels.collect()
    });
    assemble(subject, findings, &histories, panels, looks, nouns)
}

fn table(findings: Findings<'_>) -> Table {
    let rows = findings.comparison.trials().iter().map(|row| TableRow {
        strategy: row.strategy(),
        status: row.status(),
        note: row.note(findings.search.settings.objective),
        figures: row.summary().map(|verdict| figures(row, verdict).into()).unwrap_or_default(),
    });
    Table::new(&COLUMNS, rows.collect())
}

fn figures(row: &Row, verdict: &Verdict) -> [Figure; 7] {
    let bytes = verdict.stats.peak_bytes();
    [
        verdict.length.map(whole),
        verdict.cost.map(|cost| (cost.to_f64(), words::amount(cost))),
        Some(whole(verdict.stats.expanded())),
        Some((bytes as f64, words::bytes(bytes))),
        row.median_time().map(|time| (time.as_secs_f64(), words::time(time))),
        row.spread().zip(row.median_time()).map(|(spread, median)| {
            let percent = 100.0 * spread.div_duration_f64(median);
            (percent, format!("±{percent:.0}%"))
        }),
        row.ratio().map(|ratio| (ratio, words::ratio(ratio))),
    ]
}

fn assemble(
    subject: &Subject,
    findings: Findings<'_>,
    histories: &[History],
    panels: Option<Vec<Panel>>,
    looks: Looks,
    nouns: [&str; 2],
) -> String {
    let note = match &panels {
        None => format!(
            "The strategies are shown side by side only on a space of up to {} states.",
            words::number(MOST_STATES)
        ),
        Some(_) => format!(
            "Each panel is a run of its own on one thread, so its counts can differ from the table's. \
             It shows the first {} expansions; the large dot is the latest.",
            words::number(Trace::LONGEST)
        ),
    };
    let notes = Vec::from_iter(panels.as_ref().is_none_or(|it| !it.is_empty()).then_some(note));
    let panels = panels.unwrap_or_default();
    let (table, charts) = (table(findings), Charts::new(histories));
    let scripts = [DOM, TABLE, STAGE, TRANSPORT, include_str!("scripts/panels.js")];
    render(&Page {
        command: "compare",
        subject,
        verdict: verdict(findings, nouns),
        facts: Vec::new(),
        body: render(&Body { table, charts, panels: &panels, notes }),
        looks,
        data: embed(&panels),
        scripts: if panels.is_empty() { &scripts[..2] } else { &scripts },
    })
}

fn verdict(Findings { search, comparison }: Findings<'_>, nouns: [&str; 2]) -> String {
    if !comparison.faults().is_empty() {
        return format!("Fault: {}.", comparison.faults().join("; "));
    }
    let proofs = comparison.trials().iter().filter(|row| row.is_proved());
    let leanest = proofs.min_by_key(|row| row.summary().map(|found| found.stats.peak_bytes()));
    let fastest = comparison.fastest().and_then(|row| Some((row.strategy(), row.summary()?)));
    let Some(((fastest, found), leanest)) = fastest.zip(leanest.map(Row::strategy)) else {
        return "No strategy proved its answer.".to_owned();
    };
    format!(
        "{} The answers agree. Of the strategies that proved theirs, {fastest} was the fastest, and {leanest} took least memory.",
        words::capitalised(&found.claim(search.settings.objective, nouns, None))
    )
}
