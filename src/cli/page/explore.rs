//! The page that shows a state space, and its graph as a picture.

use itertools::Itertools;

use super::animation::Animation;
use super::frame::{self, Html, Page, each, html, line_key, main_pane, notes, plot, stage, when};
use super::space::{SmallSpace, SpaceDrawing, Trace};
use crate::cli::context::Context;
use crate::cli::exit::Failure;
use crate::cli::format::fields;
use crate::cli::instance::Instance;
use crate::cli::{Ink, Picture, words};
use crate::compare::Amount;
use crate::{Exploration, Objective, Search, Status};

/// The most states whose graph is drawn: enough for seven disks on three posts.
const MOST_STATES: u64 = 2200;
const MOST_BARS: usize = 160;

/// What can be drawn, for a message that says why something was not.
const DRAWN: &str = "the graph only of a whole space of up to 2,200 states and 20,000 moves";

/// Writes the files of `--html` and `--svg`.
pub(in crate::cli) fn write(context: &Context<'_>, found: &Exploration) -> Result<(), Failure> {
    let (instance, mut page) = (context.instance, Page::of(context));
    let states = words::counted(found.states(), ["state", "states"]);
    let radius = words::counted(found.radius(), ["move", "moves"]);
    page.verdict = match (found.stopped_by().map(words::stop), found.radius(), found.states()) {
        (Some(stop), 0, _) => format!("Incomplete: no state beyond the start was counted. {stop}"),
        (Some(stop), ..) => {
            format!("Incomplete: {states} within {radius}, and more may lie beyond. {stop}")
        }
        (None, 0, 1) => "No other state can be reached from the start.".to_owned(),
        (None, 0, _) => format!("There are {states}, and each is a start."),
        (None, ..) => format!("{states} can be reached, none more than {radius} from the start."),
    };
    let has_depths = found.radius() > 0;
    page.facts = vec![
        ("States", Some(words::number(found.states()))),
        ("Radius", has_depths.then(|| words::number(found.radius()))),
        ("Widest layer", has_depths.then(|| words::number(found.width()))),
        ("Peak memory", Some(words::bytes(found.stats().peak_bytes()))),
        ("Time", Some(words::time(found.stats().elapsed()))),
    ];
    let is_small = found.is_complete() && found.states() <= MOST_STATES;
    let space = is_small.then(|| SmallSpace::of(instance.erased(), MOST_STATES)).flatten();
    let picture = space.map(|space| add_graph(&mut page, instance, space));
    page.body.push(notes(picture.is_none().then(|| format!("This page draws {DRAWN}."))));
    page.body.push(when(has_depths, histogram(found)));
    context.options.path("html").map_or(Ok(()), |path| page.write(&path))?;
    let Some(path) = context.options.path("svg") else { return Ok(()) };
    page.write_svg(&path, &picture.ok_or(format!("--svg draws {DRAWN}"))?, 0)
}

/// Adds the graph, which `scripts/explore.js` plays, and gives its picture.
fn add_graph(page: &mut Page, instance: &dyn Instance, space: SmallSpace<'_>) -> Picture {
    let labels = space.states().map(|it| words::brief(instance.state_text(it))).collect_vec();
    let has_pictures = space.states().take(1).all(|it| instance.draw(it).diagram.is_none());
    // A state that has a picture is better known by that than by a long text.
    let is_named = !has_pictures || labels.iter().all(|label| label.chars().count() <= 12);
    let drawing = SpaceDrawing::new(space, instance, if is_named { &labels } else { &[] });
    let space = &drawing.space;

    let walks = marked_paths(space, instance.nouns());
    let paths = walks.iter().map(|it| drawing.path(&it.states, it.pen.1, it.pen.2));
    let arrows = walks.iter().map(|it| drawing.arrows(&it.states, Ink::Text));
    let pieces = paths.chain(arrows).chain([drawing.dots(0.55, Ink::Text)]);
    let picture = drawing.picture(pieces.chain(drawing.labels()));

    let frames = &mut space.states().map(|state| instance.draw(state));
    let (states, drawn) = Animation::of_frames(frames, &mut page.looks);
    let is_cut = drawn < labels.len() as u64;
    let cut = format!("There is room to draw only the first {} states.", words::number(drawn));
    let remarks =
        [space.goals.is_empty().then_some("No goal can be reached."), is_cut.then_some(&cut)];
    page.body.push(html!(
        include_str!("templates/explore.html"),
        drawing.legend(walks.iter().map(|it| (&*it.name, line_key(5.0 * it.pen.1, it.pen.2)))),
        main_pane("The states, and the moves between them"),
        stage("state", "The chosen state"),
        // A state's text adds nothing to a drawing of that text.
        when(!has_pictures && !is_cut, html!(" hidden")),
        frame::transport(),
        each(&walks, |walk| html!("<option>{}</option>", walk.name)),
        notes(remarks.iter().flatten()),
    ));
    let successors = space.links.iter().map(|[out, _]| out.iter().map(|it| it.1).collect_vec());
    page.scripts.push(include_str!("scripts/explore.js"));
    page.data = Some(fields! {
        graph: Animation::of_timed(&picture, 0, &mut page.looks),
        states,
        drawn,
        radius: drawing.radius,
        places: drawing.places,
        successors: successors.collect_vec(),
        labels,
        depths: space.depths(),
        walks: walks.iter().map(|walk| &walk.states).collect_vec(),
    });
    picture.note(walks.iter().map(|it| format!("{}: {}.", it.pen.0, it.name)).join(" "))
}

/// A solution that is marked on the graph.
struct MarkedPath {
    name: String,
    states: Vec<usize>,
    /// A word for its line, and that line's width and colour.
    pen: (&'static str, f64, Ink),
}

/// A shortest and a longest solution or, where no solution costs anything, just one. A solution
/// that has no moves is not marked.
fn marked_paths(space: &SmallSpace<'_>, nouns: [&str; 2]) -> Vec<MarkedPath> {
    let pens = [("Wide", 1.7, Ink::Highlight), ("Thin", 0.5, Ink::Accent)];
    let mut walks: Vec<MarkedPath> = Vec::new();
    for (objective, pen) in [Objective::Shortest, Objective::Longest].into_iter().zip(pens) {
        let trace = space.trace(&Search::new().objective(objective), None);
        let Some(Trace { verdict, path: states, .. }) = trace else { continue };
        let (Some(length @ 1..), Some(cost)) = (verdict.length, verdict.cost) else { continue };
        if let (Some(any), Amount::Whole(0)) = (walks.first_mut(), cost) {
            any.name = format!("a solution, {}", words::counted(any.states.len() - 1, nouns));
            break;
        }
        let proof = if verdict.status == Status::Optimal { "" } else { " found" };
        let size = words::length_and_cost(length, cost, nouns);
        let name = format!("{objective} solution{proof}, {size}");
        walks.push(MarkedPath { name, states, pen });
    }
    walks
}

fn histogram(found: &Exploration) -> Html {
    let depths_a_bar = found.layers().len().div_ceil(MOST_BARS).max(1);
    let bars = found.layers().chunks(depths_a_bar).enumerate().map(|(number, layers)| {
        let (first, states) = (number * depths_a_bar, layers.iter().copied().max().unwrap_or(0));
        let depths =
            [first, first + layers.len() - 1].into_iter().dedup().map(words::number).join(" to ");
        (depths, words::number(states), 100.0 * states as f64 / found.width() as f64)
    });
    let drawn = each(bars.clone(), |(depths, states, percent)| {
        let bar = html!(r#"<i style="height:{}%"></i>"#, format!("{percent:.2}"));
        html!(r#"<div title="Depth {}: {}">{}</div>"#, depths, states, bar)
    });
    let label = "A histogram of the table below";
    let drawn =
        html!(r#"<div class="histogram" role="img" aria-label="{}">{}</div>"#, label, drawn);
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
