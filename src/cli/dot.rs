//! A state graph in Graphviz's language.

use std::fmt;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{EdgeReference, NodeIndex};
use petgraph::visit::NodeFiltered;

use super::instance::Erased;
use crate::graph::StateGraph;
use crate::{DynAction, DynState, Search};

/// After Ctrl-C, no more is written of the states past this many.
const WRITTEN_REGARDLESS: usize = 10_000;

/// A state graph that prints as DOT. Each label is made as it is written.
pub(super) struct Labelled<'s, 'a> {
    pub(super) erased: &'s Erased<'a>,
    pub(super) space: &'s StateGraph<DynState<'a>, DynAction<'a>>,
    pub(super) search: &'s Search,
}

/// Graphviz reads backslashes as C does, and entities as HTML does.
fn label(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("label = \"{}\" ", text.replace(char::is_control, " "))
}

impl<'a> fmt::Display for Labelled<'_, 'a> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { erased, space, search } = self;
        writeln!(f, "// Starts are filled, and goals have a double border.")?;
        if !space.is_complete() {
            writeln!(f, "// Incomplete: the search stopped before it had reached every state.")?;
        }
        let has = |sorted: &[NodeIndex], node| sorted.binary_search(&node).is_ok();
        let edge =
            |_, edge: EdgeReference<'_, DynAction<'a>>| label(&erased.action_text(edge.weight()));
        let node = |_, (node, state): (NodeIndex, &DynState<'a>)| {
            let start = if has(space.starts(), node) { ", style = filled " } else { "" };
            let goal = if has(space.goals(), node) { ", peripheries = 2 " } else { "" };
            label(&erased.state_text(state)) + start + goal
        };
        let config = [Config::NodeNoLabel, Config::EdgeNoLabel];
        let is_written =
            |node: NodeIndex| node.index() < WRITTEN_REGARDLESS || !search.is_cancelled();
        let graph = NodeFiltered::from_fn(space.graph(), is_written);
        write!(f, "{:?}", Dot::with_attr_getters(&graph, &config, &edge, &node))?;
        if space.graph().node_count() > WRITTEN_REGARDLESS && search.is_cancelled() {
            writeln!(f, "// Incomplete: the writing was interrupted.")?;
        }
        Ok(())
    }
}
