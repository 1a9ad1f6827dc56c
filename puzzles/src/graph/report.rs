//! How a file was read, for the heading of a result and for its JSON.

use std::fmt::{self, Display};

use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub(super) struct Report {
    /// The value of `--input-format` that reads the file in this way.
    pub(super) format: &'static str,
    /// The format's name in a sentence.
    #[serde(skip)]
    pub(super) title: &'static str,
    pub(super) nodes: usize,
    /// An undirected edge counts once.
    pub(super) edges: usize,
    pub(super) directed: bool,
    pub(super) weight: Option<Column>,
    /// What was assumed, skipped or merged.
    pub(super) notes: Vec<String>,
}

/// Where the weights came from.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub(super) enum Column {
    Name(String),
    /// Counted from 1.
    Number(usize),
}

impl Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "`{name}`"),
            Self::Number(number) => write!(f, "column {number}"),
        }
    }
}

impl Report {
    /// A title, the format with the source of the weights, and the notes, a line for each. A grid
    /// has its numbers of rows and columns in the title.
    pub(super) fn describe(&self, grid: Option<[usize; 2]>) -> String {
        let (kind, [one, other]) = match grid {
            Some([rows, columns]) => (
                if self.weight.is_some() { "A grid" } else { "A maze" },
                [counted(rows, "row"), counted(columns, "column")],
            ),
            None => (
                if self.directed { "A directed graph" } else { "An undirected graph" },
                [counted(self.nodes, "node"), counted(self.edges, "edge")],
            ),
        };
        let weights = match &self.weight {
            Some(column) => format!("weighted by {column}"),
            None => "without weights".into(),
        };
        let mut text = format!("{kind} of {one} and {other}");
        let read = format!("Read as {}, {weights}", self.title);
        for line in std::iter::once(read).chain(self.notes.iter().map(|it| format!("Note: {it}"))) {
            text = text + "\n" + &line.replace(char::is_control, " ");
        }
        text
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
