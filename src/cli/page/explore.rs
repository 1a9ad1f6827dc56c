//! The page that shows a state space, and its graph as a picture.

use itertools::Itertools;
use serde::Serialize;

use super::animation::{Animation, Looks};
use super::curves::plot;
use super::drawing::SpaceDrawing;
use super::frame::{DOM, Page, STAGE, Subject, TRANSPORT, ZOOM, svg_file};
use super::html::{Html, each, html, legend, main_pane, notes, stage, transport, when};
use super::replica::{self, Facing, Searchable};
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
    depths: Vec<usize>,
    walks: Vec<MarkedPath>,
    #[serde(skip)]
    body: Html,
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
        let has_pictures = erased.presenter.draw(&states[0]).diagram.is_none();
        // A state that has a picture is better known by that than by a long text.
        let is_named = !has_pictures || labels.iter().all(|label| label.chars().count() <= 12);
        let space = replica.space();
        let drawing = SpaceDrawing::new(space, places, if is_named { &labels } else { &[] });

        let [shortest, longest] = MarkedPath::extremes(&*replica, instance.nouns());
        let lines = [(&shortest, 1.7, Ink::Highlight), (&longest, 0.5, Ink::Accent)];
        let lines = lines
            .into_iter()
            .filter_map(|(walk, width, ink)| Some((&walk.as_ref()?.states, width, ink)));
        let paths = lines.clone().map(|(states, width, ink)| drawing.path(states, width, ink));
        let arrows = lines.map(|(states, ..)| drawing.arrows(states, Ink::Text));
        let picture = drawing.picture(
            paths.chain(arrows).chain([drawing.dots(0.55, Ink::Text)]).chain(drawing.labels()),
        );
        let walks = shortest.into_iter().chain(longest).collect_vec();

        let mut looks = Looks::default();
        let frames = &mut states.iter().map(|state| erased.presenter.draw(state));
        let (states, drawn) = Animation::of_frames(frames, &mut looks);
        let is_cut = drawn < labels.len() as u64;
        let ends = [("start", &space.starts), ("goal", &space.goals)].into_iter();
        let ends =
            ends.filter(|it| SpaceDrawing::is_marked(space, it.1)).map(|(end, _)| (end, end));
        let key = |walk: &MarkedPath| {
            if walk.objective == Objective::Longest { "longest" } else { "shortest" }
        };
        let remarks = [
            space.goals.is_empty().then(|| "No goal can be reached.".to_owned()),
            is_cut.then(|| {
                format!("There is room to draw only the first {} states.", words::number(drawn))
            }),
        ];
        let body = html!(
            include_str!("templates/explore.html"),
            legend(ends.chain(walks.iter().map(|walk| (key(walk), &*walk.name)))),
            main_pane("The states, and the moves between them"),
            stage("state", "The chosen state"),
            // A state's text adds nothing to a drawing of that text.
            when(!has_pictures && !is_cut, html!(" hidden")),
            transport(),
            each(&walks, |walk| html!("<option>{}</option>", walk.name)),
            notes(remarks.iter().flatten()),
        );
        let successors =
            |state| space.neighbours(state, Facing::Forward).map(|(_, next)| next).collect();
        Some(Self {
            graph: Animation::of_timed(&picture, 0, &mut looks),
            states,
            drawn,
            radius: drawing.radius,
            places: drawing.places,
            successors: (0..space.states()).map(successors).collect(),
            labels,
            depths: space.depths(),
            walks,
            body,
            picture,
            looks,
        })
    }

    /// The SVG file of the graph.
    pub(in crate::cli) fn picture(&self, subject: &Subject) -> String {
        let key = |walk: &MarkedPath| match walk.objective {
            Objective::Shortest | Objective::Any => format!("Wide: {}.", walk.name),
            Objective::Longest => format!("Thin: {}.", walk.name),
        };
        let note = self.walks.iter().map(key).join(" ");
        svg_file(&subject.title, &self.picture.clone().note(note), 0)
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

fn histogram(found: &Exploration) -> Html {
    let depths_a_bar = found.layers().len().div_ceil(MOST_BARS).max(1);
    let bars = found.layers().chunks(depths_a_bar).enumerate().map(|(number, layers)| {
        let (first, states) = (number * depths_a_bar, layers.iter().copied().max().unwrap_or(0));
        let depths =
            [first, first + layers.len() - 1].into_iter().dedup().map(words::number).join(" to ");
        (
            depths,
            words::number(states),
            format!("{:.2}", 100.0 * states as f64 / found.width() as f64),
        )
    });
    let drawn = each(bars.clone(), |(depths, states, percent)| {
        html!(
            r#"<div title="Depth {}: {}"><i style="height:{}%"></i></div>"#,
            depths,
            states,
            percent
        )
    });
    let drawn = html!(
        r#"<div class="histogram" role="img" aria-label="A histogram of the table below">{}</div>"#,
        drawn
    );
    let depths = ["0".to_owned(), "moves from the start".to_owned(), words::number(found.radius())];
    let grouped = format!("Each bar is the largest of {depths_a_bar} depths in a row.");
    html!(
        include_str!("templates/histogram.html"),
        bars.len(),
        plot(&[words::number(found.width()), "0".to_owned()], &drawn, &depths),
        notes((depths_a_bar > 1).then_some(grouped)),
        each(bars, |(depths, states, _)| html!("<tr><td>{}</td><td>{}</td></tr>", depths, states)),
    )
}

pub(in crate::cli) fn page(
    subject: &Subject,
    found: &Exploration,
    explorer: Option<&Explorer>,
) -> String {
    let states = words::counted(found.states(), ["state", "states"]);
    let radius = words::counted(found.radius(), ["move", "moves"]);
    let verdict = match (found.stopped_by().map(words::stop), found.radius(), found.states()) {
        (Some(stop), ..) => {
            format!("Incomplete: {states} within {radius}, and more may lie beyond. {stop}")
        }
        (None, 0, 1) => "No other state can be reached from the start.".to_owned(),
        (None, 0, _) => format!("There are {states}, and each is a start."),
        (None, ..) => format!("{states} can be reached, none more than {radius} from the start."),
    };
    let has_depths = found.radius() > 0;
    let facts = [
        ("States", Some(words::number(found.states()))),
        ("Radius", has_depths.then(|| words::number(found.radius()))),
        ("Widest layer", has_depths.then(|| words::number(found.width()))),
        ("Peak memory", Some(words::bytes(found.stats().peak_bytes()))),
        ("Time", Some(words::time(found.stats().elapsed()))),
    ];
    let (absent, none) = (notes([format!("This page draws {DRAWN}.")]), Looks::default());
    let scripts = [DOM, STAGE, ZOOM, TRANSPORT, include_str!("scripts/explore.js")];
    let page = Page {
        command: "explore",
        subject,
        verdict,
        facts: &facts,
        body: html!(
            "{}{}",
            explorer.map_or(&absent, |it| &it.body),
            when(has_depths, histogram(found))
        ),
        looks: explorer.map_or(&none, |explorer| &explorer.looks),
        scripts: if explorer.is_some() { &scripts } else { &[] },
    };
    page.render(&explorer)
}
