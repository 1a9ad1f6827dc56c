//! A drawing of a small state graph.

use foldhash::HashSet;
use itertools::Itertools;

use super::frame::{Html, legend};
use super::replica::SmallSpace;
use crate::cli::instance::Instance;
use crate::cli::layout::{layout, spans, typical_distance};
use crate::cli::picture::round;
use crate::cli::{Ink, Picture, Piece, shortened, words};

/// The longer side of the drawing.
const SIDE: f64 = 600.0;
/// Past this many, marks on the starts or the goals would only hide the graph.
const MOST_MARKS: usize = 60;
/// The most states that are named, and the most moves whose costs are given.
const MOST_LABELS: usize = 60;
/// A name of more columns than this is cut.
const NAME_COLUMNS: usize = 24;

pub(super) struct SpaceDrawing<'a> {
    pub(super) space: SmallSpace<'a>,
    pub(super) places: Vec<[f64; 2]>,
    /// Of a state's dot.
    pub(super) radius: f64,
    size: [f64; 2],
    /// The name below each state, or none.
    labels: Vec<String>,
}

impl<'a> SpaceDrawing<'a> {
    /// The puzzle places the states, if it has a place for all. Their `names` are shown if few.
    pub(super) fn new(space: SmallSpace<'a>, instance: &dyn Instance, names: &[String]) -> Self {
        let suggested: Option<Vec<_>> = space.states().map(|it| instance.locate(it)).collect();
        let suggested =
            suggested.filter(|places| places.as_flattened().iter().all(|x| x.is_finite()));
        // The layout's least gap is 1, and dots that are sized by it never touch.
        let gap = suggested.as_ref().map_or(1.0, |places| typical_distance(places, 1));
        let places = suggested.unwrap_or_else(|| layout(space.states().len(), &space.moves));
        let spans = spans(&places);
        let extent = spans.map(|(least, most)| most - least);
        let longer = SIDE.min(140.0 * (places.len() as f64).sqrt());
        let scale = longer / extent[0].max(extent[1]).max(f64::MIN_POSITIVE.sqrt());

        let names = if names.len() <= MOST_LABELS { names } else { &[] };
        let labels = shortened(names, NAME_COLUMNS);
        let widest = labels.iter().map(|label| Piece::name_width(label)).reduce(f64::max);
        let room = widest.map_or(0.0, |width| width.max(56.0));
        let scale = scale.max(room / gap).min(8.0 * scale);

        let radius = round((0.33 * gap * scale).clamp(0.2, 10.0));
        let margin = 3.0 * radius + if labels.is_empty() { 10.0 } else { 22.0 };
        let margins = [margin.max(room / 2.0), margin];
        let fitted = |place: &[f64; 2]| {
            [0, 1].map(|axis| {
                (((place[axis] - spans[axis].0) * scale + margins[axis]) * 10.0).round() / 10.0
            })
        };
        let size = [0, 1].map(|axis| round(extent[axis] * scale + 2.0 * margins[axis]));
        Self { space, places: places.iter().map(fitted).collect(), radius, size, labels }
    }

    /// The starts and the goals, each with its name and a mark that reaches this far. Those are left
    /// out that are too many to mark, or are simply every state.
    fn marks<'k>(&self, reach: f64) -> impl Iterator<Item = (&'k str, Piece, &[usize])> {
        let (side, corner) = (2.0 * reach, round(reach * 1.35));
        let square = format!("M-{reach}-{reach}h{side}v{side}h-{side}z");
        let diamond = format!("M0-{corner}L{corner} 0L0 {corner}L-{corner} 0z");
        let most = MOST_MARKS.min(self.places.len().max(2) - 1);
        [("start", square, &self.space.starts[..]), ("goal", diamond, &self.space.goals[..])]
            .into_iter()
            .filter(move |(.., states)| (1..=most).contains(&states.len()))
            .map(|(name, path, states)| (name, Piece::new().line(&path, 2.0, Ink::Text), states))
    }

    /// A legend of the marks, and then of these keys.
    pub(super) fn legend<'k>(&self, keys: impl IntoIterator<Item = (&'k str, Piece)>) -> Html {
        legend(self.marks(5.0).map(|(name, mark, _)| (name, mark)).chain(keys))
    }

    /// The moves, under these pieces, under marks on the starts and the goals.
    pub(super) fn picture(&self, pieces: impl IntoIterator<Item = Piece>) -> Picture {
        let marks = self.marks(round(self.radius * 1.25 + 3.5)).flat_map(|(_, mark, states)| {
            states.iter().map(move |&state| mark.clone().at(self.places[state]))
        });
        Picture::new(self.size, std::iter::once(self.moves()).chain(pieces).chain(marks))
    }

    /// A line through these states, as wide as this share of a dot's radius.
    pub(super) fn path(&self, states: &[usize], width: f64, ink: Ink) -> Piece {
        let points = states.iter().map(|&state| self.point(state)).join(" ");
        let path = if states.is_empty() { points } else { format!("M{points}") };
        Piece::new().line(&path, self.radius.max(2.5) * width, ink)
    }

    /// A dot on every state, with this share of the usual radius.
    pub(super) fn dots(&self, size: f64, ink: Ink) -> Piece {
        let dots = (0..self.places.len()).map(|state| format!("M{}h0", self.point(state))).join("");
        Piece::new().line(&dots, 2.0 * self.radius * size, ink)
    }

    /// An arrow on each step of a path, if there is room for them.
    pub(super) fn arrows(&self, states: &[usize], ink: Ink) -> Piece {
        let steps = states.iter().tuple_windows().filter(|_| self.radius >= 3.0);
        Piece::new().area(&steps.map(|(&from, &to)| self.arrow([from, to])).join(""), ink)
    }

    /// Each state's name below it and each move's cost beside it, where they are few.
    pub(super) fn labels(&self) -> Option<Piece> {
        let mut all = (!self.labels.is_empty()).then(Piece::new)?;
        let costs = self.space.costs().filter(|costs| costs.iter().any(|it| it.to_f64() > 0.0));
        let costs = costs.into_iter().flatten().map(words::amount);
        let priced = self.space.moves.iter().copied().zip(costs).into_group_map();
        // A move that is undone at the same cost is labelled once.
        let is_first = |([from, to], cost): &(&[usize; 2], &Vec<String>)| {
            from <= to || priced.get(&[*to, *from]) != Some(cost)
        };
        let priced = priced.iter().filter(is_first).sorted().collect_vec();
        for (&ends, costs) in priced.iter().copied().filter(|_| priced.len() <= MOST_LABELS) {
            let text = words::clipped(&costs.join(", "), NAME_COLUMNS);
            let clearance = if ends[0] == ends[1] { 3.0 * self.radius + 12.0 } else { 16.0 };
            all = all.name(self.beside(ends, [0.0, -clearance]), Ink::Muted, Ink::Paper, &text);
        }
        for ([x, y], name) in self.places.iter().zip(&self.labels) {
            all = all.name([*x, y + 2.0 * self.radius + 11.0], Ink::Text, Ink::Paper, name);
        }
        Some(all)
    }

    /// A line for each pair of neighbours, with an arrow if it goes only one way, and a ring above
    /// each state that has a move to itself.
    fn moves(&self) -> Piece {
        let moves: HashSet<[usize; 2]> = self.space.moves.iter().copied().collect();
        let (mut lines, mut arrows) = (String::new(), String::new());
        for &[from, to] in self.space.moves.iter().unique() {
            let is_one_way = !moves.contains(&[to, from]);
            if from == to {
                let ring = round(1.5 * self.radius);
                lines.extend(["M", &self.point(from), &format!("a{ring} {ring} 0 1 1 0.1 0")]);
            } else if is_one_way || from < to {
                lines.extend(["M", &self.point(from), " ", &self.point(to)]);
            }
            if is_one_way && self.radius >= 3.0 {
                arrows += &self.arrow([from, to]);
            }
        }
        let width = (self.radius * 0.22).clamp(0.6, 2.0);
        Piece::new().line(&lines, width, Ink::Faint).area(&arrows, Ink::Muted)
    }

    fn arrow(&self, ends: [usize; 2]) -> String {
        let corners = [[0.6, 0.0], [-0.5, 0.45], [-0.5, -0.45]].map(|corner| {
            let [x, y] = self.beside(ends, corner.map(|length| length * self.radius));
            format!("{x:.1} {y:.1}")
        });
        format!("M{}z", corners.join(" "))
    }

    /// The point that lies this far along a move from its middle, and this far to its right.
    fn beside(&self, ends: [usize; 2], [along, across]: [f64; 2]) -> [f64; 2] {
        let [from, to] = ends.map(|state| self.places[state]);
        let (sin, cos) = (to[1] - from[1]).atan2(to[0] - from[0]).sin_cos();
        [
            from[0].midpoint(to[0]) + along * cos - across * sin,
            from[1].midpoint(to[1]) + along * sin + across * cos,
        ]
    }

    fn point(&self, state: usize) -> String {
        format!("{} {}", self.places[state][0], self.places[state][1])
    }
}
