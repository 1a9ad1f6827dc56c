//! The rows of a cluster's table, and which pairs of rows combine when two clusters merge.
//!
//! Within a cluster, a path from source to sink looks like a set of disjoint fragments. A row
//! says all that the rest of the graph needs to know of them: which boundary nodes are used up,
//! which are the ends of a fragment, and which ends belong together. Nothing here knows what a
//! row is worth, so this code is compiled once for every semiring.

use itertools::{EitherOrBoth, Itertools};

use crate::graph::network::SINK;
use crate::longest::structure::decomposition::{MAX_WIDTH, Port};
use crate::run::{Halt, Meter};

/// A row, by places on the boundary: a mark for each place, and then five bits for each.
///
/// The five bits are one more than the place of the fragment's other end, or zero if none ends
/// here. On an end, the mark says that a directed fragment arrives; elsewhere, that the node is
/// used up.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(Rust, packed(8))]
pub(super) struct Fragments(u128);

impl Fragments {
    pub(super) const EMPTY: Self = Self(0);

    /// One fragment between the first two places, which arrives at `head` if it has a direction.
    pub(super) fn edge(head: Option<usize>) -> Self {
        Self(Self::link(0, 1) | head.map_or(0, |place| 1 << place))
    }

    #[inline]
    fn link(a: usize, b: usize) -> u128 {
        (b as u128 + 1) << (MAX_WIDTH + 5 * a) | (a as u128 + 1) << (MAX_WIDTH + 5 * b)
    }
}

/// A row unpacked for one merge. Sets are bit masks over the places of [`Merge`].
pub(super) struct Half {
    /// Where the row stands in its table.
    pub(super) index: u32,
    ends: u32,
    full: u32,
    heads: u32,
    /// Two halves that share a bit here would overload a node.
    claims: u64,
    mates: [u8; 32],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Left,
    Right,
}

/// The nodes of two boundaries, numbered so that those of the merged boundary come first.
pub(super) struct Merge {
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
    pub(super) const BYTES_PER_HALF: usize = size_of::<Half>();

    pub(super) fn new(left: &[Port], right: &[Port], merged: &[Port], is_directed: bool) -> Self {
        let mut places = [Vec::with_capacity(left.len()), Vec::with_capacity(right.len())];
        let (mut kept, mut count) = (0_u8, u8::try_from(merged.len()).expect("at most MAX_WIDTH"));
        for pair in left.iter().merge_join_by(right, |a, b| a.node.cmp(&b.node)) {
            let (EitherOrBoth::Both(port, _)
            | EitherOrBoth::Left(port)
            | EitherOrBoth::Right(port)) = pair;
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

    /// Unpacks one side's rows, in order of [`Self::group`].
    pub(super) fn halves(
        &self,
        side: Side,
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
    pub(super) fn group(&self, half: &Half) -> u32 {
        half.ends & self.leaving
    }

    fn half(&self, side: Side, Fragments(row): Fragments, index: u32) -> Half {
        let places = &self.places[side as usize];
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
            Side::Left => (used, closed),
            Side::Right => (closed, used),
        };
        Half { index, ends, full, heads, claims: u64::from(high) << 32 | u64::from(low), mates }
    }

    /// The row for two halves of one group together, unless they cannot be part of one path.
    #[inline]
    pub(super) fn combine(&self, left: &Half, right: &Half) -> Option<Fragments> {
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
