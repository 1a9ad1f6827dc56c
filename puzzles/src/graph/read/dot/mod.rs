//! Graphviz's DOT language, by its published grammar.
//!
//! Of the crates that parse it, `dot-parser` is under the GPL, `layout-rs` refuses subgraphs as ends
//! and names outside ASCII, and `graphviz-rust` needs a C compiler and twenty more crates.

mod tokens;

use std::borrow::Cow;

use foldhash::HashMap;
use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use self::tokens::{Token, Tokens};
use super::attributes::Attributed;
use super::builder::within_limits;
use super::options::{Label, Options};
use super::text::{MAX_NESTING, unescaped};
use crate::graph::model::Draft;

const LABEL: Label = Label("dot", "DOT");

/// How `explore --dot` begins its file, and says that the file lacks some states.
const LEGEND: &str = "// Starts are filled, and goals have a double border.";
const INCOMPLETE: &str = "// Incomplete:";

/// An attribute's name, its value as written, and the value's text.
type Attribute<'a> = (Cow<'a, str>, Token<'a>, Cow<'a, str>);

/// Reads `[strict] graph|digraph [NAME] {`, and says whether the graph is strict and directed.
fn heading(tokens: &mut Tokens<'_>) -> Result<[bool; 2], InputError> {
    let (is_strict, is_directed) = (tokens.skip("strict")?, tokens.skip("digraph")?);
    if !is_directed {
        tokens.expect("graph")?;
    }
    if tokens.next.is_id() {
        tokens.id()?;
    }
    tokens.expect("{")?;
    Ok([is_strict, is_directed])
}

pub(super) fn is_dot(source: &Source) -> bool {
    let Ok(mut tokens) = Tokens::new(source) else { return false };
    // What follows the brace may be faulty, and the reader will say so.
    let first: Vec<_> = (0..4).map(|_| (tokens.next, tokens.take()).0).collect();
    let first = &first[usize::from(first[0].is("strict"))..];
    (first[0].is("graph") || first[0].is("digraph")) && first[1..3].iter().any(|it| it.is("{"))
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let mut tokens = Tokens::new(source)?;
    let [is_strict, is_directed] = heading(&mut tokens)?;
    let mut reader = Reader {
        source,
        tokens,
        graph: Attributed::new(source, options, LABEL)?,
        is_directed,
        strict_edges: is_strict.then(HashMap::default),
        subgraphs: HashMap::default(),
        ends: [Vec::new(), Vec::new()],
        draws_directions: false,
    };
    reader.statements(Vec::new(), 0)?;
    let Reader { tokens, mut graph, ends, draws_directions, .. } = reader;
    if !tokens.next.is("") {
        return Err(
            source.error(tokens.next.0, "this follows the end of the graph; keep one in a file")
        );
    }
    if draws_directions {
        graph.builder.note("`dir` only changes how an edge is drawn, and is not used");
    }
    let explored = source.text().strip_prefix(LEGEND);
    if explored.is_some_and(|rest| rest.trim_start().starts_with(INCOMPLETE)) {
        graph.builder.note("the file says that it holds only some of the states");
    }
    let mut draft = graph.finish()?;
    if explored.is_some() {
        [draft.starts, draft.goals] = ends.map(|nodes| nodes.into_iter().unique().collect());
    }
    Ok(draft)
}

struct Reader<'a> {
    source: &'a Source,
    tokens: Tokens<'a>,
    graph: Attributed<'a>,
    is_directed: bool,
    /// In a strict graph, the one edge between each two nodes.
    strict_edges: Option<HashMap<[u32; 2], usize>>,
    subgraphs: HashMap<Cow<'a, str>, Vec<u32>>,
    /// The nodes that are drawn as `explore` draws starts and goals.
    ends: [Vec<u32>; 2],
    draws_directions: bool,
}

impl<'a> Reader<'a> {
    /// Reads to the closing brace, with these defaults for edges, and gives the nodes inside.
    fn statements(
        &mut self,
        mut defaults: Vec<Attribute<'a>>,
        depth: usize,
    ) -> Result<Vec<u32>, InputError> {
        let mut inside = Vec::new();
        while !self.tokens.skip("}")? {
            if self.tokens.skip("edge")? {
                for attribute in self.attributes()? {
                    defaults.retain(|earlier| earlier.0 != attribute.0);
                    defaults.push(attribute);
                }
            } else if self.tokens.skip("node")? || self.tokens.skip("graph")? {
                self.attributes()?;
            } else if !self.tokens.skip(";")? {
                let nodes = self.statement(&defaults, depth)?;
                inside.extend(nodes.into_iter().filter(|_| depth > 0));
            }
        }
        Ok(inside)
    }

    /// Reads nodes, a chain of edges, a subgraph or `NAME = VALUE`, and gives the nodes in it.
    fn statement(
        &mut self,
        defaults: &[Attribute<'a>],
        depth: usize,
    ) -> Result<Vec<u32>, InputError> {
        let is_nodes = self.tokens.next.is_id();
        let (mut operands, mut operators) = (vec![self.operand(defaults, depth)?], Vec::new());
        while self.tokens.next.is("->") || self.tokens.next.is("--") {
            if self.tokens.next.is("->") != self.is_directed {
                let fault = "a `digraph` has `->` for its edges, and a `graph` has `--`";
                return Err(self.source.error(self.tokens.next.0, fault));
            }
            operators.push(self.tokens.take()?.0);
            operands.push(self.operand(defaults, depth)?);
        }
        let attributes = self.attributes()?;
        if is_nodes && operators.is_empty() {
            operands[0].iter().for_each(|&node| self.describe(node, &attributes));
        }
        for (at, pair) in operators.into_iter().zip(operands.windows(2)) {
            let added = pair[0].len().saturating_mul(pair[1].len());
            within_limits(
                self.source,
                at,
                0,
                added.saturating_add(self.graph.builder.edges.len()),
            )?;
            for (&from, &to) in pair[0].iter().cartesian_product(&pair[1]) {
                self.edge(at, [from, to], defaults, &attributes)?;
            }
        }
        Ok(operands.concat())
    }

    /// A subgraph, or nodes with commas between them.
    fn operand(
        &mut self,
        defaults: &[Attribute<'a>],
        depth: usize,
    ) -> Result<Vec<u32>, InputError> {
        if self.tokens.next.is("subgraph") || self.tokens.next.is("{") {
            return self.subgraph(defaults, depth);
        }
        let mut nodes = Vec::new();
        loop {
            let (_, name) = self.tokens.id()?;
            if self.tokens.skip("=")? {
                return self.tokens.id().map(|_| nodes);
            }
            nodes.push(self.graph.builder.names.intern(&name));
            // A port, and a point of the compass.
            while self.tokens.skip(":")? {
                self.tokens.id()?;
            }
            if !self.tokens.skip(",")? {
                return Ok(nodes);
            }
        }
    }

    fn subgraph(
        &mut self,
        defaults: &[Attribute<'a>],
        depth: usize,
    ) -> Result<Vec<u32>, InputError> {
        if depth == MAX_NESTING {
            let fault = format!("subgraphs nest more than {MAX_NESTING} deep");
            return Err(self.source.error(self.tokens.next.0, fault));
        }
        let has_name = self.tokens.skip("subgraph")? && self.tokens.next.is_id();
        let name = if has_name { Some(self.tokens.id()?.1) } else { None };
        self.tokens.expect("{")?;
        let inside = self.statements(defaults.to_vec(), depth + 1)?;
        // A subgraph that is opened again keeps its nodes.
        let earlier = name.as_ref().and_then(|name| self.subgraphs.remove(name));
        let nodes = earlier.into_iter().flatten().chain(inside).unique().collect_vec();
        self.subgraphs.extend(name.map(|name| (name, nodes.clone())));
        Ok(nodes)
    }

    fn attributes(&mut self) -> Result<Vec<Attribute<'a>>, InputError> {
        let mut attributes = Vec::new();
        while self.tokens.skip("[")? {
            while !self.tokens.skip("]")? {
                if self.tokens.skip(",")? || self.tokens.skip(";")? {
                    continue;
                }
                let (_, name) = self.tokens.id()?;
                self.tokens.expect("=")?;
                let (token, text) = self.tokens.id()?;
                attributes.push((name, token, text));
            }
        }
        Ok(attributes)
    }

    fn describe(&mut self, node: u32, attributes: &[Attribute<'a>]) {
        for (name, token, text) in attributes {
            match (&**name, &**text) {
                ("label", text) if !token.0.starts_with('<') && text != "\\N" => {
                    // In a label, `\n`, `\l` and `\r` end a line.
                    let line_ends = |part: &str| {
                        part.replace("\\n", " ").replace("\\l", " ").replace("\\r", " ")
                    };
                    let plain = text.split("\\\\").map(line_ends).join("\\");
                    self.graph.label(node, unescaped(&plain).into_owned().into());
                }
                ("style", "filled") => self.ends[0].push(node),
                ("peripheries", "2") => self.ends[1].push(node),
                _ => {}
            }
        }
    }

    fn edge(
        &mut self,
        at: &'a str,
        ends @ [from, to]: [u32; 2],
        defaults: &[Attribute<'a>],
        attributes: &[Attribute<'a>],
    ) -> Result<(), InputError> {
        let key = if self.is_directed { ends } else { [from.min(to), from.max(to)] };
        let (edge, defaults) = match self.strict_edges.as_ref().and_then(|edges| edges.get(&key)) {
            Some(&edge) => (edge, &[][..]),
            None => (self.graph.edge(at, ends, !self.is_directed)?, defaults),
        };
        if let Some(edges) = &mut self.strict_edges {
            edges.insert(key, edge);
        }
        for (name, value, _) in defaults.iter().chain(attributes) {
            let usual = if self.is_directed { "forward" } else { "none" };
            self.draws_directions |= name == "dir" && value.raw() != usual;
            // An empty value stands for the default.
            if !value.raw().is_empty() {
                self.graph.attribute(edge, name, value.raw());
            }
        }
        Ok(())
    }
}
