//! The page that shows a comparison.

use askama::Template;

use super::curves::{Charts, History};
use super::film::Looks;
use super::map::Map;
use super::race::Lane;
use super::replica::{Replica, Searchable, Trace};
pub(in crate::cli) use super::results::Entry;
use super::results::Table;
use super::{DOM, Page, STAGE, Subject, TRANSPORT, embed, render};
use crate::cli::{Present, words};
use crate::{Objective, Search, Status, StopReason, Strategy};

/// The most states on which strategies race: enough for five disks on four posts.
const MOST_STATES: u64 = 1100;

#[derive(Template)]
#[template(path = "compare.html", config = "src/cli/page/askama.toml")]
struct Body<'a> {
    table: Table<'a>,
    charts: Option<Charts>,
    lanes: &'a [Lane],
    notes: Vec<String>,
}

/// What a comparison found, and the options that it ran with.
#[derive(Clone, Copy)]
pub(in crate::cli) struct Findings<'a> {
    pub(in crate::cli) search: &'a Search,
    pub(in crate::cli) entries: &'a [Entry<'a>],
    pub(in crate::cli) faults: &'a [String],
}

impl Findings<'_> {
    /// The searches of the strategies that searched.
    fn searches(self) -> impl Iterator<Item = Search> {
        let ran = self.entries.iter().filter(|entry| entry.verdict.is_some());
        let searched =
            ran.filter(|entry| !matches!(entry.strategy, Strategy::Auto | Strategy::Direct));
        searched.map(move |entry| self.search.for_trial(entry.strategy))
    }

    fn was_interrupted(self) -> bool {
        let mut verdicts = self.entries.iter().filter_map(|entry| entry.verdict);
        verdicts.any(|verdict| verdict.stopped_by == Some(StopReason::Cancelled))
    }
}

/// The page. Its traces come from further runs, so that recording them slows no timed one.
pub(in crate::cli) fn page<P: Present>(
    problem: &P,
    subject: &Subject<'_>,
    findings: Findings<'_>,
) -> String {
    let is_anytime = |search: &Search| {
        search.settings.objective == Objective::Longest && search.settings.strategy != Strategy::Bfs
    };
    let anytime =
        findings.searches().filter(|search| is_anytime(search) && !findings.was_interrupted());
    let histories: Vec<_> =
        anytime.filter_map(|search| History::record(problem, &search)).collect();
    let mut looks = Looks::default();
    let lanes = Replica::of(problem, MOST_STATES).map(|(replica, states)| {
        let places = states.iter().map(|state| problem.locate(state)).collect();
        race(&replica, places, findings, P::ACTION_NOUNS, &mut looks)
    });
    assemble(subject, findings, &histories, lanes, looks, P::ACTION_NOUNS)
}

fn race(
    replica: &dyn Searchable,
    places: Option<Vec<[f64; 2]>>,
    findings: Findings<'_>,
    nouns: [&str; 2],
    looks: &mut Looks,
) -> Vec<Lane> {
    let map = Map::new(replica.space(), places);
    let traces = findings.searches().filter_map(|search| replica.trace(&search));
    traces.map(|trace| Lane::new(&map, &trace, nouns, looks)).collect()
}

fn assemble(
    subject: &Subject<'_>,
    findings: Findings<'_>,
    histories: &[History],
    lanes: Option<Vec<Lane>>,
    looks: Looks,
    nouns: [&str; 2],
) -> String {
    let note = match &lanes {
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
    let notes = Vec::from_iter(lanes.as_ref().is_none_or(|it| !it.is_empty()).then_some(note));
    let lanes = lanes.unwrap_or_default();
    let (table, charts) = (Table::new(findings.entries), Charts::new(histories));
    let scripts =
        [DOM, include_str!("scripts/table.js"), STAGE, TRANSPORT, include_str!("scripts/race.js")];
    render(&Page {
        command: "compare",
        subject,
        verdict: verdict(findings, nouns),
        facts: Vec::new(),
        body: render(&Body { table, charts, lanes: &lanes, notes }),
        looks,
        data: embed(&lanes),
        scripts: if lanes.is_empty() { &scripts[..2] } else { &scripts },
    })
}

fn verdict(findings: Findings<'_>, nouns: [&str; 2]) -> String {
    if !findings.faults.is_empty() {
        return format!("Fault: {}.", findings.faults.join("; "));
    }
    let proofs = findings.entries.iter().filter_map(|entry| {
        let is_proof = matches!(entry.verdict?.status, Status::Optimal | Status::Unsolvable);
        is_proof.then_some((entry.median, entry.strategy, entry.verdict?))
    });
    match proofs.min_by_key(|&(median, ..)| median) {
        Some((_, strategy, found)) => {
            let claim = found.claim(findings.search.settings.objective, nouns);
            format!("{} The fastest to prove it was {strategy}.", super::capitalised(&claim))
        }
        None => "No strategy proved its answer.".to_owned(),
    }
}
