//! Node-link JSON, as networkx and D3 write it, and its relatives from Cytoscape, graphology, vis.js
//! and the JSON Graph Format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;
use statewalk::cli::input::{InputError, Source};

use super::attributes::Attributed;
use super::options::{Label, Options};
use super::text::{at, is_digits, unquoted};
use crate::graph::model::Draft;

const LABEL: Label = Label("json", "node-link JSON");

/// Values stay slices of the source, which keeps their places and the digits of their numbers.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Whether the text opens an object, or a list of objects.
pub(super) fn is_json(source: &Source) -> bool {
    let text = source.text().trim_start();
    let inside = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with(['"', '}']))
}

fn get<'a>(object: &Object<'a>, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|&key| Some(object.get(key)?.get()).filter(|&value| value != "null"))
}

/// An object's fields, with those that it keeps one level down.
fn object<'a>(source: &Source, text: &'a str) -> Result<Object<'a>, InputError> {
    let fields = |text| serde_json::from_str::<Object<'a>>(text).ok();
    let mut outer = fields(text).ok_or_else(|| source.error(text, "expected an object"))?;
    for key in ["data", "attributes", "metadata", "elements", "options"] {
        for (key, value) in get(&outer, &[key]).and_then(fields).unwrap_or_default() {
            outer.entry(key).or_insert(value);
        }
    }
    Ok(outer)
}

fn list<'a>(source: &Source, text: &'a str) -> Result<Vec<&'a RawValue>, InputError> {
    serde_json::from_str(text).map_err(|_| source.error(text, "expected a list"))
}

/// A string's text, or any other value as it is written, on one line.
fn name(value: &str) -> Cow<'_, str> {
    if value.starts_with('"') {
        return serde_json::from_str::<String>(value).map_or(value.into(), Cow::Owned);
    }
    value.split_whitespace().collect::<String>().into()
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let text = source.text();
    let whole = serde_json::from_str::<&RawValue>(text).map_err(|error| {
        let line = text.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let column = line.char_indices().take_while(|&(byte, _)| byte < error.column()).count();
        source.error(at(text, error.line(), column), format!("this is not JSON: {error}"))
    })?;
    let whole = whole.get();
    let mut top = if whole.starts_with('[') { Object::new() } else { object(source, whole)? };
    let links = |top: &Object<'_>| get(top, &["links", "edges"]).is_some();
    // The JSON Graph Format and bare lists of edges are directed unless they say otherwise.
    let mut default = whole.starts_with('[').then_some(true);
    if let Some(inner) = get(&top, &["graph"]).filter(|_| !links(&top)) {
        (top, default) = (object(source, inner)?, Some(true));
    }
    let Some(edges) = get(&top, &["links", "edges"]).or(whole.starts_with('[').then_some(whole))
    else {
        return Err(source
            .error(whole, "this JSON is not node-link: it has no list called `links` or `edges`"));
    };
    let is_directed = match get(&top, &["directed"]).or_else(|| get(&top, &["type"])) {
        Some("true" | "1" | "\"directed\"" | "\"mixed\"") => Some(true),
        Some("false" | "0" | "\"undirected\"") => Some(false),
        Some(other) if top.contains_key("directed") => {
            return Err(source.error(other, "`directed` is true or false"));
        }
        _ => default,
    };

    let mut graph = Attributed::new(source, options, LABEL)?;
    let nodes = get(&top, &["nodes"]);
    let has_numeric_id = nodes.map_or(Ok(true), |nodes| read_nodes(source, &mut graph, nodes))?;
    for edge in list(source, edges)? {
        let (at, fields) = (edge.get(), object(source, edge.get())?);
        let mut end = |keys: &[&str]| {
            let missing = || source.error(at, format!("this edge has no `{}`", keys[0]));
            let id = get(&fields, keys).ok_or_else(missing)?;
            // Older files refer to a node by its place in the list.
            match id
                .parse::<u32>()
                .ok()
                .filter(|&it| !has_numeric_id && (it as usize) < graph.builder.names.len())
            {
                Some(place) => Ok(place),
                None if nodes.is_some() => graph.declared(id, &name(id)),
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
            graph.attribute(edge, key, unquoted(value.get()));
        }
    }
    if is_directed.is_none() && !options.directed && !options.undirected {
        graph
            .builder
            .note("there is no `directed`, so edges are undirected; --directed changes that");
    }
    graph.finish()
}

/// Declares the nodes, and says whether any has a number for its id.
fn read_nodes<'a>(
    source: &Source,
    graph: &mut Attributed<'a>,
    nodes: &'a str,
) -> Result<bool, InputError> {
    let listed: Vec<(Option<String>, &RawValue)> = match serde_json::from_str::<Object<'a>>(nodes) {
        Ok(by_id) => by_id.into_iter().map(|(id, node)| (Some(id), node)).collect(),
        Err(_) => list(source, nodes)?.into_iter().map(|node| (None, node)).collect(),
    };
    let (mut has_numeric_id, mut unnamed) = (false, Vec::new());
    for (place, (id, node)) in listed.into_iter().enumerate() {
        let at = node.get();
        let fields = if at.starts_with('{') { object(source, at)? } else { Object::new() };
        let written = get(&fields, &["id", "key"]).or((!at.starts_with('{')).then_some(at));
        let id = id.map(Cow::Owned).or(written.map(name));
        has_numeric_id |= id.as_deref().is_some_and(is_digits);
        let node = graph.declare(at, id.as_deref().unwrap_or(&place.to_string()))?;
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
