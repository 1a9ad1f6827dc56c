//! Pictures of a graph that is not a grid: all of it, or the part that lies round a path.

use std::ops::Range;

use itertools::Itertools;
use statewalk::cli::{Ink, Picture, Piece, layout, shortened};

use super::model::{EdgeStep, LoadedGraph};

/// A graph of up to this many nodes is shown whole.
const MOST_WHOLE: usize = 120;
/// Of a larger one, this many nodes are shown beside the chosen ones, or two for each if that is more.
const BESIDE: usize = 40;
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
type NodeSet = indexmap::IndexSet<u32, foldhash::fast::RandomState>;

/// An edge, by the places of its ends in [`Region::nodes`].
type ShownEdge = ([usize; 2], EdgeStep);

/// The width of an edge, its colour and that of its weight.
type Style = (f64, Ink, Ink);
const PLAIN: Style = (1.5, Ink::Faint, Ink::Muted);
const TAKEN: Style = (4.0, Ink::Accent, Ink::Text);

/// The graph round its starts and goals, which are marked.
pub(super) fn ends(graph: &LoadedGraph, ends: [&[u32]; 2]) -> Picture {
    let chosen = ends.iter().flat_map(|nodes| nodes.iter().copied().take(MOST_ENDS));
    let region = Region::new(graph, ends, &chosen.collect_vec(), true);
    let pieces = region.plain_edges().chain(region.dots(Ink::Highlight));
    region.picture(pieces.collect(), Vec::new())
}

/// The `shown` steps of a path, which grows a step at a time. Each of its nodes has the cost so far.
pub(super) fn path(
    graph: &LoadedGraph,
    ends: [&[u32]; 2],
    (path, steps): (&[u32], &[EdgeStep]),
    shown: Range<usize>,
) -> Picture {
    let drawn = shown.start..shown.end.min(shown.start + MOST_STEPS);
    let route = &path[drawn.start..=drawn.end];
    let mut region = Region::new(graph, ends, route, drawn.len() <= MOST_LAID_OUT);
    let route = route.iter().filter_map(|node| region.nodes.get_index_of(node)).collect_vec();
    let along = route.iter().zip(&route[1..]).map(|(&from, &to)| [from, to]).collect_vec();
    region.edges.retain(|&([from, to], _)| {
        !along.contains(&[from, to]) && (graph.report.directed || !along.contains(&[to, from]))
    });
    let mut pieces = region.plain_edges().collect_vec();
    for (before, ends) in drawn.clone().zip(along) {
        let (edge, taken) = ((ends, steps[before]), before as u64 + 1);
        pieces.push(region.edge(edge, true, PLAIN).during(..taken));
        pieces.push(region.edge(edge, true, TAKEN).during(taken..));
    }
    pieces.extend(region.dots(Ink::Muted));

    let plus = |total: u64, &step: &EdgeStep| match graph.weight(step) {
        bits if graph.is_decimal => (f64::from_bits(total) + f64::from_bits(bits)).to_bits(),
        whole => total.saturating_add(whole),
    };
    let mut total = steps[..drawn.start].iter().fold(0, plus);
    for (taken, node) in (drawn.start..).zip(route) {
        let (ink, label) = match taken {
            0 => (Ink::Highlight, "start".into()),
            _ => (Ink::Accent, weight_text(graph, total)),
        };
        let dot = Piece::new().circle([0.0; 2], RADIUS + 0.5, ink);
        let dot = dot.name([0.0, -2.0 * RADIUS], Ink::Paper, ink, &label);
        pieces.push(region.lettered(dot, node).during(taken as u64..));
        total = steps.get(taken).map_or(total, |step| plus(total, step));
    }

    let mut notes = vec!["Above each node of the path is the cost so far.".to_owned()];
    if drawn != shown {
        notes.push(format!("Only {MOST_STEPS} steps are drawn; --steps FROM..TO picks others."));
    } else if drawn.len() > MOST_LAID_OUT {
        notes.push(format!("--steps FROM..TO draws the graph round up to {MOST_LAID_OUT} steps."));
    }
    region.picture(pieces, notes)
}

/// The part of a graph that is drawn.
struct Region<'a> {
    graph: &'a LoadedGraph,
    ends: [&'a [u32]; 2],
    /// The chosen nodes come first, in their order.
    nodes: NodeSet,
    edges: Vec<ShownEdge>,
    /// In the picture's units.
    places: Vec<Point>,
    names: Vec<String>,
    margins: Point,
}

impl<'a> Region<'a> {
    /// The chosen nodes among the nearest others, or else alone and in rows.
    fn new(graph: &'a LoadedGraph, ends: [&'a [u32]; 2], chosen: &[u32], has_others: bool) -> Self {
        let (mut nodes, mut edges) = (chosen.iter().copied().collect(), Vec::new());
        let places = if has_others {
            add_nearest(graph, &mut nodes);
            edges = edges_among(graph, &nodes);
            layout(nodes.len(), &edges.iter().map(|&(ends, _)| ends).collect_vec())
        } else {
            in_rows(chosen.len())
        };
        let names = nodes.iter().map(|&node| graph.name(node)).collect_vec();
        let names = shortened(&names, NAME_COLUMNS);
        // Names run across, so only that axis stretches for them.
        let widest = names.iter().map(|name| Piece::name_width(name)).fold(UNIT, f64::max);
        let (units, margins) = ([widest, UNIT], [MARGIN.max(widest / 2.0), MARGIN]);
        let places = places.into_iter().map(|at| [0, 1].map(|i| at[i] * units[i] + margins[i]));
        Self { graph, ends, nodes, edges, places: places.collect(), names, margins }
    }

    /// The picture, with a note of the nodes and edges that it leaves out.
    fn picture(&self, pieces: Vec<Piece>, mut notes: Vec<String>) -> Picture {
        let (shown, all, edges) = (self.nodes.len(), self.graph.report.nodes, self.edges.len());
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
    fn dots(&self, ink: Ink) -> impl Iterator<Item = Piece> {
        self.names.iter().enumerate().map(move |(node, name)| {
            let is_end = self.ends.iter().any(|nodes| nodes.contains(&self.nodes[node]));
            let (radius, ink) = if is_end { (RADIUS, ink) } else { (0.7 * RADIUS, Ink::Muted) };
            let dot = self.lettered(Piece::new().circle([0.0; 2], radius, ink), node);
            dot.name([0.0, 2.0 * RADIUS], Ink::Text, Ink::Paper, name)
        })
    }

    /// Places a node's dot, with the letter of a start or a goal. A node that is both shows as a start.
    fn lettered(&self, dot: Piece, node: usize) -> Piece {
        let dot = dot.at(self.places[node]);
        match self.ends.iter().position(|nodes| nodes.contains(&self.nodes[node])) {
            Some(end) => dot.text([0.0; 2], 14.0, Ink::Paper, ["S", "G"][end]),
            None => dot,
        }
    }

    fn plain_edges(&self) -> impl Iterator<Item = Piece> {
        let has_weight = self.edges.len() <= MOST_WEIGHTS;
        self.edges.iter().take(MOST_EDGES).map(move |&edge| self.edge(edge, has_weight, PLAIN))
    }

    /// A line between two nodes. The weight lies to its left, so opposite edges keep theirs apart.
    fn edge(&self, (ends, step): ShownEdge, has_weight: bool, style: Style) -> Piece {
        let ([from, to], (width, ink, weight_ink)) = (ends.map(|node| self.places[node]), style);
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        let [dx, dy] = [0, 1].map(|axis| (to[axis] - from[axis]) / length);
        let point = |along: f64, left: f64| [dx * along + dy * left, dy * along - dx * left];
        let text = |along, left| point(along, left).map(|it| format!("{it:.1}")).join(" ");
        let mut path = format!("M0 0L{}", text(length, 0.0));
        if self.graph.report.directed || style == TAKEN {
            // Near the middle, where no name or cost covers it.
            let tip = length / 2.0 + 11.0;
            let [left, right] = [5.0, -5.0].map(|side| text(tip - 9.0, side));
            path = format!("{path}M{left}L{} {right}", text(tip, 0.0));
        }
        let line = Piece::new().line(&path, width, ink).at(from);
        if !has_weight || self.graph.report.weight.is_none() {
            return line;
        }
        let weight = weight_text(self.graph, self.graph.weight(step));
        let clearance = 13.0 + 3.5 * weight.len() as f64 * dy.abs();
        line.text(point(length / 2.0, clearance), 12.0, weight_ink, &weight)
    }
}

/// Adds nodes layer by layer. Those of a layer take turns to add a neighbour, so that one with
/// thousands does not take all the room.
fn add_nearest(graph: &LoadedGraph, nodes: &mut NodeSet) {
    if graph.report.nodes <= MOST_WHOLE {
        return nodes.extend(graph.nodes());
    }
    let (most, mut done) = (nodes.len() + BESIDE.max(2 * nodes.len()), 0);
    while done < nodes.len() && nodes.len() < most {
        let offers = nodes[done..].iter().flat_map(|&node| {
            let next = graph.steps(node).into_iter().map(|step| step.target);
            next.filter(|next| !nodes.contains(next)).take(BESIDE).enumerate()
        });
        let new = offers.sorted_by_key(|&(turn, _)| turn).map(|(_, node)| node).unique();
        done = nodes.len();
        nodes.extend(new.take(most - done));
    }
}

/// The lightest edge of each pair that has any. An undirected one has its lesser end first.
fn edges_among(graph: &LoadedGraph, nodes: &NodeSet) -> Vec<ShownEdge> {
    let edges = nodes.iter().enumerate().flat_map(|(from, &node)| {
        let shown = |step: EdgeStep| Some(([from, nodes.get_index_of(&step.target)?], step));
        let edges = graph.steps(node).into_iter().filter_map(shown);
        // Weights are not negative, so decimal ones order as their bits do.
        edges.sorted_by_key(|&(ends, step)| (ends, graph.weight(step)))
    });
    let edges = edges.filter(|&([from, to], _)| from < to || graph.report.directed && from != to);
    edges.dedup_by(|one, other| one.0 == other.0).collect()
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

fn weight_text(graph: &LoadedGraph, weight: u64) -> String {
    if !graph.is_decimal {
        return weight.to_string();
    }
    // Seven significant digits hide the rounding of a sum.
    let exact = f64::from_bits(weight);
    let rounded = format!("{exact:.6e}").parse().unwrap_or(exact);
    let is_short = rounded == 0.0 || (1e-4..1e12).contains(&rounded);
    if is_short { rounded.to_string() } else { format!("{rounded:e}") }
}
