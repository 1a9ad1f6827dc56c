//! What the user says about how to read a file.

use clap::builder::BoolishValueParser;
use statewalk::cli::input::InputError;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub(in crate::graph) struct ReadOptions {
    /// Let every edge be taken in both directions, whatever the file declares
    #[arg(long)]
    pub(in crate::graph) undirected: bool,

    /// Let every edge be taken only as it is written, whatever the file declares
    #[arg(long, conflicts_with = "undirected")]
    pub(in crate::graph) directed: bool,

    /// The file's format [default: told from its content]
    #[arg(long = "input-format", id = "input-format", value_name = "NAME")]
    pub(in crate::graph) format: Option<InputFormat>,

    /// A table's column of the nodes that edges leave: its name, or its number from 1
    #[arg(long, value_name = "COLUMN")]
    pub(in crate::graph) source_column: Option<String>,

    /// A table's column of the nodes that edges enter
    #[arg(long, value_name = "COLUMN")]
    pub(in crate::graph) target_column: Option<String>,

    /// The column or the attribute that holds the weights, or none
    #[arg(long, value_name = "COLUMN")]
    pub(in crate::graph) weight_column: Option<String>,

    /// Whether a table's first row names its columns [default: told from its words]
    #[arg(long, value_name = "yes|no", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    pub(in crate::graph) header: Option<bool>,

    /// The ways to move in a maze; a diagonal costs √2 [default: 8 in a map of type octile, else 4]
    #[arg(long, value_name = "N", value_parser = ["4", "8"])]
    pub(in crate::graph) directions: Option<String>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graph) enum InputFormat {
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

/// A format's value for `--input-format`, and its name in a sentence.
#[derive(Clone, Copy)]
pub(super) struct FormatLabel(pub(super) &'static str, pub(super) &'static str);

impl ReadOptions {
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

    /// For a format that says itself which node is which end.
    pub(super) fn refuse_end_columns(
        &self,
        FormatLabel(_, title): FormatLabel,
    ) -> Result<(), InputError> {
        if self.has_end_columns() || self.header.is_some() {
            let options = "--source-column, --target-column and --header";
            return Err(InputError::new(format!("{options} are for a table, and not {title}")));
        }
        Ok(())
    }

    /// For a format that has one place for a weight.
    pub(super) fn refuse_columns(&self, label: FormatLabel) -> Result<(), InputError> {
        self.refuse_end_columns(label)?;
        self.chosen_weight().map_or(Ok(()), |_| {
            Err(InputError::new(format!("for {}, --weight-column can only be `none`", label.1)))
        })
    }
}
