//! A state graph in Graphviz's language.

use std::fmt;

use foldhash::HashSet;
use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, NodeIndex};

use super::Present;
use super::present::{action_text, state_text};
use crate::graph::StateGraph;

/// A state graph with its states and actions put into words. It prints as DOT.
pub(super) struct Labelled {
    graph: DiGraph<String, String>,
    starts: HashSet<NodeIndex>,
    goals: HashSet<NodeIndex>,
    is_complete: bool,
}

impl Labelled {
    pub(super) fn new<P: Present>(problem: &P, space: &StateGraph<P::State, P::Action>) -> Self {
        let graph = space.graph().map(
            |_, state| label(&state_text(problem, state)),
            |_, action| label(&action_text(problem, action)),
        );
        let set = |nodes: &[NodeIndex]| nodes.iter().copied().collect();
        Self {
            graph,
            starts: set(space.starts()),
            goals: set(space.goals()),
            is_complete: space.is_complete(),
        }
    }
}

/// petgraph escapes quotes and backslashes. Graphviz also reads entities, as HTML does.
fn label(text: &str) -> String {
    text.replace('&', "&amp;").replace(char::is_control, " ")
}

impl fmt::Display for Labelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "// Starts are filled, and goals have a double border.")?;
        if !self.is_complete {
            writeln!(f, "// Incomplete: the search stopped before it had reached every state.")?;
        }
        let marks = |_, (node, _): (NodeIndex, &String)| {
            let start = if self.starts.contains(&node) { ", style = filled " } else { "" };
            let goal = if self.goals.contains(&node) { ", peripheries = 2 " } else { "" };
            format!("{start}{goal}")
        };
        write!(f, "{}", Dot::with_attr_getters(&self.graph, &[], &|_, _| String::new(), &marks))
    }
}
