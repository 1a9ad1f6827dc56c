//! Pages that show a result, each one file that works offline.
//!
//! A puzzle draws [`Picture`]s. Whatever moves on a page is a film cut from them here, so the
//! scripts know nothing of puzzles or searches. Each page's generic part only gathers plain data.

pub(super) mod compare;
mod curves;
pub(super) mod explore;
mod film;
mod ink;
mod layout;
mod map;
mod picture;
mod race;
mod replica;
mod results;
pub(super) mod solve;
mod space;
mod svg;
mod trail;

use askama::Template;
use film::Looks;
pub use ink::Ink;
pub use picture::{Picture, Piece};
use serde::Serialize;

use super::Present;
use super::present::collect;

const STYLES: [&str; 3] = [
    include_str!("styles/page.css"),
    include_str!("styles/stage.css"),
    include_str!("styles/figures.css"),
];

const DOM: &str = include_str!("scripts/dom.js");
const STAGE: &str = include_str!("scripts/stage.js");
const TRANSPORT: &str = include_str!("scripts/transport.js");
const ZOOM: &str = include_str!("scripts/zoom.js");

/// What a page is about.
pub(super) struct Subject<'a> {
    pub(super) puzzle: &'a str,
    pub(super) title: &'a str,
}

/// The frame around every page's body.
#[derive(Template)]
#[template(path = "page.html", config = "src/cli/page/askama.toml")]
struct Page<'a> {
    command: &'a str,
    subject: &'a Subject<'a>,
    /// The result, in plain words.
    verdict: String,
    facts: Vec<(&'a str, String)>,
    /// HTML from another template.
    body: String,
    looks: Looks,
    /// From [`embed`].
    data: String,
    scripts: &'a [&'a str],
}

fn render(template: &impl Template) -> String {
    collect(|text| template.render_into(text).map_err(|_| std::fmt::Error))
}

/// JSON that no text in it can break out of a script element.
fn embed(data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("the data has no map whose keys are not text");
    json.replace('<', "\\u003c")
}

/// The puzzle's picture of a state, or else its diagram.
fn draw<P: Present>(problem: &P, state: &P::State) -> Picture {
    let diagram = || Picture::of_text(&collect(|text| problem.write_diagram(text, state)));
    problem.picture(state).unwrap_or_else(diagram)
}

/// Cuts a name that would swell a page which has thousands.
fn clipped(mut name: String) -> String {
    if let Some((end, _)) = name.char_indices().nth(200) {
        name.replace_range(end.., "...");
    }
    name
}

fn capitalised(words: &str) -> String {
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
