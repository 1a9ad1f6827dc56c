//! What a puzzle draws with.

use std::fmt::{self, Write};
use std::ops::{Bound, Range, RangeBounds};

use foldhash::HashSet;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::Ink;

/// The size of a name's font, and what begins its markup.
pub(in crate::cli) const NAME_SIZE: f64 = 13.0;
const NAME_TAG: &str = r#"<g class="name">"#;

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
    pub(in crate::cli) size: [f64; 2],
    pub(in crate::cli) pieces: Vec<Piece>,
    pub(in crate::cli) aside: Option<Box<(String, Picture)>>,
    pub(in crate::cli) note: Option<String>,
    /// The whole text, if the picture is only a text diagram.
    pub(in crate::cli) diagram: Option<String>,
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

    pub(in crate::cli) fn has_names(&self) -> bool {
        self.pieces.iter().any(|piece| piece.look.contains(NAME_TAG))
    }

    /// A text diagram in a fixed-width font, cut to a size that can be read.
    pub(in crate::cli) fn of_text(diagram: &str) -> Self {
        const MOST_ROWS: usize = 80;
        const MOST_COLUMNS: usize = 120;
        let mut rows: Vec<String> = diagram
            .lines()
            .flat_map(|line| {
                let chars: Vec<char> = line.chars().take(MOST_ROWS * MOST_COLUMNS + 1).collect();
                let rows = chars.chunks(MOST_COLUMNS).map(String::from_iter);
                rows.chain(line.is_empty().then(String::new)).collect::<Vec<_>>()
            })
            .take(MOST_ROWS + 1)
            .collect();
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
    pub(in crate::cli) look: String,
    pub(in crate::cli) at: [f64; 2],
    pub(in crate::cli) during: Range<u64>,
    pub(in crate::cli) lift: Option<f64>,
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
        let patch = self.with(format_args!("{NAME_TAG}")).rect(
            [x - width / 2.0, y - 8.0],
            [width, 16.0],
            8.0,
            ground,
        );
        patch.text([x, y], NAME_SIZE, ink, name).with(format_args!("</g>"))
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
pub(in crate::cli) fn round(length: f64) -> f64 {
    if length.is_finite() { (length * 100.0).round() / 100.0 + 0.0 } else { 0.0 }
}

/// Text for markup, less the characters that XML forbids.
pub(in crate::cli) fn escaped(text: &str) -> String {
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
    let cut = |name: &str, columns: usize| {
        if name.width() <= columns {
            return name.to_owned();
        }
        let cuts = || name.char_indices().map(|(at, _)| name.split_at(at));
        let tail = cuts()
            .map(|cut| cut.1)
            .find(|it| it.width() <= (columns.saturating_sub(1) / 2).min(4))
            .unwrap_or("");
        let head = cuts().map(|cut| cut.0).take_while(|it| it.width() + tail.width() < columns);
        format!("{}…{tail}", head.last().unwrap_or_default())
    };
    let mut short = names.iter().map(|name| cut(name.as_ref(), columns)).collect_vec();
    for room in std::iter::successors(Some(columns.max(1)), |room| room.checked_mul(2)).skip(1) {
        let pairs = short.iter().zip(names).map(|(short, name)| (short.clone(), name.as_ref()));
        let alike: HashSet<String> = pairs.unique().map(|(short, _)| short).duplicates().collect();
        if alike.is_empty() {
            break;
        }
        for (short, name) in short.iter_mut().zip(names).filter(|it| alike.contains(it.0)) {
            *short = cut(name.as_ref(), room);
        }
    }
    short
}
