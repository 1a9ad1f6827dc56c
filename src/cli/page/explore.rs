//! The page that shows a state space, and its graph as a picture.

use askama::Template;
use itertools::Itertools;
use serde::Serialize;

use super::animation::{Animation, Looks};
use super::drawing::{Drawing, is_short};
use super::frame::{DOM, Page, STAGE, Subject, TRANSPORT, ZOOM, embed, render};
use super::replica::{self, Searchable};
use super::space::Direction;
use super::svg;
use crate::cli::instance::Instance;
use crate::cli::{Ink, Picture, words};
use crate::compare::Amount;
use crate::{Exploration, Objective, Search, Status};

/// The most states whose graph is drawn: enough for seven disks on three posts.
const MOST_STATES: u64 = 2200;
const MOST_BARS: usize = 160;

/// What can be drawn, for a message that says why something was not.
pub(in crate::cli) const DRAWN: &str =
    "the graph only of a whole space of up to 2,200 states and 20,000 moves";

#[derive(Template)]
#[template(path = "explore.html", config = "src/cli/page/askama.toml")]
struct Body<'a> {
    drawing: Option<&'a Explorer>,
    notes: Vec<String>,
    histogram: Histogram,
}

/// A small space, drawn. See `scripts/explore.js`.
#[derive(Serialize)]
pub(in crate::cli) struct Explorer {
    graph: Animation,
    states: Animation,
    drawn: u64,
    radius: f64,
    places: Vec<[f64; 2]>,
    /// The states that each can reach in one move.
    successors: Vec<Vec<usize>>,
    labels: Vec<String>,
    depths: Vec<Option<u16>>,
    walks: Vec<MarkedPath>,
    /// Whether a state's text adds anything to its drawing.
    #[serde(skip)]
    needs_labels: bool,
    #[serde(skip)]
    picture: Picture,
    #[serde(skip)]
    looks: Looks,
}

/// A solution that is marked on the graph.
#[derive(Serialize)]
struct MarkedPath {
    objective: Objective,
    name: String,
    states: Vec<usize>,
    #[serde(skip)]
    cost: Amount,
}

impl Explorer {
    /// `None` if the space is too large.
    pub(in crate::cli) fn of(instance: &dyn Instance, found: &Exploration) -> Option<Self> {
        let is_small = found.is_complete() && found.states() <= MOST_STATES;
        let erased = is_small.then(|| instance.erased())?;
        let (replica, states) = replica::copy(&erased, MOST_STATES)?;
        let places = states.iter().map(|state| erased.presenter.locate(state)).collect();
        let labels =
            states.iter().map(|state| words::brief(erased.state_text(state))).collect_vec();
        let frames = &mut states.iter().map(|state| erased.presenter.draw(state));
        let has_pictures = !erased.presenter.draw(&states[0]).is_text;
        // A state that has a picture is better known by that than by a part of its text.
        let is_named = !has_pictures || labels.iter().all(|label| is_short(label));
        let drawing = Drawing::new(replica.space(), places, if is_named { &labels } else { &[] });
        let mut explorer = Self::new(&*replica, drawing, labels, frames, instance.nouns());
        explorer.needs_labels |= has_pictures;
        Some(explorer)
    }

    fn new(
        replica: &dyn Searchable,
        drawing: Drawing<'_>,
        labels: Vec<String>,
        frames: &mut dyn Iterator<Item = Picture>,
        nouns: [&str; 2],
    ) -> Self {
        let [shortest, longest] = MarkedPath::extremes(replica, nouns);
        let lines = [(&shortest, 1.7, Ink::Highlight), (&longest, 0.5, Ink::Accent)];
        let paths = lines.into_iter().filter_map(|(walk, width, ink)| {
            Some(drawing.path(&walk.as_ref()?.states, width, ink))
        });
        let picture =
            drawing.picture(paths.chain([drawing.dots(0.55, Ink::Text)]).chain(drawing.labels()));
        let space = replica.space();
        let successors =
            |state| space.neighbours(state, Direction::Forward).map(|(_, next)| next).collect();
        let mut looks = Looks::default();
        let (states, drawn) = Animation::of_frames(frames, &mut looks);
        Self {
            graph: Animation::of_timed(&picture, 0, &mut looks),
            states,
            drawn,
            needs_labels: drawn < labels.len() as u64,
            radius: drawing.radius,
            places: drawing.places,
            successors: (0..space.states()).map(successors).collect(),
            labels,
            depths: space.depths(),
            walks: shortest.into_iter().chain(longest).collect(),
            picture,
            looks,
        }
    }

    /// The SVG file of the graph.
    pub(in crate::cli) fn picture(&self, subject: &Subject) -> String {
        let key = |walk: &MarkedPath| match walk.objective {
            Objective::Shortest | Objective::Any => format!("Wide: {}.", walk.name),
            Objective::Longest => format!("Thin: {}.", walk.name),
        };
        let note = self.walks.iter().map(key).join(" ");
        svg::file(&subject.title, &self.picture.clone().note(note), 0)
    }
}

impl MarkedPath {
    /// A shortest and a longest solution or, where no solution costs anything, just one.
    fn extremes(replica: &dyn Searchable, nouns: [&str; 2]) -> [Option<Self>; 2] {
        let best = |objective| Self::best(replica, objective, nouns);
        match [Objective::Shortest, Objective::Longest].map(best) {
            [Some(any), Some(Self { cost: Amount::Whole(0), .. })] => {
                let name = format!("a solution, {}", words::counted(any.states.len() - 1, nouns));
                [Some(Self { name, ..any }), None]
            }
            both => both,
        }
    }

    /// `None` if there is no solution, or it has no moves to mark.
    fn best(replica: &dyn Searchable, objective: Objective, nouns: [&str; 2]) -> Option<Self> {
        let trace = replica.trace(&Search::new().objective(objective))?;
        let (length, cost) =
            trace.verdict.length.filter(|&length| length > 0).zip(trace.verdict.cost)?;
        let proof = if trace.verdict.status == Status::Optimal { "" } else { " found" };
        let price = if cost == Amount::Whole(length) {
            String::new()
        } else {
            format!(", cost {}", words::amount(cost))
        };
        let name = format!("{objective} solution{proof}, {}{price}", words::counted(length, nouns));
        Some(Self { objective, name, states: trace.path, cost })
    }
}

struct Histogram {
    bars: Vec<Bar>,
    depths_a_bar: usize,
    tallest: String,
    radius: String,
}

struct Bar {
    depths: String,
    states: String,
    percent: String,
}

impl Histogram {
    fn new(found: &Exploration) -> Self {
        let depths_a_bar = found.layers().len().div_ceil(MOST_BARS).max(1);
        let bars = found.layers().chunks(depths_a_bar).enumerate().map(|(number, layers)| {
            let (first, states) =
                (number * depths_a_bar, layers.iter().copied().max().unwrap_or(0));
            let ends = [first, first + layers.len() - 1].into_iter().dedup();
            Bar {
                depths: ends.map(words::number).join(" to "),
                states: words::number(states),
                percent: format!("{:.2}", 100.0 * states as f64 / found.width() as f64),
            }
        });
        let [tallest, radius] = [found.width(), found.radius()].map(words::number);
        Self { bars: bars.collect(), depths_a_bar, tallest, radius }
    }
}

pub(in crate::cli) fn page(
    subject: &Subject,
    found: &Exploration,
    explorer: Option<&Explorer>,
) -> String {
    let states = words::counted(found.states(), ["state", "states"]);
    let radius = words::counted(found.radius(), ["move", "moves"]);
    let verdict = match found.stopped_by() {
        None => format!("{states} can be reached, none more than {radius} from the start."),
        Some(reason) => format!(
            "Incomplete: {states} within {radius}, and more may lie beyond. {}",
            words::stop(reason)
        ),
    };
    let note = match explorer {
        None => Some(format!("This page draws {DRAWN}.")),
        Some(explorer) => (explorer.drawn < found.states()).then(|| {
            format!(
                "There is room to draw only the first {} states.",
                words::number(explorer.drawn)
            )
        }),
    };
    let body =
        Body { drawing: explorer, notes: Vec::from_iter(note), histogram: Histogram::new(found) };
    let scripts = [DOM, STAGE, ZOOM, TRANSPORT, include_str!("scripts/explore.js")];
    render(&Page {
        command: "explore",
        subject,
        verdict,
        facts: vec![
            ("States", words::number(found.states())),
            ("Radius", words::number(found.radius())),
            ("Widest layer", words::number(found.width())),
            ("Peak memory", words::bytes(found.stats().peak_bytes())),
            ("Time", words::time(found.stats().elapsed())),
        ],
        body: render(&body),
        looks: explorer.map(|explorer| explorer.looks.clone()).unwrap_or_default(),
        data: embed(&explorer),
        scripts: if explorer.is_some() { &scripts } else { &[] },
    })
}
