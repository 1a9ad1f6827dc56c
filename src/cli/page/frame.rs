//! What every page has: its heading, styles and scripts.

use askama::Template;
use serde::Serialize;

use super::animation::Looks;
use crate::cli::picture::ink;
use crate::cli::words::{brief, capitalised, collect};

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
        let mut lines = description.lines().map(str::to_owned);
        let title = lines.next().map_or_else(|| puzzle.to_owned(), brief);
        Self { puzzle, title, notes: lines.collect() }
    }
}

/// The frame around every page's body.
#[derive(Template)]
#[template(path = "page.html", config = "src/cli/page/askama.toml")]
pub(super) struct Page<'a> {
    pub(super) command: &'a str,
    pub(super) subject: &'a Subject,
    /// The result, in plain words.
    pub(super) verdict: String,
    pub(super) facts: Vec<(&'a str, String)>,
    /// HTML from another template.
    pub(super) body: String,
    pub(super) looks: Looks,
    /// From [`embed`].
    pub(super) data: String,
    pub(super) scripts: &'a [&'a str],
}

pub(super) fn render(template: &impl Template) -> String {
    collect(|text| template.render_into(text).map_err(|_| std::fmt::Error))
}

/// JSON that no text in it can break out of a script element.
pub(super) fn embed(data: &impl Serialize) -> String {
    let json = serde_json::to_string(data).expect("the data has no map whose keys are not text");
    json.replace('<', "\\u003c")
}
