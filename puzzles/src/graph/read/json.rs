//! Node-link JSON, as networkx and D3 write it, and its relatives from Cytoscape, graphology, vis.js
//! and the JSON Graph Format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;
use statewalk::cli::input::Source;

use super::attributes::Attributed;
use super::builder::{Draft, GraphBuilder};
use super::text::{is_digits, unquoted};
use crate::Parsed;

/// Values stay slices of the source, which keeps their places and the digits of their numbers.
type JsonObject<'a> = BTreeMap<String, &'a RawValue>;

/// Each node, with its id if it is listed under one.
type Nodes<'a> = Vec<(Option<String>, &'a RawValue)>;

/// Where the dialects keep further fields of a graph, and of a node or an edge.
const OF_GRAPH: [&str; 2] = ["options", "elements"];
const OF_ELEMENT: [&str; 3] = ["data", "attributes", "metadata"];

/// Whether the text opens an object, or a list of objects.
pub(super) fn is_json(source: &Source) -> bool {
    let text = source.within_comments();
    let inside = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with(['"', '}']))
}

fn get<'a>(object: &JsonObject<'a>, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|&key| Some(object.get(key)?.get()).filter(|&value| value != "null"))
}

/// An object's fields, with those that it keeps one level down under these keys.
fn object<'a>(source: &Source, text: &'a str, keys: &[&str]) -> Parsed<JsonObject<'a>> {
    let fields = |text| serde_json::from_str::<JsonObject<'a>>(text).ok();
    let mut outer = fields(text).ok_or_else(|| source.error(text, "expected an object"))?;
    for &key in keys {
        for (key, value) in get(&outer, &[key]).and_then(fields).unwrap_or_default() {
            outer.entry(key).or_insert(value);
        }
    }
    Ok(outer)
}

fn list<'a>(source: &Source, text: &'a str) -> Parsed<Vec<&'a RawValue>> {
    serde_json::from_str(text).map_err(|_| source.error(text, "expected a list"))
}

/// A string's text, or any other value as it is written, on one line.
fn name(value: &str) -> Cow<'_, str> {
    if value.starts_with('"') {
        return serde_json::from_str::<String>(value).map_or(value.into(), Cow::Owned);
    }
    value.split_whitespace().collect::<String>().into()
}

pub(super) fn read<'a>(builder: GraphBuilder<'a>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    let whole = source.json::<&RawValue>("JSON")?.get();
    let is_list = whole.starts_with('[');
    let mut top = if is_list { JsonObject::new() } else { object(source, whole, &OF_GRAPH)? };
    let links = |top: &JsonObject<'a>| get(top, &["links", "edges"]);
    let inner = get(&top, &["graph"]).filter(|_| links(&top).is_none());
    if let Some(inner) = inner {
        top = object(source, inner, &OF_GRAPH)?;
    }
    let mixed =
        get(&top, &["elements"]).filter(|it| it.starts_with('[')).or(is_list.then_some(whole));
    let unnamed = |nodes: Vec<_>| nodes.into_iter().map(|node| (None, node)).collect::<Nodes<'a>>();
    let nodes_in = |nodes| match serde_json::from_str::<JsonObject<'a>>(nodes) {
        Ok(by_id) => Ok(by_id.into_iter().map(|(id, node)| (Some(id), node)).collect()),
        Err(_) => list(source, nodes).map(unnamed),
    };
    let (nodes, edges) = match (links(&top), mixed) {
        (Some(it), _) => (get(&top, &["nodes"]).map(nodes_in).transpose()?, list(source, it)?),
        // Cytoscape may list its nodes among its edges.
        (None, Some(mixed)) => {
            let is_node = |it: &&RawValue| {
                object(source, it.get(), &OF_ELEMENT)
                    .is_ok_and(|it| it.contains_key("data") && !it.contains_key("source"))
            };
            let (nodes, edges) = list(source, mixed)?.into_iter().partition(is_node);
            (Some(unnamed(nodes)).filter(|it| !it.is_empty()), edges)
        }
        _ => refuse!(source, whole, "this JSON is not node-link: it has no `links` or `edges`"),
    };
    // graphology calls a node's id its key.
    let has_key = |it: JsonObject<'_>| it.contains_key("key") && !it.contains_key("id");
    let is_graphology =
        nodes.iter().flatten().take(1).any(|it| object(source, it.1.get(), &[]).is_ok_and(has_key));
    let is_directed = match get(&top, &["directed"]).or_else(|| get(&top, &["type"])) {
        Some("true" | "1" | "\"directed\"" | "\"mixed\"") => Some(true),
        Some("false" | "0" | "\"undirected\"") => Some(false),
        Some(other) if top.contains_key("directed") => {
            refuse!(source, other, "`directed` is true or false");
        }
        // graphology, the JSON Graph Format and bare lists of edges are directed by default.
        _ => (is_graphology || inner.is_some() || is_list && nodes.is_none()).then_some(true),
    };

    let (mut graph, has_nodes) = (Attributed::new(builder), nodes.is_some());
    let has_numeric_id = nodes.map_or(Ok(true), |nodes| declare(source, &mut graph, nodes))?;
    for edge in edges {
        let (at, fields) = (edge.get(), object(source, edge.get(), &OF_ELEMENT)?);
        let mut end = |keys: &[&str]| {
            let missing = || source.error(at, format!("this edge has no `{}`", keys[0]));
            let id = get(&fields, keys).ok_or_else(missing)?;
            // Older files refer to a node by its place in the list.
            let is_place = |&it: &u32| !has_numeric_id && (it as usize) < graph.builder.names.len();
            match id.parse().ok().filter(is_place) {
                Some(place) => Ok(place),
                None if has_nodes => graph.declared(id, &name(id)),
                None => Ok(graph.builder.names.intern(&name(id))),
            }
        };
        let ends = [end(&["source", "from"])?, end(&["target", "to"])?];
        let is_two_way = match (get(&fields, &["directed"]), get(&fields, &["undirected"])) {
            (Some("false"), _) | (_, Some("true")) => true,
            (Some("true"), _) => false,
            _ => is_directed != Some(true),
        };
        let edge = graph.edge(at, ends, is_two_way)?;
        for (key, value) in fields.iter().filter(|(_, value)| value.get() != "null") {
            graph.attribute(edge, key, unquoted(value.get()).into());
        }
    }
    let note = "there is no `directed`, so edges are undirected; --directed changes that";
    graph.builder.note_if(is_directed.is_none() && !options.has_direction(), note);
    graph.finish()
}

/// Declares the nodes, and says whether any has a number for its id.
fn declare<'a>(source: &Source, graph: &mut Attributed<'a>, listed: Nodes<'a>) -> Parsed<bool> {
    let (mut has_numeric_id, mut unnamed) = (false, Vec::new());
    for (place, (id, node)) in listed.into_iter().enumerate() {
        let at = node.get();
        let fields = object(source, at, &OF_ELEMENT).unwrap_or_default();
        let written = get(&fields, &["id", "key"]).or((!at.starts_with('{')).then_some(at));
        let id = id.map(Cow::Owned).or(written.map(name));
        has_numeric_id |= id.as_deref().is_some_and(is_digits);
        let node = graph.builder.declare(at, id.as_deref().unwrap_or(&place.to_string()))?;
        if let Some(label) = get(&fields, &["label", "name"]).map(name) {
            unnamed.extend(id.is_none().then(|| (label.clone(), node)));
            graph.label(node, label);
        }
    }
    // Links may refer to a node without an id by its name.
    for (label, node) in unnamed {
        graph.builder.names.add_alias(&label, node);
    }
    Ok(has_numeric_id)
}
