//! What every page is made of: markup that escapes its text, a frame, and common parts. A picture in
//! a file of its own has a frame too.

use std::fmt::Display;
use std::path::Path;

use super::animation::{Looks, intern};
use crate::cli::context::Context;
use crate::cli::exit::Failure;
use crate::cli::options::Options;
use crate::cli::picture::{NAME_SIZE, escaped, round, style_sheet};
use crate::cli::{Fields, Ink, Picture, Piece, file, words};

/// Text that is safe to put in a page as it is.
#[derive(Default)]
pub(super) struct Html(pub(super) String);

/// As `format!`, but it gives [`Html`], and escapes each argument that is not.
macro_rules! html {
    ($template:expr $(, $value:expr)* $(,)?) => {
        // Through `concat!` a template cannot name a variable, which would go unescaped.
        $crate::cli::page::frame::Html(format!(concat!($template), $({
            use $crate::cli::page::frame::Markup;
            $value.markup()
        }),*))
    };
}
pub(super) use html;

pub(super) trait Markup {
    fn markup(&self) -> String;
}

impl<T: Display + ?Sized> Markup for T {
    fn markup(&self) -> String {
        escaped(&self.to_string())
    }
}

impl Markup for Html {
    fn markup(&self) -> String {
        self.0.clone()
    }
}

/// The markup of each item in turn: of a list, or of an `Option` for a part that may be left out.
pub(super) fn each<T>(items: impl IntoIterator<Item = T>, of: impl FnMut(T) -> Html) -> Html {
    Html(items.into_iter().map(of).map(|part| part.0).collect())
}

/// The markup, if the condition holds.
pub(super) fn when(condition: bool, markup: Html) -> Html {
    if condition { markup } else { Html::default() }
}

pub(super) fn notes(notes: impl IntoIterator<Item = impl Display>) -> Html {
    each(notes, |note| html!(r#"<p class="note">{}</p>"#, note))
}

/// Each item is a meaning and its key, which is shapes round the origin. Keys differ in shape as
/// well as in colour.
pub(super) fn legend<'a>(items: impl IntoIterator<Item = (&'a str, Piece)>) -> Html {
    let items = each(items, |(name, key)| {
        let svg = r#"<svg viewBox="-16 -8 32 16" aria-hidden="true">"#;
        html!("<li>{}</svg>{}</li>", Html(svg.to_owned() + &key.look), name)
    });
    when(!items.0.is_empty(), html!(r#"<ul class="legend">{}</ul>"#, items))
}

/// A legend's key to a line.
pub(super) fn line_key(width: f64, ink: Ink) -> Piece {
    Piece::new().line("M-16 0h32", width, ink)
}

/// A drawing between its axes. The labels of each are evenly spaced, and the first is at the top.
pub(super) fn plot(heights: &[String; 2], drawing: &Html, widths: &[String]) -> Html {
    let axis = |name: &str, labels: &[String]| {
        let labels = each(labels, |label| html!("<span>{}</span>", label));
        html!(r#"<div class="{}-axis" aria-hidden="true">{}</div>"#, name, labels)
    };
    html!(r#"<div class="plot">{}{}{}</div>"#, axis("y", heights), drawing, axis("x", widths))
}

/// A drawing that a script fills.
pub(super) fn stage(id: &str, label: &str) -> Html {
    html!(r#"<svg id="{}" class="stage" role="img" aria-label="{}"></svg>"#, id, label)
}

/// The pane of a page's main drawing, with its buttons for zooming.
pub(super) fn main_pane(label: &str) -> Html {
    html!(include_str!("templates/pane.html"), stage("stage", label))
}

pub(super) fn transport() -> Html {
    html!(include_str!("templates/transport.html"))
}

const STYLES: &str = concat!(
    include_str!("styles/page.css"),
    include_str!("styles/stage.css"),
    include_str!("styles/figures.css"),
);

/// The scripts of any page that plays something.
const PLAYER: [&str; 4] = [
    include_str!("scripts/dom.js"),
    include_str!("scripts/stage.js"),
    include_str!("scripts/transport.js"),
    include_str!("scripts/zoom.js"),
];

/// A page, to which its parts are added in turn.
#[derive(Default)]
pub(in crate::cli) struct Page {
    command: String,
    title: String,
    /// Such as how a file was read.
    notes: Vec<String>,
    /// The result, in plain words.
    pub(super) verdict: String,
    /// Those with no value are left out.
    pub(super) facts: Vec<(&'static str, Option<String>)>,
    pub(super) body: Vec<Html>,
    pub(super) looks: Looks,
    pub(super) scripts: Vec<&'static str>,
    /// What the scripts play. With it, they follow those of the [`PLAYER`].
    pub(super) data: Option<Fields>,
}

impl Page {
    /// The first line of the description is the title, and the others are notes.
    pub(in crate::cli) fn new(options: &Options<'_>, description: &str) -> Self {
        let mut lines = description.lines().map(|line| words::clipped(line, 2000));
        let title = lines.next().map_or_else(|| options.puzzle.to_owned(), words::brief);
        let command = format!("{} {}", options.command, options.puzzle);
        Self { command, title, notes: lines.take(20).collect(), ..Self::default() }
    }

    pub(super) fn of(context: &Context<'_>) -> Self {
        Self::new(context.options, &context.instance.describe().unwrap_or_default())
    }

    pub(super) fn section(&mut self, id: &str, title: &str, parts: impl IntoIterator<Item = Html>) {
        let parts = each(parts, |part| part);
        self.body.push(html!(r#"<section id="{}"><h2>{}</h2>{}</section>"#, id, title, parts));
    }

    pub(in crate::cli) fn write(&self, path: &Path) -> Result<(), Failure> {
        let facts = self.facts.iter().filter_map(|(name, it)| Some((name, it.as_ref()?)));
        let facts = each(facts, |(name, it)| html!("<div><dt>{}</dt><dd>{}</dd></div>", name, it));
        let footer = each(&self.notes, |note| html!("<p>{}</p>", note));
        let scripts = PLAYER.iter().filter(|_| self.data.is_some()).chain(&self.scripts);
        let page = html!(
            include_str!("templates/page.html"),
            self.title,
            Html(style_sheet() + STYLES),
            self.command,
            self.verdict,
            when(!facts.0.is_empty(), html!(r#"<dl class="facts">{}</dl>"#, facts)),
            each(&self.body, |part| html!("{}", part)),
            when(!footer.0.is_empty(), html!("<footer>{}</footer>", footer)),
            definitions(&self.looks),
            // No text in the data can then end its script element.
            Html(serde_json::to_string(&self.data)?.replace('<', "\\u003c")),
            each(scripts, |script| Html(format!("<script>\n{script}</script>\n"))),
        );
        file::write(path, &|out| out.write_all(page.0.as_bytes()))
    }

    /// Writes a picture after `step` actions as an SVG file, under the page's title.
    pub(super) fn write_svg(&self, path: &Path, of: &Picture, step: u64) -> Result<(), Failure> {
        file::write(path, &|out| out.write_all(svg_file(&self.title, of, step).as_bytes()))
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
    let (mut looks, mut uses) = (Looks::default(), Html::default());
    let mut place = |pieces: &[Piece], [left, top]: [f64; 2]| {
        for piece in pieces.iter().filter(|it| it.during.contains(&step.min(u64::MAX - 1))) {
            let look = intern(&mut looks, piece);
            let [x, y] = [left + piece.at[0], top + piece.at[1]].map(round);
            uses.0 += &html!(r##"<use href="#look{}" x="{}" y="{}"/>"##, look, x, y).0;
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
    let ([across, down], [width, height]) = (size.map(|length| (length * scale).ceil()), size);
    let frame = Html(format!(r#"width="{across}" height="{down}" viewBox="0 0 {width} {height}""#));
    let (style, paper, looks) = (Html(style_sheet()), Ink::Paper.light(), definitions(&looks));
    html!(include_str!("templates/picture.svg"), frame, title, style, looks, paper, uses).0
}
