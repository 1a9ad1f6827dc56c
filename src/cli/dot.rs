//! A state graph in Graphviz's language.

use std::fmt;

use foldhash::HashSet;
use petgraph::dot::{Config, Dot};
use petgraph::graph::{EdgeReference, NodeIndex};

use super::erased::Erased;
use crate::graph::StateGraph;
use crate::{DynAction, DynState};

/// A state graph that prints as DOT. Each label is made as it is written.
pub(super) struct Labelled<'s, 'a> {
    pub(super) erased: &'s Erased<'a>,
    pub(super) space: &'s StateGraph<DynState<'a>, DynAction<'a>>,
}

/// Graphviz reads backslashes as C does, and entities as HTML does.
fn label(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("label = \"{}\" ", text.replace(char::is_control, " "))
}

impl<'a> fmt::Display for Labelled<'_, 'a> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { erased, space } = self;
        writeln!(f, "// Starts are filled, and goals have a double border.")?;
        if !space.is_complete() {
            writeln!(f, "// Incomplete: the search stopped before it had reached every state.")?;
        }
        let [starts, goals]: [HashSet<NodeIndex>; 2] =
            [space.starts(), space.goals()].map(|nodes| nodes.iter().copied().collect());
        let edge =
            |_, edge: EdgeReference<'_, DynAction<'a>>| label(&erased.action_text(edge.weight()));
        let node = |_, (node, state): (NodeIndex, &DynState<'a>)| {
            let start = if starts.contains(&node) { ", style = filled " } else { "" };
            let goal = if goals.contains(&node) { ", peripheries = 2 " } else { "" };
            label(&erased.state_text(state)) + start + goal
        };
        let config = [Config::NodeNoLabel, Config::EdgeNoLabel];
        write!(f, "{:?}", Dot::with_attr_getters(space.graph(), &config, &edge, &node))
    }
}
