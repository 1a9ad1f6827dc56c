//! Pictures of a graph that is not a grid: all of it, or the part that lies round a path.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece, layout, shortened};

use crate::graph::model::{EdgeStep, LoadedGraph};

/// A path of more steps is drawn alone, in rows.
const MOST_LAID_OUT: usize = 120;
const MOST_STEPS: usize = 1000;
/// The edges beside the path: how many are drawn, and how many may be if they are to show weights.
const MOST_EDGES: usize = 1000;
const MOST_WEIGHTS: usize = 60;
/// How many starts, and how many goals, are shown of a large graph that has no path.
const MOST_ENDS: usize = 10;

/// The least distance between two nodes, and the radius of one.
const UNIT: f64 = 90.0;
const RADIUS: f64 = 11.0;
const MARGIN: f64 = 52.0;
/// A name of more columns than this is cut.
const NAME_COLUMNS: usize = 28;

type Point = [f64; 2];

/// The width of an edge, its colour and that of its weight.
type Style = (f64, Ink, Ink);
const PLAIN: Style = (1.5, Ink::Faint, Ink::Muted);
const TAKEN: Style = (4.0, Ink::Accent, Ink::Text);

/// The graph round its starts and goals, which are marked.
pub(in crate::graph) fn ends(model: &LoadedGraph, ends: [&[u32]; 2]) -> Picture {
    let chosen = ends.iter().flat_map(|nodes| nodes.iter().copied().take(MOST_ENDS));
    let region = ShownPart::around(model, chosen);
    let drawing = RegionDrawing::new(model, &region, laid_out(&region));
    let mut pieces = drawing.edges(&region.edges);
    pieces.extend(drawing.nodes(ends, Ink::Highlight));
    drawing.picture(pieces, region.edges.len(), Vec::new())
}

/// The `shown` steps of a path, which grows a step at a time. Each of its nodes has the cost so far.
pub(in crate::graph) fn path(
    model: &LoadedGraph,
    ends: [&[u32]; 2],
    start: u32,
    all_steps: &[EdgeStep],
    shown: Range<usize>,
) -> Picture {
    let (before, wanted) = (&all_steps[..shown.start], &all_steps[shown]);
    let steps = &wanted[..wanted.len().min(MOST_STEPS)];
    let first = before.last().map_or(start, |step| step.target);
    let route = std::iter::once(first).chain(steps.iter().map(|step| step.target)).collect_vec();
    let (region, places) = if steps.len() <= MOST_LAID_OUT {
        let region = ShownPart::around(model, route.iter().copied());
        let places = laid_out(&region);
        (region, places)
    } else {
        (ShownPart::only(route.iter().copied()), in_rows(route.len()))
    };
    let drawing = RegionDrawing::new(model, &region, places);

    let route = route.iter().filter_map(|node| region.nodes.get_index_of(node)).collect_vec();
    let along = route.iter().zip(&route[1..]).map(|(&from, &to)| [from, to]).collect_vec();
    let is_beside = |&([from, to], _): &ShownEdge| {
        !along.contains(&[from, to]) && (model.report.directed || !along.contains(&[to, from]))
    };
    let beside = region.edges.iter().copied().filter(is_beside).collect_vec();
    let mut pieces = drawing.edges(&beside);
    let skipped = before.len() as u64;
    for (taken, edge) in (skipped + 1..).zip(along.iter().copied().zip(steps.iter().copied())) {
        pieces.push(drawing.edge(edge, model.report.directed, true, PLAIN).during(..taken));
        pieces.push(drawing.edge(edge, true, true, TAKEN).during(taken..));
    }
    pieces.extend(drawing.nodes(ends, Ink::Muted));

    let mut total =
        before.iter().fold(WeightSum::new(model), |total, &step| total.plus(model, step));
    for (index, &node) in route.iter().enumerate() {
        let taken = skipped + index as u64;
        let (ink, label) =
            if taken == 0 { (Ink::Highlight, "start".into()) } else { (Ink::Accent, total.text()) };
        let dot = Piece::new().circle([0.0; 2], RADIUS + 0.5, ink);
        let dot = dot.name([0.0, -2.0 * RADIUS], Ink::Paper, ink, &label);
        pieces
            .push(lettered(dot, region.nodes[node], ends).at(drawing.places[node]).during(taken..));
        total = steps.get(index).map_or(total, |&step| total.plus(model, step));
    }

    let mut notes = vec!["Above each node of the path is the cost so far.".to_owned()];
    if steps.len() < wanted.len() {
        notes.push(format!("Only {MOST_STEPS} steps are drawn; --steps FROM..TO picks others."));
    } else if steps.len() > MOST_LAID_OUT {
        notes.push(format!("--steps FROM..TO draws the graph round up to {MOST_LAID_OUT} steps."));
    }
    drawing.picture(pieces, beside.len(), notes)
}

fn laid_out(region: &ShownPart) -> Vec<Point> {
    layout(region.nodes.len(), &region.edges.iter().map(|&(ends, _)| ends).collect_vec())
}

/// Rows that run right and left in turn.
fn in_rows(nodes: usize) -> Vec<Point> {
    let width = (2 * nodes).isqrt();
    let place = |node: usize| {
        let (row, along) = (node / width, node % width);
        [if row % 2 == 0 { along } else { width - 1 - along }, row].map(|it| 1.2 * it as f64)
    };
    (0..nodes).map(place).collect()
}

struct RegionDrawing<'a> {
    model: &'a LoadedGraph,
    region: &'a ShownPart,
    /// In the picture's units.
    places: Vec<Point>,
    names: Vec<String>,
    margins: Point,
}

impl<'a> RegionDrawing<'a> {
    fn new(model: &'a LoadedGraph, region: &'a ShownPart, places: Vec<Point>) -> Self {
        let names = region.nodes.iter().map(|&node| model.graph.name(node).to_string());
        let names = shortened(&names.collect_vec(), NAME_COLUMNS);
        // Names run across, so only that axis stretches for them.
        let widest = names.iter().map(|name| Piece::name_width(name)).fold(UNIT, f64::max);
        let (units, margins) = ([widest, UNIT], [MARGIN.max(widest / 2.0), MARGIN]);
        let places = places.into_iter().map(|at| [0, 1].map(|i| at[i] * units[i] + margins[i]));
        Self { model, region, places: places.collect(), names, margins }
    }

    /// The picture, with a note of what it leaves out of the nodes and of this many edges.
    fn picture(&self, pieces: Vec<Piece>, edges: usize, mut notes: Vec<String>) -> Picture {
        let (shown, all) = (self.region.nodes.len(), self.model.report.nodes);
        if shown < all {
            notes.insert(0, format!("{shown} of the graph's {all} nodes."));
        }
        if edges > MOST_EDGES {
            notes.push(format!("{MOST_EDGES} of the {edges} edges between them are drawn."));
        }
        let reach = |axis: usize| self.places.iter().map(|it| it[axis]).fold(MARGIN, f64::max);
        let picture = Picture::new([0, 1].map(|axis| reach(axis) + self.margins[axis]), pieces);
        if notes.is_empty() { picture } else { picture.note(notes.join(" ")) }
    }

    /// Each node with its name. The starts and the goals are in this ink.
    fn nodes(&self, ends: [&'a [u32]; 2], ink: Ink) -> impl Iterator<Item = Piece> {
        self.region.nodes.iter().zip(&self.places).zip(&self.names).map(
            move |((&node, &place), name)| {
                let is_end = ends.iter().any(|nodes| nodes.contains(&node));
                let (radius, ink) = if is_end { (RADIUS, ink) } else { (0.7 * RADIUS, Ink::Muted) };
                let dot = lettered(Piece::new().circle([0.0; 2], radius, ink), node, ends);
                dot.name([0.0, 2.0 * RADIUS], Ink::Text, Ink::Paper, name).at(place)
            },
        )
    }

    fn edges(&self, edges: &[ShownEdge]) -> Vec<Piece> {
        let (has_arrow, has_weight) = (self.model.report.directed, edges.len() <= MOST_WEIGHTS);
        let shown = edges.iter().take(MOST_EDGES);
        shown.map(|&it| self.edge(it, has_arrow, has_weight, PLAIN)).collect()
    }

    /// A line between two nodes. The weight lies to its left, so opposite edges keep theirs apart.
    fn edge(
        &self,
        (ends, step): ShownEdge,
        has_arrow: bool,
        has_weight: bool,
        style: Style,
    ) -> Piece {
        let ([from, to], (width, ink, weight_ink)) = (ends.map(|node| self.places[node]), style);
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let [dx, dy] = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
        let point = |along: f64, left: f64| [dx * along + dy * left, dy * along - dx * left];
        let text = |along, left| point(along, left).map(|it| format!("{it:.1}")).join(" ");
        let mut path = format!("M0 0L{}", text(length, 0.0));
        if has_arrow {
            // Near the middle, where no name or cost covers it.
            let tip = length / 2.0 + 11.0;
            let [left, right] = [5.0, -5.0].map(|side| text(tip - 9.0, side));
            path = format!("{path}M{left}L{} {right}", text(tip, 0.0));
        }
        let line = Piece::new().line(&path, width, ink).at(from);
        if !has_weight || self.model.report.weight.is_none() {
            return line;
        }
        let weight = WeightSum::new(self.model).plus(self.model, step).text();
        let clearance = 13.0 + 3.5 * weight.len() as f64 * dy.abs();
        line.text(point(length / 2.0, clearance), 12.0, weight_ink, &weight)
    }
}

/// Adds the letter of a start or a goal. A node that is both shows as a start.
fn lettered(dot: Piece, node: u32, ends: [&[u32]; 2]) -> Piece {
    match ends.iter().position(|nodes| nodes.contains(&node)) {
        Some(end) => dot.text([0.0; 2], 14.0, Ink::Paper, ["S", "G"][end]),
        None => dot,
    }
}

/// A graph of up to this many nodes is shown whole.
const MOST_WHOLE: usize = 120;
/// Of a larger one, this many nodes are shown beside the chosen ones, or two for each if that is more.
const BESIDE: usize = 40;

/// An edge, by the places of its ends in [`ShownPart::nodes`].
type ShownEdge = ([usize; 2], EdgeStep);

struct ShownPart {
    /// The chosen nodes come first, in their order.
    nodes: IndexSet<u32, foldhash::fast::RandomState>,
    /// The lightest edge of each pair that has any. An undirected one has its lesser end first.
    edges: Vec<ShownEdge>,
}

impl ShownPart {
    /// These nodes with no edges.
    fn only(chosen: impl IntoIterator<Item = u32>) -> Self {
        Self { nodes: chosen.into_iter().collect(), edges: Vec::new() }
    }

    /// These nodes and the nearest others.
    fn around(model: &LoadedGraph, chosen: impl IntoIterator<Item = u32>) -> Self {
        let (graph, mut region) = (&model.graph, Self::only(chosen));
        if model.report.nodes <= MOST_WHOLE {
            region.nodes.extend(graph.nodes());
        } else {
            region.grow(model);
        }
        let Self { nodes, edges } = &mut region;
        for (from, &node) in nodes.iter().enumerate() {
            let mut inside = Vec::new();
            graph.for_each_step(node, |step| {
                let to = nodes.get_index_of(&step.target);
                let to = to.filter(|&to| from < to || model.report.directed && from != to);
                inside.extend(to.map(|to| ([from, to], step)));
            });
            // Weights are not negative, so decimal ones order as their bits do.
            inside.sort_by_key(|&(ends, step)| (ends, graph.weight(step)));
            edges.extend(inside.into_iter().dedup_by(|one, other| one.0 == other.0));
        }
        region
    }

    /// Adds nodes layer by layer. Those of a layer take turns to add a neighbour, so that one with
    /// thousands does not take all the room.
    fn grow(&mut self, model: &LoadedGraph) {
        let (most, mut done) = (self.nodes.len() + BESIDE.max(2 * self.nodes.len()), 0);
        while done < self.nodes.len() && self.nodes.len() < most {
            let mut offers = Vec::new();
            for &node in &self.nodes[done..] {
                let mut turn = 0;
                model.graph.for_each_step(node, |step| {
                    if turn < BESIDE && !self.nodes.contains(&step.target) {
                        offers.push((turn, step.target));
                        turn += 1;
                    }
                });
            }
            done = self.nodes.len();
            offers.sort_by_key(|&(turn, _)| turn);
            let new = offers.into_iter().map(|(_, node)| node).unique();
            self.nodes.extend(new.take(most - done));
        }
    }
}

/// A sum of weights. A step without one counts 1.
#[derive(Clone, Copy)]
enum WeightSum {
    Whole(u128),
    Decimal(f64),
}

impl WeightSum {
    fn new(model: &LoadedGraph) -> Self {
        if model.graph.is_decimal() { Self::Decimal(0.0) } else { Self::Whole(0) }
    }

    fn plus(self, model: &LoadedGraph, step: EdgeStep) -> Self {
        let weight = if model.report.weight.is_some() { model.graph.weight(step) } else { 1 };
        match self {
            Self::Whole(sum) => Self::Whole(sum + u128::from(weight)),
            Self::Decimal(sum) => Self::Decimal(sum + f64::from_bits(weight)),
        }
    }

    fn text(self) -> String {
        match self {
            Self::Whole(sum) => sum.to_string(),
            Self::Decimal(sum) => {
                // Seven significant digits hide the rounding of the sum.
                let rounded = format!("{sum:.6e}").parse().unwrap_or(sum);
                let is_short = rounded == 0.0 || (1e-4..1e12).contains(&rounded);
                if is_short { rounded.to_string() } else { format!("{rounded:e}") }
            }
        }
    }
}
