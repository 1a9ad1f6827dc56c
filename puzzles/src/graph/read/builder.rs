//! Collects the nodes and edges that a reader finds, within the limits.

use std::hash::BuildHasher;

use foldhash::HashSet;
use statewalk::cli::input::{InputError, Source};

use super::options::{Label, Options};
use super::text::whole;
use super::weight::{Weight, Weights};
use crate::graph::adjacency::{Edge, EdgeList};
use crate::graph::model::{Draft, Graph, MAX_EDGES, MAX_NODES};
use crate::graph::names::Names;
use crate::graph::report::{Column, Report, counted};

/// What an undirected edge means when it is listed again with the same weight.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    /// A parallel edge.
    Parallel,
    /// A parallel edge, unless the file lists every edge in both directions.
    UnlessMirrored,
    /// The same edge.
    Same,
}

pub(super) struct Builder<'a> {
    pub(super) source: &'a Source,
    pub(super) options: &'a Options,
    pub(super) names: Names,
    pub(super) edges: EdgeList,
    pub(super) weights: Weights<'a>,
    pub(super) notes: Vec<String>,
}

/// Refuses a graph past the limits, as soon as its size is known.
#[inline]
pub(super) fn within_limits(
    source: &Source,
    at: &str,
    nodes: usize,
    edges: usize,
) -> Result<(), InputError> {
    if nodes <= MAX_NODES && edges <= MAX_EDGES {
        return Ok(());
    }
    let (what, limit) = if nodes > MAX_NODES { ("nodes", MAX_NODES) } else { ("edges", MAX_EDGES) };
    Err(source.error(at, format!("too many {what}: the limit is {limit}")))
}

impl<'a> Builder<'a> {
    /// For a file that names its nodes.
    pub(super) fn new(source: &'a Source, options: &'a Options) -> Self {
        let (names, weights) = (Names::for_bytes(source.text().len()), Weights::new(source));
        Self { source, options, names, edges: EdgeList::default(), weights, notes: Vec::new() }
    }

    /// For a file that declares `count` nodes at `at`, and numbers them from 1.
    pub(super) fn numbered(
        source: &'a Source,
        options: &'a Options,
        count: usize,
        at: &str,
    ) -> Result<Self, InputError> {
        within_limits(source, at, count, 0)?;
        if count == 0 {
            return Err(source.error(at, "there are no nodes"));
        }
        Ok(Self { names: Names::numbered(count), ..Self::new(source, options) })
    }

    /// The node of this number, in a file that numbers them.
    pub(super) fn node_numbered(&self, text: &str) -> Result<u32, InputError> {
        let count = self.names.len();
        match whole(self.source, text)? {
            number if (1..=count).contains(&number) => Ok(number as u32 - 1),
            _ => Err(self.source.error(
                text,
                format!("unknown node `{text}`: the nodes are numbered from 1 to {count}"),
            )),
        }
    }

    /// Adds the edge that is written at `at`. The options override the direction that it declares.
    #[inline]
    pub(super) fn edge(
        &mut self,
        at: &str,
        [from, to]: [u32; 2],
        is_two_way: bool,
    ) -> Result<(), InputError> {
        within_limits(self.source, at, self.names.len(), self.edges.len() + 1)?;
        self.edges.push(from, to, self.options.undirected || is_two_way && !self.options.directed);
        Ok(())
    }

    /// Reads the weight of the first edge that has none yet, unless weights are ignored.
    #[inline]
    pub(super) fn weigh(&mut self, text: &'a str) -> Result<(), InputError> {
        if self.options.ignores_weights() {
            return Ok(());
        }
        let (weights, is_decimal) = (&mut self.edges.weights, &mut self.edges.is_decimal);
        let bits = match self.weights.read(text)? {
            Weight::Whole(weight) if *is_decimal => (weight as f64).to_bits(),
            Weight::Whole(weight) => weight,
            Weight::Decimal(weight) => {
                if !std::mem::replace(is_decimal, true) {
                    for whole in &mut *weights {
                        *whole = (*whole as f64).to_bits();
                    }
                }
                weight.to_bits()
            }
        };
        weights.push(bits);
        Ok(())
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Whether there are undirected edges, and each is listed as often from one end as from the
    /// other. Sums of hashes are compared, which needs no memory and errs once in 2^64 files.
    pub(super) fn is_mirrored(&self) -> bool {
        let hasher = foldhash::quality::FixedState::default();
        let (mut balance, mut any) = (0_u64, false);
        for Edge { from, to, is_two_way, weight } in self.edges.iter() {
            if is_two_way && from != to {
                let [forth, back] =
                    [(from, to, weight), (to, from, weight)].map(|it| hasher.hash_one(it));
                (balance, any) = (balance.wrapping_add(forth).wrapping_sub(back), true);
            }
        }
        any && balance == 0
    }

    pub(super) fn merge(&mut self, repeats: Repeats) {
        let listed = self.edges.len();
        match repeats {
            Repeats::Same => {
                let mut seen = HashSet::default();
                self.edges.retain(&mut |Edge { from, to, is_two_way, weight }| {
                    !is_two_way || seen.insert((from.min(to), from.max(to), weight))
                });
            }
            _ if !self.is_mirrored() => {}
            Repeats::UnlessMirrored => {
                self.edges.retain(&mut |it| !it.is_two_way || it.from <= it.to);
            }
            Repeats::Parallel => self.note("each edge is also listed backwards, and both count"),
        }
        if self.edges.len() < listed {
            let merged = counted(listed - self.edges.len(), "edge");
            self.note(format!("an edge that is listed twice counts once, which merged {merged}"));
        }
    }

    /// `weight` is where the weights came from, if any were read.
    pub(super) fn finish(
        mut self,
        label: Label,
        weight: Option<Column>,
    ) -> Result<Draft, InputError> {
        self.weights.finish()?;
        let end = super::text::end_of(self.source.text());
        within_limits(self.source, end, self.names.len(), 0)?;
        if self.names.len() == 0 {
            return Err(self.source.error(end, "there are no nodes and no edges"));
        }
        let one_way = self.edges.iter().filter(|edge| !edge.is_two_way).count();
        if (1..self.edges.len()).contains(&one_way) {
            self.note(format!("{} of the edges are undirected", self.edges.len() - one_way));
        }
        if let Some([one, other]) = self.names.lookalikes() {
            self.note(format!("`{one}` and `{other}` are different nodes"));
        }
        let report = Report {
            format: label.0,
            title: label.1,
            nodes: self.names.len(),
            edges: self.edges.len(),
            directed: one_way > 0 || self.options.directed,
            weight: weight.filter(|_| !self.edges.weights.is_empty()),
            notes: self.notes,
        };
        let graph = Graph::Listed(self.edges, Box::new(self.names));
        Ok(Draft { graph, starts: Vec::new(), goals: Vec::new(), report })
    }
}
