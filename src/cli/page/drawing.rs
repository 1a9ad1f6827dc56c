//! A drawing of a small state graph.

use foldhash::HashSet;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::space::Space;
use crate::cli::picture::layout::{layout, spans, typical_distance};
use crate::cli::picture::piece::round;
use crate::cli::{Ink, Picture, Piece};

/// The longer side of the drawing.
const SIDE: f64 = 600.0;
/// Past this many, marks on the starts or the goals would only hide the graph.
const MOST_MARKS: usize = 60;
/// The most states that are named, and the most columns of a name.
const MOST_LABELS: usize = 60;
const LABEL_COLUMNS: usize = 12;
/// The width of a column of a name.
const COLUMN: f64 = 8.0;

pub(super) struct Drawing<'a> {
    pub(super) space: &'a Space,
    pub(super) places: Vec<[f64; 2]>,
    /// Of a state's dot.
    pub(super) radius: f64,
    size: [f64; 2],
    /// The name below each state, or none.
    labels: Vec<String>,
}

impl<'a> Drawing<'a> {
    /// `suggested` is the puzzle's place for each state, if it has one for all. The states' `names`
    /// are shown if they are few.
    pub(super) fn new(
        space: &'a Space,
        suggested: Option<Vec<[f64; 2]>>,
        names: &[String],
    ) -> Self {
        let suggested =
            suggested.filter(|places| places.as_flattened().iter().all(|x| x.is_finite()));
        // The layout's least gap is 1, and dots that are sized by it never touch.
        let gap = suggested.as_ref().map_or(1.0, |places| typical_distance(places, 1));
        let places = suggested.unwrap_or_else(|| layout(space.states(), &space.moves));
        let spans = spans(&places);
        let extent = spans.map(|(least, most)| most - least);
        let longer = SIDE.min(140.0 * (places.len() as f64).sqrt());
        let scale = longer / extent[0].max(extent[1]).max(f64::MIN_POSITIVE.sqrt());

        let names = if names.len() <= MOST_LABELS { names } else { &[] };
        let labels = names.iter().map(|name| shortened(name)).collect_vec();
        let widest = labels.iter().map(|label| label.width() as f64 * COLUMN).reduce(f64::max);
        let room = widest.map_or(0.0, |width| (width + COLUMN).max(56.0));
        let scale = scale.max(room / gap).min(4.0 * scale);

        let radius = round((0.33 * gap * scale).clamp(0.2, 10.0));
        let margin = 3.0 * radius + 10.0;
        let margins = [margin.max(room / 2.0), margin];
        let fitted = |place: &[f64; 2]| {
            [0, 1].map(|axis| {
                (((place[axis] - spans[axis].0) * scale + margins[axis]) * 10.0).round() / 10.0
            })
        };
        let size = [0, 1].map(|axis| round(extent[axis] * scale + 2.0 * margins[axis]));
        Self { space, places: places.iter().map(fitted).collect(), radius, size, labels }
    }

    /// The moves, under these pieces, under marks on the starts and the goals.
    pub(super) fn picture(&self, pieces: impl IntoIterator<Item = Piece>) -> Picture {
        let reach = round(self.radius * 1.25 + 3.5);
        let (side, corner) = (2.0 * reach, round(reach * 1.35));
        let square = format!("M-{reach}-{reach}h{side}v{side}h-{side}z");
        let diamond = format!("M0-{corner}L{corner} 0L0 {corner}L-{corner} 0z");
        let marks = [(&self.space.starts, square), (&self.space.goals, diamond)]
            .into_iter()
            .filter(|(states, _)| states.len() <= MOST_MARKS)
            .flat_map(|(states, outline)| {
                let mark = Piece::new().line(&outline, 2.0, Ink::Text);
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

    /// Each state's name below it, if names are shown.
    pub(super) fn labels(&self) -> Option<Piece> {
        let label = |piece: Piece, ([x, y], name): (&[f64; 2], &String)| {
            let (y, width) = (y + 2.0 * self.radius + 11.0, COLUMN * name.width() as f64);
            let backing = piece.rect([x - width / 2.0, y - 7.0], [width, 14.0], 4.0, Ink::Paper);
            backing.text([*x, y], 13.0, Ink::Text, name)
        };
        let all = self.places.iter().zip(&self.labels).fold(Piece::new(), label);
        (!self.labels.is_empty()).then_some(all)
    }

    /// A line for each pair of neighbours, with an arrow if it goes only one way.
    fn moves(&self) -> Piece {
        let moves: HashSet<[usize; 2]> = self.space.moves.iter().copied().collect();
        let (mut lines, mut arrows) = (String::new(), String::new());
        for &[from, to] in self.space.moves.iter().unique() {
            let is_one_way = !moves.contains(&[to, from]);
            if is_one_way || from < to {
                lines.extend(["M", &self.point(from), " ", &self.point(to)]);
            }
            if is_one_way && self.radius >= 3.0 {
                arrows += &self.arrow(self.places[from], self.places[to]);
            }
        }
        let width = (self.radius * 0.22).clamp(0.6, 2.0);
        Piece::new().line(&lines, width, Ink::Faint).area(&arrows, Ink::Muted)
    }

    fn arrow(&self, from: [f64; 2], to: [f64; 2]) -> String {
        let (sin, cos) = (to[1] - from[1]).atan2(to[0] - from[0]).sin_cos();
        let corners = [(0.6, 0.0), (-0.5, 0.45), (-0.5, -0.45)].map(|(along, across)| {
            let x = from[0].midpoint(to[0]) + (along * cos - across * sin) * self.radius;
            let y = from[1].midpoint(to[1]) + (along * sin + across * cos) * self.radius;
            format!("{x:.1} {y:.1}")
        });
        format!("M{}z", corners.join(" "))
    }

    fn point(&self, state: usize) -> String {
        format!("{} {}", self.places[state][0], self.places[state][1])
    }
}

pub(super) fn is_short(name: &str) -> bool {
    name.width() <= LABEL_COLUMNS
}

/// A long name loses its middle, since names often differ only at one end.
fn shortened(name: &str) -> String {
    if is_short(name) {
        return name.to_owned();
    }
    let fits = |part: &&str, columns| part.width() <= columns;
    let cuts = || name.char_indices().map(|(at, _)| name.split_at(at));
    let head = cuts().map(|cut| cut.0).take_while(|head| fits(head, LABEL_COLUMNS - 5)).last();
    let tail = cuts().map(|cut| cut.1).find(|tail| fits(tail, 4));
    format!("{}…{}", head.unwrap_or_default(), tail.unwrap_or_default())
}
