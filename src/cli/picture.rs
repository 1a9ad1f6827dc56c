//! What a puzzle draws with: pictures, their pieces, and the colours of those in light and in dark.

use std::fmt::{self, Write};
use std::ops::{Bound, Range, RangeBounds};

use foldhash::HashMap;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

/// The most steps that a page plays one by one.
pub(super) const MOST_STEPS: u64 = 5000;
/// The most points on a line with more steps than that.
const MOST_POINTS: usize = 40_000;

/// The size of a name's font, and what begins its markup.
pub(super) const NAME_SIZE: f64 = 13.0;
const NAME_TAG: &str = r#"<g class="name">"#;

type Points<'a> = &'a mut dyn Iterator<Item = [f64; 2]>;

/// A drawing of a state or a solution, for the pages and for SVG files.
///
/// Its units are about a pixel each, with the origin at the top left. From one state's picture to
/// the next, the player slides each piece that looks the same to its new place.
///
/// ```
/// use statewalk::cli::{Ink, Picture, Piece};
///
/// fn counter_on_a_track(square: u8) -> Picture {
///     let track = Piece::new().line("M20 20h360", 4.0, Ink::Faint);
///     let counter = Piece::new().circle([0.0, 0.0], 12.0, Ink::Accent);
///     let place = [20.0 + 40.0 * f64::from(square), 20.0];
///     Picture::new([400.0, 40.0], [track, counter.at(place)])
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Picture {
    pub(super) size: [f64; 2],
    pub(super) pieces: Vec<Piece>,
    pub(super) aside: Option<Box<(String, Picture)>>,
    pub(super) note: Option<String>,
    /// The whole text, if the picture is only a text diagram.
    pub(super) diagram: Option<String>,
}

impl Picture {
    /// A picture of this width and height. Later pieces cover earlier ones.
    pub fn new(size: [f64; 2], pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { size, pieces: pieces.into_iter().collect(), aside: None, note: None, diagram: None }
    }

    /// Sets a second picture beside a solution's, such as of the pieces that are not yet used. It
    /// stays in view when the first is zoomed.
    pub fn beside(mut self, title: impl Into<String>, aside: Self) -> Self {
        self.aside = Some(Box::new((title.into(), aside)));
        self
    }

    /// A sentence to show under a solution's picture, such as that it is only an overview.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.note = Some(note.into());
        self
    }

    /// How many steps the player takes at a time, when it has this many to show.
    #[must_use]
    pub fn stride(steps: u64) -> u64 {
        if steps > MOST_STEPS { steps.div_ceil(200) } else { 1 }
    }

    pub(super) fn has_names(&self) -> bool {
        self.pieces.iter().any(|piece| piece.look.contains(NAME_TAG))
    }

    /// A text diagram in a fixed-width font, cut to a size that can be read.
    pub(super) fn of_text(diagram: &str) -> Self {
        const MOST_ROWS: usize = 80;
        const MOST_COLUMNS: usize = 120;
        let wrapped = |line: &str| {
            let chars = line.chars().take(MOST_ROWS * MOST_COLUMNS + 1).collect_vec();
            let rows = chars.chunks(MOST_COLUMNS).map(String::from_iter);
            rows.chain(line.is_empty().then(String::new)).collect_vec()
        };
        let mut rows = diagram.lines().flat_map(wrapped).take(MOST_ROWS + 1).collect_vec();
        if let Some(last) = rows.get_mut(MOST_ROWS) {
            *last = "...".into();
        }
        let font = r#"font-family="ui-monospace,monospace" font-size="16" xml:space="preserve""#;
        let piece = (1..).zip(&rows).fold(Piece::new(), |piece, (row, text)| {
            let (y, ink, text) = (row * 19 + 6, Ink::Text.light(), escaped(text));
            piece.with(format_args!(r#"<text x="10" y="{y}" fill="{ink}" {font}>{text}</text>"#))
        });
        let columns = rows.iter().map(|row| row.width()).max().unwrap_or(0);
        let size = [columns as f64 * 9.7 + 20.0, rows.len() as f64 * 19.0 + 20.0];
        Self { diagram: Some(diagram.to_owned()), ..Self::new(size, [piece]) }
    }
}

/// Shapes that move as one. Draw them around the piece's own origin, and then place it
/// [`at`](Self::at) a point: a page stores each look once, however often it is used.
///
/// Text and path data are escaped, so a name from a user stays text.
#[derive(Clone, Debug)]
#[must_use]
pub struct Piece {
    /// SVG elements.
    pub(super) look: String,
    pub(super) at: [f64; 2],
    pub(super) during: Range<u64>,
    pub(super) lift: Option<f64>,
}

impl Default for Piece {
    fn default() -> Self {
        Self { look: String::new(), at: [0.0; 2], during: 0..u64::MAX, lift: None }
    }
}

impl Piece {
    /// A piece with no shapes yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a filled rectangle, by its top left corner, its size and the radius of its corners.
    pub fn rect(self, corner: [f64; 2], size: [f64; 2], radius: f64, ink: Ink) -> Self {
        let ([x, y], [width, height]) = (corner.map(round), size.map(round));
        let (radius, ink) = (round(radius), ink.light());
        self.with(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{ink}"/>"#
        ))
    }

    /// Adds a filled circle.
    pub fn circle(self, centre: [f64; 2], radius: f64, ink: Ink) -> Self {
        let ([x, y], radius, ink) = (centre.map(round), round(radius), ink.light());
        self.with(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{ink}"/>"#))
    }

    /// Adds a filled shape, given as SVG path data such as `M0 0h10v10z`.
    pub fn area(self, path: &str, ink: Ink) -> Self {
        self.with(format_args!(r#"<path d="{}" fill="{}"/>"#, escaped(path), ink.light()))
    }

    /// Adds a line with round ends, given as SVG path data such as `M0 0L10 5`.
    pub fn line(self, path: &str, width: f64, ink: Ink) -> Self {
        let (path, width, ink) = (escaped(path), round(width), ink.light());
        self.with(format_args!(
            r#"<path d="{path}" fill="none" stroke="{ink}" stroke-width="{width}"/>"#
        ))
    }

    /// Adds a line of text, by its centre and its font's size.
    pub fn text(self, centre: [f64; 2], size: f64, ink: Ink, text: &str) -> Self {
        let [x, y, size] = [centre[0], centre[1] + 0.35 * size, size].map(round);
        let (ink, text) = (ink.light(), escaped(text));
        self.with(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="middle" fill="{ink}">{text}</text>"#
        ))
    }

    /// Adds a name on a patch of `ground`, so that it can be read where it lies on a line. A page
    /// opens zoomed in far enough to read its names, and hides them while they are too small.
    pub fn name(self, [x, y]: [f64; 2], ink: Ink, ground: Ink, name: &str) -> Self {
        let width = Self::name_width(name);
        let named = self.with(format_args!("{NAME_TAG}"));
        let patch = named.rect([x - width / 2.0, y - 8.0], [width, 16.0], 8.0, ground);
        patch.text([x, y], NAME_SIZE, ink, name).with(format_args!("</g>"))
    }

    /// For a solution's picture, a line that begins at the first point and reaches one more with
    /// each action. Past 5,000 actions it grows in 200 parts, and past 40,000 it cuts corners.
    #[must_use]
    pub fn trail(points: &[[f64; 2]], width: f64, ink: Ink) -> Vec<Self> {
        Self::trail_of(points.len().saturating_sub(1), &mut points.iter().copied(), width, ink)
    }

    /// As [`trail`](Self::trail), for a solution of so many `steps` that its points are best not
    /// stored. It takes one point more than that, and if they run out the line stays at the last.
    #[must_use]
    pub fn trail_of(steps: usize, points: Points<'_>, width: f64, ink: Ink) -> Vec<Self> {
        let stride = Picture::stride(steps as u64) as usize;
        let skip = steps.div_ceil(MOST_POINTS);
        let (mut reached, mut point) = (0, points.next().unwrap_or_default());
        let part = |first: usize| {
            let (last, [left, top]) = ((first + stride).min(steps), point);
            let corners = (first..last).step_by(skip).chain([last]).map(|step| {
                point = (&mut *points).take(step - reached).last().unwrap_or(point);
                reached = step;
                point
            });
            let mut path = corners.map(|[x, y]| format!("{} {}", round(x - left), round(y - top)));
            let line = Self::new().line(&format!("M{}", path.join(" ")), width, ink);
            line.at([left, top]).during(last as u64..)
        };
        (0..steps).step_by(stride).map(part).collect()
    }

    /// The width that [`name`](Self::name) gives a name.
    #[must_use]
    pub fn name_width(name: &str) -> f64 {
        8.0 * name.width() as f64 + 8.0
    }

    /// Puts the piece's origin at this point of the picture.
    pub fn at(mut self, point: [f64; 2]) -> Self {
        self.at = point.map(round);
        self
    }

    /// In a solution's picture, shows the piece only while the number of actions taken is in this
    /// range: `3..` for a piece that the third action adds.
    pub fn during(mut self, steps: impl RangeBounds<u64>) -> Self {
        self.during.start = match steps.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        self.during.end = match steps.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => u64::MAX,
        };
        self
    }

    /// Makes the piece travel up to this height, across and down, and not in a straight line.
    pub fn lifted_to(mut self, y: f64) -> Self {
        self.lift = Some(round(y));
        self
    }

    fn with(mut self, element: fmt::Arguments<'_>) -> Self {
        // A `String` takes everything.
        let _ = self.look.write_fmt(element);
        self
    }
}

/// Two decimals are finer than a screen shows, and keep a page small.
pub(super) fn round(length: f64) -> f64 {
    if length.is_finite() { (length * 100.0).round() / 100.0 + 0.0 } else { 0.0 }
}

/// Text for markup, less the characters that XML forbids.
pub(super) fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// The names, with each that is wider than `columns` cut in the middle. Names that differ still
/// differ, since those that a cut would make alike are cut less.
///
/// ```
/// let names = ["Warehouse North Gate", "Warehouse South Gate", "Distribution Centre"];
/// let short = statewalk::cli::shortened(&names, 8);
/// assert_eq!(short, ["Warehouse N…Gate", "Warehouse S…Gate", "Dist…tre"]);
/// ```
#[must_use]
pub fn shortened(names: &[impl AsRef<str>], columns: usize) -> Vec<String> {
    let mut short = names.iter().map(|name| cut(name.as_ref(), columns)).collect_vec();
    for room in std::iter::successors(Some(columns.max(1)), |room| room.checked_mul(2)).skip(1) {
        let pairs = || short.iter().cloned().zip(names.iter().map(AsRef::as_ref));
        let last: HashMap<String, &str> = pairs().collect();
        let alike: HashMap<String, &str> = pairs().filter(|it| last[&it.0] != it.1).collect();
        if alike.is_empty() {
            break;
        }
        for (short, name) in short.iter_mut().zip(names).filter(|it| alike.contains_key(it.0)) {
            *short = cut(name.as_ref(), room);
        }
    }
    short
}

/// The name, without its middle if it is wider than `columns`.
fn cut(name: &str, columns: usize) -> String {
    if name.width() <= columns {
        return name.to_owned();
    }
    let cuts = || name.char_indices().map(|(at, _)| name.split_at(at));
    let tail_columns = (columns.saturating_sub(1) / 2).min(4);
    let tail = cuts().map(|cut| cut.1).find(|it| it.width() <= tail_columns).unwrap_or("");
    let head = cuts().map(|cut| cut.0).take_while(|it| it.width() + tail.width() < columns);
    format!("{}…{tail}", head.last().unwrap_or_default())
}

/// A colour, named by its role, so that it suits both a light page and a dark one.
///
/// No two of them differ only as red does from green.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ink {
    /// The background.
    Paper,
    /// Something that lies on the background, such as a tile.
    Surface,
    /// Outlines and guides.
    Faint,
    /// Fixtures such as walls and posts, and lesser text.
    Muted,
    /// Text, and the strongest lines.
    Text,
    /// A blue, for the main thing shown.
    Accent,
    /// An orange, for what must stand out beside the accent.
    Highlight,
    /// One of eight light colours that tell pieces apart. Higher numbers repeat them.
    Swatch(usize),
    /// Text on a swatch.
    OnSwatch,
}

/// The inks that follow the theme: each one's name in the style sheet, and its light and dark colours.
const THEMED: [(Ink, &str, [&str; 2]); 7] = [
    (Ink::Paper, "paper", ["#ffffff", "#14181f"]),
    (Ink::Surface, "surface", ["#eef1f5", "#232a35"]),
    (Ink::Faint, "faint", ["#c5ccd6", "#434d5c"]),
    (Ink::Muted, "muted", ["#5d6877", "#9aa6b6"]),
    (Ink::Text, "text", ["#1a212b", "#e9edf2"]),
    (Ink::Accent, "accent", ["#1566c0", "#62aefc"]),
    (Ink::Highlight, "highlight", ["#d96a00", "#ffab45"]),
];
const ON_SWATCH: &str = "#1b222c";
const SWATCHES: [&str; 8] =
    ["#f7d060", "#f5a962", "#ee8f8f", "#d49be0", "#a3a6f2", "#74b9f0", "#68cfcf", "#a5d98b"];

impl Ink {
    /// Drawings hold the light colour, which is all that a plain SVG viewer needs.
    pub(super) fn light(self) -> &'static str {
        match self {
            Self::Swatch(number) => SWATCHES[number % SWATCHES.len()],
            _ => THEMED.iter().find(|it| it.0 == self).map_or(ON_SWATCH, |it| it.2[0]),
        }
    }
}

/// CSS that names each ink, and swaps the colours of drawings where the reader prefers dark.
pub(super) fn style_sheet() -> String {
    let variables = |theme: usize| {
        THEMED.iter().map(|(_, name, colours)| format!("--{name}:{}", colours[theme])).join(";")
    };
    let swaps = THEMED.iter().map(|it| it.2).cartesian_product(["fill", "stroke"]);
    let swaps =
        swaps.map(|([light, dark], paint)| format!("[{paint}='{light}']{{{paint}:{dark}}}"));
    let (light, dark, swaps) = (variables(0), variables(1), swaps.format(""));
    format!(":root{{{light}}}\n@media (prefers-color-scheme:dark){{:root{{{dark}}}{swaps}}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_of_any_length_is_small_and_unbroken() {
        for steps in [0_u32, 1, 5000, 5001, 1_000_003] {
            let points = (0..=steps).map(|step| [f64::from(step), 0.0]).collect_vec();
            let (mut reached, mut bytes) = (0, 0);
            for piece in Piece::trail(&points, 1.0, Ink::Text) {
                let length = piece.during.start - reached;
                assert_eq!(piece.at[0].to_string(), reached.to_string());
                assert!(piece.look.contains(&format!(" {length} 0\"")));
                (reached, bytes) = (piece.during.start, bytes + piece.look.len());
            }
            assert!(reached == u64::from(steps) && bytes < 500_000);
        }
    }
}
