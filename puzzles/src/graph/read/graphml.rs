//! `GraphML`. Nested graphs are flattened, and ports are taken for their nodes.

use std::borrow::Cow;

use foldhash::HashMap;
use roxmltree::{Document, Error, Node, ParsingOptions};
use statewalk::cli::input::Source;

use super::attributes::Attributed;
use super::builder::{Draft, GraphBuilder};
use super::text::end_of;
use crate::Parsed;

/// The most elements and texts that a document may have, since each takes memory.
const MAX_PARTS: u32 = 100_000_000;

pub(super) fn is_graphml(source: &Source) -> bool {
    let text = source.text().trim_start();
    let is_root = |tag: &str| {
        tag.split([' ', '\n', '\t', '>', '/']).next().is_some_and(|it| it.ends_with("graphml"))
    };
    text.starts_with('<') && text.split('<').take(100).any(is_root)
}

fn parse(source: &Source) -> Parsed<Document<'_>> {
    let text = source.text().trim_start();
    // Entities let a small file grow without limit.
    if let Some(entity) = text.matches("<!ENTITY").next() {
        refuse!(source, entity, "entities that a file defines itself are not read");
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_PARTS, ..Default::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let is_cut_off = matches!(error, Error::UnclosedRootNode | Error::UnexpectedEndOfStream);
        let line = text.split('\n').nth(error.pos().row as usize - 1).filter(|_| !is_cut_off);
        let at = line.and_then(|it| it.matches(|_| true).nth(error.pos().col as usize - 1));
        let at = at.unwrap_or(end_of(line.unwrap_or(text)));
        source.error(at, format!("this is not well-formed XML: {error}"))
    })
}

fn is(node: Node<'_, '_>, name: &str) -> bool {
    node.tag_name().name() == name
}

/// The text directly in an element, which a comment may cut in parts.
fn text<'a>(node: Node<'a, '_>) -> Cow<'a, str> {
    let parts = node.children().filter(Node::is_text).filter_map(|part| part.text());
    parts.map(Cow::Borrowed).reduce(|text, part| text + part).unwrap_or_default()
}

/// An element's opening tag.
fn tag<'a>(node: Node<'_, 'a>) -> &'a str {
    let text = &node.document().input_text()[node.range()];
    text.split_inclusive('>').next().unwrap_or(text)
}

pub(super) fn read(builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    let document = parse(source)?;
    let root = document.root_element();
    let top = match root.children().filter(|&it| is(it, "graph")).collect::<Vec<_>>()[..] {
        [] => refuse!(source, tag(root), "expected <graphml> with a <graph> in it"),
        [top] => top,
        [_, it, ..] => refuse!(source, tag(it), "a second graph begins here; keep one in a file"),
    };
    let required = |node, name: &str| {
        let missing = || source.error(tag(node), format!("this element has no `{name}`"));
        node.attribute(name).ok_or_else(missing)
    };
    let (mut names, mut defaults) = (HashMap::default(), Vec::new());
    for key in root.children().filter(|&it| is(it, "key")) {
        let id = key.attribute("id").unwrap_or_default();
        let name = key.attribute("attr.name").unwrap_or(id);
        let default = key.children().find(|&it| is(it, "default")).map(text);
        if let (Some(default), "edge" | "all") = (default, key.attribute("for").unwrap_or("all")) {
            defaults.push((name, default));
        }
        names.insert(id, name);
    }
    let name_of = |data| {
        let key = is(data, "data").then(|| data.attribute("key"))??;
        Some(names.get(key).copied().unwrap_or(key))
    };

    let mut graph = Attributed::new(builder);
    for element in top.descendants().filter(|&it| is(it, "node") && is_in_graph(it)) {
        let node = graph.builder.declare(tag(element), required(element, "id")?)?;
        // yEd keeps a label three levels down, in its drawing of the node.
        let data = element.children().filter(|&it| is(it, "data"));
        let mut drawn = data.flat_map(|it| it.children()).flat_map(|it| it.children());
        let labelled = element.children().find(|&it| matches!(name_of(it), Some("name" | "label")));
        if let Some(label) = labelled.or_else(|| drawn.find(|&it| is(it, "NodeLabel"))).map(text) {
            graph.label(node, label);
        }
    }
    for element in top.descendants().filter(|&it| is_in_graph(it)) {
        if is(element, "hyperedge") {
            refuse!(source, tag(element), "a hyperedge joins any number of nodes, and is not read");
        } else if !is(element, "edge") {
            continue;
        }
        let end = |name| graph.declared(tag(element), required(element, name)?);
        let ends = [end("source")?, end("target")?];
        let default = element.parent().and_then(|parent| parent.attribute("edgedefault"));
        let direction = element.attribute("directed").or(default).or(top.attribute("edgedefault"));
        let is_two_way = match direction {
            Some("true" | "1" | "directed") => false,
            Some("false" | "0" | "undirected") | None => true,
            Some(other) => refuse!(source, tag(element), "`{other}` is not a direction"),
        };
        let edge = graph.edge(tag(element), ends, is_two_way)?;
        let own = element.children().filter_map(|data| Some((name_of(data)?, text(data))));
        for (name, value) in defaults.iter().cloned().chain(own) {
            graph.attribute(edge, name, value);
        }
    }
    let note = "there is no `edgedefault`, so edges are undirected; --directed changes that";
    graph.builder.note_if(!top.has_attribute("edgedefault") && !options.has_direction(), note);
    graph.finish()
}

/// Whether an element is part of a graph, and not of some program's data.
fn is_in_graph(node: Node<'_, '_>) -> bool {
    node.parent().is_some_and(|parent| is(parent, "graph"))
}
