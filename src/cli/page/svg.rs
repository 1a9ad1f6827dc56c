//! A picture as a file of its own.

use askama::Template;

use super::animation::{Looks, intern};
use super::frame::render;
use crate::cli::picture::ink;
use crate::cli::picture::piece::{Escaped, round};
use crate::cli::{Ink, Picture, Piece};

const MARGIN: f64 = 16.0;
const LINE: f64 = 26.0;
/// A larger picture opens scaled down to this.
const WIDEST: f64 = 1200.0;

#[derive(Template)]
#[template(path = "picture.svg", config = "src/cli/page/askama.toml")]
struct File<'a> {
    title: Escaped<'a>,
    size: [f64; 2],
    shown_size: [f64; 2],
    looks: Looks,
    /// A look, and where it goes.
    uses: Vec<(usize, f64, f64)>,
}

/// The picture as it is after `step` actions, with its aside to the right and its note below.
pub(super) fn file(title: &str, picture: &Picture, step: u64) -> String {
    let (mut looks, mut uses) = (Looks::default(), Vec::new());
    let mut place = |pieces: &[Piece], [left, top]: [f64; 2]| {
        for piece in pieces.iter().filter(|it| it.during.contains(&step.min(u64::MAX - 1))) {
            let [x, y] = [left + piece.at[0], top + piece.at[1]].map(round);
            uses.push((intern(&mut looks, piece), x, y));
        }
    };
    let label = |text: &str, x| [Piece::new().text([x, LINE / 2.0], 14.0, Ink::Muted, text)];

    place(&picture.pieces, [MARGIN; 2]);
    let [mut width, mut height] = picture.size;
    if let Some((heading, aside)) = picture.aside.as_deref() {
        let left = width + 3.0 * MARGIN;
        place(&label(heading, aside.size[0] / 2.0), [left, MARGIN]);
        place(&aside.pieces, [left, MARGIN + LINE]);
        (width, height) = (left + aside.size[0] - MARGIN, height.max(aside.size[1] + LINE));
    }
    if let Some(note) = &picture.note {
        // A picture that opens scaled down has larger text, and a narrow one a line a sentence.
        let zoom = (width.max(height) / WIDEST).max(1.0);
        let length = |text: &str| text.chars().count() as f64 * 7.5 * zoom;
        let is_long = length(note) > width;
        let lines = if is_long { note.split_inclusive(". ").collect() } else { vec![&note[..]] };
        width = lines.iter().map(|line| length(line)).fold(width, f64::max);
        for line in lines {
            let centre = [width / 2.0, LINE * zoom / 2.0];
            let text = Piece::new().text(centre, 14.0 * zoom, Ink::Muted, line.trim_end());
            place(&[text], [MARGIN, MARGIN + height]);
            height += LINE * zoom;
        }
    }

    let size = [width, height].map(|length| round(length + 2.0 * MARGIN));
    let scale = (WIDEST / size[0].max(size[1])).min(1.0);
    let shown_size = size.map(|length| (length * scale).ceil());
    render(&File { title: Escaped(title), size, shown_size, looks, uses })
}
