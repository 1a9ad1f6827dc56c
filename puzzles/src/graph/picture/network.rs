//! A picture of a path through a graph, with the part of the graph that lies round it.

use indexmap::IndexSet;
use statewalk::cli::{Ink, Picture, Piece};

use super::layout::{self, offset};
use crate::graph::model::{Model, Step};

/// Nodes near the path are added until there are this many in all.
const MOST_NODES: usize = 60;
/// A longer path is drawn alone, in rows.
const MOST_LAID_OUT: usize = 40;
const MOST_STEPS: usize = 1000;
/// The edges beside the path: how many are drawn, and how many may be if they are to show weights.
const MOST_EDGES: usize = 400;
const MOST_WEIGHTS: usize = 60;

/// The length of an edge, and the radius of a node.
const UNIT: f64 = 130.0;
const RADIUS: f64 = 11.0;
const MARGIN: f64 = 70.0;
const LONGEST_NAME: usize = 14;

type Point = [f64; 2];
type Nodes = IndexSet<u32, foldhash::fast::RandomState>;

/// The path grows a step at a time, and each node on it shows the cost so far.
pub(in crate::graph) fn path(model: &Model, start: u32, all_steps: &[Step]) -> Picture {
    let steps = &all_steps[..all_steps.len().min(MOST_STEPS)];
    let mut nodes: Nodes = [start].into_iter().chain(steps.iter().map(|it| it.target)).collect();
    let (on_path, is_in_rows) = (nodes.len(), nodes.len() > MOST_LAID_OUT);
    let edges = if is_in_rows { Vec::new() } else { surroundings(model, &mut nodes) };
    let places = if is_in_rows {
        in_rows(on_path)
    } else {
        let along = (1..on_path).map(|node| [node - 1, node]);
        let ends: Vec<_> = edges.iter().map(|&(ends, _)| ends).chain(along).collect();
        layout::places(nodes.len(), &ends, on_path)
    };
    let (places, size) = framed(&places);
    let weight = |step| amount(model, &[step]);

    let mut pieces = Vec::new();
    let is_on_path = |[from, to]: [usize; 2]| {
        to < on_path
            && (from + 1 == to || !model.report.directed && to + 1 == from && from < on_path)
    };
    let beside: Vec<_> = edges.iter().filter(|&&(ends, _)| !is_on_path(ends)).collect();
    for &&(ends, step) in beside.iter().take(MOST_EDGES) {
        let label = weight(step).filter(|_| beside.len() <= MOST_WEIGHTS);
        let ends = ends.map(|node| places[node]);
        pieces.push(edge(ends, model.report.directed, label, (1.5, Ink::Faint, Ink::Muted)));
    }
    for ((taken, &step), ends) in (1..).zip(steps).zip(places[..on_path].windows(2)) {
        let ends = [ends[0], ends[1]];
        let ahead = edge(ends, model.report.directed, weight(step), (1.5, Ink::Faint, Ink::Muted));
        let behind = edge(ends, true, weight(step), (4.0, Ink::Accent, Ink::Text));
        pieces.extend([ahead.during(..taken), behind.during(taken..)]);
    }
    for (index, (&node, &place)) in nodes.iter().zip(&places).enumerate() {
        let (dot, name) = (Piece::new().circle([0.0; 2], RADIUS, Ink::Muted), name(model, node));
        pieces.push(dot.text([0.0, 2.0 * RADIUS], 14.0, Ink::Text, &name).at(place));
        if index < on_path {
            let total = amount(model, &steps[..index]).unwrap_or_else(|| index.to_string());
            let (ink, label) =
                if index == 0 { (Ink::Highlight, "start".into()) } else { (Ink::Accent, total) };
            let dot = Piece::new().circle([0.0; 2], RADIUS + 1.0, ink);
            let dot = dot.text([0.0, -2.0 * RADIUS], 14.0, ink, &label);
            pieces.push(dot.at(place).during(index as u64..));
        }
    }
    let shown = match (steps.len() < all_steps.len(), nodes.len() < model.report.nodes) {
        (true, _) => format!("The first {MOST_STEPS} steps. "),
        (false, true) => format!("{} of the graph's {} nodes. ", nodes.len(), model.report.nodes),
        (false, false) => String::new(),
    };
    Picture::new(size, pieces).note(shown + "Above each node of the path is the cost so far.")
}

/// Adds the nodes that are nearest to the path, and gives one edge for each pair that has any, by
/// the places of its ends in `nodes`.
fn surroundings(model: &Model, nodes: &mut Nodes) -> Vec<([usize; 2], Step)> {
    let graph = &model.graph;
    let mut next = 0;
    loop {
        while let Some(&node) = nodes.get_index(next) {
            for step in graph.steps(node) {
                if nodes.len() < MOST_NODES {
                    nodes.insert(step.target);
                }
            }
            next += 1;
        }
        // A small directed graph also shows the nodes that only lead into that part.
        let leads_in = |node: &u32| {
            !nodes.contains(node) && graph.steps(*node).iter().any(|it| nodes.contains(&it.target))
        };
        let small = if model.report.nodes <= MOST_NODES { model.report.nodes } else { 0 };
        let Some(node) = graph.nodes().take(small).find(leads_in) else { break };
        nodes.insert(node);
    }
    let mut edges: Vec<([usize; 2], Step)> = Vec::new();
    for (from, &node) in nodes.iter().enumerate() {
        let mut least: [Option<Step>; MOST_NODES] = [None; MOST_NODES];
        for step in graph.steps(node) {
            let Some(to) = nodes.get_index_of(&step.target) else { continue };
            let is_lighter = least[to].is_none_or(|it| graph.weight(step) < graph.weight(it));
            if is_lighter && (from < to || model.report.directed && from != to) {
                least[to] = Some(step);
            }
        }
        edges.extend(least.iter().enumerate().filter_map(|(to, &step)| Some(([from, to], step?))));
    }
    edges
}

/// Rows that run right and left in turn.
fn in_rows(nodes: usize) -> Vec<Point> {
    let width = (2 * nodes).isqrt();
    let place = |node: usize| {
        let (row, along) = (node / width, node % width);
        [if row % 2 == 0 { along } else { width - 1 - along }, row].map(|it| it as f64)
    };
    (0..nodes).map(place).collect()
}

/// The places in the picture's units, and its size.
fn framed(places: &[Point]) -> (Vec<Point>, Point) {
    let extreme = |pick: fn(f64, f64) -> f64| {
        places.iter().fold(places[0], |all, it| [pick(all[0], it[0]), pick(all[1], it[1])])
    };
    let (least, most) = (extreme(f64::min), extreme(f64::max));
    let scaled = |it: &Point| [0, 1].map(|axis| (it[axis] - least[axis]) * UNIT + MARGIN);
    (places.iter().map(scaled).collect(), scaled(&most).map(|length| length + MARGIN))
}

/// A line between two nodes' rims. The label lies to its left, so opposite edges keep theirs apart.
fn edge(
    [from, to]: [Point; 2],
    has_arrow: bool,
    label: Option<String>,
    (width, ink, label_ink): (f64, Ink, Ink),
) -> Piece {
    let ([dx, dy], length) = offset(from, to);
    let point = |along: f64, left: f64| [dx * along + dy * left, dy * along - dx * left];
    let text = |along, left| point(along, left).map(|it| format!("{it:.1}")).join(" ");
    let tip = length - RADIUS - 4.0;
    let mut path = format!("M{}L{}", text(RADIUS, 0.0), text(tip, 0.0));
    if has_arrow {
        path =
            format!("{path}M{}L{} {}", text(tip - 9.0, 5.0), text(tip, 0.0), text(tip - 9.0, -5.0));
    }
    let line = Piece::new().line(&path, width, ink).at(from);
    match label {
        Some(label) => {
            let clearance = 11.0 + 3.5 * label.len() as f64 * dy.abs();
            line.text(point(length / 2.0, clearance), 12.0, label_ink, &label)
        }
        None => line,
    }
}

/// The sum of the steps' weights, if the graph has any.
fn amount(model: &Model, steps: &[Step]) -> Option<String> {
    let weights = steps.iter().map(|&step| model.graph.weight(step));
    model.report.weight.as_ref()?;
    if !model.graph.is_decimal() {
        return Some(weights.map(u128::from).sum::<u128>().to_string());
    }
    // Seven significant digits hide the rounding of the sum.
    let sum = weights.map(f64::from_bits).fold(0.0, |sum, weight| sum + weight);
    let rounded: f64 = format!("{sum:.6e}").parse().ok()?;
    let is_short = rounded == 0.0 || (1e-4..1e12).contains(&rounded);
    Some(if is_short { rounded.to_string() } else { format!("{rounded:e}") })
}

fn name(model: &Model, node: u32) -> String {
    let name = model.graph.name(node).to_string();
    if name.chars().count() <= LONGEST_NAME {
        return name;
    }
    name.chars().take(LONGEST_NAME - 1).chain(['…']).collect()
}
