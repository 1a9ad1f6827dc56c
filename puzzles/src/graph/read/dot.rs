//! Graphviz's DOT language, by its published grammar.
//!
//! Of the crates that parse it, `dot-parser` is under the GPL, `layout-rs` refuses subgraphs as ends
//! and names outside ASCII, and `graphviz-rust` needs a C compiler and twenty more crates.

use std::borrow::Cow;

use foldhash::HashMap;
use html_escape::decode_html_entities;
use itertools::Itertools;
use statewalk::cli::input::{InputError, Source, string_length};

use super::attributes::Attributed;
use super::builder::{Draft, GraphBuilder};
use super::text::MAX_NESTING;
use crate::Parsed;

/// How `explore --dot` begins its file, and says that the file lacks some states.
const LEGEND: &str = "// Starts are filled, and goals have a double border.";
const INCOMPLETE: &str = "// Incomplete:";

/// An attribute's name, its value, and whether that is HTML.
type Attribute<'a> = (Cow<'a, str>, Cow<'a, str>, bool);

pub(super) fn is_dot(source: &Source) -> bool {
    let mut tokens = DotTokens::new(source);
    tokens.skip("strict");
    // What follows the brace may be faulty, and the reader will say so.
    (tokens.skip("graph") || tokens.skip("digraph")) && (tokens.take() == "{" || tokens.is("{"))
}

pub(super) fn read(builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let (source, mut tokens) = (builder.source, DotTokens::new(builder.source));
    let (is_strict, is_directed) = (tokens.skip("strict"), tokens.skip("digraph"));
    if !is_directed {
        tokens.expect("graph")?;
    }
    tokens.optional_id()?;
    tokens.expect("{")?;
    let (graph, open) = (Attributed::new(builder), vec![Subgraph::default()]);
    let (known_edges, ends, has_arrows) = Default::default();
    let mut reader =
        DotReader { tokens, graph, is_directed, is_strict, known_edges, open, ends, has_arrows };
    reader.statements()?;
    let DotReader { tokens, mut graph, ends, has_arrows, .. } = reader;
    if !tokens.is("") {
        return Err(tokens.fault("this follows the end of the graph; keep one in a file"));
    }
    let note = "edges go the way that `dir` draws them; --directed or --undirected overrides it";
    graph.builder.note_if(has_arrows, note);
    let explored = source.text().strip_prefix(LEGEND);
    let is_incomplete = explored.is_some_and(|rest| rest.trim_start().starts_with(INCOMPLETE));
    graph.builder.note_if(is_incomplete, "the file says that it holds only some of the states");
    let (mut graph, edges) = graph.finish()?;
    if explored.is_some() {
        [graph.starts, graph.goals] = ends.map(|nodes| nodes.into_iter().unique().collect());
    }
    Ok((graph, edges))
}

/// One side of an edge: the name of its subgraph if it is one, and its nodes.
type Operand<'a> = (Option<Cow<'a, str>>, Vec<u32>);

/// An edge's ends and its `key`. In a strict graph the ends alone name it.
type EdgeName<'a> = ([u32; 2], Option<Cow<'a, str>>);

/// The graph or a subgraph. One that is opened again keeps its nodes and its defaults.
#[derive(Default)]
struct Subgraph<'a> {
    nodes: Vec<u32>,
    /// The defaults for edges that it sets itself, which override those of the graphs round it.
    defaults: Vec<Attribute<'a>>,
    /// The subgraphs directly in it. A name means nothing outside its parent.
    named: HashMap<Cow<'a, str>, Subgraph<'a>>,
}

struct DotReader<'a> {
    tokens: DotTokens<'a>,
    graph: Attributed<'a>,
    is_directed: bool,
    is_strict: bool,
    /// The number and the ends of each edge that may be named again.
    known_edges: HashMap<EdgeName<'a>, (usize, [u32; 2])>,
    /// The graph, and the subgraphs that are being read.
    open: Vec<Subgraph<'a>>,
    /// The nodes that are drawn as `explore` draws starts and goals.
    ends: [Vec<u32>; 2],
    /// Whether a `dir` has changed the way that an edge goes.
    has_arrows: bool,
}

impl<'a> DotReader<'a> {
    /// Reads to the closing brace.
    fn statements(&mut self) -> Parsed {
        let depth = self.open.len() - 1;
        while !self.tokens.skip("}") {
            if self.tokens.skip("edge") {
                for attribute in self.attributes()? {
                    self.open[depth].defaults.retain(|earlier| earlier.0 != attribute.0);
                    self.open[depth].defaults.push(attribute);
                }
            } else if self.tokens.skip("node") || self.tokens.skip("graph") {
                self.attributes()?;
            } else if !self.tokens.skip(";") {
                let nodes = self.statement()?;
                self.open[depth].nodes.extend(nodes.into_iter().filter(|_| depth > 0));
            }
        }
        Ok(())
    }

    /// Reads nodes, a chain of edges, a subgraph or `NAME = VALUE`, and gives the nodes in it.
    fn statement(&mut self) -> Parsed<Vec<u32>> {
        let is_nodes = self.tokens.is_id();
        let (mut operands, mut operators) = (vec![self.operand()?], Vec::new());
        while self.tokens.is(if self.is_directed { "->" } else { "--" }) {
            operators.push(self.tokens.take());
            operands.push(self.operand()?);
        }
        if matches!(self.tokens.next, "->" | "--") {
            let fault = "a `digraph` has `->` for its edges, and a `graph` has `--`";
            return Err(self.tokens.fault(fault));
        }
        let attributes = self.attributes()?;
        // A subgraph that is opened twice in one chain has all its nodes both times.
        let named = &self.open[self.open.len() - 1].named;
        let nodes = |(name, nodes): Operand<'a>| name.map_or(nodes, |it| named[&it].nodes.clone());
        let operands = operands.into_iter().map(nodes).collect_vec();
        if is_nodes && operators.is_empty() {
            operands[0].iter().for_each(|&node| self.describe(node, &attributes));
        }
        for (at, pair) in operators.into_iter().zip(operands.windows(2)) {
            let added = pair[0].len().saturating_mul(pair[1].len());
            let builder = &self.graph.builder;
            builder.within_limits(at, 0, added.saturating_add(builder.edges.len()))?;
            for (&from, &to) in pair[0].iter().cartesian_product(&pair[1]) {
                self.edge(at, [from, to], &attributes)?;
            }
        }
        Ok(operands.concat())
    }

    /// A subgraph, or nodes with commas between them.
    fn operand(&mut self) -> Parsed<Operand<'a>> {
        if self.tokens.is("subgraph") || self.tokens.is("{") {
            return self.subgraph();
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.tokens.skip(",") {
            let name = self.tokens.id()?;
            if self.tokens.skip("=") {
                return self.tokens.id().map(|_| (None, nodes));
            }
            nodes.push(self.graph.builder.names.intern(&name));
            // A port, and a point of the compass.
            while self.tokens.skip(":") {
                self.tokens.id()?;
            }
        }
        Ok((None, nodes))
    }

    fn subgraph(&mut self) -> Parsed<Operand<'a>> {
        let parent = self.open.len() - 1;
        if parent == MAX_NESTING {
            return Err(self.tokens.fault(&format!("subgraphs nest more than {MAX_NESTING} deep")));
        }
        let name = if self.tokens.skip("subgraph") { self.tokens.optional_id()? } else { None };
        self.tokens.expect("{")?;
        let earlier = name.as_ref().and_then(|name| self.open[parent].named.remove(name));
        self.open.push(earlier.unwrap_or_default());
        self.statements()?;
        let mut subgraph = self.open.remove(parent + 1);
        let nodes = subgraph.nodes.iter().copied().unique().collect_vec();
        subgraph.nodes.clone_from(&nodes);
        self.open[parent].named.extend(name.clone().map(|name| (name, subgraph)));
        Ok((name, nodes))
    }

    fn attributes(&mut self) -> Parsed<Vec<Attribute<'a>>> {
        let mut attributes = Vec::new();
        while self.tokens.skip("[") {
            while !self.tokens.skip("]") {
                if !self.tokens.skip(",") && !self.tokens.skip(";") {
                    let name = self.tokens.id()?;
                    self.tokens.expect("=")?;
                    let is_html = self.tokens.next.starts_with('<');
                    attributes.push((name, self.tokens.id()?, is_html));
                }
            }
        }
        Ok(attributes)
    }

    fn describe(&mut self, node: u32, attributes: &[Attribute<'a>]) {
        let has_label = attributes.iter().any(|it| it.0 == "label");
        for (name, text, is_html) in attributes {
            match (&**name, &**text) {
                ("label", text) if !is_html && text != "\\N" => {
                    // In a label, `\n`, `\l` and `\r` end a line.
                    let line_ends =
                        |it: &str| it.replace("\\n", " ").replace("\\l", " ").replace("\\r", " ");
                    let plain = text.split("\\\\").map(line_ends).join("\\");
                    self.graph.label(node, decode_html_entities(&plain).into_owned().into());
                }
                // igraph numbers the nodes, and keeps their names in this.
                ("name", _) if !has_label => self.graph.label(node, text.clone()),
                ("style", "filled") => self.ends[0].push(node),
                ("peripheries", "2") => self.ends[1].push(node),
                _ => {}
            }
        }
    }

    fn edge(&mut self, at: &'a str, ends: [u32; 2], own: &[Attribute<'a>]) -> Parsed {
        let key = own.iter().rfind(|it| it.0 == "key" && !self.is_strict);
        let pair = if self.is_directed || ends[0] < ends[1] { ends } else { [ends[1], ends[0]] };
        let name = (self.is_strict || key.is_some()).then(|| (pair, key.map(|it| it.1.clone())));
        let known = name.as_ref().and_then(|it| self.known_edges.get(it));
        let (edge, [from, to], scopes) = match known {
            Some(&(edge, ends)) => (edge, ends, &[][..]),
            None => (self.graph.edge(at, ends, !self.is_directed)?, ends, &self.open[..]),
        };
        self.known_edges.extend(name.map(|name| (name, (edge, [from, to]))));
        let options = self.graph.builder.options;
        for (name, value, _) in scopes.iter().flat_map(|scope| &scope.defaults).chain(own) {
            self.graph.attribute(edge, name, value.clone());
            if name == "dir" && !options.has_direction() {
                let (ends, is_two_way) = match &**value {
                    "both" | "none" => ([from, to], true),
                    "back" => ([to, from], false),
                    other => ([from, to], other != "forward" && !self.is_directed),
                };
                self.has_arrows |= is_two_way == self.is_directed || value == "back";
                self.graph.builder.edges.set(edge, ends, is_two_way);
            }
        }
        Ok(())
    }
}

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];

/// What opens a string or a comment. It is a token of its own only if nothing closes it.
const UNCLOSED: [&str; 3] = ["\"", "<", "/*"];

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii()
}

struct DotTokens<'a> {
    source: &'a Source,
    /// A word, a number, a string with its quotes or its angle brackets, an edge operator or a mark.
    /// It is empty at the end.
    next: &'a str,
    rest: &'a str,
}

impl<'a> DotTokens<'a> {
    fn new(source: &'a Source) -> Self {
        let mut tokens = Self { source, next: "", rest: source.text() };
        tokens.take();
        tokens
    }

    fn take(&mut self) -> &'a str {
        let rest = after_comments(self.rest);
        let until = |from: usize, is_inside: fn(char) -> bool| {
            rest[from..].find(|c| !is_inside(c)).map_or(rest.len(), |length| from + length)
        };
        let length = match rest.as_bytes() {
            [] => 0,
            [b'-', b'>' | b'-', ..] | [b'/', b'*', ..] => 2,
            [b'"', ..] => string_length(&rest[1..]).map_or(1, |inside| inside + 2),
            [b'<', ..] => {
                let mut depth = 0;
                let closes = |byte: u8| {
                    depth += i64::from(byte == b'<') - i64::from(byte == b'>');
                    depth == 0
                };
                rest.bytes().position(closes).unwrap_or(0) + 1
            }
            // Graphviz would split `1e5` or `2nd` in two, with a warning. Nobody means that.
            [b'-' | b'.' | b'0'..=b'9', ..] => until(1, |c| is_in_word(c) || c == '.'),
            _ => until(0, is_in_word).max(1),
        };
        self.rest = if UNCLOSED.contains(&&rest[..length]) { "" } else { &rest[length..] };
        std::mem::replace(&mut self.next, &rest[..length])
    }

    /// Keywords may be in any letter case.
    fn is(&self, text: &str) -> bool {
        self.next.eq_ignore_ascii_case(text)
    }

    fn is_id(&self) -> bool {
        self.next.starts_with(|c| is_in_word(c) || matches!(c, '"' | '<' | '-' | '.'))
            && !KEYWORDS.iter().chain(&UNCLOSED).chain(&["->", "--"]).any(|it| self.is(it))
    }

    /// Takes the next token if it is this one.
    fn skip(&mut self, text: &str) -> bool {
        self.is(text).then(|| self.take()).is_some()
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.skip(text) { Ok(()) } else { Err(self.fault(&format!("expected `{text}` in DOT"))) }
    }

    /// An id's text, which `+` may join from several strings.
    fn id(&mut self) -> Parsed<Cow<'a, str>> {
        let mut text = self.part()?;
        while self.skip("+") {
            text += self.part()?;
        }
        Ok(text)
    }

    fn optional_id(&mut self) -> Parsed<Option<Cow<'a, str>>> {
        self.is_id().then(|| self.id()).transpose()
    }

    /// The only escapes of the language are those of a quote and of a line break.
    fn part(&mut self) -> Parsed<Cow<'a, str>> {
        if !self.is_id() {
            return Err(self.fault("expected a name in DOT"));
        }
        let token = self.take();
        let text = if token.starts_with(['"', '<']) { &token[1..token.len() - 1] } else { token };
        if token.starts_with('"') && token.contains('\\') {
            return Ok(text.replace("\\\"", "\"").replace("\\\n", "").into());
        }
        Ok(text.into())
    }

    /// An error at the next token, unless that has one of its own.
    fn fault(&self, message: &str) -> InputError {
        match self.next {
            "/*" => self.source.error(self.next, "this comment is not closed"),
            "\"" | "<" => self.source.error(self.next, "this is not closed"),
            _ => self.source.error(self.next, message),
        }
    }
}

fn after_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let is_comment_line = text.starts_with("//") || text.starts_with('#');
        text = match text.strip_prefix("/*").and_then(|inside| inside.split_once("*/")) {
            Some((_, after)) => after,
            None if is_comment_line => text.trim_start_matches(|c| c != '\n'),
            None => return text,
        };
    }
}
