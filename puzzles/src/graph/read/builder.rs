//! What every reader works with: the user's options, and a builder that collects nodes and edges
//! within the limits.

use std::hash::BuildHasher;
use std::num::IntErrorKind;

use clap::builder::BoolishValueParser;
use serde_json::Value;
use statewalk::cli::input::{Field, InputError, Source};

use super::text::{end_of, is_digits, number};
use crate::graph::adjacency::{EdgeList, ListedEdge};
use crate::graph::model::{LoadedGraph, MAX_EDGES, MAX_NODES, ReadReport};
use crate::graph::names::{self, NodeNames};
use crate::{Parsed, counted};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(skip)]
pub(in crate::graph) struct ReadOptions {
    /// Let every edge be taken in both directions, whatever the file declares
    #[arg(long)]
    pub(in crate::graph) undirected: bool,

    /// Let every edge be taken only as it is written, whatever the file declares
    #[arg(long, conflicts_with = "undirected")]
    pub(in crate::graph) directed: bool,

    /// The file's format [default: told from its content]
    #[arg(long = "input-format", id = "input-format", value_name = "NAME")]
    pub(in crate::graph) format: Option<InputFormat>,

    /// A table's column of the nodes that edges leave: its name, or its number from 1
    #[arg(long, value_name = "COLUMN")]
    pub(in crate::graph) source_column: Option<String>,

    /// A table's column of the nodes that edges enter
    #[arg(long, value_name = "COLUMN")]
    pub(in crate::graph) target_column: Option<String>,

    /// The column or the attribute that holds the weights, or none
    #[arg(long, value_name = "COLUMN")]
    pub(in crate::graph) weight_column: Option<String>,

    /// Whether a table's first row names its columns [default: told from its words]
    #[arg(long, value_name = "yes|no", hide_possible_values = true)]
    #[arg(value_parser = BoolishValueParser::new())]
    pub(in crate::graph) header: Option<bool>,

    /// The ways to move in a maze; a diagonal costs √2 [default: 8 in a map of type octile, else 4]
    #[arg(long, value_name = "N", value_parser = ["4", "8"])]
    pub(in crate::graph) directions: Option<String>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::graph) enum InputFormat {
    Edges,
    Dimacs,
    Mtx,
    Graphml,
    Gml,
    Dot,
    Json,
    Metis,
    Matrix,
    Maze,
    Grid,
}

impl ReadOptions {
    pub(super) fn has_direction(&self) -> bool {
        self.directed || self.undirected
    }

    pub(super) fn has_end_columns(&self) -> bool {
        self.source_column.is_some() || self.target_column.is_some()
    }

    pub(super) fn ignores_weights(&self) -> bool {
        self.weight_column.as_deref() == Some("none")
    }

    /// The column or attribute of the weights, if the user named one.
    pub(super) fn chosen_weight(&self) -> Option<&str> {
        self.weight_column.as_deref().filter(|_| !self.ignores_weights())
    }
}

/// What a reader gives: a graph that has no arcs yet, and the edges that make them.
pub(super) type Draft = (LoadedGraph, EdgeList);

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

pub(super) struct GraphBuilder<'a> {
    pub(super) source: &'a Source,
    pub(super) options: &'a ReadOptions,
    pub(super) names: NodeNames,
    pub(super) edges: EdgeList,
    pub(super) report: ReadReport,
    pub(super) is_weighted: Option<bool>,
    /// Whether the file's fields are parted by semicolons, which is what a decimal comma calls for.
    pub(super) has_semicolons: bool,
    /// The weights' decimal mark and, for as long as every mark might part thousands, the fault of
    /// the first weight that has it.
    mark: Option<(char, Option<InputError>)>,
    /// Edges between numbered nodes that are not in `edges` yet, and whether each goes both ways.
    pending: Vec<([u64; 2], bool)>,
}

impl<'a> GraphBuilder<'a> {
    pub(super) fn new(source: &'a Source, options: &'a ReadOptions, report: ReadReport) -> Self {
        let names = NodeNames::for_bytes(source.text().len());
        let (edges, is_weighted, has_semicolons, mark, pending) = Default::default();
        Self { source, options, names, edges, report, is_weighted, has_semicolons, mark, pending }
    }

    /// A whole number. One too large to hold is still too large for every limit.
    pub(super) fn whole(&self, text: &str) -> Parsed<usize> {
        text.parse::<usize>().or_else(|error| match error.kind() {
            IntErrorKind::PosOverflow => Ok(usize::MAX),
            _ => Err(self.source.error(text, "expected a whole number")),
        })
    }

    /// Refuses a graph past the limits, as soon as its size is known.
    #[inline]
    pub(super) fn within_limits(&self, at: &str, nodes: usize, edges: usize) -> Parsed {
        if nodes > MAX_NODES {
            refuse!(self.source, at, "too many nodes: the limit is {MAX_NODES}");
        } else if edges > MAX_EDGES {
            refuse!(self.source, at, "too many edges: the limit is {MAX_EDGES}");
        }
        Ok(())
    }

    /// For a file that declares its size at `at`, and numbers its nodes from 1.
    pub(super) fn declare_size(&mut self, at: &str, nodes: usize, edges: usize) -> Parsed {
        if nodes == 0 {
            refuse!(self.source, at, "there are no nodes");
        }
        self.names.numbered = nodes;
        self.within_limits(at, nodes, edges)
    }

    /// Adds a node that must be new.
    pub(super) fn declare(&mut self, at: &str, name: &str) -> Parsed<u32> {
        let next = self.names.len() as u32;
        if self.names.intern(name) != next {
            refuse!(self.source, at, "the node `{name}` is declared twice");
        }
        Ok(next)
    }

    /// The node of this number, in a file that numbers them.
    pub(super) fn node_numbered(&self, text: &str) -> Parsed<u32> {
        let (number, last) = (self.whole(text)?, self.names.len());
        if !(1..=last).contains(&number) {
            refuse!(self.source, text, "unknown node `{text}`: they are numbered from 1 to {last}");
        }
        Ok(number as u32 - 1)
    }

    /// Adds the edge that is written at `at`. The options override the direction that it declares.
    #[inline]
    pub(super) fn edge(&mut self, at: &str, [from, to]: [u32; 2], is_two_way: bool) -> Parsed {
        self.within_limits(at, self.names.len(), self.edges.len() + 1)?;
        self.edges.push(from, to, self.options.undirected || is_two_way && !self.options.directed);
        Ok(())
    }

    /// Adds an edge by the names of its ends, at the latest on [`flush`](Self::flush). Numbers are
    /// looked up many at a time, so that in a large file their cache misses overlap.
    #[inline]
    pub(super) fn named_edge(&mut self, at: &str, ends: [Field<'_>; 2], two_way: bool) -> Parsed {
        if let (Some(from), Some(to)) = (names::number(ends[0].text), names::number(ends[1].text)) {
            self.pending.push(([from, to], two_way));
            return if self.pending.len() < 256 { Ok(()) } else { self.flush(at) };
        }
        self.flush(at)?;
        let ends = ends.map(|name| self.names.intern(&name.unescaped()));
        self.edge(at, ends, two_way)
    }

    pub(super) fn flush(&mut self, at: &str) -> Parsed {
        for index in 0..self.pending.len() {
            let ([from, to], is_two_way) = self.pending[index];
            let ends = [self.names.intern_number(from), self.names.intern_number(to)];
            self.edge(at, ends, is_two_way)?;
        }
        self.pending.clear();
        Ok(())
    }

    /// Reads the weight of the first edge that has none yet, unless weights are ignored.
    #[inline]
    pub(super) fn weigh(&mut self, text: &str) -> Parsed {
        if !self.options.ignores_weights() {
            match text.parse() {
                Ok(whole) => self.edges.push_whole(whole),
                Err(_) => self.decimal(text).map(|weight| self.edges.push_decimal(weight))?,
            }
        }
        Ok(())
    }

    /// Reads a weight that is no whole number. An empty slice is where one is missing.
    fn decimal(&mut self, text: &str) -> Parsed<f64> {
        let remedy = "write it without units or thousands separators, or give --weight-column";
        let fault = match number(text) {
            _ if text.is_empty() => "is missing; give every edge a weight, or none".into(),
            _ if is_digits(text) => format!("is too large: the limit is {}", u64::MAX),
            None => format!("`{text}` is not a number; {remedy}"),
            Some(..0.0) => format!("{text} is negative; --weight-column none ignores the weights"),
            Some(weight) if !weight.is_finite() => format!("`{text}` is not a finite number"),
            // The sum turns -0 into 0.
            Some(weight) => return self.check_mark(text).map(|()| weight + 0.0),
        };
        refuse!(self.source, text, "the weight {fault}")
    }

    /// The weights of one file must agree on their decimal mark.
    fn check_mark(&mut self, text: &str) -> Parsed {
        let Some((before, after)) = text.split_once(['.', ',']) else { return Ok(()) };
        let mark = if text.contains(',') { ',' } else { '.' };
        let may_part_thousands = (mark == ',') != self.has_semicolons
            && (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && after.len() == 3
            && is_digits(after);
        let Some((first, ambiguity)) = &mut self.mark else {
            let why = format!("the weight {text} is ambiguous; write {before}{after} or {text}0");
            self.mark = Some((mark, may_part_thousands.then(|| self.source.error(text, why))));
            return Ok(());
        };
        if *first != mark {
            let remedy = "use one decimal mark, and no thousands separators";
            refuse!(self.source, text, "some weights have a point and some a comma; {remedy}");
        }
        ambiguity.take_if(|_| !may_part_thousands);
        Ok(())
    }

    /// Reads the weight on a line, in a format where every edge has one if the first has.
    pub(super) fn weigh_like_first(&mut self, line: &str, weight: Option<&str>) -> Parsed {
        match (*self.is_weighted.get_or_insert(weight.is_some()), weight) {
            (true, weight) => self.weigh(weight.unwrap_or(end_of(line))),
            (false, Some(it)) => refuse!(self.source, it, "the edges above have no weights"),
            (false, None) => Ok(()),
        }
    }

    pub(super) fn note(&mut self, note: impl Into<String>) {
        self.report.notes.push(note.into());
    }

    pub(super) fn note_if(&mut self, applies: bool, note: &str) {
        self.report.notes.extend(applies.then(|| note.into()));
    }

    /// Whether some edges pass the test, and each of those is listed as often from one end as from the
    /// other. Sums of hashes are compared, which needs no memory and errs once in 2^64 files.
    pub(super) fn is_mirrored(&self, test: impl Fn(&ListedEdge) -> bool) -> bool {
        let hasher = foldhash::quality::FixedState::default();
        let (mut balance, mut any) = (0_u64, false);
        for ListedEdge { from, to, weight, .. } in self.edges.iter().filter(test) {
            let [forth, back] = [(from, to), (to, from)].map(|it| hasher.hash_one((it, weight)));
            (balance, any) = (balance.wrapping_add(forth).wrapping_sub(back), any || from != to);
        }
        any && balance == 0
    }

    /// Merges repeated edges, and says so.
    pub(super) fn merge(&mut self, repeats: Repeats) {
        let listed = self.edges.len();
        self.merge_silently(repeats);
        if self.edges.len() < listed {
            let merged = counted(listed - self.edges.len(), "edge");
            self.note(format!("an edge that is listed twice counts once, which merged {merged}"));
        }
    }

    /// For a format in which every undirected edge is listed twice.
    pub(super) fn merge_silently(&mut self, repeats: Repeats) {
        match repeats {
            Repeats::Same => {
                let mut seen = foldhash::HashSet::default();
                self.edges.retain(|ListedEdge { from, to, is_two_way, weight }| {
                    !is_two_way || seen.insert((from.min(to), from.max(to), weight))
                });
            }
            _ if !self.is_mirrored(|edge| edge.is_two_way) => {}
            Repeats::UnlessMirrored => self.edges.retain(|it| !it.is_two_way || it.from <= it.to),
            Repeats::Parallel => self.note("each edge is also listed backwards, and both count"),
        }
    }

    /// `weight` is where the weights came from, if any were read.
    pub(super) fn finish(mut self, weight: Option<Value>) -> Parsed<Draft> {
        self.mark.take().and_then(|(_, ambiguity)| ambiguity).map_or(Ok(()), Err)?;
        let (end, nodes, edges) = (end_of(self.source.text()), self.names.len(), self.edges.len());
        self.within_limits(end, nodes, 0)?;
        if nodes == 0 {
            refuse!(self.source, end, "there are no nodes and no edges");
        }
        let two_way = self.edges.iter().filter(|edge| edge.is_two_way).count();
        let is_mixed = (1..edges).contains(&two_way);
        self.note_if(is_mixed, &format!("{two_way} of the edges are undirected"));
        if let Some([one, other]) = self.names.lookalikes() {
            self.note(format!("`{one}` and `{other}` are different nodes"));
        }
        let directed = two_way < edges || self.options.directed;
        let weight = weight.filter(|_| !self.edges.weights.is_empty());
        let report = ReadReport { nodes, edges, directed, weight, ..self.report };
        let (names, is_decimal) = (self.names, self.edges.is_decimal);
        Ok((LoadedGraph { names, is_decimal, report, ..LoadedGraph::default() }, self.edges))
    }
}
