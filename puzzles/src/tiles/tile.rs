//! The twenty kinds of tile, and a bag of them.

use std::fmt;

use itertools::Itertools;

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

/// So many tiles of each kind.
///
/// It parses from [most ways of writing one](Self::read), and prints as `InnerLeft LeftRight*40`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bag([i32; 20]);

/// A bag would hold more than [`Bag::MAX_TILES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a bag holds at most 10,000,000 tiles")]
#[non_exhaustive]
pub struct TooManyTiles;

impl Bag {
    /// The most tiles that a bag holds.
    pub const MAX_TILES: u32 = 10_000_000;

    /// An empty bag.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// A bag of these tiles.
    ///
    /// # Errors
    ///
    /// If there are too many.
    pub fn of(tiles: impl IntoIterator<Item = Tile>) -> Result<Self, TooManyTiles> {
        let mut bag = Self::new();
        tiles.into_iter().try_for_each(|tile| bag.add(tile, 1))?;
        Ok(bag)
    }

    /// Tiles drawn evenly from the twenty kinds. A seed gives the same bag on every platform and in
    /// every release.
    ///
    /// # Errors
    ///
    /// If there are too many.
    pub fn random(tiles: u32, mut seed: u64) -> Result<Self, TooManyTiles> {
        if tiles > Self::MAX_TILES {
            return Err(TooManyTiles);
        }
        let mut bag = Self::new();
        for _ in 0..tiles {
            // SplitMix64, written out because a crate's stream may change with its version.
            seed = seed.wrapping_add(0x9E37_79B9_7F4A_7C15);
            let bits = (seed ^ seed >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
            bag.0[((bits ^ bits >> 31) % 20) as usize] += 1;
        }
        Ok(bag)
    }

    /// Adds tiles of one kind.
    ///
    /// # Errors
    ///
    /// If the bag would hold too many, in which case it is left as it was.
    pub fn add(&mut self, tile: Tile, count: u32) -> Result<(), TooManyTiles> {
        if count > Self::MAX_TILES - self.len() {
            return Err(TooManyTiles);
        }
        self.adjust(tile, count.cast_signed());
        Ok(())
    }

    /// The number of tiles of one kind.
    #[must_use]
    pub fn count(&self, tile: Tile) -> u32 {
        self.stock(tile).cast_unsigned()
    }

    /// The number of tiles.
    #[must_use]
    pub fn len(&self) -> u32 {
        self.0.iter().sum::<i32>().cast_unsigned()
    }

    /// Whether there are no tiles.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each kind that the bag holds, with its count.
    pub fn counts(&self) -> impl Iterator<Item = (Tile, u32)> + '_ {
        Tile::ALL.into_iter().map(|tile| (tile, self.count(tile))).filter(|&(_, count)| count > 0)
    }

    /// The count, for arithmetic.
    #[inline]
    pub(super) fn stock(&self, tile: Tile) -> i32 {
        self.0[tile as usize]
    }

    #[inline]
    pub(super) fn has(&self, tile: Tile) -> bool {
        self.stock(tile) > 0
    }

    /// Changes a count, unchecked.
    #[inline]
    pub(super) fn adjust(&mut self, tile: Tile, change: i32) {
        self.0[tile as usize] += change;
    }
}

impl fmt::Display for Bag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.counts().format_with(" ", |(tile, count), write| match count {
            1 => write(&tile),
            _ => write(&format_args!("{tile}*{count}")),
        });
        write!(f, "{words}")
    }
}

impl fmt::Debug for Bag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bag({self})")
    }
}
