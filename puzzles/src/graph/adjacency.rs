//! A graph's edges as a file lists them, and in compressed sparse rows for a search.

use std::iter::once;
use std::ops::Range;

use itertools::Itertools;
use statewalk::graph::{advise_huge_pages, prefetch};

/// In the first end of a listed edge: the edge goes both ways.
const TWO_WAY: u32 = 1 << 31;

/// Edges in the file's order.
#[derive(Clone, Debug, Default)]
pub(super) struct EdgeList {
    ends: Vec<[u32; 2]>,
    /// One for each edge, or none at all. They are the bits of `f64`s if `is_decimal`.
    pub(super) weights: Vec<u64>,
    pub(super) is_decimal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ListedEdge {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) is_two_way: bool,
    pub(super) weight: u64,
}

impl EdgeList {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn push(&mut self, from: u32, to: u32, is_two_way: bool) {
        self.ends.push([if is_two_way { from | TWO_WAY } else { from }, to]);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = ListedEdge> + Clone {
        self.ends.iter().enumerate().map(|(index, &[from, to])| {
            let weight = self.weights.get(index).map_or(1, |&it| it);
            ListedEdge { from: from & !TWO_WAY, to, is_two_way: from & TWO_WAY != 0, weight }
        })
    }

    pub(super) fn set(&mut self, index: usize, [from, to]: [u32; 2], is_two_way: bool) {
        self.ends[index] = [if is_two_way { from | TWO_WAY } else { from }, to];
    }

    pub(super) fn make_two_way(&mut self) {
        self.ends.iter_mut().for_each(|[from, _]| *from |= TWO_WAY);
    }

    #[inline]
    pub(super) fn push_whole(&mut self, weight: u64) {
        self.weights.push(if self.is_decimal { (weight as f64).to_bits() } else { weight });
    }

    pub(super) fn push_decimal(&mut self, weight: f64) {
        if !std::mem::replace(&mut self.is_decimal, true) {
            self.weights.iter_mut().for_each(|whole| *whole = (*whole as f64).to_bits());
        }
        self.weights.push(weight.to_bits());
    }

    pub(super) fn retain(&mut self, keep: impl FnMut(ListedEdge) -> bool) {
        let kept = self.iter().map(keep).collect_vec();
        let (mut for_ends, mut for_weights) = (kept.iter(), kept.iter());
        self.ends.retain(|_| for_ends.next() == Some(&true));
        self.weights.retain(|_| for_weights.next() == Some(&true));
    }
}

/// Each node's arcs, side by side and in the file's order. An arc is named by its place in `words`.
#[derive(Clone, Debug, Default)]
pub(super) struct Adjacency {
    /// Where few of the nodes are on an edge, those that are, in order. Only they have rows, so
    /// that a declared number of nodes costs no memory.
    sparse: Option<Vec<u32>>,
    /// The beginning of each row, and the end of the last.
    offsets: Vec<u32>,
    /// For each arc its head, and then its weight in no word, one or two.
    words: Vec<u32>,
    stride: usize,
}

impl Adjacency {
    pub(super) fn new(nodes: usize, list: &EdgeList) -> Self {
        let widest = list.weights.iter().max();
        let stride = widest.map_or(1, |&weight| if weight >> 32 == 0 { 2 } else { 3 });
        let used = || list.iter().flat_map(|edge| [edge.from, edge.to]).sorted_unstable().dedup();
        let sparse = (nodes / 8 > list.len() + 1024).then(|| used().collect_vec());
        let offsets = vec![0; sparse.as_ref().map_or(nodes, Vec::len) + 2];
        let arcs = list.iter().flat_map(|ListedEdge { from, to, is_two_way, weight }| {
            once((from, to, weight)).chain((is_two_way && from != to).then_some((to, from, weight)))
        });
        Self { sparse, offsets, words: Vec::new(), stride }.fill(arcs)
    }

    /// Every arc turned round. Its weight is the name of the arc that it reverses.
    pub(super) fn reversed(&self) -> Self {
        let arcs = (0..self.offsets.len() - 2).flat_map(|row| {
            let tail = self.sparse.as_ref().map_or(row as u32, |used| used[row]);
            let reverse = move |arc: usize| (self.words[arc], tail, arc as u64);
            self.range(row).step_by(self.stride).map(reverse)
        });
        let (sparse, offsets) = (self.sparse.clone(), vec![0; self.offsets.len()]);
        Self { sparse, offsets, words: Vec::new(), stride: 2 }.fill(arcs)
    }

    /// A counting sort of tails, heads and weights. Until it ends, the offsets stand one place
    /// late, where they serve as the rows' cursors.
    fn fill(mut self, arcs: impl Iterator<Item = (u32, u32, u64)> + Clone) -> Self {
        /// The places of so many arcs are fetched before any is written, so that in a large graph
        /// their cache misses overlap.
        const BATCH: usize = 64;
        let (mut offsets, stride) = (std::mem::take(&mut self.offsets), self.stride);
        let row = |node| self.row(node).unwrap_or_default();
        advise_huge_pages(&mut offsets);
        arcs.clone().for_each(|(tail, ..)| offsets[row(tail) + 2] += stride as u32);
        (1..offsets.len()).for_each(|row| offsets[row] += offsets[row - 1]);
        let mut words = vec![0; offsets[offsets.len() - 1] as usize];
        advise_huge_pages(&mut words);
        let write = |words: &mut [u32], batch: &mut Vec<(usize, u32, u64)>| {
            for (place, head, weight) in batch.drain(..) {
                match &mut words[place..][..stride] {
                    [to] => *to = head,
                    [to, low] => [*to, *low] = [head, weight as u32],
                    arc => arc.copy_from_slice(&[head, weight as u32, (weight >> 32) as u32]),
                }
            }
        };
        let mut batch = Vec::with_capacity(BATCH);
        arcs.for_each(|(tail, head, weight)| {
            let cursor = &mut offsets[row(tail) + 1];
            prefetch(&words[*cursor as usize]);
            batch.push((*cursor as usize, head, weight));
            *cursor += stride as u32;
            if batch.len() == BATCH {
                write(&mut words, &mut batch);
            }
        });
        write(&mut words, &mut batch);
        Self { offsets, words, ..self }
    }

    #[inline]
    fn row(&self, node: u32) -> Option<usize> {
        self.sparse.as_ref().map_or(Some(node as usize), |used| used.binary_search(&node).ok())
    }

    #[inline]
    fn range(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// Calls `emit` with each arc out of a node, and its head.
    #[inline]
    pub(super) fn for_each_out(&self, node: u32, mut emit: impl FnMut(u32, u32)) {
        let Range { mut start, end } = self.row(node).map_or(0..0, |row| self.range(row));
        while start < end {
            emit(start as u32, self.words[start]);
            start += self.stride;
        }
    }

    #[inline]
    pub(super) fn weight(&self, arc: u32) -> u64 {
        let word = |after: usize| u64::from(self.words[arc as usize + after]);
        match self.stride {
            1 => 1,
            2 => word(1),
            _ => word(1) | word(2) << 32,
        }
    }
}
