//! The twenty kinds of tile.

use std::fmt;

use super::grid::{Heading, slot};

/// Where a track meets the edge of its tile, or ends in its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side {
    /// The right edge.
    Right,
    /// The top edge.
    Top,
    /// The left edge.
    Left,
    /// The bottom edge.
    Bottom,
    /// The middle.
    Inner,
}

impl Side {
    /// The edge that a track leaves by on this heading.
    pub(super) fn ahead(heading: Heading) -> Self {
        [Self::Right, Self::Top, Self::Left, Self::Bottom][slot(heading)]
    }
}

macro_rules! tiles {
    ($($name:ident: $entry:ident $exit:ident,)*) => {
        /// A square tile, named by where its track comes in and where it leaves.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Tile {$(
            #[doc = concat!("From `", stringify!($entry), "` to `", stringify!($exit), "`.")]
            $name,
        )*}

        impl Tile {
            /// Every kind: the starts, the ends, the straights, the left turns and the right turns.
            pub const ALL: [Self; 20] = [$(Self::$name),*];

            /// The name, such as `InnerLeft`.
            #[must_use]
            pub fn name(self) -> &'static str {
                [$(stringify!($name)),*][self as usize]
            }

            /// Where the track comes in.
            #[inline]
            #[must_use]
            pub fn entry(self) -> Side {
                [$(Side::$entry),*][self as usize]
            }

            /// Where the track leaves.
            #[inline]
            #[must_use]
            pub fn exit(self) -> Side {
                [$(Side::$exit),*][self as usize]
            }
        }
    };
}

// Five groups of four, each in the order of its headings or corners.
tiles! {
    InnerRight: Inner Right,
    InnerTop: Inner Top,
    InnerLeft: Inner Left,
    InnerBottom: Inner Bottom,

    LeftInner: Left Inner,
    BottomInner: Bottom Inner,
    RightInner: Right Inner,
    TopInner: Top Inner,

    LeftRight: Left Right,
    BottomTop: Bottom Top,
    RightLeft: Right Left,
    TopBottom: Top Bottom,

    LeftTop: Left Top,
    BottomLeft: Bottom Left,
    RightBottom: Right Bottom,
    TopRight: Top Right,

    BottomRight: Bottom Right,
    RightTop: Right Top,
    TopLeft: Top Left,
    LeftBottom: Left Bottom,
}

impl Tile {
    /// The tile that starts a chain on this heading.
    #[inline]
    pub(super) fn start(heading: Heading) -> Self {
        Self::ALL[slot(heading)]
    }

    /// The tile that ends a chain that comes on this heading.
    #[inline]
    pub(super) fn end(heading: Heading) -> Self {
        Self::ALL[4 + slot(heading)]
    }

    #[inline]
    pub(super) fn straight(heading: Heading) -> Self {
        Self::ALL[8 + slot(heading)]
    }

    /// The tile that turns from heading `corner` to `corner + 1`.
    #[inline]
    pub(super) fn left(corner: Heading) -> Self {
        Self::ALL[12 + slot(corner)]
    }

    /// The tile that turns from heading `corner + 1` to `corner`.
    #[inline]
    pub(super) fn right(corner: Heading) -> Self {
        Self::ALL[16 + slot(corner)]
    }

    /// The tile between a step `into` it and a step `out` of it, where `None` is an end of the
    /// chain. No tile turns back, or both starts and ends.
    #[inline]
    pub(super) fn joining(into: Option<Heading>, out: Option<Heading>) -> Option<Self> {
        let (Some(into), Some(out)) = (into, out) else {
            return into.map(Self::end).or(out.map(Self::start));
        };
        [Some(Self::straight(into)), Some(Self::left(into)), None, Some(Self::right(out))]
            [slot(out - into)]
    }

    /// What the tile adds to the heading, which is 0 before a chain's first tile.
    #[inline]
    pub(super) fn turn(self) -> Heading {
        match self as Heading {
            start @ 0..4 => start,
            4..12 => 0,
            12..16 => 1,
            _ => -1,
        }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
