//! What the user says about how to read a file.

use clap::builder::BoolishValueParser;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub(in crate::graph) struct ReadOptions {
    /// Let every edge be taken in both directions, whatever the file declares
    #[arg(long)]
    pub(super) undirected: bool,

    /// Let every edge be taken only as it is written, whatever the file declares
    #[arg(long, conflicts_with = "undirected")]
    pub(super) directed: bool,

    /// The file's format [default: told from its content]
    #[arg(long = "input-format", id = "input-format", value_name = "NAME")]
    pub(super) format: Option<InputFormat>,

    /// A table's column of the nodes that edges leave: its name, or its number from 1
    #[arg(long, value_name = "COLUMN")]
    pub(super) source_column: Option<String>,

    /// A table's column of the nodes that edges enter
    #[arg(long, value_name = "COLUMN")]
    pub(super) target_column: Option<String>,

    /// The column or the attribute that holds the weights, or none
    #[arg(long, value_name = "COLUMN")]
    pub(super) weight_column: Option<String>,

    /// Whether a table's first row names its columns [default: told from its words]
    #[arg(long, value_name = "yes|no", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    pub(super) header: Option<bool>,

    /// The ways to move in a maze; a diagonal costs √2 [default: 8 in a map of type octile, else 4]
    #[arg(long, value_name = "N", value_parser = ["4", "8"])]
    pub(super) directions: Option<String>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum InputFormat {
    Edges,
    Dimacs,
    Mtx,
    Graphml,
    Gml,
    Dot,
    Json,
    Metis,
    Matrix,
    Maze,
    Grid,
}

impl ReadOptions {
    pub(in crate::graph) fn with_undirected(undirected: bool) -> Self {
        Self { undirected, ..Self::default() }
    }

    pub(super) fn has_direction(&self) -> bool {
        self.directed || self.undirected
    }

    pub(super) fn has_end_columns(&self) -> bool {
        self.source_column.is_some() || self.target_column.is_some()
    }

    pub(super) fn ignores_weights(&self) -> bool {
        self.weight_column.as_deref() == Some("none")
    }

    /// The column or attribute of the weights, if the user named one.
    pub(super) fn chosen_weight(&self) -> Option<&str> {
        self.weight_column.as_deref().filter(|_| !self.ignores_weights())
    }
}
