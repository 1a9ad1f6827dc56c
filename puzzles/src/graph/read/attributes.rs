//! For formats whose nodes have labels and whose edges have named attributes: which attribute is the
//! weight, and what the nodes are called.

use std::borrow::Cow;

use itertools::Itertools;

use super::builder::{Draft, GraphBuilder};
use super::text::{is_among, is_digits, is_numeric};
use crate::graph::names::NodeNames;
use crate::{Parsed, counted};

/// The names of a weight, in groups. A group counts only if the file has none of those before it.
const WEIGHTS: [&str; 3] = ["weight", "cost length len distance dist w", "value"];

/// Attributes that hold numbers and are never meant as weights.
const IGNORED: &str = "id key source target from to index";

/// The most names of unused attributes that are remembered for a message.
const MOST_LISTED: usize = 8;

pub(super) struct Attributed<'a> {
    pub(super) builder: GraphBuilder<'a>,
    /// Where each edge is written.
    places: Vec<&'a str>,
    /// Each attribute that may be the weight, with its value on each edge. A later value wins.
    candidates: Vec<(String, Vec<Option<Cow<'a, str>>>)>,
    /// The other attributes that hold numbers.
    unused: Vec<String>,
    labels: Vec<Option<Cow<'a, str>>>,
}

impl<'a> Attributed<'a> {
    pub(super) fn new(builder: GraphBuilder<'a>) -> Self {
        let (places, candidates, unused, labels) = Default::default();
        Self { builder, places, candidates, unused, labels }
    }

    /// A node that must have been declared.
    pub(super) fn declared(&self, at: &str, id: &str) -> Parsed<u32> {
        let unknown = || self.builder.source.error(at, format!("no node has the id `{id}`"));
        self.builder.names.find(id).ok_or_else(unknown)
    }

    pub(super) fn label(&mut self, node: u32, label: Cow<'a, str>) {
        self.labels.resize(self.labels.len().max(node as usize + 1), None);
        self.labels[node as usize] = Some(label).filter(|label| !label.trim().is_empty());
    }

    /// Adds an edge, and gives its number.
    pub(super) fn edge(&mut self, at: &'a str, ends: [u32; 2], is_two_way: bool) -> Parsed<usize> {
        self.builder.edge(at, ends, is_two_way)?;
        self.places.push(at);
        Ok(self.places.len() - 1)
    }

    pub(super) fn attribute(&mut self, edge: usize, name: &str, value: Cow<'a, str>) {
        let is = |other: &str| other.eq_ignore_ascii_case(name);
        let is_candidate = match self.builder.options.weight_column.as_deref() {
            Some(chosen) => is(chosen),
            None => WEIGHTS.iter().any(|group| is_among(group, name)),
        };
        if is_candidate {
            let known = self.candidates.iter().position(|(known, _)| is(known));
            let at = known.unwrap_or(self.candidates.len());
            self.candidates.extend(known.is_none().then(|| (name.to_owned(), Vec::new())));
            let values = &mut self.candidates[at].1;
            values.resize(values.len().max(edge + 1), None);
            values[edge] = Some(value).filter(|value| !value.trim().is_empty());
        } else if self.unused.len() < MOST_LISTED
            && !is_among(IGNORED, name)
            && !self.unused.iter().any(|known| known == name)
            && is_numeric(value.trim())
        {
            self.unused.push(name.to_owned());
        }
    }

    pub(super) fn finish(mut self) -> Parsed<Draft> {
        let weight = if self.builder.options.ignores_weights() { None } else { self.weigh()? };
        self.apply_labels();
        self.builder.finish(weight.map(Into::into))
    }

    /// Reads the weights, and gives the name of their attribute.
    fn weigh(&mut self) -> Parsed<Option<String>> {
        let Self { builder, candidates, unused, places, .. } = self;
        let source = builder.source;
        let rank = |(name, _): &&(String, _)| WEIGHTS.iter().position(|it| is_among(it, name));
        let count = |values: &[Option<_>]| values.iter().flatten().count();
        candidates.retain(|(_, values)| count(values) > 0);
        let Some(best @ (name, values)) = candidates.iter().min_by_key(rank) else {
            let listed = unused.iter().map(|name| format!("`{name}`")).join(", ");
            if let Some(chosen) = builder.options.chosen_weight() {
                let and = if listed.is_empty() { "" } else { "; there is " };
                refuse!(source, "", "no edge has the attribute `{chosen}`{and}{listed}");
            } else if !listed.is_empty() {
                builder.note(format!("--weight-column could take weights from {listed}"));
            }
            return Ok(None);
        };
        // An attribute with a less likely name is a rival if more edges have it.
        let is_rival = |other: &&(String, Vec<_>)| {
            other.0 != *name && (rank(other) == rank(&best) || count(&other.1) > count(values))
        };
        if let Some((other, values)) = candidates.iter().find(is_rival) {
            let at = values.iter().flatten().next().map_or("", |it| it);
            refuse!(source, at, "`{name}` and `{other}` may both be weights; give --weight-column");
        }
        // Graphviz, networkx and Gephi all leave out a `weight` of one.
        let default = name.eq_ignore_ascii_case("weight").then_some("1");
        for (edge, &place) in places.iter().enumerate() {
            let fault = || format!("this edge has no `{name}`; --weight-column none ignores it");
            let value = values.get(edge).and_then(Option::as_deref).or(default);
            builder.weigh(value.ok_or_else(|| source.error(place, fault()))?.trim())?;
        }
        let missing = places.len() - count(values);
        let note = format!("the default weight of 1 applies to {}", counted(missing, "edge"));
        builder.note_if(missing > 0, &note);
        Ok(Some(name.clone()))
    }

    /// Where the ids only count the nodes, distinct labels are their names. Otherwise a label that
    /// only one node has is a second name for it.
    fn apply_labels(&mut self) {
        let ids = &mut self.builder.names;
        let labelled =
            || (0..).zip(&self.labels).filter_map(|(node, it)| Some((node, it.as_deref()?)));
        let mut named = NodeNames::default();
        labelled().for_each(|(_, label)| _ = named.intern(label));
        let are_serial = ids.words().all(|id| id.strip_prefix('n').is_some_and(is_digits));
        if are_serial && named.len() == ids.len() {
            labelled().for_each(|(node, _)| named.add_alias(&ids.get(node).to_string(), node));
            let differ = labelled().any(|(node, label)| label != ids.get(node).to_string());
            *ids = named;
            let note = "the nodes are named by their labels; an id that is no label also finds one";
            return self.builder.note_if(differ, note);
        }
        let counts = labelled().map(|(_, label)| label).counts();
        for (node, label) in labelled().filter(|(_, label)| counts[label] == 1) {
            ids.add_alias(label, node);
        }
    }
}
