//! Pictures of a graph's ends and of a path between them. A maze is drawn whole, also in text. Of any
//! other graph, a large one shows only the region round the path.

use std::fmt::{self, Write};
use std::ops::Range;

use itertools::{Itertools, iproduct};
use statewalk::cli::{Ink, Picture, Piece, layout, shortened};

use super::grid::{FLOOR, MazeCell, MazeGrid, WALL, WATER};
use super::model::{EdgeStep, LoadedGraph};
use super::problem::Query;

const CELL: usize = 32;
/// A larger maze's walls would not fit in a page.
const MOST_CELLS: usize = 300 * 300;
/// In a larger one, digits and slopes would be too small to read.
const MOST_SYMBOLS: usize = 150 * 150;
const MOST_MARKS: usize = 100;
const RIM: f64 = 4.0;

/// The middle of a node's cell.
pub(super) fn locate(maze: &MazeGrid, node: u32) -> [f64; 2] {
    let [row, column] = maze.cell(node);
    [column, row].map(|cells| (cells * CELL + CELL / 2) as f64 + RIM)
}

/// The starts and the goals, and in a maze perhaps a ring round one node.
pub(super) fn ends(query: &Query<'_>, ringed: Option<u32>) -> Picture {
    let Some(maze) = &query.graph.grid else {
        let chosen = query.ends().into_iter().flat_map(|nodes| nodes.iter().take(MOST_ENDS));
        let region = Region::new(query, &chosen.copied().collect_vec(), true);
        let pieces = region.plain_edges().chain(region.dots(Ink::Highlight));
        return region.picture(pieces.collect(), Vec::new());
    };
    let ring = Piece::new().circle([0.0; 2], pen_and_radius(maze).1 * 1.2, Ink::Accent);
    let ring = ringed.map(|node| ring.at(locate(maze, node)));
    draw_maze(maze, ring.into_iter().chain(marks(maze, query.ends(), Ink::Highlight)).collect())
}

/// A path that grows a step at a time, for a page that plays the `shown` steps.
pub(super) fn path(
    query: &Query<'_>,
    start: u32,
    steps: &[EdgeStep],
    shown: Range<usize>,
) -> Picture {
    let path = [start].into_iter().chain(steps.iter().map(|step| step.target)).collect_vec();
    let Some(maze) = &query.graph.grid else { return in_region(query, &path, steps, shown) };
    let line = |steps: Range<usize>| {
        let points = &mut path[steps.start..].iter().map(|&node| locate(maze, node));
        Piece::trail_of(steps.len(), points, pen_and_radius(maze).0, Ink::Accent).into_iter()
    };
    // However long the path, a short stretch of it grows a step at a time.
    let trail = if Picture::stride(shown.len() as u64) == 1 {
        let before = line(0..shown.start).map(|part| part.during(..));
        let stretch = (shown.start as u64 + 1..).zip(line(shown));
        before.chain(stretch.map(|(step, part)| part.during(step..))).collect()
    } else {
        line(0..steps.len()).collect()
    };
    let used = marks(maze, [&path[..1], &path[path.len() - 1..]], Ink::Highlight);
    draw_maze(maze, itertools::concat([trail, marks(maze, query.ends(), Ink::Muted), used]))
}

/// A start that is also a goal shows as a start.
fn marks(maze: &MazeGrid, [starts, goals]: [&[u32]; 2], ink: Ink) -> Vec<Piece> {
    let ((_, radius), mut marks) = (pen_and_radius(maze), Vec::new());
    for (letter, nodes) in [("G", goals), ("S", starts)] {
        let look = Piece::new().circle([0.0; 2], radius, ink);
        let look = look.text([0.0; 2], 1.3 * radius, Ink::Paper, letter);
        marks.extend(nodes.iter().take(MOST_MARKS).map(|&it| look.clone().at(locate(maze, it))));
    }
    marks
}

/// The width of the path and the radius of a mark, which stay in sight in a huge maze that is seen whole.
fn pen_and_radius(maze: &MazeGrid) -> (f64, f64) {
    let longer_side = (maze.size[0].max(maze.size[1]) * CELL) as f64;
    let pen = (longer_side / 500.0).max(0.34 * CELL as f64);
    (pen, (1.35 * pen).max(longer_side / 100.0))
}

fn draw_maze(maze: &MazeGrid, pieces: Vec<Piece>) -> Picture {
    let [rows, columns] = maze.size;
    let inside = [columns, rows].map(|cells| (cells * CELL) as f64);
    let size = inside.map(|length| length + 2.0 * RIM);
    let rim = Piece::new().rect([-RIM; 2], size, RIM, Ink::Faint);
    let mut ground = rim.rect([0.0; 2], inside, 0.0, Ink::Paper).at([RIM; 2]);
    let picture = |ground| Picture::new(size, std::iter::once(ground).chain(pieces));
    if rows * columns > MOST_CELLS {
        return picture(ground).note("An overview: there are too many walls to draw.");
    }
    ground = ground.area(&walls(maze), Ink::Faint);
    for node in maze.nodes().filter(|_| rows * columns <= MOST_SYMBOLS) {
        let symbol = match maze.cells[node as usize] {
            FLOOR => continue,
            WATER => '~',
            b'^' => '↑',
            b'<' => '←',
            b'>' => '→',
            b'v' => '↓',
            digit => digit.into(),
        };
        let centre = locate(maze, node).map(|length| length - RIM);
        ground = ground.text(centre, 0.55 * CELL as f64, Ink::Muted, &symbol.to_string());
    }
    picture(ground)
}

/// Path data with a rectangle for each run of walls in a row.
fn walls(maze: &MazeGrid) -> String {
    let is_wall = |&cell: &MazeCell| maze.cells[maze.place(cell) as usize] == WALL;
    let cells = iproduct!(0..maze.size[0], 0..maze.size[1]).map(MazeCell::from);
    let walls = cells.filter(is_wall).collect_vec();
    let rectangle = |run: &[MazeCell]| {
        let [y, x, width] = [run[0][0], run[0][1], run.len()].map(|cells| cells * CELL);
        format!("M{x} {y}h{width}v{CELL}H{x}z")
    };
    walls.chunk_by(|&[row, column], &next| next == [row, column + 1]).map(rectangle).collect()
}

/// The line through a cell, by the sides that it touches: up 1, down 2, left 4, right 8.
const LINES: [char; 13] = ['·', '╵', '╷', '│', '╴', '┘', '┐', ' ', '╶', '└', '┌', ' ', '─'];

/// A cell's other marks, for a diagonal move.
const FALLING: u8 = 16;
const RISING: u8 = 32;

/// Draws the grid two characters to a cell, with a line along `path` from `S` to `G`.
pub(super) fn write_path(out: &mut dyn Write, grid: &MazeGrid, path: &[u32]) -> fmt::Result {
    let mut sides = vec![0_u8; grid.cells.len()];
    for (&a, &b) in path.iter().tuple_windows() {
        let ([row, column], [next_row, next_column]) = (grid.cell(a), grid.cell(b));
        let [lesser, greater] = match (row == next_row, column == next_column) {
            (true, _) => [8, 4],
            (_, true) => [2, 1],
            _ if (row < next_row) == (column < next_column) => [FALLING; 2],
            _ => [RISING; 2],
        };
        sides[a.min(b) as usize] |= lesser;
        sides[a.max(b) as usize] |= greater;
    }
    for row in 0..grid.size[0] {
        let mut line = String::new();
        for column in 0..grid.size[1] {
            let node = grid.place([row, column]);
            let (kind, sides) = (grid.cells[node as usize], sides[node as usize]);
            if kind == WALL {
                line.push_str("██");
                continue;
            }
            line.push(match (path, sides) {
                (&[only], _) if only == node => '@',
                (&[first, ..], _) if first == node => 'S',
                (&[.., last], _) if last == node => 'G',
                (_, 0) if kind == WATER => '~',
                (_, 0) if kind != FLOOR => kind.into(),
                (_, FALLING) => '╲',
                (_, RISING) => '╱',
                _ => LINES.get(usize::from(sides)).copied().unwrap_or('•'),
            });
            line.push(if sides & 8 == 0 { ' ' } else { '─' });
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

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

/// The `shown` steps of a path in a graph that is no maze. Each of its nodes has the cost so far.
fn in_region(query: &Query<'_>, path: &[u32], steps: &[EdgeStep], shown: Range<usize>) -> Picture {
    let drawn = shown.start..shown.end.min(shown.start + MOST_STEPS);
    let (graph, route) = (query.graph, &path[drawn.start..=drawn.end]);
    let mut region = Region::new(query, route, drawn.len() <= MOST_LAID_OUT);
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
    fn new(query: &'a Query<'_>, chosen: &[u32], has_others: bool) -> Self {
        let (graph, ends) = (query.graph, query.ends());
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
        let offers = nodes[done..].iter().map(|&node| {
            let next = graph.steps(node).into_iter().map(|step| step.target);
            next.filter(|next| !nodes.contains(next)).take(BESIDE).collect_vec()
        });
        let offers = offers.collect_vec();
        done = nodes.len();
        nodes.extend(iproduct!(0..BESIDE, &offers).filter_map(|(turn, offer)| offer.get(turn)));
        nodes.truncate(most);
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
