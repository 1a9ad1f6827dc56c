//! Sums the paths through a narrow block by dynamic programming over a branch decomposition.
//!
//! Each cluster has a table from each row, a [`Fragments`], to the sum of the sets of arcs that look
//! like it from outside. Every set of arcs splits in one way between two clusters, so nothing is
//! counted twice, and the whole graph's row that links source to sink holds exactly the paths.
//!
//! Within a cluster, a path from source to sink looks like a set of disjoint fragments. A row
//! says all that the rest of the graph needs to know of them: which boundary nodes are used up,
//! which are the ends of a fragment, and which ends belong together. A [`Merge`] does not know
//! what a row is worth, so it is compiled once for every semiring.

use itertools::{EitherOrBoth, Itertools};

use super::{PathSum, Semiring, Summed, TOO_HARD, Values};
use crate::graph::interner::{StateSet, reserve};
use crate::graph::network::{NONE, Network, SINK, id};
use crate::longest::structure::decomposition::{Decomposition, MAX_WIDTH, Port};
use crate::run::{Halt, Lease, Meter, footprint};

/// The estimate of the work does not allow for crossings, and on a graph that is far from planar it
/// is too low. The attempt is given up once it has taken this many times the effort allowed.
const OVERRUN: f64 = 4.0;

struct ClusterTable<V> {
    rows: Vec<Fragments>,
    sums: Vec<V>,
    _lease: Lease,
}

/// The arcs between two nodes: those that arrive at the lesser, and those at the greater.
type Directions<V> = [Option<V>; 2];

/// The pairs of nodes that have arcs between them, each with the lesser first, and each arc's pair.
fn edges(network: &Network, meter: &mut Meter) -> Result<(Vec<[u32; 2]>, Vec<u32>), Halt> {
    let by_lesser = network.arcs().map(|(tail, head, arc)| (tail.min(head), tail.max(head), arc));
    let (greater, arcs) = Network::from_arcs(network.node_count(), by_lesser, meter)?;
    let (mut edges, mut edge_of) = (Vec::new(), vec![NONE; arcs.len()]);
    // The latest edge at each greater node.
    let mut latest = vec![NONE; network.node_count()];
    for (low, high, place) in greater.arcs() {
        meter.tick()?;
        let edge = &mut latest[high as usize];
        if edges.get(*edge as usize) != Some(&[low, high]) {
            *edge = id(edges.len());
            edges.push([low, high]);
        }
        edge_of[arcs[place as usize] as usize] = *edge;
    }
    Ok((edges, edge_of))
}

impl<R: Semiring> PathSum<'_, R> {
    pub(crate) fn tables(&mut self, network: &Network, values: Values<'_, R>) -> Summed<R> {
        let mut lease = self.run.lease();
        lease.grow(network.arc_count() * (16 + size_of::<Directions<R::Value>>()))?;
        let (nodes, (edges, edge_of)) = (network.node_count(), edges(network, self.meter)?);
        let tree = Decomposition::search(nodes, &edges, self.effort, self.meter, &mut lease)?;
        let (tree, mut directions) = (tree.ok_or(TOO_HARD)?, vec![[None, None]; edges.len()]);
        for (edge, arc) in edge_of.into_iter().zip(0..) {
            self.meter.tick()?;
            let direction = usize::from(network.head(arc) == edges[edge as usize][1]);
            self.semiring.include(&mut directions[edge as usize][direction], values(arc));
        }
        // A path can use an edge at a terminal in only one direction anyway.
        let is_directed = !edges.iter().zip(&directions).all(|(ends, sums)| match sums {
            [Some(back), Some(forth)] => self.semiring.are_alike(back, forth),
            _ => ends[0] <= SINK,
        });

        let (mut stack, mut allowance) = (Vec::new(), self.effort * OVERRUN);
        for number in tree.bottom_up() {
            let cluster = tree.cluster(number);
            let mut table = if let Some(children) = cluster.children {
                let [left, right] = children.map(|child| &tree.cluster(child).boundary);
                let merge = Merge::new(left, right, &cluster.boundary, is_directed);
                let halves = stack.split_off(stack.len() - 2);
                self.join(&merge, &halves[0], &halves[1], &mut allowance)?
            } else {
                self.leaf(std::mem::take(&mut directions[number as usize]), is_directed)
            };
            table.sums.iter_mut().try_for_each(|sum| self.semiring.intern(sum))?;
            stack.push(table);
        }
        let whole = Fragments::edge(is_directed.then_some(SINK as usize));
        let mut rows = stack.into_iter().flat_map(|table| table.rows.into_iter().zip(table.sums));
        Ok(rows.find_map(|(row, sum)| (row == whole).then_some(sum)))
    }

    /// The table of one edge: it is unused, or it is a fragment.
    fn leaf(&self, directions: Directions<R::Value>, is_directed: bool) -> ClusterTable<R::Value> {
        let used = (directions.into_iter().enumerate())
            .filter_map(|(head, sum)| Some((Fragments::edge(is_directed.then_some(head)), sum?)))
            .take(if is_directed { 2 } else { 1 });
        let (rows, sums) = used.chain([(Fragments::EMPTY, self.semiring.one())]).unzip();
        ClusterTable { rows, sums, _lease: self.run.lease() }
    }

    fn join(
        &mut self,
        merge: &Merge,
        left: &ClusterTable<R::Value>,
        right: &ClusterTable<R::Value>,
        allowance: &mut f64,
    ) -> Result<ClusterTable<R::Value>, Halt> {
        let (mut scratch, mut lease) = (self.run.lease(), self.run.lease());
        scratch.grow((left.rows.len() + right.rows.len()) * size_of::<Half>())?;
        let lefts = merge.halves(0, &left.rows, self.meter)?;
        let rights = merge.halves(1, &right.rows, self.meter)?;
        let is_alike = |a: &Half, b: &Half| merge.group(a) == merge.group(b);
        let (mut rows, mut sums, mut heap) = (StateSet::default(), Vec::<R::Value>::new(), 0);
        let order = |a: &&[Half], b: &&[Half]| merge.group(&a[0]).cmp(&merge.group(&b[0]));
        for pair in lefts.chunk_by(is_alike).merge_join_by(rights.chunk_by(is_alike), order) {
            let EitherOrBoth::Both(lefts, rights) = pair else { continue };
            *allowance -= lefts.len() as f64 * rights.len() as f64 / 4.0;
            if *allowance < 0.0 {
                return Err(TOO_HARD);
            }
            for (a, b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (a, b))) {
                self.meter.tick()?;
                let Some(row) = merge.combine(a, b) else { continue };
                let (a, b) = (&left.sums[a.index as usize], &right.sums[b.index as usize]);
                let product = self.semiring.times(a, b);
                reserve(&mut rows, &mut scratch)?;
                if let Some(sum) = sums.get_mut(rows.insert_full(row).0) {
                    self.semiring.add(sum, product);
                    continue;
                }
                heap += footprint(R::heap_bytes(&product));
                if heap > 1 << 16 {
                    lease.grow(std::mem::take(&mut heap))?;
                }
                lease.reserve(&mut sums, 1)?;
                sums.push(product);
            }
        }
        lease.grow(heap + rows.len() * size_of::<Fragments>())?;
        Ok(ClusterTable { rows: rows.iter().copied().collect(), sums, _lease: lease })
    }
}

/// A row, by places on the boundary: a mark for each place, and then five bits for each.
///
/// The five bits are one more than the place of the fragment's other end, or zero if none ends
/// here. On an end, the mark says that a directed fragment arrives; elsewhere, that the node is
/// used up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(8))]
struct Fragments(u128);

impl Fragments {
    const EMPTY: Self = Self(0);

    /// One fragment between the first two places, which arrives at `head` if it has a direction.
    fn edge(head: Option<usize>) -> Self {
        Self(Self::link(0, 1) | head.map_or(0, |place| 1 << place))
    }

    #[inline]
    fn link(a: usize, b: usize) -> u128 {
        (b as u128 + 1) << (MAX_WIDTH + 5 * a) | (a as u128 + 1) << (MAX_WIDTH + 5 * b)
    }
}

/// A row unpacked for one merge. Sets are bit masks over the places of [`Merge`].
struct Half {
    /// Where the row stands in its table.
    index: u32,
    ends: u32,
    full: u32,
    heads: u32,
    /// Two halves that share a bit here would overload a node.
    claims: u64,
    mates: [u8; 32],
}

/// The nodes of two boundaries, numbered so that those of the merged boundary come first.
struct Merge {
    places: [Vec<u8>; 2],
    is_directed: bool,
    /// The nodes that leave the boundary.
    leaving: u32,
    terminals: u32,
    /// The terminals whose every edge is now inside, so that a fragment must end there.
    required: u32,
    /// The nodes at which it matters whether they are used up. With one edge left outside, a node
    /// cannot be passed through anyway, and to forget the difference folds many rows into one.
    remembered: u32,
}

impl Merge {
    fn new(left: &[Port], right: &[Port], merged: &[Port], is_directed: bool) -> Self {
        let mut places = [Vec::with_capacity(left.len()), Vec::with_capacity(right.len())];
        let (mut kept, mut count) = (0_u8, u8::try_from(merged.len()).expect("at most MAX_WIDTH"));
        for pair in left.iter().merge_join_by(right, |a, b| a.node.cmp(&b.node)) {
            let port = pair.into_left();
            let stays = merged.get(usize::from(kept)).is_some_and(|next| next.node == port.node);
            let counter = if stays { &mut kept } else { &mut count };
            places[0].extend(pair.has_left().then_some(*counter));
            places[1].extend(pair.has_right().then_some(*counter));
            *counter += 1;
        }
        let mask =
            |holds: fn(&Port) -> bool| merged.iter().positions(holds).map(|place| 1 << place).sum();
        Self {
            places,
            is_directed,
            leaving: u32::MAX << merged.len(),
            terminals: mask(|port| port.node <= SINK),
            required: mask(|port| port.node <= SINK && port.outside == 1),
            remembered: mask(|port| port.outside > 1),
        }
    }

    /// Unpacks the rows of the left side (0) or the right (1), in order of [`Self::group`].
    fn halves(
        &self,
        side: usize,
        rows: &[Fragments],
        meter: &mut Meter,
    ) -> Result<Vec<Half>, Halt> {
        let mut halves = Vec::with_capacity(rows.len());
        for (&row, index) in rows.iter().zip(0..) {
            meter.tick()?;
            halves.push(self.half(side, row, index));
        }
        halves.sort_unstable_by_key(|half| self.group(half));
        Ok(halves)
    }

    /// Only halves of one group combine: no fragment may end at a node that leaves the boundary.
    #[inline]
    fn group(&self, half: &Half) -> u32 {
        half.ends & self.leaving
    }

    fn half(&self, side: usize, Fragments(row): Fragments, index: u32) -> Half {
        let places = &self.places[side];
        let (mut ends, mut marks, mut mates) = (0, 0, [0; 32]);
        for (own, &place) in places.iter().enumerate() {
            marks |= u32::from(row >> own & 1 == 1) << place;
            if let Some(mate) = ((row >> (MAX_WIDTH + 5 * own) & 31) as usize).checked_sub(1) {
                ends |= 1 << place;
                mates[usize::from(place)] = places[mate];
            }
        }
        let (full, heads) = (marks & !ends, marks & ends);
        let (used, closed) = (full | ends, full | ends & self.terminals);
        let (low, high) = match side {
            // One arc in and one arc out.
            _ if self.is_directed => (full | heads, used & !heads),
            // Nothing more at a node that the other side has closed.
            0 => (used, closed),
            _ => (closed, used),
        };
        Half { index, ends, full, heads, claims: u64::from(high) << 32 | u64::from(low), mates }
    }

    /// The row for two halves of one group together, unless they cannot be part of one path.
    #[inline]
    fn combine(&self, left: &Half, right: &Half) -> Option<Fragments> {
        let ends = left.ends ^ right.ends;
        if left.claims & right.claims != 0 || ends & self.required != self.required {
            return None;
        }
        let joints = left.ends & right.ends;
        let marks =
            (left.full | right.full | joints) & self.remembered | (left.heads | right.heads) & ends;
        let (mut row, mut open, mut unseen) = (u128::from(marks), ends, joints);
        while open != 0 {
            let first = open.trailing_zeros() as usize;
            let (mut here, mut there) =
                if left.ends >> first & 1 == 1 { (left, right) } else { (right, left) };
            let mut last = usize::from(here.mates[first] & 31);
            while joints >> last & 1 == 1 {
                unseen ^= 1 << last;
                (here, there) = (there, here);
                last = usize::from(here.mates[last] & 31);
            }
            let pair = 1 << first | 1 << last;
            // Once source and sink are linked, no other fragment can ever join them.
            if pair == self.terminals && ends != pair {
                return None;
            }
            open ^= pair;
            row |= Fragments::link(first, last);
        }
        // A joint that no fragment passed through lies on a cycle.
        (unseen == 0).then_some(Fragments(row))
    }
}
