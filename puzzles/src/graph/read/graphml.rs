//! `GraphML`. Nested graphs are flattened, and ports are taken for their nodes.

use std::borrow::Cow;

use foldhash::HashMap;
use roxmltree::{Document, Node, ParsingOptions};
use statewalk::cli::input::{InputError, Source};

use super::attributes::Attributed;
use super::options::{FormatLabel, ReadOptions};
use super::text::{at, end_of};
use crate::graph::model::Draft;

const LABEL: FormatLabel = FormatLabel("graphml", "GraphML");

/// The most elements and texts that a document may have, since each takes memory.
const MAX_PARTS: u32 = 100_000_000;

pub(super) fn is_graphml(source: &Source) -> bool {
    let text = source.text().trim_start();
    let is_root = |tag: &str| {
        tag.split([' ', '\n', '\t', '>', '/']).next().is_some_and(|it| it.ends_with("graphml"))
    };
    text.starts_with('<') && text.split('<').take(100).any(is_root)
}

fn parse(source: &Source) -> Result<Document<'_>, InputError> {
    let text = source.text().trim_start();
    // Entities let a small file grow without limit.
    if let Some(entity) = text.matches("<!ENTITY").next() {
        return Err(source.error(entity, "entities that a file defines itself are not read"));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_PARTS, ..Default::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        let place = error.pos();
        let at = match error {
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                end_of(text)
            }
            _ => at(text, place.row as usize, place.col as usize),
        };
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

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Draft, InputError> {
    let document = parse(source)?;
    let root = document.root_element();
    let mut graphs = root.children().filter(|&it| is(it, "graph"));
    let top = match (graphs.next(), graphs.next()) {
        (Some(top), None) => top,
        (_, Some(second)) => {
            return Err(source.error(tag(second), "a second graph begins here; keep one in a file"));
        }
        _ => return Err(source.error(tag(root), "expected <graphml> with a <graph> in it")),
    };
    let required = |node: Node<'_, '_>, name: &str| {
        let missing = || source.error(tag(node), format!("this element has no `{name}`"));
        node.attribute(name).map(str::to_owned).ok_or_else(missing)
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
    let name_of = |data: Node<'_, '_>| {
        let key = data.attribute("key").filter(|_| is(data, "data"))?;
        Some(names.get(key).map_or(key, |name| name).to_owned())
    };

    let mut graph = Attributed::new(source, options, LABEL)?;
    for element in top.descendants().filter(|&it| is(it, "node") && is_in_graph(it)) {
        let node = graph.declare(tag(element), &required(element, "id")?)?;
        let labelled = element
            .children()
            .find(|&it| name_of(it).is_some_and(|it| it == "name" || it == "label"));
        // yEd keeps a label three levels down, in its drawing of the node.
        let drawn = || {
            let shapes =
                element.children().filter(|&it| is(it, "data")).flat_map(|it| it.children());
            shapes.flat_map(|it| it.children()).find(|&it| is(it, "NodeLabel"))
        };
        if let Some(label) = labelled.or_else(drawn).map(text) {
            graph.label(node, label);
        }
    }
    for element in top.descendants().filter(|&it| is_in_graph(it)) {
        if is(element, "hyperedge") {
            return Err(source
                .error(tag(element), "a hyperedge joins any number of nodes, and is not read"));
        } else if !is(element, "edge") {
            continue;
        }
        let end = |name| graph.declared(tag(element), &required(element, name)?);
        let ends = [end("source")?, end("target")?];
        let default = element.parent().and_then(|parent| parent.attribute("edgedefault"));
        let is_two_way =
            match element.attribute("directed").or(default).or(top.attribute("edgedefault")) {
                Some("true" | "1" | "directed") => false,
                Some("false" | "0" | "undirected") | None => true,
                Some(other) => {
                    return Err(source.error(tag(element), format!("`{other}` is not a direction")));
                }
            };
        let edge = graph.edge(tag(element), ends, is_two_way)?;
        for (name, value) in &defaults {
            graph.attribute(edge, name, value.clone());
        }
        for data in element.children() {
            if let Some(name) = name_of(data) {
                graph.attribute(edge, &name, text(data));
            }
        }
    }
    if !top.has_attribute("edgedefault") && !options.directed && !options.undirected {
        graph
            .builder
            .note("there is no `edgedefault`, so edges are undirected; --directed changes that");
    }
    graph.finish()
}

/// Whether an element is part of a graph, and not of some program's data.
fn is_in_graph(node: Node<'_, '_>) -> bool {
    node.parent().is_some_and(|parent| is(parent, "graph"))
}
