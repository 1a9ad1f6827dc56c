//! What surrounds the body of a page, or a picture in a file of its own.

use serde::Serialize;

use super::animation::{Looks, intern};
use super::html::{Html, each, html, when};
use crate::cli::picture::ink;
use crate::cli::picture::piece::{NAME_SIZE, round};
use crate::cli::words::{brief, clipped};
use crate::cli::{Ink, Picture, Piece};

const STYLES: [&str; 3] = [
    include_str!("styles/page.css"),
    include_str!("styles/stage.css"),
    include_str!("styles/figures.css"),
];

pub(super) const DOM: &str = include_str!("scripts/dom.js");
pub(super) const STAGE: &str = include_str!("scripts/stage.js");
pub(super) const TABLE: &str = include_str!("scripts/table.js");
pub(super) const TRANSPORT: &str = include_str!("scripts/transport.js");
pub(super) const ZOOM: &str = include_str!("scripts/zoom.js");

/// What a page is about.
pub(in crate::cli) struct Subject {
    pub(super) puzzle: &'static str,
    pub(super) title: String,
    /// Such as how a file was read.
    pub(super) notes: Vec<String>,
}

impl Subject {
    /// The first line of the description is the title, and the others are notes.
    pub(in crate::cli) fn new(puzzle: &'static str, description: &str) -> Self {
        let mut lines = description.lines().map(|line| clipped(line, 2000));
        let title = lines.next().map_or_else(|| puzzle.to_owned(), brief);
        Self { puzzle, title, notes: lines.take(20).collect() }
    }
}

pub(super) struct Page<'a> {
    pub(super) command: &'a str,
    pub(super) subject: &'a Subject,
    /// The result, in plain words.
    pub(super) verdict: String,
    /// Those with no value are left out.
    pub(super) facts: &'a [(&'a str, Option<String>)],
    pub(super) body: Html,
    pub(super) looks: &'a Looks,
    pub(super) scripts: &'a [&'a str],
}

impl Page<'_> {
    /// The whole file. Its scripts read `data`.
    pub(super) fn render(self, data: &impl Serialize) -> String {
        let Subject { puzzle, title, notes } = self.subject;
        let facts = self.facts.iter().filter_map(|(name, it)| Some((name, it.as_ref()?)));
        let facts = each(facts, |(name, it)| html!("<div><dt>{}</dt><dd>{}</dd></div>", name, it));
        let footer = html!("<footer>{}</footer>", each(notes, |note| html!("<p>{}</p>", note)));
        let data =
            serde_json::to_string(data).expect("the data has no map whose keys are not text");
        let page = html!(
            include_str!("templates/page.html"),
            title,
            Html(ink::style_sheet() + &STYLES.concat()),
            format!("{} {puzzle}", self.command),
            self.verdict,
            when(!facts.0.is_empty(), html!(r#"<dl class="facts">{}</dl>"#, facts)),
            self.body,
            when(!notes.is_empty(), footer),
            definitions(self.looks),
            // No text in the data can then end its script element.
            Html(data.replace('<', "\\u003c")),
            each(self.scripts, |script| Html(format!("<script>\n{script}</script>\n"))),
        );
        page.0
    }
}

fn definitions(looks: &Looks) -> Html {
    let look = |(number, look)| Html(format!("<g id=\"look{number}\">{look}</g>\n"));
    html!("<defs>{}</defs>", each(looks.iter().enumerate(), look))
}

const MARGIN: f64 = 16.0;
const LINE: f64 = 26.0;
/// A larger picture opens scaled down to this, so far as its names can still be read.
const WIDEST: f64 = 1200.0;

/// The picture after `step` actions, with its aside to the right and its note below.
pub(super) fn svg_file(title: &str, picture: &Picture, step: u64) -> String {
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
    let least = if picture.has_names() { 10.0 / NAME_SIZE } else { 0.0 };
    let scale = (WIDEST / size[0].max(size[1])).clamp(least, 1.0);
    let shown = size.map(|length| (length * scale).ceil());
    let uses =
        each(uses, |(look, x, y)| html!(r##"<use href="#look{}" x="{}" y="{}"/>"##, look, x, y));
    let (style, paper) = (Html(ink::style_sheet()), Ink::Paper.light());
    let file = html!(
        include_str!("templates/picture.svg"),
        shown[0],
        shown[1],
        size[0],
        size[1],
        title,
        style,
        definitions(&looks),
        paper,
        uses
    );
    file.0
}
