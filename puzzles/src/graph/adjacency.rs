//! A graph's edges as a file lists them, and in compressed sparse rows for a search.

use std::ops::Range;

use statewalk::graph::advise_huge_pages;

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

    #[inline]
    fn get(&self, index: usize) -> ListedEdge {
        let ([from, to], weight) = (self.ends[index], self.weights.get(index).map_or(1, |&it| it));
        ListedEdge { from: from & !TWO_WAY, to, is_two_way: from & TWO_WAY != 0, weight }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = ListedEdge> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(super) fn set(&mut self, index: usize, [from, to]: [u32; 2], is_two_way: bool) {
        self.ends[index] = [if is_two_way { from | TWO_WAY } else { from }, to];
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

    pub(super) fn retain(&mut self, keep: &mut dyn FnMut(ListedEdge) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(self.get(index)) {
                self.ends.swap(kept, index);
                if !self.weights.is_empty() {
                    self.weights.swap(kept, index);
                }
                kept += 1;
            }
        }
        self.ends.truncate(kept);
        self.weights.truncate(kept);
    }
}

/// Each node's arcs, side by side and in the file's order. An arc is named by its place in `words`.
#[derive(Clone, Debug)]
pub(super) struct Adjacency {
    rows: RowOffsets,
    /// For each arc its head, and then its weight in no word, one or two.
    words: Vec<u32>,
    stride: usize,
    is_decimal: bool,
}

/// Where each node's entries lie in an array.
#[derive(Clone, Debug)]
struct RowOffsets {
    /// Where few of the nodes have entries, those that do, in order. Only they have offsets, so
    /// that a declared number of nodes costs no memory.
    sparse: Option<Vec<u32>>,
    /// The beginning of each row, and the end of the last.
    offsets: Vec<u32>,
}

impl RowOffsets {
    fn new(nodes: usize, edges: usize, used: &dyn Fn() -> Vec<u32>) -> Self {
        let sparse = (nodes / 8 > edges + 1024).then(|| {
            let mut used = used();
            used.sort_unstable();
            used.dedup();
            used
        });
        let mut offsets = vec![0; sparse.as_ref().map_or(nodes, Vec::len) + 2];
        advise_huge_pages(&mut offsets);
        Self { sparse, offsets }
    }

    #[inline]
    fn row(&self, node: u32) -> Option<usize> {
        self.sparse.as_ref().map_or(Some(node as usize), |used| used.binary_search(&node).ok())
    }

    #[inline]
    fn range(&self, node: u32) -> Range<usize> {
        let range = |row: usize| self.offsets[row] as usize..self.offsets[row + 1] as usize;
        self.row(node).map_or(0..0, range)
    }

    // A counting sort: `count` every entry, `accumulate`, and then `claim` a place for each. Until
    // the last claim the offsets stand one place late, where they serve as the rows' cursors.

    #[inline]
    fn count(&mut self, node: u32, size: usize) {
        let row = self.row(node).unwrap_or_default();
        self.offsets[row + 2] += size as u32;
    }

    fn accumulate(&mut self) -> usize {
        let mut sum = 0;
        for offset in &mut self.offsets {
            sum += *offset;
            *offset = sum;
        }
        sum as usize
    }

    #[inline]
    fn claim(&mut self, node: u32, size: usize) -> usize {
        let row = self.row(node).unwrap_or_default();
        self.offsets[row + 1] += size as u32;
        self.offsets[row + 1] as usize - size
    }
}

impl Adjacency {
    pub(super) fn new(nodes: usize, list: &EdgeList) -> Self {
        let widest = list.weights.iter().max();
        let stride = widest.map_or(1, |&weight| if weight >> 32 == 0 { 2 } else { 3 });
        let used = || list.iter().flat_map(|edge| [edge.from, edge.to]).collect();
        let mut rows = RowOffsets::new(nodes, list.len(), &used);
        for edge in list.iter() {
            rows.count(edge.from, stride);
            if edge.is_two_way && edge.from != edge.to {
                rows.count(edge.to, stride);
            }
        }
        let mut words = vec![0; rows.accumulate()];
        advise_huge_pages(&mut words);
        for ListedEdge { from, to, is_two_way, weight } in list.iter() {
            let arcs = [(from, to), (to, from)];
            for &(tail, head) in &arcs[..=usize::from(is_two_way && from != to)] {
                let arc = &mut words[rows.claim(tail, stride)..][..stride];
                match arc {
                    [to] => *to = head,
                    [to, low] => [*to, *low] = [head, weight as u32],
                    _ => arc.copy_from_slice(&[head, weight as u32, (weight >> 32) as u32]),
                }
            }
        }
        Self { rows, words, stride, is_decimal: list.is_decimal }
    }

    pub(super) fn is_decimal(&self) -> bool {
        self.is_decimal
    }

    /// Calls `emit` with each arc out of a node, and its head.
    #[inline]
    pub(super) fn for_each_out(&self, node: u32, mut emit: impl FnMut(u32, u32)) {
        let Range { mut start, end } = self.rows.range(node);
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

    /// The index of the arcs into each node.
    pub(super) fn incoming(&self) -> IncomingArcs {
        let mut rows =
            RowOffsets { offsets: vec![0; self.rows.offsets.len()], ..self.rows.clone() };
        self.words.iter().step_by(self.stride).for_each(|&head| rows.count(head, 1));
        let mut arcs = vec![[0; 2]; rows.accumulate()];
        advise_huge_pages(&mut arcs);
        for row in 0..rows.offsets.len() - 2 {
            let tail = self.rows.sparse.as_ref().map_or(row as u32, |used| used[row]);
            self.for_each_out(tail, |arc, head| arcs[rows.claim(head, 1)] = [arc, tail]);
        }
        IncomingArcs { rows, arcs }
    }
}

#[derive(Clone, Debug)]
pub(super) struct IncomingArcs {
    rows: RowOffsets,
    arcs: Vec<[u32; 2]>,
}

impl IncomingArcs {
    /// Each arc into a node, and its tail.
    #[inline]
    pub(super) fn of(&self, node: u32) -> &[[u32; 2]] {
        &self.arcs[self.rows.range(node)]
    }
}
