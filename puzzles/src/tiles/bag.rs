//! A bag of tiles.

use std::fmt;

use itertools::Itertools;

use super::Tile;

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
